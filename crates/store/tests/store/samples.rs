//! Tables as programs print them. In tests/samples each starts with `@@ name`, may give flags after
//! `@flags`, and ends with its rows after `@rows` or a part of its error after `@error`.

use mexlab_model::Limits;
use mexlab_store::ReadOptions;

pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
    pub options: ReadOptions,
    pub expected: Result<&'static str, &'static str>,
}

pub fn all() -> Vec<Sample> {
    let files = [
        include_str!("../samples/records.txt"),
        include_str!("../samples/sequences.txt"),
        include_str!("../samples/grids.txt"),
        include_str!("../samples/delimited.txt"),
        include_str!("../samples/roles.txt"),
        include_str!("../samples/oeis.txt"),
        include_str!("../samples/refused.txt"),
    ];
    files.into_iter().flat_map(|file| file.split("@@ ").skip(1)).map(parse).collect()
}

fn parse(sample: &'static str) -> Sample {
    let (name, mut rest) = sample.split_once('\n').unwrap();
    let mut options = ReadOptions::default();
    if let Some((flags, text)) = rest.strip_prefix("@flags ").and_then(|rest| rest.split_once('\n')) {
        for pair in flags.split(' ').collect::<Vec<_>>().chunks(2) {
            match pair[0] {
                "--first-index" => options.first_index = Some(pair[1].parse().unwrap()),
                "--layout" => options.layout = Some(pair[1].parse().unwrap()),
                "--inputs" => options.inputs = pair[1].split(',').map(str::to_owned).collect(),
                "--target" => options.target = Some(pair[1].to_owned()),
                flag => panic!("{name}: unknown flag {flag}"),
            }
        }
        rest = text;
    }
    let (text, expected) = match rest.split_once("@rows ") {
        Some((text, rows)) => (text, Ok(rows.trim())),
        None => rest.split_once("@error ").map(|(text, error)| (text, Err(error.trim()))).unwrap(),
    };
    Sample { name, text, options, expected }
}

fn assert_all_read(save: impl Fn(&str) -> Vec<u8>) {
    let fault = |sample: Sample| {
        let found = mexlab_store::read("sample", &save(sample.text), &sample.options, &Limits::default());
        match (found.map(|reading| crate::rows(&reading.table)), sample.expected) {
            (Ok(rows), Ok(expected)) if rows == expected => None,
            (Err(error), Err(expected)) if error.message().contains(expected) => None,
            (Ok(rows), _) => Some(format!("{}: read as {rows:.120}", sample.name)),
            (Err(error), _) => Some(format!("{}: {error}", sample.name)),
        }
    };
    let faults: Vec<String> = all().into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_sample_is_read_right_or_refused_with_its_cause() {
    assert!(all().len() > 300);
    assert_all_read(|text| text.into());
}

#[test]
fn line_ends_make_no_difference() {
    assert_all_read(|text| text.replace('\n', "\r\n").into());
    assert_all_read(|text| text.replace('\n', "\r").into());
    assert_all_read(|text| text.trim_end_matches('\n').into());
    assert_all_read(|text| format!("{text}\n\n").into());
}

#[test]
fn encodings_make_no_difference() {
    assert_all_read(|text| format!("\u{feff}{text}").into());
    assert_all_read(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    assert_all_read(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect());
    let chinese = |text: &str| text.contains(|c| ('一'..='龥').contains(&c));
    assert_all_read(|text| if chinese(text) { encoding_rs::GBK.encode(text).0.into() } else { text.into() });
}
