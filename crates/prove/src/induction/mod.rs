//! Induction over the positions of a game, decided by automata.

mod arena;
mod argument;
mod descent;
mod settle;
mod step;

use mexlab_form::{Form, Term, Unary};
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::{Evidence, Play};

pub(crate) use arena::Arena;

use crate::Verdict;
use crate::automata::{Dfa, Machine};
use crate::judge::{Finding, Judge};
use crate::logic::{Graph, numeration_for};
use crate::statement::Statement;
use crate::verdict::{Argument, Conclusion};
use crate::work::{Attempt, Stop, Work};
use argument::Grounds;
use settle::{Order, Settler, column, grows_slowly};
use step::{Kind, Scale};

/// How often a guess is corrected at its least unconfirmed position, and a true table extended by a step.
const CORRECTIONS: usize = 6;
const EXTENSIONS: usize = 3;
/// How many ranks are tried where play may not end.
const RANKS: usize = 4;

/// Decides `goal` with the values that `hint` gives. The goal may be its own hint.
pub(crate) fn decide(
    form: &Form,
    solver: &dyn Evidence,
    goal: &Statement,
    hint: &Statement,
    work: &Work,
) -> Attempt<Conclusion> {
    let numeration =
        numeration_for(|test| hint.any(test) || goal.any(test) || form.moves.iter().any(|family| family.any(test)));
    let mut arena = Arena::new(Machine { numeration, work }, form, goal)?;
    arena.logic.define(&hint.definitions);
    let mut reason = None;
    for (kind, order) in plans(&mut arena, goal, hint)? {
        let scale = arena.scale(kind);
        match (Settler { arena: &mut arena, scale, order, solver }).decide(goal, hint) {
            Err(Stop::Because(why)) => reason = reason.or(Some(why)),
            decided => return decided,
        }
    }
    Stop::because(arena.with_doubt(reason.unwrap_or_default()))
}

/// What sort of table to look for, and what makes it true.
fn plans(arena: &mut Arena, goal: &Statement, hint: &Statement) -> Attempt<Vec<(Kind, Order)>> {
    let (form, splits) = (arena.form, arena.splits());
    let has_grundy = form.play == Play::Normal && form.ending.is_none();
    let needs_one_component = form.play == Play::Scoring || form.ending.is_some();
    if (splits && !has_grundy) || (needs_one_component && arena.moves.iter().any(|moves| moves.components.len() != 1)) {
        return Stop::because("moves split the game, and sums have a theory only under normal play");
    }
    if (goal.reads(SG) && !has_grundy) || (goal.reads(SCORE) && form.play != Play::Scoring) {
        return Stop::because("the game has no such result column");
    }
    match arena.descent()? {
        Ok(measures) => {
            let mut kinds = Vec::new();
            if form.play == Play::Scoring {
                kinds.push(Kind::Score);
            } else if has_grundy && hint.reads(SG) {
                kinds.push(if grows_slowly(arena, hint) { Kind::SlowGrundy } else { Kind::Grundy });
            }
            kinds.extend((form.play != Play::Scoring && !splits).then_some(Kind::Outcome));
            if kinds.is_empty() {
                return Stop::because("moves split the game, so the induction needs a law for sg");
            }
            Ok(kinds.into_iter().map(|kind| (kind, Order::Descent(measures.clone()))).collect())
        }
        Err(position) if splits || form.play == Play::Scoring || goal.reads(SG) => {
            Stop::because(arena.with_doubt(format!("no measure was found that shows that play from {position} ends")))
        }
        Err(_) => {
            let natural =
                |rank: Term| if arena.logic.bounds(&rank).at_least(0) { rank } else { rank.unary(Unary::Abs) };
            Ok(arena
                .measures()
                .into_iter()
                .take(RANKS)
                .map(|rank| (Kind::Outcome, Order::Rank(natural(rank))))
                .collect())
        }
    }
}

