//! Rules: a conjunction of conditions, and a formula that is right wherever they all hold.

use mexlab_model::law::{Binary, Expr};
use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::direct::Harvest;
use super::pool::{Literal, Pool, Set, WIDE, both, complement, set_of, size};
use crate::cost::OPERATOR_BITS;
use crate::enumerate::Data;
use crate::enumerate::bank::Bank;
use mexlab_model::Work;

const MOST_CONDITIONS: usize = 3;
const BEAM: usize = 2;
const MOST_CONSTANTS: usize = 4;
const MOST_FORMULAS: usize = 5;
/// So many of the shortest conditions are paired with every formula of the pool.
const PAIRED: usize = 70;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub conditions: Vec<Expr>,
    pub value: Expr,
}

impl Rule {
    pub fn condition(&self) -> Expr {
        self.conditions.iter().cloned().reduce(|a, b| a.binary(Binary::And, b)).unwrap_or(Expr::Bool(true))
    }

    pub fn bits(&self, data: &Data) -> f64 {
        self.conditions.iter().map(|condition| OPERATOR_BITS + data.bits(condition)).sum::<f64>()
            + data.bits(&self.value)
    }
}

/// The conditions that the harvest suggests: its decisive ones, and which of two good formulas is the greater.
pub fn suggested(harvest: &Harvest, is_boolean: bool) -> Vec<Expr> {
    let mut conditions = harvest.decisive.clone();
    if is_boolean {
        conditions.extend(harvest.near.iter().take(12).cloned());
    } else {
        let best = &harvest.near[..harvest.near.len().min(5)];
        for (index, a) in best.iter().enumerate() {
            conditions.extend(best[..index].iter().map(|b| a.clone().binary(Binary::Le, b.clone())));
        }
    }
    conditions
}

/// Rules that are right on the sample, those that cover the most for their length first.
pub fn propose(bank: &Bank, pool: &Pool, sample: &[usize], near: &[Expr], work: &mut Work) -> Vec<Rule> {
    let data = bank.data;
    let mut counts: FxHashMap<i64, usize> = FxHashMap::default();
    sample.iter().for_each(|&row| *counts.entry(data.target[row]).or_default() += 1);
    let mut values: Vec<_> = counts.into_iter().collect();
    values.sort_by_key(|&(value, count)| (usize::MAX - count, value));
    let constants = values.iter().take(MOST_CONSTANTS).map(|&(value, _)| data.constant(value));
    let mut judge = |formula: Expr| {
        let values = data.eval(&formula, sample, work);
        (set_of(sample, |i| values[i] == data.target[sample[i]]), formula)
    };
    let mut leaves: Vec<(Set, Expr)> = constants.map(&mut judge).collect();
    let mut formulas: Vec<(Set, Expr)> = near.iter().cloned().map(judge).collect();
    let merit = |(right, formula): &(Set, Expr)| f64::from(size(right)) - 1.5 * data.bits(formula);
    formulas.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let most = leaves.len() + MOST_FORMULAS;
    for (right, formula) in formulas {
        let adds_rows = |(other, _): &(Set, Expr)| size(&both(&right, &complement(other))) > WIDE as u32 / 64;
        if leaves.len() < most && (leaves.iter().all(adds_rows) || size(&right) + 8 >= WIDE as u32) {
            leaves.push((right, formula));
        }
    }

    let mut found: Vec<(Set, Rule)> = work.share(0.3, |work| pairs(bank, pool, sample, work));
    for (index, (right, value)) in leaves.iter().enumerate() {
        for literals in work.share(1.0 / (leaves.len() - index) as f64, |work| conjunctions(pool, right, work)) {
            let covered = literals.iter().fold([u64::MAX; _], |set, &literal| both(&set, &pool.set(literal)));
            let conditions = literals.into_iter().map(|literal| pool.expr(literal)).collect();
            found.push((covered, Rule { conditions, value: value.clone() }));
        }
    }
    let merit = |(covered, rule): &(Set, Rule)| f64::from(size(covered)) / rule.bits(data).powf(1.5);
    found.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut rules: Vec<(Set, Rule)> = Vec::new();
    for (covered, rule) in found {
        let outdoes =
            |(other, known): &(Set, Rule)| both(other, &covered) == covered && known.bits(data) <= rule.bits(data);
        if !rules.iter().any(outdoes) {
            rules.push((covered, rule));
        }
    }
    rules.into_iter().map(|(_, rule)| rule).collect()
}

