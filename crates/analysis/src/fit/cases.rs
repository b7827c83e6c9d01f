//! A few values, chosen by a few questions about the number, with some small exceptions.

use mexlab_model::Work;
use mexlab_model::law::Expr;
use rustc_hash::FxHashSet;

use super::evidence::{exceptions, number_bits};
use super::measure::{Measure, Range};
use super::phrase::either;
use super::question::{Quantity, Question, Test};
use super::search::Search;
use super::sketch::law;
use crate::draft::Draft;

const MOST_QUESTIONS_DEEP: usize = 4;
/// How many of the most telling questions are followed up at each step.
const BREADTH: usize = 3;

/// One bit for each row.
type Rows = Vec<u64>;

enum Tree {
    Leaf(i64),
    Ask(Question, Box<[Tree; 2]>),
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let (Some(values), Some(alphabet)) = (terms.small(), terms.alphabet(8)) else { return };
    if terms.len() < 12 || alphabet.len() < 2 || terms.first() < 0 || !search.wants(6.0) {
        return;
    }
    let count = terms.len().min((search.work.left() / 40_000).clamp(256, 8192) as usize);
    let classes = alphabet.iter().map(|&value| (value, rows_where(&values[..count], |cell| cell == value))).collect();
    let questions = questions(search, &terms.keys[..count]);
    let late = (terms.len() as f64 * terms.reach / 3.0) as usize;
    let grower = Grower { classes, questions, late, well_out: count / 16 };
    let everything = rows_where(&values[..count], |_| true);
    let Some((tree @ Tree::Ask(..), _)) = grower.grow(&everything, 0, 400.0, search.work) else { return };
    // Remainders alone make a period, which reads better as one if the table is long enough to show it.
    if (tree.measures() || !search.has_fit()) && search.wants(tree.bits()) {
        search.work.spend(100 * terms.len());
        if let Some(wrong) = exceptions(terms, |row| tree.value(terms.keys[row]) == values[row]) {
            search.offer(tree.bits(), &wrong, || law(terms.boolean, |draft| tree.expr(draft)));
        }
    }
}

fn rows_where(cells: &[i64], test: impl Fn(i64) -> bool) -> Rows {
    cells.chunks(64).map(|chunk| chunk.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(test(cell)))).collect()
}

/// The cheapest question for each way to divide these keys.
fn questions(search: &mut Search, keys: &[i64]) -> Vec<(Question, Rows)> {
    let remainders = |modulus: i64, bits: f64| {
        let bits = move |remainder| bits + if remainder == 0 { 1.2 } else { 2.0 } * (modulus as f64 - 1.0).log2();
        (i64::from(modulus == 2)..modulus).map(move |remainder| (Test::Leaves { modulus, remainder }, bits(remainder)))
    };
    let mut all = Vec::new();
    for (test, bits) in (2..=10).flat_map(|modulus| remainders(modulus, 3.0)) {
        all.push((Question { quantity: Quantity::Itself, test, bits }, rows_where(keys, |key| test.passes(key, key))));
    }
    for measure in Measure::affordable(search, 70 * keys.len()) {
        let tests: Vec<(Test, f64)> = match measure.range() {
            Range::Flag => vec![(Test::Is(1), 0.0)],
            Range::Digit => (1..measure.base).map(|digit| (Test::Is(digit), (measure.base as f64).log2())).collect(),
            Range::Count => {
                let small =
                    (0..4).map(|value| (Test::Is(value), 2.5)).chain([(Test::AtMost(1), 3.0), (Test::AtMost(2), 4.0)]);
                // The remainder of a count is a trick, unless the count is a very plain one.
                let trick = if measure.bits > 5.0 { 1.5 } else { 0.0 };
                remainders(2, 1.0 + trick).chain(small).chain(remainders(3, 2.8 + trick)).collect()
            }
            Range::Size => (1..4).map(|value| (Test::Is(value), 2.0 + value as f64)).collect(),
        };
        search.work.spend(keys.len() * (50 + 2 * tests.len()));
        let cells: Vec<i64> = keys.iter().map(|&key| measure.value(key)).collect();
        for (test, bits) in tests {
            let question = Question { quantity: Quantity::Measure(measure), test, bits: measure.bits + bits };
            // None of these tests looks at the key.
            all.push((question, rows_where(&cells, |cell| test.passes(cell, 0))));
        }
    }
    all.sort_by(|a, b| a.0.bits.total_cmp(&b.0.bits));
    let mut seen = FxHashSet::default();
    all.retain(|(_, rows)| seen.insert(rows.clone()));
    all
}

struct Grower {
    classes: Vec<(i64, Rows)>,
    questions: Vec<(Question, Rows)>,
    /// No exception may lie at this row or beyond.
    late: usize,
    /// A case must hold at this row or beyond, or else it is just a list of exceptions.
    well_out: usize,
}

