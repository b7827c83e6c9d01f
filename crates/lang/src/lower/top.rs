//! Whole files and claims: the top level, `--set`, and the columns.

use std::collections::BTreeSet;

use mexlab_model::{Error, ErrorKind, Genre, Limits, Result};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast};
use ruff_text_size::{Ranged, TextRange};

use super::scope::{Binding, Bound};
use super::stmt::Body;
use super::{Lowering, Scope, driver};
use crate::advice::closest;
use crate::outline::{Item, reach};
use crate::{Claim, Function, Parameter, Program, Stmt, StmtKind, Target, Variable, syntax};

type Setting = (String, String);

pub(crate) fn game(
    name: &str,
    text: &str,
    function: Option<&str>,
    settings: &[Setting],
    limits: &Limits,
) -> Result<Program> {
    let mut this = Lowering { is_brute_force: function.is_some(), ..Lowering::new(Program::default(), limits) };
    this.program.docstring = this.file(name, text, settings)?;
    let (genre, main) = function.map_or_else(|| genre_of(&this.program), |name| Ok((Genre::Function, name)))?;
    (this.program.genre, this.program.main) = (genre, main.to_owned());
    let others: &[&str] = match genre {
        Genre::Impartial => &["start", "ending"],
        Genre::Partisan => &["start", "right_moves"],
        Genre::Function => &[],
    };
    this.finish([main, "positions"].iter().chain(others).map(|&name| name.to_owned()).collect())
}

/// What the file defines, and the name of its main function. Of two kinds of moves, one must be the other's helper.
fn genre_of<'a>(program: &Program) -> Result<(Genre, &'a str)> {
    let sides: Vec<&str> = ["left_moves", "right_moves"].into_iter().filter(|s| program.global(s).is_some()).collect();
    Ok(match program.global("moves") {
        Some(_) if sides.len() < 2 || sides.iter().any(|side| program.needs("moves", side)) => {
            (Genre::Impartial, "moves")
        }
        Some(moves) if !sides.iter().any(|side| program.needs(side, "moves")) => {
            let message = "the file has both `moves` and the partisan `left_moves` and `right_moves`";
            let error = program.error(ErrorKind::Input, program.variable(moves).span, message);
            return Err(error.with_note("help: keep `moves` if both players have the same moves, and else remove it"));
        }
        _ if !sides.is_empty() => (Genre::Partisan, "left_moves"),
        _ if is_brute_force(program) => (Genre::Function, "answer"),
        _ => (Genre::Impartial, "moves"),
    })
}

fn is_brute_force(program: &Program) -> bool {
    let has = |name: &str| program.global(name).is_some();
    has("answer") && !has("moves") && !has("left_moves") && !has("right_moves")
}

pub(crate) fn claim(
    game: &Program,
    name: &str,
    text: &str,
    columns: &[&str],
    callable: &[&str],
    limits: &Limits,
) -> Result<Claim> {
    let mut this = Lowering {
        columns,
        callable,
        imports_implied: true,
        has_fractions: true,
        ..Lowering::new(Program { has_claim: true, ..game.clone() }, limits)
    };
    this.open(name, text.trim());
    if text.trim().is_empty() {
        return Err(Error::input(format!("{name} is empty: it should be a Python expression")));
    }
    let tree = syntax::expression(this.current(), limits)?;
    let mut function = Function::new("claim", this.span(tree.range()));
    function.variables.start = this.program.variables.len();
    let mut read = Vec::new();
    this.scoped(|this| {
        let variables: Vec<_> = columns.iter().map(|column| this.declare(column, tree.range())).collect();
        this.column_variables = variables.iter().map(|&variable| (variable, false)).collect();
        function.body = this.body(Body::Expr(&tree))?;
        for (column, variable) in variables.into_iter().enumerate() {
            // Of two columns with one name, the first is meant.
            if this.column_variables.remove(&variable) == Some(true) {
                function.parameters.push(Parameter { variable, default: None, keyword_only: false });
                read.push(column);
            }
        }
        Ok(())
    })?;
    let function = this.add_function(function);
    this.note_implied_imports();
    let uses = this.uses.clone();
    Ok(Claim { program: this.finish(uses.clone())?, function, columns: read, uses })
}

