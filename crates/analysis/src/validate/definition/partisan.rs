//! The definition of a partisan game: a position is the game of its options.

use std::cell::Cell;

use mexlab_model::column::OUTCOME;
use mexlab_model::{Error, Options, Side, Value, Work, packed};
use mexlab_partisan::{Calculator, Game, Outcome, Store};

use super::{DEEPEST, Definition, WORK_FOR_OPTION};

/// For each outcome a game that has it. Who wins a position depends only on who wins its options.
const STAND_INS: [&str; 4] = ["1", "-1", "*", "0"];
/// The milliseconds that the arithmetic for one position may take.
const MOST_WATCHES: u32 = 4;

impl Definition<'_> {
    /// `None` if that cannot be told.
    pub(super) fn agrees_as_partisan(&mut self, position: &[Value], work: &mut Work) -> Option<bool> {
        let (store, watches) = (Store::default(), Cell::new(0));
        let games = &mut Calculator::watched(&store, |_| match watches.replace(watches.get() + 1) {
            ..MOST_WATCHES => Ok(()),
            _ => Err(Error::budget("the values are too large")),
        });
        let pair = self.claimed(position, games, work).zip(self.defined(position, DEEPEST, games, work));
        work.spend(watches.get() as usize * Work::MILLISECOND as usize);
        let (claimed, defined) = pair?;
        Some(
            claimed == defined
                || self.law.target == OUTCOME && games.outcome(claimed).ok()? == games.outcome(defined).ok()?,
        )
    }

    fn claimed(&mut self, position: &[Value], games: &mut Calculator, work: &mut Work) -> Option<Game> {
        let before = self.evaluator.steps();
        let cell = self.evaluator.eval(&self.oracle.arguments(self.law, position)?);
        work.spend(2 * WORK_FOR_OPTION + 40 * (self.evaluator.steps() - before) as usize).then_some(())?;
        match self.law.target == OUTCOME {
            true => games.parse(STAND_INS[Outcome::from_cell(&cell?)? as usize]).ok(),
            false => games.read_cell(&cell?).ok(),
        }
    }

    fn defined(&mut self, position: &[Value], depth: u32, games: &mut Calculator, work: &mut Work) -> Option<Game> {
        let mut sides = [Vec::new(), Vec::new()];
        for side in Side::BOTH {
            let (mut options, before) = (Options::default(), self.worker.steps());
            let listed = self.worker.options_of(side, &packed::pack(position).ok()?, &mut options);
            (work.spend(5 * (self.worker.steps() - before) as usize) && listed.is_ok()).then_some(())?;
            for (_, components) in options.iter() {
                // The outcome of a sum does not follow from those of its components.
                (components.len() < 2 || self.law.target != OUTCOME).then_some(())?;
                let mut sum = Game::ZERO;
                for index in components {
                    let part = packed::unpack(options.component(index), &self.booleans);
                    let game = match self.oracle.frontier().admits(&part) {
                        true => self.claimed(&part, games, work)?,
                        false => self.defined(&part, depth.checked_sub(1)?, games, work)?,
                    };
                    sum = games.add(sum, game).ok()?;
                }
                sides[side as usize].push(sum);
            }
        }
        games.game(&sides[0], &sides[1]).ok()
    }
}
