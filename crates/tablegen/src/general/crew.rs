//! Shares the rows among searchers. The calling thread starts alone, and calls on the pool only if the work lasts.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use mexlab_model::{ErrorKind, Play};

use super::Task;
use super::layers::layered;
use super::search::Searcher;
use crate::halt::{Attempt, Halt};
use crate::meter::Meter;
use crate::rows::Rows;

/// Rows are taken in stretches of about this much work: short, so that few moves lead into another's stretch.
const STRETCH_WORK: u64 = 40_000;
/// Few moves stay within a layer, but neighbours in it read the cache lines that each other write.
const LAYER_STRETCH_WORK: u64 = 4 * STRETCH_WORK;
const LONGEST_STRETCH: usize = 1 << 14;
/// Positions cheaper than this are solved faster by one thread than by two that wait for each other.
const CHEAP_POSITION: u64 = 200;

/// How a search began.
#[derive(PartialEq)]
pub(super) enum Opening {
    Finished,
    AmongRows,
    /// Most of the work went into positions that no one asked about.
    Astray,
}

/// Searches on the calling thread alone, for about this much work.
pub(super) fn begin(task: Task, rows: &Rows, work: u64) -> Attempt<Opening> {
    const STRAYS_PER_ROW: u64 = 4;
    let crew = Crew::new(task, rows);
    let mut member = Member::new(&crew, 0);
    if member.run(work)? {
        return Ok(Opening::Finished);
    }
    member.searcher.report()?;
    Ok(if member.searcher.strays > STRAYS_PER_ROW * member.searcher.rows {
        Opening::Astray
    } else {
        Opening::AmongRows
    })
}

pub(super) fn solve(task: Task, rows: &Rows) -> Attempt<()> {
    let crew = Crew::new(task, rows);
    let mut leader = Member::new(&crew, 0);
    if leader.run(if task.meter.may_use_pool { Meter::WORTH_SHARING } else { u64::MAX })? {
        return Ok(());
    }
    let layered = layered(task, rows);
    let halt = match &layered {
        Some(layered) => {
            leader.searcher.report()?;
            drop(leader);
            Member::new(&Crew { stretch_work: LAYER_STRETCH_WORK, ..Crew::new(task, layered) }, 0).lead()
        }
        None => leader.lead(),
    };
    match halt {
        None => Ok(()),
        Some(halt) if layered.is_none() && rayon::current_num_threads() == 1 => Err(halt),
        Some(Halt::Failed(error)) if error.kind() == ErrorKind::Budget => Err(error.into()),
        Some(halt @ (Halt::OutOfMemory | Halt::Sum)) => Err(halt),
        Some(Halt::Cycle(node)) if task.game.info().play != Play::Scoring => Err(Halt::Cycle(node)),
        // Which mistake a thread met first is chance. One thread, taking the rows in order, always meets the same.
        Some(_) => Member::new(&Crew::new(task, rows), 0).run(u64::MAX).map(drop),
    }
}

struct Crew<'a> {
    task: Task<'a>,
    rows: &'a Rows,
    stretch_work: u64,
    next_row: AtomicUsize,
    /// The latest stretch of each seat.
    stretches: Mutex<Vec<Range<usize>>>,
    stop: AtomicBool,
    first_halt: Mutex<Option<Halt>>,
}

impl<'a> Crew<'a> {
    fn new(task: Task<'a>, rows: &'a Rows) -> Crew<'a> {
        let (next_row, stretches, stop, first_halt) = Default::default();
        Crew { task, rows, stretch_work: STRETCH_WORK, next_row, stretches, stop, first_halt }
    }

    fn take(&self, seat: usize, length: usize) -> Option<Range<usize>> {
        let start = Some(self.next_row.fetch_add(length, Relaxed)).filter(|&start| start < self.rows.len())?;
        let stretch = start..self.rows.len().min(start + length);
        self.task.meter.report(start, self.rows.len());
        let mut stretches = self.stretches.lock().unwrap_or_else(PoisonError::into_inner);
        if stretches.len() <= seat {
            stretches.resize(seat + 1, 0..0);
        }
        stretches[seat] = stretch.clone();
        Some(stretch)
    }
}

struct Member<'a> {
    crew: &'a Crew<'a>,
    seat: usize,
    searcher: Searcher<'a>,
    stretch: Range<usize>,
}

impl<'a> Member<'a> {
    fn new(crew: &'a Crew<'a>, seat: usize) -> Member<'a> {
        Member { crew, seat, searcher: Searcher::new(crew.task, &crew.stop), stretch: 0..0 }
    }

    /// Gives true once no rows are left for this member, and false if it paused for having done `pause_at` work.
    fn run(&mut self, pause_at: u64) -> Attempt<bool> {
        // Side searches share their nodes with strangers, who may give up a row that they have marked.
        let must_help = !self.crew.task.meter.may_use_pool;
        let (mut length, mut stretches, mut crowded) = (1usize, 0, 0);
        loop {
            let (work, meetings) = (self.searcher.work, self.searcher.meetings);
            if !self.searcher.finish(pause_at)? {
                return Ok(false);
            }
            for row in self.crew.rows.range(self.stretch.clone()) {
                self.stretch.start += 1;
                self.searcher.begin(row, must_help)?;
                if !self.searcher.finish(pause_at)? {
                    return Ok(false);
                }
            }
            length = match self.searcher.work - work {
                spent if spent < self.crew.stretch_work / 2 => LONGEST_STRETCH.min(length + length.div_ceil(2)),
                spent if spent > self.crew.stretch_work * 2 => length.div_ceil(2),
                _ => length,
            };
            stretches += 1;
            crowded += u32::from(self.searcher.meetings > meetings);
            let is_cheap = self.searcher.work < CHEAP_POSITION * self.searcher.positions;
            let only_hinders = self.seat > 0 && is_cheap && stretches >= 32 && 2 * crowded > stretches;
            match (!only_hinders).then(|| self.crew.take(self.seat, length)).flatten() {
                Some(stretch) => self.stretch = stretch,
                None => return self.searcher.report().map(|()| true),
            }
        }
    }

    /// Works to the end with the pool's other threads. Gives what stopped the first of them to stop.
    fn lead(self) -> Option<Halt> {
        let crew = self.crew;
        rayon::in_place_scope(|scope| {
            for seat in 1..rayon::current_num_threads() {
                scope.spawn(move |_| Member::new(crew, seat).run_with_others());
            }
            self.run_with_others();
        });
        crew.first_halt.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn run_with_others(mut self) {
        if let Err(halt) = self.run(u64::MAX).and_then(|_| self.help_the_others()) {
            self.crew.first_halt.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(halt);
            self.crew.stop.store(true, Relaxed);
        }
    }

    /// The last rows may hold most of the work, or all of it.
    fn help_the_others(&mut self) -> Attempt<()> {
        let stretches = self.crew.stretches.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for row in stretches.into_iter().flat_map(|stretch| self.crew.rows.range(stretch)) {
            self.searcher.begin(row, true)?;
            self.searcher.finish(u64::MAX)?;
        }
        self.searcher.report()
    }
}
