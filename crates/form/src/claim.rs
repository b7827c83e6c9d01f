//! A claim, or a helper of the game, as a formula.

use std::sync::Arc;

use mexlab_lang::{Claim, Program};
use mexlab_model::RESULT_COLUMNS;

use crate::counting::Counter;
use crate::read::symbols;
use crate::run::{Machine, Run, Sym};
use crate::{Binder, Cond, Fault, Layout, Term, Untranslatable, Var};

/// A term over the parts of a position. In it, a result column is a function applied to a position,
/// and `win` and `draw` are 1 or 0.
#[derive(Clone, Debug)]
pub struct Formula {
    pub value: Term,
    pub faults: Vec<Fault>,
    /// Where result columns are read.
    pub calls: Vec<Call>,
    /// The other functions that are applied.
    pub definitions: Vec<Definition>,
}

/// A result column is read at `position` for each choice of the bound variables that passes the guard.
#[derive(Clone, Debug)]
pub struct Call {
    pub binders: Vec<Binder>,
    pub guard: Cond,
    pub position: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Arc<str>,
    pub parameters: Vec<Var>,
    pub body: Body,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// It may apply the function itself, and need not end.
    Value(Term),
    /// 1 if some choice of the bound variables passes the guard, and otherwise 0.
    Exists { binders: Vec<Binder>, guard: Cond },
}

impl Definition {
    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        match &self.body {
            Body::Value(body) => body.any(test),
            Body::Exists { binders, guard } => guard.any(test) || binders.iter().any(|binder| binder.any(test)),
        }
    }

    /// What `result` is once `test` fails, as a function of the counters and of what else the loop reads.
    pub fn of_loop(name: Arc<str>, counters: &[Counter], test: &Cond, result: &Term, line: u32) -> Definition {
        let terms = || counters.iter().map(|counter| &counter.next).chain([result]);
        let parameters = variables(|note| test.any(note) || terms().any(|term| term.any(note)));
        let again = call(&name, &parameters, counters, |counter| &counter.next);
        Definition { name, parameters, body: Body::Value(test.choose(again, result)), line }
    }

    /// Whether some choice of the bound variables passes the guard, as a function of the free ones.
    pub fn of_quantifier(name: Arc<str>, binders: Vec<Binder>, guard: Cond, line: u32) -> Definition {
        let mut parameters = variables(|note| guard.any(note) || binders.iter().any(|binder| binder.any(note)));
        parameters.retain(|&var| binders.iter().all(|binder| binder.var != var));
        Definition { name, parameters, body: Body::Exists { binders, guard }, line }
    }

    /// The function at its own parameters, with each of a loop's counters at its first value.
    pub fn first_call(&self, counters: &[Counter]) -> Term {
        call(&self.name, &self.parameters, counters, |counter| &counter.first)
    }
}

/// The variables among the terms that `search` offers.
fn variables(search: impl FnOnce(&mut dyn FnMut(&Term) -> bool) -> bool) -> Vec<Var> {
    let mut found = Vec::new();
    search(&mut |term| {
        found.extend(term.as_var());
        false
    });
    found.sort_unstable();
    found.dedup();
    found
}

fn call(name: &Arc<str>, parameters: &[Var], counters: &[Counter], value: fn(&Counter) -> &Term) -> Term {
    let argument =
        |&var: &Var| counters.iter().find(|counter| counter.symbol == var).map_or(var.into(), |c| value(c).clone());
    Term::apply(name.clone(), parameters.iter().map(argument).collect())
}

impl Formula {
    /// The truth of a claim, as 1 or 0. Columns other than the position and the results are helpers of the game.
    pub fn of_claim(claim: &Claim, layout: &Layout) -> Result<Formula, Untranslatable> {
        let (program, parts) = (&claim.program, layout.parts().len());
        Formula::read(program, layout, |machine| {
            let mut cells = Vec::new();
            for parameter in &program.function(claim.function).parameters {
                let name = program.variable(parameter.variable).name.as_str();
                cells.push(match layout.0.iter().position(|(parameter, _)| parameter == name) {
                    Some(at) => symbols(layout).swap_remove(at),
                    None if RESULT_COLUMNS.contains(&name) => {
                        machine.result(name, (0..parts as u32).map(|part| Var(part).into()).collect())
                    }
                    None => feature(machine, name, layout)?,
                });
            }
            let value = machine.closure(claim.function).and_then(|claim| machine.apply(&claim, cells))?;
            if machine.calls().iter().any(|call| call.position.len() != parts) {
                return machine.refuse("a result column is called with something other than a position");
            }
            Ok(machine.truth(&value)?.indicator())
        })
    }

    /// A helper that takes the position.
    pub fn of_feature(program: &Program, name: &str, layout: &Layout) -> Result<Formula, Untranslatable> {
        Formula::read(program, layout, |machine| feature(machine, name, layout).and_then(|value| machine.term(&value)))
    }

    fn read(program: &Program, layout: &Layout, value: impl FnOnce(&mut Machine) -> Run<Term>) -> Run<Formula> {
        let mut machine = Machine::start(program, layout.parts().len(), &[]);
        let (value, faults) = machine.enter(value)?;
        Ok(Formula { value, faults, calls: machine.calls().to_vec(), definitions: machine.definitions().to_vec() })
    }
}

fn feature(machine: &mut Machine, name: &str, layout: &Layout) -> Run<Sym> {
    let missing = || Untranslatable { reason: format!("the column {name} is not a helper of the game"), line: 0 };
    let helper = machine.global(name).ok_or_else(missing)??;
    machine.apply(&helper, symbols(layout))
}
