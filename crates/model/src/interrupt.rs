//! Stopping one call from another thread, as Ctrl-C in a notebook must.
//!
//! The call runs on threads of its own, which [`Interrupt::watch`] one flag. To them, every deadline has passed once
//! the flag is set. So the work winds down as it does when time runs out, and other calls go on.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

thread_local! {
    static WATCHED: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

/// A flag that its clones share.
///
/// ```
/// let interrupt = mexlab_model::Interrupt::default();
/// interrupt.watch();
/// assert!(mexlab_model::Work::unlimited().spend(1));
/// interrupt.set();
/// assert!(!mexlab_model::Work::unlimited().spend(1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Makes this the flag of the calling thread, for the rest of its life.
    pub fn watch(&self) {
        WATCHED.set(Some(self.clone()));
    }
}

/// Whether the flag that this thread watches is set.
pub fn is_interrupted() -> bool {
    WATCHED.with_borrow(|watched| watched.as_ref().is_some_and(Interrupt::is_set))
}

/// Whether work with this deadline should stop.
pub fn is_past(deadline: impl Into<Option<Instant>>) -> bool {
    is_interrupted() || deadline.into().is_some_and(|deadline| Instant::now() >= deadline)
}
