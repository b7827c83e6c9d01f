//! Putting files on the disk so that nothing of the user's is lost.

mod access;
mod atomic;
mod folder;
mod inputs;
mod turn;

pub use atomic::write_atomically;
pub use folder::{OutputFolder, create_folder};
pub use inputs::Inputs;
pub use turn::{Turn, in_turn};
