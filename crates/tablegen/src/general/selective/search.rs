//! One thread's selective search.
//!
//! All threads start from the same position. Each marks where it works, and puts off an option with another's mark
//! until it has tried the rest, as in ABDADA. What they learn is true, so they need agree on nothing else.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI32};

use mexlab_model::{Error, Options};
use smallvec::SmallVec;

use super::mobility::Mobility;
use crate::general::mover::Mover;
use crate::general::{Task, cost};
use crate::halt::Halt;
use crate::meter::Meter;
use crate::storage::{Finder, Node, Valuation};

/// The search recurses, and a longer line of play is no board game.
pub(super) const MOST_DEPTH: usize = 400;
/// An unsolved cell has this bit while a thread works on it, and from `EXCLUDED` up a bit for each nimber ruled out.
const BUSY: i32 = 4;
const EXCLUDED: u32 = 3;
/// The nimbers that have such a bit. A larger one is found by a full mex.
const SMALL: u32 = 32 - EXCLUDED;
const ALL_SMALL: u32 = (1 << SMALL) - 1;
/// A position that was never searched counts as having this many more moves, since less is known of its options.
const COST_OF_NEW: u64 = 3;

pub(super) enum Stop {
    Halt(Halt),
    /// Play repeats, or is too long.
    Endless,
    /// Another thread has answered a question further up.
    Overtaken,
    CalledOff,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Halt(halt)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Halt(error.into())
    }
}

type Search<T> = Result<T, Stop>;

/// What a cell says.
#[derive(Clone, Copy)]
struct Knowledge(i32);

impl Knowledge {
    #[inline]
    fn value(self) -> Option<i64> {
        (self.0 & 1 == 1).then_some(i64::from(self.0 >> 1))
    }

    /// Of an unsolved position.
    #[inline]
    fn excluded(self) -> u32 {
        self.0 as u32 >> EXCLUDED
    }

    /// Whether the position has this nimber, if that is known.
    #[inline]
    fn has(self, nimber: u32) -> Option<bool> {
        let by_exclusion = || (self.excluded().unbounded_shr(nimber) & 1 == 1).then_some(false);
        self.value().map(|value| value == i64::from(nimber)).or_else(by_exclusion)
    }
}

/// An unsolved component of an option.
#[derive(Clone, Copy)]
struct Part {
    /// Among the components of the options.
    index: usize,
    /// It gets one only when it is searched.
    node: Option<Node>,
    /// Set when the frame is sorted.
    mobility: u32,
    excluded: u32,
}

/// An option that has unsolved components.
struct Open {
    /// The sum of the others.
    solved: u32,
    /// Its entries in `parts`, the hardest last.
    parts: Range<usize>,
    difficulty: u64,
}

/// The options of a position on the line of play.
#[derive(Default)]
struct Frame {
    options: Options,
    found: Vec<Option<Node>>,
    parts: Vec<Part>,
    open: Vec<Open>,
    /// The values of the options that are not open.
    values: Vec<i64>,
    is_sorted: bool,
}

impl Frame {
    /// Puts the easiest options first. Many questions are settled by what is known, before this is needed.
    fn sort(&mut self, mobility: &Mobility) {
        for open in &mut self.open {
            let parts = &mut self.parts[open.parts.clone()];
            parts.iter_mut().for_each(|part| part.mobility = mobility.of(self.options.component(part.index)));
            parts.sort_unstable_by_key(|part| (part.mobility, part.index));
            let (hardest, others) = parts.split_last().expect("an open option has a part");
            let moves = u64::from(hardest.mobility) + if hardest.excluded == 0 { COST_OF_NEW } else { 0 };
            let other_moves: u64 = others.iter().map(|part| u64::from(part.mobility)).sum();
            open.difficulty = moves << 32 | other_moves.min(0xff) << 24 | (open.parts.start as u64).min(0xff_ffff);
        }
        self.open.sort_unstable_by_key(|open| open.difficulty);
        self.is_sorted = true;
    }

    /// The small nimbers that an option is known to have, and a bound that the position's own cannot pass.
    fn bounds(&self) -> (u32, u32) {
        let seen = self.values.iter().fold(0, |seen, &nimber| seen | 1u32.unbounded_shl(nimber as u32)) & ALL_SMALL;
        let may_have = |open: &Open, nimber: u32| match &self.parts[open.parts.clone()] {
            [part] => part.excluded.unbounded_shr(nimber ^ open.solved) & 1 == 0,
            _ => true,
        };
        // Each open option fills at most one gap, and a gap that none can fill stays.
        let mut gaps = (0..SMALL).filter(|nimber| seen >> nimber & 1 == 0).enumerate();
        let last = gaps.find(|&(at, gap)| at == self.open.len() || !self.open.iter().any(|open| may_have(open, gap)));
        (seen, last.map_or(SMALL, |(_, gap)| gap))
    }
}

