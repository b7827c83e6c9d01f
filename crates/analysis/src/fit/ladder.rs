//! Tables that are told by their marks: the keys of a rare value, or where runs or ramps begin.
//!
//! The marks are a sequence with a law of its own, and the value follows from where `n` stands among them.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Type};

use super::Tier;
use super::evidence::{exceptions, number_bits};
use super::feature::through;
use super::linear::Span;
use super::phrase::{N, equals, function, n, plus};
use super::search::{Fit, Search};
use super::sketch::{law, nest};
use super::stepper::Stepper;
use super::terms::{Terms, spread};
use crate::draft::Draft;

/// The choice of this fitter and of the kind of mark.
const BITS: f64 = 5.0;

/// The law of the marks, which are numbered from 0.
struct Ladder {
    fit: Fit,
    /// The marks in the table, and the next one.
    marks: Vec<i64>,
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.is_dense() && terms.first() >= 0) else { return };
    let rows_where = |test: &dyn Fn(usize) -> bool| (0..terms.len()).filter(|&row| test(row)).collect::<Vec<_>>();
    if let Some(&[low, high]) = terms.alphabet(2).as_deref() {
        let is_low_rare = 2 * values.iter().filter(|&&value| value == low).count() <= values.len();
        let (rare, usual) = if is_low_rare { (low, high) } else { (high, low) };
        if let Some(ladder) = Ladder::find(search, &rows_where(&|row| values[row] == rare)) {
            let body = |draft: &mut Draft| ladder.is_mark(draft).choose(rare, usual);
            search
                .offer(BITS + ladder.fit.bits + number_bits(low) + number_bits(high), &[], || law(terms.boolean, body));
        }
    }
    if let Some(ladder) = Ladder::find(search, &terms.changes()) {
        by_run(search, &ladder);
    }
    for order in [std::cmp::Ordering::Less, std::cmp::Ordering::Greater] {
        let restarts = rows_where(&|row| row > 0 && values[row].cmp(&values[row - 1]) == order);
        if let Some(ladder) = Ladder::find(search, &restarts).filter(|_| !terms.boolean) {
            by_ramp(search, &ladder);
        }
    }
}

/// A rising sequence as the inverse of its counting function, which may have the simpler law.
pub fn fit_inverse(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|values| terms.is_dense() && values.is_sorted_by(|a, b| a < b)) else {
        return;
    };
    let top = values[terms.len() - 1];
    if terms.len() < 16 || values[0] < 0 || top > 40 * terms.len() as i64 || top > 1 << 16 {
        return;
    }
    let mut counts = Terms::list(0, (0..=top).map(|x| values.partition_point(|&value| value <= x) as i64));
    counts.reach = terms.reach;
    let Some(fit) = search.part(&counts, BITS, Tier::Digits).filter(|fit| fit.stepper.is_none()) else { return };
    search.offer(BITS + fit.bits, &[], || {
        law(false, |draft| {
            let name = draft.adopt("count", &fit.law);
            let meaning = format!("the least x with {name}(x) >= n");
            let least = first_failure("least", meaning, |x| Expr::call(name.clone(), [x]).binary(Binary::Lt, n()));
            Expr::call(draft.helper(least), [plus(n(), 1 - terms.first())])
        })
    });
}

/// The helper that finds the first number from 0 on that fails a test which, once failed, stays so.
/// Its stride doubles after a pass and halves after a failure.
fn first_failure(name: &str, meaning: String, passes: impl Fn(Expr) -> Expr) -> Function {
    let [next, stride] = ["k", "stride"].map(Expr::var);
    let passed = passes(next.clone() + stride.clone() - 1);
    let repeat = Loop {
        state: vec![("k".into(), Expr::int(0)), ("stride".into(), Expr::int(1))],
        driver: Driver::While(stride.clone().binary(Binary::Gt, 0)),
        step: vec![
            passed.clone().choose(next.clone() + stride.clone(), next.clone()),
            passed.choose(stride.clone() * 2, stride / 2),
        ],
    };
    Function { repeat: Some(repeat), ..function(name, &[N], meaning, next) }
}

/// The value is a law of the number of the run.
fn by_run(search: &mut Search, ladder: &Ladder) {
    let (terms, spent) = (search.terms, BITS + ladder.fit.bits);
    let Some((runs, wrong)) = through(terms, |row| ladder.count(terms.keys[row]) as i64) else { return };
    if let Some(fit) = search.part(&runs, spent, Tier::Plain) {
        let body = |draft: &mut Draft| {
            let count = ladder.count_expr(draft);
            nest(draft, &fit.law, count)
        };
        search.offer(spent + fit.bits, &wrong, || law(terms.boolean, body));
    }
}

