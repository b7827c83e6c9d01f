//! Whether a law that holds on the table could be a coincidence.
//!
//! Each part of the law is changed in turn. If the rows accept the change, the part was idle or is
//! not pinned down. If only fitted rows object, the part is an exception, which is believed only
//! when the table runs on far beyond it.

use std::time::{Duration, Instant};

use mexlab_model::law::{Binary, Expr, Function, Law, Unary};
use mexlab_model::{ColumnData, Int, Value, counted};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Source;
use super::sheet::Sheet;
use super::trial::{Example, Seen};
use crate::cost::{expr_bits, int_bits, law_bits};
use crate::simplify::simplify;

const FEWEST_UNSEEN_ROWS: usize = 4;
/// The unseen rows must be at least this hard to guess, unless the law is very short.
const FEWEST_UNSEEN_BITS: f64 = 10.0;
const VERY_SHORT_BITS: f64 = 36.0;
const LONG_BITS: f64 = 130.0;
/// The entries of a longer table or list of exceptions are not changed one by one.
const MOST_ENTRIES: usize = 24;
/// A change is first tried on so many of the smallest rows, and so many of the rest.
const SAMPLE: usize = 2_000;
/// After that it is tried on all rows, or on as many as this much work allows.
const WORK_PER_VARIANT: usize = 30_000_000;
/// The gaps between so many of the last exceptions are weighed.
const RECENT: usize = 12;

/// The law without its idle parts, and the variants of it that the table cannot tell from it.
/// The error completes "it holds on every row, but ...".
pub fn examine(source: &Source, law: &Law, seen: &Seen, known: &[Example]) -> Result<(Law, Vec<Law>), String> {
    let sheet = &*source.sheet;
    let affordable = (WORK_PER_VARIANT / sheet.work_per_row(law)).max(2 * SAMPLE);
    // A law in hand is worth a little time past the deadline.
    let last_moment = source.settings.deadline + Duration::from_millis(500);
    let unseen_bits = weigh_evidence(sheet, law, seen)?;
    let mut law = law.clone();
    'anew: loop {
        let variants = variants(&law);
        let objection =
            |variant| (Instant::now() < last_moment).then(|| last_objection(sheet, variant, seen, affordable));
        let objections: Option<Vec<_>> = variants.par_iter().map(objection).collect();
        let objections = objections.ok_or("the time ran out before its parts were weighed")?;
        let mut rivals = Vec::new();
        let mut exceptions = Vec::new();
        for (mut variant, objection) in variants.into_iter().zip(objections) {
            match objection {
                Some(rank) if seen.has(sheet, rank) => {
                    exceptions.push(sheet.mistakes_among(&variant, (0..=rank).rev(), RECENT))
                }
                Some(_) => {}
                None if known.iter().any(|example| example.refutes(&variant)) => {
                    return Err("a part of it is met only at positions that it was fitted on".into());
                }
                None => {
                    simplify(&mut variant);
                    if nodes(&variant) < nodes(&law)
                        && Instant::now() < last_moment
                        && (affordable >= sheet.len() || sheet.holds(&variant))
                    {
                        law = variant;
                        continue 'anew;
                    }
                    rivals.push(variant);
                }
            }
        }
        if !exceptions.is_empty() {
            exceptions.extend(last_steps(sheet, &law.target, seen).into_iter().map(|rank| vec![rank]));
        }
        weigh_exceptions(sheet, &exceptions, unseen_bits)?;
        weigh_thresholds(sheet, &law, seen)?;
        return Ok((law, rivals));
    }
}

