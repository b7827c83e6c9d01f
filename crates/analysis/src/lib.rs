//! Internal to mexlab, with no stable API: finding and testing laws.
//!
//! [`discover`] splits a table into small rows and larger unseen ones, hands the small ones to
//! every family of laws, and keeps the shortest candidate that survives the unseen rows.

mod cost;
mod domain;
mod draft;
mod driver;
mod families;
mod finding;
mod fit;
mod formula;
mod problem;
mod simplify;
mod work;

pub use domain::Domain;
pub use driver::discover;
pub use finding::{Discovery, Finding, Found, Settings};
pub use fit::periodic_law;
