//! Times whole runs of `mexlab table` against plain C++, and how they scale.
//!
//! `cargo bench --bench speed -- box threads` runs only the benchmarks with these names. The races
//! need a C++ compiler, `c++` or the one in `CXX`; the octal race needs `ogsolve` on the `PATH`, and `start` needs `git`.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Each game in `games/` with its size. `baseline.cpp` solves the same ones.
const RACES: [(&str, u64); 9] = [
    ("box", 100_000),
    ("wythoff", 1000),
    ("officers", 100_000),
    ("grundy", 100_000),
    ("treblecross", 100_000),
    ("squares", 2_000_000),
    ("palindrome", 19),
    ("chomp", 11),
    ("irregular", 1200),
];
const GENERAL: [(&str, u64); 4] = [("irregular", 1200), ("chomp", 11), ("palindrome", 19), ("grundy", 50_000)];
/// Each comparison has this many turns, and more until it has taken this long.
const LEAST_TURNS: usize = 5;
const LEAST_TIME: Duration = Duration::from_secs(2);

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    let races: Vec<_> = RACES.into_iter().filter(|(game, _)| is_wanted(game)).collect();
    if !races.is_empty() {
        race(&races);
    }
    if is_wanted("threads") {
        heading("general method", "1 thread", "2 threads");
        for (game, size) in GENERAL {
            let on = |threads| table(&file(game), size, &["--method", "general", "--threads", threads]);
            compare(&format!("{game} {size}"), [on("1"), on("2")]);
        }
    }
    if is_wanted("scaling") {
        heading("rows", "10^8", "10^7");
        compare("box", [100_000_000, 10_000_000].map(|size| table(&file("box"), size, &[])));
    }
    if is_wanted("start") {
        heading("start-up", "mexlab", "git");
        let mexlab = |words| command(env!("CARGO_BIN_EXE_mexlab"), words);
        compare("--version", [mexlab(&["--version"]), command("git", &["--version"])]);
        compare("box 32", [mexlab(&["table", "box", "--size", "32"]), command("git", &["--version"])]);
    }
    if is_wanted("octal") {
        heading("2^20 heaps", "ogsolve", "mexlab");
        match command("ogsolve", &["--help"]).output() {
            Ok(_) => {
                let ogsolve = command("ogsolve", &["0.6", "-n", "1048576", "-m", "rc"]);
                compare("octal 0.6", [ogsolve, table("octal:0.6", 1 << 20, &[])]);
            }
            Err(error) => println!("skipped: cannot run ogsolve ({error}); `cargo install ogsolve` installs it"),
        }
    }
}

fn race(races: &[(&str, u64)]) {
    heading("game", "C++", "mexlab");
    let folder = tempfile::tempdir().expect("a folder for the baseline");
    let baseline = folder.path().join("baseline");
    let compiler = std::env::var("CXX").unwrap_or_else(|_| "c++".to_owned());
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline.cpp");
    match command(&compiler, &["-O2", "-std=c++17", source, "-o"]).arg(&baseline).status() {
        Ok(status) => assert!(status.success(), "{compiler} failed on {source}"),
        Err(error) => return println!("skipped: cannot run {compiler} ({error})"),
    }
    for &(game, size) in races {
        let runs = [command(&baseline, &[game, &size.to_string()]), table(&file(game), size, &[])];
        let [expected, summary] = compare(&format!("{game} {size}"), runs);
        let summary: serde_json::Value = serde_json::from_str(&summary).expect("a summary is JSON");
        let sum = summary["sum"].get("sg").unwrap_or(&summary["sum"]["score"]);
        assert_eq!(format!("{} {sum}", summary["rows"]), expected.trim(), "the rows and sums of {game} differ");
    }
}

fn file(game: &str) -> String {
    format!("{}/benches/games/{game}.py", env!("CARGO_MANIFEST_DIR"))
}

fn command(program: impl AsRef<Path>, words: &[&str]) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(words);
    command
}

fn table(game: &str, size: u64, more: &[&str]) -> Command {
    command(env!("CARGO_BIN_EXE_mexlab"), &[&["table", game, "--size", &size.to_string(), "--summary"], more].concat())
}

fn heading(what: &str, first: &str, second: &str) {
    println!("\n{what:<18}{first:>12}{second:>12}{:>9}", "ratio");
}

/// Runs two commands in turns and prints their median wall times. Gives what they printed.
fn compare(name: &str, mut commands: [Command; 2]) -> [String; 2] {
    let (mut times, mut outputs) = <([Vec<f64>; 2], [String; 2])>::default();
    let began = Instant::now();
    while times[0].len() < LEAST_TURNS || began.elapsed() < LEAST_TIME {
        for (which, command) in commands.iter_mut().enumerate() {
            let start = Instant::now();
            let output = command.output().expect("the program starts");
            times[which].push(start.elapsed().as_secs_f64());
            assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
            outputs[which] = String::from_utf8_lossy(&output.stdout).into_owned();
        }
    }
    let middle = times[0].len() / 2;
    let [first, second] = times.map(|mut times| *times.select_nth_unstable_by(middle, f64::total_cmp).1);
    println!("{name:<18}{first:>10.4} s{second:>10.4} s{:>9.1}", first / second);
    outputs
}
