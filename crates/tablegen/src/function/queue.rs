//! The rows that have been listed, and which of them to try next.
//!
//! Each row has a *guide*: the nearest row of an earlier size. A row waits until its guide is solved, and its
//! cost is then forecast from the guide's and from that of the guide's guide. So a table stops growing
//! in each direction where that direction gets dear.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mexlab_model::{Value, packed};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cost;
use crate::storage::Node;

/// For each part of a row, its absolute value or its length.
type Magnitudes = SmallVec<[u32; 4]>;

/// A forecast is at most this many times the guide's cost, since a jump between two rows may be chance.
const STEEPEST: f64 = 256.0;
/// How many smaller points are looked at in the search for a guide.
const SEARCH_FOR_GUIDE: usize = 12;

pub(super) struct Row {
    pub node: Node,
    /// The first size that had it.
    pub size: u64,
    pub answer: Option<Value>,
    /// The work that it took if it has an answer, or else the forecast.
    pub cost: u64,
    /// With the distance to it.
    pub guide: Option<(usize, u32)>,
    /// The rows that wait for this one, as a linked list.
    first_follower: Option<u32>,
    next_follower: Option<u32>,
}

#[derive(Default)]
pub(super) struct Queue {
    pub rows: Vec<Row>,
    /// The rows that may be tried, the most urgent on top.
    ready: BinaryHeap<Reverse<(u64, usize)>>,
    /// The last row with these magnitudes.
    by_magnitudes: FxHashMap<Magnitudes, usize>,
    /// The largest magnitudes so far.
    extent: Magnitudes,
}

impl Queue {
    /// Takes in the new rows of a size, each with its key.
    pub fn add<'k>(&mut self, size: u64, rows: impl Iterator<Item = (Node, &'k [u8])>) {
        let (first, mut added) = (self.rows.len(), Vec::new());
        for (node, key) in rows {
            let (index, magnitudes) = (self.rows.len(), magnitudes(key));
            let guide = self.nearest(&magnitudes).or(first.checked_sub(1).map(|last| (last, 1)));
            let (first_follower, next_follower) = (None, None);
            self.rows.push(Row { node, size, answer: None, cost: cost::CALL, guide, first_follower, next_follower });
            match guide.filter(|&(guide, _)| self.rows[guide].answer.is_none()) {
                Some((guide, _)) => {
                    self.rows[index].next_follower = self.rows[guide].first_follower.replace(index as u32)
                }
                None => self.offer(index, self.forecast(index)),
            }
            added.push(magnitudes);
        }
        for (index, magnitudes) in (first..).zip(added) {
            self.extent.resize(magnitudes.len(), 0);
            self.extent.iter_mut().zip(&magnitudes).for_each(|(most, &part)| *most = part.max(*most));
            self.by_magnitudes.insert(magnitudes, index);
        }
    }

    /// An earlier row that is no larger in any part, and the distance to it.
    fn nearest(&self, magnitudes: &[u32]) -> Option<(usize, u32)> {
        let mut point: Magnitudes = magnitudes.iter().zip(&self.extent).map(|(&part, &most)| part.min(most)).collect();
        for _ in 0..SEARCH_FOR_GUIDE {
            if let Some(&row) = self.by_magnitudes.get(&point) {
                let distances = magnitudes.iter().zip(&point).map(|(part, near)| part - near);
                return Some((row, distances.fold(0, u32::saturating_add).max(1)));
            }
            let largest = point.iter_mut().max()?;
            *largest = largest.checked_sub(1 + *largest / 32)?;
        }
        None
    }

    /// Cost is taken to grow exponentially with the distance, as it did on the way to the guide.
    fn forecast(&self, row: usize) -> u64 {
        let Some((guide, distance)) = self.rows[row].guide else { return cost::CALL };
        let guide = &self.rows[guide];
        let growth = guide.guide.map_or(1.0, |(before, earlier_distance)| {
            (guide.cost as f64 / self.rows[before].cost as f64).powf(f64::from(distance) / f64::from(earlier_distance))
        });
        (guide.cost as f64 * growth.clamp(1.0, STEEPEST)) as u64
    }

    /// Lets a row be tried. Cheap rows go first, but a far row counts as dearer: otherwise the many rows
    /// along a cheap edge would take the work that the few in the middle need.
    pub fn offer(&mut self, row: usize, forecast: u64) {
        self.rows[row].cost = forecast;
        self.ready.push(Reverse((forecast.saturating_mul(self.rows[row].size + 1), row)));
    }

    /// The most urgent row and its priority, if that is at most `within`. Lower is sooner.
    pub fn pop(&mut self, within: u64) -> Option<(usize, u64)> {
        self.ready.peek().filter(|Reverse((priority, _))| *priority <= within)?;
        self.ready.pop().map(|Reverse((priority, row))| (row, priority))
    }

    pub fn is_idle(&self) -> bool {
        self.ready.is_empty()
    }

    pub fn solve(&mut self, row: usize, answer: Value, cost: u64) {
        (self.rows[row].answer, self.rows[row].cost) = (Some(answer), cost);
        let mut next = self.rows[row].first_follower.take();
        while let Some(follower) = next.map(|follower| follower as usize) {
            self.offer(follower, self.forecast(follower));
            next = self.rows[follower].next_follower;
        }
    }
}

fn magnitudes(mut key: &[u8]) -> Magnitudes {
    let magnitude = |part: Value| match &part {
        Value::Str(text) => text.len() as u64,
        Value::Tuple(items) => items.len() as u64,
        number => number.to_i64().map_or(0, i64::unsigned_abs),
    };
    let parts = std::iter::from_fn(|| packed::take_value(&mut key, false));
    parts.map(|part| u32::try_from(magnitude(part)).unwrap_or(u32::MAX)).collect()
}
