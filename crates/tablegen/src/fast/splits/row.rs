//! The nimbers so far, laid out so that the splits of one heap can be searched with vector instructions.

use multiversion::multiversion;

const LANES: usize = 64;

/// The splits of `total` whose smaller part is `low`, `low + stride`, ... up to `high`. The stride is 1 or 2.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub total: usize,
    pub low: usize,
    pub high: usize,
    pub stride: usize,
}

impl Parts {
    pub fn within(self, low: usize, high: usize) -> Parts {
        let skipped = low.saturating_sub(self.low);
        Parts { low: self.low + skipped + (skipped & (self.stride - 1)), high: high.min(self.high), ..self }
    }
}

/// Both lists run on past their ends, so a search can always read whole vectors.
pub(super) struct Row {
    forwards: Vec<u16>,
    backwards: Vec<u16>,
    heaps: usize,
    len: usize,
    pub highest: u16,
    pub work: u64,
}

impl Row {
    pub fn new(heaps: usize) -> Row {
        Row { forwards: vec![0; heaps + LANES], backwards: vec![0; heaps + LANES], heaps, len: 0, highest: 0, work: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn nimbers(&self) -> &[u16] {
        &self.forwards[..self.len]
    }

    pub fn push(&mut self, nimber: u16) {
        self.forwards[self.len] = nimber;
        self.len += 1;
        self.highest = self.highest.max(nimber);
        self.backwards[self.heaps - self.len] = nimber;
    }

    /// Whether one of the splits leaves this nimber.
    #[inline]
    pub fn has(&mut self, parts: &Parts, nimber: u16) -> bool {
        let Some(last) = parts.high.checked_sub(parts.low) else { return false };
        let (small, large) =
            (&self.forwards[parts.low..], &self.backwards[self.heaps - 1 - (parts.total - parts.low)..]);
        let found = find(small, large, last + 1, parts.stride, nimber);
        self.work += 10 + found.unwrap_or(last) as u64 / 32;
        found.is_some()
    }
}

/// Looks for a multiple of the stride, below `count`, at which the xor of the lists is `nimber`.
/// Gives about how far it looked.
#[multiversion(targets("x86_64+avx2"))]
fn find(a: &[u16], b: &[u16], count: usize, stride: usize, nimber: u16) -> Option<usize> {
    // No nimber has the top bit, so a lane that wants it never matches.
    let mut wanted = [nimber; LANES];
    if stride == 2 {
        wanted.iter_mut().zip(0u16..).for_each(|(wanted, lane)| *wanted |= lane << 15);
    }
    let (a, b) = (&a.as_chunks::<LANES>().0[..=count / LANES], &b.as_chunks::<LANES>().0[..=count / LANES]);
    for chunk in 0..count / LANES {
        if (0..LANES).fold(false, |found, lane| found | (a[chunk][lane] ^ b[chunk][lane] == wanted[lane])) {
            return Some(chunk * LANES);
        }
    }
    let (a, b, rest) = (&a[count / LANES], &b[count / LANES], (count % LANES) as u16);
    let found =
        (0..LANES).fold(false, |found, lane| found | ((a[lane] ^ b[lane] == wanted[lane]) & ((lane as u16) < rest)));
    found.then_some(count)
}
