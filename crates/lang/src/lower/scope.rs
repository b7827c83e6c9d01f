//! What names mean: scopes, imports, and the search for the names that a body binds.

use std::collections::BTreeMap;

use mexlab_model::Result;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExprContext};
use ruff_text_size::{Ranged, TextRange};

use super::Lowering;
use crate::advice::{closest, instead_of};
use crate::{Builtin, ExprKind, Variable, VariableId};

#[derive(Clone, Debug)]
pub(crate) enum Binding {
    Variable(VariableId),
    /// A module or something in one, by its dotted path. It is judged where it is used.
    Imported(String),
}

pub(crate) type Scope = BTreeMap<String, Binding>;

const MODULES: [&str; 10] =
    ["math", "fractions", "itertools", "functools", "operator", "collections", "bisect", "heapq", "copy", "string"];
/// These serve annotations and `sys.setrecursionlimit`, which change nothing.
const TOLERATED: [&str; 4] = ["typing", "collections.abc", "__future__", "sys"];

const STRINGS: [(&str, &str); 3] = [
    ("string.ascii_lowercase", "abcdefghijklmnopqrstuvwxyz"),
    ("string.ascii_uppercase", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    ("string.digits", "0123456789"),
];
const FLOATS: [(&str, &str); 3] =
    [("math.inf", "inf"), ("math.pi", "3.141592653589793"), ("math.e", "2.718281828459045")];
const ALIASES: [(&str, Builtin); 2] =
    [("bisect.bisect", Builtin::BisectRight), ("bisect.insort", Builtin::InsortRight)];

/// The names that can be imported from `module`.
fn members(module: &str) -> impl Iterator<Item = &'static str> {
    let paths = Builtin::ALL.iter().map(|builtin| builtin.path());
    let paths = paths
        .chain(STRINGS.map(|entry| entry.0))
        .chain(FLOATS.map(|entry| entry.0))
        .chain(ALIASES.map(|entry| entry.0));
    paths.filter_map(move |path| path.strip_prefix(module)?.strip_prefix('.').filter(|name| !name.contains('.')))
}

fn plain_builtins() -> impl Iterator<Item = &'static str> {
    Builtin::ALL.iter().map(|builtin| builtin.path()).filter(|path| !path.contains('.'))
}

/// The path of `name` in the first of `modules` that has it.
fn path_among(modules: &[&str], name: &str) -> Option<String> {
    if modules.contains(&name) {
        return Some(name.to_owned());
    }
    modules.iter().find(|module| members(module).any(|member| member == name)).map(|module| format!("{module}.{name}"))
}

fn import_line(path: &str) -> String {
    match path.split_once('.') {
        Some((module, name)) => format!("from {module} import {name}"),
        None => format!("import {path}"),
    }
}

/// The names that a body binds, in order and once for each place, without entering other scopes.
#[derive(Default)]
pub(super) struct Bound<'a> {
    pub names: Vec<(&'a str, TextRange)>,
    pub nonlocals: Vec<&'a str>,
    pub globals: Vec<&'a str>,
    pub imports: Vec<&'a ast::Stmt>,
}

impl<'a> Visitor<'a> for Bound<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        match stmt {
            ast::Stmt::FunctionDef(def) => self.names.push((def.name.as_str(), def.name.range())),
            ast::Stmt::Nonlocal(list) => self.nonlocals.extend(list.names.iter().map(|name| name.as_str())),
            ast::Stmt::Global(list) => self.globals.extend(list.names.iter().map(|name| name.as_str())),
            ast::Stmt::Import(_) | ast::Stmt::ImportFrom(_) => self.imports.push(stmt),
            ast::Stmt::AnnAssign(assign) if assign.value.is_none() => {}
            _ => crate::with_stack(|| visitor::walk_stmt(self, stmt)),
        }
    }

    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        match expr {
            ast::Expr::Name(name) if name.ctx != ExprContext::Load => self.names.push((name.id.as_str(), name.range)),
            ast::Expr::Lambda(_) => {}
            _ => crate::with_stack(|| visitor::walk_expr(self, expr)),
        }
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|condition| self.visit_expr(condition));
    }
}

/// Every name in an annotation.
pub(super) struct Mentioned<'a>(pub &'a mut std::collections::BTreeSet<String>);

impl Visitor<'_> for Mentioned<'_> {
    fn visit_expr(&mut self, expr: &ast::Expr) {
        if let ast::Expr::Name(name) = expr {
            self.0.insert(name.id.to_string());
        }
        crate::with_stack(|| visitor::walk_expr(self, expr));
    }
}

