//! A bump allocator for one thread, and the copy that reclaims it between positions.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use rustc_hash::FxHashMap;

use super::{Cause, Kind, Run, V, list};

const FIRST_CHUNK: usize = 64 << 10;
const LARGEST_CHUNK: usize = 32 << 20;

#[repr(C)]
pub struct Heap {
    /// Set when it has grown enough to be worth collecting. Compiled code reads it.
    pub crowded: bool,
    /// The free part of the last chunk. Compiled code allocates from it too.
    pub next: usize,
    pub end: usize,
    chunks: Vec<Vec<MaybeUninit<u64>>>,
    /// The bytes in all chunks.
    size: usize,
    roomy_until: usize,
    pub limit: usize,
}

impl Heap {
    pub fn new(limit: usize) -> Heap {
        // An empty array needs an aligned address too.
        let nowhere = align_of::<V>();
        Heap {
            crowded: false,
            next: nowhere,
            end: nowhere,
            chunks: Vec::new(),
            size: 0,
            roomy_until: 4 * FIRST_CHUNK,
            limit,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Room for `count` items, not initialised.
    #[inline]
    pub(super) fn reserve<T>(&mut self, count: usize) -> Run<NonNull<T>> {
        let bytes = count.saturating_mul(size_of::<T>()).saturating_add(7) & !7;
        if bytes > self.end - self.next {
            self.grow(bytes)?;
        }
        let start = std::ptr::with_exposed_provenance_mut(self.next);
        self.next += bytes;
        // SAFETY: `next` is inside a chunk, or is the non-zero stand-in for one.
        Ok(unsafe { NonNull::new_unchecked(start) })
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Run<()> {
        let room = self.limit.saturating_sub(self.size);
        let words = self.size.clamp(FIRST_CHUNK, LARGEST_CHUNK).min(room).max(bytes) / 8;
        let mut chunk = Vec::new();
        if bytes > room || chunk.try_reserve_exact(words).is_err() {
            return Err(Cause::Memory(self.limit).into());
        }
        self.enter(chunk);
        self.crowded = self.size > self.roomy_until;
        Ok(())
    }

    fn enter(&mut self, mut chunk: Vec<MaybeUninit<u64>>) {
        self.next = chunk.as_mut_ptr().expose_provenance();
        self.end = self.next + 8 * chunk.capacity();
        self.size += 8 * chunk.capacity();
        self.chunks.push(chunk);
    }

    /// Forgets every value, and keeps one chunk.
    #[inline]
    pub fn reset(&mut self) {
        if let [only] = &mut self.chunks[..] {
            self.next = only.as_mut_ptr().expose_provenance();
        } else if let Some(last) = self.chunks.pop() {
            *self = Heap::new(self.limit);
            self.enter(last);
        }
        self.crowded = false;
    }

    /// `parts` end to end, as a value of this kind.
    #[inline]
    pub(super) fn joined<'a, T: Copy + 'a>(
        &mut self,
        kind: Kind,
        parts: impl Iterator<Item = &'a [T]> + Clone,
    ) -> Run<V> {
        let length = parts.clone().map(<[T]>::len).sum();
        let start = self.reserve::<T>(length)?;
        let mut next = start.as_ptr();
        for part in parts {
            // SAFETY: the room is fresh, and holds the sum of the parts' lengths.
            unsafe {
                next.copy_from_nonoverlapping(part.as_ptr(), part.len());
                next = next.add(part.len());
            }
        }
        Ok(V::pointing(kind, start, length))
    }

    /// A value of this kind whose item `i` is `item(i)`.
    #[inline]
    pub(super) fn generated<T>(&mut self, kind: Kind, length: usize, mut item: impl FnMut(usize) -> T) -> Run<V> {
        let start = self.reserve::<T>(length)?;
        // SAFETY: the room holds `length` items.
        (0..length).for_each(|i| unsafe { start.add(i).write(item(i)) });
        Ok(V::pointing(kind, start, length))
    }

    #[inline]
    pub fn record(&mut self, kind: Kind, fields: &[V]) -> Run<V> {
        self.generated(kind, fields.len(), |i| fields[i])
    }

    #[inline]
    pub fn tuple(&mut self, items: &[V]) -> Run<V> {
        self.record(Kind::Tuple, items)
    }

    pub fn text(&mut self, text: &str) -> Run<V> {
        self.joined(V::borrowed(text).kind(), [text.as_bytes()].into_iter())
    }

    /// For a number beyond 64 bits.
    pub fn big(&mut self, n: &num_bigint::BigInt) -> Run<V> {
        self.joined(Kind::Big, [&n.to_signed_bytes_le()[..]].into_iter())
    }

    /// Moves all that `roots` reach into `spare`, and trades places with it.
    pub fn collect(&mut self, spare: &mut Heap, roots: &mut [&mut V]) -> Run<()> {
        let mut ranges: Vec<_> =
            self.chunks.iter().map(|chunk| (chunk.as_ptr().addr(), 8 * chunk.capacity())).collect();
        ranges.sort_unstable();
        let owned = |address: usize| {
            let after = ranges.partition_point(|range| range.0 <= address);
            after > 0 && address - ranges[after - 1].0 < ranges[after - 1].1
        };
        spare.reset();
        let live = spare.adopt(roots, owned, false)?;
        std::mem::swap(self, spare);
        spare.reset();
        self.roomy_until = (self.size + 2 * live).max(4 * FIRST_CHUNK).min(self.limit.midpoint(self.size));
        self.crowded = false;
        Ok(())
    }

    /// A heap with a copy of all that `roots` reach, which no thread can change and so all may share.
    pub fn frozen(limit: usize, roots: &mut [&mut V]) -> Run<Heap> {
        let mut heap = Heap::new(limit);
        heap.adopt(roots, |_| true, true)?;
        Ok(heap)
    }

    /// Copies here what `roots` reach at addresses that are `wanted`, and gives the number of bytes.
    fn adopt(&mut self, roots: &mut [&mut V], wanted: impl Fn(usize) -> bool, freeze: bool) -> Run<usize> {
        let mut copies = FxHashMap::<(u64, i64), V>::default();
        let mut bytes = 0;
        let mut copy = |value: &mut V, unscanned: &mut Vec<V>| -> Run<()> {
            if value.kind() < Kind::Big {
                return Ok(());
            } else if freeze && matches!(value.kind(), Kind::Iterator | Kind::Generator) {
                *value = V::bare(Kind::Spent);
            } else if value.size() == 0 {
                value.bits = V::EMPTY.bits;
            } else if !wanted(value.bits as usize) {
            } else if let Some(known) = copies.get(&(value.tag, value.bits)) {
                *value = *known;
            } else {
                let new = if value.has_bytes() {
                    bytes += value.size();
                    self.joined(value.kind(), [value.bytes()].into_iter())?
                } else {
                    bytes += size_of_val(value.values());
                    unscanned.push(self.record(value.kind(), value.values())?);
                    unscanned[unscanned.len() - 1]
                };
                copies.insert((value.tag, value.bits), new);
                *value = new;
            }
            Ok(())
        };
        let mut unscanned = Vec::new();
        roots.iter_mut().try_for_each(|root| copy(root, &mut unscanned))?;
        while let Some(array) = unscanned.pop() {
            array.values_mut().iter_mut().try_for_each(|value| copy(value, &mut unscanned))?;
            match array.kind() {
                Kind::List if freeze => array.set(list::CAPACITY, V::int(list::FROZEN)),
                Kind::List | Kind::Buffer => array.set(list::CAPACITY, V::count(array.get(list::ITEMS).size())),
                // The last field of each of these says whether it is frozen.
                Kind::Set | Kind::Dict | Kind::Cell if freeze => array.set(array.size() - 1, V::int(1)),
                _ => {}
            }
        }
        Ok(bytes)
    }
}
