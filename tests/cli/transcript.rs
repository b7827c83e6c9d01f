//! Runs the `console` blocks of a page, and holds their output against what the page shows.
//!
//! `docs/architecture.md` says how to write such a block.

use std::fs;

use crate::{Place, Run, in_project};

/// The folders of the project that an example may name.
const COPIED: [&str; 3] = ["games", "conjectures", "notebooks-data"];

const WILDCARD: &str = "...";

pub struct Followed {
    /// The page, with the real output wherever it shows another.
    pub refreshed: String,
    /// One text for each command whose output differs.
    pub differences: Vec<String>,
    pub commands: usize,
}

pub fn follow(page: &str) -> Followed {
    let place = Place::new();
    for folder in COPIED {
        fs::create_dir(place.path(folder)).unwrap();
        for file in fs::read_dir(in_project(folder)).unwrap().flatten().filter(|file| file.path().is_file()) {
            fs::copy(file.path(), place.path(folder).join(file.file_name())).unwrap();
        }
    }
    let mut followed = Followed { refreshed: String::new(), differences: Vec::new(), commands: 0 };
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        followed.push([line]);
        let Some(language) = line.trim_start().strip_prefix("```") else { continue };
        let block: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != "```").collect();
        if language == "console" {
            assert!(line.starts_with('`'), "an indented console block would not be run: {block:?}");
            block.chunk_by(|_, next| !next.starts_with("$ ")).for_each(|step| followed.run(&place, step));
        } else {
            let comment = block.first().and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("// ")));
            if let Some(name) = comment.filter(|name| name.contains('.') && !name.contains(' ')) {
                place.write(name, &(block.join("\n") + "\n"));
            }
            followed.push(block);
        }
        followed.push([line.strip_suffix(language).unwrap()]);
    }
    followed
}

impl Followed {
    fn push<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        self.refreshed.extend(lines.into_iter().flat_map(|line| [line, "\n"]));
    }

    /// A step is a command, which a backslash may continue, and then its output.
    fn run(&mut self, place: &Place, step: &[&str]) {
        let (typed, shown) = step.split_at(1 + step.iter().take_while(|line| line.ends_with('\\')).count());
        let command = typed.join("\n");
        let command = command.strip_prefix("$ ").unwrap_or_else(|| panic!("no command comes before {step:?}"));
        let shows = |start: &str| shown.iter().any(|line| line.starts_with(start));
        let shows_errors = shows("note: ") || shows("error: ") || shows("warning: ");
        let Run { status, out, err } = place
            .shell(&format!("export MEXLAB_PATIENCE=20\n{}{command}", if shows_errors { "exec 2>&1\n" } else { "" }));
        let output: Vec<&str> = out.lines().map(str::trim_end).collect();
        // No law, a refuted claim and an undecided one are answers too.
        let is_answer = matches!(status, Some(0 | 1 | 3)) && !err.contains("error");
        let ends_as_shown = if shows("error: ") { status == Some(2) } else { is_answer };
        let agrees = matches(shown, &output);
        if !agrees || !ends_as_shown {
            let shown = shown.join("\n");
            self.differences.push(format!("$ {command}\n-- shown:\n{shown}\n-- printed, with {status:?}:\n{out}{err}"));
        }
        self.commands += 1;
        self.push(typed.iter().copied());
        self.push(if agrees || !ends_as_shown { shown.to_vec() } else { refreshed(shown, &output) });
    }
}

fn matches_line(shown: &str, line: &str) -> bool {
    let Some((start, later)) = shown.split_once(WILDCARD) else { return shown.trim_end() == line };
    line.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|rest| matches_line(later, rest))
    })
}

fn matches(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        ([], rest) => rest.is_empty(),
        ([line, later @ ..], _) if line.trim() == WILDCARD => {
            (0..=output.len()).any(|skipped| matches(later, &output[skipped..]))
        }
        ([line, later @ ..], [first, rest @ ..]) => matches_line(line, first) && matches(later, rest),
        (_, []) => false,
    }
}

/// The output, with the wildcards that still fit. If the page cut it short, it is cut at the same length.
fn refreshed<'a>(shown: &[&'a str], output: &[&'a str]) -> Vec<&'a str> {
    let patterns = || shown.iter().copied().filter(|line| line.trim() != WILDCARD);
    let as_shown = |line: &&'a str| patterns().find(|shown| matches_line(shown, line)).unwrap_or(line);
    let mut lines: Vec<&str> = output.iter().map(as_shown).collect();
    if patterns().count() < shown.len() && lines.len() > shown.len() {
        lines.splice(shown.len() - 1.., [WILDCARD]);
    }
    lines
}

#[test]
fn a_wrong_output_is_noticed_and_refreshed_with_its_wildcards_kept() {
    let page =
        |output: &str| format!("```text\n# a.txt\n7 rows\nnew\n```\n\n```console\n$ tail -2 a.txt\n{output}```\n");
    let stale = follow(&page("... rows\nold\n"));
    assert_eq!((stale.differences.len(), stale.refreshed.as_str()), (1, page("... rows\nnew\n").as_str()));
    for (shown, agrees) in [("...\nnew\n", true), ("7...s\n...\n", true), ("7 rows\n", false), ("...7\n...\n", false)] {
        assert_eq!(follow(&page(shown)).differences.is_empty(), agrees, "{shown}");
    }
}

#[test]
fn a_command_may_fail_only_where_the_page_shows_its_error() {
    let differences = |shown: &str| follow(&format!("```console\n$ mexlab table nowhere\n{shown}\n```\n")).differences;
    assert_eq!(differences("...").len(), 1);
    assert_eq!(differences("error: there is no file...").len(), 0);
}
