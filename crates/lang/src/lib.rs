//! Internal to mexlab, with no stable API: Python text to a structured, name-resolved [`Program`].

mod ir;
mod library;
mod program;
mod source;

pub use ir::*;
pub use library::{Builtin, Method, Signature};
pub use program::{Claim, Program};
pub use source::{Source, Span};
