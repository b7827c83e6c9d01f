//! Steps from a list to another list, or to a list of pairs.

use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Loop, Source, Type, Unary};

use super::super::column::{A, B, a, b, bit_length};
use super::{I, Stage, at, before, descending, len, over, reversed, sorted, starting, total};

/// What a view does with the characters of a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbols {
    Refuses,
    Keeps,
    /// It gives numbers.
    Counts,
    /// It reads their code points, and gives some of those.
    Encodes,
}

pub struct View {
    pub cost: u32,
    pub stage: Stage,
    pub symbols: Symbols,
    /// Also the name of the list in a law.
    pub group: &'static str,
    pub words: &'static str,
    pub apply: fn(&[i32], &mut Vec<i32>),
    pub expr: fn(Expr) -> Expr,
}

const fn view(
    (cost, stage, symbols): (u32, Stage, Symbols),
    (group, words): (&'static str, &'static str),
    apply: fn(&[i32], &mut Vec<i32>),
    expr: fn(Expr) -> Expr,
) -> View {
    View { cost, stage, symbols, group, words, apply, expr }
}

pub const VIEWS: &[View] = {
    use Stage::{Order, Reshape, Select};
    use Symbols::{Counts, Encodes, Keeps, Refuses};
    &[
        view((2, Order, Refuses), ("up", "#L in ascending order"), ascend, |l| l.unary(Unary::Sorted)),
        view((2, Order, Refuses), ("down", "#L in descending order"), descend, descending),
        view((3, Order, Keeps), ("back", "#L reversed"), |s, out| out.extend(s.iter().rev()), reversed),
        view(
            (2, Select, Keeps),
            ("alternate", "the 1st, 3rd, ... items of #L"),
            |s, out| out.extend(s.iter().step_by(2)),
            |l| l.slice(None, None, 2),
        ),
        view(
            (2, Select, Keeps),
            ("alternate", "the 2nd, 4th, ... items of #L"),
            |s, out| out.extend(s.iter().skip(1).step_by(2)),
            |l| starting(l, 1, 2),
        ),
        view(
            (2, Select, Keeps),
            ("alternate", "the 1st, 3rd, ... items from the end of #L"),
            |s, out| out.extend(s.iter().rev().step_by(2)),
            |l| l.slice(None, None, -2),
        ),
        view(
            (3, Select, Keeps),
            ("alternate", "the 2nd, 4th, ... items from the end of #L"),
            |s, out| out.extend(s.iter().rev().skip(1).step_by(2)),
            |l| starting(l, -2, -2),
        ),
        view(
            (3, Select, Keeps),
            ("rest", "all but the first of #L"),
            |s, out| out.extend(s.iter().skip(1)),
            |l| starting(l, 1, 1),
        ),
        view(
            (3, Select, Keeps),
            ("rest", "all but the last of #L"),
            |s, out| out.extend(&s[..s.len().saturating_sub(1)]),
            |l| before(l, -1),
        ),
        view(
            (4, Select, Keeps),
            ("inner", "all but the ends of #L"),
            |s, out| out.extend(s[..s.len().saturating_sub(1)].iter().skip(1)),
            |l| l.slice(Some(1.into()), Some((-1).into()), 1),
        ),
        view(
            (3, Select, Keeps),
            ("half", "the first half of #L"),
            |s, out| out.extend(&s[..s.len() / 2]),
            |l| before(l.clone(), len(l) / 2),
        ),
        view(
            (3, Select, Keeps),
            ("half", "the second half of #L"),
            |s, out| out.extend(&s[s.len() / 2..]),
            |l| starting(l.clone(), len(l) / 2, 1),
        ),
        view(
            (2, Reshape, Keeps),
            ("values", "the different values in #L"),
            |s, out| out.extend(sorted(s).chunk_by(i32::eq).map(|run| run[0])),
            |l| l.unary(Unary::Distinct),
        ),
        view(
            (2, Reshape, Counts),
            ("counts", "the multiplicities in #L"),
            |s, out| run_lengths(&sorted(s), out),
            |l| over(l.clone().unary(Unary::Distinct), l.binary(Binary::Count, a())),
        ),
        view((2, Reshape, Counts), ("lengths", "the lengths of the runs in #L"), run_lengths, |l| {
            over(l.unary(Unary::Runs), len(a()))
        }),
        view(
            (4, Reshape, Keeps),
            ("heads", "#L with each run cut to one item"),
            |s, out| out.extend(s.chunk_by(i32::eq).map(|run| run[0])),
            |l| over(l.unary(Unary::Runs), at(a(), 0)),
        ),
        view((3, Reshape, Refuses), ("totals", "the running totals of #L"), running_totals, |l| {
            l.unary(Unary::PrefixSums)
        }),
        view(
            (4, Reshape, Refuses),
            ("records", "the running maxima of #L"),
            |s, out| out.extend((1..=s.len()).filter_map(|n| s[..n].iter().max())),
            |l| of_each_prefix(l, Fold::Max),
        ),
        view(
            (4, Reshape, Refuses),
            ("records", "the running minima of #L"),
            |s, out| out.extend((1..=s.len()).filter_map(|n| s[..n].iter().min())),
            |l| of_each_prefix(l, Fold::Min),
        ),
        view(
            (2, Reshape, Refuses),
            ("steps", "the steps from 0 through #L"),
            |s, out| gaps(s, 0, 0, out),
            |l| from_each_before(l, 0, b() - a()),
        ),
        view(
            (3, Reshape, Refuses),
            ("gaps", "the empty places before each of #L, from place 0"),
            |s, out| gaps(s, -1, 1, out),
            |l| from_each_before(l, -1, b() - a() - 1),
        ),
        view(
            (3, Reshape, Refuses),
            ("gaps", "the empty places before each of #L, from place 1"),
            |s, out| gaps(s, 0, 1, out),
            |l| from_each_before(l, 0, b() - a() - 1),
        ),
        view((2, Reshape, Refuses), ("columns", "the column sums of #L written in binary"), bit_columns, |l| {
            let width = l.clone().fold(Fold::Max).unary(Unary::BitLength);
            let ones = over(l, (a() >> Expr::var(I)) & 1).fold(Fold::Sum);
            for_indices(ones, width)
        }),
        view((4, Reshape, Encodes), ("left", "what is left of #L when equal neighbours cancel"), cancel, |l| {
            Expr::call("cancel", [l])
        }),
        view((3, Reshape, Refuses), ("fused", "#L with each peak a <= b >= c fused into a - b + c"), fuse, |l| {
            Expr::call("fuse", [l])
        }),
    ]
};

