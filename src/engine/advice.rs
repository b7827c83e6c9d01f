//! Who wins from a position and how: by search where it reaches, and by the game's laws beyond.

use std::collections::HashSet;

use mexlab_analysis::Domain;
use mexlab_model::law::Evaluator;
use mexlab_model::{Budget, Error, ErrorKind, Options, Play, Result, Value, packed};
use mexlab_tablegen::Outcome;

use super::discover::{Discovery, Entry, Request, discover};
use super::{Effort, Playable, Subject};

/// Play is followed for at most this many moves.
const LONGEST_LINE: usize = 1000;
/// Beyond the search, a part larger than this is taken to have too many moves to list.
const LARGEST_LISTED: u64 = 1_000_000;

pub type Position = Vec<Value>;

#[derive(Clone, Debug)]
pub struct Move {
    /// The sum after the move.
    pub after: Vec<Position>,
    pub gain: i64,
}

pub struct Advice {
    pub outcome: Outcome,
    /// The best first. From a lost position, all moves. `None` if no best move could be named.
    pub best: Option<Vec<Move>>,
    /// Best play from here, and whether it reaches the end.
    pub line: Option<(Vec<Move>, bool)>,
    /// The laws behind the answer, if the search did not reach.
    pub laws: Vec<Entry>,
}

pub fn advise(subject: &Subject, sum: &[Position], with_line: bool, effort: Effort) -> Result<Advice> {
    let game = subject.rules("move")?;
    if game.info().start.is_some() {
        return Err(Error::input("move takes positions, and the rows of this game go through `start`"));
    }
    let first_row = subject.see(effort.budget(0.001, 0))?.whole.position(0);
    let booleans = first_row.iter().map(|part| matches!(part, Value::Bool(_))).collect();
    let mut judge = Judge { game, booleans, budget: effort.budget(0.03, 1 << 24), laws: None };
    // A short search, then the laws, and only then a long search.
    let mut outcome = judge.outcome(sum)?;
    let mut cause = "";
    if outcome.is_none() {
        let laws = Laws::of(&discover(subject, Request::default(), effort.part(0.7))?);
        cause = laws.shortfall(sum);
        (judge.laws, judge.budget) = (Some(laws), effort.budget(0.001, 1 << 16));
        outcome = judge.outcome(sum)?;
    }
    let outcome = match outcome {
        Some(outcome) => outcome,
        None => {
            (judge.laws, judge.budget) = (None, effort.budget(0.25, 1 << 24));
            let beyond =
                |error| Error::limit(format!("the position is beyond the search, and {cause}")).with_note(error);
            game.solver
                .outcome(sum, judge.budget)
                .map_err(|error| if is_out_of_reach(&error) { beyond(error) } else { error })?
        }
    };
    let best = judge.best(sum, outcome)?;
    let line = with_line.then(|| judge.line(sum, effort)).transpose()?;
    let laws = judge.laws.into_iter().flat_map(|laws| laws.columns).map(|(entry, _)| entry).collect();
    Ok(Advice { outcome, best, line, laws })
}

fn is_out_of_reach(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Budget | ErrorKind::Limit)
}

struct Laws {
    /// The strongest law alone, or those for `win` and `draw`.
    columns: Vec<(Entry, Evaluator)>,
    domain: Domain,
}

impl Laws {
    fn of(discovery: &Discovery) -> Laws {
        let table = &discovery.seen.whole;
        let find = |name: &str| {
            let law = discovery.laws().find(|law| law.target == name)?;
            Some((discovery.entries.iter().find(|entry| entry.target() == name)?.clone(), law.evaluator()))
        };
        let outcome = || ["win", "draw"].into_iter().filter(|name| table.find(name).is_some()).map(find).collect();
        let columns = find("sg").or_else(|| find("score")).map(|law| vec![law]).or_else(outcome).unwrap_or_default();
        Laws { columns, domain: Domain::of(table) }
    }

    /// Why they give no answer for this sum, if they give none.
    fn shortfall(&self, sum: &[Position]) -> &'static str {
        if self.columns.is_empty() {
            "no law was found that says who wins"
        } else if sum.iter().all(|position| self.domain.admits(position)) {
            "the laws that were found do not settle it"
        } else {
            "it is unlike the rows on which the law was tested"
        }
    }

    fn outcome(&mut self, position: &[Value]) -> Option<Outcome> {
        (!self.columns.is_empty() && self.domain.admits(position)).then_some(())?;
        let mut outcome = Outcome::default();
        for (entry, evaluator) in &mut self.columns {
            let value = evaluator.eval(position)?.to_i64()?;
            match entry.target() {
                "sg" => (outcome.sg, outcome.win) = (Some(value), value != 0),
                "score" => (outcome.score, outcome.win, outcome.draw) = (Some(value), value > 0, value == 0),
                "win" => outcome.win = value != 0,
                _ => outcome.draw = value != 0,
            }
        }
        Some(outcome)
    }
}

struct Judge<'a> {
    game: &'a Playable,
    booleans: Vec<bool>,
    budget: Budget,
    laws: Option<Laws>,
}

