//! Another order for the rows, for games that move stones from one pile to another.
//!
//! A move to a position that is not solved yet costs many times more than a look-up. Where moves lead
//! to later rows but lower the sum of the parts, solving in order of that sum avoids them.

use super::Task;
use super::mover::Mover;
use crate::rows::Rows;
use crate::storage::{Node, Nodes};

const SAMPLES: usize = 7;
/// Sorting pays only if a position has this many more moves to later rows than to later layers.
const MOVES_SAVED: usize = 2;

/// The rows in order of the sum of their parts, if a sample shows that to be the better order.
pub(super) fn layered(task: Task, rows: &Rows) -> Option<Rows> {
    let shape = &task.nodes.shape;
    let layers: usize = shape.axes().iter().map(|axis| axis.length as usize).sum();
    (shape.axes().len() > 1 && rows.len() > layers).then_some(())?;
    let layer = |cell: Node| {
        let offsets = shape.point(cell as usize).into_iter().zip(shape.axes());
        offsets.map(|(part, axis)| (part - axis.low) as usize).sum::<usize>()
    };
    let (mut mover, mut to_later_rows, mut to_later_layers) = (Mover::new(task), 0, 0);
    // Multiples of the golden ratio spread over every axis.
    let samples = (1..=SAMPLES).map(|i| ((i as f64 * 0.618_034).fract() * rows.len() as f64) as usize);
    for row in samples.flat_map(|row| rows.range(row..row + 1)) {
        mover.expand(row).ok()?;
        for &child in mover.children.iter().filter(|&&child| Nodes::in_box(child)) {
            to_later_rows += usize::from(child > row);
            to_later_layers += usize::from(layer(child) >= layer(row));
        }
    }
    (to_later_rows >= 2 * to_later_layers + MOVES_SAVED * SAMPLES).then_some(())?;
    task.nodes.memory.check(16 * rows.len() as u64).ok()?;
    let mut by_layer = vec![Vec::new(); layers];
    rows.iter().filter(|&row| task.nodes.value(row).is_none()).for_each(|row| by_layer[layer(row)].push(row));
    let mut sorted = Rows::default();
    by_layer.into_iter().flatten().for_each(|row| sorted.push(row));
    Some(sorted)
}
