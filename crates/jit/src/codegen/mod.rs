//! From the program to machine code.
//!
//! Values are dynamic, but a variable that only ever holds integers lives in a register without its tag. Types
//! are found by optimism: each variable is assumed to keep the type of its first value, and when the code being
//! generated shows otherwise, generation starts again with what was learnt. The same goes for which variables
//! closures share, and which may be read before they are set. What the text cannot tell, such as the kind of a list's
//! items, is observed and then guessed: see `guesses`.

mod access;
mod arithmetic;
mod builder;
mod calls;
mod collections;
mod conditions;
mod cursors;
mod exprs;
mod flags;
mod folds;
mod guesses;
mod loops;
mod native;
mod residues;
mod spares;
mod stmts;
mod strides;
mod variables;
mod yields;

use cranelift_codegen::ir::{Block, InstBuilder, SigRef, StackSlot, StackSlotData, StackSlotKind, Value, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use mexlab_lang::{Function, FunctionId, Program, Span, Stmt, VariableId};
use mexlab_model::{ErrorKind, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use self::builder::{Merge, Val};
pub use self::exprs::literal;
pub use self::native::Code;
use self::strides::Stride;
use self::variables::{Assigned, Home, Key, Slot, Type};
pub use self::yields::{DenseState, takes_mex};
use self::yields::{DenseValues, Sink};
use crate::engine::Engine;
use crate::routines::Routine;
use crate::runtime::abi::{self, Site};
use crate::runtime::fault::Place;
use crate::runtime::{Heap, V, call};
use crate::tiers::Tier;

/// What one piece of code does.
#[derive(Clone, Copy)]
pub enum Unit<'a> {
    /// Runs these statements of the top level.
    Top(&'a [Stmt]),
    /// Is called with its closure as the subject. A generator is resumed with its state and its record.
    Routine(usize),
    /// Hands the moves of a position to the context's output. `integers` says which parameters are.
    Moves { closure: V, integers: &'a [bool] },
    /// Looks up the moves of an all-integer position in the [`DenseState`] that is the subject.
    Dense { closure: V },
    /// A generator that packs each row before it yields.
    Rows { closure: V },
}

/// What generating a unit has shown so far.
#[derive(Default)]
struct Facts {
    types: FxHashMap<Key, Type>,
    cells: FxHashSet<VariableId>,
    maybe_unset: FxHashSet<VariableId>,
    /// The loops that call the runtime, which might change any list.
    calling_loops: FxHashSet<Span>,
    /// Something above has changed, so the code just generated is wrong.
    changed: bool,
    /// Types are taking too many rounds to settle: assume nothing.
    pessimistic: bool,
}

struct Generator<'a, 'f> {
    b: FunctionBuilder<'f>,
    engine: &'a Engine,
    tier: &'a Tier,
    program: &'a Program,
    facts: &'f mut Facts,
    /// What the code points at, and so must own.
    sites: &'f mut Vec<std::sync::Arc<Site>>,
    literals: &'f mut Heap,

    context: Value,
    signature: SigRef,
    /// Holds the values of the runtime call being made.
    scratch: StackSlot,
    /// Takes the address of a site.
    failure: Block,
    /// Ends a unit that gives no value.
    exit: Block,
    sink: Sink,
    /// The generator's record, and the block to go on from for each state.
    frame: Value,
    resumes: Vec<Block>,
    frame_size: usize,

    homes: FxHashMap<VariableId, Home>,
    /// See `spares`.
    spares: FxHashMap<VariableId, Slot>,
    /// What a generator must keep while it is suspended.
    live: Vec<Slot>,
    slots_made: usize,
    assigned: Assigned,
    place: Place,
    /// For each loop statement around, where `continue` and `break` go.
    loops: Vec<(Block, Block)>,
    /// The calls being inlined, and where each one's `return` goes.
    inlined: Vec<(FunctionId, Merge)>,
    /// The nodes of all the helpers inlined so far.
    inlined_size: usize,
    root: Option<FunctionId>,
    /// The function at the root is a generator in Python, so what it returns is dropped.
    yields: bool,
    /// The calls so far that might change a list.
    calls: usize,
    /// The items whose addresses the loop being generated has found ahead.
    strides: Vec<Stride<'a>>,
}

pub fn compile(engine: &Engine, tier: &Tier, unit: Unit) -> Result<Code> {
    stacker::maybe_grow(1 << 20, 8 << 20, || {
        let (mut facts, mut literals) = (Facts::default(), Heap::new(engine.memory()));
        for round in 0.. {
            (facts.changed, facts.pessimistic) = (false, round >= 8);
            let (mut function, mut sites) = (native::function()?, Vec::new());
            let mut scratch = FunctionBuilderContext::new();
            let b = FunctionBuilder::new(&mut function, &mut scratch);
            let (routine, frame) = Generator::new(b, engine, tier, &mut facts, &mut sites, &mut literals).unit(unit)?;
            if !facts.changed {
                return Code::new(function, worth_optimising(unit), routine, frame, sites, literals);
            }
        }
        unreachable!("facts only grow, so the rounds end")
    })
}

/// A top level without loops runs for less time than optimising it would take.
fn worth_optimising(unit: Unit) -> bool {
    use mexlab_lang::StmtKind::{For, While};
    let Unit::Top(body) = unit else { return true };
    body.iter().any(|stmt| matches!(stmt.kind, For { .. } | While { .. }))
}

type RoutineAndArity = (usize, usize);

impl<'a, 'f> Generator<'a, 'f> {
    fn new(
        mut b: FunctionBuilder<'f>,
        engine: &'a Engine,
        tier: &'a Tier,
        facts: &'f mut Facts,
        sites: &'f mut Vec<std::sync::Arc<Site>>,
        literals: &'f mut Heap,
    ) -> Self {
        let (entry, failure, exit) = (b.create_block(), b.create_block(), b.create_block());
        b.append_block_params_for_function_params(entry);
        b.append_block_param(failure, types::I64);
        b.set_cold_block(failure);
        b.switch_to_block(entry);
        b.seal_block(entry);
        Generator {
            context: b.block_params(entry)[0],
            frame: b.block_params(entry)[2],
            signature: b.import_signature(b.func.signature.clone()),
            scratch: b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 4)),
            b,
            engine,
            tier,
            program: engine.program(),
            facts,
            sites,
            literals,
            failure,
            exit,
            sink: Sink::Value,
            resumes: Vec::new(),
            frame_size: 0,
            homes: FxHashMap::default(),
            spares: FxHashMap::default(),
            live: Vec::new(),
            slots_made: 0,
            assigned: Assigned::default(),
            place: Place::default(),
            loops: Vec::new(),
            inlined: Vec::new(),
            inlined_size: 0,
            root: None,
            yields: false,
            calls: 0,
            strides: Vec::new(),
        }
    }

    /// Generates the whole unit, and gives [`Code::routine`] and [`Code::frame`].
    fn unit(mut self, unit: Unit<'a>) -> Result<(Option<RoutineAndArity>, Option<usize>)> {
        let word = self.b.block_params(self.b.current_block().expect("the entry block is open"))[1];
        let routine = match unit {
            Unit::Top(_) => None,
            Unit::Routine(number) => Some(number),
            Unit::Moves { closure, .. } | Unit::Dense { closure } | Unit::Rows { closure } => {
                Some(closure.get(call::ROUTINE).bits() as usize)
            }
        };
        self.root = routine.map(FunctionId);
        let routine = routine.map(|number| self.engine.routines.get(self.program, number));
        let span = match (routine, unit) {
            (Some(Routine::Function(Function { refusal: Some(refusal), .. })), _) => return Err(refusal.clone()),
            (Some(Routine::Function(Function { span, .. })), _) => *span,
            (Some(Routine::Lazy(_, span)), _) => span,
            (None, Unit::Top([first, ..])) => first.span,
            (None, _) => Default::default(),
        };
        let arity = match routine {
            Some(Routine::Function(function)) => crate::routines::parameters(function).count(),
            _ => 1,
        };
        self.place.span = span;
        self.yields = routine.is_some_and(|routine| !matches!(routine, Routine::Function(f) if !f.generator));
        self.sink = match unit {
            Unit::Moves { .. } => Sink::Moves(None),
            Unit::Dense { .. } => Sink::Moves(Some(DenseValues::load(&mut self, word))),
            Unit::Rows { .. } => Sink::Rows,
            _ if self.yields => Sink::Items,
            _ => Sink::Value,
        };
        let suspends = self.sink.suspends();
        let (dispatch, start) = (self.b.create_block(), self.b.create_block());
        self.b.ins().jump(if suspends { dispatch } else { start }, &[]);
        self.resumes.push(start);
        self.b.switch_to_block(start);
        match (routine, unit) {
            (Some(routine), _) => self.routine(routine, unit, word, suspends),
            (None, Unit::Top(body)) => self.block(body),
            (None, _) => {}
        }
        if self.is_too_large() {
            let error = self.program.error(ErrorKind::Limit, span, "this is too large to compile");
            return Err(error.with_note("help: break it into smaller functions, and keep data in top-level tuples"));
        }
        self.b.ins().jump(self.exit, &[]);
        if suspends {
            self.b.switch_to_block(dispatch);
            let mut switch = Switch::new();
            self.resumes.iter().enumerate().skip(1).for_each(|(state, block)| switch.set_entry(state as u128, *block));
            switch.emit(&mut self.b, word, start);
        }
        self.b.switch_to_block(self.exit);
        if let Sink::Moves(Some(dense)) = self.sink.clone() {
            dense.store(&mut self, word);
        }
        self.give(Val::Known(if suspends { V::DONE } else { V::NONE }));

        self.b.switch_to_block(self.failure);
        let site = self.b.block_params(self.failure)[0];
        self.call_unchecked(abi::fault, site, &[]);
        self.give(Val::Known(V::FAULT));
        self.b.seal_all_blocks();
        self.b.finalize(native::frontend_config()?);
        Ok((self.root.map(|root| (root.0, arity)), suspends.then_some(self.frame_size)))
    }

    /// Beyond this, compiling would take minutes, or the frame would not fit the stack that calls are promised.
    fn is_too_large(&self) -> bool {
        let blocks = self.b.func.dfg.num_blocks();
        blocks > 100_000 || self.live.len() > 1_000 || blocks * self.slots_made > 20_000_000
    }

    fn routine(&mut self, routine: Routine<'a>, unit: Unit, word: Value, suspends: bool) {
        let first_argument = if suspends { call::VARIABLES } else { 0 };
        let closure = if suspends { self.load_payload(self.frame, call::CLOSURE) } else { word };
        for (i, variable) in routine.captures(self.program).into_iter().enumerate() {
            let captured = match unit {
                Unit::Moves { closure, .. } | Unit::Dense { closure } => Val::Known(closure.get(call::CAPTURES + i)),
                _ => self.field(closure, call::CAPTURES + i),
            };
            self.receive_capture(variable, captured, suspends);
        }
        let argument = |this: &mut Self, i: usize| {
            let (tag, bits) = this.load_value(this.frame, first_argument + i);
            match unit {
                Unit::Moves { integers, .. } if !integers[i] => Val::Any(tag, bits),
                Unit::Moves { .. } | Unit::Dense { .. } => Val::Int(bits),
                _ => Val::Any(tag, bits),
            }
        };
        match routine {
            Routine::Function(function) => {
                let arguments = (0..crate::routines::parameters(function).count()).map(|i| argument(self, i)).collect();
                self.enter_function(function, arguments, suspends);
                self.block(&function.body);
            }
            Routine::Lazy(comprehension, _) => {
                let first = argument(self, 0);
                self.comprehend(comprehension, Some(first), false, &mut Self::yield_item);
            }
        }
    }
}
