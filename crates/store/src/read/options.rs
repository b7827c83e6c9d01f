//! What the user can say about a table that the reader would otherwise work out.

use std::fmt;
use std::str::FromStr;

use mexlab_model::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// `--first-index`: the number of the first term, row and column where the text numbers none.
    pub first_index: Option<i64>,
    /// `--inputs`: the input columns, by name or by number from 1. Unnamed inputs take these names.
    pub inputs: Vec<String>,
    /// `--target`: the result column, by name or by number from 1. An unnamed result takes this name.
    pub target: Option<String>,
    /// `--layout`
    pub layout: Option<Layout>,
    /// `--encoding`: a label such as `gbk` or `utf-16le`.
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A position and its results on each line.
    Rows,
    /// The terms of one sequence in order, however the lines break.
    Sequence,
    /// A value in every cell, with no labels: the row and the column are the inputs.
    Grid,
    /// A grid whose first row and first column are its labels.
    LabelledGrid,
    /// A grid whose first column labels its rows.
    LabelledRows,
    /// A grid whose first row labels its columns.
    LabelledColumns,
    /// Each line is a column of the table.
    Transposed,
    /// Only the losing positions, all others up to the largest being wins.
    Losing,
    /// Only the winning positions, all others up to the largest being losses.
    Winning,
}

impl Layout {
    const ALL: [Layout; 9] = [
        Layout::Rows,
        Layout::Sequence,
        Layout::Grid,
        Layout::LabelledGrid,
        Layout::LabelledRows,
        Layout::LabelledColumns,
        Layout::Transposed,
        Layout::Losing,
        Layout::Winning,
    ];

    /// The values of `--layout`.
    pub const NAMES: [&'static str; 9] = [
        "rows",
        "sequence",
        "grid",
        "labelled-grid",
        "labelled-rows",
        "labelled-columns",
        "transposed",
        "losing",
        "winning",
    ];
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Layout::NAMES[*self as usize])
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Layout> {
        let found = Layout::ALL.into_iter().find(|layout| layout.to_string().eq_ignore_ascii_case(name));
        found
            .ok_or_else(|| Error::input(format!("there is no layout {name}; choose from {}", Layout::NAMES.join(", "))))
    }
}
