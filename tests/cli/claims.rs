use serde_json::json;

use crate::{Place, in_project, run};

#[test]
fn forgetting_the_00_case_is_refuted_at_000() {
    let claim = r#"len(s) % 2 == 0 or s[len(s) // 2] == "1" or score == sum(s[i] != s[-1 - i] for i in range(len(s) // 2)) - 1"#;
    let found = &run(&format!("check palindrome '{claim}' --json")).json(1)["counterexample"];
    assert_eq!((&found["s"], &found["just_reversed"], &found["score"]), (&json!("000"), &json!(false), &json!(1)));
}

#[test]
fn the_counterexample_is_the_first_at_the_smallest_size() {
    // In the order of a large table (0, 38) comes first, but size 37 does not have it.
    for size in ["", "--size 200"] {
        let claim = "(a, b) not in ((0, 38), (37, 37), (37, 2))";
        let found = &run(&format!("check wythoff '{claim}' {size} --json")).json(1)["counterexample"];
        assert_eq!((&found["a"], &found["b"]), (&json!(37), &json!(2)));
    }
}

#[test]
fn claims_may_recur_and_have_no_bound() {
    let check = |claim: &str| run(&format!("check box '{claim}' --size 500 --json")).json(0);
    assert_eq!(
        check("sg(2 * n) == n and sg(2 * n + 1) == sg(n)"),
        json!({ "status": "holds", "rows": 500, "skipped_rows": 0 })
    );
    assert_eq!(check("2 ** n > n")["status"], "holds");
    run("check box '1 // (n - 7) < 5'").refuses("n=7");
    run("check box 'sg(n, 1) == 0'").refuses("sg");
    run("check box 'n > 0' --where 'n < 0' --time 0.5").refuses("no row");
}

#[test]
fn a_table_skips_rows_whose_calls_leave_it() {
    let place = Place::new();
    place.write("f.csv", "n,f\n0,0\n1,1\n2,1\n3,2\n4,3\n5,5\n");
    let checked = place.run("check f.csv 'f == f(n - 1) + f(n - 2)' --json").json(0);
    assert_eq!(checked, json!({ "status": "holds", "rows": 4, "skipped_rows": 2 }));
}

#[test]
fn the_known_formulas_hold() {
    for entry in std::fs::read_dir(in_project("conjectures")).unwrap() {
        let path = entry.unwrap().path();
        let (game, claim) = (path.file_stem().unwrap().display(), path.display());
        let checked = run(&format!("check {game} '{claim}' --time 1 --json")).json(0);
        assert!(checked["rows"].as_u64().unwrap() > 1000, "{game}: {checked}");
    }
}

#[test]
fn prove_has_three_answers() {
    let prove = |arguments: &str, status| run(&format!("prove {arguments} --time 60 --json")).json(status);
    assert_eq!(prove("box 'win == (n & (n + 1) != 0)'", 0)["status"], "proved");
    assert_eq!(prove("box 'win' --where 'n % 2 == 0'", 0)["status"], "proved");
    assert_eq!(prove("kayles 'n < 71 or sg(n + 12) == sg(n)'", 0)["status"], "proved");
    assert_eq!(prove("kayles 'n < 70 or sg(n + 12) == sg(n)'", 1)["counterexample"]["n"], 70);
    assert_eq!(prove("box 'win == (n & (n + 1) != 0 or n == 2**50 - 1)'", 1)["counterexample"]["n"], (1_u64 << 50) - 1);
    assert_eq!(run("prove grundy 'sg <= 300' --time 2 --json").json(3)["status"], "undecided");
}

const TAKE_ONE_OR_TWO: &str = "def cold(n):\n return n % 3 == 0\nFEATURES = (cold,)\n\
    def moves(n):\n yield from range(max(n - 2, 0), n)\n";

#[test]
fn prove_reads_each_column_as_the_table_holds_it() {
    let place = Place::new();
    place.write("plain.py", TAKE_ONE_OR_TWO);
    place.write("twist.py", &format!("{TAKE_ONE_OR_TWO} if n == 3_000_000: yield n - 3\n"));
    let prove = |arguments: &str, status| place.run(&format!("prove {arguments} --time 60 --json")).json(status);
    assert_eq!(prove("plain.py 'win != cold'", 0)["status"], "proved");
    assert_eq!(prove("twist.py 'win == (not cold)'", 1)["counterexample"]["n"], 3_000_000);
    assert_eq!(prove("plain.py 'win == hot' --column 'r=n % 3' --column 'hot=r > 0'", 0)["status"], "proved");
    assert_eq!(prove("plain.py 'win' --where 'n > 10**12 and not cold'", 0)["status"], "proved");
    // This column only has the name of a result.
    assert_eq!(prove("plain.py 'score < 10**9' --column score=n", 1)["counterexample"]["n"], 1_000_000_000);
}