pub(super) struct Searcher<'a> {
    task: Task<'a>,
    mobility: &'a Mobility,
    mover: Mover<'a>,
    finder: Finder<'a>,
    stop: &'a AtomicBool,
    has_company: bool,
    /// The line of play, each position with the nimber that is asked about, or else `SMALL`.
    line: Vec<(Node, u32)>,
    spare: Vec<Frame>,
    /// What the meter has not heard yet.
    work: u64,
}

impl<'a> Searcher<'a> {
    /// The task's nodes have no box, and only selective searches use them.
    pub fn new(task: Task<'a>, mobility: &'a Mobility, stop: &'a AtomicBool, has_company: bool) -> Searcher<'a> {
        let (mover, finder) = (Mover::new(task), task.nodes.finder());
        Searcher { task, mobility, mover, finder, stop, has_company, line: Vec::new(), spare: Vec::new(), work: 0 }
    }

    /// The value of a packed position. If `wins_suffice`, a nimber other than 0 may be given as `None`.
    pub fn solve(&mut self, key: &[u8], wins_suffice: bool) -> Search<Option<i64>> {
        let node = self.task.nodes.intern(&mut self.finder, key)?;
        match self.task.nodes.valuation {
            Valuation::Nimber if wins_suffice => self.has(node, 0).map(|_| self.knowledge(node).value()),
            Valuation::Nimber => self.nimber(node).map(|nimber| Some(nimber.into())),
            _ => self.sign(node).map(Some),
        }
    }

    pub fn report(&mut self) -> Search<()> {
        self.task.meter.spend(std::mem::take(&mut self.work))?;
        if self.stop.load(Relaxed) {
            return Err(Stop::CalledOff);
        }
        let is_answered = |&(node, nimber): &(Node, u32)| self.knowledge(node).has(nimber).is_some();
        if self.has_company && self.line.iter().any(is_answered) { Err(Stop::Overtaken) } else { Ok(()) }
    }

    #[inline]
    fn cell(&self, node: Node) -> &'a AtomicI32 {
        self.task.nodes.cell(node)
    }

    #[inline]
    fn knowledge(&self, node: Node) -> Knowledge {
        Knowledge(self.cell(node).load(Acquire))
    }

    /// Changes the cell unless it has its value.
    #[inline]
    fn amend(&self, node: Node, change: impl Fn(i32) -> i32) {
        self.cell(node).update(Relaxed, Relaxed, |cell| if cell & 1 == 1 { cell } else { change(cell) });
    }

    fn exclude(&self, node: Node, nimbers: u32) {
        self.amend(node, |cell| cell | (nimbers << EXCLUDED) as i32);
    }

    /// Lets `examine` work on the node's options until the cell says whether the node has this nimber.
    fn ask(
        &mut self,
        node: Node,
        nimber: u32,
        examine: impl FnOnce(&mut Self, &mut Frame) -> Search<()>,
    ) -> Search<()> {
        if self.knowledge(node).has(nimber).is_some() {
            return Ok(());
        }
        if let Some(value) = self.mover.recall(node) {
            self.task.nodes.set(node, value);
            return Ok(());
        }
        if self.line.len() == MOST_DEPTH {
            return Err(Stop::Endless);
        }
        if self.has_company {
            self.amend(node, |cell| cell | BUSY);
        }
        self.line.push((node, nimber));
        let mut frame = self.spare.pop().unwrap_or_default();
        let examined = self.list(node, &mut frame).and_then(|()| examine(self, &mut frame));
        self.spare.push(frame);
        self.line.pop();
        if self.has_company {
            self.amend(node, |cell| cell & !BUSY);
        }
        match examined {
            Err(Stop::Overtaken) if self.knowledge(node).has(nimber).is_some() => Ok(()),
            other => other,
        }
    }

    /// Fills the frame with the node's options.
    fn list(&mut self, node: Node, frame: &mut Frame) -> Search<()> {
        self.work += self.mover.list(node)?.work;
        std::mem::swap(&mut self.mover.options, &mut frame.options);
        let Frame { options, found, parts, open, values, is_sorted } = frame;
        *is_sorted = false;
        self.work += options.component_ends.len() as u64 * cost::INDEXED_COMPONENT;
        if self.work >= Meter::BATCH {
            self.report()?;
        }
        found.clear();
        parts.clear();
        open.clear();
        values.clear();
        self.task.nodes.find_all(&mut self.finder, 0..options.component_ends.len(), |i| options.component(i), found)?;
        for (_, left) in options.iter() {
            let (first, mut solved) = (parts.len(), 0);
            for index in left {
                let (key, node) = (options.component(index), found[index]);
                let knowledge = node.map_or(Knowledge(0), |node| self.knowledge(node));
                if let Some(value) = knowledge.value() {
                    solved ^= value;
                } else if node.is_some_and(|node| self.line.iter().any(|&(earlier, _)| earlier == node)) {
                    return Err(Stop::Endless);
                } else if let Some(twin) = parts[first..].iter().position(|part| options.component(part.index) == key) {
                    // Whatever is played in one of two equal components is answered in the other.
                    parts.swap_remove(first + twin);
                } else {
                    parts.push(Part { index, node, mobility: 0, excluded: knowledge.excluded() });
                }
            }
            match parts.len() == first {
                true => values.push(solved),
                false => open.push(Open { solved: solved as u32, parts: first..parts.len(), difficulty: 0 }),
            }
        }
        Ok(())
    }

