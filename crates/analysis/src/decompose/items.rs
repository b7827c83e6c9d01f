//! Games that are sums of their parts: the target is the xor, or the sum, of one function of each part.
//!
//! The parts are the items of any cheap list, such as the piles, the places of heads or the lengths of
//! runs. The function's values are the unknowns of a linear system, and the whole miner finds its law.
//! So does it for each item's contribution, where the target is a weighted sum with weights that depend on the place.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_model::Work;
use mexlab_model::law::{Binary, Expr, Fold, Law, Source, Unary};

use super::octal;
use super::sufficient::is_supported;
use crate::columns::Column;
use crate::cost::law_bits;
use crate::decision_list;
use crate::draft::Draft;
use crate::enumerate::{Data, Features, Rows, reference};
use crate::problem::{Problem, Variable};
use crate::vocabulary::Sort;

/// Lists up to this cost are tried.
const DEAREST_LIST: u32 = 5;
const DEAREST_PAIRS: u32 = 3;
const DEAREST_WEIGHTED: u32 = 2;
/// Weights are long numbers, so each bears out this many bits of their law.
const BITS_FOR_WEIGHT: f64 = 4.0;
/// A system must have this many rows for each unknown.
const ROWS_FOR_UNKNOWN: usize = 2;
/// So many different values bear out an enumerated formula of so many bits.
const FEWEST_VALUES: usize = 10;
const SHORT_BITS: f64 = 42.0;
/// The work of one equation, which sets how many rows the whole system is given.
const WORK_FOR_ROW: u64 = 4_000;

/// The arguments of the function: a part, the two members of one, or an index and a length. Then any parameters.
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
    fn add(&mut self, parts: impl Iterator<Item = (Key, i64)>, mut total: i64, work: &mut Work) -> bool {
        let is_xor = self.fold == Fold::Xor;
        let mut terms = BTreeMap::new();
        let include = |terms: &mut BTreeMap<Key, i64>, key: Key, factor: i64| {
            let sum: &mut i64 = terms.entry(key).or_default();
            *sum = if is_xor { *sum ^ factor } else { sum.wrapping_add(factor) };
        };
        parts.for_each(|(key, factor)| include(&mut terms, key, factor));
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
#[derive(Clone, Copy)]
struct Cut<'a> {
    problem: &'a Problem,
    features: &'a Features,
    list: usize,
    fold: Fold,
    /// The variables beside the list that the function also reads.
    parameters: &'a [usize],
    /// A feature that is a term of its own.
    beside: Option<usize>,
    /// Whether the function reads an item's index and the list's length, and multiplies the item.
    is_weight: bool,
}

pub fn search(problem: &Problem, work: &mut Work) -> Option<Vec<Law>> {
    let rows = Rows::of(problem, work)?;
    let mut features = Features::new(problem, rows.select(&rows.sample(&[], work)?));
    let integers = Vec::from_iter((0..problem.inputs.len()).filter(|&input| problem.inputs[input].small().is_some()));
    let (mut fewest_unknowns, mut tried) = (usize::MAX, 0);
    for level in 1..=DEAREST_LIST + 1 {
        work.share(0.5, |work| features.grow_to(level, work)).then_some(())?;
        let (features, terms) = (&features, &features.terms);
        let is_list = |&list: &usize| {
            terms[list].is_numeric(Sort::Items)
                || terms[list].is_numeric(Sort::Pairs) && terms[list].cost <= DEAREST_PAIRS
        };
        let cheap =
            Vec::from_iter((0..terms.len()).filter(|&term| terms[term].is(Sort::Number) && terms[term].cost <= 1));
        let lists = (std::mem::replace(&mut tried, terms.len())..terms.len()).filter(is_list);
        for (list, fold) in lists.flat_map(|list| [(list, Fold::Xor), (list, Fold::Sum)]) {
            let plain = Cut { problem, features, list, fold, parameters: &[], beside: None, is_weight: false };
            let with_parameters = (!integers.is_empty()).then_some(Cut { parameters: &integers, ..plain });
            let besides = cheap.iter().map(|&feature| Cut { beside: Some(feature), ..plain });
            let may_weigh = fold == Fold::Sum && terms[list].is(Sort::Items) && terms[list].cost <= DEAREST_WEIGHTED;
            let cuts = [plain].into_iter().chain(with_parameters);
            let weights = cuts.clone().filter(|_| may_weigh).map(|cut| Cut { is_weight: true, ..cut });
            let Some(cut) = cuts.chain(besides).chain(weights).find(|cut| cut.suits(work)) else { continue };
            let Some(solution) = work.share(0.5, |work| cut.solve(&rows, work)) else { continue };
            // A dearer cut that is not much coarser only restates an earlier one.
            if solution.len() + solution.len() / 3 < fewest_unknowns {
                let mut laws = work.share(0.7, |work| cut.laws(&solution, work));
                laws.retain(|law| problem.fits(law, work));
                if !laws.is_empty() {
                    return Some(laws);
                }
                fewest_unknowns = solution.len();
            }
        }
    }
    None
}

/// A table of strings shows a dozen places or so, too few for the whole miner to believe any but a fitted law.
fn short_formula(function: &Problem, work: &mut Work) -> Option<Law> {
    let data = Data::of(function).filter(|data| BTreeSet::from_iter(data.target.iter()).len() >= FEWEST_VALUES)?;
    let share = (Work::MILLISECOND as f64 / work.left() as f64).min(1.0);
    let body = work.share(share, |work| decision_list::single(&data, &data.all_rows(), work)).into_iter().next()?;
    (data.bits(&body) <= SHORT_BITS).then(|| function.law(body))
}

