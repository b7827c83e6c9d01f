//! One thread's heap: a bump allocator, and a mark-and-sweep collector that moves nothing.
//!
//! Compiled code keeps values in registers without their tags, so the collector is conservative: whatever looks
//! like an address, on the stack or in a register, keeps its object. It does not see into a `Vec` or a `Box`.

use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::ptr::NonNull;

use super::chunk::{BYTES, Chunk, FREE, GRANULE, VALUES};
use super::{Cause, Kind, Run, V, stack};

const FIRST_CHUNK: usize = 64 << 10;
const LARGEST_CHUNK: usize = 32 << 20;
/// At least this much is allocated between two collections. It is reused while it is still in the processor's cache.
const LEAST_BETWEEN_COLLECTIONS: usize = 384 << 10;
/// Smaller stretches of free space cost more to list than they save.
const SMALLEST_HOLE: usize = 256;
/// Smaller ones than this are used in the order of their addresses, which the processor can read ahead of. An object
/// of up to an eighth of this size passes over those that are too small for it.
const LARGE_HOLE: usize = 8 << 10;
/// A full heap of which a collection frees less than one part in this many would only thrash.
const LEAST_GAIN: usize = 16;

/// What an object is an array of.
pub trait Item: Copy {
    const FLAG: u8 = BYTES;
}

impl Item for u8 {}
impl Item for u64 {}
impl Item for V {
    const FLAG: u8 = VALUES;
}

/// Where the collector starts.
pub(super) struct Roots {
    /// The upper end of the stack that is running rules, or 0 while nothing may be collected.
    pub top: usize,
    /// The stacks that ran out before this one.
    pub stacks: Vec<Range<usize>>,
    /// The addresses of the arguments with which the rules were started.
    pub arguments: Range<usize>,
    /// This thread's own copy of each frozen dict that it has added to, by the original's address.
    pub memos: Vec<(i64, V)>,
}

#[repr(C)]
pub struct Heap {
    /// The free space in use, and its chunk's `flag_base`. Compiled code allocates from it too.
    pub(super) next: usize,
    pub(super) end: usize,
    pub(super) flag_base: usize,
    /// The top-level variables as a tuple, where they can change. Compiled code reads it.
    pub(super) globals: V,
    pub(super) roots: Roots,
    /// By address.
    chunks: Vec<Chunk>,
    /// The other free space, as sizes and addresses.
    holes: BinaryHeap<(usize, usize)>,
    small_holes: VecDeque<(usize, usize)>,
    /// The bytes in all chunks, those allocated since the last collection, and those that it had to read or keep.
    size: usize,
    taken: usize,
    live: usize,
    /// There is one chunk, whose objects are all below `next`.
    is_plain: bool,
    pub limit: usize,
}

impl Heap {
    /// Where compiled code finds the fields that it uses.
    pub const NEXT: usize = std::mem::offset_of!(Heap, next);
    pub const END: usize = std::mem::offset_of!(Heap, end);
    pub const FLAG_BASE: usize = std::mem::offset_of!(Heap, flag_base);
    pub const GLOBALS: usize = std::mem::offset_of!(Heap, globals);

    pub fn new(limit: usize) -> Heap {
        Heap {
            next: 0,
            end: 0,
            flag_base: 0,
            globals: V::EMPTY,
            roots: Roots { top: 0, stacks: Vec::new(), arguments: 0..0, memos: Vec::new() },
            chunks: Vec::new(),
            holes: BinaryHeap::new(),
            small_holes: VecDeque::new(),
            size: 0,
            taken: 0,
            live: 0,
            is_plain: false,
            limit,
        }
    }

    /// The bytes that outlasted the last collection.
    pub fn live(&self) -> usize {
        self.live
    }

