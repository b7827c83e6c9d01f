//! What mexlab writes, and that it reads back.

use std::io::{self, Write};

use fastrand::Rng;
use mexlab_model::Role::{Derived, Input, Result};
use mexlab_model::{ErrorKind, Int, Limits, Provenance, Table, Value};
use mexlab_store::{Cell, CellType, Format, RecordColumn, Records, TableWriter};

use crate::{column, content, read, rows, table, tuple, written};

pub fn every_type() -> Table {
    let huge: Int = "-123456789012345678901234567890".parse().unwrap();
    let none = || tuple::<i64>([]);
    let columns = [
        column("s", Input, ["0010", "10", "", "=1+1"]),
        column("piles", Input, [none(), tuple([1]), tuple([1, -2]), tuple([3, 4, 5])]),
        column("nested", Input, [none(), tuple([none()]), tuple([tuple([1, 2]), tuple([3])]), none()]),
        column("turn", Input, [true, false, true, true]),
        column("score", Result, [-3, 0, i64::MAX, i64::MIN]),
        column("win", Result, [false, false, true, false]),
        column("huge", Derived, [Int::ONE, huge.clone(), Int::ZERO, Int::ONE]),
        column("mixed", Derived, [tuple(["a\"b'"]), tuple([Value::from(true), 1.into()]), tuple([huge]), none()]),
    ];
    Table { title: "Every type 先手".to_owned(), ..table(columns) }
}

pub fn provenance() -> Provenance {
    Provenance {
        function: None,
        modulus: None,
        rules: "TAKE = (1, 2)\n\ndef moves(n):\n    yield from (n - t for t in TAKE if t <= n)\n".to_owned(),
        settings: vec![("TAKE".to_owned(), "(1, 3, 4)".to_owned())],
        size: 30,
        filter: Some("n > 0".to_owned()),
    }
}

fn text(format: Format, table: &Table) -> String {
    String::from_utf8(written(format, std::slice::from_ref(table), None).unwrap()).unwrap()
}

fn assert_reads_back(table: &Table, formats: &[Format]) {
    for &format in formats {
        let bytes = written(format, std::slice::from_ref(table), None).unwrap();
        let back = read(&bytes).unwrap_or_else(|error| panic!("{format:?}: {error}\n{}", text(Format::Csv, table)));
        assert_eq!(content(&back.table), content(table), "{format:?}\n{}", text(Format::Csv, table));
    }
}

#[test]
fn text_formats_have_their_usual_spelling() {
    let row = every_type().select(&[1]);
    assert_eq!(
        text(Format::Jsonl, &row),
        "{\"s\": \"10\", \"piles\": [1], \"nested\": [[]], \"turn\": false, \"score\": 0, \"win\": false, \
         \"huge\": -123456789012345678901234567890, \"mixed\": [true, 1]}\n"
    );
    assert_eq!(
        text(Format::Csv, &row),
        "s,piles,nested,turn,score,win,huge,mixed\n\
         \"10\",\"(1,)\",\"((),)\",false,0,false,-123456789012345678901234567890,\"(True, 1)\"\n"
    );
    let wins = table([column("n", Input, [1, 2]), column("win", Result, [false, true])]);
    assert_eq!(text(Format::Bfile, &wins), "1 0\n2 1\n");
    assert!(written(Format::Bfile, &[row], None).unwrap_err().message().starts_with("a b-file holds one input"));
    assert_eq!(text(Format::Jsonl, &table([column("s", Input, ["é\n😀"])])), "{\"s\": \"\\u00e9\\n\\ud83d\\ude00\"}\n");
}

#[test]
fn formulas_stay_text() {
    let formulas = table([column("s", Input, ["=A1", "+-", "-3", "@x", "'q"]), column("sg", Result, [0, 1, -2, 3, 4])]);
    assert_eq!(text(Format::Csv, &formulas), "s,sg\n\"'=A1\",0\n\"'+-\",1\n\"'-3\",-2\n\"'@x\",3\n\"''q\",4\n");
    assert_reads_back(&formulas, &[Format::Csv]);
}

#[test]
fn every_type_reads_back() {
    assert_reads_back(&every_type(), &[Format::Csv, Format::Jsonl, Format::Parquet]);
}

#[test]
fn roles_read_back_whatever_the_names() {
    for roles in [[Input, Input, Result], [Input, Result, Result], [Input, Result, Derived]] {
        let cells = [[1, 2, 3], [5, 9, 2], [4, 4, 7]];
        let columns: Vec<_> = (0..3).map(|i| column(["index", "value", "ways"][i], roles[i], cells[i])).collect();
        assert_reads_back(&table(columns), &[Format::Csv, Format::Parquet]);
    }
}

