//! Visits the cells of a slice in order, sliding each run's window to where the position needs it.

use mexlab_form::Var;

use super::Layout;
use super::splits::Splitter;
use super::window::{LARGEST_VALUE, Summary, Window};
use crate::fast::Slice;
use crate::fast::formula::Lanes;
use crate::halt::Attempt;
use crate::meter::Meter;
use crate::storage::{Node, Nodes};

const LANES: usize = 128;
/// How many lanes ahead a line is fetched into the cache.
const AHEAD: usize = 3;
/// Units of work.
const WORK_PER_RUN: u64 = 22;
const WORK_PER_CELL_TOUCHED: u64 = 3;
const WORK_PER_BYTE: u64 = 1;
/// In a long thin box the summaries outweigh the cells. They are first weighed after this many.
const FIRST_WEIGHING: usize = 1 << 12;
/// A window leaves the pool once it has touched more than this many cells for each position.
const RESTLESS: u64 = 8;

pub(super) fn fill<S: Summary>(layout: &Layout, slice: &Slice) -> Attempt<()> {
    let (nodes, shape) = (slice.nodes, &slice.nodes.shape);
    let length = |axis: usize| shape.axes()[axis].length as usize;
    let (&(inner, sense), outer) = layout.order.split_last().expect("some parameter moves");
    let rows: usize = outer.iter().map(|&(axis, _)| length(axis)).product();
    let part = |axis: usize, sense: i64, turn: usize| if sense > 0 { turn } else { length(axis) - 1 - turn };
    let stride = sense * shape.stride(inner) as i64;
    let mut state = State::<S>::new(layout, slice)?;
    let mut lanes = layout.formula.lanes(LANES.min(length(inner)));
    let (mut point, mut work, mut next_weighing, mut weight) = (slice.corner.clone(), 0, FIRST_WEIGHING, 0);
    for row in 0..rows {
        let mut rest = row;
        for &(axis, sense) in outer.iter().rev() {
            point[axis] = slice.corner[axis] + part(axis, sense, rest % length(axis)) as i64;
            rest /= length(axis);
        }
        lanes.set_position(&point);
        for turn in (0..length(inner)).step_by(LANES) {
            point[inner] = slice.corner[inner] + part(inner, sense, turn) as i64;
            let first = shape.cell(&point).expect("it is within the box") as i64;
            let cells = (0..LANES.min(length(inner) - turn)).map(|lane| (first + lane as i64 * stride) as Node);
            work += cells.len() as u64;
            if cells.clone().all(|cell| nodes.value(cell).is_some()) {
                continue;
            }
            lanes.set(Var(inner as u32), |lane| point[inner].wrapping_add(sense * lane as i64));
            lanes.run(cells.len());
            work += cells.len() as u64 * (layout.formula.work() + WORK_PER_RUN * layout.runs.len() as u64);
            state.aim(&lanes, cells.len());
            for (lane, cell) in cells.enumerate() {
                if let Some(value) = state.value(&lanes, lane) {
                    nodes.set(cell, value);
                }
            }
            work += WORK_PER_CELL_TOUCHED * std::mem::take(&mut state.touched);
            work += state.splitter.as_mut().map_or(0, |splitter| std::mem::take(&mut splitter.work));
            let done = row * length(inner) + turn;
            if work >= Meter::BATCH {
                slice.spend(std::mem::take(&mut work), done, rows * length(inner))?;
            }
            if done >= next_weighing {
                next_weighing = done + done / 8;
                let bytes: u64 = state.lines.iter().map(|(_, summary)| summary.bytes() as u64).sum();
                nodes.memory.check(bytes)?;
                work += bytes.saturating_sub(std::mem::replace(&mut weight, bytes)) * WORK_PER_BYTE;
            }
        }
    }
    Ok(slice.meter.spend(work)?)
}

struct Track {
    /// Where the run's lines start in `State::lines`.
    first_line: usize,
    /// Whether its one window uses the pool's summary, and how many cells it has touched there.
    pooled: Option<u64>,
    /// For each lane, the window that it needs and that window's line. An empty one ends where it starts.
    aims: [(Window, usize); LANES],
}

struct State<'a, S> {
    layout: &'a Layout,
    nodes: &'a Nodes,
    tracks: Vec<Track>,
    /// The first is the pool. Ranges of a single heap share it, so that a mex need not join them.
    lines: Vec<(Window, S)>,
    has_pool: bool,
    splitter: Option<Splitter<'a>>,
    positions: u64,
    touched: u64,
    /// For the position at hand: its lines with the gains that their entries lack, and its single moves.
    in_use: Vec<(usize, i64)>,
    singles: Vec<(i64, i64)>,
}

