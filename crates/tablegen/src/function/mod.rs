//! Tables of a brute force. Its rows are independent, but one may cost a million times as much as another.

mod growth;
mod queue;
mod whole;

use mexlab_model::{Budget, Result, Value, Worker};

pub(crate) use growth::Growth;
pub(crate) use whole::solve;

use crate::engine::Engine;

const METHOD: &str = "the function, called on each row";

/// Units of work.
mod cost {
    /// A brute force builds more tuples and sets for each step than rules of a game do.
    pub const STEP: u64 = 4;
    pub const CALL: u64 = 100;
    /// So that a budget also bounds the memory of the answers.
    pub const BYTE_OF_ANSWER: u64 = 32;
}

/// One thread's way to call the function. What the function caches lasts as long as this does.
struct Caller<'a> {
    engine: &'a Engine,
    worker: Box<dyn Worker + 'a>,
}

impl<'a> Caller<'a> {
    fn new(engine: &'a Engine) -> Caller<'a> {
        Caller { engine, worker: engine.game.worker() }
    }

    /// The answer at a packed row, or a `Budget` error if it needs more than `allowed`; and the work that it took.
    fn call(&mut self, row: &[u8], allowed: u64) -> (Result<Value>, u64) {
        self.worker.cap_steps(allowed / cost::STEP);
        let before = self.worker.steps();
        let answer = self.worker.answer(row).and_then(|answer| self.engine.reduced(answer));
        let bytes = answer.as_ref().map_or(0, bytes_of);
        (answer, cost::CALL + (self.worker.steps() - before) * cost::STEP + bytes * cost::BYTE_OF_ANSWER)
    }
}

/// The answer at any packed row.
pub(crate) fn answer(engine: &Engine, row: &[u8], budget: Budget) -> Result<Value> {
    engine.meter(budget).spend(0)?;
    Caller::new(engine).call(row, budget.work).0
}

/// What an answer holds outside its cell.
fn bytes_of(answer: &Value) -> u64 {
    match answer {
        Value::Bool(_) => 0,
        Value::Int(number) => number.bit_length() / 64 * 8,
        Value::Fraction(fraction) => (fraction.numer().bits() + fraction.denom().bits()) / 8,
        Value::Str(text) => text.len() as u64,
        Value::Tuple(items) => items.iter().map(|item| size_of::<Value>() as u64 + bytes_of(item)).sum(),
    }
}
