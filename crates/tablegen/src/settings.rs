//! How a caller wants a game solved.

use std::sync::Arc;
use std::time::Instant;

use mexlab_model::{Int, Limits};

use crate::Detail;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// A fast path where the form of the rules allows one.
    #[default]
    Auto,
    /// Search every move of every position.
    General,
}

/// Is told how much of the size being solved is done, and out of how much. Any thread may call it.
pub type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Settings {
    pub method: Method,
    pub limits: Limits,
    /// Results are taken modulo this positive number.
    pub modulus: Option<Int>,
    /// The columns of a partisan game.
    pub detail: Detail,
    pub progress: Option<Progress>,
    /// Work past this moment fails with [`mexlab_model::ErrorKind::Budget`].
    pub deadline: Option<Instant>,
}
