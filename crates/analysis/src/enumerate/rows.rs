//! A problem's rows as columns, and the few of them on which features are computed.

use std::hash::Hash;
use std::sync::Arc;

use mexlab_model::Work;
use mexlab_model::law::{Law, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::columns::{self, Column, fingerprint};
use crate::problem::{Cells, Problem};

/// More rows make every feature dearer, and fewer let chance laws through.
const SAMPLE: usize = 384;
const FEWEST_SAMPLED: usize = 8;
/// Sampled rows stay below these, so that their features fit the narrow arithmetic of the search.
const LARGEST_NUMBER: u64 = 1 << 15;
const LONGEST_LIST: usize = 48;
/// So many of the last rows, where the counterexamples are, always belong to the sample.
const LATEST: usize = 24;
/// A law is tested on so many interleaved parts of the rows, until it has this many mistakes.
const PARTS: usize = 7;
const ENOUGH_MISTAKES: usize = 24;

#[derive(Clone)]
pub struct Rows {
    /// One for each of the problem's variables.
    pub columns: Vec<Column>,
    pub target: Arc<[i64]>,
}

impl Rows {
    /// `None` unless every number is a machine integer or a boolean, at least in type.
    pub fn of(problem: &Problem, work: &mut Work) -> Option<Rows> {
        let target = Arc::clone(problem.target.small()?);
        problem.variables().all(|variable| innermost(&variable.kind) != Type::Fraction).then_some(())?;
        let columns = problem.variables().map(|variable| match &variable.cells {
            Cells::Small(cells) => Column::Numbers(Arc::clone(cells)),
            Cells::Values(cells) => Column::of(cells, &variable.kind),
        });
        let columns: Vec<Column> = columns.collect();
        work.spend(columns.iter().filter(|column| column.numbers().is_none()).map(|column| 6 * column.size()).sum());
        Some(Rows { columns, target })
    }

    pub fn len(&self) -> usize {
        self.target.len()
    }

    pub fn select(&self, rows: &[u32]) -> Rows {
        let target = rows.iter().map(|&row| self.target[row as usize]).collect();
        Rows { columns: self.columns.iter().map(|column| column.select(rows)).collect(), target }
    }

    /// What a law of the problem gives on every row.
    pub fn run(&self, law: &Law, work: &mut Work) -> Option<Column> {
        let helpers = Vec::from_iter(law.functions().cloned());
        columns::call(&law.main, &helpers, self.columns.clone(), self.len(), work)
    }

    /// Some rows of many kinds on which the law is wrong, and that a sample may hold.
    pub fn mistakes(&self, law: &Law, work: &mut Work) -> Vec<u32> {
        let mut wrong = Vec::new();
        for part in 0..PARTS {
            let rows = Vec::from_iter((0..self.len() as u32).skip(part).step_by(PARTS));
            let Some(Column::Numbers(values)) = self.select(&rows).run(law, work) else { return rows };
            let is_wrong =
                |&(&row, &value): &(&u32, &i64)| value != self.target[row as usize] && self.shape(row).is_some();
            wrong.extend(rows.iter().zip(&*values).filter(is_wrong).map(|(row, _)| *row));
            // The caller of the method tests the rest.
            if wrong.len() >= ENOUGH_MISTAKES || work.is_out() {
                break;
            }
        }
        wrong.iter().copied().step_by(wrong.len().div_ceil(ENOUGH_MISTAKES).max(1)).collect()
    }

    /// The same for rows of much the same lengths and magnitudes. `None` for a row that is too large to sample.
    fn shape(&self, row: u32) -> Option<u64> {
        let mut shape = Vec::new();
        for column in &self.columns {
            let row = row as usize;
            let lists = match column {
                Column::Numbers(cells) => vec![&cells[row..=row]],
                _ => column.list(row).map(|list| vec![list]).or_else(|| column.nested(row))?,
            };
            let items = || lists.iter().copied().flatten();
            let (length, largest) = (items().count(), items().map(|item| item.unsigned_abs()).max().unwrap_or(0));
            (length <= LONGEST_LIST && largest < LARGEST_NUMBER).then_some(())?;
            shape.extend([length.min(12) as i64, largest.min(3) as i64, i64::from(items().min() == items().max())]);
        }
        (self.target[row as usize].unsigned_abs() < LARGEST_NUMBER << 5).then(|| fingerprint(shape))
    }

    /// Takes `required`, then rows of every shape for each value of the target, since special cases
    /// live in rare shapes, and then rows of any shape.
    pub fn sample(&self, required: &[u32], work: &mut Work) -> Option<Vec<u32>> {
        let count = self.len() as u32;
        let class = |row: u32| self.target[row as usize].clamp(-8, 8);
        let mut random = fastrand::Rng::with_seed(1);
        // The smallest rows, a random spread, and the rarest values.
        let mut pool: Vec<u32> = (0..count).take(SAMPLE).collect();
        pool.extend((0..count).take(3 * SAMPLE).map(|_| random.u32(..count)));
        let mut seen: FxHashMap<i64, usize> = FxHashMap::default();
        pool.extend((0..count).rev().filter(|&row| {
            let times = seen.entry(class(row)).or_default();
            *times += 1;
            *times <= SAMPLE / 4 || random.usize(..*times) < SAMPLE / 8
        }));
        random.shuffle(&mut pool);
        work.spend(8 * count as usize + 100 * pool.len());
        let pool = (0..count).rev().take(LATEST).chain(pool);
        let pool: Vec<(u32, u64)> = pool.filter_map(|row| Some((row, self.shape(row)?))).collect();

        let (mut rows, mut taken) = (Vec::new(), FxHashSet::default());
        let mut take = |candidates: Vec<u32>, up_to: usize| {
            let room = up_to.saturating_sub(rows.len());
            rows.extend(candidates.into_iter().filter(|&row| taken.insert(row)).take(room));
        };
        take(required.iter().rev().copied().filter(|&row| self.shape(row).is_some()).collect(), SAMPLE / 2);
        take(pool.iter().take(LATEST).map(|(row, _)| *row).collect(), SAMPLE);
        let by_shape = in_turns(pool.iter().map(|&(row, shape)| (row, (class(row).signum(), shape))));
        take(by_shape, required.len().min(SAMPLE / 3) + SAMPLE / 3);
        take(in_turns(pool.iter().map(|&(row, _)| (row, class(row)))), 7 * SAMPLE / 8);
        take(pool.iter().map(|(row, _)| *row).collect(), SAMPLE);
        rows.sort_unstable();
        (rows.len() >= FEWEST_SAMPLED).then_some(rows)
    }
}

pub fn innermost(kind: &Type) -> Type {
    if let Type::Seq(item) = kind { innermost(item) } else { kind.clone() }
}

/// The first row of each class, then the second of each, and so on.
fn in_turns<Class: Eq + Hash>(rows: impl Iterator<Item = (u32, Class)>) -> Vec<u32> {
    let mut turns: FxHashMap<Class, usize> = FxHashMap::default();
    let mut ranked: Vec<_> =
        rows.map(|(row, class)| (*turns.entry(class).and_modify(|turn| *turn += 1).or_default(), row)).collect();
    ranked.sort_by_key(|&(turn, _)| turn);
    ranked.into_iter().map(|(_, row)| row).collect()
}
