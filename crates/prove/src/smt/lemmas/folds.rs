//! Lemmas about sums and xors over a range. Each follows by induction on the length of the range.

use mexlab_form::open::{INDEX, Operation, Symbol};
use mexlab_form::{Binary, Cond, Node, Term};

use super::super::Atom;
use super::super::encode::{constant, small};
use super::arithmetic::has_top_bit;
use super::patterns::reads_neighbours;
use super::quantifiers::{Choice, at_index};
use super::{Round, alike};

/// Before the name of a fold, this names its total from some fixed index up to the first argument.
const PREFIX: &str = "#prefix";
/// Two ends at most this far apart are joined item by item.
const NEAR: i128 = 3;

/// Where `premise` holds, `total` is the fold of `item` for [`INDEX`] in `start..stop`.
struct Fold {
    owner: usize,
    /// Tells it from all others.
    key: Vec<Term>,
    generation: u32,
    premise: Cond,
    operation: Operation,
    total: (Term, i128),
    range: [Term; 2],
    item: Term,
}

/// A fold without the items at some different indices of its range.
struct Rest<'f> {
    fold: &'f Fold,
    taken: Vec<&'f (Choice, i128)>,
}

impl Fold {
    fn at(&self, index: &Term) -> Term {
        self.item.substitute(&[(INDEX, index.clone())])
    }
}

impl Rest<'_> {
    /// That the index is in the range, and is none of the first `count` that were taken.
    fn has(&self, index: &Term, count: usize) -> Cond {
        let others = self.taken[..count].iter().map(|(other, _)| index.differs(&other.term));
        Cond::all([index.at_least(&self.fold.range[0]), index.below(&self.fold.range[1])].into_iter().chain(others))
    }

    /// When it is such a rest, its total and its number of items.
    fn terms(&self) -> (Cond, Term, Term) {
        let (fold, [start, stop]) = (self.fold, &self.fold.range);
        let apart = self.taken.iter().enumerate().map(|(at, (index, _))| self.has(&index.term, at));
        let without = |total: Term, (index, _): &&(Choice, i128)| fold.operation.without(&total, &fold.at(&index.term));
        let premise = Cond::all([fold.premise.clone(), start.at_most(stop)].into_iter().chain(apart));
        (premise, self.taken.iter().fold(fold.total.0.clone(), without), &(stop - start) - self.taken.len() as i64)
    }

    fn key(&self, sort: &'static str, more: Term) -> super::Key {
        let taken = self.taken.iter().map(|(index, _)| index.term.clone());
        (sort, self.fold.key.iter().cloned().chain(taken).chain([more]).collect())
    }
}

impl Round<'_, '_> {
    fn fold(&self, owner: usize, atom: &Atom) -> Option<Fold> {
        let (symbol, arguments) = self.solver.world.symbols.applied(&atom.term)?;
        let Symbol::Fold { operation, item } = &*symbol else { return None };
        Some(Fold {
            owner,
            key: vec![atom.term.clone()],
            generation: atom.generation,
            premise: true.into(),
            operation: *operation,
            total: (atom.term.clone(), self.value(&atom.term)),
            range: [arguments[0].clone(), arguments[1].clone()],
            item: item.substitute(&at_index(arguments, &INDEX.into())),
        })
    }

    pub(super) fn folds(&self) {
        let folds: Vec<Fold> = self.atoms().filter_map(|(at, atom)| self.fold(at, atom)).collect();
        for (at, fold) in folds.iter().enumerate() {
            let [start, stop] = &fold.range;
            if self.value(start) >= self.value(stop) {
                if fold.total.1 != 0 {
                    self.offer(0, None, ("empty", fold.key.clone()), || {
                        start.at_least(stop).implies(&fold.total.0.equals(0))
                    });
                }
                continue;
            }
            self.rests(fold, true);
            self.mirror(fold, &folds);
            let is_beside = |other: &&Fold| {
                other.operation == fold.operation
                    && other.item != fold.item
                    && self.values_of(&other.range) == self.values_of(&fold.range)
            };
            for other in folds[..at].iter().filter(is_beside) {
                let signs: &[i64] = if fold.operation == Operation::Sum { &[-1, 1] } else { &[1] };
                signs.iter().for_each(|&sign| self.rests(&self.combined(fold, other, sign), false));
            }
        }
    }

