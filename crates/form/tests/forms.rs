//! The forms of rules in many spellings, against moves listed by hand.

use std::collections::BTreeSet;

use mexlab_form::{Family, Form, Values};
use mexlab_lang::Program;
use mexlab_model::{Int, Limits};

fn program(text: &str) -> Program {
    Program::parse("game.py", text, &[], &Limits::default()).unwrap()
}

fn form(text: &str) -> Form {
    Form::of(&program(text)).unwrap_or_else(|why| panic!("{why}\n{text}"))
}

/// The body is indented by one space, under `def moves(n):`.
fn one_heap(body: &str) -> Form {
    let body: String = body.lines().map(|line| format!(" {line}\n")).collect();
    form(&format!("from math import isqrt\nfrom itertools import *\ndef moves(n):\n{body}"))
}

/// Each move as its components end to end.
fn listed(families: &[Family], mut values: Values) -> BTreeSet<Vec<i64>> {
    let mut found = BTreeSet::new();
    for family in families {
        let mut note = |values: &Values| {
            let parts = family.components.iter().flatten().map(|part| values.term(part)?.to_i64());
            found.insert(parts.collect::<Option<_>>()?);
            Some(())
        };
        values.each(&family.binders, &family.guard, &mut 100_000, &mut note).unwrap();
    }
    found
}

fn assert_moves(bodies: &[&str], expected: impl Fn(i64) -> Vec<i64>) {
    for body in bodies {
        let form = one_heap(body);
        for n in 0..70_i64 {
            let expected = expected(n).into_iter().map(|after| vec![after]).collect();
            assert_eq!(listed(&form.moves, Values::of([n])), expected, "n = {n} in\n{body}\n{form:#?}");
        }
        let mut binders = form.moves.iter().flat_map(|family| &family.binders);
        assert!(binders.all(|binder| binder.range().is_some()), "{form:#?}");
    }
}

#[test]
fn a_range_is_seen_in_any_spelling() {
    let spellings = [
        "for k in range(1, n // 2 + 1):\n yield n - k",
        "yield from range(n - n // 2, n)",
        "return [n - k for k in range(1, n) if 2 * k <= n]",
        "return range(n - 1, (n - 1) // 2, -1)",
        "return reversed(range((n + 1) // 2, n))",
        "k = 1\nwhile 2 * k <= n:\n yield n - k\n k += 1",
        "k = 0\nwhile True:\n k += 1\n if k > n >> 1: break\n yield n - k",
        "for k in count(1):\n if 2 * k > n: return\n yield n - k",
        "if n < 2: return\nfor k in range(1, n):\n yield n - k\n if 2 * k + 2 > n: break",
        "out = []\nleft = n\nfor _ in range(n // 2):\n left -= 1\n out.append(left)\nreturn out",
        "seen = set()\nfor k in range(n):\n if 2 * k < n: continue\n seen.add(k)\nreturn sorted(seen)",
        "def takes(most):\n yield from range(1, most + 1)\nreturn map(lambda k: n - k, takes(n // 2))",
        "return takewhile(lambda m: 2 * m >= n, range(n - 1, -1, -1))",
        "return [n - k for k, _ in zip(range(1, n + 1), range(n // 2))]",
        "return [n - k for k, m in enumerate(range(n, 2 * n), 1) if 2 * k <= n]",
        "return [range(n)[-k] for k in range(1, n // 2 + 1)]",
        "k = 1\nwhile n > 1 and 2 * k <= n:\n yield n - k\n k += 1",
        "k = 1\nwhile min(n - 2 * k, n - k, n - 2) >= 0:\n yield n - k\n k += 1",
        "k = 1\nwhile max(2 * k, k + 1) <= n:\n yield n - k\n k += 1",
    ];
    assert_moves(&spellings, |n| (n - n / 2..n).collect());
}

