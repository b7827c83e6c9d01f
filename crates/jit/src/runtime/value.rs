//! The two-word value that compiled code and the runtime share.
//!
//! The fields are private, and every function that makes a pointer or ends its life is `unsafe`: see
//! [`V::pointing`], [`super::Context::begin`] and [`super::Context::collecting`]. Values never leave this crate, and
//! no value outlives the context or the engine that owns its heap.

use std::ptr::NonNull;

use super::iterate::Advance;

/// Compiled code relies on this order: the integers first, then the three sequences that it reads itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// The function that advances an iterator.
    Advance,
    /// The code that a generator was started with.
    Code,
    /// The fault is in the context.
    Fault,
    /// What a top-level iterator becomes once the top level has run.
    Spent,
    /// The payload is its bits.
    Float,
    /// Bytes: an integer beyond 64 bits, as a sign and a magnitude. Games have none.
    Big,
    /// Bytes: an array of 64-bit words inside a record.
    Words,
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
    /// A function that compares two items, and one item.
    Ranked,
    Cell,
    Iterator,
    Generator,
}

impl Kind {
    /// The kinds from this one on point at something.
    pub const FIRST_POINTER: Kind = Kind::Big;
    /// Each kind, by its number.
    pub const ALL: [Kind; Kind::Generator as usize + 1] = {
        use Kind::*;
        [
            Int, Bool, None, Builtin, Unbound, Done, Advance, Code, Fault, Spent, Float, Big, Words, Game, Wide, Str,
            Tuple, List, Buffer, Range, Fraction, Set, Frozenset, Dict, View, Closure, Method, Getter, Partial, Ranked,
            Cell, Iterator, Generator,
        ]
    };
}

/// The tag is the kind in its low byte, and above that the number of bytes or values pointed at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct V {
    tag: u64,
    bits: i64,
}

pub const fn tag(kind: Kind, length: usize) -> u64 {
    kind as u64 | (length as u64) << 8
}

impl V {
    pub const NONE: V = V::bare(Kind::None);
    pub const UNBOUND: V = V::bare(Kind::Unbound);
    pub const DONE: V = V::bare(Kind::Done);
    pub const FAULT: V = V::bare(Kind::Fault);
    pub const SPENT: V = V::bare(Kind::Spent);
    pub const ZERO: V = V::int(0);
    pub const EMPTY: V = V { tag: tag(Kind::Tuple, 0), bits: align_of::<V>() as i64 };
    pub const NO_TEXT: V = V { tag: tag(Kind::Str, 0), bits: 1 };

    const fn bare(kind: Kind) -> V {
        V { tag: kind as u64, bits: 0 }
    }

    pub const fn float(x: f64) -> V {
        V { tag: Kind::Float as u64, bits: x.to_bits() as i64 }
    }

    #[inline]
    pub fn as_float(self) -> Option<f64> {
        self.is(Kind::Float).then(|| f64::from_bits(self.bits as u64))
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

    pub(super) fn advance(advance: Advance) -> V {
        V { tag: Kind::Advance as u64, bits: (advance as *const ()).expose_provenance() as i64 }
    }

    #[inline]
    pub(super) fn as_advance(self) -> Advance {
        assert!(self.is(Kind::Advance));
        // SAFETY: only `advance` makes this kind.
        unsafe { std::mem::transmute::<*mut (), Advance>(self.pointer()) }
    }

    /// # Safety
    /// `code` outlives the value.
    pub(super) unsafe fn code(code: &crate::codegen::Code) -> V {
        V { tag: Kind::Code as u64, bits: std::ptr::from_ref(code).expose_provenance() as i64 }
    }

    #[inline]
    pub(super) fn as_code(&self) -> &crate::codegen::Code {
        assert!(self.is(Kind::Code));
        // SAFETY: only `code` makes this kind.
        unsafe { &*self.pointer() }
    }

    /// # Safety
    /// These are the two words of a value, as compiled code or the runtime returned them.
    pub(super) unsafe fn from_words(tag: u64, bits: i64) -> V {
        V { tag, bits }
    }

    /// # Safety
    /// `start` points at `length` bytes or values, as the kind says, which live as long as the value.
    /// The bytes of a string are UTF-8, those of a `Str` are ASCII, and those of `Big` and `Words` are aligned.
    #[inline]
    pub(super) unsafe fn pointing<T>(kind: Kind, start: NonNull<T>, length: usize) -> V {
        V { tag: tag(kind, length), bits: start.as_ptr().expose_provenance() as i64 }
    }

    /// # Safety
    /// `text` lives as long as the value.
    #[inline]
    pub unsafe fn borrowed(text: &str) -> V {
        let kind = if text.is_ascii() { Kind::Str } else { Kind::Wide };
        // SAFETY: the caller's promise.
        unsafe { V::pointing(kind, NonNull::from(text).cast::<u8>(), text.len()) }
    }

    /// `part` of this string as a value that shares its storage.
    pub(super) fn within(self, part: &str) -> V {
        let (whole, inner) = (self.bytes().as_ptr_range(), part.as_bytes().as_ptr_range());
        assert!(part.is_empty() || whole.start <= inner.start && inner.end <= whole.end);
        // SAFETY: it lives as long as this string.
        if part.is_empty() { V::NO_TEXT } else { unsafe { V::borrowed(part) } }
    }

    #[inline]
    pub const fn tag(self) -> u64 {
        self.tag
    }

    #[inline]
    pub const fn bits(self) -> i64 {
        self.bits
    }

    #[inline]
    pub fn kind(self) -> Kind {
        // SAFETY: the field is private, and every tag is made from a `Kind`.
        unsafe { std::mem::transmute::<u8, Kind>(self.tag as u8) }
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.tag as u8 == kind as u8
    }

    /// A record as another kind of record, or a string as a game.
    pub(super) fn as_kind(self, kind: Kind) -> V {
        assert!(self.has_values() && kind >= Kind::Tuple || self.is_text() && kind == Kind::Game);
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

    /// An integer, a fraction or a float.
    pub fn is_real(self) -> bool {
        self.is_number() || matches!(self.kind(), Kind::Fraction | Kind::Float)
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
    pub fn pointer<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.bits as usize)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        assert!(self.has_bytes());
        // SAFETY: these kinds point at `size` bytes.
        unsafe { std::slice::from_raw_parts(self.pointer(), self.size()) }
    }

    /// Of a `Big` or a `Words`.
    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        assert!(matches!(self.kind(), Kind::Big | Kind::Words));
        // SAFETY: these kinds point at `size` bytes, which are aligned.
        unsafe { std::slice::from_raw_parts(self.pointer(), self.size() / 8) }
    }

