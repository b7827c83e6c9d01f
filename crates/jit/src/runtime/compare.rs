//! Truth, equality, order and hashes, as in Python.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use mexlab_lang::{CompareOp, Method};
use mexlab_model::Int;

use super::range::Range;
use super::{Context, Fault, Kind, Run, V, call, dict, fail, float, fraction, games, iterate, number, set};

pub fn truth(cx: &Context, value: V) -> bool {
    match value.kind() {
        Kind::Int | Kind::Bool => value.bits() != 0,
        Kind::None => false,
        Kind::Float => value.as_float() != Some(0.0),
        Kind::Fraction => truth(cx, value.get(0)),
        Kind::Str | Kind::Tuple => value.size() > 0,
        Kind::List => value.get(super::list::ITEMS).size() > 0,
        Kind::Range => Range::of(value).len() > 0,
        Kind::Set | Kind::Frozenset => set::len(value) > 0,
        Kind::Dict => dict::len(cx, value) > 0,
        Kind::View => dict::len(cx, value.get(0)) > 0,
        _ => true,
    }
}

#[inline]
pub fn equal(cx: &mut Context, a: V, b: V) -> Run<bool> {
    match (a.small(), b.small()) {
        (Some(a), Some(b)) => Ok(a == b),
        _ => equal_objects(cx, a, b),
    }
}

fn equal_objects(cx: &mut Context, a: V, b: V) -> Run<bool> {
    if a.is(Kind::Tuple) && b.is(Kind::Tuple) {
        return Ok(
            a.tag() == b.tag() && (a.bits() == b.bits() || first_difference(cx, a.values(), b.values())?.is_none())
        );
    }
    if games::are_compared(cx, a, b) {
        return Ok(games::order(cx, a, b)?.is_some_and(Ordering::is_eq));
    }
    if a.is_real() && b.is_real() {
        let has_float = a.is(Kind::Float) || b.is(Kind::Float);
        return Ok(if has_float {
            float::order(cx, a, b)?.is_some_and(Ordering::is_eq)
        } else {
            fraction::equal(a, b)
        });
    }
    let (a, b) = (dict::view_as_set(cx, a)?, dict::view_as_set(cx, b)?);
    if a.is_set() && b.is_set() {
        return Ok(set::len(a) == set::len(b) && cx.deeper(|cx| set::is_subset(cx, a, b))?);
    }
    if a.tag() != b.tag() || a.bits() == b.bits() {
        return Ok(a.tag() == b.tag());
    }
    match (a.kind(), a.sequence(), b.sequence()) {
        (_, Some(a), Some(b)) => Ok(a.len() == b.len() && first_difference(cx, a, b)?.is_none()),
        (Kind::Str | Kind::Wide, ..) => cx.spend(a.size() / 32).map(|()| a.bytes() == b.bytes()),
        (Kind::Range, ..) => Ok(Range::of(a).normalised() == Range::of(b).normalised()),
        (Kind::Dict, ..) => cx.deeper(|cx| dict::equal(cx, a, b)),
        _ => Ok(false),
    }
}

#[inline]
fn first_difference(cx: &mut Context, a: &[V], b: &[V]) -> Run<Option<(V, V)>> {
    let same = a.iter().zip(b).take_while(|(x, y)| x.tag() == y.tag() && x.bits() == y.bits()).count();
    cx.fuel -= same as i64;
    for (&x, &y) in a.iter().zip(b).skip(same) {
        cx.fuel -= 1;
        if !if x.has_values() { cx.deeper(|cx| equal(cx, x, y))? } else { equal(cx, x, y)? } {
            return Ok(Some((x, y)));
        }
    }
    Ok(None)
}