    /// Room for `count` items, which holds whatever was there before.
    #[inline]
    pub(super) fn reserve<T: Item>(&mut self, count: usize) -> Run<NonNull<T>> {
        let bytes = count.max(1).saturating_mul(size_of::<T>()).saturating_add(GRANULE - 1) & !(GRANULE - 1);
        if bytes > self.end - self.next {
            self.refill(bytes)?;
        }
        let start = std::ptr::with_exposed_provenance_mut(self.next);
        self.flag_next(T::FLAG);
        self.next += bytes;
        // SAFETY: it is inside a chunk.
        Ok(unsafe { NonNull::new_unchecked(start) })
    }

    /// Takes back the room of a tuple or an ASCII string, if it was the last to be reserved.
    ///
    /// # Safety
    /// The value is a whole object of this heap, and is not used again.
    #[inline]
    pub(super) unsafe fn release(&mut self, value: V) {
        let bytes = match value.kind() {
            Kind::Tuple => GRANULE * value.size(),
            Kind::Str => value.size().next_multiple_of(GRANULE),
            _ => return,
        };
        if bytes > 0 && value.bits() as usize + bytes == self.next {
            self.flag_next(0);
            self.next -= bytes;
            self.flag_next(0);
        }
    }

    #[inline]
    fn flag_next(&mut self, flag: u8) {
        if self.next < self.end {
            // SAFETY: `next` is inside the chunk that `flag_base` belongs to.
            unsafe { *std::ptr::with_exposed_provenance_mut(self.flag_base + self.next / GRANULE) = flag };
        }
    }

    /// Makes the free space in use at least this large.
    #[cold]
    #[inline(never)]
    fn refill(&mut self, bytes: usize) -> Run<()> {
        self.flag_next(FREE);
        let rest = self.end - self.next;
        if rest >= LARGE_HOLE {
            self.holes.push((rest, self.next));
            self.taken = self.taken.saturating_sub(rest);
        }
        (self.end, self.is_plain) = (self.next, false);
        if self.take_hole(bytes) {
            return Ok(());
        }
        if mexlab_model::is_interrupted() {
            return Err(Cause::Passed(mexlab_model::Error::budget("the run was interrupted")).into());
        }
        let is_full = bytes > self.limit.saturating_sub(self.size);
        if self.roots.top != 0
            && self.size > 0
            && (is_full || self.taken >= (self.live - self.live / 4).max(LEAST_BETWEEN_COLLECTIONS))
        {
            let freed = self.collect();
            if is_full && freed + self.limit.saturating_sub(self.size) < self.limit / LEAST_GAIN {
                return Err(Cause::Memory(self.limit).into());
            } else if self.take_hole(bytes) {
                return Ok(());
            }
            self.drop_empty_chunks();
        }
        let room = self.limit.saturating_sub(self.size);
        let wanted = (self.size / 2).clamp(FIRST_CHUNK, LARGEST_CHUNK).min(room).max(bytes);
        let chunk = (bytes <= room).then(|| Chunk::new(wanted)).flatten().ok_or(Cause::Memory(self.limit))?;
        self.enter(chunk);
        Ok(())
    }

