//! Brute forces as contestants write them, in `brute_forces/`. Each file's last line has what CPython gives.

use mexlab_jit::CompiledGame;
use mexlab_model::{ErrorKind, Game, Limits, Result, packed};

/// The answers from 1 to `size`, and the steps that they take.
fn answers(game: &CompiledGame, size: i64) -> Result<(String, u64)> {
    let mut worker = game.worker();
    let answer = |n: i64| Ok(worker.answer(&packed::pack(&[n.into()])?)?.to_string());
    let all: Vec<String> = (1..=size).map(answer).collect::<Result<_>>()?;
    Ok((all.join("; "), worker.steps()))
}

/// So little memory that every search needs the collector.
fn cramped(text: &str) -> CompiledGame {
    CompiledGame::compile("brute.py", text, &[], &Limits { memory_bytes: Some(8 << 20), ..Limits::default() }).unwrap()
}

#[test]
fn they_give_cpythons_answers_in_the_same_steps_whenever_the_guesses_start() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/brute_forces")).unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.lines().last().and_then(|line| line.strip_prefix("# ")).unwrap();
        let run = |warm_up| {
            let found = answers(&cramped(&text).with_warm_up(warm_up), expected.split("; ").count() as i64);
            found.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        };
        let unguessed = run(u64::MAX);
        assert_eq!(unguessed.0, expected, "{}", path.display());
        assert_eq!([run(300), run(20_000)], [unguessed.clone(), unguessed], "{}", path.display());
    }
}

#[test]
fn what_is_still_held_counts_against_the_memory_limit() {
    let game = cramped("def answer(n):\n    kept = []\n    while True:\n        kept = [kept, (n, n)]");
    let error = answers(&game, 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.message().starts_with("answer needs more than 8 MiB of memory at n=1"), "{error}");
}

#[test]
fn a_fault_under_guesses_is_worded_as_without_them() {
    let text =
        "def answer(n):\n    a = [1] * 500\n    for i in range(100 * n):\n        a[i] += a[i + 1]\n    return a[0]";
    let error = |warm_up| answers(&cramped(text).with_warm_up(warm_up), 9).unwrap_err().to_string();
    assert!(error(100).starts_with("list index out of range (index 500, length 500), at n=5"), "{}", error(100));
    assert_eq!(error(100), error(u64::MAX));
}

#[test]
fn a_result_must_be_exact() {
    let error = answers(&cramped("def answer(n): return 6 / n"), 4).unwrap_err().to_string();
    assert!(error.starts_with("the result is the float 1.5, which is not exact, at n=4"), "{error}");
    assert!(error.contains("Fraction(a, b)"), "{error}");
}

#[test]
fn the_lines_that_read_input_and_print_are_left_out() {
    let text = "\
import sys
input = sys.stdin.readline
squares = [k * k for k in range(9)]
def answer(n):
    print('trying', n, end=' ')
    return squares[n]
for _ in range(int(input())):
    a, b = map(int, input().split())
    found = answer(a)
    print(found + b)
for k in range(10**12):
    print(k, answer(k))
";
    assert_eq!(answers(&cramped(text), 3).unwrap().0, "1; 4; 9");
    let needed =
        CompiledGame::compile("brute.py", "k = int(input())\ndef answer(n): return k", &[], &Limits::default());
    assert!(needed.err().unwrap().message().starts_with("unknown name `k`"));
}
