//! A file or standard input as bytes, within the limit on size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use mexlab_model::{Error, Limits, Result, grouped};

use crate::Allowance;

/// Files that people take for tables, and what to do about each.
const OTHER_KINDS: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"\x93NUMPY", "a binary NumPy array; write it with numpy.savetxt"),
    (b"%PDF", "a PDF file; copy the table out as text"),
];

/// A pipe is held against the limits after each piece of this size.
const PIECE_BYTES: u64 = 1 << 20;

/// What stands for a file, or for `-`, in messages.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// A file over a limit is refused unread, and a pipe as soon as it passes one.
pub fn load(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let name = name_of(path);
    let failed = |cause: io::Error| Error::io(format_args!("read {name}"), &cause);
    let (mut stream, announced): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = File::open(path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        (Box::new(file), length)
    };
    check_size(&name, announced, limits)?;
    let mut allowance = Allowance::new(&name, limits);
    allowance.claim(announced)?;
    let mut bytes = Vec::with_capacity(announced as usize);
    loop {
        let piece = stream.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes).map_err(failed)? as u64;
        if piece == 0 {
            return Ok(bytes);
        }
        check_size(&name, bytes.len() as u64, limits)?;
        if bytes.len() as u64 > announced {
            // A buffer that grows may be twice as large as its content.
            allowance.claim(2 * piece)?;
        }
    }
}

pub fn check_kind(name: &str, bytes: &[u8]) -> Result<()> {
    let other = OTHER_KINDS.iter().find(|(magic, _)| bytes.starts_with(magic));
    other.map_or(Ok(()), |(_, what)| Err(Error::input(format!("{name} is {what}"))))
}

pub fn check_size(name: &str, length: u64, limits: &Limits) -> Result<()> {
    if length <= limits.input_bytes {
        return Ok(());
    }
    let limit = grouped(limits.input_bytes);
    Err(Error::limit(format!("{name} is larger than the limit of {limit} bytes; raise it with --max-input")))
}
