//! Calls, and the functions that stand in terms for recursion and for quantifiers.

use std::rc::Rc;
use std::sync::Arc;

use mexlab_lang::{Function, FunctionId, VariableId};
use rustc_hash::FxHashMap;

use super::value::Closure;
use super::{Frame, Jump, Machine, Run, Sym};
use crate::counting::Counter;
use crate::{Binder, Body, Call, Cond, Definition, Fault, Node, Term, Var};

const ENDLESS_RECURSION: &str = "a recursion that never ends";
const MOST_DEPTH: usize = 100;
/// A generator that calls itself in a loop nests loops without end, and their bounds take time exponential in the depth.
const MOST_LOOPS_AROUND_RECURSION: usize = 5;

#[derive(Clone, Default)]
pub(crate) struct Arguments {
    pub positional: Vec<Sym>,
    pub keywords: Vec<(String, Sym)>,
}

impl Arguments {
    pub fn keyword(&mut self, name: &str) -> Option<Sym> {
        let at = self.keywords.iter().position(|(keyword, _)| keyword == name)?;
        Some(self.keywords.remove(at).1)
    }
}

/// The name of a function that makes the same calls as this one, and is 0 wherever they end.
/// A fault asks for its value, so the call must end even where its own value cancels out.
fn endless(name: &str) -> Arc<str> {
    format!("{name}#endless").into()
}