impl Lowering<'_> {
    /// Counts one more place that binds `name` in the innermost scope.
    pub(super) fn declare(&mut self, name: &str, range: TextRange) -> VariableId {
        let (span, global) = (self.span(range), self.scopes.len() == self.top_scopes);
        let variables = &mut self.program.variables;
        let scope = self.scopes.last_mut().expect("the top scope is never left");
        let id = if let Some(Binding::Variable(id)) = scope.get(name) {
            *id
        } else {
            variables.push(Variable { name: name.to_owned(), span, global, function: None, bindings: 0 });
            VariableId(variables.len() - 1)
        };
        scope.insert(name.to_owned(), Binding::Variable(id));
        variables[id.0].bindings += 1;
        id
    }

    /// Declares at the top level each name in a `global` statement, as one that may be bound again.
    pub(super) fn declare_globals(&mut self, statements: &[&ast::Stmt]) {
        struct Search<'a>(Vec<&'a ast::Identifier>);
        impl<'a> Visitor<'a> for Search<'a> {
            fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
                self.0.extend(stmt.as_global_stmt().into_iter().flat_map(|list| &list.names));
                crate::with_stack(|| visitor::walk_stmt(self, stmt));
            }

            fn visit_expr(&mut self, _: &'a ast::Expr) {}
        }
        let mut search = Search(Vec::new());
        statements.iter().for_each(|stmt| search.visit_stmt(stmt));
        for name in search.0 {
            if !matches!(self.scopes[0].get(name.as_str()), Some(Binding::Imported(_))) {
                self.declare(name, name.range());
            }
        }
    }

    /// Fills the innermost scope, and gives the names that it gained.
    pub(super) fn declare_all(&mut self, bound: &Bound<'_>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for import in &bound.imports {
            for (name, path) in self.imported(import)? {
                let scope = self.scopes.last_mut().expect("the top scope is never left");
                if !matches!(scope.get(&name), Some(Binding::Variable(_))) {
                    scope.insert(name.clone(), Binding::Imported(path));
                }
                names.push(name);
            }
        }
        let globals = if self.is_brute_force && self.place.in_function { &bound.globals[..] } else { &[] };
        for &name in globals {
            let binding = self.find_below(self.top_scopes, name);
            self.scopes
                .last_mut()
                .expect("the top scope is never left")
                .extend(binding.map(|it| (name.to_owned(), it)));
        }
        for &(name, range) in bound.names.iter().filter(|(name, _)| !globals.contains(name)) {
            if !bound.nonlocals.contains(&name) {
                self.declare(name, range);
                names.push(name.to_owned());
            } else if let Some(Binding::Variable(id)) = self.find(name) {
                self.program.variables[id.0].bindings += 1;
            }
        }
        Ok(names)
    }

    /// The names that an import binds, each with its path.
    fn imported(&self, import: &ast::Stmt) -> Result<Vec<(String, String)>> {
        let available = |module: &str, range: TextRange| {
            if MODULES.contains(&module) || TOLERATED.contains(&module) {
                return Ok(());
            }
            let reason = match module {
                "random" | "time" | "datetime" => "rules must give the same moves every time",
                "numpy" | "decimal" | "sympy" => "rules work on integers, strings, tuples and lists",
                _ => "a game file cannot touch files, the network or the process",
            };
            let help = format!("{reason}; the modules are {}", MODULES.join(", "));
            Err(self.refuse(range, format!("module `{module}` is not available"), help))
        };
        let mut names = Vec::new();
        match import {
            ast::Stmt::Import(import) => {
                for alias in &import.names {
                    available(&alias.name, alias.name.range())?;
                    let root = alias.name.split('.').next().unwrap_or_default().to_owned();
                    names.push(match &alias.asname {
                        Some(name) => (name.to_string(), alias.name.to_string()),
                        None => (root.clone(), root),
                    });
                }
            }
            ast::Stmt::ImportFrom(import) => {
                let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
                available(&module, import.module.as_ref().map_or(import.range, Ranged::range))?;
                for alias in &import.names {
                    if alias.name.as_str() == "*" {
                        names.extend(members(&module).map(|name| (name.to_owned(), format!("{module}.{name}"))));
                    } else {
                        let name = alias.asname.as_ref().unwrap_or(&alias.name);
                        names.push((name.to_string(), format!("{module}.{}", alias.name)));
                    }
                }
            }
            _ => {}
        }
        Ok(names)
    }

    /// What `name` means here. Notes the use of a top-level name.
    pub(super) fn find(&mut self, name: &str) -> Option<Binding> {
        self.find_below(self.scopes.len(), name)
    }

    pub(super) fn find_below(&mut self, scopes: usize, name: &str) -> Option<Binding> {
        let found = self.scopes[..scopes].iter().enumerate().rev().find_map(|(i, scope)| Some((i, scope.get(name)?)));
        if let Some((depth, binding)) = found {
            if depth < self.top_scopes {
                self.uses.insert(name.to_owned());
            }
            return Some(binding.clone());
        }
        if plain_builtins().any(|builtin| builtin == name) {
            return Some(Binding::Imported(name.to_owned()));
        }
        let modules = ["math", "fractions", "itertools", "functools", "operator", "collections"];
        let path = path_among(&modules, name).filter(|_| self.imports_implied)?;
        self.implied.insert(name.to_owned(), import_line(&path));
        Some(Binding::Imported(path))
    }

    /// The dotted path that `expr` spells, if it starts at an import or a built-in.
    pub(super) fn path(&mut self, expr: &ast::Expr) -> Option<String> {
        match expr {
            ast::Expr::Name(name) => match self.find(&name.id)? {
                Binding::Imported(path) => Some(path),
                Binding::Variable(_) => None,
            },
            ast::Expr::Attribute(member) => Some(format!("{}.{}", self.path(&member.value)?, member.attr)),
            _ => None,
        }
    }

    pub(super) fn member(&mut self, path: &str, range: TextRange) -> Result<ExprKind> {
        let alias = || ALIASES.iter().find(|entry| entry.0 == path).map(|entry| entry.1);
        let available = |builtin: &Builtin| match builtin {
            Builtin::Fraction => self.has_fractions,
            other => self.is_brute_force || !other.needs_brute_force(),
        };
        match Builtin::find(path).or_else(alias) {
            Some(builtin) if available(&builtin) => return Ok(ExprKind::Builtin(builtin)),
            Some(_) if !path.contains('.') => return Err(self.unknown_name(path, range)),
            _ => {}
        }
        if let Some((_, text)) = FLOATS.iter().find(|entry| entry.0 == path)
            && (self.is_brute_force || self.has_fractions && *text == "inf")
        {
            return Ok(self.float(text, range));
        }
        if path == "sys.maxsize" {
            return Ok(ExprKind::Int(i64::MAX.into()));
        }
        if let Some((_, text)) = STRINGS.iter().find(|entry| entry.0 == path) {
            return Ok(ExprKind::Str((*text).to_owned()));
        }
        let (module, name) = path.rsplit_once('.').unwrap_or((path, ""));
        if matches!(module, "str" | "int" | "list" | "tuple" | "set" | "frozenset" | "dict") {
            return Ok(ExprKind::BoundMethod { receiver: None, method: self.method(name, range)? });
        }
        let help = instead_of(path).map(str::to_owned).unwrap_or_else(|| match closest(name, members(module)) {
            Some(near) => format!("did you mean `{near}`?"),
            _ if members(module).any(|member| member == name) => "only a brute force has floats".to_owned(),
            None if members(module).next().is_none() => "it can stand only in a type annotation".to_owned(),
            None => format!("{module} offers {}", members(module).collect::<Vec<_>>().join(", ")),
        });
        let how = if instead_of(path).is_some() { "" } else { " as a value" };
        Err(self.refuse(range, format!("`{path}` is not available{how}"), help))
    }

    pub(super) fn unknown_name(&self, name: &str, range: TextRange) -> mexlab_model::Error {
        if let Some(help) = instead_of(name).or_else(|| instead_of(&format!("math.{name}"))) {
            return self.refuse(range, format!("`{name}` is not available"), help);
        }
        let visible = self.scopes.iter().flat_map(|scope| scope.keys().map(String::as_str));
        let near = closest(name, visible).or_else(|| closest(name, plain_builtins()));
        let mut error = self.error(range, format!("unknown name `{name}`"));
        if let Some(path) = path_among(&MODULES, name).filter(|_| !self.imports_implied) {
            error = error.with_note(format!("help: add `{}`", import_line(&path)));
        } else if let Some(near) = near {
            error = error.with_note(format!("help: did you mean `{near}`?"));
        }
        if !self.columns.is_empty() {
            error = error.with_note(format!("note: the columns are {}", self.columns.join(", ")));
        }
        error
    }
}
