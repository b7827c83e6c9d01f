//! `mexlab move` for a partisan game.

use mexlab_model::{Result, Side, Value, grouped, packed};
use mexlab_partisan::cell_text;
use serde_json::json;

use super::args::MoveArgs;
use super::play::{MOST_SHOWN, describe_law, describe_sum, law_json, sum_json};
use super::{Console, Status};
use crate::engine::given::{Given, Sum};
use crate::engine::partisan::advice::{self, Advice, Moves, Start};
use crate::engine::{Effort, Subject};

/// A longer value is left to `--json`.
const LONGEST_VALUE_SHOWN: usize = 200;

pub fn advise(subject: &Subject, args: &MoveArgs, console: &Console) -> Result<Status> {
    let effort = Effort::of(args.time.seconds);
    let given = Given::read(&args.position, subject, effort)?;
    console.searching("searching", args.time.seconds);
    let advice = advice::advise(subject, &given, args.line, effort)?;
    let printer = Printer { parameters: &subject.rules("move")?.info().parameters, given: &given, advice: &advice };
    console.print(if args.json { printer.json().to_string() } else { printer.text() }).map(|()| Status::Done)
}

struct Printer<'a> {
    parameters: &'a [String],
    given: &'a Given,
    advice: &'a Advice,
}

impl Printer<'_> {
    fn unpacked(&self, sum: &Sum) -> Vec<Vec<Value>> {
        let parts = self.given.parts.first().filter(|_| self.given.names == self.parameters).into_iter().flatten();
        let booleans: Vec<bool> = parts.map(|part| matches!(part, Value::Bool(_))).collect();
        sum.iter().map(|position| packed::unpack(position, &booleans)).collect()
    }

    fn text(&self) -> String {
        let Advice { outcome, value, starts, law } = self.advice;
        let shown = value.as_ref().map(|(value, temperature)| match cell_text(value) {
            text if text.len() > LONGEST_VALUE_SHOWN => format!(" (temperature {temperature}; --json gives the value)"),
            text if text.starts_with('{') => format!(" (value {text}, temperature {temperature})"),
            text => format!(" (value {text})"),
        });
        let given = describe_sum(&self.given.names, &self.given.parts);
        let mut lines = vec![format!("{given}: {}{}.", outcome.verdict(), shown.unwrap_or_default())];
        for (side, start) in Side::BOTH.into_iter().zip(starts) {
            self.add_start(side, start, &mut lines);
        }
        lines.extend(law.iter().map(describe_law));
        lines.join("\n")
    }

    fn add_start(&self, side: Side, start: &Start, lines: &mut Vec<String>) {
        let describe = |sum: &Sum| describe_sum(self.parameters, &self.unpacked(sum));
        let Moves { sums: winning, is_whole } = &start.winning;
        let verdict = match (self.advice.outcome.wins_first(side), &winning[..]) {
            _ if !start.can_move => "has no move.",
            (false, _) => "loses with every move.",
            (true, []) => "wins, but no move can be named: they are too many, or lead where the law was not tested.",
            (true, _) => "wins with a move:",
        };
        lines.push(format!("{}, moving first, {verdict}", side.name()));
        lines.extend(winning.iter().take(MOST_SHOWN).map(|after| format!("  to {}", describe(after))));
        let (more, at_least) = (winning.len().saturating_sub(MOST_SHOWN), if *is_whole { "" } else { "at least " });
        lines.extend((more > 0).then(|| format!("  and {at_least}{} more", grouped(more))));
        if let Some(Moves { sums, is_whole }) = start.line.as_ref().filter(|_| start.can_move) {
            let mover = |index: usize| [side, side.other()][index % 2].name();
            let step = |(index, after)| format!("  {}. {:5} to {}", index + 1, mover(index), describe(after));
            lines.push(format!("Best play if {} starts:", side.name()));
            lines.extend(sums.iter().enumerate().map(step));
            lines.push(if *is_whole {
                format!("  {} has no move.", mover(sums.len()))
            } else {
                "  Play goes on.".into()
            });
        }
    }

    fn json(&self) -> serde_json::Value {
        let Advice { outcome, value, starts, law } = self.advice;
        let step = |sum: &Sum| json!({ "to": sum_json(self.parameters, &self.unpacked(sum)) });
        let moves = |moves: &Moves| Vec::from_iter(moves.sums.iter().map(step));
        let start = |side: Side| {
            let Start { winning, line, .. } = &starts[side as usize];
            let is_known = !winning.sums.is_empty() || !outcome.wins_first(side);
            json!({
                "win": outcome.wins_first(side),
                "winning_moves": is_known.then(|| moves(winning)),
                "line": line.as_ref().map(moves),
            })
        };
        json!({
            "position": sum_json(&self.given.names, &self.given.parts),
            "outcome": outcome.letter(),
            "value": value.as_ref().map(|(value, _)| value),
            "temperature": value.as_ref().map(|(_, temperature)| Value::from(temperature)),
            "left": start(Side::Left),
            "right": start(Side::Right),
            "laws": Vec::from_iter(law.iter().map(law_json)),
        })
    }
}