#[test]
fn random_tables_read_back() {
    const PIECES: [&str; 30] = [
        "0", "1", "10", "000", ",", "\"", "'", " ", "\n", "\t", "(", ")", "[", "]", "=", "-", ".", "...", "#", "W",
        "L", "true", "先手", "，", "\\", "**", "|", ";", "{", ":",
    ];
    fn value(rng: &mut Rng, kind: u8) -> Value {
        match kind {
            0 => rng.i64(-20..20).into(),
            1 => rng.bool().into(),
            2 | 3 => (0..rng.usize(..4)).map(|_| rng.choice(PIECES).unwrap()).collect::<String>().as_str().into(),
            _ => (0..rng.usize(..4)).map(|_| value(rng, kind - 4)).collect(),
        }
    }
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let kinds: Vec<u8> = (0..rng.usize(1..4)).map(|_| rng.u8(..10)).collect();
        let mut positions: Vec<Vec<Value>> = Vec::new();
        for _ in 0..rng.usize(1..12) {
            let position = kinds.iter().map(|&kind| value(rng, kind)).collect();
            positions.extend(Some(position).filter(|position| !positions.contains(position)));
        }
        let mut names = ["n", "a", "s", "value", "first_to_move", "index", "losing", "P", "no"];
        rng.shuffle(&mut names);
        let input = |i: usize| column(names[i], Input, positions.iter().map(|position| position[i].clone()));
        let mut columns: Vec<_> = (0..kinds.len()).map(input).collect();
        let derived = rng.u8(..10);
        let extras = [("sg", Result, 0, rng.bool()), ("win", Result, 1, true), ("f", Derived, derived, rng.bool())];
        for (name, role, kind, _) in extras.into_iter().filter(|extra| extra.3) {
            columns.push(column(name, role, positions.iter().map(|_| value(rng, kind))));
        }
        let formats = [Format::Csv, Format::Jsonl, Format::Parquet];
        assert_reads_back(&table(columns), &formats[..if seed % 20 == 0 { 3 } else { 2 }]);
    }
}

#[test]
fn chunks_make_no_difference() {
    let count = 300_000;
    let long = table([column("n", Input, 0..count), column("win", Result, (0..count).map(|n| n % 3 > 0))]);
    for (whole, cuts) in [(every_type(), [0, 0, 1, 4]), (long, [0, 7, 270_000, count as usize])] {
        let chunks: Vec<Table> =
            cuts.windows(2).map(|cut| whole.select(&(cut[0]..cut[1]).collect::<Vec<_>>())).collect();
        for format in [Format::Csv, Format::Jsonl, Format::Parquet] {
            let bytes = written(format, &chunks, Some(&provenance())).unwrap();
            assert!(bytes == written(format, std::slice::from_ref(&whole), Some(&provenance())).unwrap());
            assert!(read(&bytes).unwrap().table.columns == whole.columns);
        }
    }
}

#[test]
fn a_version_1_file_opens_whole() {
    let reading = read(include_bytes!("../fixtures/version-1.parquet")).unwrap();
    assert_eq!(content(&reading.table), content(&every_type()));
    assert_eq!(reading.table.title, every_type().title);
    assert_eq!(reading.provenance, Some(provenance()));
    assert!(reading.is_unsealed);
}

fn fraction(above: i64, below: i64) -> Value {
    Value::ratio(&above.into(), &below.into()).unwrap()
}

/// The types that version 2 adds.
fn fractions() -> Table {
    let huge: Int = "123456789012345678901234567891".parse().unwrap();
    let tiny = Value::ratio(&Int::ONE, &huge).unwrap();
    table([
        column("n", Input, [1, 2, 3, 4]),
        column("answer", Result, [fraction(-3, 4), 2.into(), tiny, huge.into()]),
        column("pair", Derived, [tuple([fraction(1, 2), 1.into()]), tuple(["1/2"]), tuple([2]), tuple([3])]),
    ])
}

#[test]
fn a_version_2_file_opens_whole() {
    let reading = read(include_bytes!("../fixtures/version-2.parquet")).unwrap();
    assert_eq!(content(&reading.table), content(&fractions()));
    assert!(!reading.is_unsealed);
}

#[test]
fn fractions_and_partisan_values_read_back() {
    let all = [Format::Csv, Format::Jsonl, Format::Parquet];
    assert_reads_back(&fractions(), &[Format::Parquet]);
    assert_reads_back(&table(&fractions().columns[..2]), &all);
    let values = [0.into(), "*".into(), fraction(-3, 4), "{1,{2|0}|-1}".into(), "-1v2*3".into(), "^".into()];
    let temperatures = [(-1).into(), 0.into(), fraction(-1, 4), fraction(3, 2), 0.into(), 0.into()];
    let partisan = table([
        column("n", Input, 0..6),
        column("value", Result, values),
        column("outcome", Result, ["P", "N", "R", "N", "R", "L"]),
        column("temperature", Result, temperatures),
    ]);
    assert_reads_back(&partisan, &all);
    assert_reads_back(&partisan.select(&[0, 1]), &all);
}