    /// # Safety
    /// The words are not frozen, and nothing else reads them while the result lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "a value is a pointer, and many may point at one array")]
    pub(super) unsafe fn words_mut(&self) -> &mut [u64] {
        assert!(self.is(Kind::Words));
        // SAFETY: as for `words`, and the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(), self.size() / 8) }
    }

    #[inline]
    pub fn text(&self) -> Option<&str> {
        // SAFETY: strings are made from `str` and cut only between characters.
        self.is_text().then(|| unsafe { std::str::from_utf8_unchecked(self.bytes()) })
    }

    /// The array pointed at. Unless it is a tuple's, do not keep it while rules run, for they may change it.
    #[inline]
    pub fn values(&self) -> &[V] {
        assert!(self.has_values());
        // SAFETY: these kinds point at `size` values.
        unsafe { std::slice::from_raw_parts(self.pointer(), self.size()) }
    }

    #[inline]
    pub fn get(self, index: usize) -> V {
        self.values()[index]
    }

    #[inline]
    pub(super) fn set(self, index: usize, value: V) {
        assert!(self.has_values() && index < self.size());
        // SAFETY: the place is inside the array, and an array that can change belongs to one thread.
        unsafe { self.pointer::<V>().add(index).write(value) };
    }

    pub(super) fn swap(self, a: usize, b: usize) {
        let (first, second) = (self.get(a), self.get(b));
        self.set(a, second);
        self.set(b, first);
    }

    /// Lets `change` reorder the array.
    ///
    /// # Safety
    /// The array is not frozen, and `change` reaches it in no other way.
    #[inline]
    pub(super) unsafe fn rearrange(self, change: impl FnOnce(&mut [V])) {
        assert!(self.has_values());
        // SAFETY: as for `values`, and the caller's promise.
        change(unsafe { std::slice::from_raw_parts_mut(self.pointer(), self.size()) });
    }

    pub(super) fn reverse(self) {
        (0..self.size() / 2).for_each(|i| self.swap(i, self.size() - 1 - i));
    }

    /// A field that holds a count.
    #[inline]
    pub(super) fn number(self, index: usize) -> usize {
        self.get(index).bits as usize
    }

    /// Part of a tuple or an ASCII string, sharing its storage.
    #[inline]
    pub(super) fn part(self, start: usize, length: usize) -> V {
        assert!(
            matches!(self.kind(), Kind::Str | Kind::Tuple) && start <= self.size() && length <= self.size() - start
        );
        let width = if self.has_bytes() { 1 } else { size_of::<V>() };
        V { tag: tag(self.kind(), length), bits: self.bits + (start * width) as i64 }
    }

    /// The items of a tuple or a list.
    #[inline]
    pub fn sequence(&self) -> Option<&[V]> {
        match self.kind() {
            Kind::Tuple => Some(self.values()),
            Kind::List | Kind::Buffer => Some(self.values()[super::list::ITEMS].values()),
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
            Kind::Float => "a float",
            Kind::Ranked => "a key of `cmp_to_key`",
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
            Kind::None | Kind::Unbound | Kind::Done | Kind::Fault | Kind::Cell => "None",
            Kind::Advance | Kind::Code | Kind::Words => "an internal value",
        }
    }
}
