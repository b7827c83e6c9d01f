//! Laws for functions of one integer.
//!
//! Each fitter is a module with a line in [`FITTERS`]. It reads [`Terms`], and offers laws of `n` to
//! a [`Search`], which keeps the cheapest that the evidence supports.

mod beatty;
mod cases;
mod evidence;
mod feature;
mod halving;
mod holonomic;
mod ladder;
mod measure;
mod modular;
mod period;
mod phrase;
mod polynomial;
mod powers;
mod primes;
mod recurrence;
mod scaling;
mod search;
mod sketch;
mod split;
mod stepper;
mod terms;
#[cfg(test)]
mod tests;
mod triangle;
pub mod weighted;

use mexlab_model::law::{Law, Type};
pub use period::periodic_law;

use self::search::Search;
use self::terms::{SMALL, Terms, spread};
use crate::problem::Problem;
use mexlab_model::Work;

/// A fitter hands parts of its table only to lower tiers, so nesting ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Solves for its constants directly.
    Plain,
    /// Searches among features, bases or marks.
    Digits,
    /// Cuts the table up.
    Whole,
}

struct Fitter {
    tier: Tier,
    fit: fn(&mut Search),
}

/// Quick ones first, since each fit spares the later ones all that costs more.
const FITTERS: &[Fitter] = &[
    Fitter { tier: Tier::Plain, fit: period::fit },
    Fitter { tier: Tier::Plain, fit: polynomial::fit },
    Fitter { tier: Tier::Plain, fit: split::fit_evenly_spaced },
    Fitter { tier: Tier::Plain, fit: recurrence::fit },
    Fitter { tier: Tier::Plain, fit: recurrence::fit_rounded_growth },
    Fitter { tier: Tier::Plain, fit: holonomic::fit },
    Fitter { tier: Tier::Plain, fit: beatty::fit },
    Fitter { tier: Tier::Plain, fit: beatty::fit_word },
    Fitter { tier: Tier::Digits, fit: feature::fit_function },
    Fitter { tier: Tier::Digits, fit: halving::fit },
    Fitter { tier: Tier::Digits, fit: feature::fit_sum },
    Fitter { tier: Tier::Digits, fit: scaling::fit },
    Fitter { tier: Tier::Digits, fit: cases::fit },
    Fitter { tier: Tier::Digits, fit: halving::fit_xor },
    Fitter { tier: Tier::Digits, fit: primes::fit },
    Fitter { tier: Tier::Digits, fit: ladder::fit },
    Fitter { tier: Tier::Whole, fit: split::fit_remainders },
    Fitter { tier: Tier::Whole, fit: split::fit_two_parts },
    Fitter { tier: Tier::Whole, fit: split::fit_residual },
    Fitter { tier: Tier::Whole, fit: ladder::fit_inverse },
    Fitter { tier: Tier::Whole, fit: powers::fit },
    Fitter { tier: Tier::Whole, fit: triangle::fit },
];

pub fn applies(problem: &Problem) -> bool {
    matches!(&problem.inputs[..], [only] if only.kind == Type::Int && only.small().is_some())
}

/// The likeliest law for a problem with one integer input, which may have gaps. It is right on every row.
pub fn solve(problem: &Problem, work: &mut Work) -> Option<Law> {
    let keys = problem.inputs.first().filter(|_| applies(problem))?.small()?;
    let mut rows: Vec<usize> = (0..keys.len()).filter(|&row| (1 - SMALL..SMALL).contains(&keys[row])).collect();
    rows.sort_by_key(|&row| keys[row]);
    rows.dedup_by_key(|row| keys[*row]);
    // A few stragglers after an evenly spaced table only test the fits.
    let gap = |i: usize| keys[rows[i]] - keys[rows[i - 1]];
    let even = (2..rows.len()).find(|&i| gap(i) != gap(1)).unwrap_or(rows.len());
    let stragglers = rows.split_off(if 3 * even >= 2 * rows.len() { even } else { rows.len() });
    let values = rows.iter().map(|&row| problem.target.get(row).to_int()).collect::<Option<_>>()?;
    let boolean = problem.target.kind == Type::Bool;
    let terms = Terms::new(rows.iter().map(|&row| keys[row]).collect(), values, boolean, problem.reach.max(1.0));
    work.spend(20 * keys.len());

    let tests: Vec<usize> = spread(rows.len(), 8).into_iter().map(|i| rows[i]).chain(stragglers).collect();
    let tests = problem.select(&tests);
    let accept = |law: &Law, work: &mut Work| tests.fits(&sketch::restate(law, problem), work);
    let margin = if problem.depth == 0 { 12.0 } else { 5.0 };
    let fit = Search::new(&terms, work, problem.depth, margin, &accept).run()?;
    Some(sketch::restate(&fit.law, problem)).filter(|law| problem.fits(law, work))
}
