//! Built-in functions that make an iterator of other sequences.

use mexlab_lang::Builtin;

use super::calls::Arguments;
use super::{Kind, Machine, Order, Piece, Run, Scope, Seq, Sym};
use crate::{Binary, Binder, Term};

impl Machine<'_> {
    pub(super) fn iterator(&mut self, builtin: Builtin, given: &[Sym]) -> Run<Sym> {
        use Builtin::*;
        if let (Reversed, [value]) = (builtin, given) {
            let mut reverse = |machine: &mut Self, value: &Sym| match value {
                Sym::Iterator(..) => machine.beyond(),
                _ if machine.kind_of(value) == Some(Kind::Set) => machine.beyond(),
                _ => machine.lazily(|machine| machine.items(value).map(|seq| reversed(&seq))),
            };
            return self.cases(value, &mut reverse);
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
        if let (Takewhile, [test, values]) = (builtin, given) {
            return self.lazily(|machine| machine.items(values).and_then(|seq| machine.taken_while(test, &seq)));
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
                machine.side_by_side(out, std::slice::from_ref(values), Some(&start))
            }
            (Zip, _) => machine.side_by_side(out, given, None),
            (Pairwise, [values]) if machine.is_open() => {
                machine.items(values).and_then(|seq| machine.neighbours(out, &seq))
            }
            (Accumulate, [values]) => machine.items(values).and_then(|seq| machine.running_totals(out, &seq)),
            (Pairwise, [values]) => {
                let items = machine.fixed_items(values)?;
                machine.append_tuples(out, items.windows(2).map(<[Sym]>::to_vec))
            }
            (Combinations | CombinationsWithReplacement | Permutations, [values, length @ ..]) => {
                let seq = machine.items(values)?;
                let length = length.first().map(|length| machine.term(length)).transpose()?;
                let (seq, count) = machine.indexed(&seq)?;
                let length = length.unwrap_or(count.clone());
                match length.as_i64() {
                    None => {
                        machine.selected(builtin, &seq, &length).and_then(|all| machine.extend(out, &Sym::Seq(all)))
                    }
                    Some(length @ 0..=16) => machine.selections(out, builtin, (&seq, &count), length as usize, &[]),
                    _ => machine.beyond(),
                }
            }
            _ => machine.beyond(),
        })
    }

    /// The items of one plain loop, up to the first that fails a test which does nothing else.
    fn taken_while(&mut self, test: &Sym, seq: &Seq) -> Run<Seq> {
        let ([piece], Order::Exact) = (&seq.pieces[..], seq.order) else { return self.beyond() };
        let mut piece = self.renamed(piece);
        let ([binder], true) = (&piece.binders[..], piece.guard.is_true()) else { return self.beyond() };
        let traces = |machine: &Self| (machine.state.effects.len(), machine.state.calls.len());
        let (before, scope) =
            (traces(self), Scope { id: self.fresh().0, binders: vec![binder.clone()], order: Order::Exact });
        let passes = self.in_scope(scope, |machine| {
            machine.apply(test, vec![piece.item.clone()]).and_then(|verdict| machine.truth(&verdict))
        })?;
        let (binder, endless) = Binder { proceeds: &binder.proceeds & &passes, ..binder.clone() }.closed();
        if traces(self) != before || binder.high.is_none() || !endless.is_false() {
            return self.beyond();
        }
        piece.binders = vec![binder];
        Ok(Seq::new(Kind::List, Order::Exact, vec![piece]))
    }

    /// Adds a tuple of the columns' items for each place that all have, after its number if those have a `start`.
    fn side_by_side(&mut self, out: usize, columns: &[Sym], start: Option<&Term>) -> Run<()> {
        let columns = columns.iter().map(|value| self.items(value).and_then(|seq| self.indexed(&seq)));
        let (columns, lengths): (Vec<_>, Vec<_>) = columns.collect::<Run<_>>()?;
        let length = lengths.into_iter().reduce(|a, b| a.binary(Binary::Min, b)).unwrap_or(0.into());
        let length = self.context().map_or(length.clone(), |context| context.term(&length));
        let mut add = |machine: &mut Self, place: Sym| {
            let place = machine.term(&place)?;
            let mut items = Vec::from_iter(start.map(|start| Sym::Int(start + &place)));
            for column in &columns {
                items.push(match place.as_i64().and_then(|at| column.pieces.get(usize::try_from(at).ok()?)) {
                    Some(piece) if piece.is_single() => piece.item.clone(),
                    _ => machine.item_at(column, &place)?,
                });
            }
            machine.append_tuples(out, std::iter::once(items))
        };
        match length.as_i64() {
            Some(length) if columns.iter().any(|column| column.counted_length().is_none()) => {
                (0..length).try_for_each(|place| add(self, Sym::int(place)))
            }
            _ => self.range(0.into(), length, 1.into()).and_then(|places| self.each(&places, &mut add)),
        }
    }

    fn append_tuples(&mut self, out: usize, mut tuples: impl Iterator<Item = Vec<Sym>>) -> Run<()> {
        tuples.try_for_each(|items| self.tuple(items).and_then(|tuple| self.append(out, &tuple)))
    }

    /// A sequence that [`Machine::item_at`] can read, and its length.
    fn indexed(&mut self, seq: &Seq) -> Run<(Seq, Term)> {
        if self.varies(seq) {
            return self.dense(seq).map(|dense| (dense.seq(Kind::Tuple), dense.length));
        }
        if let Some(length) = seq.counted_length() {
            return Ok((seq.clone(), length));
        }
        let items = self.fixed(seq)?;
        Ok((Seq::of(Kind::Tuple, items.clone(), self.span), (items.len() as i64).into()))
    }

    pub(super) fn item_at(&mut self, seq: &Seq, place: &Term) -> Run<Sym> {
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
        let repeat = arguments.keyword("repeat").map_or(Ok(1.into()), |repeat| self.term(&repeat))?;
        let repeat = match (repeat.as_i64(), &arguments.positional[..]) {
            _ if !arguments.keywords.is_empty() => return self.beyond(),
            (Some(repeat @ 0..=16), _) => repeat,
            (None, [values]) => {
                let all = self.items(values).and_then(|seq| self.selected(Builtin::Product, &seq, &repeat))?;
                return self.lazily(|_| Ok(all));
            }
            _ => return self.beyond(),
        };
        let factors = arguments.positional.iter().map(|value| self.items(value)).collect::<Run<Vec<_>>>()?;
        if factors.iter().any(Seq::is_endless) {
            return self.beyond();
        }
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
