use mexlab_model::Budget;
use mexlab_prove::Verdict;

use crate::{BOX, BUDGET, KAYLES, LASKER, MARK, NIM, Subject, outcome};

/// Each claim with a part of its expected outcome.
fn expect(rules: &str, claims: &[(&str, &str)]) {
    let subject = Subject::new(rules);
    let wrong = claims.iter().map(|(claim, expected)| (claim, expected, outcome(&subject.decide(claim, &[], BUDGET))));
    let is_right = |expected: &str, found: &str| match expected == "proved" || expected.starts_with("refuted at [") {
        true => found.starts_with(expected),
        false => found.contains(expected),
    };
    let wrong: Vec<_> = wrong.filter(|(_, expected, found)| !is_right(expected, found)).collect();
    assert!(wrong.is_empty(), "{rules}\n{wrong:#?}");
}

#[test]
fn binary_laws_in_many_spellings() {
    expect(
        BOX,
        &[
            ("win == (n & (n + 1) != 0)", "proved"),
            ("win != ((n + 1).bit_count() == 1)", "proved"),
            ("win == ('0' in bin(n)[2:])", "proved"),
            ("win == (n + 1 != 1 << n.bit_length())", "proved"),
            ("win == all(n != 2**k - 1 for k in range(1, n.bit_length() + 1))", "proved"),
            ("sg(2 * n) == n and sg(2 * n + 1) == sg(n)", "proved"),
            ("sg == n // ((n + 1) & -(n + 1)) // 2", "proved"),
            ("def claim(n, sg):\n while n % 2: n //= 2\n return sg == n // 2", "proved"),
            ("sg(2 * n) == n % 10**12", "do not settle"),
            ("(sg == 0) == (n & (n + 1) == 0)", "proved"),
            ("def claim(n, win):\n while n % 2: n //= 2\n return win == (n > 0)", "proved"),
            (
                "def ones(n):\n return n == 0 or (n % 2 == 1 and ones(n // 2))\ndef claim(n, win):\n return win != ones(n)",
                "proved",
            ),
            ("win == (n & (n + 1) != 0 or n % 223 == 222)", "proved"),
            ("win == (n & (n + 1) != 0 or n % 223 == 0)", "refuted at [137438953471]"),
            ("win == (n & (n + 1) != 0 or n == 2**70 - 1)", "refuted at [1180591620717411303423]"),
            ("win == (n & (n + 1) != 0 or n % 2305843009213693951 == 0)", "refuted at [2305843009213693951]"),
            ("win == all(n != 2**k - 1 for k in range(60))", "refuted at [1152921504606846975]"),
        ],
    );
    expect(
        MARK,
        &[
            ("win == ((n & -n).bit_length() % 2 == 1)", "proved"),
            ("sg == (0 if (n & -n).bit_length() % 2 == 0 else 2 - bin(n).count('1') % 2)", "proved"),
        ],
    );
    expect(
        NIM,
        &[("sg == a ^ b ^ c", "proved"), ("win == ((a ^ b ^ c) % 2**40 != 0)", "refuted at [0, 0, 1099511627776]")],
    );
    expect(&format!("PLAY = 'misere'\n{NIM}"), &[("win == ((a ^ b ^ c != 0) == (max(a, b, c) > 1))", "proved")]);
}

#[test]
fn wythoff_and_its_kin() {
    let wythoff =
        "def moves(a, b):\n for k in range(1, a + 1): yield a - k, b\n for k in range(1, b + 1): yield a, b - k\n";
    expect(
        &format!("{wythoff} for k in range(1, min(a, b) + 1): yield a - k, b - k"),
        &[
            ("win == (min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2)", "proved"),
            (
                "win == (min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2 or a % 1000 == 0 and a > 10**6)",
                "refuted",
            ),
            ("a > b or win == (b != (3 * (b - a) + isqrt(5 * (b - a) * (b - a))) // 2)", "induction"),
            (
                "win == (min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2 or a > 10**9)",
                "refuted at [1000000001, 618033989]",
            ),
        ],
    );
    expect(
        &format!(
            "{wythoff} for x in range(1, a + 1):\n  for y in range(max(1, x - 1), min(b, x + 1) + 1): yield a - x, b - y"
        ),
        &[("win == ((a - b) % 2 == 1 or min(a, b) != isqrt(2 * ((a - b) // 2) ** 2))", "proved")],
    );
}

