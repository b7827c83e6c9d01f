//! Each fast path against the general method, on random games.

use fastrand::Rng;
use mexlab_model::{Budget, Column, Evidence};
use mexlab_tablegen::Method;

use crate::rules;
use crate::toy::{AMPLE, on_threads};

/// Gives the method that was used, or nothing if both methods gave the same error.
fn compare(rules: &str, size: u64) -> String {
    let [fast, general] = [Method::Auto, Method::General].map(|method| rules::solver(rules, method));
    let (solved, expected) = match (on_threads(2, || fast.solve(size)), general.solve(size)) {
        (Ok(solved), Ok(expected)) => (solved, expected.table(0..usize::MAX)),
        (solved, expected) => {
            assert_eq!(solved.err(), expected.err(), "{rules}");
            return String::new();
        }
    };
    assert!(solved.table(0..usize::MAX) == expected, "{}:\n{rules}", solved.method());
    // Growth resumes from smaller boxes.
    let grown = fast.table(Budget { rows: expected.len(), ..AMPLE }).unwrap();
    for row in 0..grown.len() {
        let outcome = general.outcome(&[grown.position(row)], AMPLE).unwrap();
        let agrees = |column: &Column| outcome.column(&column.name).is_none_or(|value| value == column.data.get(row));
        assert!(grown.results().all(agrees), "grown, row {row}:\n{rules}");
    }
    solved.method()
}

