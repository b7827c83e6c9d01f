//! A game file as a [`Game`].

use std::sync::{Arc, OnceLock};

use mexlab_lang::{Constant, Program, VariableId};
use mexlab_model::{Game, GameInfo, Genre, Limits, Result, Worker};

use crate::engine::Engine;
use crate::player::Player;
use crate::rules::{self, Rules};
use crate::runtime::{Context, Kind, V, convert, iterate};
use crate::spelling::Spellings;
use crate::tiers::Tiers;

/// The steps for which rules are observed before they are compiled again. A brute force gains more by that than a
/// game, whose integers are known to be small from the start.
const BRUTE_FORCE_WARM_UP: u64 = 2_000_000;
const GAME_WARM_UP: u64 = 30_000_000;

/// A game file whose top level has run. Each function is compiled when it is first needed.
pub struct CompiledGame {
    pub(crate) engine: Engine,
    pub(crate) rules: Rules,
    /// Takes over once a brute force is seen to change its top-level variables.
    pub(crate) thawed: OnceLock<Engine>,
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
        let counts = [engine.info.parameters.len(), engine.info.inputs().len()];
        engine.spellings = Arc::new(counts.map(|count| Spellings::new(engine.program(), count)));
        let warm_up = if unbounded { BRUTE_FORCE_WARM_UP } else { GAME_WARM_UP };
        engine.tiers = Tiers::new(engine.routines.count(), Some(warm_up));
        Ok(CompiledGame { engine, rules, thawed: OnceLock::new() })
    }

    /// Observes the rules for only this many steps before it compiles them again. No result depends on it.
    #[must_use]
    pub fn with_warm_up(mut self, steps: u64) -> CompiledGame {
        self.engine.tiers.warm_up = steps.max(1);
        self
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
            let items = iterate::collect(&mut cx, value).ok()?;
            let items = items.values();
            (items.len() <= MOST_ITEMS && items.iter().all(|item| item.is_number())).then_some(())?;
            items.iter().map(|&item| convert::export(&mut cx, item).ok()).collect::<Option<_>>().map(collection)
        };
        let variables = self.program().variables.iter().enumerate().filter(|(_, variable)| variable.global);
        let ids = variables.map(|(id, _)| VariableId(id));
        ids.filter_map(|id| Some((id, read(self.engine.constant(id)?)?))).collect()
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
        Box::new(Player::new(self))
    }
}