pub(crate) fn claim_file(
    game: &Program,
    name: &str,
    text: &str,
    columns: &[&str],
    callable: &[&str],
    limits: &Limits,
) -> Result<Claim> {
    let mut this = Lowering {
        columns,
        callable,
        imports_implied: true,
        has_fractions: true,
        ..Lowering::new(Program { has_claim: true, ..game.clone() }, limits)
    };
    this.scopes.push(Scope::new());
    this.top_scopes = 2;
    this.file(name, text, &[])?;
    let function = match this.scopes[1].get("claim") {
        Some(Binding::Variable(id)) => this.program.variable(*id).function,
        _ => None,
    };
    let function = function.ok_or_else(|| {
        Error::input(format!("{name} must define one function named `claim`, with parameters named after columns"))
    })?;
    let item = this.program.items.iter().rfind(|item| item.binds == ["claim"]);
    let uses = item.map(|item| item.uses.clone()).unwrap_or_default();
    let program = this.finish(["claim".to_owned()].into())?;
    let definition = program.function(function);
    // A parameter with a default that names no column keeps its default, so only trailing ones may.
    let named = |p: &Parameter| columns.iter().position(|column| *column == program.variables[p.variable.0].name);
    let read: Vec<usize> = definition.parameters.iter().map_while(|p| named(p).filter(|_| !p.keyword_only)).collect();
    let rest = &definition.parameters[read.len()..];
    if rest.iter().any(|parameter| parameter.default.is_none() || named(parameter).is_some()) {
        let variable = &program.variables[rest[0].variable.0];
        let error = program.error(ErrorKind::Input, variable.span, format!("no column is named `{}`", variable.name));
        return Err(error.with_note(format!("note: the columns are {}", columns.join(", "))));
    }
    Ok(Claim { program, function, columns: read, uses })
}

/// `if __name__ == "__main__":`
fn is_main_block(stmt: &ast::Stmt) -> bool {
    let Some(test) = stmt.as_if_stmt().and_then(|branch| branch.test.as_compare_expr()) else { return false };
    let sides = || std::iter::once(&*test.left).chain(&test.comparators);
    *test.ops == [ast::CmpOp::Eq]
        && sides().any(|side| side.as_name_expr().is_some_and(|name| name.id == "__name__"))
        && sides().any(|side| side.as_string_literal_expr().is_some_and(|text| text.value.to_str() == "__main__"))
}

/// The one variable that a plain `NAME = value` binds.
fn constant_name(stmt: &ast::Stmt) -> Option<&str> {
    let target = match stmt {
        ast::Stmt::Assign(assign) if assign.targets.len() == 1 => &assign.targets[0],
        ast::Stmt::AnnAssign(assign) if assign.value.is_some() => &assign.target,
        _ => return None,
    };
    target.as_name_expr().map(|name| name.id.as_str())
}

