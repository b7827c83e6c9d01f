//! Laws that were found, exported and run against the evaluator. Needs g++, rustc, python3 and pdflatex.

mod positions;
#[path = "../../../../crates/report/tests/all/programs.rs"]
mod programs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use mexlab_model::law::Law;
use mexlab_model::{Evidence, Limits, Value};
use mexlab_report::{Domain, Language};

use super::{Claimed, Exporter, Printing, claim};
use crate::engine::discover::{Request, discover};
use crate::engine::{Effort, Playable, Script, Subject, View};
use positions::{admitted, longest, trial_positions};
use programs::{LANGUAGES, Programs, spelled, typeset};

/// The budgets of so many seconds, however long they take on this machine.
fn unhurried(seconds: f64) -> Effort {
    Effort { seconds, deadline: Instant::now() + Duration::from_secs(86_400) }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn open(rules: &str) -> Subject {
    let game = Playable::compile(Script::new("game.py", rules), &Default::default()).unwrap();
    Subject::of_game(Arc::new(game), None, View::default(), Limits::default())
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// One law, its exports, and what they must print. `None` is for a position outside the domain.
struct Trial {
    name: String,
    law: Law,
    domain: Domain,
    rows: Vec<Vec<Value>>,
    sources: [String; 3],
    formula: String,
    cases: Vec<(String, Option<String>)>,
}

fn trials(file: &Path, seconds: f64) -> Vec<Trial> {
    let subject = open(&read(file));
    let discovery = discover(&subject, Request::default(), unhurried(seconds)).unwrap();
    let (exporter, table) = (Exporter::new(&subject, &discovery.seen), &discovery.seen.viewed);
    let spread = (0..table.len().min(10)).chain((0..table.len()).rev().step_by((table.len() / 20) | 1));
    let rows: Vec<Vec<Value>> = spread.map(|row| table.position(row)).collect();
    let mut trials = Vec::new();
    for entry in discovery.entries.iter().filter(|entry| entry.inlined.is_none()) {
        let Some(law) = entry.law() else { continue };
        let name = format!("{} {}", file.strip_prefix(in_project("")).unwrap_or(file).display(), law.target);
        let export = |language| {
            let code = exporter.law(entry, Printing { language, main: language != Language::Latex }).unwrap();
            code.unwrap_or_else(|error| panic!("{name}: {error}"))
        };
        assert!(rows.iter().all(|row| admitted(&exporter.domain, row).is_some()), "{name} refuses its own rows");
        trials.push(Trial {
            cases: trial_positions(law, &exporter.domain, &rows),
            sources: LANGUAGES.map(export),
            formula: export(Language::Latex),
            law: law.clone(),
            domain: exporter.domain.clone(),
            rows: rows.clone(),
            name,
        });
    }
    trials
}

/// Every way in which an export differs from the evaluator.
fn faults(trials: &[Trial]) -> Vec<String> {
    let mut faults = Vec::from_iter(typeset(&Vec::from_iter(trials.iter().map(|trial| trial.formula.clone()))).err());
    for (place, language) in LANGUAGES.into_iter().enumerate() {
        let programs =
            Programs::build(language, &Vec::from_iter(trials.iter().map(|trial| trial.sources[place].clone())));
        for (index, Trial { name, cases, sources, .. }) in trials.iter().enumerate() {
            let inputs: Vec<String> = cases.iter().map(|case| case.0.clone()).collect();
            // A program may stop at a large value only if its comment says so.
            let may_outgrow = sources[place].contains("if a value on the way outgrows 128 bits");
            let is_wrong =
                |((_, expected), got): &(&(String, Option<String>), Result<String, String>)| match (expected, got) {
                    (Some(expected), Ok(got)) => got != expected,
                    (Some(_), Err(complaint)) => !(may_outgrow && complaint.contains("outgrows 128 bits")),
                    (None, got) => !got.as_ref().is_err_and(|complaint| complaint.contains("outside the law's domain")),
                };
            let wrong = cases.iter().zip(programs.answers(index, &inputs)).find(is_wrong);
            faults.extend(wrong.map(|((input, expected), got)| {
                format!("{name} in {language:?} at {input:.200}: expected {expected:?}, got {got:?}")
            }));
        }
    }
    faults
}

#[test]
fn the_laws_of_some_built_in_games_export_faithfully() {
    let games = ["box", "kayles", "nim", "palindrome", "wythoff"];
    let all = games.map(|name| trials(&in_project(&format!("games/{name}.py")), 2.0));
    assert!(all.iter().all(|trials| !trials.is_empty()));
    let all: Vec<Trial> = all.into_iter().flatten().collect();
    assert!(all.iter().all(|trial| trial.cases.iter().any(|case| case.1.is_none())));
    assert_eq!(faults(&all), [""; 0]);
}

#[test]
fn the_laws_of_partisan_games_export_faithfully() {
    let folder = tempfile::tempdir().unwrap();
    let own = |name: &str, [left, right]: [&str; 2]| {
        let rules = format!("def left_moves(n): return {left}\ndef right_moves(n): return {right}\n");
        std::fs::write(folder.path().join(name), rules).unwrap();
        folder.path().join(name)
    };
    let ups = own("ups.py", ["[0] if n else []", "[n - 1] if n else []"]);
    let switches = own("switches.py", ["[n - 1] if n > 0 else []", "[-n] if n > 0 else [n + 1] if n else []"]);
    let built_in = ["hackenbush", "partisan-subtraction"].map(|name| in_project(&format!("games/{name}.py")));
    let all: Vec<Trial> = built_in.iter().chain([&ups, &switches]).flat_map(|file| trials(file, 4.0)).collect();
    assert!(all.len() >= 6, "{:?}", Vec::from_iter(all.iter().map(|trial| &trial.name)));
    assert_eq!(faults(&all), [""; 0]);
}

/// The longest time that the optimised C++ takes on a position of 200,000 items, if one can be made in its domain.
fn time_at_contest_limits(trial: &Trial) -> Option<Duration> {
    let positions = longest(&trial.law, &trial.domain, &trial.rows, &mut Rng::with_seed(1));
    positions.first()?;
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("law.cpp"), &trial.sources[0]).unwrap();
    assert!(Command::new("g++").args(["-O2", "law.cpp"]).current_dir(folder.path()).status().unwrap().success());
    let time = |position: &Vec<Value>| {
        std::fs::write(path("input"), spelled(position)).unwrap();
        let (mut program, start) = (Command::new("timeout"), Instant::now());
        program.arg("10").arg(path("a.out")).stdin(std::fs::File::open(path("input")).unwrap());
        program.stdout(Stdio::null()).status().unwrap();
        start.elapsed()
    };
    positions.iter().map(time).max()
}

fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let is_rules = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "py")
            && ["def moves(", "def left_moves(", "def answer("].iter().any(|opening| read(path).contains(opening))
    };
    entries
        .into_iter()
        .flat_map(|path| if path.is_dir() { rule_files(&path) } else { Vec::from_iter(Some(path).filter(is_rules)) })
        .collect()
}

