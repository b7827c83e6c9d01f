//! Gives each packed position one lasting record. Any number of threads look up and add without locks.
//!
//! The hash table holds each record's hash and offset. When it grows, its empty slots are sealed one by one,
//! so whoever would add to the old table moves on to the new.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHasher;

use super::arena::{Arena, Offset, Record, Writer};
use super::memory::{Block, Memory};
use super::prefetch;
use crate::halt::Attempt;

const FIRST_SLOTS: usize = 1 << 10;
/// Additions that a thread makes before it updates the shared count.
const UNCOUNTED: usize = 32;
/// No record has offset 0, so no slot in use equals this.
const EMPTY: u64 = 0;
const SEALED: u64 = u64::MAX;

/// A slot is `EMPTY` or `SEALED`, or else its low half is an offset that a writer of the index's arena gave.
type Slots = Block<AtomicU64>;

pub(super) struct Index {
    memory: Arc<Memory>,
    arena: Arena,
    slots: RwLock<Arc<Slots>>,
    count: AtomicUsize,
}

impl Index {
    pub fn new(memory: &Arc<Memory>, has_scores: bool) -> Attempt<Index> {
        Ok(Index {
            memory: Arc::clone(memory),
            arena: Arena::new(memory, has_scores),
            slots: RwLock::new(Arc::new(memory.lazy(FIRST_SLOTS)?)),
            count: AtomicUsize::new(0),
        })
    }

    /// Panics if no record starts there.
    #[inline(always)]
    pub fn record(&self, offset: Offset) -> Record<'_> {
        self.arena.get(offset).expect("the offset is one that this index gave")
    }

    /// All offsets so far are below this.
    pub fn extent(&self) -> usize {
        self.arena.extent()
    }

    fn current_slots(&self) -> Arc<Slots> {
        Arc::clone(&self.slots.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn find(&self, key: &[u8]) -> Option<Offset> {
        self.search(&self.slots.read().unwrap_or_else(PoisonError::into_inner), key, hash(key)).ok()
    }

    /// The key's offset, or else the first slot that is empty or sealed, if there is one.
    #[inline(always)]
    fn search(&self, slots: &Slots, key: &[u8], hash: u32) -> Result<Offset, Option<usize>> {
        // SAFETY: the slots are this index's own, and a record is finished before it gets one.
        let key_of = |entry: u64| unsafe { self.arena.get_unchecked(Offset(entry as u32)) }.key();
        for step in 0..slots.len() {
            let at = (hash as usize).wrapping_add(step) & (slots.len() - 1);
            match slots[at].load(Acquire) {
                EMPTY | SEALED => return Err(Some(at)),
                entry if (entry >> 32) as u32 == hash && are_equal(key_of(entry), key) => {
                    return Ok(Offset(entry as u32));
                }
                _ => {}
            }
        }
        Err(None)
    }

    /// Makes the hash table large enough for this many records.
    pub fn reserve(&self, records: usize) -> Attempt<()> {
        let mut slots = self.slots.write().unwrap_or_else(PoisonError::into_inner);
        if slots.len() >= 2 * records {
            return Ok(());
        }
        let larger: Slots = self.memory.zeroed((2 * records).next_power_of_two())?;
        for slot in slots.iter() {
            if let Err(entry) = slot.compare_exchange(EMPTY, SEALED, AcqRel, Acquire) {
                let mut at = (entry >> 32) as usize & (larger.len() - 1);
                while larger[at].load(Relaxed) != EMPTY {
                    at = (at + 1) & (larger.len() - 1);
                }
                larger[at].store(entry, Relaxed);
            }
        }
        *slots = Arc::new(larger);
        Ok(())
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { index: self, slots: self.current_slots(), writer: self.arena.writer(), uncounted: 0 }
    }
}

/// One thread's way to search an index and add to it.
pub(crate) struct Finder<'a> {
    index: &'a Index,
    slots: Arc<Slots>,
    writer: Writer<'a>,
    uncounted: usize,
}

