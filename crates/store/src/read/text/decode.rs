//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use mexlab_model::{Error, Result};

use super::words;

/// Files that people take for tables, and what to do about each.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"\x93NUMPY", "a binary NumPy array; write it with numpy.savetxt"),
    (b"%PDF", "a PDF file; copy the table out as text"),
    (b"\xff\xfe\0\0", "in UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "in UTF-32; save it as UTF-8"),
];

/// The text, and the name of its encoding unless that is UTF-8.
pub fn decode<'a>(name: &str, bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, Option<&'static str>)> {
    if let Some((_, what)) = NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::input(format!("{name} is {what}")));
    }
    let encoding = match label {
        None => guess(bytes),
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::input(format!("there is no encoding {label}; --encoding takes names such as utf-8, utf-16le or gbk"))
        })?,
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    let nul = text.trim_end_matches('\0').find('\0');
    if let Some(at) = nul.or_else(|| text.find('\u{fffd}').filter(|_| malformed)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::input(format!(
            "{name}, line {line}: these bytes are not {} text; if the file is text, name its encoding with --encoding",
            encoding.name()
        )));
    }
    Ok((text, (encoding != UTF_8).then(|| if encoding == GB18030 { "GBK" } else { encoding.name() })))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Tables are mostly ASCII, which UTF-16 pads with a zero byte on one side.
    let start = &bytes[..bytes.len().min(4096)];
    let zeros = |side: usize| start.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > start.len() / 8 + 4 * even => return UTF_16LE,
        (even, odd) if even > start.len() / 8 + 4 * odd => return UTF_16BE,
        _ => {}
    }
    // Where they are not, the line breaks still show it.
    match start.chunks_exact(2).find(|unit| matches!(unit, [b'\n', 0] | [0, b'\n'])) {
        Some([0, _]) => return UTF_16BE,
        Some(_) => return UTF_16LE,
        None => {}
    }
    let valid = Encoding::utf8_valid_up_to(bytes);
    if valid == bytes.len() || bytes[..valid].iter().filter(|byte| !byte.is_ascii()).count() > 16 {
        return UTF_8;
    }
    // Two words repeated are too little for the detector, so known words decide first.
    let from = bytes[..valid].iter().position(|byte| !byte.is_ascii()).unwrap_or(valid).saturating_sub(64);
    let sample = &bytes[from..bytes.len().min(from + (1 << 16))];
    if words::has_chinese_outcome(&GB18030.decode_without_bom_handling(sample).0) {
        return GB18030;
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(sample, from + sample.len() == bytes.len());
    match detector.guess(Some(b"cn"), false) {
        guessed if guessed.decode_without_bom_handling(bytes).1 => WINDOWS_1252,
        guessed => guessed,
    }
}
