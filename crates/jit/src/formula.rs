//! Claims, derived columns and filters: Python over a row, with integers of any size.

use std::ptr::NonNull;
use std::sync::Arc;

use mexlab_lang::{Claim, Expr, ExprKind, Node, Program, VariableId};
use mexlab_model::{Error, Limits, Result, Value, describe_position};

use crate::CompiledGame;
use crate::engine::Engine;
use crate::runtime::fault::Place;
use crate::runtime::{Context, Lookup, Run, V, call, convert, format, games};

/// An expression over the columns of a row, which may use a game's helpers and constants.
pub struct Formula {
    claim: Claim,
    engine: Engine,
    /// A file's `claim`. An expression needs no closure.
    closure: Option<V>,
}

/// One thread's means of evaluating a [`Formula`].
pub struct Evaluator<'a> {
    formula: &'a Formula,
    cx: Context<'a>,
    arguments: Vec<V>,
    steps: u64,
}

fn scope(game: Option<&CompiledGame>) -> std::borrow::Cow<'_, Program> {
    game.map(|game| std::borrow::Cow::Borrowed(game.program())).unwrap_or_default()
}

impl Formula {
    /// `name` stands for the text in messages. The columns in `callable` may also be called with a position.
    pub fn compile(
        name: &str,
        text: &str,
        game: Option<&CompiledGame>,
        columns: &[&str],
        callable: &[&str],
        limits: &Limits,
    ) -> Result<Formula> {
        Formula::start(scope(game).claim(name, text, columns, callable, limits)?, limits)
    }

    /// Like [`Formula::compile`], for the text of a file that defines `claim(...)`.
    pub fn compile_file(
        name: &str,
        text: &str,
        game: Option<&CompiledGame>,
        columns: &[&str],
        callable: &[&str],
        limits: &Limits,
    ) -> Result<Formula> {
        let mut formula = Formula::start(scope(game).claim_file(name, text, columns, callable, limits)?, limits)?;
        let variables = &formula.claim.program.variables;
        let variable = variables.iter().position(|variable| variable.function == Some(formula.claim.function));
        formula.closure = variable.and_then(|id| formula.engine.constant(VariableId(id)));
        formula.closure.ok_or_else(|| Error::input(format!("{name} never reaches its `def claim`")))?;
        Ok(formula)
    }

    fn start(claim: Claim, limits: &Limits) -> Result<Formula> {
        let engine = Engine::start(Arc::new(claim.program.clone()), limits, true)?;
        Ok(Formula { claim, engine, closure: None })
    }

    /// Lets the text in these columns stand for values of partisan games. The look-up is then also asked for
    /// `+`, `-`, `*` and `<=` of two values, each a number or such a text.
    #[must_use]
    pub fn with_games(mut self, columns: &[&str]) -> Formula {
        self.engine.game_columns = columns.iter().map(|&name| name.to_owned()).collect();
        self
    }

    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The indices of the columns that it reads. The other cells of a row may hold anything.
    pub fn columns_used(&self) -> &[usize] {
        &self.claim.columns
    }

    /// Whether it may ask for a column at another position.
    pub fn calls_columns(&self) -> bool {
        let mut found = false;
        for stmt in self.claim.program.functions.iter().flat_map(|function| &function.body) {
            Node::Stmt(stmt)
                .walk(&mut |node| found |= matches!(node, Node::Expr(Expr { kind: ExprKind::Column { .. }, .. })));
        }
        found
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { formula: self, cx: Context::new(&self.engine), arguments: Vec::new(), steps: 0 }
    }
}

impl<'a> Evaluator<'a> {
    /// `row` has a cell for each of the `columns` given to `compile`. An error of `lookup` comes back unchanged.
    pub fn eval(&mut self, row: &[Value], lookup: &mut Lookup<'_>) -> Result<Value> {
        // SAFETY: the values of the last row were exported, and its arguments are about to be replaced.
        unsafe { self.cx.begin() };
        // SAFETY: only the lifetime changes, and the pointer is taken back before this borrow ends.
        self.cx.lookup =
            Some(unsafe { std::mem::transmute::<NonNull<Lookup<'_>>, NonNull<Lookup<'a>>>(lookup.into()) });
        let result = self.run(row);
        self.cx.lookup = None;
        self.steps = self.steps.saturating_add(self.cx.refuel());
        result.map_err(|fault| {
            let Claim { program, function, columns, .. } = &self.formula.claim;
            let function = program.function(*function);
            let names: Vec<&str> =
                function.parameters.iter().map(|p| program.variable(p.variable).name.as_str()).collect();
            let cells: Vec<Value> = columns.iter().map(|&column| row[column].clone()).collect();
            let at = if cells.is_empty() { "" } else { " at " };
            let when = format!("{at}{}", format::shortened(describe_position(&names, &cells), 200));
            fault.explain(program, &program.sources[function.span.source as usize].name, &when)
        })
    }

    /// The loop turns and calls spent so far: a measure of work that repeats exactly.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline]
    fn run(&mut self, row: &[Value]) -> Run<Value> {
        let (Formula { claim, engine, closure }, cx) = (self.formula, &mut self.cx);
        self.arguments.clear();
        for (&column, parameter) in claim.columns.iter().zip(&claim.program.function(claim.function).parameters) {
            let cell = convert::import(cx, &row[column])?;
            self.arguments.push(games::cell(cx, &claim.program.variable(parameter.variable).name, cell));
        }
        let run = |cx: &mut Context<'a>| match closure {
            Some(closure) => call::call(cx, *closure, &self.arguments),
            // SAFETY: an expression has no closure to read, and there is an argument for each parameter.
            None => unsafe {
                cx.tier.routine(engine, claim.function.0)?.run(cx, std::ptr::null_mut(), &self.arguments)
            },
        };
        // SAFETY: the arguments are all the values so far.
        let result = unsafe { cx.collecting(&self.arguments, run) }?;
        let span = claim.program.function(claim.function).span;
        convert::export(cx, result).map_err(|fault| fault.at(Place { span, repeat: None }))
    }
}

/// The value of an expression that needs no row. Lists, ranges, sets and generators come back as tuples.
pub fn evaluate(text: &str, game: Option<&CompiledGame>, limits: &Limits) -> Result<Value> {
    let formula = Formula::compile("the expression", text, game, &[], &[], limits)?;
    formula.evaluator().eval(&[], &mut |name, _| Err(Error::input(format!("there is no column `{name}` here"))))
}
