//! Fast paths for rules that have no form as they stand, but have one for the rows at hand.
//!
//! A tuple of piles is so many integers once its length is known, and a loop that finds amounts can be run to
//! its end once the largest heap is. Each kind of row gets a box of its own, from which its values are copied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mexlab_form::{Extent, Form};
use mexlab_model::{Work, packed};
use smallvec::SmallVec;

use super::Plan;
use crate::halt::Attempt;
use crate::meter::Meter;
use crate::rows::Rows;
use crate::storage::{Nodes, Point};

/// Reads the rules for some of their positions.
pub trait Reader: Send + Sync {
    /// See [`Form::within`]. Whatever is tabulated is charged to `work`.
    fn form(&self, extent: Extent<'_>, work: &Work) -> Option<Form>;
}

/// The rows from which it is judged whether reading is worth a try.
const SAMPLES: usize = 16;
/// A search solves a smaller box sooner than the rules are read again: of single heaps, and of tuples.
const LEAST_HEAPS: f64 = 200.0;
const LEAST_CELLS: f64 = 4096.0;
/// Whether there is a fast path at all is tried with numbers up to this, since tables cost work.
const SMALL_NUMBER: i64 = 64;
/// Units of work to sort a row into its kind and to copy its value.
const WORK_PER_ROW: u64 = 60;

/// For each parameter, its length if it is a tuple.
type Lengths = SmallVec<[Option<usize>; 4]>;

pub(crate) struct Rereading {
    reader: Arc<dyn Reader>,
    /// The kinds of row that have no fast path.
    hopeless: Mutex<BTreeSet<Lengths>>,
}

/// The rows of one kind.
struct Kind {
    bounds: Vec<(i64, i64)>,
    /// Some of them, the last included.
    points: Vec<Point>,
    count: usize,
    /// The count at which the next is kept.
    next_kept: usize,
}

impl Rereading {
    pub fn new(reader: Arc<dyn Reader>) -> Rereading {
        Rereading { reader, hopeless: Mutex::default() }
    }

    fn hopeless(&self) -> MutexGuard<'_, BTreeSet<Lengths>> {
        self.hopeless.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Solves what it can of the rows, in boxes of up to `most_cells`. Gives the method if it tried.
    pub fn fill(&self, nodes: &Nodes, rows: &Rows, most_cells: usize, meter: &Meter) -> Attempt<Option<&'static str>> {
        let (mut key, mut lengths, mut point) = (Vec::new(), Lengths::new(), Point::new());
        let mut is_promising = false;
        for sample in
            (1..=SAMPLES).flat_map(|i| rows.range(i * rows.len().saturating_sub(1) / SAMPLES..rows.len()).next())
        {
            if flatten(nodes.key(sample, &mut key), &mut lengths, &mut point).is_some()
                && is_large(&lengths, point.iter().copied())
            {
                is_promising = self.may_have_plan(&lengths, meter)?;
                break;
            }
        }
        if !is_promising {
            return Ok(None);
        }
        let (mut kinds, mut unsolved) = (BTreeMap::<Lengths, Kind>::new(), 0);
        for row in rows.iter().filter(|&row| nodes.value(row).is_none()) {
            unsolved += 1;
            if flatten(nodes.key(row, &mut key), &mut lengths, &mut point).is_some() {
                match kinds.get_mut(&lengths) {
                    Some(kind) => kind.add(&point),
                    None => drop(kinds.insert(lengths.clone(), Kind::of(&point))),
                }
            }
        }
        meter.spend(unsolved * WORK_PER_ROW)?;
        let (mut boxes, mut method) = (BTreeMap::new(), None);
        for (lengths, Kind { bounds, points, .. }) in kinds {
            if !is_large(&lengths, bounds.iter().map(|bounds| bounds.1)) || !self.may_have_plan(&lengths, meter)? {
                continue;
            }
            let largest = bounds.iter().map(|bounds| bounds.1).max().filter(|&largest| largest < most_cells as i64);
            let Some(largest) = largest else { continue };
            let Some(plan) = self.plan(&lengths, largest, meter)? else { continue };
            let Some(sweep) = plan.sweep(&bounds, points, most_cells) else { continue };
            let cells = Nodes::new(nodes.valuation, sweep.shape.clone(), &nodes.memory)?;
            sweep.fill(&cells, meter)?;
            method = Some(sweep.method());
            boxes.insert(lengths, cells);
        }
        for row in rows.iter().take_while(|_| method.is_some()).filter(|&row| nodes.value(row).is_none()) {
            if flatten(nodes.key(row, &mut key), &mut lengths, &mut point).is_some()
                && let Some(cells) = boxes.get(&lengths)
                && let Some(value) = cells.shape.cell(&point).and_then(|cell| cells.value(cell as u32))
            {
                nodes.set(row, value);
            }
        }
        Ok(method)
    }

    fn may_have_plan(&self, lengths: &Lengths, meter: &Meter) -> Attempt<bool> {
        if self.hopeless().contains(lengths) {
            return Ok(false);
        }
        // The trial is not counted, since whether it was made before may depend on other users of the solver.
        let has_plan = self.plan(lengths, SMALL_NUMBER, &meter.apart(u64::MAX))?.is_some();
        if !has_plan {
            self.hopeless().insert(lengths.clone());
        }
        Ok(has_plan)
    }

    fn plan(&self, lengths: &Lengths, largest: i64, meter: &Meter) -> Attempt<Option<Plan>> {
        let form = self.reader.form(Extent { lengths, largest }, meter.work());
        meter.spend(0)?;
        Ok(form.as_ref().and_then(Plan::of))
    }
}

impl Kind {
    fn of(point: &Point) -> Kind {
        Kind {
            bounds: point.iter().map(|&part| (part, part)).collect(),
            points: vec![point.clone(); 2],
            count: 1,
            next_kept: 2,
        }
    }

    fn add(&mut self, point: &Point) {
        self.bounds
            .iter_mut()
            .zip(point)
            .for_each(|((low, high), &part)| (*low, *high) = (part.min(*low), part.max(*high)));
        self.count += 1;
        self.points[0].copy_from_slice(point);
        // The steps grow by a ratio that keeps them off the lines of a box.
        if self.count == self.next_kept {
            self.next_kept += self.next_kept * 3 / 8 + 1;
            self.points.push(point.clone());
        }
    }
}

fn is_large(lengths: &Lengths, highs: impl Iterator<Item = i64>) -> bool {
    let least = if lengths.iter().all(Option::is_none) { LEAST_HEAPS } else { LEAST_CELLS };
    highs.map(|high| high.max(0) as f64 + 1.0).product::<f64>() >= least
}

/// Reads a key whose parameters are integers and short tuples of them.
#[inline]
fn flatten(mut key: &[u8], lengths: &mut Lengths, point: &mut Point) -> Option<()> {
    lengths.clear();
    point.clear();
    while let Some(&tag) = key.first() {
        let mut length = None;
        if tag == packed::TUPLE {
            key = &key[1..];
            length = Some(packed::take_int(&mut key)? as usize);
            length.filter(|length| (1..=Extent::LONGEST_TUPLE).contains(length))?;
        }
        for _ in 0..length.unwrap_or(1) {
            point.push(packed::take_int(&mut key)?);
        }
        lengths.push(length);
    }
    Some(())
}
