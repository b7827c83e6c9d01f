//! A law as a statement about terms.

mod operators;

use std::sync::Arc;

use mexlab_form::{
    Binary, Binder, Body, Bounds, Cond, Counter, Definition, Derived, Form, Formula, Layout, Term, Var, closed_forms,
};
use mexlab_model::Int;
use mexlab_model::law::{Driver, Expr, Function, Law, Loop, Name, Source};

use crate::logic::unknown;
use crate::statement::Statement;
use crate::work::{Attempt, Stop};
use operators::{binary, excepted, folded, unary};

/// Above the variables of any form or claim.
const FIRST_VAR: u32 = 1 << 24;
const MOST_NODES: u32 = 20_000;
const MOST_ITEMS: usize = 300;

#[derive(Clone)]
enum Value {
    /// A boolean is 0 or 1. Where the law is undefined, the term is unknown.
    Number(Term),
    Items(Vec<Value>),
    Table(Arc<[Int]>),
    /// The digits of a number in a base, lowest first.
    Digits(Term, Term),
    Zeckendorf(Term),
}

type Scope = Vec<(Name, Value)>;

struct Lowering<'a> {
    law: &'a Law,
    /// Keeps this law's functions apart from those of others.
    tag: usize,
    next_var: u32,
    running: Vec<Name>,
    definitions: Vec<Definition>,
    steps: usize,
}

/// That the law gives its column. Parameters past the position's are derived columns.
pub(crate) fn statement(law: &Law, derived: Derived, form: &Form, tag: usize, name: String) -> Attempt<Statement> {
    let rows = crate::rows::given(form)?;
    let parameters: Vec<&str> = law.main.parameters.iter().map(|(name, _)| &**name).collect();
    if !parameters.iter().take(rows.layout.0.len()).eq(rows.layout.0.iter().map(|(name, _)| name)) {
        return Stop::because("the law's parameters are not those of the position");
    }
    let columns = [&[law.target.as_str()], &parameters[rows.layout.0.len()..]].concat();
    let (mut columns, Formula { faults, calls, mut definitions, .. }) = Formula::of_columns(&columns, derived, rows)?;
    let (value, own) = lowered(law, &rows.layout, columns.split_off(1), tag)?;
    definitions.extend(own);
    let wanted = law.modulus.clone().map_or(columns[0].clone(), |modulus| columns[0].binary(Binary::Mod, modulus));
    Ok(Statement { holds: value.equals(wanted), faults, calls, definitions, name })
}

/// The law's value at the position, and the functions that it applies.
pub(crate) fn lowered(law: &Law, layout: &Layout, features: Vec<Term>, tag: usize) -> Attempt<(Term, Vec<Definition>)> {
    let law = &*law.lowered();
    let mut arguments = layout.group((0..).map(|part| Value::Number(Var(part).into())), Value::Items);
    arguments.extend(features.into_iter().map(Value::Number));
    let mut lowering =
        Lowering { law, tag, next_var: FIRST_VAR, running: Vec::new(), definitions: Vec::new(), steps: 0 };
    let value = lowering.call(&law.main, arguments)?;
    Ok((number(&value)?, lowering.definitions))
}

fn beyond<T>(what: impl std::fmt::Display) -> Attempt<T> {
    Stop::because(format!("the law uses {what}, which is beyond the arithmetic that automata decide"))
}

fn number(value: &Value) -> Attempt<Term> {
    match value {
        Value::Number(term) if term.size() <= MOST_NODES => Ok(term.clone()),
        Value::Number(_) => beyond("a very large formula"),
        _ => beyond("a sequence"),
    }
}

fn items(value: &Value) -> Attempt<Vec<Value>> {
    match value {
        Value::Items(items) => Ok(items.clone()),
        Value::Table(table) if table.len() <= MOST_ITEMS => {
            Ok(table.iter().map(|n| Value::Number(n.clone().into())).collect())
        }
        _ => beyond("a sequence whose length varies"),
    }
}

fn numbers(value: &Value) -> Attempt<Vec<Term>> {
    items(value)?.iter().map(number).collect()
}

fn unless(undefined: Cond, value: Term) -> Term {
    if undefined.is_impossible(&|_| Bounds::default()) {
        value
    } else {
        undefined.choose(unknown(&[undefined.indicator()]), value)
    }
}

