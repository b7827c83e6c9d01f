//! What the prose around a table says about it: ranges, a first index, a legend.

use super::text::words::{self, Outcome};

/// Titles, comments and other lines that are not data.
#[derive(Default)]
pub struct Context(Vec<String>);

/// The range that one or more variables run over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bound {
    pub names: Vec<String>,
    pub low: Option<i64>,
    pub high: i64,
    /// The least step from each variable to the next, if they are in order: 0 for `a <= b`, 1 for `a < b`.
    pub order: Option<i64>,
}

impl Context {
    const MOST_LINES: usize = 64;
    const LONGEST_LINE: usize = 400;

    pub fn add(&mut self, line: &str) {
        let line = line[..line.floor_char_boundary(Context::LONGEST_LINE)].trim();
        if self.0.len() < Context::MOST_LINES && !line.is_empty() && !self.0.iter().any(|known| known == line) {
            self.0.push(line.to_owned());
        }
    }

    pub fn bounds(&self) -> Vec<Bound> {
        let mut found = Vec::new();
        for line in &self.0 {
            let tokens = tokens(line);
            let mut at = 0;
            while at < tokens.len() {
                let (bound, length) = bound_at(&tokens, at).map_or((None, 1), |(bound, length)| (Some(bound), length));
                found.extend(bound);
                at += length;
            }
        }
        found
    }

    /// A first index that is given outright, as in `offset 1`, `n >= 1` or `starting at n = 1`.
    pub fn first_index(&self) -> Option<i64> {
        self.0.iter().find_map(|line| {
            let tokens = tokens(&line.to_lowercase());
            let words: Vec<&str> = tokens.iter().map(String::as_str).collect();
            (0..words.len()).find_map(|at| match words[at..] {
                ["offset", ":" | "=", n, ..] | ["offset", n, ..] | ["n" | "i", ">=", n, ..] => n.parse().ok(),
                ["at" | "from" | "with" | "从", "n" | "i", "=", n, ..] | ["n" | "i", "from" | "从", n, ..] => {
                    n.parse().ok()
                }
                ["starts" | "starting" | "indexed", "at" | "from", n, ..] | ["从", n, "开始", ..] => n.parse().ok(),
                [n, "-", "indexed" | "based", ..] => n.parse().ok(),
                _ => None,
            })
        })
    }

    /// The first label in a line such as `123456789012`, which numbers so many columns by their last digits.
    pub fn ruler(&self, count: usize) -> Option<i64> {
        let counts = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] == b'0' + (pair[0] - b'0' + 1) % 10;
        let ruler =
            self.0.iter().find(|line| count > 2 && line.len() == count && line.as_bytes().windows(2).all(counts));
        ruler.map(|line| (line.as_bytes()[0] - b'0').into())
    }

    /// Whether a caption such as `Table starts` says, in the way of the OEIS, that bare values follow.
    pub fn introduces_values(&self) -> bool {
        self.0.iter().any(|line| ["starts", "begins"].iter().any(|verb| line.trim_end_matches(':').ends_with(verb)))
    }

    /// Whether the text announces the losing or the winning positions, rather than all of them.
    pub fn listed_outcome(&self) -> Option<Outcome> {
        let counts = |line: &str| ["number of", "count", "how many", "个数", "数量"].iter().any(|w| line.contains(w));
        let announcing = self.0.iter().filter(|line| !counts(&line.to_lowercase()) && legend_of(line).is_empty());
        let said = |line: &String| {
            let squeezed = line.to_lowercase().replace(' ', "");
            let zero = ["sg=0", "sg==0", "sg(n)=0", "sg为0"].iter().any(|zero| squeezed.contains(zero));
            let letter = match squeezed.trim_end_matches([':', '=']) {
                "p" | "l" => Some(Outcome::Lose),
                "w" => Some(Outcome::Win),
                _ => zero.then_some(Outcome::Lose),
            };
            words::stated_outcome(line).or(letter)
        };
        announcing.rev().find_map(said).filter(|&outcome| outcome != Outcome::Draw)
    }

    /// Symbols that the text explains, as in `# = win, . = lose`.
    pub fn legend(&self) -> Vec<(String, Outcome)> {
        self.0.iter().flat_map(|line| legend_of(line)).collect()
    }

    /// Whether the text says that Bob, who usually moves second, moves first.
    pub fn bob_starts(&self) -> bool {
        let phrases = ["bobmovesfirst", "bobgoesfirst", "bobplaysfirst", "bobstarts", "bobfirst", "bob先"];
        self.0.iter().any(|line| {
            let squeezed = line.to_lowercase().replace(' ', "");
            phrases.iter().any(|phrase| squeezed.contains(phrase))
        })
    }
}

