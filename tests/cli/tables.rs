use serde_json::json;

use crate::{Place, in_project, run};

#[test]
fn the_box_game_has_its_published_values() {
    let rows = run("table box --size 32 --format jsonl").lines();
    let values: Vec<_> = rows.iter().map(|row| row["sg"].to_string()).collect();
    assert_eq!(values.join(" "), "0 1 0 2 1 3 0 4 2 5 1 6 3 7 0 8 4 9 2 10 5 11 1 12 6 13 3 14 7 15 0 16");
    assert_eq!(run("table box --size 32 --summary").ok(), "{\"rows\": 32, \"sum\": {\"sg\": 171, \"win\": 27}}\n");
}

#[test]
fn every_built_in_game_prints_a_screenful() {
    for line in run("games").ok().lines() {
        let lines = run(&format!("table {}", line.split(' ').next().unwrap())).ok().lines().count();
        assert!((4..=50).contains(&lines), "{lines} lines for {line}");
    }
}

#[test]
fn the_table_is_the_same_for_any_threads_and_method() {
    for game in ["palindrome --size 12", "wythoff --size 150", "kayles --size 3000", "misere-nim --size 22"] {
        let table = |flags: &str| run(&format!("table {game} --format csv {flags}")).ok();
        let expected = table("--threads 1 --method general");
        assert!(table("--threads 4 --method general") == expected && table("--threads 3") == expected, "{game}");
    }
}

#[test]
fn settings_columns_and_filters_shape_the_table() {
    let flags = "--set 'TAKE=(1, 2)' --column 'next=sg(n + 1)' --where 'not win' --size 6 --format jsonl";
    let expected = [0, 3, 6].map(|n| json!({ "n": n, "sg": 0, "win": false, "next": 1 }));
    assert_eq!(run(&format!("table subtraction {flags}")).lines(), expected);
    assert_eq!(run("table octal:.77 --size 40 --format csv").ok(), run("table kayles --size 40 --format csv").ok());
    let guarded = run("table kayles --size 2 --where 'n > 0' --column 'q=6 // n' --format jsonl").lines();
    assert_eq!(guarded.iter().map(|row| &row["q"]).collect::<Vec<_>>(), [6, 3]);
}

#[test]
fn stored_tables_read_back_and_stand_for_their_game() {
    let place = Place::new();
    for game in ["palindrome --size 5", "nim --size 5", "wythoff --size 6 --column 'gap=a - b'"] {
        let rows = place.run(&format!("table {game} --format jsonl")).ok();
        for file in ["t.parquet", "t.csv", "t.jsonl"] {
            place.run(&format!("table {game} --out {file}")).ok();
            assert_eq!(place.run(&format!("table {file} --format jsonl")).ok(), rows, "{game} through {file}");
        }
    }
    place.run("table subtraction --set 'TAKE=(1, 2)' --size 300 --out s.parquet").ok();
    assert_eq!(place.run("discover s.parquet --json").json(0)["laws"][0]["status"], "proved");
    assert_eq!(place.run("prove s.parquet 'sg == n % 3' --json").json(0)["status"], "proved");
    assert_eq!(place.run("check s.parquet 'sg(n + 3 * TAKE[1]) == sg' --json").json(0)["rows"], 301);
    assert_eq!(place.run("move s.parquet 1000 --json").json(0)["sg"], 1);
}

#[test]
fn the_committed_tables_are_current() {
    for (game, size) in [("box", 256), ("palindrome", 8), ("wythoff", 24)] {
        let table = run(&format!("table {game} --size {size} --format csv")).ok();
        let path = in_project(&format!("notebooks-data/{game}.csv"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), table);
        assert_eq!(run(&format!("table '{}' --format csv", path.with_extension("parquet").display())).ok(), table);
    }
}

