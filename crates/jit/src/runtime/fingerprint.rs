//! The hashes of a dict's keys. A dict's order does not show them, so they need not be CPython's.
//!
//! Most keys of a search are small integers, short strings or short tuples of small integers. Those are packed into
//! their fingerprints whole, and a look-up then never reads the key that is stored.

use super::{Context, Kind, Run, V, compare, fraction};

/// The low two bits say what a fingerprint is.
const HASHED: u64 = 0;
const INTEGER: u64 = 1;
const TUPLE: u64 = 2;
const TEXT: u64 = 3;
/// A tuple's items share this many bits, above six for its length.
const ITEM_BITS: usize = 56;
/// Items that get at least this many bits each may be negative.
const SIGNED_FROM: usize = 7;
/// An odd number with its bits well spread: 2^64 over the golden ratio.
pub const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Whether keys with this fingerprint are surely equal.
#[inline]
pub fn is_exact(fingerprint: u64) -> bool {
    fingerprint & 3 != HASHED
}

/// Equal keys have equal fingerprints. A key that cannot be hashed is a fault.
#[inline]
pub fn of(cx: &mut Context, key: V) -> Run<u64> {
    if let Some(n) = key.small() {
        let fits = n << 2 >> 2 == n;
        return Ok(if fits { (n as u64) << 2 | INTEGER } else { (n as u64).wrapping_mul(SPREAD) & !3 });
    }
    cx.fuel -= key.size() as i64 / 4;
    if key.is(Kind::Tuple)
        && let Some(packed) = packed(key.values(), V::small)
    {
        return Ok(packed);
    }
    of_object(cx, key)
}

#[inline(always)]
fn packed(items: &[V], integer: impl Fn(V) -> Option<i64>) -> Option<u64> {
    const WIDTHS: [u8; ITEM_BITS + 1] = {
        let (mut widths, mut length) = ([0; ITEM_BITS + 1], 1);
        while length <= ITEM_BITS {
            widths[length] = (ITEM_BITS / length) as u8;
            length += 1;
        }
        widths
    };
    let width = usize::from(*WIDTHS.get(items.len())?);
    let (bias, mut all, mut word) = (if width >= SIGNED_FROM { 1 << (width - 1) } else { 0 }, 0, 0);
    for &item in items {
        let field = integer(item)?.wrapping_add(bias) as u64;
        (all, word) = (all | field, word << width | field);
    }
    (all >> width == 0).then_some(word << 8 | (items.len() as u64) << 2 | TUPLE)
}

fn of_object(cx: &mut Context, key: V) -> Run<u64> {
    let hash = match key.kind() {
        Kind::Str | Kind::Wide | Kind::Game if key.size() < 8 => {
            let word = key.bytes().iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            return Ok(word << 8 | (key.size() as u64) << 2 | TEXT);
        }
        Kind::Tuple => {
            let (mut state, mut has_fractions) = (key.size() as u64, false);
            for &item in key.values() {
                let lane = if item.has_values() { cx.deeper(|cx| of(cx, item))? } else { of(cx, item)? };
                state = (state ^ lane).wrapping_mul(SPREAD).rotate_left(26);
                has_fractions |= !item.is_number() && item.is_real();
            }
            if has_fractions && let Some(packed) = packed(key.values(), |item| fraction::simplified(item).small()) {
                return Ok(packed);
            }
            state
        }
        _ if let whole = fraction::simplified(key)
            && whole.small().is_some() =>
        {
            return of(cx, whole);
        }
        _ => (compare::hash(cx, key)? as u64).wrapping_mul(SPREAD),
    };
    Ok(hash & !3)
}
