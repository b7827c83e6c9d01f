//! Numbers as they stand in sentences.

/// `1234567` becomes `1,234,567`.
pub fn grouped(number: impl std::fmt::Display) -> String {
    let text = number.to_string();
    let mut out = String::new();
    for (i, c) in text.char_indices() {
        if (text.len() - i).is_multiple_of(3) && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push(',');
        }
        out.push(c);
    }
    out
}

/// `1 row`, `1,024 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_thousands() {
        let texts = [0, 999, 1000, -123, -123_456, 1_234_567].map(super::grouped);
        assert_eq!(texts, ["0", "999", "1,000", "-123", "-123,456", "1,234,567"]);
    }
}