/// Whether the law is long, or names values of a parameter that are not tiny.
pub fn is_risky(law: &Law, sheet: &Sheet) -> bool {
    let lists_exceptions = |e: &Expr| match e {
        Expr::Except { entries, .. } => entries.iter().any(|(key, _)| key.bit_length() > 4),
        Expr::Binary(Binary::In, _, list) => {
            matches!(&**list, Expr::Table(keys) if keys.iter().any(|k| k.bit_length() > 4))
        }
        _ => false,
    };
    let bits = fitted_bits(law);
    bits > LONG_BITS && sheet.work_per_row(law) < 1_000
        || sheet.len() < if bits > VERY_SHORT_BITS { 1_500 } else { 100 }
        || law.functions().flat_map(Function::expressions).any(|e| e.any(&mut |e| lists_exceptions(e)))
        || thresholds(law).iter().any(|(_, bound)| *bound > 16)
}

/// The length of the law without the definitions of known notions. Only about half of the bits in a
/// formula are free choices: the rest is its shape.
fn fitted_bits(law: &Law) -> f64 {
    fitted_parts(&mut law.clone()).into_iter().map(|part| expr_bits(part)).sum::<f64>() * 0.6
}

fn nodes(law: &Law) -> usize {
    law.functions().flat_map(Function::expressions).map(Expr::nodes).sum()
}

/// The bits that it takes to list these cells, for someone who learns their frequencies on the way.
fn information(cells: impl Iterator<Item = Value>) -> f64 {
    let mut counts: FxHashMap<Value, u32> = FxHashMap::default();
    let mut bits = 0.0;
    for (before, cell) in cells.enumerate() {
        let novel = cell.to_int().map_or(1.0, |n| n.bit_length() as f64 + 1.0);
        let count = counts.entry(cell).or_insert(0);
        bits +=
            if *count == 0 { novel + (before as f64 + 1.0).log2() } else { (before as f64 / f64::from(*count)).log2() };
        *count += 1;
    }
    bits
}

/// Gives the information in the unseen rows, if there is enough of it.
fn weigh_evidence(sheet: &Sheet, law: &Law, seen: &Seen) -> Result<f64, String> {
    let Some(column) = sheet.table.find(&law.target) else { return Ok(0.0) };
    let cell = |rank| column.data.get(sheet.row(rank));
    let unseen = sheet.len().saturating_sub(seen.rows + seen.counterexamples.len());
    let step = (sheet.len() / 50_000) | 1;
    let unseen_bits = information((seen.rows..sheet.len()).step_by(step).map(cell)) * step as f64;
    let all_bits = information((0..sheet.len()).step_by(step).map(cell)) * step as f64;
    let bits = law_bits(law);
    let is_very_short = bits <= VERY_SHORT_BITS && unseen as f64 >= bits / 3.0;
    // Many rows of one outcome say little each, but together they bear out a short list of exceptions.
    let quiet_bits = (unseen.max(1) as f64).log2() * if unseen >= 1_000 { 8.0 } else { 3.4 };
    if unseen < FEWEST_UNSEEN_ROWS || !is_very_short && unseen_bits + quiet_bits < FEWEST_UNSEEN_BITS {
        Err(format!("only {} tested it", counted(unseen, "unseen row")))
    } else if !is_very_short && all_bits + unseen_bits + quiet_bits < fitted_bits(law) {
        Err("it is no shorter than the table itself".into())
    } else {
        Ok(unseen_bits)
    }
}

