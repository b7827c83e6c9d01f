//! The documents show what the program does. `REFRESH=1` rewrites what differs, and `PAGE=name` picks pages.

use std::fs;
use std::path::PathBuf;

use crate::{Place, in_project, run, transcript};

fn is_refreshing() -> bool {
    std::env::var_os("REFRESH").is_some()
}

fn pages() -> Vec<PathBuf> {
    let files = ["", "docs", "docs/guides", "notebooks-data"].map(|folder| fs::read_dir(in_project(folder)).unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    let mut pages: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect();
    pages.sort();
    pages
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let chosen = std::env::var("PAGE").unwrap_or_default();
    let (mut commands, mut differences) = (0, Vec::new());
    for path in pages() {
        let name = path.strip_prefix(in_project("")).unwrap().display().to_string();
        if !name.contains(&chosen) {
            continue;
        }
        let page = fs::read_to_string(&path).unwrap();
        let followed = transcript::follow(&page);
        commands += followed.commands;
        differences.extend(followed.differences.iter().map(|difference| format!("== {name}\n{difference}")));
        if is_refreshing() && followed.refreshed != page {
            fs::write(&path, followed.refreshed).unwrap();
        }
    }
    assert!(commands > 0, "no page shows a command");
    let advice =
        if is_refreshing() { "Outputs were rewritten: read the changes" } else { "REFRESH=1 rewrites outputs" };
    assert!(differences.is_empty(), "{}\n{advice}.", differences.join("\n"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    for path in pages() {
        // Every second piece between backticks is code.
        let prose: String = fs::read_to_string(&path).unwrap().split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |page: String| page.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !(heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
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