    fn take_hole(&mut self, bytes: usize) -> bool {
        let (size, start) = loop {
            match (bytes <= LARGE_HOLE / 8).then(|| self.small_holes.pop_front()).flatten() {
                Some((size, _)) if size < bytes => self.taken += size,
                Some(hole) => break hole,
                None if self.holes.peek().is_some_and(|hole| hole.0 >= bytes) => {
                    break self.holes.pop().unwrap_or_default();
                }
                None => return false,
            }
        };
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.addresses().end <= start)];
        (self.next, self.end, self.flag_base) = (start, start + size, chunk.flag_base());
        self.taken += size;
        true
    }

    /// Adds an empty chunk, and allocates from it.
    fn enter(&mut self, chunk: Chunk) {
        let Range { start, end } = chunk.addresses();
        (self.next, self.end, self.flag_base, self.is_plain) = (start, end, chunk.flag_base(), self.chunks.is_empty());
        (self.size, self.taken) = (self.size + end - start, self.taken + end - start);
        self.chunks.insert(self.chunks.partition_point(|other| other.addresses().start < start), chunk);
    }

    fn drop_empty_chunks(&mut self) {
        let mut dropped = Vec::new();
        for &(size, start) in self.holes.iter().filter(|hole| hole.0 >= FIRST_CHUNK) {
            if let Some(index) = self.chunks.iter().position(|chunk| chunk.addresses() == (start..start + size)) {
                self.chunks.remove(index);
                self.size -= size;
                dropped.push(start);
            }
        }
        self.holes.retain(|hole| !dropped.contains(&hole.1));
    }

    /// Frees what the roots do not reach, and gives the bytes that can now be allocated.
    #[inline(never)]
    fn collect(&mut self) -> usize {
        let (registers, stack) = (stack::registers(), stack::pointer()..self.roots.top);
        let (chunks, roots, mut unscanned, mut read) = (&mut self.chunks, &self.roots, Vec::new(), 0);
        let (all, mut index) = (chunks[0].addresses().start..chunks[chunks.len() - 1].addresses().end, 0);
        let mut mark = |address: usize, unscanned: &mut Vec<Range<usize>>| {
            if !all.contains(&address) {
                return;
            } else if !chunks[index].addresses().contains(&address) {
                index = chunks.partition_point(|chunk| chunk.addresses().end <= address);
            }
            if let Some(chunk) = Some(&mut chunks[index]).filter(|chunk| chunk.addresses().start <= address) {
                unscanned.extend(chunk.mark(address));
            }
        };
        // SAFETY: every range that is read is a stack in use, the arguments or an object. The read is volatile
        // because parts of those were never written.
        let word = |address: usize| unsafe { std::ptr::with_exposed_provenance::<usize>(address).read_volatile() };
        let places = roots.stacks.iter().cloned().chain([stack, roots.arguments.clone()]).flat_map(|it| it.step_by(8));
        let kept = roots.memos.iter().map(|memo| memo.1).chain([self.globals]).map(|value| value.bits() as usize);
        for address in places.map(word).chain(registers).chain(kept) {
            // A loop may hold only the end of its array.
            mark(address, &mut unscanned);
            mark(address.wrapping_sub(1), &mut unscanned);
            read += 8;
        }
        while let Some(object) = unscanned.pop() {
            for value in object.step_by(GRANULE).filter(|&value| word(value) as u8 >= Kind::FIRST_POINTER as u8) {
                mark(word(value + 8), &mut unscanned);
            }
        }
        let mut free = 0;
        self.holes.clear();
        self.small_holes.clear();
        for chunk in &mut self.chunks {
            chunk.sweep(|hole| {
                match hole.len() {
                    ..SMALLEST_HOLE => return,
                    size @ ..LARGE_HOLE => self.small_holes.push_back((size, hole.start)),
                    size => self.holes.push((size, hole.start)),
                }
                free += hole.len();
            });
        }
        (self.taken, self.live) = (0, self.size - free + read);
        free
    }

    /// Forgets every value, and keeps one chunk.
    ///
    /// # Safety
    /// No value that points into this heap is used again.
    #[inline]
    pub unsafe fn reset(&mut self) {
        if self.is_plain {
            self.chunks[0].clear_to(self.next);
            (self.next, self.globals) = (self.chunks[0].addresses().start, V::EMPTY);
        } else if !self.chunks.is_empty() {
            self.start_afresh();
        }
    }

    #[cold]
    fn start_afresh(&mut self) {
        let chunks = std::mem::replace(self, Heap::new(self.limit)).chunks.into_iter();
        let modest = chunks.filter(|chunk| chunk.addresses().len() <= LARGEST_CHUNK);
        if let Some(mut chunk) = modest.max_by_key(|chunk| chunk.addresses().len()) {
            chunk.clear_to(chunk.addresses().end);
            self.enter(chunk);
        }
    }

    /// `parts` end to end, as a tuple.
    #[inline]
    pub(super) fn joined<'a>(&mut self, parts: impl Iterator<Item = &'a [V]> + Clone) -> Run<V> {
        let (start, length) = self.concatenated(parts)?;
        // SAFETY: they are values, and that many.
        Ok(unsafe { V::pointing(Kind::Tuple, start, length) })
    }

    /// `parts` end to end, as a string.
    #[inline]
    pub(super) fn joined_text<'a>(&mut self, parts: impl Iterator<Item = &'a str> + Clone) -> Run<V> {
        let (start, length) = self.concatenated(parts.map(str::as_bytes))?;
        // SAFETY: the bytes have been written, and strings end to end are a string.
        Ok(unsafe { V::borrowed(str::from_utf8_unchecked(NonNull::slice_from_raw_parts(start, length).as_ref())) })
    }

    #[inline]
    fn concatenated<'a, T: Item + 'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [T]> + Clone,
    ) -> Run<(NonNull<T>, usize)> {
        let room = parts.clone().map(<[T]>::len).sum();
        let (start, mut length) = (self.reserve::<T>(room)?, 0);
        for part in parts {
            assert!(length + part.len() <= room);
            // SAFETY: the room is fresh, and the part fits.
            unsafe { start.add(length).as_ptr().copy_from_nonoverlapping(part.as_ptr(), part.len()) };
            length += part.len();
        }
        Ok((start, length))
    }

    #[inline]
    fn filled<T: Item>(&mut self, length: usize, mut item: impl FnMut(usize) -> T) -> Run<NonNull<T>> {
        let start = self.reserve::<T>(length)?;
        // SAFETY: the room holds `length` items.
        (0..length).for_each(|i| unsafe { start.add(i).write(item(i)) });
        Ok(start)
    }

    /// A tuple or a record whose item `i` is `item(i)`.
    #[inline]
    pub(super) fn generated(&mut self, kind: Kind, length: usize, item: impl FnMut(usize) -> V) -> Run<V> {
        assert!(kind >= Kind::Tuple);
        // SAFETY: this kind points at values, and there are that many.
        self.filled(length, item).map(|start| unsafe { V::pointing(kind, start, length) })
    }

    /// An ASCII string whose character `i` is `character(i)`.
    #[inline]
    pub(super) fn ascii(&mut self, length: usize, mut character: impl FnMut(usize) -> u8) -> Run<V> {
        // SAFETY: there are that many bytes, and the mask makes them ASCII.
        self.filled(length, |i| character(i) & 0x7f).map(|start| unsafe { V::pointing(Kind::Str, start, length) })
    }

    /// A `Big` or a `Words` whose word `i` is `word(i)`.
    #[inline]
    pub(super) fn words(&mut self, kind: Kind, length: usize, word: impl FnMut(usize) -> u64) -> Run<V> {
        assert!(matches!(kind, Kind::Big | Kind::Words));
        // SAFETY: these kinds point at any bytes, and there are that many.
        self.filled(length, word).map(|start| unsafe { V::pointing(kind, start, 8 * length) })
    }

    #[inline]
    pub fn record(&mut self, kind: Kind, fields: &[V]) -> Run<V> {
        self.generated(kind, fields.len(), |i| fields[i])
    }

    #[inline]
    pub fn tuple(&mut self, items: &[V]) -> Run<V> {
        self.record(Kind::Tuple, items)
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> Run<V> {
        self.joined_text([text].into_iter())
    }

    /// For a number beyond 64 bits: a word that is 1 if it is negative, and then its magnitude from the low end.
    pub fn big(&mut self, n: &num_bigint::BigInt) -> Run<V> {
        let digits = n.iter_u64_digits();
        let length = 1 + digits.len();
        let mut words = std::iter::once(u64::from(n.sign() == num_bigint::Sign::Minus)).chain(digits);
        self.words(Kind::Big, length, |_| words.next().unwrap_or(0))
    }
}