/// `just test-exports`. `CASES` keeps the files whose paths hold one of its words, and `TIME` is each search's budget.
#[test]
#[ignore = "it searches for every law of the benchmark"]
fn every_law_of_the_benchmark_exports_faithfully() {
    let setting = |name: &str, default: &str| std::env::var(name).unwrap_or(default.into());
    let mut files = rule_files(&in_project(&setting("FOLDER", "benches/laws")));
    files.retain(|file| setting("CASES", "/").split_whitespace().any(|word| file.to_string_lossy().contains(word)));
    let (mut laws, mut positions, mut all_faults) = (0, 0, Vec::new());
    // One run of a compiler takes the laws of several files.
    for files in files.chunks(12) {
        let trials: Vec<Trial> =
            files.iter().flat_map(|file| trials(file, setting("TIME", "10").parse().unwrap())).collect();
        for trial in &trials {
            let time =
                time_at_contest_limits(trial).map(|time| format!("; {:.2} s on 200,000 items", time.as_secs_f64()));
            println!("{}: {} positions{}; {}", trial.name, trial.cases.len(), time.unwrap_or_default(), trial.domain);
            (laws, positions) = (laws + 1, positions + trial.cases.len());
        }
        let found = if trials.is_empty() { Vec::new() } else { faults(&trials) };
        all_faults.extend(found.into_iter().inspect(|fault| println!("FAULT {fault}")));
    }
    println!("{laws} laws of {} files, {positions} positions, {} faults", files.len(), all_faults.len());
    assert!(laws > 0 && all_faults.is_empty());
}

