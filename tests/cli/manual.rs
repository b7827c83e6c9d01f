//! The commands that the documents show do what they show.

use crate::{Place, in_project, run};

/// Whether the output has the shown lines in order. `...` stands for any lines, and ends a line early.
fn matches(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        ([], rest) => rest.is_empty(),
        ([dots, later @ ..], _) if dots.trim() == "..." => {
            (0..=output.len()).any(|skipped| matches(later, &output[skipped..]))
        }
        ([line, later @ ..], [first, rest @ ..]) => {
            line.strip_suffix("...").map_or(first.trim_end() == *line, |start| first.starts_with(start))
                && matches(later, rest)
        }
        (_, []) => false,
    }
}

/// Runs each `console` block. A code block whose first line is a comment that names a file is saved first.
fn follow(document: &str) {
    let (place, text) = (Place::new(), std::fs::read_to_string(in_project(document)).unwrap());
    let mut commands = 0;
    for (language, code) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let comment = code.lines().next().and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("// ")));
        if let Some(name) = comment.filter(|name| !name.contains(' ')) {
            place.write(name, code);
        }
        for step in format!("\n{code}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let run = place.shell(command);
            let is_shown = matches(&shown.lines().collect::<Vec<_>>(), &run.out.lines().collect::<Vec<_>>());
            assert!(is_shown && matches!(run.status, Some(0 | 1)), "{document}: {command}\n{}{}", run.out, run.err);
            commands += 1;
        }
    }
    assert!(commands > 0, "{document} shows no command");
}

#[test]
fn the_tutorial_works() {
    follow("docs/tutorial.md");
}

#[test]
fn the_readme_and_the_reference_show_real_output() {
    ["README.md", "docs/commands.md", "docs/sweeps.md"].into_iter().for_each(follow);
}

#[test]
fn every_command_has_an_example_that_runs() {
    let help = run("--help").ok();
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert_eq!(commands.len(), 11);
    for command in commands {
        let help = run(&format!("{command} --help")).ok();
        let example = help.split("Example:\n").nth(1).unwrap().trim().strip_prefix("mexlab ").unwrap();
        assert!(example.starts_with(command) && !run(example).ok().is_empty());
    }
}

#[test]
fn the_starter_file_has_a_law_and_is_never_overwritten() {
    let place = Place::new();
    place.run("new").ok();
    assert_eq!(place.run("discover game.py --json").json(0)["laws"][0]["period"], 7);
    place.run("new").refuses("already exists");
}
