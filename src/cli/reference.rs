//! The pages of the manual that are generated from the source. `REFRESH=1` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use clap::{Arg, CommandFactory};

use super::args::Cli;

/// Everything below this line of a page is generated.
const MARK: &str = "<!-- The rest is generated from the source. `just refresh` rewrites it. -->\n";

fn assert_page_ends_with(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    let page = fs::read_to_string(&path).unwrap();
    let (opening, shown) = page.split_once(MARK).expect("the page has the mark");
    if std::env::var_os("REFRESH").is_some() {
        return fs::write(path, [opening, MARK, generated].concat()).unwrap();
    }
    assert_eq!(shown, generated, "docs/{name} is out of date, and REFRESH=1 rewrites it");
}

/// The flag as it is typed, and its meaning.
fn described(flag: &Arg) -> Option<(String, String)> {
    let (mut typed, mut meaning) = (format!("--{}", flag.get_long()?), flag.get_help()?.to_string());
    if flag.get_action().takes_values() {
        write!(typed, " {}", flag.get_value_names()?[0]).unwrap();
        let choices = Vec::from_iter(flag.get_possible_values().iter().map(|choice| choice.get_name().to_owned()));
        if !choices.is_empty() {
            write!(meaning, ": `{}`", choices.join("`, `")).unwrap();
        }
        if let [default] = flag.get_default_values() {
            write!(meaning, " [default: {}]", default.display()).unwrap();
        }
    }
    Some((typed, meaning.replace('*', "\\*")))
}

#[test]
fn the_manual_lists_every_flag() {
    let cli = Cli::command();
    let mut flags: Vec<((String, String), Vec<&str>)> = Vec::new();
    for command in cli.get_subcommands() {
        for flag in command.get_arguments().filter_map(described) {
            match flags.iter_mut().find(|(known, _)| *known == flag) {
                Some((_, commands)) => commands.push(command.get_name()),
                None => flags.push((flag, vec![command.get_name()])),
            }
        }
    }
    flags.sort();
    let mut text = String::from("\n| flag | meaning | commands |\n| --- | --- | --- |\n");
    for ((typed, meaning), commands) in flags {
        writeln!(text, "| `{typed}` | {meaning}. | {} |", commands.join(", ")).unwrap();
    }
    assert_page_ends_with("flags.md", &text);
}

#[test]
fn the_manual_lists_every_word_of_the_vocabulary() {
    assert_page_ends_with("vocabulary.md", &mexlab_analysis::vocabulary());
}
