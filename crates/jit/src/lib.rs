//! Internal to mexlab, with no stable API: programs to native code.

use mexlab_lang::{Claim, Program};
use mexlab_model::{Error, Game, GameInfo, Limits, Result, Value, Worker};

fn not_yet<T>() -> Result<T> {
    Err(Error::input("rules cannot be compiled yet"))
}

pub struct CompiledGame(Program, GameInfo);

impl CompiledGame {
    pub fn compile(_name: &str, _text: &str, _settings: &[(String, String)], _limits: &Limits) -> Result<CompiledGame> {
        not_yet()
    }

    pub fn program(&self) -> &Program {
        &self.0
    }

    /// A top-level constant. Lists, ranges and sets come back as tuples.
    pub fn constant(&self, _name: &str) -> Option<Value> {
        None
    }

    /// The names of the helpers in `FEATURES`.
    pub fn features(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Game for CompiledGame {
    fn info(&self) -> &GameInfo {
        &self.1
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        unreachable!("no game compiles yet")
    }
}

pub struct Formula(Claim);

impl Formula {
    pub fn compile(
        _name: &str,
        _text: &str,
        _game: Option<&CompiledGame>,
        _columns: &[&str],
        _callable: &[&str],
        _limits: &Limits,
    ) -> Result<Formula> {
        not_yet()
    }

    pub fn compile_file(
        _name: &str,
        _text: &str,
        _game: Option<&CompiledGame>,
        _columns: &[&str],
        _callable: &[&str],
        _limits: &Limits,
    ) -> Result<Formula> {
        not_yet()
    }

    pub fn claim(&self) -> &Claim {
        &self.0
    }

    /// The indices of the columns that it reads. The other cells of a row may hold anything.
    pub fn columns_used(&self) -> &[usize] {
        &self.0.columns
    }

    pub fn calls_columns(&self) -> bool {
        false
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator(std::marker::PhantomData)
    }
}

pub struct Evaluator<'a>(std::marker::PhantomData<&'a Formula>);

/// Gives a column's value at another position.
pub type Lookup<'a> = dyn FnMut(&str, &[Value]) -> Result<Value> + 'a;

impl Evaluator<'_> {
    /// `row` has a cell for each of the `columns` given to `compile`.
    pub fn eval(&mut self, _row: &[Value], _lookup: &mut Lookup<'_>) -> Result<Value> {
        not_yet()
    }
}

pub fn evaluate(_text: &str, _game: Option<&CompiledGame>, _limits: &Limits) -> Result<Value> {
    not_yet()
}
