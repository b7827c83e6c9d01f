//! Games that split a heap in two.
//!
//! Most nimbers that a heap could have are ruled out for a whole block of heaps at once, by
//! [`witnesses`]. What that leaves open is settled heap by heap with a vectorised search.

mod block;
mod classes;
mod findings;
mod lists;
mod marks;
mod period;
mod row;
mod samples;
mod search;
mod shared;
mod solver;
mod witnesses;

use std::sync::atomic::AtomicUsize;

use mexlab_form::{Binary, Octal, Term, Var};

use super::Frame;
use super::formula::{Formula, Output};
use super::straight::Straight;

pub(super) struct Splits {
    formula: Formula,
    pairs: Vec<Pair>,
    others: Vec<Other>,
    faults: Output,
    /// The most that a move takes, if the game is octal.
    octal_take: Option<usize>,
    /// The least heap that was filled by copying a period, or else `usize::MAX`.
    pub first_copied: AtomicUsize,
}

/// The splits of `n - take` whose smaller part is `low`, `low + stride`, ... up to `high`.
struct Pair {
    take: Output,
    low: Output,
    high: Output,
    stride: usize,
}

/// Any other run of moves, with the first heap and the step of each component.
struct Other {
    count: Output,
    components: Vec<(Output, i64)>,
}

impl Splits {
    pub fn of(frame: &Frame, runs: &[Straight], octal: impl FnOnce() -> Option<Octal>) -> Option<Splits> {
        let (&[axis], true) = (&frame.moving[..], frame.is_nimber) else { return None };
        let (heap, mut formula) = (Var(axis as u32), Formula::default());
        let (mut pairs, mut others) = (Vec::new(), Vec::new());
        for run in runs {
            let steps: Vec<i64> = run.step.iter().map(|step| step[axis]).collect();
            let total = run.start.iter().fold(Term::from(0), |total, component| &total + &component[axis]);
            let take = &Term::from(heap) - &total;
            if !matches!(steps[..], [1, -1] | [-1, 1] | [2, -2] | [-2, 2]) || take.mentions(heap) {
                let components = run.start.iter().map(|component| formula.term(&component[axis])).zip(steps).collect();
                others.push(Other { count: formula.term(&run.count), components });
                continue;
            }
            // Either part may be the smaller one. With a stride of 1, the two cases join up in the middle.
            let (rising, stride) = (&run.start[usize::from(steps[0] < 0)][axis], steps[0].abs());
            let last = rising + &(&run.count - 1) * stride;
            let spans = match stride {
                1 => vec![(rising.binary(Binary::Min, &total - &last), last.binary(Binary::Min, &total - rising))],
                _ => vec![(&total - &last, &total - rising), (rising.clone(), last)],
            };
            for (low, high) in spans {
                let high =
                    run.count.above(0).choose(high.binary(Binary::Min, total.binary(Binary::FloorDiv, 2)), &low - 1);
                let [take, low, high] = [&take, &low, &high].map(|term| formula.term(term));
                pairs.push(Pair { take, low, high, stride: stride as usize });
            }
        }
        (!pairs.is_empty()).then_some(())?;
        let faults = formula.cond(&frame.faults);
        let octal_take = octal().map(|octal| octal.digits.len() - 1);
        Some(Splits { formula, pairs, others, faults, octal_take, first_copied: usize::MAX.into() })
    }
}
