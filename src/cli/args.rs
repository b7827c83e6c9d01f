//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use mexlab_model::Limits;
use mexlab_store::Layout;

use crate::engine::{Effort, Script};
use crate::sweep::Shard;

/// Finds, tests and proves the laws of games and counting problems.
#[derive(Parser)]
#[command(
    name = "mexlab",
    version,
    max_term_width = 110,
    after_help = "\
A GAME is a game file, a built-in name (see `mexlab games`), octal:0.77 or subtraction:1,3,4.
A SOURCE is a game, a table file, a sweep's folder, or - for a table on standard input.

Exit status: 0 done, 1 no law or a refuted claim, 2 bad input or a limit, 3 undecided.

Example:
  mexlab discover box"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve a game and print its table, or convert a table
    #[command(after_help = "Example:\n  mexlab table box --size 32")]
    Table(TableArgs),
    /// Find the law of each result column, test it, and prove it if possible
    #[command(after_help = "Example:\n  mexlab discover palindrome --target score")]
    Discover(DiscoverArgs),
    /// Test a claim on ever larger tables
    #[command(after_help = "Example:\n  mexlab check box 'win == (n & (n + 1) != 0)'")]
    Check(CheckArgs),
    /// Decide a claim for every row of every size
    #[command(after_help = "Example:\n  mexlab prove kayles 'n < 71 or sg(n + 12) == sg(n)'")]
    Prove(ProveArgs),
    /// Write charts, tables, a summary and a web page
    #[command(after_help = "Example:\n  mexlab report wythoff --size 60 --out wythoff-report")]
    Report(ReportArgs),
    /// Print a law as code or as a formula
    #[command(after_help = "Example:\n  mexlab export box --target win --lang cpp --main")]
    Export(ExportArgs),
    /// Say who wins from a position or a sum of them, and how
    #[command(after_help = "Example:\n  mexlab move kayles 7 4 --line")]
    Move(MoveArgs),
    /// Solve and mine a family of games
    #[command(
        after_help = "Example:\n  mexlab sweep subtraction --over 'TAKE=combinations(range(1, 7), 2)' --out pairs"
    )]
    Sweep(SweepArgs),
    /// List the built-in games, or print the rules of one
    #[command(after_help = "Example:\n  mexlab games wythoff")]
    Games {
        /// The game whose rules to print
        name: Option<String>,
    },
    /// Write a commented game file to start from
    #[command(after_help = "Example:\n  mexlab new my-game.py")]
    New {
        /// The file to create, or - for standard output
        #[arg(default_value = "game.py")]
        file: PathBuf,
    },
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  mexlab completions bash")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct TableArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// How to write the rows [default: by the ending of --out, or else pretty]
    #[arg(long)]
    pub format: Option<TableFormat>,
    /// Write to this file, whole or not at all
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Print the number of rows and each result's sum in place of the rows
    #[arg(long, conflicts_with = "format")]
    pub summary: bool,
    /// Name the method that solved the table
    #[arg(long)]
    pub explain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Pretty,
    Csv,
    Jsonl,
    Bfile,
    Parquet,
}

