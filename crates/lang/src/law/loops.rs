//! Any loop as helper functions, one for each variable that it leaves. `break` and `return` set flags.

use mexlab_model::Result;
use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Name, Source, Type};
use ruff_python_ast as ast;

use super::function::value_of;
use super::{Bindings, Reader};

pub(super) const STOPPED: &str = "loop_stopped";
pub(super) const RETURNED: &str = "loop_returned";
pub(super) const RESULT: &str = "loop_result";

/// Whether a statement can skip those after it. `break` and `continue` count unless they are inside a loop of their own.
pub(super) fn jumps(statement: &ast::Stmt) -> bool {
    fn leaves(statement: &ast::Stmt, in_loop: bool) -> bool {
        let any = |body: &[ast::Stmt], in_loop: bool| body.iter().any(|inner| leaves(inner, in_loop));
        match statement {
            ast::Stmt::Return(_) => true,
            ast::Stmt::Break(_) | ast::Stmt::Continue(_) => !in_loop,
            ast::Stmt::For(ast::StmtFor { body, .. }) | ast::Stmt::While(ast::StmtWhile { body, .. }) => {
                any(body, true)
            }
            ast::Stmt::If(choice) => super::function::clauses(choice).any(|(_, body)| any(body, in_loop)),
            _ => false,
        }
    }
    leaves(statement, false)
}

impl Reader<'_> {
    /// What makes a loop turn, and its body. The names that it binds join `inside`.
    pub(super) fn driver<'s>(
        &self,
        statement: &'s ast::Stmt,
        inside: &mut Bindings,
    ) -> Result<(Driver, &'s [ast::Stmt])> {
        match statement {
            ast::Stmt::For(turns) if turns.orelse.is_empty() => {
                Ok((Driver::For(self.source_of(&turns.target, &turns.iter, inside)?), &turns.body))
            }
            ast::Stmt::While(turns) if turns.orelse.is_empty() => {
                Ok((Driver::While(self.expression(&turns.test, inside)?), &turns.body))
            }
            _ => Err(self.refuse(statement, "a loop with `else`")),
        }
    }

    /// Binds each name that the loop assigns to a call of a new helper. The helpers' types are yet to be inferred.
    pub(super) fn inner_loop(&self, statement: &ast::Stmt, names: &mut Bindings) -> Result<()> {
        let Some(helpers) = &self.loops else { return Err(self.refuse(statement, "this loop")) };
        let mut inside = Bindings::new();
        let (driver, body) = self.driver(statement, &mut inside)?;
        let bound = inside.len();
        self.assign_all(body, &mut inside)?;
        let mut assigned: Vec<Name> = inside[bound..].iter().map(|(name, _)| name.clone()).collect();
        assigned.retain(|name| inside[..bound].iter().all(|(own, _)| own != name));
        assigned.sort();
        assigned.dedup();
        let first = |name: &Name| {
            if [STOPPED, RETURNED, RESULT].contains(&&**name) { false.into() } else { Expr::Var(name.clone()) }
        };
        let mut whole = Loop {
            state: assigned.iter().map(|name| (name.clone(), first(name))).collect(),
            driver,
            step: assigned.iter().map(|name| value_of(name, &inside)).collect(),
        };
        if assigned.iter().any(|name| **name == *STOPPED) {
            stop_when_told(&mut whole);
        }
        let mut results = Vec::new();
        for name in assigned.into_iter().filter(|name| **name != *STOPPED) {
            let stem = format!("{}_after_loop_{}", name.trim_start_matches("loop_"), helpers.borrow().len() + 1);
            let mut helper = Function::new(stem, Vec::new(), Type::Bool, Expr::Var(name.clone()));
            helper.repeat = Some(needed_for(&name, &whole));
            let free = free_names(&helper);
            helper.parameters = free.iter().map(|name| (name.clone(), Type::Bool)).collect();
            let arguments = Vec::from_iter(free.iter().map(|name| value_of(name, names)));
            results.push((name, Expr::call(helper.name.clone(), arguments)));
            helpers.borrow_mut().push(helper);
        }
        names.extend(results);
        Ok(())
    }
}

/// A range may be far too long to run through idly, so it becomes a `while`.
fn stop_when_told(repeat: &mut Loop) {
    let going = !Expr::var(STOPPED);
    let is_fixed = |end: &Expr| repeat.state.iter().all(|(name, _)| !end.mentions(name));
    repeat.driver = match repeat.driver.clone() {
        Driver::While(condition) => Driver::While(going.binary(Binary::And, condition)),
        Driver::For(Source::Items(i, Expr::Binary(Binary::Range, from, to))) if is_fixed(&to) && !to.mentions(&i) => {
            repeat.state.push((i.clone(), *from));
            repeat.step.push(Expr::Var(i.clone()) + 1);
            Driver::While(going.binary(Binary::And, Expr::Var(i).binary(Binary::Lt, *to)))
        }
        driver => {
            for ((name, _), step) in repeat.state.iter().zip(&mut repeat.step) {
                *step = going.clone().choose(step.clone(), Expr::Var(name.clone()));
            }
            driver
        }
    };
}

/// The loop with only the state that the last value of `name` depends on.
fn needed_for(name: &Name, whole: &Loop) -> Loop {
    let mut part = Loop { state: Vec::new(), driver: whole.driver.clone(), step: Vec::new() };
    loop {
        let is_read = |own: &Name| {
            let in_driver = match &part.driver {
                Driver::While(condition) => condition.mentions(own),
                Driver::For(_) => false,
            };
            own == name || in_driver || part.step.iter().any(|step| step.mentions(own))
        };
        let is_new = |entry: &&(Name, Expr)| is_read(&entry.0) && !part.state.contains(entry);
        let Some(next) = whole.state.iter().position(|entry| is_new(&entry)) else { return part };
        part.state.push(whole.state[next].clone());
        part.step.push(whole.step[next].clone());
    }
}

/// The names that a function's loop reads from outside it.
fn free_names(function: &Function) -> Vec<Name> {
    let Some(repeat) = &function.repeat else { return Vec::new() };
    let mut own: Vec<&Name> = repeat.state.iter().map(|(name, _)| name).collect();
    let mut found: Vec<Name> = repeat.state.iter().flat_map(|(_, first)| first.free_names()).collect();
    let mut inside: Vec<Name> = repeat.step.iter().flat_map(Expr::free_names).collect();
    match &repeat.driver {
        Driver::While(condition) => inside.extend(condition.free_names()),
        Driver::For(source) => {
            found.extend(source.sequences().into_iter().flat_map(Expr::free_names));
            own.extend(source.names());
        }
    }
    found.extend(inside.into_iter().filter(|name| !own.contains(&name)));
    found.sort();
    found.dedup();
    found
}
