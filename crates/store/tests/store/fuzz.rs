//! Seeded fuzzing: whatever the bytes, the reader gives a sound table or an error.
//! `MEXLAB_FUZZ_ROUNDS` asks for a longer run.

use std::collections::HashSet;
use std::panic::catch_unwind;

use fastrand::Rng;
use mexlab_model::{Limits, Role};
use mexlab_store::{Format, Layout, ReadOptions};

use crate::{content, read, rows, samples, stored, written};

#[rustfmt::skip]
const PIECES: [&str; 64] = [
    "\n", "\n", "\n\n", " ", "  ", "\t", ",", ";", "|", ":", "=", "->", "+", "-", "..", "...", ".", "#", "//", "/*", "\\",
    "(", ")", "[", "]", "{", "}", "[]", "\"", "'", "\"\"", "**", "$", "0", "1", "7", "007", "-1", "1.5", "1e9", "1,000",
    "9223372036854775807", "-9223372036854775808", "99999999999999999999", "n", "sg", "win", "lose", "N", "P", "True",
    "k=2", "先手", "，", "é", "…", "\u{1b}[", "\r", "np.int64(", "losing n <= 9\n", "n = 1..5\n", "x", "OFFSET", "%S A",
];

fn rounds(usual: u64) -> u64 {
    std::env::var("MEXLAB_FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn mutate(rng: &mut Rng, text: &mut String, other: &str) {
    let mut place = |text: &str| text.floor_char_boundary(rng.usize(..=text.len()));
    let (at, elsewhere, from) = (place(text), place(text), place(other));
    let near = text.floor_char_boundary(at + rng.usize(1..6));
    let piece = PIECES[rng.usize(..PIECES.len())];
    match rng.u8(..8) {
        0 | 1 => text.insert_str(at, piece),
        2 => text.replace_range(at..near, piece),
        3 => text.replace_range(at..near, ""),
        4 => text.replace_range(at.min(elsewhere)..at.max(elsewhere), ""),
        5 => text.truncate(at),
        6 => text.insert_str(at, &other[from..other.floor_char_boundary(from + rng.usize(..80))]),
        _ if at < near => *text = text.replace(&text[at..text.ceil_char_boundary(at + 1)], piece),
        _ => {}
    }
}

fn options(rng: &mut Rng) -> ReadOptions {
    let mut options = ReadOptions::default();
    let names = ["n", "sg", "1", "2", "3", "win", "value"];
    match rng.u8(..12) {
        0..=2 => options.layout = Some(rng.choice(Layout::NAMES).unwrap().parse().unwrap()),
        3 => options.first_index = rng.choice([1, -3, i64::MAX, i64::MIN]),
        4 => options.inputs = (0..rng.usize(1..3)).map(|_| rng.choice(names).unwrap().to_owned()).collect(),
        5 => options.target = rng.choice(names).map(str::to_owned),
        _ => {}
    }
    options
}

/// Returns whether the bytes were read.
fn assert_sound(bytes: &[u8], options: &ReadOptions) -> bool {
    let limits = Limits { input_bytes: 1 << 20, memory_bytes: Some(1 << 30), ..Limits::default() };
    let table = match mexlab_store::read("sample", bytes, options, &limits) {
        Ok(reading) => reading.table,
        Err(error) => {
            assert!(error.message().contains("sample"), "{error}");
            return false;
        }
    };
    assert!(table.columns.iter().all(|column| column.data.len() == table.len()));
    assert!(table.columns.is_sorted_by_key(|column| column.role as u8));
    assert!(!table.is_empty() && table.inputs().count() > 0 && table.with_role(Role::Result).count() > 0);
    assert_eq!(table.names().into_iter().collect::<HashSet<_>>().len(), table.columns.len());
    assert_eq!((0..table.len()).map(|row| table.position(row)).collect::<HashSet<_>>().len(), table.len());
    // What was read can be stored, and comes back the same.
    let stored = written(Format::Parquet, std::slice::from_ref(&table), None).unwrap();
    assert_eq!(content(&read(stored).unwrap().table), content(&table));
    true
}

#[test]
fn damaged_text_gives_a_sound_table_or_an_error() {
    let samples = samples::all();
    let (rounds, mut accepted, mut failures) = (rounds(10_000), 0, Vec::new());
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let mut text = if seed % 8 == 0 { String::new() } else { rng.choice(&samples).unwrap().text.to_owned() };
        for _ in 0..rng.usize(1..if text.is_empty() { 40 } else { 5 }) {
            let other = rng.choice(&samples).unwrap().text;
            mutate(rng, &mut text, other);
        }
        let options = options(rng);
        match catch_unwind(|| assert_sound(text.as_bytes(), &options)) {
            Ok(was_read) => accepted += u64::from(was_read),
            Err(_) => failures.push(format!("seed {seed}: {options:?} {text:?}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures[..failures.len().min(20)].join("\n"));
    // Much of the damage is harmless, and much is not.
    assert!((rounds / 4..rounds * 3 / 4).contains(&accepted), "{accepted} of {rounds} were read");
}

#[test]
fn random_tables_in_random_spellings_are_read_right() {
    const SPELLINGS: [(&str, &str); 9] = [
        ("", "A B V"),
        ("a,b,sg\n", "A,B,V"),
        ("Take-away game\n\nA;B;SG\n", "A;B;V"),
        ("a\tb\tanswer\n", "A\tB\tV"),
        ("ans,a,b\n", "V,A,B"),
        ("", "sg[A][B] = V"),
        ("", "(A, B) -> V"),
        ("", "{\"a\": A, \"b\": B, \"sg\": V}"),
        ("| a | b | sg |\n| --- | --- | --- |\n", "| A | B | V |"),
    ];
    for seed in 0..rounds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let ((header, line), first, most) = (rng.choice(SPELLINGS).unwrap(), rng.i64(0..2), rng.i64(3..1000));
        let (height, width) = (rng.i64(3..9), rng.i64(3..9));
        let cells = |i: i64| [first + i / width, first + i % width, rng.i64(0..most)];
        let truth: Vec<[i64; 3]> = (0..height * width).map(cells).collect();
        let spell = |row: &[i64; 3]| {
            let filled =
                ["A", "B", "V"].iter().zip(row).fold(line.to_owned(), |s, (x, n)| s.replace(x, &n.to_string()));
            filled + "\n"
        };
        let text = header.to_owned() + &truth.iter().map(spell).collect::<String>();
        let table = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}")).table;
        let expected: Vec<String> = truth.iter().map(|[a, b, value]| format!("({a}, {b}, {value})")).collect();
        assert_eq!((rows(&table), table.inputs().count()), (expected.join(" "), 2), "{text}");
    }
}

#[test]
fn random_bytes_give_a_sound_table_or_an_error() {
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let bytes: Vec<u8> =
            (0..rng.usize(..200)).map(|_| if rng.bool() { rng.u8(..) } else { rng.u8(32..58) }).collect();
        assert_sound(&bytes, &ReadOptions::default());
    }
}

#[test]
fn a_damaged_parquet_file_is_never_read_as_other_rows() {
    let table = stored::every_type();
    let whole = written(Format::Parquet, std::slice::from_ref(&table), Some(&stored::provenance())).unwrap();
    assert_eq!(content(&read(&whole).unwrap().table), content(&table));
    let mut rng = Rng::with_seed(0);
    for at in 4..whole.len() {
        for _ in 0..rounds(2) {
            let mut bytes = whole.clone();
            bytes[at] ^= if rng.bool() { 1 << rng.u8(..8) } else { rng.u8(1..) };
            let Ok(reading) = read(&bytes) else { continue };
            assert_eq!(content(&reading.table), content(&table), "byte {at}");
            assert_eq!(reading.provenance, Some(stored::provenance()), "byte {at}");
        }
        assert!(at < 16 || read(&whole[..at]).unwrap_err().message().contains("Parquet"), "{at} bytes");
    }
}

/// Each of these would overflow the stack or take hours if a step were recursive or quadratic.
#[test]
fn long_repetitions_are_refused() {
    for piece in ["(", "[", "{1:", "[(", "\"", "'", "(1,", "/*", "a(", "-", "the ", "\u{1b}[", "**", "|", "[x] ", "\\'"]
    {
        let error = read(piece.repeat(100_000)).unwrap_err();
        assert!(error.message().len() < 600, "{piece}");
    }
}
