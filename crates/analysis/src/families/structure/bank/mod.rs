//! Every list and feature of the grammar up to a cost, with one kept for each column of values.

mod features;
mod inputs;
mod lists;
mod wording;

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::rc::Rc;

use mexlab_model::law::{Binary, Expr, Fold, Source, Type};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::column::{A, B, Columns, K, Ragged, a, b};
use super::grammar::{self, Anchor, Formula};
use super::sample::Sample;
use crate::problem::Problem;
use crate::work::Work;

/// The bank stops growing when it holds this many numbers, of four bytes each.
const MOST_NUMBERS: usize = 64_000_000;

/// How a list or a feature is written. It refers to earlier ones as `#0#`, `#1#`, ...
#[derive(Clone)]
struct Definition {
    expr: Expr,
    words: String,
    /// A name that suits it.
    wish: &'static str,
    is_list: bool,
}

fn reference(definition: usize) -> Expr {
    Expr::var(format!("#{definition}#"))
}

pub struct List {
    definition: usize,
    pub cost: u32,
    kin: u64,
    /// The [`grammar::Stage`]s on the way to it, as bits.
    stages: u8,
    /// Whether the values are the code points of characters.
    pub symbols: bool,
    pub values: Ragged,
    pub pairs: Option<Pairs>,
}

/// What makes a list one of pairs, whose first members are the list's values.
pub struct Pairs {
    pub second: Vec<i32>,
    source: Source,
    /// The two members, in the names that the source binds.
    members: [Expr; 2],
    words: String,
}

impl List {
    /// Not for a list of pairs.
    pub fn expr(&self) -> Expr {
        reference(self.definition)
    }

    /// `[item for ... if filter]`, where both are formulas of `a` and, for pairs, `b`.
    pub fn each(&self, item: Expr, filter: Option<Expr>) -> Expr {
        let Some(Pairs { source, members: [first, second], .. }) = &self.pairs else {
            return item.each(Source::Items(A.into(), self.expr()), filter);
        };
        let members = [(A.into(), first.clone()), (B.into(), second.clone())];
        item.substitute(&members).each(source.clone(), filter.map(|filter| filter.substitute(&members)))
    }

    /// Puts this list into the words of a step.
    fn describe(&self, words: &str) -> String {
        match &self.pairs {
            Some(pairs) => words.replace("items of #L", "#L").replace("#L", &pairs.words),
            None if self.symbols => {
                words.replace("items", "characters").replace("#L", &format!("#{}#", self.definition))
            }
            None => words.replace("#L", &format!("#{}#", self.definition)),
        }
    }

    fn suits(&self, formula: &Formula) -> bool {
        formula.on_pairs == self.pairs.is_some() && if self.symbols { formula.on_symbols } else { formula.on_numbers }
    }
}

pub struct Feature {
    definition: usize,
    pub cost: u32,
    /// An integer, a boolean or a character.
    pub kind: Type,
    pub values: Vec<i32>,
    /// Whether it is an xor, whose size means nothing: it is neither ordered nor added to others.
    pub is_nimber: bool,
    /// Whether it counts something, so that it is never negative.
    pub is_count: bool,
}

impl Feature {
    fn role(&self) -> Anchor {
        match self.kind {
            Type::Char => Anchor::Symbol,
            _ if self.is_nimber => Anchor::Nimber,
            _ => Anchor::Number,
        }
    }

    pub fn expr(&self) -> Expr {
        reference(self.definition)
    }
}

