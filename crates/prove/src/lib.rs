//! Internal to mexlab, with no stable API: proofs by automata and periodicity theorems.

mod automata;
mod decide;
mod induction;
mod judge;
mod law;
mod logic;
mod periods;
mod rows;
mod statement;
mod verdict;
mod window;
mod witness;
mod work;

pub use decide::{find_period, prove_claim, prove_law};
pub use verdict::{Period, Proof, Verdict};
pub use witness::{Move, find_move};
