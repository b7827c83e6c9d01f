//! Steps from a list to one value.

use mexlab_model::law::{Binary, Expr, Fold, Source};
use num_integer::Integer;

use super::super::column::{A, a};
use super::{I, descending, len, sorted, starting, total};

pub struct Reduction {
    pub cost: u32,
    /// The first letters that suit it as a name in a law.
    pub group: &'static str,
    pub words: &'static str,
    pub apply: fn(&[i32]) -> i32,
    pub expr: fn(Expr) -> Expr,
}

const fn reduction(
    (cost, group, words): (u32, &'static str, &'static str),
    apply: fn(&[i32]) -> i32,
    expr: fn(Expr) -> Expr,
) -> Reduction {
    Reduction { cost, group, words, apply, expr }
}

/// The length comes first, and is the only one that suits a string.
pub const REDUCTIONS: &[Reduction] = &[
    reduction((1, "n", "the length of #L"), |s| s.len() as i32, len),
    reduction((1, "most", "the largest of #L"), |s| s.iter().copied().max().unwrap_or(0), |l| l.fold(Fold::Max)),
    reduction((1, "least", "the least of #L"), |s| s.iter().copied().min().unwrap_or(0), |l| l.fold(Fold::Min)),
    reduction((1, "total", "the sum of #L"), |s| total(s.iter()), |l| l.fold(Fold::Sum)),
    reduction((1, "x", "the xor of #L"), |s| s.iter().fold(0, |x, y| x ^ y), |l| l.fold(Fold::Xor)),
    reduction((3, "lead", "the alternating sum of #L"), alternating_sum, alternating),
    reduction(
        (3, "lead", "the alternating sum of #L, largest first"),
        |s| {
            let s = sorted(s);
            total(s.iter().rev().step_by(2)).wrapping_sub(total(s.iter().rev().skip(1).step_by(2)))
        },
        |l| alternating(descending(l)),
    ),
    reduction(
        (3, "total", "the sum of the 1st, 3rd, ... largest of #L"),
        |s| total(sorted(s).iter().rev().step_by(2)),
        |l| descending(l).slice(None, None, 2).fold(Fold::Sum),
    ),
    reduction(
        (3, "g", "the greatest common divisor of #L"),
        |s| s.iter().fold(0, |g: u32, x| if g == 1 { 1 } else { g.gcd(&x.unsigned_abs()) }) as i32,
        |l| l.fold(Fold::Gcd),
    ),
    reduction((4, "bits", "the bitwise or of #L"), |s| s.iter().fold(0, |x, y| x | y), |l| l.fold(Fold::BitOr)),
    reduction((3, "mex", "the least number from 0 up that is not in #L"), |s| missing(s, 0), |l| least_missing(l, 0)),
    reduction((4, "mex", "the least number from 1 up that is not in #L"), |s| missing(s, 1), |l| least_missing(l, 1)),
    reduction(
        (3, "side", "the largest h such that h items of #L are at least h"),
        |s| sorted(s).iter().rev().zip(0..).filter(|&(&item, index)| item > index).count() as i32,
        |l| {
            let source = Source::Enumerate(I.into(), A.into(), descending(l));
            a().binary(Binary::Gt, Expr::var(I)).each(source, None).fold(Fold::Sum)
        },
    ),
];

fn alternating_sum(items: &[i32]) -> i32 {
    items.iter().rev().fold(0, |rest, item| item.wrapping_sub(rest))
}

fn alternating(list: Expr) -> Expr {
    list.clone().slice(None, None, 2).fold(Fold::Sum) - starting(list, 1, 2).fold(Fold::Sum)
}

fn missing(items: &[i32], mut candidate: i32) -> i32 {
    while items.contains(&candidate) {
        candidate += 1;
    }
    candidate
}

fn least_missing(list: Expr, first: i64) -> Expr {
    let candidates = Expr::int(first).binary(Binary::Range, len(list.clone()) + (first + 1));
    let absent = !Expr::var(I).binary(Binary::In, list);
    Expr::var(I).each(Source::Items(I.into(), candidates), Some(absent)).fold(Fold::Min)
}

/// One item of a list.
pub struct Pick {
    pub cost: u32,
    pub group: &'static str,
    pub words: &'static str,
    /// The shortest list that has it.
    pub needs: usize,
    /// Both take the length.
    pub index: fn(usize) -> usize,
    pub expr: fn(Expr) -> Expr,
}

const fn pick(
    (cost, group, words): (u32, &'static str, &'static str),
    needs: usize,
    index: fn(usize) -> usize,
    expr: fn(Expr) -> Expr,
) -> Pick {
    Pick { cost, group, words, needs, index, expr }
}

pub const PICKS: &[Pick] = &[
    pick((2, "end", "the first of #L"), 1, |_| 0, |_| 0.into()),
    pick((2, "end", "the last of #L"), 1, |n| n - 1, |_| (-1).into()),
    pick((4, "end", "the second of #L"), 2, |_| 1, |_| 1.into()),
    pick((4, "end", "the last but one of #L"), 2, |n| n - 2, |_| (-2).into()),
    pick((3, "middle", "the middle of #L, or the later of two"), 1, |n| n / 2, |n| n / 2),
    pick((3, "middle", "the middle of #L, or the earlier of two"), 1, |n| (n - 1) / 2, |n| (n - 1) / 2),
    pick((5, "middle", "the last of the first half of #L"), 2, |n| n / 2 - 1, |n| n / 2 - 1),
    pick((5, "middle", "the first of the last half of #L"), 2, |n| n.div_ceil(2), |n| (n + 1) / 2),
];
