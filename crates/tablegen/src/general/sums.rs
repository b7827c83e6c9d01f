//! Sums of components as single positions, for play in which values do not add.
//!
//! The key of a sum is its components' keys, sorted and end to end. So a lone component keeps its key.

use mexlab_model::{Options, Result, Worker, packed};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) fn sum_key(parts: &mut [&[u8]], out: &mut Vec<u8>) {
    parts.sort_unstable();
    parts.iter().for_each(|part| out.extend_from_slice(part));
}

pub(super) fn components(mut key: &[u8], arity: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (mut rest, mut values) = (key, arity);
        while values > 0 {
            values -= 1;
            if packed::take_int(&mut rest).is_none() {
                let tag = *rest.split_off_first()?;
                let length = packed::take_int(&mut rest)? as usize;
                if tag == packed::STR {
                    rest = rest.get(length..)?;
                } else {
                    values += length;
                }
            }
        }
        key.split_off(..key.len() - rest.len()).filter(|part| !part.is_empty())
    })
}

/// Rewrites moves so that each leaves one position, which stands for the whole sum.
#[derive(Default)]
pub(super) struct Summer {
    /// Components with no move are dropped, or a game that sheds them could have endless sums.
    can_move: FxHashMap<Box<[u8]>, bool>,
    part_options: Options,
    trial: Options,
}

impl Summer {
    /// Replaces `out` with the moves of a sum. Gives the steps that the rules took for them.
    pub fn options(&mut self, worker: &mut dyn Worker, parts: &[&[u8]], out: &mut Options) -> Result<u64> {
        let mut steps = 0;
        out.clear();
        for (i, &part) in parts.iter().enumerate().filter(|&(i, part)| i == 0 || *part != parts[i - 1]) {
            let before = worker.steps();
            worker.options(part, &mut self.part_options)?;
            steps += worker.steps() - before;
            let others: SmallVec<[&[u8]; 16]> = parts[..i].iter().chain(&parts[i + 1..]).copied().collect();
            self.append(worker, &others, out)?;
        }
        Ok(steps)
    }

    /// Turns the moves of a lone component into moves to sums.
    pub fn merge(&mut self, worker: &mut dyn Worker, options: &mut Options) -> Result<()> {
        std::mem::swap(&mut self.part_options, options);
        options.clear();
        self.append(worker, &[], options)
    }

    fn append(&mut self, worker: &mut dyn Worker, others: &[&[u8]], out: &mut Options) -> Result<()> {
        for (_, left) in self.part_options.iter() {
            let mut sum: SmallVec<[&[u8]; 16]> = others.into();
            let is_alone = others.is_empty() && left.len() == 1;
            for part in left.map(|i| self.part_options.component(i)) {
                if !is_alone && !self.can_move.contains_key(part) {
                    worker.options(part, &mut self.trial)?;
                    self.can_move.insert(part.into(), !self.trial.moves.is_empty());
                }
                if is_alone || self.can_move[part] {
                    sum.push(part);
                }
            }
            sum_key(&mut sum, &mut out.bytes);
            out.end_component();
            out.end_move(0);
        }
        Ok(())
    }
}