#[derive(Args)]
pub struct DiscoverArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    #[command(flatten)]
    pub time: Time,
    /// Find only a law of this form, such as '(a * n + b) // c'. Names that are no columns are solved for
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub shape: Option<String>,
    /// Also show the other laws that passed the same tests
    #[arg(long)]
    pub all: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// A Python expression over a row's columns, or a .py file that defines claim(...)
    #[arg(allow_hyphen_values = true)]
    pub claim: String,
    #[command(flatten)]
    pub time: Time,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ProveArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// A Python expression over a row's columns, or a .py file that defines claim(...)
    #[arg(allow_hyphen_values = true)]
    pub claim: String,
    /// Add a derived column
    #[arg(long = "column", value_name = "NAME=EXPR", value_parser = assignment)]
    pub columns: Vec<(String, String)>,
    /// Claim it only of the rows for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
    #[command(flatten)]
    pub time: Time,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ReportArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// The folder to write the report in
    #[arg(long, value_name = "FOLDER")]
    pub out: PathBuf,
    /// Also test this claim, and show where it fails
    #[arg(long, allow_hyphen_values = true)]
    pub claim: Option<String>,
    /// The charts' axes: the column across, and the one upwards
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    pub axes: Vec<String>,
    /// Chart only this range of a column, such as n=100..200; for a result on a map, the colours' range
    #[arg(long, value_name = "COLUMN=LOW..HIGH")]
    pub range: Vec<mexlab_report::ChartRange>,
    /// The colour scale of maps [default: log if a few values drown the rest]
    #[arg(long, alias = "color-scale", value_name = "SCALE")]
    pub colour_scale: Option<ColourScale>,
    #[command(flatten)]
    pub time: Time,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColourScale {
    Linear,
    Log,
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// The language to print
    #[arg(long)]
    pub lang: Lang,
    /// Add a loop that reads positions and prints answers
    #[arg(long)]
    pub main: bool,
    /// Export your own formula, such as 'sg == a ^ b', once it has been checked
    #[arg(long, allow_hyphen_values = true, group = "what")]
    pub claim: Option<String>,
    /// Export the best unconfirmed formula if no law is found
    #[arg(long, group = "what")]
    pub candidate: bool,
    /// Export the solved table itself, packed; a game needs --size
    #[arg(long, group = "what")]
    pub table: bool,
    #[command(flatten)]
    pub time: Time,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Lang {
    #[value(alias = "c++")]
    Cpp,
    Python,
    Rust,
    Latex,
}

#[derive(Args)]
pub struct MoveArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Such as 7, 3,5 or '(1, 4, 4)'; several make a sum
    #[arg(required = true, allow_negative_numbers = true)]
    pub position: Vec<String>,
    /// Follow best play to the end
    #[arg(long)]
    pub line: bool,
    #[command(flatten)]
    pub time: Time,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct SweepArgs {
    /// A game file, a built-in name, or octal; with --status, the folder will do
    #[arg(required_unless_present = "status")]
    pub game: Option<String>,
    /// A constant of the rules and its values; several multiply
    #[arg(long, value_name = "NAME=EXPR", value_parser = assignment, required_unless_present = "status")]
    pub over: Vec<(String, String)>,
    /// The folder that keeps the results
    #[arg(long, value_name = "FOLDER", required_unless_present = "status")]
    pub out: Option<PathBuf>,
    /// The column to mine [default: the first result]
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// Solve each member at this size, in place of growing it
    #[arg(long, value_name = "N", value_parser = count)]
    pub size: Option<u64>,
    /// The time for each member
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = Effort::DEFAULT_SECONDS)]
    pub time: f64,
    /// Run only share I of N
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    pub shard: Option<Shard>,
    /// Submit the shares as a job array through sbatch
    #[arg(long)]
    pub slurm: bool,
    /// The number of tasks in the array
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = clap::value_parser!(u32).range(1..))]
    pub shards: u32,
    /// Show how far the sweep in the folder has come
    #[arg(long, conflicts_with_all = ["slurm", "shard"])]
    pub status: bool,
    /// Print the status as one JSON object
    #[arg(long, requires = "status")]
    pub json: bool,
    #[command(flatten)]
    pub running: Running,
    /// Passed on to sbatch
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    pub sbatch: Vec<String>,
}

#[derive(Args)]
pub struct GameArgs {
    /// A game file, a built-in name, octal:CODE, subtraction:AMOUNTS, or a stored Parquet table
    pub game: String,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct SourceArgs {
    /// A game, a table file, a sweep's folder, or - for standard input
    pub source: String,
    /// Solve this size of a game, such as 500 or 10**6
    #[arg(long, value_name = "N", value_parser = count)]
    pub size: Option<u64>,
    /// The result column to work on
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// Add a result column that costs extra: temperature, for a partisan game
    #[arg(long = "with", value_name = "COLUMN", value_delimiter = ',')]
    pub extra: Vec<String>,
    /// Add a derived column
    #[arg(long = "column", value_name = "NAME=EXPR", value_parser = assignment)]
    pub columns: Vec<(String, String)>,
    /// Keep the rows for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reading a table file")]
pub struct Reading {
    /// The index of the first term, where the file gives none
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub first_index: Option<i64>,
    /// The input columns, by name or by number from 1
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub inputs: Vec<String>,
    /// How the values are laid out
    #[arg(long, value_parser = layout())]
    pub layout: Option<Layout>,
    /// The encoding of the text, such as gbk or utf-16le
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
}

#[derive(Args)]
pub struct Time {
    /// Scales the budgets of work, and stops a run that overstays
    #[arg(long = "time", value_name = "SECONDS", value_parser = seconds, default_value_t = Effort::DEFAULT_SECONDS, help_heading = None)]
    pub seconds: f64,
}

#[derive(Args)]
pub struct Running {
    /// Replace a constant of the game file
    #[arg(long = "set", value_name = "NAME=EXPR", value_parser = assignment)]
    pub settings: Vec<(String, String)>,
    /// Tabulate this function of the file, in place of `answer`
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Take the results modulo this, such as 998244353 or 10**9+7
    #[arg(long = "mod", value_name = "P", value_parser = modulus)]
    pub modulus: Option<u64>,
    /// How many threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Whether the solver may use a fast path
    #[arg(long, default_value = "auto")]
    pub method: Method,
    /// The largest game file or claim
    #[arg(long, value_name = "BYTES", value_parser = bytes, default_value_t = Limits::default().source_bytes, help_heading = "Limits")]
    pub max_source: u64,
    /// The largest table file
    #[arg(long, value_name = "BYTES", value_parser = bytes, default_value_t = Limits::default().input_bytes, help_heading = "Limits")]
    pub max_input: u64,
    /// The greatest depth of nested expressions, blocks and tuples
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(crate::MOST_NESTING)), default_value_t = Limits::default().nesting, help_heading = "Limits")]
    pub max_nesting: u32,
    /// The most loop turns and calls for one position
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Limits::default().steps, help_heading = "Limits")]
    pub max_steps: u64,
    /// The most moves in a line of play that leaves the rows
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Limits::default().depth, help_heading = "Limits")]
    pub max_depth: u64,
    /// The most memory for one table, such as 500M or 8G [default: what is free]
    #[arg(long, value_name = "BYTES", value_parser = bytes, help_heading = "Limits")]
    pub max_memory: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Method {
    Auto,
    General,
}

