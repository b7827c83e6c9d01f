//! Removes what terminals, editors and blogs add to a table. Every line keeps its number.

use std::borrow::Cow;

const FRACTION: &str = "Fraction(";

/// A text with no line feed ends its lines with carriage returns, if it has several.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

/// Text between double quotation marks is data, and stays as it is.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let special = |byte: u8| !byte.is_ascii() || matches!(byte, 0x1b | 0x0c | b'`' | b'*' | b'$');
    if !(text.bytes().any(special) || text.contains("np.") || text.contains(FRACTION)) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let json = text.starts_with(['{', '[']);
    let (mut rest, mut quoted) = (text, false);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        quoted ^= c == '"';
        match c {
            '\\' if quoted && json && rest[1..].starts_with(['"', '\\']) => {
                length = 2;
                out.push_str(&rest[..length]);
            }
            _ if quoted => out.push(c),
            '\u{1b}' => length = escape_length(rest),
            '`' => {}
            '*' | '$' if is_markup(&out, rest) => length = rest.len() - rest.trim_start_matches(c).len(),
            'n' if rest.starts_with("np.") => match numpy_scalar(rest) {
                Some((value, whole)) => {
                    out.push_str(value);
                    length = whole;
                }
                None => out.push(c),
            },
            'F' if let Some((above, below, whole)) = python_fraction(rest) => {
                out.extend([above, "/", below]);
                length = whole;
            }
            _ => push_plain(&mut out, c),
        }
        rest = &rest[length..];
    }
    Cow::Owned(out)
}

/// The length of the terminal escape sequence that starts `text`.
fn escape_length(text: &str) -> usize {
    let Some(body) = text.strip_prefix("\u{1b}[") else { return 1 };
    let parameters = body.bytes().take_while(|byte| (0x20..0x40).contains(byte)).count();
    2 + parameters + usize::from(body.as_bytes().get(parameters).is_some_and(|byte| (0x40..0x7f).contains(byte)))
}

/// Markdown's `**bold**` and `$math$`, as opposed to a power, a row of stars or a prompt.
fn is_markup(before: &str, rest: &str) -> bool {
    let Some(after) = rest.strip_prefix("**").or_else(|| rest.strip_prefix('$')) else { return false };
    let touches = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || c == ')' || c == ']');
    let negative = after.strip_prefix('-').is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit()));
    !before.ends_with('*') && touches(before.chars().next_back()) != (negative || touches(after.chars().next()))
}

/// The plain value of `np.int64(5)` or `np.True_` at the start of `text`, and the length of the whole.
fn numpy_scalar(text: &str) -> Option<(&str, usize)> {
    if let Some(name) = ["np.True_", "np.False_"].into_iter().find(|name| text.starts_with(name)) {
        return Some((&name[3..name.len() - 1], name.len()));
    }
    let open = text.bytes().take(16).position(|byte| byte == b'(')?;
    let close = open + text[open..].bytes().take(64).position(|byte| byte == b')')?;
    let scalar = ["np.int", "np.uint", "np.float"].iter().any(|prefix| text.starts_with(prefix));
    (scalar && !text[..close].contains('\n')).then(|| (&text[open + 1..close], close + 1))
}

/// The two numbers of `Fraction(3, 4)` at the start of `text`, and the length of the whole.
fn python_fraction(text: &str) -> Option<(&str, &str, usize)> {
    let inside = text.strip_prefix(FRACTION)?;
    let length = inside.bytes().take_while(|byte| byte.is_ascii_digit() || b"-, ".contains(byte)).count();
    let (above, below) = inside[..length].split_once(", ").filter(|_| inside[length..].starts_with(')'))?;
    Some((above, below, FRACTION.len() + length + 1))
}

fn push_plain(out: &mut String, c: char) {
    match c {
        '\u{c}' => out.push(' '),
        _ if c.is_ascii() => out.push(c),
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{202a}'..='\u{202e}' => {}
        // The full-width forms follow ASCII in order.
        '！'..='～' => out.push(char::from((u32::from(c) - 0xfee0) as u8)),
        '₀'..='₉' => out.push(char::from(b'0' + (u32::from(c) - u32::from('₀')) as u8)),
        '、' => out.push(','),
        '。' => out.push('.'),
        '【' => out.push('['),
        '】' => out.push(']'),
        '“' | '”' => out.push('"'),
        '‘' | '’' => out.push('\''),
        '−' | '‐'..='―' => out.push('-'),
        '…' | '⋯' | '⋮' | '⋱' => out.push_str("..."),
        '→' | '⇒' | '↦' | '⟶' => out.push_str("->"),
        '≤' | '⩽' => out.push_str("<="),
        '≥' | '⩾' => out.push_str(">="),
        '∈' => out.push_str(" in "),
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '╎' | '¦' => out.push('|'),
        '╲' => out.push('\\'),
        '\u{2500}'..='\u{257f}' => out.push('-'),
        _ if c.is_whitespace() => out.push(' '),
        _ => out.push(c),
    }
}
