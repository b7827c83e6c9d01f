//! Sums and xors over a sequence that differs from an unknown one in a few places.
//!
//! Such a fold is put as the fold of the unknown sequence itself, corrected at those places. Each step here is an
//! identity of finite sums: to shift or mirror the index, to cut a range, to take out one index, to join two ranges.

use mexlab_model::Int;

use super::symbols::{Stretch, parameter};
use super::{Context, INDEX, Operation, Symbol, arguments_of};
use crate::{Binary, Cond, CondNode, Node, Term, Var};

/// A range of at most this constant length is spelt out, and so is a gap between two ranges.
const SHORT: i64 = 4;
/// How often one range is cut or corrected. What is left then stays in the fold's own item.
const MOST_CUTS: usize = 12;
/// How many conditions on whole stretches are taken case by case.
const MOST_CASES: usize = 3;

struct Total {
    operation: Operation,
    /// Applications of fold symbols.
    ranges: Vec<Term>,
    rest: Term,
}

impl Total {
    fn add(&mut self, term: &Term) {
        self.rest = self.operation.join(&self.rest, term);
    }
}

impl Context<'_> {
    /// All the items of the stretches, joined.
    pub(crate) fn fold(&self, operation: Operation, runs: &[Stretch]) -> Term {
        let runs: Vec<Stretch> = runs.iter().map(|run| self.unsorted(run.clone())).collect();
        self.by_cases(operation, &runs, MOST_CASES)
    }

    /// The same fold from both ends at once: each item of the first half with its mirror image, and then any middle one.
    /// The range must not run backwards.
    pub fn mirrored(&self, operation: Operation, [start, stop]: &[Term; 2], item: &Term) -> Term {
        let (var, length) = (self.symbols.fresh(), stop - start);
        let at = |index: &Term| item.substitute(&[(INDEX, index.clone())]);
        let (own, middle) = (Term::from(var), start + length.binary(Binary::FloorDiv, 2));
        let item = operation.join(&at(&own), &at(&(&(&(start + stop) - 1) - &own)));
        let run = Stretch { var, start: start.clone(), stop: middle.clone(), guard: true.into(), item };
        let alone = length.binary(Binary::Mod, 2).equals(1).choose(at(&middle), 0);
        operation.join(&self.fold(operation, &[run]), &alone)
    }

    fn by_cases(&self, operation: Operation, runs: &[Stretch], cases: usize) -> Term {
        let guards = runs.iter().flat_map(|run| run.guard.conjuncts().iter().filter(|test| !test.mentions(run.var)));
        if let Some(test) = guards.map(|test| self.cond(test)).find(|test| test.as_const().is_none())
            && cases > 0
        {
            let case = |test: &Cond| self.and(test).by_cases(operation, runs, cases - 1);
            return test.choose(case(&test), case(&!&test));
        }
        let mut total = Total { operation, ranges: Vec::new(), rest: 0.into() };
        for run in runs {
            let (start, stop) = (self.term(&run.start), self.term(&run.stop));
            self.spread(run.var, (start, stop), &run.guard.choose(&run.item, 0), &mut total, MOST_CUTS);
        }
        while self.join_two(&mut total) {}
        total.ranges.iter().fold(total.rest, |sum, range| operation.join(&sum, range))
    }

    fn spread(&self, var: Var, (start, stop): (Term, Term), item: &Term, total: &mut Total, cuts: usize) {
        let at = |item: &Term, index: &Term| item.substitute(&[(var, index.clone())]);
        let within = |index: &Term, start: &Term, stop: &Term| &index.at_least(start) & &index.below(stop);
        if let Some(length @ ..=SHORT) = (&stop - &start).as_i64() {
            return (0..length).for_each(|step| total.add(&self.term(&at(item, &(&start + step)))));
        }
        if self.is_certain(&start.at_least(&stop)) {
            return;
        }
        let item = self.and(&within(&var.into(), &start, &stop)).term(item);
        if !item.mentions(var) {
            return total.add(&total.operation.repeated(&item, &self.greatest(&(&stop - &start), &0.into())));
        }
        let (start, stop, item) = self.anchored(var, start, stop, item);
        let mut tests = Vec::new();
        item.each_comparison(&mut |test| {
            tests.extend(test.compared().and_then(|sum| Some((test.clone(), sum.clone(), sum.line_in(var)?))));
        });
        tests.retain(|(.., (factor, _))| cuts > 0 && factor.abs() == 1);
        let is_bound = |test: &Cond| matches!(test.node(), CondNode::NotNegative(_));
        let with = |test: &Cond, truth: bool| {
            let opposite = !test;
            item.replace_comparisons(&mut |other| {
                (other == test || *other == opposite).then(|| (truth == (other == test)).into())
            })
        };
        if let Some((_, sum, (factor, rest))) = tests.iter().find(|(test, ..)| !is_bound(test)) {
            let (point, generic) = (rest * -factor, with(&sum.equals(0), false));
            let (first, last) = (self.is_certain(&point.at_most(&start)), self.is_certain(&point.at_least(&stop - 1)));
            let own = at(&item, &point);
            let change = if first || last { own } else { total.operation.without(&own, &at(&generic, &point)) };
            total.add(&self.term(&within(&point, &start, &stop).choose(change, 0)));
            let range = match (first, last) {
                (true, _) => (self.greatest(&start, &(&point + 1)), stop),
                (_, true) => (start, self.least(&stop, &point)),
                _ => (start, stop),
            };
            self.spread(var, range, &generic, total, cuts - 1);
        } else if let Some((test, _, (factor, rest))) = tests.first() {
            let edge = if *factor == 1 { -rest } else { rest + 1 };
            let (below, above) = ((start.clone(), self.least(&edge, &stop)), (self.greatest(&edge, &start), stop));
            self.spread(var, below, &with(test, *factor != 1), total, cuts / 2);
            self.spread(var, above, &with(test, *factor == 1), total, cuts / 2);
        } else {
            let mut arguments = vec![start, stop];
            let item = Shaper { var, arguments: &mut arguments }.term(&item);
            total.ranges.push(self.named(total.operation, item, arguments));
        }
    }

    /// Changes the variable so that it is the index of the item that is read, or the least such.
    fn anchored(&self, var: Var, start: Term, stop: Term, item: Term) -> (Term, Term, Term) {
        let (own, mut reads) = (Term::from(var), Vec::new());
        item.any(&mut |term| {
            reads.extend(self.symbols.index_of(term).and_then(|index| Some((index.line_in(var)?, term.clone()))));
            false
        });
        if reads.is_empty() {
            return (start, stop, item);
        }
        let is_less = |a: &Term, b: &Term| (a - b).as_const().is_some_and(Int::is_negative);
        let rising = reads.into_iter().filter(|((factor, _), _)| *factor > 0);
        let least = rising.reduce(|a, b| if a.0.0 == b.0.0 && is_less(&b.0.1, &a.0.1) { b } else { a });
        let Some(((stride, offset), read)) = least else {
            return self.anchored(var, &-&stop + 1, &-&start + 1, item.substitute(&[(var, -&own)]));
        };
        let (start, stop) = (&(&start * stride) + &offset, &(&(&(&stop - 1) * stride) + &offset) + 1);
        if stride == 1 {
            return (start, stop, item.substitute(&[(var, &own - &offset)]));
        }
        // Every index is taken, and those between the strides count as 0. So each end may move up to the next stride.
        let index = self.symbols.fresh();
        let multiple = &Term::from(index) - &offset;
        let item = multiple.binary(Binary::Mod, stride).equals(0).choose(by_multiple(&item, var, stride, &multiple), 0);
        let is_near = |low: &Term, high: &Term| self.is_certain(&(&low.at_most(high) & &high.below(low + stride)));
        let length = match self.symbols.applied(&read).as_ref().map(|(symbol, _)| &**symbol) {
            Some(Symbol::Item { length }) => length.clone(),
            _ => None,
        };
        let start = if is_near(&0.into(), &start) { 0.into() } else { start };
        let stop = length.into_iter().flat_map(|n| [&n - 1, n]).rfind(|end| is_near(&stop, end)).unwrap_or(stop);
        (start, stop, item.substitute(&[(index, own)]))
    }

    /// Applies the fold of this item, under the name of any that is the same at every index.
    fn named(&self, operation: Operation, item: Term, arguments: Vec<Term>) -> Term {
        let defined = self.symbols.defined.borrow().clone();
        let rivals = defined.iter().filter_map(|(_, symbol, count)| match &**symbol {
            Symbol::Fold { operation: own, item } if *own == operation && *count == arguments.len() => Some(item),
            _ => None,
        });
        let same = rivals.clone().find(|rival| **rival == item);
        let same = same.or_else(|| rivals.clone().find(|rival| (self.is_impossible)(&rival.differs(&item))));
        self.symbols.apply(Symbol::Fold { operation, item: same.cloned().unwrap_or(item) }, arguments)
    }

    /// Makes one range of two that nearly meet, if there are such.
    fn join_two(&self, total: &mut Total) -> bool {
        let joined = |first: &Term, second: &Term| {
            let (Node::Apply(name, a), Node::Apply(other, b)) = (first.node(), second.node()) else { return None };
            let gap = (&b[0] - &a[1]).as_i64().filter(|gap| gap.abs() <= SHORT && name == other && a[2..] == b[2..])?;
            let is_forwards = Cond::all([a[0].at_most(&a[1]), b[0].at_most(&b[1]), a[0].at_most(&b[1])]);
            let symbol = self.symbols.get(name).filter(|_| self.is_certain(&is_forwards))?;
            let Symbol::Fold { operation, item } = &*symbol else { return None };
            let at = |step: i64| item.substitute(&[arguments_of(a), vec![(INDEX, &a[1] + step)]].concat());
            let twice = (gap..0).fold(total.rest.clone(), |rest, step| operation.join(&rest, &at(step)));
            let rest = (0..gap).fold(twice, |rest, step| operation.without(&rest, &at(step)));
            Some((Term::apply(name.clone(), [&[a[0].clone()], &b[1..]].concat()), rest))
        };
        let count = total.ranges.len();
        let mut pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b);
        let found = pairs.find_map(|(a, b)| Some((a, b, joined(&total.ranges[a], &total.ranges[b])?)));
        let Some((a, b, (whole, rest))) = found else { return false };
        (total.ranges[a], total.rest) = (whole, rest);
        total.ranges.remove(b);
        true
    }
}

