//! From the parser's tree to the [`Program`]: resolves names, and refuses what rules cannot use.

mod driver;
mod expr;
mod scope;
mod stmt;
mod top;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use mexlab_model::{Error, ErrorKind, Limits, Result};
use ruff_text_size::TextRange;
pub(crate) use scope::Scope;
pub(crate) use top::{claim, claim_file, game};

use crate::{Program, Source, Span, VariableId, syntax};

struct Lowering<'a> {
    program: Program,
    limits: &'a Limits,
    /// The index of the source being read.
    source: u32,
    /// Outermost first. The first `top_scopes` are the top levels of files.
    scopes: Vec<Scope>,
    top_scopes: usize,
    /// The top-level names mentioned by the statement being read.
    uses: BTreeSet<String>,
    /// Whether `math` and `itertools` need no import, as on the command line.
    imports_implied: bool,
    /// Whether fractions and infinity are available, as in brute forces and claims.
    has_fractions: bool,
    /// Whether a brute force is being read, which also has floats, `print` and `global`.
    is_brute_force: bool,
    /// The names found that way, with the import that Python would need.
    implied: BTreeMap<String, String>,
    columns: &'a [&'a str],
    callable: &'a [&'a str],
    /// The variables that hold columns, and whether each has been read.
    column_variables: BTreeMap<VariableId, bool>,
    depth: u32,
    place: Place,
}

/// Where in a function the statement being read stands.
#[derive(Clone, Copy, Default)]
struct Place {
    in_function: bool,
    in_loop: bool,
    has_yielded: bool,
}

impl<'a> Lowering<'a> {
    fn new(mut program: Program, limits: &'a Limits) -> Self {
        Lowering {
            scopes: vec![std::mem::take(&mut program.scope)],
            program,
            limits,
            source: 0,
            top_scopes: 1,
            uses: BTreeSet::new(),
            imports_implied: false,
            has_fractions: false,
            is_brute_force: false,
            implied: BTreeMap::new(),
            columns: &[],
            callable: &[],
            column_variables: BTreeMap::new(),
            depth: 0,
            place: Place::default(),
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        self.source = self.program.sources.len() as u32;
        self.program.sources.push(Source::new(name, text));
    }

    fn current(&self) -> &Source {
        &self.program.sources[self.source as usize]
    }

    fn span(&self, range: TextRange) -> Span {
        Span { source: self.source, start: range.start().into(), end: range.end().into() }
    }

    fn error(&self, range: TextRange, message: impl Display) -> Error {
        self.program.error(ErrorKind::Input, self.span(range), message)
    }

    fn refuse(&self, range: TextRange, message: impl Display, help: impl Display) -> Error {
        self.error(range, message).with_note(format!("help: {help}"))
    }

    /// Runs `inner` one level deeper.
    fn nested<T>(&mut self, range: TextRange, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= syntax::nesting_limit(self.limits) {
            return Err(syntax::too_deep(self.current(), self.span(range), self.limits));
        }
        self.depth += 1;
        let result = crate::with_stack(|| inner(self));
        self.depth -= 1;
        result
    }

    /// Runs `inner` in a new scope.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Scope::new());
        let result = inner(self);
        self.scopes.pop();
        result
    }
}
