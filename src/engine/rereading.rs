//! Reads rules that have no form once more, for the rows of one table, and runs the helpers that it cannot read.

use std::sync::Arc;

use mexlab_form::{Extent, Form};
use mexlab_jit::{CompiledGame, Formula};
use mexlab_model::{Error, Limits, Value, Work};
use mexlab_tablegen::Reader;

/// A helper may fail at the smallest arguments, such as by dividing by them.
const LAST_FIRST_ARGUMENT: i64 = 8;
/// A helper may take this many steps for each unit of its argument, and a few more. A dearer one may have been
/// meant for small arguments alone, so its table ends there.
const STEPS_PER_UNIT: u64 = 16;
const SPARE_STEPS: u64 = 100_000;
/// Units of work.
const WORK_PER_CALL: u64 = 60;
const WORK_PER_STEP: u64 = 2;

pub(super) struct Rules {
    pub game: Arc<CompiledGame>,
    pub limits: Limits,
}

impl Rules {
    /// See [`mexlab_form::Tabulate`].
    fn tabulate(&self, helper: &str, last: i64, work: &Work) -> (i64, Vec<Value>) {
        let steps = self.limits.steps.min(SPARE_STEPS + STEPS_PER_UNIT * last.unsigned_abs());
        let (limits, argument) = (Limits { steps, ..self.limits.clone() }, format!("{helper}_argument"));
        let call =
            Formula::compile(helper, &format!("{helper}({argument})"), Some(&self.game), &[&argument], &[], &limits);
        let Ok(call) = call else { return (0, Vec::new()) };
        let (mut evaluator, mut first, mut values) = (call.evaluator(), 0, Vec::new());
        for argument in 0..=last {
            let before = evaluator.steps();
            let value = evaluator.eval(&[argument.into()], &mut |_, _| Err(Error::input("a helper reads no column")));
            let may_go_on = work.charge(WORK_PER_CALL + (evaluator.steps() - before) * WORK_PER_STEP);
            match value {
                Ok(value @ (Value::Int(_) | Value::Bool(_))) if may_go_on => values.push(value),
                _ if may_go_on && values.is_empty() && argument < LAST_FIRST_ARGUMENT => first += 1,
                _ => break,
            }
        }
        (first, values)
    }
}

impl Reader for Rules {
    fn form(&self, extent: Extent<'_>, work: &Work) -> Option<Form> {
        let tabulate = |helper: &str, last| self.tabulate(helper, last, work);
        let read = |constants: &[_]| Form::within(self.game.program(), constants, extent, &tabulate, work).ok();
        read(&[]).or_else(|| {
            let constants = self.game.constants();
            constants.iter().any(|(_, constant)| constant.is_long()).then(|| read(&constants))?
        })
    }
}
