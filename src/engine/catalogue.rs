//! Finding the rules that a name stands for: a file, a built-in game, or a member of a family.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mexlab_model::{Error, Limits, Result, grouped};

use super::Script;

/// The name and the text of each file under `games/`.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

fn built_in(name: &str) -> Option<Script> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|(name, text)| Script::new(name, text))
}

/// The rules that `name` stands for, or `None` if it names a table, a pipe or a folder.
///
/// A file wins over a built-in game of the same name. A folder does so only if it holds a sweep.
pub fn find(name: &str, limits: &Limits) -> Result<Option<Script>> {
    let path = Path::new(name);
    if name == "-" || crate::sweep::is_sweep(path) {
        return Ok(None);
    }
    if path.exists() && !path.is_dir() {
        return is_game_file(path, limits).then(|| Ok(Script::new(name, &read_source(path, limits)?))).transpose();
    }
    if let Some(script) = built_in(name) {
        return Ok(Some(script));
    }
    match name.split_once(':') {
        Some(("octal", code)) => octal(code).map(Some),
        Some(("subtraction", amounts)) => subtraction(amounts).map(Some),
        _ if path.is_dir() => Err(Error::input(format!("the folder {name} holds no sweep"))),
        _ => Err(unknown(name)),
    }
}

fn is_game_file(path: &Path, limits: &Limits) -> bool {
    let mut start = Vec::new();
    // Only a regular file can be read twice.
    let read = |file: File| file.take(limits.source_bytes).read_to_end(&mut start);
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
        || (path.is_file() && File::open(path).and_then(read).is_ok() && are_rules(&start, None))
}

/// Whether a line defines the moves or the brute force, which `function` may name.
fn are_rules(bytes: &[u8], function: Option<&str>) -> bool {
    let is_main = |line: &[u8]| {
        let Some(rest) = line.strip_prefix(b"def ") else { return false };
        let mut mains = ["moves", "left_moves", "right_moves", "answer"].into_iter().chain(function);
        mains.any(|main| rest.trim_ascii_start().starts_with(main.as_bytes()))
    };
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    !bytes.starts_with(b"PAR1") && text.split(|&byte| byte == b'\n').any(is_main)
}

/// The rules in what was read from a pipe or a file, or `None` if that is a table.
pub fn script_in(name: &str, bytes: &[u8], function: Option<&str>, limits: &Limits) -> Result<Option<Script>> {
    let start = &bytes[..bytes.len().min(limits.source_bytes.saturating_add(1) as usize)];
    are_rules(start, function).then(|| Ok(Script::new(name, &source_text(name, start.to_vec(), limits)?))).transpose()
}

/// The text of a game file or a claim file.
pub fn read_source(path: &Path, limits: &Limits) -> Result<String> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(limits.source_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|cause| Error::io(format_args!("read {name}"), &cause))?;
    source_text(&name, bytes, limits)
}

fn source_text(name: &str, bytes: Vec<u8>, limits: &Limits) -> Result<String> {
    if bytes.len() as u64 > limits.source_bytes {
        let most = grouped(limits.source_bytes);
        return Err(Error::limit(format!("{name} is longer than {most} bytes; --max-source raises the limit")));
    }
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Error::input(format!("line {line} of {name} is not UTF-8; save the file as UTF-8, as Python expects"))
    })
}

fn member(family: &str, name: String, title: String, constant: &str, value: String) -> Result<Script> {
    let script = built_in(family).ok_or_else(|| unknown(family))?;
    Ok(Script { name, title: Some(title), settings: vec![(constant.into(), value)], ..script })
}

fn octal(code: &str) -> Result<Script> {
    let (first, digits) = code.split_once('.').unwrap_or((code, ""));
    if !matches!(first, "" | "0" | "4") || code.is_empty() || !digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
    {
        return Err(Error::input(format!(
            "octal:{code} is no octal code: write 0. or 4. and digits 0 to 7, as in octal:0.77"
        )));
    }
    let code = format!("{first:0>1}.{digits}");
    member("octal", format!("octal:{code}"), format!("Octal game {code}"), "CODE", format!("\"{code}\""))
}

fn subtraction(amounts: &str) -> Result<Script> {
    let parse = |word: &str| {
        word.trim().parse::<i64>().ok().filter(|&amount| amount > 0).map(|amount| amount.to_string()).ok_or_else(|| {
            Error::input(format!(
                "subtraction:{amounts} has {word:?} where a positive number belongs, as in subtraction:1,3,4"
            ))
        })
    };
    let list = amounts.split(',').map(parse).collect::<Result<Vec<_>>>()?.join(", ");
    member(
        "subtraction",
        format!("subtraction:{amounts}"),
        format!("Subtraction game {{{list}}}"),
        "TAKE",
        format!("({list},)"),
    )
}

fn unknown(name: &str) -> Error {
    if name.contains(['/', '.']) {
        return Error::input(format!("there is no file {name}"));
    }
    let distance = |known: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), known);
    let nearest = BUILT_IN.iter().map(|(known, _)| *known).min_by_key(distance).filter(|known| distance(known) <= 2);
    let advice = nearest.map_or("`mexlab games` lists the games".into(), |known| format!("did you mean {known}?"));
    Error::input(format!("there is no file or built-in game {name}; {advice}"))
}
