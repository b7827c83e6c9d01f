//! Values of all-integer positions in one array, which compiled rules read with no call for a move.

use std::sync::atomic::AtomicI32;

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
    /// The box, with the last axis fastest: scores, or else numbers that are not negative.
    pub cells: &'a [AtomicI32],
    /// Unless the game is scoring, each move sets `seen[xor of its components' cells] = stamp`.
    pub seen: &'a mut [u32],
    pub stamp: u32,
}

impl Dense<'_> {
    /// A cell whose value is not known yet.
    pub const UNSOLVED: i32 = i32::MIN;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenseOutcome {
    /// There is no move.
    Stuck,
    /// Every move was seen. Under scoring play `best` is the largest `gain - cell`; otherwise it is 0.
    Moved { best: i64 },
    /// Ask for this position's `options` instead, and take a new stamp. A move left the box, met an unsolved
    /// cell, had a value beyond `seen`, or under misère play left other than one component.
    Missed,
    /// These rules have no dense form.
    Unsupported,
}
