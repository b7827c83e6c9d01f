//! The names of the result columns that solving gives.

/// The Grundy value, under normal play.
pub const SG: &str = "sg";
/// The mover's total minus the other player's, under scoring play.
pub const SCORE: &str = "score";
/// Whether the player about to move wins.
pub const WIN: &str = "win";
/// Whether best play is a draw.
pub const DRAW: &str = "draw";

/// What a function returns.
pub const ANSWER: &str = "answer";

/// The canonical form of a partisan game.
pub const VALUE: &str = "value";
/// Who wins a partisan game: `L`, `R`, `N` or `P`.
pub const OUTCOME: &str = "outcome";
/// The temperature of a partisan game.
pub const TEMPERATURE: &str = "temperature";

/// The names that solving an impartial game can give to a column.
pub const RESULT_COLUMNS: [&str; 4] = [SG, SCORE, WIN, DRAW];
