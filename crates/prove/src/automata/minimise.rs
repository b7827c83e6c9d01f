//! Moore's refinement: states stay together until some letter sends them to different classes.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Dfa, Machine};
use crate::work::Attempt;

impl Machine<'_> {
    /// Also drops what cannot be reached and numbers states as they are met, so equal sets over
    /// the same tracks become equal values.
    pub(super) fn minimise(&self, dfa: Dfa) -> Attempt<Dfa> {
        let class = self.classes(&dfa)?;
        let mut number = vec![u32::MAX; dfa.states().max(2)];
        let (mut kept, mut next, mut done) = (vec![0], Vec::new(), 0);
        number[class[0] as usize] = 0;
        while let Some(&state) = kept.get(done) {
            for &to in dfa.row(state) {
                let slot = &mut number[class[to as usize] as usize];
                if *slot == u32::MAX {
                    *slot = kept.len() as u32;
                    kept.push(to as usize);
                }
                next.push(*slot);
            }
            done += 1;
        }
        Ok(Dfa { accepts: kept.iter().map(|&state| dfa.accepts[state]).collect(), next, ..dfa })
    }

    fn classes(&self, dfa: &Dfa) -> Attempt<Vec<u32>> {
        let width = dfa.letters + 1;
        let mut class: Vec<u32> = dfa.accepts.iter().map(|&accepts| accepts.into()).collect();
        let (mut refined, mut count) = (class.clone(), 0);
        let mut signatures: Vec<u32> = Vec::new();
        let mut known: HashTable<(u32, u64)> = HashTable::new();
        loop {
            self.work.spend(dfa.states() * (25 + 2 * width))?;
            signatures.clear();
            known.clear();
            for (state, refined) in refined.iter_mut().enumerate() {
                let at = signatures.len();
                signatures.push(class[state]);
                signatures.extend(dfa.row(state).iter().map(|&to| class[to as usize]));
                let hash = FxBuildHasher.hash_one(&signatures[at..]);
                let same = |&(other, _): &(u32, u64)| signatures[other as usize * width..][..width] == signatures[at..];
                if let Some(&(other, _)) = known.find(hash, same) {
                    signatures.truncate(at);
                    *refined = other;
                } else {
                    *refined = known.len() as u32;
                    known.insert_unique(hash, (*refined, hash), |entry| entry.1);
                }
            }
            if known.len() == count || known.len() == dfa.states() {
                return Ok(refined);
            }
            count = known.len();
            std::mem::swap(&mut class, &mut refined);
        }
    }
}
