//! Methods that use the form of the rules to look at far fewer moves than there are, or at many at once.
//!
//! The parameters that no move changes cut the box into slices, which are filled independently. A
//! method leaves a cell unsolved wherever it is not sure: at a fault, an overflow, or a move that
//! leaves the box. So its choice of box and order needs only to be good, never to be right.

mod formula;
mod lines;
mod offsets;
mod rereading;
mod splits;
mod straight;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mexlab_form::{Bounds, Cond, Family, Fault, Form, Term, Var};
use mexlab_model::Play;
use rayon::prelude::*;

use self::lines::{Lines, Order};
use self::offsets::Offsets;
pub use self::rereading::Reader;
pub(crate) use self::rereading::Rereading;
use self::splits::Splits;
use self::straight::{Straight, straighten};
use crate::halt::Attempt;
use crate::meter::Meter;
use crate::storage::{Node, Nodes, Point, Shape};

/// No method solves a cell with less work than this.
pub(crate) const LEAST_WORK_PER_CELL: u64 = 8;

/// What all methods need of the rules beside the moves.
struct Frame {
    /// The parameters that some move changes.
    moving: Vec<usize>,
    is_nimber: bool,
    is_scoring: bool,
    /// Where running `moves` would raise an error.
    faults: Cond,
    /// The value of a position with no move, and where asking for it would raise an error.
    at_end: Term,
    end_faults: Cond,
}

enum Method {
    Lines(Lines),
    Offsets(Offsets),
    Splits(Splits),
}

pub(crate) struct Plan {
    frame: Frame,
    method: Method,
}

impl Plan {
    pub fn first_copied(&self) -> Option<usize> {
        let Method::Splits(splits) = &self.method else { return None };
        Some(splits.first_copied.load(std::sync::atomic::Ordering::Relaxed)).filter(|&heap| heap < usize::MAX)
    }

    pub fn of(form: &Form) -> Option<Plan> {
        let is_kept = |axis: usize| {
            let mut components = form.moves.iter().flat_map(|family| &family.components);
            components.all(|component| component[axis].as_var() == Some(Var(axis as u32)))
        };
        let frame = Frame {
            moving: (0..form.parameters.len()).filter(|&axis| !is_kept(axis)).collect(),
            is_nimber: form.play == Play::Normal && form.ending.is_none(),
            is_scoring: form.play == Play::Scoring,
            faults: somewhere(&form.faults)?,
            at_end: match (&form.ending, form.play) {
                (Some(ending), Play::Scoring) => ending.clone(),
                (Some(ending), _) => &ending.above(0).indicator() - ending.below(0).indicator(),
                (None, play) => i64::from(play == Play::Misere).into(),
            },
            end_faults: somewhere(&form.ending_faults)?,
        };
        // Only nimbers add up over components.
        if !frame.is_nimber && form.moves.iter().any(|family| family.components.len() != 1) {
            return None;
        }
        let by_runs = straighten(&form.moves).and_then(|runs| {
            let splits = || Splits::of(&frame, &runs, || form.octal()).map(Method::Splits);
            let lines = || Lines::of(&frame, &runs).map(Method::Lines);
            let is_short = |run: &Straight| run.count.bounds(&|_| Bounds::default()).at_most(Splits::LONGEST_OTHER_RUN);
            match runs.iter().filter(|run| run.is_line()).all(is_short) {
                true => splits().or_else(lines),
                false => lines().or_else(splits),
            }
        });
        let method = by_runs.or_else(|| Offsets::of(&frame, &form.moves).map(Method::Offsets))?;
        Some(Plan { frame, method })
    }

    /// The memory that the method needs beside the box.
    pub fn bytes_per_cell(&self) -> u64 {
        match self.method {
            Method::Lines(_) => 4,
            Method::Offsets(_) => 8,
            Method::Splits(_) => 24,
        }
    }

    /// How to reach the positions within these bounds, of which some are given.
    pub fn sweep(&self, bounds: &[(i64, i64)], points: Vec<Point>, most_cells: usize) -> Option<Sweep<'_>> {
        let mut bounds = bounds.to_vec();
        self.frame.moving.iter().for_each(|&axis| bounds[axis].0 = bounds[axis].0.min(0));
        let order = match &self.method {
            Method::Lines(lines) => lines.survey(&self.frame, &mut bounds, points)?,
            Method::Splits(_) if bounds[self.frame.moving[0]].0 < 0 => return None,
            Method::Splits(_) | Method::Offsets(_) => Order::new(),
        };
        let shape = Shape::spanning(bounds).filter(|shape| shape.volume() <= most_cells)?;
        Some(Sweep { plan: self, shape, order })
    }
}