#[test]
fn grundy_values_with_splits_and_exceptions() {
    expect(
        LASKER,
        &[
            ("n == 0 or sg == n + (-1, 0, 0, 1)[n % 4]", "proved"),
            ("n < 100 or sg == n + (-1, 0, 0, 1)[n % 4]", "proved"),
            ("sg == n + (-1, 0, 0, 1)[n % 4]", "refuted at [0]"),
            ("win == (n > 0)", "a law for sg"),
        ],
    );
    let chomp = "def moves(b, t):\n for c in range(1, b): yield c, min(t, c)\n for c in range(t): yield b, c\n\
        def positions(size):\n return [(b, t) for b in range(1, size + 1) for t in range(b + 1)]";
    expect(
        chomp,
        &[
            ("win == (b != t + 1)", "proved"),
            (
                "sg == ((2 * b + t - 1) // 2 if (b - t) % 2 == 0 else min((2 * b - t - 2) // 2, 3 * (b - t - 1) // 2))",
                "proved",
            ),
        ],
    );
    expect(
        "def moves(n):\n return [n - d for d in range(1, n // 2 + 1) if n % d == 0]\ndef positions(size):\n return range(1, size + 1)",
        &[("win == (n % 2 == 0)", "proved"), ("sg == (n & -n).bit_length() - 1", "proved")],
    );
}

#[test]
fn loops_over_powers_and_digits() {
    expect("def moves(n):\n k = 1\n while k <= n:\n  yield n - k\n  k *= 2", &[("sg == n % 3", "proved")]);
    expect(
        "def moves(n):\n k = 1\n while k <= n:\n  yield n - k\n  k *= 4",
        &[("win == (n % 5 not in (0, 2))", "proved")],
    );
    expect("def moves(n):\n return [n - 3**i for i in range(n) if 3**i <= n]", &[("win == (n % 2 == 1)", "`3 ** k")]);
    expect("def moves(n):\n k = 1\n while k <= n:\n  yield n - k\n  k *= 3", &[("win == (n % 2 == 1)", "proved")]);
    expect(
        "def moves(n):\n for i in range(n.bit_length()):\n  if n >> i & 1: yield n ^ (1 << i)",
        &[("sg == n.bit_count() % 2", "proved")],
    );
    expect("def moves(n):\n return [n - int(d) for d in str(n) if d != '0']", &[("win == (n % 10 != 0)", "proved")]);
}

#[test]
fn periodic_games() {
    expect(
        KAYLES,
        &[
            ("n < 71 or sg(n + 12) == sg(n)", "proved"),
            ("n < 10**12 or sg(n + 12) == sg(n) or n == 10**20", "proved"),
            ("n < 71 or n > 10**12 and n < 10**13 or sg(n + 12 + (n > 10**9 + 3)) == sg(n)", "refuted at [1000000004]"),
            ("n < 70 or sg(n + 12) == sg(n)", "refuted at [70]"),
            ("win == (n > 0) and sg <= 8", "proved"),
            ("n < 10**15 or sg != 8", "refuted at [1000000000000005]"),
            ("sg(n - 1) >= -5 and sg(n - 1) < 9", "from n=0"),
        ],
    );
    expect(
        "def moves(n):\n return [n - k for k in (2, 4, 7) if k <= n]",
        &[("n < 8 or sg == (0, 2, 1)[n % 3]", "proved")],
    );
    expect("PLAY = 'misere'\ndef moves(n):\n return range(max(n - 3, 0), n)", &[("win == (n % 4 != 1)", "proved")]);
}

#[test]
fn rules_that_change_far_out() {
    expect(
        "def moves(n):\n yield from range(max(n - 2, 0), n)\n if n > 10**12: yield n - 3",
        &[("n > 10**12 or win == (n % 3 != 0)", "proved"), ("win == (n % 3 != 0)", "refuted at [1000000000002]")],
    );
    expect(
        "def moves(n):\n if n > 10**9 + 1: yield n ^ 1\n elif n > 0: yield n - 1",
        &[
            ("win == (n % 2 == 1)", "refuted at [1000000003]"),
            ("win == (n % 2 == 1 and n < 10**9 + 2)", "proved"),
            ("sg == n % 2", "ends"),
        ],
    );
    expect(
        "def moves(n):\n if n > 0: yield n - 1 + 0 // (n - 10**10)",
        &[("win == (n % 2 == 1)", "a division by zero on line 2")],
    );
    expect(
        "def moves(n):\n k = 0\n while k != n - 10**10 * (n > 10**9): k += 1\n if n > 0: yield n - 1",
        &[("win == (n % 2 == 1)", "never ends")],
    );
}

