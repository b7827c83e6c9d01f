//! Records that never move: each is a cell and its key's length, a spare word for a wide score, and then the key.
//!
//! The arena is made of segments, and each has a bitmap of the words at which a finished record starts.
//! So an [`Offset`] can be checked, and no argument leads to a word that is not what it is taken for.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicPtr, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mexlab_model::Error;

use super::memory::{Block, Memory};
use super::prefetch;
use crate::halt::{Attempt, Halt};

const SEGMENT_WORDS: u32 = 1 << 20;
/// Offsets stay below 2^31.
const SEGMENTS: usize = 1 << 11;
/// A thread takes this much of the arena at a time.
const SHARE_WORDS: u32 = 1 << 10;
const IS_ROW: u32 = 1 << 31;

/// Where a record starts, in words. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Offset(pub u32);

#[repr(C)]
struct Header {
    cell: AtomicI32,
    /// The key's length in bytes, and `IS_ROW`.
    length: AtomicU32,
}

/// A finished record. Its key never changes.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    start: *const AtomicU64,
    header_words: usize,
    arena: PhantomData<&'a Arena>,
}

impl<'a> Record<'a> {
    #[inline(always)]
    fn header(self) -> &'a Header {
        // SAFETY: a record starts with its header, and lives as long as the arena.
        unsafe { &*self.start.cast() }
    }

    #[inline(always)]
    pub fn cell(self) -> &'a AtomicI32 {
        &self.header().cell
    }

    pub fn wide(self) -> &'a AtomicI64 {
        assert_eq!(self.header_words, 2, "only scores can be wide");
        // SAFETY: with two header words, the second is the wide score.
        unsafe { &*self.start.add(1).cast() }
    }

    #[inline(always)]
    pub fn key(self) -> &'a [u8] {
        let length = self.header().length.load(Relaxed) & !IS_ROW;
        // SAFETY: so many bytes were written after the header before the record was finished.
        unsafe { std::slice::from_raw_parts(self.start.add(self.header_words).cast(), length as usize) }
    }

    pub fn mark_row(self) {
        let length = &self.header().length;
        length.store(length.load(Relaxed) | IS_ROW, Relaxed);
    }

    pub fn is_row(self) -> bool {
        self.header().length.load(Relaxed) & IS_ROW != 0
    }
}

/// Both are null until the segment is made, and then point into blocks that live as long as the arena.
#[derive(Default)]
struct Segment {
    words: AtomicPtr<AtomicU64>,
    starts: AtomicPtr<AtomicU64>,
}

struct Room {
    /// The words and the bitmap of each segment.
    blocks: Vec<[Block<AtomicU64>; 2]>,
    next: u32,
    /// What writers left of their shares.
    spare: Vec<Range<u32>>,
}

pub(super) struct Arena {
    memory: Arc<Memory>,
    header_words: usize,
    segments: Box<[Segment; SEGMENTS]>,
    room: Mutex<Room>,
}

impl Arena {
    pub fn new(memory: &Arc<Memory>, has_scores: bool) -> Arena {
        Arena {
            memory: Arc::clone(memory),
            header_words: 1 + usize::from(has_scores),
            segments: Box::new(std::array::from_fn(|_| Segment::default())),
            room: Mutex::new(Room { blocks: Vec::new(), next: 1, spare: Vec::new() }),
        }
    }

    fn room(&self) -> MutexGuard<'_, Room> {
        self.room.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    fn segment(&self, offset: Offset) -> &Segment {
        &self.segments[(offset.0 / SEGMENT_WORDS) as usize % SEGMENTS]
    }

    /// Where the word at this offset would be.
    #[inline(always)]
    fn word(&self, offset: Offset) -> *mut AtomicU64 {
        self.segment(offset).words.load(Acquire).wrapping_add((offset.0 % SEGMENT_WORDS) as usize)
    }

    /// The word of the bitmap that has this offset's bit, and the bit.
    #[inline(always)]
    fn start_bit(&self, offset: Offset) -> Option<(&AtomicU64, u64)> {
        let (starts, at) = (self.segment(offset).starts.load(Acquire), (offset.0 % SEGMENT_WORDS) as usize);
        // SAFETY: the bitmap has a bit for each word of its segment.
        (!starts.is_null()).then(|| (unsafe { &*starts.add(at / 64) }, 1 << (at % 64)))
    }