/// `None` for two sets of which neither holds the other.
fn order(cx: &mut Context, a: V, b: V) -> Run<Option<Ordering>> {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return Ok(Some(a.cmp(&b)));
    }
    if a.is_real() && b.is_real() {
        let has_float = a.is(Kind::Float) || b.is(Kind::Float);
        return if has_float { float::order(cx, a, b) } else { fraction::order(cx, a, b).map(Some) };
    }
    if let (Some(a), Some(b)) = (a.text(), b.text()) {
        return cx.spend(a.len().min(b.len()) / 32).map(|()| Some(a.cmp(b)));
    }
    if let (Some(x), Some(y), true) = (a.sequence(), b.sequence(), a.kind() == b.kind()) {
        return match first_difference(cx, x, y)? {
            Some((x, y)) if x.has_values() => cx.deeper(|cx| order(cx, x, y)),
            Some((x, y)) => order(cx, x, y),
            None => Ok(Some(x.len().cmp(&y.len()))),
        };
    }
    let (a, b) = (dict::view_as_set(cx, a)?, dict::view_as_set(cx, b)?);
    if a.is_set() && b.is_set() {
        let ordering = set::len(a).cmp(&set::len(b));
        let (small, large) = if ordering.is_le() { (a, b) } else { (b, a) };
        return Ok(set::is_subset(cx, small, large)?.then_some(ordering));
    }
    if a.is(Kind::Ranked) && b.is(Kind::Ranked) {
        let verdict = call::call(cx, a.get(0), &[a.get(1), b.get(1)])?;
        return order(cx, verdict, V::ZERO);
    }
    if dict::is_counter(a) && dict::is_counter(b) {
        return dict::order_of_counts(cx, a, b);
    }
    if games::are_compared(cx, a, b) {
        return games::order(cx, a, b);
    }
    fail!("{} and {} have no order between them", a.described(), b.described())
}

#[inline]
pub fn less(cx: &mut Context, a: V, b: V) -> Run<bool> {
    match (a.small(), b.small()) {
        (Some(a), Some(b)) => Ok(a < b),
        _ => Ok(order(cx, a, b)?.is_some_and(Ordering::is_lt)),
    }
}

/// Lists, sets and dicts have an identity, and CPython keeps one of each small integer and of each character.
/// Whether other equal values are one object depends on how they were made.
fn identical(cx: &mut Context, a: V, b: V) -> Run<bool> {
    let is_unique = match a.kind() {
        Kind::Int => (-5..=256).contains(&a.bits()),
        Kind::Str => a.size() <= 1,
        Kind::Tuple => a.size() == 0,
        Kind::Float | Kind::Big | Kind::Wide | Kind::Game => false,
        _ => return Ok(a.tag() == b.tag() && a.bits() == b.bits()),
    };
    let are_equal = a.tag() == b.tag() && equal(cx, a, b)?;
    if are_equal && !is_unique && !(a.is(Kind::Tuple) && a.bits() == b.bits()) {
        let message = format!("`is` compares {} with an equal one, and may be true or false", a.described());
        return Err(Fault::mistake(message).help("write `==` or `!=`"));
    }
    Ok(are_equal)
}

pub fn compare(cx: &mut Context, op: CompareOp, a: V, b: V) -> Run<bool> {
    Ok(match op {
        CompareOp::Equal => equal(cx, a, b)?,
        CompareOp::NotEqual => !equal(cx, a, b)?,
        CompareOp::Less => less(cx, a, b)?,
        CompareOp::LessOrEqual => order(cx, a, b)?.is_some_and(Ordering::is_le),
        CompareOp::Greater => order(cx, a, b)?.is_some_and(Ordering::is_gt),
        CompareOp::GreaterOrEqual => order(cx, a, b)?.is_some_and(Ordering::is_ge),
        CompareOp::Is => identical(cx, a, b)?,
        CompareOp::IsNot => !identical(cx, a, b)?,
        CompareOp::In => contains(cx, b, a)?,
        CompareOp::NotIn => !contains(cx, b, a)?,
    })
}

pub fn position(cx: &mut Context, items: &[V], wanted: V) -> Run<Option<usize>> {
    let is_other_integer = |item: &&V| item.is(Kind::Int) & (item.bits() != wanted.bits());
    let passed = if wanted.is(Kind::Int) { items.iter().take_while(is_other_integer).count() } else { 0 };
    let mut found = None;
    for (i, &item) in items.iter().enumerate().skip(passed) {
        if equal(cx, item, wanted)? {
            found = Some(i);
            break;
        }
    }
    cx.spend(found.unwrap_or(items.len())).map(|()| found)
}

#[inline]
pub fn contains(cx: &mut Context, container: V, item: V) -> Run<bool> {
    match container.kind() {
        Kind::Set | Kind::Frozenset => set::contains(cx, container, item),
        Kind::Dict => dict::contains(cx, container, item),
        _ => search(cx, container, item),
    }
}

