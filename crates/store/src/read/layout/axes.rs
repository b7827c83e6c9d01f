//! Indices for values that the text does not number.

use mexlab_model::Result;

use crate::read::document::Document;

pub struct Axis {
    pub first: i64,
    pub name: Option<String>,
}

/// Where an index over `count` values starts: by the flag, by the text around, or else at 0.
/// `what` names it in the note. `place` is 0 for a sequence or rows, and 1 for columns.
pub fn axis(doc: &mut Document, what: &str, count: usize, place: usize) -> Result<Axis> {
    let axis = stated(doc, count, place);
    let first = doc.options.first_index.or(axis.as_ref().map(|axis| axis.first)).unwrap_or(0);
    if first.checked_add(count as i64).is_none() {
        return Err(doc.error(format!("the first index {first} is too large")));
    }
    match (doc.options.first_index, &axis) {
        (Some(_), _) => {}
        (None, Some(_)) => {
            doc.note(format!("{what} starts at {first}, as the text says (--first-index overrides that)"))
        }
        (None, None) => doc.note(format!("assumed that {what} starts at 0 (--first-index overrides that)")),
    }
    Ok(Axis { first, name: axis.and_then(|axis| axis.name) })
}

/// A range counts only if it has room for exactly these values: a title may also say "take 1 to 3".
pub fn stated(doc: &Document, count: usize, place: usize) -> Option<Axis> {
    let mut fitting = Vec::new();
    for bound in doc.context.bounds() {
        let Some(first) = bound.high.checked_sub(count as i64 - 1) else { continue };
        if bound.low.map_or(first == 0 || first == 1, |low| low == first) {
            let names = bound.names.iter().cloned().map(Some).chain(bound.names.is_empty().then_some(None));
            fitting.extend(names.map(|name| Axis { first, name }));
        }
    }
    let chosen = fitting.into_iter().take(place + 1).next_back();
    let ruler = doc.context.ruler(count).filter(|_| place == 1);
    chosen.or_else(|| ruler.or(doc.context.first_index()).map(|first| Axis { first, name: None }))
}
