//! Partisan games. The values are those of pycgt, an independent implementation.

use serde_json::{Value, json};

use crate::{Place, run};

/// Left takes the whole heap, and Right one bean.
const UPS: &str = "def left_moves(n): return [0] if n else []\ndef right_moves(n): return [n - 1] if n else []\n";

fn column(rows: &[Value], name: &str) -> String {
    let text = |row: &Value| row[name].as_str().map_or_else(|| row[name].to_string(), str::to_owned);
    rows.iter().map(text).collect::<Vec<_>>().join(" ")
}

/// What the law of the target gives for each of these arguments, under CPython.
fn by_law(place: &Place, game: &str, target: &str, arguments: &str) -> String {
    let found = place.run(&format!("discover {game} --target {target} --time 60 --json")).json(0);
    let law = found["laws"][0]["python"].as_str().unwrap();
    place.write("law.py", &format!("{law}\nprint(*(law(*own) for own in [{arguments}]))\n"));
    place.shell("python3 law.py").ok().trim_end().to_owned()
}

#[test]
fn a_table_has_values_outcomes_and_temperatures() {
    let rows = run("table domineering --size 12 --where 'rows > 1' --with temperature --format jsonl").lines();
    assert_eq!(column(&rows, "value"), "{1|-1} {2|-1/2} {{2|0}|0} 1/2 {{{3|1}|1}|-1} {1|-1} -3/2");
    assert_eq!(column(&rows, "outcome"), "N N R L N N R");
    assert_eq!(column(&rows, "temperature"), "1 5/4 0 -1/2 1 1 -1/2");
    assert_eq!(
        run("table hackenbush --size 2 --where 'len(stalk) == 2'").ok(),
        "stalk  value  outcome\n'LL'       2  L\n'LR'     1/2  L\n'RL'    -1/2  R\n'RR'      -2  R\n"
    );
    run("table kayles --with temperature").refuses("partisan");
}

#[test]
fn outcomes_alone_and_any_threads_give_the_same_table() {
    for game in ["toads-and-frogs --size 8", "domineering --size 14", "partisan-subtraction --size 20"] {
        let rows = |flags: &str| run(&format!("table {game} --format jsonl {flags}")).lines();
        let expected = rows("--threads 1");
        assert_eq!(rows("--threads 4"), expected, "{game}");
        assert_eq!(column(&rows("--target outcome"), "outcome"), column(&expected, "outcome"), "{game}");
    }
}

#[test]
fn a_stored_table_keeps_its_values_whole() {
    let place = Place::new();
    let expected = place.run("table toads-and-frogs --size 6 --with temperature --format jsonl").ok();
    for file in ["toads.parquet", "toads.csv", "toads.jsonl"] {
        place.run(&format!("table toads-and-frogs --size 6 --out {file}")).ok();
        assert!(place.run(&format!("table {file} --with temperature --format jsonl")).ok() == expected, "{file}");
        place.run(&format!("check {file} '(value > 0) == (outcome == \"L\")'")).ok();
    }
}

#[test]
fn a_cycle_is_refused_with_its_positions() {
    let place = Place::new();
    place.write("game.py", "def left_moves(n): return [n - 1] * (n > 0)\ndef right_moves(n): return [5] * (n == 3)\n");
    place.run("table game.py --size 9").refuses("n=3 -> n=5 -> n=4 -> n=3");
}

#[test]
fn claims_add_and_compare_values_as_games() {
    run("check cutcake --size 20 'value == -value(cols, rows)'").ok();
    run("check toads-and-frogs --size 5 'value - value == 0 and (outcome == \"N\") == (not value <= 0 and not value >= 0)'").ok();
    let place = Place::new();
    place.write("ups.py", UPS);
    place.run("check ups.py --size 50 'n == 0 or value(n + 1) == value + \"^*\"'").ok();
    let refuted = place.run("check ups.py --size 50 'n < 2 or value > \"*\"' --json").json(1);
    assert_eq!(refuted["counterexample"], json!({ "n": 2, "value": "^", "outcome": "L" }));
    place.run("check ups.py 'value == \"{1|\"'").refuses("no value of a game");
}

#[test]
fn each_player_is_told_the_winning_moves_of_a_sum() {
    let advice = run("move hackenbush LRR RL --line --json").json(0);
    assert_eq!((&advice["value"], &advice["outcome"]), (&json!("-1/4"), &json!("R")));
    assert_eq!(advice["left"]["winning_moves"], json!([]));
    assert_eq!(advice["right"]["winning_moves"], json!([{ "to": [{ "stalk": "LR" }, { "stalk": "RL" }] }]));
    assert_eq!(advice["right"]["line"].as_array().unwrap().len() % 2, 1);
    assert_eq!(run("move domineering 2,2 'free={(0, 0), (1, 0)}' --json").exits(2).out, "");
    assert_eq!(run("move domineering 'free={(0, 0), (1, 0), (2, 0), (0, 1)}' --json").json(0)["value"], "1/2");
}

