//! A claim, with the columns that it reads, as a formula.

use std::sync::Arc;

use mexlab_lang::Claim;
use mexlab_model::RESULT_COLUMNS;

use crate::counting::Counter;
use crate::read::symbols;
use crate::run::{Machine, Run, Sym};
use crate::{Binder, Cond, Fault, Rows, Term, Untranslatable, Var};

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
pub(crate) fn variables(search: impl FnOnce(&mut dyn FnMut(&Term) -> bool) -> bool) -> Vec<Var> {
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

/// The derived columns of a table, each with the very expression that fills it.
pub type Derived<'a> = &'a [(&'a str, &'a Claim)];

impl Formula {
    /// 1 where the claim holds or the filter drops the row, and otherwise 0.
    pub fn of_claim(claim: &Claim, filter: Option<&Claim>, derived: Derived, rows: &Rows) -> Run<Formula> {
        let mut reader = Reader::new(derived, rows);
        let passes = filter.map_or(Ok(true.into()), |filter| reader.truth(filter, &true.into()))?;
        let holds = reader.truth(claim, &passes)?;
        Ok(Formula { value: passes.implies(&holds).indicator(), ..reader.formula })
    }

    /// Some columns, of which the formula gathers the faults, calls and definitions. Its own value is 0.
    pub fn of_columns(names: &[&str], derived: Derived, rows: &Rows) -> Run<(Vec<Term>, Formula)> {
        let mut reader = Reader::new(derived, rows);
        let mut term = |name: &&str| {
            let no_number = || Untranslatable { reason: format!("the column {name} is no number"), line: 0 };
            reader.column(name, &true.into())?.as_term().ok_or_else(no_number)
        };
        Ok((names.iter().map(&mut term).collect::<Run<_>>()?, reader.formula))
    }
}

/// Runs expressions over one row. Each has a program of its own, and so a machine of its own.
struct Reader<'a> {
    derived: Derived<'a>,
    rows: &'a Rows,
    /// Keeps the bound variables of the machines apart.
    next_var: usize,
    blurs_booleans: bool,
    formula: Formula,
}

impl<'a> Reader<'a> {
    fn new(derived: Derived<'a>, rows: &'a Rows) -> Reader<'a> {
        let formula = Formula { value: 0.into(), faults: Vec::new(), calls: Vec::new(), definitions: Vec::new() };
        Reader { derived, rows, next_var: rows.layout.parts().len(), blurs_booleans: rows.has_booleans, formula }
    }

    /// A name means what the table holds under it.
    fn column(&mut self, name: &str, reached: &Cond) -> Run<Sym> {
        let layout = &self.rows.layout;
        if let Some(at) = layout.0.iter().position(|(parameter, _)| parameter == name) {
            Ok(symbols(layout).swap_remove(at))
        } else if let Some((_, expression)) = self.derived.iter().find(|(column, _)| *column == name) {
            self.value(expression, reached)
        } else if RESULT_COLUMNS.contains(&name) {
            Ok(Sym::result(name, (0..layout.parts().len() as u32).map(|part| Var(part).into()).collect()))
        } else {
            Err(Untranslatable { reason: format!("nothing says what the column {name} holds"), line: 0 })
        }
    }

    fn truth(&mut self, claim: &Claim, reached: &Cond) -> Run<Cond> {
        let value = self.value(claim, reached)?;
        Ok(value.as_term().expect("only numbers and booleans are let through").differs(0))
    }

    /// The number or boolean that the expression gives on the rows where it is `reached`.
    fn value(&mut self, claim: &Claim, reached: &Cond) -> Run<Sym> {
        let (program, parts) = (&claim.program, self.rows.layout.parts().len());
        let parameters = &program.function(claim.function).parameters[..claim.columns.len()];
        let cells = parameters.iter().map(|parameter| self.column(&program.variable(parameter.variable).name, reached));
        let cells = cells.collect::<Run<Vec<_>>>()?;
        let mut machine = Machine::start(program, self.next_var, &[]);
        machine.blurs_booleans |= self.blurs_booleans;
        let (value, faults) = machine.enter(|machine| {
            let function = machine.function(claim.function)?;
            machine.apply(&function, cells)
        })?;
        machine.blame(program.function(claim.function).span);
        if value.as_term().is_none() {
            return machine.refuse("this may give something other than a number, True or False");
        }
        if machine.calls().iter().any(|call| call.position.len() != parts) {
            return machine.refuse("a result column is called with something other than a position");
        }
        machine.check_printing()?;
        let formula = &mut self.formula;
        formula.faults.extend(faults.into_iter().map(|fault| Fault { guard: reached & &fault.guard, ..fault }));
        formula.calls.extend(machine.calls().iter().map(|call| Call { guard: reached & &call.guard, ..call.clone() }));
        formula.definitions.extend_from_slice(machine.definitions());
        (self.next_var, self.blurs_booleans) = (machine.fresh().0 as usize, machine.blurs_booleans);
        Ok(value)
    }
}
