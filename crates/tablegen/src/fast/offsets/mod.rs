//! Games that take amounts from a fixed set, such as the squares: each amount is allowed from some heap on.

mod blocks;
mod folds;

use mexlab_form::{Binary, Binder, Bounds, Cond, CondNode, Family, Node, Term, Unary, Var};

use self::blocks::{Blocks, Offset};
use self::folds::{ByteNimbers, FewNimbers, ManyNimbers, Scores, Signs};
use super::formula::{Formula, Lanes, Output};
use super::straight::{substituted, unnest};
use super::{Frame, Heaps, Slice};
use crate::halt::Attempt;

const LANES: usize = 256;

pub(super) struct Offsets {
    sources: Vec<Source>,
    /// Over the heap: whether the rules fail, whether `ending` does, and its value.
    frame: (Formula, [Output; 3]),
}

/// A family of moves from `n` to `n - take`. Its conditions, once true, stay true as `n` grows.
struct Source {
    formula: Formula,
    /// The loop's variable and its first value.
    turns: Option<(Var, Output)>,
    /// Whether the loop runs this far, provided that it ran the turn before.
    runs: Output,
    /// If not, a loop that runs to some turn has run all before it.
    can_break: bool,
    is_allowed: Output,
    take: Output,
    gain: Output,
}

impl Offsets {
    pub fn of(frame: &Frame, families: &[Family]) -> Option<Offsets> {
        let &[axis] = &frame.moving[..] else { return None };
        let sources = unnest(families)?.into_iter().map(|family| Source::of(family, axis)).collect::<Option<_>>()?;
        let mut formula = Formula::default();
        let outputs = [formula.cond(&frame.faults), formula.cond(&frame.end_faults), formula.term(&frame.at_end)];
        Some(Offsets { sources, frame: (formula, outputs) })
    }

    pub fn fill(&self, slice: &Slice) -> Attempt<()> {
        let heaps = slice.heaps();
        let mut moves = Vec::new();
        for source in &self.sources {
            if source.list(slice, heaps, &mut moves)?.is_none() {
                return Ok(());
            }
        }
        moves.sort_unstable();
        moves.dedup();
        let first_with_move = moves.first().map_or(heaps.len, |&(from, ..)| from);
        let (floor, mut end) = self.solve_ends(slice, heaps, first_with_move);
        let mut offsets = Vec::new();
        for (from, take, gain) in moves {
            let from = from.max(floor);
            match usize::try_from(take) {
                Ok(take @ 1..) if take <= from - floor => offsets.push(Offset { from, take, gain }),
                _ => end = end.min(from),
            }
        }
        let blocks = Blocks { slice, heaps, offsets: &offsets, floor, end };
        if slice.frame.is_nimber {
            // Each gives up where the nimbers outgrow it.
            let _ = blocks.run::<FewNimbers>()? || blocks.run::<ByteNimbers>()? || blocks.run::<ManyNimbers>()?;
        } else if slice.frame.is_scoring {
            blocks.run::<Scores>()?;
        } else {
            blocks.run::<Signs>()?;
        }
        Ok(())
    }

    /// Solves the heaps that have no move. Gives the first stretch of heaps on which the rules do not fail.
    fn solve_ends(&self, slice: &Slice, heaps: Heaps, first_with_move: usize) -> (usize, usize) {
        let (formula, [faults, end_faults, at_end]) = &self.frame;
        let mut lanes = formula.lanes(LANES.min(heaps.len));
        lanes.set_position(&slice.corner);
        let (mut floor, checked) = (0, if slice.frame.faults.is_false() { first_with_move } else { heaps.len });
        for start in (0..checked).step_by(LANES) {
            lanes.set(heaps.var, |lane| heaps.low + (start + lane) as i64);
            lanes.run(LANES.min(checked - start));
            for (lane, heap) in (start..checked.min(start + LANES)).enumerate() {
                let has_ended = heap < first_with_move;
                if lanes.failed[lane]
                    || lanes.get(*faults, lane) != 0
                    || (has_ended && lanes.get(*end_faults, lane) != 0)
                {
                    if heap > floor {
                        return (floor, heap);
                    }
                    floor += 1;
                } else if has_ended {
                    slice.nodes.set(heaps.node(heap), lanes.get(*at_end, lane));
                }
            }
        }
        (floor, heaps.len)
    }
}

impl Source {
    fn of(mut family: Family, axis: usize) -> Option<Source> {
        let (heap, mut formula) = (Var(axis as u32), Formula::default());
        let take_of = |family: &Family| match &family.components[..] {
            [component] => Some(&Term::from(heap) - &component[axis]),
            _ => None,
        };
        // A loop over what is left, or one that counts down from an end that grows, is turned round.
        if let Some(binder) = family.binders.first().cloned()
            && take_of(&family)?.mentions(heap)
        {
            let (low, high) = binder.range()?;
            let mirrored = |sum: Term| {
                let mut family = substituted(&family, binder.var, &(&sum - binder.var));
                (family.binders[0].low, family.binders[0].high) = (&sum - high, Some(&sum - low));
                take_of(&family).is_some_and(|take| !take.mentions(heap)).then_some(family)
            };
            family = [heap.into(), low + high].into_iter().find_map(mirrored)?;
        }
        let take = take_of(&family)?;
        let binder = family.binders.first();
        let below_high = binder.and_then(|binder| Some(reaches(binder, binder.high.as_ref()?)));
        let runs = Cond::all(binder.map(|binder| binder.proceeds.clone()).into_iter().chain(below_high));
        let mut fixed = [&take, &family.gain].into_iter().chain(binder.map(|binder| &binder.low));
        (!fixed.any(|term| term.mentions(heap)) && stays_true(&runs, heap) && stays_true(&family.guard, heap)).then(
            || {
                let turns = binder.map(|binder| (binder.var, formula.term(&binder.low)));
                let (runs, is_allowed) = (formula.cond(&runs), formula.cond(&(&runs & &family.guard)));
                let (take, gain) = (formula.term(&take), formula.term(&family.gain));
                let can_break = binder.is_some_and(|binder| !binder.proceeds.is_true());
                Source { formula, turns, runs, can_break, is_allowed, take, gain }
            },
        )
    }

