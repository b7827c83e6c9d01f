//! Outcomes that change once as one input grows: `limit >= f(n)`, with a law of any kind for `f`.

use mexlab_model::law::{Binary, Law};
use rustc_hash::FxHashMap;

use super::{embed_here, without};
use crate::columns::fingerprint;
use crate::draft::Draft;
use crate::enumerate::Data;
use crate::problem::{Problem, Variable};
use mexlab_model::Work;

const FEWEST_THRESHOLDS: usize = 10;

/// The rows that differ in one input only.
struct Line {
    row: usize,
    /// The input's greatest value with the early outcome, and its least with the late one.
    last_early: Option<i64>,
    first_late: Option<i64>,
}

pub fn search(problem: &Problem, data: &Data, work: &mut Work) -> Vec<Law> {
    let mut laws = Vec::new();
    for input in (0..data.inputs).rev().filter(|_| data.is_boolean) {
        work.spend(problem.rows() * 30);
        let Some((late, lines)) = [1, 0].into_iter().find_map(|late| Some((late, lines(data, input, late)?))) else {
            continue;
        };
        let seen = |line: &Line| line.first_late.filter(|first| line.last_early == first.checked_sub(1));
        // A line that starts with the late outcome may have its threshold right there, or before.
        let at_start = |line: &Line| seen(line).or(line.first_late.filter(|_| line.last_early.is_none()));
        let mut known = 0;
        for trusts_starts in [true, false] {
            let reading = |line| if trusts_starts { at_start(line) } else { seen(line) };
            let (rows, values): (Vec<usize>, Vec<i64>) =
                lines.iter().filter_map(|l| Some((l.row, reading(l)?))).unzip();
            if lines.iter().filter_map(seen).count() < FEWEST_THRESHOLDS
                || std::mem::replace(&mut known, rows.len()) == rows.len()
            {
                continue;
            }
            let others: Vec<_> = without(problem, input).iter().map(|other| other.select(&rows)).collect();
            // The last value before the change is as likely to be the simple one as the first after it.
            for (shift, ops) in [(0, [Binary::Lt, Binary::Ge]), (1, [Binary::Le, Binary::Gt])] {
                let bound = Variable::integers("bound", values.iter().map(|value| value - shift).collect::<Vec<_>>());
                let Some(inner) = problem.derive(others.clone(), bound) else { continue };
                if let Some(law) = work.share(0.3, |work| inner.solve(work)) {
                    let mut draft = Draft::new(problem);
                    let bound = embed_here(&mut draft, &law);
                    laws.push(draft.finish(data.var(input).binary(ops[late as usize], bound)));
                }
            }
            if laws.iter().any(|law| problem.fits(law, work)) {
                laws.retain(|law| problem.fits(law, work));
                return laws;
            }
        }
    }
    laws
}

/// `None` unless every line has all its `late` outcomes after the others.
fn lines(data: &Data, input: usize, late: i64) -> Option<Vec<Line>> {
    let mut index = FxHashMap::default();
    let mut lines = Vec::new();
    for (row, &value) in data.columns[input].iter().enumerate() {
        let key = fingerprint((0..data.inputs).filter(|&other| other != input).map(|other| data.columns[other][row]));
        let place = *index.entry(key).or_insert(lines.len());
        if place == lines.len() {
            lines.push(Line { row, last_early: None, first_late: None });
        }
        let line = &mut lines[place];
        if data.target[row] == late {
            line.first_late = Some(line.first_late.map_or(value, |first| first.min(value)));
        } else {
            line.last_early = line.last_early.max(Some(value));
        }
        if line.first_late.is_some() && line.last_early > line.first_late || value == i64::MIN {
            return None;
        }
    }
    Some(lines)
}