/// The value is a weighted sum of `n`, the number of its ramp, and the marks on either side.
fn by_ramp(search: &mut Search, ladder: &Ladder) {
    let terms = search.terms;
    let cell = |column: usize, row: usize| {
        let (key, count) = (terms.keys[row], ladder.count(terms.keys[row]));
        let before = count.checked_sub(1).map_or(0, |last| ladder.marks[last]);
        terms.field.of([1, key, before, ladder.marks[count], count as i64][column])
    };
    let mut rows = spread(terms.len(), 40);
    rows.retain(|&row| ladder.count(terms.keys[row]) > 0);
    let columns: Vec<Vec<u64>> = (0..5).map(|column| rows.iter().map(|&row| cell(column, row)).collect()).collect();
    let target: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    let Some(sum) =
        Span::of(terms.field, rows.len(), &columns).express(&target).filter(|sum| sum.is_confirmed(&columns))
    else {
        return;
    };
    let Some(wrong) = exceptions(terms, |row| sum.holds(|column| cell(column, row), terms.residues()[row])) else {
        return;
    };
    search.offer(BITS + ladder.fit.bits + sum.bits(|_| 2.0), &wrong, || {
        law(false, |draft| {
            let count = ladder.count_expr(draft);
            let count = draft.feature("i", "", count);
            sum.expr(|column| match column {
                0 => Expr::int(1),
                1 => n(),
                2 => equals(count.clone(), 0).choose(0, ladder.mark(draft, count.clone() - 1)),
                3 => ladder.mark(draft, count.clone()),
                _ => count.clone(),
            })
        })
    });
}

impl Ladder {
    fn find(search: &mut Search, rows: &[usize]) -> Option<Ladder> {
        let terms = search.terms;
        if rows.len() < 4 || 3 * rows.len() > 2 * terms.len() {
            return None;
        }
        let mut marks: Vec<i64> = rows.iter().map(|&row| terms.keys[row]).collect();
        let fit = search.part(&Terms::list(0, marks.iter().copied()), BITS, Tier::Plain)?;
        let mut evaluator = fit.law.evaluator();
        let mut at = |index: usize| evaluator.eval(&[(index as i64).into()])?.to_int();
        // The marks must go on rising, beyond the table.
        let ahead: Vec<Int> = (marks.len()..marks.len() + 40).map(&mut at).collect::<Option<_>>()?;
        (ahead[0] > terms.last().into() && ahead.is_sorted_by(|a, b| a < b)).then_some(())?;
        marks.push(ahead[0].to_i64()?);
        let is_exponential = marks.len() < 1000 && at(1000)?.bit_length() > 64;
        search.work.spend(if fit.stepper.is_some() { 500_000 } else { 10_000 });
        // Marks that are reached by steps must be few below any number.
        (is_exponential || fit.stepper.is_none()).then_some(Ladder { fit, marks })
    }

    /// How many marks are at most `key`.
    fn count(&self, key: i64) -> usize {
        self.marks.partition_point(|&mark| mark <= key)
    }

    fn stepper(&self) -> Option<&Stepper> {
        self.fit.stepper.as_ref().filter(|stepper| stepper.first == 0)
    }

    fn mark(&self, draft: &mut Draft, index: Expr) -> Expr {
        let mut law = self.fit.law.clone();
        if law.helpers.is_empty() && law.main.features.is_empty() {
            law.main.name = "mark".into();
            return Expr::call(draft.helper(law.main), [index]);
        }
        nest(draft, &law, index)
    }

    fn count_expr(&self, draft: &mut Draft) -> Expr {
        let helper = if let Some(stepper) = self.stepper() {
            let meaning = format!("how many marks are at most n, where mark(k) = {}", stepper.describe("mark", "k"));
            let count = function("rank", &[N], meaning, plus(Stepper::key(), -(stepper.initial.len() as i64)));
            Function { repeat: Some(stepper.run_while(stepper.current().binary(Binary::Le, n()))), ..count }
        } else {
            let name = draft.adopt("mark", &self.fit.law);
            let meaning = format!("how many of {name}(0), {name}(1), ... are at most n");
            first_failure("rank", meaning, |index| Expr::call(name.clone(), [index]).binary(Binary::Le, n()))
        };
        Expr::call(draft.helper(helper), [n()])
    }

    fn is_mark(&self, draft: &mut Draft) -> Expr {
        let Some(stepper) = self.stepper() else {
            let count = self.count_expr(draft);
            let before = count.clone().substitute(&[(N.into(), n() - 1)]);
            return count.binary(Binary::Gt, before);
        };
        let meaning = format!("n is a mark, where mark(k) = {}", stepper.describe("mark", "k"));
        let helper = Function {
            repeat: Some(stepper.run_while(stepper.current().binary(Binary::Lt, n()))),
            returns: Type::Bool,
            ..function("listed", &[N], meaning, equals(stepper.current(), n()))
        };
        Expr::call(draft.helper(helper), [n()])
    }
}
