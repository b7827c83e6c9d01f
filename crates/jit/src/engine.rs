//! A program whose top level has run, and its code, which is compiled when first called.

use std::cell::UnsafeCell;
use std::sync::{Arc, OnceLock};

use mexlab_lang::{Function, FunctionId, Program, Stmt, VariableId};
use mexlab_model::{GameInfo, Limits, Result};

pub use crate::codegen::Code;
use crate::codegen::{self, Unit};
use crate::routines::Routines;
use crate::runtime::{Cause, Context, Heap, Kind, Run, V, evaluate};

/// What the rules may use for one position, unless `--max-memory` is given or the machine has less.
const MEMORY: u64 = 1 << 30;
/// The top level is compiled this many statements at a time, so that no piece is too large however long the file.
const MOST_STATEMENTS: usize = 100;

pub struct Engine {
    program: Arc<Program>,
    pub limits: Limits,
    /// Whether integers may pass 64 bits.
    pub unbounded: bool,
    pub routines: Arc<Routines>,
    /// Empty unless the program is being played as a game.
    pub info: GameInfo,
    /// In a claim, the columns that hold values of partisan games.
    pub game_columns: Vec<String>,
    memory: u64,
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
        let memory = limits.memory_bytes.unwrap_or(MEMORY).min(limits.memory().bytes());
        let with = |globals| Engine {
            code: (0..routines.count()).map(|_| OnceLock::new()).collect(),
            program: program.clone(),
            limits: limits.clone(),
            unbounded,
            routines: routines.clone(),
            info: GameInfo::default(),
            game_columns: Vec::new(),
            memory,
            globals,
        };
        let starter = with(Globals::Changing(program.variables.iter().map(|_| UnsafeCell::new(V::UNBOUND)).collect()));
        Ok(with(starter.run_top_level().map_err(|fault| fault.explain(&program, "the top level", ""))?))
    }

    fn run_top_level(&self) -> Run<Globals> {
        let Globals::Changing(cells) = &self.globals else { unreachable!("the top level runs once") };
        let mut cx = Context::new(self);
        let is_simple = |stmt: &Stmt| evaluate::is_simple(&self.program, stmt);
        // The values point into the literals of this code until they are copied.
        let mut compiled = Vec::new();
        let neighbours = self.program.body.chunk_by(|a, b| is_simple(a) == is_simple(b));
        for statements in neighbours.flat_map(|statements| statements.chunks(MOST_STATEMENTS)) {
            if is_simple(&statements[0]) {
                statements.iter().try_for_each(|stmt| evaluate::statement(&mut cx, stmt))?;
            } else {
                let code = codegen::compile(self, Unit::Top(statements)).map_err(Cause::Passed)?;
                mexlab_lang::with_stack(|| code.run(&mut cx, 0, &[]))?;
                compiled.push(code);
            }
        }
        // SAFETY: no code is running, and no other thread has this engine.
        let mut values: Vec<V> = cells.iter().map(|cell| unsafe { *cell.get() }).collect();
        let heap = Heap::frozen(self.memory(), &mut values.iter_mut().collect::<Vec<_>>())?;
        Ok(Globals::Frozen { values, _heap: heap })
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

    /// Like `global`, also while the top level runs.
    pub fn global_now(&self, id: VariableId) -> Option<V> {
        let Globals::Changing(cells) = &self.globals else { return self.global(id) };
        // SAFETY: the cells belong to one thread, which keeps no reference into them.
        Some(unsafe { *cells[id.0].get() }).filter(|value| !value.is(Kind::Unbound))
    }

    /// Does nothing once the top level has run.
    pub fn set_global(&self, id: VariableId, value: V) {
        if let Globals::Changing(cells) = &self.globals {
            // SAFETY: as above.
            unsafe { *cells[id.0].get() = value };
        }
    }

    /// Whether `/` of two integers is exact, as it is in a claim, rather than refused.
    pub fn divides_integers(&self) -> bool {
        self.program.has_claim
    }

    pub fn fuel(&self) -> i64 {
        self.limits.steps.min(1 << 62) as i64
    }

    pub fn memory(&self) -> usize {
        self.memory.clamp(1 << 20, 1 << 46) as usize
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