pub struct Bank {
    /// It has every feature of at most this cost, and every list that is cheaper still.
    pub level: u32,
    /// The characters of its strings.
    pub alphabet: Vec<char>,
    definitions: Vec<Definition>,
    /// Cheapest first.
    pub lists: Vec<Rc<List>>,
    /// Cheapest first.
    pub features: Vec<Feature>,
    seen: FxHashSet<u64>,
    kin: FxHashMap<u64, Vec<usize>>,
    /// Features that are akin, by the cost of the dearer.
    relatives: Vec<Vec<(usize, usize)>>,
    maps: Vec<Rc<Formula>>,
    tests: Vec<Rc<Formula>>,
    /// The features that are integers of the position.
    parameters: Vec<usize>,
    numbers: usize,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Bank {
    pub fn new(problem: &Problem, sample: &Sample) -> Bank {
        let alphabet = inputs::alphabet(problem, sample);
        let mut bank = Bank {
            level: 0,
            alphabet: alphabet.clone(),
            definitions: Vec::new(),
            lists: Vec::new(),
            features: Vec::new(),
            seen: FxHashSet::default(),
            kin: FxHashMap::default(),
            relatives: Vec::new(),
            maps: grammar::maps(&alphabet).into_iter().map(Rc::new).collect(),
            tests: grammar::tests(&alphabet).into_iter().map(Rc::new).collect(),
            parameters: Vec::new(),
            numbers: 0,
        };
        bank.add_inputs(problem, sample, &alphabet);
        bank
    }

    /// Adds a level, or the part of it that the work and the memory allow. Says whether it was whole.
    pub fn grow(&mut self, work: &mut Work) -> bool {
        self.level += 1;
        work.share(0.4, |work| self.combine_features(work));
        self.reduce_older_lists(work);
        self.add_lists(work);
        self.may_go_on(0, work)
    }

    /// Counts work in proportion to the numbers that a step has handled.
    fn may_go_on(&self, numbers: usize, work: &mut Work) -> bool {
        work.spend(numbers) && self.numbers < MOST_NUMBERS
    }

    /// The features of exactly this cost.
    pub fn costing(&self, cost: u32) -> Range<usize> {
        self.features.partition_point(|f| f.cost < cost)..self.features.partition_point(|f| f.cost <= cost)
    }

    /// The pairs of features that together cost exactly this much. A relative of one in use costs only 1.
    pub fn pairs_costing(&self, cost: u32) -> Vec<(usize, usize)> {
        let mut pairs =
            cost.checked_sub(1).and_then(|dearer| self.relatives.get(dearer as usize)).cloned().unwrap_or_default();
        for cheaper in 1..=cost / 2 {
            for first in self.costing(cheaper) {
                pairs.extend(
                    self.costing(cost - cheaper).filter(|&second| second > first).map(|second| (first, second)),
                );
            }
        }
        pairs
    }

    /// The values of a formula of `a` and `b` at these features.
    pub fn apply(&self, formula: &Expr, first: usize, second: usize) -> Option<Vec<i32>> {
        let suits_nimbers = || match formula {
            Expr::Binary(Binary::Eq | Binary::BitXor, left, right) if (&**left, &**right) == (&a(), &b()) => true,
            _ => first == second,
        };
        if (self.features[first].is_nimber || self.features[second].is_nimber) && !suits_nimbers() {
            return None;
        }
        Columns { a: &self.features[first].values, b: &self.features[second].values, k: &[] }.evaluate(formula)
    }

    /// The same formula, written with those features.
    pub fn instance(&self, formula: &Expr, first: usize, second: usize) -> Expr {
        formula.clone().substitute(&[(A.into(), self.features[first].expr()), (B.into(), self.features[second].expr())])
    }

    /// The value of a map or a test at every item of a list.
    fn run(&self, formula: &Formula, list: &List) -> Option<Vec<i32>> {
        let k = formula.anchor.map(|anchor| list.values.spread(&self.features[anchor].values)).unwrap_or_default();
        let b = list.pairs.as_ref().map_or(&[][..], |pairs| &pairs.second);
        Columns { a: &list.values.items, b, k: &k }.evaluate(&formula.expr)
    }

    /// A map or a test, with its anchor written in.
    fn written(&self, formula: &Formula) -> Expr {
        let anchor = formula.anchor.map(|anchor| (K.into(), self.features[anchor].expr()));
        formula.expr.clone().substitute(anchor.as_slice())
    }

    /// Lets later maps and tests compare items with this feature.
    fn add_anchor(&mut self, anchor: usize, role: Anchor) {
        let feature = &self.features[anchor];
        let (maps, tests) = grammar::anchored(role);
        self.parameters.extend((role == Anchor::Parameter).then_some(anchor));
        let bind = |formula: Formula| {
            let words = formula.words.replace("#K", &format!("#{}#", feature.definition));
            Rc::new(Formula { cost: formula.cost + feature.cost, words, anchor: Some(anchor), ..formula })
        };
        self.maps.extend(maps.into_iter().map(bind));
        self.tests.extend(tests.into_iter().map(bind));
    }

    fn define(&mut self, wish: &'static str, is_list: bool, (expr, words): (Expr, String)) -> usize {
        self.definitions.push(Definition { expr, words, wish, is_list });
        self.definitions.len() - 1
    }

    /// Keeps a feature of the current level if it varies and is new. Features with one `kin` are akin.
    fn add_feature(
        &mut self,
        (wish, kind, kin): (&'static str, Type, Option<u64>),
        values: Vec<i32>,
        write: impl FnOnce(&Bank) -> (Expr, String),
    ) -> Option<usize> {
        if values.iter().all(|&value| value == values[0]) || !self.seen.insert(hash(&values)) {
            return None;
        }
        let (index, cost) = (self.features.len(), self.level.max(1));
        let definition = self.define(wish, false, write(self));
        self.numbers += values.len();
        let expr = &self.definitions[definition].expr;
        let is_nimber = matches!(expr, Expr::Fold(Fold::Xor, _) | Expr::Binary(Binary::BitXor, ..));
        let is_count = ["", "n", "head", "tail"].contains(&wish);
        self.features.push(Feature { definition, cost, kind, values, is_nimber, is_count });
        if let Some(family) = kin.map(|kin| self.kin.entry(kin).or_default()).filter(|family| family.len() < 4) {
            self.relatives.resize_with(cost as usize + 1, Vec::new);
            self.relatives[cost as usize].extend(family.iter().map(|&earlier| (earlier, index)));
            family.push(index);
        }
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use mexlab_model::{ColumnData, Value};

    use super::super::testing::reader;
    use super::*;
    use crate::problem::Variable;

    /// Checks every feature up to the level against the exact evaluator, and gives how many there are.
    fn check(level: u32, cells: &[fn(&mut fastrand::Rng) -> Value]) -> usize {
        let mut random = fastrand::Rng::with_seed(5);
        let mut column = |(name, cell): (&str, &fn(&mut fastrand::Rng) -> Value)| {
            Variable::from_column(name, ColumnData::from(Vec::from_iter((0..24).map(|_| cell(&mut random)))))
        };
        let inputs = ["a", "x", "i"].into_iter().zip(cells).map(&mut column).collect();
        let problem = Problem::new(inputs, Variable::integers("sg", Vec::from_iter(0..24)));
        let mut work = Work::new(u64::MAX, None);
        let sample = Sample::choose(&problem, &[], &mut work).unwrap();
        let mut bank = Bank::new(&problem, &sample);
        (0..level).for_each(|_| assert!(bank.grow(&mut work)));
        for feature in bank.features.iter().filter(|feature| feature.kind != Type::Char) {
            let mut evaluator = reader(&problem, &bank, feature.expr(), Type::Int);
            for (&row, &value) in sample.rows.iter().zip(&feature.values) {
                let position = problem.arguments(row);
                let law = || bank.law(&crate::draft::Draft::new(&problem), feature.expr()).python();
                assert_eq!(evaluator.eval(&position), Some(i64::from(value).into()), "at {position:?}:\n{}", law());
            }
        }
        bank.features.len()
    }

    fn tuple(random: &mut fastrand::Rng, least: i64) -> Value {
        (0..random.usize(1..7)).map(|_| Value::from(random.i64(least..9))).collect()
    }

    fn text(random: &mut fastrand::Rng) -> Value {
        String::from_iter((0..random.usize(1..9)).map(|_| random.char('0'..='2'))).as_str().into()
    }

    #[test]
    fn features_of_tuples_are_what_their_expressions_say() {
        assert!(check(6, &[|random| tuple(random, 0)]) > 2000);
        assert!(check(5, &[|random| tuple(random, -3), |random| random.i64(1..4).into()]) > 1000);
    }

    #[test]
    fn features_of_strings_are_what_their_expressions_say() {
        assert!(check(5, &[text, |random| random.i64(1..4).into()]) > 1000);
        assert!(check(3, &[text, text]) > 100);
    }

    #[test]
    fn features_of_nested_tuples_are_what_their_expressions_say() {
        fn pair(random: &mut fastrand::Rng) -> Value {
            (0..2).map(|_| Value::from(random.i64(0..9))).collect()
        }
        assert!(check(4, &[|random| (0..random.usize(1..5)).map(|_| pair(random)).collect()]) > 100);
        assert!(check(3, &[|random| (0..random.usize(1..5)).map(|_| tuple(random, 0)).collect()]) > 100);
        assert!(check(3, &[|random| (0..random.usize(1..5)).map(|_| text(random)).collect()]) > 100);
    }
}
