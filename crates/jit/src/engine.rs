//! A program whose top level has run, and its code, which is compiled when first called.

use std::sync::Arc;

use mexlab_lang::{Function, FunctionId, Program, Stmt, VariableId};
use mexlab_model::{GameInfo, Genre, Limits, Result};

use crate::codegen::{self, Unit};
use crate::routines::Routines;
use crate::runtime::freeze::{Frozen, is_immutable};
use crate::runtime::{Cause, Context, Heap, Kind, Run, V, call, evaluate};
use crate::spelling::Spellings;
use crate::tiers::Tiers;

/// What the rules may use for one position, unless `--max-memory` is given or the machine has less.
const MEMORY: u64 = 1 << 30;
/// One row of a brute force is a whole search, so by default it may take this many times the steps of a position.
const BRUTE_FORCE_PATIENCE: u64 = 10;
/// The top level is compiled this many statements at a time, so that no piece is too large however long the file.
const MOST_STATEMENTS: usize = 100;
/// Tuples nested deeper than this are copied for each row that has its own variables, as if they could change.
const CONSTANT_DEPTH: u32 = 3;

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
    pub tiers: Tiers,
    /// Of positions, and of rows if those go through `start`.
    pub spellings: Arc<[Spellings; 2]>,
    memory: u64,
    globals: Globals,
}

/// Where the top-level variables are.
enum Globals {
    /// In the context, while the top level runs.
    Changing,
    Frozen(Arc<Frozen>),
    /// Each row starts with its own copy, in the context, of those that are marked.
    Thawed(Arc<Frozen>, Vec<bool>),
}

impl Engine {
    /// Runs the top level of `program`.
    pub fn start(program: Arc<Program>, limits: &Limits, unbounded: bool) -> Result<Engine> {
        let routines = Arc::new(Routines::of(&program));
        let starter = Engine {
            tiers: Tiers::new(routines.count(), None),
            program,
            limits: limits.clone(),
            unbounded,
            routines,
            info: GameInfo::default(),
            spellings: Arc::default(),
            game_columns: Vec::new(),
            memory: limits.memory_bytes.unwrap_or(MEMORY).min(limits.memory().bytes()),
            globals: Globals::Changing,
        };
        let frozen = starter.run_top_level().map_err(|fault| fault.explain(&starter.program, "the top level", ""))?;
        Ok(starter.with(Globals::Frozen(Arc::new(frozen)), None))
    }

    /// The same rules, with no code yet.
    fn with(&self, globals: Globals, warm_up: Option<u64>) -> Engine {
        Engine {
            program: self.program.clone(),
            limits: self.limits.clone(),
            unbounded: self.unbounded,
            routines: self.routines.clone(),
            info: self.info.clone(),
            spellings: self.spellings.clone(),
            game_columns: self.game_columns.clone(),
            tiers: Tiers::new(self.routines.count(), warm_up),
            memory: self.memory,
            globals,
        }
    }

    /// The same rules, for a brute force that changes its top-level variables or what they hold.
    pub fn thawed(&self) -> Engine {
        let (Globals::Frozen(frozen) | Globals::Thawed(frozen, _)) = &self.globals else {
            unreachable!("the top level has run")
        };
        let may_change = |(id, &value): (usize, &V)| {
            self.routines.is_assigned_later(VariableId(id)) || !is_immutable(value, CONSTANT_DEPTH)
        };
        let marked = frozen.values().iter().enumerate().map(may_change).collect();
        self.with(Globals::Thawed(frozen.clone(), marked), Some(self.tiers.warm_up))
    }

    /// Gives `heap` the variables with which a row starts, if rows have their own.
    pub fn thaw(&self, heap: &mut Heap) -> Run<()> {
        match &self.globals {
            Globals::Thawed(frozen, marked) => frozen.thaw(heap, |id| marked[id]),
            _ => Ok(()),
        }
    }

    fn run_top_level(&self) -> Run<Frozen> {
        let mut cx = Context::new(self);
        let globals = cx.make_globals()?;
        let is_simple = |stmt: &Stmt| evaluate::is_simple(&self.program, stmt);
        // The values point into the literals of this code until they are copied.
        let mut compiled = Vec::new();
        let neighbours = self.program.body.chunk_by(|a, b| is_simple(a) == is_simple(b));
        for statements in neighbours.flat_map(|statements| statements.chunks(MOST_STATEMENTS)) {
            if is_simple(&statements[0]) {
                let run = |cx: &mut Context| statements.iter().try_for_each(|stmt| evaluate::statement(cx, stmt));
                // SAFETY: only the variables outlast a statement, and the heap holds those.
                unsafe { cx.collecting(&[], run) }?;
            } else {
                let code = codegen::compile(self, cx.tier, Unit::Top(statements)).map_err(Cause::Passed)?;
                // SAFETY: as above, and the top level takes neither a subject nor arguments.
                unsafe { cx.collecting(&[], |cx| code.run(cx, std::ptr::null_mut(), &[])) }?;
                compiled.push(code);
            }
        }
        Frozen::new(self.memory(), globals)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Whether the context holds the top-level variables that are not constants.
    pub fn has_variable_globals(&self) -> bool {
        !matches!(self.globals, Globals::Frozen(_))
    }

    /// The value of a top-level variable, if it has one for good.
    pub fn constant(&self, id: VariableId) -> Option<V> {
        let value = match &self.globals {
            Globals::Changing => return None,
            Globals::Thawed(_, marked) if marked[id.0] => return None,
            Globals::Frozen(frozen) | Globals::Thawed(frozen, _) => frozen.values()[id.0],
        };
        Some(value).filter(|value| !value.is(Kind::Unbound))
    }

    pub fn spellings_of_rows(&self) -> &Spellings {
        &self.spellings[usize::from(self.info.start.is_some())]
    }

    #[inline]
    pub fn is_brute_force(&self) -> bool {
        self.info.genre == Genre::Function
    }

    /// Whether a power may give a float. In a claim it may not, as `/` does not.
    pub fn has_floats(&self) -> bool {
        self.program.genre == Genre::Function && !self.program.has_claim
    }

    /// The steps that one position may take.
    pub fn fuel(&self) -> i64 {
        let is_patient = self.is_brute_force() && self.limits.steps == Limits::default().steps;
        (self.limits.steps * if is_patient { BRUTE_FORCE_PATIENCE } else { 1 }).min(1 << 62) as i64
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
        let routine = value.is(Kind::Closure).then(|| value.get(call::ROUTINE).bits() as usize)?;
        Some((FunctionId(routine), self.function(routine)?))
    }
}
