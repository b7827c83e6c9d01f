//! A law, a claim or a table as code, or a law as a formula.

mod claim;
mod table;
#[cfg(test)]
mod tests;

use mexlab_analysis::Candidate;
use mexlab_jit::Formula;
use mexlab_model::law::{Expr, Feature, Function, LAW, Law, Name, Type};
use mexlab_model::{Column, Limits, Result, Table, Value, counted};
use mexlab_report::{Domain, ExportOptions, Language};

use super::discover::Entry;
use super::hints::inline_hints;
use super::subject::Seen;
use super::{Subject, domain};
pub use claim::{Claimed, claim};
pub use table::{room_for_table, table};

/// Python that was read as a law is held against this many rows: half of them the first, and the others spread out.
const COMPARED_ROWS: usize = 8000;

#[derive(Clone, Copy)]
pub struct Printing {
    pub language: Language,
    /// Whether to add a loop that reads positions and prints answers.
    pub main: bool,
}

/// What all exports from one table share.
#[derive(Clone, Debug)]
pub struct Exporter {
    title: String,
    domain: Domain,
    /// The derived columns that could be read as laws, as the functions `hint_NAME` of the position, and their helpers.
    hints: Vec<Function>,
}

impl Exporter {
    pub fn new(subject: &Subject, seen: &Seen) -> Exporter {
        let domain = domain::with_sorting(domain::domain(subject, seen), subject, seen);
        let mut hints = Vec::new();
        for derived in seen.formulas.columns.iter().filter(|derived| derived.is_hint) {
            let lowered = lowered(&derived.formula, &seen.viewed, &subject.limits).ok();
            let Some(law) = lowered.and_then(|law| of_position(law, &seen.viewed, &hints)) else { continue };
            let column = seen.viewed.find(&derived.name);
            let clashes = |helper: &Function| hints.iter().any(|own| own.name == helper.name && own != helper);
            if column.is_some_and(|column| agrees(&law, &seen.viewed, |row| Some(column.data.get(row))))
                && !law.helpers.iter().any(clashes)
            {
                let new: Vec<_> = law.helpers.into_iter().filter(|helper| !hints.contains(helper)).collect();
                hints.extend(new.into_iter().chain([Function { name: hint_name(&derived.name), ..law.main }]));
            }
        }
        Exporter { title: subject.title.clone(), domain, hints }
    }

    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The law with its hints computed from the position, or as it is if one of them cannot be.
    pub fn whole(&self, law: &Law, seen: &Seen) -> Law {
        inline_hints(law, seen).and_then(|(law, _)| with_helpers(law, &self.hints)).unwrap_or_else(|| law.clone())
    }

    /// The entry's law, with its evidence in a comment.
    pub fn law(&self, entry: &Entry, printing: Printing) -> Option<Result<String>> {
        let law = entry.law()?;
        let comment = vec![format!("{}: the law for {}.", self.title, entry.target()), entry.evidence(0)];
        Some(self.print(law, entry.inlined.as_ref(), comment, printing))
    }

    /// A formula that fits the rows that were `seen` but is not trusted, under a comment that says so.
    pub fn candidate(&self, candidate: &Candidate, seen: &Seen, printing: Printing) -> Result<String> {
        let Candidate { law, reason } = candidate;
        let warning = format!("UNCONFIRMED: this is only a candidate for {}, and it may be wrong.", law.target);
        let rows = format!("{}: it fits {}, but is unconfirmed.", self.title, counted(seen.viewed.len(), "row"));
        self.print(law, inline_hints(law, seen).as_ref(), vec![warning, rows, reason.clone()], printing)
    }

    /// `inlined` is the law without its hints as parameters, and the Python that it then calls.
    fn print(
        &self,
        law: &Law,
        inlined: Option<&(Law, String)>,
        mut comment: Vec<String>,
        printing: Printing,
    ) -> Result<String> {
        let (mut law, mut python) = (law.clone(), "");
        if let Some((inlined, source)) = inlined {
            match with_helpers(inlined.clone(), &self.hints).filter(|_| printing.language != Language::Latex) {
                Some(whole) => law = whole,
                None if printing.language == Language::Python => (law, python) = (inlined.clone(), source),
                None => comment.push("The parameters after the position are the table's derived columns.".into()),
            }
        }
        let options = ExportOptions { comment, main: printing.main, domain: self.domain.clone() };
        let code = mexlab_report::export(&law, printing.language, options)?;
        Ok(code.replacen("\n\n", &format!("\n\n{python}"), 1))
    }
}

