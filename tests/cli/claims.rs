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
    assert_eq!(run("prove nim 'sg <= sum(piles)' --time 2 --json").json(3)["status"], "undecided");
}
