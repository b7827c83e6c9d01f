//! `mexlab export`

use mexlab_model::{Error, Result};
use mexlab_report::Language;

use super::args::{ExportArgs, Lang};
use super::{Console, Status, open};
use crate::engine::Effort;
use crate::engine::discover::{self, Request};

pub fn export(args: &ExportArgs, console: &Console) -> Result<Status> {
    let language = match args.lang {
        Lang::Latex if args.main => return Err(Error::input("--main is for code, and --lang latex prints a formula")),
        Lang::Latex => Language::Latex,
        Lang::Cpp => Language::Cpp,
        Lang::Python => Language::Python,
        Lang::Rust => Language::Rust,
    };
    let subject = open::source(&args.source, &[], None, console)?;
    console.searching("searching", args.time.seconds);
    let request = Request { target: args.source.target.as_deref(), runners_up: false };
    let discovery = discover::discover(&subject, request, Effort::of(args.time.seconds))?;
    for entry in &discovery.entries {
        match entry.export(&subject.title, language, args.main) {
            Some(code) => return console.print(code?.trim_end()).map(|()| Status::Done),
            None => console.note(entry.evidence(discovery.rows())),
        }
    }
    Ok(Status::Negative)
}
