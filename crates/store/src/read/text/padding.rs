//! Columns that are padded with dots, as in the OEIS, which used to drop leading spaces.

use std::borrow::Cow;

/// Fewer lines do not show that the numbers stand in columns.
const FEWEST_LINES: usize = 3;

/// Puts spaces for the dots of lines such as `...2..10.101`, if their numbers end one below the other.
pub fn unpad(text: &str) -> Cow<'_, str> {
    let is_dotted = |line: &&str| {
        let line = line.trim();
        line.contains('.')
            && line.contains(|c: char| c.is_ascii_digit())
            && line.bytes().all(|byte| byte.is_ascii_digit() || b".-|".contains(&byte))
    };
    let ends = |line: &str| -> Vec<usize> {
        let is_digit = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        (0..line.len()).filter(|&at| is_digit(at) && !is_digit(at + 1)).collect()
    };
    let dotted = || text.lines().filter(is_dotted);
    let Some(columns) = text.contains("..").then(|| dotted().map(ends).max_by_key(Vec::len)).flatten() else {
        return Cow::Borrowed(text);
    };
    let is_aligned = |line: &str| ends(line).iter().all(|end| columns.binary_search(end).is_ok());
    let is_padded = dotted().any(|line| line.contains("..")) && dotted().count() >= FEWEST_LINES;
    if columns.len() < 2 || !is_padded || !dotted().all(is_aligned) {
        return Cow::Borrowed(text);
    }
    let spaced = |line| if is_dotted(&line) { line.replace('.', " ").into() } else { Cow::Borrowed(line) };
    Cow::Owned(text.split_inclusive('\n').map(spaced).collect())
}
