//! Numbers as programs and spreadsheets spell them.

use mexlab_model::{Int, Value};

use super::Kind;

/// `Int` or `Fraction` if the whole text is a number.
pub fn kind(text: &str) -> Option<Kind> {
    if small(text).is_some() {
        return Some(Kind::Int);
    }
    let body = unsigned(text);
    if !body.strip_prefix('.').unwrap_or(body).starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if digits(body).is_some() {
        return Some(Kind::Int);
    }
    let ratio = body.split_once(['/', ',']).is_some_and(|(above, below)| all_digits(above) && all_digits(below));
    (ratio || body.trim_end_matches('%').parse::<f64>().is_ok()).then_some(Kind::Fraction)
}

pub fn parse(text: &str) -> Option<Int> {
    if let Some(n) = small(text) {
        return Some(Int::Small(n));
    }
    let n = from_digits(&digits(unsigned(text))?)?;
    Some(if text.starts_with('-') { -&n } else { n })
}

/// An integer or a fraction.
pub fn exact(text: &str) -> Option<Value> {
    parse(text).map(Value::Int).or_else(|| ratio(text))
}

/// `3/4` or `-6/2`, but not the date `01/02`.
pub fn ratio(text: &str) -> Option<Value> {
    let (above, below) = text.split_once('/')?;
    let is_plain = |digits: &str| all_digits(digits) && !has_leading_zero(digits);
    (is_plain(unsigned(above)) && is_plain(below)).then(|| Value::ratio(&parse(above)?, &parse(below)?))?
}

/// The common case, with no allocation.
#[inline]
pub fn small(text: &str) -> Option<i64> {
    text.parse().ok()
}

/// `007`, which may be a string of digits.
pub fn has_leading_zero(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && all_digits(text)
}

pub fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_binary(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

/// `1,234,567` with this separator.
pub fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let first = groups.next().is_some_and(|first| first.len() <= 3 && all_digits(first) && !first.starts_with('0'));
    first && text.contains(separator) && groups.all(|group| group.len() == 3 && all_digits(group))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// The decimal digits of an unsigned number that is exactly an integer.
fn digits(text: &str) -> Option<String> {
    for (prefix, radix) in [("0x", 16), ("0b", 2)] {
        if let Some(rest) = text.strip_prefix(prefix) {
            return u128::from_str_radix(rest, radix).ok().map(|n| n.to_string());
        }
    }
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.strip_prefix('+').unwrap_or(exponent).parse().ok()?),
        None => (text, 0),
    };
    let decimal_comma = mantissa.rsplit_once(',').filter(|(_, after)| after.len() < 3 && !after.contains('.'));
    let (whole, fraction) = decimal_comma.or_else(|| mantissa.split_once('.')).unwrap_or((mantissa, ""));
    // With too few decimals for its exponent, a number has been rounded.
    let (moved, rest) = fraction.split_at_checked(exponent)?;
    let grouped = [',', ' ', '\'', '_'].into_iter().any(|separator| is_grouped(whole, separator));
    if !(grouped || all_digits(whole)) || !(moved.is_empty() || all_digits(moved)) || rest.bytes().any(|b| b != b'0') {
        return None;
    }
    let digits: String = whole.chars().filter(char::is_ascii_digit).chain(moved.chars()).collect();
    // A float that was printed in full is still exact only to 53 bits.
    let float = text.contains(['.', 'e', 'E']);
    (!float || digits.parse().is_ok_and(|n: u64| n <= 1 << 53)).then_some(digits)
}

/// Halving keeps a number of a million digits from taking quadratic time.
fn from_digits(digits: &str) -> Option<Int> {
    if digits.len() <= 4000 {
        return digits.parse().ok();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = Int::Small(10).pow(&Int::Small(low.len() as i64))?;
    Some(&(&from_digits(high)? * &scale) + &from_digits(low)?)
}
