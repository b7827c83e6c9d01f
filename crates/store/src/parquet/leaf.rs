//! One column of a Parquet schema: what its stored items mean, and how they nest into rows.

use mexlab_model::{Int, Value};
use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::schema::types::SchemaDescriptor;

use crate::read::number;
use crate::{Cell, CellType, json};

/// What the innermost items are.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Bool,
    Signed,
    Unsigned,
    /// An integer that stands for itself divided by this power of ten.
    Decimal(u32),
    Float,
    Text,
    /// Text that holds a value of [`CellType::Ratio`] or of [`CellType::Json`].
    Ratio,
    Json,
    /// In words, a type that no table holds.
    Unusable(&'static str),
}

pub struct Leaf {
    pub name: String,
    pub item: Item,
    /// For each list around the items, from the outside in, the least definition level at which it has one.
    lists: Vec<i16>,
    /// The definition level of an item that is not null.
    present: i16,
}

/// No writer has decimals with more digits.
const MOST_DECIMALS: i32 = 76;

impl Leaf {
    /// The field of a struct becomes a column of its own, named as in `position.n`.
    pub fn of(schema: &SchemaDescriptor, index: usize, writer: &str, most_depth: u32) -> Leaf {
        let (column, mut node) = (schema.column(index), schema.get_column_root(index));
        let (mut lists, mut level, mut path) = (Vec::new(), 0, column.path().parts()[1..].iter());
        let (mut name, mut has_records) = (node.name().to_owned(), false);
        loop {
            let info = node.get_basic_info();
            let repetition = if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED };
            level += i16::from(repetition != Repetition::REQUIRED);
            lists.extend((repetition == Repetition::REPEATED).then_some(level));
            let Some(part) = path.next().filter(|_| node.is_group()) else { break };
            let Some(child) = node.get_fields().iter().find(|field| field.name() == part) else { break };
            if node.get_fields().len() > 1 {
                name = format!("{name}.{part}");
                has_records |= !lists.is_empty();
            }
            node = child;
        }
        let is_integer = matches!(column.logical_type_ref(), None | Some(LogicalType::Integer(_)));
        let item = match (column.physical_type(), column.converted_type()) {
            _ if has_records => Item::Unusable("a map or a list of structs"),
            _ if lists.len() > most_depth as usize => Item::Unusable("nested deeper than --max-nesting"),
            (Physical::BOOLEAN, _) => Item::Bool,
            (Physical::FLOAT | Physical::DOUBLE, _) => Item::Float,
            (_, ConvertedType::DECIMAL) => Item::Decimal(column.type_scale().clamp(0, MOST_DECIMALS) as u32),
            (Physical::BYTE_ARRAY, _) => Item::Text,
            (_, ConvertedType::UINT_8 | ConvertedType::UINT_16 | ConvertedType::UINT_32 | ConvertedType::UINT_64) => {
                Item::Unsigned
            }
            (_, ConvertedType::INT_8 | ConvertedType::INT_16 | ConvertedType::INT_32 | ConvertedType::INT_64) => {
                Item::Signed
            }
            (Physical::INT32 | Physical::INT64, ConvertedType::NONE) if is_integer => Item::Signed,
            // This is how polars stores integers of 128 bits.
            (Physical::FIXED_LEN_BYTE_ARRAY, _)
                if is_integer && column.type_length() == 16 && writer.starts_with("Polars") =>
            {
                Item::Signed
            }
            // Arrow's type for a column, or for lists, in which there is no item at all.
            _ if column.logical_type_ref() == Some(&LogicalType::Unknown) => Item::Signed,
            _ => Item::Unusable("a date, a time or another type that is no number"),
        };
        Leaf { name, item, lists, present: column.max_def_level() }
    }

    pub fn kind(&self) -> CellType {
        let innermost = match self.item {
            Item::Bool => CellType::Bool,
            Item::Signed | Item::Unsigned | Item::Decimal(_) | Item::Unusable(_) => CellType::Int,
            Item::Float => CellType::Float,
            Item::Text => CellType::Text,
            Item::Ratio => CellType::Ratio,
            Item::Json => CellType::Json,
        };
        innermost.in_lists(self.lists.len())
    }

    pub fn is_flat(&self) -> bool {
        self.lists.is_empty()
    }

    /// An item that is stored as a signed integer of this many bits.
    #[inline]
    pub fn number(&self, n: i64, bits: u32) -> Cell {
        match self.item {
            Item::Unsigned if n < 0 => Value::from(Int::from(i128::from(n) + (1 << bits))).into(),
            Item::Decimal(scale) => decimal(n.into(), scale),
            _ => Value::from(n).into(),
        }
    }

    /// An item that is stored as bytes: text, a decimal with its highest byte first, or an integer with it last.
    pub fn bytes(&self, bytes: &[u8]) -> Cell {
        let integer = |bytes: &[u8], is_signed: bool| {
            let negative = is_signed && bytes.first().is_some_and(|&byte| byte >= 0x80);
            bytes
                .iter()
                .fold(Int::from(-i64::from(negative)), |n, &byte| &(&n * &Int::Small(256)) + &Int::Small(byte.into()))
        };
        let text = |parse: fn(&str) -> Option<Value>| {
            str::from_utf8(bytes).ok().and_then(parse).map_or_else(|| Cell::Other("not readable".into()), Cell::Value)
        };
        match self.item {
            Item::Text => text(|text| Some(text.into())),
            Item::Ratio => text(number::exact),
            Item::Json => text(json::parse_exactly),
            _ if bytes.len() > MOST_DECIMALS as usize => Cell::Other("too long for a decimal".into()),
            Item::Decimal(scale) => decimal(integer(bytes, true), scale),
            item => Value::from(integer(&bytes.iter().rev().copied().collect::<Vec<_>>(), item == Item::Signed)).into(),
        }
    }

    /// The rows that these items and levels make. Levels that the schema does not need are empty.
    pub fn rows<'l>(
        &'l self,
        items: impl Iterator<Item = Cell> + 'l,
        definitions: &'l [i16],
        repetitions: &'l [i16],
    ) -> impl Iterator<Item = Cell> + 'l {
        let mut cursor = Cursor { leaf: self, items, definitions, repetitions, at: 0 };
        std::iter::from_fn(move || if self.present == 0 { cursor.items.next() } else { cursor.cell(0) })
    }
}

