//! A report as a list of blocks, and the files that it becomes.

use base64::prelude::{BASE64_STANDARD, Engine};
use mexlab_model::{Error, Result, Value};
use rayon::prelude::*;
use serde::Serialize;

use super::markdown;
use crate::Files;
use crate::chart::{Figure, Naming, is_drawable};
use crate::text::{one_line, shortened};
use crate::views::Sheet;

/// A longer cell is cut short on the page, and whole in the CSV.
const LONGEST_CELL: usize = 100;

/// Every string is plain text, which each format escapes for itself.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Section {
        text: String,
    },
    Law {
        target: String,
        status: String,
    },
    Paragraph {
        text: String,
    },
    Code {
        language: &'static str,
        text: String,
    },
    List {
        ordered: bool,
        items: Vec<String>,
    },
    Table {
        header: Vec<String>,
        numeric: Vec<bool>,
        rows: Vec<Vec<String>>,
    },
    Chart {
        name: String,
        title: String,
        caption: String,
        svg_base64: String,
    },
    /// Each file's name, and what it holds.
    Links {
        files: Vec<(String, String)>,
    },
}

pub struct Document {
    naming: Naming,
    blocks: Vec<Block>,
    files: Files,
}

impl Document {
    /// `names` are those of the columns or parameters that the charts may mention.
    pub fn new<'a>(title: &str, names: impl IntoIterator<Item = &'a str>) -> Document {
        let unknown = names.into_iter().zip(1..).filter(|(name, _)| !one_line(name).chars().all(is_drawable));
        let mut stand_ins: Vec<_> =
            unknown.map(|(name, place)| (one_line(&shortened(name, 40)), format!("column {place}"))).collect();
        // A name inside another must not be replaced first.
        stand_ins.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Document { naming: Naming { game: one_line(title), stand_ins }, blocks: Vec::new(), files: Vec::new() }
    }

    pub fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn section(&mut self, text: &str) {
        self.push(Block::Section { text: text.into() });
    }

    pub fn paragraph(&mut self, text: &str) {
        let text = one_line(text).split_whitespace().collect::<Vec<_>>().join(" ");
        self.blocks.extend((!text.is_empty()).then_some(Block::Paragraph { text }));
    }

    pub fn code(&mut self, language: &'static str, text: &str) {
        let lines: Vec<String> =
            text.trim_end().lines().map(|line| line.split('\t').map(one_line).collect::<Vec<_>>().join("\t")).collect();
        self.push(Block::Code { language, text: lines.join("\n") });
    }

    pub fn list(&mut self, ordered: bool, items: &[String]) {
        self.blocks.extend(
            (!items.is_empty())
                .then(|| Block::List { ordered, items: items.iter().map(|item| one_line(item)).collect() }),
        );
    }

    pub fn table(&mut self, header: &[impl AsRef<str>], rows: &[Vec<Value>]) {
        let is_blank = |cell: &Value| cell.as_str() == Some("");
        let numeric = (0..header.len())
            .map(|i| rows.iter().all(|row| matches!(row[i], Value::Int(_) | Value::Fraction(_)) || is_blank(&row[i])));
        let cell = |value: &Value| one_line(&shortened(&plain(value), LONGEST_CELL));
        self.push(Block::Table {
            header: header.iter().map(|name| one_line(name.as_ref())).collect(),
            numeric: numeric.collect(),
            rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        });
    }

    pub fn charts(&mut self, figures: &[Figure]) -> Result<()> {
        let draw = |figure: &Figure| Ok((figure.png(&self.naming)?, figure.svg(&self.naming)?));
        for (figure, (png, svg)) in figures.iter().zip(figures.par_iter().map(draw).collect::<Result<Vec<_>>>()?) {
            let (name, title, caption) = (figure.name.clone(), one_line(&figure.title), one_line(&figure.caption));
            self.push(Block::Chart { name, title, caption, svg_base64: BASE64_STANDARD.encode(&svg) });
            self.files
                .extend([(format!("{}.png", figure.name), png), (format!("{}.svg", figure.name), svg.into_bytes())]);
        }
        Ok(())
    }

    /// Writes the sheets, and links to them after any `others`.
    pub fn sheets(&mut self, others: &[(&str, &str)], sheets: &[Sheet]) -> Result<()> {
        let mut files: Vec<_> = others.iter().map(|(name, about)| ((*name).to_owned(), (*about).to_owned())).collect();
        for sheet in sheets {
            let bytes = csv(sheet).map_err(|cause| Error::input(format!("cannot write {}: {cause}", sheet.name)))?;
            self.files.push((sheet.name.clone(), bytes));
            files.push((sheet.name.clone(), one_line(&sheet.about)));
        }
        self.push(Block::Links { files });
        Ok(())
    }

    pub fn finish(mut self) -> Result<Files> {
        let title = if self.naming.game.trim().is_empty() { "Report" } else { self.naming.game.trim() };
        let context = minijinja::context! { title, blocks => &self.blocks };
        let mut templates = minijinja::Environment::new();
        templates.set_trim_blocks(true);
        // The name's ending turns escaping on.
        let page = templates.render_named_str("page.html", include_str!("page.html"), context);
        let page = page.map_err(|cause| Error::input(format!("cannot write index.html: {cause}")))?;
        self.files.push(("README.md".into(), markdown::write(title, &self.blocks).into_bytes()));
        self.files.push(("index.html".into(), (page + "\n").into_bytes()));
        Ok(self.files)
    }
}

/// A string without its quotes, and anything else as Python prints it.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn csv(sheet: &Sheet) -> std::result::Result<Vec<u8>, Box<dyn std::error::Error>> {
    // A spreadsheet would run text that starts like a formula.
    let inert = |text: &str| {
        if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
    };
    let cell = |value: &Value| match value {
        Value::Str(text) => inert(text),
        Value::Bool(truth) => truth.to_string(),
        Value::Int(_) | Value::Fraction(_) | Value::Tuple(_) => value.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(sheet.header.iter().map(|name| inert(name)))?;
    sheet.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(cell)))?;
    Ok(writer.into_inner()?)
}
