//! From the flags to the subject of a command.

use std::path::Path;
use std::sync::Arc;

use mexlab_model::{Error, Result, counted};
use mexlab_store::ReadOptions;
use mexlab_tablegen::{Progress, Settings};

use super::Console;
use super::args::{GameArgs, Method, Running, SourceArgs};
use crate::engine::{Playable, Script, Subject, View, catalogue};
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

/// For a command that needs rules and no particular rows. A stored table stands for its game.
pub fn game(args: &GameArgs, command: &str, view: View) -> Result<Subject> {
    let (name, limits) = (&args.game, args.running.limits());
    start_threads(&args.running)?;
    let no_rules = || {
        Error::input(format!("{command} needs the rules of a game, and {name} is only a table; give it a game file"))
    };
    let script = match catalogue::find(name, &limits)? {
        Some(script) => script,
        None if name == "-" || Path::new(name).is_dir() => return Err(no_rules()),
        None => {
            let reading = mexlab_store::read_path(name, &ReadOptions::default(), &limits)
                .map_err(|error| no_rules().with_note(error))?;
            stored_script(name, &reading).ok_or_else(no_rules)?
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

fn stored_script(name: &str, reading: &mexlab_store::Reading) -> Option<Script> {
    let provenance = reading.provenance.as_ref()?;
    let title = Some(reading.table.title.clone()).filter(|title| !title.is_empty());
    Some(Script { title, ..Script::stored(&format!("the rules in {name}"), provenance) })
}

/// `expressions` are the command's own, such as a claim: a sweep keeps the members that they can be evaluated on.
pub fn source(
    args: &SourceArgs,
    expressions: &[&str],
    progress: Option<Progress>,
    console: &Console,
) -> Result<Subject> {
    let (name, limits, reading) = (&args.source, args.running.limits(), &args.reading);
    let view = View { columns: args.columns.clone(), filter: args.filter.clone() };
    start_threads(&args.running)?;
    if let Some(script) = catalogue::find(name, &limits)? {
        if reading.first_index.is_some()
            || !reading.inputs.is_empty()
            || reading.layout.is_some()
            || reading.encoding.is_some()
        {
            return Err(Error::input(format!(
                "{name} is a game; --first-index, --inputs, --layout and --encoding are for table files"
            )));
        }
        let subject = Subject::of_game(compile(script, &args.running, progress)?, args.size, view, limits);
        let subject = subject.with_columns_for(&args.extra, args.target.as_deref(), expressions)?;
        return Ok(if expressions.is_empty() { subject.steered() } else { subject });
    }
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
    if Path::new(name).is_dir() {
        let texts =
            args.columns.iter().map(|(_, text)| text).chain(&args.filter).chain(&args.target).map(String::as_str);
        let words: Vec<&str> = texts
            .chain(expressions.iter().copied())
            .flat_map(|text| text.split(|c: char| c != '_' && !c.is_alphanumeric()))
            .collect();
        let (table, left_out) =
            sweep::to_table(&sweep::read(Path::new(name), &limits)?, |column| words.contains(&column));
        if left_out > 0 {
            console.note(format_args!(
                "left out {} with no value in a column that is asked for",
                counted(left_out, "member")
            ));
        }
        return Subject::of_table(table, None, view, limits).with_modulus(args.running.modulus);
    }
    let options = ReadOptions {
        first_index: reading.first_index,
        inputs: reading.inputs.clone(),
        target: args.target.clone().filter(|target| args.columns.iter().all(|(derived, _)| derived != target)),
        layout: reading.layout,
        encoding: reading.encoding.clone(),
    };
    let mut reading = mexlab_store::read_path(name, &options, &limits)?;
    reading.notes.iter().for_each(|note| console.note(note));
    // The rows stay readable even if their rules are not.
    let game = stored_script(name, &reading).and_then(|script| {
        let unusable = |error: &Error| {
            console.note(format_args!("using the rows alone, since their rules do not compile: {error}"))
        };
        compile(script, &args.running, progress).inspect_err(unusable).ok()
    });
    if reading.table.title.is_empty() {
        reading.table.title = if name == "-" { "Standard input".into() } else { name.clone() };
    }
    let mut subject = Subject::of_table(reading.table, game, view, limits);
    subject.provenance = reading.provenance;
    subject.with_columns_for(&args.extra, args.target.as_deref(), expressions)?.with_modulus(args.running.modulus)
}
