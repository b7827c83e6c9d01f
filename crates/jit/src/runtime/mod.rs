//! Python's values and library, for whatever compiled code does not do inline.

pub mod abi;
pub mod builtin;
pub mod call;
mod combinatorics;
mod compare;
mod context;
pub mod convert;
mod dict;
pub mod emit;
pub mod fault;
pub mod format;
mod heap;
pub mod iterate;
mod itertools;
pub mod list;
pub mod marks;
mod method;
pub mod number;
mod operator;
pub mod range;
mod set;
mod string;
mod value;

pub use context::{Context, Lookup};
use fault::fail;
pub use fault::{Cause, Fault, Run};
pub use heap::Heap;
pub use value::{Kind, V, tag};
