//! Depth-first search for games without cycles, on a stack of its own.
//!
//! A searcher marks the positions that it is working on. The rules run once for each: moves to
//! solved positions are folded at once, and only the others wait on the stack. A searcher that
//! needs a position with another's mark waits a moment and then helps with it, so none ever blocks.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU32};

use mexlab_model::{Error, grouped};
use rustc_hash::FxHashSet;

use super::mover::Mover;
use super::{Task, WORK_PER_DEPTH};
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::partisan::Appraiser;
use crate::storage::{Cell, Node, Valuation};

/// A position counts once towards the depth for each this many bytes that its waiting moves hold.
const BYTES_PER_DEPTH: usize = 96;
const BYTES_PER_WAITING_MOVE: usize = 16;
/// A line of play longer than this is probably the only one, so other threads could not share it.
const SHALLOW: usize = 1024;

/// A position that waits for some of its moves.
struct Frame {
    node: Node,
    /// Its entries in `waiting` start here: the nimbers that could still be its value, then its components.
    start: usize,
    candidates: u32,
    /// Its entries in `moves`.
    moves: u32,
    /// How many components have been tried in this pass.
    tried: u32,
    backwards: bool,
    /// The first pass skips the components with another's mark, and the second sees to them.
    skipped: bool,
    second_pass: bool,
    best: i64,
    /// Of the line of play down to here, outside the rows.
    depth: u64,
}

