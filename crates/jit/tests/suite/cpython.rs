//! Compares with `cpython/expected.json`, which `cpython/generate.py` writes.

use std::sync::atomic::AtomicI32;

use mexlab_jit::{Formula, evaluate};
use mexlab_model::{Axis, Dense, DenseOutcome, ErrorKind, Game, Int, Limits, Options, Play, Result, Value};
use serde::Deserialize;

use crate::{compile, listed, moves};

pub const PRELUDE: &str = include_str!("../cpython/prelude.py");
const RATIOS: &str = include_str!("../cpython/ratios.py");

#[derive(Deserialize)]
pub struct Expected {
    pub expressions: Vec<(String, String)>,
    fractions: Vec<(String, String)>,
    edges: Vec<i64>,
    operators: Vec<(String, String)>,
    positions: Vec<[i64; 2]>,
    pub games: Vec<(String, String)>,
}

pub fn expected() -> Expected {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cpython/expected.json");
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn check_expressions(cases: Vec<(String, String)>, run: impl Fn(&str) -> Result<Value>) {
    let mut wrong = Vec::new();
    for (expression, expected) in cases {
        match run(&format!("repr(({expression}))")) {
            Ok(found) if found.as_str() == Some(&expected) => {}
            // It must fail when it runs, and not be refused as unknown.
            Err(error)
                if expected == "error" && error.kind() == ErrorKind::Input && !error.message().contains("unknown") => {}
            Ok(found) => wrong.push(format!("{expression}\n   gives {}\n     not {expected}", found.as_str().unwrap())),
            Err(error) => wrong.push(format!("{expression}\n{error}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn expressions_in_a_game() {
    check_expressions(expected().expressions, |expression| {
        let game = compile(&format!("{PRELUDE}\ndef moves(position): yield {expression}"))?.with_warm_up(1);
        // The first run observes, and the second guesses.
        let run = || {
            let mut worker = game.worker();
            (moves(&mut *worker, &["".into()]).map(|mut moves| moves.remove(0).remove(1)), worker.steps())
        };
        let (first, second) = (run(), run());
        assert!(first == second || first.0.is_err() && first.0 == second.0, "{expression}\n{first:?}\n{second:?}");
        second.0
    });
}

#[test]
fn expressions_in_a_formula() {
    let game = compile(&format!("{PRELUDE}\ndef moves(n): pass")).unwrap();
    check_expressions(expected().expressions, |expression| evaluate(expression, Some(&game), &Limits::default()));
}

#[test]
fn fractions_in_a_brute_force_and_in_a_claim() {
    let file = |result: &str| format!("{PRELUDE}\n{RATIOS}\ndef answer(n): return {result}");
    check_expressions(expected().fractions, |expression| compile(&file(expression))?.worker().answer(&[1]));
    let function = compile(&file("n")).unwrap();
    check_expressions(expected().fractions, |expression| evaluate(expression, Some(&function), &Limits::default()));
}

#[test]
fn operators_at_the_edges_of_64_bits() {
    let Expected { edges, operators, .. } = expected();
    for (op, results) in operators {
        let pairs = || edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).zip(results.split(' '));
        // The operands are integers in registers, then dynamic values, and then the right one is a constant.
        let constants: String = edges.iter().map(|b| format!("\n if b == {b}: yield a {op} ({b}), 0")).collect();
        for body in [format!("yield a {op} b, 0"), format!("yield [a][0] {op} [b][0], 0"), constants] {
            let game = compile(&format!("def moves(a, b): {body}")).unwrap();
            let mut worker = game.worker();
            for ((a, b), exact) in pairs() {
                let found = moves(&mut *worker, &[a.into(), b.into()]).map(|moves| moves[0][1].to_i64().unwrap());
                let expected =
                    exact.parse().map_err(|_| if exact == "error" { ErrorKind::Input } else { ErrorKind::Limit });
                assert_eq!(found.map_err(|error| error.kind()), expected, "{a} {op} {b} in {body}");
            }
        }
        let formula =
            Formula::compile("claim", &format!("a {op} b"), None, &["a", "b"], &[], &Limits::default()).unwrap();
        let mut evaluator = formula.evaluator();
        for ((a, b), exact) in pairs() {
            let found = match evaluator.eval(&[a.into(), b.into()], &mut |_, _| unreachable!()) {
                Ok(Value::Int(n)) if exact.starts_with('%') => {
                    format!("%{}", n.floor_mod(&Int::Small(1_000_000_007)).unwrap())
                }
                Ok(value) => value.to_string(),
                Err(error) => if error.kind() == ErrorKind::Input { "error" } else { "huge" }.to_owned(),
            };
            assert_eq!(found, exact, "{a} {op} {b} in a formula");
        }
    }
}

#[test]
fn random_games_give_the_same_moves() {
    let Expected { positions, games, .. } = expected();
    for (source, results) in games {
        let game = compile(&source).unwrap_or_else(|error| panic!("{source}\n{error}")).with_warm_up(1);
        let mut worker = game.worker();
        for (position, expected) in positions.iter().zip(results.split(';')) {
            let before = worker.steps();
            let found = moves(&mut *worker, &position.map(Value::from));
            let steps = worker.steps() - before;
            let words = |parts: &Vec<Value>| parts.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
            let text =
                found.as_ref().map_or("error".into(), |moves| moves.iter().map(words).collect::<Vec<_>>().join(","));
            assert_eq!(text, expected, "at {position:?} in\n{source}\n{found:?}");
            if let Ok(all) = found {
                check_dense(&mut *worker, game.info().play, position, &all);
                assert_eq!(worker.steps() - before, 2 * steps, "steps at {position:?} in\n{source}");
            }
        }
    }
}

/// The dense entry must fold or hand back exactly the moves in `all`.
fn check_dense(worker: &mut dyn mexlab_model::Worker, play: Play, position: &[i64], all: &[Vec<Value>]) {
    let axes = [Axis { low: -1, length: 6 }, Axis { low: 0, length: 5 }];
    let cell = |index: i64| if index % 4 == 3 { 2 } else { 2 * (index * 7 % 10) + 1 };
    let cells: Vec<AtomicI32> = (0..30).map(|index| AtomicI32::new(cell(index) as i32)).collect();
    let value_of = |parts: &[Value]| {
        let (a, b) = (parts[0].to_i64()? + 1, parts[1].to_i64()?);
        ((0..6).contains(&a) && (0..5).contains(&b) && cell(5 * a + b) % 2 == 1).then(|| cell(5 * a + b) >> 1)
    };
    let (mut seen, mut missed) = ([0; 8], Options::default());
    let outcome = worker
        .dense(position, &mut Dense { axes: &axes, cells: &cells, seen: &mut seen, stamp: 9, missed: &mut missed });
    let (mut missed, mut marks, mut best) = (listed(&missed), [0; 8], i64::MIN);
    for parts in all {
        if let Some(place) = missed.iter().position(|other| other == parts) {
            missed.remove(place);
            continue;
        }
        let value = parts[1..].chunks(2).fold(0, |value, component| value ^ value_of(component).unwrap());
        match play {
            Play::Normal => marks[value.min(7) as usize] = 9,
            _ => best = best.max(parts[0].to_i64().unwrap() - value),
        }
    }
    assert_eq!((outcome, seen, missed), (Ok(DenseOutcome::Folded { best, moves: all.len() as u64 }), marks, vec![]));
}
