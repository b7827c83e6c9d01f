//! Runs the fitters on one table, keeps the cheapest fit, and lets a fitter hand down a smaller table.

use mexlab_model::law::{Binary, Expr, Law};
use mexlab_model::{Value, Work};

use super::boundary::Boundary;
use super::evidence::{exceptions, takes_more_than, value_bits};
use super::phrase::VARIABLES;
use super::sketch::{complete, exception_bits, law, with_exceptions};
use super::stepper::Stepper;
use super::terms::Terms;
use super::{FITTERS, Tier};
use crate::cost::law_bits;
use crate::draft::Draft;
use crate::problem::{Problem, Variable, evaluation_work};

/// The whole miner, which gives a law that is right on every row.
type Miner = fn(&Problem, &mut Work) -> Option<Law>;

/// A law that gives every term.
#[derive(Clone, Debug)]
pub struct Fit {
    pub law: Law,
    /// The choices that were made to reach it. A notion that is long to define but the first to try costs little.
    pub bits: f64,
    /// The same values, each from those before it, if that is how the law was found.
    pub stepper: Option<Stepper>,
}

/// The bits by which a whole law, and a fit for a part of one, must beat the lawless codes.
const MARGIN: f64 = 12.0;
const INNER_MARGIN: f64 = 5.0;
const PART_MARGIN: f64 = 3.0;

/// What a closed form is worth, beside a recurrence.
const CLOSED_FORM_BITS: f64 = 12.0;
/// A proposed law is run on so many of the first terms of a sequence, and thrice as many rows of another table.
pub const CHECKED_TERMS: usize = 160;
/// The miner is not asked about a part that lies deeper than this.
const DEEPEST_FOR_MINER: u32 = 2;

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
    miner: Miner,
    /// What [`Terms::is_counting`] says, or else that the table is part of one that does.
    pub is_counting: bool,
    is_unpatched: bool,
}

