//! Internal to mexlab, with no stable API: programs to native code.
