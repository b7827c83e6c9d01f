//! The methods of strings that rest on Unicode's tables. Rust's tables are not Python's, so these refuse the
//! characters on which the two might differ.

use mexlab_lang::Method;

use super::{Run, fail};

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// A Latin, Greek or Cyrillic letter, a kana, a Han character or a Hangul syllable.
fn is_usual_letter(c: char) -> bool {
    let usual = matches!(c, '\0'..='ɏ' | 'Α'..='ҁ' | 'ぁ'..='ヺ' | '一'..='\u{9fa5}' | '가'..='힣');
    usual && c.is_alphabetic()
}

fn unsupported<T>(method: Method, c: char) -> Run<T> {
    fail!("`{}` is not available for the character {c} (U+{:04X})", method.name(), u32::from(c))
}

/// `isdigit`, `isalpha` and the like.
pub fn is_all(method: Method, text: &str) -> Run<bool> {
    for c in text.chars() {
        let neither = !c.is_alphanumeric();
        let verdict = match method {
            Method::Isspace => is_space(c),
            _ if neither => false,
            Method::Isalpha | Method::Isalnum if is_usual_letter(c) => true,
            Method::Isalpha if c.is_ascii() => false,
            _ if c.is_ascii() => c.is_ascii_digit(),
            Method::Isdigit | Method::Isdecimal if !c.is_numeric() => false,
            // Some Han characters are numbers.
            Method::Isnumeric if is_usual_letter(c) && !('一'..'가').contains(&c) => false,
            _ => return unsupported(method, c),
        };
        if !verdict {
            return Ok(false);
        }
    }
    Ok(!text.is_empty())
}

/// `swapcase` or `capitalize`.
pub fn recased(method: Method, text: &str) -> Run<String> {
    let mut out = String::new();
    for (i, c) in text.char_indices() {
        let raised = if method == Method::Swapcase { c.is_lowercase() } else { i == 0 };
        // These depend on their neighbours, or have a title case of their own.
        if c == 'Σ' || ('Ǆ'..='ǳ').contains(&c) || i == 0 && (c.to_uppercase().len() > 1 || ('ა'..='ჿ').contains(&c))
        {
            return unsupported(method, c);
        }
        if raised { out.extend(c.to_uppercase()) } else { out.extend(c.to_lowercase()) }
    }
    Ok(out)
}

pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let ends_line = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let (line, rest) = text.split_once(ends_line).unwrap_or((text, ""));
        let (more, paired) = (!text.is_empty(), text[line.len()..].starts_with("\r\n"));
        text = &rest[usize::from(paired)..];
        more.then_some(line)
    })
}

/// `repr(text)`
pub fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for c in text.chars() {
        let invisible =
            c.is_control() || c != ' ' && c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}');
        match c {
            '\n' | '\r' | '\t' | '\\' => out.extend(c.escape_default()),
            _ if c == quote => out.extend(['\\', c]),
            ..='ÿ' if invisible => out += &format!("\\x{:02x}", u32::from(c)),
            _ if invisible => out += &format!("\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push(quote);
    out
}
