//! Solves heaps in blocks. An amount of at least a block's length leads out of it, so it is applied to
//! the whole block in one pass over adjacent values: by all threads for long blocks, then for short ones.

use multiversion::multiversion;
use rayon::prelude::*;

use super::folds::Fold;
use crate::fast::{Heaps, Slice};
use crate::halt::Attempt;
use crate::storage::prefetch;

const SHORT: usize = 64;
const LONG: usize = 64 * SHORT;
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
        let (near, middle, far) = (tier(0, SHORT), tier(SHORT, LONG), tier(LONG, usize::MAX));
        let mut gathered = Vec::new();
        for start in (start..end).step_by(LONG) {
            let len = LONG.min(end - start);
            gathered.resize(len.div_ceil(SHORT), [F::NOTHING; SHORT]);
            let work_for = |offsets| (allowed(offsets, start + len).len() * len / SHORT) as u64 * F::WORK;
            let apply_far = |(index, block): (usize, &mut [F::Gathered; SHORT])| {
                block.fill(F::NOTHING);
                apply::<F>(block, &values, start + index * SHORT, allowed(&far, start + index * SHORT));
            };
            // The pool is worth starting if the whole row is long, even though one block is brief.
            if slice.meter.shares(work_for(&far) * 8) {
                gathered.par_iter_mut().enumerate().for_each(apply_far);
            } else {
                gathered.iter_mut().enumerate().for_each(apply_far);
            }
            for (first, block) in (start..).step_by(SHORT).zip(&mut gathered) {
                apply::<F>(block, &values, first, allowed(&middle, first));
                // Amounts that become allowed within the block are applied heap by heap, like the near ones.
                let late = [&middle, &far].map(|tier| &tier[allowed(tier, first).len()..]);
                for (heap, gathered) in (first..end).zip(block) {
                    for offset in [&near[..], late[0], late[1]]
                        .into_iter()
                        .flat_map(|tier| tier.iter().take_while(|o| o.from <= heap))
                    {
                        F::add(gathered, values[heap - offset.take], offset.gain);
                    }
                    let value = F::finish(gathered);
                    let Some(encoded) = F::encode(value) else { return Ok(false) };
                    values[heap] = encoded;
                    slice.nodes.set(heaps.node(heap), value);
                }
            }
            let work = work_for(&far) + work_for(&middle) + len as u64 * (WORK_PER_HEAP + near.len() as u64);
            slice.spend(work, start + len, end)?;
        }
        Ok(true)
    }
}

fn allowed(offsets: &[Offset], heap: usize) -> &[Offset] {
    &offsets[..offsets.partition_point(|offset| offset.from <= heap)]
}

#[multiversion(targets("x86_64+avx2"))]
fn apply<F: Fold>(block: &mut [F::Gathered; SHORT], values: &[F::Value], first: usize, offsets: &[Offset]) {
    /// The stores of one amount fill the processor's queue, so it would not reach the next loads by itself.
    const AHEAD: usize = 4;
    for (index, offset) in offsets.iter().enumerate() {
        if let Some(later) = offsets.get(index + AHEAD) {
            let start = values.as_ptr().wrapping_add(first - later.take);
            [0, SHORT / 2, SHORT - 1].into_iter().for_each(|lane| prefetch(start.wrapping_add(lane)));
        }
        let values: &[F::Value; SHORT] = values[first - offset.take..].first_chunk().expect("the values run on");
        for lane in 0..SHORT {
            F::add(&mut block[lane], values[lane], offset.gain);
        }
    }
}
