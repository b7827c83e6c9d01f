//! Moves that form ranges, or lie along rows, columns and diagonals.
//!
//! Each run of moves is a window on a line of cells. Every line remembers its last window and a
//! summary of the values in it, so a position pays only for the cells by which the window moved.

mod best;
mod splits;
mod sweep;
mod tally;
mod window;

use mexlab_form::{Term, Values};
use smallvec::SmallVec;

use self::best::Best;
use self::splits::Pairs;
use self::tally::Tally;
use super::formula::{Formula, Output};
use super::straight::Straight;
use super::{Frame, Slice};
use crate::halt::Attempt;
use crate::storage::{Point, Shape};

/// The moving axes, outermost first, each with 1 if it is swept upwards or -1 if downwards.
pub(super) type Order = SmallVec<[(usize, i64); 4]>;

pub(super) struct Lines {
    runs: Vec<Straight>,
}

impl Lines {
    pub fn of(frame: &Frame, runs: &[Straight]) -> Option<Lines> {
        let is_split = |run: &Straight| match (&run.step[..], &frame.moving[..]) {
            ([a, b], &[axis]) => frame.is_nimber && a[axis] == -b[axis],
            _ => false,
        };
        let suits = runs.iter().all(|run| run.is_line() || run.is_single() || is_split(run));
        (suits && runs.iter().any(Straight::is_line)).then(|| Lines { runs: runs.to_vec() })
    }

