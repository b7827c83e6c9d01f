//! A `--where` that reads only a row's inputs, as a filter that the solver applies before it solves the row.

use mexlab_jit::Formula;
use mexlab_model::{Error, Limits, column};
use mexlab_tablegen::{RowFilter, RowTest};

use super::{Playable, View};

pub struct InputFilter(Formula);

impl InputFilter {
    /// `None` if the view has no filter, or needs results or other rows.
    pub fn of(view: &View, game: &Playable, limits: &Limits) -> Option<InputFilter> {
        let inputs = game.info().inputs();
        let other_results = [column::ANSWER, column::VALUE, column::OUTCOME, column::TEMPERATURE];
        let results = column::RESULT_COLUMNS.into_iter().chain(other_results);
        let results: Vec<&str> = results.filter(|name| inputs.iter().all(|input| input != name)).collect();
        let derived = view.columns.iter().map(|(name, _)| name.as_str());
        let columns: Vec<&str> =
            inputs.iter().map(String::as_str).chain(results.iter().copied()).chain(derived).collect();
        let compile = |text: &str| {
            let formula = Formula::compile("--where", text, game.code(), &columns, &results, limits).ok();
            formula.filter(|formula| !formula.calls_columns())
        };
        view.columns.iter().try_for_each(|(_, text)| compile(text).map(drop))?;
        let filter = compile(view.filter.as_ref()?)?;
        filter.columns_used().iter().all(|&used| used < inputs.len()).then_some(InputFilter(filter))
    }
}

impl RowFilter for InputFilter {
    /// A row on which the filter fails is kept, so that the view reports the error.
    fn test(&self) -> RowTest<'_> {
        let mut evaluator = self.0.evaluator();
        Box::new(move |row| {
            let before = evaluator.steps();
            let verdict = evaluator.eval(row, &mut |name, _| Err(Error::input(format!("`{name}` is not solved yet"))));
            (verdict.as_ref().map_or(true, |verdict| verdict.is_true()), evaluator.steps() - before)
        })
    }
}