impl Cut<'_> {
    /// One equation for each row, if they agree. `value` gives a term's column on these rows.
    fn system(
        &self,
        rows: &Rows,
        value: impl Fn(usize, &mut Work) -> Option<Column>,
        work: &mut Work,
    ) -> Option<System> {
        let list = value(self.list, work)?;
        let beside = if let Some(feature) = self.beside { Some(value(feature, work)?) } else { None };
        let mut system = System { fold: self.fold, solved: BTreeMap::new() };
        for (row, &target) in rows.target.iter().enumerate() {
            let beside = beside.as_ref().map_or(Some(0), |column| Some(column.numbers()?[row]))?;
            let total = if self.fold == Fold::Xor { target ^ beside } else { target.wrapping_sub(beside) };
            let shared = self.parameters.iter().filter_map(|&parameter| Some(rows.columns[parameter].numbers()?[row]));
            let parts = list.list(row).map(|items| items.chunks(1).collect()).or_else(|| list.nested(row))?;
            let key = |own: &[i64]| own.iter().copied().chain(shared.clone()).collect();
            let term = |(index, part): (i64, &&[i64])| match self.is_weight {
                true => (key(&[index, parts.len() as i64]), part[0]),
                false => (key(part), 1),
            };
            (system.add((0..).zip(&parts).map(term), total, work) && work.spend(200)).then_some(())?;
        }
        Some(system)
    }

    /// Whether the sample has a solution, with rows to spare.
    fn suits(&self, work: &mut Work) -> bool {
        let (sample, terms) = (&self.features.sample, &self.features.terms);
        let is_sum = terms[self.list].column.lengths().filter(|length| *length > 1).count() * 4 > sample.len();
        let system = is_sum.then(|| self.system(sample, |term, _| Some(terms[term].column.clone()), work)).flatten();
        system.is_some_and(|system| system.solved.len() * ROWS_FOR_UNKNOWN <= sample.len())
    }

    /// The function's values on the parts of the first rows, the last, and as many between as the work allows.
    fn solve(&self, rows: &Rows, work: &mut Work) -> Option<BTreeMap<Key, i64>> {
        let (all, count) = (rows.len() as u32, (work.left() / WORK_FOR_ROW / 2).clamp(1_000, 1 << 16) as u32);
        let is_kept = |&row: &u32| row < count / 2 || row % ((all / count) | 1) == 0 || row + count / 2 >= all;
        let rows = rows.select(&Vec::from_iter((0..all).filter(is_kept)));
        let law = |term: usize| self.features.law(self.problem, Draft::new(self.problem), Expr::Var(reference(term)));
        Some(self.system(&rows, |term, work| rows.run(&law(term), work), work)?.solution())
    }

    fn members(&self) -> Vec<Expr> {
        let part = || Expr::var("x#");
        if self.is_weight {
            return vec![Expr::var("i#"), Expr::Var(reference(self.list)).unary(Unary::Len)];
        }
        let is_pair = self.features.terms[self.list].is(Sort::Pairs);
        if is_pair { vec![part().binary(Binary::Index, 0), part().binary(Binary::Index, 1)] } else { vec![part()] }
    }

    fn laws(&self, solution: &BTreeMap<Key, i64>, work: &mut Work) -> Vec<Law> {
        let draft = Draft::new(self.problem);
        let names = ["a", "b"][..self.members().len()].iter().map(|wish| draft.fresh(wish));
        let names = names.chain(self.parameters.iter().map(|&parameter| self.problem.inputs[parameter].name.clone()));
        let column =
            |(place, name)| Variable::integers(name, Vec::from_iter(solution.keys().map(|key: &Key| key[place])));
        let values = Variable::integers(draft.fresh("g"), Vec::from_iter(solution.values().copied()));
        let Some(inner) = self.problem.derive(names.enumerate().map(column).collect(), values) else {
            return Vec::new();
        };
        let known = (self.fold == Fold::Xor).then(|| octal::recognise(&inner, work)).flatten();
        let fitted = work.share(0.8, |work| inner.solve(work)).or_else(|| short_formula(&inner, work));
        let is_believed = |law: &Law| match self.is_weight {
            true => law_bits(law) <= BITS_FOR_WEIGHT * inner.rows() as f64,
            false => is_supported(law, &inner, self.members().len()),
        };
        let functions = [fitted.filter(is_believed), known];
        functions.iter().flatten().map(|function| self.law(function)).collect()
    }

    fn law(&self, function: &Law) -> Law {
        let mut draft = Draft::new(self.problem);
        let shared = self.parameters.iter().map(|&parameter| self.problem.inputs[parameter].expr());
        let arguments = Vec::from_iter(self.members().into_iter().chain(shared));
        let is_short = function.main.meaning.is_empty()
            && function.main.body.nodes() <= 12
            && !matches!(function.main.body, Expr::If(..) | Expr::Except { .. });
        let value = if is_short {
            draft.embed(function, &arguments)
        } else {
            Expr::call(draft.adopt("g", function), arguments)
        };
        let list = Expr::Var(reference(self.list));
        let parts = match value {
            _ if self.is_weight => {
                (value * Expr::var("x#")).each(Source::Enumerate("i#".into(), "x#".into(), list), None)
            }
            _ if value == Expr::var("x#") => list,
            _ => value.each(Source::Items("x#".into(), list), None),
        };
        let join = if self.fold == Fold::Xor { Binary::BitXor } else { Binary::Add };
        let beside = self.beside.map(|feature| Expr::Var(reference(feature)));
        let body = beside.into_iter().fold(parts.fold(self.fold), |total, beside| beside.binary(join, total));
        self.features.law(self.problem, draft, body)
    }
}
