//! Internal to mexlab, with no stable API: proofs by automata and periodicity theorems.