impl<'a> Search<'a> {
    /// A search with every fitter that suits the table.
    pub fn new(
        terms: &'a Terms,
        work: &'a mut Work,
        depth: u32,
        accept: &'a dyn Fn(&Law, &mut Work) -> bool,
        miner: Miner,
    ) -> Search<'a> {
        let (margin, is_counting) = (if depth == 0 { MARGIN } else { INNER_MARGIN }, terms.is_counting());
        // Small values in several variables are better served by the rest of the miner.
        let tier = match (terms.arity, depth) {
            (2.., _) if !is_counting => Tier::Plain,
            (_, 0) => Tier::Transform,
            _ => Tier::Whole,
        };
        let (bound, best, is_unpatched) = (f64::INFINITY, None, false);
        Search { terms, work, tier, depth, margin, bound, best, accept, miner, is_counting, is_unpatched }
    }

    pub fn run(mut self) -> Option<Fit> {
        if self.terms.len() < 3 {
            return None;
        }
        if (self.terms.arity > 1 || !self.terms.is_whole()) && self.terms.is_constant() {
            let (value, boolean) = (self.terms.plainest(0), self.terms.boolean);
            let body = Expr::number(&value)?;
            self.vouch(value_bits(&value), &[], || law(boolean, |_| body));
            return self.best;
        }
        for &(tier, takes, share, fit) in FITTERS {
            // The plain fitters are quick, and run however little work is left.
            let may_run = tier <= self.tier && (tier == Tier::Plain || !self.work.is_out());
            if may_run && self.wants(0.0) && takes.admits(&self) {
                let mut whole = self.work.fork(share);
                std::mem::swap(self.work, &mut whole);
                fit(&mut self);
                whole.spend(self.work.spent() as usize);
                *self.work = whole;
            }
        }
        self.best
    }

    pub fn bound(&self) -> f64 {
        self.bound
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
        let law = complete(with_exceptions(law(), self.terms, exceptions), self.terms);
        let accepted = (self.accept)(&law, self.work);
        if accepted {
            self.bound = bits;
            self.best = Some(Fit { law, bits, stepper: None });
        }
        accepted
    }

    /// Offers a formula that has been seen to fit only some rows. Those on which it fails become cases of their own.
    pub fn propose(&mut self, bits: f64, build: impl FnOnce(&mut Draft) -> Expr) -> bool {
        if !self.wants(bits) {
            return false;
        }
        let formula = law(false, build);
        // Quotients that leave no remainder need no fractions.
        let mut whole = formula.clone();
        whole.main.body.rewrite(&mut |e| {
            if let Expr::Binary(op @ Binary::Div, ..) = e {
                *op = Binary::ExactDiv;
            }
        });
        (self.terms.is_exact() && whole != formula && self.patch(bits, whole).is_some())
            || self.patch(bits, formula).is_some()
    }

    fn patch(&mut self, bits: f64, formula: Law) -> Option<()> {
        let terms = self.terms;
        let (mut evaluator, mut runs) = (complete(formula.clone(), terms).evaluator(), 0);
        let mut is_right = |row: usize| {
            runs += 1;
            evaluator.eval(&terms.point(row).map(Value::from)[..terms.arity]) == Some(terms.value(row))
        };
        let wrong = if terms.arity == 1 {
            exceptions(terms, |row| row >= CHECKED_TERMS || is_right(row))
        } else {
            let count = terms.len().min(3 * CHECKED_TERMS);
            let is_hopeful = (0..count).rev().step_by(count / 12 + 1).filter(|&row| is_right(row)).nth(1).is_some();
            is_hopeful.then(|| (0..count).filter(|&row| !is_right(row)).collect())
        };
        self.work.spend(4 * evaluation_work(&formula, runs, evaluator.steps()));
        let wrong: Vec<usize> = wrong?;
        self.is_unpatched = wrong.is_empty();
        if terms.arity == 1 {
            return self.offer(bits, &wrong, || formula).then_some(());
        }
        let boundary = Boundary::covering(self, &wrong, bits)?;
        let (rule, mut draft) = (formula.main.body.clone(), Draft::from(complete(formula, terms)));
        let body = boundary.before(rule, terms.arity, &mut draft);
        self.offer(bits + boundary.bits, &[], || draft.finish(body)).then_some(())
    }

    /// Whether the formula that was last proposed needed no exceptions.
    pub fn is_unpatched(&self) -> bool {
        self.is_unpatched
    }

    /// Whether the fit in hand goes from term to term. If so, it now yields to a closed form that is a little longer.
    pub fn reopen_steps(&mut self) -> bool {
        let stepping = self.best.as_ref().filter(|fit| fit.stepper.is_some());
        stepping.map(|fit| self.bound = fit.bits + CLOSED_FORM_BITS).is_some()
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
        if self.tier >= Tier::Whole { Tier::Digits } else { Tier::Plain }
    }

    /// Records how the fit that was just accepted steps from term to term.
    pub fn steps_by(&mut self, stepper: Stepper) {
        if let Some(best) = &mut self.best {
            best.stepper = Some(stepper);
        }
    }

    /// The cheapest fit for another table, as a part of a law whose other parts cost `spent` bits.
    pub fn part(&mut self, terms: &Terms, spent: f64, tier: Tier) -> Option<Fit> {
        self.part_with(terms, spent, tier, 0.6)
    }

    /// The same on this share of the work that is left.
    pub fn part_with(&mut self, terms: &Terms, spent: f64, tier: Tier, share: f64) -> Option<Fit> {
        if !self.wants(spent + 1.0) || !self.work.spend(10 * terms.len()) {
            return None;
        }
        let (bound, depth, miner) = (self.bound - spent, self.depth + 1, self.miner);
        let is_counting = !terms.boolean && self.is_counting && terms.len() <= 8 || terms.is_counting();
        self.work.share(share, |work| {
            let search = Search::new(terms, work, depth, &|_, _| true, miner);
            Search { tier, bound, margin: PART_MARGIN, is_counting, ..search }.run()
        })
    }

    /// A fit for a simpler table by any means: these fitters, or else the rest of the miner.
    pub fn delegate(&mut self, terms: &Terms, spent: f64) -> Option<Fit> {
        if let Some(fit) = self.part_with(terms, spent, self.tier.max(Tier::Whole), 0.8) {
            return Some(fit);
        }
        let values = terms.small().filter(|_| terms.arity > 1 && self.depth < DEEPEST_FOR_MINER)?;
        let cells = |axis: usize| (0..terms.len()).map(|row| terms.point(row)[axis]).collect::<Vec<_>>();
        let is_varying = |&axis: &usize| cells(axis).windows(2).any(|pair| pair[0] != pair[1]);
        let inputs: Vec<_> =
            (0..terms.arity).filter(is_varying).map(|axis| Variable::integers(VARIABLES[axis], cells(axis))).collect();
        let target = if terms.boolean {
            Variable::booleans("a", values.iter().map(|&v| v != 0))
        } else {
            Variable::integers("a", values)
        };
        let at: Vec<Expr> = inputs.iter().map(Variable::expr).collect();
        (at.len() > 1 && self.wants(spent + 25.0)).then_some(())?;
        let problem = Problem { depth: self.depth + 1, miner: self.miner, ..Problem::new(inputs, target) };
        let found = self.work.share(0.6, |work| problem.solve(work))?;
        // Only about half of a law's length is free choices.
        Some(Fit {
            law: complete(law(terms.boolean, |draft| draft.embed(&found, &at)), terms),
            bits: 0.6 * law_bits(&found),
            stepper: None,
        })
    }
}
