//! Parquet files of other programs, which `fixtures/frames.py` writes.

use mexlab_model::{Limits, Result, Role};
use mexlab_store::{ReadOptions, Reading};

use crate::rows;

fn open(name: &str, options: &ReadOptions) -> Result<Reading> {
    let path = format!("{}/tests/fixtures/frames/{name}.parquet", env!("CARGO_MANIFEST_DIR"));
    mexlab_store::read_path(path, options, &Limits::default())
}

#[test]
fn frames_get_their_roles_and_exact_values() {
    let heaps = "n -> sg: (0, 0) (1, 1) (2, 2) (3, 0) (4, 1) (5, 2)";
    for (name, expected) in [
        ("pandas-index", heaps),
        ("pandas-spare", heaps),
        ("pandas-range", "n -> sg: (1, 0) (3, 1) (5, 2)"),
        ("pandas-filtered", "n -> cost: (1, 1) (2, 4) (3, 9) (5, 25)"),
        ("pandas-multi-index", "a b -> ways: (0, 0, 1) (0, 1, 2) (1, 0, 3) (1, 1, 5)"),
        ("polars-int128", "n -> answer: (0, -1267650600228229401496703205376) (1, 1267650600228229401496703205376)"),
        ("polars-array", "piles -> sg: ((1, 2), 3) ((3, 3), 0)"),
        ("duckdb-decimal", "n -> answer: (0, 0) (1, 1000000000000000000000)"),
    ] {
        let table = open(name, &ReadOptions::default()).unwrap().table;
        let names = |role| table.with_role(role).map(|column| &*column.name).collect::<Vec<_>>().join(" ");
        assert_eq!(format!("{} -> {}: {}", names(Role::Input), names(Role::Result), rows(&table)), expected, "{name}");
    }
}

#[test]
fn what_may_be_rounded_is_refused_where_it_is_used() {
    for (name, target, cause) in [
        ("polars-float32", None, "row 2: answer is 16777216.0, a 32-bit float"),
        ("arrow-decimal", None, "row 2: answer is the decimal"),
        ("pandas-spare", Some("seconds"), "row 2: seconds is 0.125"),
    ] {
        let options = ReadOptions { target: target.map(str::to_owned), ..ReadOptions::default() };
        let error = open(name, &options).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_edited_table_keeps_its_rows_and_loses_its_rules() {
    let reading = open("arrow-edited", &ReadOptions::default()).unwrap();
    assert_eq!(reading.table.column("score").unwrap().data.get_i64(3), Some(9));
    assert_eq!(reading.provenance, None);
    assert!(reading.notes.iter().any(|note| note.contains("without the rules")));
}
