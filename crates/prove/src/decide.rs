//! Which methods are tried on a statement, and in what order.

use std::sync::Arc;

use mexlab_form::{Derived, Form, Formula};
use mexlab_lang::{Claim, Program};
use mexlab_model::law::Law;
use mexlab_model::{Budget, Evidence, Table};

use crate::statement::Statement;
use crate::summary::Asserted;
use crate::verdict::{Argument, Conclusion, Domain};
use crate::work::{Attempt, Stop, Work};
use crate::{Assertion, Period, Proof, Verdict, finite, induction, law, periods, rows, summary, window};

/// A game, and what the names in statements about it mean.
#[derive(Clone, Copy)]
pub struct Prover<'a> {
    pub rules: &'a Program,
    /// Solves those same rules.
    pub solver: &'a dyn Evidence,
    pub derived: Derived<'a>,
}

/// The period of a result column of an octal or a finite subtraction game, if `budget.rows` heaps prove one.
pub fn find_period(form: &Form, solver: &dyn Evidence, target: &str, budget: Budget) -> Option<Period> {
    periods::find(form, solver, target, &Work::new(budget))
}

/// A method that is not the likeliest gets one part in so many of the budget, beside it.
const SECOND_METHOD: u64 = 3;

impl<'a> Prover<'a> {
    /// Decides a claim for each row of every size that passes the filter. `lemmas` are laws that may help; none is
    /// trusted.
    pub fn claim(&self, claim: &'a Claim, filter: Option<&'a Claim>, lemmas: &[Law], budget: Budget) -> Verdict {
        let read = |form: &Form, filter| match Formula::of_claim(claim, filter, self.derived, rows::given(form)?) {
            Ok(formula) => Ok(Statement::of_claim(formula)),
            Err(why) => Stop::because(format!("the claim cannot be read as arithmetic: {why}")),
        };
        // The claim may be true without its filter, and it then says more for the induction to lean on.
        let statements = |form: &Form| Ok((read(form, filter)?, filter.and_then(|_| read(form, None).ok())));
        self.decide(
            assertion(claim, filter),
            statements,
            || Ok(Asserted::claim(claim, filter, self.derived)),
            lemmas,
            budget,
        )
    }

    /// Decides whether a law gives its column on every row of every size. `lemmas` are the game's other laws.
    pub fn law(&self, law: &Law, lemmas: &[Law], budget: Budget) -> Verdict {
        let statements = |form: &Form| Ok((law::statement(law, self.derived, form, 0, "the law".into())?, None));
        self.decide(
            Assertion::Law(law.clone().into()),
            statements,
            || Asserted::law(law, self.derived, "the law".into()),
            lemmas,
            budget,
        )
    }

    /// Proves a claim if the table has every row that any size has, and `holds` says so of each one.
    pub fn claim_by_table(
        &self,
        claim: &Claim,
        filter: Option<&Claim>,
        table: &Table,
        holds: impl FnOnce() -> bool,
        budget: Budget,
    ) -> Option<Proof> {
        let (domain, argument) = finite::exhaust(self.rules, self.solver, table, budget)?;
        holds().then(|| self.sealed(domain, assertion(claim, filter), argument))
    }

    /// Proves a law if the table has every row that any size has, and the law gives each one.
    pub fn law_by_table(&self, law: &Law, table: &Table, budget: Budget) -> Option<Proof> {
        let (domain, argument) = finite::exhaust(self.rules, self.solver, table, budget)?;
        finite::obeys(law, table).then(|| self.sealed(domain, Assertion::Law(law.clone().into()), argument))
    }

    fn sealed(&self, domain: Domain, assertion: Assertion, argument: Argument) -> Proof {
        let texts: Vec<&str> = self.rules.sources.iter().map(|source| source.text.as_str()).collect();
        Proof { rules: texts.join("\n").into(), domain, assertion, argument }
    }

