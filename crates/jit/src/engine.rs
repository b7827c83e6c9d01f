//! A program whose top level has run, and its code, which is compiled when first called.

use std::cell::UnsafeCell;
use std::sync::{Arc, OnceLock};

use mexlab_lang::{ExprKind, Function, FunctionId, Program, Stmt, StmtKind, Target, VariableId};
use mexlab_model::{GameInfo, Limits, Result};

pub use crate::codegen::Code;
use crate::codegen::{self, Unit, literal};
use crate::routines::Routines;
use crate::runtime::{Cause, Context, Heap, Kind, Run, V};

/// What the rules may use for one position, unless `--max-memory` is given.
const MEMORY: u64 = 1 << 30;

pub struct Engine {
    program: Arc<Program>,
    pub limits: Limits,
    /// Whether integers may pass 64 bits.
    pub unbounded: bool,
    pub routines: Arc<Routines>,
    /// Empty unless the program is being played as a game.
    pub info: GameInfo,
    globals: Globals,
    code: Vec<OnceLock<Result<Code>>>,
}

/// The top-level variables, by their ids.
pub enum Globals {
    /// While the top level runs, on one thread.
    Changing(Box<[UnsafeCell<V>]>),
    /// From then on they are constants, and point into this heap.
    Frozen { values: Vec<V>, _heap: Heap },
}

// SAFETY: an engine with changing globals never leaves `start`, and frozen values are only read.
unsafe impl Sync for Globals {}

impl Engine {
    /// Runs the top level of `program`.
    pub fn start(program: Arc<Program>, limits: &Limits, unbounded: bool) -> Result<Engine> {
        let routines = Arc::new(Routines::of(&program));
        let with = |globals| Engine {
            code: (0..routines.count()).map(|_| OnceLock::new()).collect(),
            program: program.clone(),
            limits: limits.clone(),
            unbounded,
            routines: routines.clone(),
            info: GameInfo::default(),
            globals,
        };
        let starter = with(Globals::Changing(program.variables.iter().map(|_| UnsafeCell::new(V::UNBOUND)).collect()));
        Ok(with(starter.run_top_level().map_err(|fault| fault.explain(&program, "the top level", ""))?))
    }

    fn run_top_level(&self) -> Run<Globals> {
        let Globals::Changing(cells) = &self.globals else { unreachable!("the top level runs once") };
        let mut cx = Context::new(self);
        // Most files only name constants and define functions, and need no code for that.
        let mut rest = &self.program.body[..];
        while let Some((variable, value)) = rest.first().and_then(|stmt| self.plain_definition(&mut cx.heap, stmt)) {
            // SAFETY: no code is running, and no other thread has this engine.
            unsafe { *cells[variable.0].get() = value };
            rest = &rest[1..];
        }
        let code =
            (!rest.is_empty()).then(|| codegen::compile(self, Unit::Top(rest))).transpose().map_err(Cause::Passed)?;
        if let Some(code) = &code {
            mexlab_lang::with_stack(|| code.run(&mut cx, 0, &[]))?;
        }
        // SAFETY: as above.
        let mut values: Vec<V> = cells.iter().map(|cell| unsafe { *cell.get() }).collect();
        let heap = Heap::frozen(self.memory(), &mut values.iter_mut().collect::<Vec<_>>())?;
        Ok(Globals::Frozen { values, _heap: heap })
    }

    fn plain_definition(&self, heap: &mut Heap, stmt: &Stmt) -> Option<(VariableId, V)> {
        let StmtKind::Assign { targets, value } = &stmt.kind else { return None };
        let [Target::Variable(variable)] = targets[..] else { return None };
        let ExprKind::Function(id) = value.kind else { return Some((variable, literal(heap, value, self.unbounded)?)) };
        let function = self.program.function(id);
        let defaults = function.parameters.iter().map(|parameter| match &parameter.default {
            Some(default) => literal(heap, default, self.unbounded),
            None => Some(V::UNBOUND),
        });
        let defaults: Vec<V> = defaults.collect::<Option<_>>()?;
        let fields = [V::count(id.0), V::NONE, heap.tuple(&defaults).ok()?];
        heap.record(Kind::Closure, &fields).ok().filter(|_| !function.cached).map(|closure| (variable, closure))
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn globals(&self) -> &Globals {
        &self.globals
    }

    /// The value of a top-level variable, if it has one for good.
    pub fn global(&self, id: VariableId) -> Option<V> {
        match &self.globals {
            Globals::Changing(_) => None,
            Globals::Frozen { values, .. } => Some(values[id.0]).filter(|value| !value.is(Kind::Unbound)),
        }
    }

    pub fn fuel(&self) -> i64 {
        self.limits.steps.min(1 << 62) as i64
    }

    pub fn memory(&self) -> usize {
        self.limits.memory_bytes.unwrap_or(MEMORY).clamp(1 << 20, 1 << 46) as usize
    }

    /// Of tuples in positions and results, which other crates walk by recursion.
    pub fn nesting(&self) -> u32 {
        self.limits.nesting.min(2_000)
    }

    /// The function of a routine. A generator expression has none.
    pub fn function(&self, routine: usize) -> Option<&Function> {
        self.program.functions.get(routine)
    }

    /// The function that a value is, with its id.
    pub fn function_of(&self, value: V) -> Option<(FunctionId, &Function)> {
        let routine = value.is(Kind::Closure).then(|| value.get(crate::runtime::call::ROUTINE).bits as usize)?;
        Some((FunctionId(routine), self.function(routine)?))
    }

    #[inline]
    pub fn routine(&self, routine: usize) -> Run<&Code> {
        self.compiled(&self.code[routine], Unit::Routine(routine))
    }

    /// The code in `place`, which is compiled from `unit` the first time.
    #[inline]
    pub fn compiled<'a>(&self, place: &'a OnceLock<Result<Code>>, unit: Unit) -> Run<&'a Code> {
        place.get_or_init(|| codegen::compile(self, unit)).as_ref().map_err(|error| Cause::Passed(error.clone()).into())
    }
}