    /// Adds each move that some heap allows, as the first such heap, the amount and the gain.
    /// `None` if a term overflows or the loop does not end.
    fn list(&self, slice: &Slice, heaps: Heaps, out: &mut Vec<(usize, i64, i64)>) -> Attempt<Option<()>> {
        let width = if self.turns.is_some() { LANES } else { 1 };
        let mut lanes = self.formula.lanes(width);
        lanes.set_position(&slice.corner);
        lanes.run(1);
        if lanes.failed[0] {
            return Ok(None);
        }
        let first_turn = self.turns.map_or(0, |(_, low)| lanes.get(low, 0));
        let mut runs_from = 0;
        for start in (0..4 * heaps.len + (1 << 16)).step_by(width) {
            if let Some((var, _)) = self.turns {
                lanes.set(var, |lane| first_turn.saturating_add((start + lane) as i64));
            }
            lanes.set(heaps.var, |_| heaps.low + heaps.len as i64 - 1);
            lanes.run(width);
            let count = (0..width).take_while(|&lane| lanes.failed[lane] || lanes.get(self.runs, lane) != 0).count();
            if lanes.failed[..count].contains(&true) {
                return Ok(None);
            }
            let is_any_allowed = (0..count).any(|lane| lanes.get(self.is_allowed, lane) != 0);
            let runs =
                if self.can_break { first_heaps(&mut lanes, heaps, self.runs, count) } else { Some(vec![0; count]) };
            let allowed = match is_any_allowed {
                true => first_heaps(&mut lanes, heaps, self.is_allowed, count),
                false => Some(vec![heaps.len; count]),
            };
            let Some((runs, allowed)) = runs.zip(allowed) else { return Ok(None) };
            let passes = 1 + (u64::from(self.can_break) + u64::from(is_any_allowed)) * u64::from(heaps.len.ilog2());
            slice.meter.spend(passes * (count as u64 + 16) * self.formula.work())?;
            for (lane, (runs, allowed)) in runs.into_iter().zip(allowed).enumerate() {
                runs_from = runs_from.max(runs);
                if allowed < heaps.len {
                    out.push((allowed.max(runs_from), lanes.get(self.take, lane), lanes.get(self.gain, lane)));
                }
            }
            if count < width || self.turns.is_none() {
                return Ok(Some(()));
            }
        }
        Ok(None)
    }
}

/// For each lane, the first heap at which the condition holds, or the number of heaps. All lanes bisect at once.
fn first_heaps(lanes: &mut Lanes, heaps: Heaps, cond: Output, count: usize) -> Option<Vec<usize>> {
    let mut failing = vec![0; count];
    for jump in (0..=heaps.len.ilog2()).rev().map(|power| 1 << power) {
        let tried = |lane: usize| failing.get(lane).map_or(0, |failing| heaps.len.min(failing + jump) - 1);
        lanes.set(heaps.var, |lane| heaps.low + tried(lane) as i64);
        lanes.run(count);
        (!lanes.failed.contains(&true)).then_some(())?;
        for (_, failing) in failing.iter_mut().enumerate().filter(|&(lane, _)| lanes.get(cond, lane) == 0) {
            *failing = heaps.len.min(*failing + jump);
        }
    }
    Some(failing)
}

/// Whether a loop with this `high` gets to its variable. A case in which it takes no turn becomes a condition.
fn reaches(binder: &Binder, high: &Term) -> Cond {
    match high.node() {
        _ if (high - &binder.low).as_i64().is_some_and(|span| span < 0) => false.into(),
        Node::If(cond, a, b) => &(cond & &reaches(binder, a)) | &(&!cond & &reaches(binder, b)),
        _ => Term::from(binder.var).at_most(high),
    }
}

/// Whether the condition, once true, provably stays true as the variable grows.
fn stays_true(cond: &Cond, var: Var) -> bool {
    match cond.node() {
        CondNode::NotNegative(term) => follows(term, var, true),
        CondNode::All(parts) | CondNode::Any(parts) => parts.iter().all(|part| stays_true(part, var)),
        _ => !cond.mentions(var),
    }
}

/// Whether the term provably never falls as the variable grows, or with `rises` false never rises.
fn follows(term: &Term, var: Var, rises: bool) -> bool {
    let is_natural = |term: &Term| term.bounds(&|_| Bounds::default()).at_least(0);
    match term.node() {
        _ if !term.mentions(var) => true,
        Node::Var(_) => rises,
        Node::Sum(sum) => sum.terms().iter().all(|(atom, factor)| follows(atom, var, rises != factor.is_negative())),
        Node::Unary(Unary::Isqrt | Unary::PowerOfTwo, a) => follows(a, var, rises),
        Node::Unary(Unary::BitLength, a) => is_natural(a) && follows(a, var, rises),
        Node::Binary(Binary::DigitCount, a, base) => is_natural(a) && follows(a, var, rises) && !base.mentions(var),
        Node::Binary(Binary::Min | Binary::Max, a, b) => follows(a, var, rises) && follows(b, var, rises),
        Node::Binary(Binary::FloorDiv, a, by) => by.as_i64().is_some_and(|by| by > 0) && follows(a, var, rises),
        _ => false,
    }
}
