//! Runs the fitters on one table, keeps the cheapest fit, and lets a fitter hand down a smaller table.

use mexlab_model::law::Law;

use super::evidence::takes_more_than;
use super::sketch::{exception_bits, with_exceptions};
use super::stepper::Stepper;
use super::terms::Terms;
use super::{FITTERS, Tier};
use mexlab_model::Work;

/// A law of `n` that gives every term.
#[derive(Clone, Debug)]
pub struct Fit {
    pub law: Law,
    /// The choices that were made to reach it. A notion that is long to define but the first to try costs little.
    pub bits: f64,
    /// The same values, each from those before it, if that is how the law was found.
    pub stepper: Option<Stepper>,
}

/// The bits by which a fit for a part of a law must beat the lawless codes. The whole has its own margin.
const PART_MARGIN: f64 = 3.0;

/// The factor by which any fit must beat them, since they waste a share of their bits on learning.
const COMPRESSION: f64 = 1.55;

pub struct Search<'a> {
    pub terms: &'a Terms,
    pub work: &'a mut Work,
    /// The highest tier of fitters that may run.
    pub tier: Tier,
    /// How many fitters and families have handed this table down.
    pub depth: u32,
    margin: f64,
    /// A fit must be cheaper than this: the best so far, or what the caller can afford.
    bound: f64,
    best: Option<Fit>,
    /// A last test, on rows that the fitters do not see.
    accept: &'a dyn Fn(&Law, &mut Work) -> bool,
}

impl<'a> Search<'a> {
    /// A search with every fitter, for a fit that beats the lawless codes by `margin` bits.
    pub fn new(
        terms: &'a Terms,
        work: &'a mut Work,
        depth: u32,
        margin: f64,
        accept: &'a dyn Fn(&Law, &mut Work) -> bool,
    ) -> Search<'a> {
        Search { terms, work, tier: Tier::Whole, depth, margin, bound: f64::INFINITY, best: None, accept }
    }

    pub fn run(mut self) -> Option<Fit> {
        if self.terms.len() < 3 {
            return None;
        }
        for fitter in FITTERS {
            // The plain fitters are quick, and run however little work is left.
            if self.wants(0.0) && fitter.tier <= self.tier && (fitter.tier == Tier::Plain || !self.work.is_out()) {
                (fitter.fit)(&mut self);
            }
        }
        self.best
    }

    /// Whether a fit of this cost would be the best so far.
    pub fn wants(&self, bits: f64) -> bool {
        bits < self.bound
    }

    /// Offers a law that is right but for the `exceptions`. It must beat the lawless codes.
    pub fn offer(&mut self, bits: f64, exceptions: &[usize], law: impl FnOnce() -> Law) -> bool {
        let total = bits + exception_bits(self.terms, exceptions);
        // The unseen rows will add to the evidence, or else refute the law.
        let needed = (COMPRESSION * total).max(total + self.margin) / self.terms.reach.min(1.2);
        self.wants(total) && takes_more_than(self.terms, needed) && self.vouch(bits, exceptions, law)
    }

    /// Offers a law whose fitter has weighed the evidence itself, since the lawless codes would learn it too.
    pub fn vouch(&mut self, bits: f64, exceptions: &[usize], law: impl FnOnce() -> Law) -> bool {
        let bits = bits + exception_bits(self.terms, exceptions);
        if !self.wants(bits) {
            return false;
        }
        let law = with_exceptions(law(), self.terms, exceptions);
        let accepted = (self.accept)(&law, self.work);
        if accepted {
            self.bound = bits;
            self.best = Some(Fit { law, bits, stepper: None });
        }
        accepted
    }

    /// Whether some fit is in hand.
    pub fn has_fit(&self) -> bool {
        self.best.is_some()
    }

    /// Ends the search, since no other law could be plainer than the one that was just accepted.
    pub fn close(&mut self) {
        self.bound = 0.0;
    }

    /// The tier just below this search's own.
    pub fn tier_below(&self) -> Tier {
        if self.tier == Tier::Whole { Tier::Digits } else { Tier::Plain }
    }

    /// Records how the fit that was just accepted steps from term to term.
    pub fn steps_by(&mut self, stepper: Stepper) {
        if let Some(best) = &mut self.best {
            best.stepper = Some(stepper);
        }
    }

    /// The cheapest fit for another table, as a part of a law whose other parts cost `spent` bits.
    pub fn part(&mut self, terms: &Terms, spent: f64, tier: Tier) -> Option<Fit> {
        if !self.wants(spent + 1.0) || !self.work.spend(10 * terms.len()) {
            return None;
        }
        let (bound, depth) = (self.bound - spent, self.depth + 1);
        self.work.share(0.6, |work| {
            Search { tier, bound, ..Search::new(terms, work, depth, PART_MARGIN, &|_, _| true) }.run()
        })
    }
}
