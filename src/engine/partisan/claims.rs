//! Values in claims: `+`, `-`, `*` and the comparisons mean what they do for games.

use std::cell::Cell;

use mexlab_model::column::VALUE;
use mexlab_model::{Error, Genre, Result, Table, Value};
use mexlab_partisan::{Calculator, Store, is_partisan};

use crate::engine::Playable;

/// How often one operation may call its watch, which it does about once a millisecond.
const LONGEST_OPERATION: u32 = 3000;

/// The columns whose strings are games.
pub fn game_columns(table: &Table, game: Option<&Playable>) -> &'static [&'static str] {
    let has_values = table.results().any(|column| column.name == VALUE);
    if has_values && (is_partisan(table) || game.is_some_and(|game| game.info().genre == Genre::Partisan)) {
        &[VALUE]
    } else {
        &[]
    }
}

/// The result of an operator on two cells. `None` if `name` is no operator, and so a column.
pub fn operate(name: &str, operands: &[Value]) -> Option<Result<Value>> {
    let ("+" | "-" | "*" | "<=", [a, b]) = (name, operands) else { return None };
    let (store, watched) = (Store::default(), Cell::new(0));
    let mut calculator = Calculator::watched(&store, |_| match watched.replace(watched.get() + 1) {
        ..LONGEST_OPERATION => Ok(()),
        _ => Err(Error::limit(format!("`{name}` takes too long on values as large as these; try a smaller --size"))),
    });
    Some(apply(&mut calculator, name, a, b))
}

fn apply(calculator: &mut Calculator, operator: &str, a: &Value, b: &Value) -> Result<Value> {
    let result = if operator == "*" {
        let multiple = a.to_i64().map(|count| (b, count)).or_else(|| Some((a, b.to_i64()?)));
        let (game, count) = multiple.ok_or_else(|| Error::input("a game can be multiplied only by an integer"))?;
        let game = calculator.read_cell(game)?;
        calculator.multiple(game, count)?
    } else {
        let (a, b) = (calculator.read_cell(a)?, calculator.read_cell(b)?);
        match operator {
            "+" => calculator.add(a, b)?,
            "-" => calculator.subtract(a, b)?,
            _ => return calculator.is_at_most(a, b).map(Value::Bool),
        }
    };
    calculator.store().cell(result)
}
