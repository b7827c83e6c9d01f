//! Races whole runs of `mexlab table`, and prints the tables of `docs/speed.md`.
//!
//! `cargo bench --bench speed -- box peers` runs only the races or the parts with these names. The parts `games`
//! and `functions` need a C++ compiler, `c++` or the one in `CXX`. A peer that is not installed is skipped.
//! `MEXLAB` names another build to time.

use std::ffi::OsStr;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Files of `games/` and of `functions/`, each with its size. The folder's `baseline.cpp` solves the same ones.
const GAMES: [(&str, u64); 9] = [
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
const FUNCTIONS: [(&str, u64); 4] = [("permutations", 11), ("queens", 13), ("pancakes", 9), ("knapsack", 150)];
/// These are raced against `--method general`.
const SPELLINGS: [(&str, u64); 5] = [
    ("spellings/lasker", 30_000),
    ("spellings/piles-in-a-tuple", 60),
    ("spellings/primes", 10_000),
    ("spellings/fibonacci", 10_000_000),
    ("games/cram", 7),
];
/// These are solved by the general method, on one thread and on two.
const THREADS: [(&str, u64); 3] = [("irregular", 1200), ("chomp", 11), ("palindrome", 19)];
const DOMINEERING: &str = "import cgt_py; print(cgt_py.Domineering('|'.join(['.....'] * 5)).canonical_form)";
/// Each race has this many turns, and more until it has taken this long.
const LEAST_TURNS: usize = 3;
const LEAST_TIME: Duration = Duration::from_secs(2);

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let part = |name, columns| Part { name, columns, wanted: &wanted, has_begun: false };
    against_cpp(part("games", ["Game", "C++", "mexlab"]), &GAMES);
    against_cpp(part("functions", ["Brute force", "C++", "mexlab"]), &FUNCTIONS);
    against_peers(part("peers", ["Work and peer", "Peer", "mexlab"]));

    let mut spellings = part("spellings", ["Game", "`--method general`", "By default"]);
    for (file, size) in SPELLINGS {
        let name = file.rsplit('/').next().unwrap_or(file);
        let runs = [summary(&path(file), size, &["--method", "general"]), summary(&path(file), size, &[])];
        if let Some([general, fast]) = spellings.race(name, &format!("{name}, size {size}"), runs) {
            assert_eq!(general, fast, "the methods differ on {name}");
        }
    }

    let mut threads = part("threads", ["General method", "One thread", "Two threads"]);
    for (game, size) in THREADS {
        let on = |count| summary(&path(&format!("games/{game}")), size, &["--method", "general", "--threads", count]);
        if let Some([one, two]) = threads.race("threads", &format!("{game}, size {size}"), [on("1"), on("2")]) {
            assert_eq!(one, two, "the threads differ on {game}");
        }
    }

    let mut scale = part("scale", ["Comparison", "First", "Second"]);
    let boxes = [100_000_000, 10_000_000].map(|size| summary(&path("games/box"), size, &[]));
    scale.race("rows", "box at 10^8 rows, and at 10^7", boxes);
    let short = [mexlab(&["table", "box", "--size", "32"]), command("git", &["--version"])];
    scale.race("start", "`mexlab table box --size 32`, and `git --version`", short);
}

fn against_cpp(mut part: Part, races: &[(&str, u64)]) {
    if !races.iter().any(|(name, _)| part.wants(name)) {
        return;
    }
    let folder = tempfile::tempdir().expect("a folder for the baseline");
    let baseline = folder.path().join("baseline");
    let compiler = std::env::var("CXX").unwrap_or_else(|_| "c++".to_owned());
    let source = format!("{}/benches/{}/baseline.cpp", env!("CARGO_MANIFEST_DIR"), part.name);
    match command(&compiler, &["-O2", "-std=c++17", &source, "-o"]).arg(&baseline).status() {
        Ok(status) => assert!(status.success(), "{compiler} failed on {source}"),
        Err(error) => return eprintln!("skipped {}: cannot run {compiler} ({error})", part.name),
    }
    for &(name, size) in races {
        let file = path(&format!("{}/{name}", part.name));
        let runs = [command(&baseline, &[name, &size.to_string()]), summary(&file, size, &[])];
        let Some([expected, summary]) = part.race(name, &format!("{name}, size {size}"), runs) else { continue };
        let summary = json(&summary);
        let sum = ["sg", "score", "answer"].iter().find_map(|column| summary["sum"].get(column)).expect("a sum");
        assert_eq!(format!("{} {sum}", summary["rows"]), expected.trim(), "the rows and sums of {name} differ");
    }
}

