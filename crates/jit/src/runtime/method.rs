//! The methods of integers and collections.

use mexlab_lang::{BinaryOp, Builtin, Method};

use super::call::{self, Arguments};
use super::range::Range;
use super::{
    Context, Fault, Kind, Run, V, compare, copy, dict, fail, float, format, fraction, heapq, iterate, list, number,
    operator, set, sort, string,
};

pub fn call(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    match (method, this.kind()) {
        (Method::Contains, _) => compare::contains(cx, this, arguments.at(0)).map(V::bool),
        (Method::Getitem, _) => operator::index(cx, this, arguments.at(0)),
        (Method::Copy, Kind::List | Kind::Set | Kind::Frozenset | Kind::Dict) => copy::shallow(cx, this),
        (Method::Numerator, _) => Ok(fraction::parts(this)?[0]),
        (Method::Denominator, _) => Ok(fraction::parts(this)?[1]),
        (Method::AsIntegerRatio, _) => {
            float::as_fraction(cx, this).and_then(|exact| cx.heap.tuple(&fraction::parts(exact)?))
        }
        (Method::IsInteger, _) if this.is_real() => {
            Ok(V::bool(this.as_float().map_or_else(|| fraction::simplified(this).is_number(), |x| x.fract() == 0.0)))
        }
        (Method::LimitDenominator, Kind::Fraction) => {
            fraction::limit_denominator(cx, this, arguments.get(0).unwrap_or(V::int(1_000_000)))
        }
        (Method::CacheClear, Kind::Closure) if this.get(call::CACHE).is(Kind::Dict) => {
            dict::forget(cx, this.get(call::CACHE)).map(|()| V::NONE)
        }
        (Method::BitLength, _) if this.is_number() => Ok(V::int(number::int(this)?.bit_length() as i64)),
        (Method::BitCount, _) if this.is_number() => Ok(V::int(number::int(this)?.bit_count() as i64)),
        (Method::Count | Method::Index, Kind::Tuple | Kind::List | Kind::Range) => search(cx, method, this, arguments),
        (_, Kind::Str | Kind::Wide) => string::method(cx, method, this, arguments),
        (_, Kind::List) => of_list(cx, method, this, arguments),
        (_, Kind::Set | Kind::Frozenset) => of_set(cx, method, this, arguments),
        (_, Kind::Dict) => of_dict(cx, method, this, arguments),
        _ => Err(unknown(method, this)),
    }
}

/// The same as [`call`], and quicker for what a search does at every step.
#[inline]
pub fn common(cx: &mut Context, method: Method, this: V, given: &[V]) -> Run<V> {
    match (method, this.kind(), given) {
        (Method::Add, Kind::Set, &[item]) => set::insert(cx, set::writable(this)?, item).map(|()| V::NONE),
        (Method::Get, Kind::Dict, [key, default @ ..]) => {
            Ok(dict::get(cx, this, *key)?.or(default.first().copied()).unwrap_or(V::NONE))
        }
        (Method::Popleft, Kind::List, []) if let Some(&first) = list::writable(this)?.values().first() => {
            list::splice(cx, this, 0, 1, &[]).map(|()| first)
        }
        _ => call(cx, method, this, &Arguments::new(method.signature(), given, &[])),
    }
}

pub fn unknown(method: Method, this: V) -> Fault {
    let fault = Fault::mistake(format!("{} has no method `{}`", this.described(), method.name()));
    match (this.kind(), method) {
        (Kind::Tuple, _) => fault.help("a tuple cannot be changed: work on list(...) of it"),
        (Kind::None, _) => fault.help("sort, append and their like change the list and give None"),
        (Kind::List, Method::Add) => fault.help("write append"),
        (Kind::Set, Method::Append) => fault.help("write add"),
        _ => fault,
    }
}

fn absent(cx: &mut Context, item: V, from: V) -> Run<V> {
    fail!("{} is not in {}", format::brief(cx, item), format::brief(cx, from))
}

fn search(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let wanted = arguments.at(0);
    let found = match this.sequence() {
        Some(items) if method == Method::Count => {
            cx.spend(items.len())?;
            let count = |count: i64, &item: &V| Ok(count + i64::from(compare::equal(cx, item, wanted)?));
            return items.iter().try_fold(0, count).map(V::int);
        }
        Some(items) => {
            let within = Range::sliced(items.len() as u64, [arguments.at(1), arguments.at(2), V::NONE])?;
            let part = &items[within.start as usize..][..within.len() as usize];
            compare::position(cx, part, wanted)?.map(|i| within.start + i as i64)
        }
        None => fraction::simplified(wanted).small().and_then(|n| Range::of(this).position(n)).map(|i| i as i64),
    };
    match found {
        _ if method == Method::Count => Ok(V::int(found.is_some().into())),
        Some(index) => Ok(V::int(index)),
        None => absent(cx, wanted, this),
    }
}

