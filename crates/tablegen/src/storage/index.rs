//! Gives each packed position one lasting record. Any number of threads look up and add without locks.
//!
//! A record is a run of words in an arena: its cell and its key's length, a spare word for a wide
//! score, then the key. The hash table holds each record's hash and offset. When it grows, its
//! empty slots are sealed one by one, so whoever would add to the old table moves on to the new.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use mexlab_model::Error;
use rustc_hash::FxHasher;

use super::memory::{Block, Memory};
use crate::halt::{Attempt, Halt};

const SEGMENT_WORDS: u32 = 1 << 20;
/// Offsets stay below 2^31.
const SEGMENTS: usize = 1 << 11;
/// A thread takes this much of the arena at a time.
const SHARE_WORDS: u32 = 1 << 10;
const FIRST_SLOTS: usize = 1 << 10;
/// Additions that a thread makes before it updates the shared count.
const UNCOUNTED: usize = 32;
const EMPTY: u64 = 0;
const SEALED: u64 = u64::MAX;
const IS_ROW: u32 = 1 << 31;

type Slots = Block<AtomicU64>;

#[repr(C)]
struct Header {
    cell: AtomicI32,
    /// The key's length in bytes, and `IS_ROW`.
    length: AtomicU32,
}

struct Arena {
    blocks: Vec<Block<AtomicU64>>,
    next: u32,
    /// What finders left of their shares.
    spare: Vec<Range<u32>>,
}

/// Every method that takes an offset needs one that this index gave out.
pub(crate) struct Index {
    memory: Arc<Memory>,
    header_words: u32,
    segments: Box<[AtomicPtr<AtomicU64>; SEGMENTS]>,
    arena: Mutex<Arena>,
    slots: RwLock<Arc<Slots>>,
    count: AtomicUsize,
}

impl Index {
    pub fn new(memory: &Arc<Memory>, has_scores: bool) -> Attempt<Index> {
        Ok(Index {
            memory: Arc::clone(memory),
            header_words: 1 + u32::from(has_scores),
            segments: Box::new([const { AtomicPtr::new(std::ptr::null_mut()) }; SEGMENTS]),
            // No record has offset 0, so no slot in use equals `EMPTY`.
            arena: Mutex::new(Arena { blocks: Vec::new(), next: 1, spare: Vec::new() }),
            slots: RwLock::new(Arc::new(memory.lazy(FIRST_SLOTS)?)),
            count: AtomicUsize::new(0),
        })
    }

    #[inline(always)]
    fn word(&self, offset: u32) -> *mut AtomicU64 {
        let segment = self.segments[(offset / SEGMENT_WORDS) as usize % SEGMENTS].load(Acquire);
        segment.wrapping_add((offset % SEGMENT_WORDS) as usize)
    }

    #[inline(always)]
    fn header(&self, offset: u32) -> &Header {
        // SAFETY: a record starts with its header, and lives as long as the index.
        unsafe { &*self.word(offset).cast() }
    }

    #[inline(always)]
    pub fn cell(&self, offset: u32) -> &AtomicI32 {
        &self.header(offset).cell
    }

    pub fn wide(&self, offset: u32) -> &AtomicI64 {
        assert_eq!(self.header_words, 2, "only scores can be wide");
        // SAFETY: with two header words, the second is the wide score.
        unsafe { &*self.word(offset + 1).cast() }
    }

    #[inline(always)]
    pub fn key(&self, offset: u32) -> &[u8] {
        let length = self.header(offset).length.load(Relaxed) & !IS_ROW;
        let start = self.word(offset).wrapping_add(self.header_words as usize);
        // SAFETY: the key was written before its offset was published, and never changes.
        unsafe { std::slice::from_raw_parts(start.cast(), length as usize) }
    }

    pub fn mark_row(&self, offset: u32) {
        let length = &self.header(offset).length;
        length.store(length.load(Relaxed) | IS_ROW, Relaxed);
    }

    pub fn is_row(&self, offset: u32) -> bool {
        self.header(offset).length.load(Relaxed) & IS_ROW != 0
    }

    /// All offsets so far are below this.
    pub fn extent(&self) -> usize {
        self.arena.lock().unwrap_or_else(PoisonError::into_inner).next as usize
    }

