//! From the flags to the subject of a command.

use std::path::Path;
use std::sync::Arc;

use mexlab_model::{Error, Result, Table, counted};
use mexlab_store::{ReadOptions, name_of};
use mexlab_tablegen::{Progress, Settings};

use super::Console;
use super::args::{GameArgs, Method, Running, SourceArgs};
use crate::engine::{Playable, Script, Subject, View, catalogue, reading};
use crate::sweep;

/// Sizes the pool that all parallel work uses. Without `--threads` none starts until it is needed.
fn start_threads(running: &Running) -> Result<()> {
    let Some(threads) = running.threads else { return Ok(()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    pool.map_err(|cause| Error::limit(format!("cannot start {threads} threads: {cause}; see --threads")))
}

fn compile(script: Script, running: &Running, progress: Option<Progress>) -> Result<Arc<Playable>> {
    let method = if running.method == Method::General {
        mexlab_tablegen::Method::General
    } else {
        mexlab_tablegen::Method::Auto
    };
    let settings = Settings { method, limits: running.limits(), progress, ..Settings::default() };
    Ok(Arc::new(Playable::compile(running.applied_to(script), &settings)?))
}

/// What a name stands for, unless it is a folder.
enum Content {
    Rules(Script),
    Table(Vec<u8>),
}

fn content(name: &str, running: &Running) -> Result<Content> {
    let (path, limits) = (Path::new(name), running.limits());
    if let Some(script) = catalogue::find(name, &limits)? {
        return Ok(Content::Rules(script));
    }
    let bytes = mexlab_store::load(path, &limits)?;
    let script = catalogue::script_in(&name_of(path), &bytes, running.function.as_deref(), &limits)?;
    Ok(script.map_or(Content::Table(bytes), Content::Rules))
}

/// For a command that needs rules and no particular rows. A stored table stands for its game.
pub fn game(args: &GameArgs, command: &str, view: View) -> Result<Subject> {
    let (path, limits) = (Path::new(&args.game), args.running.limits());
    start_threads(&args.running)?;
    let name = name_of(path);
    let no_rules = || {
        Error::input(format!("{command} needs the rules of a game, and {name} is only a table; give it a game file"))
    };
    if sweep::is_sweep(path) {
        return Err(no_rules());
    }
    let script = match content(&args.game, &args.running)? {
        Content::Rules(script) => script,
        Content::Table(bytes) => {
            let read = mexlab_store::read(&name, &bytes, &ReadOptions::default(), &limits)
                .map_err(|error| no_rules().with_note(error))?;
            let explained = || read.notes.iter().fold(no_rules(), Error::with_note);
            reading::stored_script(&name, &read, &limits)?.ok_or_else(explained)?
        }
    };
    Ok(Subject::of_game(compile(script, &args.running, None)?, None, view, limits))
}

/// Says so if the table could not grow as far as its budget allowed.
pub fn note_growth(subject: &Subject, console: &Console) {
    if let Some(cause) = subject.stopped_by() {
        console.note(format_args!("the table stopped growing at a limit: {cause}"));
    }
}

/// `expressions` are the command's own, such as a claim: a sweep keeps the members that they can be evaluated on.
pub fn source(
    args: &SourceArgs,
    expressions: &[&str],
    progress: Option<Progress>,
    console: &Console,
) -> Result<Subject> {
    let (name, limits) = (name_of(Path::new(&args.source)), args.running.limits());
    let view = View { columns: args.columns.clone(), filter: args.filter.clone() };
    let options = ReadOptions {
        first_index: args.reading.first_index,
        inputs: args.reading.inputs.clone(),
        target: None,
        layout: args.reading.layout,
        encoding: args.reading.encoding.clone(),
    };
    start_threads(&args.running)?;
    let is_sweep = sweep::is_sweep(Path::new(&args.source));
    let bytes = match (!is_sweep).then(|| content(&args.source, &args.running)).transpose()? {
        Some(Content::Rules(_)) if options != ReadOptions::default() => {
            return Err(Error::input(format!(
                "{name} is a game; --first-index, --inputs, --layout and --encoding are for table files"
            )));
        }
        Some(Content::Rules(script)) => {
            let subject = Subject::of_game(compile(script, &args.running, progress)?, args.size, view, limits);
            let subject = subject.with_columns_for(&args.extra, args.target.as_deref(), expressions)?;
            return Ok(if expressions.is_empty() { subject.steered() } else { subject });
        }
        Some(Content::Table(bytes)) => Some(bytes),
        None => None,
    };
    if !args.running.settings.is_empty() {
        return Err(Error::input(format!("--set changes the rules of a game, and {name} is a finished table")));
    }
    if args.running.function.is_some() {
        return Err(Error::input(format!(
            "--function picks a function of a Python file, and {name} is a finished table"
        )));
    }
    if args.size.is_some() {
        console.note("a table is always taken whole, so --size does nothing; --where keeps some of its rows");
    }
    let Some(bytes) = bytes else {
        return Subject::of_table(members(args, expressions, console)?, None, view, limits)
            .with_modulus(args.running.modulus);
    };
    let target = args.target.clone().filter(|target| args.columns.iter().all(|(derived, _)| derived != target));
    let read = reading::read(&name, &bytes, &ReadOptions { target, ..options }, &limits)?;
    drop(bytes);
    let (subject, notes) =
        reading::subject(&name, read, view, limits, |script| compile(script, &args.running, progress))?;
    notes.iter().for_each(|note| console.note(note));
    subject.with_columns_for(&args.extra, args.target.as_deref(), expressions)?.with_modulus(args.running.modulus)
}

/// The members of a sweep that have a value in every column that the command names.
fn members(args: &SourceArgs, expressions: &[&str], console: &Console) -> Result<Table> {
    let texts = args.columns.iter().map(|(_, text)| text).chain(&args.filter).chain(&args.target).map(String::as_str);
    let words: Vec<&str> = texts
        .chain(expressions.iter().copied())
        .flat_map(|text| text.split(|c: char| c != '_' && !c.is_alphanumeric()))
        .collect();
    let contents = sweep::read(Path::new(&args.source), &args.running.limits())?;
    let (table, left_out) = sweep::to_table(&contents, |column| words.contains(&column));
    if left_out > 0 {
        let members = counted(left_out, "member");
        console.note(format_args!("left out {members} with no value in a column that is asked for"));
    }
    Ok(table)
}
