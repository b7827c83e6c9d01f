//! Which columns tell the rows apart.

use std::cmp::Ordering;

use mexlab_model::ColumnData;
use rustc_hash::{FxHashMap, FxHashSet};

/// The first column in which two rows differ, and how.
#[inline]
pub fn difference(columns: &[&ColumnData], a: usize, b: usize) -> Option<(usize, Ordering)> {
    let order = |column: &&ColumnData| match column {
        ColumnData::Int(cells) => cells[a].cmp(&cells[b]),
        ColumnData::Bool(cells) => cells[a].cmp(&cells[b]),
        ColumnData::Values(cells) => cells[a].cmp(&cells[b]),
    };
    columns.iter().map(order).enumerate().find(|(_, order)| order.is_ne())
}

/// The rows in ascending order, equal ones as they came.
pub fn sorted(columns: &[&ColumnData]) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..columns.first().map_or(0, |column| column.len())).collect();
    rows.sort_by(|&a, &b| difference(columns, a, b).map_or(Ordering::Equal, |(_, order)| order));
    rows
}

/// How many leading columns it takes to determine the rest.
pub fn shortest(columns: &[&ColumnData]) -> usize {
    let rows = sorted(columns);
    rows.windows(2).filter_map(|pair| difference(columns, pair[0], pair[1])).map(|(at, _)| at + 1).max().unwrap_or(0)
}

pub fn is_constant(column: &ColumnData) -> bool {
    (1..column.len()).all(|row| difference(&[column], 0, row).is_none())
}

/// How many rows have the position of another, and yet differ from it in one of the `others`.
pub fn clashes(position: &[&ColumnData], others: &[&ColumnData]) -> usize {
    let clash = |pair: &&[usize]| {
        difference(position, pair[0], pair[1]).is_none() && difference(others, pair[0], pair[1]).is_some()
    };
    sorted(position).windows(2).filter(clash).count()
}

/// Whether the fewest leading columns that tell the rows apart run through a loop.
pub fn starts_with_loop(columns: &[&ColumnData]) -> bool {
    is_loop(&columns[..shortest(columns)])
}

/// Whether the rows, in any order, are what nested loops would run through. Lists of the
/// positions that lose are not, which is all that tells them from inputs with a result.
pub fn is_loop(columns: &[&ColumnData]) -> bool {
    let Some((ColumnData::Int(last), outer)) = columns.split_last() else { return true };
    let mut rows = sorted(columns);
    rows.dedup_by(|a, b| difference(columns, *a, *b).is_none());
    let distinct = |column: &&ColumnData| rows.iter().map(|&row| column.get(row)).collect::<FxHashSet<_>>().len();
    let inner = rows.windows(2).filter(|pair| difference(outer, pair[0], pair[1]).is_none());
    let mut steps = FxHashMap::<i64, usize>::default();
    let (mut pairs, mut doubling) = (0, 0);
    for pair in inner {
        let (low, high) = (last[pair[0]], last[pair[1]]);
        *steps.entry(high.wrapping_sub(low)).or_default() += 1;
        doubling += usize::from(low.checked_mul(2) == Some(high) || low.checked_mul(10) == Some(high));
        pairs += 1;
    }
    let usual = steps.values().copied().max().unwrap_or(0).max(doubling);
    let stepping = 10 * usual + 10 >= 9 * pairs.max(12) || usual == pairs;
    (stepping && 3 * pairs + 1 >= rows.len())
        || (columns.len() > 1
            && columns.iter().map(distinct).fold(1, usize::saturating_mul) == rows.len()
            && distinct(&columns[0]) > 1)
}
