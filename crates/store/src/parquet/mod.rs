//! Parquet files and data frames: the only code that touches polars.

mod arrays;
mod cells;
mod file;
mod records;
mod table;

pub use cells::{Cell, CellType};
pub use file::is_parquet;
pub use records::{RecordColumn, Records};
pub use table::{Opened, Writer, open, to_data_frame};