fn claimed(subject: &Subject, text: &str, target: Option<&str>, printing: Printing) -> String {
    match claim(subject, text, target, printing, unhurried(0.3)).unwrap() {
        Claimed::Code(code) => code,
        Claimed::Refuted(row) => panic!("{text} is refuted at {row:?}"),
    }
}

/// What a C++ solution prints that is made of the game's known formula and these lines.
fn submitted(game: &str, target: &str, main: &str, input: &str) -> String {
    let (subject, formula) =
        (open(&read(in_project(&format!("games/{game}.py")))), in_project(&format!("conjectures/{game}.py")));
    let law =
        claimed(&subject, formula.to_str().unwrap(), Some(target), Printing { language: Language::Cpp, main: false });
    let programs = Programs::build(Language::Cpp, &[format!("#include <iostream>\n{law}{main}")]);
    String::from_utf8(programs.run(0, input).stdout).unwrap()
}

#[test]
fn a_claim_may_use_strings_lists_and_dictionaries() {
    let formulas = [
        "sum(int(c) for c in str(n)) + int(bin(n)[2:][::-1], 2) + len(str(-n))",
        "max(len(run) for run in bin(n).split('0')) + bin(n).rfind('1') - str(n).find('7') + len(str(n).replace('1', ''))",
        "SMALL.get(n % 7, 9) + (SMALL[n] if n in SMALL else 0) + sum(range(n % 50, -3, -1 - n % 4))",
        "fused(n)",
    ];
    let helpers = "SMALL = {1: 5, 3: -2}\ndef fused(n):\n stack, seen = [], set()\n for c in str(n):\n  seen.add(int(c))\n  \
                   if stack and stack[-1] == int(c): stack.pop()\n  else: stack.append(int(c))\n \
                   stack[-2:] = [sum(stack[-2:])]\n return len(seen) + 10 * stack[-1]\n";
    let subjects = formulas.map(|formula| {
        let mut subject = open(&format!("{helpers}def answer(n): return {formula}\n"));
        subject.size = Some(300);
        subject
    });
    let far = [Value::from(771_100_233_456_789)];
    for language in LANGUAGES {
        let code = |(subject, formula)| {
            claimed(subject, &format!("answer == {formula}"), None, Printing { language, main: true })
        };
        let programs = Programs::build(language, &Vec::from_iter(subjects.iter().zip(formulas).map(code)));
        for (index, subject) in subjects.iter().enumerate() {
            let answer = subject.probe("answer", &far, unhurried(1.0).budget(1.0, 0)).unwrap();
            assert_eq!(programs.answers(index, &[spelled(&far)]), [Ok(answer.to_string())], "{}", formulas[index]);
        }
    }
}

#[test]
fn code_sorts_a_tuple_only_if_the_rules_ignore_its_order() {
    let rows = "from itertools import combinations_with_replacement as sorted_tuples\n\
                def positions(size): return sorted_tuples(range(1, size + 1), 3)\n";
    let sorts = |moves: &str| {
        let subject = open(&format!("{rows}def moves(a):\n{moves}"));
        let domain = Exporter::new(&subject, &subject.see(unhurried(0.1).budget(0.1, 0)).unwrap()).domain;
        assert_eq!(domain.to_string(), "len(a) = 3; every number in a >= 1; a is sorted");
        admitted(&domain, &[[3, 1, 2].map(Value::from).into_iter().collect()]).is_some()
    };
    assert!(sorts(" for i, x in enumerate(a):\n  if x: yield a[:i] + (x - 1,) + a[i + 1:]"));
    assert!(sorts(" if a: yield tuple(x - min(a) for x in a if x > min(a))"));
    assert!(!sorts(" if a[0]: yield (a[0] - 1,) + a[1:]"));
    assert!(!sorts(" for i, x in enumerate(a):\n  if x > i: yield a[:i] + (x - 1,) + a[i + 1:]"));
    assert!(!sorts(" for i, x in enumerate(a):\n  if x:\n   yield a[:i] + (x - 1,) + a[i + 1:]\n   break"));
}

