//! Solving and mining a whole family of games into one Parquet data set.

mod folder;
mod member;
mod part;
mod period;
mod plan;
mod run;
pub mod slurm;
mod table;
mod writer;

pub use folder::{Contents, is_sweep, protect, read};
pub use member::{FAILED, UNFINISHED};
pub use part::SHARE;
pub use plan::{Plan, Shard};
pub use run::{member_bytes, run};
pub use table::to_table;
