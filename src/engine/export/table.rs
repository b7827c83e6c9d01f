//! A solved table as code, for a problem with small limits.

use mexlab_model::{Budget, Error, Evidence, Result, Table, counted, grouped};
use mexlab_report::{ExportOptions, Language};

use super::super::subject::Seen;
use super::super::{Effort, Subject};
use super::{Exporter, Printing};

/// The most source that online judges usually take.
const JUDGES_LIMIT: usize = 64 * 1024;
/// A larger table would be megabytes of source, which no compiler should be asked to read.
const MOST_ROWS: usize = 4_000_000;
/// The first rows that are packed to see how many bytes each takes.
const TRIAL_ROWS: usize = 4000;
/// Counting the rows of one size may take about ten milliseconds.
const COUNTING: Budget = Budget { rows: 1 << 20, work: 10_000_000, deadline: None };

/// The code, and a warning if it is longer than judges take.
pub fn table(
    subject: &Subject,
    target: Option<&str>,
    printing: Printing,
    effort: Effort,
) -> Result<(String, Option<String>)> {
    if subject.can_grow() {
        return Err(Error::input("--table needs --size, such as the largest input of your problem"));
    }
    let seen = subject.see(effort.budget(1.0, 0))?;
    let table = &*seen.viewed;
    match table.len() {
        0 => return Err(Error::input("no row is left to export; see --where")),
        rows if rows > MOST_ROWS => {
            return Err(Error::limit(format!(
                "--table holds at most {} rows, and this table has {}",
                grouped(MOST_ROWS),
                grouped(rows)
            )));
        }
        _ => {}
    }
    let target = target.or(table.results().next().map(|column| column.name.as_str())).unwrap_or_default();
    let Exporter { title, domain, .. } = Exporter::new(subject, &seen);
    let size = subject.size.map(|size| format!(" of size {size}")).unwrap_or_default();
    let mut comment = vec![format!("{title}: {target} on the {} of the table{size}.", counted(table.len(), "row"))];
    comment.extend(subject.view.filter.iter().map(|filter| format!("It has only the rows where {filter}.")));
    comment.extend(subject.modulus.iter().map(|modulus| format!("The result is taken modulo {modulus}.")));
    let options = ExportOptions { comment, main: printing.main, domain };
    let code = mexlab_report::export_table(table, target, printing.language, options)?;
    let warning = || format!("the source has {}, and many judges take only 64 KB", counted(code.len(), "byte"));
    let warning = (code.len() > JUDGES_LIMIT).then(warning);
    Ok((code, warning))
}

/// Words that say how large a table of this column would fit in a judge's limit on source.
pub fn room_for_table(subject: &Subject, seen: &Seen, target: &str) -> Option<String> {
    let table = &*seen.viewed;
    let mut order: Vec<usize> = (0..table.len()).collect();
    order.sort_by_key(|&row| table.sizes.get(row));
    let bytes = |rows: usize| {
        let first: Table = table.select(&order[..rows.min(order.len())]);
        let options = ExportOptions { main: true, ..ExportOptions::default() };
        mexlab_report::export_table(&first, target, Language::Cpp, options).ok().map(|code| (first.len(), code.len()))
    };
    // A little is kept back for the opening comment.
    let (overhead, room) = (bytes(1)?.1, JUDGES_LIMIT - 1024);
    let mut rows = TRIAL_ROWS;
    // Later rows take more bits, so the estimate is made again from as many rows as it promises.
    for _ in 0..3 {
        let (packed, length) = bytes(rows)?;
        rows = packed * room.saturating_sub(overhead) / length.saturating_sub(overhead).max(1);
    }
    let unit = 10_usize.pow(rows.max(1).ilog10().saturating_sub(1));
    let rows = rows / unit * unit;
    let mut words = format!("About {} would fit in 64 KB of source", counted(rows, "row"));
    if rows > table.len() {
        words += &format!(", judging by the {} solved so far", grouped(table.len()));
    } else if subject.can_grow() && subject.is_unfiltered() {
        let sizes: Vec<u64> = (0..=table.sizes.iter().copied().max().unwrap_or(0).min(rows as u64)).collect();
        let fits = |&size: &u64| {
            let solved = || table.sizes.contains(&size).then(|| table.sizes.iter().filter(|&&own| own <= size).count());
            subject.sample(size, 1, COUNTING).map(|listed| listed.1).or_else(solved).is_some_and(|count| count <= rows)
        };
        words.extend(sizes.partition_point(fits).checked_sub(1).map(|size| format!(", which is --size {size}")));
    }
    Some(words + ".")
}
