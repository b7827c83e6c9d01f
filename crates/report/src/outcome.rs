//! Who wins each row of a table, for the player about to move.

use mexlab_model::column::{DRAW, OUTCOME, SG, WIN};
use mexlab_model::{Column, ColumnData, Table};
use mexlab_partisan::is_partisan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Copy)]
pub struct Outcomes<'a> {
    decides: &'a Column,
    draw: Option<&'a Column>,
}

impl<'a> Outcomes<'a> {
    /// `None` for a table that is not of a game.
    pub fn of(table: &'a Table) -> Option<Self> {
        let result = |name: &str| table.results().find(|column| column.name == name);
        Some(Outcomes { decides: result(WIN).or_else(|| result(SG))?, draw: result(DRAW) })
    }

    #[inline]
    pub fn at(self, row: usize) -> Outcome {
        if self.decides.data.get_i64(row) != Some(0) {
            Outcome::Win
        } else if self.draw.is_some_and(|draw| draw.data.get_i64(row) != Some(0)) {
            Outcome::Draw
        } else {
            Outcome::Loss
        }
    }
}

/// The result columns that say more than who wins.
pub fn value_columns(table: &Table) -> impl Iterator<Item = &Column> {
    let has_winner = table.results().any(|column| column.name == WIN);
    let is_outcome =
        |column: &Column| matches!(&*column.name, WIN | DRAW) && matches!(column.data, ColumnData::Bool(_));
    let has_sides = is_partisan(table);
    table.results().filter(move |column| !(has_winner && is_outcome(column) || has_sides && column.name == OUTCOME))
}
