//! `mexlab table`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use mexlab_model::{Budget, Error, Evidence, Int, Provenance, Result, Table, Value, counted};
use mexlab_report::Style;
use mexlab_store::{Format, Inputs, TableWriter, write_atomically};
use mexlab_tablegen::Solved;
use num_traits::ToPrimitive;
use serde_json::{Map, json};

use super::args::{TableArgs, TableFormat};
use super::console::stdout_failed;
use super::{Console, Status, open};
use crate::engine::{Playable, Subject};
use crate::sweep;

/// The rows of a screenful: as a list, and as a grid of two integers.
const SCREENFUL: [usize; 2] = [41, 441];

/// The rows to print.
struct Rows<'a> {
    subject: &'a Subject,
    solved: Option<Solved>,
    target: Option<&'a str>,
}

impl Rows<'_> {
    fn for_each(&self, mut take: impl FnMut(Table) -> Result<()>) -> Result<()> {
        let mut take = |mut part: Table| {
            if let Some(target) = self.target.filter(|_| self.solved.is_some() || self.subject.game.is_some()) {
                part.column(target)?;
                part.columns.retain(|column| column.role != mexlab_model::Role::Result || column.name == target);
            }
            take(part)
        };
        match &self.solved {
            Some(solved) => self.subject.stream(solved, take),
            None => take(Table::clone(&*self.subject.table(Budget { rows: usize::MAX, work: 0, deadline: None })?)),
        }
    }
}

pub fn table(args: &TableArgs, console: &Console) -> Result<Status> {
    let format = choose_format(args)?;
    if let Some(path) = &args.out {
        Inputs::of([&args.source.source]).protect(path)?;
        let resolved = path.canonicalize().or_else(|_| std::path::absolute(path));
        resolved.iter().filter_map(|path| path.parent()).try_for_each(sweep::protect)?;
    }
    let subject = open::source(&args.source, &[], console.progress(), console)?;
    let mut rows = Rows { subject: &subject, solved: None, target: args.source.target.as_deref() };
    let mut provenance = subject.provenance.clone().map(|stored| {
        let filters: Vec<_> =
            stored.filter.iter().chain(&subject.view.filter).map(|filter| format!("({filter})")).collect();
        let filter = if filters.len() > 1 {
            Some(filters.join(" and "))
        } else {
            stored.filter.clone().or(subject.view.filter.clone())
        };
        Provenance { filter, ..stored }
    });
    if let (Some(game), None) = (subject.game(), &subject.stored) {
        let size = subject.size.map_or_else(|| game.quick_size(screenful(game)?), Ok)?;
        let solved = rows.solved.insert(subject.solve(game, size, rows.target)?);
        console.clear();
        if subject.size.is_none() {
            console.note(format_args!("size {size}, {}; --size chooses another", counted(solved.len(), "row")));
        }
        if args.explain {
            console.note(format_args!("solved by: {}", solved.method()));
        }
        provenance = game.provenance(size, subject.view.filter.clone());
    }
    let is_sweep = Path::new(&args.source.source).is_dir() && subject.stored.is_some();
    let write = |out: &mut dyn Write| match format {
        _ if args.summary => writeln!(out, "{}", summary(&rows)?).map_err(stdout_failed),
        Some(Format::Jsonl) if is_sweep => rows.for_each(|part| sweep_lines(&part, out).map_err(stdout_failed)),
        Some(format) => {
            let mut writer = TableWriter::new(format, out, provenance.as_ref());
            rows.for_each(|part| writer.write(&part))?;
            writer.finish()
        }
        None => pretty(&rows, args.out.is_none(), out),
    };
    match &args.out {
        Some(path) => write_atomically(path, write)?,
        None => {
            let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
            write(&mut out)?;
            out.flush().map_err(stdout_failed)?;
        }
    }
    Ok(Status::Done)
}

/// `None` is the readable form.
fn choose_format(args: &TableArgs) -> Result<Option<Format>> {
    let ending =
        args.out.as_ref().and_then(|path| path.extension()).map(|ending| ending.to_string_lossy().to_lowercase());
    Ok(match (args.format, ending.as_deref()) {
        (Some(TableFormat::Parquet), _) if args.out.is_none() && io::stdout().is_terminal() => {
            return Err(Error::input("Parquet is not text; name a file with --out"));
        }
        (Some(TableFormat::Csv), _) | (None, Some("csv")) => Some(Format::Csv),
        (Some(TableFormat::Jsonl), _) | (None, Some("jsonl" | "ndjson")) => Some(Format::Jsonl),
        (Some(TableFormat::Parquet), _) | (None, Some("parquet")) => Some(Format::Parquet),
        (Some(TableFormat::Bfile), _) => Some(Format::Bfile),
        (Some(TableFormat::Pretty) | None, _) => None,
    })
}

