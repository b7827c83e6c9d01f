//! Lists of cases over features: more features are enumerated, level by level, until one fits every row.

use mexlab_model::Work;
use mexlab_model::law::Law;

use super::{LONGEST_BITS, lists};
use crate::draft::Draft;
use crate::enumerate::{Features, Rows};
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

pub fn search(problem: &Problem, work: &mut Work) -> Option<Law> {
    let rows = Rows::of(problem, work)?;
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
            let ample = 4 * building + 16 * Work::MILLISECOND;
            let allowed = if is_last && best.is_none() { work.left() / 4 * 3 } else { ample.min(work.left() / 3) };
            let share = allowed as f64 / work.left().max(1) as f64;
            let bodies = work.share(share, |work| lists(&data, allowed / if is_last { 4 } else { 6 }, bound, work));
            let mut has_failed = false;
            for body in bodies {
                let (bits, law) = (data.bits(&body), features.law(problem, Draft::new(problem), body));
                let wrong = rows.mistakes(&law, work);
                if wrong.is_empty() {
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
