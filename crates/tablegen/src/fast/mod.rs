//! Methods that use the form of the rules to look at far fewer moves than there are.

use mexlab_form::Form;

use crate::halt::Attempt;
use crate::meter::Meter;
use crate::storage::{Nodes, Point, Shape};

pub(crate) struct Plan;

pub(crate) struct Sweep {
    pub shape: Shape,
}

impl Plan {
    pub fn of(_: &Form) -> Option<Plan> {
        None
    }

    pub fn bytes_per_cell(&self) -> u64 {
        0
    }

    pub fn sweep(&self, _: &[(i64, i64)], _: Vec<Point>, _: usize) -> Option<Sweep> {
        None
    }
}

impl Sweep {
    pub fn fill(&self, _: &Nodes, _: &Meter) -> Attempt<()> {
        Ok(())
    }

    pub fn method(&self) -> &'static str {
        ""
    }
}
