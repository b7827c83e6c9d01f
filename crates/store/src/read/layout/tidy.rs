//! What stands on a line before and after its values, and is no part of the table.

use super::line::Line;
use crate::read::document::Document;
use crate::read::text::Kind;

/// The length of a log's time or place, or of a prompt that the first row was printed after.
pub fn preamble(line: &str) -> usize {
    let shaped = |pattern: &[u8]| {
        line.len() > pattern.len()
            && line.bytes().zip(pattern).all(|(byte, &p)| byte == p || (p == b'9' && byte.is_ascii_digit()))
    };
    if shaped(b"9999-99-99 99:99") {
        return line.match_indices(' ').nth(1).map_or(0, |(at, _)| at);
    }
    let first_word = line.split(' ').next().unwrap_or(line);
    let tag = line.starts_with('[') && first_word.ends_with(']') && first_word.contains(':');
    if tag && line.len() > first_word.len() {
        return first_word.len();
    }
    let verb = ["enter ", "input ", "please ", "请输入", "输入"]
        .iter()
        .find(|verb| line.get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb)));
    let Some((asked, rest)) = verb.and_then(|verb| line[verb.len()..].split_once(':')) else { return 0 };
    let count = |text: &str| text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count();
    let variables = asked.split([' ', ',']).filter(|word| word.len() == 1).count();
    // No more values than were asked for are what the user typed.
    if count(rest) > variables.max(1) { line.len() - rest.len() } else { 0 }
}

/// Cuts off remarks that only some records have: `7 0 <- lose`, `8: win by taking 1`.
pub fn drop_remarks(doc: &mut Document, lines: &mut [Line]) {
    let through_outcome = |line: Line| {
        let at = line.iter().position(|cell| matches!(cell.kind, Kind::Phrase | Kind::Bool));
        at.filter(|&at| {
            line[..at].iter().any(|cell| !cell.is_wordy())
                && line[at + 1..].iter().all(|cell| cell.kind != Kind::Phrase)
        })
        .map_or(0, |at| at + 1)
    };
    let through_numbers = |line: Line| line.iter().rposition(|cell| cell.is_number()).map_or(0, |last| last + 1);
    let ends: [&dyn Fn(Line) -> usize; 2] = [&through_outcome, &through_numbers];
    for end in ends {
        let Some(length) = lines.get(lines.len() / 2).map(|line| end(line)).filter(|&length| length >= 2) else {
            continue;
        };
        let alike = lines.iter().filter(|line| end(line) == length).count();
        let bare = lines.iter().filter(|line| line.len() == length && end(line) == length).count();
        if bare >= 3 && bare < alike && 10 * bare >= alike && 5 * alike >= 4 * lines.len() {
            for line in lines.iter_mut().filter(|line| end(line) == length) {
                *line = &line[..length];
            }
            return doc.note("left out the remarks that follow some rows");
        }
    }
}

/// The line without an ellipsis or a remark after its values, and whether it had an ellipsis.
pub fn trim_end(line: Line<'_>) -> (Line<'_>, bool) {
    const LONG_RUN: usize = 12;
    let numbers = line.iter().rposition(|cell| cell.is_number()).map_or(0, |last| last + 1);
    let remark = &line[numbers..];
    let long = numbers >= LONG_RUN && line[numbers - LONG_RUN..numbers].iter().all(|cell| cell.is_number());
    let outcome = remark.last().is_none_or(|cell| cell.is_entry());
    let end = if long && !outcome { numbers } else { line.len() };
    let end = line[..end].iter().rposition(|cell| cell.kind != Kind::Ellipsis).map_or(line.len(), |last| last + 1);
    (&line[..end], line[end..].iter().any(|cell| cell.kind == Kind::Ellipsis))
}