#[test]
fn scores_endings_booleans_and_other_orders() {
    expect(
        "PLAY = 'scoring'\ndef moves(a, b):\n if a: yield a, (0, b)\n if b: yield b, (a, 0)",
        &[("score == abs(a - b)", "proved"), ("score == abs(a - b) % 10**6", "refuted at [0, 1000000]")],
    );
    expect(
        "def moves(n):\n if n > 0: return [n - 1, n - 2]\ndef ending(n):\n return -n",
        &[("draw and not win", "proved")],
    );
    expect("def moves(n):\n if n > 0: return [n - 1, n - 2]", &[("win == (n % 3 != 0)", "proved")]);
    let passing = "def moves(n, may_pass):\n if n: yield n - 1, may_pass\n if may_pass: yield n, False\n\
        def positions(size):\n return [(n, p) for n in range(size) for p in (False, True)]";
    expect(
        passing,
        &[
            ("win == (n % 2 != may_pass)", "proved"),
            ("win == (n % 2 != may_pass) and n < 10**7", "refuted at [10000000, False]"),
        ],
    );
    expect(
        "def moves(x, goal):\n for k in (1, 2):\n  if x + k <= goal: yield x + k, goal",
        &[("win == (x < goal and (goal - x) % 3 != 0)", "proved")],
    );
    expect(
        "def moves(a, b):\n for k in range(1, a + 1): yield a - k, b + 2 * k\n for k in range(1, b + 1): yield a, b - k",
        &[("win == (b != 0)", "proved")],
    );
    let knight = "def moves(r, c):\n if (r, c) == (1, 1): return []\n return [(r - x, c - y) for x, y in ((1, 2), (2, 1)) if r > x and c > y] or [(r, c)]\n\
        def positions(size):\n return [(r, c) for r in range(2, size) for c in range(2, size)]";
    expect(
        knight,
        &[(
            "win == (abs(r - c) == 1 and min(r, c) % 3 == 2) and draw == (not win and not (r == c and r % 3 == 1))",
            "proved",
        )],
    );
}

#[test]
fn what_is_out_of_reach_says_why() {
    expect(
        "def moves(s):\n if s: yield s[1:]\ndef positions(size):\n yield 'a' * size",
        &[("win == (len(s) % 2 == 1)", "proved"), ("win == (s.replace('aa', '') == 'a')", "`s.replace('aa', '')`")],
    );
    expect(
        "def moves(n):\n return [n - k * k for k in range(1, n + 1) if k * k <= n]",
        &[("win or n % 5 != 1 or n < 10**9", "line 2")],
    );
    expect(BOX, &[("win == (n & (n + 1) != 0) and (1, 1)[n // 10**9] == 1", "an index out of range")]);
    let verdict = Subject::new(NIM).decide("sg == a ^ b ^ c", &[], Budget { work: 10_000, ..BUDGET });
    assert!(outcome(&verdict).contains("ran out"));
}

#[test]
fn the_argument_can_be_followed() {
    let Verdict::Proved(proof) = Subject::new(BOX).decide("win == (n & (n + 1) != 0)", &[], BUDGET) else { panic!() };
    assert_eq!(proof.method(), "induction, decided by automata in base 2");
    assert_eq!(proof.argument()[0], "Play ends: each move lowers n, and that is bounded below.");
    let Verdict::Refuted { results, .. } =
        Subject::new(MARK).decide("win == ((n & -n).bit_length() % 2 == 1 or n == 4**20 * 2)", &[], BUDGET)
    else {
        panic!()
    };
    assert_eq!(results, [("sg".into(), 0.into()), ("win".into(), false.into())]);
}

#[test]
fn tuples_of_a_fixed_length() {
    let nim = "from itertools import product\ndef moves(piles):\n for i, pile in enumerate(piles):\n  \
        for left in range(pile): yield piles[:i] + (left,) + piles[i + 1:]\n\
        def positions(size):\n return product(range(size), repeat=3)";
    expect(
        nim,
        &[
            ("sg == piles[0] ^ piles[1] ^ piles[2] == sg(piles[::-1])", "proved"),
            ("sg == (piles[0] ^ piles[1] ^ piles[2]) % 2**30", "refuted at [(0, 0, 1073741824)]"),
        ],
    );
    expect(
        &nim.replace("(left,)", "(left,) * (left > 0)"),
        &[("win == (piles[0] ^ piles[1] != piles[2])", "positions such as piles=(0, 1)")],
    );
}

#[test]
fn a_parameter_that_the_claim_fixes_is_a_constant() {
    expect(
        "def moves(n, k):\n for take in range(1, min(n, k) + 1): yield n - take, k",
        &[("k != 6 or sg == n % (k + 1)", "proved")],
    );
}
