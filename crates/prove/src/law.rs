//! A law as a statement about terms.

use std::sync::Arc;

use mexlab_form::{
    Binary as Op, Binder, Body, Bounds, Cond, Counter, Definition, Formula, Node, Term, Unary as Op1, Var, closed_forms,
};
use mexlab_lang::Program;
use mexlab_model::Int;
use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Law, Loop, Name, Source, Unary};

use crate::logic::unknown;
use crate::statement::Statement;
use crate::work::{Attempt, Stop};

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

/// That the law gives its column. Parameters past the position's are helpers of the game.
pub(crate) fn statement(law: &Law, program: &Program, parts: usize, tag: usize, name: String) -> Attempt<Statement> {
    let position: Vec<Term> = (0..parts as u32).map(|part| Var(part).into()).collect();

    let (mut arguments, mut faults) = (position.clone(), Vec::new());
    for (column, _) in law.main.parameters.iter().skip(parts) {
        let feature = Formula::of_feature(program, column, parts)?;
        if !feature.definitions.is_empty() {
            return Stop::because(format!("the helper {column} has no closed form"));
        }
        arguments.push(feature.value);
        faults.extend(feature.faults);
    }
    let (value, definitions) = lowered(law, arguments, tag)?;
    let holds = value.equals(Term::apply(law.target.as_str(), position));
    Ok(Statement { holds, faults, calls: Vec::new(), definitions, name })
}

/// The law's value at these arguments, and the functions that it applies.
pub(crate) fn lowered(law: &Law, arguments: Vec<Term>, tag: usize) -> Attempt<(Term, Vec<Definition>)> {
    let mut lowering =
        Lowering { law, tag, next_var: FIRST_VAR, running: Vec::new(), definitions: Vec::new(), steps: 0 };
    let value = lowering.call(&law.main, arguments.into_iter().map(Value::Number).collect())?;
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
            Expr::Slice { .. } => return beyond("a slice"),
            Expr::Each { item, source, filter: None } => {
                let turns = self
                    .turns(source, scope)?
                    .into_iter()
                    .map(|bound| self.value(item, &[&scope[..], &bound].concat()));
                return turns.collect::<Attempt<_>>().map(Value::Items);
            }
            Expr::Each { .. } => return beyond("a filtered sequence"),
            Expr::Fold(fold, sequence) => folded(*fold, &self.value(sequence, scope)?)?,
            Expr::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument, scope)).collect::<Attempt<_>>()?;
                return self.law.function(name).map_or_else(|| beyond(name), |function| self.call(function, arguments));
            }
        }))
    }
}

fn excepted(key: &Term, entries: &[(Int, Int)], otherwise: Term) -> Term {
    match entries {
        [] => otherwise,
        [(listed, value)] => key.equals(listed.clone()).choose(value.clone(), otherwise),
        _ => {
            // A search by halves, which says first whether the key is listed at all.
            fn search(key: &Term, entries: &[(Int, Int)], leaf: &dyn Fn(&(Int, Int)) -> Term) -> Term {
                let (low, high) = entries.split_at(entries.len() / 2);
                if low.is_empty() {
                    leaf(&high[0])
                } else {
                    key.below(high[0].0.clone()).choose(search(key, low, leaf), search(key, high, leaf))
                }
            }
            let is_listed = search(key, entries, &|(listed, _)| key.equals(listed.clone()).indicator()).differs(0);
            is_listed.choose(search(key, entries, &|(_, value)| value.clone().into()), otherwise)
        }
    }
}

