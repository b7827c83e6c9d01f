//! Every message is a snapshot, so that a change to one is read by a person.

use mexlab_model::{ErrorKind, Limits};

use crate::{play, tight};

#[test]
fn broken_files() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mistakes")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let message = |path: &std::path::PathBuf| {
        let (name, text) = (path.file_name().unwrap().to_string_lossy(), std::fs::read_to_string(path).unwrap());
        play(&name, &text, &tight()).unwrap_err().to_string()
    };
    insta::assert_snapshot!(paths.iter().map(message).collect::<Vec<_>>().join("\n\n"));
}

fn messages(games: &[&str]) -> String {
    let message = |text: &&str| play("game.py", text, &tight()).expect_err(text).to_string();
    games.iter().map(message).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn refused_python() {
    insta::assert_snapshot!(messages(&[
        "",
        "def moves(n):\n    print(n)",
        "def moves(n):\n    yield int(n ** 0.5)",
        "import math\ndef moves(n):\n    yield int(math.sqrt(n))",
        "def moves(n):\n    yield gcd(n, 6)",
        "from random import randint",
        "def moves(n):\n    best = float('inf')",
        "def moves(n):\n    x = yield n",
        "def moves(n):\n    try:\n        yield n\n    except:\n        pass",
        "class Game:\n    pass",
        "calls = 0\ndef moves(n):\n    global calls\n    calls += 1",
        "def helper(n):\n    return n / 2\ndef moves(n):\n    yield helper(n)",
        "def moves(n):\n    return [].apend(n)",
        "def moves(n):\n    return range(1, 2, 3, 4)",
        "def moves(n):\n    if n = 1:\n        yield 0",
        "def moves(n):\nyield n",
        "def moves(n):\n    yield (n - 1",
        "PLAY = “misere”",
    ]));
}

#[test]
fn broken_rules() {
    insta::assert_snapshot!(messages(&[
        "def moves(n, k=2): pass",
        "def moves(*piles): pass",
        "def moves(score): pass",
        "def moves(): pass",
        "moves = (1, 2)",
        "def moves(n): pass\ndef positions(): pass",
        "def moves(n): pass\ndef positions(size): return size",
        "def moves(a, b): pass\ndef ending(a): return 0",
        "def moves(n): pass\ndef ending(n): pass",
        "def moves(n): pass\nFEATURES = ('gaps',)",
        "def moves(n): return n - 1",
        "def moves(n): yield n, 1",
        "def moves(n): yield",
        "def moves(a, b): yield [a, b]",
        "def moves(s): yield len(s)\ndef positions(size): yield 'ab'",
        "def moves(t): yield (sorted(t),)\ndef positions(size): yield (1,)",
        "def moves(n): pass\ndef positions(size): yield from (1, 'a')",
        "def moves(t): pass\ndef positions(size): yield [1, 2]",
        "PLAY = 'scoring'\ndef moves(a, b): yield a, b",
        "PLAY = 'scoring'\ndef moves(n): yield n",
        "PLAY = 'scoring'\ndef moves(n): yield 1, [0, 0]",
        "def moves(n): yield []\ndef ending(n): return 1",
    ]));
}

#[test]
fn faults_while_running() {
    insta::assert_snapshot!(messages(&[
        "def moves(n):\n    if n > 0:\n        rest = n\n    yield rest",
        "def moves(t):\n    t[0] = 1\ndef positions(size): yield (1,)",
        "def moves(t):\n    yield t[1:] + (t[0])\ndef positions(size): yield (1,)",
        "SEEN = []\ndef moves(n):\n    SEEN.append(n)",
        "COUNT = {'calls': 0}\ndef moves(n):\n    COUNT['calls'] += 1",
        "TAKE = map(int, '13')\ndef moves(n):\n    return [k for k in TAKE]",
        "assert 1 > 2, 'CODE is wrong'",
        "def f(n):\n    yield 1 // n\ndef moves(n):\n    yield from f(n)",
        "def moves(n):\n    while n >= 0:\n        yield n",
        "def moves(n):\n    while True:\n        for k in range(9):\n            n += k % 1",
        "from itertools import count\ndef moves(n):\n    yield max(count())",
        "def moves(n):\n    yield len([0] * 10**9)",
        "def moves(n): pass\ndef positions(size):\n    while size:\n        pass",
        "while True:\n    pass",
        "def moves(n):\n    t = ()\n    for _ in range(999):\n        t = (t,)\n    yield t\ndef positions(size): yield ()",
    ]));
}

#[test]
fn endless_recursion_is_an_error() {
    for text in [
        "def f(n): return f(n) + 1\ndef moves(n): yield f(n)",
        "def moves(n): yield from moves(n)",
        "def moves(n):\n a, b = [], []\n a.append(a); b.append(b)\n yield a == b",
    ] {
        let error = play("game.py", text, &Limits::default()).unwrap_err();
        assert!(
            error.message().starts_with("recursion goes more than 100,000 levels deep, at position n=0"),
            "{error}"
        );
    }
}

#[test]
fn text_past_a_limit_is_refused_before_it_can_overflow_the_stack() {
    let repeated = |before: &str, after: &str| format!("{}n{}", before.repeat(100_000), after.repeat(100_000));
    let shapes = [
        ("n+", ""),
        ("(", ")"),
        ("-", ""),
        ("", "[0]"),
        ("", ".a"),
        ("lambda a,b:", ""),
        ("n if n else ", ""),
        ("not ", ""),
    ];
    let limits = Limits { source_bytes: 1 << 24, ..Limits::default() };
    for (before, after) in shapes {
        let error =
            play("game.py", &format!("def moves(n):\n    yield {}", repeated(before, after)), &limits).unwrap_err();
        assert!(error.message().contains("more than 200 deep") && error.message().contains("line 2"), "{error}");
    }
    let long = play("game.py", &"#".repeat(2 << 20), &Limits::default()).unwrap_err();
    assert_eq!(long.message(), "game.py has 2,097,152 bytes, and the limit is 1,048,576 (--max-source)");
    let wide = format!("def moves(n):\n{}", "    for k in n: yield k[n] + k[1:]\n".repeat(20_000));
    assert_eq!(play("game.py", &wide, &limits).unwrap_err().kind(), ErrorKind::Limit);
    let sum = format!("def moves(n):\n    yield {}0", "n + ".repeat(900));
    assert_eq!(play("game.py", &sum, &Limits { nesting: 1000, ..limits }), Ok(()));
}