#[test]
fn a_failed_write_leaves_the_earlier_file() {
    let place = Place::new();
    place.write("t.csv", "earlier");
    place.run("table box --size 400000 --column 'x=1 // (n - 399999)' --out t.csv").refuses("n=399999");
    assert_eq!(place.read("t.csv"), "earlier");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["pretty", "csv", "jsonl", "parquet"] {
        let run = Place::new().shell(&format!("mexlab table box --size 300000 --format {format} | head -c 1")).exits(0);
        assert_eq!(run.err, "");
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    let place = Place::new();
    place.write("t.txt", "1 1\n2 4\n3 9\n");
    std::fs::write(place.path("latin.py"), b"def moves(n):\n    # caf\xe9\n    return []\n").unwrap();
    for (arguments, cause) in [
        ("table kayls", "did you mean kayles?"),
        ("table missing.py", "there is no file missing.py"),
        ("table .", "holds no sweep"),
        ("table latin.py", "line 2 of latin.py is not UTF-8"),
        ("table octal:0.8", "digits 0 to 7"),
        ("table subtraction:1,x", "\"x\""),
        ("table box --size 0", "yields no rows"),
        ("table box --size=-1", "whole number"),
        ("table box --set MOST=3", "MOST"),
        ("table box --column sg=n", "already has a column sg"),
        ("table box --where 'm > 1'", "m"),
        ("table box --size 10**15", "size"),
        ("table latin.py --max-source 10", "--max-source"),
        ("table t.txt --set K=1", "finished table"),
        ("table box --out nowhere/t.csv", "nowhere/t.csv"),
        ("discover box --target nimber", "nimber"),
        ("discover box --time 0", "positive"),
        ("prove t.txt 'n > 0'", "needs the rules of a game"),
    ] {
        place.run(arguments).refuses(cause);
    }
}

#[test]
fn no_method_or_proof_passes_over_an_endless_loop() {
    let place = Place::new();
    for rules in [
        "    while True:\n        pass\n    yield from range(n)\n",
        "    k = 1\n    while k > 0:\n        if k * k <= n:\n            yield n - k * k\n        k += 1\n",
        "    k = 1\n    while k * k != n:\n        if k == 1 and n > 0:\n            yield n - k\n        k += 1\n",
    ] {
        place.write("g.py", &format!("def moves(n):\n{rules}"));
        for command in ["table g.py --size 9", "discover g.py", "prove g.py 'sg >= 0'"] {
            place.run(&format!("{command} --max-steps 10**5")).refuses("does not finish");
        }
    }
}

#[test]
fn no_command_replaces_a_file_that_it_reads_or_did_not_write() {
    let place = Place::new();
    let rules = "def moves(n):\n    return range(n)\n";
    place.write("g.py", rules).shell("ln -s g.py link.csv && ln g.py twin.csv && mkdir notes").ok();
    for out in ["g.py", "./notes/../g.py", "link.csv", "twin.csv"] {
        place.run(&format!("table g.py --format csv --out {out}")).refuses("a file that this command reads");
    }
    place.shell("mexlab table - --out twin.csv < g.py").refuses("a file that this command reads");
    place.write("notes/README.md", "mine").run("report g.py --out notes").refuses("README.md");
    assert_eq!([place.read("g.py"), place.read("notes/README.md")], [rules, "mine"]);
    assert_eq!(place.shell("ls -A notes").ok(), "README.md\n");
}

#[test]
fn rules_in_a_pipe_are_rules() {
    let place = Place::new();
    place.write("rules", "def moves(n):\n    return [n - k for k in (1, 3, 4) if k <= n]\n");
    for source in ["- < rules", "<(cat rules)"] {
        let table = place.shell(&format!("mexlab table {source} --size 5 --format bfile")).ok();
        assert_eq!(table, "0 0\n1 1\n2 0\n3 1\n4 2\n5 3\n");
        assert_eq!(place.shell(&format!("mexlab move {source} 5 --json")).json(0)["sg"], 3);
    }
}

#[test]
fn lines_of_one_length_are_read_in_the_way_that_has_the_plainer_law() {
    let place = Place::new();
    let printed = |height: i64, width: i64, value: fn(i64, i64) -> i64| {
        let line = |row| (0..width).map(|column| format!("{} ", value(row, column))).collect::<String>() + "\n";
        place.write("t.txt", &(0..height).map(line).collect::<String>()).run("table t.txt --format jsonl")
    };
    assert_eq!(printed(12, 10, |a, b| 3 * (10 * a + b) % 7).lines()[13], json!({ "n": 13, "value": 4 }));
    assert_eq!(printed(12, 16, |a, b| a ^ b).lines()[19], json!({ "n": 1, "m": 3, "value": 2 }));
    printed(10, 10, |a, b| (a + b) % 3).refuses("--layout");
}

#[test]
fn a_table_of_release_0_1_is_held_against_its_rules() {
    let place = Place::new();
    let mut bytes = std::fs::read(in_project("tests/stored/table-v1.parquet")).unwrap();
    std::fs::write(place.path("whole.parquet"), &bytes).unwrap();
    let rows = place.run("table whole.parquet --format jsonl").lines();
    assert_eq!(rows, place.run("table wythoff --size 6 --format jsonl").lines());
    let at = bytes.windows(12).position(|text| text == b"a - k, b - k").unwrap();
    bytes[at + 11] = b'0';
    std::fs::write(place.path("changed.parquet"), &bytes).unwrap();
    for command in ["table changed.parquet", "discover changed.parquet", "move changed.parquet 1,2"] {
        place.run(command).refuses("changed or damaged");
    }
    assert_eq!(place.run("table changed.parquet --layout rows --format jsonl").lines(), rows);
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_is_loaded_at_a_random_address() {
    /// The type of an ELF file that is position-independent, and where its header has it.
    const SHARED_OBJECT: (u16, usize) = (3, 16);
    let (program, (wanted, at)) = (std::fs::read(crate::MEXLAB).unwrap(), SHARED_OBJECT);
    assert_eq!(u16::from_ne_bytes([program[at], program[at + 1]]), wanted);
}