fn unary(op: Unary, operand: &Value) -> Attempt<Value> {
    let n = || number(operand);
    Ok(Value::Number(match (op, operand) {
        (Unary::Neg, _) => -&n()?,
        (Unary::Not, _) => n()?.equals(0).indicator(),
        (Unary::Abs, _) => n()?.unary(Op1::Abs),
        (Unary::Isqrt, _) => unless(n()?.below(0), n()?.unary(Op1::Isqrt)),
        (Unary::BitLength, _) => n()?.unary(Op1::BitLength),
        (Unary::BitCount, _) => n()?.unary(Op1::BitCount),
        (Unary::Zeckendorf, _) => return Ok(Value::Zeckendorf(n()?)),
        (Unary::Len, Value::Digits(n, base)) => n.binary(Op::DigitCount, base),
        (Unary::Len, Value::Table(table)) => (table.len() as i64).into(),
        (Unary::Len, _) => (items(operand)?.len() as i64).into(),
        (Unary::Sorted, _) => {
            let mut sorted = numbers(operand)?;
            for at in (1..sorted.len()).flat_map(|end| (0..end).rev()) {
                let (a, b) = (number(&Value::Number(sorted[at].clone()))?, sorted[at + 1].clone());
                (sorted[at], sorted[at + 1]) = (a.binary(Op::Min, &b), a.binary(Op::Max, &b));
            }
            return Ok(Value::Items(sorted.into_iter().map(Value::Number).collect()));
        }
        (Unary::IsPrime | Unary::PrimeFactors, _) => return beyond("primes"),
        (Unary::Ord | Unary::Distinct | Unary::Runs | Unary::PrefixSums, _) => return beyond("a sequence"),
    }))
}

fn binary(op: Binary, left: &Value, right: &Value) -> Attempt<Value> {
    let on_numbers = |f: &dyn Fn(&Term, Term) -> Term| Ok(Value::Number(f(&number(left)?, number(right)?)));
    let plain = |op: Op| on_numbers(&|a, b| a.binary(op, b));
    let test = |f: fn(&Term, Term) -> Cond| on_numbers(&|a, b| f(a, b).indicator());
    let matches = |list: &Value, item: &Value| {
        numbers(list)?.iter().map(|each| Ok(each.equals(number(item)?))).collect::<Attempt<Vec<Cond>>>()
    };
    match op {
        Binary::Add => on_numbers(&|a, b| a + b),
        Binary::Sub => on_numbers(&|a, b| a - b),
        Binary::Mul => plain(Op::Mul),
        Binary::FloorDiv => on_numbers(&|a, b| unless(b.equals(0), a.binary(Op::FloorDiv, b))),
        Binary::Mod => on_numbers(&|a, b| unless(b.equals(0), a.binary(Op::Mod, b))),
        Binary::Pow => on_numbers(&|a, b| unless(b.below(0), a.binary(Op::Pow, b))),
        Binary::Shl => on_numbers(&|a, b| unless(b.below(0), a * b.unary(Op1::PowerOfTwo))),
        Binary::Shr => on_numbers(&|a, b| unless(b.below(0), a.binary(Op::FloorDiv, b.unary(Op1::PowerOfTwo)))),
        Binary::BitAnd => plain(Op::BitAnd),
        Binary::BitOr => plain(Op::BitOr),
        Binary::BitXor => plain(Op::BitXor),
        Binary::Min => plain(Op::Min),
        Binary::Max => plain(Op::Max),
        Binary::Gcd => plain(Op::Gcd),
        Binary::Valuation => on_numbers(&|a, b| unless(b.below(2), a.binary(Op::Valuation, b))),
        Binary::Digits if number(right)?.as_i64() >= Some(2) => Ok(Value::Digits(number(left)?, number(right)?)),
        Binary::Eq => test(Term::equals),
        Binary::Ne => test(Term::differs),
        Binary::Lt => test(Term::below),
        Binary::Le => test(Term::at_most),
        Binary::Gt => test(Term::above),
        Binary::Ge => test(Term::at_least),
        Binary::And => test(|a, b| &a.differs(0) & &b.differs(0)),
        Binary::Or => test(|a, b| &a.differs(0) | &b.differs(0)),
        Binary::In => Ok(Value::Number(Cond::any_of(matches(right, left)?).indicator())),
        Binary::Index => indexed(left, &number(right)?),
        Binary::Concat => Ok(Value::Items([items(left)?, items(right)?].concat())),
        Binary::Count
            if let (Value::Digits(n, base), Some(digit @ 0..=1)) = (left, number(right)?.as_i64())
                && base.as_i64() == Some(2) =>
        {
            let ones = n.unary(Op1::BitCount);
            Ok(Value::Number(if digit == 1 { ones } else { &n.unary(Op1::BitLength) - ones }))
        }
        Binary::Count => {
            Ok(Value::Number(matches(left, right)?.iter().fold(0.into(), |count, found| &count + found.indicator())))
        }
        Binary::Find => {
            let found = matches(left, right)?;
            let first = found
                .iter()
                .enumerate()
                .rev()
                .fold(Term::from(found.len() as i64), |later, (at, here)| here.choose(at as i64, later));
            Ok(Value::Number(first))
        }
        Binary::Range => match (number(left)?.as_i64(), number(right)?.as_i64()) {
            (Some(start), Some(stop)) if stop.saturating_sub(start) <= MOST_ITEMS as i64 => {
                Ok(Value::Items((start..stop).map(|n| Value::Number(n.into())).collect()))
            }
            _ => beyond("a range whose length varies"),
        },
        Binary::Digits => beyond("digits in a base that varies"),
    }
}

