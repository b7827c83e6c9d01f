//! Who wins a sum of partisan positions, and by which moves: by search where it reaches, and by the laws beyond.

use std::collections::HashSet;

use mexlab_analysis::Domain;
use mexlab_model::column::{OUTCOME, VALUE};
use mexlab_model::law::Evaluator;
use mexlab_model::{Budget, Error, ErrorKind, Options, Result, Side, Value, packed};
use mexlab_partisan::{Calculator, Dyadic, Game, Outcome};

use crate::engine::discover::{Entry, Request, discover};
use crate::engine::given::{Given, Sum};
use crate::engine::{Effort, Playable, Subject};

/// Play is followed for at most this many moves.
const LONGEST_LINE: usize = 1000;
/// Beyond the search, listing the moves of a position may take this many steps. Only the first moves are then tried.
const STEPS_TO_LIST: u64 = 200_000;
/// So many moves are looked at even if the search has used up the time.
const FIRST_MOVES: usize = 256;
/// Shares of the time: for the search from the given sum, for finding a law, and for each position that the law
/// does not cover.
const SEARCH_SHARE: f64 = 0.2;
const LAW_SHARE: f64 = 0.5;
const GAP_SHARE: f64 = 0.001;

pub struct Advice {
    pub outcome: Outcome,
    /// With its temperature. `None` where only the outcome is within reach.
    pub value: Option<(Value, Dyadic)>,
    /// Left's, then Right's.
    pub starts: [Start; 2],
    /// The law behind the answer, if the search did not reach.
    pub law: Option<Entry>,
}

/// What a player can do who moves first.
pub struct Start {
    pub can_move: bool,
    /// The sums that the winning moves leave, the best first. It may lack some, or all, unless it `is_whole`.
    pub winning: Moves,
    /// Best play from here, which is whole if it reaches the end.
    pub line: Option<Moves>,
}

#[derive(Default)]
pub struct Moves {
    pub sums: Vec<Sum>,
    pub is_whole: bool,
}

/// A search is certain, so a law has its say only where the search does not reach.
pub fn advise(subject: &Subject, given: &Given, with_line: bool, effort: Effort) -> Result<Advice> {
    let (game, sum) = (subject.rules("move")?, &given.sum);
    let calculator = Calculator::watched(game.solver.values(), |_| match effort.is_over() {
        true => Err(Error::budget("adding the values ran out of time; --time allows more")),
        false => Ok(()),
    });
    let budget = effort.budget(SEARCH_SHARE, 0);
    let mut judge = Judge { game, calculator, effort, budget, law: None, has_values: true };
    let beyond = |cause: &str| {
        Error::limit(format!("the position is beyond the search, and {cause}")).with_note("--time allows more of both.")
    };
    let mut outcome = judge.assess(sum)?;
    if outcome.is_none() {
        let law = Law::find(subject, given, effort.part(LAW_SHARE))?;
        // The table that the law came from may hold the position.
        judge.budget = effort.budget(GAP_SHARE, 0);
        outcome = judge.assess(sum)?;
        if outcome.is_none() {
            judge.law = Some(law.ok_or_else(|| beyond("no law was found that settles it"))?);
            outcome = judge.assess(sum)?;
        }
    }
    let outcome = outcome.ok_or_else(|| beyond("it is unlike the rows on which the law was tested"))?;
    let value = judge.value(sum)?.and_then(|value| {
        let temperature = judge.calculator.thermograph(value).ok()?.temperature().clone();
        Some((game.solver.values().cell(value).ok()?, temperature))
    });
    let mut start = |side| {
        let moves = judge.moves(side, sum)?;
        let (can_move, winning) = (!moves.sums.is_empty() || !moves.is_whole, judge.winning(side, moves)?);
        let is_refuted = if winning.sums.is_empty() {
            winning.is_whole && outcome.wins_first(side)
        } else {
            !outcome.wins_first(side)
        };
        if is_refuted {
            return Err(beyond("the moves from it refute the law that fits the table"));
        }
        Ok(Start { can_move, winning, line: with_line.then(|| judge.line(side, sum)).transpose()? })
    };
    let starts = [start(Side::Left)?, start(Side::Right)?];
    Ok(Advice { outcome, value, starts, law: judge.law.map(|law| law.entry) })
}

/// `None` for an answer that is out of reach.
fn reached<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if matches!(error.kind(), ErrorKind::Budget | ErrorKind::Limit) => Ok(None),
        answer => answer.map(Some),
    }
}

/// The law for `value`, or else that for `outcome`.
struct Law {
    entry: Entry,
    evaluator: Evaluator,
    domain: Domain,
    /// With `start`, a law knows only rows: those that were given, with their positions.
    starts: Option<Vec<(Vec<u8>, Vec<Value>)>>,
}

