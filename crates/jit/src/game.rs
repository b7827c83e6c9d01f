//! A game file as a [`Game`].

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mexlab_lang::{Constant, Program, VariableId, with_stack};
use mexlab_model::{
    Booleans, Dense, DenseOutcome, Error, Game, GameInfo, Genre, Limits, Options, Result, Side, Value, Worker,
    describe_position, packed,
};

use crate::codegen::{Code, DenseState, Unit, takes_mex};
use crate::engine::Engine;
use crate::rules::{self, Rules};
use crate::runtime::emit::{SAW_BOOL, Shape};
use crate::runtime::fault::Place;
use crate::runtime::marks::Marks;
use crate::runtime::{Context, Fault, Kind, Run, V, call, convert, emit, format, iterate};

type LazyCode = OnceLock<Result<Code>>;

/// A game file whose top level has run. Each function is compiled when it is first needed.
pub struct CompiledGame {
    engine: Engine,
    rules: Rules,
    /// For each side, by which parameters are integers. An impartial game uses Left's.
    moves: [Mutex<BTreeMap<Vec<bool>, Arc<LazyCode>>>; 2],
    dense: LazyCode,
    rows: LazyCode,
}

impl CompiledGame {
    /// `name` is the file's name in messages. Each setting is a constant's name and its new value in Python.
    pub fn compile(name: &str, text: &str, settings: &[(String, String)], limits: &Limits) -> Result<CompiledGame> {
        CompiledGame::new(name, Program::parse(name, text, settings, limits)?, limits)
    }

    /// Like [`CompiledGame::compile`], with `function` as the brute force.
    pub fn compile_function(
        name: &str,
        text: &str,
        function: &str,
        settings: &[(String, String)],
        limits: &Limits,
    ) -> Result<CompiledGame> {
        CompiledGame::new(name, Program::parse_function(name, text, function, settings, limits)?, limits)
    }

    fn new(name: &str, program: Program, limits: &Limits) -> Result<CompiledGame> {
        let unbounded = program.genre == Genre::Function;
        let mut engine = Engine::start(Arc::new(program), limits, unbounded)?;
        let rules;
        (rules, engine.info) = rules::read(&engine, name)?;
        Ok(CompiledGame { engine, rules, moves: Default::default(), dense: OnceLock::new(), rows: OnceLock::new() })
    }

    pub fn program(&self) -> &Program {
        self.engine.program()
    }

    /// Every top-level number, and every list, tuple and set of up to some millions of numbers.
    pub fn constants(&self) -> Vec<(VariableId, Constant)> {
        const MOST_ITEMS: usize = 1 << 22;
        let mut cx = Context::new(&self.engine);
        let mut read = |value: V| {
            let collection = match value.kind() {
                Kind::Int | Kind::Bool => return convert::export(&mut cx, value).ok().map(Constant::Number),
                Kind::List => Constant::List,
                Kind::Tuple => Constant::Tuple,
                Kind::Set | Kind::Frozenset => Constant::Set,
                _ => return None,
            };
            let items = iterate::collect(&mut cx, value).ok()?.values();
            (items.len() <= MOST_ITEMS && items.iter().all(|item| item.is_number())).then_some(())?;
            items.iter().map(|&item| convert::export(&mut cx, item).ok()).collect::<Option<_>>().map(collection)
        };
        let variables = self.program().variables.iter().enumerate().filter(|(_, variable)| variable.global);
        let ids = variables.map(|(id, _)| VariableId(id));
        ids.filter_map(|id| Some((id, read(self.engine.global(id)?)?))).collect()
    }

    /// The names of the helpers in `FEATURES`.
    pub fn features(&self) -> Vec<String> {
        self.rules.features.clone()
    }
}

impl Game for CompiledGame {
    fn info(&self) -> &GameInfo {
        &self.engine.info
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Player {
            game: self,
            cx: Context::new(&self.engine),
            parts: Vec::new(),
            moves: [None, None],
            steps: 0,
        })
    }
}

struct Player<'a> {
    game: &'a CompiledGame,
    cx: Context<'a>,
    /// The position being played.
    parts: Vec<V>,
    /// For each side, the code for the last position, and which of its parts were integers.
    moves: [Option<(Vec<bool>, Arc<LazyCode>)>; 2],
    steps: u64,
}

