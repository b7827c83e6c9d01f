//! A file or standard input as bytes, within the limit on size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use mexlab_model::{Error, Limits, Result, grouped};

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// A file over the limit is refused unread, and a pipe as soon as it passes the limit.
pub fn load(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let name = name_of(path);
    let failed = |cause: io::Error| Error::io(format_args!("read {name}"), &cause);
    let mut bytes = Vec::new();
    let stream: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        check_size(&name, length, limits)?;
        bytes.reserve_exact(length as usize);
        Box::new(file)
    };
    stream.take(limits.input_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    check_size(&name, bytes.len() as u64, limits)?;
    Ok(bytes)
}

pub fn check_size(name: &str, length: u64, limits: &Limits) -> Result<()> {
    if length <= limits.input_bytes {
        return Ok(());
    }
    let limit = grouped(limits.input_bytes);
    Err(Error::limit(format!("{name} is larger than the limit of {limit} bytes; raise it with --max-input")))
}