fn search(cx: &mut Context, container: V, item: V) -> Run<bool> {
    if let Some(items) = container.sequence() {
        return Ok(position(cx, items, item)?.is_some());
    }
    if let Some(text) = container.text() {
        cx.spend(text.len() / 8)?;
        return match item.text().map(|part| (part, part.as_bytes())) {
            Some((_, [byte])) => Ok(text.as_bytes().contains(byte)),
            // The standard search calls a function at each place of a short text.
            Some((_, &[a, b])) => Ok(text.as_bytes().array_windows().any(|&pair| pair == [a, b])),
            Some((part, _)) => Ok(text.contains(part)),
            None => fail!("`in` a string needs a string on its left, not {}", item.described()),
        };
    }
    match container.kind() {
        Kind::View if dict::shows(container, Method::Keys) => contains(cx, container.get(0), item),
        Kind::Range => {
            Ok(fraction::simplified(item).small().is_some_and(|n| Range::of(container).position(n).is_some()))
        }
        _ => {
            let items = iterate::iter(cx, container)?;
            while let Some(next) = iterate::next(cx, items)? {
                if equal(cx, next, item)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}

const MODULUS: i64 = (1 << 61) - 1;
const INFINITE_HASH: i64 = 314_159;

/// CPython's hash of integers, tuples and frozensets. Its hash of a string changes with each run.
#[inline]
pub fn hash(cx: &mut Context, value: V) -> Run<i64> {
    let hash = match value.small() {
        Some(n) if (0..MODULUS).contains(&n) => n,
        Some(n) => n % MODULUS,
        None => hash_object(cx, value)?,
    };
    Ok(if hash == -1 { -2 } else { hash })
}

fn hash_object(cx: &mut Context, value: V) -> Run<i64> {
    Ok(match value.kind() {
        _ if let Some(x) = value.as_float().filter(|x| !x.is_finite()) => x.signum() as i64 * INFINITE_HASH,
        Kind::Float => float::as_fraction(cx, value).and_then(|exact| hash(cx, exact))?,
        Kind::Fraction if fraction::simplified(value).is_number() => hash(cx, value.get(0))?,
        Kind::Fraction => {
            let size = cx.spend(100).and(fraction::hash(value, MODULUS))?.unwrap_or(INFINITE_HASH);
            if less(cx, value, V::ZERO)? { -size } else { size }
        }
        Kind::Str | Kind::Wide | Kind::Game => {
            cx.spend(value.size() / 16)?;
            rustc_hash::FxBuildHasher.hash_one(value.bytes()) as i64
        }
        Kind::Big => {
            let n = number::int(value)?;
            let rest = n.abs().floor_mod(&Int::Small(MODULUS)).and_then(|rest| rest.to_i64()).unwrap_or(0);
            if n.is_negative() { -rest } else { rest }
        }
        Kind::Tuple => {
            const PRIMES: [u64; 3] =
                [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
            cx.spend(value.size())?;
            let mut state = PRIMES[2];
            for &item in value.values() {
                let lane = if item.has_values() { cx.deeper(|cx| hash(cx, item))? } else { hash(cx, item)? } as u64;
                state = state.wrapping_add(lane.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0]);
            }
            state.wrapping_add(value.size() as u64 ^ (PRIMES[2] ^ 3_527_539)) as i64
        }
        Kind::Frozenset => {
            cx.spend(set::len(value))?;
            let shuffled = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
            let mut state = set::entries(&value).fold(0, |state, (_, hash)| state ^ shuffled(hash as u64));
            state ^= (set::len(value) as u64 + 1).wrapping_mul(1_927_868_237);
            state ^= (state >> 11) ^ (state >> 25);
            state.wrapping_mul(69_069).wrapping_add(907_133_923) as i64
        }
        Kind::List | Kind::Set | Kind::Dict => {
            let message = format!(
                "{} cannot be in a set, a key of a dict, or an argument of a cached function",
                value.described()
            );
            return Err(Fault::mistake(message).help("make it a tuple"));
        }
        // An address would not outlast a collection.
        other => other as i64,
    })
}
