//! Lists the built-in games.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Adding a built-in game takes one file under `games/`.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in fs::read_dir("games")? {
        names.extend(entry?.file_name().to_str().and_then(|name| name.strip_suffix(".py")).map(str::to_owned));
    }
    names.sort();
    let mut list = String::from("&[\n");
    for name in names {
        writeln!(list, r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/{name}.py"))),"#)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("games.rs"), list + "]")?)
}
