//! Internal to mexlab, with no stable API: finding and testing laws.
//!
//! [`discover`] splits a table into small rows and larger unseen ones, hands the small ones to
//! every method, and keeps the shortest candidate that survives the unseen rows.

mod columns;
mod cost;
mod decision_list;
mod decompose;
mod draft;
mod enumerate;
mod finding;
mod fit;
mod holes;
mod methods;
mod oracle;
mod problem;
mod schedule;
mod settings;
mod simplify;
mod validate;
mod vocabulary;

pub use draft::Draft;
pub use finding::{Candidate, Discovery, Finding};
pub use fit::periodic_law;
pub use oracle::Domain;
pub use schedule::{check, discover};
pub use settings::Settings;
pub use validate::{Checked, Found};
pub use vocabulary::reference as vocabulary;
