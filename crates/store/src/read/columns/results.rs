//! What a result column holds: numbers, or who wins.

use mexlab_model::column::{DRAW, WIN};
use mexlab_model::{ColumnData, Result, Value};

use super::outcomes::{self, Meanings};
use super::{Draft, Places, names};
use crate::read::document::{Document, excerpt};
use crate::read::text::number;
use crate::read::text::words::{self, Outcome};

/// A result as numbers, or as a boolean `win` and perhaps a `draw`.
pub fn settle(doc: &mut Document, mut draft: Draft, places: &Places) -> Result<Vec<Draft>> {
    let name = draft.name.clone();
    let name = name.as_deref();
    let asked = name.and_then(words::stated_outcome);
    let generic = name.is_none_or(names::is_generic_result);
    let is_text = matches!(&draft.data, ColumnData::Values(cells) if cells.iter().any(|cell| cell.as_str().is_some()));
    let answers =
        outcomes::distinct(&draft.data).filter(|cells| cells.iter().all(|c| matches!(c.to_i64(), Some(0 | 1))));
    let meanings = match (outcomes::meanings(doc, &draft.data), answers) {
        (Some(meanings), _) if is_text || generic => meanings,
        (_, Some(cells)) if asked.is_some() || (generic && matches!(draft.data, ColumnData::Bool(_))) => {
            let meaning = |cell: Value| (cell.clone(), if cell.is_true() { Outcome::Win } else { Outcome::Lose });
            Meanings { cells: cells.into_iter().map(meaning).collect(), are_answers: true }
        }
        _ => {
            if is_text {
                draft.data = numbers_in_text(doc, &draft.data, places)?;
            }
            if name.is_some_and(|name| name.eq_ignore_ascii_case(WIN)) {
                doc.note("the column win is not true or false, so it is named win_value");
                draft.name = Some("win_value".to_owned());
            }
            return Ok(vec![draft]);
        }
    };
    let column = |name: &str, wanted: Outcome| {
        let cells = (0..draft.data.len()).map(|row| meanings.of(&draft.data.get(row)) == Some(wanted));
        Draft { name: Some(name.to_owned()), data: ColumnData::Bool(cells.collect()), ..draft }
    };
    let shown = excerpt(name.unwrap_or_default(), 40);
    if meanings.are_answers {
        let wants_win = generic && doc.options.target.as_deref() == Some(WIN);
        let keeps_name = |name: &str| !wants_win && !names::asks_who_wins(name);
        return Ok(vec![match asked {
            Some(Outcome::Draw) => column(DRAW, Outcome::Win),
            Some(Outcome::Lose) => {
                doc.note(format!("win is the opposite of the column '{shown}'"));
                column(WIN, Outcome::Lose)
            }
            None if name.is_some_and(keeps_name) => column(name.unwrap_or_default(), Outcome::Win),
            _ => {
                match name {
                    Some(WIN) => {}
                    Some(_) => doc.note(format!("named the column '{shown}' win")),
                    None => doc.note(format!("took {}", outcomes::describe(&meanings))),
                }
                column(WIN, Outcome::Win)
            }
        }]);
    }
    // Under "second player", a "win" is that player's.
    let player = name.filter(|_| asked.is_none()).and_then(words::outcome);
    let bare_verbs = meanings.cells.iter().all(|(cell, _)| {
        cell.as_str()
            .is_some_and(|text| !text.contains(' ') && (text.len() == 1 || words::stated_outcome(text).is_some()))
    });
    // Under "loser", the player who is named does not win.
    let players = meanings.cells.iter().all(|(cell, outcome)| {
        let is_player = |text: &str| words::is_player(text) || ["A", "B", "F", "S"].contains(&&*text.to_uppercase());
        *outcome == Outcome::Draw || cell.as_str().is_some_and(|text| is_player(text.trim()))
    });
    let is_turned = (player == Some(Outcome::Lose) && bare_verbs) || (asked == Some(Outcome::Lose) && players);
    let draws = meanings.cells.iter().any(|&(_, outcome)| outcome == Outcome::Draw);
    let draw = draws.then(|| Draft { is_target: false, ..column(DRAW, Outcome::Draw) });
    if is_turned {
        doc.note(format!("win is the opposite of the column '{shown}'"));
    } else {
        doc.note(format!("took {} of the player to move", outcomes::describe(&meanings)));
    }
    Ok([column(WIN, if is_turned { Outcome::Lose } else { Outcome::Win })].into_iter().chain(draw).collect())
}

/// Huge integers and fractions are often stored as text. Anything else in a result is refused.
fn numbers_in_text(doc: &Document, data: &ColumnData, places: &Places) -> Result<ColumnData> {
    let text = |row: usize| outcomes::spelling(&data.get(row));
    let rows = || 0..data.len();
    let bits =
        rows().all(|row| number::is_binary(&text(row))) && rows().any(|row| number::has_leading_zero(&text(row)));
    if let Some(numbers) = rows().map(|row| number::exact(&text(row))).collect::<Option<Vec<_>>>() {
        return if bits { Err(places.error(doc, 0, BITS.to_owned())) } else { Ok(numbers.into()) };
    }
    let understood = |row: &usize| {
        let text = text(*row);
        number::exact(&text).is_some()
            || (words::outcome(&text).is_some() && words::is_plain(&text))
            || words::truth(&text).is_some()
            || ["W", "L", "N", "P"].contains(&&*text)
    };
    let row = rows().find(|row| !understood(row)).unwrap_or(0);
    let message = match outcomes::distinct(data).as_deref() {
        _ if text(row).is_empty() => "a result is missing; fill it in or remove the row".to_owned(),
        Some([a, b]) => format!(
            "the results are {a} and {b}, and nothing says which is a win; add a line above the table such as '{} = win'",
            excerpt(a.as_str().unwrap_or_default(), 40)
        ),
        _ => format!(
            "the result '{}' is neither a number nor one of the column's words for a win or a loss; \
             correct it, or name the result with --target",
            excerpt(&text(row), 40)
        ),
    };
    Err(places.error(doc, row, message))
}

const BITS: &str = "the results are strings of 0 and 1, which may be binary numbers or one value in each character; \
                    print integers in decimal, with spaces between them";
