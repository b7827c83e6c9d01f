//! Solving and mining a whole family of games into one Parquet data set.

mod folder;
mod member;
mod plan;
mod run;
pub mod slurm;
mod table;

pub use folder::{Contents, is_sweep, protect, read};
pub use plan::{Plan, Shard};
pub use run::{MEMBER_BYTES, run};
pub use table::{SHARE, to_table};
