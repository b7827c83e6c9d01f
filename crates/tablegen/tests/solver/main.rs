//! The solver from outside. One binary, so that it is linked once.

mod fast;
mod functions;
mod general;
mod growth;
mod limits;
mod periods;
mod reference;
mod rules;
mod selective;
mod toy;
