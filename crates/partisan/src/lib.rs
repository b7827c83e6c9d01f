//! Internal to mexlab, with no stable API: the values of short partisan games under normal play.
//!
//! A [`Store`] holds each canonical form once, so a [`Game`] is a small handle, and two games are equal exactly
//! when their handles are. Any number of threads share a store. Each computes through a [`Calculator`] of its own,
//! which remembers the sums and comparisons that it has made.
//!
//! ```
//! use mexlab_partisan::{Calculator, Outcome, Store};
//!
//! let store = Store::default();
//! let mut calculator = Calculator::new(&store);
//! let switch = calculator.parse("{1|-1}")?;
//! let half = calculator.parse("{0|1}")?;
//! let sum = calculator.add(switch, half)?;
//! assert_eq!(store.text(sum), "{3/2|-1/2}");
//! assert_eq!(calculator.outcome(sum)?, Outcome::Next);
//! assert_eq!(calculator.thermograph(sum)?.temperature().to_string(), "1");
//! # Ok::<(), mexlab_model::Error>(())
//! ```

mod calculator;
mod canonical;
mod cell;
mod dyadic;
mod notation;
mod order;
mod simple;
mod store;
mod thermograph;

pub use calculator::Calculator;
pub use cell::{cell_text, is_partisan};
pub use dyadic::Dyadic;
pub use order::Outcome;
pub use simple::NumberUpStar;
pub use store::{Game, Store};
pub use thermograph::{Thermograph, Wall};

/// Runs one level of a recursion over a game's options, which may be nested to any depth.
fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, level)
}
