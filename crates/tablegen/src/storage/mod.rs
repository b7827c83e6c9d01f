//! Where positions and their values are kept.

mod arena;
mod index;
mod memory;
mod nodes;
mod shape;

pub(crate) use index::Finder;
pub(crate) use memory::{Memory, prefetch};
pub(crate) use nodes::{Cell, Node, Nodes, Valuation};
pub(crate) use shape::{Point, Shape};