impl Running {
    /// The script with `--set`, `--function` and `--mod` applied.
    pub fn applied_to(&self, script: Script) -> Script {
        let function = self.function.clone().or(script.function.clone());
        Script { function, modulus: self.modulus.or(script.modulus), ..script.with(&self.settings) }
    }

    pub fn limits(&self) -> Limits {
        Limits {
            source_bytes: self.max_source,
            input_bytes: self.max_input,
            nesting: self.max_nesting,
            steps: self.max_steps,
            depth: self.max_depth,
            memory_bytes: self.max_memory,
        }
    }
}

fn layout() -> impl clap::builder::TypedValueParser<Value = Layout> {
    clap::builder::TypedValueParser::try_map(clap::builder::PossibleValuesParser::new(Layout::NAMES), |name| {
        name.parse()
    })
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c == '_' || c.is_alphanumeric())
    };
    let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let (name, value) = parts
        .filter(|(name, value)| is_name(name) && !value.is_empty() && !value.starts_with('='))
        .ok_or("write a name, =, and a Python expression")?;
    Ok((name.into(), value.into()))
}

/// `1000000`, `1_000_000`, `1e6`, `10**6` or `10^6`.
fn count(text: &str) -> Result<u64, String> {
    let plain = text.replace('_', "").replace("**", "^");
    let number = |text: &str| text.parse::<u64>().ok();
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let value = || match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(number(base)?, exponent),
        (None, Some((factor, exponent))) => number(factor)?.checked_mul(power(10, exponent)?),
        (None, None) => number(&plain),
    };
    value()
        .filter(|&n| i64::try_from(n).is_ok())
        .ok_or("write a whole number from 0 to 2**63 - 1, such as 500 or 10**6".into())
}

/// A count, or a sum or a difference of two: `10**9+7`, `1e9 + 7` or `2**61-1`.
fn modulus(text: &str) -> Result<u64, String> {
    let part = |text: &str| count(text.trim()).ok();
    let value = || match (text.split_once('+'), text.split_once('-')) {
        (Some((a, b)), _) => part(a)?.checked_add(part(b)?),
        (None, Some((a, b))) => part(a)?.checked_sub(part(b)?),
        (None, None) => part(text),
    };
    value()
        .filter(|&p| p >= 2 && i64::try_from(p).is_ok())
        .ok_or("write a whole number from 2 to 2**63 - 1, such as 998244353 or 10**9+7".into())
}

/// A count, with K, M, G or T for powers of 1,024.
fn bytes(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let plain = upper.trim_end_matches('B').trim_end_matches('I');
    let unit = plain.chars().last().and_then(|last| "KMGT".find(last));
    let number = count(plain[..plain.len() - usize::from(unit.is_some())].trim()).ok();
    number
        .and_then(|n| n.checked_mul(unit.map_or(1, |unit| 1024 << (10 * unit))))
        .ok_or("write a size such as 4096, 500M or 8G".into())
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&seconds: &f64| seconds > 0.0 && seconds.is_finite())
        .ok_or("write a positive number of seconds".into())
}