    pub fn name(&self, frame: &Frame) -> &'static str {
        match (frame.moving.len(), frame.is_nimber) {
            _ if self.runs.iter().any(|run| !run.is_line() && !run.is_single()) => {
                "ranges: a sliding mex, and a search of the splits for what it leaves"
            }
            (1, true) => "ranges: a sliding mex",
            (1, false) => "ranges: a sliding maximum",
            (_, true) => "lines: a bitset for each row, column and diagonal",
            (_, false) => "lines: a running maximum for each row, column and diagonal",
        }
    }

    /// Follows the farthest moves from some rows. Widens the bounds to hold them, and finds an order
    /// in which they all lead backwards.
    pub fn survey(&self, frame: &Frame, bounds: &mut [(i64, i64)], mut points: Vec<Point>) -> Option<Order> {
        const ROUNDS: usize = 6;
        const MOST_POINTS: usize = 64;
        let ends: Vec<_> = self.runs.iter().flat_map(|run| [run.clone(), run.reversed()]).collect();
        let mut moves: Vec<(Point, Point)> = Vec::new();
        for _ in 0..ROUNDS {
            points.dedup();
            for from in std::mem::take(&mut points) {
                let values = Values::of(from.iter().copied());
                let number = |term: &Term| values.term(term)?.to_i64();
                let components = ends.iter().filter(|run| number(&run.count) > Some(0)).flat_map(|run| &run.start);
                for to in components.filter_map(|component| component.iter().map(number).collect::<Option<Point>>()) {
                    if bounds.iter().zip(&to).any(|((low, high), part)| part < low || part > high) {
                        bounds.iter_mut().zip(&to).for_each(|(b, &part)| *b = (b.0.min(part), b.1.max(part)));
                        points.push(to.clone());
                    }
                    moves.push((from.clone(), to));
                }
            }
            points.drain(..points.len().saturating_sub(MOST_POINTS));
        }
        let mut order = Order::new();
        while order.len() < frame.moving.len() {
            let unused = frame.moving.iter().filter(|&&axis| order.iter().all(|&(used, _)| used != axis));
            let never_leads_on = |&(axis, sense): &(usize, i64)| {
                moves.iter().all(|(from, to)| if sense > 0 { to[axis] <= from[axis] } else { to[axis] >= from[axis] })
            };
            let (axis, sense) = unused.flat_map(|&axis| [(axis, 1), (axis, -1)]).find(never_leads_on)?;
            moves.retain(|(from, to)| from[axis] == to[axis]);
            order.push((axis, sense));
        }
        moves.is_empty().then_some(order)
    }

    pub fn lay_out(&self, frame: &Frame, shape: &Shape, order: &Order) -> Layout {
        let strides: Vec<i64> = (0..shape.axes().len()).map(|axis| shape.stride(axis) as i64).collect();
        // As if the slice were a box of its own.
        let (mut slice_strides, mut slice_cells) = (vec![0; strides.len()], 1);
        for &axis in frame.moving.iter().rev() {
            slice_strides[axis] = slice_cells;
            slice_cells *= shape.axes()[axis].length as i64;
        }
        let index = |point: &[Term], strides: &[i64]| {
            let parts = point.iter().zip(shape.axes()).zip(strides);
            parts.fold(Term::from(0), |index, ((part, axis), &stride)| &index + &(part - axis.low) * stride)
        };
        let distance = |step: &[i64], strides: &[i64]| step.iter().zip(strides).map(|(a, b)| a * b).sum::<i64>();
        let mut formula = Formula::default();
        let (mut singles, mut runs, mut trouble) = (Vec::new(), Vec::new(), formula.cond(&frame.faults));
        let mut pairs = Vec::new();
        for run in &self.runs {
            let (reversed, count) = (run.reversed(), formula.term(&run.count));
            let ends = run.start.iter().chain(&reversed.start);
            let parts = ends.flat_map(|end| frame.moving.iter().map(|&axis| (&end[axis], shape.axes()[axis])));
            let strays = formula.strays(count, parts);
            trouble = formula.either(trouble, strays);
            if run.is_single() {
                let cells = run.start.iter().map(|component| formula.term(&index(component, &strides))).collect();
                singles.push(Single { count, gain: formula.term(&run.gain), cells });
                continue;
            }
            if !run.is_line() {
                let step = distance(&run.step[0], &slice_strides);
                let lows =
                    if step > 0 { [&run.start[0], &reversed.start[1]] } else { [&run.start[1], &reversed.start[0]] };
                let lows = lows.map(|low| formula.term(&index(low, &slice_strides)));
                pairs.push(Pairs { count, lows, step: step.unsigned_abs() as usize });
                continue;
            }
            // Windows mostly move the way the sweep does, so that is made their forward direction.
            let leads_on =
                order.iter().map(|&(axis, sense)| run.step[0][axis] * sense).find(|&step| step != 0) > Some(0);
            let run = if leads_on { run } else { &reversed };
            let step = distance(&run.step[0], &strides);
            runs.push(Run {
                count,
                gain: formula.term(&run.gain),
                gain_step: run.gain_step,
                sense: if step < 0 { -1 } else { 1 },
                step: step.abs().max(1),
                first: formula.term(&index(&run.start[0], &strides)),
                first_in_slice: formula.term(&index(&run.start[0], &slice_strides)),
                lines: distance(&run.step[0], &slice_strides).abs().clamp(1, slice_cells) as u32,
            });
        }
        let (at_end, end_faults) = (formula.term(&frame.at_end), formula.cond(&frame.end_faults));
        Layout { formula, order: order.clone(), singles, runs, pairs, trouble, at_end, end_faults }
    }
}

/// The runs of moves in terms of the cells of one box.
pub(super) struct Layout {
    formula: Formula,
    order: Order,
    singles: Vec<Single>,
    runs: Vec<Run>,
    pairs: Vec<Pairs>,
    /// A fault, or a move that leaves the box.
    trouble: Output,
    at_end: Output,
    end_faults: Output,
}

struct Single {
    count: Output,
    gain: Output,
    cells: Vec<Output>,
}

struct Run {
    count: Output,
    gain: Output,
    gain_step: i64,
    /// Its cells are `sense * step` apart.
    sense: i64,
    step: i64,
    first: Output,
    /// Modulo `lines`, this tells apart the lines that are in use at one time.
    first_in_slice: Output,
    lines: u32,
}

impl Layout {
    pub fn fill(&self, slice: &Slice) -> Attempt<()> {
        if slice.frame.is_nimber { sweep::fill::<Tally>(self, slice) } else { sweep::fill::<Best>(self, slice) }
    }
}
