//! Whether each part of a law is borne out. Each error is a reason to doubt the law.
//!
//! Each part of the law is changed in turn. If the rows accept the change, the part was idle or is
//! not pinned down. If only fitted rows object, the part is an exception, which is believed only
//! when the table runs on far beyond it.

use mexlab_model::law::{Binary, Expr, Function, Law, Unary};
use mexlab_model::{ColumnData, Int, counted, grouped};
use rayon::prelude::*;

use super::support::{VERY_SHORT_BITS, value_bits};
use super::{Example, Seen};
use crate::cost::{expr_bits, int_bits, law_bits};
use crate::oracle::{Oracle, Ranked};
use crate::simplify::simplify;

/// A branch needs one unseen row of small values for every so many bits that it adds to the law.
const BITS_FOR_WITNESS: f64 = 14.0;
const MOST_WITNESSES: f64 = 6.0;
const LONG_BITS: f64 = 130.0;
/// The entries of a longer table or list of exceptions are not changed one by one.
const MOST_ENTRIES: usize = 24;
/// A change is first tried on so many of the smallest rows, and so many of the rest.
const SAMPLE: usize = 2_000;
/// After that it is tried on all rows, or on as many as this much work allows.
const WORK_PER_VARIANT: usize = 30_000_000;
/// A change often makes a loop endless, so on one row it gets only so many steps.
const STEPS_PER_VARIANT: u64 = 300_000;
/// The gaps between so many of the last exceptions are weighed.
const RECENT: usize = 12;

/// The law without its idle parts, and the variants of it that the table cannot tell from it.
pub fn examine(
    oracle: &Oracle,
    law: &Law,
    seen: &Seen,
    known: &[Example],
    unseen_bits: f64,
) -> Result<(Law, Vec<Law>), String> {
    let ranked = &*oracle.ranked;
    let affordable = (WORK_PER_VARIANT / ranked.work_per_row(law)).max(2 * SAMPLE);
    let clock = oracle.work_to_refute(1.0);
    let mut law = law.clone();
    'anew: loop {
        let variants = variants(&law);
        let objection = |variant| (!clock.is_late()).then(|| last_objection(ranked, variant, seen, affordable));
        let objections: Option<Vec<_>> = variants.par_iter().map(objection).collect();
        let objections = objections.ok_or("The time ran out before it was tested. Give a larger --time.")?;
        let mut rivals = Vec::new();
        let mut exceptions = Vec::new();
        let mut thin = None;
        for (mut variant, objection) in variants.into_iter().zip(objections) {
            match objection {
                Some(rank) if seen.has(ranked, rank) => {
                    exceptions.push(ranked.mistakes_within(STEPS_PER_VARIANT, &variant, (0..=rank).rev(), RECENT))
                }
                Some(rank) => {
                    thin = thin.or_else(|| count_witnesses(ranked, &law, &variant, rank, seen, affordable).err())
                }
                None if known.iter().any(|example| example.refutes(&variant)) => {
                    return Err(
                        "A part of it is met only at positions that it was fitted on. A larger table would settle it."
                            .into(),
                    );
                }
                None => {
                    simplify(&mut variant);
                    if nodes(&variant) < nodes(&law)
                        && !clock.is_late()
                        && (affordable >= ranked.len() || ranked.holds(&variant))
                    {
                        law = variant;
                        continue 'anew;
                    }
                    rivals.push(variant);
                }
            }
        }
        if !exceptions.is_empty() {
            exceptions.extend(last_steps(ranked, &law.target, seen).into_iter().map(|rank| vec![rank]));
        }
        weigh_exceptions(ranked, &exceptions, unseen_bits)?;
        weigh_thresholds(ranked, &law, seen)?;
        return thin.map_or(Ok((law, rivals)), Err);
    }
}

/// Whether the law is long, or names values of a parameter that are not tiny.
pub fn is_risky(law: &Law, ranked: &Ranked) -> bool {
    let lists_exceptions = |e: &Expr| match e {
        Expr::Except { entries, .. } => entries.iter().any(|(key, _)| key.bit_length() > 4),
        Expr::Binary(Binary::In, _, list) => {
            matches!(&**list, Expr::Table(keys) if keys.iter().any(|k| k.bit_length() > 4))
        }
        _ => false,
    };
    let bits = fitted_bits(law);
    bits > LONG_BITS && ranked.work_per_row(law) < 1_000
        || ranked.len() < if bits > VERY_SHORT_BITS { 1_500 } else { 100 }
        || law.functions().flat_map(Function::expressions).any(|e| e.any(&mut |e| lists_exceptions(e)))
        || thresholds(law).iter().any(|(_, bound)| *bound > 16)
}

/// The length of the law without the definitions of known notions. Only about half of the bits in a
/// formula are free choices: the rest is its shape.
pub fn fitted_bits(law: &Law) -> f64 {
    fitted_parts(&mut law.clone()).into_iter().map(|part| expr_bits(part)).sum::<f64>() * 0.6
}

fn nodes(law: &Law) -> usize {
    law.functions().flat_map(Function::expressions).map(Expr::nodes).sum()
}

