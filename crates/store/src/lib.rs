//! Internal to mexlab, with no stable API: tables to and from files and data frames.
