//! The whole pipeline on a game file: `cargo run --release --example game_file -- games/wythoff.py`

use mexlab::Game;

fn main() -> mexlab::Result<()> {
    let game = Game::open(&std::env::args().nth(1).unwrap_or_else(|| "box".into()))?;
    println!("{}", game.table(8)?.to_data_frame()?);
    for law in game.discover()? {
        println!("{law}\n");
    }
    Ok(())
}
