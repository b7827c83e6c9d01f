//! Rules that get a fast path only once the rows are known.

use crate::Place;

/// The method that was used. The table, or the error, must be that of the general method.
fn method(rules: &str, size: u32) -> String {
    let place = Place::new();
    place.write("game.py", rules);
    let run = |more: &str| place.run(&format!("table game.py --size {size} --format csv {more}"));
    let (fast, general) = (run("--explain"), run("--method general"));
    assert!(fast.status == general.status && fast.out == general.out, "{rules}{}", fast.err);
    assert!(fast.status == Some(0) || fast.err == general.err, "{rules}{}", fast.err);
    fast.err.strip_prefix("note: solved by: ").unwrap_or("error").to_owned()
}

#[track_caller]
fn is_solved_by(wanted: &str, rules: &str, size: u32) {
    let used = method(rules, size);
    assert!(used.starts_with(wanted) && !used.contains("general"), "{used}{rules}");
}

#[test]
fn piles_may_be_one_tuple() {
    let nim = "def moves(piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield piles[:i] + (left,) + piles[i + 1 :]
";
    let by_list = "def moves(piles):
    for i in range(len(piles)):
        for take in range(1, piles[i] + 1):
            after = list(piles)
            after[i] -= take
            yield tuple(after)
";
    let rows = |rows: &str| {
        format!(
            "from itertools import combinations_with_replacement, product\ndef positions(size):\n    return {rows}\n"
        )
    };
    let cube = rows("product(range(size), repeat=3)");
    is_solved_by("lines", &format!("{cube}{nim}"), 20);
    is_solved_by("lines", &format!("PLAY = 'misere'\n{cube}{by_list}"), 20);
    let sorted = by_list.replace("tuple(after)", "tuple(sorted(after))");
    is_solved_by("lines", &(rows("combinations_with_replacement(range(size), 3)") + &sorted), 20);
    let any_length = rows("(p for count in range(5) for p in product(range(size), repeat=count))");
    assert!(method(&format!("{any_length}{nim}"), 9).starts_with("lines"));
    let wythoff = "def moves(piles, most):
    a, b = piles
    for k in range(1, most + 1):
        for x, y in (a - k, b), (a, b - k), (a - k, b - k):
            if x >= 0 and y >= 0:
                yield (x, y), most
";
    is_solved_by("lines", &(rows("((p, k) for k in (9, 30) for p in product(range(size), repeat=2))") + wythoff), 50);
}

#[test]
fn amounts_may_be_found_by_a_loop() {
    let helpers = "from math import isqrt
def is_prime(k):
    for d in range(2, isqrt(k) + 1):
        if k % d == 0:
            return False
    return k > 1
def digit_sum(k):
    return k % 10 + digit_sum(k // 10) if k else 0
def divisors(k):
    return sum(k % d == 0 for d in range(1, k + 1)) * k // k
def moves(n):
    ";
    for body in [
        "return [n - k for k in range(1, n + 1) if is_prime(k)]",
        "return [m for m in range(n) if is_prime(n - m) or digit_sum(n - m) == 4]",
        "k = 1\n    while k <= n:\n        if divisors(k) % 3 == 0:\n            yield n - k\n        k += 1",
        "return [n - k for k in range(2, n + 1) if all(k % d for d in range(2, k))]",
        "a, b = 1, 2\n    while a <= n:\n        yield n - a\n        a, b = b, a + b",
    ] {
        is_solved_by("fixed offsets", &format!("{helpers}{body}\n"), 400);
    }
    is_solved_by("ranges", &format!("{helpers}return range(n - divisors(n + 1) + 1, n)\n"), 400);
    // Both methods fail alike where a helper does.
    let failing = helpers.replace("return k > 1", "return k > 1 // (k - 331)");
    assert_eq!(method(&format!("{failing}return [n - k for k in range(1, n + 1) if is_prime(k)]\n"), 400), "error");
}

#[test]
fn rows_that_are_solved_while_others_are_listed_get_the_same_values() {
    let place = Place::new();
    let run = |threads: u32| place.run(&format!("table palindrome --size 14 --format csv --threads {threads}")).ok();
    assert!(run(1) == run(3));
}
