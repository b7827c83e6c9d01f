//! The families of laws. A new one is a module and a line in a `FAMILIES` list.

mod integer;
mod structure;

pub use integer::{ENUMERATED_SEQUENCE, partial_laws};
use mexlab_model::Value;
use mexlab_model::law::Law;

use crate::cost::law_bits;
use crate::problem::Problem;
use crate::simplify::simplify;
use crate::work::Work;

/// One way to look for laws.
///
/// The driver calls `search` in rounds with a growing budget (at most about 30 ms, 350 ms and
/// 2.6 s), and again after a counterexample. So do the cheap things first, return as soon as something
/// convincing fits, and stop when the work is out. Families run side by side.
pub struct Family {
    /// Completes "tried: ...".
    pub name: &'static str,
    /// Its share of the work, against the other families that apply. 1 is usual.
    pub weight: f64,
    pub applies: fn(&Problem) -> bool,
    /// A few candidates, with [`Problem::variables`] as their parameters. The caller tests, simplifies
    /// and ranks them, so one that is wrong on a few rows does no harm, and may be shown as a near miss.
    pub search: fn(&Problem, &mut Work) -> Vec<Law>,
}

/// A sub-problem's search ends at a law this short.
const SHORT_BITS: f64 = 75.0;

pub fn applicable(problem: &Problem) -> Vec<&'static Family> {
    let all = [crate::fit::FAMILIES, structure::FAMILIES, integer::FAMILIES].into_iter().flatten();
    all.filter(|family| (family.applies)(problem)).collect()
}

/// The shortest law that the families find for a sub-problem, right on all its rows.
/// Put it into the outer law with [`crate::draft::Draft::embed`].
pub fn solve(problem: &Problem, work: &mut Work) -> Option<Law> {
    let first = (problem.rows() > 0).then(|| problem.target.get(0))?;
    if (1..problem.rows()).all(|row| problem.target.get(row) == first) {
        return Some(problem.law(if let Value::Bool(b) = first { b.into() } else { first.to_int()?.into() }));
    }
    let families = applicable(problem);
    let mut weight_left: f64 = families.iter().map(|family| family.weight).sum();
    let mut best: Option<(f64, Law)> = None;
    for family in families {
        if work.is_out()
            || best.as_ref().is_some_and(|(bits, _)| *bits <= SHORT_BITS || family.name == ENUMERATED_SEQUENCE)
        {
            break;
        }
        for mut law in work.share((family.weight / weight_left).min(1.0), |work| (family.search)(problem, work)) {
            simplify(&mut law);
            let bits = law_bits(&law);
            if best.as_ref().is_none_or(|(least, _)| bits < *least) && problem.fits(&law, work) {
                best = Some((bits, law));
            }
        }
        weight_left -= family.weight;
    }
    best.map(|(_, law)| law)
}
