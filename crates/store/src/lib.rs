//! Internal to mexlab, with no stable API: tables to and from files and data frames.

mod allowance;
mod cells;
mod column;
mod data_frame;
mod disk;
mod json;
mod parquet;
mod read;
mod write;

pub use allowance::Allowance;
pub use cells::{Cell, CellType, Cells};
pub use data_frame::{cells_of, from_data_frame, to_data_frame};
pub use disk::{Inputs, OutputFolder, Turn, create_folder, in_turn, write_atomically};
pub use parquet::{RecordColumn, Records};
pub use polars;
pub use read::{IndexLevel, Layout, ReadOptions, Reading, load, name_of, read, read_columns, read_path};
pub use write::{Format, TableWriter};
