//! Built-in functions that make an iterator of other sequences.

use mexlab_lang::Builtin;

use super::calls::Arguments;
use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::{Binder, Term};

impl Machine<'_> {
    pub(super) fn iterator(&mut self, builtin: Builtin, given: &[Sym]) -> Run<Sym> {
        use Builtin::*;
        if let (Reversed, [value]) = (builtin, given) {
            return self.lazily(|machine| machine.items(value).map(|seq| reversed(&seq)));
        }
        if let (Count, [] | [_] | [_, _]) = (builtin, given) {
            let start = given.first().map_or(Ok(0.into()), |start| self.term(start))?;
            let step = given.get(1).map_or(Ok(1.into()), |step| self.term(step))?;
            let mut piece = match step.as_i64() {
                Some(1) => self.counted(start, 0.into(), Sym::Int),
                _ => self.counted(0.into(), 0.into(), |turn| Sym::Int(&start + &turn * &step)),
            };
            piece.binders[0].high = None;
            return self.lazily(|_| Ok(Seq::new(Kind::List, Order::Exact, vec![piece])));
        }
        self.generated(|machine, out| match (builtin, given) {
            (Iter, [value]) => machine.extend(out, value),
            (Chain, _) => given.iter().try_for_each(|value| machine.extend(out, value)),
            (ChainFromIterable, [values]) => machine.each(values, &mut |machine, value| machine.extend(out, &value)),
            (Map, [function, values]) => machine.each(values, &mut |machine, value| {
                machine.apply(function, vec![value]).and_then(|result| machine.append(out, &result))
            }),
            (Filter | Filterfalse, [function, values]) => machine.each(values, &mut |machine, value| {
                let verdict = if *function == Sym::None {
                    value.clone()
                } else {
                    machine.apply(function, vec![value.clone()])?
                };
                let passes = machine.truth(&verdict)?;
                machine.when(&if builtin == Filter { passes } else { !&passes }, &mut |machine| {
                    machine.append(out, &value)
                })
            }),
            (Enumerate, [values, start @ ..]) => {
                let start = start.first().map_or(Ok(0.into()), |start| machine.term(start))?;
                let items = machine.fixed_items(values)?.into_iter().zip(0..);
                machine.append_tuples(out, items.map(|(item, at)| vec![Sym::Int(&start + at), item]))
            }
            (Zip, _) => {
                let columns = given.iter().map(|value| machine.fixed_items(value)).collect::<Run<Vec<_>>>()?;
                let rows = 0..columns.iter().map(Vec::len).min().unwrap_or(0);
                machine.append_tuples(out, rows.map(|row| columns.iter().map(|column| column[row].clone()).collect()))
            }
            (Pairwise, [values]) => {
                let items = machine.fixed_items(values)?;
                machine.append_tuples(out, items.windows(2).map(<[Sym]>::to_vec))
            }
            (Combinations | CombinationsWithReplacement | Permutations, [values, length @ ..]) => {
                let seq = machine.items(values)?;
                let length = length.first().map(|length| machine.constant(length)).transpose()?;
                let (seq, count) = machine.indexed(&seq)?;
                match length.or(count.as_i64()) {
                    Some(length @ 0..=16) => machine.selections(out, builtin, (&seq, &count), length as usize, &[]),
                    _ => machine.beyond(),
                }
            }
            _ => machine.beyond(),
        })
    }

    fn append_tuples(&mut self, out: usize, mut tuples: impl Iterator<Item = Vec<Sym>>) -> Run<()> {
        tuples.try_for_each(|items| self.tuple(items).and_then(|tuple| self.append(out, &tuple)))
    }

    /// A sequence that [`Machine::item_at`] can read, and its length.
    fn indexed(&mut self, seq: &Seq) -> Run<(Seq, Term)> {
        match &seq.pieces[..] {
            [Piece { binders, guard, .. }] if guard.is_true() && seq.order == Order::Exact && binders.len() == 1 => {
                let (low, high) = binders[0].range().map_or_else(|| self.beyond(), Ok)?;
                Ok((seq.clone(), &(high - low) + 1))
            }
            _ => {
                let items = self.fixed(seq)?;
                Ok((Seq::of(Kind::Tuple, items.clone(), self.span), (items.len() as i64).into()))
            }
        }
    }

    fn item_at(&mut self, seq: &Seq, place: &Term) -> Run<Sym> {
        match seq.pieces.first().map(|piece| (&piece.binders[..], &piece.item)) {
            Some(([binder], item)) => Ok(item.substitute(&[(binder.var, &binder.low + place)])),
            _ => self.index(&Sym::Seq(seq.clone()), &Sym::int(place)),
        }
    }

    /// Chooses the places that remain after `chosen`.
    fn selections(&mut self, out: usize, how: Builtin, from: (&Seq, &Term), length: usize, chosen: &[Term]) -> Run<()> {
        if chosen.len() == length {
            let items = chosen.iter().map(|place| self.item_at(from.0, place)).collect::<Run<_>>()?;
            return self.append_tuples(out, std::iter::once(items));
        }
        let first = match (how, chosen.last()) {
            (Builtin::Combinations, Some(last)) => last + 1,
            (Builtin::CombinationsWithReplacement, Some(last)) => last.clone(),
            _ => 0.into(),
        };
        let places = self.range(first, from.1.clone(), 1.into())?;
        self.each(&places, &mut |machine, place| {
            let place = machine.term(&place)?;
            let earlier = chosen.iter().filter(|_| how == Builtin::Permutations);
            machine.when(&crate::Cond::all(earlier.map(|other| other.differs(&place))), &mut |machine| {
                machine.selections(out, how, from, length, &[chosen, std::slice::from_ref(&place)].concat())
            })
        })
    }

    pub(super) fn product(&mut self, mut arguments: Arguments) -> Run<Sym> {
        let repeat = arguments.keyword("repeat").map_or(Ok(1), |repeat| self.constant(&repeat))?;
        if !arguments.keywords.is_empty() || !(0..=16).contains(&repeat) {
            return self.beyond();
        }
        let factors = arguments.positional.iter().map(|value| self.items(value)).collect::<Run<Vec<_>>>()?;
        let factors: Vec<&Seq> = (0..repeat).flat_map(|_| &factors).collect();
        self.generated(|machine, out| machine.crossed(out, &factors, &[]))
    }

    fn crossed(&mut self, out: usize, factors: &[&Seq], chosen: &[Sym]) -> Run<()> {
        let Some(factor) = factors.get(chosen.len()) else {
            return self.append_tuples(out, std::iter::once(chosen.to_vec()));
        };
        self.each_piece(&factor.pieces, factor.order, &mut |machine, item| {
            mexlab_lang::with_stack(|| machine.crossed(out, factors, &[chosen, &[item]].concat()))
        })
    }
}

fn reversed(seq: &Seq) -> Seq {
    let mirrored = |piece: &Piece| match &piece.binders[..] {
        [] => Some(piece.clone()),
        [binder @ Binder { var, .. }] => {
            let (low, high) = binder.range()?;
            Some(piece.substitute(&[(*var, &(low + high) - *var)]))
        }
        _ => None,
    };
    match seq.pieces.iter().rev().map(mirrored).collect() {
        Some(pieces) => Seq::new(seq.kind, seq.order, pieces),
        None => Seq { order: seq.order.max(Order::Shuffled), ..seq.clone() },
    }
}
