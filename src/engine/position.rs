//! Reading a position, or a sum of positions, as a user types it.

use mexlab_model::{Error, Limits, Result, Table, Value};

use super::Playable;

/// Each word is one position, in Python's notation or a looser one; several make a sum.
///
/// `rows` is a small table of the game. It shows each part's type, and the parts that may be left
/// out because they never vary. Bare numbers make one position where a single one could not.
pub fn read_sum(words: &[String], game: &Playable, rows: &Table, limits: &Limits) -> Result<Vec<Vec<Value>>> {
    let reader = Reader { game, rows, limits, like: rows.position(0) };
    let is_one_tuple = matches!(reader.like[..], [Value::Tuple(_)]);
    let are_bare = words.iter().all(|word| !word.contains([',', '(', '[']));
    let words = match words {
        _ if are_bare && is_one_tuple => vec![format!("({},)", words.join(", "))],
        [_, _, ..] if are_bare && reader.required() > 1 => vec![words.join(", ")],
        [list] if !is_one_tuple || list.trim().starts_with("[(") => match inside(list, '[', ']') {
            Some(items) => split(items).into_iter().map(str::to_owned).collect(),
            None => words.to_vec(),
        },
        _ => words.to_vec(),
    };
    words.iter().map(|word| reader.position(word.trim())).collect()
}

struct Reader<'a> {
    game: &'a Playable,
    rows: &'a Table,
    limits: &'a Limits,
    like: Vec<Value>,
}

impl Reader<'_> {
    fn names(&self) -> Vec<&str> {
        self.rows.inputs().map(|input| &*input.name).collect()
    }

    fn is_constant(&self, part: usize) -> bool {
        (0..self.rows.len()).all(|row| self.rows.columns[part].data.get(row) == self.like[part])
    }

    /// How many parts must be given.
    fn required(&self) -> usize {
        (0..self.like.len()).filter(|&part| !self.is_constant(part)).count()
    }

    fn position(&self, text: &str) -> Result<Vec<Value>> {
        let names = self.names();
        let wrong =
            |cause: String| Error::input(format!("the position {text} {cause}; write it as {}", self.example()));
        let pieces = if names.len() == 1 { vec![text] } else { split(inside(text, '(', ')').unwrap_or(text)) };
        let open = (0..names.len()).filter(|&part| pieces.len() >= names.len() || !self.is_constant(part));
        let mut order = open.chain((0..names.len()).filter(|_| pieces.len() < names.len()));
        let mut parts = vec![None; names.len()];
        for piece in &pieces {
            let named = piece
                .split_once('=')
                .and_then(|(name, value)| Some((names.iter().position(|&n| n == name.trim())?, value)));
            let (part, value) = match named {
                Some(named) => named,
                None => {
                    let next = order.find(|&part| parts[part].is_none());
                    (next.ok_or_else(|| wrong(format!("has {} parts, not {}", pieces.len(), names.len())))?, *piece)
                }
            };
            let value = self.part(value.trim(), &self.like[part])?;
            if kind(&value) != kind(&self.like[part]) {
                return Err(wrong(format!(
                    "has {} for {}, which is {}",
                    kind(&value),
                    names[part],
                    kind(&self.like[part])
                )));
            }
            parts[part] = Some(value);
        }
        let fill = |(part, value): (usize, Option<Value>)| {
            let fixed = || self.is_constant(part).then(|| self.like[part].clone());
            value.or_else(fixed).ok_or_else(|| wrong(format!("does not give {}", names[part])))
        };
        parts.into_iter().enumerate().map(fill).collect()
    }

    fn part(&self, text: &str, like: &Value) -> Result<Value> {
        match (like, text) {
            (Value::Str(_), _) if !text.starts_with(['"', '\'']) => Ok(text.into()),
            (_, "true" | "false") => Ok((text == "true").into()),
            _ => mexlab_jit::evaluate(text, self.game.code(), self.limits),
        }
    }

    fn example(&self) -> String {
        let last = self.rows.position(self.rows.len() - 1);
        mexlab_model::describe_position(&self.names(), &last)
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Int(_) | Value::Bool(_) => "a number",
        Value::Fraction(_) => "a fraction",
        Value::Str(_) => "a string",
        Value::Tuple(_) => "a tuple",
    }
}

/// The text between the brackets, if one pair encloses all of it.
fn inside(text: &str, open: char, close: char) -> Option<&str> {
    let inner = text.trim().strip_prefix(open)?.strip_suffix(close)?;
    depths(inner).all(|(_, _, depth)| depth >= 0).then_some(inner)
}

/// Splits at the commas that are outside brackets and quotes.
fn split(text: &str) -> Vec<&str> {
    let commas = depths(text).filter(|&(_, c, depth)| c == ',' && depth == 0).map(|(at, ..)| at);
    let mut start = 0;
    let pieces = commas.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim());
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// Each character outside quotes, with its offset and the brackets open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let (mut depth, mut quote) = (0, None);
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) => {}
        }
        quote.is_none().then_some((at, c, depth))
    })
}
