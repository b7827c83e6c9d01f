//! Literals of Python, C, Java and JSON: lists, nested lists, dicts, and JSON Lines.

use mexlab_model::{Result, Role};

use super::line::Line;
use super::matrix::{self, Origin};
use super::{axes, records, sequence, shape};
use crate::read::Layout;
use crate::read::columns::names;
use crate::read::document::Document;
use crate::read::frame::{Evidence, Field, Frame};
use crate::read::text::{Cell, Flag, Habits, Kind, Sep, lex, number};

/// `None` unless one literal, or one run of them, holds nearly all the digits of the text.
pub fn read(doc: &mut Document) -> Result<Option<Frame>> {
    const TRIES: usize = 64;
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let (all, mut from) = (digits(doc.text), 0);
    for span in doc.lines().take(TRIES) {
        let Some(start) = opening(&doc.text[span.clone()]).map(|at| span.start + at).filter(|&at| at >= from) else {
            continue;
        };
        let (groups, unclosed) = groups(doc.text, start);
        from = groups[groups.len() - 1].end();
        let literal = &doc.text[start..from];
        let outside = doc.text[..span.start].lines().chain(doc.text[from..].lines().skip(1));
        let dominant = 3 * digits(literal) >= 2 * all && 2 * literal.len() > doc.line_at(start).len();
        let sole = literal.len() > 100 && outside.map(str::len).max().is_none_or(|longest| 2 * longest < literal.len());
        if !(dominant || sole && 3 * digits(literal) >= all) || (!literal.contains('"') && literal.contains(';')) {
            continue;
        }
        let declaration = &doc.text[span.start..start];
        doc.context.add(declaration);
        doc.context.add(doc.text[from..].lines().next().unwrap_or(""));
        let is_text = |line: &std::ops::Range<usize>| doc.text[line.clone()].contains(char::is_alphanumeric);
        let around: Vec<_> =
            doc.lines().filter(|line| (line.end < start || line.start > from) && is_text(line)).collect();
        around.into_iter().for_each(|line| doc.skip_line(line.start));
        doc.cut_off = doc.text[from..].trim_start_matches([',', ' ', '\n']).starts_with("..");
        let more = doc.text[from..].trim_start_matches([',', ' ', '.', '\r', '\n']);
        if doc.cut_off && more.bytes().next().is_some_and(lex::is_open) {
            return Err(doc.elided(from));
        }
        let mut reader = Reader { doc, name: declared_name(declaration), unclosed, depth: 0 };
        return match groups[..] {
            [only] if !reader.is_record(only) => reader.group(only),
            _ => reader.list(groups),
        }
        .map(Some);
    }
    Ok(None)
}

/// Where a literal starts in a line: at its start, after `=` or `:`, or inside `array(`.
fn opening(line: &str) -> Option<usize> {
    if shape::comment_marker(line.trim_start(), Habits::default()) > 0 {
        return None;
    }
    let bytes = line.as_bytes();
    let starts = |&at: &usize| {
        let before = line[..at].trim_end();
        let wrapped =
            before.ends_with(['(', '!']) && bytes[at] != b'(' || before.ends_with([']', '>', ',']) && bytes[at] == b'{';
        let prose = before.ends_with(char::is_alphabetic) && (before.len() < at || bytes[at] == b'{');
        before.is_empty() || before.ends_with(['=', ':']) || wrapped || prose
    };
    (0..bytes.len().min(200)).filter(|&at| lex::is_open(bytes[at])).find(starts)
}

/// The brackets that follow one another from `start`, and whether the text ends inside the last.
fn groups(text: &str, mut start: usize) -> (Vec<Cell>, bool) {
    let mut groups = Vec::new();
    loop {
        let end = lex::group_end(text, start..text.len());
        groups.push(Cell::new(start, end.unwrap_or(text.len()), Kind::Tuple));
        let Some(end) = end else { return (groups, true) };
        let rest = text[end..].trim_start_matches([' ', ',', '\t', '\r', '\n']);
        // pandas ends a print with `[9 rows x 2 columns]`.
        if rest.bytes().next() != Some(text.as_bytes()[start]) {
            return (groups, false);
        }
        start = text.len() - rest.len();
    }
}

