//! What the miner is asked.

use std::time::{Duration, Instant};

use mexlab_model::Int;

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
    /// The only form that a law may take, in Python. Its names that are no columns are constants to solve for.
    pub shape: Option<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        let deadline = Instant::now() + Duration::from_secs(10);
        Settings { target: None, seconds: 10.0, deadline, runners_up: false, modulus: None, shape: None }
    }
}