/// Rules of one short condition, each with the shortest formula of the pool that is right under it.
fn pairs(bank: &Bank, pool: &Pool, sample: &[usize], work: &mut Work) -> Vec<(Set, Rule)> {
    let truth = set_of(sample, |i| bank.data.target[sample[i]] != 0);
    let mut found = Vec::new();
    for (index, holds) in (0..pool.sets.len().min(PAIRED)).flat_map(|index| [(index, true), (index, false)]) {
        let condition = Literal { index, holds };
        let covered = pool.set(condition);
        let is_within = |right: &dyn Fn(usize) -> u64| (0..covered.len()).all(|word| covered[word] & !right(word) == 0);
        let first =
            sample[(0..WIDE).find(|place| covered[place / 64] >> (place % 64) & 1 == 1).unwrap_or(0) % sample.len()];
        let same = set_of(sample, |i| bank.data.target[sample[i]] == bank.data.target[first]);
        let value = if is_within(&|word| same[word]) {
            Some(bank.data.constant(bank.data.target[first]))
        } else if size(&covered) < 24 {
            None
        } else if bank.data.is_boolean {
            pool.sets.iter().enumerate().find_map(|(index, set)| {
                let agrees =
                    |holds: &bool| is_within(&|word| set[word] ^ if *holds { !truth[word] } else { truth[word] });
                [true, false].into_iter().find(agrees).map(|holds| pool.expr(Literal { index, holds }))
            })
        } else {
            pool.matches.iter().find(|(_, right)| is_within(&|word| right[word])).map(|(term, _)| bank.expr(*term))
        };
        found.extend(value.map(|value| (covered, Rule { conditions: vec![pool.expr(condition)], value })));
        if !work.spend(1_000 + 3 * if bank.data.is_boolean { pool.sets.len() } else { pool.matches.len() }) {
            break;
        }
    }
    found
}

/// For each set, how many of `good` and of `bad` it holds.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn tally(sets: &[Set], good: &Set, bad: &Set) -> Vec<(u32, u32)> {
    let mut counts = Vec::with_capacity(sets.len());
    for set in sets {
        counts.push((size(&both(set, good)), size(&both(set, bad))));
    }
    counts
}

/// Conjunctions that hold on many of the rows in `right`, and on no other.
fn conjunctions(pool: &Pool, right: &Set, work: &mut Work) -> Vec<Vec<Literal>> {
    let mut found = Vec::new();
    let mut beam: Vec<(Vec<Literal>, Set)> = vec![(Vec::new(), [u64::MAX; _])];
    for _ in 0..MOST_CONDITIONS {
        let mut next = Vec::new();
        for (start, covered) in beam {
            let (good, bad) = (both(&covered, right), both(&covered, &complement(right)));
            let (goods, bads) = (size(&good), size(&bad));
            let spent: f64 = start.iter().map(|literal| pool.bits[literal.index] + OPERATOR_BITS).sum();
            let precision = f64::from(goods) / f64::from(goods + bads);
            // The best pure ending for its length, the widest, and the best steps towards one.
            let mut endings = [(0.0, None); 2];
            let mut steps = [(0.0, None); BEAM];
            for (index, (kept, let_in)) in tally(&pool.sets, &good, &bad).into_iter().enumerate() {
                for (holds, kept, let_in) in [(true, kept, let_in), (false, goods - kept, bads - let_in)] {
                    let (literal, bits, kept) = (Some(Literal { index, holds }), pool.bits[index], f64::from(kept));
                    if let_in == 0 {
                        let merits = [kept / (spent + bits + 10.0).powi(2), kept - bits * 0.6];
                        for (best, merit) in endings.iter_mut().zip(merits).filter(|(best, merit)| *merit > best.0) {
                            *best = (merit, literal);
                        }
                    } else {
                        // The good rows beyond what chance would give, in units of the bad rows that it shuts out.
                        let excess = (kept - precision * (kept + f64::from(let_in))) / (1.0 - precision);
                        let merits = [excess / (bits + 12.0), excess * kept / (kept + f64::from(let_in)) - bits];
                        for (best, merit) in steps.iter_mut().zip(merits).filter(|(best, merit)| *merit > best.0) {
                            *best = (merit, literal);
                        }
                    }
                }
            }
            let extended = |literal: Literal| [&start[..], &[literal]].concat();
            found.extend(endings.into_iter().filter_map(|(_, literal)| literal).filter(|_| bads > 0).map(extended));
            for literal in steps.into_iter().filter_map(|(_, literal)| literal) {
                let narrowed = both(&covered, &pool.set(literal));
                if next.iter().all(|(_, other)| *other != narrowed) && next.len() < 2 * BEAM - 1 {
                    next.push((extended(literal), narrowed));
                }
            }
            if !work.spend(pool.sets.len() * 16) {
                return found;
            }
        }
        beam = next;
    }
    found
}
