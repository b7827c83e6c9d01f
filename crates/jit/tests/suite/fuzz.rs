//! Mutated programs must give a result or an error: no panic, no crash and no hang.

use crate::cpython::{PRELUDE, expected};
use crate::{play, tight};

/// Words, and single characters between them.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.char_indices().filter(|&(at, c)| !is_word(c) || !text[..at].ends_with(is_word)).map(|(at, _)| at);
    let starts: Vec<usize> = starts.chain([text.len()]).collect();
    starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

fn mutated(rng: &mut fastrand::Rng, text: &str, words: &[&str]) -> String {
    const ODD: [&str; 12] = [
        "None",
        "()",
        "[]",
        "{}",
        "'甲'",
        "-1",
        "0",
        "9223372036854775807",
        "(-9223372036854775807 - 1)",
        "count()",
        "range(10**18)",
        "len",
    ];
    let mut tokens = tokens(text);
    for _ in 0..rng.usize(1..3) {
        let is_word = |token: &str| token.starts_with(char::is_alphanumeric);
        let places: Vec<usize> = (0..tokens.len()).filter(|&i| is_word(tokens[i])).collect();
        let (anywhere, word) = (rng.usize(..tokens.len()), rng.choice(&places).copied().unwrap_or(0));
        match rng.u8(..10) {
            0 => tokens[anywhere] = "",
            1 => tokens[anywhere] = tokens[rng.usize(..tokens.len())],
            2..5 => tokens[word] = ODD[rng.usize(..ODD.len())],
            5..8 => tokens[word] = rng.choice(&places).map_or("", |&place| tokens[place]),
            _ => tokens[word] = words[rng.usize(..words.len())],
        }
    }
    tokens.concat()
}

#[test]
fn mutated_programs_never_crash() {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(setting("FUZZ_SEED", 1));
    let (expected, mut ran) = (expected(), 0);
    let names =
        mexlab_lang::Builtin::ALL.iter().map(|it| it.name()).chain(mexlab_lang::Method::ALL.iter().map(|it| it.name()));
    let words: Vec<&str> = names.collect();
    let prelude = PRELUDE.split("for p in").next().unwrap_or_default().to_owned()
        + &PRELUDE[PRELUDE.find("def after").unwrap()..];
    let rounds = setting("FUZZ_ROUNDS", 1_000);
    for round in 0..rounds {
        let text = if round % 8 == 0 {
            let (game, _) = rng.choice(&expected.games).unwrap();
            mutated(&mut rng, game, &words)
        } else {
            let (expression, _) = rng.choice(&expected.expressions).unwrap();
            format!("{prelude}\ndef moves(n): yield len(str(({})))", mutated(&mut rng, expression, &words))
        };
        match play("game.py", &text, &tight()) {
            Ok(()) => ran += 1,
            Err(error) => {
                assert!(!error.message().contains("cannot be compiled"), "{text}\n{error}");
                ran += u64::from(error.message().contains("at position"));
            }
        }
    }
    assert!(ran > rounds / 5, "only {ran} programs got as far as running");
}
