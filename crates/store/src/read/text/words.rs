//! The words in which people say who wins.

use super::Kind;

/// For the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Lose,
    Draw,
}

impl Outcome {
    pub fn opposite(self) -> Outcome {
        match self {
            Outcome::Win => Outcome::Lose,
            Outcome::Lose => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
        }
    }
}

/// Letters for a win, a loss and a draw. One letter can be in several, so a whole column decides.
pub const ALPHABETS: [[&str; 3]; 7] = [
    ["N", "P", "DO"],
    ["W", "L", "DT"],
    ["Y", "N", ""],
    ["T", "F", ""],
    ["F", "S", "D"],
    ["A", "B", "D"],
    ["+", "-", ""],
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A player, and the outcome if that player wins.
    Player(Outcome),
    Verb(Outcome),
    Not,
    Filler,
}

fn part(word: &str) -> Option<Part> {
    let mut buffer = [0; 10];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"first" | b"1st" | b"alice" | b"next" | b"mover" | b"current" | b"p1" | b"player1" | b"sente"
        | b"takahashi" => Part::Player(Outcome::Win),
        b"second" | b"2nd" | b"bob" | b"previous" | b"opponent" | b"p2" | b"player2" | b"gote" | b"aoki" => {
            Part::Player(Outcome::Lose)
        }
        b"win" | b"wins" | b"winning" | b"won" | b"victory" => Part::Verb(Outcome::Win),
        b"lose" | b"loses" | b"losing" | b"loss" | b"losses" | b"lost" | b"loose" | b"fail" | b"defeat" | b"cold"
        | b"loser" | b"losers" => Part::Verb(Outcome::Lose),
        b"hot" => Part::Verb(Outcome::Win),
        b"draw" | b"draws" | b"drawn" | b"tie" | b"tied" => Part::Verb(Outcome::Draw),
        b"not" | b"cannot" | b"can't" | b"doesn't" | b"won't" | b"never" => Part::Not,
        b"player" | b"position" | b"positions" | b"pos" | b"state" | b"states" | b"is" | b"the" | b"can" | b"will"
        | b"must" | b"always" | b"does" | b"for" | b"by" | b"hand" => Part::Filler,
        _ => return None,
    })
}

const CHINESE: [(&str, Part); 19] = [
    ("先手", Part::Player(Outcome::Win)),
    ("先", Part::Player(Outcome::Win)),
    ("后", Part::Player(Outcome::Lose)),
    ("後", Part::Player(Outcome::Lose)),
    ("胜负", Part::Filler),
    ("胜败", Part::Filler),
    ("输赢", Part::Filler),
    ("是否", Part::Filler),
    ("胜", Part::Verb(Outcome::Win)),
    ("勝", Part::Verb(Outcome::Win)),
    ("赢", Part::Verb(Outcome::Win)),
    ("败", Part::Verb(Outcome::Lose)),
    ("敗", Part::Verb(Outcome::Lose)),
    ("负", Part::Verb(Outcome::Lose)),
    ("負", Part::Verb(Outcome::Lose)),
    ("输", Part::Verb(Outcome::Lose)),
    ("平", Part::Verb(Outcome::Draw)),
    ("和局", Part::Verb(Outcome::Draw)),
    ("不", Part::Not),
];

/// Common words that only share a character with an outcome.
const CHINESE_OTHER: [&str; 9] = ["输入", "输出", "最后", "然后", "之后", "首先", "平方", "不超过", "负数"];

/// Each meaningful part of a text, in order.
fn parts(text: &str) -> Vec<Part> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let word = &rest[..word_length(rest)];
        let mut length = word.len().max(c.len_utf8());
        if !word.is_empty() {
            let next = rest[length..].trim_start_matches([' ', '-', '_']).as_bytes();
            let before_noun = ["pos", "sta", "态", "点", "局"]
                .iter()
                .any(|noun| next.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(noun.as_bytes())));
            found.extend(match word {
                "N" | "n" if before_noun => Some(Part::Verb(Outcome::Win)),
                "P" | "p" if before_noun => Some(Part::Verb(Outcome::Lose)),
                _ if word.eq_ignore_ascii_case("player") && next.starts_with(b"1") => Some(Part::Player(Outcome::Win)),
                _ if word.eq_ignore_ascii_case("player") && next.starts_with(b"2") => Some(Part::Player(Outcome::Lose)),
                _ => part(word),
            });
        } else if let Some(other) = CHINESE_OTHER.iter().find(|other| rest.starts_with(**other)) {
            length = other.len();
        } else if let Some((word, part)) = CHINESE.iter().find(|(word, _)| rest.starts_with(word)) {
            found.push(*part);
            length = word.len();
        }
        rest = &rest[length..];
    }
    found
}

