//! `mexlab export`

use mexlab_model::{Error, Evidence, Result, describe_position};
use mexlab_report::Language;

use super::args::{ExportArgs, Lang};
use super::{Console, Status, open};
use crate::engine::discover::{self, Request};
use crate::engine::export::{self, Claimed, Exporter, Printing};
use crate::engine::{Effort, Subject};

pub fn export(args: &ExportArgs, console: &Console) -> Result<Status> {
    let language = match args.lang {
        Lang::Latex if args.main => return Err(Error::input("--main is for code, and --lang latex prints a formula")),
        Lang::Latex if args.table => {
            return Err(Error::input("--table is for code, and --lang latex prints a formula"));
        }
        Lang::Latex => Language::Latex,
        Lang::Cpp => Language::Cpp,
        Lang::Python => Language::Python,
        Lang::Rust => Language::Rust,
    };
    let subject = open::source(&args.source, args.claim.as_deref().as_slice(), None, console)?;
    let (printing, effort) = (Printing { language, main: args.main }, Effort::of(args.time.seconds));
    let target = args.source.target.as_deref();
    let code = if args.table {
        let (code, warning) = export::table(&subject, target, printing, effort)?;
        warning.iter().for_each(|warning| console.note(warning));
        Some(code)
    } else if let Some(claim) = &args.claim {
        console.searching("checking", args.time.seconds);
        match export::claim(&subject, claim, target, printing, effort)? {
            Claimed::Code(code) => Some(code),
            Claimed::Refuted(row) => {
                let (names, values): (Vec<_>, Vec<_>) = row.into_iter().unzip();
                console.note(format_args!("Refuted at {}.", describe_position(&names, &values)));
                None
            }
        }
    } else {
        console.searching("searching", args.time.seconds);
        discovered(&subject, args, printing, console)?
    };
    code.map_or(Ok(Status::Negative), |code| console.print(code.trim_end()).map(|()| Status::Done))
}

/// The first column's law that is found. Without one, it says what else can be exported.
fn discovered(subject: &Subject, args: &ExportArgs, printing: Printing, console: &Console) -> Result<Option<String>> {
    let request = Request { target: args.source.target.as_deref(), ..Request::default() };
    let discovery = discover::discover(subject, request, Effort::of(args.time.seconds))?;
    let exporter = Exporter::new(subject, &discovery.seen);
    for entry in &discovery.entries {
        match exporter.law(entry, printing) {
            Some(code) => return code.map(Some),
            None => console.note(entry.evidence(discovery.rows())),
        }
    }
    let best = discovery.entries.iter().find_map(|entry| entry.candidates().first());
    if let Some(best) = best.filter(|_| args.candidate) {
        console.note(format_args!("The code is an unconfirmed candidate. {}", best.reason));
        return exporter.candidate(best, &discovery.seen, printing).map(Some);
    }
    let Some(target) = discovery.entries.first().map(|entry| entry.target()) else { return Ok(None) };
    let room = export::room_for_table(subject, &discovery.seen, target).unwrap_or_default();
    let size = if subject.can_grow() { " --size N" } else { "" };
    let found = best.map_or("This search found none.".into(), |best| format!("The best is: {}", best.law.summary()));
    let candidate = format!("prints a formula that fits every row but is unconfirmed. {found}");
    console.note(format_args!(
        "There may still be something to submit:\n  --claim '{target} == FORMULA' checks a formula of your own and prints it.\n  \
         --candidate {candidate}\n  --table{size} prints the solved table itself. {room}"
    ));
    Ok(None)
}