impl Player<'_> {
    /// Starts afresh at a packed position or row, whose parts have these `names`.
    #[inline]
    fn load(&mut self, mut position: &[u8], names: &[String]) -> Result<()> {
        self.cx.begin();
        self.parts.clear();
        self.cx.output.shapes.clear();
        while let Some(part) = convert::unpack(&mut self.cx, &mut position) {
            self.parts.push(part);
            self.cx.output.shapes.extend(Shape::of(part));
        }
        if position.is_empty() {
            self.check_arity(names)
        } else {
            Err(Error::limit("a position is too large for the rules to hold"))
        }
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
            let parts: Vec<Value> =
                self.parts.iter().filter_map(|&part| convert::export(&mut self.cx, part).ok()).collect();
            let info = &self.game.engine.info;
            let (noun, names) = match subject == "start" || info.genre == Genre::Function {
                true => ("", info.inputs()),
                false => ("position ", &info.parameters[..]),
            };
            let position = format::shortened(describe_position(names, &parts), 200);
            fault.explain(self.game.program(), subject, &format!(" at {noun}{position}"))
        })
    }

    /// Runs `code` on the position, with `out` to receive its moves.
    #[inline]
    fn play(cx: &mut Context, code: &Code, word: i64, parts: &[V], out: &mut Options) -> Run<V> {
        out.clear();
        std::mem::swap(out, &mut cx.output.options);
        let result = with_stack(|| code.run(cx, word, parts));
        std::mem::swap(out, &mut cx.output.options);
        result
    }

    /// The options that `closure`, which is called `name`, gives to `side`.
    #[inline]
    fn moves(&mut self, side: Side, name: &str, closure: V, position: &[u8], out: &mut Options) -> Result<()> {
        let game = self.game;
        self.load(position, &game.engine.info.parameters)?;
        let (last, integers) = (&mut self.moves[side as usize], self.parts.iter().map(|part| part.is(Kind::Int)));
        last.take_if(|(known, _)| !known.iter().copied().eq(integers.clone()));
        let (integers, code) = last.get_or_insert_with(|| {
            let mut all = game.moves[side as usize].lock().unwrap_or_else(PoisonError::into_inner);
            (integers.clone().collect(), all.entry(integers.collect()).or_default().clone())
        });
        let code = game.engine.compiled(code, Unit::Moves { closure, integers });
        let result = code.and_then(|code| Self::play(&mut self.cx, code, 0, &self.parts, out));
        self.finish(name, result).map(drop)
    }

    /// Calls `closure` with the parts, and reads its result. A result that cannot be read is blamed on the function.
    fn call<T>(&mut self, name: &str, closure: V, read: impl FnOnce(&mut Context, V) -> Run<T>) -> Result<T> {
        let span = self.game.engine.function_of(closure).map(|(_, function)| function.span).unwrap_or_default();
        let result = call::call(&mut self.cx, closure, &self.parts)
            .and_then(|result| read(&mut self.cx, result).map_err(|fault| fault.at(Place { span, repeat: None })));
        self.finish(name, result)
    }

    fn rows(&mut self, closure: V, size: i64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Run<()> {
        let (cx, engine) = (&mut self.cx, &self.game.engine);
        let code = engine.compiled(&self.game.rows, Unit::Rows { closure })?;
        let arguments = call::arranged(cx, closure, &[V::int(size)], &[])?;
        let mut generator = call::generator(cx, code, closure, &arguments)?;
        while let Some(item) = call::resume_in(cx, code, generator)? {
            if !item.is(Kind::Pause) {
                self.steps = self.steps.saturating_add(cx.refuel());
                if row(&cx.output.options.bytes).is_break() {
                    break;
                }
            }
            if cx.heap.crowded {
                cx.collect(Some(&mut generator))?;
            }
        }
        Ok(())
    }
}

