//! The operators of a law, on columns. Each adds its work beyond the usual to `spent`.

use std::sync::Arc;

use mexlab_model::law::{Binary, Fold, Unary, is_prime, prime_factors};
use num_integer::Integer;

use super::{Column, NO_ROW, Span, UNDEFINED};

/// A longer range counts as undefined: a law that needs one is too slow to be of use.
const LONGEST_RANGE: i64 = 1 << 12;

pub enum Operand {
    Constant(i64),
    Column(Column),
}

impl Operand {
    fn at(&self, row: usize) -> Option<i64> {
        match self {
            Operand::Constant(value) => Some(*value),
            Operand::Column(column) => Some(column.numbers()?[row]),
        }
        .filter(|value| *value != UNDEFINED)
    }
}

fn map(a: &Column, f: impl Fn(i64) -> Option<i64>) -> Option<Column> {
    let apply = |&x: &i64| if x == UNDEFINED { x } else { f(x).unwrap_or(UNDEFINED) };
    Some(Column::Numbers(a.numbers()?.iter().map(apply).collect()))
}

fn zip(a: &Column, b: &Operand, f: impl Fn(i64, i64) -> Option<i64>) -> Option<Column> {
    let apply =
        |x: i64, y: i64| if x == UNDEFINED || y == UNDEFINED { UNDEFINED } else { f(x, y).unwrap_or(UNDEFINED) };
    let cells = a.numbers()?.iter();
    Some(Column::Numbers(match b {
        Operand::Constant(y) => cells.map(|&x| apply(x, *y)).collect(),
        Operand::Column(b) => cells.zip(b.numbers()?.iter()).map(|(&x, &y)| apply(x, y)).collect(),
    }))
}

/// A number from each row's list of numbers.
fn reduce(a: &Column, spent: &mut usize, f: impl Fn(usize, &[i64]) -> Option<i64>) -> Option<Column> {
    let Column::Lists(spans, items) = a else { return None };
    let cells = items.numbers()?;
    *spent += 4 * spans.len() + a.lengths().sum::<u32>() as usize;
    let apply = |(row, span): (usize, &Span)| span.of(cells).and_then(|list| f(row, list)).unwrap_or(UNDEFINED);
    Some(Column::Numbers(spans.iter().enumerate().map(apply).collect()))
}

pub fn unary(op: Unary, a: &Column, spent: &mut usize) -> Option<Column> {
    let number = |row: usize| Some(a.numbers()?[row]).filter(|n| *n != UNDEFINED);
    *spent += match op {
        Unary::IsPrime | Unary::PrimeFactors | Unary::Zeckendorf => 70 * a.rows(),
        Unary::Sorted | Unary::Distinct | Unary::Runs | Unary::PrefixSums => {
            10 * a.rows() + 4 * a.lengths().sum::<u32>() as usize
        }
        _ => 0,
    };
    match op {
        Unary::Neg => map(a, |x| Some(-x)),
        Unary::Not => map(a, |x| Some(i64::from(x == 0))),
        Unary::Abs => map(a, |x| Some(x.abs())),
        Unary::Ord => Some(a.clone()),
        Unary::Isqrt => map(a, i64::checked_isqrt),
        Unary::BitLength => map(a, |x| Some(i64::from(64 - x.abs().leading_zeros()))),
        Unary::BitCount => map(a, |x| Some(i64::from(x.abs().count_ones()))),
        Unary::IsPrime => map(a, |x| Some(i64::from(x > 1 && is_prime(x as u64)))),
        Unary::PrimeFactors => Some(Column::build(a.rows(), |row, out| {
            number(row).map(|n| out.extend(prime_factors(n.max(0) as u64).into_iter().map(|p| p as i64)))
        })),
        Unary::Zeckendorf => Some(Column::build(a.rows(), |row, out| {
            let (mut rest, start, mut terms) = (number(row)?, out.len(), (1i64, 1i64));
            while terms.1 <= rest {
                terms = (terms.1, terms.0.checked_add(terms.1)?);
            }
            while rest > 0 {
                out.extend((terms.0 <= rest).then(|| (rest -= terms.0, terms.0).1));
                terms = (terms.1 - terms.0, terms.0);
            }
            out[start..].reverse();
            Some(())
        })),
        Unary::Len => {
            let Column::Lists(spans, _) = a else { return None };
            Some(Column::Numbers(spans.iter().map(|s| if s.is_defined() { s.len.into() } else { UNDEFINED }).collect()))
        }
        Unary::Sorted | Unary::Distinct => {
            let mut sorted = Vec::new();
            Some(Column::build(a.rows(), |row, out| {
                a.list(row)?.clone_into(&mut sorted);
                sorted.sort_unstable();
                if op == Unary::Distinct {
                    sorted.dedup();
                }
                out.extend(&sorted);
                Some(())
            }))
        }
        Unary::PrefixSums => Some(Column::build(a.rows(), |row, out| {
            let mut add = |total: i64, item: &i64| total.checked_add(*item).inspect(|total| out.push(*total));
            a.list(row)?.iter().try_fold(0, &mut add).map(|_| ())
        })),
        Unary::Runs => {
            let Column::Lists(spans, items) = a else { return None };
            let mut runs: Vec<Span> = Vec::new();
            let mut cut = |span: &Span| {
                let (first, mut start) = (runs.len(), span.start as usize);
                for run in span.of(items.numbers()?)?.chunk_by(i64::eq) {
                    runs.push(Span::new(start, start + run.len()));
                    start += run.len();
                }
                Some(Span::new(first, runs.len()))
            };
            let outer = spans.iter().map(|span| cut(span).unwrap_or(Span::UNDEFINED)).collect();
            Some(Column::Lists(outer, Arc::new(Column::Lists(runs.into(), Arc::clone(items)))))
        }
        _ => None,
    }
}

