//! Rules that are ready to play: compiled, read for their form, and given a solver.

use std::sync::Arc;

use mexlab_form::Form;
use mexlab_jit::CompiledGame;
use mexlab_model::{Game, GameInfo, Provenance, Result};
use mexlab_tablegen::{Settings, Solver};

/// A game file's text, and what replaces its constants.
#[derive(Clone, Debug)]
pub struct Script {
    /// Stands for the file in errors.
    pub name: String,
    pub text: String,
    /// Replaces the title in the docstring.
    pub title: Option<String>,
    pub settings: Vec<(String, String)>,
}

impl Script {
    pub fn new(name: &str, text: &str) -> Script {
        Script { name: name.into(), text: text.into(), title: None, settings: Vec::new() }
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
    pub form: Option<Arc<Form>>,
    pub solver: Solver,
}

impl Playable {
    pub fn compile(script: Script, settings: &Settings) -> Result<Playable> {
        let compiled = Arc::new(CompiledGame::compile(&script.name, &script.text, &script.settings, &settings.limits)?);
        let form = Form::with_constants(compiled.program(), || compiled.constants()).ok().map(Arc::new);
        let title = script.title.clone().unwrap_or_else(|| {
            let changes: Vec<_> = script.settings.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
            format!("{}{}", compiled.info().title, changes.concat())
        });
        let solver = Solver::new(compiled.clone(), form.clone(), settings.clone());
        Ok(Playable { title, game: compiled.clone(), compiled: Some((compiled, script)), form, solver })
    }

    pub fn native(game: Arc<dyn Game>) -> Playable {
        let solver = Solver::new(game.clone(), None, Settings::default());
        Playable { title: game.info().title.clone(), game, compiled: None, form: None, solver }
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

    pub fn provenance(&self, size: u64, filter: Option<String>) -> Option<Provenance> {
        self.script().map(|script| Provenance {
            rules: script.text.clone(),
            settings: script.settings.clone(),
            size,
            filter,
        })
    }
}
