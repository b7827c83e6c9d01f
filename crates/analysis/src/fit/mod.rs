//! The exact solvers: laws for numbers at integer points, in one variable or a few.
//!
//! Each fitter has a line in [`FITTERS`]. It reads [`Terms`], and offers laws to a [`Search`], which keeps the
//! cheapest that the evidence supports. A fitter that cuts or transforms its table hands the result back to the search.

mod beatty;
mod boundary;
mod cases;
mod denominator;
mod dictionary;
mod evidence;
mod families;
mod feature;
mod field;
mod halving;
mod holonomic;
mod hypergeometric;
mod ladder;
mod linear;
mod measure;
mod members;
mod monomial;
mod morphism;
mod named;
mod period;
mod phrase;
mod polynomial;
mod primes;
mod question;
mod recurrence;
mod scaling;
mod search;
mod series;
mod sketch;
mod split;
mod stepper;
mod terms;
#[cfg(test)]
mod tests;
mod transform;
mod variables;
pub mod weighted;

use mexlab_model::law::{Law, Type};
use mexlab_model::{Int, Work};
pub use period::periodic_law;

use self::search::Search;
use self::terms::{MOST_VARIABLES, Point, SMALL, Terms, spread};
use crate::problem::Problem;

/// The moduli of contest problems.
pub const USUAL_PRIMES: [i64; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];
/// In several variables the fitters see so many of the smallest rows, and the rest only test their laws.
const MOST_POINTS: usize = 1_500;

/// A fitter hands parts of its table only to lower tiers, or with fewer variables, so nesting ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Solves for its constants directly.
    Plain,
    /// Searches among features, bases, marks or named numbers.
    Digits,
    /// Cuts the table up.
    Whole,
    /// Makes another table of it.
    Transform,
}

/// The tables that a fitter takes.
#[derive(Clone, Copy)]
enum Takes {
    /// Whole numbers in one variable.
    Integers,
    /// The same as the user gave them, if no law is in hand.
    OpenSequences,
    /// Counts and chances for which no law is in hand.
    OpenCounts,
    /// Any. The fitter may still refuse.
    All,
}

use Takes::{All, Integers, OpenCounts, OpenSequences};

/// The number is the most of the remaining work that it may use.
type Fitter = (Tier, Takes, f64, fn(&mut Search));

/// Quick ones first, since each fit spares the later ones all that costs more. A closed form comes before a law that
/// takes a step for each term.
const FITTERS: &[Fitter] = &[
    (Tier::Plain, Integers, 1.0, period::fit),
    (Tier::Plain, All, 1.0, variables::fit_fewer),
    (Tier::Plain, Integers, 1.0, polynomial::fit),
    (Tier::Plain, All, 0.3, holonomic::fit_rational),
    (Tier::Plain, All, 1.0, polynomial::fit_rounded),
    (Tier::Plain, All, 1.0, split::fit_evenly_spaced),
    (Tier::Plain, All, 1.0, recurrence::fit),
    (Tier::Plain, Integers, 1.0, recurrence::fit_rounded_growth),
    (Tier::Plain, All, 0.5, hypergeometric::fit),
    (Tier::Plain, All, 1.0, transform::fit_unreduced),
    (Tier::Digits, All, 0.25, dictionary::fit),
    (Tier::Whole, OpenCounts, 0.4, split::fit_support),
    (Tier::Whole, OpenCounts, 0.6, variables::fit_separable),
    (Tier::Plain, OpenCounts, 0.5, holonomic::fit),
    (Tier::Plain, Integers, 1.0, beatty::fit),
    (Tier::Plain, Integers, 1.0, beatty::fit_word),
    (Tier::Plain, Integers, 0.5, split::fit_scaled),
    (Tier::Digits, OpenCounts, 0.2, series::fit_algebraic),
    (Tier::Digits, Integers, 1.0, feature::fit_function),
    (Tier::Digits, Integers, 1.0, halving::fit),
    (Tier::Digits, Integers, 1.0, feature::fit_sum),
    (Tier::Digits, Integers, 1.0, scaling::fit),
    (Tier::Digits, Integers, 1.0, cases::fit),
    (Tier::Digits, Integers, 1.0, halving::fit_xor),
    (Tier::Digits, Integers, 1.0, primes::fit),
    (Tier::Digits, Integers, 1.0, ladder::fit),
    (Tier::Digits, Integers, 1.0, morphism::fit),
    (Tier::Whole, Integers, 0.3, denominator::fit),
    (Tier::Whole, Integers, 0.5, families::fit),
    (Tier::Whole, OpenSequences, 0.5, members::fit),
    (Tier::Whole, OpenSequences, 0.2, transform::fit_orbit),
    (Tier::Whole, OpenCounts, 0.3, split::fit_sign),
    (Tier::Whole, All, 0.5, variables::fit_quantity),
    (Tier::Whole, OpenCounts, 0.7, transform::fit_exponent),
    (Tier::Whole, All, 0.4, split::fit_classes),
    (Tier::Whole, Integers, 0.5, split::fit_two_parts),
    (Tier::Whole, Integers, 0.5, split::fit_residual),
    (Tier::Whole, Integers, 0.5, ladder::fit_inverse),
    (Tier::Transform, All, 0.9, variables::fit_triangle),
    (Tier::Transform, All, 0.2, series::fit_euler),
    (Tier::Transform, OpenCounts, 0.15, series::fit_compositions),
    (Tier::Whole, OpenCounts, 0.55, dictionary::fit_sums),
    (Tier::Transform, All, 1.0, transform::fit),
];