#[test]
fn a_law_answers_beyond_the_search() {
    let advice = run("move partisan-subtraction 10**15 --time 4 --json").json(0);
    assert_eq!((&advice["outcome"], &advice["laws"][0]["target"]), (&json!("L"), &json!("outcome")));
    assert_eq!(advice["left"]["winning_moves"].as_array().unwrap().len(), 2);
}

#[test]
fn rows_may_be_frozensets() {
    let place = Place::new();
    let rules = "def left_moves(s): return [s - {x} for x in s if x > 0]\n\
        def right_moves(s): return [s - {x} for x in s if x < 0]\n\
        def positions(size): return [frozenset(range(-1, n)) for n in range(size + 1)]\n";
    assert_eq!(place.write("game.py", rules).run("move game.py '{1, 5, 7, -2}' --json").json(0)["value"], 2);
}

#[test]
fn the_laws_of_numbers_and_outcomes_are_found() {
    let place = Place::new();
    assert_eq!(by_law(&place, "cutcake", "value", "(1, 9), (1000, 3), (10**9, 10**9 + 10**8)"), "8 -499 1");
    assert_eq!(by_law(&place, "hackenbush", "value", "['LLLRLR'], ['R' + 'L' * 40]"), "21/8 -1/1099511627776");
    assert_eq!(by_law(&place, "partisan-subtraction", "outcome", "[0], [1], [2], [3], [4], [10**18]"), "P L N N L L");
}

#[test]
fn the_laws_of_ups_nimbers_and_switches_are_found() {
    let place = Place::new();
    place.write("ups.py", UPS);
    assert_eq!(by_law(&place, "ups.py", "value", "[0], [1], [2], [3], [10**6]"), "0 * ^ ^2* ^999999");
    // Kind 0 is the integer n, and kind 1 lets either player move to a nearby integer.
    let switches = "def left_moves(n, kind): return [(n + 1, 0)] if kind else [(n - 1, 0)] * (n > 0)\n\
        def right_moves(n, kind): return [(n - 2, 0)] if kind else [(n + 1, 0)] * (n < 0)\n\
        def positions(size): return [(n, kind) for n in range(size + 1) for kind in (0, 1)]\n";
    place.write("switches.py", switches);
    assert_eq!(
        by_law(&place, "switches.py", "value", "(0, 1), (10**7, 0), (10**7, 1)"),
        "{1|-2} 10000000 {10000001|9999998}"
    );
}

#[test]
fn values_of_no_known_kind_have_no_law() {
    let found = run("discover toads-and-frogs --target value --time 2 --json").json(1);
    assert_eq!(found["laws"][0]["status"], "none");
}

#[test]
fn a_report_has_an_outcome_map_and_thermographs() {
    let place = Place::new();
    place.run("report domineering --size 12 --time 0.5 --out report").ok();
    let map = place.read("report/outcome-map.svg");
    assert!(
        ["L: Left wins", "R: Right wins", "N: first player", "P: second player"].iter().all(|key| map.contains(key))
    );
    assert!(place.read("report/thermographs.svg").contains("meets at 5/4"));
}

#[test]
fn a_table_of_values_is_exported_as_text() {
    let script =
        "mexlab export domineering --table --size 6 --lang python --main > law.py; echo 1 4 2 3 | python3 law.py";
    assert_eq!(Place::new().shell(script).ok(), "-2\n{2|-1/2}\n");
}

#[test]
fn a_turn_in_the_position_is_refused_in_a_sum() {
    let place = Place::new();
    let turns = [
        ("(True, False)", "turn", "not turn"),
        ("(1, -1)", "turn > 0", "-turn"),
        ("'AB'", "turn == 'A'", "'AB'[turn == 'A']"),
        ("(0, 1)", "turn % 2", "turn + 1"),
    ];
    for (turns, is_left, next) in turns {
        let rules = |option: &str| {
            format!(
                "def moves(n, turn):\n    k = 1 if {is_left} else 2\n    t = {next}\n    return [{option} for i in range(n - k + 1)]\n\
                 def positions(size): return [(n, turn) for n in range(size + 1) for turn in {turns}]\n"
            )
        };
        let (whole, splits) = (rules("(n - k, t)"), rules("[(i, t), (n - k - i, t)]"));
        place
            .write("whole.py", &whole)
            .write("splits.py", &splits)
            .write("own.py", &format!("IMPARTIAL = True\n{splits}"));
        let position = format!("\"7,{turns}[0]\"").replace("'AB'[0]", "A");
        place.run(&format!("move whole.py {position}")).ok();
        place.run(&format!("move whole.py {position} {position}")).refuses("left_moves");
        place.run("table splits.py --size 8").refuses("partisan");
        place.run("table own.py --size 8").ok();
    }
}
