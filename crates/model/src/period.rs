//! The one finder of periods. Its callers differ only in how much repetition convinces them.

/// From the index `start` on, each value comes again `length` places later, as far as the values go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The least such index: the pre-period.
    pub start: usize,
    pub length: usize,
}

/// Every length up to half of the values, shortest first, with the index from which it holds.
/// All of them together take linear time. For a period with a saltus, give the differences of the values.
///
/// ```
/// use mexlab_model::{Period, periods};
///
/// let values = [9, 1, 2, 3, 1, 2, 3, 1, 2, 3];
/// let thrice = periods(&values).find(|period| period.start + 3 * period.length <= values.len());
/// assert_eq!(thrice, Some(Period { start: 1, length: 3 }));
/// ```
pub fn periods<T: PartialEq>(values: &[T]) -> impl Iterator<Item = Period> {
    let count = values.len();
    let from_end = move |index: usize| &values[count - 1 - index];
    // For each shift, how many of the last values it leaves unchanged: the Z-function of the reversed list.
    let mut matches = vec![count];
    let (mut left, mut right) = (0, 0);
    (1..=count / 2).map(move |length| {
        let mut matched = if length < right { matches[length - left].min(right - length) } else { 0 };
        while length + matched < count && from_end(matched) == from_end(length + matched) {
            matched += 1;
        }
        matches.push(matched);
        if length + matched > right {
            (left, right) = (length, length + matched);
        }
        Period { start: count - length - matched, length }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_start_is_the_least() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let values: Vec<bool> = (0..rng.usize(..30)).map(|_| rng.u8(..5) == 0).collect();
            assert_eq!(periods(&values).count(), values.len() / 2);
            for Period { start, length } in periods(&values) {
                let last_break = (0..values.len() - length).rfind(|&at| values[at] != values[at + length]);
                assert_eq!(start, last_break.map_or(0, |at| at + 1));
            }
        }
    }
}
