//! Internal to mexlab, with no stable API: charts, pages and exported code.

mod chart;
mod export;
mod outcome;
mod page;
mod terminal;
mod text;
mod views;

pub use export::{Condition, Domain, ExportOptions, Language, Remedy, export, export_table};
pub use page::{ClaimSection, LawSection, Report, SweepMember, render, render_sweep};
pub use terminal::{Style, pretty};
pub use views::{ChartChoices, ChartRange, ColourScale};

/// Each file's name within the report's folder, and its bytes.
pub type Files = Vec<(String, Vec<u8>)>;
