//! Each operator of a law, on terms.

use mexlab_form::{Binary as Op, Bounds, Cond, Node, Term, Unary as Op1};
use mexlab_model::Int;
use mexlab_model::law::{Binary, Fold, Unary};

use super::{MOST_ITEMS, Value, beyond, items, number, numbers, unless};
use crate::work::{Attempt, Stop};

/// Exceptions whose keys lie within this span may be laid out as a table.
const MOST_SPAN: i64 = 1 << 23;

pub(super) fn excepted(key: &Term, entries: &[(Int, Int)], otherwise: Term) -> Term {
    match entries {
        [] => otherwise,
        [(listed, value)] => key.equals(listed.clone()).choose(value.clone(), otherwise),
        // So many entries would make too large a term.
        [(first, _), .., (last, _)]
            if entries.len() > MOST_ITEMS
                && let Some(span @ ..MOST_SPAN) = (last - first).to_i64() =>
        {
            let [mut flags, mut values] = [(); 2].map(|()| vec![Int::ZERO; span as usize + 1]);
            for (listed, value) in entries {
                let at = (listed - first).to_i64().unwrap_or(0) as usize;
                (flags[at], values[at]) = (Int::ONE, value.clone());
            }
            let at = key - first.clone();
            let is_listed = Term::lookup(flags.into(), &at).differs(0);
            at.at_most(span).choose(is_listed.choose(Term::lookup(values.into(), &at), &otherwise), otherwise)
        }
        _ => {
            // A search by halves, which says first whether the key is listed at all.
            fn search(key: &Term, entries: &[(Int, Int)], leaf: &dyn Fn(&(Int, Int)) -> Term) -> Term {
                let (low, high) = entries.split_at(entries.len() / 2);
                if low.is_empty() {
                    leaf(&high[0])
                } else {
                    key.below(high[0].0.clone()).choose(search(key, low, leaf), search(key, high, leaf))
                }
            }
            let is_listed = search(key, entries, &|(listed, _)| key.equals(listed.clone()).indicator()).differs(0);
            is_listed.choose(search(key, entries, &|(_, value)| value.clone().into()), otherwise)
        }
    }
}

pub(super) fn unary(op: Unary, operand: &Value) -> Attempt<Value> {
    let n = || number(operand);
    Ok(Value::Number(match (op, operand) {
        (Unary::Neg, _) => -&n()?,
        (Unary::Not, _) => n()?.equals(0).indicator(),
        (Unary::Abs, _) => n()?.unary(Op1::Abs),
        (Unary::Isqrt, _) => unless(n()?.below(0), n()?.unary(Op1::Isqrt)),
        (Unary::BitLength, _) => n()?.unary(Op1::BitLength),
        (Unary::BitCount, _) => n()?.unary(Op1::BitCount),
        (Unary::Zeckendorf, _) => return Ok(Value::Zeckendorf(n()?)),
        (Unary::Len, Value::Digits(n, base)) => n.binary(Op::DigitCount, base),
        (Unary::Len, Value::Table(table)) => (table.len() as i64).into(),
        (Unary::Len, _) => (items(operand)?.len() as i64).into(),
        (Unary::Sorted, _) => {
            let mut sorted = numbers(operand)?;
            for at in (1..sorted.len()).flat_map(|end| (0..end).rev()) {
                let (a, b) = (number(&Value::Number(sorted[at].clone()))?, sorted[at + 1].clone());
                (sorted[at], sorted[at + 1]) = (a.binary(Op::Min, &b), a.binary(Op::Max, &b));
            }
            return Ok(Value::Items(sorted.into_iter().map(Value::Number).collect()));
        }
        (Unary::Factorial, _) => return beyond("a factorial"),
        (Unary::IsPrime | Unary::PrimeFactors, _) => return beyond("primes"),
        (Unary::Ord | Unary::Distinct | Unary::Runs | Unary::PrefixSums, _) => return beyond("a sequence"),
    }))
}

