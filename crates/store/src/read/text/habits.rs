//! What only the text as a whole can settle about its tokens.

use super::number;

/// Characters of which people draw boards and maps of outcomes.
pub const SYMBOLS: &[u8] = b".#*_+-oxOX@";

pub const BRACKETS: &[u8] = b"()[]{}<>";

#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// `1,024` is one number rather than two.
    pub thousands: bool,
    /// `#..#` is a value rather than a comment or an ellipsis.
    pub symbols: bool,
    /// `(())` and `)(` are strings rather than tuples and punctuation.
    pub brackets: bool,
}

impl Habits {
    pub fn of(text: &str) -> Habits {
        Habits { thousands: groups_thousands(text), symbols: draws_symbols(text), brackets: spells_brackets(text) }
    }
}

/// Every comma between digits fits, and commas are not all that parts the values.
fn groups_thousands(text: &str) -> bool {
    if !text.contains(',') {
        return false;
    }
    let (mut fitting, mut unfit, mut only_commas, mut otherwise) = (0, 0, 0, 0);
    for line in text.lines().map(str::trim) {
        let mut depth = 0i64;
        let mut outside_brackets = |c: char| {
            depth += i64::from(matches!(c, '(' | '[' | '{')) - i64::from(matches!(c, ')' | ']' | '}'));
            depth <= 0
        };
        let numbers = line.split(|c: char| !(outside_brackets(c) && (c.is_ascii_digit() || c == ',')));
        let mut with_commas = numbers.map(|number| number.trim_matches(',')).filter(|n| n.contains(',')).peekable();
        let any = with_commas.peek().is_some();
        if !with_commas.all(|number| number::is_grouped(number, ',')) {
            unfit += 1;
            // A title may list the moves as 1,3,4.
            if unfit > 2 || !line.contains(char::is_alphabetic) {
                return false;
            }
            continue;
        }
        fitting += usize::from(any);
        if any && !line.contains([' ', '\t', '=', ':', '|', ';']) {
            only_commas += 1;
        } else if line.contains(|c: char| c.is_ascii_digit()) {
            otherwise += 1;
        }
    }
    fitting > unfit && (only_commas == 0 || otherwise >= 3)
}

fn draws_symbols(text: &str) -> bool {
    let drawn = |piece: &str| {
        let mut symbols = piece.bytes().filter(|&byte| byte != b' ');
        let mixed = symbols.next().is_some_and(|first| symbols.any(|byte| byte != first));
        mixed && !piece.contains("---") && piece.bytes().all(|byte| byte == b' ' || SYMBOLS.contains(&byte))
    };
    let (mut lines, mut drawn_lines) = (0, 0);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()).take(200) {
        let unlabelled = line.trim_start_matches(|c: char| c.is_ascii_digit() || " :|".contains(c));
        lines += 1;
        drawn_lines += usize::from(drawn(unlabelled) || line.split([' ', '\t', ':', '=']).any(drawn));
    }
    drawn_lines > 0 && drawn_lines * 3 >= lines
}

pub fn is_brackets(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| BRACKETS.contains(&byte))
}

/// Most lines have a word that is all brackets, and is not just an empty tuple or list.
fn spells_brackets(text: &str) -> bool {
    let sample = || text.lines().filter(|line| !line.trim().is_empty()).take(200);
    let is_sign = |word: &str| word.bytes().all(|byte| byte == b'>') || word.bytes().all(|byte| byte == b'<');
    let is_string =
        |word: &str| is_brackets(word) && word.len() > 1 && !is_sign(word) && !["()", "[]", "{}"].contains(&word);
    2 * sample().filter(|line| line.split([' ', '\t', ',', ':', '=', '|']).any(is_string)).count() > sample().count()
}
