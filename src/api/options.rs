use mexlab_model::{Error, Limits, Result};
use mexlab_store::ReadOptions;
use mexlab_tablegen::Settings;

use crate::engine::Script;

/// How to open a game or a table. Each field does what the flag of the same name does on the command line.
///
/// ```
/// let mut options = mexlab::Options::default();
/// options.constants.push(("TAKE".into(), "(1, 2)".into()));
/// let table = mexlab::Game::open_with("subtraction", &options)?.table(3)?;
/// assert_eq!(table.column("sg")?, [0, 1, 2, 0].map(mexlab::Value::from));
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Replaces the title of the game or the table.
    pub title: Option<String>,
    /// `--mod`: takes the results modulo this.
    pub modulus: Option<u64>,
    /// `--set`: constants of a game file, each with a Python expression for its new value.
    pub constants: Vec<(String, String)>,
    /// The function of a file to tabulate, in place of `answer`.
    pub function: Option<String>,
    /// A table's input columns, by name or by number from 1.
    pub inputs: Vec<String>,
    /// A table's result column, by name or by number from 1.
    pub target: Option<String>,
    /// The index of a table's first term, where it gives none.
    pub first_index: Option<i64>,
    /// How a table file's values are laid out, such as `grid`.
    pub layout: Option<String>,
    /// A table file's encoding, such as `gbk`.
    pub encoding: Option<String>,
    /// The most bytes in a game file or a claim.
    pub max_source: u64,
    /// The most bytes in a table file.
    pub max_input: u64,
    /// The greatest depth of nested expressions, blocks and tuples.
    pub max_nesting: u32,
    /// The most loop turns and calls for one position.
    pub max_steps: u64,
    /// The most moves in a line of play that leaves the rows.
    pub max_depth: u64,
    /// The most bytes of memory for one table. The default is what is free.
    pub max_memory: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        let limits = Limits::default();
        Options {
            title: None,
            modulus: None,
            constants: Vec::new(),
            function: None,
            inputs: Vec::new(),
            target: None,
            first_index: None,
            layout: None,
            encoding: None,
            max_source: limits.source_bytes,
            max_input: limits.input_bytes,
            max_nesting: limits.nesting,
            max_steps: limits.steps,
            max_depth: limits.depth,
            max_memory: limits.memory_bytes,
        }
    }
}

impl Options {
    pub(super) fn limits(&self) -> Result<Limits> {
        if !(1..=crate::MOST_NESTING).contains(&self.max_nesting) {
            return Err(Error::input(format!("the limit on nesting is from 1 to {}", crate::MOST_NESTING)));
        }
        Ok(Limits {
            source_bytes: self.max_source,
            input_bytes: self.max_input,
            nesting: self.max_nesting,
            steps: self.max_steps,
            depth: self.max_depth,
            memory_bytes: self.max_memory,
        })
    }

    pub(super) fn applied_to(&self, script: Script) -> Result<Script> {
        if self.reading()? != ReadOptions::default() {
            return Err(Error::input(format!("{} is a game, and has no inputs or layout to choose", script.name)));
        }
        let script = script.with(&self.constants);
        Ok(Script {
            title: self.title.clone().or(script.title),
            function: self.function.clone().or(script.function),
            modulus: self.modulus.or(script.modulus),
            ..script
        })
    }

    pub(super) fn reading(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            first_index: self.first_index,
            inputs: self.inputs.clone(),
            layout: self.layout.as_deref().map(str::parse).transpose()?,
            encoding: self.encoding.clone(),
            target: self.target.clone(),
        })
    }
}

pub(super) fn settings(limits: &Limits) -> Settings {
    Settings { limits: limits.clone(), progress: Some(super::task::progress()), ..Settings::default() }
}