fn indexed(sequence: &Value, index: &Term) -> Attempt<Value> {
    let placed = |length: Term, entry: &dyn Fn(&Term) -> Term| {
        let from_start = if index.bounds(&|_| Bounds::default()).at_least(0) {
            index.clone()
        } else {
            index.below(0).choose(index + &length, index)
        };
        Ok(Value::Number(unless(&index.below(-&length) | &index.at_least(&length), entry(&from_start))))
    };
    match sequence {
        Value::Table(table) => placed((table.len() as i64).into(), &|at| Term::lookup(table.clone(), at)),
        Value::Zeckendorf(n) if index.as_i64() == Some(0) => {
            Ok(Value::Number(unless(n.below(1), n.unary(Op1::LeastFibonacci))))
        }
        Value::Digits(n, base) => placed(n.binary(Op::DigitCount, base), &|at| {
            n.unary(Op1::Abs).binary(Op::FloorDiv, base.binary(Op::Pow, at)).binary(Op::Mod, base)
        }),
        Value::Items(items)
            if let Node::Const(Int::Small(at)) = index.node()
                && let Some(item) = usize::try_from(*at).ok().and_then(|at| items.get(at)) =>
        {
            Ok(item.clone())
        }
        _ => {
            let entries = numbers(sequence)?;
            let entry = |place: &Term| {
                entries.iter().zip(0..).fold(0.into(), |other: Term, (entry, at)| place.equals(at).choose(entry, other))
            };
            placed((entries.len() as i64).into(), &entry)
        }
    }
}

fn folded(fold: Fold, sequence: &Value) -> Attempt<Term> {
    let over = |empty: i64, join: &dyn Fn(&Term, Term) -> Term| {
        Ok(numbers(sequence)?.into_iter().reduce(|a, b| join(&a, b)).unwrap_or(empty.into()))
    };
    let truths = || Ok::<_, Stop>(numbers(sequence)?.into_iter().map(|n| n.differs(0)));
    match (fold, sequence) {
        (Fold::Sum, Value::Digits(n, base)) => Ok(n.binary(Op::DigitSum, base)),
        (Fold::Min, Value::Zeckendorf(n)) => Ok(n.unary(Op1::LeastFibonacci)),
        (Fold::Sum, _) => over(0, &|a, b| a + b),
        (Fold::Product, _) => over(1, &|a, b| a * b),
        (Fold::Xor, _) => over(0, &|a, b| a.binary(Op::BitXor, b)),
        (Fold::BitOr, _) => over(0, &|a, b| a.binary(Op::BitOr, b)),
        (Fold::Gcd, _) => Ok(over(0, &|a, b| a.binary(Op::Gcd, b))?.unary(Op1::Abs)),
        (Fold::Min, _) => over(0, &|a, b| a.binary(Op::Min, b)),
        (Fold::Max, _) => over(0, &|a, b| a.binary(Op::Max, b)),
        (Fold::Any, _) => Ok(Cond::any_of(truths()?).indicator()),
        (Fold::All, _) => Ok(Cond::all(truths()?).indicator()),
    }
}
