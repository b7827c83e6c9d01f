//! Internal to mexlab, with no stable API: charts, pages and exported code.

mod export;
mod page;
mod sweep;
mod terminal;

pub use export::{ExportOptions, Language, export};
pub use page::{ClaimSection, LawSection, Report, render};
pub use sweep::{SweepMember, render_sweep};
pub use terminal::{Style, pretty};

/// Each file's name within the report's folder, and its bytes.
pub type Files = Vec<(String, Vec<u8>)>;
