//! A game written in Rust: its table as a data frame, and its laws.

use mexlab::{Game, Language, Moves, Rules};

/// Take stones from a heap, or break it in two.
struct LaskersNim;

impl Rules for LaskersNim {
    type Position = i64;
    const PARAMETERS: &[&str] = &["n"];

    fn moves(&self, &n: &i64, moves: &mut Moves<i64>) {
        (0..n).for_each(|left| moves.to(left));
        (1..=n / 2).for_each(|part| moves.split([part, n - part]));
    }

    fn positions(&self, size: i64) -> impl Iterator<Item = i64> {
        0..=size
    }
}

fn main() -> mexlab::Result<()> {
    let game = Game::from_rules("Lasker's Nim", LaskersNim);
    println!("{}", game.table(8)?.to_data_frame()?);
    if let Some(law) = game.law("sg")? {
        println!("{law}\n\n{}", law.export(Language::Cpp)?);
    }
    Ok(())
}
