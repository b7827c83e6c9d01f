//! Outcomes and best moves from what the solver and the laws know, and from looking a few moves ahead.

use std::collections::HashSet;

use mexlab_model::{Budget, Error, ErrorKind, Options, Play, Result, Value, Work, packed};
use mexlab_tablegen::Outcome;

use super::laws::Laws;
use super::{Move, Position};
use crate::engine::{Effort, Playable};

/// Play is followed for at most this many moves.
const LONGEST_LINE: usize = 1000;
/// Beyond the search, a part larger than this is taken to have too many moves to list.
const LARGEST_LISTED: u64 = 1_000_000;
/// Beyond the search, the steps that listing one position's moves may take.
const LISTING_STEPS: u64 = 20 * LARGEST_LISTED;
/// What the solver gets for a position that is only glanced at: enough to look it up, or to play out a few moves.
const GLANCE_WORK: u64 = 200_000;
/// What it costs to handle one move here.
const MOVE_WORK: usize = 200;
/// A look ahead goes at most so many moves deep.
const DEEPEST_LOOK: usize = 64;
/// Play may leave the rows of a law for so many moves, as after a pass, and still be judged by it.
const DETOUR: usize = 2;
/// A law is tested at so many positions along a line of play.
const TESTED_LINE: usize = 40;

/// Play that climbs past 64 bits is no mistake in the rules, and another move may still decide the position.
pub fn is_out_of_reach(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Budget | ErrorKind::Limit) || error.message().starts_with("integer overflow")
}

pub struct Judge<'a> {
    pub game: &'a Playable,
    pub booleans: Vec<bool>,
    /// A packed position, which shows where the frozensets are.
    pub like: Vec<u8>,
    pub laws: Option<Laws>,
    /// For each question to the solver.
    budget: Budget,
    /// For all looking ahead.
    work: Work,
    /// How far ahead to look where nothing is known.
    depth: usize,
    is_beyond_the_search: bool,
}

