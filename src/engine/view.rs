//! Derived columns and the row filter: `FEATURES`, `--column` and `--where`.

use std::path::Path;

use mexlab_jit::Formula;
use mexlab_lang::{Claim, ExprKind, Stmt, StmtKind};
use mexlab_model::{Budget, Column, Error, Limits, Result, Role, Table, Value};

use super::lookup::Lookup;
use super::partisan::game_columns;
use super::{Playable, catalogue};

/// Calls such as `sg(n + 1)` in a column or a filter may take this much work for one position.
const CALL_BUDGET: Budget = Budget { rows: usize::MAX, work: 10_000_000_000, deadline: None };

#[derive(Clone, Debug, Default)]
pub struct View {
    /// Names and expressions. Each may use those before it.
    pub columns: Vec<(String, String)>,
    pub filter: Option<String>,
}

/// A view's formulas, compiled for tables with given columns.
pub struct Compiled {
    pub columns: Vec<Derived>,
    pub filter: Option<Formula>,
}

pub struct Derived {
    pub name: String,
    pub text: String,
    pub formula: Formula,
    /// Whether the position alone gives it, so that a law may use it.
    pub is_hint: bool,
}

impl View {
    /// With a column for each of the game's `FEATURES` in front.
    pub fn with_features(mut self, game: Option<&Playable>) -> View {
        if let Some((game, code)) = game.and_then(|game| Some((game, game.code()?))) {
            let call = |name: String| (name.clone(), format!("{name}({})", game.info().inputs().join(", ")));
            self.columns.splice(0..0, code.features().into_iter().map(call));
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() && self.filter.is_none()
    }

    pub fn compile(&self, like: &Table, game: Option<&Playable>, limits: &Limits) -> Result<Compiled> {
        let mut table = like.select(&[]);
        let mut columns: Vec<Derived> = Vec::new();
        for (name, text) in &self.columns {
            if table.find(name).is_some() {
                return Err(Error::input(format!("--column {name}: the table already has a column {name}")));
            }
            let formula = compile(&format!("--column {name}"), text, &table, game, limits)?;
            let is_known = |column: &Column| {
                column.role == Role::Input || columns.iter().any(|c| c.is_hint && c.name == column.name)
            };
            let is_hint =
                !formula.calls_columns() && formula.columns_used().iter().all(|&used| is_known(&table.columns[used]));
            columns.push(Derived { name: name.clone(), text: text.clone(), formula, is_hint });
            table.columns.push(Column::new(name, Role::Derived, Vec::new()));
        }
        let filter = self.filter.as_ref().map(|text| compile("--where", text, &table, game, limits)).transpose()?;
        if filter.as_ref().is_some_and(|filter| is_always_true(filter.claim())) {
            return Err(Error::input("--where is a tuple or a string, and so keeps every row")
                .with_note("help: join conditions with `and`, not with a comma, and look for a stray quotation mark"));
        }
        Ok(Compiled { columns, filter })
    }
}

impl Compiled {
    /// The rows that pass the filter, with the derived columns. Calls are answered by `whole`, and a row is
    /// left out if it calls for one that a table without rules does not have.
    pub fn apply(&self, mut table: Table, whole: &Lookup) -> Result<Table> {
        // A filter that needs no derived column goes first, so that it can guard them.
        let own = table.columns.len();
        let is_early = |filter: &&Formula| filter.columns_used().iter().all(|&used| used < own);
        let keep = |table: Table, filter: Option<&Formula>| -> Result<Table> {
            let Some(filter) = filter else { return Ok(table) };
            let passes = whole.column(filter, &table, CALL_BUDGET)?;
            let is_kept = |&row: &usize| passes[row].as_ref().is_some_and(Value::is_true);
            Ok(table.select(&(0..table.len()).filter(is_kept).collect::<Vec<_>>()))
        };
        table = keep(table, self.filter.as_ref().filter(is_early))?;
        for derived in &self.columns {
            let cells = whole.column(&derived.formula, &table, CALL_BUDGET)?;
            if cells.iter().any(Option::is_none) {
                table = table.select(&(0..table.len()).filter(|&row| cells[row].is_some()).collect::<Vec<_>>());
            }
            let cells: Vec<Value> = cells.into_iter().flatten().collect();
            table.columns.push(Column::new(&derived.name, Role::Derived, cells));
        }
        keep(table, self.filter.as_ref().filter(|filter| !is_early(filter)))
    }

    pub fn calls_columns(&self) -> bool {
        self.columns.iter().map(|derived| &derived.formula).chain(&self.filter).any(Formula::calls_columns)
    }
}

/// Whether the expression is a tuple or a string that is written out.
fn is_always_true(expression: &Claim) -> bool {
    let body = &expression.program.function(expression.function).body;
    matches!(&body[..], [Stmt { kind: StmtKind::Return(value), .. }] if matches!(value.kind, ExprKind::Tuple(_) | ExprKind::Str(_)))
}

/// The names of a table's columns, and of those that can be called with a position.
fn vocabulary(table: &Table) -> (Vec<&str>, Vec<&str>) {
    (table.names(), table.results().map(|column| column.name.as_str()).collect())
}

fn compile(name: &str, text: &str, table: &Table, game: Option<&Playable>, limits: &Limits) -> Result<Formula> {
    let (columns, callable) = vocabulary(table);
    let formula = Formula::compile(name, text, game.and_then(Playable::code), &columns, &callable, limits)?;
    Ok(formula.with_games(game_columns(table, game)))
}

/// A claim is an expression, or the path of a file that defines `claim`.
pub fn compile_claim(claim: &str, table: &Table, game: Option<&Playable>, limits: &Limits) -> Result<Formula> {
    if !claim.ends_with(".py") {
        return compile("the claim", claim, table, game, limits);
    }
    let (columns, callable) = vocabulary(table);
    let text = catalogue::read_source(Path::new(claim), limits)?;
    let formula = Formula::compile_file(claim, &text, game.and_then(Playable::code), &columns, &callable, limits)?;
    Ok(formula.with_games(game_columns(table, game)))
}