/// Every parameter over `first..=size`, the last fastest.
fn whole_box(arity: usize, first: i64, size: i64, row: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) {
    let (mut position, mut bytes) = (vec![first; arity], Vec::new());
    while first <= size {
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
        if let Some(closure) = self.game.rules.positions {
            self.cx.begin();
            self.cx.output.shapes.clear();
            let result = self.rows(closure, size, row);
            self.steps = self.steps.saturating_add(self.cx.refuel());
            result.map_err(|fault| {
                fault.explain(self.game.program(), "the search for a row", &format!(" in positions({size})"))
            })?;
        } else {
            whole_box(arity, i64::from(self.game.engine.info.genre == Genre::Function), size, row);
        }
        Ok(self.cx.output.numbers.iter().map(|&seen| seen == SAW_BOOL).collect())
    }

    fn start(&mut self, row: &[u8], position: &mut Vec<u8>) -> Result<()> {
        let Some(start) = self.game.rules.start else {
            row.clone_into(position);
            return Ok(());
        };
        self.load(row, self.game.engine.info.inputs())?;
        self.call("start", start, emit::start)?;
        position.clone_from(&self.cx.output.options.bytes);
        Ok(())
    }

    fn answer(&mut self, row: &[u8]) -> Result<Value> {
        let (game, name) = (self.game, &self.game.program().main);
        if game.engine.info.genre != Genre::Function {
            return Err(Error::input("these rules are a game, and have no `answer`"));
        }
        self.load(row, game.engine.info.inputs())?;
        self.call(name, game.rules.main, |cx, result| match result.kind() {
            Kind::None => Err(Fault::mistake(format!("`{name}` gives None")).help("it must `return` its result")),
            _ => convert::export(cx, result),
        })
    }

    fn options(&mut self, position: &[u8], out: &mut Options) -> Result<()> {
        match self.game.engine.info.genre {
            Genre::Impartial => self.moves(Side::Left, "moves", self.game.rules.main, position, out),
            Genre::Partisan => Err(Error::input("this needs a game with `moves`, and these rules are partisan")),
            Genre::Function => Err(Error::input("this needs a game, and a brute force has no moves")),
        }
    }

    fn options_of(&mut self, side: Side, position: &[u8], out: &mut Options) -> Result<()> {
        match (side, self.game.rules.right_moves) {
            (Side::Left, Some(_)) => self.moves(side, "left_moves", self.game.rules.main, position, out),
            (Side::Right, Some(right)) => self.moves(side, "right_moves", right, position, out),
            (_, None) => self.options(position, out),
        }
    }

    fn dense(&mut self, position: &[i64], dense: &mut Dense<'_>) -> Result<DenseOutcome> {
        if self.game.engine.info.genre != Genre::Impartial {
            return Ok(DenseOutcome::Unsupported);
        }
        self.cx.begin();
        self.parts.clear();
        self.parts.extend(position.iter().copied().map(V::int));
        self.check_arity(&self.game.engine.info.parameters)?;
        self.cx.output.shapes.clear();
        self.cx.output.shapes.resize(position.len(), Shape::Number);
        // The code trusts these, and reads and writes without further checks.
        let cells = dense.axes.iter().try_fold(1u64, |cells, axis| cells.checked_mul(axis.length));
        if dense.axes.len() != position.len()
            || dense.seen.is_empty()
            || cells.is_none_or(|n| n > dense.cells.len() as u64)
        {
            return Ok(DenseOutcome::Unsupported);
        }
        let mut state = DenseState {
            axes: dense.axes.as_ptr(),
            cells: dense.cells.as_ptr().cast(),
            marks: Marks::new(dense.seen, dense.stamp),
            best: i64::MIN,
            folded: 0,
        };
        let word = (&raw mut state).expose_provenance() as i64;
        let code = self.game.engine.compiled(&self.game.dense, Unit::Dense { closure: self.game.rules.main });
        let result = code.and_then(|code| Self::play(&mut self.cx, code, word, &self.parts, dense.missed));
        self.finish("moves", result)?;
        if takes_mex(&self.game.engine.info) {
            // SAFETY: the code wrote a value for each move that it folded, and flushed each full batch.
            unsafe { state.marks.flush(state.folded as usize % Marks::WAITING) };
        }
        Ok(DenseOutcome::Folded { best: state.best, moves: state.folded + dense.missed.moves.len() as u64 })
    }

    fn cap_steps(&mut self, steps: u64) {
        self.cx.tank = self.game.engine.fuel().min(i64::try_from(steps).unwrap_or(i64::MAX));
        self.cx.fuel = self.cx.tank;
    }

    fn ending(&mut self, position: &[u8]) -> Result<i64> {
        let Some(ending) = self.game.rules.ending else { return Err(Error::input("the game has no `ending`")) };
        self.load(position, &self.game.engine.info.parameters)?;
        self.call("ending", ending, |_, result| {
            let wrong = || Fault::mistake(format!("`ending` must give an integer, but gives {}", result.described()));
            result.small().ok_or_else(wrong)
        })
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
