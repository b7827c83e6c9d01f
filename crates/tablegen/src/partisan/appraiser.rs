//! What one searcher does differently for a partisan game.

use mexlab_model::{Error, Options, Result, Side, Worker, grouped};
use mexlab_partisan::{Calculator, Game, Outcome};

use crate::general::Task;
use crate::halt::{Attempt, Halt};
use crate::storage::{Node, Valuation};

/// Units of work for a position, for each option, and for each unit of an option's weight.
const WORK_PER_POSITION: u64 = 300;
const WORK_PER_OPTION: u64 = 30;
const WORK_PER_WEIGHT: u64 = 30;
/// A longer cycle is shown by its first positions.
const LONGEST_CYCLE_SHOWN: usize = 8;

pub(crate) struct Appraiser<'a> {
    task: Task<'a>,
    calculator: Calculator<'a>,
    /// Left's and Right's, of the position that is being appraised.
    options: [Vec<Game>; 2],
}

impl<'a> Appraiser<'a> {
    /// `None` for an impartial game.
    pub fn new(task: Task<'a>) -> Option<Appraiser<'a>> {
        let calculator = || super::calculator(task.values, task.meter, &task.nodes.memory);
        let appraiser = || Appraiser { task, calculator: calculator(), options: Default::default() };
        task.nodes.valuation.is_partisan().then(appraiser)
    }

    /// Replaces what `out` holds with the options of both players. The gain of each is the number of its side.
    pub fn options(worker: &mut dyn Worker, position: &[u8], out: &mut Options, spare: &mut Options) -> Result<()> {
        worker.options_of(Side::Left, position, out)?;
        worker.options_of(Side::Right, position, spare)?;
        let (bytes, components) = (out.bytes.len() as u32, out.component_ends.len() as u32);
        out.bytes.extend_from_slice(&spare.bytes);
        out.component_ends.extend(spare.component_ends.iter().map(|end| bytes + end));
        out.moves.extend(spare.moves.iter().map(|(_, end)| (Side::Right as i64, components + end)));
        Ok(())
    }

    /// Each of those options as one number, which holds its side and how many components it leaves.
    pub fn moves(options: &Options) -> impl Iterator<Item = i64> {
        options.iter().map(|(side, components)| (components.len() as i64) << 1 | side)
    }

    /// The value of a position from its [`Appraiser::moves`] and the values of their components, and the work.
    pub fn appraise(&mut self, moves: &[i64], mut values: impl Iterator<Item = i64>) -> Attempt<(i64, u64)> {
        let moves = moves.iter().map(|&entry| (Side::BOTH[(entry & 1) as usize], (entry >> 1) as usize));
        if self.task.nodes.valuation == Valuation::Class {
            let mut wins_first = [false; 2];
            for (side, components) in moves {
                let left = match components {
                    0 => Outcome::Previous,
                    1 => Outcome::ALL[values.next().expect("each component has a value") as usize],
                    _ => return Err(Halt::Sum),
                };
                wins_first[side as usize] |= !left.wins_first(side.other());
            }
            return Ok((Outcome::of(wins_first) as i64, 0));
        }
        let (store, mut work) = (self.task.values, WORK_PER_POSITION);
        self.options.iter_mut().for_each(Vec::clear);
        for (side, components) in moves {
            let option = self.calculator.sum(values.by_ref().take(components).map(|value| Game(value as u32)))?;
            self.options[side as usize].push(option);
            // The true work depends on what this thread remembers. A comparison goes through pairs of subgames.
            let weight = store.size(option).min(u64::from(store.depth(option)).pow(2));
            work += WORK_PER_OPTION + weight * WORK_PER_WEIGHT;
        }
        let game = self.calculator.game(&self.options[0], &self.options[1])?;
        // A cell has 30 bits for it.
        if game.0 < 1 << 30 { Ok((game.0.into(), work)) } else { Err(Halt::OutOfMemory) }
    }

    /// `line` is a line of play whose last position has a move back to its first.
    pub fn cycle(&self, line: &[Node]) -> Error {
        let mut shown: Vec<_> = line.iter().take(LONGEST_CYCLE_SHOWN).map(|&node| self.task.describe(node)).collect();
        shown.extend((line.len() > shown.len()).then(|| format!("({} more)", grouped(line.len() - shown.len()))));
        shown.push(shown[0].clone());
        Error::input(format!("a partisan game has a cycle: {}", shown.join(" -> "))).with_note(
            "A value needs play to end, even when one player makes several moves in a row, as they may in a sum. \
             Forbid a move of the cycle. For a single game, write moves with the turn in the position, where endless \
             play is a draw.",
        )
    }
}
