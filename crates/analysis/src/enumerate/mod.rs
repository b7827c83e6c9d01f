//! The one enumerator of terms, which tells them apart by their values on a sample of rows.
//!
//! It works in two tiers. [`Features`] composes the words of the vocabulary, from lists down to numbers.
//! The [`Bank`] combines numbers, be they inputs or features, by arithmetic.

pub mod bank;
mod data;
mod features;
mod inputs;
pub mod lanes;
mod rows;
#[cfg(test)]
mod tests;
mod wording;

pub use bank::Bank;
pub use data::{Data, Grid};
pub use features::{Features, reference};
pub use inputs::is_forest;
pub use rows::Rows;