/// Compares random games, at least `least` of which must be solved by the named method alone.
fn compare_many(method: &str, games: u64, least: usize, game: impl Fn(&mut Rng) -> (String, u64)) {
    let used = (0..games).map(|seed| game(&mut Rng::with_seed(seed))).map(|(rules, size)| compare(&rules, size));
    let fast = used.filter(|used| used.starts_with(method) && !used.contains("general")).count();
    assert!(fast >= least, "{method} solved only {fast} of {games}");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A game under a random convention. `family` gives the lines before a `yield`, and the position that it yields.
fn game(rng: &mut Rng, parameters: &str, mut family: impl FnMut(&mut Rng) -> (Vec<String>, String)) -> String {
    let play = pick(rng, &["normal", "normal", "misere", "scoring"]);
    let mut rules = format!("from math import isqrt\nPLAY = '{play}'\ndef moves({parameters}):\n");
    for _ in 0..rng.usize(1..4) {
        let (heads, target) = family(rng);
        for (depth, head) in heads.iter().enumerate() {
            rules += &format!("{}{head}:\n", "    ".repeat(depth + 1));
        }
        let gains = ["1", "k", "-2 * k + 7", "k * 100000", "k % 2"];
        let gain = if play == "scoring" { format!("{}, ", pick(rng, &gains)) } else { String::new() };
        rules += &format!("{}yield {gain}({target})\n", "    ".repeat(heads.len() + 1));
    }
    if rng.u8(..4) == 0 {
        rules += &format!("def ending({parameters}):\n    return {} % 3 - 1\n", &parameters[..1]);
    }
    rules
}

#[test]
fn ranges_agree() {
    compare_many("ranges", 90, 65, |rng| {
        let family = |rng: &mut Rng| {
            let low = pick(rng, &["1", "1", "2", "n // 3 + 1", "n % 4 + 1", "max(1, n - 50)", "c"]);
            let high = pick(rng, &["n", "n // 2", "2 * n // 3", "min(n, 70)", "isqrt(n)", "n & -n", "n % 97", "n - c"]);
            let step = pick(rng, &["", "", "", ", 2", ", 3"]);
            let guard =
                pick(rng, &["True", "True", "n % 3", "k != 7", "k % 4 != 2", "3 * k < n or k > n - 9", "n > 99"]);
            let heads = vec![format!("for k in range({low}, {high} + 1{step})"), format!("if {guard}")];
            (heads, format!("{}, c", pick(rng, &["n - k", "n - k", "k - 1", "(n - k) // 2", "max(0, n - 2 * k)"])))
        };
        let rows = "def positions(size):\n    return [(n, c) for c in (1, 3) for n in range(1, size)]\n";
        (game(rng, "n, c", family) + rows, 500)
    });
}

#[test]
fn lines_agree() {
    compare_many("lines", 90, 55, |rng| {
        let has_third = rng.bool();
        let family = |rng: &mut Rng| {
            let [da, db, dc] = [rng.i64(0..3), rng.i64(0..3), rng.i64(0..2) * i64::from(has_third)];
            let db = if da > 0 && rng.u8(..6) == 0 { -1 } else { db.max(i64::from(da + dc == 0)) };
            let high = pick(rng, &["a + b + c", "a + b + c", "(a + b) // 2", "9", "b % 5 + a"]);
            let shift = rng.i64(0..2) * rng.i64(0..2);
            let guard = format!("if {da} * k + {shift} <= a and {db} * k <= b and {dc} * k <= c");
            let (a, b) = (format!("a - {da} * k - {shift}"), format!("b - {db} * k"));
            (vec![format!("for k in range(1, {high} + 1)"), guard], format!("{a}, c - {dc} * k, {b}"))
        };
        (game(rng, "a, c, b", family), 17)
    });
}

#[test]
fn offsets_agree() {
    compare_many("fixed offsets", 60, 40, |rng| {
        let family = |rng: &mut Rng| {
            let take =
                pick(rng, &["k * k", "k * k + 1", "k * (k + 1) // 2", "k ** 3", "k * k % 700 + 1", "k * k % 7 + 1"]);
            let high = pick(rng, &["isqrt(n)", "isqrt(n // 2)", "3", "90", "min(n, 200)"]);
            let guard = pick(rng, &["n", "n", "n - 2", "n // 2", "n and k & 5 != 1"]);
            (vec![format!("for k in range(1, {high} + 1)"), format!("if {take} <= {guard}")], format!("n - ({take})"))
        };
        (game(rng, "n", family), 14_000)
    });
    let many_nimbers =
        "def moves(n):\n    for k in range(1, n + 1):\n        if k * k % 1009 != 4:\n            yield n - k\n";
    assert!(compare(many_nimbers, 1500).starts_with("fixed offsets"));
    compare(many_nimbers, 5000);
    // Enough far amounts to be shared among threads, with over 32 nimbers.
    let squares = "def moves(n):\n    return [n - k * k for k in range(1, 400) if k * k <= n]\n";
    assert!(compare(squares, 40_000).starts_with("fixed offsets"));
}

#[test]
fn splits_agree() {
    compare_many("splits", 16, 16, |rng| {
        let mut rules = "def moves(n):\n".to_owned();
        for _ in 0..rng.usize(1..3) {
            let (take, low) = (rng.u8(..4), pick(rng, &["1", "1", "2", "5", "n // 4 + 1", "n % 3 + 1"]));
            let high = pick(rng, &["rest // 2 + 1", "(rest + 1) // 2", "rest", "rest // 3", "rest - 2"]);
            let step = pick(rng, &["", "", "", ", 2"]);
            let guard = pick(rng, &["True", "True", "2 * k != rest", "abs(rest - 2 * k) > 2", "n % 5", "k % 2"]);
            rules += &format!("    rest = n - {take}\n    for k in range({low}, {high}{step}):\n");
            rules += &format!("        if {guard}:\n            yield [k, rest - k]\n");
        }
        rules +=
            pick(rng, &["", "    if n > 1:\n        yield n - 1\n", "    if n:\n        yield [n // 2, n // 3]\n"]);
        (rules + "def positions(size):\n    return range(1, size)\n", 12_000)
    });
}

#[test]
fn splits_beside_ranges_agree() {
    compare_many("ranges", 40, 36, |rng| {
        let left = pick(rng, &["n", "n", "n // 2, n", "n // 3", "n % 2, n, 2", "n - 3", "n // 9"]);
        let mut rules = format!("def moves(n):\n    yield from range({left})\n");
        for _ in 0..rng.usize(1..3) {
            let (take, low) = (rng.u8(..3), pick(rng, &["1", "1", "2", "n // 4 + 1"]));
            let high = pick(rng, &["rest // 2 + 1", "(rest + 1) // 2", "rest", "rest // 3", "min(rest, 40)"]);
            let (step, parts) = (pick(rng, &["", "", ", 2", ", 3"]), pick(rng, &["k, rest - k", "rest - k, k"]));
            rules +=
                &format!("    rest = n - {take}\n    for k in range({low}, {high}{step}):\n        yield [{parts}]\n");
        }
        (rules, 1200)
    });
}

/// Officers has sparse values, and from some 20,000 heaps on enough of them to be sampled. Treblecross has not.
#[test]
fn large_splitting_games_agree() {
    let officers =
        |parts: &str| format!("def moves(n):\n    if n > 1: yield n - 1\n    for k in {parts}: yield [k, n - 1 - k]\n");
    let by_parity = "[*range(1, n - 1, 2), *range(2, n - 1, 2)]";
    for rules in [officers("range(1, n // 2)"), officers(by_parity), rules::octal("4.006")] {
        compare_many("splits", 1, 1, |_| (rules.clone(), 30_000));
    }
}

#[test]
fn octal_games_agree() {
    let code = |rng: &mut Rng| format!("{}.{}{}{}", 4 * rng.u8(..2), rng.u8(..8), rng.u8(4..8), rng.u8(..8));
    compare_many("splits", 8, 8, |rng| (rules::octal(&code(rng)), 12_000));
    compare_many("splits", 1, 1, |_| (rules::octal("0.6"), 25_000));
}

#[test]
fn other_spellings_get_the_same_method() {
    let halves = [
        "yield from range((n + 1) // 2, n)",
        "return [n - k for k in range(1, n + 1) if 2 * k <= n]",
        "k = 1\n    while k + k <= n:\n        yield n - k\n        k += 1",
        "for m in reversed(range(n)):\n        if 2 * m < n:\n            break\n        yield m",
    ];
    let squares = [
        "k = 1\n    while k * k <= n:\n        yield n - k * k\n        k += 1",
        "return (n - k ** 2 for k in range(1, isqrt(n) + 1))",
        "return [m for m in range(n) if isqrt(n - m) ** 2 == n - m]",
        "for k in range(isqrt(n), 0, -1):\n        yield n - k * k",
        "k = 1\n    while n > 3 and k * k <= n:\n        yield n - k * k\n        k += 1",
        "k = 1\n    while k <= n:\n        yield n - k\n        k *= 2",
        "k = 1\n    while k <= n:\n        yield n - k\n        k *= 3",
        "k = 1\n    while k * (k + 1) // 2 <= n:\n        yield n - k * (k + 1) // 2\n        k += 1",
    ];
    let splits = [
        "for k in range(1, n):\n        if k != n - k:\n            yield [k, n - k]",
        "for t in range(1, 3):\n        for a in range(n - t + 1):\n            yield [x for x in (a, n - t - a) if x]",
    ];
    for (method, bodies) in [("ranges", &halves[..]), ("fixed offsets", &squares), ("splits", &splits)] {
        for body in bodies {
            let used = compare(&format!("from math import isqrt\ndef moves(n):\n    {body}\n"), 300);
            assert!(used.starts_with(method), "{used}:\n{body}");
        }
    }
    let upwards = "def moves(n, top):\n    return [(m, top) for m in range(n + 1, min(top, 2 * n) + 1)]\n";
    assert!(compare(upwards, 60).starts_with("ranges"));
}

#[test]
fn lines_may_be_walked_in_a_list_of_directions() {
    for walk in [
        "x, y = a - dx, b - dy\n        while x >= 0 and y >= 0:\n            yield x, y\n            x, y = x - dx, y - dy",
        "x, y = a, b\n        while min(x - dx, y - dy) >= 0:\n            x, y = x - dx, y - dy\n            yield x, y",
        "for k in range(1, a + b + 1):\n            if a < k * dx or b < k * dy: break\n            yield a - k * dx, b - k * dy",
    ] {
        let rules = format!("def moves(a, b):\n    for dx, dy in (1, 0), (0, 1), (1, 1), (2, 1):\n        {walk}\n");
        let used = compare(&rules, 30);
        assert!(used.starts_with("lines") && !used.contains("general"), "{used}:\n{walk}");
    }
}

#[test]
fn amounts_may_come_from_a_table_that_the_top_level_works_out() {
    let sieve = "IS_PRIME = [False, False] + [True] * 30_000
for p in range(2, len(IS_PRIME)):
    for multiple in range(p * p, len(IS_PRIME), p):
        IS_PRIME[multiple] = False
PRIMES = [p for p, is_prime in enumerate(IS_PRIME) if is_prime]
AS_SET, SHUFFLED, COUNT = set(PRIMES), tuple(sorted(PRIMES, key=lambda p: p // 50 + p % 3)), len(PRIMES)
def moves(n):
";
    for body in [
        "for p in PRIMES:\n        if p > n: break\n        yield n - p",
        "for p in SHUFFLED:\n        if p > n: return\n        yield n - p",
        "return [n - p for p in AS_SET if p <= n]",
        "return [n - k for k in range(n + 1) if IS_PRIME[k]]",
        "return [m for m in range(n) if n - m in AS_SET]",
        "i = 0\n    while i < COUNT and PRIMES[i] <= n:\n        yield n - PRIMES[i]\n        i += 1",
    ] {
        let used = compare(&format!("{sieve}    {body}\n"), 700);
        assert!(used.starts_with("fixed offsets") && !used.contains("general"), "{used}:\n{body}");
    }
    // Both methods fail alike at the end of the table.
    assert_eq!(compare(&format!("{sieve}    return [n - k for k in range(1, n) if IS_PRIME[100 * k]]\n"), 700), "");
}

#[test]
fn errors_and_cycles_come_from_the_rules_as_without_a_fast_path() {
    let ranges = "for k in range(1, n // 2 + 1):\n        yield n - k";
    let offsets = "for k in range(1, isqrt(n) + 1):\n        yield n - k * k";
    let splits = "for k in range(1, n // 2):\n        yield [k, n - k]";
    for moves in [ranges, offsets, splits] {
        let with =
            |extra: &str| compare(&format!("from math import isqrt\ndef moves(n):\n    {moves}\n    {extra}\n"), 300);
        assert_eq!(with("assert n != 211"), "");
        assert_eq!(with("unused = 1 // (n - 250)"), "");
        // With a cycle, a splitting game is searched as whole sums, which are too many here.
        assert!(moves == splits || with("if n == 133:\n        yield n").contains("retrograde"));
        // Of the three, only `isqrt` fails below 0.
        assert_eq!(with("if n == 29:\n        yield -5").is_empty(), moves == offsets);
    }
}

#[test]
fn moving_stones_between_piles_is_solved_in_layers_with_the_same_values() {
    let rules = "def moves(a, b):
    yield from ((a - k, b + k // 2) for k in range(1, a + 1) if b + k // 2 <= 90)
    yield from ((a + k // 2, b - k) for k in range(1, b + 1) if a + k // 2 <= 90)
";
    // Questions are answered by a plain search, in no order.
    let (table, asked) = (rules::solver(rules, Method::General).solve(90), rules::solver(rules, Method::General));
    let table = table.unwrap().table(0..usize::MAX);
    for row in 0..table.len() {
        let outcome = asked.outcome(&[table.position(row)], AMPLE).unwrap();
        assert_eq!(outcome.sg, table.column("sg").unwrap().data.get_i64(row));
    }
}

#[test]
fn a_question_beyond_the_table_extends_the_fast_path() {
    let solver = rules::solver("def moves(n):\n    yield from range((n + 1) // 2, n)\n", Method::Auto);
    solver.solve(100).unwrap();
    let budget = Budget { work: 100_000_000, ..AMPLE };
    assert_eq!(solver.probe("sg", &[1_000_000.into()], budget), Some(500_000.into()));
    assert_eq!(solver.probe("sg", &[1_000_000_000.into()], Budget { work: 1000, ..AMPLE }), None);
}