impl Law {
    fn find(subject: &Subject, given: &Given, effort: Effort) -> Result<Option<Law>> {
        let target = (given.sum.len() > 1).then_some(VALUE);
        let discovery = discover(subject, Request { target, ..Request::default() }, effort)?;
        let rows = if given.are_rows { &given.parts[..] } else { &[] };
        let has_start = subject.game().is_some_and(|game| game.info().start.is_some());
        Ok(discovery.laws().next().and_then(|law| {
            Some(Law {
                entry: discovery.entries.iter().find(|entry| entry.target() == law.target)?.clone(),
                evaluator: law.evaluator(),
                domain: Domain::of(&discovery.seen.whole),
                starts: has_start.then(|| given.sum.iter().cloned().zip(rows.iter().cloned()).collect()),
            })
        }))
    }

    fn cell(&mut self, column: &str, position: &[u8]) -> Option<Value> {
        let row = match &self.starts {
            Some(starts) => starts.iter().find(|(start, _)| start == position)?.1.clone(),
            None => packed::unpack(position, &[]),
        };
        (self.entry.target() == column && self.domain.admits(&row)).then(|| self.evaluator.eval(&row))?
    }
}

struct Judge<'a> {
    game: &'a Playable,
    calculator: Calculator<'a>,
    effort: Effort,
    budget: Budget,
    law: Option<Law>,
    /// Whether the value of the given sum is within reach. If not, no other value is tried.
    has_values: bool,
}

impl Judge<'_> {
    /// The outcome of the given sum.
    fn assess(&mut self, sum: &Sum) -> Result<Option<Outcome>> {
        self.has_values = true;
        self.has_values = self.value(sum)?.is_some();
        self.outcome(sum)
    }

    fn value(&mut self, sum: &Sum) -> Result<Option<Game>> {
        let mut values = Vec::new();
        for position in sum.iter().filter(|_| self.has_values) {
            let value = match self.law.as_mut().and_then(|law| law.cell(VALUE, position)) {
                Some(cell) => self.calculator.read_cell(&cell),
                None => self.game.solver.partisan_value(std::slice::from_ref(position), self.budget),
            };
            let Some(value) = reached(value)? else { break };
            values.push(value);
        }
        if values.len() < sum.len() { Ok(None) } else { reached(self.calculator.sum(values)) }
    }

    fn outcome(&mut self, sum: &Sum) -> Result<Option<Outcome>> {
        if let Some(value) = self.value(sum)? {
            return reached(self.calculator.outcome(value));
        }
        let [position] = &sum[..] else { return Ok(None) };
        match self.law.as_mut().and_then(|law| law.cell(OUTCOME, position)) {
            Some(cell) => Ok(Outcome::from_cell(&cell)),
            None => reached(self.game.solver.partisan_outcome(sum, self.budget)),
        }
    }

    /// The different sums that a player can leave.
    fn moves(&self, side: Side, sum: &Sum) -> Result<Moves> {
        let (mut worker, mut options) = (self.game.game.worker(), Options::default());
        if self.law.is_some() {
            worker.cap_steps(STEPS_TO_LIST);
        }
        let (mut moves, mut seen) = (Moves { sums: Vec::new(), is_whole: true }, HashSet::new());
        for (index, position) in sum.iter().enumerate() {
            moves.is_whole &= reached(worker.options_of(side, position, &mut options))?.is_some();
            for (_, components) in options.iter() {
                let left: Sum = components.map(|component| options.component(component).to_vec()).collect();
                let after = [&sum[..index], &left, &sum[index + 1..]].concat();
                let mut unordered = after.clone();
                unordered.sort_unstable();
                moves.sums.extend(seen.insert(unordered).then_some(after));
            }
        }
        Ok(moves)
    }

    /// Those of the moves that win, with the one first that leads to the best stop.
    fn winning(&mut self, side: Side, moves: Moves) -> Result<Moves> {
        let (mut winning, mut is_whole) = (Vec::new(), moves.is_whole);
        for (index, after) in moves.sums.into_iter().enumerate() {
            let outcome = if index >= FIRST_MOVES && self.effort.is_over() { None } else { self.outcome(&after)? };
            is_whole &= outcome.is_some();
            if outcome.is_some_and(|outcome| !outcome.wins_first(side.other())) {
                let stop = self.value(&after)?.map(|value| self.game.solver.values().stop(value, side.other()));
                winning.push((stop.map(|stop| if side == Side::Left { -stop } else { stop.clone() }), after));
            }
        }
        winning.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Moves { sums: winning.into_iter().map(|(_, after)| after).collect(), is_whole })
    }

    /// The winner makes winning moves, and the loser the first move that there is.
    fn line(&mut self, mut side: Side, sum: &Sum) -> Result<Moves> {
        let mut line = Moves::default();
        while line.sums.len() < LONGEST_LINE && !self.effort.is_over() {
            let sum = line.sums.last().unwrap_or(sum);
            let (moves, Some(outcome)) = (self.moves(side, sum)?, self.outcome(sum)?) else { break };
            line.is_whole = moves.is_whole && moves.sums.is_empty();
            let moves = if outcome.wins_first(side) { self.winning(side, moves)? } else { moves };
            let Some(next) = moves.sums.into_iter().next() else { break };
            line.sums.push(next);
            side = side.other();
        }
        Ok(line)
    }
}