    fn node_of(&mut self, frame: &mut Frame, part: usize) -> Search<Node> {
        let Part { index, node, .. } = frame.parts[part];
        let node = node.map_or_else(|| self.task.nodes.intern(&mut self.finder, frame.options.component(index)), Ok)?;
        Ok(*frame.parts[part].node.insert(node))
    }

    /// Whether an open option passes the test, which gets its hardest part and the sum of the others.
    fn some(&mut self, frame: &mut Frame, mut test: impl FnMut(&mut Self, Node, u32) -> Search<bool>) -> Search<bool> {
        if !frame.is_sorted {
            frame.sort(self.mobility);
        }
        let mut put_off = SmallVec::<[(Node, u32); 8]>::new();
        for at in 0..frame.open.len() {
            let (mut others, parts) = (frame.open[at].solved, frame.open[at].parts.clone());
            for part in parts.start..parts.end - 1 {
                let node = self.node_of(frame, part)?;
                others ^= self.nimber(node)?;
            }
            let hardest = self.node_of(frame, parts.end - 1)?;
            // The first option often settles the question, so threads work on it together.
            if at > 0 && self.knowledge(hardest).0 & (BUSY | 1) == BUSY {
                put_off.push((hardest, others));
            } else if test(self, hardest, others)? {
                return Ok(true);
            }
        }
        for (hardest, others) in put_off {
            if test(self, hardest, others)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the node has this nimber: no option has it, and each smaller one is had by some option.
    fn has(&mut self, node: Node, nimber: u32) -> Search<bool> {
        if nimber >= SMALL {
            return Ok(self.nimber(node)? == nimber);
        }
        self.ask(node, nimber, |searcher, frame| {
            let (seen, bound) = frame.bounds();
            searcher.exclude(node, seen | (ALL_SMALL & !((2 << bound) - 1)));
            for tried in [nimber].into_iter().chain(0..nimber) {
                let knowledge = searcher.knowledge(node);
                let least = knowledge.excluded().trailing_ones();
                if knowledge.value().is_none() && least == bound && bound < SMALL {
                    searcher.task.nodes.set(node, least.into());
                }
                match searcher.knowledge(node) {
                    knowledge if knowledge.has(nimber).is_some() => return Ok(()),
                    knowledge if knowledge.has(tried).is_some() => continue,
                    _ => {}
                }
                if searcher.some(frame, |searcher, hardest, others| searcher.has(hardest, tried ^ others))? {
                    searcher.exclude(node, 1 << tried);
                } else if tried < nimber {
                    // Every smaller nimber has been ruled out.
                    searcher.task.nodes.set(node, tried.into());
                }
            }
            if searcher.knowledge(node).has(nimber).is_none() {
                searcher.task.nodes.set(node, nimber.into());
            }
            Ok(())
        })?;
        Ok(self.knowledge(node).has(nimber) == Some(true))
    }

    fn nimber(&mut self, node: Node) -> Search<u32> {
        loop {
            let knowledge = self.knowledge(node);
            match (knowledge.value(), knowledge.excluded().trailing_ones()) {
                (Some(nimber), _) => return Ok(nimber as u32),
                (None, least @ ..SMALL) => self.has(node, least).map(drop)?,
                (None, _) => self.ask(node, SMALL, |searcher, frame| {
                    let mut values = std::mem::take(&mut frame.values);
                    searcher.some(frame, |searcher, hardest, others| {
                        values.push((searcher.nimber(hardest)? ^ others).into());
                        Ok(false)
                    })?;
                    values.sort_unstable();
                    let mex = values.iter().fold(0, |mex, &value| mex + i64::from(value == mex));
                    searcher.task.nodes.set(node, mex);
                    Ok(())
                })?,
            }
        }
    }

    /// Stops at the first option that loses.
    fn sign(&mut self, node: Node) -> Search<i64> {
        self.ask(node, SMALL, |searcher, frame| {
            let mut least = frame.values.iter().copied().min().unwrap_or(1);
            if frame.options.moves.is_empty() {
                least = -searcher.mover.at_end(node)?;
            } else if least >= 0 {
                searcher.some(frame, |searcher, option, _| {
                    least = least.min(searcher.sign(option)?);
                    Ok(least < 0)
                })?;
            }
            searcher.task.nodes.set(node, -least);
            Ok(())
        })?;
        Ok(self.knowledge(node).value().expect("the question was answered"))
    }
}