fn of_list(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let (first, items) = (arguments.at(0), this.get(list::ITEMS));
    match method {
        Method::Append => list::push(cx, this, first)?,
        Method::Appendleft => list::splice(cx, this, 0, 0, &[first])?,
        Method::Extend => list::extend(cx, this, first)?,
        Method::Extendleft => {
            let new = iterate::collect_fresh(cx, first)?;
            new.reverse();
            list::splice(cx, this, 0, 0, new.values())?;
        }
        Method::Insert => {
            let place = Range::sliced(items.size() as u64, [first, V::NONE, V::NONE])?.start;
            list::splice(cx, this, place as usize, 0, &[arguments.at(1)])?;
        }
        Method::Pop | Method::Popleft if items.size() == 0 => fail!("pop from an empty list"),
        Method::Pop | Method::Popleft => {
            let index = arguments.get(0).unwrap_or(V::int(if method == Method::Pop { -1 } else { 0 }));
            let place = operator::offset(cx, this, index)?;
            let item = items.get(place);
            return list::splice(cx, this, place, 1, &[]).map(|()| item);
        }
        Method::Remove => match compare::position(cx, items.values(), first)? {
            Some(place) => list::splice(cx, this, place, 1, &[])?,
            None => return absent(cx, first, this),
        },
        Method::Clear => list::splice(cx, this, 0, items.size(), &[])?,
        Method::Reverse => cx.spend(items.size()).and(list::writable(this))?.reverse(),
        Method::Rotate => {
            let turn = arguments.get(0).map_or(Ok(1), number::small)?.rem_euclid(items.size().max(1) as i64);
            let items = cx.spend(items.size()).and(list::writable(this))?;
            // SAFETY: the list is not frozen.
            unsafe { items.rearrange(|all| all.rotate_right(turn as usize)) };
        }
        Method::Sort => {
            let sorted = sort::sorted(cx, this, arguments.given(0), compare::truth(cx, arguments.at(1)))?;
            list::splice(cx, this, 0, this.get(list::ITEMS).size(), sorted.values())?;
        }
        _ => return Err(unknown(method, this)),
    }
    Ok(V::NONE)
}

fn of_set(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let (first, others) = (arguments.at(0), arguments.positional);
    let op = match method {
        Method::Union | Method::Update => BinaryOp::BitOr,
        Method::Difference | Method::DifferenceUpdate => BinaryOp::Sub,
        Method::SymmetricDifference | Method::SymmetricDifferenceUpdate => BinaryOp::BitXor,
        _ => BinaryOp::BitAnd,
    };
    match method {
        Method::Union | Method::Intersection | Method::Difference | Method::SymmetricDifference => {
            let [first, rest @ ..] = others else { return copy::shallow(cx, this) };
            let result = set::combined(cx, op, this, *first)?;
            return rest.iter().try_for_each(|&other| set::combine(cx, op, result, other)).map(|()| result);
        }
        Method::Update | Method::IntersectionUpdate | Method::DifferenceUpdate | Method::SymmetricDifferenceUpdate => {
            others.iter().try_for_each(|&other| set::combine(cx, op, set::writable(this)?, other))?;
        }
        Method::Issubset | Method::Issuperset => {
            let other = set::coerced(cx, first)?;
            let (inner, outer) = if method == Method::Issubset { (this, other) } else { (other, this) };
            return set::is_subset(cx, inner, outer).map(V::bool);
        }
        Method::Isdisjoint => return Ok(V::bool(set::len(set::combined(cx, op, this, first)?) == 0)),
        Method::Add => set::insert(cx, set::writable(this)?, first)?,
        Method::Remove | Method::Discard => {
            if !set::remove(cx, set::writable(this)?, first)? && method == Method::Remove {
                return absent(cx, first, this);
            }
        }
        Method::Pop => return set::pop(set::writable(this)?),
        Method::Clear => set::clear(cx, set::writable(this)?)?,
        _ => return Err(unknown(method, this)),
    }
    Ok(V::NONE)
}

pub fn most_common(cx: &mut Context, counter: V, count: Option<V>) -> Run<V> {
    let (items, by_count) = (dict::view(cx, counter, Method::Items)?, cx.heap.record(Kind::Getter, &[V::int(1)])?);
    heapq::foremost(cx, count.unwrap_or(V::int(i64::MAX)), items, Some(by_count), true)
}

fn of_dict(cx: &mut Context, method: Method, this: V, arguments: &Arguments) -> Run<V> {
    let (first, counter) = (arguments.at(0), dict::is_counter(this));
    match method {
        Method::Keys | Method::Values | Method::Items => dict::view(cx, this, method),
        Method::MostCommon if counter => most_common(cx, this, arguments.given(0)),
        Method::Elements if counter => {
            let all = list::with_capacity(cx, 8)?;
            for (key, count) in dict::entries(cx, this)? {
                (0..number::small(count)?).try_for_each(|_| list::push(cx, all, key))?;
            }
            iterate::iter(cx, all)
        }
        Method::Total if counter => {
            dict::view(cx, this, Method::Values).and_then(|all| call::call(cx, V::builtin(Builtin::Sum), &[all]))
        }
        Method::Get => Ok(dict::get(cx, this, first)?.unwrap_or(arguments.at(1))),
        Method::Setdefault => {
            let value = dict::get(cx, this, first)?.unwrap_or(arguments.at(1));
            dict::store(cx, this, first, value).map(|()| value)
        }
        Method::Pop => dict::remove(cx, this, first)?.or(arguments.get(1)).map_or_else(|| dict::missing(cx, first), Ok),
        Method::Popitem => dict::pop_last(cx, this),
        Method::Update if arguments.positional.len() > 1 => fail!("the `update` of a dict takes one argument"),
        Method::Update | Method::Subtract if counter => {
            let op = if method == Method::Update { BinaryOp::Add } else { BinaryOp::Sub };
            dict::tally(cx, op, this, arguments.get(0).unwrap_or(V::EMPTY)).map(|()| V::NONE)
        }
        Method::Update => dict::update(cx, this, arguments.get(0).unwrap_or(V::EMPTY)).map(|()| V::NONE),
        Method::Clear => dict::clear(cx, this).map(|()| V::NONE),
        _ => Err(unknown(method, this)),
    }
}
