use serde_json::{Value, json};

use crate::{Place, run};

fn advice(arguments: &str) -> Value {
    run(&format!("move {arguments} --time 30 --json")).json(0)
}

#[test]
fn the_winning_moves_are_named() {
    assert_eq!(advice("box 10")["best_moves"], json!([{ "to": [{ "n": 7 }], "gain": 0 }]));
    assert_eq!(advice("box 15")["win"], false);
    assert_eq!(advice("nim 3 4 5")["best_moves"][0]["to"], json!([{ "piles": [1, 4, 5] }]));
}

#[test]
fn a_position_may_be_spelt_in_several_ways() {
    for spelling in ["3 5", "3,5", "'(3, 5)'", "b=5,a=3", "'1 + 2, 5'"] {
        assert_eq!(advice(&format!("wythoff {spelling}"))["position"], json!([{ "a": 3, "b": 5 }]), "{spelling}");
    }
    for spelling in ["0010", "0010,false", "'(\"0010\", False)'"] {
        assert_eq!(advice(&format!("palindrome {spelling}"))["score"], 1, "{spelling}");
    }
    run("move wythoff 3").refuses("does not give b");
    run("move wythoff 1,2,3").refuses("3 parts");
    run("move box '\"ten\"'").refuses("a string");
}

#[test]
fn a_sum_is_played_to_the_end() {
    for spelling in ["7 4", "'[7, 4]'"] {
        let advice = advice(&format!("kayles {spelling} --line"));
        assert_eq!(advice["sg"], 2 ^ 1);
        let line = advice["line"].as_array().unwrap();
        assert_eq!((line.len() % 2, &line[line.len() - 1]["to"]), (1, &json!([])));
    }
}

#[test]
fn the_winner_makes_progress_where_play_can_repeat() {
    let place = Place::new();
    place.write("g.py", "def moves(n):\n    if n > 0:\n        yield n - 1\n    if n % 2:\n        yield n\n");
    assert_eq!(place.run("move g.py 5 --line --json").json(0)["line"].as_array().unwrap().len(), 5);
}

#[test]
fn beyond_the_table_the_law_answers_and_says_so() {
    let far = advice("box 10**18");
    assert_eq!((&far["win"], &far["best_moves"][0]["to"][0]["n"]), (&json!(true), &json!((1_u64 << 59) - 1)));
    assert!(run("move box 10**18 --time 30").ok().contains("rests on the law"));
    assert_eq!(advice(&format!("palindrome {}{}", "0".repeat(40), "1".repeat(40)))["score"], 40);
    run("move grundy 10**15 --time 2").refuses("no law");
}

#[test]
fn a_position_with_too_many_moves_stops_at_the_budget() {
    let place = Place::new();
    place.write("g.py", "def moves(n):\n    for k in range(n):\n        if k * k % 1009 == 5 and k % 997 == n % 991:\n            yield k\n");
    place.run("move g.py 10**9 --time 0.5 --max-steps 10**18").refuses("more work than its budget");
}

#[test]
fn a_proved_law_is_not_used_off_its_rows() {
    let place = Place::new();
    let moves = "def moves(n):\n return [n - k for k in (1, 2, 3) if k <= n and (k < 3 or n >= 10**6)]\n";
    place.write("g.py", &format!("{moves}def positions(size):\n return range(min(size, 1000) + 1)\n"));
    place.run("move g.py '3 * 10**12' --time 2").refuses("beyond the search");
}

#[test]
fn one_move_to_a_lost_position_wins_where_play_may_never_end() {
    let place = Place::new();
    let moves = "def moves(n):\n if n:\n  yield n + isqrt(n) ** 2\n  yield n - isqrt(n) ** 2\n";
    place.write("g.py", &format!("from math import isqrt\n{moves}"));
    let advice = |n: u32| place.run(&format!("move g.py {n} --time 2 --json")).json(0);
    assert_eq!((&advice(9)["win"], &advice(9)["best_moves"][0]["to"]), (&json!(true), &json!([{ "n": 0 }])));
    assert_eq!(advice(5)["win"], false);
}

#[test]
fn a_row_that_goes_through_start_gets_its_moves() {
    let place = Place::new();
    let moves = "def moves(free): return [free - {x, x + 1} for x in free if x + 1 in free]\n";
    place.write("g.py", &format!("def start(n): return frozenset(range(n))\n{moves}"));
    let advice = place.run("move g.py 4 --json").json(0);
    assert_eq!((&advice["sg"], &advice["best_moves"][0]["to"]), (&json!(2), &json!([{ "free": [0, 3] }])));
    assert_eq!(place.run("move g.py 'free={0, 1, 5, 6}' --json").json(0)["win"], false);
}