/// A branch that few unseen rows take is hardly tested. The variant lacks it, and is wrong at `rank`.
fn count_witnesses(
    ranked: &Ranked,
    law: &Law,
    variant: &Law,
    rank: usize,
    seen: &Seen,
    affordable: usize,
) -> Result<(), String> {
    let Some(column) = ranked.table.find(&law.target) else { return Ok(()) };
    let worth = (value_bits(&column.data.get(ranked.row(rank))) / 3.0).max(1.0);
    let needed = (((law_bits(law) - law_bits(variant)) / BITS_FOR_WITNESS).min(MOST_WITNESSES) / worth) as usize;
    let step = ((ranked.len() - seen.rows) / SAMPLE) | 1;
    let spread = (seen.rows..ranked.len()).step_by(step);
    if needed < 2 || ranked.mistakes_within(STEPS_PER_VARIANT, variant, spread, needed).len() == needed {
        return Ok(());
    }
    let witnesses = ranked.mistakes(variant, seen.rows..ranked.len().min(seen.rows + affordable), needed).len();
    if witnesses == needed || seen.rows + affordable < ranked.len() {
        return Ok(());
    }
    let (rows, position) = (counted(witnesses, "unseen row"), ranked.describe(&ranked.position(rank)));
    Err(format!("One of its cases is met on only {rows}, as at {position}. {needed} such rows would settle it."))
}

/// Exceptions that come ever more rarely may go on coming, so wide gaps between them call for a longer table.
/// Each exceptional part comes with the last ranks that need it, descending.
fn weigh_exceptions(ranked: &Ranked, parts: &[Vec<usize>], unseen_bits: f64) -> Result<(), String> {
    let widest_gap = |mut ranks: Vec<usize>| {
        ranks.sort_unstable();
        ranks.dedup();
        let recent = &ranks[ranks.len().saturating_sub(RECENT)..];
        recent.windows(2).map(|pair| (pair[1] + 8) as f64 / (pair[0] + 8) as f64).fold(1.0, f64::max)
    };
    let ends: Vec<usize> = parts.iter().filter_map(|ranks| ranks.first().copied()).collect();
    let Some(&last) = ends.iter().max() else { return Ok(()) };
    let widest = widest_gap(ends).max(widest_gap([&parts.concat()[..], &[0]].concat()));
    // With several parameters or with tuples, ranks grow as a power of the size, and so do their gaps.
    let for_gaps = if ranked.is_sequence() { widest * widest } else { widest.min(64.0) };
    let needed = for_gaps.max(if unseen_bits >= 40.0 { 3.0 } else { (last as f64 / 2.0).clamp(5.0, 12.0) });
    if (ranked.len() as f64) < needed * (last + 1) as f64 {
        let position = ranked.describe(&ranked.position(last));
        let rows = grouped((needed * (last + 1) as f64).ceil() as u64);
        return Err(format!("An exception to it comes as late as {position}. About {rows} rows would settle it."));
    }
    Ok(())
}

/// If the unseen rows all have one value, the last ranks at which the value changes.
/// One table of first values may hide a whole staircase.
fn last_steps(ranked: &Ranked, target: &str, seen: &Seen) -> Vec<usize> {
    let Some(column) = ranked.table.find(target) else { return Vec::new() };
    let changes = |&rank: &usize| column.data.get(ranked.row(rank - 1)) != column.data.get(ranked.row(rank));
    let steps: Vec<usize> = (1..ranked.len()).rev().filter(changes).map(|rank| rank - 1).take(RECENT).collect();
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
fn weigh_thresholds(ranked: &Ranked, law: &Law, seen: &Seen) -> Result<(), String> {
    for (name, bound) in thresholds(law) {
        let Some(ColumnData::Int(cells)) = ranked.table.find(&name).map(|column| &column.data) else { continue };
        let most = |rows: usize| (0..rows.min(ranked.len())).map(|rank| cells[ranked.row(rank)]).max().unwrap_or(0);
        let (fitted, all) = (most(seen.rows), most(ranked.len()));
        if all > fitted && all < bound.saturating_mul(2) {
            return Err(format!(
                "It has a case at {name} = {bound}, and the table only reaches {name} = {all}. Twice the first would settle it."
            ));
        }
    }
    Ok(())
}

/// The rank of an unseen row that refutes the variant, or else of the last row that does.
fn last_objection(ranked: &Ranked, variant: &Law, seen: &Seen, affordable: usize) -> Option<usize> {
    let small = SAMPLE.min(ranked.len());
    let step = ((ranked.len() - small) / SAMPLE) | 1;
    let sample = (small..ranked.len()).rev().step_by(step).chain((0..small).rev());
    let mut last = ranked.mistakes_within(STEPS_PER_VARIANT, variant, sample, 1).first().copied();
    let is_settled = |rank: usize| !seen.has(ranked, rank) || rank * 200 < ranked.len() && rank < small / 8;
    if step > 1 && !last.is_some_and(is_settled) {
        let from = last.map_or(0, |rank| rank + 1);
        // Rare cases thin out as positions grow, so the rows just beyond the last objection tell the most.
        let ranks = (from..ranked.len().min(from + affordable)).rev();
        last = ranked.mistakes_within(STEPS_PER_VARIANT, variant, ranks, 1).first().copied().or(last);
    }
    // A counterexample that was fitted may hide an unseen row below it.
    if last.is_some_and(|rank| rank >= seen.rows && seen.has(ranked, rank)) {
        let unseen = (seen.rows..ranked.len()).filter(|&rank| !seen.has(ranked, rank)).take(affordable);
        last = ranked.mistakes_within(STEPS_PER_VARIANT, variant, unseen, 1).first().copied().or(last);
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
    // A helper may ignore a sign that its meaning in words does not, and the text then needs the absolute value.
    let needs_signs = law.helpers.iter().any(|helper| !helper.meaning.is_empty());
    for part in fitted_parts(&mut law.clone()) {
        part.rewrite(&mut |e| {
            if !(needs_signs && matches!(e, Expr::Unary(Unary::Abs, _))) {
                changes.extend(replacements(e).into_iter().map(|replacement| (place, replacement)));
            }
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
