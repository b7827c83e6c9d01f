//! Rules are compiled twice: first to observe what their values are, and then on the guess that this stays so.
//!
//! Code of the second kind keeps integers without their tags, and has no path for what was never seen. Rules are
//! pure, so when a guess fails the position is simply started again in the first kind, which learns more. Both kinds
//! give the same results and count the same steps.

use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mexlab_lang::Span;
use mexlab_model::Result;
use rustc_hash::FxHashMap;

use crate::codegen::{self, Code, Unit};
use crate::engine::Engine;
use crate::runtime::{Cause, Run, abi};

/// Guesses are made this many times. Then the rules are compiled a last time, without any.
const MOST_ATTEMPTS: usize = 12;
/// Places in the rules beyond this many share their observations, which only makes the guesses rarer.
const PROBES: usize = 1024;

pub type LazyCode = OnceLock<Result<Code>>;

/// For each probe, a bit for each kind of value seen there, or else whether its rare path was taken.
#[derive(Clone)]
#[repr(C)]
pub struct Profile(pub [u64; PROBES]);

impl Default for Profile {
    fn default() -> Profile {
        Profile([0; PROBES])
    }
}

pub enum Mode {
    Plain,
    Observe,
    Guess(Box<Profile>),
}

/// All the code that is compiled in one mode. Each piece is compiled when it is first needed.
pub struct Tier {
    pub mode: Mode,
    routines: Box<[LazyCode]>,
    /// For each function, the [`abi::Entry`] through which compiled code calls it.
    entries: Box<[AtomicUsize]>,
    /// For each side, by which parameters are integers. An impartial game uses Left's.
    pub moves: [Mutex<BTreeMap<Vec<bool>, Arc<LazyCode>>>; 2],
    pub dense: LazyCode,
    pub rows: LazyCode,
}

impl Tier {
    fn new(mode: Mode, routines: usize) -> Tier {
        let compiling = (abi::call_last as *const ()).expose_provenance();
        Tier {
            mode,
            routines: (0..routines).map(|_| OnceLock::new()).collect(),
            entries: (0..routines).map(|_| AtomicUsize::new(compiling)).collect(),
            moves: Default::default(),
            dense: OnceLock::new(),
            rows: OnceLock::new(),
        }
    }

    pub fn is_observing(&self) -> bool {
        matches!(self.mode, Mode::Observe)
    }

    pub fn entry(&self, routine: usize) -> &AtomicUsize {
        &self.entries[routine]
    }

    #[inline]
    pub fn routine(&self, engine: &Engine, routine: usize) -> Run<&Code> {
        let code = self.compiled(engine, &self.routines[routine], Unit::Routine(routine))?;
        if self.entries[routine].load(Relaxed) != code.address() {
            self.entries[routine].store(code.address(), Release);
        }
        Ok(code)
    }

    /// The code in `place`, which is compiled from `unit` the first time.
    #[inline]
    pub fn compiled<'a>(&self, engine: &Engine, place: &'a LazyCode, unit: Unit) -> Run<&'a Code> {
        let code = place.get_or_init(|| codegen::compile(engine, self, unit));
        code.as_ref().map_err(|error| Cause::Passed(error.clone()).into())
    }
}

pub struct Tiers {
    /// The steps for which the rules are observed, which is about what compiling them again costs.
    pub warm_up: u64,
    first: Tier,
    later: [OnceLock<Tier>; MOST_ATTEMPTS + 1],
    /// One more than the index of the later tier to use, or 0 for the first.
    current: AtomicUsize,
    /// All that was ever observed, and for how many steps since the last guesses.
    observed: Mutex<(Box<Profile>, u64)>,
    /// The number of each probe, by its place in the rules and the place in the compiler that makes it.
    probes: Mutex<FxHashMap<(Span, &'static Location<'static>), usize>>,
}

impl Tiers {
    /// Without a `warm_up`, nothing is observed or guessed.
    pub fn new(routines: usize, warm_up: Option<u64>) -> Tiers {
        Tiers {
            warm_up: warm_up.unwrap_or(u64::MAX),
            first: Tier::new(if warm_up.is_some() { Mode::Observe } else { Mode::Plain }, routines),
            later: Default::default(),
            current: AtomicUsize::new(0),
            observed: Mutex::default(),
            probes: Mutex::default(),
        }
    }

    /// The tier that makes no guess.
    pub fn first(&self) -> &Tier {
        &self.first
    }

    #[inline]
    pub fn current(&self) -> &Tier {
        self.later.get(self.current.load(Acquire).wrapping_sub(1)).and_then(OnceLock::get).unwrap_or(&self.first)
    }

    pub fn probe(&self, span: Span, maker: &'static Location<'static>) -> usize {
        let mut probes = self.probes.lock().unwrap_or_else(PoisonError::into_inner);
        let count = probes.len();
        *probes.entry((span, maker)).or_insert(count % PROBES)
    }

    /// Takes in what a thread has observed in `steps` more steps, and moves on to guesses if that is enough.
    pub fn learn(&self, profile: &Profile, steps: u64) {
        let (all, total) = &mut *self.observed.lock().unwrap_or_else(PoisonError::into_inner);
        all.0.iter_mut().zip(&profile.0).for_each(|(all, seen)| *all |= seen);
        *total = total.saturating_add(steps);
        if *total >= self.warm_up
            && self.current.load(Acquire) == 0
            && let Some(index) = self.later.iter().position(|tier| tier.get().is_none())
        {
            let mode = if index < MOST_ATTEMPTS { Mode::Guess(all.clone()) } else { Mode::Plain };
            self.later[index].get_or_init(|| Tier::new(mode, self.first.routines.len()));
            self.current.store(index + 1, Release);
        }
    }

    /// Goes back to observing, because a guess of `tier` has failed.
    pub fn retire(&self, tier: &Tier) {
        let (_, total) = &mut *self.observed.lock().unwrap_or_else(PoisonError::into_inner);
        if std::ptr::eq(self.current(), tier) {
            *total = 0;
            self.current.store(0, Release);
        }
    }
}
