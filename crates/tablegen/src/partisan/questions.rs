//! Answers for positions and sums of a partisan game that need not be rows.

use mexlab_model::column::OUTCOME;
use mexlab_model::{Result, Value};
use mexlab_partisan::{Calculator, Game, Outcome};

use super::cells::cell;
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::questions::Question;
use crate::storage::Valuation;

impl Question<'_> {
    /// The value of a sum of packed positions.
    pub fn game(&self, sum: &[Vec<u8>]) -> Result<Game> {
        self.calculate(|meter, calculator| self.sum(sum, meter, calculator))
    }

    /// Who wins it.
    pub fn class(&self, sum: &[Vec<u8>]) -> Result<Outcome> {
        self.calculate(|meter, calculator| {
            if let [position] = sum
                && self.in_tables(position).is_none_or(|(valuation, _)| valuation == Valuation::Class)
            {
                match self.value(Valuation::Class, position, meter, &[]) {
                    Err(Halt::Sum) => {}
                    class => return Ok(Outcome::ALL[class? as usize]),
                }
            }
            let game = self.sum(sum, meter, calculator)?;
            Ok(calculator.outcome(game)?)
        })
    }

    /// What a table would hold in a result column.
    pub fn cell(&self, column: &str, position: Vec<u8>) -> Result<Value> {
        if column == OUTCOME {
            return Ok(self.class(&[position])?.letter().into());
        }
        let game = self.game(&[position])?;
        self.calculate(|_, calculator| Ok(cell(calculator, column, game)?))
    }

    fn sum(&self, sum: &[Vec<u8>], meter: &Meter, calculator: &mut Calculator) -> Attempt<Game> {
        sum.iter().try_fold(Game::ZERO, |total, position| {
            let value = self.value(Valuation::Canonical, position, meter, &[])?;
            Ok(calculator.add(total, Game(value as u32))?)
        })
    }

    fn calculate<T>(&self, with: impl FnOnce(&Meter, &mut Calculator) -> Attempt<T>) -> Result<T> {
        let meter = self.engine.meter(self.budget).aside();
        with(&meter, &mut super::calculator(&self.engine.values, &meter, &self.engine.memory))
            .map_err(|halt| self.explain(halt))
    }
}
