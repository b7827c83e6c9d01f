//! Games that split a heap in two.
//!
//! Most nimbers that a heap could have are ruled out for a whole block of heaps at once, by
//! [`Witnesses`]. What that leaves open is settled heap by heap with a vectorised search.

mod classes;
mod gather;
mod period;
mod pivots;
mod row;
mod witnesses;

use mexlab_form::{Binary, Octal, Term, Var};

use self::pivots::{BLOCK, Shared};
use self::row::{Parts, Row};
use self::witnesses::Witnesses;
use super::formula::{Formula, Lanes, Output};
use super::straight::Straight;
use super::{Frame, Slice};
use crate::halt::Attempt;

/// Larger nimbers are not sparse, and are left to the general search.
const MOST_NIMBERS: usize = 1 << 13;
/// Beside the splits, a longer run of moves than this is quicker in compiled code.
const LONGEST_OTHER_RUN: i64 = 256;
const WORK_PER_HEAP: u64 = 100;

pub(super) struct Splits {
    formula: Formula,
    pairs: Vec<Pair>,
    others: Vec<Other>,
    faults: Output,
    /// The most that a move takes, if the game is octal.
    octal_take: Option<usize>,
}

/// The splits of `n - take` whose smaller part is `low`, `low + stride`, ... up to `high`.
struct Pair {
    take: Output,
    low: Output,
    high: Output,
    stride: usize,
}

/// Any other run of moves, with the first heap and the step of each component.
struct Other {
    count: Output,
    components: Vec<(Output, i64)>,
}

impl Splits {
    pub fn of(frame: &Frame, runs: &[Straight], octal: impl FnOnce() -> Option<Octal>) -> Option<Splits> {
        let (&[axis], true) = (&frame.moving[..], frame.is_nimber) else { return None };
        let (heap, mut formula) = (Var(axis as u32), Formula::default());
        let (mut pairs, mut others) = (Vec::new(), Vec::new());
        for run in runs {
            let steps: Vec<i64> = run.step.iter().map(|step| step[axis]).collect();
            let total = run.start.iter().fold(Term::from(0), |total, component| &total + &component[axis]);
            let take = &Term::from(heap) - &total;
            if !matches!(steps[..], [1, -1] | [-1, 1] | [2, -2] | [-2, 2]) || take.mentions(heap) {
                let components = run.start.iter().map(|component| formula.term(&component[axis])).zip(steps).collect();
                others.push(Other { count: formula.term(&run.count), components });
                continue;
            }
            // Either part may be the smaller one. With a stride of 1, the two cases join up in the middle.
            let (rising, stride) = (&run.start[usize::from(steps[0] < 0)][axis], steps[0].abs());
            let last = rising + &(&run.count - 1) * stride;
            let spans = match stride {
                1 => vec![(rising.binary(Binary::Min, &total - &last), last.binary(Binary::Min, &total - rising))],
                _ => vec![(&total - &last, &total - rising), (rising.clone(), last)],
            };
            for (low, high) in spans {
                let high =
                    run.count.above(0).choose(high.binary(Binary::Min, total.binary(Binary::FloorDiv, 2)), &low - 1);
                let [take, low, high] = [&take, &low, &high].map(|term| formula.term(term));
                pairs.push(Pair { take, low, high, stride: stride as usize });
            }
        }
        (!pairs.is_empty()).then_some(())?;
        let faults = formula.cond(&frame.faults);
        Some(Splits { formula, pairs, others, faults, octal_take: octal().map(|octal| octal.digits.len() - 1) })
    }

    pub fn fill(&self, slice: &Slice) -> Attempt<()> {
        // From outside the pool, every block would wait for one thread to wake at its start and another at its end.
        match slice.meter.shares(slice.heaps().len as u64 * WORK_PER_HEAP) {
            true => rayon::scope(|_| self.fill_blocks(slice)),
            false => self.fill_blocks(slice),
        }
    }

