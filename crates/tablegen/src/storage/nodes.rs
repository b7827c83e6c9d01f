//! Positions by number, each with a cell for its value: a box of integer positions, and an index for the rest.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicI64};

use mexlab_model::{GameInfo, Genre, Play, packed};

use super::arena::{Offset, Record};
use super::index::{Finder, Index};
use super::memory::{Block, Memory};
use super::shape::Shape;
use crate::halt::Attempt;

/// A cell of the box, or with the top bit set an offset in the index.
pub(crate) type Node = u32;
const INDEXED: Node = 1 << 31;

#[inline(always)]
fn indexed(offset: Offset) -> Node {
    offset.0 | INDEXED
}

/// What the values mean. In an impartial game, all but nimbers are positive where the mover wins and 0 for a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Valuation {
    Nimber,
    Score,
    /// 1, 0 or -1: for misère play, or an `ending`.
    Sign,
    /// The size is one more than the number of moves left: for games with cycles.
    Distance,
    /// The handle of a partisan game's canonical form.
    Canonical,
    /// The number of a partisan game's outcome class.
    Class,
}

impl Valuation {
    /// The valuation until a cycle turns up.
    pub fn of(info: &GameInfo) -> Valuation {
        match info.play {
            _ if info.genre == Genre::Partisan => Valuation::Canonical,
            Play::Scoring => Valuation::Score,
            Play::Normal if !info.has_ending => Valuation::Nimber,
            Play::Normal | Play::Misere => Valuation::Sign,
        }
    }

    pub fn is_partisan(self) -> bool {
        matches!(self, Valuation::Canonical | Valuation::Class)
    }

    pub fn bytes_per_cell(self) -> u64 {
        if self == Valuation::Score { 12 } else { 4 }
    }
}

/// What a cell holds. An odd number `2 * value + 1` is a value, as compiled rules expect.
pub(crate) struct Cell;

impl Cell {
    pub const UNTOUCHED: i32 = 0;
    /// The value needs more than 31 bits, and is kept apart.
    const WIDE: i32 = 2;

    /// What stands in an unsolved cell that is being worked on. `number` is below 2^29.
    #[inline]
    pub fn mark(number: u32) -> i32 {
        (number as i32 + 2) << 1
    }

    #[inline]
    pub fn number_of(mark: i32) -> u32 {
        (mark >> 1) as u32 - 2
    }

    #[inline]
    pub fn is_solved(cell: i32) -> bool {
        cell & 1 == 1 || cell == Cell::WIDE
    }
}

/// A value, once set, never changes. So threads that solve the same position need not agree on who writes it.
pub(crate) struct Nodes {
    pub valuation: Valuation,
    pub shape: Shape,
    pub memory: Arc<Memory>,
    cells: Block<AtomicI32>,
    wide: Block<AtomicI64>,
    index: Arc<Index>,
}

impl Nodes {
    pub fn new(valuation: Valuation, shape: Shape, memory: &Arc<Memory>) -> Attempt<Nodes> {
        Nodes::with_index(valuation, shape, memory, Arc::new(Index::new(memory, valuation == Valuation::Score)?))
    }

    fn with_index(valuation: Valuation, shape: Shape, memory: &Arc<Memory>, index: Arc<Index>) -> Attempt<Nodes> {
        let cells = memory.zeroed(shape.volume())?;
        let wide = memory.zeroed(if valuation == Valuation::Score { shape.volume() } else { 0 })?;
        memory.tally(shape.volume() as u64 * valuation.bytes_per_cell());
        Ok(Nodes { valuation, shape, memory: Arc::clone(memory), cells, wide, index })
    }

    /// The same values in another box. The index is shared.
    pub fn reshaped(&self, shape: Shape) -> Attempt<Nodes> {
        let next = Nodes::with_index(self.valuation, shape, &self.memory, Arc::clone(&self.index))?;
        let Some(&last) = self.shape.axes().last() else { return Ok(next) };
        for start in (0..self.shape.volume()).step_by(last.length as usize) {
            let mut point = self.shape.point(start);
            let first = next.shape.cell(&point);
            *point.last_mut().expect("there is a last axis") += last.length as i64 - 1;
            let Some((first, _)) = first.zip(next.shape.cell(&point)) else { continue };
            for along in 0..last.length as usize {
                if let Some(value) = self.value((start + along) as Node) {
                    next.set((first + along) as Node, value);
                }
            }
        }
        Ok(next)
    }

