//! Where the rows go on beyond the table.
//!
//! The rules say nothing of which positions a law must cover; only the rows do. So a probe is either a
//! row of a larger size, or has all that the rows have in common and passes no bound that they keep to.

use std::sync::Arc;

use mexlab_model::{ColumnData, Table, Value};

use super::strides::{Stride, strides};
use super::{Domain, Oracle, Position, Ranked};

/// So many rows are drawn from each larger size, within so many milliseconds for all.
const LARGER_ROWS: usize = 1_500;
const LISTING: f64 = 40.0;
/// A table of one size borrows its outline from one that is grown to so many rows.
const OUTLINE_ROWS: usize = 1 << 14;
/// The measures of a table are taken on about so many rows, unless they are plain integers.
const MEASURED_ROWS: usize = 20_000;

/// One direction in which positions can be large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Value(usize),
    Length(usize),
    LargestItem(usize),
}

impl Measure {
    pub fn part(self) -> usize {
        let (Measure::Value(part) | Measure::Length(part) | Measure::LargestItem(part)) = self;
        part
    }

    pub fn of(self, cell: &Value) -> Option<i64> {
        fn largest(value: &Value) -> Option<i64> {
            value.as_tuple().map_or_else(|| value.to_i64(), |items| items.iter().filter_map(largest).max())
        }
        match self {
            Measure::Value(_) => cell.to_i64(),
            Measure::Length(_) => cell.as_str().map(str::len).or(cell.as_tuple().map(<[_]>::len)).map(|n| n as i64),
            Measure::LargestItem(_) => largest(cell),
        }
    }

    pub fn name(self, table: &Table) -> String {
        let name = &table.columns[self.part()].name;
        match self {
            Measure::Value(_) => name.clone(),
            Measure::Length(_) => format!("len({name})"),
            Measure::LargestItem(_) => format!("max({name})"),
        }
    }
}

/// The values that a measure takes in the table.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub measure: Measure,
    pub least: i64,
    pub most: i64,
    /// Whether larger sizes leave `most` as it is.
    pub is_bounded: bool,
}

impl Extent {
    pub fn holds(&self, position: &[Value]) -> bool {
        self.measure.of(&position[self.measure.part()]).is_none_or(|value| value <= self.most)
    }
}

pub struct Frontier {
    /// Whether the rows come from rules, so that positions beyond them can be solved.
    pub has_rules: bool,
    pub extents: Vec<Extent>,
    pub strides: Vec<Stride>,
    /// Rows of larger sizes that the table lacks.
    pub larger: Vec<Position>,
    domain: Domain,
}

impl Frontier {
    pub fn of(oracle: &Oracle) -> Frontier {
        let mut work = oracle.work_to_refute(LISTING);
        let outline = match oracle.ranked.table.sizes.is_empty() {
            true => oracle.evidence.outline(work.budget(1.0, OUTLINE_ROWS)).map(|table| Arc::new(Ranked::new(table))),
            false => None,
        };
        let ranked = outline.as_ref().unwrap_or(&oracle.ranked);
        let size = ranked.table.sizes.iter().max().copied();
        let mut larger = Vec::new();
        let mut is_listed = false;
        for size in size.into_iter().flat_map(|size| [size + 1, size + 2 + size / 4, 2 * size + 3]) {
            let budget = work.budget(0.5, 1 << 22);
            let Some((rows, _)) = oracle.evidence.sample(size, LARGER_ROWS, budget) else { break };
            work.spend(budget.work as usize / 2);
            is_listed = true;
            larger.extend(rows.into_iter().filter(|row| !oracle.ranked.contains(row)));
        }
        let mut extents = extents(&ranked.table);
        let strides = strides(ranked, &extents);
        let is_one_size = ranked.table.sizes.iter().min().copied() == size;
        for extent in &mut extents {
            extent.is_bounded =
                (extent.is_bounded || is_one_size && is_listed) && larger.iter().all(|row| extent.holds(row));
        }
        Frontier { has_rules: size.is_some(), extents, strides, larger, domain: Domain::of(&ranked.table) }
    }

    /// Whether the items of this tuple can grow by themselves.
    pub fn raises(&self, part: usize) -> bool {
        self.strides.iter().any(|stride| matches!(stride, Stride::Raise { part: own, .. } if *own == part))
    }

    /// Whether a law of the rows should hold at this position.
    pub fn admits(&self, position: &[Value]) -> bool {
        self.domain.admits(position) && self.extents.iter().all(|extent| !extent.is_bounded || extent.holds(position))
    }
}

/// A measure is bounded if it was at its largest when the table had half its size.
fn extents(table: &Table) -> Vec<Extent> {
    let largest_size = table.sizes.iter().max().copied().unwrap_or(0);
    let mut extents = Vec::new();
    for (part, column) in table.inputs().enumerate() {
        let (measures, step) = match &column.data {
            ColumnData::Int(_) => (vec![Measure::Value(part)], 1),
            ColumnData::Bool(_) => continue,
            ColumnData::Values(_) => {
                (vec![Measure::Length(part), Measure::LargestItem(part)], (table.len() / MEASURED_ROWS) | 1)
            }
        };
        for measure in measures {
            let rows = (0..table.len()).step_by(step).chain(0..table.len().min(step * 64));
            let (mut least, mut most, mut early) = (i64::MAX, i64::MIN, None);
            for (row, value) in rows.filter_map(|row| Some((row, measure.of(&column.data.get(row))?))) {
                (least, most) = (least.min(value), most.max(value));
                if table.sizes.get(row).is_some_and(|size| 2 * size <= largest_size) {
                    early = early.max(Some(value));
                }
            }
            extents.extend((least <= most).then_some(Extent { measure, least, most, is_bounded: early == Some(most) }));
        }
    }
    extents
}