    /// Beside a fold over mirrored pairs, a plain fold of the same sequence is put as one over those pairs.
    fn mirror(&self, fold: &Fold, folds: &[Fold]) {
        let triggers = |fold: &Fold| self.triggers(std::slice::from_ref(&fold.item), INDEX);
        let [own] = &triggers(fold)[..] else { return };
        let reads_backwards =
            |other: &Fold| triggers(other).iter().any(|read| read.name == own.name && read.factor < 0);
        let [start, stop] = &fold.range;
        if fold.generation == 0 && start.as_i64() == Some(0) && own.factor == 1 && folds.iter().any(reads_backwards) {
            self.offer(1, Some(fold.owner), ("mirror", fold.key.clone()), || {
                let is_forwards = start.at_most(stop);
                let halved =
                    self.solver.world.read(&is_forwards, |cx| cx.mirrored(fold.operation, &fold.range, &fold.item));
                is_forwards.implies(&fold.total.0.equals(halved))
            });
        }
    }

    /// Two folds over one range, as one.
    fn combined(&self, fold: &Fold, other: &Fold, sign: i64) -> Fold {
        let join = |a: &Term, b: &Term| fold.operation.join(a, &(b * sign));
        let value = match fold.operation {
            Operation::Sum => fold.total.1.saturating_add(other.total.1.saturating_mul(sign.into())),
            Operation::Xor => self.span.xor(&[fold.total.1, other.total.1]),
        };
        Fold {
            owner: fold.owner,
            key: vec![fold.total.0.clone(), other.total.0.clone(), sign.into()],
            generation: fold.generation.max(other.generation) + 2,
            premise: alike(&fold.range, &other.range),
            operation: fold.operation,
            total: (join(&fold.total.0, &other.total.0), value),
            range: fold.range.clone(),
            item: join(&fold.item, &other.item),
        }
    }

    /// Looks at the whole fold and, if `takes`, at what is left of it without each known item and without all of them.
    fn rests(&self, fold: &Fold, takes: bool) {
        self.solver.work.spend(10_000 + 1_000 * fold.item.size() as usize).ok();
        let range = (self.value(&fold.range[0]), self.value(&fold.range[1]) - 1);
        let indices = self.triggered(&self.triggers(std::slice::from_ref(&fold.item), INDEX), &Vec::new(), range);
        let item = |index: &Choice| self.estimate(&vec![(INDEX, index.value)], &fold.item);
        let (known, unknown): (Vec<_>, Vec<_>) =
            indices.into_iter().map(|i| (item(&i), i)).partition(|(v, _)| v.is_some());
        let known: Vec<(Choice, i128)> = known.into_iter().filter_map(|(value, index)| Some((index, value?))).collect();
        for (_, index) in unknown.iter().filter(|_| takes) {
            // Nothing is claimed, but the other items that count at this index come into the solution.
            let key = ("read", vec![fold.total.0.clone(), index.term.clone()]);
            self.offer(index.generation.max(fold.generation) + 1, Some(fold.owner), key, || {
                fold.at(&index.term).equals(self.solver.world.symbols.fresh())
            });
        }
        let mut choices = vec![Vec::new()];
        if takes {
            choices.extend(known.iter().map(|point| vec![point]));
            let most = |test: fn(i128) -> bool| known.iter().filter(|(_, value)| test(*value)).collect::<Vec<_>>();
            choices.extend(
                [most(|value| value != 0), most(|value| value != 1), most(|_| true)]
                    .into_iter()
                    .filter(|all| all.len() > 1),
            );
        }
        for taken in choices {
            let others = known.iter().filter(|(index, _)| taken.iter().all(|(own, _)| own.value != index.value));
            let (others, count) = (others.collect::<Vec<_>>(), range.1 - range.0 + 1 - taken.len() as i128);
            let youngest = taken.iter().map(|(index, _)| index.generation).fold(fold.generation, u32::max);
            let (cost, rest) = (youngest + 1 + taken.len().min(3) as u32, Rest { fold, taken });
            match fold.operation {
                Operation::Sum => self.sum(&rest, &others, count, cost),
                Operation::Xor => self.xor(&rest, &others, count, cost),
            }
        }
    }

