//! Games whose moves from `n` reach exactly the heaps from some `low(n)` up to `n - 1`, where `low`
//! rises by 0 or 1 at each heap.
//!
//! The heaps from `low(n)` to `n` then hold each value from 0 to `n - low(n)` once. So `sg(n)` is the
//! new value `n - low(n)` where the window grows, and the value that drops out, `sg(low(n - 1))`,
//! where it slides. No automaton holds such values, but statements follow from the recurrence.

use mexlab_form::{Binary, Body, Bounds, Cond, CondNode, Form, Node, Term, Var};
use mexlab_model::Play;
use mexlab_model::column::{SG, WIN};

use crate::automata::{Machine, Numeration};
use crate::logic::{Graph, Logic, unknown};
use crate::rows::{Rows, hazards};
use crate::statement::Statement;
use crate::verdict::Argument;
use crate::work::{Attempt, Work};

const HEAP: Var = Var(0);
/// Each value that automata cannot follow takes a track.
const MOST_OPAQUE: usize = 8;

fn sg(heap: &Term) -> Term {
    Term::apply(SG, vec![heap.clone()])
}

/// `None` if the game is of another sort, or the recurrence does not give the statement.
pub(crate) fn prove(form: &Form, goal: &Statement, work: &Work) -> Attempt<Option<Argument>> {
    let is_plain = form.play == Play::Normal && form.ending.is_none() && form.parameters.len() == 1;
    if !is_plain || !goal.reads(SG) || form.moves.iter().any(|family| family.components.len() != 1) {
        return Ok(None);
    }
    let mut logic = Logic::new(Machine { numeration: Numeration::Base(2), work }, &[Bounds::upwards(0)]);
    let Some(low) = lowest_move(&mut logic, form)? else { return Ok(None) };
    let rows = Rows::new(&mut logic, form)?;
    let goal = goal.with(&|name, position| (name == WIN).then(|| sg(&position[0]).differs(0).indicator()), 0);
    logic.define(&goal.definitions);
    let runs = !&Cond::any_of(hazards(&mut logic, &goal.faults, &[]).into_iter().map(|(when, _)| when));
    let Some(first) = logic.least(&rows.may, &HEAP.into())?.filter(|_| rows.outside.is_empty()) else {
        return Ok(None);
    };
    let low = |heap: &Term| Term::apply(low.clone(), vec![heap.clone()]);
    for from in [Term::from(0), first.into()] {
        let (step, hypothesis) = induction_step(&goal, &from, &low(&(&Term::from(HEAP) - 1)));
        let wanted = from.at_most(HEAP).implies(&(&runs & &step));
        if follows(&mut logic, &wanted, &hypothesis, &low)? {
            return Ok(Some(proof(&form.parameters[0], &goal.name)));
        }
    }
    Ok(None)
}

/// The name of the function `low`, if the game is of this sort.
fn lowest_move(logic: &mut Logic, form: &Form) -> Attempt<Option<std::sync::Arc<str>>> {
    let (machine, heap) = (logic.machine, Term::from(HEAP));
    let (after, other) = (logic.fresh(Bounds::default()), logic.fresh(Bounds::default()));
    let reaches = |family: &mexlab_form::Family| {
        logic.some(family.binders.clone(), &family.guard & &family.components[0][0].equals(after))
    };
    let is_move = Cond::any_of(form.moves.iter().map(reaches).collect::<Vec<_>>());
    let failing = Cond::any_of(hazards(logic, &form.faults, &form.moves).into_iter().map(|(when, _)| when));
    let window = logic.may(&(&is_move | &heap.equals(after)))?;
    let lower = logic.renamed(&window, &[after], &[other])?;
    let lower = logic.such_that(&lower, &Term::from(other).below(after))?;
    let set = machine.without(&window, &machine.exists(other, lower)?)?.into();
    let name = logic.function(&Graph { arguments: vec![HEAP], value: after, set }, Bounds::default())?;
    let low = |heap: Term| Term::apply(name.clone(), vec![heap]);
    let rise = &low(&heap + 1) - low(heap.clone());
    let shape = [
        low(0.into()).equals(0),
        rise.at_least(0),
        rise.at_most(1),
        is_move.iff(&(&low(heap.clone()).at_most(after) & &heap.above(after))),
        !&failing,
    ];
    for condition in shape {
        if !logic.may(&!&condition)?.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(name))
}

