//! Bytes to text, which is the libraries' business.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use mexlab_model::{Error, Result};

/// The detector reads a few megabytes a second, and a table shows its encoding early.
const SAMPLE_BYTES: usize = 1 << 20;

/// The text, and the name of its encoding unless that is UTF-8. A byte order mark comes before the label.
pub fn decode<'a>(name: &str, bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, Option<&'static str>)> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::input(format!("there is no encoding {label}; --encoding takes names such as utf-8, utf-16le or gbk"))
        })?,
        None => {
            let mut detector = chardetng::EncodingDetector::new();
            detector.feed(&bytes[..bytes.len().min(SAMPLE_BYTES)], bytes.len() <= SAMPLE_BYTES);
            // Chinese is the one language besides English whose words for a win and a loss are known.
            detector.guess(Some(b"cn"), true)
        }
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
    Ok((text, (encoding != UTF_8).then(|| encoding.name())))
}
