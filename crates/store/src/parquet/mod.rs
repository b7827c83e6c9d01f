//! Parquet files: stored tables, the parts of a sweep, and other programs' data frames.

mod checksum;
mod decode;
mod encode;
mod leaf;
mod pandas;
mod records;
mod table;

pub use checksum::Integrity;
pub use decode::is_parquet;
pub use records::{RecordColumn, Records};
pub use table::{Opened, Writer, open};

/// The keys and values in a file's footer.
type Metadata = Vec<(String, String)>;

fn lookup<'m>(metadata: &'m Metadata, key: &str) -> Option<&'m str> {
    metadata.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
}
