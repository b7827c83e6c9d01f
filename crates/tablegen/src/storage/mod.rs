//! Where positions and their values are kept.

mod index;
mod memory;
mod nodes;
mod shape;

pub(crate) use index::{Finder, prefetch};
pub(crate) use memory::Memory;
pub(crate) use nodes::{Cell, Node, Nodes, Valuation};
pub(crate) use shape::{Point, Shape};
