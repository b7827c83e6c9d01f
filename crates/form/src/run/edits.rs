//! Slices, searches and changes of sequences whose length depends on a symbol, strings among them.

use mexlab_lang::{Expr, Method};

use super::open::{Accumulation, Dense};
use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::open::Operation;
use crate::{Binary, Cond, Term};

impl Machine<'_> {
    /// The kind of anything that can be indexed.
    fn indexed_kind(&self, value: &Sym) -> Run<Kind> {
        let kind = if value.is_text() { Some(Kind::Str) } else { self.kind_of(value) };
        kind.filter(|kind| kind.is_indexed()).map_or_else(|| self.beyond(), Ok)
    }

    fn dense_items(&mut self, value: &Sym) -> Run<Dense> {
        self.items(value).and_then(|seq| self.dense(&seq))
    }

    pub(super) fn slice_ends(&mut self, ends: [&Option<Box<Expr>>; 3]) -> Run<[Option<Term>; 3]> {
        let mut terms = [None, None, None];
        for (term, expr) in terms.iter_mut().zip(ends) {
            *term = expr.as_ref().map(|expr| self.eval(expr).and_then(|end| self.term(&end))).transpose()?;
        }
        Ok(terms)
    }

    /// The first index of a slice and its number of items, by Python's rules.
    fn bounds_of(&mut self, length: &Term, [start, stop, step]: &[Option<Term>; 3]) -> Run<(Term, Term, i64)> {
        let (context, step) = (self.context()?, step.as_ref().map_or(Some(1), Term::as_i64));
        let Some(step) = step.filter(|step| (1..=1 << 20).contains(&step.unsigned_abs())) else { return self.beyond() };
        let (least, most) = if step > 0 { (Term::from(0), length.clone()) } else { (Term::from(-1), length - 1) };
        let clamp = |end: &Term| {
            context
                .term(&end.below(0).choose((end + length).binary(Binary::Max, &least), end.binary(Binary::Min, &most)))
        };
        let (first, end) = if step > 0 { (&least, &most) } else { (&most, &least) };
        let (first, end) = (start.as_ref().map_or(first.clone(), clamp), stop.as_ref().map_or(end.clone(), clamp));
        let count = (&(&(&end - &first) * step.signum()) + (step.abs() - 1)).binary(Binary::FloorDiv, step.abs());
        Ok((first, context.greatest(&count, &0.into()), step))
    }

    pub(super) fn open_slice(&mut self, value: &Sym, ends: &[Option<Term>; 3]) -> Run<Sym> {
        let (kind, dense) = (self.indexed_kind(value)?, self.dense_items(value)?);
        let (first, count, step) = self.bounds_of(&dense.length, ends)?;
        let seq = self.window(kind, &dense.window(&first, &count, step));
        Ok(self.made(seq))
    }

    /// A few items are spelt out, so that they can be unpacked and compared one by one.
    fn window(&mut self, kind: Kind, dense: &Dense) -> Seq {
        match dense.length.as_i64() {
            Some(count @ ..=4) => {
                Seq::of(kind, (0..count).map(|at| self.simplified(dense.at(&at.into()))).collect::<Vec<_>>(), self.span)
            }
            _ => dense.seq(kind),
        }
    }

    pub(super) fn open_index(&mut self, seq: &Seq, index: &Sym) -> Run<Sym> {
        let dense = self.dense(seq)?;
        let place = self.open_place(index, &dense.length)?;
        Ok(self.simplified(dense.at(&place)))
    }

    fn open_place(&mut self, index: &Sym, length: &Term) -> Run<Term> {
        let place = self.place(index, length)?;
        Ok(self.context()?.term(&place))
    }

    /// A value for each of `count` targets, of which the one at `star` takes a list.
    pub(super) fn unpacked(&mut self, seq: &Seq, count: usize, star: Option<usize>) -> Run<Vec<Sym>> {
        let (dense, plain) = (self.dense(seq)?, count as i64 - i64::from(star.is_some()));
        let spare = &dense.length - plain;
        self.fault(
            if star.is_some() { spare.below(0) } else { spare.differs(0) },
            "unpacking the wrong number of items",
        );
        let value = |at: usize| match star {
            Some(star) if at == star => self.made(dense.window(&(at as i64).into(), &spare, 1).seq(Kind::List)),
            Some(star) if at > star => self.simplified(dense.at(&(&spare + (at as i64 - 1)))),
            _ => self.simplified(dense.at(&(at as i64).into())),
        };
        Ok((0..count).map(value).collect())
    }

    /// Whether `part` stands in `whole` from this index on, where it must fit.
    fn matches_at(&mut self, whole: &Dense, part: &Dense, index: &Term) -> Run<Cond> {
        if let Some(count @ ..=64) = part.length.as_i64() {
            let same = (0..count).map(|at| self.equal(&whole.at(&(index + at)), &part.at(&at.into())));
            return same.collect::<Run<Vec<_>>>().map(Cond::all);
        }
        let differs = !&self.equal(&whole.at(&(index + part.index)), &part.item)?;
        Ok(!&self.exists(vec![part.binder()], differs)?)
    }

    /// For two sequences of one kind.
    pub(super) fn same_items(&mut self, left: &Sym, right: &Sym) -> Run<Cond> {
        self.indexed_kind(left)?;
        let (a, b) = (self.dense_items(left)?, self.dense_items(right)?);
        let (a, b) = if a.length.as_const().is_some() { (b, a) } else { (a, b) };
        Ok(&a.length.equals(&b.length) & &self.matches_at(&a, &b, &0.into())?)
    }

    /// Each index at which `wanted` is an item of the sequence, or a part of the string.
    pub(super) fn occurrences(&mut self, value: &Sym, wanted: &Sym) -> Run<Seq> {
        let (kind, whole) = (self.indexed_kind(value)?, self.dense_items(value)?);
        let part = match kind {
            Kind::Str if wanted.is_text() => self.dense_items(wanted)?,
            Kind::Str => return self.beyond(),
            _ => Dense { index: self.fresh(), length: 1.into(), item: wanted.clone() },
        };
        let index = self.fresh();
        let guard = self.matches_at(&whole, &part, &index.into())?;
        let places = Dense { index, length: &(&whole.length - &part.length) + 1, item: Sym::int(index) };
        Ok(Seq::new(Kind::List, Order::Exact, vec![Piece { guard, ..places.piece() }]))
    }

    /// The first or last such index, and whether there is one.
    fn found(&mut self, value: &Sym, wanted: &Sym, last: bool) -> Run<(Term, Cond)> {
        let places = self.occurrences(value, wanted)?;
        Ok((self.accumulated(Accumulation::Extreme { greatest: last }, &places)?, self.truth(&Sym::Seq(places))?))
    }

    /// The items with `count` of them, from `first` on, replaced by others.
    fn spliced(&mut self, dense: &Dense, first: &Term, count: &Term, others: &[Piece]) -> Vec<Piece> {
        let end = first + count;
        let [before, after] = [dense.window(&0.into(), first, 1), dense.window(&end, &(&dense.length - &end), 1)];
        [&[before.piece()], others, &[after.piece()]].concat()
    }

    /// `list[index] = value`, or `del list[index]`.
    pub(super) fn set_item(&mut self, list: usize, index: &Sym, value: Option<&Sym>) -> Run<()> {
        let dense = self.whole_list(list)?;
        let place = self.open_place(index, &dense.length)?;
        let Some(value) = value.map(|value| self.frozen(value)).transpose()? else {
            let pieces = self.spliced(&dense, &place, &1.into(), &[]);
            return self.rewrite(list, pieces);
        };
        let is_set = &self.reached_since(list) & &place.equals(dense.index);
        let item = self.sized(Sym::choose(&is_set, value, dense.item.clone()))?;
        self.overwrite(list, vec![Dense { item, ..dense }.piece()])
    }

    /// `list[start:stop] = value`, or `del list[start:stop]`.
    pub(super) fn set_slice(&mut self, list: usize, ends: &[Option<Term>; 3], value: Option<&Sym>) -> Run<()> {
        let others = value.map_or(Ok(Seq::of(Kind::List, [], self.span)), |value| self.items(value))?;
        let dense = self.whole_list(list)?;
        let ((first, count, 1), Order::Exact) = (self.bounds_of(&dense.length, ends)?, others.order) else {
            return self.beyond();
        };
        let pieces = self.spliced(&dense, &first, &count, &others.pieces);
        self.rewrite(list, pieces)
    }

    /// `None` if the method needs none of this.
    pub(super) fn open_method(&mut self, receiver: &Sym, method: Method, given: &[Sym]) -> Run<Option<Sym>> {
        let is_constant = receiver.is_constant() && given.iter().all(Sym::is_constant);
        let Some(kind) = self.indexed_kind(receiver).ok().filter(|_| self.is_open() && !is_constant) else {
            return Ok(None);
        };
        let list = if let (Sym::Mutable(list), Kind::List) = (receiver, kind) { Some(*list) } else { None };
        Ok(Some(match (method, given, list) {
            (Method::Index, [wanted], _) | (Method::Remove, [wanted], Some(_)) => {
                let (place, is_there) = self.found(receiver, wanted, false)?;
                self.fault(!&is_there, "a search for something that is not there");
                match list.filter(|_| method == Method::Remove) {
                    Some(list) => self.set_item(list, &Sym::Int(place), None).map(|()| Sym::None)?,
                    None => Sym::Int(place),
                }
            }
            (Method::Pop, [] | [_], Some(list)) => {
                let (index, seq) = (given.first().cloned().unwrap_or(Sym::int(-1)), self.items(receiver)?);
                let item = self.open_index(&seq, &index)?;
                self.set_item(list, &index, None).map(|()| item)?
            }
            (Method::Insert, [index, item], Some(list)) => {
                let (index, item) = (Some(self.term(index)?), self.tuple(vec![item.clone()])?);
                self.set_slice(list, &[index.clone(), index, None], Some(&item)).map(|()| Sym::None)?
            }
            (Method::Reverse, [], Some(list)) => {
                let dense = self.whole_list(list)?;
                self.rewrite(list, vec![dense.window(&(&dense.length - 1), &dense.length, -1).piece()])
                    .map(|()| Sym::None)?
            }
            _ if kind == Kind::Str => self.text_method(receiver, method, given)?,
            _ => return Ok(None),
        }))
    }

    fn text_method(&mut self, text: &Sym, method: Method, given: &[Sym]) -> Run<Sym> {
        let string = |pieces: Vec<Piece>| Sym::Seq(Seq::new(Kind::Str, Order::Exact, pieces));
        Ok(match (method, given) {
            (Method::Join, [parts]) if *text == Sym::text("") => {
                let seq = self.items(parts)?;
                if seq.is_fixed() {
                    return seq
                        .pieces
                        .iter()
                        .try_fold(text.clone(), |whole, part| self.joined_texts(&whole, &part.item));
                }
                if seq.order != Order::Exact || seq.pieces.iter().any(|piece| piece.item.as_char().is_none()) {
                    return self.beyond();
                }
                string(seq.pieces.to_vec())
            }
            (Method::Count, [part]) if part.as_char().is_some() => {
                let seq = self.items(text)?;
                Sym::Int(self.folded(Operation::Sum, &seq, &mut |machine, c| Ok(machine.equal(c, part)?.indicator()))?)
            }
            // Python counts no overlaps, and a part that does not begin as it ends has none.
            (Method::Count, [part @ Sym::Str(own)])
                if own.is_ascii() && !own.is_empty() && (1..own.len()).all(|at| !own.ends_with(&own[..at])) =>
            {
                let places = self.occurrences(text, part)?;
                Sym::Int(self.folded(Operation::Sum, &places, &mut |_, _| Ok(1.into()))?)
            }
            (Method::Find | Method::Rfind, [part]) => {
                let (place, is_there) = self.found(text, part, method == Method::Rfind)?;
                Sym::Int(is_there.choose(place, -1))
            }
            (Method::Startswith | Method::Endswith, [part]) if part.is_text() => {
                let (whole, part) = (self.dense_items(text)?, self.dense_items(part)?);
                let spare = &whole.length - &part.length;
                let first = if method == Method::Startswith { 0.into() } else { spare.clone() };
                Sym::Bool(&spare.at_least(0) & &self.matches_at(&whole, &part, &first)?)
            }
            (Method::Replace, [old, new]) if old.as_char().is_some() && new.as_char().is_some() => {
                let whole = self.dense_items(text)?;
                let item = Sym::choose(&self.equal(&whole.item, old)?, new.clone(), whole.item.clone());
                string(vec![Dense { item, ..whole }.piece()])
            }
            (Method::Replace, [old, new, Sym::Int(count)]) if count.as_i64() == Some(1) && new.is_text() => {
                let ((place, is_there), whole) = (self.found(text, old, false)?, self.dense_items(text)?);
                let (length, new) = (self.dense_items(old)?.length, self.items(new)?);
                Sym::choose(&is_there, string(self.spliced(&whole, &place, &length, &new.pieces)), text.clone())
            }
            (Method::Strip | Method::Lstrip | Method::Rstrip, [dropped @ Sym::Str(_)]) => {
                let whole = self.dense_items(text)?;
                let guard = !&self.contains(dropped, &whole.item)?;
                let kept = Piece { guard, item: Sym::int(whole.index), ..whole.piece() };
                let kept = Seq::new(Kind::List, Order::Exact, vec![kept]);
                let mut end = |greatest| self.accumulated(Accumulation::Extreme { greatest }, &kept);
                let first = if method == Method::Rstrip { 0.into() } else { end(false)? };
                let stop = if method == Method::Lstrip { whole.length.clone() } else { &end(true)? + 1 };
                let count = self.truth(&Sym::Seq(kept))?.choose(&stop - &first, 0);
                string(vec![whole.window(&first, &count, 1).piece()])
            }
            _ => return self.beyond(),
        })
    }

    pub(super) fn joined_texts(&mut self, left: &Sym, right: &Sym) -> Run<Sym> {
        if !left.is_text() || !right.is_text() {
            return self.beyond();
        }
        let pieces = [&self.items(left)?.pieces[..], &self.items(right)?.pieces[..]].concat();
        Ok(Sym::Seq(Seq::new(Kind::Str, Order::Exact, pieces)))
    }
}
