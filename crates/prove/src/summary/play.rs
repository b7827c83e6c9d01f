//! Positions that play never leaves, on which the rules run and play ends.

use std::cmp::Ordering;

use mexlab_form::Cond;
use mexlab_form::open::Shape;
use mexlab_model::Table;
use rustc_hash::FxHashMap;

use super::board::{Board, Game, QUICK, THOROUGH, all_hold, is_stuck, plain_names, truth};
use super::facts::{Descent, Fact, Position, strongest};
use crate::work::{Attempt, Stop};

/// How many rows are sampled from the start of the table, and as many again from among the first `SPREAD`.
const SAMPLED_ROWS: usize = 60;
const SPREAD: usize = 3_000;
/// How many positions have their moves listed, and how many moves of each family.
const MOST_LISTED: usize = 400;
const MOVES_LISTED: usize = 8;
/// The steps for listing those, since a sample is not worth a long search.
const LISTING_STEPS: u64 = 100_000;
/// How many orders are tried, and how many measures one may have.
const MOST_ORDERS: usize = 5;
const MOST_MEASURES: usize = 3;

/// Some rows and what play reaches from them. They only suggest what to prove.
pub(super) struct Samples {
    /// The rows come first.
    pub positions: Vec<Position>,
    pub rows: usize,
    /// For the first positions, some of those that a move leaves. `None` if there is no move.
    pub options: Vec<Option<Vec<usize>>>,
}

pub(super) fn sampled_rows(table: &Table) -> Vec<Position> {
    let (first, spread) = (table.len().min(SAMPLED_ROWS), table.len().min(SPREAD));
    // An odd step does not fall in with the last column's pattern so easily.
    let later = (first..spread).step_by((spread / SAMPLED_ROWS) | 1);
    (0..first).chain(later).map(|row| table.position(row)).collect()
}

pub(super) fn shapes_of(rows: &[Position]) -> Option<Vec<Shape>> {
    let mut shapes = rows.iter().map(|row| row.iter().map(Shape::of).collect::<Option<Vec<_>>>());
    let first = shapes.next()??;
    shapes.all(|own| own.as_ref() == Some(&first)).then_some(first)
}

impl Samples {
    pub fn new(board: &Board, rows: Vec<Position>) -> Samples {
        let mut numbers: FxHashMap<Position, usize> = rows.iter().cloned().zip(0..).collect();
        let mut samples = Samples { rows: rows.len(), positions: rows, options: Vec::new() };
        while let Some(position) =
            samples.positions.get(samples.options.len()).filter(|_| samples.options.len() < MOST_LISTED)
        {
            let (mut next, mut has_move) = (Vec::new(), false);
            for family in &board.moves.families {
                let mut count = 0;
                let listed = board.at_within(LISTING_STEPS, position, |concrete, values| {
                    concrete.each(values, &family.binders, &family.guard, &mut |concrete, values| {
                        for component in &family.components {
                            next.push(
                                component
                                    .iter()
                                    .map(|part| concrete.part(values, part))
                                    .collect::<Option<Position>>()?,
                            );
                        }
                        count += 1;
                        Some(count == MOVES_LISTED)
                    })
                });
                has_move |= count > 0 || listed.is_none();
            }
            let number = |position: Position| {
                *numbers.entry(position.clone()).or_insert_with(|| {
                    samples.positions.push(position);
                    samples.positions.len() - 1
                })
            };
            let options = next.into_iter().map(number).collect();
            samples.options.push(has_move.then_some(options));
        }
        samples
    }

    fn moves(&self) -> Vec<(&Position, &Position)> {
        let options = self.positions.iter().zip(&self.options);
        options.flat_map(|(from, to)| to.iter().flatten().map(move |&to| (from, &self.positions[to]))).collect()
    }
}

/// A board that assumes those of the facts which every move keeps, and those facts. No rule raises on it.
pub(super) fn closed<'a>(game: &'a Game<'a>, mut facts: Vec<Fact>) -> Attempt<(Board<'a>, Vec<Fact>)> {
    loop {
        let assumed = strongest(&facts);
        let (board, mut broken) = (Board::new(game, &assumed)?, Vec::new());
        for family in &board.moves.families {
            for (fact, component) in
                assumed.iter().flat_map(|fact| family.components.iter().map(move |own| (fact, own)))
            {
                let holds = board
                    .world
                    .read(&family.holds(), |context| all_hold(context, std::slice::from_ref(fact), component))?;
                if !broken.contains(fact) && !board.shows(&family.holds(), &holds, QUICK)? {
                    broken.push(fact.clone());
                }
            }
        }
        if !broken.is_empty() {
            facts.retain(|fact| !broken.contains(fact));
            continue;
        }
        let stuck = board.world.read(&true.into(), |context| is_stuck(context, &board.moves));
        let at_end = board.moves.ending.as_ref().map_or(false.into(), |(_, fails)| &stuck & fails);
        return match board.shows(&true.into(), &!&(&board.moves.fails | &at_end), THOROUGH)? {
            true => Ok((board, assumed)),
            false => Stop::because("the rules may raise an error at a position that play reaches"),
        };
    }
}

/// Things of which every move lowers one and raises none before it.
pub(super) fn descent(board: &Board, samples: &Samples) -> Attempt<Vec<Descent>> {
    let (candidates, mut orders) = (Descent::candidates(&board.game.shapes, &samples.positions), Vec::new());
    for length in 1..=MOST_MEASURES {
        suggest(&candidates, &samples.moves(), length, &mut Vec::new(), &mut orders);
    }
    let names = plain_names(2 * board.position.len());
    let (before, after) = names.split_at(board.position.len());
    'orders: for order in orders {
        let text = order
            .iter()
            .rev()
            .map(|own| own.python(before, after))
            .fold("False".to_owned(), |later, [lowers, keeps]| format!("({lowers}) or ({keeps}) and ({later})"));
        for (family, component) in
            board.moves.families.iter().flat_map(|own| own.components.iter().map(move |c| (own, c)))
        {
            let parts = [&board.position[..], component].concat();
            let falls: Cond = board.world.read(&family.holds(), |context| truth(context, &text, &parts))?;
            if !board.shows(&family.holds(), &falls, QUICK + 2)? {
                continue 'orders;
            }
        }
        return Ok(order);
    }
    Stop::because("no measure was found that shows that play ends")
}

/// Adds the orders that go on from `chosen` by `length` more, and that the sampled moves obey.
fn suggest(
    candidates: &[Descent],
    moves: &[(&Position, &Position)],
    length: usize,
    chosen: &mut Vec<Descent>,
    orders: &mut Vec<Vec<Descent>>,
) {
    for candidate in candidates {
        let change = |(from, to): &&(&Position, &Position)| candidate.change(from, to);
        if orders.len() == MOST_ORDERS || moves.iter().any(|step| change(&step) == Ordering::Greater) {
            continue;
        }
        let level: Vec<_> = moves.iter().filter(|step| change(step) == Ordering::Equal).copied().collect();
        chosen.push(candidate.clone());
        if length == 1 && level.is_empty() {
            orders.push(chosen.clone());
        } else if length > 1 && (1..moves.len()).contains(&level.len()) {
            suggest(candidates, &level, length - 1, chosen, orders);
        }
        chosen.pop();
    }
}