    /// Offers that where the rest's total and count pass the `test`, one of its items has the `property`.
    fn offer_item(
        &self,
        cost: u32,
        rest: &Rest,
        key: super::Key,
        test: impl FnOnce(&Term, &Term) -> Cond,
        property: impl FnOnce(&Term) -> Cond,
    ) {
        self.offer_witness(cost, rest.fold.owner, key, |index| {
            let (premise, total, count) = rest.terms();
            [&premise & &test(&total, &count), rest.has(index, rest.taken.len()), property(&rest.fold.at(index))]
        });
    }

    fn sum(&self, rest: &Rest, others: &[&(Choice, i128)], count: i128, cost: u32) {
        let total = rest.taken.iter().fold(rest.fold.total.1, |total, (_, value)| total.saturating_sub(*value));
        let bounds = self.solver.bounds(&rest.fold.item);
        for (sign, bound) in [(1_i64, &bounds.high), (-1, &bounds.low)] {
            // Whether the average item is past this level, upwards or downwards.
            let is_past = |level: i128| total.saturating_sub(level.saturating_mul(count)).signum() == sign.into();
            let past = |level: i128, total: &Term, count: &Term| (&(total - count * constant(level)) * sign).above(0);
            if let Some(level) = bound.as_ref().and_then(small).filter(|&level| is_past(level)) {
                let cost = if rest.taken.len() > 1 { 1 } else { 0 };
                self.offer(cost, Some(rest.fold.owner), rest.key("bound", sign.into()), || {
                    let (premise, total, count) = rest.terms();
                    premise.implies(&!&past(level, &total, &count))
                });
                continue;
            }
            let extreme = others.iter().map(|(_, value)| *value).max_by_key(|value| value.saturating_mul(sign.into()));
            for (level, more) in [(0, 0), (1, u32::from(sign == -1)), (2, 3), (-1, 3)] {
                if is_past(level) && extreme.is_none_or(|value| value.saturating_sub(level).signum() != sign.into()) {
                    let (key, test) =
                        (rest.key(if sign == 1 { "above" } else { "below" }, constant(level)), |t: &Term, c: &Term| {
                            past(level, t, c)
                        });
                    self.offer_item(cost + more, rest, key, test, |item| past(level, item, &1.into()));
                }
            }
        }
        for &modulus in self.moduli.iter().filter(|_| bounds.values(2).is_none()) {
            for residue in [0, 1] {
                let is_off = |total: i128, count: i128| total.saturating_sub(residue * count) % modulus != 0;
                let off = |total: &Term, count: &Term| {
                    (total - count * constant(residue)).binary(Binary::Mod, constant(modulus)).differs(0)
                };
                if is_off(total, count) && others.iter().all(|(_, value)| !is_off(*value, 1)) {
                    let key = rest.key("residue", constant(2 * modulus + residue));
                    self.offer_item(cost + 1 + residue as u32, rest, key, off, |item| off(item, &1.into()));
                }
            }
        }
    }

    fn xor(&self, rest: &Rest, others: &[&(Choice, i128)], count: i128, cost: u32) {
        let total =
            self.span.xor(&rest.taken.iter().map(|(_, value)| *value).chain([rest.fold.total.1]).collect::<Vec<_>>());
        if total < 0 && others.iter().all(|(_, value)| *value >= 0) {
            self.offer_item(
                cost,
                rest,
                rest.key("negative", 0.into()),
                |total, _| total.below(0),
                |item| item.below(0),
            );
        }
        let is_whole = rest.taken.is_empty() && rest.fold.generation == 0;
        let is_explained = !is_whole && others.iter().any(|(_, value)| *value > total / 2);
        if total > 0 && !is_explained && self.allows(cost) {
            for mask in self.solver.masks.iter().filter(|_| is_whole).cloned().chain([rest.terms().1]) {
                let test = |total: &Term, _: &Term| &mask.above(0) & &has_top_bit(total, &mask);
                self.offer_item(cost, rest, rest.key("top bit", mask.clone()), test, |item| has_top_bit(item, &mask));
            }
        }
        if let [(index, first), later @ ..] = others
            && later.iter().all(|(_, value)| value == first)
            && total != first * (count % 2)
        {
            let same = rest.fold.at(&index.term);
            let test = |total: &Term, count: &Term| total.differs(Operation::Xor.repeated(&same, count));
            let cost = cost.max(index.generation + 1) + 1;
            self.offer_item(cost, rest, rest.key("unequal", same.clone()), test, |item| item.differs(&same));
        }
    }

