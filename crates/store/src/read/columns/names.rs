//! What the name of a column says about it, and how to make it a Python identifier.

use mexlab_model::RESULT_COLUMNS;

use crate::read::text::words;

/// The name of an index that a data frame prints beside its rows.
pub const ROW_NUMBER: &str = "(index)";

const KEYWORDS: [&str; 35] = [
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
    "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
    "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

fn is_among(name: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The `sg` of `sg[x]`.
fn stem(name: &str) -> &str {
    if arguments(name).is_empty() { name } else { name.split(['(', '[']).next().unwrap_or(name).trim() }
}

/// The `n` and `k` of `T(n, k)` and of `sg[n][k]`.
pub fn arguments(name: &str) -> Vec<&str> {
    let Some(open) = name.find(['(', '[']).filter(|_| name.ends_with([')', ']'])) else { return Vec::new() };
    let parts: Vec<&str> = name[open..].split(['(', ')', '[', ']', ',', ' ']).filter(|part| !part.is_empty()).collect();
    if parts.iter().all(|part| part.len() <= 2 && is_identifier(part)) { parts } else { Vec::new() }
}

/// The names in the corner of a grid: `n\m`, `a / b`, `T(n, k)`, `n`.
pub fn corner(text: &str) -> Vec<&str> {
    let arguments = arguments(text);
    let parts = text.split(['\\', '/', '|', ',']).map(str::trim).filter(|part| is_identifier(part) && !is_result(part));
    if arguments.is_empty() { parts.collect() } else { arguments }
}

/// One of the names that solving a game gives, which leave no doubt.
pub fn is_game_result(name: &str) -> bool {
    is_among(stem(name), &RESULT_COLUMNS)
}

/// A name that says only that the column is the result, and not what it measures.
pub fn is_generic_result(name: &str) -> bool {
    const NAMES: [&str; 18] = [
        "result", "res", "answer", "ans", "outcome", "winner", "value", "val", "output", "dp", "memo", "solve", "f",
        "结果", "答案", "胜负", "胜者", "胜败",
    ];
    is_among(stem(name), &NAMES)
}

/// A generic name under which yes and no can only be about who wins.
pub fn asks_who_wins(name: &str) -> bool {
    is_among(stem(name), &["outcome", "winner", "胜负", "胜者", "胜败"])
}

/// A name that says that the column is the result, and that nobody gives to an input.
pub fn is_plain_result(name: &str) -> bool {
    is_result(name) && !is_among(name, &["value", "val", "f"])
}

/// A name such as `n`, `k` or `a1`, which people give to parameters.
pub fn is_variable(name: &str) -> bool {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).len() == 1
}

/// Whether a flag's word means the column with this heading, at this place from 0.
pub fn means(word: &str, heading: &Option<String>, place: usize) -> bool {
    let is_named = |name: &str| name.eq_ignore_ascii_case(word) || identifier(name).is_some_and(|name| name == word);
    heading.as_deref().is_some_and(is_named) || word.parse() == Ok(place + 1)
}

pub fn is_result(name: &str) -> bool {
    let mut parts = name.split(|c: char| !c.is_ascii_alphanumeric());
    is_game_result(name)
        || is_generic_result(name)
        || (!stem(name).is_empty() && stem(name) != name)
        || parts.any(|part| is_among(part, &["sg", "grundy", "nimber", "nimvalue"]))
        || words::stated_outcome(name).is_some()
}

/// A column that only numbers the rows or the test cases.
pub fn is_row_number(name: &str) -> bool {
    is_among(
        name,
        &[ROW_NUMBER, "index", "Unnamed: 0", "__index_level_0__", "id", "no", "no.", "#", "case", "test", "序号"],
    )
}

/// A word that links values in a sentence.
pub fn is_filler(word: &str) -> bool {
    is_among(word, &["of", "is", "for", "the", "has", "at", "and", "with", "when", "if", "gives", "then", "to", "in"])
}

pub fn is_title_word(word: &str) -> bool {
    is_filler(word) || is_among(word, &["table", "values", "numbers", "results", "game", "positions", "function"])
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_identifier_part)
}

fn is_identifier_part(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

/// `Pile A` becomes `pile_a`, `SG[x]` becomes `sg` and `lambda` becomes `lambda_`.
pub fn identifier(name: &str) -> Option<String> {
    let name = Some(stem(name)).filter(|stem| !stem.is_empty()).unwrap_or(name);
    if KEYWORDS.contains(&name) {
        return Some(format!("{name}_"));
    }
    if is_identifier(name) && !is_game_result(name) {
        return Some(name.to_owned());
    }
    let parts: Vec<&str> = name.split(|c| !is_identifier_part(c)).filter(|part| !part.is_empty()).collect();
    let joined = parts.join("_").to_lowercase();
    match joined.chars().next()? {
        '0'..='9' => Some(format!("x{joined}")),
        _ if KEYWORDS.contains(&&*joined) => Some(joined + "_"),
        _ => Some(joined),
    }
}
