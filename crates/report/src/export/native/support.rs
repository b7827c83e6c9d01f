//! The support functions that a program uses, and no others.

use std::collections::BTreeSet;

use super::Dialect;

/// Each section opens with `//# name`, and stands after those that it uses.
fn sections(dialect: Dialect) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    let library = dialect.pick(include_str!("support.cpp.txt"), include_str!("support.rs.txt"));
    library.split("//# ").filter_map(|section| section.split_once('\n')).collect::<Vec<_>>().into_iter()
}

pub fn defines(name: &str) -> bool {
    [Dialect::Cpp, Dialect::Rust].into_iter().flat_map(sections).any(|(known, _)| known == name)
}

/// The names that the source calls, leaving out comments, methods and qualified names.
fn calls(source: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(move |line| {
        line.match_indices('(').filter_map(move |(at, _)| {
            let before = line[..at].trim_end_matches(is_word);
            let qualified = (before.ends_with('.') && !before.ends_with("..")) || before.ends_with("::");
            (!qualified).then(|| &line[before.len()..at])
        })
    })
}

/// The names and texts of the sections that `source` needs, in an order that C++ accepts.
pub fn needed_by(dialect: Dialect, source: &str) -> Vec<(&'static str, &'static str)> {
    let mut wanted: BTreeSet<&str> = calls(source).collect();
    let mut found = Vec::new();
    for (name, text) in sections(dialect).rev() {
        if wanted.contains(name) {
            wanted.extend(calls(text));
            found.push((name, text.trim_end()));
        }
    }
    found.reverse();
    found
}

/// The `#include` lines that C++ source needs.
pub fn includes(source: &str) -> String {
    const HEADERS: [(&str, &[&str]); 9] = [
        (
            "algorithm",
            &["min", "max", "sort", "unique", "find", "count", "copy", "lower_bound", "upper_bound", "inplace_merge"],
        ),
        ("iostream", &["cin"]),
        ("map", &["map"]),
        ("queue", &["priority_queue"]),
        ("stdexcept", &["domain_error"]),
        ("string", &["string", "u32string"]),
        ("tuple", &["tuple", "make_tuple"]),
        ("utility", &["pair", "swap"]),
        ("vector", &["vector"]),
    ];
    let used = HEADERS.iter().filter(|(_, names)| names.iter().any(|name| source.contains(&format!("std::{name}"))));
    used.map(|(header, _)| format!("#include <{header}>\n")).collect()
}
