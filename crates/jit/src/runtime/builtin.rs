//! The built-in functions. The commonest also have a compiled form, which must agree with the one here.

use mexlab_lang::{BinaryOp, Builtin, CompareOp};
use mexlab_model::Int;

use super::call::{self, Arguments};
use super::range::Range;
use super::{
    Context, Fault, Kind, Run, V, compare, copy, dict, fail, float, format, fraction, heapq, iterate, itertools, list,
    number, operator, set, sort, string, types,
};

pub fn call(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    dispatch(cx, builtin, arguments)
}

/// For a constant `builtin` and no keywords, this compiles to its own arm alone.
#[inline(always)]
pub fn call_known(cx: &mut Context, builtin: Builtin, positional: &[V]) -> Run<V> {
    dispatch(cx, builtin, &Arguments::new(builtin.signature(), positional, &[]))
}

#[inline(always)]
fn dispatch(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    use Builtin as B;
    let (first, second) = (arguments.at(0), arguments.at(1));
    let items = arguments.get(0).unwrap_or(V::EMPTY);
    let binary = |cx: &mut Context, op| operator::binary(cx, op, first, second);
    let comparison = |cx: &mut Context, op| compare::compare(cx, op, first, second).map(V::bool);
    match builtin {
        B::Abs | B::OpAbs => fraction::abs(cx, first),
        B::Ceil | B::Floor | B::Trunc | B::Int | B::Round if let Some(x) = first.as_float() => match builtin {
            B::Round if let Some(digits) = arguments.given(1) => float::to_digits(cx, x, digits),
            B::Round => float::rounded(cx, x, f64::round_ties_even),
            B::Ceil => float::rounded(cx, x, f64::ceil),
            B::Floor => float::rounded(cx, x, f64::floor),
            _ => float::rounded(cx, x, f64::trunc),
        },
        B::Float => float::nearest(cx, arguments.get(0).unwrap_or(V::ZERO)).map(V::float),
        B::Cos | B::Exp | B::Fabs | B::FloatPow | B::Log | B::Log10 | B::Log2 | B::Sin | B::Sqrt => {
            float::function(cx, builtin, arguments.positional)
        }
        B::Isinf => Ok(V::bool(first.as_float().is_some_and(f64::is_infinite))),
        B::Ceil => fraction::ceil(cx, first),
        B::Floor => fraction::floor(cx, first),
        B::Trunc => fraction::trunc(cx, first),
        B::Fraction if first.is(Kind::Float) && arguments.given(1).is_none() => float::as_fraction(cx, first),
        B::Fraction => match (first.text(), arguments.given(1)) {
            (Some(text), None) => fraction::parse(cx, text),
            (_, bottom) => fraction::quotient(cx, arguments.get(0).unwrap_or(V::ZERO), bottom.unwrap_or(V::int(1))),
        },
        B::Round if first.is(Kind::Fraction) => fraction::round(cx, first, arguments.given(1)),
        B::Round => number::round(cx, first, arguments.given(1).map_or(Ok(0), number::small)?),
        B::Divmod => {
            let pair = [binary(cx, BinaryOp::FloorDiv)?, binary(cx, BinaryOp::Mod)?];
            cx.heap.tuple(&pair)
        }
        B::Pow => match arguments.given(2) {
            Some(modulus) => number::power_modulo(cx, first, second, modulus),
            None => binary(cx, BinaryOp::Pow),
        },
        B::Isqrt => match cx.spend((first.size() / 8).pow(2)).and(number::int(first))?.isqrt() {
            Some(root) => number::value(cx, root),
            None => fail!("`isqrt` needs a number that is not negative, not {}", format::brief(cx, first)),
        },
        B::Gcd if let Some(common) = number::small_gcd(cx, arguments.positional) => Ok(common),
        B::Gcd | B::Lcm => {
            let mut result = if builtin == B::Gcd { Int::ZERO } else { Int::ONE };
            for &n in arguments.positional {
                let n = cx.spend(16 + n.size().pow(2)).and(number::int(n))?;
                let common = result.gcd(&n);
                result = if builtin == B::Gcd { common } else { (&result * &n).abs().floor_div(&common).unwrap_or(n) };
            }
            number::value(cx, result)
        }
        B::Comb => number::selections(cx, first, second, true),
        B::Factorial | B::Perm => number::selections(cx, first, arguments.given(1).unwrap_or(first), false),
        B::Bool => Ok(V::bool(compare::truth(cx, items))),
        B::Int => match (first.text(), arguments.get(1)) {
            (Some(text), base) => number::parse(cx, text, base.map_or(Ok(10), number::small)?),
            (None, Some(_)) => fail!("`int` with a base needs a string, not {}", first.described()),
            (None, None) => fraction::trunc(cx, arguments.get(0).unwrap_or(V::ZERO)),
        },
        B::Str => format::str(cx, arguments.get(0).unwrap_or(V::NO_TEXT)),
        B::Repr => format::repr(cx, first).and_then(|text| cx.heap.text(&text)),
        B::Format => format::formatted(cx, first, arguments.get(1).as_ref().map_or(Ok(""), string::text)?),
        B::Bin => format::formatted(cx, first, "#b"),
        B::Oct => format::formatted(cx, first, "#o"),
        B::Hex => format::formatted(cx, first, "#x"),
        B::Chr => format::formatted(cx, first, "c"),
        B::Ord => string::character(first).map(|c| V::int(u32::from(c).into())),
        B::StrMaketrans => string::translation(cx, arguments.positional),
        B::Len => operator::len_value(cx, first),
        B::Range => Range::new(arguments.positional)?.value(cx),
        B::Tuple => iterate::collect(cx, items),
        B::List => iterate::collect_fresh(cx, items).and_then(|items| list::owning(cx, items)),
        B::Deque => iterate::collect_fresh(cx, items).and_then(|items| list::deque(cx, items)),
        B::Frozenset if items.is(Kind::Frozenset) => Ok(items),
        B::Set => set::from(cx, Kind::Set, items),
        B::Frozenset => set::from(cx, Kind::Frozenset, items),
        B::Dict | B::Defaultdict => {
            let (default, source) =
                if builtin == B::Dict { (dict::PLAIN, Some(items)) } else { (first, arguments.get(1)) };
            if !default.is_function() && !default.is(Kind::None) {
                fail!("`defaultdict` needs a function, such as int or list");
            }
            let result = dict::new(cx, default)?;
            dict::update(cx, result, source.unwrap_or(V::EMPTY)).map(|()| result)
        }
        B::DictFromKeys => {
            let result = dict::new(cx, dict::PLAIN)?;
            iterate::each(cx, first, |cx, key| dict::store(cx, result, key, second)).map(|()| result)
        }
        B::Counter => {
            let result = dict::new(cx, dict::COUNTER)?;
            dict::tally(cx, BinaryOp::Add, result, items).map(|()| result)
        }
        B::Sorted => {
            let items = sort::sorted(cx, first, arguments.given(1), compare::truth(cx, arguments.at(2)))?;
            list::owning(cx, items)
        }
        B::Min | B::Max => extreme(cx, builtin, arguments),
        B::Sum | B::Prod => {
            let (op, start) = if builtin == B::Sum { (BinaryOp::Add, 0) } else { (BinaryOp::Mul, 1) };
            let mut total = arguments.get(1).unwrap_or(V::int(start));
            iterate::each(cx, first, |cx, item| operator::binary(cx, op, total, item).map(|sum| total = sum))?;
            Ok(total)
        }
        B::Any | B::All => {
            let (source, decisive) = (iterate::iter(cx, first)?, builtin == B::Any);
            while let Some(item) = iterate::next(cx, source)? {
                if compare::truth(cx, item) == decisive {
                    return Ok(V::bool(decisive));
                }
            }
            Ok(V::bool(!decisive))
        }
        B::Reduce => {
            let mut total = arguments.get(2);
            iterate::each(cx, second, |cx, item| {
                total = Some(total.map_or(Ok(item), |total| call::call(cx, first, &[total, item]))?);
                Ok(())
            })?;
            total.ok_or_else(|| {
                Fault::mistake("`reduce` of nothing").help("give a starting value as its third argument")
            })
        }
        B::Iter => iterate::iter(cx, first),
        B::Next => iterate::next(cx, first)?.or(arguments.get(1)).ok_or_else(|| Fault::mistake(NO_NEXT)),
        B::Type => types::type_of(first),
        B::NoneType => Ok(V::NONE),
        B::Isinstance => types::is_instance(cx, first, second).map(V::bool),
        B::Partial => cx.heap.record(Kind::Partial, arguments.positional),
        B::Cache | B::LruCache if first.is(Kind::Closure) => call::cached(cx, first),
        B::Cache => Ok(first),
        B::LruCache => Ok(V::builtin(B::Cache)),
        B::CmpToKey if arguments.positional.len() == 2 => cx.heap.record(Kind::Ranked, arguments.positional),
        B::CmpToKey => cx.heap.record(Kind::Partial, &[V::builtin(builtin), first]),
        B::Print | B::SetRecursionLimit => Ok(V::NONE),
        B::Copy => copy::shallow(cx, first),
        B::Deepcopy => copy::deep(cx, first),
        B::OpAdd => binary(cx, BinaryOp::Add),
        B::OpSub => binary(cx, BinaryOp::Sub),
        B::OpMul => binary(cx, BinaryOp::Mul),
        B::OpFloordiv => binary(cx, BinaryOp::FloorDiv),
        B::OpMod => binary(cx, BinaryOp::Mod),
        B::OpPow => binary(cx, BinaryOp::Pow),
        B::OpTruediv => float::divide(cx, first, second),
        B::Quotient => fraction::quotient(cx, first, second),
        B::OpAnd => binary(cx, BinaryOp::BitAnd),
        B::OpOr => binary(cx, BinaryOp::BitOr),
        B::OpXor => binary(cx, BinaryOp::BitXor),
        B::OpLshift => binary(cx, BinaryOp::ShiftLeft),
        B::OpRshift => binary(cx, BinaryOp::ShiftRight),
        B::OpEq => comparison(cx, CompareOp::Equal),
        B::OpNe => comparison(cx, CompareOp::NotEqual),
        B::OpLt => comparison(cx, CompareOp::Less),
        B::OpLe => comparison(cx, CompareOp::LessOrEqual),
        B::OpGt => comparison(cx, CompareOp::Greater),
        B::OpGe => comparison(cx, CompareOp::GreaterOrEqual),
        B::OpNeg => fraction::negated(cx, first),
        B::OpNot => Ok(V::bool(!compare::truth(cx, first))),
        B::OpItemgetter => cx.heap.record(Kind::Getter, arguments.positional),
        B::BisectLeft | B::BisectRight | B::InsortLeft | B::InsortRight => heapq::bisect(cx, builtin, arguments),
        B::Heapify | B::Heappush | B::Heappop | B::Heappushpop | B::Heapreplace => {
            heapq::heap(cx, builtin, first, second)
        }
        B::Nlargest | B::Nsmallest => heapq::foremost(cx, first, second, arguments.given(2), builtin == B::Nlargest),
        B::Enumerate
        | B::Filter
        | B::Map
        | B::Reversed
        | B::Zip
        | B::Accumulate
        | B::Batched
        | B::Chain
        | B::ChainFromIterable
        | B::Combinations
        | B::CombinationsWithReplacement
        | B::Compress
        | B::Count
        | B::Cycle
        | B::Dropwhile
        | B::Filterfalse
        | B::Groupby
        | B::Islice
        | B::Pairwise
        | B::Permutations
        | B::Product
        | B::Repeat
        | B::Starmap
        | B::Takewhile
        | B::Tee
        | B::ZipLongest => itertools::lazy(cx, builtin, arguments),
    }
}

pub const NO_NEXT: &str = "`next` finds no item, and has no default";

fn extreme(cx: &mut Context, builtin: Builtin, arguments: &Arguments) -> Run<V> {
    let items = if let [only] = arguments.positional { *only } else { cx.heap.tuple(arguments.positional)? };
    let key = arguments.keyword("key").filter(|key| !key.is(Kind::None));
    let mut best: Option<(V, V)> = None;
    iterate::each(cx, items, |cx, item| {
        let rank = key.map_or(Ok(item), |key| call::call(cx, key, &[item]))?;
        let better = match best {
            None => true,
            Some((known, _)) if builtin == Builtin::Min => compare::less(cx, rank, known)?,
            Some((known, _)) => compare::less(cx, known, rank)?,
        };
        best = if better { Some((rank, item)) } else { best };
        Ok(())
    })?;
    let empty =
        || Fault::mistake(format!("`{}` of nothing", builtin.name())).help("give it a default, as in default=0");
    best.map(|(_, item)| item).or(arguments.keyword("default")).ok_or_else(empty)
}