fn against_peers(mut part: Part) {
    let rows = |game: &str, size: &str| mexlab(&["table", &path(game), "--size", size, "--format", "jsonl"]);
    let last_cell = |rows: &str, column: &str| json(rows.lines().last().expect("a row"))[column].to_string();
    let is_installed = |mut check: Command, how: &str| {
        let works = check.output().is_ok_and(|output| output.status.success());
        if !works {
            eprintln!("skipped a peer; `{how}` installs it");
        }
        works
    };
    if part.wants("ogsolve") && is_installed(command("ogsolve", &["--help"]), "cargo install ogsolve") {
        let runs = [command("ogsolve", &["0.6", "-n", "1048576", "-m", "rc"]), summary("octal:0.6", 1 << 20, &[])];
        let [_, summary] = part.race("ogsolve", "Officers to 2^20, `ogsolve`", runs).expect("it is wanted");
        let summary = json(&summary);
        assert_eq!(
            summary["rows"].as_u64().zip(summary["sum"]["win"].as_u64()).map(|(all, wins)| all - wins),
            Some(14)
        );
    }
    if part.wants("igsolve") && is_installed(command("igsolve", &["--help"]), "cargo install igsolve") {
        let runs = [command("igsolve", &["cram", "-r", "4", "-c", "9"]), rows("games/cram", "9")];
        let [peer, rows] = part.race("igsolve", "Cram on 4 x 9, `igsolve`", runs).expect("it is wanted");
        assert!(peer.contains(&format!("Nimber of initial position: {}", last_cell(&rows, "sg"))), "Cram differs");
    }
    if part.wants("cgt") && is_installed(command("python3", &["-c", "import cgt_py"]), "pip install cgt-py anywidget") {
        let runs = [command("python3", &["-c", DOMINEERING]), rows("games/domineering", "5")];
        let [peer, rows] = part.race("cgt", "Domineering on 5 x 5, `cgt-py`", runs).expect("it is wanted");
        assert!(peer.contains(last_cell(&rows, "value").trim_matches('"')), "Domineering differs");
    }
}

/// One table of the output.
struct Part<'a> {
    name: &'a str,
    columns: [&'a str; 3],
    wanted: &'a [String],
    has_begun: bool,
}

impl Part<'_> {
    fn wants(&self, race: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|wanted| wanted == race || wanted == self.name)
    }

    /// Runs two commands in turns, if the race is wanted, and prints their median wall times. Gives what they printed.
    fn race(&mut self, race: &str, label: &str, mut commands: [Command; 2]) -> Option<[String; 2]> {
        self.wants(race).then_some(())?;
        if !std::mem::replace(&mut self.has_begun, true) {
            println!("\n| {} | Ratio |\n| --- | ---: | ---: | ---: |", self.columns.join(" | "));
        }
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
        println!("| {label} | {} s | {} s | {} |", rounded(first), rounded(second), rounded(first / second));
        Some(outputs)
    }
}

/// To three significant digits.
fn rounded(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).max(0.0) as usize)
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).expect("mexlab prints JSON")
}

fn path(file: &str) -> String {
    format!("{}/benches/{file}.py", env!("CARGO_MANIFEST_DIR"))
}

fn command(program: impl AsRef<OsStr>, words: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(words);
    command
}

fn mexlab(words: &[&str]) -> Command {
    command(std::env::var_os("MEXLAB").unwrap_or_else(|| env!("CARGO_BIN_EXE_mexlab").into()), words)
}

fn summary(source: &str, size: u64, more: &[&str]) -> Command {
    mexlab(&[&["table", source, "--size", &size.to_string(), "--summary"], more].concat())
}
