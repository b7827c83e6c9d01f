//! What the miner is asked, and what it answers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mexlab_model::law::Law;
use mexlab_model::{Int, Table};

#[derive(Clone, Debug)]
pub struct Settings {
    /// The one column to explain. `None` means every result column.
    pub target: Option<String>,
    /// Scales every budget of work. At 10, a fruitless search takes about 7 s of two cores.
    pub seconds: f64,
    /// Only a backstop: a run that ends before it repeats exactly.
    pub deadline: Instant,
    /// Whether to keep the other laws that passed the same tests.
    pub runners_up: bool,
    /// The results are residues modulo this, from 0 up.
    pub modulus: Option<Int>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            target: None,
            seconds: 10.0,
            deadline: Instant::now() + Duration::from_secs(10),
            runners_up: false,
            modulus: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Discovery {
    /// The largest table that was used. Every law holds on all of it.
    pub table: Arc<Table>,
    pub findings: Vec<Finding>,
}

/// The outcome for one column.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub target: String,
    pub law: Option<Found>,
    /// Shortest first.
    pub runners_up: Vec<Found>,
    /// The families of laws that were searched.
    pub tried: Vec<String>,
    /// With no law, what was found in its place.
    pub notes: Vec<String>,
    /// Whether the deadline cut the search short, so that another run may differ.
    pub hit_deadline: bool,
}

/// A law that has passed its tests. It is not proved.
#[derive(Clone, Debug)]
pub struct Found {
    pub law: Law,
    /// The rows that the search could see.
    pub fitted_rows: usize,
    /// The other rows of the table.
    pub unseen_rows: usize,
    /// The positions beyond the table at which it was also tested.
    pub probes: usize,
}