impl Machine<'_> {
    /// The function as the top level left it, with its defaults. An expression's function is made here.
    pub fn function(&mut self, function: FunctionId) -> Run<Sym> {
        match self.program.variables.iter().position(|variable| variable.function == Some(function)) {
            Some(variable) => self.read(VariableId(variable)),
            None => self.closure(function),
        }
    }

    pub(super) fn closure(&mut self, function: FunctionId) -> Run<Sym> {
        let parameters = &self.program.function(function).parameters;
        let defaults = parameters.iter().map(|parameter| parameter.default.as_ref().map(|e| self.eval(e)).transpose());
        let (defaults, frame) = (defaults.collect::<Run<_>>()?, self.state.frame);
        self.state.frames[frame].captured = true;
        Ok(Sym::Function(Rc::new(Closure {
            function,
            frame,
            defaults,
            cached: self.program.function(function).cached,
        })))
    }

    pub fn apply(&mut self, callee: &Sym, positional: Vec<Sym>) -> Run<Sym> {
        self.call(callee, Arguments { positional, keywords: Vec::new() })
    }

    pub(super) fn call(&mut self, callee: &Sym, arguments: Arguments) -> Run<Sym> {
        match callee {
            Sym::Builtin(builtin) => self.builtin(*builtin, arguments),
            Sym::Function(closure) => self.call_closure(closure, arguments),
            Sym::Choice(_) => self.cases(callee, &mut |machine, callee| machine.call(callee, arguments.clone())),
            _ => self.beyond(),
        }
    }

    fn call_closure(&mut self, closure: &Closure, arguments: Arguments) -> Run<Sym> {
        let function = self.program.function(closure.function);
        if function.refusal.is_some() || self.state.stack.len() > MOST_DEPTH {
            return self.beyond();
        }
        let values = self.bind(function, closure, arguments)?;
        if closure.cached && !values.iter().all(Sym::is_hashable) {
            return self.beyond();
        }
        if let Some(promised) = self.promised_call(closure, &values)? {
            return Ok(promised);
        }
        // Recursion that constants decide is followed; otherwise the function becomes a definition.
        let entry = self.state.stack.iter().rfind(|(running, ..)| *running == closure.function);
        let is_recursive = entry.is_some_and(|(_, path, _)| *path != self.state.path);
        let is_nested = entry.is_some();
        if let Some(result) = self.tabulated_call(closure, &values, is_recursive) {
            return Ok(result);
        }
        if is_nested && self.binders().count() > MOST_LOOPS_AROUND_RECURSION {
            return self.refuse("this recursion nests too many loops to read as a formula");
        }
        if is_recursive && !function.generator && !values.iter().all(Sym::is_constant) {
            return self.recursion(closure, &values);
        }
        let span = self.span;
        let result = match function.generator {
            true => self.generated(|machine, list| machine.run_function(closure, values, Some(list)).map(drop))?,
            false => self.run_function(closure, values, None)?,
        };
        self.span = span;
        if closure.cached { self.frozen(&result) } else { Ok(result) }
    }

    /// A value for each parameter, and last for `*rest`.
    fn bind(&mut self, function: &Function, closure: &Closure, mut arguments: Arguments) -> Run<Vec<Sym>> {
        let mut positional = std::mem::take(&mut arguments.positional).into_iter();
        let mut values = Vec::new();
        for (parameter, default) in function.parameters.iter().zip(&closure.defaults) {
            let by_place = if parameter.keyword_only { None } else { positional.next() };
            let value = by_place.or_else(|| arguments.keyword(&self.program.variable(parameter.variable).name));
            values.push(value.or(default.clone()).map_or_else(|| self.beyond(), Ok)?);
        }
        if function.rest.is_some() {
            values.push(self.tuple(positional.by_ref().collect())?);
        }
        if positional.next().is_some() || !arguments.keywords.is_empty() { self.beyond() } else { Ok(values) }
    }

    pub(super) fn in_frame<T>(&mut self, frame: Frame, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let (outer, own) = (self.state.frame, self.state.frames.len());
        self.state.frames.push(frame);
        self.state.frame = own;
        let result = run(self)?;
        if self.state.frames.len() == own + 1 && !self.state.frames[own].captured {
            self.state.frames.pop();
        }
        self.state.frame = outer;
        Ok(result)
    }

    pub(super) fn run_function(&mut self, closure: &Closure, values: Vec<Sym>, yields: Option<usize>) -> Run<Sym> {
        let function = self.program.function(closure.function);
        let names = function.parameters.iter().map(|parameter| parameter.variable).chain(function.rest);
        let variables: FxHashMap<_, _> = names.zip(values).collect();
        let (mark, base) = (self.state.jumps.len(), self.state.path.clone());
        self.state.stack.push((closure.function, base.clone(), yields));
        let frame = Frame { variables: Rc::new(variables), parent: Some(closure.frame), captured: false };
        let result = self.in_frame(frame, |machine| {
            machine.block(&function.body)?;
            if !machine.state.frames[machine.state.frame].captured {
                // Nothing reads the variables again, so they need no merging.
                let none = Rc::<FxHashMap<_, _>>::default();
                machine.state.jumps[mark..].iter_mut().for_each(|(_, arrival)| arrival.variables = none.clone());
                machine.state.frames[machine.state.frame].variables = none;
            }
            machine.land(Jump::Return, mark, &base)
        })?;
        self.state.stack.pop();
        self.state.path = base;
        Ok(result)
    }

    fn recursion(&mut self, closure: &Closure, values: &[Sym]) -> Run<Sym> {
        let function = self.program.function(closure.function);
        let name: Arc<str> = format!("{}#{}", function.name, closure.function.0).into();
        let arguments = values.iter().map(|value| self.blurred(value)).collect::<Run<Vec<_>>>()?;
        if closure.frame != 0 {
            return self.refuse(format!("`{}` is a nested function that calls itself", function.name));
        }
        if self.state.definitions.iter().all(|definition| definition.name != name) {
            let parameters: Vec<Var> = values.iter().map(|_| self.fresh()).collect();
            let (slot, line) = (self.state.definitions.len(), self.line(function.span));
            let symbols = parameters.iter().map(|&var| Sym::int(var)).collect();
            let blank = Definition { name: name.clone(), parameters, body: Body::Value(0.into()), line };
            self.state.definitions.extend([blank.clone(), Definition { name: endless(&name), ..blank }]);
            let outside = self.saved()?;
            (self.state.path, self.state.scopes) = (true.into(), Vec::new());
            let value = self.run_function(closure, symbols, None)?;
            let faults = self.state.faults.split_off(outside.faults.len());
            let is_call = |fault: &Fault| fault.reason == ENDLESS_RECURSION && fault.binders.is_empty();
            if !faults.iter().all(is_call) || self.state.calls.len() > outside.calls.len() {
                return self.refuse(format!("`{}` calls itself, and may fail or read a result column", function.name));
            }
            // A call counts as made whatever the function's own values are, since those are not known yet.
            let uses_values =
                |test: &Cond| test.any(&mut |term| matches!(term.node(), Node::Apply(own, _) if *own == name));
            let hangs = |call: &Fault| {
                let (last, path) = call.guard.conjuncts().split_last()?;
                Some(Cond::all(path.iter().filter(|test| !uses_values(test)).chain([last]).cloned()))
            };
            let hangs = Cond::any_of(faults.iter().map(|call| hangs(call).unwrap_or(true.into())));
            self.state.definitions = std::mem::replace(&mut self.state, outside).definitions;
            self.state.definitions[slot].body = Body::Value(self.blurred(&value)?);
            self.state.definitions[slot + 1].body = Body::Value(hangs.indicator());
        }
        self.fault(Term::apply(endless(&name), arguments.clone()).differs(0), ENDLESS_RECURSION);
        Ok(Sym::Int(Term::apply(name, arguments)))
    }

    /// What each counter holds when the test first fails, as a function that calls itself.
    pub(super) fn define_loop(&mut self, counters: &[Counter], test: &Cond) -> Run<Vec<Term>> {
        let (id, line) = (self.fresh().0, self.line(self.span));
        let define = |c: &Counter| {
            Definition::of_loop(format!("while#{id}.{}", c.symbol.0).into(), counters, test, &c.symbol.into(), line)
        };
        let definitions: Vec<Definition> = counters.iter().map(define).collect();
        let calls = definitions.iter().map(|definition| definition.first_call(counters)).collect();
        let hangs = Definition::of_loop(endless(&format!("while#{id}")), counters, test, &0.into(), line);
        self.fault(hangs.first_call(counters).differs(0), "a loop that never ends");
        self.state.definitions.extend(definitions.into_iter().chain([hangs]));
        Ok(calls)
    }

    /// Whether some choice of the bound variables passes the guard.
    pub(super) fn exists(&mut self, binders: Vec<Binder>, guard: Cond) -> Run<Cond> {
        if binders.is_empty() || guard.is_false() {
            return Ok(guard);
        }
        if let Ok(context) = self.context() {
            return context.exists(&binders, &guard).map_or_else(|| self.beyond(), Ok);
        }
        if let ([binder], false) = (&binders[..], guard.mentions(binders[0].var))
            && let Some((low, high)) = binder.range()
        {
            return Ok(&guard & &low.at_most(high));
        }
        let name = format!("any#{}", self.fresh().0).into();
        let definition = Definition::of_quantifier(name, binders, guard, self.line(self.span));
        if let Some(holds) = self.tabulated_quantifier(&definition) {
            return Ok(holds);
        }
        let holds = definition.first_call(&[]).differs(0);
        self.state.definitions.push(definition);
        Ok(holds)
    }

    /// A result column at some position.
    pub(super) fn column(&mut self, name: &str, position: Vec<Term>) -> Sym {
        let (binders, guard) = (self.binders().cloned().collect(), self.state.path.clone());
        self.state.calls.push(Call { binders, guard, position: position.clone() });
        Sym::result(name, position)
    }
}
