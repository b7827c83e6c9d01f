//! A parsed game, and claims in its scope.

use std::collections::BTreeSet;
use std::fmt::Display;

use mexlab_model::{Error, ErrorKind, Genre, Limits, Result};

use crate::outline::{Item, quote, reach};
use crate::{Expr, ExprKind, Function, FunctionId, Source, Span, Stmt, Variable, VariableId, lower};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub sources: Vec<Source>,
    pub docstring: String,
    pub genre: Genre,
    /// The name of the function whose parameters are the position: `moves`, `left_moves`, or the brute force.
    pub main: String,
    /// A claim has been added to it.
    pub has_claim: bool,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The top level, in order, with each `--set` in place of the value that it replaces.
    pub body: Vec<Stmt>,
    pub(crate) scope: lower::Scope,
    pub(crate) items: Vec<Item>,
}

/// An expression over a row's columns, or a file's `claim(...)`, as one more function of a game's program.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The game's program, in which every id keeps its meaning, and then the claim's own parts.
    pub program: Program,
    /// Its parameters are named after the columns that it reads. An expression's body is one `Return`.
    pub function: FunctionId,
    /// For each parameter, the index of its column.
    pub columns: Vec<usize>,
    /// The top-level names that it mentions.
    pub(crate) uses: BTreeSet<String>,
}

impl Program {
    /// Reads a game file. Each setting is a constant's name and the Python expression that replaces its value.
    pub fn parse(name: &str, text: &str, settings: &[(String, String)], limits: &Limits) -> Result<Program> {
        lower::game(name, text, None, settings, limits)
    }

    /// Like [`Program::parse`], but `function` is a brute force, whatever else the file defines.
    pub fn parse_function(
        name: &str,
        text: &str,
        function: &str,
        settings: &[(String, String)],
        limits: &Limits,
    ) -> Result<Program> {
        lower::game(name, text, Some(function), settings, limits)
    }

    /// Whether the top-level name `user` needs the name `used`, directly or through others.
    pub(crate) fn needs(&self, user: &str, used: &str) -> bool {
        reach(&self.items, [user.to_owned()].into()).contains(used)
    }

    /// Reads an expression over `columns`, of which those in `callable` may also be called with a position.
    /// Without a game, start from `Program::default()`.
    pub fn claim(&self, name: &str, text: &str, columns: &[&str], callable: &[&str], limits: &Limits) -> Result<Claim> {
        lower::claim(self, name, text, columns, callable, limits)
    }

    /// Like [`Program::claim`], for a file that defines `claim(...)`.
    pub fn claim_file(
        &self,
        name: &str,
        text: &str,
        columns: &[&str],
        callable: &[&str],
        limits: &Limits,
    ) -> Result<Claim> {
        lower::claim_file(self, name, text, columns, callable, limits)
    }

    /// Python source that defines the helper `name`, after the imports, constants and helpers that it needs.
    pub fn helper_source(&self, name: &str) -> Option<String> {
        self.global(name).map(|_| quote(&self.items, [name.to_owned()].into()))
    }

    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }

    /// The game's top-level variable of this name.
    pub fn global(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|v| v.global && v.name == name).map(VariableId)
    }

    /// The top-level function of this name, such as `moves`.
    pub fn function_named(&self, name: &str) -> Option<&Function> {
        Some(self.function(self.variable(self.global(name)?).function?))
    }

    /// The function that `callee` always stands for.
    pub fn callee(&self, callee: &Expr) -> Option<FunctionId> {
        match callee.kind {
            ExprKind::Variable(id) => self.variable(id).function,
            ExprKind::Function(id) => Some(id),
            _ => None,
        }
    }

    pub fn text(&self, span: Span) -> &str {
        self.sources[span.source as usize].slice(span)
    }

    /// Counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.sources[span.source as usize].line_and_column(span).0
    }

    /// An error that shows the place of `span` below the message.
    pub fn error(&self, kind: ErrorKind, span: Span, message: impl Display) -> Error {
        self.sources[span.source as usize].error(kind, span, message)
    }
}

impl Claim {
    /// Python source of the imports, constants and helpers that the claim needs, without the claim itself.
    pub fn preamble(&self) -> String {
        quote(&self.program.items, self.uses.clone())
    }
}
