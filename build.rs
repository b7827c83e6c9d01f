//! Lists the built-in games, and chooses how the program is linked.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    link_at_fixed_address();
    list_games()
}

/// The program holds some 200,000 addresses, mostly in polars. Moving them would take most of a short run.
fn link_at_fixed_address() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// Adding a built-in game takes one file under `games/`.
fn list_games() -> Result<(), Box<dyn std::error::Error>> {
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
