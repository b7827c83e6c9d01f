//! Runs Python on symbols. Both arms of a test are run and their results merged, and a loop whose
//! length depends on a symbol is run once, on a bound variable.

mod builtins;
mod calls;
mod edits;
mod expressions;
mod extent;
mod folds;
mod heap;
mod iterators;
mod loops;
mod methods;
mod open;
mod operators;
mod selections;
mod sequences;
mod statements;
mod tables;
mod value;

use std::rc::Rc;

use mexlab_lang::{Constant, FunctionId, Program, Span, VariableId};
use rustc_hash::FxHashMap;

pub use extent::{Extent, Tabulate};
pub use selections::LAST_SEQUENCE;
pub use sequences::sliced;
pub(crate) use value::{Kind, Order, Piece, Seq, Sym};

use crate::open::Context;
use crate::{Binder, Bounds, Call, Cond, Definition, Fault, Term, Untranslatable, Var};
use heap::{Lazy, List, Place};

pub(crate) type Run<T> = Result<T, Untranslatable>;
type Variables = Rc<FxHashMap<VariableId, Sym>>;

/// The steps that one function, or the top level, may take. A step is well under a microsecond.
const FUEL: usize = 150_000;
/// The largest term that a variable or an expression may hold.
const MOST_NODES: usize = 4_000;

#[derive(Clone, Default)]
struct Frame {
    variables: Variables,
    parent: Option<usize>,
    /// A closure refers to it, so it outlives its call.
    captured: bool,
}

/// A loop that is run once for all its turns, or in an order that is not Python's.
#[derive(Clone)]
struct Scope {
    id: u32,
    binders: Vec<Binder>,
    order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break,
    Continue,
    Return,
}

/// One way of getting to a place, which is later merged with the others.
#[derive(Clone)]
struct Arrival {
    path: Cond,
    variables: Variables,
    value: Sym,
}

/// All that running changes, so that a trial can be undone.
#[derive(Clone)]
struct State {
    /// When the current statement is reached.
    path: Cond,
    frames: Vec<Frame>,
    frame: usize,
    scopes: Vec<Scope>,
    jumps: Vec<(Jump, Arrival)>,
    heap: Vec<List>,
    iterators: Vec<Lazy>,
    /// The iterators whose items are being worked out.
    building: Vec<usize>,
    /// The path at each addition to a list that is older than the innermost scope.
    effects: Vec<Cond>,
    faults: Vec<Fault>,
    calls: Vec<Call>,
    definitions: Vec<Definition>,
    folds: Vec<(Span, Term)>,
    /// The functions being run, each with its path on entry and the list that takes its yields.
    stack: Vec<(FunctionId, Cond, Option<usize>)>,
}

pub(crate) struct Machine<'p> {
    program: &'p Program,
    state: State,
    span: Span,
    fuel: usize,
    next_var: u32,
    /// Whether a boolean may have been taken for the number 0 or 1. Only printing tells them apart.
    pub blurs_booleans: bool,
    /// Where a number was turned into text.
    printed_at: Option<Span>,
    /// Present when the rules are read for a table of known size.
    tabulator: Option<extent::Tabulator<'p>>,
    /// Set once sequences may have any length.
    context: Option<Context<'p>>,
    promised_kind: Option<Kind>,
    promised: Vec<(FunctionId, usize)>,
}

