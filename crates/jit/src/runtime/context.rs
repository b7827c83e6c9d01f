//! One thread's state while it runs rules.

use std::ptr::NonNull;

use mexlab_model::{Value, grouped};

use super::emit::Output;
use super::{Cause, Fault, Heap, Run, V};
use crate::engine::Engine;

/// Gives a column's value at another position.
pub type Lookup<'a> = dyn FnMut(&str, &[Value]) -> mexlab_model::Result<Value> + 'a;

/// Calls, generators and comparisons may nest this deep. The stack grows as they need it.
const DEEPEST: u32 = 100_000;

/// Compiled code reads and writes the first fields directly.
#[repr(C)]
pub struct Context<'a> {
    /// The payload of the value whose tag a call returns.
    pub result: i64,
    /// The steps left for this position.
    pub fuel: i64,
    pub heap: Heap,
    pub output: Output,
    pub engine: &'a Engine,
    /// The steps with which each position starts.
    pub tank: i64,
    pub(super) fault: Option<Fault>,
    pub(super) depth: u32,
    /// Steps that depend on what this thread happens to have cached.
    pub(super) unrepeatable: i64,
    /// This thread's own copy of each frozen dict that it has added to, by the original's address.
    pub(super) memos: Vec<(i64, V)>,
    /// Set only while a formula runs.
    pub lookup: Option<NonNull<Lookup<'a>>>,
    spare: Heap,
}

// SAFETY: the values point into heaps that the context owns or that are frozen, and the other pointers are
// used only during the call that sets them.
unsafe impl Send for Context<'_> {}

impl<'a> Context<'a> {
    pub fn new(engine: &'a Engine) -> Context<'a> {
        Context {
            result: 0,
            fuel: engine.fuel(),
            heap: Heap::new(engine.memory()),
            output: Output::default(),
            engine,
            tank: engine.fuel(),
            fault: None,
            depth: 0,
            unrepeatable: 0,
            memos: Vec::new(),
            lookup: None,
            spare: Heap::new(engine.memory()),
        }
    }

    /// Readies for another position. Every earlier value dies.
    #[inline]
    pub fn begin(&mut self) {
        self.refuel();
        if self.memos.is_empty() {
            self.heap.reset();
        } else if self.heap.crowded && self.collect(None).is_err() {
            self.memos.clear();
            self.heap.reset();
        }
    }

    /// Gives the repeatable steps spent since the last time.
    #[inline]
    pub fn refuel(&mut self) -> u64 {
        let spent = self.tank.saturating_sub(self.fuel) - std::mem::take(&mut self.unrepeatable);
        self.fuel = self.tank;
        spent.max(0) as u64
    }

    /// Keeps `root` and the memos, and frees the rest.
    pub fn collect(&mut self, root: Option<&mut V>) -> Run<()> {
        let mut roots: Vec<&mut V> = self.memos.iter_mut().map(|memo| &mut memo.1).chain(root).collect();
        self.heap.collect(&mut self.spare, &mut roots)?;
        // What a memo holds can be computed again.
        if self.heap.size() > self.heap.limit / 3 {
            self.memos.clear();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Run<()> {
        self.fuel = self.fuel.saturating_sub_unsigned(steps as u64);
        if self.fuel < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn out_of_steps(&mut self) -> Fault {
        self.fuel = -1;
        Cause::Steps(self.engine.limits.steps).into()
    }

    /// Runs one more level of a recursion that the rules control.
    #[inline]
    pub(super) fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= DEEPEST {
            let fault = Fault::too_large(format!("recursion goes more than {} levels deep", grouped(DEEPEST)));
            return Err(fault.help("check that it has a case that stops it"));
        }
        self.spend(4)?;
        self.depth += 1;
        let result = mexlab_lang::with_stack(|| level(self));
        self.depth -= 1;
        result
    }
}
