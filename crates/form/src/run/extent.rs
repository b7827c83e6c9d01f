//! Reading for a table of known size, where a loop with no closed form can be run and its results looked up.
//!
//! The size only says how far to go. Whatever lies beyond is a fault, so the form is exact for every position.

use std::sync::Arc;

use mexlab_lang::{ExprKind, FunctionId, Node as Syntax, StmtKind};
use mexlab_model::{Int, Value, Work};
use rustc_hash::FxHashMap;

use super::value::Closure;
use super::{Machine, Sym};
use crate::{Body, Bounds, Cond, Definition, Fault, Node, Term, Values};

const BEYOND: &str = "a number beyond those that were worked out";
/// A table reaches at most this many times the largest number in a position.
const REACH: i64 = 4;
/// Units of work for one turn of a loop under [`Values`], and the most turns for one entry of a table.
const WORK_PER_TURN: u64 = 100;
const TURNS_PER_ENTRY: u64 = 1 << 20;

/// The positions for which rules are read.
#[derive(Clone, Copy, Debug)]
pub struct Extent<'a> {
    /// For each parameter, its length if it is a tuple of integers.
    pub lengths: &'a [Option<usize>],
    /// No number in them is larger.
    pub largest: i64,
}

impl Extent<'_> {
    pub const LONGEST_TUPLE: usize = 8;
}

/// Calls a top-level function on 0, 1, ... up to a number. Gives the first argument at which it does not fail, and
/// its values from there on, as far as it does not fail and the work allows.
pub type Tabulate<'a> = &'a dyn Fn(&str, i64) -> (i64, Vec<Value>);

#[derive(Clone)]
struct Table {
    first: i64,
    entries: Arc<[Int]>,
    are_booleans: bool,
}

pub(crate) struct Tabulator<'p> {
    largest: i64,
    /// The variables below this are the parts of the position.
    parts: u32,
    tabulate: Tabulate<'p>,
    work: &'p Work,
    /// By function and last argument.
    tables: FxHashMap<(FunctionId, i64), Option<Table>>,
}

impl<'p> Machine<'p> {
    pub fn confine(&mut self, largest: i64, parts: usize, tabulate: Tabulate<'p>, work: &'p Work) {
        self.tabulator = Some(Tabulator { largest, parts: parts as u32, tabulate, work, tables: FxHashMap::default() });
    }

    pub fn is_confined(&self) -> bool {
        self.tabulator.is_some()
    }

    /// Like [`Machine::known`], for the positions of the extent.
    fn expected(&self, term: &Term) -> Bounds {
        match (&self.tabulator, self.binders().find(|binder| Some(binder.var) == term.as_var())) {
            (_, Some(binder)) => binder.bounds(&|term| self.expected(term)),
            (Some(tabulator), None) if term.as_var().is_some_and(|var| var.0 < tabulator.parts) => {
                Bounds::between(Int::ZERO, tabulator.largest.into())
            }
            _ => Bounds::default(),
        }
    }

    /// The test of a loop, or false if no position of the extent passes it.
    pub(super) fn within_extent(&mut self, test: Cond) -> Cond {
        if self.tabulator.is_none() || !test.is_impossible(&|term| self.expected(term)) {
            return test;
        }
        self.fault(test, BEYOND);
        false.into()
    }

    /// How far a table must reach to hold this index.
    fn last_index(&self, index: &Term) -> Option<i64> {
        let largest = self.tabulator.as_ref()?.largest;
        let high = index.bounds(&|term| self.expected(term)).high.and_then(|high| high.to_i64());
        Some(high.unwrap_or(largest).min(largest.saturating_mul(REACH)))
    }

    /// The result of a call, from a table. That suits a top-level function of one integer that loops or `recurs`.
    pub(super) fn tabulated_call(&mut self, closure: &Closure, values: &[Sym], recurs: bool) -> Option<Sym> {
        let [Sym::Int(argument)] = values else { return None };
        let (last, function) = (self.last_index(argument)?, self.program.function(closure.function));
        let variable = self.program.variable(self.program.global(&function.name)?);
        let mut loops = recurs;
        for statement in &function.body {
            Syntax::Stmt(statement).walk(&mut |node| {
                loops |= match node {
                    Syntax::Stmt(stmt) => matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. }),
                    Syntax::Expr(expr) => matches!(expr.kind, ExprKind::Comprehension(_)),
                    Syntax::Target(_) => false,
                }
            });
        }
        let is_plain = variable.function == Some(closure.function) && !function.generator && function.rest.is_none();
        (loops && is_plain && argument.as_const().is_none()).then_some(())?;
        let Tabulator { tables, tabulate, .. } = self.tabulator.as_mut()?;
        let table = tables.entry((closure.function, last)).or_insert_with(|| {
            let (first, values) = tabulate(&function.name, last);
            let are_booleans = matches!(values.first()?, Value::Bool(_));
            let number = |value: &Value| match (value, are_booleans) {
                (Value::Int(number), false) => Some(number.clone()),
                (Value::Bool(truth), true) => Some(i64::from(*truth).into()),
                _ => None,
            };
            let entries: Arc<[Int]> = values.iter().map_while(number).collect();
            (!entries.is_empty()).then_some(Table { first, entries, are_booleans })
        });
        let table = table.clone()?;
        let entry = self.entry(&table, argument);
        Some(if table.are_booleans { Sym::Bool(entry.differs(0)) } else { Sym::Int(entry) })
    }

    /// Whether a quantifier with one free variable holds, from a table.
    pub(super) fn tabulated_quantifier(&mut self, definition: &Definition) -> Option<Cond> {
        let (&[free], Body::Exists { binders, guard }) = (&definition.parameters[..], &definition.body) else {
            return None;
        };
        let (last, work) = (self.last_index(&free.into())?, self.tabulator.as_ref()?.work);
        let holds = |argument: i64| {
            let (mut values, mut turns, mut is_found) = (Values::default(), TURNS_PER_ENTRY, false);
            values.set(free, argument);
            let ended = values.each(binders, guard, &mut turns, &mut |_| {
                is_found = true;
                None
            });
            let may_go_on = work.charge((TURNS_PER_ENTRY - turns) * WORK_PER_TURN);
            (may_go_on && (is_found || ended.is_some())).then(|| i64::from(is_found).into())
        };
        let table = Table { first: 0, entries: (0..=last).map_while(holds).collect(), are_booleans: true };
        (!table.entries.is_empty()).then(|| self.entry(&table, &free.into()).differs(0))
    }

    fn entry(&mut self, table: &Table, argument: &Term) -> Term {
        let index = argument - table.first;
        let is_outside = &index.below(0) | &index.at_least(table.entries.len() as i64);
        // A fault may claim too much, and one that looks nothing up is easier to rule out.
        let is_plain = |test: &&Cond| !test.any(&mut |term| matches!(term.node(), Node::Lookup(..)));
        let guard = Cond::all(self.state.path.conjuncts().iter().filter(is_plain).cloned().chain([is_outside]));
        let (binders, line) = (self.binders().cloned().collect(), self.line(self.span));
        self.state.faults.push(Fault { binders, guard, reason: BEYOND, line });
        Term::lookup(Arc::clone(&table.entries), &index)
    }
}
