//! The definitions, written as plainly as possible.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_model::Play;

use crate::toy::Toy;

/// The nimbers or scores of `0..count`, in a game whose moves lead to smaller numbers.
pub fn values(toy: &Toy, count: i64) -> Vec<i64> {
    let mut values: Vec<i64> = Vec::new();
    for n in 0..count {
        let moves = (toy.moves)(n).unwrap();
        let after = |left: &[i64]| left.iter().fold(0, |sum, &part| sum ^ values[part as usize]);
        values.push(match toy.info.play {
            Play::Scoring => moves.iter().map(|(gain, left)| gain - after(left)).max().unwrap_or((toy.ending)(n)),
            _ => (0..).find(|&value| moves.iter().all(|(_, left)| after(left) != value)).unwrap(),
        });
    }
    values
}

/// For each decided sum that the starts reach: whether the mover wins, and in how many moves.
pub fn outcomes(toy: &Toy, starts: impl IntoIterator<Item = Vec<i64>>) -> BTreeMap<Vec<i64>, (bool, u64)> {
    let matters = |&n: &i64| toy.info.has_ending || !(toy.moves)(n).unwrap().is_empty();
    let mut options = BTreeMap::<Vec<i64>, BTreeSet<Vec<i64>>>::new();
    let mut unseen: Vec<_> = starts.into_iter().collect();
    while let Some(sum) = unseen.pop() {
        if options.contains_key(&sum) {
            continue;
        }
        let mut reached = BTreeSet::new();
        for (i, &part) in sum.iter().enumerate() {
            for (_, left) in (toy.moves)(part).unwrap() {
                let mut next = [&sum[..i], &sum[i + 1..], &left].concat();
                next.retain(matters);
                next.sort_unstable();
                reached.insert(next);
            }
        }
        unseen.extend(reached.iter().cloned());
        options.insert(sum, reached);
    }
    let mut decided = BTreeMap::<Vec<i64>, (bool, u64)>::new();
    for distance in 0.. {
        let verdict = |(sum, reached): (&Vec<i64>, &BTreeSet<Vec<i64>>)| {
            let ends_in = |next: &Vec<i64>, wins: bool| decided.get(next).is_some_and(|&(w, _)| w == wins);
            let count = |wins| reached.iter().filter(|next| ends_in(next, wins)).count();
            let wins = match (reached.is_empty(), toy.info.has_ending) {
                (true, true) => Some((toy.ending)(sum[0])).filter(|&result| result != 0)? > 0,
                (true, false) => toy.info.play == Play::Misere,
                (false, _) => Some(count(false) > 0).filter(|&wins| wins || count(true) == reached.len())?,
            };
            Some((sum.clone(), (wins, distance)))
        };
        let new: Vec<_> = options.iter().filter(|(sum, _)| !decided.contains_key(*sum)).filter_map(verdict).collect();
        if new.is_empty() {
            break;
        }
        decided.extend(new);
    }
    decided
}
