//! Which printed lines are the table, which head its blocks, and which are only around it.

use std::ops::Range;

use mexlab_model::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{Line, Row, class, signature, weight};
use crate::read::document::Document;
use crate::read::text::{Cell, Flag, Kind, words};

pub struct Body<'c> {
    pub lines: Vec<Line<'c>>,
    /// The ranges of `lines` between headings.
    pub blocks: Vec<Range<usize>>,
    /// For each kind of heading, such as `k = 2`, the one in force in each block.
    pub headings: Vec<Vec<Line<'c>>>,
    /// Where the last line of words before the data starts.
    pub header: Option<usize>,
    /// Where the first skipped line inside a block starts. Rows that carry no index cannot span it.
    pub interruption: Option<usize>,
    /// Whether the lines are runs of like values, rather than the fields of a record.
    pub has_runs: bool,
    /// The name of the row labels of a grid, where it is not in the corner.
    pub index_name: Option<Cell>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    weight: usize,
    lines: usize,
    first: usize,
    last: usize,
}

pub fn find<'c>(doc: &mut Document, all: &[Line<'c>]) -> Result<Body<'c>> {
    let signatures: Vec<u64> = all.iter().map(|line| signature(doc.text, line)).collect();
    let mut tallies = FxHashMap::<u64, Tally>::default();
    for (i, line) in all.iter().enumerate().filter(|(_, line)| !is_comment(line)) {
        let tally = tallies.entry(signatures[i]).or_insert(Tally { first: i, ..Tally::default() });
        *tally = Tally { weight: tally.weight + weight(line), lines: tally.lines + 1, last: i, ..*tally };
    }
    let Some(main) = main_signature(doc, all, &tallies) else {
        return Err(doc.error("there is no table here: no line holds numbers, or words for a win or a loss"));
    };
    let mut is_data: Vec<bool> = all.iter().zip(&signatures).map(|(line, &s)| s == main && !is_comment(line)).collect();
    let has_runs = add_kindred(doc, all, &mut is_data);
    let first = is_data.iter().position(|&data| data).unwrap_or(0);
    let last = is_data.iter().rposition(|&data| data).unwrap_or(0);

    let others = |range: Range<usize>| -> FxHashSet<u64> {
        range.filter(|&i| !is_data[i] && has_values(all[i]) && !is_log(doc, all[i])).map(|i| signatures[i]).collect()
    };
    let (before, inside, after) = (others(0..first), others(first..last), others(last..all.len()));
    let mut heading_kinds: Vec<u64> = Vec::new();
    let usual = all[tallies[&main].first];
    for (line, kind) in all.iter().zip(&signatures).take(first) {
        let recurs = before.contains(kind) && inside.contains(kind) && !starts_alike(doc, line, usual);
        if recurs && !heading_kinds.contains(kind) && heading_kinds.len() < 16 {
            heading_kinds.push(*kind);
        }
    }

    let headings = vec![Vec::new(); heading_kinds.len()];
    let mut body = Body {
        lines: Vec::new(),
        blocks: Vec::new(),
        headings,
        header: None,
        interruption: None,
        has_runs,
        index_name: None,
    };
    let mut in_force: Vec<Line> = vec![&[]; heading_kinds.len()];
    let (mut new_block, mut skipped, mut stray) = (true, None, 0);
    for (i, &line) in all.iter().enumerate() {
        let at = line[0].start();
        if is_data[i] {
            if std::mem::take(&mut new_block) {
                body.blocks.push(body.lines.len()..body.lines.len());
                body.headings.iter_mut().zip(&in_force).for_each(|(headings, line)| headings.push(line));
                skipped = None;
            }
            body.interruption = body.interruption.or(skipped);
            body.lines.push(line);
            body.blocks.last_mut().into_iter().for_each(|block| block.end += 1);
        } else if let Some(kind) = heading_kinds.iter().position(|&kind| kind == signatures[i]) {
            (in_force[kind], new_block) = (line, true);
            doc.context.add(doc.span(line));
        } else if i > first && i < last && line.iter().all(|cell| cell.kind == Kind::Ellipsis) {
            return Err(doc.elided(at));
        } else {
            let remark = is_comment(line) || is_log(doc, line);
            let closes_blocks = !heading_kinds.is_empty() && after.contains(&signatures[i]);
            let tally = tallies.get(&signatures[i]).filter(|_| !remark && !closes_blocks && has_values(line));
            if tally.is_some() && i > first && i < last {
                return Err(unlike(doc, line, usual));
            }
            if tally.is_some_and(|tally| tally.lines >= 3 && 4 * tally.weight >= tallies[&main].weight) {
                return Err(doc.error_at(at, "these lines are laid out unlike the rest; give one table at a time"));
            }
            if i < first && !has_numbers(line) {
                body.header = Some(at);
            }
            // pandas prints the name of the index on a line of its own, under the header.
            let names_index =
                i == first + 1 && last > first + 2 && line.len() == 1 && !Row::of(all[first]).label.is_empty();
            if names_index && line[0].is_wordy() {
                body.index_name = Some(line[0]);
                continue;
            }
            if i > first && !is_log(doc, line) {
                skipped = Some(at);
            }
            doc.cut_off |= i > last && line[0].kind == Kind::Ellipsis;
            if i < first && line[0].kind == Kind::Ellipsis {
                return Err(doc.elided(at));
            }
            stray += usize::from(tally.is_some() || (!remark && line[line.len() - 1].kind == Kind::Phrase));
            doc.skip_line(at);
        }
    }
    if stray > 8 && stray > 2 * body.lines.len() && !has_runs {
        return Err(doc.error_at(usual[0].start(), "most lines are not laid out like this one or like each other"));
    }
    Ok(body)
}