    /// `statements` gives the goal for automata, and perhaps a stronger statement to try as a hint.
    fn decide(
        &self,
        assertion: Assertion,
        statements: impl Fn(&Form) -> Attempt<(Statement, Option<Statement>)>,
        asserted: impl Fn() -> Attempt<Asserted<'a>>,
        lemmas: &[Law],
        budget: Budget,
    ) -> Verdict {
        let named = |law: &Law| format!("the law \"{}\"", law.summary());
        let by_summary = |budget| {
            let lemmas: Vec<Asserted> =
                lemmas.iter().filter_map(|law| Asserted::law(law, self.derived, named(law)).ok()).collect();
            let verdict = summary::decide(self.rules, self.solver, &asserted()?, &lemmas, &Work::new(budget))?;
            Ok(verdict.map(|(argument, covered)| self.sealed(Domain::Covered(covered), assertion.clone(), argument)))
        };
        let by_automata = |form: &Form, goal: &Statement, stronger: Option<Statement>| {
            let lemma = |(law, tag): (&Law, usize)| law::statement(law, self.derived, form, tag, named(law)).ok();
            let hints: Vec<Statement> = stronger.into_iter().chain(lemmas.iter().zip(1..).filter_map(lemma)).collect();
            let verdict = in_turn(form, self.solver, goal, &hints, &Work::new(budget))?;
            Ok(verdict.map(|argument| self.sealed(Domain::Rows(Arc::new(form.clone())), assertion.clone(), argument)))
        };
        let form = Form::for_proofs(self.rules)
            .map_err(|why| Stop::Because(format!("the rules cannot be read as arithmetic: {why}")));
        let aside = Budget { work: budget.work / SECOND_METHOD, ..budget };
        let attempt: Attempt<Verdict> = match form.and_then(|form| Ok((statements(&form)?, form))) {
            Ok(((goal, stronger), form)) if goal.any(&mut summary::divides_by_a_parameter) => {
                by_summary(aside).or_else(|_: Stop| by_automata(&form, &goal, stronger))
            }
            Ok(((goal, stronger), form)) => {
                by_automata(&form, &goal, stronger).or_else(|stop: Stop| by_summary(aside).map_err(|_| stop))
            }
            Err(stop) => by_summary(budget).map_err(|own| if self.has_sequences(budget) { own } else { stop }),
        };
        attempt.unwrap_or_else(|stop| Verdict::Undecided { reason: stop.to_string() })
    }

    fn has_sequences(&self, budget: Budget) -> bool {
        let table = self.solver.table(Budget { rows: 1, ..budget });
        table.is_ok_and(|table| !table.is_empty() && table.position(0).iter().any(|part| part.to_int().is_none()))
    }
}

fn assertion(claim: &Claim, filter: Option<&Claim>) -> Assertion {
    let text = |claim: &Claim| {
        let span = claim.program.function(claim.function).span;
        claim.program.sources[span.source as usize].text.clone()
    };
    Assertion::Claim { text: text(claim), filter: filter.map(text) }
}

/// The first verdict that a method reaches, or else the first method's reason.
fn in_turn(
    form: &Form,
    solver: &dyn Evidence,
    goal: &Statement,
    lemmas: &[Statement],
    work: &Work,
) -> Attempt<Conclusion> {
    let mut first_stop = None;
    let mut hints: Vec<&Statement> = [goal].into_iter().chain(lemmas).collect();
    match work.within(2, || periods::decide(form, solver, goal, work)) {
        Some(Err(stop)) => first_stop = Some(stop),
        Some(verdict) => return verdict,
        None => {}
    }
    if let Ok(Some(argument)) = work.within(8, || window::prove(form, goal, work)) {
        return Ok(Verdict::Proved(argument));
    }
    while !hints.is_empty() {
        let hint = hints.remove(0);
        match work.within(if hints.is_empty() { 1 } else { 2 }, || induction::decide(form, solver, goal, hint, work)) {
            Err(stop) => first_stop = first_stop.or(Some(stop)),
            verdict => return verdict,
        }
    }
    Err(first_stop.unwrap_or(Stop::Work))
}