fn ascend(items: &[i32], out: &mut Vec<i32>) {
    let start = out.len();
    out.extend(items);
    out[start..].sort_unstable();
}

fn descend(items: &[i32], out: &mut Vec<i32>) {
    let start = out.len();
    ascend(items, out);
    out[start..].reverse();
}

fn run_lengths(items: &[i32], out: &mut Vec<i32>) {
    out.extend(items.chunk_by(i32::eq).map(|run| run.len() as i32));
}

fn running_totals(items: &[i32], out: &mut Vec<i32>) {
    let mut total = 0i32;
    out.extend(items.iter().map(|&item| {
        total = total.wrapping_add(item);
        total
    }));
}

/// `[item for i in range(count)]`
fn for_indices(item: Expr, count: Expr) -> Expr {
    item.each(Source::Items(I.into(), Expr::int(0).binary(Binary::Range, count)), None)
}

fn of_each_prefix(list: Expr, fold: Fold) -> Expr {
    for_indices(before(list.clone(), Expr::var(I) + 1).fold(fold), len(list))
}

fn gaps(items: &[i32], mut last: i32, width: i32, out: &mut Vec<i32>) {
    out.extend(items.iter().map(|&item| item.wrapping_sub(std::mem::replace(&mut last, item)).wrapping_sub(width)));
}

