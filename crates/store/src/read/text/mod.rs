//! Bytes to cells: decoding, cleaning and tokenising, with no opinion on layout.

mod cell;
mod clean;
mod comments;
mod decode;
mod escape;
mod habits;
pub mod lex;
pub mod number;
mod padding;
pub mod words;

pub use cell::{Cell, Flag, Kind, Sep};
pub use clean::{clean, with_line_feeds};
pub use comments::uncomment;
pub use decode::decode;
pub use escape::unescape;
pub use habits::{Habits, is_brackets};
pub use padding::unpad;