fn common(a: &Rows, b: &Rows) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

fn members(rows: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let bits = |word| std::iter::successors(Some(word), |w: &u64| Some(w & w.wrapping_sub(1))).take_while(|&w| w != 0);
    rows.enumerate().flat_map(move |(i, word)| bits(word).map(move |w| 64 * i + w.trailing_zeros() as usize))
}

/// The bits of a list with these counts of each value.
fn entropy(counts: impl Iterator<Item = usize> + Clone) -> f64 {
    let weigh = |count: usize| if count < 2 { 0.0 } else { count as f64 * (count as f64).log2() };
    weigh(counts.clone().sum()) - counts.map(weigh).sum::<f64>()
}

impl Grower {
    /// The cheapest tree for these rows, with its bits and those of its exceptions, if they are below `bound`.
    fn grow(&self, rows: &Rows, depth: usize, mut bound: f64, work: &mut Work) -> Option<(Tree, f64)> {
        let mut best = self.leaf(rows).filter(|(_, bits)| *bits < bound);
        bound = best.as_ref().map_or(bound, |(_, bits)| *bits);
        if depth == MOST_QUESTIONS_DEEP || bound < 8.0 {
            return best;
        }
        let within = |(_, class): &(i64, Rows)| class.iter().zip(rows).map(|(a, b)| a & b).collect::<Rows>();
        let classes: Vec<(Rows, usize)> = self
            .classes
            .iter()
            .map(within)
            .map(|class| (common(&class, rows), class))
            .map(|(a, b)| (b, a))
            .filter(|class| class.1 > 0)
            .collect();
        if !work.spend(self.questions.len() * classes.len() * (rows.len() + 20)) && depth > 0 {
            return best;
        }
        let before = entropy(classes.iter().map(|class| class.1));
        let mut promising = Vec::new();
        for (question, yes) in self.questions.iter().take_while(|(question, _)| question.bits + 4.0 < bound) {
            let mut counts = [(0, 0); 8];
            for (count, (class, size)) in counts.iter_mut().zip(&classes) {
                count.0 = common(class, yes);
                count.1 = size - count.0;
            }
            let after = question.bits + entropy(counts.iter().map(|c| c.0)) + entropy(counts.iter().map(|c| c.1));
            if after < before + 2.0 && after - question.bits < 0.97 * before {
                promising.push((after, question, yes));
            }
        }
        promising.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, question, yes) in promising.into_iter().take(BREADTH) {
            let side = |flip: u64| rows.iter().zip(yes).map(|(row, yes)| row & (yes ^ flip)).collect::<Rows>();
            let left = bound - question.bits;
            let Some((then, then_bits)) = self.grow(&side(0), depth + 1, left, work) else { continue };
            let Some((otherwise, bits)) = self.grow(&side(!0), depth + 1, left - then_bits, work) else { continue };
            bound = question.bits + then_bits + bits;
            best = Some((Tree::Ask(*question, Box::new([then, otherwise])), bound));
        }
        best
    }

    fn leaf(&self, rows: &Rows) -> Option<(Tree, f64)> {
        let (value, class) = self.classes.iter().max_by_key(|(_, class)| common(class, rows))?;
        let (right, all) = (common(class, rows), common(rows, rows));
        let mut pairs = rows.iter().zip(class).enumerate();
        let last = pairs.rfind(|(_, (a, b))| *a & *b != 0).map(|(i, (a, b))| 64 * i + (a & b).ilog2() as usize)?;
        if right < 3 || all - right > 24 || last < self.well_out {
            return None;
        }
        let wrong = members(rows.iter().zip(class).map(|(a, b)| a & !b));
        let bits = wrong.map(|row| (row < self.late).then(|| 2.0 + number_bits(row as i64))).sum::<Option<f64>>()?;
        Some((Tree::Leaf(*value), bits + Tree::Leaf(*value).bits()))
    }
}

impl Tree {
    fn value(&self, key: i64) -> i64 {
        match self {
            Tree::Leaf(value) => *value,
            Tree::Ask(question, sides) => sides[usize::from(!question.holds(key))].value(key),
        }
    }

    fn measures(&self) -> bool {
        let Tree::Ask(question, sides) = self else { return false };
        matches!(question.quantity, Quantity::Measure(_)) || sides.iter().any(Tree::measures)
    }

    fn bits(&self) -> f64 {
        match self {
            Tree::Leaf(value) => number_bits(*value),
            Tree::Ask(question, sides) => question.bits + sides[0].bits() + sides[1].bits(),
        }
    }

    fn expr(&self, draft: &mut Draft) -> Expr {
        match self {
            Tree::Leaf(value) => Expr::int(*value),
            Tree::Ask(question, sides) => either(question.expr(draft), sides[0].expr(draft), sides[1].expr(draft)),
        }
    }
}