impl Judge<'_> {
    /// `None` if neither the search nor a law can say.
    fn outcome(&mut self, sum: &[Position]) -> Result<Option<Outcome>> {
        if let Some(laws) = &mut self.laws {
            if let [position] = sum {
                if let Some(outcome) = laws.outcome(position) {
                    return Ok(Some(outcome));
                }
            } else if !sum.is_empty() && self.game.info().play == Play::Normal {
                let mut total = Some(0);
                for position in sum {
                    let sg = self.outcome(std::slice::from_ref(position))?.and_then(|outcome| outcome.sg);
                    total = total.zip(sg).map(|(a, b)| a ^ b);
                }
                return Ok(total.map(|sg| Outcome { win: sg != 0, sg: Some(sg), ..Outcome::default() }));
            }
        }
        match self.game.solver.outcome(sum, self.budget) {
            Err(error) if is_out_of_reach(&error) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The moves that keep the outcome.
    fn best(&mut self, sum: &[Position], outcome: Outcome) -> Result<Option<Vec<Move>>> {
        let (mut ranked, mut seen, mut is_complete) = (Vec::new(), HashSet::new(), true);
        for component in 0..sum.len() {
            let (moves, all) = self.moves(sum, component, outcome)?;
            is_complete &= all;
            for candidate in
                moves.into_iter().filter(|candidate| seen.insert((candidate.gain, candidate.after.clone())))
            {
                // A lost position needs no search beyond the table: every move loses.
                let is_lost = self.laws.is_some() && !outcome.win && !outcome.draw && outcome.score.is_none();
                let next = if is_lost { Some(Outcome::default()) } else { self.outcome(&candidate.after)? };
                let Some(next) = next else {
                    is_complete = false;
                    continue;
                };
                let distance = i128::from(next.distance.unwrap_or(0));
                let rank = match (outcome.score.zip(next.score), outcome.win, outcome.draw) {
                    (Some((best, reply)), ..) => {
                        (i128::from(candidate.gain) - i128::from(reply) == i128::from(best)).then_some(0)
                    }
                    (None, true, _) => (!next.win && !next.draw).then_some(distance),
                    (None, _, true) => next.draw.then_some(0),
                    (None, false, false) => Some(-distance),
                };
                ranked.extend(rank.map(|rank| (rank, candidate)));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let is_known = !ranked.is_empty() || (is_complete && seen.is_empty());
        Ok(is_known.then(|| ranked.into_iter().map(|(_, best)| best).collect()))
    }

    /// The moves in one component, and whether they are all of them.
    fn moves(&mut self, sum: &[Position], component: usize, outcome: Outcome) -> Result<(Vec<Move>, bool)> {
        let make = |gain, leaves: Vec<Position>| Move {
            gain,
            after: [&sum[..component], &leaves, &sum[component + 1..]].concat(),
        };
        let numbers: Option<Vec<i64>> = sum[component].iter().map(Value::to_i64).collect();
        if let Some(numbers) = numbers.filter(|numbers| numbers.iter().any(|n| n.unsigned_abs() > LARGEST_LISTED))
            && let (Some(form), Some(laws)) = (&self.game.form, &mut self.laws)
            && let Some(own) = laws.outcome(&sum[component])
            && let Some(law) = laws.columns[0].0.law()
        {
            let wanted = outcome.sg.zip(own.sg).map(|(total, own)| total ^ own).or(outcome.score).unwrap_or(0);
            let budget = Budget { work: self.budget.work * 200, ..self.budget };
            if let Some((gain, leaves)) = mexlab_prove::find_move(form, law, &numbers, wanted, budget) {
                let leaves = leaves.into_iter().map(|parts| parts.into_iter().map(Value::from).collect()).collect();
                return Ok((vec![make(gain, leaves)], false));
            }
        }
        let mut options = Options::default();
        match self.game.game.worker().options(&packed::pack(&sum[component])?, &mut options) {
            Err(error) if self.laws.is_some() && error.kind() == ErrorKind::Limit => return Ok((Vec::new(), false)),
            listed => listed?,
        }
        let leaves = |parts: std::ops::Range<usize>| {
            parts.map(|part| packed::unpack(options.component(part), &self.booleans)).collect()
        };
        let most = if self.laws.is_some() { LARGEST_LISTED as usize } else { usize::MAX };
        Ok((
            options.iter().take(most).map(|(gain, parts)| make(gain, leaves(parts))).collect(),
            options.moves.len() <= most,
        ))
    }

    fn line(&mut self, sum: &[Position], effort: Effort) -> Result<(Vec<Move>, bool)> {
        let (mut line, mut sum, mut seen) = (Vec::new(), sum.to_vec(), HashSet::new());
        while line.len() < LONGEST_LINE && !effort.is_over() && seen.insert(sum.clone()) {
            let Some(outcome) = self.outcome(&sum)? else { break };
            let Some(best) = self.best(&sum, outcome)? else { break };
            let Some(next) = best.into_iter().next() else { return Ok((line, true)) };
            sum.clone_from(&next.after);
            line.push(next);
        }
        Ok((line, false))
    }
}
