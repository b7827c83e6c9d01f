//! Columns of words, letters or symbols that say who wins.

use mexlab_model::{ColumnData, Value};

use crate::read::document::Document;
use crate::read::text::words::{self, ALPHABETS, Outcome};

/// What each distinct cell of a column means.
pub struct Meanings {
    pub cells: Vec<(Value, Outcome)>,
    /// The cells only say yes or no, so the column's name may turn them round.
    pub are_answers: bool,
}

impl Meanings {
    pub fn of(&self, cell: &Value) -> Option<Outcome> {
        self.cells.iter().find(|(known, _)| known == cell).map(|&(_, outcome)| outcome)
    }
}

/// The distinct cells in order of appearance, unless there are too many for outcomes.
pub fn distinct(data: &ColumnData) -> Option<Vec<Value>> {
    const MOST: usize = 12;
    let mut found = Vec::new();
    for cell in (0..data.len()).map(|row| data.get(row)) {
        if !found.contains(&cell) {
            found.push(cell);
            if found.len() > MOST {
                return None;
            }
        }
    }
    Some(found)
}

pub fn spelling(cell: &Value) -> String {
    cell.as_str().map_or_else(|| cell.to_string(), |text| text.trim().to_owned())
}

/// `None` unless every cell is understood. A legend in the text comes before the usual words.
pub fn meanings(doc: &Document, data: &ColumnData) -> Option<Meanings> {
    let cells = distinct(data)?;
    let spellings: Vec<String> = cells.iter().map(spelling).collect();
    let each = |meaning: &dyn Fn(&str) -> Option<Outcome>| -> Vec<Option<Outcome>> {
        spellings.iter().map(|text| meaning(text)).collect()
    };
    let complete = |outcomes: Vec<Option<Outcome>>, are_answers: bool| {
        let cells = cells.iter().cloned().zip(outcomes).map(|(cell, outcome)| Some((cell, outcome?)));
        Some(Meanings { cells: cells.collect::<Option<_>>()?, are_answers })
    };
    let legend = doc.context.legend();
    let explained = each(&|text| legend.iter().find(|(symbol, _)| symbol == text).map(|&(_, outcome)| outcome));
    if !cells.iter().all(|cell| cell.as_str().is_some()) {
        return complete(explained, false);
    }
    if explained.iter().any(Option::is_some) {
        return complete(by_contrast(explained), false);
    }
    let names_players = |text: &str| ["alice", "bob"].iter().any(|name| text.to_lowercase().contains(name));
    let turned = |text: &str, outcome: Outcome| match doc.context.bob_starts()
        && (names_players(text) || text.len() == 1 && "AB".contains(text))
    {
        true => outcome.opposite(),
        false => outcome,
    };
    let answer = |text: &str| words::truth(text).map(|yes| if yes { Outcome::Win } else { Outcome::Lose });
    let in_alphabet = |alphabet: &[&str; 3]| {
        let letter = |text: &str| {
            let place =
                alphabet.iter().position(|letters| text.len() == 1 && letters.contains(&text.to_uppercase()))?;
            Some(turned(text, [Outcome::Win, Outcome::Lose, Outcome::Draw][place]))
        };
        let outcomes = each(&letter);
        // A map that shows only `P` among dots.
        let dotted = spellings.len() == 2 && spellings.iter().any(|text| matches!(text.as_str(), "." | "_" | "·"));
        let outcomes = if dotted && ["N", "W"].contains(&alphabet[0]) { by_contrast(outcomes) } else { outcomes };
        complete(outcomes, ["Y", "T"].contains(&alphabet[0]))
    };
    complete(each(&answer), true).or_else(|| ALPHABETS.iter().find_map(in_alphabet)).or_else(|| {
        complete(each(&|text| Some(turned(text, words::outcome(text).filter(|_| words::is_plain(text))?))), false)
    })
}

/// Of two symbols, the one that is not explained means the opposite of the other.
fn by_contrast(outcomes: Vec<Option<Outcome>>) -> Vec<Option<Outcome>> {
    match outcomes[..] {
        [Some(known), None] if known != Outcome::Draw => vec![Some(known), Some(known.opposite())],
        [None, Some(known)] if known != Outcome::Draw => vec![Some(known.opposite()), Some(known)],
        _ => outcomes,
    }
}

/// `Alice is a win, Bob is a loss`
pub fn describe(meanings: &Meanings) -> String {
    let one = |(cell, outcome): &(Value, Outcome)| {
        let meaning = match outcome {
            Outcome::Win => "a win",
            Outcome::Lose => "a loss",
            Outcome::Draw => "a draw",
        };
        format!("'{}' for {meaning}", spelling(cell))
    };
    meanings.cells.iter().map(one).collect::<Vec<_>>().join(", ")
}