    /// Folds of one function over different ranges are differences of one running total.
    pub(super) fn prefixes(&self) {
        let symbols = &self.solver.world.symbols;
        for (at, atom) in self.atoms() {
            let Node::Apply(name, own) = atom.term.node() else { continue };
            let (fold, fixed) = name.strip_prefix(PREFIX).map_or((&**name, 2), |fold| (fold, 1));
            let Some(Symbol::Fold { operation, item }) = &symbols.get(fold).map(|symbol| (*symbol).clone()) else {
                continue;
            };
            let prefix = |end: &Term, others: &[Term]| {
                Term::apply(format!("{PREFIX}{fold}"), [std::slice::from_ref(end), others].concat())
            };
            let link = |arguments: &[Term]| {
                let [start, stop] = [0, 1].map(|end| prefix(&arguments[end], &arguments[2..]));
                arguments[0]
                    .at_most(&arguments[1])
                    .implies(&Term::apply(fold, arguments.to_vec()).equals(operation.without(&stop, &start)))
            };
            let values = self.values_of(own);
            let kin = self
                .applications
                .iter()
                .filter(|((other, v), _)| other == name && v[fixed..] == values[fixed..] && *v != values);
            if fixed == 2 {
                if kin.count() > 0 {
                    self.offer(0, Some(at), ("prefix", vec![atom.term.clone()]), || link(own));
                }
                continue;
            }
            let next = kin.map(|((_, v), &at)| (v[0].saturating_sub(values[0]), at)).filter(|(gap, _)| *gap > 0).min();
            let Some((gap, next)) = next.map(|(gap, next)| (gap, &self.solver.atoms[next])) else { continue };
            let (arguments, key) =
                ([&own[..1], &next.operands[..1], &own[1..]].concat(), vec![atom.term.clone(), next.term.clone()]);
            if gap > NEAR {
                self.offer(atom.generation.max(next.generation) + 3, Some(at), ("between", key), || link(&arguments));
                continue;
            }
            let cost = if gap == 1 { 0 } else { atom.generation.max(next.generation) + gap as u32 - 1 };
            self.offer(cost, Some(at), ("step", [key, vec![constant(gap)]].concat()), || {
                let items = (0..gap).map(|step| item.substitute(&at_index(&arguments, &(&own[0] + constant(step)))));
                let is_next =
                    &alike(&own[1..], &next.operands[1..]) & &next.operands[0].equals(&own[0] + constant(gap));
                is_next.implies(
                    &next.term.equals(items.fold(atom.term.clone(), |total, item| operation.join(&total, &item))),
                )
            });
        }
    }

    /// On the way from one item to a different one, some step leaves the first behind.
    pub(super) fn steps(&self) {
        let in_folds = || {
            let mut folds = self.atoms().filter_map(|(at, atom)| self.fold(at, atom));
            folds.any(|fold| reads_neighbours(&self.triggers(&[fold.item], INDEX)))
        };
        let patterns = self.denied();
        if !patterns.iter().flat_map(|(_, own)| &own.patterns).any(|own| reads_neighbours(&own.triggers)) && !in_folds()
        {
            return;
        }
        for first in &self.reads {
            let later = self.reads.iter().filter(|read| read.name == first.name && read.at > first.at);
            let Some(second) = later.min_by_key(|read| read.at).filter(|read| read.at > first.at + 1) else { continue };
            let [a, b] = [first, second].map(|read| &self.solver.atoms[read.atom]);
            let sign = self.value(&b.term).saturating_sub(self.value(&a.term)).signum() as i64;
            if sign != 0 && a.operands.len() == 1 {
                let key = ("step between", vec![a.term.clone(), b.term.clone(), sign.into()]);
                self.offer_witness(a.generation.max(b.generation) + 1, first.atom, key, |index| {
                    let is_past =
                        |index: Term| (&(&Term::apply(first.name.clone(), vec![index]) - &a.term) * sign).above(0);
                    let premise = &first.index.below(&second.index) & &is_past(second.index.clone());
                    [
                        premise,
                        &index.at_least(&first.index) & &index.below(&second.index),
                        &!&is_past(index.clone()) & &is_past(index + 1),
                    ]
                });
            }
        }
    }
}