#[test]
fn counters_get_closed_forms() {
    let squares = [
        "k = 1\nwhile k * k <= n:\n yield n - k * k\n k += 1",
        "return (n - k**2 for k in range(1, isqrt(n) + 1))",
        "return (n - s for s in takewhile(lambda s: s <= n, (k * k for k in count(1))))",
        "for k in range(1, n + 1):\n if k * k > n: break\n yield n - k * k",
    ];
    assert_moves(&squares, |n| (1..=n.isqrt()).map(|k| n - k * k).collect());
    let powers =
        ["k = 1\nwhile k <= n:\n yield n - k\n k *= 2", "return [n - (1 << i) for i in range(n.bit_length())]"];
    assert_moves(&powers, |n| (0..7).map(|i| n - (1 << i)).filter(|&left| left >= 0).collect());
    assert_moves(&["while n > 0:\n n //= 3\n yield n"], |n| {
        (0..4).filter(|&i| 3_i64.pow(i) <= n).map(|i| n / 3_i64.pow(i + 1)).collect()
    });
    assert_moves(&["p = 1\nwhile 2 * p <= n:\n p *= 2\nif n: yield n - p"], |n| {
        n.checked_ilog2().map(|i| n - (1 << i)).into_iter().collect()
    });
    assert_moves(&["if n:\n while n % 2 == 0:\n  n //= 2\n yield n - 1"], |n| {
        (n > 0).then(|| (n >> n.trailing_zeros()) - 1).into_iter().collect()
    });
    assert_moves(&["return [n - int(d) for d in str(n) if d != '0']"], |n| {
        [n % 10, n / 10].into_iter().filter(|&d| d > 0).map(|d| n - d).collect()
    });
}

#[test]
fn a_test_that_no_turn_changes_lets_a_loop_run_whole_or_not_at_all() {
    assert_moves(&["m = n\nwhile m > 0 and n % 3:\n m -= 1\n yield m"], |n| (0..n).filter(|_| n % 3 > 0).collect());
    assert_moves(&["m = n\nwhile m > 5 and n % 2:\n m -= 1\nif m < n: yield m"], |n| {
        (n > 5 && n % 2 == 1).then_some(5).into_iter().collect()
    });
}

#[test]
fn a_loop_with_no_closed_end_keeps_its_test() {
    let rules = program("def moves(n):\n k = t = 1\n while t <= n:\n  yield n - t\n  k += 1\n  t += k");
    let form = Form::for_proofs(&rules).unwrap();
    assert_eq!(listed(&form.moves, Values::of([11_i64])), [[1], [5], [8], [10]].map(Vec::from).into());
}

#[test]
fn subtraction_games_are_recognised() {
    let takes =
        |body: &str| one_heap(body).subtraction().map(|game| game.takes.iter().map(|take| take.0).collect::<Vec<_>>());
    for body in [
        "return [n - k for k in (3, 1, 2) if k <= n]",
        "for k in range(1, min(n, 3) + 1):\n yield n - k",
        "yield from range(max(0, n - 3), n)",
        "for k in {1, 2, 3}:\n if n - k >= 0: yield [n - k]",
        "for k in (1, 2, 3):\n if k > n: break\n yield n - k",
        "if n > 0:\n for k in (1, 2, 3): yield max(n - k, 0)",
        "k = 1\nwhile k <= 3 and k <= n:\n yield n - k\n k += 1",
    ] {
        assert_eq!(takes(body), Some(vec![1, 2, 3]), "{body}");
    }
    assert_eq!(takes("return [n - k * k for k in range(1, 30) if k * k <= n]"), Some((1..30).map(|k| k * k).collect()));
    for body in [
        "return [n - k for k in (1, 2) if k < n]",
        "return [n - k for k in (1, 2) if k <= n != 10**15]",
        "if n > 0: yield n - 1\nif n > 10**12: yield n - 3",
        "assert n != 10**9\nif n > 0: yield n - 1",
        "if n % 5: yield n - 1",
        "yield n - 1",
        "yield from range(n)",
    ] {
        assert_eq!(takes(body), None, "{body}");
    }
}

#[test]
fn octal_games_are_recognised() {
    let digits = |body: &str| one_heap(body).octal().map(|game| game.digits);
    let kayles = [
        "for k in (1, 2):\n for a in range(n - k + 1):\n  b = n - k - a\n  if a <= b: yield [x for x in (a, b) if x > 0]",
        "for i in range(n): yield [i, n - i - 1]\nfor i in range(n - 1): yield [i, n - i - 2]",
        "for a in range(n):\n for k in range(1, min(2, n - a) + 1): yield [a, n - a - k]",
        "for t, d in enumerate('0.77'.partition('.')[2], 1):\n d, r = int(d), n - t\n if d & 1 and r == 0: yield []\n if d & 2 and r > 0: yield r\n if d & 4:\n  for p in range(1, r // 2 + 1): yield [p, r - p]",
    ];
    for body in kayles {
        assert_eq!(digits(body), Some(vec![0, 7, 7]), "{body}");
    }
    assert_eq!(
        digits("if n >= 2: yield [n - 1]\nfor k in range(1, (n - 1) // 2 + 1): yield [k, n - 1 - k]"),
        Some(vec![0, 6])
    );
    assert_eq!(digits("for k in range(1, n): yield [k, n - k]"), Some(vec![4]));
    assert_eq!(digits("return [n - k for k in (1, 3) if k < n]"), Some(vec![0, 2, 0, 2]));
    for body in [
        "for k in range(1, (n + 1) // 2): yield [k, n - k]",
        "for i in range(n): yield [i, n - i]",
        "for i in range(2, n - 2): yield [i, n - i - 1]",
        "for i in range(min(n, 10**6)): yield [i, n - i - 1]",
        "for i in range(n + 1): yield [i, n - i - 1]",
        "for i in range(0, n, 2): yield [i, n - i - 1]",
    ] {
        assert_eq!(digits(body), None, "{body}");
    }
}

