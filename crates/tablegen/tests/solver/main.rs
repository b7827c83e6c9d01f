//! The solver from outside. One binary, so that it is linked once.

mod general;
mod growth;
mod limits;
mod reference;
mod toy;