impl<'a, S: Summary> State<'a, S> {
    fn new(layout: &'a Layout, slice: &Slice<'a>) -> Attempt<State<'a, S>> {
        let can_pool = |lines: u32| S::OF_NIMBERS && layout.order.len() == 1 && lines == 1;
        let has_pool = layout.runs.iter().filter(|run| can_pool(run.lines)).count() > 1;
        let (mut count, mut tracks) = (1, Vec::new());
        for run in &layout.runs {
            let pooled = (has_pool && can_pool(run.lines)).then_some(0);
            tracks.push(Track { first_line: count, pooled, aims: [Default::default(); LANES] });
            count += run.lines as usize;
        }
        slice.nodes.memory.check((count * size_of::<(Window, S)>()) as u64)?;
        let mut lines = vec![(Window::default(), S::default()); count];
        lines[0].1.restart(true);
        let (positions, touched, in_use, singles) = Default::default();
        let splitter = (!layout.pairs.is_empty()).then(|| Splitter::new(&layout.pairs, slice));
        Ok(State { layout, nodes: slice.nodes, tracks, lines, has_pool, splitter, positions, touched, in_use, singles })
    }

    /// Numbers in a lane with trouble mean nothing, and are never used.
    fn aim(&mut self, lanes: &Lanes, count: usize) {
        for (run, track) in self.layout.runs.iter().zip(&mut self.tracks) {
            let [counts, firsts, in_slice] =
                [run.count, run.first, run.first_in_slice].map(|of| &lanes.column(of)[..count]);
            // The last index and its remainder. The next index is mostly 1 more, which saves a division.
            let (mut index, mut line) = (0u32, 0);
            for (lane, aim) in track.aims[..count].iter_mut().enumerate() {
                let first = if counts[lane] > 0 { run.sense.wrapping_mul(firsts[lane]) } else { 0 };
                if run.lines > 1 {
                    let follows =
                        in_slice[lane] as u32 == index.wrapping_add(1) && index < u32::MAX && line + 1 < run.lines;
                    index = in_slice[lane] as u32;
                    line = if follows { line + 1 } else { index % run.lines };
                }
                let end = first.wrapping_add(counts[lane].wrapping_mul(run.step));
                *aim = (Window { first, end }, track.first_line + line as usize);
            }
        }
    }

    /// `None` leaves the position to the general search.
    #[inline]
    fn value(&mut self, lanes: &Lanes, lane: usize) -> Option<i64> {
        let (layout, nodes) = (self.layout, self.nodes);
        let get = |output| lanes.get(output, lane);
        let moderate = |number: i64| Some(number).filter(|number| number.unsigned_abs() <= LARGEST_VALUE);
        if lanes.failed[lane] || get(layout.trouble) != 0 {
            return None;
        }
        self.positions += 1;
        self.singles.clear();
        for single in layout.singles.iter().filter(|single| get(single.count) > 0) {
            let value = single.cells.iter().try_fold(0, |sum, &cell| Some(sum ^ nodes.value(get(cell) as Node)?))?;
            self.singles.push((moderate(get(single.gain))?, moderate(value)?));
        }
        self.in_use.clear();
        let mut can_move = !self.singles.is_empty();
        for (run, track) in layout.runs.iter().zip(&mut self.tracks) {
            let (to, line) = track.aims[lane];
            can_move |= to.first < to.end;
            if let Some(touched) = &mut track.pooled {
                let (before, is_restless) = (*touched, *touched > RESTLESS * (self.positions + to.end.unsigned_abs()));
                let [(_, pool), (window, _)] = self.lines.get_disjoint_mut([0, track.first_line]).ok()?;
                let slid = window.slide(if is_restless { Window::default() } else { to }, pool, run, nodes, touched);
                self.touched += *touched - before;
                slid?;
                if !is_restless {
                    continue;
                }
                track.pooled = None;
            }
            if to.first < to.end {
                if run.lines > 1 {
                    self.lines[track.aims[(lane + AHEAD) % LANES].1].1.prefetch();
                }
                let (window, summary) = &mut self.lines[line];
                window.slide(to, summary, run, nodes, &mut self.touched)?;
                let gain = if S::OF_NIMBERS { 0 } else { moderate(get(run.gain))? - run.gain_at(to.first) };
                self.in_use.push((line, gain));
            }
        }
        if let Some(splitter) = &mut self.splitter {
            can_move |= splitter.aim(lanes, lane)?;
        }
        if !can_move {
            return (get(layout.end_faults) == 0).then(|| get(layout.at_end));
        }
        if self.has_pool {
            self.in_use.push((0, 0));
        }
        let summaries = self.in_use.iter().map(|&(line, gain)| (&self.lines[line].1, gain));
        let mut value = S::value(summaries.clone(), &self.singles, 0);
        while self.splitter.as_mut().is_some_and(|splitter| splitter.has(value)) {
            value = S::value(summaries.clone(), &self.singles, value as usize + 1);
            self.touched += summaries.len() as u64 + 2;
        }
        Some(value)
    }
}