impl<'p> Machine<'p> {
    /// Runs the top level. Variables from 0 up to `reserved` are left for the caller.
    /// Given the constants that it really left, it spends little on each statement.
    pub fn start(program: &'p Program, reserved: usize, constants: &[(VariableId, Constant)]) -> Machine<'p> {
        let state = State {
            path: true.into(),
            frames: vec![Frame::default()],
            frame: 0,
            scopes: Vec::new(),
            jumps: Vec::new(),
            heap: Vec::new(),
            iterators: Vec::new(),
            building: Vec::new(),
            effects: Vec::new(),
            faults: Vec::new(),
            calls: Vec::new(),
            definitions: Vec::new(),
            folds: Vec::new(),
            stack: Vec::new(),
        };
        let (span, next_var) = (Span::default(), reserved as u32);
        let mut machine = Machine {
            program,
            state,
            span,
            fuel: FUEL,
            next_var,
            blurs_booleans: false,
            printed_at: None,
            tabulator: None,
            context: None,
            promised_kind: None,
            promised: Vec::new(),
        };
        machine.top_level(if constants.is_empty() { FUEL } else { FUEL / 30 });
        machine.adopt(constants);
        machine
    }

    /// The value of a top-level name, if there is one.
    pub fn global(&mut self, name: &str) -> Option<Run<Sym>> {
        let id = self.program.global(name)?;
        self.span = self.program.variable(id).span;
        Some(self.read(id))
    }

    /// Runs one entry point with fresh fuel, and gives its faults too.
    pub fn enter<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<(T, Vec<Fault>)> {
        self.fuel = FUEL;
        let result = self.trial(run)?;
        Ok((result, std::mem::take(&mut self.state.faults)))
    }

    /// Refuses all that was read, if something that was printed as a number may have been a boolean.
    pub fn check_printing(&mut self) -> Run<()> {
        let Some(span) = self.printed_at.filter(|_| self.blurs_booleans) else { return Ok(()) };
        self.span = span;
        self.refuse("this may print a boolean")
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.state.definitions
    }

    pub fn calls(&self) -> &[Call] {
        &self.state.calls
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    pub fn fresh(&mut self) -> Var {
        if let Some(context) = &self.context {
            return context.symbols.fresh();
        }
        self.next_var += 1;
        Var(self.next_var - 1)
    }

    pub fn line(&self, span: Span) -> u32 {
        self.program.sources.get(span.source as usize).map_or(0, |_| self.program.line(span) as u32)
    }

    pub fn blame(&mut self, span: Span) {
        self.span = span;
    }

    pub fn refusal(&self, reason: impl Into<String>) -> Untranslatable {
        Untranslatable { reason: reason.into(), line: self.line(self.span) }
    }

    pub fn refuse<T>(&self, reason: impl Into<String>) -> Run<T> {
        Err(self.refusal(reason))
    }

    /// Refuses the expression being run.
    fn beyond<T>(&self) -> Run<T> {
        let text: String = self.program.text(self.span).lines().next().unwrap_or_default().chars().take(60).collect();
        self.refuse(format!("`{text}` cannot be put as arithmetic on integers"))
    }

    fn spend(&mut self, steps: usize) -> Run<()> {
        self.fuel = self.fuel.saturating_sub(steps);
        if self.fuel == 0 { self.refuse("this takes too many steps to read as a formula") } else { Ok(()) }
    }

    fn sized(&mut self, value: Sym) -> Run<Sym> {
        let size = value.size();
        self.spend(1 + size / 16)?;
        if size > MOST_NODES { self.refuse("this is too large to read as a formula") } else { Ok(value) }
    }

    fn saved(&mut self) -> Run<State> {
        self.spend(self.state.heap.len() / 4 + self.state.faults.len() + self.state.iterators.len() / 4)?;
        Ok(self.state.clone())
    }

    /// Leaves no trace if `run` fails.
    fn trial<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let before = self.saved()?;
        run(self).inspect_err(|_| self.state = before)
    }

    fn binders(&self) -> impl Iterator<Item = &Binder> {
        self.state.scopes.iter().flat_map(|scope| &scope.binders)
    }

    /// The bounds of a variable of the enclosing loops.
    fn known(&self, term: &Term) -> Bounds {
        let binder = self.binders().find(|binder| Some(binder.var) == term.as_var());
        binder.map(|binder| binder.bounds(&|term| self.known(term))).unwrap_or_default()
    }

    /// Notes that Python raises here when `when` holds.
    fn fault(&mut self, when: Cond, reason: &'static str) {
        if when.is_impossible(&|term| self.known(term)) {
            return;
        }
        let guard = &self.state.path & &when;
        if !guard.is_false() && !self.context().is_ok_and(|context| context.is_certain(&!&when)) {
            let binders = self.binders().cloned().collect();
            self.state.faults.push(Fault { binders, guard, reason, line: self.line(self.span) });
        }
    }

    fn frame_of(&self, id: VariableId, from: Option<usize>) -> Option<usize> {
        let mut frames = std::iter::successors(from, |&frame| self.state.frames[frame].parent);
        frames.find(|&frame| self.state.frames[frame].variables.contains_key(&id))
    }

    fn read(&mut self, id: VariableId) -> Run<Sym> {
        let Some(frame) = self.frame_of(id, Some(self.state.frame)) else {
            return self.refuse(format!("`{}` may have no value here", self.program.variable(id).name));
        };
        self.pin(Place::Variable(frame, id));
        match &self.state.frames[frame].variables[&id] {
            Sym::Lost(why) => Err((**why).clone()),
            value => Ok(value.clone()),
        }
    }

    fn write(&mut self, id: VariableId, value: Sym) -> Run<()> {
        let frame = self.state.frame;
        if self.frame_of(id, self.state.frames[frame].parent).is_some() {
            return self.refuse(format!("`{}` belongs to an enclosing function", self.program.variable(id).name));
        }
        self.unpinned(Place::Variable(frame, id))?;
        if let (Some(context), Sym::Int(term)) = (&self.context, &value) {
            term.as_var().into_iter().for_each(|var| context.symbols.name(var, &self.program.variable(id).name));
        }
        Rc::make_mut(&mut self.state.frames[frame].variables).insert(id, value);
        Ok(())
    }

    fn arrival(&self, value: Sym) -> Arrival {
        Arrival {
            path: self.state.path.clone(),
            variables: self.state.frames[self.state.frame].variables.clone(),
            value,
        }
    }

    /// Goes on from all the arrivals at once, and gives their merged value. Each path lies within `base`.
    fn join(&mut self, base: &Cond, mut arrivals: Vec<Arrival>) -> Run<Sym> {
        arrivals.retain(|arrival| !arrival.path.is_false());
        let Some(mut merged) = arrivals.pop() else {
            self.state.path = false.into();
            return Ok(Sym::None);
        };
        let mut ways = vec![merged.path.given(base)];
        for arrival in arrivals.into_iter().rev() {
            let test = arrival.path.given(base);
            merged.value = self.sized(Sym::choose(&test, arrival.value, merged.value))?;
            if !Rc::ptr_eq(&arrival.variables, &merged.variables) {
                self.spend(merged.variables.len())?;
                // A variable that one side lacks is dropped, so reading it is refused.
                let mut both = FxHashMap::default();
                for (id, otherwise) in merged.variables.iter() {
                    if let Some(then) = arrival.variables.get(id) {
                        both.insert(*id, self.sized(Sym::choose(&test, then.clone(), otherwise.clone()))?);
                    }
                }
                merged.variables = Rc::new(both);
            }
            ways.push(test);
        }
        self.state.path = if ways.len() == 1 { merged.path } else { base & &Cond::any_of(ways.into_iter().rev()) };
        self.state.frames[self.state.frame].variables = merged.variables;
        self.sized(Sym::Bool(self.state.path.clone()))?;
        Ok(merged.value)
    }

    /// Runs `arm(true)` where the test holds and `arm(false)` where it does not.
    fn branch(&mut self, test: &Cond, arm: &mut dyn FnMut(&mut Self, bool) -> Run<Sym>) -> Run<Sym> {
        if let Some(truth) = test.as_const() {
            return arm(self, truth);
        }
        let before = self.arrival(Sym::None);
        let paths = [&before.path & test, &before.path & &!test];
        if let Some(dead) = paths.iter().position(Cond::is_false) {
            return arm(self, dead == 1);
        }
        let mut arrivals = Vec::new();
        for (path, truth) in paths.iter().zip([true, false]) {
            self.state.path = path.clone();
            self.state.frames[self.state.frame].variables = before.variables.clone();
            let value = arm(self, truth)?;
            arrivals.push(self.arrival(value));
        }
        let both_end = arrivals.iter().zip(&paths).all(|(arrival, path)| arrival.path == *path);
        let value = self.join(&before.path, arrivals)?;
        if both_end {
            self.state.path = before.path;
        }
        Ok(value)
    }

    /// Runs `body` only where the test holds.
    fn when(&mut self, test: &Cond, body: &mut dyn FnMut(&mut Self) -> Run<()>) -> Run<()> {
        self.branch(test, &mut |machine, truth| if truth { body(machine).map(|()| Sym::None) } else { Ok(Sym::None) })?;
        Ok(())
    }

    /// Applies `use_it` to each value that a choice may be.
    fn cases(&mut self, value: &Sym, use_it: &mut dyn FnMut(&mut Self, &Sym) -> Run<Sym>) -> Run<Sym> {
        match value {
            Sym::Choice(choice) => mexlab_lang::with_stack(|| {
                self.branch(&choice.0, &mut |machine, first| {
                    machine.cases(if first { &choice.1 } else { &choice.2 }, use_it)
                })
            }),
            _ => use_it(self, value),
        }
    }

    pub fn term(&self, value: &Sym) -> Run<Term> {
        value.as_term().map_or_else(|| self.beyond(), Ok)
    }

    /// Like [`Machine::term`], where the number goes on in place of the value itself.
    pub fn blurred(&mut self, value: &Sym) -> Run<Term> {
        self.blurs_booleans |= value.may_be_boolean();
        self.term(value)
    }

    fn constant(&self, value: &Sym) -> Run<i64> {
        self.term(value)?.as_i64().map_or_else(|| self.beyond(), Ok)
    }
}