/// The positions at which one of the faults applies.
fn somewhere(faults: &[Fault]) -> Option<Cond> {
    let family = |fault: &Fault| {
        let Fault { binders, guard, line, .. } = fault.clone();
        Family { binders, guard, gain: 0.into(), components: Vec::new(), line }
    };
    let runs = straighten(&faults.iter().map(family).collect::<Vec<_>>())?;
    Some(Cond::any_of(runs.iter().map(|run| run.count.above(0))))
}

pub(crate) struct Sweep<'a> {
    plan: &'a Plan,
    pub shape: Shape,
    order: Order,
}

impl Sweep<'_> {
    pub fn method(&self) -> &'static str {
        match &self.plan.method {
            Method::Lines(lines) => lines.name(&self.plan.frame),
            Method::Offsets(_) => "fixed offsets: blocks of heaps at once",
            Method::Splits(_) => "splits: the rare-value (sparse space) method, on blocks of heaps",
        }
    }

    /// Solves what it can of the box, and keeps what is solved already.
    pub fn fill(&self, nodes: &Nodes, meter: &Meter) -> Attempt<()> {
        let frame = &self.plan.frame;
        match &self.plan.method {
            Method::Lines(lines) => {
                let layout = lines.lay_out(frame, &self.shape, &self.order);
                self.each_slice(nodes, meter, &|slice| layout.fill(slice))
            }
            Method::Offsets(offsets) => self.each_slice(nodes, meter, &|slice| offsets.fill(slice)),
            Method::Splits(splits) => self.each_slice(nodes, meter, &|slice| splits.fill(slice)),
        }
    }

    fn each_slice(&self, nodes: &Nodes, meter: &Meter, fill: &(dyn Fn(&Slice) -> Attempt<()> + Sync)) -> Attempt<()> {
        let frame = &self.plan.frame;
        let corner = |(axis, (low, high))| (low, if frame.moving.contains(&axis) { low } else { high });
        let corners = Shape::spanning(self.shape.bounds().enumerate().map(corner)).expect("it is within the box");
        let (count, done) = (corners.volume(), AtomicUsize::new(0));
        let fill_one = |index: usize| {
            let corner = corners.point(index);
            let first = self.shape.cell(&corner).expect("it is within the box");
            fill(&Slice { frame, nodes, meter, corner, first, is_whole: count == 1 })?;
            meter.report(done.fetch_add(1, Relaxed) + 1, count);
            Ok(())
        };
        if count > 1 && meter.shares(self.shape.volume() as u64 * LEAST_WORK_PER_CELL) {
            (0..count).into_par_iter().try_for_each(fill_one)
        } else {
            (0..count).try_for_each(fill_one)
        }
    }
}

/// The cells that share the parameters which no move changes.
struct Slice<'a> {
    frame: &'a Frame,
    nodes: &'a Nodes,
    meter: &'a Meter<'a>,
    /// Its least position, and that position's cell.
    corner: Point,
    first: usize,
    is_whole: bool,
}

impl Slice<'_> {
    /// Accounts for work after which `done` of the slice's `cells` are behind.
    fn spend(&self, work: u64, done: usize, cells: usize) -> Attempt<()> {
        if self.is_whole {
            self.meter.report(done, cells);
        }
        Ok(self.meter.spend(work)?)
    }

    /// The slice as a row of heaps, where one parameter moves.
    fn heaps(&self) -> Heaps {
        let axis = self.frame.moving[0];
        let (stride, along) = (self.nodes.shape.stride(axis), self.nodes.shape.axes()[axis]);
        Heaps { var: Var(axis as u32), low: along.low, len: along.length as usize, first: self.first, stride }
    }
}

/// Heaps are numbered from 0, which is the heap of size `low`.
#[derive(Clone, Copy)]
struct Heaps {
    var: Var,
    low: i64,
    len: usize,
    first: usize,
    stride: usize,
}

impl Heaps {
    #[inline]
    fn node(self, heap: usize) -> Node {
        (self.first + heap * self.stride) as Node
    }
}
