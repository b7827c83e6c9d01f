//! A table that stands in a comment of a program. Every line keeps its number.

use std::borrow::Cow;

use super::words;

/// What starts a comment that ends with its line.
const MARKERS: [&str; 8] = ["///", "//!", "//", "#", "%", "-- ", ";;", "> "];

/// What opens and closes a comment of several lines.
const BLOCKS: [(&str, &str); 3] = [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''")];

/// A comment with fewer values is a remark.
const FEWEST_VALUES: usize = 6;

/// This many lines of values outside comments are the table, whatever the comments hold.
const FEWEST_ROWS: usize = 3;

/// The comments that hold the values, without their markers, if the rest of the text holds few.
pub fn uncomment(text: &str) -> Cow<'_, str> {
    if has_plain_header(text) {
        return Cow::Borrowed(text);
    }
    // Each line's comment and the number of its run of comment lines, and the values in each run.
    let (mut comments, mut values) = (Vec::new(), vec![0]);
    let (mut closer, mut rows_outside, mut values_outside) = (None, 0, 0);
    for line in text.lines() {
        let comment = comment_in(line.trim_start(), &mut closer);
        comments.push(comment.map(|comment| (comment, values.len() - 1)));
        if let Some(comment) = comment {
            *values.last_mut().expect("there is a run") += values_in(comment);
            continue;
        }
        values.push(0);
        let (count, is_code) = (values_in(line), line.trim_end().ends_with([';', '{', ':']));
        values_outside += count;
        rows_outside += usize::from(count > 0 && !is_code);
        if rows_outside == FEWEST_ROWS {
            return Cow::Borrowed(text);
        }
    }
    let most = values.iter().copied().max().unwrap_or(0);
    if most < FEWEST_VALUES || most <= 2 * values_outside {
        return Cow::Borrowed(text);
    }
    let mut kept = String::new();
    for (line, comment) in text.lines().zip(comments) {
        if let Some((comment, _)) = comment.filter(|&(_, run)| 4 * values[run] >= most) {
            // Spaces in place of the marker keep the columns aligned.
            kept.extend(std::iter::repeat_n(' ', line.rfind(comment).unwrap_or(0)));
            kept.push_str(comment);
        }
        kept.push('\n');
    }
    Cow::Owned(kept)
}

/// The text of a line that is all comment, or of a run of values after its code.
/// `closer` ends the block that is open, if one is.
fn comment_in<'t>(line: &'t str, closer: &mut Option<&'static str>) -> Option<&'t str> {
    let inside = match BLOCKS.iter().find(|(opener, _)| closer.is_none() && line.starts_with(opener)) {
        Some((opener, end)) => {
            *closer = Some(end);
            &line[opener.len()..]
        }
        None if closer.is_some() => line,
        // `#3: 1` numbers a row, `%S` starts an OEIS line, and `#..#` is a board.
        None => {
            let Some(comment) = MARKERS.iter().find_map(|marker| line.strip_prefix(marker)) else {
                let (code, comment) = line.split_once(" // ").or_else(|| line.split_once(" # "))?;
                let is_code = code.trim_end().ends_with([';', '{', ':']);
                return (is_code && values_in(comment) >= FEWEST_VALUES).then_some(comment);
            };
            let is_glued = line.starts_with(['#', '%']) && comment.starts_with(|c: char| !c.is_whitespace());
            return (!is_glued).then_some(comment);
        }
    };
    let before_end = closer.and_then(|end| inside.split_once(end)).map(|(before, _)| before);
    closer.take_if(|_| before_end.is_some());
    Some(before_end.unwrap_or(inside).trim_start_matches('*'))
}

/// Whether the text starts as CSV does, with a line of plain names. Its cells may then look like any comment.
fn has_plain_header(text: &str) -> bool {
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.lines().next().is_some_and(|line| line.contains(',') && line.split(',').all(is_name))
}

/// The numbers and outcomes in a line, or zero if it is mostly prose or code.
fn values_in(line: &str) -> usize {
    let (mut values, mut others) = (0, 0);
    for word in line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        match words::kind(word) {
            super::Kind::Letters => values += word.len(),
            super::Kind::Word if !word.starts_with(|c: char| c.is_ascii_digit()) => others += 1,
            _ => values += 1,
        }
    }
    if values >= others { values } else { 0 }
}
