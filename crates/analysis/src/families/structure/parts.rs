//! Games that are sums of their parts: the target is the xor, or the sum, of one function of each part.
//!
//! The parts are the items of any cheap list, such as the piles, the places of heads or the lengths of
//! runs. The function's values are the unknowns of a linear system, and the other families find its law.

use std::collections::BTreeMap;
use std::rc::Rc;

use mexlab_model::Value;
use mexlab_model::law::{Expr, Fold, Law, Type};

use super::bank::{Bank, List};
use super::column::{a, b};
use super::octal;
use super::sample::Sample;
use super::testing::{is_supported, reader, spread, test};
use crate::draft::Draft;
use crate::families;
use crate::problem::{Problem, Variable};
use crate::work::Work;

/// Lists up to this cost are tried.
const DEAREST_LIST: u32 = 5;
const DEAREST_PAIRS: u32 = 3;
/// A system must have this many rows for each unknown.
const ROWS_FOR_UNKNOWN: usize = 2;

/// The arguments of the function: a part, or the two members of one, and then any parameters.
type Key = Vec<i64>;

/// Equations in unknowns that are added or xored, solved as they come.
struct System {
    fold: Fold,
    /// For each unknown that has been solved for: the other, smaller unknowns with their factors, and the total.
    solved: BTreeMap<Key, (BTreeMap<Key, i64>, i64)>,
}

impl System {
    /// Says whether the equation agrees with those before. One whose largest unknown has a factor
    /// other than 1 or -1 is put off, unless it divides the others.
    fn add(&mut self, parts: impl Iterator<Item = Key>, mut total: i64, work: &mut Work) -> bool {
        let is_xor = self.fold == Fold::Xor;
        let mut terms = BTreeMap::new();
        let include = |terms: &mut BTreeMap<Key, i64>, key: Key, factor: i64| {
            let sum: &mut i64 = terms.entry(key).or_default();
            *sum = if is_xor { *sum ^ factor } else { sum.wrapping_add(factor) };
        };
        parts.for_each(|key| include(&mut terms, key, 1));
        while let Some((key, factor)) = terms.pop_last() {
            work.spend(150);
            match self.solved.get(&key) {
                _ if factor == 0 => {}
                Some((others, value)) => {
                    total = if is_xor { total ^ value } else { total.wrapping_sub(value.wrapping_mul(factor)) };
                    for (other, times) in others {
                        include(
                            &mut terms,
                            other.clone(),
                            if is_xor { 1 } else { times.wrapping_mul(factor).wrapping_neg() },
                        );
                    }
                }
                None => {
                    terms.retain(|_, times| *times != 0);
                    if terms.values().chain([&total]).all(|n| n.checked_rem(factor) == Some(0)) {
                        terms.values_mut().for_each(|times| *times /= factor);
                        self.solved.insert(key, (terms, total / factor));
                    }
                    return true;
                }
            }
        }
        total == 0
    }

    /// A solution in which the unknowns that are left free, which are the smallest possible, are 0.
    fn solution(&self) -> BTreeMap<Key, i64> {
        let mut values = BTreeMap::new();
        for (key, (others, total)) in &self.solved {
            let value = others.iter().fold(*total, |total, (other, times)| {
                let other: i64 = *values.entry(other.clone()).or_default();
                if self.fold == Fold::Xor { total ^ other } else { total.wrapping_sub(other.wrapping_mul(*times)) }
            });
            values.insert(key.clone(), value);
        }
        values
    }
}

/// One way to cut the position into parts.
#[derive(Clone)]
struct Cut<'a> {
    list: Rc<List>,
    fold: Fold,
    /// The integers beside the list that the function also reads.
    parameters: &'a [&'a Variable],
    /// A feature that is a term of its own.
    beside: Option<usize>,
}

pub fn search(problem: &Problem, work: &mut Work) -> Vec<Law> {
    let Some(sample) = Sample::choose(problem, &[], work) else { return Vec::new() };
    let integers: Vec<&Variable> = problem.inputs.iter().filter(|input| input.small().is_some()).collect();
    let mut bank = Bank::new(problem, &sample);
    let mut fewest_unknowns = usize::MAX;
    let mut tried = 0;
    while bank.level <= DEAREST_LIST && work.share(0.5, |work| bank.grow(work)) {
        let lists = bank.lists[std::mem::replace(&mut tried, bank.lists.len())..]
            .iter()
            .filter(|list| !list.symbols && (list.pairs.is_none() || list.cost <= DEAREST_PAIRS));
        for (list, fold) in lists.flat_map(|list| [(list, Fold::Xor), (list, Fold::Sum)]) {
            let plain = Cut { list: Rc::clone(list), fold, parameters: &[], beside: None };
            let with_parameters = (!integers.is_empty()).then(|| Cut { parameters: &integers, ..plain.clone() });
            let besides = bank.costing(1).map(|feature| Cut { beside: Some(feature), ..plain.clone() });
            let mut cuts = [plain.clone()].into_iter().chain(with_parameters).chain(besides);
            let Some(cut) = cuts.find(|cut| cut.suits(&bank, &sample, work)) else { continue };
            let Some(solution) = work.share(0.5, |work| cut.solve(problem, &bank, work)) else { continue };
            // A dearer cut that is not much coarser only restates an earlier one.
            if solution.len() + solution.len() / 3 >= fewest_unknowns {
                continue;
            }
            let laws = work.share(0.7, |work| cut.laws(problem, &bank, &solution, work));
            if !laws.is_empty() {
                return laws;
            }
            fewest_unknowns = solution.len();
        }
    }
    Vec::new()
}

