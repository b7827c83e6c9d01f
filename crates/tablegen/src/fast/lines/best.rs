//! The least entry in a window, which is the best one to move to.

use std::collections::VecDeque;

use super::window::Summary;

/// The places and entries that have no smaller entry behind them. So the front one is the least.
#[derive(Clone, Default)]
pub(super) struct Best(VecDeque<(i64, i64)>);

impl Summary for Best {
    const OF_NIMBERS: bool = false;

    #[inline]
    fn can_drop(&self, back: bool) -> bool {
        !back
    }

    fn restart(&mut self, _: bool) {
        self.0.clear();
    }

    #[inline]
    fn push(&mut self, place: i64, entry: i64, back: bool) {
        if back {
            while self.0.back().is_some_and(|last| last.1 >= entry) {
                self.0.pop_back();
            }
            self.0.push_back((place, entry));
        } else if self.0.front().is_none_or(|first| entry < first.1) {
            self.0.push_front((place, entry));
        }
    }

    #[inline]
    fn drop(&mut self, place: i64, _: i64) {
        if self.0.front().is_some_and(|first| first.0 == place) {
            self.0.pop_front();
        }
    }

    fn bytes(&self) -> usize {
        16 * self.0.capacity()
    }

    #[inline]
    fn value<'a>(bests: impl Iterator<Item = (&'a Best, i64)> + Clone, singles: &[(i64, i64)], _: usize) -> i64 {
        let from_runs = bests.filter_map(|(best, gain)| Some(gain - best.0.front()?.1));
        from_runs.chain(singles.iter().map(|(gain, value)| gain - value)).fold(i64::MIN, i64::max)
    }
}
