//! The two-word value that compiled code and the runtime share.
//!
//! A pointer in a value is good until its heap is collected, which happens only while no rules are running.
//! Values never leave this crate, so that one rule makes the borrows below sound.

use std::ptr::NonNull;

/// Compiled code relies on this order: the integers first, then the three sequences that it reads itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    Int,
    Bool,
    None,
    /// The payload is a [`mexlab_lang::Builtin`].
    Builtin,
    /// A variable without a value, or an empty slot of a table.
    Unbound,
    /// The end of an iteration, or a deleted slot of a table.
    Done,
    /// `positions` has stopped so that the heap can be collected.
    Pause,
    /// The fault is in the context.
    Fault,
    /// What a top-level iterator becomes once the top level has run.
    Spent,
    /// Infinity, with its sign as the payload.
    Infinite,
    /// Bytes: an integer beyond 64 bits, in two's complement. Games have none.
    Big,
    /// Bytes: the text of a partisan game's value, in a claim.
    Game,
    /// Bytes: a string with some character beyond ASCII.
    Wide,
    /// Bytes: an ASCII string.
    Str,
    /// From here on, an array of values. All but tuples are records, with an identity and fixed fields.
    Tuple,
    List,
    /// A list inside another record.
    Buffer,
    Range,
    Fraction,
    Set,
    Frozenset,
    Dict,
    /// A dict's keys, values or items.
    View,
    Closure,
    Method,
    Getter,
    Partial,
    Cell,
    Iterator,
    Generator,
}

/// The tag is the kind in its low byte, and above that the number of bytes or values pointed at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct V {
    pub tag: u64,
    pub bits: i64,
}

pub const fn tag(kind: Kind, length: usize) -> u64 {
    kind as u64 | (length as u64) << 8
}

impl V {
    pub const NONE: V = V::bare(Kind::None);
    pub const UNBOUND: V = V::bare(Kind::Unbound);
    pub const DONE: V = V::bare(Kind::Done);
    pub const ZERO: V = V::int(0);
    pub const EMPTY: V = V { tag: tag(Kind::Tuple, 0), bits: align_of::<V>() as i64 };

    pub const fn bare(kind: Kind) -> V {
        V { tag: kind as u64, bits: 0 }
    }

    /// Of a kind that points at nothing.
    pub const fn plain(kind: Kind, bits: i64) -> V {
        assert!((kind as u8) < Kind::Big as u8);
        V { tag: kind as u64, bits }
    }

    pub const fn int(n: i64) -> V {
        V { tag: Kind::Int as u64, bits: n }
    }

    pub const fn count(n: usize) -> V {
        V::int(n as i64)
    }

    pub const fn bool(truth: bool) -> V {
        V { tag: Kind::Bool as u64, bits: truth as i64 }
    }

    pub fn builtin(builtin: mexlab_lang::Builtin) -> V {
        V { tag: Kind::Builtin as u64, bits: builtin as i64 }
    }

    pub fn as_builtin(self) -> Option<mexlab_lang::Builtin> {
        self.is(Kind::Builtin).then(|| mexlab_lang::Builtin::ALL[self.bits as usize])
    }

    pub(super) fn pointing<T>(kind: Kind, start: NonNull<T>, length: usize) -> V {
        V { tag: tag(kind, length), bits: start.as_ptr().expose_provenance() as i64 }
    }

    /// `text` must live as long as the value: it is part of another value, or of the program.
    pub fn borrowed(text: &str) -> V {
        V::pointing(if text.is_ascii() { Kind::Str } else { Kind::Wide }, NonNull::from(text).cast::<u8>(), text.len())
    }

    #[inline]
    pub fn kind(self) -> Kind {
        // SAFETY: every tag is made from a `Kind`.
        unsafe { std::mem::transmute::<u8, Kind>(self.tag as u8) }
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.tag as u8 == kind as u8
    }

    pub fn as_kind(self, kind: Kind) -> V {
        V { tag: tag(kind, self.size()), bits: self.bits }
    }

    /// The number of bytes or values pointed at.
    #[inline]
    pub fn size(self) -> usize {
        (self.tag >> 8) as usize
    }

    /// A 64-bit integer or a boolean.
    #[inline]
    pub fn small(self) -> Option<i64> {
        (self.tag <= Kind::Bool as u64).then_some(self.bits)
    }

    pub fn is_number(self) -> bool {
        self.small().is_some() || self.is(Kind::Big)
    }

