//! `mexlab games` and `new`

use std::path::Path;

use mexlab_model::{Error, Limits, Result};

use super::{Console, Status};
use crate::engine::{catalogue, publish};

const STARTER: &str = include_str!("starter.py");

pub fn list(name: Option<&str>, console: &Console) -> Result<Status> {
    if let Some(name) = name {
        let script = catalogue::find(name, &Limits::default())?
            .ok_or_else(|| Error::input(format!("{name} is a table, not a game")))?;
        script
            .settings
            .iter()
            .for_each(|(constant, value)| console.note(format_args!("{name} replaces {constant} by {value}")));
        return console.print(script.text.trim_end()).map(|()| Status::Done);
    }
    let width = catalogue::BUILT_IN.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(name, text): &(&str, &str)| {
        let docstring =
            text.split("\"\"\"").nth(1).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{name:width$}  {}", docstring.split_inclusive(". ").next().unwrap_or_default().trim_end())
    };
    console.print(catalogue::BUILT_IN.iter().map(line).collect::<Vec<_>>().join("\n")).map(|()| Status::Done)
}

pub fn new(file: &Path, console: &Console) -> Result<Status> {
    if file == Path::new("-") {
        return console.print(STARTER.trim_end()).map(|()| Status::Done);
    }
    let file = if file.extension().is_none() { file.with_extension("py") } else { file.to_owned() };
    if file.symlink_metadata().is_ok() {
        return Err(Error::input(format!("{} already exists; choose another name", file.display())));
    }
    publish::write_file(&file, STARTER.as_bytes())?;
    console
        .print(format_args!("Wrote {0}. Edit its rules, then run: mexlab discover {0}", file.display()))
        .map(|()| Status::Done)
}
