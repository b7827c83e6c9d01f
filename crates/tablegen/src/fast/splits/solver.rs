//! Solves the heaps of a splitting game block by block, and prepares each block beside the one before it.

use super::block::{Block, Means};
use super::row::{MOST_NIMBERS, Parts, Row};
use super::shared::BLOCK;
use super::witnesses::Past;
use super::{Splits, period};
use crate::fast::Slice;
use crate::halt::Attempt;

const WORK_PER_HEAP: u64 = 100;

impl Splits {
    /// Beside the splits, a longer run of moves than this is quicker by another method.
    pub const LONGEST_OTHER_RUN: i64 = 256;

    pub fn fill(&self, slice: &Slice) -> Attempt<()> {
        // From outside the pool, every block would wait for one thread to wake at its start and another at its end.
        match slice.meter.shares(slice.heaps().len as u64 * WORK_PER_HEAP) {
            true => rayon::scope(|_| self.fill_blocks(slice)),
            false => self.fill_blocks(slice),
        }
    }

    fn fill_blocks(&self, slice: &Slice) -> Attempt<()> {
        let (heaps, nodes) = (slice.heaps(), slice.nodes);
        let (mut solver, mut past) = (Solver::new(self, heaps.len), Past::new(heaps.len));
        let known = (0..heaps.len).map_while(|heap| nodes.value(heaps.node(heap)));
        known.take_while(|&nimber| nimber < MOST_NIMBERS as i64).for_each(|nimber| solver.row.push(nimber as u16));
        let [lanes, mut spare] = [(); 2].map(|()| self.formula.lanes(BLOCK.min(heaps.len)));
        let mut block = Block::prepare(self, slice, lanes, solver.row.len(), Means::Witnesses(&past), false);
        let (mut next_look, mut last_search, mut marks_until) = (0, 0, 0);
        while block.count > 0 {
            let (start, count) = (solver.row.len(), block.count);
            if start >= next_look {
                next_look = start + start / 4;
                if let Some(period) = self.octal_take.and_then(|take| period::proven(solver.row.nimbers(), take)) {
                    self.first_copied.fetch_min(start, std::sync::atomic::Ordering::Relaxed);
                    let cycle = solver.row.nimbers()[start - period..].iter().cycle();
                    (start..heaps.len)
                        .zip(cycle)
                        .for_each(|(heap, &nimber)| nodes.set(heaps.node(heap), nimber.into()));
                    return slice.spend(4 * (heaps.len - start) as u64, heaps.len, heaps.len);
                }
            }
            let has_long_run =
                self.others.iter().any(|other| block.lanes.get(other.count, 0) > Splits::LONGEST_OTHER_RUN);
            if solver.floor < start && has_long_run {
                return Ok(());
            }
            nodes.memory.check((past.classes.bytes_for(solver.row.highest) + 12 * heaps.len) as u64)?;
            // A block is brief, so the pool is judged by the blocks that are left.
            let blocks_left = (heaps.len - start) as u64 / BLOCK as u64;
            let uses_pool = slice.meter.shares(last_search * blocks_left.min(8));
            block.complete(&solver.row, &mut past, uses_pool);
            let means = if start + count < marks_until { Means::Marks } else { Means::Witnesses(&past) };
            let mut solve = || solver.solve(slice, &past, &mut block);
            let prepare = || Block::prepare(self, slice, spare, start + count, means, uses_pool);
            let (is_solved, next) = if uses_pool { rayon::join(solve, prepare) } else { (solve(), prepare()) };
            if !is_solved {
                return Ok(());
            }
            last_search = block.work();
            // Values may yet turn sparse, so witnesses get another chance when the heaps have grown by half.
            if last_search > block.work_of_marks() && start >= marks_until {
                marks_until = start + start / 2;
            }
            let searched = last_search + std::mem::take(&mut solver.row.work);
            slice.spend(searched + count as u64 * (WORK_PER_HEAP + self.formula.work()), start + count, heaps.len)?;
            (spare, block) = (block.lanes, next);
        }
        Ok(())
    }
}

struct Solver<'a> {
    splits: &'a Splits,
    row: Row,
    /// The heaps below this have no nimber, and no move may lead to them.
    floor: usize,
    /// For each nimber, 1 more than the last heap from which one of the other moves led to it.
    reached: Vec<usize>,
    /// The splits of the heap at hand: those that the witnesses cover, and the rest.
    covered: Vec<Parts>,
    uncovered: Vec<Parts>,
}

impl<'a> Solver<'a> {
    fn new(splits: &'a Splits, heaps: usize) -> Solver<'a> {
        let (floor, reached, covered, uncovered) = Default::default();
        Solver { splits, row: Row::new(heaps), floor, reached, covered, uncovered }
    }

    /// Gives false at a heap that is left to the general search.
    fn solve(&mut self, slice: &Slice, past: &Past, block: &mut Block) -> bool {
        let heaps = slice.heaps();
        for (lane, heap) in (self.row.len()..).take(block.count).enumerate() {
            match self.nimber(past, block, lane) {
                Some(nimber) => {
                    self.row.push(nimber);
                    slice.nodes.set(heaps.node(heap), nimber.into());
                }
                // The rules may fail for the smallest heaps, if play never gets there.
                None if heap == self.floor && heap < Splits::LONGEST_OTHER_RUN as usize => {
                    self.row.push(0);
                    self.floor += 1;
                }
                None => return false,
            }
        }
        true
    }

    #[inline]
    fn nimber(&mut self, past: &Past, block: &mut Block, lane: usize) -> Option<u16> {
        let (heap, lanes) = (self.row.len(), &block.lanes);
        if lanes.failed[lane] || lanes.get(self.splits.faults, lane) != 0 {
            return None;
        }
        for other in &self.splits.others {
            for turn in 0..Some(lanes.get(other.count, lane)).filter(|&count| count <= Splits::LONGEST_OTHER_RUN)? {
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
        for (pair, covers) in self.splits.pairs.iter().zip(&block.covers) {
            let Some(parts) = pair.parts(lanes, lane, heap, self.floor) else { continue };
            let parts = parts.ok()?;
            match *covers {
                Some((low, high)) => {
                    self.covered.push(parts.within(low, high));
                    self.uncovered.push(parts.within(0, low - 1));
                    self.uncovered.extend((high < parts.high).then(|| parts.within(high + 1, usize::MAX)));
                }
                None => self.uncovered.push(parts),
            }
        }
        let mut from = 0;
        loop {
            let (nimber, is_certain) = block.next_unseen(past, lane, from);
            let mut has = |splits: &[Parts]| splits.iter().any(|parts| self.row.has(parts, nimber as u16));
            let is_reached = self.reached.get(nimber) == Some(&(heap + 1));
            if !(is_reached || has(&self.uncovered) || !is_certain && has(&self.covered)) {
                return (nimber < MOST_NIMBERS).then_some(nimber as u16);
            }
            from = nimber + 1;
        }
    }
}