fn legend_of(line: &str) -> Vec<(String, Outcome)> {
    // `L the mover loses, . the mover wins`
    let clause = |clause: &str| {
        let (symbol, meaning) = clause.trim().split_once(' ')?;
        let alone = symbol.len() == 1 && !symbol.starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit());
        let outcome = words::stated_outcome(meaning).filter(|_| alone && words::is_plain(meaning))?;
        Some((symbol.to_owned(), outcome))
    };
    let mut found: Vec<_> = line.split([',', ';']).skip(1).filter_map(clause).collect();
    let line = [" means ", " if ", "表示", "代表", "->", ":"]
        .iter()
        .fold(line.to_owned(), |text, link| text.replace(link, "="));
    let pieces: Vec<&str> = line.split('=').collect();
    for (i, pair) in pieces.windows(2).enumerate() {
        let last_word = |piece: &'_ str| piece.trim_end().rsplit([' ', ',', ';', '(']).next().unwrap_or("").len();
        let before = pair[0].trim_end();
        let symbol = before[before.len() - last_word(before)..].trim_matches(['\'', '"']);
        let mut meaning = pair[1].trim_end();
        if i + 2 < pieces.len() {
            meaning = &meaning[..meaning.len() - last_word(meaning)];
        }
        let meaning = meaning.split([',', ';', ')']).next().unwrap_or("");
        let short = !symbol.is_empty() && meaning.split_whitespace().count() <= 6;
        if let Some(outcome) = words::outcome(meaning).filter(|_| short && words::stated_outcome(symbol).is_none()) {
            found.push((symbol.to_owned(), outcome));
        }
    }
    found
}

/// Words after which a minus is a sign.
const SIGNED_AFTER: [&str; 5] = ["offset", "from", "at", "to", "between"];

/// Runs of digits, of letters of one script, of dots and of comparison signs; other marks singly.
fn tokens(line: &str) -> Vec<String> {
    let class = |c: char| match c {
        '0'..='9' => 1,
        'a'..='z' | 'A'..='Z' | '_' => 2,
        '.' => 3,
        '<' | '>' | '=' => 4,
        _ if c.is_alphabetic() => 5,
        _ => 0,
    };
    let characters: Vec<char> = line.chars().collect();
    let runs = characters.chunk_by(|&a, &b| class(a) == class(b) && class(a) != 0);
    let mut tokens: Vec<String> = runs.filter(|run| !run[0].is_whitespace()).map(String::from_iter).collect();
    // A minus that follows no number and no variable is a sign, as in `n = -1..8` and `offset -2`.
    for at in (1..tokens.len().saturating_sub(1)).rev() {
        let leads = |word: &str| word.ends_with(['=', '<', '.', '[', '(', ':', ',']) || SIGNED_AFTER.contains(&word);
        if tokens[at] == "-" && tokens[at + 1].parse::<u32>().is_ok() && leads(&tokens[at - 1].to_lowercase()) {
            let digits = tokens.remove(at + 1);
            tokens[at] += &digits;
        }
    }
    // Powers and grouped thousands become one number.
    for at in (0..tokens.len().saturating_sub(2)).rev() {
        let [left, link, right, ..] = &tokens[at..] else { continue };
        let (Ok(base), Ok(exponent)) = (left.parse::<i64>(), right.parse::<u32>()) else { continue };
        let joined = match link.as_str() {
            "^" => base.checked_pow(exponent),
            "e" => 10i64.checked_pow(exponent).and_then(|scale| scale.checked_mul(base)),
            "," if right.starts_with("000") => format!("{left}{right}").parse().ok(),
            _ => None,
        };
        if let Some(joined) = joined {
            tokens.splice(at..at + 3, [joined.to_string()]);
        }
    }
    tokens
}

