//! Values of all-integer positions in one array, which compiled rules read with no call for a move.

use std::sync::atomic::AtomicI32;

use crate::Options;

/// One parameter's part of the box: it runs over `low..low + length`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Axis {
    pub low: i64,
    pub length: u64,
}

/// What [`crate::Worker::dense`] reads and marks.
#[derive(Debug)]
pub struct Dense<'a> {
    /// One for each parameter.
    pub axes: &'a [Axis],
    /// The box, with the last axis fastest. An odd cell holds the value `cell >> 1`; an even one is unsolved.
    pub cells: &'a [AtomicI32],
    /// Under normal play without `ending`, each move sets `seen[xor of its components' values] = stamp`,
    /// and a value beyond the end marks the last entry. Never empty.
    pub seen: &'a mut [u32],
    pub stamp: u32,
    /// Replaced by the moves that could not be looked up: those that leave the box or meet an unsolved
    /// cell, and, where `seen` is not used, those with other than one component or an enormous gain.
    pub missed: &'a mut Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenseOutcome {
    Folded {
        /// Where `seen` is not used, the largest `gain - value` looked up, or `i64::MIN` if there is none.
        best: i64,
        /// All the moves, missed ones included.
        moves: u64,
    },
    /// These rules have no dense form.
    Unsupported,
}
