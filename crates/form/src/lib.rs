//! Internal to mexlab, with no stable API: what the rules of an all-integer game provably are.
//!
//! [`Form::of`] runs the rules on symbols. It gives guarded families of moves over [`Term`]s, which
//! the solver reads to choose a fast path and the prover reads to state its induction.

mod cond;
mod eval;
mod form;
mod linear;
mod show;
mod term;

pub use cond::{Cond, CondNode};
pub use eval::Values;
pub use form::{Binder, Family, Fault, Form, Octal, Rows, Subtraction, Untranslatable};
pub use linear::Linear;
pub use term::{Binary, Node, Term, Unary, Var};
