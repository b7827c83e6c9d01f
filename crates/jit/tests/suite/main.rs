//! The compiler against CPython's results, against broken files, and against mutated ones.

mod brute_forces;
mod cpython;
mod entries;
mod formulas;
mod fuzz;
mod games;
mod mistakes;

use std::ops::ControlFlow;

use mexlab_jit::CompiledGame;
use mexlab_model::{Game, Limits, Options, Result, Value, Worker, packed};

fn compile(text: &str) -> Result<CompiledGame> {
    CompiledGame::compile("game.py", text, &[], &Limits::default())
}

/// Small enough that a runaway stops at once.
fn tight() -> Limits {
    Limits { steps: 200_000, memory_bytes: Some(16 << 20), ..Limits::default() }
}

/// Each move as its gain, and then the parts of all its components.
fn listed(options: &Options) -> Vec<Vec<Value>> {
    let parts = |components: std::ops::Range<usize>| components.flat_map(|i| packed::unpack(options.component(i), &[]));
    options.iter().map(|(gain, components)| std::iter::once(gain.into()).chain(parts(components)).collect()).collect()
}

fn moves(worker: &mut dyn Worker, position: &[Value]) -> Result<Vec<Vec<Value>>> {
    let mut options = Options::default();
    worker.options(&packed::pack(position)?, &mut options)?;
    Ok(listed(&options))
}

fn rows(game: &CompiledGame, size: u64, most: usize) -> Result<Vec<Vec<Value>>> {
    let mut rows = Vec::new();
    let booleans = game.worker().positions(size, &mut |row| {
        rows.push(row.to_vec());
        if rows.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(rows.iter().map(|row| packed::unpack(row, &booleans)).collect())
}

/// Compiles a game and plays its first rows, to reach its first error.
fn play(name: &str, text: &str, limits: &Limits) -> Result<()> {
    let game = CompiledGame::compile(name, text, &[], limits)?;
    let mut worker = game.worker();
    for row in rows(&game, 3, 40)? {
        if moves(&mut *worker, &row)?.is_empty() && game.info().has_ending {
            worker.ending(&packed::pack(&row)?)?;
        }
    }
    Ok(())
}
