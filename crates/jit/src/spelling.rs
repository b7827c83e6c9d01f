//! `True` and `1` are one position, and packing forgets which was written. Few rules can tell them apart: only
//! through text, `type`, `isinstance` and `is`. For those, this remembers what each parameter has held.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mexlab_lang::{BinaryOp, Builtin, CompareOp, Expr, ExprKind, Method, Node, Program};

use crate::runtime::{Context, Kind, Run, V, set};

/// For each parameter of a row or a position, the places that have held a boolean, and then those that have held the
/// integer 0 or 1. A place is an item's index in its innermost tuple, as a bit. The last bit serves all later places.
#[derive(Default)]
pub struct Spellings(Box<[[AtomicU64; 2]]>);

/// Which places get booleans for their zeros and ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Those that have held nothing else.
    Plain,
    /// Also those that have held both.
    Booleans,
}

fn can_tell(program: &Program) -> bool {
    let mut found = false;
    let mut visit = |node| {
        let Node::Expr(Expr { kind, .. }) = node else { return };
        found |= match kind {
            ExprKind::Builtin(builtin) => {
                matches!(builtin, Builtin::Format | Builtin::Isinstance | Builtin::Repr | Builtin::Str | Builtin::Type)
            }
            ExprKind::Method { method, .. } | ExprKind::BoundMethod { method, .. } => *method == Method::Format,
            ExprKind::Binary(BinaryOp::Mod, template, _) => matches!(template.kind, ExprKind::Str(_)),
            ExprKind::Compare { rest, .. } => rest.iter().any(|(op, other)| {
                matches!(op, CompareOp::Is | CompareOp::IsNot) && !matches!(other.kind, ExprKind::None)
            }),
            _ => false,
        };
    };
    program.functions.iter().flat_map(|function| &function.body).for_each(|stmt| Node::Stmt(stmt).walk(&mut visit));
    found
}

fn bit(place: usize) -> u64 {
    1 << place.min(63)
}

/// The value has been packed, so it is not nested too deep.
fn spell(value: V, place: usize, seen: &mut [u64; 2]) {
    match value.kind() {
        Kind::Bool => seen[0] |= bit(place),
        Kind::Int if value.bits() >> 1 == 0 => seen[1] |= bit(place),
        Kind::Tuple => value.values().iter().enumerate().for_each(|(place, &item)| spell(item, place, seen)),
        Kind::Frozenset => set::entries(&value).for_each(|(item, _)| spell(item, place, seen)),
        _ => {}
    }
}

fn with_booleans(cx: &mut Context, value: V, place: usize, places: u64) -> Run<V> {
    let each = |cx: &mut Context, items: V, place: Option<usize>| {
        let restored = |(i, &item)| with_booleans(cx, item, place.unwrap_or(i), places);
        let items: Vec<V> = items.values().iter().enumerate().map(restored).collect::<Run<_>>()?;
        cx.heap.tuple(&items)
    };
    match value.kind() {
        Kind::Int if value.bits() >> 1 == 0 && places & bit(place) != 0 => Ok(V::bool(value.bits() == 1)),
        Kind::Tuple => each(cx, value, None),
        Kind::Frozenset => {
            let items = set::keys(cx, value).and_then(|items| each(cx, items, Some(place)))?;
            set::from(cx, Kind::Frozenset, items)
        }
        _ => Ok(value),
    }
}

impl Spellings {
    /// Keeps nothing if `program` cannot tell the difference.
    pub fn new(program: &Program, parameters: usize) -> Spellings {
        Spellings((0..if can_tell(program) { parameters } else { 0 }).map(|_| Default::default()).collect())
    }

    #[inline]
    pub fn matter(&self) -> bool {
        !self.0.is_empty()
    }

    /// Each of `parts` is the terms of a sum that a parameter has been given.
    #[inline]
    pub fn note<'a>(&self, parts: impl Iterator<Item = &'a [V]>) {
        for (seen, terms) in self.0.iter().zip(parts) {
            let mut new = [0; 2];
            let items = terms.iter().flat_map(|term| term.sequence().unwrap_or(std::slice::from_ref(term)));
            items.enumerate().for_each(|(place, &item)| spell(item, place, &mut new));
            for (seen, new) in seen.iter().zip(new).filter(|(seen, new)| new & !seen.load(Relaxed) != 0) {
                seen.fetch_or(new, Relaxed);
            }
        }
    }

    #[inline]
    pub fn has_booleans(&self) -> bool {
        self.0.iter().any(|[booleans, _]| booleans.load(Relaxed) != 0)
    }

    /// The first parameter with a place that has held both.
    #[inline]
    pub fn mixed(&self) -> Option<usize> {
        self.0.iter().position(|[booleans, bits]| booleans.load(Relaxed) & bits.load(Relaxed) != 0)
    }

    /// Puts the booleans back into unpacked `parts`.
    #[inline]
    pub fn restore(&self, cx: &mut Context, parts: &mut [V], reading: Reading) -> Run<()> {
        for ([booleans, bits], part) in self.0.iter().zip(parts) {
            let places = booleans.load(Relaxed) & if reading == Reading::Plain { !bits.load(Relaxed) } else { !0 };
            if places != 0 {
                *part = with_booleans(cx, *part, 0, places)?;
            }
        }
        Ok(())
    }
}
