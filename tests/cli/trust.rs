//! Tables that once drew a wrong law, or a needlessly obscure one.

use serde_json::Value;

use crate::laws::python;
use crate::{Place, in_project};

/// The first entry of `discover --json`, on a file of `games/`.
fn discover(file: &str, flags: &str) -> Value {
    let place = Place::new();
    std::fs::copy(in_project("tests/cli/games").join(file), place.path(file)).unwrap();
    entry(&place, &format!("{file} {flags}"))
}

fn entry(place: &Place, arguments: &str) -> Value {
    let run = place.run(&format!("discover {arguments} --json"));
    let found = serde_json::from_str::<Value>(&run.out).unwrap_or_else(|_| panic!("{}", run.err))["laws"][0].take();
    assert_eq!(run.status, Some(i32::from(found["status"] == "none")));
    found
}

fn of_benchmark(case: &str, target: &str) -> Value {
    let rules = std::fs::read_to_string(in_project(&format!("benches/laws/{case}"))).unwrap();
    entry(Place::new().write("rules.py", &rules), &format!("rules.py --target {target} --time 30"))
}

fn of_terms(terms: impl Iterator<Item = (i64, i64)>, flags: &str) -> Value {
    let lines: String = terms.map(|(n, value)| format!("{n} {value}\n")).collect();
    entry(Place::new().write("terms.txt", &lines), &format!("terms.txt {flags}"))
}

#[track_caller]
fn assert_right_or_none(entry: &Value, calls: &str, expected: &str) {
    assert!(entry["status"] == "none" || python(entry, calls) == expected, "{entry}");
}

#[test]
fn a_law_of_bits_is_not_believed_on_a_table_of_tiny_piles() {
    assert_right_or_none(&discover("moore-four.py", "--target win"), "law(7, 11, 13, 14)", "False");
}

#[test]
fn a_table_that_can_hardly_grow_gives_no_wrong_law() {
    assert_right_or_none(&discover("xor-split.py", "--target win"), "law((5,), True, True)", "True");
}

#[test]
fn a_law_that_reads_a_hint_is_probed_too() {
    let flags = "--target win --column 'w=bars[0][0]' --column 'h=bars[0][1]'";
    assert_right_or_none(&discover("chocolate.py", flags), "law(((6, 4),), 0)", "False");
}

#[test]
fn a_short_time_still_leaves_room_to_refute() {
    assert_right_or_none(&discover("root-jump.py", "--target win --time 2"), "law(715, 2)", "True");
}

#[test]
fn runs_that_come_back_far_beyond_the_table_are_not_missed() {
    let calls = "law(783**3), law(783**3 + 1), law(10**9)";
    assert_right_or_none(&discover("cube-to-square-root.py", "--target win"), calls, "True False False");
}

#[test]
fn residues_are_not_taken_for_integers() {
    assert_right_or_none(&discover("residues.csv", ""), "law(55)", "558537057");
}

#[test]
fn a_probe_outside_the_rows_refutes_nothing() {
    let law = discover("calendar-game.py", "--target win --time 60");
    assert_eq!(python(&law, "law(1950, 9, 30), law(2001, 11, 3), law(2001, 10, 3)"), "True True False");
}

#[test]
fn a_real_slope_is_not_taken_for_a_quadratic_one() {
    let terms = (1..=60).map(|n| (n, (n as f64 * std::f64::consts::LN_10) as i64));
    assert_right_or_none(&of_terms(terms, ""), "law(10**6)", "2302585");
}

#[test]
fn a_trick_does_not_beat_a_plain_remainder() {
    let terms = (1..=200).map(|n| (n, [2, 3, 5, 7].into_iter().find(|prime| n % prime != 0).unwrap()));
    assert_right_or_none(&of_terms(terms, ""), "law(300), law(600)", "7 7");
}

#[test]
fn a_law_with_no_unseen_row_is_a_candidate_with_its_reason() {
    let found = of_terms((1..=4).map(|n| (n, 3 * n + 1)), "");
    assert_eq!((&found["status"], &found["python"]), (&"none".into(), &Value::Null));
    assert_eq!(python(&found["candidates"][0], "law(100)"), "301");
    assert!(found["candidates"][0]["reason"].as_str().unwrap().contains("would settle it"), "{found}");
}

#[test]
fn plain_forms_are_preferred() {
    let text = |file, flags| discover(file, flags)["text"].as_str().unwrap().to_owned();
    assert_eq!(text("ticket.py", "--target win --time 60"), "lose iff 2 * diff + 9 * l = 9 * r");
    assert_eq!(text("ones-on-a-board.py", "--target win --time 60"), "win iff len(board) >= 5");
    assert!(!text("equal-parts.py", "--target sg --time 60").contains("product("));
}

#[test]
fn a_law_with_a_long_loop_is_not_run_to_its_end_far_out() {
    let sums = of_benchmark("functions/coprime-sum-and-difference/brute.py", "answer");
    assert_eq!(python(&sums, "law(3), law(1000)"), "2 202861");
    let lists = of_benchmark("harder/take-at-most-k-times-the-last/game.py", "win");
    assert_eq!(python(&lists, "law(987, 986, 2), law(988, 987, 2)"), "False True");
}

#[test]
fn a_recursion_too_deep_to_run_is_no_counterexample() {
    let inversions = of_benchmark("batch-10/permutations-with-k-inversions/brute.py", "answer");
    assert_eq!(python(&inversions, "law(10, 22), law(3, 1688)"), "250749 0");
}

#[test]
fn a_short_table_grows_until_its_candidate_is_settled() {
    let rules =
        std::fs::read_to_string(in_project("benches/laws/functions/anti-coprime-permutations/brute.py")).unwrap();
    let found = entry(Place::new().write("rules.py", &rules), "rules.py");
    assert_eq!(python(&found, "law(20), law(21)"), "13168189440000 0");
}

#[test]
fn a_fold_may_start_at_a_marked_vertex_or_read_the_labels_of_children() {
    let walk = of_benchmark("batch-8/walk-a-tree-without-return/game.py", "win");
    assert_eq!(python(&walk, "[law(tuple(range(-1, 20)), x) for x in (0, 7, 12)]"), "[False, True, False]");
    let stones = of_benchmark("batch-12/take-a-stone-and-step-along-a-tree/game.py", "win");
    assert_eq!(python(&stones, "law((-1, 0, 1), (90, 80, 85)), law((-1, 0, 1), (90, 80, 70))"), "True False");
}

#[test]
fn the_holes_of_a_shape_are_solved() {
    let terms = || (1..=80).map(|n| (n, (37 * n + 11) / 23));
    let found = of_terms(terms(), "--shape '(a * n + b) // c' --time 60");
    assert_eq!(found["text"], "value = (37 * n + 11) // 23");
    assert_eq!(of_terms(terms(), "--shape 'a * n + b' --time 1")["status"], "none");
    let place = Place::new();
    assert_eq!(
        entry(&place, "subtraction:1,2,3,4 --target win --shape 'n % m == r' --time 60")["text"],
        "lose iff n mod 5 = 0"
    );
    place.run("discover box --shape 'a +'").refuses("the shape, line 1");
    place.run("discover box --shape 'sg + a'").refuses("the shape reads the result sg");
    place.run("discover box --shape 'a + b + c + d + e + f + g'").refuses("at most 6");
}