#[test]
fn rows_are_read() {
    let rules = "from itertools import *\ndef moves(a, b):\n return\ndef positions(size):\n ";
    for (body, expected) in [
        ("return combinations(range(size), 2)", vec![[0, 1], [0, 2], [1, 2]]),
        ("return product(range(2, size + 1), (False, True))", vec![[2, 0], [2, 1], [3, 0], [3, 1]]),
        ("return [(a, b) for a in range(size - 1) for b in range(a + 1)]", vec![[0, 0], [1, 0], [1, 1]]),
    ] {
        let rows = form(&format!("{rules}{body}")).rows.unwrap();
        let mut values = Values::default();
        values.set(rows.size, Int::Small(3));
        assert_eq!(listed(&rows.families, values), expected.into_iter().map(Vec::from).collect(), "{body}");
        assert_eq!(rows.booleans, [false, body.contains("True")]);
    }
}

#[test]
fn only_faults_that_can_happen_are_kept() {
    assert_eq!(one_heap("return [n - d for d in range(1, n // 2 + 1) if n % d == 0]").faults, []);
    let form = one_heap("if n > 3:\n yield 12 // (n - 7)");
    let raises = |n: i64| form.faults.iter().any(|fault| Values::of([n]).cond(&fault.guard) == Some(true));
    assert_eq!((0..20).filter(|&n| raises(n)).collect::<Vec<_>>(), [7]);
}

#[test]
fn what_cannot_be_said_exactly_is_refused_with_its_line() {
    for (text, line) in [
        ("def moves(s):\n for i in range(len(s)):\n  yield s[:i]", 2),
        ("def moves(n):\n x = 1\n for k in range(n):\n  x = x * x % 7\n  yield x", 3),
        ("def moves(n):\n out = []\n for k in range(n):\n  if k // 2 not in out:\n   out.append(k)\n return out", 5),
        ("def moves(n):\n g = (n - k for k in (1, 2))\n n = 5\n return g", 3),
        ("def moves(n):\n g = (n - k for k in (1, 2))\n sum(g)\n return g", 1),
        ("SEEN = []\ndef moves(n):\n SEEN.append(n)\n return SEEN", 3),
        ("T = [1, 2]\nT.insert(0, 3)\ndef moves(n):\n return T", 2),
        ("def moves(n):\n k = 1\n def bump():\n  nonlocal k\n  k += 1\n bump()\n yield n - k", 5),
        ("def moves(n):\n for k in range(n):\n  if n % (k + 2) == 0: return\n yield 0", 2),
        ("def moves(n):\n yield [n] * n", 2),
        ("K = 2\ndef moves(n):\n while K == 2: pass\n if n >= 3: yield n - 3", 3),
        ("def moves(n):\n while n == 500: pass\n if n: yield n - 1", 2),
        ("def moves(n):\n if n: yield n - 1\ndef ending(n):\n while True: pass\n return 1", 4),
        ("from itertools import count\ndef moves(n):\n return (n - k for k in count(1) if k <= n)", 3),
    ] {
        assert_eq!(Form::of(&program(text)).map(|form| form.moves).map_err(|why| why.line), Err(line), "{text}");
    }
}

#[test]
fn a_generator_that_recurses_inside_its_loop_is_refused() {
    let splits = "def splits(left):\n yield left\n for k in range(left + 1):\n  yield from splits(left - k - 1)\n";
    assert!(Form::of(&program(&format!("{splits}def moves(n):\n yield from splits(n - 1)"))).is_err());
}
