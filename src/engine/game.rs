//! Rules that are ready to play: compiled, read for their form, and given a solver.

use std::sync::Arc;

use mexlab_form::Form;
use mexlab_jit::CompiledGame;
use mexlab_model::{Budget, Error, Game, GameInfo, Genre, Int, Provenance, Result};
use mexlab_tablegen::{Settings, Solver};

use super::rereading::Rules;

/// A game file's text, and what replaces its constants.
#[derive(Clone, Debug)]
pub struct Script {
    /// Stands for the file in errors.
    pub name: String,
    pub text: String,
    /// Replaces the title in the docstring.
    pub title: Option<String>,
    pub settings: Vec<(String, String)>,
    /// `--function`: the brute force, if it is not `answer`.
    pub function: Option<String>,
    /// `--mod`
    pub modulus: Option<u64>,
}

impl Script {
    pub fn new(name: &str, text: &str) -> Script {
        let (title, settings, function, modulus) = Default::default();
        Script { name: name.into(), text: text.into(), title, settings, function, modulus }
    }

    /// The rules that a stored table came from.
    pub fn stored(name: &str, provenance: &Provenance) -> Script {
        let Provenance { settings, function, modulus, .. } = provenance.clone();
        Script { settings, function, modulus, ..Script::new(name, &provenance.rules) }
    }

    /// Replaces constants, also those that were replaced before.
    #[must_use]
    pub fn with(mut self, settings: &[(String, String)]) -> Script {
        for (name, value) in settings {
            if let Some(earlier) = self.settings.iter().position(|(set, _)| set == name) {
                self.settings.remove(earlier);
                self.title = None;
            }
            self.settings.push((name.clone(), value.clone()));
        }
        self
    }
}

pub struct Playable {
    pub title: String,
    pub game: Arc<dyn Game>,
    /// Absent for a game that is written in Rust.
    pub compiled: Option<(Arc<CompiledGame>, Script)>,
    /// Absent also where the table is not that of the form: see [`Playable::beyond_proof`].
    pub form: Option<Arc<Form>>,
    /// From `--mod` or `MOD`. The solver's results are residues modulo it.
    pub modulus: Option<Int>,
    pub solver: Solver,
}

impl Playable {
    pub fn compile(script: Script, settings: &Settings) -> Result<Playable> {
        let Script { name, text, settings: constants, .. } = &script;
        let compiled = Arc::new(match &script.function {
            Some(function) => CompiledGame::compile_function(name, text, function, constants, &settings.limits)?,
            None => CompiledGame::compile(name, text, constants, &settings.limits)?,
        });
        let info = compiled.info();
        let modulus = narrowed(info.modulus.clone(), script.modulus)?;
        let has_form = info.genre == Genre::Impartial && info.start.is_none();
        let form = has_form.then(|| Form::with_constants(compiled.program(), || compiled.constants()).ok());
        let form = form.flatten().map(Arc::new);
        let title = script.title.clone().unwrap_or_else(|| {
            let changes: Vec<_> = script.settings.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
            format!("{}{}", compiled.info().title, changes.concat())
        });
        let mut solver =
            Solver::new(compiled.clone(), form.clone(), Settings { modulus: modulus.clone(), ..settings.clone() });
        if info.genre == Genre::Impartial && form.is_none() {
            solver = solver.with_reader(Arc::new(Rules { game: compiled.clone(), limits: settings.limits.clone() }));
        }
        let form = form.filter(|_| modulus.is_none());
        Ok(Playable { title, game: compiled.clone(), compiled: Some((compiled, script)), form, modulus, solver })
    }

    pub fn native(game: Arc<dyn Game>) -> Playable {
        let solver = Solver::new(game.clone(), None, Settings::default());
        Playable { title: game.info().title.clone(), game, compiled: None, form: None, modulus: None, solver }
    }

    pub fn info(&self) -> &GameInfo {
        self.game.info()
    }

    pub fn code(&self) -> Option<&CompiledGame> {
        self.compiled.as_ref().map(|(code, _)| &**code)
    }

    pub fn script(&self) -> Option<&Script> {
        self.compiled.as_ref().map(|(_, script)| script)
    }

    /// Why the prover may not reason from the moves to this table, if it may not.
    pub fn beyond_proof(&self) -> Option<&'static str> {
        match self.info().genre {
            _ if self.code().is_none() => Some("the prover reads game files, and this game is written in Rust"),
            Genre::Function => Some("the prover reasons about moves, and a brute force has none"),
            Genre::Partisan => Some("the prover reasons about impartial games, and this one is partisan"),
            Genre::Impartial if self.info().start.is_some() => Some("the prover does not read `start`"),
            Genre::Impartial => self.modulus.as_ref().map(|_| "the prover does not work modulo a number"),
        }
    }

    /// A size up to `most` that is solved in a moment. One row of a brute force or of a board may take hours, and
    /// one partisan value may fill megabytes.
    pub fn quick_size(&self, most: u64) -> Result<u64> {
        const A_MOMENT: Budget = Budget { rows: 1 << 12, work: 300_000_000, deadline: None };
        if self.info().genre == Genre::Impartial && self.info().start.is_none() {
            return Ok(most);
        }
        Ok(self.solver.grow(A_MOMENT)?.0.min(most))
    }

    pub fn provenance(&self, size: u64, filter: Option<String>) -> Option<Provenance> {
        self.script().map(|script| Provenance {
            rules: script.text.clone(),
            settings: script.settings.clone(),
            function: script.function.clone(),
            modulus: script.modulus,
            size,
            filter,
        })
    }
}

/// The modulus of results that are residues modulo `earlier`, once `--mod` has given `wanted`.
pub(super) fn narrowed(earlier: Option<Int>, wanted: Option<u64>) -> Result<Option<Int>> {
    match (earlier, wanted.map(|wanted| Int::from(i128::from(wanted)))) {
        (_, Some(wanted)) if wanted < Int::Small(2) || wanted.to_i64().is_none() => {
            Err(Error::input(format!("--mod {wanted}: a modulus is a whole number from 2 to 2**63 - 1")))
        }
        (Some(earlier), Some(wanted)) if earlier.floor_mod(&wanted) != Some(Int::ZERO) => Err(Error::input(format!(
            "the results are already residues modulo {earlier}, so they say nothing modulo {wanted}"
        ))
        .with_note(format_args!("If the rules define MOD, replace it with --set MOD={wanted}."))),
        (earlier, wanted) => Ok(wanted.or(earlier)),
    }
}