pub fn binary(op: Binary, a: &Column, b: &Operand, spent: &mut usize) -> Option<Column> {
    *spent += a.rows()
        * match op {
            Binary::Gcd | Binary::Digits => 25,
            Binary::FloorDiv | Binary::Mod | Binary::Valuation | Binary::Pow | Binary::Index => 3,
            _ => 0,
        };
    let shift = |y: i64| u32::try_from(y).ok().filter(|bits| *bits < 63);
    match (op, b) {
        (Binary::FloorDiv, Operand::Constant(2)) => map(a, |x| Some(x >> 1)),
        (Binary::Mod, Operand::Constant(2)) => map(a, |x| Some(x & 1)),
        (Binary::Add, _) => zip(a, b, i64::checked_add),
        (Binary::Sub, _) => zip(a, b, i64::checked_sub),
        (Binary::Mul, _) => zip(a, b, i64::checked_mul),
        (Binary::FloorDiv, _) => zip(a, b, |x, y| (y != 0).then(|| Integer::div_floor(&x, &y))),
        (Binary::Mod, _) => zip(a, b, |x, y| (y != 0).then(|| x.mod_floor(&y))),
        (Binary::Pow, _) => zip(a, b, |x, y| x.checked_pow(u32::try_from(y).ok()?)),
        (Binary::Shl, _) => zip(a, b, |x, y| x.checked_mul(1 << shift(y)?)),
        (Binary::Shr, _) => zip(a, b, |x, y| Some(x >> shift(y)?)),
        (Binary::BitAnd, _) => zip(a, b, |x, y| Some(x & y)),
        (Binary::BitOr, _) => zip(a, b, |x, y| Some(x | y)),
        (Binary::BitXor, _) => zip(a, b, |x, y| Some(x ^ y)),
        (Binary::Min, _) => zip(a, b, |x, y| Some(x.min(y))),
        (Binary::Max, _) => zip(a, b, |x, y| Some(x.max(y))),
        (Binary::Gcd, _) => zip(a, b, |x, y| Some(x.gcd(&y))),
        (Binary::Valuation, _) => zip(a, b, |x, y| (y > 1).then(|| valuation(x, y))),
        (Binary::Eq | Binary::Ne, Operand::Column(b @ Column::Lists(..))) => {
            reduce(a, spent, |row, list| Some(i64::from((list == b.list(row)?) == (op == Binary::Eq))))
        }
        (Binary::Eq, _) => zip(a, b, |x, y| Some(i64::from(x == y))),
        (Binary::Ne, _) => zip(a, b, |x, y| Some(i64::from(x != y))),
        (Binary::Lt, _) => zip(a, b, |x, y| Some(i64::from(x < y))),
        (Binary::Le, _) => zip(a, b, |x, y| Some(i64::from(x <= y))),
        (Binary::Gt, _) => zip(a, b, |x, y| Some(i64::from(x > y))),
        (Binary::Ge, _) => zip(a, b, |x, y| Some(i64::from(x >= y))),
        (Binary::And | Binary::Or, _) => {
            let decide = |(row, &x): (usize, &i64)| {
                let deciding = if x == UNDEFINED || (x != 0) == (op == Binary::Or) { Some(x) } else { b.at(row) };
                deciding.filter(|value| *value != UNDEFINED).map_or(UNDEFINED, |value| i64::from(value != 0))
            };
            Some(Column::Numbers(a.numbers()?.iter().enumerate().map(decide).collect()))
        }
        _ => on_lists(op, a, b, spent),
    }
}