#[test]
fn the_oldest_version_that_holds_a_table_is_written() {
    for (table, version) in [(every_type(), "1"), (fractions(), "2")] {
        let bytes = written(Format::Parquet, &[table], None).unwrap();
        // In the footer, two bytes stand between a key and its value.
        assert!(String::from_utf8_lossy(&bytes).contains(&format!("mexlab.format_version\x18\x01{version}")));
    }
}

#[test]
fn parquet_keeps_to_the_limit_on_memory() {
    let long = table([column("n", Input, 0..100_000), column("sg", Result, (0..100_000).map(|n| n % 3))]);
    let bytes = written(Format::Parquet, &[long], None).unwrap();
    let within = |bytes_allowed: u64| {
        let limits = Limits { memory_bytes: Some(bytes_allowed), ..Limits::default() };
        mexlab_store::read("sample", &bytes, &Default::default(), &limits)
    };
    assert!(within(1 << 20).unwrap_err().message().contains("--max-memory"));
    assert_eq!(within(8 << 20).unwrap().table.len(), 100_000);
}

fn file(columns: Vec<RecordColumn>, metadata: &[(&str, &str)]) -> Vec<u8> {
    let metadata = metadata.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
    let mut bytes = Vec::new();
    Records { columns, metadata }.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_newer_version_is_refused() {
    let n = RecordColumn::new("n", CellType::Int, [Value::from(1)]);
    let error = read(file(vec![n], &[("mexlab.format_version", "3")])).unwrap_err();
    assert!(error.message().contains("format version 3, and this mexlab reads up to version 2"));
}

#[test]
fn another_programs_parquet_is_read() {
    let with = |last: Cell| {
        let n = RecordColumn::new("Pile size", CellType::Float, [Cell::Float(1.0), last]);
        read(file(vec![n, RecordColumn::new("winner", CellType::Text, ["Bob", "Alice"].map(Value::from))], &[]))
    };
    let table = with(Cell::Float(2.0)).unwrap().table;
    assert_eq!((table.names(), &*rows(&table)), (vec!["pile_size", "win"], "(1, False) (2, True)"));
    assert_eq!(with(Cell::Null).unwrap_err().message(), "sample, row 2: Pile size is missing");
    assert!(with(Cell::Float(2.5)).unwrap_err().message().contains("2.5, which is not an exact integer"));
}

#[test]
fn records_keep_their_types_and_nulls() {
    let sets = [tuple([1, 3]), tuple::<i64>([])];
    let records = Records {
        columns: vec![
            RecordColumn::new("take", CellType::of(&sets), [Some(sets[0].clone()), None]),
            RecordColumn::new("period", CellType::Int, [Cell::Null, Cell::Null]),
            RecordColumn::new("law", CellType::Text, [None, Some(Value::from("n % 2"))]),
            RecordColumn::new("proved", CellType::Bool, [Some(Value::from(true)), None]),
            RecordColumn::new("share", CellType::Float, [Cell::Float(0.25), Cell::Null]),
            RecordColumn::new("any", CellType::Json, [Value::from("1"), Value::from(1)]),
        ],
        metadata: vec![("rules".to_owned(), "abc".to_owned())],
    };
    let mut bytes = Vec::new();
    records.write(&mut bytes).unwrap();
    assert_eq!(Records::read("part", &bytes, &Limits::default()).unwrap(), records);
    let unfit = Records { columns: vec![RecordColumn::new("n", CellType::Int, [0.5])], metadata: Vec::new() };
    assert_eq!(unfit.write(&mut bytes).unwrap_err().message(), "cannot store the column n: a cell is not Int");
}

#[test]
fn a_data_frame_has_native_types() {
    let frame = mexlab_store::to_data_frame(&every_type()).unwrap();
    let types: Vec<String> = frame.dtypes().iter().map(ToString::to_string).collect();
    assert_eq!(types, ["str", "list[i64]", "list[list[i64]]", "bool", "i64", "bool", "str", "str"]);
    let back = mexlab_store::from_data_frame(&frame, &Default::default(), &Limits::default()).unwrap().table;
    assert_eq!(back.columns[..6], every_type().columns[..6]);
    assert_eq!(frame.column("score").unwrap().i64().unwrap().get(0), Some(-3));
}

#[test]
fn a_closed_pipe_is_told_from_other_failures() {
    struct Failing(io::ErrorKind);
    impl Write for Failing {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(self.0.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for format in [Format::Csv, Format::Jsonl, Format::Parquet] {
        for (cause, kind) in
            [(io::ErrorKind::BrokenPipe, ErrorKind::ClosedPipe), (io::ErrorKind::StorageFull, ErrorKind::Io)]
        {
            let mut out = Failing(cause);
            let mut writer = TableWriter::new(format, &mut out, None);
            assert_eq!(writer.write(&every_type()).and_then(|()| writer.finish()).unwrap_err().kind(), kind);
        }
    }
}
