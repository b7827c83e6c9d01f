//! Solves heaps in blocks. An amount of at least a block's length leads out of it, so it is applied to
//! the whole block in one pass over adjacent values: by all threads for long blocks, then for short ones.
//! The far amounts lead past the long block before, so they are applied while that one is still being solved.

use multiversion::multiversion;
use rayon::prelude::*;

use super::folds::{Fold, SHORT};
use crate::fast::{Heaps, Slice};
use crate::halt::Attempt;
use crate::storage::prefetch;

const LONG: usize = 64 * SHORT;
const FAR: usize = 2 * LONG;
const WORK_PER_HEAP: u64 = 6;

#[derive(Clone, Copy)]
pub(super) struct Offset {
    /// The first heap that allows it.
    pub from: usize,
    pub take: usize,
    pub gain: i64,
}

pub(super) struct Blocks<'a> {
    pub slice: &'a Slice<'a>,
    pub heaps: Heaps,
    /// In order of `from`. None leads below `floor`.
    pub offsets: &'a [Offset],
    /// The heaps to solve. Those with no move have their values.
    pub floor: usize,
    pub end: usize,
}

impl Blocks<'_> {
    /// Goes on from the last solved heap. Gives false if it met a value too large for the fold.
    pub fn run<F: Fold>(&self) -> Attempt<bool> {
        let Blocks { slice, heaps, floor, end, .. } = *self;
        let mut values = vec![F::Value::default(); heaps.len + SHORT];
        let mut start = floor;
        while let Some(value) = (start < end).then(|| slice.nodes.value(heaps.node(start))).flatten() {
            let Some(value) = F::encode(value) else { return Ok(false) };
            (values[start], start) = (value, start + 1);
        }
        if !self.offsets.iter().all(|offset| F::allows(offset.gain)) {
            return Ok(false);
        }
        let tier = |least, most| -> Vec<_> {
            self.offsets.iter().filter(|o| (least..most).contains(&o.take)).copied().collect()
        };
        let tiers = Tiers { near: tier(0, SHORT), middle: tier(SHORT, FAR), far: tier(FAR, usize::MAX) };
        // The pool is worth starting if the whole row is long, even though one block is brief. From outside it,
        // every block would wait for a thread to wake.
        match slice.meter.shares(work_for::<F>(&tiers.far, end, LONG) * 8) {
            true => rayon::scope(|_| self.solve_blocks::<F>(&tiers, values, start, true)),
            false => self.solve_blocks::<F>(&tiers, values, start, false),
        }
    }

    fn solve_blocks<F: Fold>(
        &self,
        tiers: &Tiers,
        mut values: Vec<F::Value>,
        first: usize,
        uses_pool: bool,
    ) -> Attempt<bool> {
        let gather = |values: &[F::Value], start: usize, blocks: &mut Vec<[F::Far; SHORT]>| {
            blocks.resize(LONG.min(self.end.saturating_sub(start)).div_ceil(SHORT), [F::NOTHING_FAR; SHORT]);
            let apply_far = |(index, block): (usize, &mut [F::Far; SHORT])| {
                let (first, mut gathered) = (start + index * SHORT, [F::NOTHING; SHORT]);
                apply::<F>(&mut gathered, values, first, allowed(&tiers.far, first));
                block.iter_mut().zip(&gathered).for_each(|(far, gathered)| *far = F::condense(gathered));
            };
            match uses_pool {
                _ if tiers.far.is_empty() => {}
                true => blocks.par_iter_mut().enumerate().for_each(apply_far),
                false => blocks.iter_mut().enumerate().for_each(apply_far),
            }
        };
        let (mut far, mut next_far, mut recent) = (Vec::new(), Vec::new(), Vec::new());
        gather(&values, first, &mut far);
        for start in (first..self.end).step_by(LONG) {
            let len = LONG.min(self.end - start);
            let mut solve = || self.solve_block::<F>(tiers, &values, start, &far, &mut recent);
            let mut prepare = || gather(&values, start + LONG, &mut next_far);
            let (is_solved, ()) = if uses_pool { rayon::join(solve, prepare) } else { (solve(), prepare()) };
            if !is_solved {
                return Ok(false);
            }
            values[start..start + len].copy_from_slice(&recent[start.min(FAR)..][..len]);
            std::mem::swap(&mut far, &mut next_far);
            let work = work_for::<F>(&tiers.far, start + len, len) + work_for::<F>(&tiers.middle, start + len, len);
            self.slice.spend(work + len as u64 * (WORK_PER_HEAP + tiers.near.len() as u64), start + len, self.end)?;
        }
        Ok(true)
    }

    /// Solves one long block. Others read `values` meanwhile, so it works in `recent`, a copy from `FAR` before it.
    fn solve_block<F: Fold>(
        &self,
        tiers: &Tiers,
        values: &[F::Value],
        start: usize,
        far: &[[F::Far; SHORT]],
        recent: &mut Vec<F::Value>,
    ) -> bool {
        let base = start.saturating_sub(FAR);
        values[base..start + far.len() * SHORT].clone_into(recent);
        for (first, far) in (start..).step_by(SHORT).zip(far) {
            let mut block = [F::NOTHING; SHORT];
            apply::<F>(&mut block, recent, first - base, allowed(&tiers.middle, first));
            // Amounts that become allowed within the block are applied heap by heap, like the near ones.
            let [late, late_far] = [&tiers.middle, &tiers.far].map(|tier| &tier[allowed(tier, first).len()..]);
            for ((heap, gathered), far) in (first..self.end).zip(&mut block).zip(far) {
                for (tier, values, base) in
                    [(&tiers.near[..], &recent[..], base), (late, recent, base), (late_far, values, 0)]
                {
                    for offset in tier.iter().take_while(|offset| offset.from <= heap) {
                        F::add(gathered, values[heap - offset.take - base], offset.gain);
                    }
                }
                let value = F::finish(gathered, far);
                let Some(encoded) = F::encode(value) else { return false };
                recent[heap - base] = encoded;
                self.slice.nodes.set(self.heaps.node(heap), value);
            }
        }
        true
    }
}

/// The offsets that stay within a short block, those that may stay within two long ones, and the rest.
struct Tiers {
    near: Vec<Offset>,
    middle: Vec<Offset>,
    far: Vec<Offset>,
}

/// For so many heaps up to `end`.
fn work_for<F: Fold>(offsets: &[Offset], end: usize, heaps: usize) -> u64 {
    (allowed(offsets, end).len() * heaps / SHORT) as u64 * F::WORK
}

fn allowed(offsets: &[Offset], heap: usize) -> &[Offset] {
    &offsets[..offsets.partition_point(|offset| offset.from <= heap)]
}

#[multiversion(targets("x86_64+avx2"))]
fn apply<F: Fold>(block: &mut [F::Gathered; SHORT], values: &[F::Value], first: usize, offsets: &[Offset]) {
    /// The work on a few amounts fills the processor's queue, so it would not reach the next loads by itself.
    const AHEAD: usize = 8;
    let rows = offsets.iter().enumerate().map(|(index, offset)| {
        if let Some(later) = offsets.get(index + AHEAD) {
            let start = values.as_ptr().wrapping_add(first - later.take);
            [0, SHORT / 2, SHORT - 1].into_iter().for_each(|lane| prefetch(start.wrapping_add(lane)));
        }
        (values[first - offset.take..].first_chunk().expect("the values run on"), offset.gain)
    });
    F::add_rows(block, rows);
}
