//! The values of partisan games in a claim. A table holds those that are not numbers as text, and whoever
//! evaluates the claim adds and compares them, through the look-up that also serves the columns.

use std::cmp::Ordering;

use mexlab_lang::BinaryOp;
use mexlab_model::Value;

use super::{Cause, Context, Kind, Run, V, compare, convert, fail, operator};

/// Asks for a column at another position, or for an operator on two games.
pub fn look_up(cx: &mut Context, name: &str, arguments: &[V]) -> Run<V> {
    let arguments: smallvec::SmallVec<[Value; 4]> =
        arguments.iter().map(|&part| convert::export(cx, part)).collect::<Run<_>>()?;
    let Some(mut lookup) = cx.lookup else { fail!("a column can be called only inside the claim") };
    // SAFETY: the evaluator lends its look-up for as long as the formula runs, and uses it for nothing else.
    let value = unsafe { lookup.as_mut() }(name, &arguments).map_err(Cause::Passed)?;
    convert::import(cx, &value)
}

/// Text as a game. A number stays as it is.
fn as_game(value: V) -> V {
    if value.is_text() { value.as_kind(Kind::Game) } else { value }
}

/// A cell of `column`.
pub fn cell(cx: &Context, column: &str, value: V) -> V {
    if cx.engine.game_columns.iter().any(|name| name == column) { as_game(value) } else { value }
}

/// Whether `a` and `b` are compared as games. Beside a game or a number, a string spells a game.
pub fn are_compared(cx: &Context, a: V, b: V) -> bool {
    let fits = |value: V| value.is(Kind::Game) || value.is_real() || value.is_text();
    let some_game = a.is(Kind::Game) || b.is(Kind::Game) || a.is_text() != b.is_text();
    !cx.engine.game_columns.is_empty() && fits(a) && fits(b) && some_game
}

pub fn binary(cx: &mut Context, op: BinaryOp, a: V, b: V) -> Run<V> {
    if !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) {
        return Err(operator::mismatch(op, a, b));
    }
    look_up(cx, op.symbol(), &[a, b]).map(as_game)
}

/// `None` for two games that are confused with each other.
pub fn order(cx: &mut Context, a: V, b: V) -> Run<Option<Ordering>> {
    let mut at_most = |a, b| look_up(cx, "<=", &[a, b]).map(|verdict| compare::truth(cx, verdict));
    Ok(match (at_most(a, b)?, at_most(b, a)?) {
        (true, true) => Some(Ordering::Equal),
        (true, false) => Some(Ordering::Less),
        (false, true) => Some(Ordering::Greater),
        (false, false) => None,
    })
}
