//! Internal to mexlab, with no stable API: Python text to a structured program.