    fn current_slots(&self) -> Arc<Slots> {
        Arc::clone(&self.slots.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn find(&self, key: &[u8]) -> Option<u32> {
        self.search(&self.slots.read().unwrap_or_else(PoisonError::into_inner), key, hash(key)).ok()
    }

    /// The key's offset, or else the first slot that is empty or sealed, if there is one.
    #[inline(always)]
    fn search(&self, slots: &[AtomicU64], key: &[u8], hash: u32) -> Result<u32, Option<usize>> {
        for step in 0..slots.len() {
            let at = (hash as usize).wrapping_add(step) & (slots.len() - 1);
            match slots[at].load(Acquire) {
                EMPTY | SEALED => return Err(Some(at)),
                entry if (entry >> 32) as u32 == hash && are_equal(self.key(entry as u32), key) => {
                    return Ok(entry as u32);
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

    /// A stretch of at least this many words within one segment.
    fn take_share(&self, words: usize) -> Attempt<Range<u32>> {
        let Some(words) = u32::try_from(words).ok().filter(|&words| words < SEGMENT_WORDS) else {
            return Err(Error::limit("a position is larger than 8 MiB; does some move make positions grow?").into());
        };
        let mut arena = self.arena.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(spare) = arena.spare.pop().filter(|spare| spare.len() >= words as usize) {
            return Ok(spare);
        }
        let words = words.max(SHARE_WORDS);
        let segment = arena.blocks.len();
        if u64::from(arena.next + words) > segment as u64 * u64::from(SEGMENT_WORDS) {
            let block = match segment {
                0 => self.memory.lazy::<AtomicU64>(SEGMENT_WORDS as usize)?,
                SEGMENTS => return Err(Halt::OutOfMemory),
                _ => self.memory.zeroed(SEGMENT_WORDS as usize)?,
            };
            self.segments[segment].store(block.as_ptr().cast_mut(), Release);
            arena.blocks.push(block);
            arena.next = arena.next.max(segment as u32 * SEGMENT_WORDS);
        }
        arena.next += words;
        Ok(arena.next - words..arena.next)
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { index: self, slots: self.current_slots(), share: 0..0, uncounted: 0, hashes: Vec::new() }
    }
}

/// One thread's way to add to an index.
pub(crate) struct Finder<'a> {
    index: &'a Index,
    slots: Arc<Slots>,
    share: Range<u32>,
    uncounted: usize,
    hashes: Vec<u32>,
}

impl Finder<'_> {
    /// The key's offset, after adding it if it is new.
    pub(super) fn intern(&mut self, key: &[u8]) -> Attempt<u32> {
        self.intern_hashed(key, hash(key))
    }

    /// Like `intern` for each key in turn, but their cache misses overlap.
    #[inline]
    pub(super) fn intern_all<'k>(
        &mut self,
        keys: Range<usize>,
        key: impl Fn(usize) -> &'k [u8],
        mut found: impl FnMut(u32),
    ) -> Attempt<()> {
        const AT_ONCE: usize = 64;
        for first in keys.clone().step_by(AT_ONCE) {
            let mask = self.slots.len() - 1;
            self.hashes.clear();
            for i in first..keys.end.min(first + AT_ONCE) {
                let hash = hash(key(i));
                prefetch(&self.slots[hash as usize & mask]);
                self.hashes.push(hash);
            }
            let last_word = self.index.header_words as usize + key(first).len().saturating_sub(1) / 8;
            for &hash in &self.hashes {
                let [near, next] = [0, 1].map(|step| self.slots[(hash as usize + step) & mask].load(Relaxed));
                let record = self.index.word(if (near >> 32) as u32 == hash { near } else { next } as u32);
                prefetch(record);
                prefetch(record.wrapping_add(last_word));
            }
            for i in 0..self.hashes.len() {
                found(self.intern_hashed(key(first + i), self.hashes[i])?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn intern_hashed(&mut self, key: &[u8], hash: u32) -> Attempt<u32> {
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
    fn try_to_add(&mut self, key: &[u8], hash: u32, free: Option<usize>) -> Attempt<Option<u32>> {
        let index = self.index;
        let Some(at) = free else {
            index.reserve(self.slots.len())?;
            self.slots = index.current_slots();
            return Ok(None);
        };
        let words = index.header_words as usize + key.len().div_ceil(8);
        if self.share.len() < words {
            self.share = index.take_share(words)?;
        }
        let offset = self.share.start;
        let header = index.header(offset);
        header.cell.store(0, Relaxed);
        header.length.store(key.len() as u32, Relaxed);
        let place = index.word(offset).wrapping_add(index.header_words as usize);
        // SAFETY: the share has room for the record, and no other thread knows of it yet.
        unsafe { std::ptr::copy_nonoverlapping(key.as_ptr(), place.cast(), key.len()) };
        let entry = u64::from(hash) << 32 | u64::from(offset);
        if let Err(other) = self.slots[at].compare_exchange(EMPTY, entry, AcqRel, Acquire) {
            if other == SEALED {
                self.slots = index.current_slots();
            }
            return Ok(None);
        }
        self.share.start += words as u32;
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
        if !self.share.is_empty() {
            self.index.arena.lock().unwrap_or_else(PoisonError::into_inner).spare.push(self.share.clone());
        }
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

#[inline]
pub(crate) fn prefetch<T>(_place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, so any address will do.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_place.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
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
            assert_eq!((index.key(offset), index.find(key)), (&key[..], Some(offset)));
        }
        assert_eq!(index.find(b"absent"), None);
    }
}