impl Lowering<'_> {
    fn fresh(&mut self) -> Var {
        self.next_var += 1;
        Var(self.next_var)
    }

    fn call(&mut self, function: &Function, arguments: Vec<Value>) -> Attempt<Value> {
        let calls_itself = |expr: &&Expr| expr.any(&mut |e| matches!(e, Expr::Call(name, _) if *name == function.name));
        if function.parameters.len() != arguments.len() {
            return beyond("a call with the wrong number of arguments");
        }
        if !function.expressions().iter().any(calls_itself) {
            if self.running.contains(&function.name) {
                return beyond("functions that call each other");
            }
            return self.run(function, arguments);
        }
        let name: Arc<str> = format!("{}#{}", function.name, self.tag).into();
        if !self.running.contains(&function.name) && self.definitions.iter().all(|definition| definition.name != name) {
            let parameters: Vec<Var> = arguments.iter().map(|_| self.fresh()).collect();
            let body = self.run(function, parameters.iter().map(|&var| Value::Number(var.into())).collect())?;
            self.definitions.push(Definition {
                name: name.clone(),
                parameters,
                body: Body::Value(number(&body)?),
                line: 0,
            });
        }
        Ok(Value::Number(Term::apply(name, arguments.iter().map(number).collect::<Attempt<_>>()?)))
    }

    fn run(&mut self, function: &Function, arguments: Vec<Value>) -> Attempt<Value> {
        self.running.push(function.name.clone());
        let mut scope: Scope = function.parameters.iter().map(|(name, _)| name.clone()).zip(arguments).collect();
        for feature in &function.features {
            scope.push((feature.name.clone(), self.value(&feature.value, &scope)?));
        }
        let result = match &function.repeat {
            Some(repeat) => self.after_loop(repeat, &function.body, scope),
            None => self.value(&function.body, &scope),
        };
        self.running.pop();
        result
    }

    fn after_loop(&mut self, repeat: &Loop, body: &Expr, scope: Scope) -> Attempt<Value> {
        let with_state = |state: Vec<Value>| {
            [&scope[..], &repeat.state.iter().map(|(name, _)| name.clone()).zip(state).collect::<Scope>()].concat()
        };
        let mut state = repeat.state.iter().map(|(_, first)| self.value(first, &scope)).collect::<Attempt<Vec<_>>>()?;
        let test = match &repeat.driver {
            Driver::While(test) => test,
            Driver::For(source) => {
                for bound in self.turns(source, &scope)? {
                    let inner = [with_state(state), bound].concat();
                    state = repeat.step.iter().map(|step| self.value(step, &inner)).collect::<Attempt<_>>()?;
                }
                return self.value(body, &with_state(state));
            }
        };
        let symbols: Vec<Var> = state.iter().map(|_| self.fresh()).collect();
        let inner = with_state(symbols.iter().map(|&var| Value::Number(var.into())).collect());
        let mut counters = Vec::new();
        for ((&symbol, first), step) in symbols.iter().zip(&state).zip(&repeat.step) {
            counters.push(Counter { symbol, first: number(first)?, next: self.term(step, &inner)? });
        }
        let (test, result) = (self.term(test, &inner)?.differs(0), self.term(body, &inner)?);
        if let Some(value) = self.closed(&counters, &test, &result) {
            return Ok(Value::Number(value));
        }
        let id = self.fresh().0;
        let name = format!("while#{}.{id}", self.tag).into();
        let definition = Definition::of_loop(name, &counters, &test, &result, 0);
        let value = definition.first_call(&counters);
        self.definitions.push(definition);
        Ok(Value::Number(value))
    }

    /// The result of a `while` loop, if the counters that matter and its length have closed forms.
    fn closed(&mut self, counters: &[Counter], test: &Cond, result: &Term) -> Option<Term> {
        let (var, low) = (self.fresh(), Term::from(0));
        let forms = counters.iter().zip(closed_forms(counters, var, &low));
        let (known, open): (Vec<_>, Vec<_>) =
            forms.map(|(counter, form)| (counter.symbol, form)).partition(|(_, form)| form.is_some());
        if open.iter().any(|&(symbol, _)| test.mentions(symbol) || result.mentions(symbol)) {
            return None;
        }
        let known: Vec<(Var, Term)> = known.into_iter().filter_map(|(symbol, form)| Some((symbol, form?))).collect();
        let (binder, endless) = Binder { var, low, high: None, proceeds: test.substitute(&known) }.closed();
        Some(unless(endless, result.substitute(&known).substitute(&[(var, binder.after()?)])))
    }

    /// What each turn binds.
    fn turns(&mut self, source: &Source, scope: &Scope) -> Attempt<Vec<Scope>> {
        let lists =
            source.sequences().into_iter().map(|seq| items(&self.value(seq, scope)?)).collect::<Attempt<Vec<_>>>()?;
        let all = lists[0].iter().cloned();
        let rows: Vec<Vec<Value>> = match source {
            Source::Items(..) => all.map(|item| vec![item]).collect(),
            Source::Enumerate(..) => all.zip(0..).map(|(item, at)| vec![Value::Number(at.into()), item]).collect(),
            Source::Zip(..) => all.zip(&lists[1]).map(|(a, b)| vec![a, b.clone()]).collect(),
            Source::Pairs(..) => all
                .enumerate()
                .flat_map(|(at, a)| lists[0][at + 1..].iter().map(move |b| vec![a.clone(), b.clone()]))
                .collect(),
        };
        Ok(rows.into_iter().map(|row| source.names().into_iter().cloned().zip(row).collect()).collect())
    }

    fn term(&mut self, expr: &Expr, scope: &Scope) -> Attempt<Term> {
        number(&self.value(expr, scope)?)
    }

    fn value(&mut self, expr: &Expr, scope: &Scope) -> Attempt<Value> {
        self.steps += 1;
        if self.steps > 10 * MOST_NODES as usize {
            return beyond("a very large formula");
        }
        Ok(Value::Number(match expr {
            Expr::Int(n) => n.clone().into(),
            Expr::Bool(truth) => i64::from(*truth).into(),
            Expr::Char(_) => return beyond("a character"),
            Expr::Var(name) => {
                return scope
                    .iter()
                    .rfind(|(known, _)| known == name)
                    .map_or_else(|| beyond(name), |(_, value)| Ok(value.clone()));
            }
            Expr::Table(table) => return Ok(Value::Table(table.clone())),
            Expr::List(list) => {
                return list.iter().map(|item| self.value(item, scope)).collect::<Attempt<_>>().map(Value::Items);
            }
            Expr::Unary(op, operand) => return unary(*op, &self.value(operand, scope)?),
            Expr::Binary(op, left, right) => return binary(*op, &self.value(left, scope)?, &self.value(right, scope)?),
            Expr::If(test, then, otherwise) => {
                self.term(test, scope)?.differs(0).choose(self.term(then, scope)?, self.term(otherwise, scope)?)
            }
            Expr::Except { key, entries, otherwise } => {
                excepted(&self.term(key, scope)?, entries, self.term(otherwise, scope)?)
            }
            Expr::Slice { of, start, stop, step } => {
                let mut end = |end: &Option<Box<Expr>>| match end {
                    Some(end) => self
                        .term(end, scope)?
                        .as_i64()
                        .map_or_else(|| beyond("a slice whose ends vary"), |at| Ok(Some(at))),
                    None => Ok(None),
                };
                let (start, stop, items) = (end(start)?, end(stop)?, items(&self.value(of, scope)?)?);
                return Ok(Value::Items(mexlab_form::sliced(&items, start, stop, *step)));
            }
            Expr::Each { item, source, filter: None } => {
                let turns = self
                    .turns(source, scope)?
                    .into_iter()
                    .map(|bound| self.value(item, &[&scope[..], &bound].concat()));
                return turns.collect::<Attempt<_>>().map(Value::Items);
            }
            Expr::Each { .. } => return beyond("a filtered sequence"),
            Expr::Recurrence { .. } => return beyond("a linear recurrence"),
            Expr::Fold(fold, sequence) => folded(*fold, &self.value(sequence, scope)?)?,
            Expr::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument, scope)).collect::<Attempt<_>>()?;
                return self.law.function(name).map_or_else(|| beyond(name), |function| self.call(function, arguments));
            }
        }))
    }
}
