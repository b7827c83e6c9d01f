//! The pipeline from a source to its table, laws and verdicts. The public API and the command line
//! are both thin layers over it.

pub mod advice;
pub mod catalogue;
pub mod check;
pub mod discover;
pub mod domain;
mod effort;
pub mod export;
mod game;
pub mod given;
mod hints;
mod lookup;
pub mod partisan;
pub mod position;
pub mod prove;
pub mod publish;
pub mod reading;
mod rereading;
mod steering;
mod subject;
mod theorems;
mod view;
mod wording;

pub use effort::Effort;
pub use game::{Playable, Script};
pub use subject::{Seen, Subject};
pub use view::View;
