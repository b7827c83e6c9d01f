//! Lists that change, and iterators.
//!
//! An addition to a list carries its own guard and binders, so the heap needs no merging. An
//! iterator is worked out at once, which is right as long as nothing it read changes before it is used up.

use std::rc::Rc;

use mexlab_lang::VariableId;

use super::open::Dense;
use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::Cond;

#[derive(Clone)]
pub(super) struct List {
    seq: Seq,
    /// The path and the number of scopes where it was made.
    path: Cond,
    depth: usize,
    frozen: bool,
    /// The outermost scope, of those begun since it was made, in which it was last read or added to.
    read_in: Option<u32>,
    added_in: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Variable(usize, VariableId),
    List(usize),
}

#[derive(Clone)]
pub(super) struct Lazy {
    /// The numbers of frames, lists and scopes when it was made.
    frames: usize,
    lists: usize,
    depth: usize,
    /// What it read among the older frames and lists.
    pins: Vec<Place>,
    taken: bool,
}

impl Lazy {
    fn is_after(&self, place: Place) -> bool {
        match place {
            Place::Variable(frame, _) => frame < self.frames,
            Place::List(list) => list < self.lists,
        }
    }
}

impl Machine<'_> {
    pub(super) fn allocate(&mut self, seq: Seq) -> usize {
        let (path, depth) = (self.state.path.clone(), self.state.scopes.len());
        self.state.heap.push(List { seq, path, depth, frozen: false, read_in: None, added_in: None });
        self.state.heap.len() - 1
    }

    pub(super) fn empty_list(&mut self) -> usize {
        self.allocate(Seq::new(Kind::List, Order::Exact, Vec::new()))
    }

    /// A new value of the sequence's own kind.
    pub(super) fn made(&mut self, seq: Seq) -> Sym {
        if matches!(seq.kind, Kind::List | Kind::Set) { Sym::Mutable(self.allocate(seq)) } else { Sym::Seq(seq) }
    }

    pub(super) fn kind_of(&self, value: &Sym) -> Option<Kind> {
        match value {
            Sym::Seq(seq) => Some(seq.kind),
            Sym::Mutable(list) => Some(self.state.heap[*list].seq.kind),
            _ => None,
        }
    }

    /// Whether it is certainly a list or a set, and no frozenset.
    pub(super) fn can_change(&self, value: &Sym) -> bool {
        matches!(value, Sym::Mutable(_)) || self.kind_of(value) == Some(Kind::List)
    }

    fn scope_since(&self, list: usize) -> Option<u32> {
        self.state.scopes.get(self.state.heap[list].depth).map(|scope| scope.id)
    }

    fn carried<T>(&self) -> Run<T> {
        self.refuse("a list is both read and changed from one turn of a loop to the next")
    }

    pub(super) fn contents(&mut self, list: usize) -> Run<Seq> {
        self.pin(Place::List(list));
        let scope = self.scope_since(list);
        if scope.is_some() && scope == self.state.heap[list].added_in {
            return self.carried();
        }
        self.state.heap[list].read_in = scope;
        Ok(self.state.heap[list].seq.clone())
    }

    /// The items of a list that nothing refers to.
    pub(super) fn release(&mut self, list: usize) -> Run<Seq> {
        let seq = self.contents(list)?;
        if list + 1 == self.state.heap.len() {
            self.state.heap.pop();
        }
        Ok(seq)
    }

    fn changeable(&mut self, list: usize) -> Run<()> {
        let from_iterator = self.state.building.last().is_some_and(|&lazy| list < self.state.iterators[lazy].lists);
        if self.state.heap[list].frozen || from_iterator {
            return self.refuse("this changes a list that is shared");
        }
        self.unpinned(Place::List(list))
    }

    /// Adds the item wherever the current statement is reached.
    pub(super) fn append(&mut self, list: usize, item: &Sym) -> Run<()> {
        self.changeable(list)?;
        let (scope, item) = (self.scope_since(list), self.frozen(item)?);
        if self.state.heap[list].seq.kind == Kind::Set && !item.is_hashable() {
            return self.beyond();
        }
        let (span, state) = (self.span, &mut self.state);
        let list = &mut state.heap[list];
        if scope.is_some() && scope == list.read_in {
            return self.carried();
        }
        let scopes = state.scopes.get(list.depth..).unwrap_or_default();
        let interleaved = if scope.is_some() && scope == list.added_in { Order::Shuffled } else { Order::Exact };
        let own = if list.seq.kind == Kind::Set { Order::Repeating } else { interleaved };
        list.seq.order = scopes.iter().map(|scope| scope.order).fold(list.seq.order.max(own), Order::max);
        list.added_in = scope;
        let binders = scopes.iter().flat_map(|scope| scope.binders.iter().cloned()).collect();
        Rc::make_mut(&mut list.seq.pieces).push(Piece { binders, guard: state.path.given(&list.path), item, span });
        if scope.is_some() {
            state.effects.push(state.path.clone());
        }
        self.spend(1)
    }

    pub(super) fn extend(&mut self, list: usize, items: &Sym) -> Run<()> {
        if *items == Sym::Mutable(list) {
            return self.beyond();
        }
        self.each(items, &mut |machine, item| machine.append(list, &item))
    }

    /// Like [`Machine::extend`], where Python goes through all of the items at once.
    pub(super) fn extend_whole(&mut self, list: usize, items: &Sym) -> Run<()> {
        self.extend(list, items)?;
        if self.state.heap[list].seq.is_endless() { self.beyond() } else { Ok(()) }
    }

    /// Changes the items of a list whose length is fixed. If the statement is not always reached,
    /// the length must stay the same.
    pub(super) fn rearrange(
        &mut self,
        list: usize,
        change: impl FnOnce(&mut Self, &mut Vec<Sym>) -> Run<()>,
    ) -> Run<()> {
        self.changeable(list)?;
        if self.scope_since(list).is_some() {
            return self.carried();
        }
        let seq = self.contents(list)?;
        let before = self.fixed(&seq)?;
        let mut after = before.clone();
        change(self, &mut after)?;
        let test = self.state.path.given(&self.state.heap[list].path);
        if seq.kind != Kind::List || (!test.is_true() && before.len() != after.len()) {
            return self.beyond();
        }
        if !test.is_true() {
            let merged = after.into_iter().zip(before).map(|(new, old)| self.sized(Sym::choose(&test, new, old)));
            after = merged.collect::<Run<_>>()?;
        }
        self.state.heap[list].seq = self.sequence(Kind::List, after)?;
        Ok(())
    }

    /// When the current statement is reached, given that the list was made.
    pub(super) fn reached_since(&self, list: usize) -> Cond {
        self.state.path.given(&self.state.heap[list].path)
    }

    /// The items of a list, put so that they are right wherever the list exists.
    pub(super) fn whole_list(&mut self, list: usize) -> Run<Dense> {
        if self.scope_since(list).is_some() {
            return self.carried();
        }
        let seq = self.contents(list)?;
        let here = std::mem::replace(&mut self.state.path, self.state.heap[list].path.clone());
        let dense = self.dense(&seq);
        self.state.path = here;
        dense
    }

    /// Replaces the items of a list, wherever the current statement is reached.
    pub(super) fn rewrite(&mut self, list: usize, pieces: Vec<Piece>) -> Run<()> {
        let (test, old) = (self.reached_since(list), self.contents(list)?);
        if old.order != Order::Exact && !test.is_true() {
            return self.beyond();
        }
        let guarded = |test: &Cond, piece: &Piece| Piece { guard: test & &piece.guard, ..piece.clone() };
        let kept = old.pieces.iter().map(|piece| guarded(&!&test, piece));
        let all = pieces.iter().map(|piece| guarded(&test, piece)).chain(kept);
        self.overwrite(list, all.filter(|piece| !piece.guard.is_false()).collect())
    }

    /// Replaces the items of a list, wherever it exists.
    pub(super) fn overwrite(&mut self, list: usize, pieces: Vec<Piece>) -> Run<()> {
        self.changeable(list)?;
        if self.scope_since(list).is_some() || self.state.heap[list].seq.kind != Kind::List {
            return self.carried();
        }
        self.state.heap[list].seq = Seq::new(Kind::List, Order::Exact, pieces);
        Ok(())
    }

    /// The value as an item of a sequence: lists in it may no longer change.
    pub fn frozen(&mut self, value: &Sym) -> Run<Sym> {
        match value {
            Sym::Mutable(list) => {
                self.state.heap[*list].frozen = true;
                Ok(Sym::Seq(self.contents(*list)?))
            }
            Sym::Choice(choice) => Ok(Sym::choose(&choice.0, self.frozen(&choice.1)?, self.frozen(&choice.2)?)),
            Sym::Iterator(..) => self.beyond(),
            Sym::Function(closure) if closure.frame != 0 || !self.state.scopes.is_empty() => self.beyond(),
            _ => Ok(value.clone()),
        }
    }

    pub(super) fn sequence(&mut self, kind: Kind, items: Vec<Sym>) -> Run<Seq> {
        self.spend(items.len())?;
        let items = items.iter().map(|item| self.frozen(item)).collect::<Run<Vec<_>>>()?;
        Ok(Seq::of(kind, items, self.span))
    }

    pub(super) fn tuple(&mut self, items: Vec<Sym>) -> Run<Sym> {
        Ok(Sym::Seq(self.sequence(Kind::Tuple, items)?))
    }

    /// No rule may change what the top level made, since the change would outlast the call.
    pub(super) fn freeze_all(&mut self) {
        self.state.heap.iter_mut().for_each(|list| list.frozen = true);
        self.state.iterators.iter_mut().for_each(|lazy| lazy.taken = true);
    }

    pub(super) fn pin(&mut self, place: Place) {
        for &lazy in &self.state.building {
            let lazy = &mut self.state.iterators[lazy];
            if lazy.is_after(place) && !lazy.pins.contains(&place) {
                lazy.pins.push(place);
            }
        }
    }

    pub(super) fn unpinned(&mut self, place: Place) -> Run<()> {
        self.spend(self.state.iterators.len() / 32)?;
        if self.state.iterators.iter().any(|lazy| lazy.pins.contains(&place)) {
            return self.refuse("this changes something that an unfinished iterator reads");
        }
        Ok(())
    }

    /// An iterator over what `build` gives.
    pub(super) fn lazily(&mut self, build: impl FnOnce(&mut Self) -> Run<Seq>) -> Run<Sym> {
        let state = &mut self.state;
        let (frames, lists, depth) = (state.frames.len(), state.heap.len(), state.scopes.len());
        let number = state.iterators.len();
        state.iterators.push(Lazy { frames, lists, depth, pins: Vec::new(), taken: false });
        state.building.push(number);
        let seq = build(self)?;
        self.state.building.pop();
        Ok(Sym::Iterator(seq, number))
    }

    /// An iterator over what `fill` appends to the list that it is given.
    pub(super) fn generated(&mut self, fill: impl FnOnce(&mut Self, usize) -> Run<()>) -> Run<Sym> {
        self.lazily(|machine| {
            let list = machine.empty_list();
            fill(machine, list)?;
            machine.contents(list)
        })
    }

    /// Uses up the iterator. What it reads stays pinned until `use_it` is done.
    pub(super) fn consume<T>(&mut self, number: usize, use_it: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let lazy = &mut self.state.iterators[number];
        if std::mem::replace(&mut lazy.taken, true) || lazy.depth < self.state.scopes.len() {
            return self.refuse("an iterator may be used twice");
        }
        let result = use_it(self)?;
        for place in std::mem::take(&mut self.state.iterators[number].pins) {
            self.pin(place);
        }
        Ok(result)
    }
}
