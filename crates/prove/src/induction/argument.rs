//! The induction in words.

use mexlab_form::{Binary, Node, Term};
use mexlab_model::{Play, counted};

use super::Arena;
use super::settle::{Order, Settler};
use super::step::Kind;
use crate::automata::Dfa;
use crate::statement::Statement;
use crate::work::Attempt;

/// How a true table came about.
pub(super) struct Grounds<'a> {
    pub hint: &'a Statement,
    /// Whether all of the mended guess was confirmed.
    pub is_whole: bool,
    /// Whether some values come from the rules alone.
    pub computed: bool,
    pub draws: bool,
}

impl Arena<'_> {
    /// Adds the operation that automata could not follow, if there was one, and its line in the rules.
    pub(super) fn with_doubt(&self, reason: String) -> String {
        let Some(term) = &self.logic.beyond else { return reason };
        let same_sort = |other: &Term| match (term.node(), other.node()) {
            // A power is read through its number of digits.
            (Node::Binary(Binary::DigitCount, _, base), Node::Binary(Binary::Pow, own, _)) => base == own,
            (Node::Binary(a, _, x), Node::Binary(b, _, y)) => a == b && x.as_const() == y.as_const(),
            (Node::Unary(a, _), Node::Unary(b, _)) => a == b,
            _ => false,
        };
        let mut found = None;
        let family = self
            .form
            .moves
            .iter()
            .find(|family| family.any(&mut |other| same_sort(other) && found.replace(other.clone()).is_none()));
        let shown = found.as_ref().unwrap_or(term).show(&self.form.parameters);
        let place = family.map(|family| format!(" (for the move on line {})", family.line)).unwrap_or_default();
        format!(
            "`{shown}`{place} is beyond the arithmetic that automata decide in {}, and {reason}",
            self.machine().numeration
        )
    }
}

impl Settler<'_, '_> {
    fn why_play_ends(&self) -> String {
        let show = |measure: &Term| measure.show(&self.arena.form.parameters);
        let in_parts = if self.arena.splits() { " in every component that it leaves" } else { "" };
        match &self.order {
            Order::Descent(measures) => match &measures[..] {
                [] => "Play ends: no move leaves a position.".to_owned(),
                [measure] => {
                    format!("Play ends: each move lowers {}{in_parts}, and that is bounded below.", show(measure))
                }
                _ => {
                    let all = measures.iter().map(show).collect::<Vec<_>>().join(", ");
                    format!(
                        "Play ends: each move lowers ({all}) in dictionary order{in_parts}, and each is bounded below."
                    )
                }
            },
            Order::Rank(rank) => format!(
                "Play need not end, but won games do: the winner can always lower {}, and the loser cannot raise it.",
                show(rank)
            ),
        }
    }

    fn condition(&self) -> &'static str {
        let form = self.arena.form;
        match self.scale.kind {
            Kind::Outcome if form.ending.is_some() || matches!(self.order, Order::Rank(_)) => {
                "a win has a move to a loss, a loss has only moves to wins, a draw has a move to a draw and none to a \
                 loss, and a position with no move has the result that the rules give"
            }
            Kind::Outcome if form.play == Play::Misere => {
                "a position loses exactly when it has a move and none reaches a losing position"
            }
            Kind::Outcome => "a position loses exactly when no move reaches a losing one",
            Kind::Grundy | Kind::SlowGrundy if self.arena.splits() => {
                "no move keeps the value, and some move reaches each smaller one, where components add by xor"
            }
            Kind::Grundy | Kind::SlowGrundy => "no move keeps the value, and some move reaches each smaller one",
            Kind::Score => "some move has gain - score(next) equal to the score, and none has more",
        }
    }

    pub(super) fn argument(&self, goal: &Statement, truth: &Dfa, grounds: &Grounds) -> Attempt<Vec<String>> {
        let (machine, hint) = (self.arena.machine(), &grounds.hint.name);
        let what = match self.scale.kind {
            Kind::Outcome => "outcomes",
            Kind::Grundy | Kind::SlowGrundy => "Grundy values",
            Kind::Score => "scores",
        };
        let off_rows = machine.without(&self.arena.covered(&self.scale, truth)?, &self.arena.rows.may)?;
        let reach = match self.arena.example(&off_rows)? {
            Some(position) => format!(" They cover positions beyond the rows too, such as {position}."),
            None => String::new(),
        };
        let rest = if grounds.computed { ", with the rest worked out from the rules," } else { "" };
        let automaton = format!("an automaton of {} in {}", counted(truth.states(), "state"), machine.numeration);
        let follows = if *hint == goal.name { "holds" } else { "follows from them" };
        Ok(vec![
            self.why_play_ends(),
            format!("The {what} that {hint} gives{rest} form {automaton}.{reach}"),
            format!("For all of these positions at once, the automata show that {}.", self.condition()),
            format!("By induction these are the true {what}, and {} {follows} on every row.", goal.name),
        ])
    }

    pub(super) fn refutation(&self, grounds: &Grounds) -> Vec<String> {
        let (hint, numeration) = (&grounds.hint.name, self.arena.machine().numeration);
        let proved = match grounds.is_whole {
            true => format!("Induction, decided by automata in {numeration}, proves the values that {hint} gives."),
            false => {
                format!("Induction, decided by automata in {numeration}, proves {hint} below its first failing step.")
            }
        };
        let last = match (grounds.draws, grounds.is_whole) {
            (true, _) => "The results here follow from those, and from the positions where play never ends.",
            (_, true) => "The results here are among those values.",
            _ => "The results here follow from those by the rules.",
        };
        vec![self.why_play_ends(), proved, last.to_owned()]
    }
}
