//! Which methods are tried on a statement, and in what order.

use mexlab_form::{Form, Formula, Layout};
use mexlab_lang::{Claim, Program};
use mexlab_model::law::Law;
use mexlab_model::{Budget, Evidence};

use crate::statement::Statement;
use crate::work::{Attempt, Stop, Work};
use crate::{Period, Verdict, induction, law, periods, rows, window};

/// Decides a claim for every row of every size. `lemmas` are laws that may help; none is trusted.
pub fn prove_claim(claim: &Claim, solver: &dyn Evidence, lemmas: &[Law], budget: Budget) -> Verdict {
    decide(&claim.program, solver, lemmas, budget, |layout| match Formula::of_claim(claim, layout) {
        Ok(formula) => Ok(Statement::of_claim(formula)),
        Err(why) => Stop::because(format!("the claim cannot be read as arithmetic: {why}")),
    })
}

/// Decides whether a law gives its column on every row of every size. `lemmas` are the game's other laws.
pub fn prove_law(game: &Program, solver: &dyn Evidence, law: &Law, lemmas: &[Law], budget: Budget) -> Verdict {
    decide(game, solver, lemmas, budget, |layout| law::statement(law, game, layout, 0, "the law".into()))
}

/// The period of a result column of an octal or a finite subtraction game, if `budget.rows` heaps prove one.
pub fn find_period(form: &Form, solver: &dyn Evidence, target: &str, budget: Budget) -> Option<Period> {
    periods::find(form, solver, target, &Work::new(budget))
}

fn decide(
    game: &Program,
    solver: &dyn Evidence,
    lemmas: &[Law],
    budget: Budget,
    goal: impl FnOnce(&Layout) -> Attempt<Statement>,
) -> Verdict {
    let attempt = || {
        let form = Form::for_proofs(game)
            .map_err(|why| Stop::Because(format!("the rules cannot be read as arithmetic: {why}")))?;
        let layout = &rows::given(&form)?.layout;
        let goal = goal(layout)?;
        let lemma = |(law, tag): (&Law, usize)| {
            law::statement(law, game, layout, tag, format!("the law \"{}\"", law.summary())).ok()
        };
        in_turn(&form, solver, &goal, &lemmas.iter().zip(1..).filter_map(lemma).collect::<Vec<_>>(), &Work::new(budget))
    };
    attempt().unwrap_or_else(|stop| Verdict::Undecided { reason: stop.to_string() })
}

/// The first verdict that a method reaches, or else the first method's reason.
fn in_turn(
    form: &Form,
    solver: &dyn Evidence,
    goal: &Statement,
    lemmas: &[Statement],
    work: &Work,
) -> Attempt<Verdict> {
    let mut first_stop = None;
    let mut hints: Vec<&Statement> = [goal].into_iter().chain(lemmas).collect();
    match work.within(2, || periods::decide(form, solver, goal, work)) {
        Some(Err(stop)) => first_stop = Some(stop),
        Some(verdict) => return verdict,
        None => {}
    }
    if let Ok(Some(proof)) = work.within(8, || window::prove(form, goal, work)) {
        return Ok(Verdict::Proved(proof));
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
