//! Lists of cases over features: more features are enumerated, level by level, until one fits every row.

use mexlab_model::Work;
use mexlab_model::law::{Expr, Law};
use rustc_hash::FxHashMap;

use super::{LONGEST_BITS, arrange, lists};
use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::{Data, Features, Rows};
use crate::problem::Problem;

const FIRST_LEVEL: u32 = 2;
const LAST_LEVEL: u32 = 12;
/// About how many times more work a level takes than all before it.
const GROWTH: u64 = 4;
/// Dearer features are unlikely to better a law this short. A longer one waits for so many more levels.
const SHORT_BITS: f64 = 40.0;
const PATIENCE: u32 = 2;
/// After so many laws of one level have failed on other rows, they are being fitted to the sample.
const MOST_FAILURES: u32 = 2;
/// With less work than this, not even the first level can be made.
const LEAST_WORK: u64 = Work::MILLISECOND / 2;
/// The work of a search over the few features that a law reads. A law in hand gets it however little is left.
const REWORDING: u64 = 40 * Work::MILLISECOND;

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work).filter(|_| work.left() >= LEAST_WORK)?;
    let has_lists = rows.columns.iter().any(|column| column.numbers().is_none());
    let (mut best, mut bound) = (None, LONGEST_BITS);
    let (mut level, mut last_level, mut failures) = (FIRST_LEVEL, LAST_LEVEL, 0);
    // The rows on which earlier laws failed.
    let mut lessons: Vec<u32> = Vec::new();
    'sample: while !work.is_out() {
        let mut features = Features::new(problem, rows.select(&rows.sample(&lessons, work)?));
        let (mut building, known) = (0, lessons.len());
        while level <= last_level && !work.is_out() {
            let before = work.spent();
            let is_whole = work.share(0.6, |work| features.grow_to(level, work));
            building += work.spent() - before;
            let data = features.data();
            work.spend(150 * data.columns.len());
            let is_last = !is_whole || GROWTH * building > work.left() || level == last_level;
            // With no lists, another method has searched the plain formulas.
            let ample = 4 * building + if has_lists { 16 } else { 2 } * Work::MILLISECOND;
            let allowed = if is_last && best.is_none() { work.left() / 4 * 3 } else { ample.min(work.left() / 3) };
            let share = allowed as f64 / work.left().max(1) as f64;
            let bodies = work.share(share, |work| lists(&data, allowed / if is_last { 4 } else { 6 }, bound, work));
            let mut has_failed = false;
            for body in bodies {
                let (bits, law) = (data.bits(&body), features.law(problem, Draft::new(problem), body.clone()));
                let wrong = rows.mistakes(&law, work);
                if wrong.is_empty() {
                    let plainer = with_fewer_features(&data, &body, work).into_iter();
                    let mut plainer =
                        plainer.map(|body| (data.bits(&body), features.law(problem, Draft::new(problem), body)));
                    let is_right =
                        |(_, law): &(f64, Law)| rows.mistakes(law, &mut Work::new(REWORDING, None)).is_empty();
                    let (bits, law) = plainer.find(is_right).unwrap_or((bits, law));
                    last_level = last_level.min(level + if bits <= SHORT_BITS { 0 } else { PATIENCE });
                    (best, bound, has_failed) = (Some(law), bits, false);
                    break;
                }
                has_failed = true;
                lessons.extend(wrong.into_iter().filter(|row| !lessons.contains(row)).collect::<Vec<_>>());
            }
            let tries_again = has_failed && lessons.len() > known && (is_last || failures < MOST_FAILURES);
            (level, failures) = if tries_again { (level, failures + 1) } else { (level + 1, 0) };
            if tries_again || lessons.len() > known && !is_last {
                continue 'sample;
            } else if !is_whole {
                break;
            }
        }
        break;
    }
    best
}

/// Shorter lists over this list's features, or all but one of them, shortest first. A search over a few columns goes deeper.
fn with_fewer_features(data: &Data, body: &Expr, work: &mut Work) -> Vec<Expr> {
    let (read, mut found) = (data.read_by(body), Vec::new());
    for left_out in read.iter().filter(|_| read.len() > 2).map(Some).chain([None]) {
        let fewer = data.only(&Vec::from_iter(read.iter().copied().filter(|column| Some(column) != left_out)));
        let mut targets = FxHashMap::default();
        let key = |row: usize| fingerprint(fewer.columns.iter().map(|cells| cells[row]));
        if data.target.iter().enumerate().all(|(row, value)| *targets.entry(key(row)).or_insert(value) == value) {
            let (mut own, bound) = (Work::new(REWORDING, None), data.bits(body));
            let plain = own.share(0.5, |work| arrange::plainest(&fewer, bound, work));
            if plain.is_none() && left_out.is_some() {
                found.extend(lists(&fewer, REWORDING / 16, bound, &mut own));
            }
            found.extend(plain);
            work.spend(own.spent() as usize);
        }
    }
    found.sort_by(|a, b| data.bits(a).total_cmp(&data.bits(b)));
    found
}
