//! `mexlab check` and `prove`

use mexlab_model::{Result, counted, describe_position};
use serde_json::{Map, json};

use super::args::{CheckArgs, ProveArgs};
use super::console::indented;
use super::{Console, Status, open};
use crate::engine::check::{self, Row};
use crate::engine::prove::{self, Decision};
use crate::engine::{Effort, View};

const OUT_OF_TIME: &str = "the time ran out in the middle of one evaluation; --time allows more";

fn row_json(row: &Row) -> serde_json::Value {
    json!(row.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>())
}

fn refuted(row: &Row) -> String {
    let (names, values): (Vec<_>, Vec<_>) = row.iter().cloned().unzip();
    format!("Refuted at {}.", describe_position(&names, &values))
}

pub fn check(args: &CheckArgs, console: &Console) -> Result<Status> {
    let subject = open::source(&args.source, &[&args.claim], None, console)?;
    console.searching("checking", args.time.seconds);
    let effort = Effort::of(args.time.seconds);
    console.last_resort(effort.deadline, OUT_OF_TIME.into(), Status::Failed);
    let checked = check::check(&subject, &args.claim, effort)?;
    open::note_growth(&subject, console);
    if checked.skipped > 0 {
        console.note(format_args!(
            "skipped {} on which the claim calls for a position out of reach",
            counted(checked.skipped, "row")
        ));
    }
    let mut object = json!({ "status": "holds", "rows": checked.rows, "skipped_rows": checked.skipped });
    let mut text = format!("Holds on {}. Not proved.", counted(checked.rows, "row"));
    if let Some(row) = &checked.counterexample {
        (object["status"], object["counterexample"], text) = (json!("refuted"), row_json(row), refuted(row));
    }
    console.print(if args.json { object.to_string() } else { text })?;
    Ok(if checked.counterexample.is_some() { Status::Negative } else { Status::Done })
}

pub fn prove(args: &ProveArgs, console: &Console) -> Result<Status> {
    let view = View { columns: args.columns.clone(), filter: args.filter.clone() };
    let subject = open::game(&args.game, "prove", view)?.with_columns_for(&[], None, &[&args.claim])?;
    console.searching("proving", args.time.seconds);
    let reason = "the time ran out; try a larger --time";
    let object = json!({ "status": "undecided", "rows": 0, "reason": reason });
    let effort = Effort::of(args.time.seconds);
    console.last_resort(
        effort.deadline,
        if args.json { object.to_string() } else { format!("Undecided: {reason}") },
        Status::Undecided,
    );
    let decided = prove::prove(&subject, &args.claim, effort)?;
    let rows = decided.rows;
    let (status, object, headline, argument) = match decided.decision {
        Decision::Proved(proof) => {
            let object =
                json!({ "status": "proved", "rows": rows, "method": proof.method(), "argument": proof.argument() });
            (Status::Done, object, proof.headline(), proof.argument())
        }
        Decision::Refuted(row, argument) => {
            let object =
                json!({ "status": "refuted", "rows": rows, "counterexample": row_json(&row), "argument": argument });
            (Status::Negative, object, refuted(&row), argument)
        }
        Decision::Undecided(reason) => {
            let object = json!({ "status": "undecided", "rows": rows, "reason": reason });
            (
                Status::Undecided,
                object,
                format!("Undecided: {reason}"),
                vec![format!("It holds on {}.", counted(rows, "row"))],
            )
        }
    };
    let lines: Vec<_> = [headline].into_iter().chain(argument.iter().map(|line| indented(line))).collect();
    console.print(if args.json { object.to_string() } else { lines.join("\n") }).map(|()| status)
}