/// What strong induction on the heap must show, and what it may assume about the heap `earlier`.
fn induction_step(goal: &Statement, from: &Term, earlier: &Term) -> (Cond, Cond) {
    let heap = Term::from(HEAP);
    let is_earlier = |other: &Term| &other.at_least(from) & &other.below(&heap);
    for definition in &goal.definitions {
        let (Body::Value(body), &[parameter]) = (&definition.body, &definition.parameters[..]) else { continue };
        if goal.holds == sg(&heap).equals(Term::apply(definition.name.clone(), vec![heap.clone()])) {
            // On earlier heaps the recursive function ends, and is `sg`.
            let body = body.substitute(&[(parameter, heap.clone())]).replace(&mut |term| match term.node() {
                Node::Apply(name, at) if *name == definition.name => {
                    Some(is_earlier(&at[0]).choose(sg(&at[0]), unknown(at)))
                }
                _ => None,
            });
            return (sg(&heap).equals(body), true.into());
        }
    }
    let is_formula = matches!(goal.holds.node(), CondNode::Zero(_)) && goal.calls.is_empty();
    let hypothesis =
        (&heap.at_least(1) & &is_earlier(earlier)).implies(&goal.holds.substitute(&[(HEAP, earlier.clone())]));
    (goal.holds.clone(), if is_formula { hypothesis } else { true.into() })
}

/// The values of `sg`, and the numbers shifted by a power of two, in a condition.
fn opaque_terms(logic: &Logic, cond: &Cond) -> Vec<Term> {
    let mut found: Vec<Term> = Vec::new();
    cond.any(&mut |term| {
        let is_opaque = match term.node() {
            Node::Apply(name, _) => &**name == SG,
            Node::Binary(Binary::FloorDiv, _, by) => by.as_const().is_none() && logic.is_place(by),
            _ => false,
        };
        found.extend((is_opaque && !found.contains(term)).then(|| term.clone()));
        false
    });
    found
}

/// What is true of one opaque term.
fn facts(term: &Term) -> Cond {
    match term.node() {
        Node::Apply(_, at) => &at[0].equals(0).implies(&term.equals(0)) & &at[0].at_least(0).implies(&term.at_least(0)),
        Node::Binary(_, n, by) => {
            let short =
                [1, 2, 4].map(|small| by.equals(small).implies(&term.equals(n.binary(Binary::FloorDiv, small))));
            Cond::all(short.into_iter().chain([(&n.at_least(0) & &n.below(by)).implies(&term.equals(0))]))
        }
        _ => true.into(),
    }
}

/// When two opaque terms are certainly equal.
fn agree(a: &Term, b: &Term) -> Cond {
    match (a.node(), b.node()) {
        (Node::Apply(_, x), Node::Apply(_, y)) => x[0].equals(&y[0]),
        (Node::Binary(_, m, p), Node::Binary(_, n, q)) => &m.binary(Binary::FloorDiv, 2).equals(n) & &p.equals(q * 2),
        _ => false.into(),
    }
}

/// Whether `wanted` follows from the hypothesis and one use of the recurrence at each heap that it reads.
fn follows(logic: &mut Logic, wanted: &Cond, hypothesis: &Cond, low: &dyn Fn(&Term) -> Term) -> Attempt<bool> {
    let mut premises = vec![!wanted, hypothesis.clone()];
    for term in opaque_terms(logic, wanted) {
        let Node::Apply(_, at) = term.node() else { continue };
        let (here, before) = (low(&at[0]), low(&(&at[0] - 1)));
        premises
            .push(at[0].at_least(1).implies(&term.equals(here.equals(&before).choose(&at[0] - &here, sg(&before)))));
    }
    let terms = opaque_terms(logic, &Cond::all(premises.clone()));
    if terms.len() > MOST_OPAQUE {
        return Ok(false);
    }
    for a in &terms {
        premises.push(facts(a));
        premises.extend(terms.iter().filter(|&b| b != a).map(|b| agree(a, b).implies(&a.equals(b))));
    }
    let vars: Vec<Var> = terms.iter().map(|term| logic.fresh(logic.bounds(term))).collect();
    let mut named = |term: &Term| Some(vars[terms.iter().position(|known| known == term)?].into());
    Ok(logic.may(&Cond::all(premises).replace(&mut named))?.is_empty())
}

fn proof(n: &str, goal: &str) -> Argument {
    let argument = vec![
        format!("Play ends: each move lowers {n}, and that is bounded below."),
        format!(
            "Automata in base 2 show that the moves reach exactly the heaps from some low({n}) to {n} - 1, and that low \
             rises by 0 or 1 from each heap to the next."
        ),
        format!("By induction, the heaps from low({n}) to {n} hold each Grundy value from 0 to {n} - low({n}) once."),
        format!("So sg({n}) = {n} - low({n}) where low stays, and sg({n}) = sg(low({n} - 1)) where it rises."),
        format!("Automata show that {goal} follows from that recurrence on every row."),
    ];
    Argument::new("induction on a sliding window of moves", argument)
}