impl Entry {
    /// Self-contained source that defines `law` of the position.
    pub fn python(&self) -> Option<String> {
        let law = self.law()?;
        Some(self.inlined.as_ref().map_or_else(|| law.python(), |(law, hints)| format!("{hints}{}", law.python())))
    }
}

fn hint_name(column: &str) -> Name {
    format!("hint_{column}").into()
}

/// The law with those of the functions that it needs. `None` if it still calls one that it lacks.
fn with_helpers(mut law: Law, functions: &[Function]) -> Option<Law> {
    loop {
        let mut missing = None;
        for expr in law.functions().flat_map(Function::expressions) {
            expr.any(&mut |e| matches!(e, Expr::Call(name, _) if law.function(name).is_none() && missing.replace(name.clone()).is_none()));
        }
        let Some(name) = missing else { return Some(law) };
        law.helpers.insert(0, functions.iter().find(|function| function.name == name)?.clone());
    }
}

fn compared_rows(table: &Table) -> impl Iterator<Item = usize> + use<> {
    let first = table.len().min(COMPARED_ROWS / 2);
    (0..first).chain((first..table.len()).step_by((2 * table.len() / COMPARED_ROWS) | 1))
}

fn typed(column: &Column, table: &Table) -> (Name, Type) {
    let cells: Vec<Value> = compared_rows(table).map(|row| column.data.get(row)).collect();
    (column.name.as_str().into(), Type::of(&cells))
}

/// A formula that was compiled for the leading columns of the table, as a law of those that it reads.
fn lowered(formula: &Formula, table: &Table, limits: &Limits) -> Result<Law> {
    let columns: Vec<_> = table.columns.iter().map(|column| typed(column, table)).collect();
    mexlab_lang::law::read_claim(formula.claim(), &columns, limits)
}

/// The same law with the table's inputs as its parameters. `None` if it reads a column that they do not give.
fn of_position(mut law: Law, table: &Table, hints: &[Function]) -> Option<Law> {
    let inputs: Vec<_> = table.inputs().map(|column| typed(column, table)).collect();
    let position = Vec::from_iter(inputs.iter().map(|(name, _)| Expr::Var(name.clone())));
    for (name, _) in std::mem::replace(&mut law.main.parameters, inputs.clone()) {
        let is_read = law.main.expressions().iter().any(|expr| expr.free_names().contains(&name));
        if is_read && inputs.iter().all(|(input, _)| *input != name) {
            let value = Expr::call(hint_name(&name), position.clone());
            law.main.features.insert(0, Feature { name, meaning: String::new(), value });
        }
    }
    law.main.name = LAW.into();
    with_helpers(law, hints)
}

/// Whether the law of the position gives the expected value on each compared row that has one.
fn agrees(law: &Law, table: &Table, mut expected: impl FnMut(usize) -> Option<Value>) -> bool {
    let mut evaluator = law.evaluator();
    compared_rows(table)
        .all(|row| expected(row).is_none_or(|value| evaluator.eval(&table.position(row)) == Some(value)))
}

/// A condition on the position as a law, if it can be read as one that agrees with it on the rows.
pub(super) fn lowered_condition(formula: &Formula, table: &Table, limits: &Limits) -> Option<Law> {
    let mut law = of_position(lowered(formula, table, limits).ok()?, table, &[])?;
    if law.main.returns != Type::Bool {
        (law.main.body, law.main.returns) = (!!law.main.body, Type::Bool);
    }
    let mut evaluator = formula.evaluator();
    let mut no_calls = |name: &str, _: &[Value]| Err(mexlab_model::Error::input(format!("{name} is not solved")));
    let truth = |row| Some(evaluator.eval(&table.position(row), &mut no_calls).ok()?.is_true().into());
    agrees(&law, table, truth).then_some(law)
}
