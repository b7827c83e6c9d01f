//! `mexlab move`

use mexlab_model::{Result, describe_position, grouped};
use serde_json::{Map, json};

use super::args::MoveArgs;
use super::console::indented;
use super::{Console, Status, open};
use crate::engine::advice::{self, Advice, Move, Position};
use crate::engine::discover::Entry;
use crate::engine::given::Given;
use crate::engine::{Effort, View};

/// The best moves that are printed.
pub const MOST_SHOWN: usize = 10;

pub fn advise(args: &MoveArgs, console: &Console) -> Result<Status> {
    let subject = open::game(&args.game, "move", View::default())?;
    if subject.is_partisan() {
        return super::partisan::advise(&subject, args, console);
    }
    let (game, effort) = (subject.rules("move")?, Effort::of(args.time.seconds));
    let given = Given::read(&args.position, &subject, effort)?;
    console.searching("searching", args.time.seconds);
    let advice = advice::advise(&subject, &given, args.line, effort)?;
    let names = &game.info().parameters;
    console.print(if args.json { to_json(&advice, names).to_string() } else { to_text(&advice, names) })?;
    Ok(Status::Done)
}

pub fn describe_sum(names: &[String], sum: &[Position]) -> String {
    match sum {
        [] => "nothing".to_owned(),
        [only] => describe_position(names, only),
        _ => sum.iter().map(|part| format!("[{}]", describe_position(names, part))).collect::<Vec<_>>().join(" + "),
    }
}

pub fn describe_law(entry: &Entry) -> String {
    let law = entry.law().map(|law| law.summary()).unwrap_or_default();
    format!("This is beyond the table, so it rests on the law: {law}\n  {}", entry.evidence(0))
}

pub fn sum_json(names: &[String], sum: &[Position]) -> Vec<Map<String, serde_json::Value>> {
    sum.iter().map(|part| names.iter().cloned().zip(part.iter().map(|value| json!(value))).collect()).collect()
}

pub fn law_json(entry: &Entry) -> serde_json::Value {
    json!({ "target": entry.target(), "status": entry.status(), "text": entry.law().map(|law| law.summary()) })
}

fn to_text(advice: &Advice, names: &[String]) -> String {
    let outcome = advice.outcome;
    let describe = |sum: &[Position]| describe_sum(names, sum);
    let step = |step: &Move| match outcome.score {
        Some(_) => format!("to {}, gaining {}", describe(&step.after), step.gain),
        None => format!("to {}", describe(&step.after)),
    };
    let (verdict, heading) = match (outcome.win, outcome.draw) {
        (true, _) => ("the player to move wins", "Winning moves:"),
        (_, true) => ("best play draws", "Moves that keep the draw:"),
        _ => ("the player to move loses", ""),
    };
    let heading = if outcome.score.is_some() { "Best moves:" } else { heading };
    let value = outcome.sg.map(|sg| format!(" (sg {sg})")).or(outcome.score.map(|score| format!(" (score {score})")));
    let mut lines = vec![format!("{}: {verdict}{}.", describe(&advice.sum), value.unwrap_or_default())];
    match &advice.best {
        Some(best) if best.is_empty() => lines.push("There is no move.".into()),
        _ if heading.is_empty() => lines.push("Every move loses.".into()),
        None => lines
            .push("No best move can be named: the moves are too many, or lead where the law was not tested.".into()),
        Some(best) => {
            lines.push(heading.into());
            lines.extend(best.iter().take(MOST_SHOWN).map(|best| indented(&step(best))));
            lines.extend((best.len() > MOST_SHOWN).then(|| format!("  and {} more", grouped(best.len() - MOST_SHOWN))));
        }
    }
    if let Some((line, is_whole)) = &advice.line {
        lines.push("Best play:".into());
        lines.extend(
            line.iter()
                .enumerate()
                .map(|(i, next)| format!("  {}. {} {}", i + 1, ["first ", "second"][i % 2], step(next))),
        );
        lines.push(if *is_whole { "  No move is left." } else { "  Play goes on." }.into());
    }
    lines.extend(advice.laws.iter().map(describe_law));
    lines.join("\n")
}

fn to_json(advice: &Advice, names: &[String]) -> serde_json::Value {
    let parts = |sum: &[Position]| sum_json(names, sum);
    let moves = |moves: &[Move]| {
        moves.iter().map(|step| json!({ "to": parts(&step.after), "gain": step.gain })).collect::<Vec<_>>()
    };
    let outcome = advice.outcome;
    json!({
        "position": parts(&advice.sum),
        "win": outcome.win,
        "draw": outcome.draw,
        "sg": outcome.sg,
        "score": outcome.score,
        "best_moves": advice.best.as_deref().map(moves),
        "line": advice.line.as_ref().map(|(line, _)| moves(line)),
        "laws": advice.laws.iter().map(law_json).collect::<Vec<_>>(),
    })
}
