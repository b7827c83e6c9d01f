//! A Parquet file: a table that mexlab stored, or another program's frame.

use mexlab_model::{Column, Limits, Result};

use super::typed;
use crate::Cells;
use crate::parquet::{self, Integrity, Opened};
use crate::read::document::Document;
use crate::read::{ReadOptions, Reading, finish, summary};

pub fn read(name: &str, bytes: &[u8], options: &ReadOptions, limits: &Limits) -> Result<Reading> {
    let mut doc = Document::new(name, "", options, limits);
    let (index, columns, roles) = match parquet::open(name, bytes, limits)? {
        Opened::Own { table, provenance, integrity } if options.inputs.is_empty() && options.layout.is_none() => {
            let (notes, is_unsealed) =
                (vec![summary(name, "a stored table", &table)], integrity == Integrity::Unsealed);
            return Ok(Reading { table, notes, provenance, is_unsealed, ..Reading::default() });
        }
        Opened::Own { table, .. } => {
            doc.may_be_filtered = true;
            let split = |Column { name, role, data }| ((name, Cells::Whole(data)), role);
            let (columns, roles) = table.columns.into_iter().map(split).unzip();
            (Vec::new(), columns, roles)
        }
        Opened::Foreign { index, columns, roles, had_rules } => {
            if had_rules {
                doc.note("another program has changed this table, so its rows are used without the rules stored in it");
            }
            (index, columns, roles)
        }
    };
    let mut frame = typed::frame(&mut doc, "Parquet", index, columns)?;
    frame.fields.iter_mut().zip(roles).for_each(|(field, role)| field.role = Some(role));
    finish(doc, frame)
}
