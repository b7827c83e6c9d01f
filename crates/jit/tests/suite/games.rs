use std::sync::atomic::AtomicI32;

use mexlab_jit::CompiledGame;
use mexlab_model::{Axis, Dense, DenseOutcome, Game, Limits, Options, Play, Value, packed};

use crate::{compile, moves, rows, tight};

fn shown(text: &str, position: &[Value]) -> String {
    format!("{:?}", moves(&mut *compile(text).unwrap().worker(), position).unwrap())
}

#[test]
fn moves_may_be_yielded_or_returned_in_any_form() {
    for body in [
        "yield 1; yield 2",
        "return [1, 2]",
        "return 1, 2",
        "return range(1, n)",
        "return {2, 1}",
        "return {k % 2 + 1 for k in range(9)}",
        "return (k for k in (1, 2))",
        "return [[k] for k in (1, 2)] if n else None",
        "return map(abs, (-1, -2))",
        "yield from [True, 2]; return 5",
    ] {
        assert_eq!(shown(&format!("def moves(n): {body}"), &[3.into()]), "[[0, 1], [0, 2]]", "{body}");
    }
    for body in ["pass", "return", "return n < 0 and [1]", "return []"] {
        assert_eq!(shown(&format!("def moves(n): {body}"), &[3.into()]), "[]", "{body}");
    }
    assert_eq!(shown("def make(k): return lambda n: [n - k]\nmoves = make(2)", &[3.into()]), "[[0, 1]]");
}

#[test]
fn positions_of_every_shape_are_packed() {
    let tuple: Value = [Value::from(300), "甲".into()].into_iter().collect();
    let text =
        "def moves(t, s):\n yield t[1:] + (-1, ()) + t[:1], s[:1] + '乙' + s\n yield (1,) + (2,) * 2, s[1:] + 'c'";
    let expected = "[[0, ('甲', -1, (), 300), 'a乙ab'], [0, (1, 2, 2), 'bc']]";
    assert_eq!(shown(text, &[tuple, "ab".into()]), expected);
    let long = moves(&mut *compile("def moves(s): yield s[1:] + s * 200").unwrap().worker(), &["ab".into()]).unwrap();
    assert_eq!(long[0][1], format!("b{}", "ab".repeat(200)).as_str().into());
}

#[test]
fn the_dense_entry_marks_any_number_of_moves() {
    let game = compile("def moves(n): yield from range(n)").unwrap();
    let cells: Vec<AtomicI32> = (0..1_100).map(|n| AtomicI32::new(2 * n + 1)).collect();
    for n in [0, 511, 512, 513, 1_024, 1_101] {
        let (mut seen, mut missed, axes) = (vec![0; 1_200], Options::default(), [Axis { low: 0, length: 1_100 }]);
        let mut dense = Dense { axes: &axes, cells: &cells, seen: &mut seen, stamp: 1, missed: &mut missed };
        assert_eq!(game.worker().dense(&[n], &mut dense), Ok(DenseOutcome::Folded { best: i64::MIN, moves: n as u64 }));
        assert_eq!(seen, (0..1_200).map(|value| u32::from(value < n.min(1_100))).collect::<Vec<_>>());
    }
}

#[test]
fn short_and_long_positions_pack_alike() {
    let game = compile("def moves(n, s, t):\n for _ in range(99): yield n, s[:1] + s[1:], t[:1] + t[1:]").unwrap();
    for n in [-32_769, -32_768, -1, 0, 250, 251, 32_767, 32_768] {
        for length in [0, 1, 250, 251] {
            let position =
                [n.into(), "x".repeat(length).as_str().into(), vec![Value::from(n); length].into_iter().collect()];
            let (bytes, mut options) = (packed::pack(&position).unwrap(), Options::default());
            game.worker().options(&bytes, &mut options).unwrap();
            assert_eq!(options.bytes, bytes.repeat(99));
        }
    }
}

#[test]
fn rows_stop_when_the_reader_does() {
    let endless = "from itertools import count\ndef moves(n, b): pass\ndef positions(size, first=5):\n return ((n, n > 5) for n in count(first))";
    assert_eq!(format!("{:?}", rows(&compile(endless).unwrap(), 1, 2).unwrap()), "[[5, False], [6, True]]");
    let default = rows(&compile("def moves(a, b): pass").unwrap(), 1, 99).unwrap();
    assert_eq!(format!("{default:?}"), "[[0, 0], [0, 1], [1, 0], [1, 1]]");
}

#[test]
fn memory_is_reclaimed_between_rows_and_between_candidates() {
    let text = "\
def partitions(total, least=1):
    if total == 0:
        yield ()
    for first in range(least, total + 1):
        for rest in partitions(total - first, first):
            yield (first,) + rest
def moves(piles): pass
def positions(size):
    lengths = {}
    for p in partitions(size):
        lengths.setdefault(str(len(p)), []).append(1)
        if len(set(p)) == len(p):
            yield p
    for junk in range(100_000):
        junk = [junk] * 50
    yield len(lengths), sum(map(len, lengths.values()))
";
    let game = CompiledGame::compile("game.py", text, &[], &Limits { steps: 1 << 30, ..tight() }).unwrap();
    let rows = rows(&game, 40, usize::MAX).unwrap();
    // 40 has 37,338 partitions, of which 1,113 have distinct parts.
    assert_eq!((rows.len(), rows[1113][0].to_string()), (1114, "(40, 37338)".to_owned()));
}

