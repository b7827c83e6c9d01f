//! Laws for positions that hold tuples or strings.

use super::Family;

pub const FAMILIES: &[Family] = &[];