/// The bound that starts at this token, and how many tokens it takes.
fn bound_at(tokens: &[String], at: usize) -> Option<(Bound, usize)> {
    let lower: Vec<String> = tokens[at..].iter().take(16).map(|token| token.to_lowercase()).collect();
    let words: Vec<&str> = lower.iter().map(String::as_str).collect();
    let number = |word: &str| word.parse::<i64>().ok();
    if let Some(found) = inequality(&tokens[at..]) {
        return Some(found);
    }
    let (low, high, length) = match words[..] {
        [low, ".." | "..." | "-" | "~" | "to" | "through" | "到" | "至", high, ..] if number(low).is_some() => {
            (number(low), number(high)?, 3)
        }
        [low, ",", _, ",", "...", ",", high, ..] => (number(low), number(high)?, 7),
        [low, ",", "...", ",", high, ..] => (number(low), number(high)?, 5),
        ["between", low, "and", high, ..] => (number(low), number(high)?, 4),
        ["in", "[", low, ",", high, "]", ..] => (number(low), number(high)?, 6),
        ["in", "[", low, ",", high, ")", ..] | ["range", "(", low, ",", high, ")", ..] => {
            (number(low), number(high)? - 1, 6)
        }
        ["range", "(", high, ")", ..] => (Some(0), number(high)? - 1, 4),
        ["from", low, "up", "to", high, ..] => (number(low), number(high)?, 5),
        ["up", "to", _, "=", high, ..] => (None, number(high)?, 5),
        ["up", "to", high, ..] | ["at", "most", high, ..] => (None, number(high)?, 3),
        ["less", "than", high, ..] => (None, number(high)? - 1, 3),
        ["below" | "under" | "<", high, ..] => (None, number(high)? - 1, 2),
        ["<=" | "upto", high, ..] => (None, number(high)?, 2),
        [high, word, ..] if word.starts_with("以内") => (None, number(high)?, 2),
        [word, high, ..] if word.ends_with("不超过") => (None, number(high)?, 2),
        [word, high, ..] if word.ends_with("小于") => (None, number(high)? - 1, 2),
        _ => return None,
    };
    // The variable stands before, as in `n = 1..100` and `a, b in [0, 30]`.
    let mut before = tokens[..at].iter().rev().map(String::as_str).peekable();
    let linked = before.next_if(|word| ["=", "from", "in", "从"].contains(word)).is_some() || words[0] == "in";
    let mut names = Vec::new();
    while let Some(name) = before.next().filter(|name| linked && is_variable(name)) {
        names.insert(0, name.to_owned());
        if before.next() != Some(",") {
            break;
        }
    }
    Some((Bound { names, low, high, order: None }, length))
}

/// `1 <= n <= 70`, `0 <= a <= b < 30`, `a, b <= 30`.
fn inequality(tokens: &[String]) -> Option<(Bound, usize)> {
    let gap = |sign: &str| ["<=", "<"].iter().position(|known| *known == sign).map(|strict| strict as i64);
    let mut bound = Bound::default();
    let mut at = 0;
    if let Ok(low) = tokens[0].parse::<i64>() {
        bound.low = Some(low.checked_add(gap(tokens.get(1)?)?)?);
        at = 2;
    }
    loop {
        let [name, link, next, ..] = tokens.get(at..)? else { return None };
        bound.names.push(is_variable(name).then(|| name.clone())?);
        if let Ok(high) = next.parse::<i64>() {
            bound.high = high - gap(link)?;
            return Some((bound, at + 3));
        }
        bound.order = if link == "," { None } else { Some(gap(link)?) };
        at += 2;
    }
}

fn is_variable(word: &str) -> bool {
    word.len() <= 8 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}
