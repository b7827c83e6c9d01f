//! A first try for the nimbers that many pairs of classes leave. A few members of each class mostly settle those.
//!
//! A witness that is missed here costs only time. So a block is sampled while the one before it is still being solved.

use multiversion::multiversion;

use super::classes::{Classes, Windows, byte, shift};
use super::search::{BETWEEN_LOOKS, Search, xor_for};
use super::shared::{BLOCK, Shared};

/// A sample has one member for each shift from each of this many classes.
const CLASSES_IN_SAMPLE: usize = BETWEEN_LOOKS / 8;
/// How many members of a class are looked at to find one for each shift.
const CANDIDATES: usize = 24;
/// Samples are wasted if the lists are gone through after all, so they stay this many times smaller.
const MEMBERS_PER_SAMPLED: usize = 32;

/// The sampled parts of one family, for one side of a block.
pub(super) struct Samples {
    /// What the side's first heap splits.
    total: usize,
    /// For each major class and each shift, the byte of that heap's other part, or else [`Classes::blank`].
    bytes: Vec<[u32; 8]>,
}

impl Samples {
    pub fn new(classes: &Classes, shared: &Shared, side: usize) -> Samples {
        let total = shared.total + side;
        let mut bytes = vec![[classes.blank(); 8]; classes.members.len()];
        for class in classes.major.iter().map(|&class| usize::from(class)) {
            let members = &classes.members[class][..];
            // The partners of smaller members are in the block that is being solved.
            let members =
                &members[members.iter().take_while(|&&member| (member as usize) < shared.low + 2 * BLOCK).count()..];
            for stretch in shared.stretches(members, class % 2, side).into_iter().rev() {
                let others = members[stretch].iter().take(CANDIDATES).rev().map(|&member| total - member as usize);
                others.for_each(|other| bytes[class][shift(other)] = byte(other));
            }
        }
        Samples { total, bytes }
    }
}

/// The nimbers of a group take each step together, since they read much the same bitmaps in it.
#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn sample(classes: &Classes, samples: &Samples, searches: &mut [Search]) {
    for step in 0..classes.major.len() / CLASSES_IN_SAMPLE {
        for search in searches.iter_mut().filter(|search| search.stop.is_none()) {
            let xor = xor_for(search.nimber, samples.total);
            let pairing = classes.pairing(xor);
            let is_slight = (step + 1) * BETWEEN_LOOKS * MEMBERS_PER_SAMPLED <= pairing.members;
            let Some(sampled) = pairing.smaller.as_chunks::<CLASSES_IN_SAMPLE>().0.get(step).filter(|_| is_slight)
            else {
                continue;
            };
            let mut places = [[0; 8]; CLASSES_IN_SAMPLE];
            for (places, &class) in places.iter_mut().zip(sampled) {
                let partner = u32::from(class) ^ xor as u32;
                *places = samples.bytes[usize::from(class)].map(|byte| classes.place(partner, byte));
            }
            let mut windows = Windows::default();
            for shift in 0..8 {
                windows.add_alike(classes, shift, places.iter().map(|places| places[shift]));
            }
            search.members += BETWEEN_LOOKS;
            // A whole sample always brings the next look, so its windows need not be kept.
            search.stop = search.count(&windows, BETWEEN_LOOKS).err();
        }
    }
}