impl Finder<'_> {
    /// The key's offset, after adding it if it is new.
    pub(super) fn intern(&mut self, key: &[u8]) -> Attempt<Offset> {
        self.intern_hashed(key, hash(key))
    }

    /// Like `intern` for each key in turn, but their cache misses overlap.
    #[inline]
    pub(super) fn intern_all<'k>(
        &mut self,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        mut found: impl FnMut(Offset),
    ) -> Attempt<()> {
        self.with_hashes(keys, key, |finder, key, hash| finder.intern_hashed(key, hash).map(&mut found))
    }

    /// Like `intern_all`, but adds nothing.
    #[inline]
    pub(super) fn find_all<'k>(
        &mut self,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        mut found: impl FnMut(Option<Offset>),
    ) -> Attempt<()> {
        self.with_hashes(keys, key, |finder, key, hash| {
            let mut sought = finder.index.search(&finder.slots, key, hash);
            if sought.is_err_and(|free| free.is_none_or(|at| finder.slots[at].load(Relaxed) == SEALED)) {
                finder.slots = finder.index.current_slots();
                sought = finder.index.search(&finder.slots, key, hash);
            }
            found(sought.ok());
            Ok(())
        })
    }

    /// Calls `visit` with each key and its hash, once the places where it will be sought are on their way.
    #[inline(always)]
    fn with_hashes<'k>(
        &mut self,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        mut visit: impl FnMut(&mut Self, &[u8], u32) -> Attempt<()>,
    ) -> Attempt<()> {
        const AT_ONCE: usize = 64;
        let mut hashes = [0; AT_ONCE];
        for first in keys.clone().step_by(AT_ONCE) {
            let (hashes, mask) = (&mut hashes[..AT_ONCE.min(keys.end - first)], self.slots.len() - 1);
            for (i, place) in (first..).zip(&mut *hashes) {
                *place = hash(key(i));
                prefetch(&self.slots[*place as usize & mask]);
            }
            let length = key(first).len();
            for &hash in &*hashes {
                let [near, next] = [0, 1].map(|step| self.slots[(hash as usize + step) & mask].load(Relaxed));
                self.index.arena.prefetch(Offset(if (near >> 32) as u32 == hash { near } else { next } as u32), length);
            }
            for (i, &hash) in (first..).zip(&*hashes) {
                visit(self, key(i), hash)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn intern_hashed(&mut self, key: &[u8], hash: u32) -> Attempt<Offset> {
        loop {
            match self.index.search(&self.slots, key, hash) {
                Ok(offset) => return Ok(offset),
                Err(free) => {
                    if let Some(offset) = self.try_to_add(key, hash, free)? {
                        return Ok(offset);
                    }
                }
            }
        }
    }

    /// `None` if the search must be repeated: another thread took the slot, or the table has moved.
    #[inline(never)]
    fn try_to_add(&mut self, key: &[u8], hash: u32, free: Option<usize>) -> Attempt<Option<Offset>> {
        let index = self.index;
        let Some(at) = free else {
            index.reserve(self.slots.len())?;
            self.slots = index.current_slots();
            return Ok(None);
        };
        // A record that loses the race for its slot is left unused.
        let offset = self.writer.add(key)?;
        let entry = u64::from(hash) << 32 | u64::from(offset.0);
        if let Err(other) = self.slots[at].compare_exchange(EMPTY, entry, AcqRel, Acquire) {
            if other == SEALED {
                self.slots = index.current_slots();
            }
            return Ok(None);
        }
        self.uncounted += 1;
        if self.uncounted == UNCOUNTED {
            self.uncounted = 0;
            let count = index.count.fetch_add(UNCOUNTED, Relaxed) + UNCOUNTED;
            if 2 * count > self.slots.len() {
                index.reserve(count)?;
                self.slots = index.current_slots();
            }
        }
        Ok(Some(offset))
    }
}

impl Drop for Finder<'_> {
    fn drop(&mut self) {
        self.index.count.fetch_add(self.uncounted, Relaxed);
    }
}

/// Keys are short, so a call to compare them would cost more than the comparing.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match (a.last_chunk::<8>(), b.last_chunk::<8>()) {
        _ if a.len() != b.len() => false,
        (Some(a_end), Some(b_end)) => {
            a_end == b_end && a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).all(|(a, b)| a == b)
        }
        _ => a.iter().zip(b).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0,
    }
}

#[inline]
fn hash(key: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(key);
    hasher.finish() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_race_through_growth_agree_on_every_record() {
        let index = Index::new(&Memory::new(None), false).unwrap();
        let keys: Vec<Vec<u8>> = (0..60_000).map(|n: u32| n.to_string().repeat(1 + n as usize % 5).into()).collect();
        let intern = || {
            let mut offsets = Vec::new();
            index.finder().intern_all(0..keys.len(), |i| &keys[i], |offset| offsets.push(offset)).unwrap();
            offsets
        };
        let found = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(intern)).map(|t| t.join().unwrap()));
        assert!(found.iter().all(|offsets| *offsets == found[0]));
        for (key, &offset) in keys.iter().zip(&found[0]) {
            assert_eq!((index.record(offset).key(), index.find(key)), (&key[..], Some(offset)));
        }
        assert_eq!(index.find(b"absent"), None);
    }
}
