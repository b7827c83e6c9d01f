//! The escapes in string literals of JSON and Python.

/// The text between the quotation marks, with each escape replaced by what it stands for.
pub fn unescape(literal: &str) -> String {
    let (mut units, mut rest) = (Vec::<u16>::new(), literal);
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let Some(letter) = escape.chars().next() else { return String::from_utf16_lossy(&units) + "\\" };
        rest = &escape[letter.len_utf8()..];
        let digits = match letter {
            'x' => 2,
            'u' => 4,
            _ => 0,
        };
        if let Some(unit) = rest.get(..digits).and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            units.push(unit);
            rest = &rest[digits..];
            continue;
        }
        let c = "nrtbf".find(letter).map_or(letter, |i| ['\n', '\r', '\t', '\u{8}', '\u{c}'][i]);
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    if units.is_empty() { rest.to_owned() } else { String::from_utf16_lossy(&units) + rest }
}