/// The term without `var`, where `multiple` is `stride * var`.
fn by_multiple(term: &Term, var: Var, stride: i64, multiple: &Term) -> Term {
    let own = Term::from(var);
    let scaled = term.replace_comparisons(&mut |test| {
        let (factor, rest) = test.compared()?.line_in(var)?;
        let sum = &(&rest * stride) + multiple * factor;
        Some(match test.node() {
            CondNode::NotNegative(_) => sum.at_least(0),
            CondNode::Zero(_) => sum.equals(0),
            _ => sum.differs(0),
        })
    });
    scaled.replace(&mut |part| match part.line_in(var) {
        Some((factor, rest)) if factor % stride == 0 => Some(&rest + multiple * (factor / stride)),
        _ => (*part == own).then(|| multiple.binary(Binary::FloorDiv, stride)),
    })
}

/// Turns all that does not depend on the index into arguments, so that folds of one shape are one function.
struct Shaper<'a> {
    var: Var,
    arguments: &'a mut Vec<Term>,
}

impl Shaper<'_> {
    fn argument(&mut self, term: Term) -> Term {
        if term.as_const().is_some() {
            return term;
        }
        let known = self.arguments.iter().skip(2).position(|known| *known == term).map(|at| at + 2);
        parameter(known.unwrap_or_else(|| {
            self.arguments.push(term);
            self.arguments.len() - 1
        }))
        .into()
    }

    /// The part of a sum that depends on the index, shaped, and the part that does not.
    fn parts(&mut self, sum: &Term) -> (Term, Term) {
        let (mut varying, mut fixed, var) = (Term::from(0), sum.clone(), self.var);
        for (atom, factor) in sum.linear().terms().iter().filter(|(atom, _)| atom.mentions(var)) {
            (varying, fixed) = (&varying + self.term(atom).scaled(factor), &fixed - atom.scaled(factor));
        }
        (varying, fixed)
    }

    fn term(&mut self, term: &Term) -> Term {
        match term.node() {
            _ if !term.mentions(self.var) => self.argument(term.clone()),
            Node::Var(_) => INDEX.into(),
            Node::Sum(_) => {
                let (varying, fixed) = self.parts(term);
                &varying + self.argument(fixed)
            }
            Node::Binary(Binary::Mod, sum, by) if by.as_const().is_some() => {
                let (varying, fixed) = self.parts(sum);
                (&varying + self.argument(fixed.binary(Binary::Mod, by))).binary(Binary::Mod, by)
            }
            Node::If(test, then, otherwise) => self.cond(test).choose(self.term(then), self.term(otherwise)),
            _ => term.replace_inside(&mut |part| Some(self.term(part))),
        }
    }

    fn cond(&mut self, cond: &Cond) -> Cond {
        match cond.node() {
            _ if !cond.mentions(self.var) => self.argument(cond.indicator()).differs(0),
            CondNode::All(parts) => Cond::all(parts.iter().map(|part| self.cond(part))),
            CondNode::Any(parts) => Cond::any_of(parts.iter().map(|part| self.cond(part))),
            CondNode::Zero(sum) => {
                let (varying, fixed) = self.parts(sum);
                let sign = if varying.leads_negative() { -1 } else { 1 };
                (&varying * sign).equals(self.argument(&fixed * -sign))
            }
            CondNode::NonZero(_) => !&self.cond(&!cond),
            _ => cond.replace(&mut |sum| Some(self.term(sum))),
        }
    }
}
