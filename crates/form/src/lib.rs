//! Internal to mexlab, with no stable API: integer rules as guarded families of moves.
