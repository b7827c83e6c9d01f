//! Internal to mexlab, with no stable API: the parallel solver and its fast paths.