    fn fill_blocks(&self, slice: &Slice) -> Attempt<()> {
        let (heaps, nodes) = (slice.heaps(), slice.nodes);
        let mut solver = Solver::new(self, heaps.len);
        let known = (0..heaps.len).map_while(|heap| nodes.value(heaps.node(heap)));
        known.take_while(|&nimber| nimber < MOST_NIMBERS as i64).for_each(|nimber| solver.row.push(nimber as u16));
        let mut lanes = self.formula.lanes(BLOCK.min(heaps.len));
        lanes.set_position(&slice.corner);
        let (mut next_look, mut last_search) = (0, 0);
        while solver.row.len() < heaps.len {
            let start = solver.row.len();
            if start >= next_look {
                next_look = start + start / 4;
                if let Some(period) = self.octal_take.and_then(|take| period::proven(solver.row.nimbers(), take)) {
                    let cycle = solver.row.nimbers()[start - period..].iter().cycle();
                    (start..heaps.len)
                        .zip(cycle)
                        .for_each(|(heap, &nimber)| nodes.set(heaps.node(heap), nimber.into()));
                    return slice.spend(4 * (heaps.len - start) as u64, heaps.len, heaps.len);
                }
            }
            let count = BLOCK.min(heaps.len - start);
            lanes.set(heaps.var, |lane| (start + lane) as i64);
            lanes.run(count);
            if solver.floor < start && self.others.iter().any(|other| lanes.get(other.count, 0) > LONGEST_OTHER_RUN) {
                return Ok(());
            }
            nodes.memory.check((solver.witnesses.bytes_for(solver.row.highest) + 12 * heaps.len) as u64)?;
            // A block is brief, so the pool is judged by the blocks that are left.
            let blocks_left = (heaps.len - start) as u64 / BLOCK as u64;
            solver.begin_block(&lanes, count, slice.meter.shares(last_search * blocks_left.min(8)));
            for (lane, heap) in (start..start + count).enumerate() {
                match solver.nimber(&lanes, lane) {
                    Some(nimber) => {
                        solver.row.push(nimber);
                        nodes.set(heaps.node(heap), nimber.into());
                    }
                    // The rules may fail for the smallest heaps, if play never gets there.
                    None if heap == solver.floor && heap < LONGEST_OTHER_RUN as usize => {
                        solver.row.push(0);
                        solver.floor += 1;
                    }
                    None => return Ok(()),
                }
            }
            last_search = solver.witnesses.take_work();
            let searched = last_search + std::mem::take(&mut solver.row.work);
            slice.spend(searched + count as u64 * (WORK_PER_HEAP + self.formula.work()), start + count, heaps.len)?;
        }
        Ok(())
    }
}

struct Solver<'a> {
    splits: &'a Splits,
    row: Row,
    /// The heaps below this have no nimber, and no move may lead to them.
    floor: usize,
    witnesses: Witnesses,
    /// For each nimber, 1 more than the last heap from which one of the other moves led to it.
    reached: Vec<usize>,
    /// The splits of the heap at hand: those that the witnesses cover, and the rest.
    covered: Vec<Parts>,
    uncovered: Vec<Parts>,
}

impl<'a> Solver<'a> {
    fn new(splits: &'a Splits, heaps: usize) -> Solver<'a> {
        let (floor, reached, covered, uncovered) = Default::default();
        Solver { splits, row: Row::new(heaps), floor, witnesses: Witnesses::new(heaps), reached, covered, uncovered }
    }

    /// `None` if the pair has no split here.
    fn parts(&self, pair: &Pair, lanes: &Lanes, lane: usize, heap: usize) -> Option<Result<Parts, ()>> {
        let [take, low, high] = [pair.take, pair.low, pair.high].map(|output| lanes.get(output, lane));
        let is_solved = low >= self.floor as i64 && low > take.saturating_neg();
        let parts = || Parts {
            total: (heap as i64 - take) as usize,
            low: low as usize,
            high: high as usize,
            stride: pair.stride,
        };
        (low <= high).then(|| is_solved.then(parts).ok_or(()))
    }

    fn begin_block(&mut self, lanes: &Lanes, count: usize, uses_pool: bool) {
        let start = self.row.len();
        let parts = |pair, lane| self.parts(pair, lanes, lane, start + lane)?.ok().filter(|_| !lanes.failed[lane]);
        let shared = self.splits.pairs.iter().map(|pair| Shared::of((0..count).map(|lane| parts(pair, lane))));
        let shared = shared.collect();
        self.witnesses.begin_block(self.row.nimbers(), count, shared, uses_pool);
    }

    fn nimber(&mut self, lanes: &Lanes, lane: usize) -> Option<u16> {
        let heap = self.row.len();
        if lanes.failed[lane] || lanes.get(self.splits.faults, lane) != 0 {
            return None;
        }
        for other in &self.splits.others {
            for turn in 0..Some(lanes.get(other.count, lane)).filter(|&count| count <= LONGEST_OTHER_RUN)? {
                let nimber = other.components.iter().try_fold(0, |sum, &(first, step)| {
                    let part = usize::try_from(lanes.get(first, lane).checked_add(turn * step)?).ok()?;
                    Some(sum ^ usize::from(*self.row.nimbers().get(part).filter(|_| part >= self.floor)?))
                })?;
                if nimber >= self.reached.len() {
                    self.reached.resize(nimber + 1, 0);
                }
                self.reached[nimber] = heap + 1;
                self.row.work += 8;
            }
        }
        self.covered.clear();
        self.uncovered.clear();
        for (index, pair) in self.splits.pairs.iter().enumerate() {
            let Some(parts) = self.parts(pair, lanes, lane, heap) else { continue };
            let parts = parts.ok()?;
            match self.witnesses.covers(index) {
                Some((low, high)) => {
                    self.covered.push(parts.within(low, high));
                    self.uncovered.extend([parts.within(0, low - 1), parts.within(high + 1, usize::MAX)]);
                }
                None => self.uncovered.push(parts),
            }
        }
        let mut from = 0;
        loop {
            let (nimber, is_certain) = self.witnesses.next_unseen(lane, from);
            let unsure = if is_certain { &[][..] } else { &self.covered };
            let is_reached = self.reached.get(nimber) == Some(&(heap + 1));
            if !is_reached && !self.uncovered.iter().chain(unsure).any(|parts| self.row.has(parts, nimber as u16)) {
                return (nimber < MOST_NIMBERS).then_some(nimber as u16);
            }
            from = nimber + 1;
        }
    }
}