pub(super) struct Searcher<'a> {
    task: Task<'a>,
    mover: Mover<'a>,
    /// In a partisan game, all moves wait, and this gives the value.
    appraiser: Option<Appraiser<'a>>,
    mark: i32,
    stop: &'a AtomicBool,
    frames: Vec<Frame>,
    waiting: Vec<u32>,
    /// For each waiting move: its number of components if values are nimbers, or else its gain.
    moves: Vec<i64>,
    /// The positions on the stack that bear another's mark.
    helping: FxHashSet<Node>,
    seen: Vec<u32>,
    stamp: u32,
    /// The work on positions that this searcher marked, of which the meter has heard `reported`.
    pub work: u64,
    reported: u64,
    pub positions: u64,
    /// The rows that it has started on, and the positions outside the rows that had to wait for a move.
    pub rows: u64,
    pub strays: u64,
    /// How often another's mark was in the way.
    pub meetings: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(task: Task<'a>, stop: &'a AtomicBool) -> Searcher<'a> {
        static SEARCHERS: AtomicU32 = AtomicU32::new(0);
        Searcher {
            task,
            mover: Mover::new(task),
            appraiser: Appraiser::new(task),
            mark: Cell::mark(SEARCHERS.fetch_add(1, Relaxed) % (1 << 29)),
            stop,
            frames: Vec::new(),
            waiting: Vec::new(),
            moves: Vec::new(),
            helping: FxHashSet::default(),
            seen: vec![0; 64],
            stamp: 0,
            work: 0,
            reported: 0,
            positions: 0,
            rows: 0,
            strays: 0,
            meetings: 0,
        }
    }

    /// Starts on a row, unless it is solved. One with another's mark is left to them unless `must_help`.
    #[inline]
    pub fn begin(&mut self, row: Node, must_help: bool) -> Attempt<()> {
        match self.claim(row) {
            Ok(()) => {
                self.rows += 1;
                self.enter(row, true)
            }
            Err(cell) if must_help && !Cell::is_solved(cell) => self.help(row),
            Err(_) => Ok(()),
        }
    }

    /// Works until the stack is empty, which gives true, or until `work` reaches `pause_at` on a shallow stack.
    #[inline]
    pub fn finish(&mut self, pause_at: u64) -> Attempt<bool> {
        loop {
            if self.work >= pause_at && self.frames.len() < SHALLOW {
                return Ok(false);
            }
            if self.frames.is_empty() {
                return Ok(true);
            }
            self.advance()?;
        }
    }

    pub fn report(&mut self) -> Attempt<()> {
        let spent = self.task.meter.spend(self.work - std::mem::replace(&mut self.reported, self.work));
        if spent.is_err() && self.frames.last().is_some_and(|top| self.has_climbed_to(top.node)) {
            self.task.doubt();
        }
        spent?;
        if self.stop.load(Relaxed) {
            return Err(Error::budget("the search was called off").into());
        }
        let stack = self.frames.capacity() * size_of::<Frame>() + self.waiting.capacity() * 4;
        self.task.nodes.memory.check(2 * (stack + self.moves.capacity() * 8) as u64)
    }

    #[inline]
    fn claim(&self, node: Node) -> Result<(), i32> {
        let cell = self.task.nodes.cell(node);
        match cell.load(Acquire) {
            Cell::UNTOUCHED => cell.compare_exchange(Cell::UNTOUCHED, self.mark, Acquire, Acquire).map(drop),
            other => Err(other),
        }
    }

    fn release(&self, node: Node) {
        // This fails where the mark is another's, or where a helper has set the value.
        let _ = self.task.nodes.cell(node).compare_exchange(self.mark, Cell::UNTOUCHED, Relaxed, Relaxed);
    }

    /// Enters the next unsolved component of the top frame, or else closes the frame.
    fn advance(&mut self) -> Attempt<()> {
        let top = self.frames.len() - 1;
        let first = self.frames[top].start + self.frames[top].candidates as usize;
        let count = self.waiting.len() - first;
        loop {
            let frame = &mut self.frames[top];
            let tried = frame.tried as usize;
            if tried == count {
                if !frame.skipped || frame.second_pass {
                    return self.close();
                }
                (frame.tried, frame.second_pass) = (0, true);
                continue;
            }
            frame.tried += 1;
            let child = self.waiting[first + if frame.backwards { count - 1 - tried } else { tried }];
            match self.claim(child) {
                Ok(()) => return self.enter(child, true),
                Err(cell) if Cell::is_solved(cell) => {}
                Err(cell) if cell == self.mark => return Err(self.cycle(child)),
                Err(_) if self.frames[top].second_pass => return self.help(child),
                Err(_) => {
                    self.frames[top].skipped = true;
                    self.meetings += 1;
                }
            }
        }
    }

    /// Play has come back to this node of the stack.
    #[cold]
    fn cycle(&self, node: Node) -> Halt {
        let Some(appraiser) = &self.appraiser else { return Halt::Cycle(node) };
        let later = self.frames.iter().map(|frame| frame.node).skip_while(|&earlier| earlier != node).skip(1);
        appraiser.cycle(&[node].into_iter().chain(later).collect::<Vec<_>>()).into()
    }

    /// Waits about as long as it would take to run the rules on the node, and then does so.
    fn help(&mut self, node: Node) -> Attempt<()> {
        const WORK_PER_SPIN: u64 = 16;
        for _ in 0..(8 + self.work / self.positions.max(1) / WORK_PER_SPIN).min(10_000) {
            if Cell::is_solved(self.task.nodes.cell(node).load(Acquire)) {
                return Ok(());
            }
            std::hint::spin_loop();
        }
        if !self.helping.insert(node) {
            return Err(self.cycle(node));
        }
        self.report()?;
        self.enter(node, false)
    }

    /// Solves the node if all its moves are solved, and otherwise gives it a frame.
    #[inline]
    fn enter(&mut self, node: Node, is_own: bool) -> Attempt<()> {
        self.open(node, is_own).inspect_err(|_| self.release(node))?;
        if self.work - self.reported >= Meter::BATCH { self.report() } else { Ok(()) }
    }

    #[inline]
    fn open(&mut self, node: Node, is_own: bool) -> Attempt<()> {
        let nodes = self.task.nodes;
        if let Some(value) = self.mover.recall(node) {
            nodes.set(node, value);
            return Ok(());
        }
        let is_nimber = nodes.valuation == Valuation::Nimber;
        let expansion = loop {
            self.restamp();
            let expansion = self.mover.fold(node, &mut self.seen, self.stamp)?;
            // A mex is at most the number of moves, and the last entry stands for all larger values.
            if !is_nimber || self.seen.len() >= expansion.moves + 2 {
                break expansion;
            }
            self.seen.resize((expansion.moves + 2).next_power_of_two(), 0);
        };
        if is_own {
            self.work += expansion.work;
            self.positions += 1;
        }
        let (start, moves_before) = (self.waiting.len(), self.moves.len());
        if self.appraiser.is_some() {
            self.waiting.extend_from_slice(&self.mover.children);
            self.moves.extend(Appraiser::moves(&self.mover.options));
            return self.suspend(node, start, expansion.moves, 0, expansion.work);
        }
        let mut best = expansion.best;
        let last = self.seen.len() - 1;
        for (gain, left) in self.mover.options.iter() {
            let left = &self.mover.children[left];
            match left.iter().try_fold(0, |sum, &child| Some(sum ^ nodes.value(child)?)) {
                Some(value) if is_nimber => self.seen[last.min(value as usize)] = self.stamp,
                Some(value) => best = best.max(self.net_gain(node, gain, value)?),
                None => {
                    self.waiting.extend_from_slice(left);
                    self.moves.push(if is_nimber { left.len() as i64 } else { gain });
                }
            }
        }
        match self.moves.len() - moves_before {
            0 if is_nimber => nodes.set(node, first_unseen(&self.seen, self.stamp, 0) as i64),
            0 if expansion.moves == 0 => nodes.set(node, self.mover.at_end(node)?),
            0 => nodes.set(node, best),
            moves => return self.suspend(node, start, moves, best, expansion.work),
        }
        Ok(())
    }

    fn suspend(&mut self, node: Node, start: usize, moves: usize, best: i64, work: u64) -> Attempt<()> {
        let nodes = self.task.nodes;
        let components = self.waiting.len() - start;
        // Starting from the smaller end solves most of the others on the way, which keeps the stack short.
        let backwards = components > 8
            && self.task.bulk(self.waiting[start + components - 1]) < self.task.bulk(self.waiting[start]);
        // Each waiting move rules out at most one nimber, so the value is among the first `moves + 1` unseen.
        let candidates = if nodes.valuation == Valuation::Nimber { moves + 1 } else { 0 };
        let mut from = 0;
        for _ in 0..candidates {
            from = first_unseen(&self.seen, self.stamp, from) + 1;
            self.waiting.push(from as u32 - 1);
        }
        self.waiting[start..].rotate_right(candidates);
        let mut depth = self.frames.last().map_or(0, |frame| frame.depth);
        if !nodes.is_bounded(node) {
            self.strays += 1;
            let bytes = self.mover.options.bytes.len() * moves / self.mover.options.moves.len().max(1);
            depth += ((bytes + moves * BYTES_PER_WAITING_MOVE) / BYTES_PER_DEPTH).max(1) as u64;
            depth += if self.has_climbed_to(node) { work / WORK_PER_DEPTH } else { 0 };
        }
        if depth > self.task.limits.depth {
            let row = self.task.describe(self.frames.first().map_or(node, |frame| frame.node));
            let (moves, reached) = (grouped(self.frames.len()), self.task.describe(node));
            return Err(self
                .task
                .endless(format!("{moves} moves lead from {row} to {reached}, and it goes on"))
                .into());
        }
        let (candidates, moves) = (candidates as u32, moves as u32);
        let (tried, skipped, second_pass) = (0, false, false);
        self.frames.push(Frame { node, start, candidates, moves, tried, backwards, skipped, second_pass, best, depth });
        Ok(())
    }

    /// Folds the waiting moves of the top frame, which are now solved.
    fn close(&mut self) -> Attempt<()> {
        self.restamp();
        let nodes = self.task.nodes;
        let frame = self.frames.last().expect("there is a frame to close");
        let (candidates, components) = self.waiting[frame.start..].split_at(frame.candidates as usize);
        let mut values = components.iter().map(|&child| nodes.value(child).expect("every component was seen to"));
        let moves_before = self.moves.len() - frame.moves as usize;
        let moves = &self.moves[moves_before..];
        let value = if let Some(appraiser) = &mut self.appraiser {
            let (value, work) = appraiser.appraise(moves, values)?;
            self.work += if self.helping.contains(&frame.node) { 0 } else { work };
            value
        } else if nodes.valuation == Valuation::Nimber {
            let last = self.seen.len() - 1;
            for &count in moves {
                let value = values.by_ref().take(count as usize).fold(0, |sum, value| sum ^ value);
                self.seen[last.min(value as usize)] = self.stamp;
            }
            let unseen = candidates.iter().find(|&&value| self.seen[value as usize] != self.stamp);
            i64::from(*unseen.expect("there are more candidates than moves"))
        } else {
            let mut gains = moves.iter().zip(values).map(|(&gain, value)| self.net_gain(frame.node, gain, value));
            gains.try_fold(frame.best, |best, gain| gain.map(|gain| best.max(gain)))?
        };
        nodes.set(frame.node, value);
        self.waiting.truncate(frame.start);
        self.moves.truncate(moves_before);
        self.frames.pop();
        if self.frames.is_empty() && !self.helping.is_empty() {
            self.helping.clear();
        }
        if self.work - self.reported >= Meter::BATCH { self.report() } else { Ok(()) }
    }

    #[inline]
    fn net_gain(&self, node: Node, gain: i64, value: i64) -> Result<i64, Error> {
        gain.checked_sub(value).ok_or_else(|| {
            let place = self.task.describe(node);
            Error::limit(format!("integer overflow: the score at {place} does not fit in signed 64 bits"))
        })
    }

    #[inline]
    fn restamp(&mut self) {
        if self.stamp == u32::MAX {
            self.seen.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// Whether the line of play is long, has left the rows, and has grown in its second half.
    #[inline]
    fn has_climbed_to(&self, node: Node) -> bool {
        let is_beyond = |middle: Node| {
            !self.task.nodes.is_bounded(node)
                && !self.task.nodes.is_bounded(middle)
                && self.task.bulk(node) > self.task.bulk(middle)
        };
        self.frames.len() >= SHALLOW && is_beyond(self.frames[self.frames.len() / 2].node)
    }
}

/// A search that stops short leaves no marks.
impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        self.frames.iter().for_each(|frame| self.release(frame.node));
    }
}

#[inline]
fn first_unseen(seen: &[u32], stamp: u32, from: usize) -> usize {
    let is_full = |chunk: &&[u32; 8]| chunk.iter().fold(true, |full, &entry| full & (entry == stamp));
    let from = from + 8 * seen[from..].as_chunks().0.iter().take_while(is_full).count();
    from + seen[from..].iter().take_while(|&&entry| entry == stamp).count()
}
