//! Whether there is enough evidence for a law as a whole. Each error is a reason to doubt it.

use mexlab_model::law::{Binary, Expr, Function, Law};
use mexlab_model::{Value, counted, grouped};
use rustc_hash::FxHashMap;

use super::Seen;
use super::parts::fitted_bits;
use crate::cost::law_bits;
use crate::fit::USUAL_PRIMES;
use crate::oracle::{Extent, Measure, Oracle, Position, Ranked};

/// With so many unseen rows, they need only be this hard to guess.
const USUAL_EVIDENCE: (usize, f64) = (4, 10.0);
/// Fewer rows do if their values are long: this many bits for one, and for each of two or three.
const FEW_ROWS_BITS: [f64; 3] = [24.0, 20.0, 18.0];
/// A law this short is believed on rows that are easy to guess, if it has one for every few bits.
pub const VERY_SHORT_BITS: f64 = 36.0;
const BITS_FOR_ROW: f64 = 3.5;
/// The information of a table is estimated on about so many rows.
const MEASURED_ROWS: usize = 50_000;
/// An integer that grows with the size must have been tested on so many values, and a length on so many.
const FEWEST_VALUES: i64 = 8;
const FEWEST_LENGTHS: i64 = 4;
/// Below this, the bits of a few numbers have too few patterns to tell long laws of bits apart.
const LEAST_FOR_BITS: i64 = 15;
/// Results that carry so many bits for each unseen row pin a law down on any range.
const TELLING_BITS: f64 = 6.0;

/// The bits that it takes to list these cells, for someone who learns their frequencies on the way.
fn information(cells: impl Iterator<Item = Value>) -> f64 {
    let mut counts: FxHashMap<Value, u32> = FxHashMap::default();
    let mut bits = 0.0;
    for (before, cell) in cells.enumerate() {
        let novel = value_bits(&cell) + (before as f64 + 1.0).log2();
        let count = counts.entry(cell).or_insert(0);
        bits += if *count == 0 { novel } else { (before as f64 / f64::from(*count)).log2() };
        *count += 1;
    }
    bits
}

pub fn value_bits(cell: &Value) -> f64 {
    match cell {
        Value::Fraction(fraction) => (fraction.numer().bits() + fraction.denom().bits()) as f64,
        _ => cell.to_int().map_or(1.0, |n| n.bit_length() as f64 + 1.0),
    }
}

/// The information in the unseen rows, if there is enough of it.
pub fn unseen_bits(ranked: &Ranked, law: &Law, seen: &Seen) -> Result<f64, String> {
    let Some(column) = ranked.table.find(&law.target) else { return Ok(0.0) };
    let cell = |rank| column.data.get(ranked.row(rank));
    let unseen = ranked.len() - seen.rows_in(ranked);
    let step = (ranked.len() / MEASURED_ROWS) | 1;
    let unseen_ranks = (seen.rows..ranked.len()).step_by(step).filter(|&rank| step > 1 || !seen.has(ranked, rank));
    let unseen_bits = information(unseen_ranks.map(cell)) * step as f64;
    let all_bits = information((0..ranked.len()).step_by(step).map(cell)) * step as f64;
    let bits = law_bits(law);
    // Many rows of one outcome say little each, but together they bear out a short list of exceptions.
    let quiet_bits = (unseen.max(1) as f64).log2() * if unseen >= 1_000 { 8.0 } else { 3.4 };
    let is_very_short = bits <= VERY_SHORT_BITS && unseen >= USUAL_EVIDENCE.0 && unseen as f64 >= bits / BITS_FOR_ROW;
    let is_enough = match unseen.checked_sub(1).map(|index| FEW_ROWS_BITS.get(index)) {
        None => false,
        Some(Some(needed)) => unseen_bits >= *needed && all_bits >= 1.5 * fitted_bits(law),
        Some(None) => is_very_short || unseen_bits + quiet_bits >= USUAL_EVIDENCE.1,
    };
    if !is_enough {
        let more = counted(USUAL_EVIDENCE.0.saturating_sub(unseen).max(2), "more row");
        let tested =
            if unseen == 0 { "No unseen row".into() } else { format!("Only {}", counted(unseen, "unseen row")) };
        Err(format!("{tested} tested it. About {more} would settle it."))
    } else if !is_very_short && all_bits + unseen_bits + quiet_bits < fitted_bits(law) {
        let more = counted(ranked.len(), "more row");
        Err(format!("It is no shorter than the table itself. About {more} would settle it."))
    } else {
        Ok(unseen_bits)
    }
}

