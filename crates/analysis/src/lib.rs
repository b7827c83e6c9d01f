//! Internal to mexlab, with no stable API: finding and testing laws.
//!
//! [`discover`] splits a table into small rows and larger unseen ones, hands the small ones to
//! every family of laws, and keeps the shortest candidate that survives the unseen rows.

mod cost;
mod draft;
mod families;
mod finding;
mod fit;
mod formula;
mod oracle;
mod problem;
mod schedule;
mod settings;
mod simplify;
mod validate;
mod work {
    pub use mexlab_model::Work;
}

pub use finding::{Candidate, Discovery, Finding};
pub use fit::periodic_law;
pub use oracle::Domain;
pub use schedule::{check, discover};
pub use settings::Settings;
pub use validate::{Checked, Found};
