//! The theorem of Guy and Smith, which lets an octal game be continued by copying.

use mexlab_model::{Period, periods};

/// So many nimbers fill one vector.
const GLANCE: usize = 8;

/// A period that the nimbers keep for ever, in an octal game whose moves take at most `take`.
///
/// If `G(n + p) = G(n)` for `e <= n < 2e + p + take`, with `e >= 1`, then it holds for every `n >= e`.
pub(super) fn proven(nimbers: &[u16], take: usize) -> Option<usize> {
    // Such a period shows the last nimbers again in the second half, which is quicker to look for.
    if let Some((_, last)) = nimbers.split_last_chunk::<GLANCE>().filter(|(rest, _)| rest.len() >= GLANCE) {
        let earlier = &nimbers[nimbers.len() / 2 - GLANCE..nimbers.len() - 1];
        earlier.array_windows().find(|window| *window == last)?;
    }
    let is_proven = |period: &Period| 2 * (period.start.max(1) + period.length) + take < nimbers.len();
    periods(nimbers).find(is_proven).map(|period| period.length)
}