impl<'a> Judge<'a> {
    pub fn new(game: &'a Playable, booleans: Vec<bool>, like: Vec<u8>, budget: Budget) -> Judge<'a> {
        Judge {
            game,
            booleans,
            like,
            laws: None,
            budget,
            work: Work::unlimited(),
            depth: 0,
            is_beyond_the_search: false,
        }
    }

    /// From now on the solver is only glanced at, and these laws are believed.
    pub fn consult(&mut self, laws: Option<Laws>, budget: Budget) {
        self.depth = if laws.is_some() { DETOUR } else { 0 };
        (self.laws, self.work, self.is_beyond_the_search) = (laws, budget.into(), true);
        self.budget = Budget { work: GLANCE_WORK, ..budget };
    }

    pub fn search(&self, sum: &[Position], budget: Budget) -> Result<Outcome> {
        if self.game.info().start.is_none() {
            return self.game.solver.outcome(sum, budget);
        }
        let positions = sum.iter().map(|position| packed::pack_like(position, &self.like));
        self.game.solver.outcome_of_positions(&positions.collect::<Result<Vec<_>>>()?, budget)
    }

    fn solved(&mut self, sum: &[Position]) -> Result<Option<Outcome>> {
        match self.search(sum, self.budget) {
            Err(error) if is_out_of_reach(&error) => {
                self.work.spend(self.budget.work as usize);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// `None` if neither the search nor a law can say.
    pub fn known(&mut self, sum: &[Position]) -> Result<Option<Outcome>> {
        match (&mut self.laws, sum) {
            (Some(laws), [position]) => {
                laws.outcome(position).map_or_else(|| self.solved(sum), |known| Ok(Some(known)))
            }
            (Some(_), [_, _, ..]) if self.game.info().play == Play::Normal => {
                let mut total = Some(0);
                for position in sum {
                    let sg = self.known(std::slice::from_ref(position))?.and_then(|outcome| outcome.sg);
                    total = total.zip(sg).map(|(a, b)| a ^ b);
                }
                Ok(total.map(|sg| Outcome { win: sg != 0, sg: Some(sg), ..Outcome::default() }))
            }
            _ => self.solved(sum),
        }
    }

    pub fn outcome(&mut self, sum: &[Position]) -> Result<Option<Outcome>> {
        self.within(sum, self.depth)
    }

    fn within(&mut self, sum: &[Position], depth: usize) -> Result<Option<Outcome>> {
        match self.known(sum)? {
            None if depth > 0 => self.by_moves(sum, depth),
            known => Ok(known),
        }
    }

    /// Looks ever deeper. One move to a lost position shows a win, even if play after another never ends.
    pub fn look_ahead(&mut self, sum: &[Position]) -> Result<Option<Outcome>> {
        while self.depth < DEEPEST_LOOK && !self.work.is_out() {
            self.depth += 1;
            if let Some(outcome) = self.by_moves(sum, self.depth)? {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// One step of the game's definition, if what is known of the options decides it.
    fn by_moves(&mut self, sum: &[Position], depth: usize) -> Result<Option<Outcome>> {
        let (moves, mut is_complete) = self.moves(sum)?;
        let (mut win, mut draw, mut nimbers, mut score) = (false, false, Some(HashSet::new()), None);
        for candidate in &moves {
            let next = if self.work.spend(MOVE_WORK) { self.within(&candidate.after, depth - 1)? } else { None };
            is_complete &= next.is_some();
            if let Some(next) = next {
                (win, draw) = (win || !(next.win || next.draw), draw || next.draw);
                score = score.max(next.score.and_then(|reply| candidate.gain.checked_sub(reply)));
                nimbers = nimbers.zip(next.sg).map(|(mut seen, sg)| {
                    seen.insert(sg);
                    seen
                });
            }
            if !is_complete && (win || self.work.is_out()) {
                break;
            }
        }
        let is_complete = is_complete && !moves.is_empty();
        Ok(match self.game.info().play {
            Play::Scoring => score.filter(|_| is_complete).map(|score| Outcome {
                win: score > 0,
                draw: score == 0,
                score: Some(score),
                ..Outcome::default()
            }),
            _ => {
                let sg = nimbers.filter(|_| is_complete).and_then(|seen| (0..).find(|sg| !seen.contains(sg)));
                (win || is_complete).then_some(Outcome { win, draw: draw && !win, sg, ..Outcome::default() })
            }
        })
    }

    /// Whether the laws disagree with the solver or with the moves, here or further along a line of play.
    pub fn refutes_laws(&mut self, sum: &[Position]) -> Result<bool> {
        let differs = |a: Outcome, b: Outcome| {
            let values = a.sg.zip(b.sg).or(a.score.zip(b.score));
            (a.win, a.draw) != (b.win, b.draw) || values.is_some_and(|(a, b)| a != b)
        };
        let allowed = self.work.clone();
        let mut open = sum.to_vec();
        for _ in 0..TESTED_LINE {
            let Some(position) = open.pop().filter(|_| !self.work.is_out()) else { break };
            let here = [position];
            if let Some(by_law) = self.laws.as_mut().and_then(|laws| laws.outcome(&here[0])) {
                let truth =
                    self.solved(&here)?.map_or_else(|| self.by_moves(&here, DETOUR), |solved| Ok(Some(solved)))?;
                if truth.is_some_and(|truth| differs(truth, by_law)) {
                    return Ok(true);
                }
            }
            let (moves, _) = self.moves(&here)?;
            open.splice(0..0, moves.get(moves.len() / 2).into_iter().flat_map(|middle| middle.after.clone()));
        }
        self.work = allowed;
        Ok(false)
    }

    /// The moves that keep the outcome.
    pub fn best(&mut self, sum: &[Position], outcome: Outcome) -> Result<Option<Vec<Move>>> {
        let (moves, is_complete) = match self.moves_by_law(sum, outcome) {
            Some(moves) => (moves, false),
            None => self.moves(sum)?,
        };
        // Beyond the search, a lost position needs no second look: every move loses.
        let is_lost = self.is_beyond_the_search && !outcome.win && !outcome.draw && outcome.score.is_none();
        let (mut ranked, mut seen) = (Vec::new(), HashSet::new());
        self.work = Work::new(self.work.left().saturating_add(self.work.spent()), None);
        for candidate in moves.into_iter().filter(|candidate| seen.insert((candidate.gain, candidate.after.clone()))) {
            let next = match is_lost {
                true => Some(Outcome::default()),
                false if self.work.is_out() => break,
                false => self.within(&candidate.after, self.depth.saturating_sub(usize::from(self.laws.is_none())))?,
            };
            let Some(next) = next else { continue };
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
        ranked.sort_by_key(|(rank, _)| *rank);
        let is_known = !ranked.is_empty() || (is_complete && seen.is_empty());
        Ok(is_known.then(|| ranked.into_iter().map(|(_, best)| best).collect()))
    }

    /// A good move in each component that has too many to list, if the law leads to any.
    fn moves_by_law(&mut self, sum: &[Position], outcome: Outcome) -> Option<Vec<Move>> {
        let (form, laws) = (self.game.form.as_ref()?, self.laws.as_mut()?);
        let budget = self.work.budget(1.0, self.budget.rows);
        let mut good_move = |component: usize| {
            let numbers: Vec<i64> = sum[component].iter().map(Value::to_i64).collect::<Option<_>>()?;
            let own =
                laws.outcome(&sum[component]).filter(|_| numbers.iter().any(|n| n.unsigned_abs() > LARGEST_LISTED))?;
            let wanted = outcome.sg.zip(own.sg).map(|(total, own)| total ^ own).or(outcome.score).unwrap_or(0);
            let (gain, leaves) = mexlab_prove::find_move(form, laws.first()?, &numbers, wanted, budget)?;
            let leaves = leaves.into_iter().map(|parts| parts.into_iter().map(Value::from).collect());
            Some(replaced(sum, component, gain, leaves))
        };
        Some((0..sum.len()).filter_map(&mut good_move).collect::<Vec<Move>>()).filter(|moves| !moves.is_empty())
    }

    /// The moves, and whether they are all of them.
    fn moves(&mut self, sum: &[Position]) -> Result<(Vec<Move>, bool)> {
        let (mut worker, mut options) = (self.game.game.worker(), Options::default());
        let (mut moves, mut is_complete) = (Vec::new(), true);
        let most = if self.is_beyond_the_search { LARGEST_LISTED as usize } else { usize::MAX };
        if self.is_beyond_the_search {
            worker.cap_steps(LISTING_STEPS);
        }
        for (component, position) in sum.iter().enumerate() {
            match worker.options(&packed::pack_like(position, &self.like)?, &mut options) {
                Err(error) if self.is_beyond_the_search && is_out_of_reach(&error) => is_complete = false,
                listed => {
                    listed?;
                    is_complete &= options.moves.len() <= most;
                    let leaf = |part| packed::unpack(options.component(part), &self.booleans);
                    let listed = options.iter().take(most);
                    moves.extend(listed.map(|(gain, parts)| replaced(sum, component, gain, parts.map(leaf))));
                }
            }
        }
        self.work.spend(5 * worker.steps() as usize + MOVE_WORK * moves.len());
        Ok((moves, is_complete))
    }

    pub fn line(&mut self, sum: &[Position], effort: Effort) -> Result<(Vec<Move>, bool)> {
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

/// The move that leaves these positions in place of one component.
fn replaced(sum: &[Position], component: usize, gain: i64, leaves: impl Iterator<Item = Position>) -> Move {
    Move { gain, after: sum[..component].iter().cloned().chain(leaves).chain(sum[component + 1..].to_vec()).collect() }
}
