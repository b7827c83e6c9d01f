//! Rows that are not positions: each takes the value of the position that `start` gives for it.

use std::sync::Arc;

use crate::Solved;
use crate::engine::{Engine, plain_shape};
use crate::general::cost;
use crate::halt::Attempt;
use crate::listing::{Listing, stretch};
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::Nodes;

pub(crate) fn solve(engine: &Engine, listing: &Listing, earlier: Option<&Nodes>, meter: &Meter) -> Attempt<Solved> {
    let mut nodes = Nodes::new(engine.valuation(), plain_shape(listing), &engine.memory)?;
    let mut rows = listing.place(&nodes, meter)?;
    let positions = start_positions(engine, &nodes, &rows, meter)?;
    let played = engine.solve_positions(&positions, earlier, meter)?;
    if played.nodes.valuation != nodes.valuation {
        nodes = Nodes::new(played.nodes.valuation, plain_shape(listing), &engine.memory)?;
        rows = listing.place(&nodes, meter)?;
    }
    let mut each_row = rows.iter();
    positions.visit(&played.nodes, &mut |first, step, count| {
        for (position, row) in stretch(first, step, count).zip(&mut each_row) {
            nodes.set(row, played.nodes.value(position).expect("every start position is solved"));
        }
    })?;
    drop(each_row);
    Ok(Solved { nodes: Arc::new(nodes), rows, booleans: listing.booleans.clone(), ..played })
}

/// One position for each row, repeats included.
fn start_positions(engine: &Engine, nodes: &Nodes, rows: &Rows, meter: &Meter) -> Attempt<Listing> {
    let mut positions = Listing::empty(engine.game.info().parameters.len());
    let (mut worker, mut row_key, mut position) = (engine.game.worker(), Vec::new(), Vec::new());
    for row in rows.iter() {
        let before = worker.steps();
        worker.start(nodes.key(row, &mut row_key), &mut position)?;
        positions.push(&position);
        meter.spend(cost::POSITION + (worker.steps() - before) * cost::STEP + position.len() as u64)?;
        engine.memory.check(positions.bytes(0, 2))?;
    }
    Ok(positions)
}