/// A formula of each item, `b`, and the one before it, `a`, which at the start is `first`.
pub fn from_each_before(list: Expr, first: i64, item: Expr) -> Expr {
    let earlier = Expr::List(vec![first.into()]).binary(Binary::Concat, list.clone());
    item.each(Source::Zip(A.into(), B.into(), earlier, list), None)
}

fn bit_columns(items: &[i32], out: &mut Vec<i32>) {
    let width = bit_length(items.iter().copied().max().unwrap_or(0));
    out.extend((0..width).map(|bit| items.iter().map(|item| item >> bit & 1).sum::<i32>()));
}

fn cancel(items: &[i32], out: &mut Vec<i32>) {
    let start = out.len();
    for &item in items {
        if out[start..].last() == Some(&item) {
            out.pop();
        } else {
            out.push(item);
        }
    }
}

fn fuse(items: &[i32], out: &mut Vec<i32>) {
    let start = out.len();
    for &(mut item) in items {
        while let [.., low, peak] = out[start..]
            && low <= peak
            && peak >= item
        {
            item = low.wrapping_sub(peak).wrapping_add(item);
            out.truncate(out.len() - 2);
        }
        out.push(item);
    }
}

/// The functions that views call, each after those that it needs.
pub fn helpers() -> [Function; 3] {
    let (stack, x) = (|| Expr::var("stack"), || Expr::var("x"));
    let pushed = || stack().binary(Binary::Concat, Expr::List(vec![x()]));
    let holds = |count: i64| len(stack()).binary(Binary::Ge, count);
    let scan = |name: &str, step: Expr| Function {
        repeat: Some(Loop {
            state: vec![("stack".into(), Expr::List(Vec::new()))],
            driver: Driver::For(Source::Items("x".into(), Expr::var("items"))),
            step: vec![step],
        }),
        ..Function::new(name, vec![("items".into(), Type::integers())], Type::integers(), stack())
    };
    let (low, peak) = (|| at(stack(), -2), || at(stack(), -1));
    let repeats = holds(1).binary(Binary::And, peak().binary(Binary::Eq, x()));
    let is_peak = holds(2).binary(Binary::And, peak().binary(Binary::Ge, low().binary(Binary::Max, x())));
    let push = is_peak.choose(Expr::call("push", [before(stack(), -2), low() - peak() + x()]), pushed());
    [
        scan("cancel", repeats.choose(before(stack(), -1), pushed())),
        Function::new(
            "push",
            vec![("stack".into(), Type::integers()), ("x".into(), Type::Int)],
            Type::integers(),
            push,
        ),
        scan("fuse", Expr::call("push", [stack(), x()])),
    ]
}

/// A view that depends on an integer of the position, `k`.
pub struct Cut {
    pub cost: u32,
    /// Whether it gives items of the list, so that they may be characters.
    pub selects: bool,
    /// The least `k` for which it is defined.
    pub least: i32,
    pub words: &'static str,
    pub apply: fn(&[i32], usize, &mut Vec<i32>),
    pub expr: fn(Expr, Expr) -> Expr,
}