/// Exceptions that come ever more rarely may go on coming, so wide gaps between them call for a longer table.
/// Each exceptional part comes with the last ranks that need it, descending.
fn weigh_exceptions(sheet: &Sheet, parts: &[Vec<usize>], unseen_bits: f64) -> Result<(), String> {
    let widest_gap = |mut ranks: Vec<usize>| {
        ranks.sort_unstable();
        ranks.dedup();
        let recent = &ranks[ranks.len().saturating_sub(RECENT)..];
        recent.windows(2).map(|pair| (pair[1] + 8) as f64 / (pair[0] + 8) as f64).fold(1.0, f64::max)
    };
    let ends: Vec<usize> = parts.iter().filter_map(|ranks| ranks.first().copied()).collect();
    let Some(&last) = ends.iter().max() else { return Ok(()) };
    let widest = widest_gap(ends).max(widest_gap([&parts.concat()[..], &[0]].concat()));
    let is_sequence = sheet.table.inputs().count() == 1 && matches!(sheet.table.columns[0].data, ColumnData::Int(_));
    // With several parameters or with tuples, ranks grow as a power of the size, and so do their gaps.
    let for_gaps = if is_sequence { widest * widest } else { widest.min(64.0) };
    let needed = for_gaps.max(if unseen_bits >= 40.0 { 3.0 } else { (last as f64 / 2.0).clamp(5.0, 12.0) });
    if (sheet.len() as f64) < needed * (last + 1) as f64 {
        let position = sheet.describe(&sheet.position(last));
        return Err(format!("a case of it is last met at {position}, too near the end of the table to be believed"));
    }
    Ok(())
}

/// If the unseen rows all have one value, the last ranks at which the value changes.
/// One table of first values may hide a whole staircase.
fn last_steps(sheet: &Sheet, target: &str, seen: &Seen) -> Vec<usize> {
    let Some(column) = sheet.table.find(target) else { return Vec::new() };
    let changes = |&rank: &usize| column.data.get(sheet.row(rank - 1)) != column.data.get(sheet.row(rank));
    let steps: Vec<usize> = (1..sheet.len()).rev().filter(changes).map(|rank| rank - 1).take(RECENT).collect();
    if steps.first().is_some_and(|&last| last < seen.rows) { steps } else { Vec::new() }
}

/// The parameters that the law compares with a constant, and each constant.
fn thresholds(law: &Law) -> Vec<(String, i64)> {
    let mut found = Vec::new();
    law.main.body.any(&mut |e| {
        if let Expr::Binary(op, left, right) = e
            && (is_comparison(*op) || matches!(op, Binary::Min | Binary::Max))
            && let (Expr::Var(name), Some(bound)) = (&**left, right.as_i64())
            && law.main.parameters.iter().any(|(parameter, _)| parameter == name)
        {
            found.push((name.to_string(), bound));
        }
        false
    });
    found
}

/// A case for the small values of a growing parameter needs as many values beyond it.
fn weigh_thresholds(sheet: &Sheet, law: &Law, seen: &Seen) -> Result<(), String> {
    for (name, bound) in thresholds(law) {
        let Some(ColumnData::Int(cells)) = sheet.table.find(&name).map(|column| &column.data) else { continue };
        let most = |rows: usize| (0..rows.min(sheet.len())).map(|rank| cells[sheet.row(rank)]).max().unwrap_or(0);
        let (fitted, all) = (most(seen.rows), most(sheet.len()));
        if all > fitted && all < bound.saturating_mul(2) {
            return Err(format!("it has a case at {name} = {bound}, and the table only reaches {name} = {all}"));
        }
    }
    Ok(())
}

/// The rank of an unseen row that refutes the variant, or else of the last row that does.
fn last_objection(sheet: &Sheet, variant: &Law, seen: &Seen, affordable: usize) -> Option<usize> {
    let small = SAMPLE.min(sheet.len());
    let step = ((sheet.len() - small) / SAMPLE) | 1;
    let sample = (small..sheet.len()).rev().step_by(step).chain((0..small).rev());
    let mut last = sheet.mistakes_among(variant, sample, 1).first().copied();
    let is_settled = |rank: usize| !seen.has(sheet, rank) || rank * 200 < sheet.len() && rank < small / 8;
    if step > 1 && !last.is_some_and(is_settled) {
        let from = last.map_or(0, |rank| rank + 1);
        // Rare cases thin out as positions grow, so the rows just beyond the last objection tell the most.
        let ranks = (from..sheet.len().min(from + affordable)).rev();
        last = sheet.mistakes_among(variant, ranks, 1).first().copied().or(last);
    }
    // A counterexample that was fitted may hide an unseen row below it.
    if last.is_some_and(|rank| rank >= seen.rows && seen.has(sheet, rank)) {
        let unseen = (seen.rows..sheet.len()).filter(|&rank| !seen.has(sheet, rank)).take(affordable);
        last = sheet.mistakes_among(variant, unseen, 1).first().copied().or(last);
    }
    last
}

