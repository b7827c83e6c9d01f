//! The OEIS b-file: comments after `#`, and lines of an index and a term, the indices counting up by one.

use mexlab_model::Role;

use crate::read::Layout;
use crate::read::document::Document;
use crate::read::frame::{Field, Frame};
use crate::read::layout;
use crate::read::text::{Cell, Kind, number};

/// Fewer lines could as well be a small grid.
const FEWEST_TERMS: usize = 3;

/// `None` if any line breaks the format.
pub fn read(doc: &mut Document) -> Option<Frame> {
    if doc.options.layout.is_some_and(|layout| layout != Layout::Rows) {
        return None;
    }
    let (mut indices, mut terms, mut comments) = (Vec::<i64>::new(), Vec::new(), Vec::new());
    for span in doc.lines() {
        let line = &doc.text[span.clone()];
        let data = line.split('#').next()?.trim_end();
        let Some((index, term)) = data.trim_start().split_once([' ', '\t']) else {
            data.is_empty().then_some(())?;
            comments.extend(line.contains('#').then_some(span.start));
            continue;
        };
        let (index, term) = (number::small(index)?, term.trim_start());
        let follows = indices.last().is_none_or(|last| last.checked_add(1) == Some(index));
        let is_term = number::all_digits(term.strip_prefix('-').unwrap_or(term)) && !number::has_leading_zero(term);
        (follows && is_term).then_some(())?;
        indices.push(index);
        terms.push(Cell::new(span.start + data.len() - term.len(), span.start + data.len(), Kind::Int));
    }
    let first = terms.first().filter(|_| terms.len() >= FEWEST_TERMS)?.start();
    comments.iter().for_each(|&at| doc.skip_line(at));
    let mut fields = vec![Field::index(indices), Field::read(terms).with_role(Role::Result)];
    if let Some(&header) = comments.iter().rfind(|&&at| at < first)
        && let Some(names) = layout::header_names(doc, Some(header), 2)
    {
        fields.iter_mut().zip(names).for_each(|(field, name)| field.name = Some(name.to_owned()));
        doc.use_line(header);
    }
    Some(Frame::new("a b-file", fields))
}
