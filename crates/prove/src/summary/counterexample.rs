//! The search for a row at which an assertion is false. Each row is tried with exact numbers.

use fastrand::Rng;
use mexlab_form::open::{Part, Symbol, Symbols};
use mexlab_form::{Cond, Node, Term};
use mexlab_model::column::{DRAW, WIN};
use mexlab_model::{Int, RESULT_COLUMNS, Value};

use super::Setting;
use super::assertion::{Asserted, Reading};
use super::board::LONGEST;
use super::facts::Position;
use crate::work::Attempt;

/// How many stretched rows are tried at most.
const MOST_TRIED: usize = 6_000;
/// A smaller constant shows its effect in the table.
const LEAST_CONSTANT: i64 = 4;

/// True values of result columns. A boolean is 0 or 1.
pub(super) type Results = Vec<(&'static str, Int)>;

pub(super) struct Counterexample {
    pub position: Position,
    pub results: Vec<(String, Value)>,
}

/// Adds the constants that the condition compares with, also within its symbols.
fn constants(symbols: &Symbols, cond: &Cond, found: &mut Vec<Int>) {
    cond.any(&mut |term| {
        let own = match (term.node(), symbols.applied(term).as_ref().map(|(symbol, _)| &**symbol)) {
            (Node::Sum(sum), _) => sum.constant().abs(),
            (Node::Const(n), _) => n.abs(),
            (_, Some(Symbol::Exists { guard, .. } | Symbol::Greatest { guard, .. })) => {
                return (constants(symbols, guard, found), false).1;
            }
            (_, Some(Symbol::Fold { item, .. })) => {
                return (constants(symbols, &item.at_least(Term::from(symbols.fresh())), found), false).1;
            }
            _ => return false,
        };
        found.extend(Some(own).filter(|own| *own >= LEAST_CONSTANT.into() && !found.contains(own)));
        false
    });
}

/// A small row with a number, an item, a length or a count brought near one of the constants.
fn stretched(row: &Position, constants: &[Int], rng: &mut Rng) -> Option<Position> {
    let (mut row, constant) = (row.clone(), rng.choice(constants)?);
    for _ in 0..rng.usize(1..=2) {
        let (at, near) =
            (rng.usize(..row.len()), &(constant * &rng.choice([1_i64, 1, 1, 1, 2])?.into()) + &rng.i64(-2..=2).into());
        let (Some(mut items), is_text) = (Part::numbers(&row[at]), row[at].as_str().is_some()) else {
            row[at] = if matches!(row[at], Value::Bool(_)) { row[at].clone() } else { near.into() };
            continue;
        };
        let place = rng.choice(0..items.len())?;
        match (rng.u8(..5), near.to_i64().map(|count| count as usize).filter(|&count| count <= LONGEST)) {
            (0..=1, Some(count)) => drop(items.splice(place..=place, vec![items[place].clone(); count])),
            (2, Some(count)) => {
                drop(items.splice(place..=place, vec![items[place].clone(); (count + 1).checked_sub(items.len())?]))
            }
            (3, Some(count)) => {
                items.resize(count, if is_text { items[place].clone() } else { Int::Small(rng.i64(0..=1)) })
            }
            _ if is_text => return None,
            _ => {
                let (old, all) = (items[place].clone(), rng.bool());
                let chosen = items.iter_mut().enumerate().filter(|(at, item)| *at == place || (all && **item == old));
                chosen.for_each(|(_, item)| *item = near.clone());
            }
        }
        row[at] = Part::value(items, is_text)?;
    }
    Some(row)
}

impl Setting<'_> {
    /// `truth` gives what is certain of a row, of which the assertion reads the columns that it is told.
    pub(super) fn counterexample(
        &self,
        goal: &Asserted,
        truth: &dyn Fn(&Position, &[&'static str]) -> Option<Results>,
    ) -> Attempt<Option<Counterexample>> {
        let (board, mut found) = (self.plain, Vec::new());
        let reading =
            board.world.read(&true.into(), |context| goal.read(context, &board.game.names, &board.position))?;
        let guards = board.moves.families.iter().map(|family| family.holds());
        guards.chain([reading.holds.clone()]).for_each(|cond| constants(&board.world.symbols, &cond, &mut found));
        let read: Vec<&str> = RESULT_COLUMNS.into_iter().filter(|column| reading.reads(column)).collect();
        let (rows, mut rng) = (&self.samples.positions[..self.samples.rows], Rng::with_seed(0));
        let suspects = board.game.suspects.borrow().clone();
        let far = (0..MOST_TRIED).filter_map(|_| {
            let among = rng.usize(1..=rows.len());
            stretched(&rows[rng.usize(..among)], &found, &mut rng)
        });
        for mut position in suspects.into_iter().rev().chain(far) {
            board.game.work.spend(20_000)?;
            for (part, like) in position.iter_mut().zip(&rows[0]).filter(|(_, like)| matches!(like, Value::Bool(_))) {
                *part = [like.clone(), Value::Bool(!like.is_true())]
                    .into_iter()
                    .find(|own| own == part)
                    .unwrap_or(part.clone());
            }
            let results =
                self.row_facts.iter().all(|fact| fact.holds(&position)).then(|| truth(&position, &read)).flatten();
            if let Some(results) =
                results.filter(|results| self.is_false(&reading, &position, results) && self.rows.has(&position))
            {
                let cell = |(column, n): (&str, Int)| {
                    (column.to_owned(), if matches!(column, WIN | DRAW) { (!n.is_zero()).into() } else { n.into() })
                };
                let shown =
                    results.into_iter().filter(|(column, n)| *column != DRAW || !n.is_zero() || reading.reads(DRAW));
                return Ok(Some(Counterexample { position, results: shown.map(cell).collect() }));
            }
        }
        Ok(None)
    }

    fn is_false(&self, reading: &Reading, position: &Position, results: &Results) -> bool {
        let is_false = self.plain.at(position, |concrete, values| {
            results.iter().for_each(|(column, value)| values.set(reading.result(column), value.clone()));
            Some(!concrete.cond(values, &reading.fails)? && !concrete.cond(values, &reading.holds)?)
        });
        is_false == Some(true)
    }
}