fn on_lists(op: Binary, a: &Column, b: &Operand, spent: &mut usize) -> Option<Column> {
    let number = |row: usize| Some(a.numbers()?[row]).filter(|n| *n != UNDEFINED);
    match (op, a, b) {
        (Binary::In, _, Operand::Column(lists)) => {
            reduce(lists, spent, |row, list| Some(list.contains(&number(row)?).into()))
        }
        (Binary::Count, ..) => reduce(a, spent, |row, list| {
            b.at(row).map(|wanted| list.iter().filter(|&&item| item == wanted).count() as i64)
        }),
        (Binary::Find, ..) => reduce(a, spent, |row, list| {
            b.at(row).map(|wanted| list.iter().position(|&item| item == wanted).unwrap_or(list.len()) as i64)
        }),
        (Binary::Index, Column::Lists(spans, items), _) => {
            let place = |row: usize, span: &Span| {
                let (index, len) = (b.at(row)?, i64::from(span.len));
                (-len..len).contains(&index).then(|| span.start + (if index < 0 { index + len } else { index }) as u32)
            };
            Some(
                items.select(&Vec::from_iter(spans.iter().enumerate().map(|(row, s)| place(row, s).unwrap_or(NO_ROW)))),
            )
        }
        (Binary::Concat, _, Operand::Column(b)) => {
            *spent += 10 * a.rows() + 2 * a.lengths().chain(b.lengths()).sum::<u32>() as usize;
            Some(Column::build(a.rows(), |row, out| {
                out.extend(a.list(row)?.iter().chain(b.list(row)?));
                Some(())
            }))
        }
        (Binary::Range, ..) => {
            let ranges = Column::build(a.rows(), |row, out| {
                let (start, stop) = (number(row)?, b.at(row)?);
                (stop.checked_sub(start)? <= LONGEST_RANGE).then(|| out.extend(start..stop))
            });
            *spent += 3 * ranges.size();
            Some(ranges)
        }
        (Binary::Digits, ..) => Some(Column::build(a.rows(), |row, out| {
            let (first, base) = (number(row)?.abs(), b.at(row).filter(|base| *base > 1)?);
            let rests = std::iter::successors(Some(first), |rest| Some(rest / base)).take_while(|rest| *rest > 0);
            out.extend(rests.map(|rest| rest % base));
            Some(())
        })),
        _ => None,
    }
}

pub fn fold(fold: Fold, a: &Column, spent: &mut usize) -> Option<Column> {
    match fold {
        Fold::Sum => reduce(a, spent, |_, list| list.iter().try_fold(0i64, |sum, &item| sum.checked_add(item))),
        Fold::Product => {
            reduce(a, spent, |_, list| list.iter().try_fold(1i64, |product, &item| product.checked_mul(item)))
        }
        Fold::Xor => reduce(a, spent, |_, list| Some(list.iter().fold(0, |sum, item| sum ^ item))),
        Fold::BitOr => reduce(a, spent, |_, list| Some(list.iter().fold(0, |sum, item| sum | item))),
        Fold::Gcd => {
            reduce(a, spent, |_, list| Some(list.iter().fold(0, |g: i64, item| if g == 1 { 1 } else { g.gcd(item) })))
        }
        Fold::Min => reduce(a, spent, |_, list| Some(list.iter().copied().min().unwrap_or(0))),
        Fold::Max => reduce(a, spent, |_, list| Some(list.iter().copied().max().unwrap_or(0))),
        Fold::Any => reduce(a, spent, |_, list| Some(list.iter().any(|item| *item != 0).into())),
        Fold::All => reduce(a, spent, |_, list| Some(list.iter().all(|item| *item != 0).into())),
    }
}

pub fn slice(of: &Column, ends: &[Option<Arc<[i64]>>; 2], step: i64, spent: &mut usize) -> Option<Column> {
    let Column::Lists(spans, items) = of else { return None };
    let mut chosen: Vec<u32> = Vec::new();
    let mut cut = |row: usize, span: &Span| {
        let len = i64::from(span.len);
        let (least, most) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let end = |which: usize, usual: i64| match ends[which].as_ref().map(|end| end[row]) {
            Some(UNDEFINED) => None,
            Some(end) => Some((if end < 0 { end + len } else { end }).clamp(least, most)),
            None => Some(usual),
        };
        let (start, stop) = if step > 0 { (end(0, least)?, end(1, most)?) } else { (end(0, most)?, end(1, least)?) };
        let count = Integer::div_ceil(&(stop - start), &step).max(0);
        span.is_defined().then_some(())?;
        if step == 1 {
            return Some(Span { start: span.start + start as u32, len: count as u32 });
        }
        chosen.extend((0..count).map(|index| span.start + (start + index * step) as u32));
        Some(Span::new(chosen.len() - count as usize, chosen.len()))
    };
    let cuts = spans.iter().enumerate().map(|(row, span)| cut(row, span).unwrap_or(Span::UNDEFINED)).collect();
    *spent += 12 * spans.len() + 3 * chosen.len();
    Some(Column::Lists(cuts, if step == 1 { Arc::clone(items) } else { Arc::new(items.select(&chosen)) }))
}

pub fn valuation(mut n: i64, base: i64) -> i64 {
    let mut count = 0;
    while n != 0 && n % base == 0 {
        (n, count) = (n / base, count + 1);
    }
    count
}
