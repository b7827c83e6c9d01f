//! The families of laws. A new one is a module and a line in a `FAMILIES` list.

mod sequence;
mod structure;

use mexlab_model::law::Law;
pub use sequence::periodic_law;

use crate::cost::law_bits;
use crate::problem::Problem;
use crate::work::Work;

/// One way to look for laws.
///
/// The driver calls `search` in rounds with a growing budget (about 20 ms, 200 ms and 2 s for a weight
/// of 1), and again after a counterexample. So do the cheap things first, return as soon as something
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

pub fn applicable(problem: &Problem) -> Vec<&'static Family> {
    [sequence::FAMILIES, structure::FAMILIES].into_iter().flatten().filter(|family| (family.applies)(problem)).collect()
}

/// The shortest law that any family finds for a sub-problem, right on all its rows.
/// Put it into the outer law with [`crate::draft::Draft::embed`].
pub fn solve(problem: &Problem, work: &mut Work) -> Option<Law> {
    let families = applicable(problem);
    let mut weight_left: f64 = families.iter().map(|family| family.weight).sum();
    let mut laws = Vec::new();
    for family in families {
        laws.extend(work.share((family.weight / weight_left).min(1.0), |work| (family.search)(problem, work)));
        weight_left -= family.weight;
    }
    laws.sort_by(|a, b| law_bits(a).total_cmp(&law_bits(b)));
    laws.into_iter().find(|law| problem.fits(law, work))
}

/// Conditions, each with a law that is right on every row that meets it. The widest come first.
pub fn partial_laws(_problem: &Problem, _work: &mut Work) -> Vec<(Law, Law)> {
    Vec::new()
}