fn is_comparison(op: Binary) -> bool {
    matches!(op, Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge)
}

/// The parts of a law that were fitted. What has a meaning in words is a known notion, and a
/// changed loop may never end.
fn fitted_parts(law: &mut Law) -> Vec<&mut Expr> {
    let mut parts = Vec::new();
    for function in law.helpers.iter_mut().chain([&mut law.main]).filter(|function| function.meaning.is_empty()) {
        if function.repeat.is_none() {
            parts.extend(function.features.iter_mut().filter(|f| f.meaning.is_empty()).map(|f| &mut f.value));
        }
        parts.push(&mut function.body);
    }
    parts
}

/// Every law that differs from this one in one place.
fn variants(law: &Law) -> Vec<Law> {
    let mut changes = Vec::new();
    let mut place = 0;
    for part in fitted_parts(&mut law.clone()) {
        part.rewrite(&mut |e| {
            changes.extend(replacements(e).into_iter().map(|replacement| (place, replacement)));
            place += 1;
        });
    }
    let change = |(wanted, replacement): (usize, Expr)| {
        let mut variant = law.clone();
        let mut place = 0;
        for part in fitted_parts(&mut variant) {
            part.rewrite(&mut |e| {
                if place == wanted {
                    *e = replacement.clone();
                }
                place += 1;
            });
        }
        variant
    };
    changes.into_iter().map(change).collect()
}

fn replacements(expr: &Expr) -> Vec<Expr> {
    let last = |count: usize| count.saturating_sub(MOST_ENTRIES)..count;
    match expr {
        Expr::Int(n) if int_bits(n) > int_bits(&Int::Small(3)) => vec![(n + &Int::ONE).into(), (n - &Int::ONE).into()],
        // Each entry of a period comes round again, whether or not the unseen rows happen to show it.
        Expr::Binary(Binary::Index, _, index) if matches!(&**index, Expr::Binary(Binary::Mod, n, _) if matches!(**n, Expr::Var(_))) => {
            Vec::new()
        }
        Expr::Binary(Binary::Index, table, index) if let Expr::Table(items) = &**table => {
            let changed = |at| items.iter().enumerate().map(move |(i, item)| item ^ &Int::Small(i64::from(i == at)));
            let places = last(items.len()).filter(|_| items.len() <= MOST_ENTRIES);
            places.map(|at| Expr::table(changed(at)).binary(Binary::Index, (**index).clone())).collect()
        }
        Expr::Binary(Binary::In, item, table) if let Expr::Table(items) = &**table => {
            let without = |at: usize| Expr::table(items[..at].iter().chain(&items[at + 1..]).cloned());
            last(items.len()).map(|at| (**item).clone().binary(Binary::In, without(at))).collect()
        }
        Expr::Except { key, entries, otherwise } => {
            let without = |at: usize| {
                let entries = entries[..at].iter().chain(&entries[at + 1..]).cloned().collect();
                Expr::Except { key: key.clone(), entries, otherwise: otherwise.clone() }
            };
            last(entries.len()).map(without).collect()
        }
        Expr::If(_, then, otherwise) => vec![(**then).clone(), (**otherwise).clone()],
        Expr::Unary(Unary::Abs, a) => vec![(**a).clone()],
        Expr::Binary(Binary::Min | Binary::Max | Binary::And | Binary::Or, a, b) => vec![(**a).clone(), (**b).clone()],
        Expr::Binary(op, ..) if is_comparison(*op) || *op == Binary::In => vec![true.into(), false.into()],
        _ => Vec::new(),
    }
}
