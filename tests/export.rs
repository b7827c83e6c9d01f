//! The exports of the built-in games' laws, compiled and run. Needs g++, rustc and python3.

#[path = "../crates/report/tests/all/programs.rs"]
mod programs;

use std::fmt::Write;
use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use mexlab::{Game, Law, Table, Value};
use mexlab_report::Language;

use programs::{LANGUAGES, Programs};

/// Nobody knows a law for these.
const LAWLESS: [&str; 3] = ["grundy", "officers", "subtract-a-square"];
const LARGEST: i64 = 1_000_000_000_000_000_000;

/// Each built-in game's name, a small table of it, and its laws.
static GAMES: LazyLock<Vec<(String, Table, Vec<Law>)>> = LazyLock::new(|| {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap();
    let mut names: Vec<String> =
        files.map(|file| file.unwrap().path().file_stem().unwrap().to_string_lossy().into()).collect();
    names.retain(|name| !LAWLESS.contains(&&**name));
    names.sort();
    let solve = |name: String| {
        let game = Game::open(&name).unwrap().with_time(Duration::from_secs(10));
        let table = (1..).find_map(|size| game.table(size).ok().filter(|table| table.len() >= 100)).unwrap();
        let laws = game.discover().unwrap();
        assert!(!laws.is_empty(), "{name} has no law");
        (name, table, laws)
    };
    names.into_iter().map(solve).collect()
});

fn source(law: &Law, language: Language) -> String {
    let language = match language {
        Language::Cpp => mexlab::Language::Cpp,
        Language::Rust => mexlab::Language::Rust,
        Language::Python | Language::Latex => mexlab::Language::Python,
    };
    law.export(language).unwrap()
}

fn literal(value: &Value, language: Language) -> String {
    let items = value.items().map(|items| items.iter().map(|item| literal(item, language) + ",").collect::<String>());
    match (language, items, value.as_str()) {
        (Language::Python, ..) => value.to_string(),
        (Language::Cpp, Some(items), _) => format!("{{{items}}}"),
        (_, Some(items), _) => format!("&[{items}]"),
        (Language::Cpp, _, Some(text)) => format!("{text:?}"),
        (_, _, Some(text)) => format!("&Vec::from_iter({text:?}.chars())"),
        _ => value.to_string().to_lowercase(),
    }
}

/// A program that prints the law's value at each position, calling it as a user's code would.
fn caller(law: &Law, positions: &[Vec<Value>], language: Language) -> String {
    let mut calls = String::new();
    for position in positions {
        let call =
            format!("law({})", position.iter().map(|part| literal(part, language)).collect::<Vec<_>>().join(", "));
        match language {
            Language::Cpp => writeln!(calls, "std::printf(\"%lld\\n\", (long long) {call});"),
            Language::Rust => writeln!(calls, "show({call}.into());"),
            _ => writeln!(calls, "print(int({call}))"),
        }
        .unwrap();
    }
    let source = source(law, language);
    match language {
        Language::Cpp => format!("#include <cstdio>\n{source}int main() {{\n{calls}return 0;\n}}\n"),
        Language::Rust => format!("{source}fn show(n: i128) {{ println!(\"{{n}}\") }}\nfn main() {{\n{calls}}}\n"),
        _ => format!("{source}\n{calls}"),
    }
}

/// A value of the same kind, as large as exports promise to handle.
fn enlarged(value: &Value, rng: &mut Rng) -> Value {
    let number = |rng: &mut Rng| match rng.u8(0..4) {
        0 => (1 << rng.u32(2..60)) - rng.i64(0..2),
        1 => LARGEST - rng.i64(0..9),
        _ => rng.i64(1..LARGEST),
    };
    if let Some(text) = value.as_str() {
        let letters: Vec<char> = text.chars().collect();
        return (0..rng.usize(200..204)).filter_map(|_| rng.choice(&letters)).collect::<String>().as_str().into();
    }
    if value.items().is_some() {
        let piles: std::collections::BTreeSet<i64> = (0..rng.usize(1..30)).map(|_| number(rng)).collect();
        return piles.into_iter().map(Value::from).collect();
    }
    if value.as_bool().is_some() { value.clone() } else { number(rng).into() }
}

fn printed(value: &Value) -> String {
    value.as_bool().map_or_else(|| value.to_string(), |truth| u8::from(truth).to_string())
}

#[test]
fn every_built_in_law_agrees_with_its_table_and_with_python_at_huge_inputs() {
    let mut rng = Rng::with_seed(1);
    let mut trials = Vec::new();
    for (name, table, laws) in &*GAMES {
        let inputs = table.names().into_iter().take_while(|name| !mexlab_model::RESULT_COLUMNS.contains(name));
        let inputs: Vec<Vec<Value>> = inputs.map(|name| table.column(name).unwrap()).collect();
        let rows = || (0..table.len()).step_by(table.len() / 50);
        for law in laws {
            let results = table.column(law.target()).unwrap();
            let mut positions: Vec<Vec<Value>> =
                rows().map(|row| inputs.iter().map(|input| input[row].clone()).collect()).collect();
            let mut expected: Vec<String> = rows().map(|row| printed(&results[row])).collect();
            for small in positions.clone().iter().rev().take(20) {
                let huge: Vec<Value> = small.iter().map(|part| enlarged(part, &mut rng)).collect();
                // A huge position may lie outside the game, where its law need not be defined.
                if let Some(value) = law.value(&huge) {
                    expected.push(printed(&value));
                    positions.push(huge);
                }
            }
            assert!(expected.len() >= rows().count() + 5, "{name}: {} is undefined far out", law.target());
            trials.push((name, law, positions, expected));
        }
    }
    for language in LANGUAGES {
        let sources: Vec<_> = trials.iter().map(|(_, law, positions, _)| caller(law, positions, language)).collect();
        let programs = Programs::build(language, &sources);
        for (index, (name, law, _, expected)) in trials.iter().enumerate() {
            let output = programs.run(index, "");
            let (answers, complaint) =
                (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            assert_eq!(
                Vec::from_iter(answers.lines()),
                *expected,
                "{name} {} in {language:?} {complaint}",
                law.target()
            );
        }
    }
}

/// What a C++ solution prints, made of the game's law and these lines.
fn submitted(game: &str, target: &str, main: &str, input: &str) -> String {
    let laws = &GAMES.iter().find(|(name, ..)| name == game).unwrap().2;
    let law = source(laws.iter().find(|law| law.target() == target).unwrap(), Language::Cpp);
    let programs = Programs::build(Language::Cpp, &[format!("#include <iostream>\n{law}{main}")]);
    String::from_utf8(programs.run(0, input).stdout).unwrap()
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
        writeln!(input, "{length}\n{}", String::from_utf8_lossy(&s)).unwrap();
        expected += palindrome_winner(&s);
    }
    assert!(["ALICE", "BOB", "DRAW"].iter().all(|verdict| expected.contains(verdict)));
    assert_eq!(submitted("palindrome", "score", main, &input), expected);
}