/// `2: lose` is no heading for `3: win by taking 1`, but a row that says less.
fn starts_alike(doc: &Document, a: Line, b: Line) -> bool {
    let alike = |(&a, &b): (&Cell, &Cell)| {
        class(a) == class(b) && a.sep == b.sep && (a.kind != Kind::Label || doc.str(a) == doc.str(b))
    };
    a.len().min(b.len()) >= 2 && a.iter().zip(b).take(2).all(alike) && (a[0].is_number() || a[0].kind == Kind::Label)
}

fn unlike(doc: &Document, line: Line, usual: Line) -> mexlab_model::Error {
    if let Some(gap) = line.iter().find(|cell| cell.kind == Kind::Ellipsis) {
        return doc.elided(gap.start());
    }
    let usual = doc.line_number(usual[0].start());
    doc.error_at(line[0].start(), format!("this line is not laid out like line {usual}; correct it or remove it"))
}

/// The signature of the lines that hold most of the values.
fn main_signature(doc: &Document, all: &[Line], tallies: &FxHashMap<u64, Tally>) -> Option<u64> {
    let candidates = || tallies.iter().filter(|(_, tally)| tally.weight > 0);
    let rank = |(_, tally): &(&u64, &Tally)| (tally.weight, tally.first);
    let spoken = candidates().filter(|(_, tally)| !is_log(doc, all[tally.first]));
    let (&heaviest, top) = spoken.max_by_key(rank).or_else(|| candidates().max_by_key(rank))?;
    if top.lines < 3 || Row::of(all[top.last]).run.len() >= 3 {
        return Some(heaviest);
    }
    // A record may take several lines. The last one then stands for it, under the others as headings.
    let in_step = |tally: &Tally| {
        tally.lines == top.lines && tally.first < top.first + 8 && tally.last - tally.first == top.last - top.first
    };
    let parts = candidates().filter(|(_, tally)| in_step(tally) && !is_log(doc, all[tally.first]));
    Some(parts.max_by_key(|(_, tally)| tally.first).map_or(heaviest, |(&signature, _)| signature))
}

/// If the data lines are runs, takes in the lines whose runs belong with them although their
/// labels differ: a grid's header, another row of a transposed table, the rest of a wrapped line.
fn add_kindred(doc: &Document, all: &[Line], is_data: &mut [bool]) -> bool {
    let data = || all.iter().zip(&*is_data).filter(|(_, data)| **data).map(|(line, _)| Row::of(line)).take(4096);
    let mut lengths: Vec<usize> = data().map(|row| row.run.len()).collect();
    lengths.sort_unstable();
    let (usual, longest) = (lengths[lengths.len() / 2], lengths[lengths.len() - 1]);
    if longest < 3 {
        let spelled = |row: Row| row.run.last().is_some_and(|cell| cell.len() >= 3 && cell.kind != Kind::Phrase);
        return data().any(spelled) || data().all(|row| row.label.is_empty());
    }
    let numeric = data().all(|row| row.run.last().is_some_and(|cell| cell.is_number()));
    let lists_outcome = |row: Row| {
        !row.run.is_empty()
            && words::stated_outcome(doc.span(row.label)).is_some()
            && has_numbers(row.run)
            && !row.is_numbered()
    };
    let listing = data().all(lists_outcome);
    let mut begun = false;
    for (i, line) in all.iter().enumerate() {
        if !is_data[i] && !is_comment(line) && !is_log(doc, line) {
            let row = Row::of(line);
            let names = !begun && !has_numbers(row.run) && row.run.len() < 8 && (numeric || !row.label.is_empty());
            let long = row.run.len() >= 3 && 2 * row.run.len() >= usual && (usual >= 4 || row.run.len() != usual);
            let follows = i > 0 && is_data[i - 1] && usual >= 4;
            is_data[i] = (long && !names) || (follows && row.label.is_empty()) || (listing && lists_outcome(row));
        }
        begun |= is_data[i];
    }
    true
}

fn is_comment(line: Line) -> bool {
    line[0].has(Flag::Comment)
}

fn has_numbers(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.is_number())
}

fn has_values(line: Line) -> bool {
    line.iter().any(|cell| cell.is_number() || matches!(cell.kind, Kind::Tuple | Kind::Quoted))
}

/// A line about the run of the program, such as its time or its exit status.
fn is_log(doc: &Document, line: Line) -> bool {
    const WORDS: [&str; 20] = [
        "time", "elapsed", "took", "seconds", "ms", "real", "user", "sys", "process", "exit", "exited", "progress",
        "warning", "debug", "done", "finished", "用时", "耗时", "时间", "请按",
    ];
    let is_log_word = |word: &str| {
        let english = |known: &str| known.eq_ignore_ascii_case(word);
        WORDS.iter().any(|known| english(known) || (!known.is_ascii() && word.contains(known)))
    };
    // A record may end in its time, but starts with its position.
    let start = line.iter().take_while(|cell| !cell.is_number()).count();
    line.len() < 16 && line[..start].iter().any(|&cell| cell.is_wordy() && is_log_word(doc.str(cell)))
}
