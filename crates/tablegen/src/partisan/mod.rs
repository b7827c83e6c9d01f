//! Partisan games. The general search solves them, with the handle of a canonical form in each cell.
//!
//! Who wins needs no canonical forms as long as no move leaves a sum. So where that is all that is asked, the
//! search starts with outcome classes, and starts again with canonical forms at the first sum.

mod appraiser;
mod cells;
mod questions;

use mexlab_model::column::{OUTCOME, TEMPERATURE, VALUE};
use mexlab_model::{Error, Result};
use mexlab_partisan::{Calculator, Store};

pub(crate) use appraiser::Appraiser;
pub(crate) use cells::Cells;

use crate::meter::Meter;
use crate::storage::Memory;

/// How much the table of a partisan game says. Each step costs more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Outcome,
    #[default]
    Value,
    Temperature,
}

impl Detail {
    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Detail::Outcome => &[OUTCOME],
            Detail::Value => &[VALUE, OUTCOME],
            Detail::Temperature => &[VALUE, OUTCOME, TEMPERATURE],
        }
    }
}

/// A calculator that keeps to the deadline and to the limit on memory. One sum may take any amount of both.
fn calculator<'a>(store: &'a Store, meter: &'a Meter, memory: &'a Memory) -> Calculator<'a> {
    Calculator::watched(store, move |bytes| -> Result<()> {
        meter.spend(0)?;
        memory.check(bytes).map_err(|_| {
            Error::limit(format!("the values of this game need more than {} of memory", memory.limit))
                .with_note("Try a smaller --size; --max-memory sets the limit.")
        })
    })
}
