//! Internal to mexlab, with no stable API: Python text to a structured, name-resolved [`Program`].

mod advice;
mod effects;
mod ir;
pub mod law;
mod library;
mod lower;
mod outline;
mod program;
mod source;
mod syntax;
mod walk;

pub use advice::closest;
pub use ir::*;
pub use library::{Builtin, Method, Signature};
pub use program::{Claim, Program};
pub use source::{Source, Span};
pub use walk::Node;

/// Runs one level of a recursion, on a fresh piece of stack if this thread's is nearly used up.
#[inline]
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 2 << 20, level)
}
