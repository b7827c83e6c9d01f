//! The laws that say who wins, and the positions at which they may be used.

use mexlab_analysis::Domain;
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::law::{Evaluator, Law};
use mexlab_model::{Budget, Value};
use mexlab_prove::RowSet;
use mexlab_tablegen::Outcome;

use super::Position;
use crate::engine::Playable;
use crate::engine::discover::{Discovery, Entry};

pub struct Laws {
    /// The strongest law alone, or those for `win` and `draw`.
    columns: Vec<(Entry, Evaluator)>,
    rows: Option<RowSet>,
    /// What the rows of the table have in common. It matters only where `rows` cannot say.
    domain: Domain,
}

impl Laws {
    /// `None` if no law says who wins.
    pub fn of(discovery: &Discovery, game: &Playable, budget: Budget) -> Option<Laws> {
        let table = &discovery.seen.whole;
        let find = |name: &str| {
            // After `start`, a law is about rows that are no positions.
            let law = discovery.laws().find(|law| law.target == name && game.info().start.is_none())?;
            Some((discovery.entries.iter().find(|entry| entry.target() == name)?.clone(), law.evaluator()))
        };
        let outcome = || [WIN, DRAW].into_iter().filter(|name| table.find(name).is_some()).map(find).collect();
        let columns: Vec<(Entry, Evaluator)> =
            find(SG).or_else(|| find(SCORE)).map(|law| vec![law]).or_else(outcome)?;
        let rows = match &columns.first()?.0.proof {
            Some(proof) => Some(proof.rows(budget)),
            None => game.code().map(|code| RowSet::of(code.program(), budget)),
        };
        Some(Laws { columns, rows, domain: Domain::of(table) })
    }

    pub fn entries(self) -> Vec<Entry> {
        self.columns.into_iter().map(|(entry, _)| entry).collect()
    }

    pub fn first(&self) -> Option<&Law> {
        self.columns.first()?.0.law()
    }

    pub fn are_proved(&self) -> bool {
        self.columns.iter().all(|(entry, _)| entry.proof.is_some())
    }

    /// A proof is quoted only for what is certainly one of its rows.
    fn cover(&self, position: &[Value]) -> bool {
        let is_row = self.rows.as_ref().and_then(|rows| rows.contains(position));
        match self.columns.iter().any(|(entry, _)| entry.proof.is_some()) {
            true => is_row == Some(true),
            false => is_row != Some(false) && self.domain.admits(position),
        }
    }

    /// Why they give no answer for this sum, if that is plain at once.
    pub fn shortfall(&self, sum: &[Position]) -> Option<&'static str> {
        let is_covered = sum.iter().any(|position| self.cover(position));
        (!is_covered).then_some("it is not among the rows for which the law holds; widen `positions` to take it in")
    }

    pub fn outcome(&mut self, position: &[Value]) -> Option<Outcome> {
        self.cover(position).then_some(())?;
        let mut outcome = Outcome::default();
        for (entry, evaluator) in &mut self.columns {
            let value = evaluator.eval(position)?.to_i64()?;
            match entry.target() {
                SG => (outcome.sg, outcome.win) = (Some(value), value != 0),
                SCORE => (outcome.score, outcome.win, outcome.draw) = (Some(value), value > 0, value == 0),
                WIN => outcome.win = value != 0,
                _ => outcome.draw = value != 0,
            }
        }
        Some(outcome)
    }
}
