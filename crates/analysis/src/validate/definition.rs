//! A test that needs no table: the law's value at a position must follow from its values one move on.

mod partisan;

use mexlab_model::law::{Evaluator, Law};
use mexlab_model::{ErrorKind, GameInfo, Genre, Options, Play, Value, Work, Worker, column, packed};

use crate::oracle::Oracle;

/// The steps that the rules may take to list the moves of one position. With more, only those listed are used.
const MOST_STEPS: u64 = 100_000;
/// An option that is no row, such as one with the other player to move, is looked through so many moves deep.
const DEEPEST: u32 = 3;
/// The test is first tried on so many rows, where it must agree with the table.
const TRIAL_ROWS: usize = 48;
/// The work of unpacking an option and evaluating the law there, apart from the law's loops.
const WORK_FOR_OPTION: usize = 250;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Grundy,
    Outcome,
    Score,
    Partisan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Agrees,
    Contradicts,
    /// The position has too many moves, or the rules or the law fail there.
    Unknown,
}

pub struct Definition<'a> {
    oracle: &'a Oracle<'a>,
    info: &'a GameInfo,
    worker: Box<dyn Worker + 'a>,
    kind: Kind,
    law: &'a Law,
    evaluator: Evaluator,
    booleans: Vec<bool>,
}

impl<'a> Definition<'a> {
    /// `None` unless the target has a definition by one move, and the law obeys it on the table. It need not,
    /// if the moves leave the rows.
    pub fn of(oracle: &'a Oracle<'a>, law: &'a Law, work: &mut Work) -> Option<Definition<'a>> {
        let (game, ranked) = (oracle.evidence.rules()?, &oracle.ranked);
        let info = game.info();
        let has_draws = ranked.table.find(column::DRAW).is_some() && info.play != Play::Scoring;
        let kind = match law.target.as_str() {
            _ if info.start.is_some() || law.modulus.is_some() => return None,
            column::VALUE | column::OUTCOME if info.genre == Genre::Partisan => Kind::Partisan,
            _ if info.genre != Genre::Impartial => return None,
            column::SG => Kind::Grundy,
            column::WIN if info.play != Play::Scoring && !has_draws => Kind::Outcome,
            column::SCORE => Kind::Score,
            _ => return None,
        };
        let booleans = ranked.position(0).iter().map(|part| matches!(part, Value::Bool(_))).collect();
        let mut worker = game.worker();
        worker.cap_steps(MOST_STEPS);
        let evaluator = law.evaluator().within(super::FAR_STEPS);
        let mut definition = Definition { oracle, info, worker, kind, law, evaluator, booleans };
        // Small rows have few moves, so most of the trials are there.
        let rank = |trial: usize| (ranked.len() as f64).powf(trial as f64 / TRIAL_ROWS as f64) as usize - 1;
        let tests: Vec<Test> =
            (0..TRIAL_ROWS).map(|trial| definition.test(&ranked.position(rank(trial)), work)).collect();
        (tests.contains(&Test::Agrees) && !tests.contains(&Test::Contradicts)).then_some(definition)
    }

    pub fn test(&mut self, position: &[Value], work: &mut Work) -> Test {
        if self.kind == Kind::Partisan {
            let agrees = self.agrees_as_partisan(position, work);
            return agrees.map_or(Test::Unknown, |agrees| if agrees { Test::Agrees } else { Test::Contradicts });
        }
        let Some(claimed) = self.predicted(position) else { return Test::Unknown };
        let Some((options, is_whole)) = self.options(position, DEEPEST, work) else { return Test::Unknown };
        let is_contradicted = match self.kind {
            Kind::Grundy => options.contains(&claimed),
            _ => options.iter().any(|&option| option > claimed),
        };
        // A move to a loss proves a win, however many other moves there are.
        let is_witnessed = self.kind == Kind::Outcome && claimed == 1 && options.contains(&1);
        match is_whole.then(|| self.combine(position, options)).flatten() {
            _ if is_contradicted => Test::Contradicts,
            Some(value) if value != claimed => Test::Contradicts,
            None if !is_witnessed => Test::Unknown,
            _ => Test::Agrees,
        }
    }

    fn predicted(&mut self, position: &[Value]) -> Option<i64> {
        self.evaluator.eval(&self.oracle.arguments(self.law, position)?)?.to_i64()
    }

    /// The law's word where it should hold, and otherwise that of the definition.
    fn value(&mut self, position: &[Value], depth: u32, work: &mut Work) -> Option<i64> {
        let before = self.evaluator.effort();
        let predicted = self.oracle.frontier().admits(position).then(|| self.predicted(position)).flatten();
        work.spend(WORK_FOR_OPTION + 40 * (self.evaluator.effort() - before) as usize).then_some(())?;
        predicted.or_else(|| match self.options(position, depth.checked_sub(1)?, work)? {
            (options, true) => self.combine(position, options),
            (_, false) => None,
        })
    }

    /// What each move is worth to the mover, and whether those are all the moves.
    fn options(&mut self, position: &[Value], depth: u32, work: &mut Work) -> Option<(Vec<i64>, bool)> {
        let (mut options, before) = (Options::default(), self.worker.steps());
        let listed = self.worker.options(&packed::pack(position).ok()?, &mut options);
        work.spend(5 * (self.worker.steps() - before) as usize);
        let mut is_whole =
            listed.map(|()| true).or_else(|e| if e.kind() == ErrorKind::Budget { Ok(false) } else { Err(e) }).ok()?;
        let mut worths = Vec::new();
        // Of a list that was cut short, a sample tells nearly as much.
        let step = if is_whole { 1 } else { options.moves.len() / 256 + 1 };
        for (gain, components) in options.iter().step_by(step) {
            let values: Vec<_> =
                components.map(|index| packed::unpack(options.component(index), &self.booleans)).collect();
            let worth = match (self.kind, &values[..]) {
                (Kind::Grundy, parts) => {
                    parts.iter().try_fold(0, |sum, part| Some(sum ^ self.value(part, depth, work)?))
                }
                (Kind::Outcome, []) if !self.info.has_ending => Some(i64::from(self.info.play == Play::Normal)),
                (Kind::Outcome, [only]) => self.value(only, depth, work).map(|wins| 1 - wins),
                (Kind::Score, [only]) => self.value(only, depth, work).and_then(|score| gain.checked_sub(score)),
                _ => None,
            };
            is_whole &= worth.is_some();
            worths.extend(worth);
            if work.is_out() || self.kind == Kind::Outcome && worth == Some(1) {
                return Some((worths, !work.is_out()));
            }
        }
        Some((worths, is_whole))
    }

    fn combine(&mut self, position: &[Value], mut options: Vec<i64>) -> Option<i64> {
        if self.kind == Kind::Grundy {
            options.sort_unstable();
            options.dedup();
            return Some(options.iter().zip(0..).take_while(|&(&value, index)| value == index).count() as i64);
        }
        options.into_iter().max().or_else(|| match (self.kind, self.info.has_ending) {
            (Kind::Score, true) => self.worker.ending(&packed::pack(position).ok()?).ok(),
            (_, true) => self.worker.ending(&packed::pack(position).ok()?).ok().map(|result| i64::from(result > 0)),
            (_, false) => Some(i64::from(self.info.play == Play::Misere)),
        })
    }
}
