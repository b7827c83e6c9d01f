//! Who wins from a position and how: by search where it reaches, and by the game's laws beyond.

mod judge;
mod laws;

use mexlab_model::{Budget, Error, Result, Value, packed};
use mexlab_tablegen::Outcome;

use super::discover::{Entry, Request, discover};
use super::given::Given;
use super::{Effort, Subject};
use judge::Judge;
pub use judge::is_out_of_reach;
use laws::Laws;

/// Rows that one search may hold.
const SEARCH_ROWS: usize = 1 << 24;

pub type Position = Vec<Value>;

#[derive(Clone, Debug)]
pub struct Move {
    /// The sum after the move.
    pub after: Vec<Position>,
    pub gain: i64,
}

pub struct Advice {
    /// The positions that are played, which `start` may have made from the rows that were given.
    pub sum: Vec<Position>,
    pub outcome: Outcome,
    /// The best first. From a lost position, all moves. `None` if no best move could be named.
    pub best: Option<Vec<Move>>,
    /// Best play from here, and whether it reaches the end.
    pub line: Option<(Vec<Move>, bool)>,
    /// The laws behind the answer, if the search did not reach.
    pub laws: Vec<Entry>,
}

pub fn advise(subject: &Subject, given: &Given, with_line: bool, effort: Effort) -> Result<Advice> {
    let game = subject.rules("move")?;
    let is_played = game.info().start.is_none() || !given.are_rows;
    let sum = &match is_played {
        true => given.parts.clone(),
        false => given.sum.iter().map(|position| packed::unpack(position, &[])).collect(),
    };
    let booleans = sum.iter().take(1).flatten().map(|part| matches!(part, Value::Bool(_))).collect();
    let like = given.sum.iter().max_by_key(|position| position.len()).cloned().unwrap_or_default();
    let mut judge = Judge::new(game, booleans, like, effort.budget(0.03, SEARCH_ROWS));
    let outcome = match judge.known(sum)? {
        Some(outcome) => outcome,
        None => beyond_the_search(subject, &mut judge, sum, effort)?,
    };
    let best = judge.best(sum, outcome)?;
    let line = with_line.then(|| judge.line(sum, effort)).transpose()?;
    Ok(Advice { sum: sum.clone(), outcome, best, line, laws: judge.laws.map(Laws::entries).unwrap_or_default() })
}

/// Tries what is certain before what is only tested: a proved law, a look ahead into the table that the search for
/// laws has left, a long search, and last a law that the moves from here do not refute.
fn beyond_the_search(subject: &Subject, judge: &mut Judge, sum: &[Position], effort: Effort) -> Result<Outcome> {
    let discovery = match discover(subject, Request::default(), effort.part(0.6)) {
        Err(error) if is_out_of_reach(&error) => None,
        discovery => Some(discovery?),
    };
    // These steps are short, so they are made even if the search for laws was late.
    let short = Budget { deadline: None, ..effort.budget(0.1, SEARCH_ROWS) };
    let mut laws = discovery.and_then(|discovery| Laws::of(&discovery, judge.game, short));
    let mut cause = laws.as_ref().map_or(Some("no law was found that says who wins"), |laws| laws.shortfall(sum));
    if cause.is_none() && laws.as_ref().is_some_and(Laws::are_proved) {
        judge.consult(laws, short);
        match judge.outcome(sum)? {
            Some(outcome) => return Ok(outcome),
            None => laws = judge.laws.take(),
        }
    }
    judge.consult(None, short);
    if let Some(outcome) = judge.look_ahead(sum)? {
        return Ok(outcome);
    }
    let long = effort.budget(0.2, SEARCH_ROWS);
    let limit = match judge.search(sum, long) {
        Err(error) if is_out_of_reach(&error) => error,
        outcome => {
            *judge = Judge::new(judge.game, judge.booleans.clone(), judge.like.clone(), long);
            return outcome;
        }
    };
    if cause.is_none() {
        judge.consult(laws, short);
        match (judge.refutes_laws(sum)?, judge.outcome(sum)?) {
            (false, Some(outcome)) => return Ok(outcome),
            (false, None) => {}
            (true, _) => cause = Some("the moves from it refute the law that fits the table"),
        }
    }
    let cause = cause.unwrap_or("the laws that were found do not settle it");
    Err(Error::limit(format!("the position is beyond the search, and {cause}")).with_note(limit))
}