/// Values that are large from the first rows on, and stop just below a usual prime, are residues. A law of
/// integers can follow those for a while.
pub fn no_residues(ranked: &Ranked, law: &Law) -> Result<(), String> {
    let Some(column) = ranked.table.find(&law.target).filter(|_| law.modulus.is_none()) else { return Ok(()) };
    let cell = |rank| column.data.get_i64(ranked.row(rank)).filter(|value| *value >= 0);
    let Some(values) = (0..ranked.len().min(MEASURED_ROWS)).map(cell).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let largest = |values: &[i64]| values.iter().copied().max().unwrap_or(0);
    let (early, all) = (largest(&values[..values.len().div_ceil(8)]), largest(&values));
    match USUAL_PRIMES.into_iter().find(|&prime| all < prime && all > prime / 10 * 9 && early > prime / 50) {
        Some(prime) => Err(format!("The values look like residues modulo {prime}. If they are, give --mod {prime}.")),
        None => Ok(()),
    }
}

/// Every measure that grows with the size must have been tested over a fair range.
pub fn ranges<'a>(
    oracle: &Oracle,
    law: &Law,
    unseen_bits: f64,
    beyond: impl Iterator<Item = &'a Position> + Clone,
) -> Result<(), String> {
    let (frontier, table) = (oracle.frontier(), &oracle.ranked.table);
    if !frontier.has_rules || unseen_bits >= TELLING_BITS * table.len() as f64 / 4.0 {
        return Ok(());
    }
    let is_bitwise = |e: &Expr| matches!(e, Expr::Binary(Binary::BitAnd | Binary::BitOr | Binary::BitXor, ..));
    let mixes_bits = law.functions().flat_map(Function::expressions).any(|e| e.any(&mut |e| is_bitwise(e)))
        && fitted_bits(law) > VERY_SHORT_BITS;
    for extent in frontier.extents.iter().filter(|extent| !extent.is_bounded && extent.least < extent.most) {
        let measure = extent.measure;
        let probed = beyond.clone().filter_map(|position| measure.of(&position[measure.part()]));
        let farthest = probed.fold(extent.most, i64::max);
        let is_as_long = |other: &Extent| matches!(other.measure, Measure::Length(_)) && other.most >= extent.most;
        let (reached, needed) = match measure {
            Measure::Value(_) if mixes_bits => (extent.most, LEAST_FOR_BITS),
            Measure::Length(_) => (farthest, extent.least.saturating_add(FEWEST_LENGTHS - 1)),
            // Items that stay below the length, and that no stride raises, are indices: the length speaks for them.
            Measure::LargestItem(part) if frontier.extents.iter().any(is_as_long) && !frontier.raises(part) => {
                continue;
            }
            _ => (farthest, extent.least.saturating_add(FEWEST_VALUES - 1)),
        };
        if reached < needed {
            let name = measure.name(table);
            return Err(format!(
                "It was tested only up to {name} = {reached}. Rows up to {name} = {needed} would help."
            ));
        }
    }
    Ok(())
}

/// The largest value of each measure that varies, in the table or at these positions.
pub fn reach(oracle: &Oracle, beyond: &[Position]) -> String {
    let varying = oracle.frontier().extents.iter().filter(|extent| extent.least < extent.most);
    let words = varying.map(|extent| {
        let measure = extent.measure;
        let probed = beyond.iter().filter_map(|position| measure.of(&position[measure.part()]));
        let most = probed.fold(extent.most, i64::max);
        let shown = match most.checked_ilog10() {
            Some(digits @ 9..) => format!("10^{digits}"),
            Some(_) => grouped(most),
            None => most.to_string(),
        };
        format!("{} = {shown}", measure.name(&oracle.ranked.table))
    });
    words.collect::<Vec<_>>().join(", ")
}