/// The largest size that fits on a screen, or else the smallest that has rows.
fn screenful(game: &Playable) -> Result<u64> {
    let mut worker = game.game.worker();
    let mut best = None;
    for size in 0..=4096 {
        let mut rows = std::collections::HashSet::new();
        let mut is_grid = game.info().inputs().len() == 2;
        let listed = worker.positions(size, &mut |mut position| {
            rows.insert(position.to_vec());
            is_grid &= [(); 2].iter().all(|()| mexlab_model::packed::take_int(&mut position).is_some());
            if rows.len() > SCREENFUL[usize::from(is_grid)] {
                std::ops::ControlFlow::Break(())
            } else {
                std::ops::ControlFlow::Continue(())
            }
        });
        let fits = rows.len() <= SCREENFUL[usize::from(is_grid)];
        match (listed, best) {
            (Err(error), None) if size > 0 => return Err(error),
            (Err(_), Some(_)) => break,
            (_, Some(_)) if !fits => break,
            (_, None) if !fits => return Ok(size),
            (Ok(_), _) if rows.len() > best.map_or(0, |(_, most)| most) => best = Some((size, rows.len())),
            _ => {}
        }
    }
    best.map(|(size, _)| size)
        .ok_or_else(|| Error::input("positions yields no row at any size up to 4,096; give a --size that has some"))
}

fn summary(rows: &Rows) -> Result<String> {
    let mut count = 0;
    let mut sums: Vec<(String, Value)> = Vec::new();
    if let Some(solved) = rows.solved.as_ref().filter(|_| rows.subject.view.filter.is_none() && rows.target.is_none())
        && let Some(totals) = solved.sums()
    {
        rows.subject.view.compile(&solved.table(0..0), rows.subject.game(), &rows.subject.limits)?;
        count = solved.len();
        sums.extend(
            solved
                .result_names()
                .iter()
                .map(|name| (*name).to_owned())
                .zip(totals.into_iter().map(|total| Int::from(total).into())),
        );
    } else {
        rows.for_each(|part| {
            count += part.len();
            for column in part.results() {
                let add = |sum: Value, row| sum.plus(&column.data.get(row));
                let Some(total) = (0..part.len()).try_fold(Value::from(0), add) else { continue };
                match sums.iter_mut().find(|(name, _)| *name == column.name) {
                    Some((_, sum)) => *sum = sum.plus(&total).unwrap_or(total),
                    None => sums.push((column.name.clone(), total)),
                }
            }
            Ok(())
        })?;
    }
    let sums: Vec<_> = sums.iter().map(|(name, sum)| format!("{}: {}", json!(name), json!(sum))).collect();
    Ok(format!("{{\"rows\": {count}, \"sum\": {{{}}}}}", sums.join(", ")))
}

fn pretty(rows: &Rows, is_stdout: bool, out: &mut dyn Write) -> Result<()> {
    let on_terminal = is_stdout && io::stdout().is_terminal();
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var("TERM").as_deref() != Ok("dumb");
    let width = terminal_size::terminal_size().filter(|_| on_terminal).map_or(usize::MAX, |(width, _)| width.0.into());
    rows.for_each(|part| {
        mexlab_report::pretty(&part, Style { colour: on_terminal && wants_colour, width }, out).map_err(stdout_failed)
    })
}

/// A sweep has missing cells and fractions, which JSON can hold and a table cannot.
fn sweep_lines(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    for row in 0..table.len() {
        let cell = |column: &mexlab_model::Column| match column.data.get(row) {
            Value::Str(text) if text.is_empty() && column.role != mexlab_model::Role::Input => json!(null),
            Value::Str(text) if column.name == sweep::SHARE => json!(text.parse::<f64>().ok()),
            share if column.name == sweep::SHARE => json!(share.to_ratio().and_then(|share| share.to_f64())),
            value => json!(value),
        };
        writeln!(
            out,
            "{}",
            json!(table.columns.iter().map(|column| (column.name.clone(), cell(column))).collect::<Map<_, _>>())
        )?;
    }
    Ok(())
}
