//! A table with its rows ranked from the smallest position to the largest.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use mexlab_model::law::{Law, Type};
use mexlab_model::{Column, ColumnData, Table, Value, describe_position};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::problem::{evaluation_work, is_too_slow};

/// An input with fewer values than this is a kind of position, and says nothing about its size.
const FEWEST_SIZES: f64 = 6.0;
const CHUNK: usize = 2048;

pub struct Ranked {
    pub table: Arc<Table>,
    /// The row of each rank.
    order: Vec<u32>,
    positions: OnceLock<FxHashSet<u64>>,
}

impl Ranked {
    pub fn new(table: Arc<Table>) -> Ranked {
        let mut extent = vec![0f32; table.len()];
        for column in table.inputs() {
            let sizes: Vec<f64> = (0..table.len()).map(|row| magnitude(&column.data.get(row))).collect();
            let (least, most) = sizes.iter().fold((f64::MAX, 0f64), |(a, b), &x| (a.min(x), b.max(x)));
            if most - least >= FEWEST_SIZES - 1.0 {
                for (extent, size) in extent.iter_mut().zip(sizes) {
                    *extent = extent.max(((size - least) / (most - least)) as f32);
                }
            }
        }
        let key = |row: usize| (table.sizes.get(row).copied().unwrap_or(0), extent[row].to_bits(), row as u32);
        let mut keys: Vec<_> = (0..table.len()).map(key).collect();
        keys.par_sort_unstable();
        Ranked { order: keys.into_iter().map(|(.., row)| row).collect(), table, positions: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn row(&self, rank: usize) -> usize {
        self.order[rank] as usize
    }

    pub fn position(&self, rank: usize) -> Vec<Value> {
        self.table.position(self.row(rank))
    }

    pub fn describe(&self, position: &[Value]) -> String {
        let names: Vec<_> = self.table.inputs().map(|column| &column.name).collect();
        describe_position(&names, position)
    }

    pub fn contains(&self, position: &[Value]) -> bool {
        let all = || {
            let inputs: Vec<&Column> = self.table.inputs().collect();
            (0..self.len()).map(|row| fingerprint(inputs.iter().map(|column| column.data.get(row)))).collect()
        };
        self.positions.get_or_init(all).contains(&fingerprint(position.iter().cloned()))
    }

    /// How many of the smallest rows to fit: at most `most`, leaving enough unseen, and whole sizes if they come near.
    pub fn rows_to_fit(&self, most: usize, share: f64) -> usize {
        let count = most.min((self.len() as f64 * share).ceil() as usize).min(self.len());
        let size = |rank: usize| self.table.sizes.get(self.row(rank));
        if count == self.len() || self.is_sequence() {
            return count;
        }
        let whole = (0..count).rfind(|&rank| size(rank) != size(count)).map_or(0, |rank| rank + 1);
        if whole * 2 >= count { whole } else { count }
    }

    /// Whether its one input is an integer.
    pub fn is_sequence(&self) -> bool {
        self.table.inputs().count() == 1 && matches!(self.table.columns[0].data, ColumnData::Int(_))
    }

    /// The columns that a law of the table reads, in the order of its parameters, and then its target.
    fn columns(&self, law: &Law) -> Vec<&ColumnData> {
        let names = law.main.parameters.iter().map(|(name, _)| &**name).chain([law.target.as_str()]);
        names.filter_map(|name| self.table.find(name)).map(|column| &column.data).collect()
    }

    pub fn arguments(&self, law: &Law, rank: usize) -> Vec<Value> {
        let columns = self.columns(law);
        columns[..columns.len() - 1].iter().map(|column| column.get(self.row(rank))).collect()
    }

    /// The first of these ranks, at most `most`, at which the law is wrong, undefined or far too slow.
    pub fn mistakes_among(&self, law: &Law, ranks: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        self.mistakes_within(u64::MAX, law, ranks, most)
    }

    /// The same, where a row that takes more than so many steps counts as wrong.
    pub fn mistakes_within(
        &self,
        steps: u64,
        law: &Law,
        ranks: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<usize> {
        let columns = self.columns(law);
        let (parameters, target) = (&columns[..columns.len() - 1], columns[columns.len() - 1]);
        let mut evaluator = law.evaluator().within(steps);
        let mut arguments = Vec::new();
        let is_wrong = |&(seen, rank): &(usize, usize)| {
            let row = self.row(rank);
            arguments.clear();
            arguments.extend(parameters.iter().map(|column| column.get(row)));
            is_too_slow(evaluator.steps(), seen) || evaluator.eval(&arguments) != Some(target.get(row))
        };
        ranks.enumerate().filter(is_wrong).map(|(_, rank)| rank).take(most).collect()
    }

    /// The same for a long range, on all cores.
    pub fn mistakes(&self, law: &Law, ranks: Range<usize>, most: usize) -> Vec<usize> {
        let mut wrong = Vec::new();
        let (mut start, mut chunks) = (ranks.start, 1);
        while start < ranks.end && wrong.len() < most {
            let chunk = |index: usize| start + index * CHUNK..ranks.end.min(start + (index + 1) * CHUNK);
            let found: Vec<_> = (0..chunks).into_par_iter().map(|i| self.mistakes_among(law, chunk(i), most)).collect();
            wrong.extend(found.into_iter().flatten());
            start += chunks * CHUNK;
            chunks = (chunks * 2).min(32);
        }
        wrong.truncate(most);
        wrong
    }

    /// The work of evaluating the law on one of the larger rows.
    pub fn work_per_row(&self, law: &Law) -> usize {
        let mut evaluator = law.evaluator();
        let ranks = (self.len() / 2..self.len()).step_by((self.len() / 32) | 1);
        let rows = ranks.take_while(|&rank| evaluator.eval(&self.arguments(law, rank)).is_some()).count().max(1);
        evaluation_work(law, rows, evaluator.steps()) / rows
    }

    pub fn holds(&self, law: &Law) -> bool {
        self.mistakes(law, 0..self.len(), 1).is_empty()
    }
}

pub fn kind(data: &ColumnData) -> Type {
    match data {
        ColumnData::Int(_) => Type::Int,
        ColumnData::Bool(_) => Type::Bool,
        ColumnData::Values(cells) => Type::of(cells),
    }
}

/// About how large a part of a position is.
pub fn magnitude(value: &Value) -> f64 {
    match value {
        Value::Int(n) => n.to_f64().abs().min(1e300),
        Value::Bool(_) | Value::Fraction(_) => 0.0,
        Value::Str(text) => text.len() as f64,
        Value::Tuple(items) => items.iter().map(|item| 1.0 + magnitude(item)).sum(),
    }
}

fn fingerprint(position: impl Iterator<Item = Value>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    position.for_each(|part| part.hash(&mut hasher));
    hasher.finish()
}
