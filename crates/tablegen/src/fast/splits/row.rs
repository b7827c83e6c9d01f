//! The nimbers so far, laid out so that the splits of one heap can be searched with vector instructions.

use multiversion::multiversion;

/// Larger nimbers are left to the general search.
pub(super) const MOST_NIMBERS: usize = 1 << 13;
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
    pub fn count(&self) -> usize {
        (self.high + self.stride).saturating_sub(self.low) / self.stride
    }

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

    /// The nimbers of the smaller parts and of the larger ones, from the first split on.
    #[inline]
    fn sides(&self, parts: &Parts) -> (&[u16], &[u16]) {
        (&self.forwards[parts.low..], &self.backwards[self.heaps - 1 - (parts.total - parts.low)..])
    }

    /// Sets the entry of each nimber that one of the splits leaves to 1.
    pub fn mark(&self, parts: &Parts, seen: &mut [u8; MOST_NIMBERS]) {
        let Some(last) = parts.high.checked_sub(parts.low) else { return };
        let (small, large) = self.sides(parts);
        mark(&small[..=last], &large[..=last], parts.stride, seen);
    }

    /// Whether one of the splits leaves this nimber.
    #[inline]
    pub fn has(&mut self, parts: &Parts, nimber: u16) -> bool {
        let Some(last) = parts.high.checked_sub(parts.low) else { return false };
        let (small, large) = self.sides(parts);
        let found = find(small, large, last + 1, parts.stride, nimber);
        self.work += 10 + found.unwrap_or(last) as u64 / 32;
        found.is_some()
    }
}

/// The xors are made a vector at a time, which leaves one load and one store for each split.
#[multiversion(targets("x86_64+avx2"))]
fn mark(a: &[u16], b: &[u16], stride: usize, seen: &mut [u8; MOST_NIMBERS]) {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut set = |nimber: &u16| seen[usize::from(*nimber) % MOST_NIMBERS] = 1;
    for (a, b) in a.iter().zip(b) {
        let nimbers: [u16; LANES] = std::array::from_fn(|lane| a[lane] ^ b[lane]);
        match (stride, std::hint::black_box(&nimbers)) {
            (1, nimbers) => nimbers.iter().for_each(&mut set),
            (_, nimbers) => nimbers.iter().step_by(2).for_each(&mut set),
        }
    }
    a_rest.iter().zip(b_rest).step_by(stride).for_each(|(a, b)| set(&(a ^ b)));
}

/// Looks for a multiple of the stride, below `count`, at which the xor of the lists is `nimber`.
/// Gives about how far it looked.
#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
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
