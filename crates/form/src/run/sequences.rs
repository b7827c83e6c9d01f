//! Going through a sequence, indexing it and slicing it.

use std::sync::Arc;

use super::value::Numeral;
use super::{Kind, Machine, Order, Piece, Run, Scope, Seq, Sym};
use crate::{Binary, Binder, Cond, Term, Var};

/// A range of constants with at most this many is spelt out.
const SHORT: i64 = 16;

impl Numeral {
    /// Without the sign and the prefix.
    pub fn length(&self) -> Term {
        self.value.binary(Binary::DigitCount, self.base).binary(Binary::Max, 1)
    }

    /// The digit at a place, counting from the lowest.
    pub fn digit(&self, place: &Term) -> Term {
        self.value
            .binary(Binary::FloorDiv, Term::from(self.base).binary(Binary::Pow, place))
            .binary(Binary::Mod, self.base)
    }
}

impl Machine<'_> {
    /// One item for each value from `low` to `high`.
    pub(super) fn counted(&mut self, low: Term, high: Term, item: impl FnOnce(Term) -> Sym) -> Piece {
        let var = self.fresh();
        let binders = vec![Binder { var, low, high: Some(high), proceeds: true.into() }];
        Piece { binders, guard: true.into(), item: item(var.into()), span: self.span }
    }

    pub(super) fn range(&mut self, start: Term, stop: Term, step: Term) -> Run<Sym> {
        self.fault(step.equals(0), "a range with a step of 0");
        let piece = if step.as_i64() == Some(1) {
            self.counted(start, &stop - 1, Sym::Int)
        } else {
            let rising = step.bounds(&|term| self.known(term)).at_least(0);
            let last = |nudge: i64| (&(&stop - &start) + nudge).binary(Binary::FloorDiv, &step);
            let last = if rising { last(-1) } else { step.above(0).choose(last(-1), last(1)) };
            self.counted(0.into(), last, |turn| Sym::Int(&start + &turn * &step))
        };
        Ok(Sym::Seq(Seq::new(Kind::Range, Order::Exact, vec![piece])))
    }

    /// The items of anything that can be iterated, for use at once.
    pub fn items(&mut self, value: &Sym) -> Run<Seq> {
        match value {
            Sym::Seq(seq) => Ok(seq.clone()),
            Sym::Mutable(list) => self.contents(*list),
            Sym::Iterator(seq, number) => self.consume(*number, |_| Ok(seq.clone())),
            Sym::Str(text) => self.sequence(Kind::Tuple, text.chars().map(|c| Sym::text(c.to_string())).collect()),
            Sym::Char(_) => Ok(Seq::of(Kind::Tuple, [value.clone()], self.span)),
            Sym::Dict(entries) => self.sequence(Kind::Tuple, entries.iter().map(|(key, _)| key.clone()).collect()),
            Sym::Numeral(numeral) if !numeral.prefixed => {
                self.fault(numeral.value.below(0), "a minus sign among digits");
                let piece = self.counted(0.into(), &numeral.length() - 1, |place| Sym::Digit(numeral.digit(&place)));
                Ok(Seq::new(Kind::Tuple, Order::Shuffled, vec![piece]))
            }
            Sym::Choice(choice) => self.either(&choice.0, [&choice.1, &choice.2], Machine::items),
            _ => self.beyond(),
        }
    }

    /// The items of the first value where the test holds, and of the second elsewhere.
    pub fn either(&mut self, test: &Cond, values: [&Sym; 2], items: fn(&mut Self, &Sym) -> Run<Seq>) -> Run<Seq> {
        let (mut pieces, mut order) = (Vec::new(), Order::Exact);
        for (test, value) in [test.clone(), !test].into_iter().zip(values) {
            let seq = items(self, value)?;
            self.spend(seq.pieces.len())?;
            order = order.max(seq.order);
            let guarded = seq.pieces.iter().map(|piece| Piece { guard: &test & &piece.guard, ..piece.clone() });
            pieces.extend(guarded.filter(|piece| !piece.guard.is_false()));
        }
        Ok(Seq::new(Kind::List, order, pieces))
    }

    /// Gives `use_it` the items, and refuses any change meanwhile to what they came from.
    pub(super) fn iterate<T>(&mut self, value: &Sym, use_it: impl FnOnce(&mut Self, &Seq) -> Run<T>) -> Run<T> {
        let iterator = match value {
            Sym::Mutable(_) | Sym::Choice(_) => self.lazily(|machine| machine.items(value))?,
            _ => value.clone(),
        };
        match iterator {
            Sym::Iterator(seq, number) => self.consume(number, |machine| use_it(machine, &seq)),
            _ => self.items(value).and_then(|seq| use_it(self, &seq)),
        }
    }

    /// The piece with its outermost binder spelt out, if that takes at most `most` constant values.
    pub fn unrolled(&mut self, piece: &Piece, most: i64) -> Run<Option<Vec<Piece>>> {
        let Some(turns) = piece.binders.first().and_then(|binder| binder.turns(most, &|term| self.known(term))) else {
            return Ok(None);
        };
        let inner = Piece { binders: piece.binders[1..].to_vec(), ..piece.clone() };
        let mut pieces = Vec::new();
        for (value, reached) in turns {
            self.spend(3 + (piece.item.size() + piece.guard.size() as usize) / 2)?;
            let mut turn = inner.substitute(&[(piece.binders[0].var, value)]);
            turn.guard = &reached & &turn.guard;
            pieces.extend(Some(turn).filter(|turn| !turn.guard.is_false()));
        }
        Ok(Some(pieces))
    }

    /// Like [`Machine::unrolled`], where that is simpler than a bound variable.
    pub(super) fn unrolled_if_short(&mut self, piece: &Piece) -> Run<Option<Vec<Piece>>> {
        let is_constant =
            |binder: &Binder| binder.range().is_some_and(|(a, b)| a.as_const().and(b.as_const()).is_some());
        if !piece.binders.first().is_some_and(is_constant) {
            return Ok(None);
        }
        self.unrolled(piece, if self.state.stack.is_empty() { self.fuel as i64 } else { SHORT })
    }

    /// The pieces with no binders left, if constants bound them all.
    pub(super) fn spelt_out(&mut self, seq: &Seq) -> Run<Vec<Piece>> {
        self.spend(seq.pieces.len() / 8)?;
        let (mut open, mut done): (Vec<Piece>, _) = (seq.pieces.iter().rev().cloned().collect(), Vec::new());
        while let Some(piece) = open.pop() {
            match self.unrolled(&piece, self.fuel as i64)? {
                Some(pieces) => open.extend(pieces.into_iter().rev()),
                None if piece.binders.is_empty() => done.push(piece),
                None => return self.beyond(),
            }
        }
        Ok(done)
    }

    /// The items in order, if their number does not depend on a symbol.
    pub fn fixed(&mut self, seq: &Seq) -> Run<Vec<Sym>> {
        let pieces = self.spelt_out(seq)?;
        if seq.order != Order::Exact || !pieces.iter().all(Piece::is_single) {
            return self.beyond();
        }
        Ok(pieces.into_iter().map(|piece| piece.item).collect())
    }

    pub(super) fn fixed_items(&mut self, value: &Sym) -> Run<Vec<Sym>> {
        let seq = self.items(value)?;
        self.fixed(&seq)
    }

    /// The piece with bound variables that nothing else uses.
    pub(super) fn renamed(&mut self, piece: &Piece) -> Piece {
        if piece.binders.is_empty() {
            return piece.clone();
        }
        let fresh: Vec<(Var, Var)> = piece.binders.iter().map(|binder| (binder.var, self.fresh())).collect();
        let mut piece = piece.substitute(&fresh.iter().map(|&(old, new)| (old, new.into())).collect::<Vec<_>>());
        piece.binders.iter_mut().zip(fresh).for_each(|(binder, (_, new))| binder.var = new);
        piece
    }

    pub(super) fn in_scope<T>(&mut self, scope: Scope, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.state.scopes.push(scope);
        let result = run(self)?;
        self.state.scopes.pop();
        Ok(result)
    }

    /// Runs `body` for each item. It must keep nothing from one item to the next, except in lists.
    pub(super) fn each(&mut self, value: &Sym, body: &mut dyn FnMut(&mut Self, Sym) -> Run<()>) -> Run<()> {
        self.iterate(value, |machine, seq| machine.each_piece(&seq.pieces, seq.order, body))
    }

    pub(super) fn each_piece(
        &mut self,
        pieces: &[Piece],
        order: Order,
        body: &mut dyn FnMut(&mut Self, Sym) -> Run<()>,
    ) -> Run<()> {
        if order != Order::Exact {
            let scope = Scope { id: self.fresh().0, binders: Vec::new(), order };
            return self.in_scope(scope, |machine| machine.each_piece(pieces, Order::Exact, body));
        }
        for piece in pieces {
            self.spend(1)?;
            if piece.binders.is_empty() {
                self.when(&piece.guard, &mut |machine| body(machine, piece.item.clone()))?;
            } else if let Some(turns) = self.unrolled_if_short(piece)? {
                self.each_piece(&turns, order, body)?;
            } else if let Err(refusal) = self.trial(|machine| {
                let piece = machine.renamed(piece);
                let scope = Scope { id: machine.fresh().0, binders: piece.binders.clone(), order };
                let effects = machine.state.effects.len();
                machine
                    .in_scope(scope, |inner| inner.when(&piece.guard, &mut |inner| body(inner, piece.item.clone())))?;
                // Only what an endless loop adds to a list is left to show that it is there.
                match machine.state.effects.len() == effects && piece.binders.iter().any(Binder::is_endless) {
                    true => machine.refuse("this loop is not known to end"),
                    false => Ok(()),
                }
            }) {
                let turns = self.unrolled(piece, self.fuel as i64 / 8)?.ok_or(refusal)?;
                self.each_piece(&turns, order, body)?;
            }
        }
        Ok(())
    }

    /// An index from 0, with a fault where it is out of range.
    pub(super) fn place(&mut self, index: &Sym, length: impl Into<Term>) -> Run<Term> {
        let (index, length) = (self.term(index)?, length.into());
        let is_natural = index.bounds(&|term| self.known(term)).at_least(0);
        let is_too_low = if is_natural { false.into() } else { index.below(-&length) };
        self.fault(&is_too_low | &index.at_least(&length), "an index out of range");
        Ok(if is_natural { index } else { index.below(0).choose(&index + length, &index) })
    }

    pub(super) fn index(&mut self, value: &Sym, index: &Sym) -> Run<Sym> {
        match value {
            Sym::Dict(entries) => return self.look_up(entries, index, None),
            Sym::Numeral(numeral) if self.constant(index)? == -1 => {
                let last = Numeral { value: numeral.value.unary(crate::Unary::Abs), ..*numeral };
                return Ok(Sym::Digit(last.digit(&0.into())));
            }
            Sym::Iterator(..) => return self.beyond(),
            _ if self.kind_of(value).is_some_and(|kind| !kind.is_indexed()) => return self.beyond(),
            _ => {}
        }
        let seq = self.items(value)?;
        if let Some(at) = self.term(index)?.as_i64().and_then(|at| usize::try_from(at).ok())
            && seq.order == Order::Exact
            && seq.pieces.get(..=at).is_some_and(|before| before.iter().all(Piece::is_single))
        {
            self.spend(at / 64)?;
            return Ok(seq.pieces[at].item.clone());
        }
        if self.varies(&seq) {
            return self.open_index(&seq, index);
        }
        if let Some(length) = seq.counted_length() {
            let place = self.place(index, length)?;
            return self.item_at(&seq, &place);
        }
        let items = self.fixed(&seq)?;
        let place = self.place(index, items.len() as i64)?;
        let numbers = items.iter().map(|item| item.as_term()?.as_const().cloned()).collect::<Option<Arc<[_]>>>();
        match numbers {
            Some(table) if items.iter().all(|item| matches!(item, Sym::Int(_))) => {
                Ok(Sym::Int(Term::lookup(table, &place)))
            }
            Some(table) if items.iter().all(|item| matches!(item, Sym::Bool(_))) => {
                Ok(Sym::Bool(Term::lookup(table, &place).differs(0)))
            }
            _ => {
                let mut from_last = items.into_iter().enumerate().rev();
                let last = from_last.next().map_or(Sym::int(0), |(_, item)| item);
                from_last
                    .try_fold(last, |rest, (at, item)| self.sized(Sym::choose(&place.equals(at as i64), item, rest)))
            }
        }
    }

    pub(super) fn look_up(&mut self, entries: &[(Sym, Sym)], key: &Sym, default: Option<Sym>) -> Run<Sym> {
        if !key.is_hashable() {
            return self.beyond();
        }
        let tests = entries.iter().map(|(known, _)| self.equal(known, key)).collect::<Run<Vec<_>>>()?;
        if default.is_none() {
            self.fault(!&Cond::any_of(tests.iter().cloned()), "a key that is not in the dict");
        }
        let last = default.or(entries.last().map(|(_, value)| value.clone())).unwrap_or(Sym::int(0));
        entries
            .iter()
            .zip(tests)
            .rev()
            .try_fold(last, |rest, ((_, value), test)| self.sized(Sym::choose(&test, value.clone(), rest)))
    }

    pub(super) fn slice(&mut self, value: &Sym, ends: &[Option<Term>; 3]) -> Run<Sym> {
        let is_fixed = match value {
            Sym::Seq(_) | Sym::Mutable(_) if self.is_open() => self.items(value)?.is_fixed(),
            _ => !matches!(value, Sym::Char(_)),
        };
        if !is_fixed || ends.iter().flatten().any(|end| end.as_i64().is_none()) {
            return self.open_slice(value, ends);
        }
        let [start, stop, step] = ends.each_ref().map(|end| end.as_ref().and_then(Term::as_i64));
        let step = step.unwrap_or(1);
        match value {
            Sym::Numeral(numeral) if numeral.prefixed && (start, stop, step) == (Some(2), None, 1) => {
                self.fault(numeral.value.below(0), "a minus sign among digits");
                return Ok(Sym::Numeral(Numeral { prefixed: false, ..numeral.clone() }));
            }
            Sym::Str(_) if step != 0 => {}
            _ if step != 0 && self.kind_of(value).is_some_and(Kind::is_indexed) => {}
            _ => return self.beyond(),
        }
        let items = self.fixed_items(value)?;
        let chosen = sliced(&items, start, stop, step);
        match self.kind_of(value) {
            Some(kind) => self.sequence(kind, chosen).map(|seq| self.made(seq)),
            None => self.joined("", &chosen),
        }
    }
}

/// Python's `items[start:stop:step]`, for a step other than 0.
pub fn sliced<T: Clone>(items: &[T], start: Option<i64>, stop: Option<i64>, step: i64) -> Vec<T> {
    let length = items.len() as i64;
    let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let clamp = |at: i64| (if at < 0 { at + length } else { at }).clamp(least, most);
    let (first, end) = if step > 0 { (least, most) } else { (most, least) };
    let (first, end) = (start.map_or(first, clamp), stop.map_or(end, clamp));
    let places = std::iter::successors(Some(first), |at| at.checked_add(step));
    places.take_while(|&at| if step > 0 { at < end } else { at > end }).map(|at| items[at as usize].clone()).collect()
}