impl Cut<'_> {
    fn without_beside(&self, target: i64, beside: i64) -> i64 {
        if self.fold == Fold::Xor { target ^ beside } else { target.wrapping_sub(beside) }
    }

    fn key(&self, part: impl IntoIterator<Item = i64>, row: usize) -> Key {
        part.into_iter().chain(self.parameters.iter().filter_map(|parameter| Some(parameter.small()?[row]))).collect()
    }

    /// Whether the sample has a solution, with rows to spare.
    fn suits(&self, bank: &Bank, sample: &Sample, work: &mut Work) -> bool {
        let values = &self.list.values;
        let mut seconds = self.list.pairs.as_ref().map(|pairs| values.cut(&pairs.second));
        let mut rows: Vec<_> =
            values.rows().map(|row| (row, seconds.as_mut().and_then(Iterator::next))).enumerate().collect();
        // Short rows first: they contradict each other soonest.
        rows.sort_by_key(|(_, (row, _))| row.len());
        work.spend(5000);
        let mut system = System { fold: self.fold, solved: BTreeMap::new() };
        let has_solution = rows.iter().all(|&(index, (firsts, seconds))| {
            let part = |i: usize| [firsts[i]].into_iter().chain(seconds.map(|seconds| seconds[i])).map(i64::from);
            let beside = self.beside.map_or(0, |feature| bank.features[feature].values[index]);
            let total = self.without_beside(sample.target[index].into(), beside.into());
            system.add((0..firsts.len()).map(|i| self.key(part(i), sample.rows[index])), total, work) && !work.is_out()
        });
        let is_sum = rows.iter().filter(|(_, (row, _))| row.len() > 1).count() * 4 > rows.len();
        has_solution && is_sum && system.solved.len() * ROWS_FOR_UNKNOWN <= rows.len()
    }

    fn members(&self) -> Vec<Expr> {
        if self.list.pairs.is_some() { vec![a(), b()] } else { vec![a()] }
    }

    /// The function's values on all the parts in the problem.
    fn solve(&self, problem: &Problem, bank: &Bank, work: &mut Work) -> Option<BTreeMap<Key, i64>> {
        let pieces = self.list.each(Expr::List(self.members()), None);
        let mut parts = reader(problem, bank, pieces, Type::Seq(Box::new(Type::integers())));
        let beside = self.beside.map_or(Expr::int(0), |feature| bank.features[feature].expr());
        let mut beside = reader(problem, bank, beside, Type::Int);
        let target = problem.target.small()?;
        let mut system = System { fold: self.fold, solved: BTreeMap::new() };
        for row in spread(problem, work) {
            let arguments = problem.arguments(row);
            let total = self.without_beside(target[row], beside.eval(&arguments)?.to_i64()?);
            let key = |part: &Value| self.key(part.as_tuple().into_iter().flatten().filter_map(Value::to_i64), row);
            if !system.add(parts.eval(&arguments)?.as_tuple()?.iter().map(key), total, work) || !work.spend(1000) {
                return None;
            }
        }
        Some(system.solution())
    }

    fn laws(&self, problem: &Problem, bank: &Bank, solution: &BTreeMap<Key, i64>, work: &mut Work) -> Vec<Law> {
        let draft = Draft::new(problem);
        let names = ["a", "b"][..self.members().len()].iter().map(|wish| draft.fresh(wish));
        let names = names.chain(self.parameters.iter().map(|parameter| parameter.name.clone()));
        let column =
            |(place, name)| Variable::integers(name, Vec::from_iter(solution.keys().map(|key: &Key| key[place])));
        let values = Variable::integers(draft.fresh("g"), Vec::from_iter(solution.values().copied()));
        let Some(inner) = problem.derive(names.enumerate().map(column).collect(), values) else { return Vec::new() };
        let known = (self.fold == Fold::Xor).then(|| octal::recognise(&inner, work)).flatten();
        let fitted = work.share(0.8, |work| families::solve(&inner, work));
        let functions = [fitted.filter(|law| is_supported(law, &inner, self.members().len())), known];
        functions.iter().flatten().filter_map(|function| self.law(problem, bank, function, work)).collect()
    }

    fn law(&self, problem: &Problem, bank: &Bank, function: &Law, work: &mut Work) -> Option<Law> {
        let mut draft = Draft::new(problem);
        let members = self.members();
        let arguments = [members, self.parameters.iter().map(|parameter| parameter.expr()).collect()].concat();
        let is_short = function.main.meaning.is_empty()
            && function.main.body.nodes() <= 12
            && !matches!(function.main.body, Expr::If(..) | Expr::Except { .. });
        let value = if is_short {
            draft.embed(function, &arguments)
        } else {
            Expr::call(draft.adopt("g", function), arguments)
        };
        let total =
            if value == a() && self.list.pairs.is_none() { self.list.expr() } else { self.list.each(value, None) }
                .fold(self.fold);
        let body = match self.beside.map(|feature| bank.features[feature].expr()) {
            Some(beside) if self.fold == Fold::Xor => beside ^ total,
            Some(beside) => beside + total,
            None => total,
        };
        test(problem, bank, &draft, body, work).ok()
    }
}
