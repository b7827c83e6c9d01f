//! Python's values and library, for whatever compiled code does not do inline.

pub mod abi;
pub mod builtin;
pub mod call;
mod combinatorics;
mod compare;
mod context;
pub mod convert;
mod copy;
mod dict;
pub mod emit;
pub mod evaluate;
pub mod fault;
pub mod format;
mod fraction;
pub mod games;
mod heap;
mod heapq;
pub mod iterate;
mod itertools;
pub mod list;
pub mod marks;
mod method;
pub mod number;
pub mod operator;
pub mod range;
pub mod set;
mod sort;
mod string;
mod types;
mod unicode;
mod value;

pub use context::{Context, Lookup};
use fault::fail;
pub use fault::{Cause, Fault, Run};
pub use heap::Heap;
pub use value::{Kind, V, tag};