/// The ASCII word that starts the text. In `FirstWins` that is `First`.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends = |i: usize| match bytes[i] {
        b'\'' => i == 0,
        byte => {
            !byte.is_ascii_alphanumeric() || (i > 0 && byte.is_ascii_uppercase() && bytes[i - 1].is_ascii_lowercase())
        }
    };
    (0..bytes.len()).find(|&i| ends(i)).unwrap_or(bytes.len())
}

/// What a phrase such as `second`, `Alice loses`, `P-position` or `先手必败` says, if it says one thing.
pub fn outcome(text: &str) -> Option<Outcome> {
    let (player, verb, negated) = gather(text)?;
    let said = match (player, verb) {
        (None, None) => return None,
        (Some(Outcome::Lose), verb) => verb.unwrap_or(Outcome::Win).opposite(),
        (_, verb) => verb.unwrap_or(Outcome::Win),
    };
    Some(if negated { said.opposite() } else { said })
}

/// Whether the text is short and has no English word that could change its meaning.
pub fn is_plain(text: &str) -> bool {
    let known = |word: &str| word.len() <= 1 || matches!(word, "to" | "move") || !parts(word).is_empty();
    text.len() <= 64 && text.split(|c: char| !c.is_ascii_alphanumeric() && c != '\'').all(known)
}

/// Like `outcome`, where a player's name alone says nothing: `first 20 terms`, `second pile`.
pub fn stated_outcome(text: &str) -> Option<Outcome> {
    gather(text)?.1.and(outcome(text))
}

/// Whether the text names a player and says no more: `Alice`, `second player`.
pub fn is_player(text: &str) -> bool {
    matches!(gather(text), Some((Some(_), None, false)))
}

/// `None` if the text has two different players or verbs.
fn gather(text: &str) -> Option<(Option<Outcome>, Option<Outcome>, bool)> {
    let (mut player, mut verb, mut negated) = (None, None, false);
    for part in parts(text) {
        match part {
            Part::Player(side) if *player.get_or_insert(side) != side => return None,
            Part::Verb(said) if *verb.get_or_insert(said) != said => return None,
            Part::Not => negated = true,
            _ => {}
        }
    }
    Some((player, verb, negated))
}

/// Whether `word` carries on the phrase before it, as `wins` does after `first player`.
pub fn continues(phrase: &str, word: &str) -> bool {
    const LONGEST: usize = 48;
    let Some(next) = part(word).filter(|_| phrase.len() < LONGEST) else { return false };
    if matches!(phrase, "N" | "P") {
        return word.len() >= 3 && word[..3].eq_ignore_ascii_case("pos");
    }
    let repeats =
        |earlier: Part| matches!((earlier, next), (Part::Player(_), Part::Player(_)) | (Part::Verb(_), Part::Verb(_)));
    phrase.split(' ').all(|earlier| part(earlier).is_some_and(|earlier| !repeats(earlier)))
}

pub fn truth(word: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if among(&["true", "yes", "wahr", "vrai", "verdadero", "是", "真", "✓", "✔", "√", "✅"]) {
        Some(true)
    } else {
        among(&["false", "no", "falsch", "faux", "falso", "否", "假", "✗", "✘", "×", "❌"]).then_some(false)
    }
}

/// What kind of cell a word or a few words make.
pub fn kind(text: &str) -> Kind {
    let spelled_in = |alphabet: &[&str; 3]| text.chars().all(|c| alphabet.iter().any(|letters| letters.contains(c)));
    let lower_case = text.bytes().all(|byte| b"wl".contains(&byte)) || text.bytes().all(|byte| b"np".contains(&byte));
    if truth(text).is_some() {
        Kind::Bool
    } else if lower_case || ALPHABETS.iter().any(spelled_in) {
        Kind::Letters
    } else if matches!(part(text), Some(Part::Player(_) | Part::Verb(_))) {
        Kind::Phrase
    } else if is_chinese_run(text) {
        Kind::Letters
    } else if text.len() > 64 || text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Kind::Word
    } else if outcome(text).is_some() {
        Kind::Phrase
    } else {
        Kind::Word
    }
}

/// `败胜胜败`: an outcome in each character.
fn is_chinese_run(text: &str) -> bool {
    text.chars().all(|c| "胜败负赢输先后平".contains(c)) && text.chars().count() > 2
}

/// Whether a word stands in the place of a number that is missing.
pub fn is_missing(word: &str) -> bool {
    ["nan", "na", "n/a", "null", "none"].iter().any(|known| known.eq_ignore_ascii_case(word))
}
