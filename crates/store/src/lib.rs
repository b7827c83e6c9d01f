//! Internal to mexlab, with no stable API: tables to and from files and data frames.

mod column;
mod disk;
mod json;
mod parquet;
mod read;
mod write;

pub use disk::{Inputs, OutputFolder, create_folder, write_atomically};
pub use parquet::{Cell, CellType, RecordColumn, Records, to_data_frame};
pub use polars;
pub use read::{Layout, ReadOptions, Reading, read, read_path};
pub use write::{Format, TableWriter};
