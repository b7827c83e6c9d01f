//! One thread's state while it runs rules.

use std::ptr::NonNull;

use mexlab_lang::VariableId;
use mexlab_model::{Value, grouped};

use super::emit::Output;
use super::{Cause, Fault, Heap, Kind, Run, V, stack};
use crate::engine::Engine;
use crate::tiers::{Profile, Tier};

/// Gives a column's value at another position.
pub type Lookup<'a> = dyn FnMut(&str, &[Value]) -> mexlab_model::Result<Value> + 'a;

/// Calls, generators and comparisons may nest this deep. The stack grows as they need it.
pub const DEEPEST: usize = 100_000;
/// A call is promised this much stack, and gets a new one of the second size if less is left.
const FRAME_ROOM: usize = 96 << 10;
const NEW_STACK: usize = 8 << 20;
/// The `floor` while no rules are running.
const NO_FLOOR: usize = usize::MAX;

/// Compiled code reads and writes the fields up to the heap directly, and the profile.
#[repr(C)]
pub struct Context<'a> {
    /// The payload of the value whose tag a call returns.
    pub result: i64,
    /// The steps left for this position.
    pub fuel: i64,
    pub depth: usize,
    /// A call needs a new stack if this one has reached down to here.
    pub floor: usize,
    pub heap: Heap,
    pub output: Output,
    pub engine: &'a Engine,
    /// The code that calls reach.
    pub tier: &'a Tier,
    /// The steps with which each position starts.
    pub tank: i64,
    pub(super) fault: Option<Fault>,
    /// The steps that filled the caches of top-level functions, and so depend on what this thread did before.
    pub cached_steps: i64,
    /// Whether keys may be added to a top-level dict. They are kept from one position to the next.
    pub allows_memos: bool,
    /// Whether the rules have done that, other than through `functools.cache`.
    pub has_own_memo: bool,
    /// Set only while a formula runs.
    pub lookup: Option<NonNull<Lookup<'a>>>,
    pub profile: Profile,
}

// SAFETY: the values point into heaps that the context owns or that are frozen, and the other pointers are
// used only during the call that sets them.
unsafe impl Send for Context<'_> {}

impl<'a> Context<'a> {
    pub fn new(engine: &'a Engine) -> Context<'a> {
        Context {
            result: 0,
            fuel: engine.fuel(),
            depth: 0,
            floor: NO_FLOOR,
            heap: Heap::new(engine.memory()),
            output: Output::default(),
            engine,
            tier: engine.tiers.first(),
            tank: engine.fuel(),
            fault: None,
            cached_steps: 0,
            allows_memos: true,
            has_own_memo: false,
            lookup: None,
            profile: Profile::default(),
        }
    }

    /// Readies for another position.
    ///
    /// # Safety
    /// No value that this context has made is used again.
    #[inline]
    pub unsafe fn begin(&mut self) {
        self.refuel();
        // What a memo holds can be computed again.
        if self.heap.live() > self.heap.limit / 3 {
            self.forget_memos();
        }
        if self.heap.roots.memos.is_empty() {
            // SAFETY: the caller's promise.
            unsafe { self.heap.reset() };
        }
    }

    pub fn forget_memos(&mut self) {
        self.heap.roots.memos.clear();
    }

    /// Gives the steps spent since the last time. In a game those that filled caches do not count, so that a position
    /// always takes the same. All the work of a brute force may be under its cache, and its table grows by that work.
    #[inline]
    pub fn refuel(&mut self) -> u64 {
        let cached = std::mem::take(&mut self.cached_steps);
        let spent = self.tank.saturating_sub(self.fuel) - if self.engine.is_brute_force() { 0 } else { cached };
        self.fuel = self.tank;
        spent.max(0) as u64
    }

    /// Gives the top level variables that it can assign.
    pub fn make_globals(&mut self) -> Run<V> {
        let count = self.engine.program().variables.len();
        self.heap.globals = self.heap.generated(Kind::Tuple, count, |_| V::UNBOUND)?;
        Ok(self.heap.globals)
    }

    /// Gives the heap its own top-level variables if the rules change them, and gives the function in `variable`.
    pub fn start_row(&mut self, variable: VariableId) -> Run<V> {
        self.keeping_all(|cx| cx.engine.thaw(&mut cx.heap))?;
        Ok(self.global(variable).unwrap_or(V::NONE))
    }

    pub(super) fn global(&self, id: VariableId) -> Option<V> {
        let own = self.heap.globals.values().get(id.0).copied().filter(|_| self.engine.has_variable_globals());
        own.or_else(|| self.engine.constant(id)).filter(|value| !value.is(Kind::Unbound))
    }

    /// Runs `rules`, and meanwhile frees the values that they no longer hold.
    ///
    /// # Safety
    /// Of the values that this context made before, only `arguments` and what they reach are used again. While it
    /// allocates, `rules` keeps each value that it needs on the stack or in the heap, not just in a `Vec` or a `Box`.
    #[inline]
    pub unsafe fn collecting<T>(&mut self, arguments: &[V], rules: impl FnOnce(&mut Self) -> T) -> T {
        let addresses = arguments.as_ptr_range();
        self.heap.roots.arguments = addresses.start.expose_provenance()..addresses.end.addr();
        let here = stack::pointer();
        self.heap.roots.top = if stack::CAN_SCAN { here } else { 0 };
        self.floor = here - stacker::remaining_stack().unwrap_or(0).min(here) + FRAME_ROOM;
        let result = stack::below(|| self.with_room(rules));
        (self.heap.roots.top, self.floor) = (0, NO_FLOOR);
        result
    }

    /// Runs `inner`, and frees nothing meanwhile.
    pub(super) fn keeping_all<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let top = std::mem::take(&mut self.heap.roots.top);
        let result = inner(self);
        self.heap.roots.top = top;
        result
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Run<()> {
        self.fuel = self.fuel.saturating_sub_unsigned(steps as u64);
        if self.fuel < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn out_of_steps(&mut self) -> Fault {
        self.fuel = -1;
        Cause::Steps(self.engine.fuel() as u64).into()
    }

    /// Runs one more level of a recursion that the rules control.
    #[inline]
    pub(super) fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= DEEPEST {
            return Err(too_deep());
        }
        self.spend(super::abi::LEVEL_STEPS as usize)?;
        self.depth += 1;
        let result = self.with_room(level);
        self.depth -= 1;
        result
    }

    #[inline]
    fn with_room<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        if stack::pointer() > self.floor { level(self) } else { self.on_new_stack(level) }
    }

    #[cold]
    #[inline(never)]
    fn on_new_stack<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        if self.floor == NO_FLOOR {
            return mexlab_lang::with_stack(|| level(self));
        }
        // The collector must find the callers' registers in this frame.
        let (registers, outer) = (stack::registers(), (self.heap.roots.top, self.floor));
        std::hint::black_box(&registers);
        self.heap.roots.stacks.push(stack::pointer()..outer.0);
        let result = stacker::grow(NEW_STACK, || {
            let here = stack::pointer();
            self.heap.roots.top = if outer.0 == 0 { 0 } else { here };
            self.floor = here - stacker::remaining_stack().unwrap_or(NEW_STACK / 2) + FRAME_ROOM;
            stack::below(|| level(self))
        });
        std::hint::black_box(&registers);
        self.heap.roots.stacks.pop();
        (self.heap.roots.top, self.floor) = outer;
        result
    }
}

#[cold]
fn too_deep() -> Fault {
    let fault = Fault::too_large(format!("recursion goes more than {} levels deep", grouped(DEEPEST)));
    fault.help("check that it has a case that stops it")
}