#[test]
fn a_claim_that_is_a_tuple_or_a_string_is_refused() {
    for command in ["check", "prove"] {
        run(&format!("{command} box 'win == (n % 2 == 0), sg > 5'")).refuses("a tuple");
        run(&format!("{command} box '\"win == (n % 2 == 0)\"'")).refuses("a string");
        run(&format!("{command} box 'win' --where 'n > 2, n % 2 == 0'")).refuses("keeps every row");
    }
    run("prove box 'n < 10**15 or (False, False)' --time 1").exits(3);
}

#[test]
fn a_claim_that_may_never_end_is_not_proved() {
    let place = Place::new();
    for (function, status) in [
        ("def f(n):\n return 0 if n < 10**7 else f(n)", 3),
        ("def f(n):\n return 0 if n < 10**7 else f(n + 1) - f(n + 1)", 3),
        ("def f(n):\n while n > 10**7:\n  n = n * n % 10**9 + 10**8\n return n", 3),
        ("def f(n):\n return 0 if n < 2 else f(n // 2)", 0),
    ] {
        place.write("claim.py", &format!("{function}\ndef claim(n):\n return f(n) * 0 == 0\n"));
        place.run("prove subtraction claim.py --time 1").exits(status);
    }
}

#[test]
fn a_finite_game_is_proved_by_its_table() {
    let place = Place::new();
    let moves = "def moves(s):\n return [s.replace(c, '') for c in set(s)]\ndef positions(size):\n ";
    for (rows, status) in
        [("yield 'abab'", 0), ("yield 'ab' * min(size + 1, 3)", 3), ("yield 'a' + 'b' * min(3, size)", 1)]
    {
        place.write("g.py", &format!("{moves}{rows}\n"));
        place.run("prove g.py 'not win'").exits(status);
    }
    place.write("g.py", &format!("{moves}return ['abb' + 'b' * more for more in range(1 + min(3, size))]\n"));
    assert!(place.run("prove g.py 'not win'").ok().starts_with("Proved for the game's 4 rows"));
}

#[test]
fn a_refutation_keeps_its_exit_status_when_nobody_reads_it() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Place::new().command("check box 'win == (n % 2 == 0)'").stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_column_leaves_out_the_rows_whose_calls_leave_the_table() {
    let place = Place::new();
    place.write("f.csv", "n,f\n0,0\n1,1\n2,4\n");
    let rows = place.run("table f.csv --column 'd=f - f(n - 1)' --format jsonl").lines();
    assert_eq!(rows, [json!({ "n": 1, "f": 1, "d": 1 }), json!({ "n": 2, "f": 4, "d": 3 })]);
    place.run("table f.csv --column 'd=f(n + 9)'").refuses("no row n=9");
}

#[test]
fn prove_never_contradicts_check() {
    let (place, mut rng) = (Place::new(), fastrand::Rng::with_seed(9));
    let mut statuses = Vec::new();
    for _ in 0..16 {
        let (take, modulus, far) = (rng.u32(1..4), rng.u32(2..5), rng.u32(600..3000));
        let twist = if rng.bool() { format!(" if n == {far}: yield n - {take} - 1\n") } else { String::new() };
        let moves = format!("def moves(n):\n yield from range(max(n - {take}, 0), n)\n{twist}");
        place.write("g.py", &format!("def cold(n):\n return n % {} == 0\nFEATURES = (cold,)\n{moves}", take + 1));
        let claim =
            rng.choice(["win != cold", "win or cold", "sg == r", "cold or r", "win(n + 1) or win", "sg <= r + 2"]);
        let filter = rng.choice(["True", "r == 0", "cold", "not win", "n > 500 and r < 2"]);
        let asked =
            format!("g.py '{}' --column 'r=n % {modulus}' --where '{}' --json", claim.unwrap(), filter.unwrap());
        let checked = place.run(&format!("check {asked} --size 4000 --time 60")).status;
        let proved = place.run(&format!("prove {asked} --time 5"));
        assert_ne!((checked, proved.status), (Some(1), Some(0)), "{asked}\n{moves}");
        if proved.status == Some(1) {
            let found: serde_json::Value = serde_json::from_str(&proved.out).unwrap();
            assert!(checked == Some(1) || found["counterexample"]["n"].as_u64() > Some(4000), "{asked}\n{moves}");
        }
        statuses.push(proved.status);
    }
    assert!(statuses.contains(&Some(0)) && statuses.contains(&Some(1)), "{statuses:?}");
}

#[test]
fn laws_for_any_length_are_proved_with_their_argument() {
    for game in ["nim", "palindrome"] {
        let found = run(&format!("discover {game} --time 60")).ok();
        assert!(found.contains("Proved for every row") && found.contains("The summary of a position is"), "{found}");
    }
}