pub(super) fn binary(op: Binary, left: &Value, right: &Value) -> Attempt<Value> {
    let on_numbers = |f: &dyn Fn(&Term, Term) -> Term| Ok(Value::Number(f(&number(left)?, number(right)?)));
    let plain = |op: Op| on_numbers(&|a, b| a.binary(op, b));
    let test = |f: fn(&Term, Term) -> Cond| on_numbers(&|a, b| f(a, b).indicator());
    let matches = |list: &Value, item: &Value| {
        numbers(list)?.iter().map(|each| Ok(each.equals(number(item)?))).collect::<Attempt<Vec<Cond>>>()
    };
    match op {
        Binary::Add => on_numbers(&|a, b| a + b),
        Binary::Sub => on_numbers(&|a, b| a - b),
        Binary::Mul => plain(Op::Mul),
        Binary::FloorDiv => on_numbers(&|a, b| unless(b.equals(0), a.binary(Op::FloorDiv, b))),
        Binary::ExactDiv => {
            on_numbers(&|a, b| unless(&b.equals(0) | &a.binary(Op::Mod, &b).differs(0), a.binary(Op::FloorDiv, b)))
        }
        Binary::Div | Binary::Inverse => beyond("a fraction"),
        Binary::Binomial => beyond("a binomial coefficient"),
        Binary::Mod => on_numbers(&|a, b| unless(b.equals(0), a.binary(Op::Mod, b))),
        Binary::Pow => on_numbers(&|a, b| unless(b.below(0), a.binary(Op::Pow, b))),
        Binary::Shl => on_numbers(&|a, b| unless(b.below(0), a * b.unary(Op1::PowerOfTwo))),
        Binary::Shr => on_numbers(&|a, b| unless(b.below(0), a.binary(Op::FloorDiv, b.unary(Op1::PowerOfTwo)))),
        Binary::BitAnd => plain(Op::BitAnd),
        Binary::BitOr => plain(Op::BitOr),
        Binary::BitXor => plain(Op::BitXor),
        Binary::Min => plain(Op::Min),
        Binary::Max => plain(Op::Max),
        Binary::Gcd => plain(Op::Gcd),
        Binary::Valuation => on_numbers(&|a, b| unless(b.below(2), a.binary(Op::Valuation, b))),
        Binary::Digits if number(right)?.as_i64() >= Some(2) => Ok(Value::Digits(number(left)?, number(right)?)),
        Binary::Eq => test(Term::equals),
        Binary::Ne => test(Term::differs),
        Binary::Lt => test(Term::below),
        Binary::Le => test(Term::at_most),
        Binary::Gt => test(Term::above),
        Binary::Ge => test(Term::at_least),
        Binary::And => test(|a, b| &a.differs(0) & &b.differs(0)),
        Binary::Or => test(|a, b| &a.differs(0) | &b.differs(0)),
        Binary::In => Ok(Value::Number(Cond::any_of(matches(right, left)?).indicator())),
        Binary::Index => indexed(left, &number(right)?),
        Binary::Concat => Ok(Value::Items([items(left)?, items(right)?].concat())),
        Binary::Count
            if let (Value::Digits(n, base), Some(digit @ 0..=1)) = (left, number(right)?.as_i64())
                && base.as_i64() == Some(2) =>
        {
            let ones = n.unary(Op1::BitCount);
            Ok(Value::Number(if digit == 1 { ones } else { &n.unary(Op1::BitLength) - ones }))
        }
        Binary::Count => {
            Ok(Value::Number(matches(left, right)?.iter().fold(0.into(), |count, found| &count + found.indicator())))
        }
        Binary::Find => {
            let found = matches(left, right)?;
            let first = found
                .iter()
                .enumerate()
                .rev()
                .fold(Term::from(found.len() as i64), |later, (at, here)| here.choose(at as i64, later));
            Ok(Value::Number(first))
        }
        Binary::Range => match (number(left)?.as_i64(), number(right)?.as_i64()) {
            (Some(start), Some(stop)) if stop.saturating_sub(start) <= MOST_ITEMS as i64 => {
                Ok(Value::Items((start..stop).map(|n| Value::Number(n.into())).collect()))
            }
            _ => beyond("a range whose length varies"),
        },
        Binary::Digits => beyond("digits in a base that varies"),
    }
}

fn indexed(sequence: &Value, index: &Term) -> Attempt<Value> {
    let placed = |length: Term, entry: &dyn Fn(&Term) -> Term| {
        let from_start = if index.bounds(&|_| Bounds::default()).at_least(0) {
            index.clone()
        } else {
            index.below(0).choose(index + &length, index)
        };
        Ok(Value::Number(unless(&index.below(-&length) | &index.at_least(&length), entry(&from_start))))
    };
    match sequence {
        Value::Table(table) => placed((table.len() as i64).into(), &|at| Term::lookup(table.clone(), at)),
        Value::Zeckendorf(n) if index.as_i64() == Some(0) => {
            Ok(Value::Number(unless(n.below(1), n.unary(Op1::LeastFibonacci))))
        }
        Value::Digits(n, base) => placed(n.binary(Op::DigitCount, base), &|at| {
            n.unary(Op1::Abs).binary(Op::FloorDiv, base.binary(Op::Pow, at)).binary(Op::Mod, base)
        }),
        Value::Items(items)
            if let Node::Const(Int::Small(at)) = index.node()
                && let Some(item) = usize::try_from(*at).ok().and_then(|at| items.get(at)) =>
        {
            Ok(item.clone())
        }
        _ => {
            let entries = numbers(sequence)?;
            let entry = |place: &Term| {
                entries.iter().zip(0..).fold(0.into(), |other: Term, (entry, at)| place.equals(at).choose(entry, other))
            };
            placed((entries.len() as i64).into(), &entry)
        }
    }
}

pub(super) fn folded(fold: Fold, sequence: &Value) -> Attempt<Term> {
    let over = |empty: i64, join: &dyn Fn(&Term, Term) -> Term| {
        Ok(numbers(sequence)?.into_iter().reduce(|a, b| join(&a, b)).unwrap_or(empty.into()))
    };
    let truths = || Ok::<_, Stop>(numbers(sequence)?.into_iter().map(|n| n.differs(0)));
    match (fold, sequence) {
        (Fold::Sum, Value::Digits(n, base)) => Ok(n.binary(Op::DigitSum, base)),
        (Fold::Min, Value::Zeckendorf(n)) => Ok(n.unary(Op1::LeastFibonacci)),
        (Fold::Sum, _) => over(0, &|a, b| a + b),
        (Fold::Product, _) => over(1, &|a, b| a * b),
        (Fold::Xor, _) => over(0, &|a, b| a.binary(Op::BitXor, b)),
        (Fold::BitOr, _) => over(0, &|a, b| a.binary(Op::BitOr, b)),
        (Fold::Gcd, _) => Ok(over(0, &|a, b| a.binary(Op::Gcd, b))?.unary(Op1::Abs)),
        (Fold::Min, _) => over(0, &|a, b| a.binary(Op::Min, b)),
        (Fold::Max, _) => over(0, &|a, b| a.binary(Op::Max, b)),
        (Fold::Any, _) => Ok(Cond::any_of(truths()?).indicator()),
        (Fold::All, _) => Ok(Cond::all(truths()?).indicator()),
    }
}
