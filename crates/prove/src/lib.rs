//! Internal to mexlab, with no stable API: proofs by automata and periodicity theorems.

mod automata;
mod decide;
mod finite;
mod induction;
mod judge;
mod law;
mod logic;
mod membership;
mod periods;
mod rows;
mod smt;
mod statement;
mod summary;
mod verdict;
mod window;
mod witness;
mod work;

pub use decide::{Prover, find_period};
pub use membership::RowSet;
pub use verdict::{Assertion, Period, Proof, Verdict};
pub use witness::{Move, find_move};