impl Settler<'_, '_> {
    fn decide(&mut self, goal: &Statement, hint: &Statement) -> Attempt<Conclusion> {
        let (mut guess, mut reason) = (self.guess(hint)?, None);
        for correction in 0..CORRECTIONS {
            let mended = self.mend(&guess)?;
            let is_whole = mended.unconfirmed.is_empty();
            let mut truth = if is_whole { mended.table.clone() } else { self.confirmed_part(&mended)? };
            let mut grounds = Grounds { hint, is_whole, computed: mended.changed || correction > 0, draws: false };
            if reason.is_none() {
                let failing = self.arena.example(&mended.unconfirmed)?;
                reason =
                    failing.map(|position| format!("the induction on {} does not go through at {position}", hint.name));
            }
            let (mut extensions, mut grew) = (0, false);
            loop {
                match self.judge(goal, &truth)? {
                    Finding::Holds => return self.argument(goal, &truth, &grounds).map(|lines| self.proved(lines)),
                    Finding::Fails(position, results) => {
                        return Ok(Verdict::Refuted { position, results, argument: self.refutation(&grounds) });
                    }
                    Finding::Open(why) => reason = reason.or(Some(why)),
                }
                extensions += 1;
                let more = match extensions {
                    _ if self.arena.logic.beyond.is_some() && extensions > 1 => None,
                    ..=EXTENSIONS => self.extended(&truth)?,
                    _ => None,
                };
                let more = match more {
                    None if matches!(self.order, Order::Rank(_)) && !grounds.draws => {
                        grounds.draws = true;
                        self.beyond_cycles(&truth, &mended.unconfirmed)?
                    }
                    more => more,
                };
                let Some(more) = more else { break };
                (truth, grounds.computed, grew) = (more, true, true);
            }
            // Where terms are beyond automata, a failed step is seldom the guess's fault.
            if is_whole || !grew || self.arena.logic.beyond.is_some() {
                break;
            }
            guess = self.overlay(&truth, &mended.table)?;
        }
        Stop::because(reason.unwrap_or_default())
    }

    /// More true outcomes where play may not end: a closed set of draws, or what the solver finds at the first doubts.
    fn beyond_cycles(&mut self, truth: &Dfa, doubts: &Dfa) -> Attempt<Option<Dfa>> {
        if let Some(more) = self.with_draws(truth)? {
            return Ok(Some(more));
        }
        let machine = self.arena.machine();
        let first = machine.members(doubts, &self.arena.logic.tracks(self.arena.parts()), 8)?;
        let solved = self.probed(first.points)?;
        if machine.without(&solved, truth)?.is_empty() { Ok(None) } else { machine.or(truth, &solved).map(Some) }
    }

    fn judge(&mut self, goal: &Statement, truth: &Dfa) -> Attempt<Finding> {
        let (arena, kind) = (&mut *self.arena, self.scale.kind);
        let searches = arena.machine().without(&arena.rows.may, &arena.covered(&self.scale, truth)?)?.is_empty();
        let graph = Graph { arguments: arena.parts().to_vec(), value: self.scale.value, set: truth.clone().into() };
        let function = arena.logic.function(&graph, Scale::bounds(kind))?;
        // What the track holds is put in afterwards, so that the columns need no borrow of the logic.
        let meaning = arena.meaning(&self.scale, self.scale.value);
        let columns = |name: &str, position: &[Term]| {
            column(
                kind,
                name,
                position,
                &meaning.substitute(&[(graph.value, Term::apply(function.clone(), position.to_vec()))]),
            )
        };
        let names: &[&str] = match (kind, &self.order, &arena.form.ending) {
            (Kind::Score, ..) => &[SCORE, WIN, DRAW],
            (_, Order::Descent(_), None) if arena.form.play == Play::Normal => &[SG, WIN],
            (_, Order::Descent(_), None) => &[WIN],
            _ => &[WIN, DRAW],
        };

        Judge { logic: &mut arena.logic, rows: &arena.rows, columns: &columns, names, searches }.judge(goal)
    }

    fn proved(&self, argument: Vec<String>) -> Conclusion {
        let method = format!("induction, decided by automata in {}", self.arena.machine().numeration);
        Verdict::Proved(Argument::new(method, argument))
    }
}