#[test]
fn caches_outlast_a_position_and_do_not_show_in_its_steps() {
    let text = "\
from functools import cache
@cache
def word(n):
    return ('',) if n == 0 else (word(n - 1)[0][-20:] + str(n % 10), [n] * 40)
def moves(n):
    yield len(word(n)[0])
";
    let game = compile(text).unwrap();
    // Deeper than any thread's own stack could go.
    let run = || {
        let mut worker = game.worker();
        let mut steps = |n: i64| {
            let before = worker.steps();
            assert_eq!(moves(&mut *worker, &[n.into()]).unwrap()[0][1], n.min(21).into());
            worker.steps() - before
        };
        assert_eq!([40_000, 40_000, 5, 60_000, 59_000].map(&mut steps), [steps(1); 5]);
    };
    std::thread::scope(|scope| drop(std::thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, run)));
}

#[test]
fn settings_replace_constants_before_they_are_used() {
    let text = "A, B = 1, 2\nTAKE = [1 / 2]\nMOST = max(TAKE) + B\ndef moves(n): pass";
    let settings =
        [("TAKE", "range(isqrt(17))"), ("B", "A + 9"), ("PLAY", "misere")].map(|(a, b)| (a.into(), b.into()));
    let game = CompiledGame::compile("game.py", text, &settings, &Limits::default()).unwrap();
    let most = game.constants().into_iter().find(|&(id, _)| game.program().variable(id).name == "MOST");
    assert_eq!(most.map(|(_, value)| value), Some(mexlab_lang::Constant::Number(13.into())));
    assert_eq!(game.info().play, Play::Misere);
    let error =
        CompiledGame::compile("game.py", text, &[("take".into(), "1".into())], &Limits::default()).err().unwrap();
    assert_eq!(error.message(), "game.py has no constant named `take` to set\nhelp: did you mean `TAKE`?");
}

#[test]
fn the_authors_own_driver_may_stay_in_the_file() {
    let text = "\
import sys
from math import sqrt
from typing import Iterator
sys.setrecursionlimit(10**6)
Position = tuple[int, ...]
def main():
    print(sqrt(float(input())) / 2)
def gaps(n): return n
FEATURES = (gaps,)
def moves(n: int) -> Iterator[Position]:
    yield 0
if __name__ == '__main__':
    main()
";
    assert_eq!(compile(text).unwrap().features(), ["gaps"]);
}

#[test]
fn titles_are_short() {
    let title = |doc: &str| {
        let text = format!("\"\"\"{doc}\"\"\"\ndef moves(n): pass");
        CompiledGame::compile("games/mine.py", &text, &[], &Limits::default()).unwrap().info().title.clone()
    };
    let docs =
        ["Box Game: take half.", "Octal game 0.156. More.", "两堆石子：取", "Take 1, 3 or 4.", "", &"long ".repeat(9)];
    assert_eq!(docs.map(title), ["Box Game", "Octal game 0.156", "两堆石子", "mine", "mine", "mine"]);
    assert_eq!(title("Words over 1..n. More."), "Words over 1..n");
}

/// The moves of every row, or the first error.
fn all_moves(text: &str) -> Result<String, String> {
    let game = compile(text).unwrap();
    let (rows, mut worker) = (rows(&game, 2, 99).unwrap(), game.worker());
    let all: mexlab_model::Result<Vec<_>> = rows.iter().map(|row| moves(&mut *worker, row)).collect();
    all.map(|all| format!("{all:?}")).map_err(|error| error.to_string())
}

#[test]
fn a_boolean_in_a_position_stays_a_boolean() {
    let text =
        "def moves(t, flag): yield (len(f'{t}'), flag is True), flag\ndef positions(size): yield (1, False), True";
    assert_eq!(all_moves(text).unwrap(), "[[[0, (10, 1), 1]]]");
    let mixed = "def moves(n, flag): yield len(str(flag)), not flag";
    assert!(all_moves(mixed).unwrap_err().starts_with("`flag` holds both booleans and integers"));
    assert!(all_moves("def moves(n, flag): yield len(str(n)), not flag").is_ok());
}

#[test]
fn is_agrees_with_cpython_or_is_refused() {
    let text = "def moves(n): yield [n is True, n is 1, n is not None, (n > 0) is True, [] is [], (n,) is (2,)]";
    assert_eq!(shown(text, &[1.into()]), "[[0, 0, 1, 1, 1, 0, 0]]");
    for equal in ["n + 999 is 999 + n", "(n, 1) is (n, 1)", "'a' * 2 is 'aa'"] {
        assert!(all_moves(&format!("def moves(n): yield {equal}")).unwrap_err().contains("write `==`"), "{equal}");
    }
}

#[test]
fn moves_may_not_depend_on_what_a_memo_holds() {
    let with = |body: &str| all_moves(&format!("D = {{}}\ndef moves(n):\n    {body}"));
    assert_eq!(with("yield D.setdefault(n, n // 2)").unwrap(), "[[[0, 0]], [[0, 0]], [[0, 1]]]");
    for body in ["D[n] = 0; yield len(D)", "yield n in D; D[n] = 1", "yield D.setdefault(n % 2, n)"] {
        assert!(with(body).unwrap_err().contains("depend on what a top-level dict holds"), "{body}");
    }
}
