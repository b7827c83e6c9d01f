//! `range` as a value, and the ranges of indices that slices pick.

use super::fault::OVERFLOW;
use super::{Context, Fault, Kind, Run, V, fail, number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

pub const ZERO_STEP: &str = "the step of a range or a slice is zero";

impl Range {
    pub fn of(value: V) -> Range {
        Range { start: value.get(0).bits(), stop: value.get(1).bits(), step: value.get(2).bits() }
    }

    /// From the one to three arguments of `range`.
    pub fn new(arguments: &[V]) -> Run<Range> {
        let at = |i: usize, default: i64| arguments.get(i).map_or(Ok(default), |&value| number::small(value));
        let (start, stop) = if arguments.len() == 1 { (0, at(0, 0)?) } else { (at(0, 0)?, at(1, 0)?) };
        match at(2, 1)? {
            0 => fail!("{ZERO_STEP}"),
            step => Ok(Range { start, stop, step }),
        }
    }

    /// The indices that `[start:stop:step]` picks from a sequence of this length.
    pub fn sliced(length: u64, [start, stop, step]: [V; 3]) -> Run<Range> {
        let length = i64::try_from(length).map_err(|_| Fault::mistake(OVERFLOW))?;
        let given = |bound: V| if bound.is(Kind::None) { Ok(None) } else { number::clamped(bound).map(Some) };
        let step = given(step)?.unwrap_or(1).max(-i64::MAX);
        if step == 0 {
            fail!("{ZERO_STEP}");
        }
        let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let clamp = |index: i64| if index < 0 { index + length } else { index }.clamp(low, high);
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        Ok(Range { start: given(start)?.map_or(first, clamp), stop: given(stop)?.map_or(last, clamp), step })
    }

    pub fn value(self, cx: &mut Context) -> Run<V> {
        cx.heap.record(Kind::Range, &[self.start, self.stop, self.step].map(V::int))
    }

    pub fn len(self) -> u64 {
        if self.start == self.stop || (self.start < self.stop) != (self.step > 0) {
            return 0;
        }
        match (self.start.abs_diff(self.stop), self.step.unsigned_abs()) {
            (distance, 1) => distance,
            (distance, stride) => distance.div_ceil(stride),
        }
    }

    pub fn at(self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub fn position(self, n: i64) -> Option<u64> {
        let (distance, step) = (i128::from(n) - i128::from(self.start), i128::from(self.step));
        u64::try_from(distance / step).ok().filter(|&index| distance % step == 0 && index < self.len())
    }

    /// The same for ranges with the same items.
    pub fn normalised(self) -> (u64, i64, i64) {
        let length = self.len();
        (length, if length > 0 { self.start } else { 0 }, if length > 1 { self.step } else { 0 })
    }

    /// The items at `indices`.
    pub fn select(self, indices: Range) -> Run<Range> {
        let item = |index: i64| index.checked_mul(self.step)?.checked_add(self.start);
        let range = || {
            Some(Range {
                start: item(indices.start)?,
                stop: item(indices.stop)?,
                step: self.step.checked_mul(indices.step)?,
            })
        };
        range().ok_or_else(|| Fault::mistake(OVERFLOW))
    }
}
