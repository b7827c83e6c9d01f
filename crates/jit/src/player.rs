//! One thread's [`Worker`] for a [`CompiledGame`].

use std::ops::ControlFlow;
use std::sync::{Arc, PoisonError};

use mexlab_lang::VariableId;
use mexlab_model::{
    Booleans, Dense, DenseOutcome, Error, Genre, Options, Result, Side, Value, Worker, describe_position, packed,
};

use crate::CompiledGame;
use crate::codegen::{Code, DenseState, Unit, takes_mex};
use crate::runtime::emit::{SAW_BOOL, Shape};
use crate::runtime::fault::Place;
use crate::runtime::marks::Marks;
use crate::runtime::{Cause, Context, Fault, Kind, Run, V, call, convert, emit, format};
use crate::spelling::{Reading, Spellings};
use crate::tiers::{LazyCode, Tier};

/// A thread hands in its observations this many times during the warm-up.
const REPORTS: u64 = 16;
/// A row whose guess fails after more warm-ups than this is finished without guesses. The large number or whatever
/// else broke the guess may come as late again, and break the next.
const LATE_FAILURE: u64 = 4;

/// Rules that keep a top-level dict as a memo are also run without it, for this many steps, and then for one in so
/// many of their own.
const FIRST_AUDIT_STEPS: u64 = 2_000_000;
const AUDIT_SHARE: u64 = 16;
/// What it costs to set up one audit.
const AUDIT_STEPS: u64 = 2_000;

/// The code of `moves` in a tier, for positions in which these parts are integers.
type Moves<'a> = (&'a Tier, Vec<bool>, Arc<LazyCode>);