impl Takes {
    fn admits(self, search: &Search) -> bool {
        match self {
            Integers => search.terms.arity == 1 && search.terms.is_whole(),
            OpenSequences => Integers.admits(search) && search.depth == 0 && !search.has_fit(),
            OpenCounts => !search.has_fit() && search.is_counting,
            All => true,
        }
    }
}

/// Whether the problem is a sequence, or numbers at points of a few integers.
fn applies(problem: &Problem) -> bool {
    let is_numeric = matches!(problem.target.kind, Type::Int | Type::Fraction);
    problem.inputs.iter().all(|input| input.small().is_some())
        && match &problem.inputs[..] {
            [only] => only.kind == Type::Int,
            several => is_numeric && (2..=MOST_VARIABLES).contains(&several.len()),
        }
}

/// The share of the work that these fitters can use. For counts and chances they are the main hope.
pub fn weight(problem: &Problem) -> f64 {
    let rows: Vec<usize> = (0..problem.rows().min(MOST_POINTS)).collect();
    match problem.inputs.len() {
        _ if !applies(problem) => 0.0,
        1 => 2.0,
        _ if table(problem, &rows, None).is_some_and(|terms| terms.is_counting()) => 6.0,
        _ => 0.2,
    }
}

/// The likeliest law, which is right on every row.
pub fn solve(problem: &Problem, work: &mut Work) -> Option<Law> {
    applies(problem).then_some(())?;
    for prime in likely_moduli(problem) {
        if let Some(law) = work.share(0.3, |work| solve_modulo(problem, Some(&prime), work)) {
            // Values that never reached the modulus are no sign of it.
            let plain = Law { modulus: None, ..law.clone() };
            return Some(if problem.fits(&plain, work) { plain } else { law });
        }
    }
    solve_modulo(problem, problem.modulus.as_ref(), work)
}

/// The usual primes just below which the values stop, as they do in a table that was reduced without saying so.
pub fn likely_moduli(problem: &Problem) -> Vec<Int> {
    let Some(values) = problem.target.small().filter(|_| problem.modulus.is_none() && problem.depth == 0) else {
        return Vec::new();
    };
    let (least, most) = values.iter().fold((0, 0), |(least, most), &value| (value.min(least), value.max(most)));
    // A rising sequence may just happen to end there, but not with half of its values.
    let is_crowded = |prime: i64| !values.is_sorted() || values[values.len() / 2] > prime / 2;
    let is_likely = |&prime: &i64| least == 0 && (prime / 4..prime).contains(&most) && is_crowded(prime);
    USUAL_PRIMES.into_iter().filter(is_likely).map(Int::Small).collect()
}

fn table(problem: &Problem, rows: &[usize], modulus: Option<&Int>) -> Option<Terms> {
    let columns: Vec<_> = problem.inputs.iter().map(|input| input.small()).collect::<Option<_>>()?;
    let point = |row: usize| -> Point { std::array::from_fn(|axis| columns.get(axis).map_or(0, |cells| cells[row])) };
    let rows = rows.iter().map(|&row| (point(row), problem.target.get(row))).collect();
    Terms::table(columns.len(), modulus, problem.reach.max(1.0), rows)
}

fn solve_modulo(problem: &Problem, modulus: Option<&Int>, work: &mut Work) -> Option<Law> {
    let keys = problem.inputs[0].small()?;
    let mut rows: Vec<usize> = (0..keys.len()).filter(|&row| (1 - SMALL..SMALL).contains(&keys[row])).collect();
    let held_back = if problem.inputs.len() == 1 {
        rows.sort_by_key(|&row| keys[row]);
        rows.dedup_by_key(|row| keys[*row]);
        // A few stragglers after an evenly spaced table only test the fits.
        let gap = |i: usize| keys[rows[i]] - keys[rows[i - 1]];
        let even = (2..rows.len()).find(|&i| gap(i) != gap(1)).unwrap_or(rows.len());
        rows.split_off(if 3 * even >= 2 * rows.len() { even } else { rows.len() })
    } else {
        let rest = rows.split_off(rows.len().min(MOST_POINTS));
        rest.iter().rev().take(16).chain(rest.iter().step_by(rest.len() / 16 + 1)).copied().collect()
    };
    let terms = table(problem, &rows, modulus)?;
    work.spend(60 * rows.len());

    let tests: Vec<usize> = spread(rows.len(), 8).into_iter().map(|i| rows[i]).chain(held_back).collect();
    let tests = problem.select(&tests);
    let accept = |law: &Law, work: &mut Work| tests.fits(&sketch::restate(law, problem), work);
    let fit = Search::new(&terms, work, problem.depth, &accept, problem.miner).run()?;
    Some(sketch::restate(&fit.law, problem)).filter(|law| problem.fits(law, work))
}
