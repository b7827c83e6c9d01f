//! Laws for functions of one integer.

use super::Family;

pub const FAMILIES: &[Family] = &[];