pub const CUTS: &[Cut] = &[
    Cut {
        cost: 2,
        selects: true,
        least: 0,
        words: "the first #K items of #L",
        apply: |s, k, out| out.extend(s.iter().take(k)),
        expr: before,
    },
    Cut {
        cost: 2,
        selects: true,
        least: 0,
        words: "all but the first #K items of #L",
        apply: |s, k, out| out.extend(s.iter().skip(k)),
        expr: |l, k| starting(l, k, 1),
    },
    Cut {
        cost: 2,
        selects: true,
        least: 0,
        words: "the last #K items of #L, from the end",
        apply: |s, k, out| out.extend(s.iter().rev().take(k)),
        expr: |l, k| before(reversed(l), k),
    },
    Cut {
        cost: 3,
        selects: true,
        least: 0,
        words: "all but the last #K items of #L, from the end",
        apply: |s, k, out| out.extend(s.iter().rev().skip(k)),
        expr: |l, k| starting(reversed(l), k, 1),
    },
    Cut {
        cost: 3,
        selects: true,
        least: 0,
        words: "the items of #L after index #K",
        apply: |s, k, out| out.extend(s.iter().skip(k + 1)),
        expr: |l, k| starting(l, k + 1, 1),
    },
    Cut {
        cost: 3,
        selects: true,
        least: 1,
        words: "the items of #L whose place, counted from 1, is a multiple of #K",
        apply: |s, k, out| out.extend(s.iter().skip(k - 1).step_by(k)),
        expr: |l, k| {
            let is_due = ((Expr::var(I) + 1) % k).binary(Binary::Eq, 0);
            a().each(Source::Enumerate(I.into(), A.into(), l), Some(is_due))
        },
    },
    Cut {
        cost: 3,
        selects: false,
        least: 1,
        words: "the sums of #K neighbours in #L",
        apply: |s, k, out| out.extend((k..=s.len()).map(|end| total(s[end - k..end].iter()))),
        expr: |l, k| {
            let window = l.clone().slice(Some(Expr::var(I)), Some(Expr::var(I) + k.clone()), 1);
            for_indices(window.fold(Fold::Sum), len(l) - k + 1)
        },
    },
];

pub struct Pairing {
    pub cost: u32,
    /// Whether both of a pair are items, so that they may be characters.
    pub symbols: bool,
    pub words: &'static str,
    pub apply: fn(&[i32], &mut Vec<(i32, i32)>),
    pub source: fn(Expr) -> Source,
}

fn zip<'a>(left: impl Iterator<Item = &'a i32>, right: impl Iterator<Item = &'a i32>, out: &mut Vec<(i32, i32)>) {
    out.extend(left.copied().zip(right.copied()));
}

fn zipped(left: Expr, right: Expr) -> Source {
    Source::Zip(A.into(), B.into(), left, right)
}

pub const PAIRINGS: &[Pairing] = &[
    Pairing {
        cost: 1,
        symbols: true,
        words: "mirrored pairs of #L",
        apply: |s, out| zip(s[..s.len() / 2].iter(), s.iter().rev(), out),
        source: |l| zipped(before(l.clone(), len(l.clone()) / 2), reversed(l)),
    },
    Pairing {
        cost: 1,
        symbols: true,
        words: "neighbouring pairs of #L",
        apply: |s, out| zip(s.iter(), s.iter().skip(1), out),
        source: |l| zipped(l.clone(), starting(l, 1, 1)),
    },
    Pairing {
        cost: 2,
        symbols: false,
        words: "(index, item) pairs of #L",
        apply: |s, out| out.extend((0..).zip(s.iter().copied())),
        source: |l| Source::Enumerate(A.into(), B.into(), l),
    },
    Pairing {
        cost: 2,
        symbols: true,
        words: "pairs (1st, 2nd), (3rd, 4th), ... of #L",
        apply: |s, out| out.extend(s.chunks_exact(2).map(|pair| (pair[0], pair[1]))),
        source: |l| zipped(l.clone().slice(None, None, 2), starting(l, 1, 2)),
    },
    Pairing {
        cost: 3,
        symbols: true,
        words: "pairs half the length apart in #L",
        apply: |s, out| zip(s.iter(), s[s.len() / 2..].iter(), out),
        source: |l| zipped(l.clone(), starting(l.clone(), len(l) / 2, 1)),
    },
    Pairing {
        cost: 3,
        symbols: true,
        words: "pairs of items of #L",
        apply: |s, out| s.iter().enumerate().for_each(|(i, x)| zip(std::iter::repeat(x), s[i + 1..].iter(), out)),
        source: |l| Source::Pairs(A.into(), B.into(), l),
    },
];
