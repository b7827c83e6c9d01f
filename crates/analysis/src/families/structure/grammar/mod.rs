//! The steps from which features are invented. Each has a cost, a fast evaluation, an expression and words.
//!
//! In words, `#L` stands for the list that the step reads and `#K` for a value that it compares with.
//! Steps with the same `group` are alternatives, such as the two ends or two symbols: features that
//! differ only in such steps are akin, and are cheap to compare with each other.

mod items;
mod reductions;
mod views;

pub use items::{Anchor, Formula, anchored, combinations, maps, tests};
pub use reductions::{PICKS, REDUCTIONS};
pub use views::{CUTS, PAIRINGS, Symbols, VIEWS, from_each_before, helpers};

use mexlab_model::law::{Binary, Expr, Source, Unary};

use super::column::A;

/// A chain that takes two steps of one stage pays extra for the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Order = 1,
    Select = 2,
    Reshape = 4,
    Map = 8,
}

/// The name of an index in a comprehension.
pub const I: &str = "$i";

pub fn len(list: Expr) -> Expr {
    list.unary(Unary::Len)
}

pub fn at(list: Expr, index: impl Into<Expr>) -> Expr {
    list.binary(Binary::Index, index)
}

/// `[item for a in list]`
pub fn over(list: Expr, item: Expr) -> Expr {
    item.each(Source::Items(A.into(), list), None)
}

pub fn reversed(list: Expr) -> Expr {
    list.slice(None, None, -1)
}

fn descending(list: Expr) -> Expr {
    reversed(list.unary(Unary::Sorted))
}

fn starting(list: Expr, start: impl Into<Expr>, step: i64) -> Expr {
    list.slice(Some(start.into()), None, step)
}

fn before(list: Expr, stop: impl Into<Expr>) -> Expr {
    list.slice(None, Some(stop.into()), 1)
}

fn sorted(items: &[i32]) -> Vec<i32> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

fn total<'a>(items: impl Iterator<Item = &'a i32>) -> i32 {
    items.fold(0, |sum, &item| sum.wrapping_add(item))
}