    pub fn cells(&self) -> &[AtomicI32] {
        &self.cells
    }

    #[inline]
    pub fn in_box(node: Node) -> bool {
        node < INDEXED
    }

    /// The record of a node outside the box.
    #[inline(always)]
    fn record(&self, node: Node) -> Record<'_> {
        self.index.record(Offset(node ^ INDEXED))
    }

    #[inline(always)]
    pub fn cell(&self, node: Node) -> &AtomicI32 {
        if Nodes::in_box(node) { &self.cells[node as usize] } else { self.record(node).cell() }
    }

    #[cold]
    fn wide(&self, node: Node) -> &AtomicI64 {
        if Nodes::in_box(node) { &self.wide[node as usize] } else { self.record(node).wide() }
    }

    #[inline(always)]
    pub fn value(&self, node: Node) -> Option<i64> {
        match self.cell(node).load(Acquire) {
            cell if cell & 1 == 1 => Some(i64::from(cell >> 1)),
            Cell::WIDE => Some(self.wide(node).load(Relaxed)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn set(&self, node: Node, value: i64) {
        let cell = if (-1 << 30..1 << 30).contains(&value) {
            (value as i32) << 1 | 1
        } else {
            self.wide(node).store(value, Relaxed);
            Cell::WIDE
        };
        self.cell(node).store(cell, Release);
    }

    /// The value of a packed position, if it is known.
    pub fn look_up(&self, key: &[u8]) -> Option<i64> {
        let in_box = self.shape.cell_of_key(key).map(|cell| cell as Node);
        self.value(in_box.or_else(|| self.index.find(key).map(indexed))?)
    }

    /// The packed position, written into `buffer` if it is not stored.
    #[inline]
    pub fn key<'a>(&'a self, node: Node, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        if !Nodes::in_box(node) {
            return self.record(node).key();
        }
        buffer.clear();
        self.shape.point(node as usize).iter().for_each(|&part| packed::push_int(buffer, part));
        buffer
    }

    /// The packed position of a node outside the box.
    pub fn stored_key(&self, node: Node) -> &[u8] {
        assert!(!Nodes::in_box(node), "a cell of the box has no stored key");
        self.record(node).key()
    }

    pub fn finder(&self) -> Finder<'_> {
        self.index.finder()
    }

    pub fn reserve(&self, records: usize) -> Attempt<()> {
        self.index.reserve(records)
    }

    #[inline]
    pub fn intern(&self, finder: &mut Finder, key: &[u8]) -> Attempt<Node> {
        match self.shape.cell_of_key(key) {
            Some(cell) => Ok(cell as Node),
            None => finder.intern(key).map(indexed),
        }
    }

    /// Appends the node of each key to `out`.
    #[inline]
    pub fn intern_all<'k>(
        &self,
        finder: &mut Finder,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        out: &mut Vec<Node>,
    ) -> Attempt<()> {
        if self.shape.volume() == 0 {
            return finder.intern_all(keys, key, |offset| out.push(indexed(offset)));
        }
        for i in keys {
            out.push(self.intern(finder, key(i))?);
        }
        Ok(())
    }

    /// Appends the node of each key to `out`, if it has one in the index.
    #[inline]
    pub fn find_all<'k>(
        &self,
        finder: &mut Finder,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        out: &mut Vec<Option<Node>>,
    ) -> Attempt<()> {
        finder.find_all(keys, key, |offset| out.push(offset.map(indexed)))
    }

    pub fn mark_row(&self, node: Node) {
        if !Nodes::in_box(node) {
            self.record(node).mark_row();
        }
    }

    /// Whether the node is one of the finitely many that were asked for: a row, or any cell of the box.
    pub fn is_bounded(&self, node: Node) -> bool {
        Nodes::in_box(node) || self.record(node).is_row()
    }

    /// Numbers the nodes without wide gaps, for a table on the side.
    #[inline]
    pub fn slot(&self, node: Node) -> usize {
        if Nodes::in_box(node) { node as usize } else { self.shape.volume() + (node ^ INDEXED) as usize }
    }

    /// The slots of all nodes so far are below this.
    pub fn slots(&self) -> usize {
        self.shape.volume() + self.index.extent()
    }
}