fn decimal(digits: Int, scale: u32) -> Cell {
    let value = Int::Small(10).pow(&Int::Small(scale.into())).and_then(|unit| Value::ratio(&digits, &unit));
    match value {
        Some(whole @ Value::Int(_)) => whole.into(),
        _ => Cell::Other(format!("the decimal {digits}e-{scale}, which is not an exact integer").into()),
    }
}

struct Cursor<'l, I> {
    leaf: &'l Leaf,
    items: I,
    definitions: &'l [i16],
    repetitions: &'l [i16],
    at: usize,
}

impl<I: Iterator<Item = Cell>> Cursor<'_, I> {
    /// The next cell that stands inside `level` lists.
    fn cell(&mut self, level: usize) -> Option<Cell> {
        let definition = *self.definitions.get(self.at)?;
        let list = self.leaf.lists.get(level).copied();
        if list.is_some_and(|filled| definition >= filled) {
            let mut items = vec![self.cell(level + 1)?];
            while self.repetitions.get(self.at).is_some_and(|&repeated| repeated as usize == level + 1) {
                items.push(self.cell(level + 1)?);
            }
            return Some(Cell::of_items(items));
        }
        self.at += 1;
        match list {
            Some(filled) if definition + 1 == filled => Some(Cell::of_items([])),
            None if definition == self.leaf.present => self.items.next(),
            _ => Some(Cell::Null),
        }
    }
}