impl Lowering<'_> {
    /// Adds a file's top level to the program, and gives its docstring.
    fn file(&mut self, name: &str, text: &str, settings: &[Setting]) -> Result<String> {
        self.open(name, text);
        let tree = syntax::module(self.current(), self.limits)?;
        let mut statements = Vec::new();
        for stmt in &tree.body {
            match stmt {
                ast::Stmt::If(main) if is_main_block(stmt) => match &main.elif_else_clauses[..] {
                    [] => {}
                    [clause] if clause.test.is_none() => statements.extend(&clause.body),
                    [clause, ..] => {
                        return Err(self.refuse(clause.range, "this `elif` is not available", "use `else`"));
                    }
                },
                _ => statements.push(stmt),
            }
        }
        self.is_brute_force |= !self.program.has_claim && driver::defines_brute_force(&statements);
        if self.is_brute_force {
            driver::remove(&mut statements);
        }
        let mut binds = Vec::new();
        for stmt in &statements {
            let mut bound = Bound::default();
            bound.visit_stmt(stmt);
            binds.push(self.declare_all(&bound)?);
        }
        self.is_brute_force |= !self.program.has_claim && is_brute_force(&self.program);
        if self.is_brute_force {
            self.has_fractions = true;
            self.declare_globals(&statements);
        }
        self.check_settings(settings, &statements)?;
        for (stmt, binds) in statements.into_iter().zip(binds) {
            let set: Vec<&Setting> = settings.iter().filter(|setting| binds.contains(&setting.0)).collect();
            let replaced = !set.is_empty() && constant_name(stmt).is_some();
            if !replaced {
                self.top_statement(stmt, binds)?;
            }
            for (i, setting) in set.into_iter().enumerate() {
                self.apply(setting, replaced && i == 0)?;
            }
        }
        let docstring = tree.body.first().and_then(|stmt| stmt.as_expr_stmt()?.value.as_string_literal_expr());
        Ok(docstring.map(|text| text.value.to_str().to_owned()).unwrap_or_default())
    }

    fn top_statement(&mut self, stmt: &ast::Stmt, binds: Vec<String>) -> Result<()> {
        let lowered = match (self.stmt(stmt), stmt) {
            // The author's own solver and printing may stay in the file, as long as the rules never use them.
            (Err(refusal), ast::Stmt::FunctionDef(def)) if refusal.kind() == ErrorKind::Input => {
                let span = self.span(def.name.range());
                let id = self.add_function(Function { refusal: Some(refusal), ..Function::new(&def.name, span) });
                Some(Stmt { kind: self.bind_function(def, id)?, span })
            }
            (lowered, _) => lowered?,
        };
        self.note_implied_imports();
        let declaration = matches!(stmt, ast::Stmt::FunctionDef(_)) || lowered.is_none();
        self.program.items.push(Item {
            text: self.program.text(self.span(stmt.range())).to_owned(),
            binds,
            uses: std::mem::take(&mut self.uses),
            declaration,
            has_effects: !declaration && constant_name(stmt).is_none(),
        });
        self.program.body.extend(lowered);
        Ok(())
    }

    fn note_implied_imports(&mut self) {
        for (name, text) in std::mem::take(&mut self.implied) {
            if !self.program.items.iter().any(|item| item.text == text) {
                let item = Item { text, binds: vec![name.clone()], declaration: true, ..Item::default() };
                self.program.items.insert(0, item);
            }
            self.uses.insert(name);
        }
    }

    fn check_settings(&mut self, settings: &[Setting], statements: &[&ast::Stmt]) -> Result<()> {
        for setting in settings {
            let name = &setting.0;
            if name == "PLAY" && !self.scopes[0].contains_key(name) {
                self.declare(name, TextRange::default());
                self.apply(setting, true)?;
            }
            let functions = || statements.iter().filter_map(|stmt| stmt.as_function_def_stmt());
            let is_constant = |v: &&Variable| v.global && functions().all(|def| def.name.as_str() != v.name);
            let constants: Vec<&str> = self.program.variables.iter().filter(is_constant).map(|v| &*v.name).collect();
            if !constants.contains(&name.as_str()) {
                let help = match closest(name, constants.iter().copied()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if constants.is_empty() => "it has no top-level constants".to_owned(),
                    None => format!("its constants are {}", constants.join(", ")),
                };
                let message = format!("{} has no constant named `{name}` to set", self.current().name);
                return Err(Error::input(message).with_note(format!("help: {help}")));
            }
        }
        Ok(())
    }

    /// Adds `NAME = value` to the top level, either in place of a binding that was counted or after one.
    fn apply(&mut self, (name, text): &Setting, replaces: bool) -> Result<()> {
        let Some(&Binding::Variable(variable)) = self.scopes[0].get(name) else { return Ok(()) };
        self.program.variables[variable.0].bindings += u32::from(!replaces);
        let bare_word = name == "PLAY" && text.chars().all(char::is_alphabetic);
        let text = if bare_word { format!("\"{text}\"") } else { text.trim().to_owned() };
        let file = self.source;
        self.open(&format!("--set {name}"), &text);
        self.imports_implied = true;
        let value = self.expr(&syntax::expression(self.current(), self.limits)?)?;
        (self.source, self.imports_implied) = (file, false);
        self.note_implied_imports();
        let uses = std::mem::take(&mut self.uses);
        self.program.items.push(Item {
            text: format!("{name} = {text}"),
            binds: vec![name.clone()],
            uses,
            ..Item::default()
        });
        let span = value.span;
        self.program
            .body
            .push(Stmt { kind: StmtKind::Assign { targets: vec![Target::Variable(variable)], value }, span });
        Ok(())
    }

    /// Reports the first refused function that `roots` or the top level can reach.
    fn finish(mut self, mut roots: BTreeSet<String>) -> Result<Program> {
        let items = &self.program.items;
        roots.extend(items.iter().filter(|item| !item.declaration).flat_map(|item| item.uses.iter().cloned()));
        let needed = reach(items, roots);
        let functions = self.program.functions.iter();
        if let Some(refusal) = functions.filter(|f| needed.contains(&f.name)).find_map(|f| f.refusal.clone()) {
            return Err(refusal);
        }
        self.program.scope = self.scopes.swap_remove(0);
        Ok(self.program)
    }
}