    /// `None` unless a finished record starts there.
    #[inline(always)]
    pub fn get(&self, offset: Offset) -> Option<Record<'_>> {
        let (word, bit) = self.start_bit(offset)?;
        // SAFETY: the bit is set only once the record is finished.
        (word.load(Acquire) & bit != 0).then(|| unsafe { self.get_unchecked(offset) })
    }

    /// # Safety
    /// A [`Writer`] of this arena must have given the offset, and that must happen before this call.
    #[inline(always)]
    pub unsafe fn get_unchecked(&self, offset: Offset) -> Record<'_> {
        Record { start: self.word(offset), header_words: self.header_words, arena: PhantomData }
    }

    /// Fetches what would be a record with a key of this length.
    #[inline(always)]
    pub fn prefetch(&self, offset: Offset, length: usize) {
        prefetch(self.word(offset));
        prefetch(self.word(offset).wrapping_add(self.header_words + length.saturating_sub(1) / 8));
        prefetch(self.segment(offset).starts.load(Relaxed).wrapping_add((offset.0 % SEGMENT_WORDS / 64) as usize));
    }

    /// All offsets so far are below this.
    pub fn extent(&self) -> usize {
        self.room().next as usize
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { arena: self, share: 0..0 }
    }

    /// A stretch of at least this many words within one segment.
    fn take_share(&self, words: usize) -> Attempt<Range<u32>> {
        let Some(words) = u32::try_from(words).ok().filter(|&words| words < SEGMENT_WORDS) else {
            return Err(Error::limit("a position is larger than 8 MiB; does some move make positions grow?").into());
        };
        let mut room = self.room();
        if let Some(spare) = room.spare.pop().filter(|spare| spare.len() >= words as usize) {
            return Ok(spare);
        }
        let (words, segment) = (words.max(SHARE_WORDS), room.blocks.len());
        if u64::from(room.next + words) > segment as u64 * u64::from(SEGMENT_WORDS) {
            if segment == SEGMENTS {
                return Err(Halt::OutOfMemory);
            }
            let block = self.memory.lazy::<AtomicU64>(SEGMENT_WORDS as usize)?;
            let starts = self.memory.lazy::<AtomicU64>(SEGMENT_WORDS as usize / 64)?;
            if segment > 0 {
                block.use_huge_pages();
            }
            self.segments[segment].words.store(block.as_ptr().cast_mut(), Release);
            self.segments[segment].starts.store(starts.as_ptr().cast_mut(), Release);
            room.blocks.push([block, starts]);
            room.next = room.next.max(segment as u32 * SEGMENT_WORDS);
        }
        room.blocks.last_mut().expect("there is a segment")[0].charge(u64::from(words + words / 64) * 8)?;
        self.memory.tally(u64::from(words) * 8);
        room.next += words;
        Ok(room.next - words..room.next)
    }
}

/// One thread's way to add records.
pub(super) struct Writer<'a> {
    arena: &'a Arena,
    share: Range<u32>,
}

impl Writer<'_> {
    /// A new record with this key, and a cell that holds 0.
    #[inline]
    pub fn add(&mut self, key: &[u8]) -> Attempt<Offset> {
        let arena = self.arena;
        let words = arena.header_words + key.len().div_ceil(8);
        if self.share.len() < words {
            self.share = arena.take_share(words)?;
        }
        let offset = Offset(self.share.start);
        self.share.start += words as u32;
        let start = arena.word(offset);
        // SAFETY: the share has room for the record. Its words were never used, and nothing leads to them yet.
        unsafe {
            (*start.cast::<Header>()).length.store(key.len() as u32, Relaxed);
            std::ptr::copy_nonoverlapping(key.as_ptr(), start.add(arena.header_words).cast(), key.len());
        }
        let (word, bit) = arena.start_bit(offset).expect("a share lies in a segment");
        word.fetch_or(bit, Release);
        Ok(offset)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        if !self.share.is_empty() {
            self.arena.room().spare.push(self.share.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_record_leads_to_one() {
        let arena = Arena::new(&Memory::new(None), false);
        let mut writer = arena.writer();
        let offsets: Vec<_> = (0..9).map(|length| writer.add(&vec![0xff; 300_000 * length]).unwrap()).collect();
        let tried = (0..arena.extent() as u32 + SEGMENT_WORDS).chain([u32::MAX >> 1, u32::MAX]).map(Offset);
        assert_eq!(tried.filter(|&offset| arena.get(offset).is_some()).collect::<Vec<_>>(), offsets);
        assert!((0..9).all(|length| arena.get(offsets[length]).unwrap().key() == vec![0xff; 300_000 * length]));
    }
}
