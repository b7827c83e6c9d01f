use serde_json::Value;

use crate::{Place, run};

/// What CPython prints for these calls after running the law's source.
pub fn python(law: &Value, calls: &str) -> String {
    let place = Place::new();
    place.write("law.py", &format!("{}\nprint({calls})\n", law["python"].as_str().unwrap()));
    place.shell("python3 law.py").ok().trim().to_owned()
}

#[test]
fn the_box_games_laws_are_found_and_the_losing_positions_proved() {
    let laws = &run("discover box --time 60 --json").json(0)["laws"];
    assert_eq!(python(&laws[0], "law(10**18), law(5 * 2**50 - 1)"), "500000000000000000 2");
    assert_eq!((&laws[1]["text"], &laws[1]["status"]), (&"lose iff n = 2^i - 1".into(), &"proved".into()));
    let law = &run("discover box-two-boxes --target win --time 60 --json").json(0)["laws"][0];
    assert_eq!(python(law, "law(2**40 - 1, 77), law(2**40 - 1, 2**40)"), "False True");
}

#[test]
fn the_palindrome_games_law_is_invented() {
    let law = &run("discover palindrome --target score --time 30 --json").json(0)["laws"][0];
    assert!(law["text"].as_str().unwrap().contains("mirrored pairs of s differ"), "{law}");
    assert!(law["unseen_rows"].as_u64() > law["fitted_rows"].as_u64());
    let calls = "*(law(s, False) for s in ('0' * 50 + '1' * 50, '0' * 100, '0' * 101, '0' * 51 + '1' * 50))";
    assert_eq!(python(law, calls), "50 -2 1 49");
}

#[test]
fn a_long_period_is_proved() {
    let law = &run("discover octal:0.16 --target sg --time 60 --json").json(0)["laws"][0];
    assert_eq!(
        (&law["status"], &law["period"], &law["preperiod"]),
        (&"proved".into(), &149_459.into(), &105_351.into())
    );
    assert!(law["text"].as_str().unwrap().len() < 600);
}

#[test]
fn a_game_with_no_law_gets_none() {
    let found = run("discover grundy --target sg --time 2").exits(1).out;
    assert!(found.contains("No law for sg") && found.contains("Tried:"), "{found}");
}

#[test]
fn a_law_that_fails_beyond_every_table_is_not_offered() {
    let place = Place::new();
    place.write(
        "late.py",
        "def moves(n):\n    for k in (1, 2, 3 if n > 10**12 else 1):\n        if k <= n:\n            yield n - k\n",
    );
    let law = &place.run("discover late.py --target win --time 20 --json").json(1)["laws"][0];
    assert_eq!(law["status"], "none");
}

#[test]
fn a_piped_sequence_is_mined() {
    let script = "python3 -c 'for n in range(40): print(n, n * (n + 1) // 2)' | mexlab discover - --json";
    assert_eq!(
        python(&Place::new().shell(script).json(0)["laws"][0], "law(10**18)"),
        "500000000000000000500000000000000000"
    );
}

#[test]
fn a_law_that_uses_a_hint_is_self_contained() {
    let place = Place::new();
    let rules = "SALT = 77\n\ndef scramble(n):\n    return (n * n * n + SALT * n) % 1009 % 7\n\nFEATURES = (scramble,)\n\
        PLAY = 'scoring'\n\ndef moves(n):\n    return []\n\ndef ending(n):\n    return 2 * scramble(n) + 1\n";
    let law = &place.write("g.py", rules).run("discover g.py --target score --json").json(0)["laws"][0];
    assert!(law["text"].as_str().unwrap().contains("scramble"), "{law}");
    assert_eq!(python(law, "law(10**15) == 2 * ((10**45 + 77 * 10**15) % 1009 % 7) + 1"), "True");
    let exported = place.shell("mexlab export g.py --lang python --main > e.py && echo 5 | python3 e.py").ok();
    assert_eq!(exported.trim(), (2 * ((125 + 77 * 5) % 7) + 1).to_string());
}

#[test]
fn a_column_made_from_a_result_can_be_the_target_but_no_hint() {
    let law = &run("discover lasker-nim --column 'shift=sg - n' --target shift --json").json(0)["laws"][0];
    assert_eq!(python(law, "law(10**9), law(10**9 + 3)"), "-1 1");
    run("discover grundy --column 'copy=sg' --target sg --time 1").exits(1);
}

#[test]
fn a_report_has_every_file_and_repeats_exactly() {
    let place = Place::new();
    for folder in ["a", "b"] {
        place.run(&format!("report box --size 200 --claim 'win == (n % 2 == 0)' --time 60 --out {folder}")).ok();
    }
    let names = place.shell("diff -r a b && ls a").ok();
    assert!(
        [".png", ".svg", "table.csv", "README.md", "index.html"].iter().all(|name| names.contains(name)),
        "{names}"
    );
    let page = place.read("a/index.html");
    assert!(page.contains("Proved for every row of every size") && page.contains("Refuted on"));
    assert_eq!(place.read("a/table.csv").lines().count(), 201);
}

#[test]
fn a_beatty_pair_is_proved_and_printed_with_its_absolute_value() {
    let rules = "def moves(a, b):\n for k in range(1, a + 1): yield a - k, b\n for k in range(1, b + 1): yield a, b - k\n \
        for k in range(1, a + 1):\n  for j in range(max(1, k - 1), min(b, k + 1) + 1): yield a - k, b - j\n";
    let law = &Place::new().write("g.py", rules).run("discover g.py --target win --time 60 --json").json(0)["laws"][0];
    assert!(law["status"] == "proved" && law["text"].as_str().unwrap().contains("|a - b|"), "{law}");
    assert_eq!(python(law, "law(1414, 3414), law(3414, 1414), law(1415, 3415)"), "False False True");
}

#[test]
fn a_table_with_too_many_inputs_is_refused() {
    let (place, names) = (Place::new(), Vec::from_iter((0..=101).map(|column| format!("c{column}"))));
    let row = |row: usize| Vec::from_iter((1..=102).map(|column| (row * column).to_string())).join(",");
    place.write("w.csv", &[names.join(","), row(1), row(2), row(3)].join("\n"));
    place.run(&format!("discover w.csv --inputs {}", names[..101].join(","))).refuses("101 inputs");
}