pub struct Player<'a> {
    game: &'a CompiledGame,
    cx: Context<'a>,
    /// The position being played.
    parts: Vec<V>,
    /// For each side, the code for the last position.
    moves: [Option<Moves<'a>>; 2],
    steps: u64,
    /// The steps whose observations have not been handed in.
    observed: u64,
    reading: Reading,
    audit_steps: u64,
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

impl<'a> Player<'a> {
    pub fn new(game: &'a CompiledGame) -> Player<'a> {
        Player {
            game,
            cx: Context::new(&game.engine),
            parts: Vec::new(),
            moves: [None, None],
            steps: 0,
            observed: 0,
            reading: Reading::Plain,
            audit_steps: 0,
        }
    }

    fn report(&mut self) {
        if self.observed > 0 {
            self.cx.engine.tiers.learn(&self.cx.profile, std::mem::take(&mut self.observed));
        }
    }

    #[inline]
    fn begin(&mut self) {
        self.parts.clear();
        self.cx.output.shapes.clear();
        // SAFETY: the parts were the only values that outlasted the last call.
        unsafe { self.cx.begin() };
    }

    /// Runs `rules` on the parts with the best code there is, and starts again whenever a guess fails. `rules` gives
    /// no value of the heap. A long row of a brute force is also started again once it has been observed enough.
    #[inline]
    fn attempt<T>(&mut self, mut rules: impl FnMut(&mut Context<'a>, &[V]) -> Run<T>) -> Run<T> {
        let tiers = &self.cx.engine.tiers;
        let mut patience = if self.cx.engine.is_brute_force() { tiers.warm_up } else { u64::MAX };
        self.cx.tier = tiers.current();
        loop {
            let (cx, parts) = (&mut self.cx, &self.parts);
            let observes = cx.tier.is_observing();
            let withheld = if observes { (cx.tank as u64).saturating_sub(patience) as i64 } else { 0 };
            cx.fuel -= withheld;
            // SAFETY: the parts are all the values so far, and the runtime keeps none in a `Vec` alone.
            let result = unsafe { cx.collecting(parts, |cx| rules(cx, parts)) };
            let (ran_dry, spent) = (cx.fuel < 0, (cx.tank - withheld - cx.fuel.max(0)).max(1) as u64);
            cx.fuel += withheld;
            if observes {
                self.observed += spent;
                if self.observed >= tiers.warm_up / REPORTS {
                    self.report();
                }
            }
            match result.as_ref().map_err(Fault::cause) {
                Err(Cause::Guess) => {
                    tiers.retire(self.cx.tier);
                    let is_early = spent / LATE_FAILURE < tiers.warm_up && self.cx.engine.is_brute_force();
                    patience = if is_early { tiers.warm_up.saturating_add(spent) } else { u64::MAX };
                    self.cx.tier = tiers.first();
                }
                Err(_) if ran_dry && withheld > 0 => self.cx.tier = tiers.current(),
                _ => return result,
            }
            // The next attempt finds in the caches what this one put there, and does not count those steps again.
            self.cx.fuel = self.cx.tank - self.cx.cached_steps;
        }
    }

    /// Starts afresh at a packed row or position.
    #[inline]
    fn load(&mut self, mut position: &[u8], is_row: bool) -> Result<()> {
        let (names, spellings) = self.parameters(is_row);
        self.begin();
        while let Some(part) = convert::unpack(&mut self.cx, &mut position) {
            self.parts.push(part);
            self.cx.output.shapes.extend(Shape::of(part));
        }
        if position.is_empty() && spellings.restore(&mut self.cx, &mut self.parts, self.reading).is_ok() {
            self.check_arity(names)
        } else {
            Err(Error::limit("a position is too large for the rules to hold"))
        }
    }

    #[inline]
    fn parameters(&self, of_row: bool) -> (&'a [String], &'a Spellings) {
        let engine = &self.game.engine;
        if of_row {
            (engine.info.inputs(), engine.spellings_of_rows())
        } else {
            (&engine.info.parameters, &engine.spellings[0])
        }
    }

    /// What `run` gives. If a parameter holds both booleans and integers, it must give the same for either.
    fn unambiguous<T: PartialEq>(&mut self, of_row: bool, run: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let (result, (names, spellings)) = (run(self)?, self.parameters(of_row));
        let Some(mixed) = spellings.mixed() else { return Ok(result) };
        let steps = self.steps;
        self.reading = Reading::Booleans;
        let other = run(self);
        (self.steps, self.reading) = (steps, Reading::Plain);
        if other? == result {
            return Ok(result);
        }
        let message = format!("`{}` holds both booleans and integers, and the rules tell True from 1", names[mixed]);
        let error = Error::input(format!("{message}, at {}", self.described(names)));
        Err(error.with_note("help: they are one position; write int(...) or bool(...) before `str`, `type` or `is`"))
    }

    fn described(&mut self, names: &[String]) -> String {
        let parts: Vec<Value> =
            self.parts.iter().filter_map(|&part| convert::export(&mut self.cx, part).ok()).collect();
        format::shortened(describe_position(names, &parts), 200)
    }

    /// Whether the moves just found need a second look.
    #[inline]
    fn has_doubts(&self) -> bool {
        self.cx.has_own_memo && self.audit_steps < FIRST_AUDIT_STEPS + self.steps / AUDIT_SHARE
            || self.game.engine.spellings[0].mixed().is_some()
    }

    /// Checks that the moves depend neither on how a boolean is spelt nor on what a memo happens to hold.
    #[cold]
    fn audit(&mut self, side: Side, position: &[u8]) -> Result<()> {
        let (steps, listed) = (self.steps, |player: &mut Self| {
            let mut out = Options::default();
            player.moves(side, position, &mut out).map(|()| (out.bytes, out.component_ends, out.moves))
        });
        let found = self.unambiguous(false, listed)?;
        self.audit_steps += AUDIT_STEPS + std::mem::replace(&mut self.steps, steps) - steps;
        if !self.cx.has_own_memo {
            return Ok(());
        }
        let mut fresh = Player::new(self.game);
        fresh.cap_steps(FIRST_AUDIT_STEPS);
        let differs = listed(&mut fresh).is_ok_and(|expected| expected != found);
        self.audit_steps += fresh.steps;
        if !differs {
            return Ok(());
        }
        let position = self.described(self.parameters(false).0);
        let error = Error::input(format!("the moves at position {position} depend on what a top-level dict holds"));
        Err(error
            .with_note("help: positions are solved in any order: make the dict inside the function, or use @cache"))
    }

    #[inline]
    fn check_arity(&self, names: &[String]) -> Result<()> {
        if self.parts.len() == names.len() {
            return Ok(());
        }
        let parts = mexlab_model::counted(names.len(), "part");
        Err(Error::input(format!("a position has {parts} ({}), not {}", names.join(", "), self.parts.len())))
    }

    /// Counts the steps of a run, and words its fault.
    #[inline]
    fn finish<T>(&mut self, subject: &str, result: Run<T>) -> Result<T> {
        let met_cap = self.cx.fuel < 0 && self.cx.tank < self.game.engine.fuel();
        self.steps = self.steps.saturating_add(self.cx.refuel());
        result.map_err(|fault| {
            if met_cap {
                return Error::budget(format!(
                    "{subject} needs more work than its budget allows; --time raises the budget"
                ));
            }
            let info = &self.game.engine.info;
            let (noun, names) = match subject == "start" || info.genre == Genre::Function {
                true => ("", info.inputs()),
                false => ("position ", &info.parameters[..]),
            };
            let position = self.described(names);
            fault.explain(self.game.program(), subject, &format!(" at {noun}{position}"))
        })
    }

    /// Runs `code` on the position, with `out` to receive its moves.
    ///
    /// # Safety
    /// As for [`Code::run`].
    #[inline]
    unsafe fn play(cx: &mut Context, code: &Code, subject: *mut (), parts: &[V], out: &mut Options) -> Run<()> {
        out.clear();
        std::mem::swap(out, &mut cx.output.options);
        // SAFETY: the caller's promise.
        let result = unsafe { code.run(cx, subject, parts) };
        std::mem::swap(out, &mut cx.output.options);
        result.map(drop)
    }

    #[inline]
    fn moves(&mut self, side: Side, position: &[u8], out: &mut Options) -> Result<()> {
        let (name, closure) = match (side, self.game.rules.right_moves) {
            (Side::Right, Some(right)) => ("right_moves", right),
            _ => (self.game.program().main.as_str(), self.game.rules.main),
        };
        self.load(position, false)?;
        let mut last = self.moves[side as usize].take();
        let result = self.attempt(|cx, parts| {
            let (tier, integers) = (cx.tier, parts.iter().map(|part| part.is(Kind::Int)));
            last.take_if(|last| !std::ptr::eq(last.0, tier) || !last.1.iter().copied().eq(integers.clone()));
            let (_, integers, code) = last.get_or_insert_with(|| {
                let mut all = tier.moves[side as usize].lock().unwrap_or_else(PoisonError::into_inner);
                (tier, integers.clone().collect(), all.entry(integers.collect()).or_default().clone())
            });
            let code = tier.compiled(cx.engine, code, Unit::Moves { closure, integers })?;
            // SAFETY: the code takes no subject, and was compiled for as many parts with these integers.
            unsafe { Self::play(cx, code, std::ptr::null_mut(), parts, out) }
        });
        self.moves[side as usize] = last;
        self.finish(name, result)
    }

    #[inline]
    fn audited_moves(&mut self, side: Side, position: &[u8], out: &mut Options) -> Result<()> {
        self.moves(side, position, out)?;
        if self.has_doubts() { self.audit(side, position) } else { Ok(()) }
    }

    /// Calls `closure` with the parts, and reads its result. A result that cannot be read is blamed on the function.
    fn call<T>(&mut self, closure: V, read: impl Fn(&mut Context, V) -> Run<T>) -> Run<T> {
        let span = self.game.engine.function_of(closure).map(|(_, function)| function.span).unwrap_or_default();
        self.attempt(|cx, parts| {
            let result = call::call(cx, closure, parts)?;
            read(cx, result).map_err(|fault| fault.at(Place { span, repeat: None }))
        })
    }

    /// The brute force's result. Each row is worked out as if the file had been run for it alone.
    fn result(&mut self) -> Run<Value> {
        let (game, name) = (self.game, &self.game.program().main);
        let span = game.engine.function_of(game.rules.main).map(|(_, function)| function.span).unwrap_or_default();
        if let Some(thawed) = game.thawed.get().filter(|&thawed| !std::ptr::eq(thawed, self.cx.engine)) {
            self.report();
            self.cx.forget_memos();
            (self.cx.engine, self.cx.profile) = (thawed, Default::default());
        }
        let result = self.attempt(|cx, parts| {
            let closure = cx.start_row(game.rules.main_variable)?;
            let result = match call::call(cx, closure, parts)? {
                result if result.is(Kind::None) => {
                    Err(Fault::mistake(format!("`{name}` gives None")).help("it must `return` its result"))
                }
                result => convert::export(cx, result),
            };
            result.map_err(|fault| fault.at(Place { span, repeat: None }))
        });
        match result.as_ref().map_err(Fault::cause) {
            Err(Cause::Frozen(_)) if std::ptr::eq(&game.engine, self.cx.engine) => {
                game.thawed.get_or_init(|| game.engine.thawed());
                self.cx.refuel();
                self.result()
            }
            _ => result,
        }
    }

    /// Rows are handed over as they come, so `positions` cannot be started again, and runs without guesses.
    fn rows(&mut self, variable: VariableId, size: i64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Run<()> {
        let steps = &mut self.steps;
        self.cx.tier = self.cx.engine.tiers.first();
        let list = |cx: &mut Context<'a>| {
            let closure = cx.start_row(variable)?;
            let code = cx.tier.compiled(cx.engine, &cx.tier.rows, Unit::Rows { closure })?;
            let arguments = call::arranged(cx, closure, &[V::int(size)], &[])?;
            let generator = call::generator(cx, code, closure, arguments.values())?;
            while call::resume(cx, generator)?.is_some() {
                *steps = steps.saturating_add(cx.refuel());
                if row(&cx.output.options.bytes).is_break() {
                    break;
                }
            }
            Ok(())
        };
        // SAFETY: there is no value yet.
        unsafe { self.cx.collecting(&[], list) }
    }
}

/// Every parameter over `first..=size`, the last fastest.
fn whole_box(arity: usize, first: i64, size: i64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) {
    if size < first {
        return;
    }
    let (mut position, mut bytes) = (vec![first; arity], Vec::new());
    loop {
        bytes.clear();
        position.iter().for_each(|&part| packed::push_int(&mut bytes, part));
        let mut step = |part: &mut i64| {
            *part = if *part < size { *part + 1 } else { first };
            *part > first
        };
        if row(&bytes).is_break() || !position.iter_mut().rev().any(&mut step) {
            return;
        }
    }
}

impl Worker for Player<'_> {
    fn positions(&mut self, size: u64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<Booleans> {
        let (size, arity) = (i64::try_from(size).unwrap_or(i64::MAX), self.game.engine.info.inputs().len());
        self.cx.output.numbers = vec![0; arity];
        if let Some(variable) = self.game.rules.positions {
            self.begin();
            self.cx.allows_memos = true;
            let result = self.rows(variable, size, row);
            self.cx.forget_memos();
            self.steps = self.steps.saturating_add(self.cx.refuel());
            result.map_err(|fault| {
                fault.explain(self.game.program(), "the search for a row", &format!(" in positions({size})"))
            })?;
        } else {
            self.game.engine.spellings_of_rows().note(std::iter::repeat(&[V::ZERO][..]));
            whole_box(arity, i64::from(self.game.engine.info.genre == Genre::Function), size, row);
        }
        Ok(self.cx.output.numbers.iter().map(|&seen| seen == SAW_BOOL).collect())
    }

    fn start(&mut self, row: &[u8], position: &mut Vec<u8>) -> Result<()> {
        let Some(start) = self.game.rules.start else {
            row.clone_into(position);
            return Ok(());
        };
        *position = self.unambiguous(true, |this| {
            this.load(row, true)?;
            let result = this.call(start, emit::start);
            this.finish("start", result).map(|()| this.cx.output.options.bytes.clone())
        })?;
        Ok(())
    }

    fn answer(&mut self, row: &[u8]) -> Result<Value> {
        let (game, name) = (self.game, &self.game.program().main);
        if game.engine.info.genre != Genre::Function {
            return Err(Error::input("these rules are a game, and have no `answer`"));
        }
        self.cx.allows_memos = false;
        self.unambiguous(true, |this| {
            this.load(row, true)?;
            let result = this.result();
            this.finish(name, result)
        })
    }

    fn options(&mut self, position: &[u8], out: &mut Options) -> Result<()> {
        match self.game.engine.info.genre {
            Genre::Impartial => self.audited_moves(Side::Left, position, out),
            Genre::Partisan => Err(Error::input("this needs a game with `moves`, and these rules are partisan")),
            Genre::Function => Err(Error::input("this needs a game, and a brute force has no moves")),
        }
    }

    fn options_of(&mut self, side: Side, position: &[u8], out: &mut Options) -> Result<()> {
        match self.game.rules.right_moves {
            Some(_) => self.audited_moves(side, position, out),
            None => self.options(position, out),
        }
    }

    fn dense(&mut self, position: &[i64], dense: &mut Dense<'_>) -> Result<DenseOutcome> {
        if self.game.engine.info.genre != Genre::Impartial {
            return Ok(DenseOutcome::Unsupported);
        }
        let as_bytes = || {
            let mut bytes = Vec::new();
            position.iter().for_each(|&part| packed::push_int(&mut bytes, part));
            bytes
        };
        if self.game.engine.spellings[0].has_booleans() {
            self.options(&as_bytes(), dense.missed)?;
            return Ok(DenseOutcome::Folded { best: i64::MIN, moves: dense.missed.moves.len() as u64 });
        }
        self.begin();
        self.parts.extend(position.iter().copied().map(V::int));
        self.check_arity(&self.game.engine.info.parameters)?;
        self.cx.output.shapes.resize(position.len(), Shape::Number);
        // The code trusts these, and reads and writes without further checks.
        let cells = dense.axes.iter().try_fold(1u64, |cells, axis| cells.checked_mul(axis.length));
        if dense.axes.len() != position.len()
            || dense.seen.is_empty()
            || cells.is_none_or(|n| n > dense.cells.len() as u64)
        {
            return Ok(DenseOutcome::Unsupported);
        }
        let closure = self.game.rules.main;
        let result = self.attempt(|cx, parts| {
            let mut state = DenseState {
                axes: dense.axes.as_ptr(),
                cells: dense.cells.as_ptr().cast(),
                marks: Marks::new(dense.seen, dense.stamp),
                best: i64::MIN,
                folded: 0,
            };
            let code = cx.tier.compiled(cx.engine, &cx.tier.dense, Unit::Dense { closure })?;
            // SAFETY: the code takes this state, whose sizes were checked above, and an integer for each axis.
            unsafe { Self::play(cx, code, (&raw mut state).cast(), parts, dense.missed) }?;
            if takes_mex(&cx.engine.info) {
                // SAFETY: the code wrote a value for each move that it folded, and flushed each full batch.
                unsafe { state.marks.flush(state.folded as usize % Marks::WAITING) };
            }
            Ok(DenseOutcome::Folded { best: state.best, moves: state.folded + dense.missed.moves.len() as u64 })
        });
        let outcome = self.finish("moves", result)?;
        if self.has_doubts() {
            self.audit(Side::Left, &as_bytes())?;
        }
        Ok(outcome)
    }

    fn cap_steps(&mut self, steps: u64) {
        self.cx.tank = self.game.engine.fuel().min(i64::try_from(steps).unwrap_or(i64::MAX));
        self.cx.fuel = self.cx.tank;
    }

    fn ending(&mut self, position: &[u8]) -> Result<i64> {
        let Some(ending) = self.game.rules.ending else { return Err(Error::input("the game has no `ending`")) };
        self.unambiguous(false, |this| {
            this.load(position, false)?;
            let result = this.call(ending, |_, result| {
                let wrong =
                    || Fault::mistake(format!("`ending` must give an integer, but gives {}", result.described()));
                result.small().ok_or_else(wrong)
            });
            this.finish("ending", result)
        })
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