/// The `sg` of `int sg[64] =` and of `int[] sg = new int[]`.
fn declared_name(declaration: &str) -> Option<&str> {
    let before = declaration.split(['=', ':']).next().filter(|before| before.len() < declaration.len())?;
    let outside = before.split(['[', '(']).flat_map(|piece| piece.rsplit([']', ')']).next());
    let words: Vec<&str> = outside.flat_map(str::split_whitespace).filter(|word| names::is_identifier(word)).collect();
    let assigned = words.last().filter(|_| declaration.contains('=') && !before.contains('<') && words.len() <= 4);
    words.iter().find(|word| names::is_result(word)).or(assigned).copied()
}

struct Reader<'d, 'a> {
    doc: &'d mut Document<'a>,
    name: Option<&'a str>,
    /// The text ends inside the literal.
    unclosed: bool,
    depth: u32,
}

impl<'a> Reader<'_, 'a> {
    /// The items of a group, without a last one that is cut off.
    fn items(&mut self, group: Cell) -> Result<Vec<Cell>> {
        let mut items = self.doc.items(group);
        self.doc.cut_off |= items.pop_if(|last| last.kind == Kind::Ellipsis).is_some();
        if let Some(gap) = items.iter().find(|item| item.kind == Kind::Ellipsis) {
            return Err(self.doc.elided(gap.start()));
        }
        if let Some(item) = items.iter().find(|item| matches!(item.sep, Sep::Range | Sep::Plus | Sep::Operator)) {
            return Err(self.doc.error_at(item.start(), "this is an expression; a table needs each value written out"));
        }
        if self.is_cut(group) {
            let keyed = items.get(1).is_some_and(|second| second.sep.is_pointer());
            if let Some(last) = items.pop() {
                self.doc.drop_last_row(last.start());
            }
            items.truncate(items.len() - usize::from(keyed) * (items.len() % 2));
        }
        Ok(items)
    }

    fn is_cut(&self, group: Cell) -> bool {
        self.unclosed && group.end() == self.doc.text.len()
    }

    fn key(&self, cell: Cell) -> &'a str {
        self.doc.str(cell).trim_matches(['"', '\''])
    }

    fn is_dict(items: &[Cell]) -> bool {
        items.get(1).is_some_and(|second| second.sep.is_pointer())
    }

    /// A dict of a few named values, none of them a column.
    fn is_record(&self, group: Cell) -> bool {
        if group.len() > 1 << 16 {
            return false;
        }
        let items = self.doc.items(group);
        let named =
            Reader::is_dict(&items) && items.iter().step_by(2).all(|&key| number::kind(self.key(key)).is_none());
        let has_result = items
            .chunks(2)
            .any(|pair| pair.len() == 2 && pair[1].kind != Kind::Tuple && names::is_result(self.key(pair[0])));
        named && has_result && items.len() > 2
    }

    fn group(&mut self, group: Cell) -> Result<Frame> {
        let items = self.items(group)?;
        if items.is_empty() {
            return Err(self.doc.error_at(group.start(), "this list is empty"));
        }
        self.doc.check_depth(group, self.depth)?;
        self.depth += 1;
        let frame = if Reader::is_dict(&items) { self.dict(&items) } else { self.list(items) };
        self.depth -= 1;
        frame
    }

    fn list(&mut self, mut items: Vec<Cell>) -> Result<Frame> {
        if let Some(last) = items.pop_if(|last| last.kind == Kind::Tuple && self.is_cut(*last)) {
            self.doc.drop_last_row(last.start());
        }
        let Some(&first) = items.first() else { return Err(self.doc.error("the text ends inside its first row")) };
        if let Some(odd) = items.iter().find(|item| (item.kind == Kind::Tuple) != (first.kind == Kind::Tuple)) {
            return Err(self.doc.error_at(odd.start(), "this list mixes single values with lists"));
        }
        if first.kind != Kind::Tuple {
            return sequence::read(self.doc, items, self.name);
        }
        let inner = self.doc.items(first);
        if Reader::is_dict(&inner) {
            return self.objects(&items);
        }
        if inner.iter().all(|item| item.kind == Kind::Tuple) && !inner.is_empty() {
            let axis = axes::axis(self.doc, "the outer index", items.len(), 0)?;
            return self.nested(&items, vec![Field::index((axis.first..).take(items.len()).collect())]);
        }
        self.rows(&items)
    }

    /// Groups that each hold a table, under one cell of `keys`.
    fn nested(&mut self, groups: &[Cell], keys: Vec<Field>) -> Result<Frame> {
        let parts = groups.iter().map(|&group| self.group(group)).collect::<Result<_>>()?;
        Frame::stack(parts, keys)
            .map_err(|odd| self.doc.error_at(groups[odd].start(), "this list is not laid out like the first"))
    }

    /// A list of flat lists: records if they are tuples or read as such, and otherwise a grid.
    fn rows(&mut self, groups: &[Cell]) -> Result<Frame> {
        let mut cells = Vec::new();
        for &group in groups {
            let mut items = self.items(group)?;
            items
                .first_mut()
                .ok_or_else(|| self.doc.error_at(group.start(), "this list is empty"))?
                .set(Flag::StartsLine, true);
            cells.append(&mut items);
        }
        if cells.len() == groups.len() && cells.iter().all(|cell| cell.is_entry()) {
            return sequence::read(self.doc, cells, self.name);
        }
        let mut lines: Vec<Line> = shape::lines(&cells).collect();
        let is_name = |cell: &Cell| cell.kind == Kind::Quoted && names::is_identifier(self.key(*cell));
        let headed = lines.len() > 1 && lines[0].iter().all(is_name) && lines[1].iter().any(|cell| cell.is_number());
        let header = headed.then(|| lines.remove(0));
        let tuples = self.doc.str(groups[0]).starts_with('(') && lines.iter().all(|line| line.len() <= 6);
        let layout = self.doc.options.layout;
        let positions = cells.iter().any(|cell| cell.kind == Kind::Tuple);
        let declared = self.name.is_some() && self.doc.str(groups[0]).starts_with('{') && lines[0].len() > 2;
        if headed
            || positions
            || (tuples && layout.is_none())
            || (!declared || layout == Some(Layout::Rows)) && matrix::holds_records(self.doc, &lines, None)
        {
            let mut frame = records::read(self.doc, &lines, None)?;
            for (field, &name) in frame.fields.iter_mut().zip(header.unwrap_or_default()) {
                field.name = Some(self.key(name).to_owned());
            }
            let evidence = if headed { Evidence::Shown } else { frame.evidence };
            return Ok(Frame { evidence, ..Frame::new("a list of records", frame.fields) });
        }
        let mut frame = matrix::read(self.doc, &lines, None, Origin::Nested)?;
        frame.fields.iter_mut().filter(|field| field.role == Some(Role::Result)).for_each(|field| {
            field.name = field.name.take().or(self.name.map(str::to_owned));
        });
        Ok(frame)
    }

    fn pairs<'c>(&self, items: &'c [Cell]) -> Result<&'c [[Cell; 2]]> {
        let (pairs, rest) = items.as_chunks::<2>();
        let broken = pairs.iter().find(|[key, value]| key.sep.is_pointer() || !value.sep.is_pointer());
        match broken.map(|pair| &pair[0]).or(rest.first()) {
            Some(cell) => Err(self.doc.error_at(cell.start(), "expected a key, a colon and one value")),
            None => Ok(pairs),
        }
    }

    /// Objects with the same keys, one for each row.
    fn objects(&mut self, objects: &[Cell]) -> Result<Frame> {
        let (mut keys, mut columns, mut items) = (Vec::<&str>::new(), Vec::<Vec<Cell>>::new(), Vec::new());
        for (row, &object) in objects.iter().enumerate() {
            items.clear();
            lex::items(self.doc.text, object, &mut items);
            let pairs = self.pairs(&items)?;
            if row == 0 {
                keys = pairs.iter().map(|pair| self.key(pair[0])).collect();
                columns = vec![Vec::new(); keys.len()];
            }
            for (i, &[key, value]) in pairs.iter().enumerate() {
                let name = self.key(key);
                let usual = Some(i).filter(|&i| keys.get(i) == Some(&name));
                let found = usual.or_else(|| keys.iter().position(|known| known.eq_ignore_ascii_case(name)));
                let Some(column) = found.filter(|&column| columns[column].len() == row) else {
                    return Err(self
                        .doc
                        .error_at(key.start(), format!("the first row has no {name}, or this row has two")));
                };
                columns[column].push(value);
            }
            if let Some(missing) = columns.iter().position(|column| column.len() == row) {
                return Err(self.doc.error_at(object.start(), format!("this row has no {}", keys[missing])));
            }
        }
        let field = |(cells, key): (Vec<Cell>, &str)| Field::read(cells).named(Some(crate::read::text::unescape(key)));
        Ok(Frame::new("an object for each row", columns.into_iter().zip(keys).map(field).collect()))
    }

    fn dict(&mut self, items: &[Cell]) -> Result<Frame> {
        let pairs = self.pairs(items)?;
        let (mut keys, values): (Vec<Cell>, Vec<Cell>) = pairs.iter().map(|&[key, value]| (key, value)).unzip();
        let is_group = |cell: &Cell| cell.kind == Kind::Tuple;
        // JSON can only have strings for keys.
        if keys.iter().all(|&key| self.doc.str(key).starts_with('"') && number::small(self.key(key)).is_some()) {
            keys.iter_mut().for_each(|key| *key = Cell::new(key.start() + 1, key.end() - 1, Kind::Int));
        }
        if keys[0].kind == Kind::Quoted && values.iter().any(is_group) {
            return self.named_lists(pairs);
        }
        let keys = records::split_tuples(self.doc, vec![Field::read(keys)], true);
        let mut fields: Vec<Field> = keys.into_iter().map(|key| key.with_role(Role::Input)).collect();
        if values.iter().all(is_group) && !self.doc.str(values[0]).starts_with('(') {
            return self.nested(&values, fields);
        }
        let results = records::split_tuples(self.doc, vec![Field::read(values).named(self.name)], true);
        fields.extend(results.into_iter().map(|result| result.with_role(Role::Result)));
        Ok(Frame::new("a dict from positions to results", fields))
    }

    /// Columns by name, or one table inside an object that describes it.
    fn named_lists(&mut self, pairs: &[[Cell; 2]]) -> Result<Frame> {
        let mut lists = Vec::new();
        for &[key, value] in pairs.iter().filter(|pair| pair[1].kind == Kind::Tuple) {
            let items = self.items(value)?;
            let column =
                if Reader::is_dict(&items) { items.iter().skip(1).step_by(2).copied().collect() } else { items };
            lists.push((Some(self.key(key)), column, value));
        }
        let longest = lists.iter().map(|(_, column, _)| column.len()).max().unwrap_or(0);
        lists.retain(|(_, column, _)| 2 * column.len() > longest);
        match &lists[..] {
            [] => Err(self.doc.error_at(pairs[0][0].start(), "every list here is empty")),
            &[(name, _, group)] => {
                self.name = name.filter(|name| names::is_result(name));
                self.group(group)
            }
            _ => {
                let frame = sequence::transposed(
                    self.doc,
                    lists.into_iter().map(|(name, column, _)| (name, column)).collect(),
                )?;
                Ok(Frame::new("a list for each column", frame.fields))
            }
        }
    }
}