#[test]
fn the_domain_has_the_conditions_of_positions() {
    let domain = |positions: &str| {
        let subject = open(&format!("def answer(n, k): return n + k\ndef positions(size):\n{positions}"));
        Exporter::new(&subject, &subject.see(unhurried(0.1).budget(0.1, 0)).unwrap()).domain.to_string()
    };
    assert_eq!(domain(" return [(n, k) for n in range(size) for k in range(n + 1)]"), "n >= 0; k >= 0; k <= n");
    assert_eq!(
        domain(" return [(2 * a + 1, k) for a in range(size) for k in range(2, 5)]"),
        "n >= 1; n is odd; k >= 2; k < 5"
    );
    let coprime = " from math import gcd\n for a in range(1, size):\n  for b in range(1, size):\n   if gcd(a, b) == 1: yield a, b";
    assert!(domain(coprime).ends_with("; gcd(n, k) == 1"), "{}", domain(coprime));
}

#[test]
fn the_box_game_export_solves_uva_12293() {
    let main = r#"
int main() {
    for (long long n; std::cin >> n && n != 0;) std::cout << (law(n) ? "Alice\n" : "Bob\n");
    return 0;
}"#;
    let mut rng = Rng::with_seed(2);
    let near_powers = (2..30).flat_map(|power| [-2, -1, 0].map(|step| (1_u32 << power).wrapping_add_signed(step)));
    let balls: Vec<u32> =
        near_powers.chain([1_000_000_000]).chain((0..200).map(|_| rng.u32(2..=1_000_000_000))).collect();
    let input: String = balls.iter().chain(&[0]).map(|n| format!("{n}\n")).collect();
    let expected: String = balls.iter().map(|n| if (n + 1).is_power_of_two() { "Bob\n" } else { "Alice\n" }).collect();
    assert_eq!(submitted("box", "win", main, &input), expected);
}

/// The known solution of the hard version, by cases on the number of zeros.
fn palindrome_winner(s: &[u8]) -> &'static str {
    let zeros = s.iter().filter(|&&digit| digit == b'0').count();
    let middle_is_zero = s.len() % 2 == 1 && s[s.len() / 2] == b'0';
    match s.iter().eq(s.iter().rev()) {
        true if zeros % 2 == 0 || zeros == 1 => "BOB\n",
        false if zeros == 2 && middle_is_zero => "DRAW\n",
        _ => "ALICE\n",
    }
}

#[test]
fn the_palindrome_game_export_solves_codeforces_1527b2() {
    let main = r#"
int main() {
    int cases, length;
    std::cin >> cases;
    for (std::string s; cases-- > 0 && std::cin >> length >> s;) {
        auto score = law(s, false);
        std::cout << (score > 0 ? "ALICE\n" : score < 0 ? "BOB\n" : "DRAW\n");
    }
    return 0;
}"#;
    let mut rng = Rng::with_seed(3);
    let (mut input, mut expected) = ("1000\n".to_owned(), String::new());
    for _ in 0..1000 {
        let length = rng.usize(998..=1000);
        let (mut s, mirrored) = (vec![b'1'; length], rng.bool());
        let zeros = (0..[0, 1, 2, 300][rng.usize(0..4)]).map(|_| rng.usize(0..length)).collect::<Vec<_>>();
        for place in zeros.iter().copied().chain((zeros.is_empty() || rng.bool()).then_some(length / 2)) {
            s[place] = b'0';
            s[if mirrored { length - 1 - place } else { place }] = b'0';
        }
        input += &format!("{length}\n{}\n", String::from_utf8_lossy(&s));
        expected += palindrome_winner(&s);
    }
    assert!(["ALICE", "BOB", "DRAW"].iter().all(|verdict| expected.contains(verdict)));
    assert_eq!(submitted("palindrome", "score", main, &input), expected);
}
