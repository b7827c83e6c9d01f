//! Internal to mexlab, with no stable API: finding and testing laws.
