//! Built-in functions that make one value of a sequence, and sorting.

use mexlab_lang::{BinaryOp, Builtin};

use super::calls::Arguments;
use super::value::Numeral;
use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::open::Operation;
use crate::{Binary, Cond, Node, Term};

impl Machine<'_> {
    pub(super) fn fold(&mut self, builtin: Builtin, given: &[Sym]) -> Run<Sym> {
        Ok(match (builtin, given) {
            (Builtin::Len, [value @ Sym::Choice(_)]) => {
                self.cases(value, &mut |machine, value| machine.fold(builtin, std::slice::from_ref(value)))?
            }
            (Builtin::Len, [Sym::Numeral(numeral)]) => {
                Sym::Int(&(&numeral.length() + numeral.value.below(0).indicator()) + 2 * i64::from(numeral.prefixed))
            }
            (Builtin::Len, [Sym::Iterator(..)]) => return self.beyond(),
            (Builtin::Len, [value]) => Sym::Int(self.total(value, &mut |_, _| Ok(1.into()))?),
            (Builtin::Sum, [value, start @ ..]) => {
                let start = start.first().map_or(Ok(0.into()), |start| self.term(start))?;
                Sym::Int(&start + self.total(value, &mut |machine, item| machine.term(item))?)
            }
            (Builtin::Any, [value]) => Sym::Bool(self.some_item(value, &mut |machine, item| machine.truth(item))?),
            (Builtin::All, [value]) => {
                Sym::Bool(!&self.some_item(value, &mut |machine, item| Ok(!&machine.truth(item)?))?)
            }
            (Builtin::Prod, [value]) => self.fixed_items(value)?.iter().try_fold(Sym::int(1), |product, item| {
                self.binary(BinaryOp::Mul, &product, item).and_then(|product| self.sized(product))
            })?,
            (Builtin::Reduce, [function, value, first @ ..]) => {
                let seq = self.items(value)?;
                if self.varies(&seq) {
                    return self.reduced(function, &seq, first.first());
                }
                let mut items = first.iter().cloned().chain(self.fixed(&seq)?);
                let first = items.next().map_or_else(|| self.beyond(), Ok)?;
                items.try_fold(first, |so_far, item| {
                    self.apply(function, vec![so_far, item]).and_then(|next| self.sized(next))
                })?
            }
            _ => return self.beyond(),
        })
    }

    /// The sum of what `worth` gives for each item.
    pub(super) fn total(&mut self, value: &Sym, worth: &mut dyn FnMut(&mut Self, &Sym) -> Run<Term>) -> Run<Term> {
        let (seq, mut total) = (self.items(value)?, Term::from(0));
        if self.varies(&seq) && !matches!(value, Sym::Numeral(_)) {
            // Only a set itself is known to hold each item once.
            let kind = self.kind_of(value).unwrap_or(Kind::List);
            return self.folded(Operation::Sum, &Seq { kind, ..seq }, worth);
        }
        if seq.order == Order::Repeating {
            return self.beyond();
        }
        for piece in seq.pieces.iter() {
            if let Some(sum) = closed_sum(piece, &worth(self, &piece.item)?) {
                total = &total + sum;
                continue;
            }
            for turn in self.spelt_out(&Seq::new(seq.kind, seq.order, vec![piece.clone()]))? {
                total = &total + turn.guard.choose(worth(self, &turn.item)?, 0);
                self.sized(Sym::int(&total))?;
            }
        }
        Ok(total)
    }

    pub(super) fn extreme(&mut self, greatest: bool, mut arguments: Arguments) -> Run<Sym> {
        let default = arguments.keyword("default");
        let pieces = match &arguments.positional[..] {
            _ if !arguments.keywords.is_empty() => return self.beyond(),
            [_, _, ..] if default.is_some() => return self.beyond(),
            [collection] => match self.items(collection)? {
                seq if self.varies(&seq) => self.extremes(&seq, greatest)?,
                seq => self.spelt_out(&seq)?,
            },
            values => values.iter().map(|value| Piece::single(value.clone(), self.span)).collect(),
        };
        let (mut found, mut best) = (Cond::from(false), default.clone().unwrap_or(Sym::int(0)));
        for Piece { guard, item, .. } in pieces {
            let (a, b) = (self.blurred(&best)?, self.blurred(&item)?);
            let better = found.choose(a.binary(if greatest { Binary::Max } else { Binary::Min }, &b), b);
            best = self.sized(Sym::Int(guard.choose(better, a)))?;
            found = &found | &guard;
        }
        if default.is_none() {
            self.fault(!&found, "the least or greatest of nothing");
        }
        Ok(best)
    }

    pub(super) fn sorted(&mut self, mut arguments: Arguments) -> Run<Sym> {
        let reverse = arguments.keyword("reverse").map_or(Ok(0), |flag| self.constant(&flag))? != 0;
        let [collection] = &arguments.positional[..] else { return self.beyond() };
        if !arguments.keywords.is_empty() {
            return self.beyond();
        }
        let seq = self.items(collection)?;
        let numbers = seq.pieces.iter().map(|piece| match &piece.item {
            Sym::Int(n) if piece.is_single() && seq.order != Order::Repeating => Some(n.clone()),
            _ => None,
        });
        let Some(mut numbers) = numbers.collect::<Option<Vec<Term>>>() else {
            if let Some(sorted) = self.sorted_items(&seq, reverse)? {
                return Ok(self.made(sorted));
            }
            self.spend(seq.pieces.len().pow(2) / 16)?;
            if !seq.pieces.iter().all(|a| seq.pieces.iter().all(|b| a.item.is_comparable(&b.item))) {
                return self.beyond();
            }
            // Only the order is lost, and that does not matter among moves.
            return self.collected(Kind::List, Seq { order: seq.order.max(Order::Shuffled), ..seq });
        };
        if numbers.iter().all(|n| n.as_const().is_some()) {
            numbers.sort();
        } else {
            for (_, at) in (1..numbers.len()).flat_map(|end| (0..end).rev().map(move |at| (end, at))) {
                let (a, b) = (numbers[at].clone(), numbers[at + 1].clone());
                (numbers[at], numbers[at + 1]) = (a.binary(Binary::Min, &b), a.binary(Binary::Max, &b));
                self.sized(Sym::int(&numbers[at]))?;
            }
        }
        if reverse {
            numbers.reverse();
        }
        let seq = self.sequence(Kind::List, numbers.into_iter().map(Sym::Int).collect())?;
        Ok(self.made(seq))
    }
}

/// The sum over one bound variable of a term that does not change, or of a number's digits.
fn closed_sum(piece: &Piece, worth: &Term) -> Option<Term> {
    let [binder] = &piece.binders[..] else { return None };
    let (low, high) = binder.range().filter(|_| !piece.guard.mentions(binder.var))?;
    if !worth.mentions(binder.var) {
        return Some(piece.guard.choose(&(&binder.after()? - low) * worth, 0));
    }
    let Node::Binary(Binary::Mod, rest, base) = worth.node() else { return None };
    let Node::Binary(Binary::FloorDiv, value, _) = rest.node() else { return None };
    let numeral = Numeral { value: value.clone(), base: base.as_i64()?, prefixed: false };
    let is_every_digit =
        low.as_i64() == Some(0) && *high == &numeral.length() - 1 && *worth == numeral.digit(&binder.var.into());
    // A negative number's digits by floor division are not those of its absolute value.
    let sum = value.at_least(0).choose(
        value.binary(Binary::DigitSum, base),
        &(&numeral.length() * (base - 1)) - (&-value - 1).binary(Binary::DigitSum, base),
    );
    is_every_digit.then(|| piece.guard.choose(sum, 0))
}
