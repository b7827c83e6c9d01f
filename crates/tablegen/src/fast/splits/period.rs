//! The theorem of Guy and Smith, which lets an octal game be continued by copying.

/// A period that the nimbers keep for ever, in an octal game whose moves take at most `take`.
///
/// If `G(n + p) = G(n)` for `e <= n < 2e + p + take`, with `e >= 1`, then it holds for every `n >= e`.
pub(super) fn proven(nimbers: &[u16], take: usize) -> Option<usize> {
    let len = nimbers.len();
    let from_end = |index: usize| nimbers[len - 1 - index];
    // For each shift, how many of the last nimbers it leaves unchanged: the Z-function of the reversed list.
    let mut matches = vec![0u32; len / 2];
    let (mut left, mut right) = (0, 0);
    for period in 1..len / 2 {
        let mut matched = if period < right { (matches[period - left] as usize).min(right - period) } else { 0 };
        while period + matched < len && from_end(matched) == from_end(period + matched) {
            matched += 1;
        }
        matches[period] = matched as u32;
        if period + matched > right {
            (left, right) = (period, period + matched);
        }
        let start = (len - period - matched).max(1);
        if 2 * (start + period) + take < len {
            return Some(period);
        }
    }
    None
}