    /// An integer, a fraction or an infinity.
    pub fn is_real(self) -> bool {
        self.is_number() || matches!(self.kind(), Kind::Fraction | Kind::Infinite)
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Builtin | Kind::Closure | Kind::Method | Kind::Getter | Kind::Partial)
    }

    pub fn is_text(self) -> bool {
        matches!(self.kind(), Kind::Str | Kind::Wide)
    }

    pub fn is_set(self) -> bool {
        matches!(self.kind(), Kind::Set | Kind::Frozenset)
    }

    pub(super) fn has_bytes(self) -> bool {
        (Kind::Big..=Kind::Str).contains(&self.kind())
    }

    pub(super) fn has_values(self) -> bool {
        self.kind() >= Kind::Tuple
    }

    #[inline]
    pub(super) fn pointer<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.bits as usize)
    }

    #[inline]
    pub fn bytes<'a>(self) -> &'a [u8] {
        assert!(self.has_bytes());
        // SAFETY: these kinds point at `size` bytes.
        unsafe { std::slice::from_raw_parts(self.pointer(), self.size()) }
    }

    #[inline]
    pub fn text<'a>(self) -> Option<&'a str> {
        // SAFETY: strings are made from `str` and cut only between characters.
        self.is_text().then(|| unsafe { std::str::from_utf8_unchecked(self.bytes()) })
    }

    /// The array pointed at. Unless it is a tuple's, do not keep it while rules run, for they may change it.
    #[inline]
    pub fn values<'a>(self) -> &'a [V] {
        assert!(self.has_values());
        // SAFETY: these kinds point at `size` values.
        unsafe { std::slice::from_raw_parts(self.pointer(), self.size()) }
    }

    /// For an array that is not frozen and that nothing else is reading.
    #[inline]
    pub(super) fn values_mut<'a>(self) -> &'a mut [V] {
        assert!(self.has_values());
        // SAFETY: as for `values`; an array that can change belongs to one thread.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(), self.size()) }
    }

    #[inline]
    pub fn get(self, index: usize) -> V {
        self.values()[index]
    }

    #[inline]
    pub fn set(self, index: usize, value: V) {
        self.values_mut()[index] = value;
    }

    pub(super) fn swap(self, a: usize, b: usize) {
        self.values_mut().swap(a, b);
    }

    /// Lets `change` reorder the array.
    #[inline]
    pub(super) fn rearrange<T>(self, change: impl FnOnce(&mut [V]) -> T) -> T {
        change(self.values_mut())
    }

    /// A field that holds a count.
    #[inline]
    pub(super) fn number(self, index: usize) -> usize {
        self.get(index).bits as usize
    }

    /// Part of a tuple or an ASCII string, sharing its storage.
    #[inline]
    pub(super) fn part(self, start: usize, length: usize) -> V {
        assert!(start + length <= self.size());
        let width = if self.has_bytes() { 1 } else { size_of::<V>() };
        V { tag: tag(self.kind(), length), bits: self.bits + (start * width) as i64 }
    }

    /// The items of a tuple or a list.
    #[inline]
    pub fn sequence<'a>(self) -> Option<&'a [V]> {
        match self.kind() {
            Kind::Tuple => Some(self.values()),
            Kind::List | Kind::Buffer => Some(self.get(super::list::ITEMS).values()),
            _ => None,
        }
    }

    /// As it stands in a sentence.
    pub fn described(self) -> &'static str {
        match self.kind() {
            Kind::Int | Kind::Big => "an integer",
            Kind::Bool => "a boolean",
            Kind::Str | Kind::Wide => "a string",
            Kind::Tuple => "a tuple",
            Kind::Fraction => "a fraction",
            Kind::Infinite => "infinity",
            Kind::Game => "the value of a game",
            Kind::List if super::list::is_deque(self) => "a deque",
            Kind::List | Kind::Buffer => "a list",
            Kind::Range => "a range",
            Kind::Set => "a set",
            Kind::Frozenset => "a frozenset",
            Kind::Dict => "a dict",
            Kind::View => "a view of a dict",
            Kind::Builtin | Kind::Closure | Kind::Method | Kind::Getter | Kind::Partial => "a function",
            Kind::Iterator | Kind::Spent => "an iterator",
            Kind::Generator => "a generator",
            Kind::None | Kind::Unbound | Kind::Done | Kind::Pause | Kind::Fault | Kind::Cell => "None",
        }
    }
}
