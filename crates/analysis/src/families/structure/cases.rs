//! A beam search for a short list of cases that gives the target on the whole sample.
//!
//! Each case has one condition or two. The search takes the cases that explain most for their cost,
//! and after each asks whether one formula now fits all the other rows.

use mexlab_model::law::{Binary, Expr};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bank::Bank;

use super::conditions::{Conditions, Literal};
use super::sample::Rows;
use super::values::{Value, Values};
use crate::simplify::negate;
use crate::work::Work;

/// What one unit of cost weighs against the bits of the target that a case explains.
const BITS_FOR_COST: f64 = 3.0;
const MOST_CASES: usize = 5;
const BEAM: usize = 3;
/// With this much work left, more conditions are tried.
const AMPLE_WORK: u64 = 150 * Work::MILLISECOND;
/// A case on fewer rows could be an accident.
const FEWEST_ROWS: u32 = 3;

#[derive(Clone)]
struct Case {
    guard: Vec<Literal>,
    value: Expr,
}

/// The first cases of a list.
#[derive(Clone)]
struct Start {
    cases: Vec<Case>,
    /// The rows that none of them takes.
    open: Rows,
    used: Vec<usize>,
    cost: u32,
}

pub struct Cases<'a> {
    pub bank: &'a Bank,
    pub conditions: &'a Conditions,
    pub target: &'a [i32],
    /// Where the target is true, if it is a boolean.
    pub truth: Option<Rows>,
}

fn entropy(yes: u32, no: u32) -> f64 {
    let part =
        |count: u32| if count == 0 { 0.0 } else { f64::from(count) * (f64::from(yes + no) / f64::from(count)).log2() };
    part(yes) + part(no)
}

impl Cases<'_> {
    /// The cheapest expression over the bank that it finds at less than `ceiling`, with its cost.
    pub fn search(&self, everything: Rows, mut ceiling: u32, work: &mut Work) -> Option<(Expr, u32)> {
        ceiling = ceiling.min((self.uncertainty(everything) / BITS_FOR_COST) as u32 + 2);
        let mut best = None;
        let mut starts = vec![Start { cases: Vec::new(), open: everything, used: Vec::new(), cost: 0 }];
        for depth in 0..MOST_CASES {
            for (rank, start) in starts.iter().enumerate() {
                if start.cost + 1 < ceiling
                    && let Some(last) = self.finish(start, depth + rank, work)
                    && start.cost + last.cost < ceiling
                {
                    ceiling = start.cost + last.cost;
                    best = Some((self.written(&start.cases, last.expr), ceiling));
                }
            }
            starts.retain(|start| start.cost + 4 < ceiling);
            if work.is_out() || depth + 1 == MOST_CASES {
                break;
            }
            let longer = starts.iter().take(BEAM + 1).flat_map(|start| self.extensions(start, work));
            let mut ranked: Vec<(f64, Start)> = (longer.filter(|start| start.cost + 1 < ceiling))
                .map(|start| (f64::from(start.cost) * BITS_FOR_COST + self.uncertainty(start.open), start))
                .collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut seen = FxHashSet::default();
            starts = ranked.into_iter().map(|(_, start)| start).filter(|start| seen.insert(start.open)).collect();
            // A special case, such as a list of one item, explains little but may be all that hides the rest.
            if let Some(special) = (BEAM..starts.len()).min_by_key(|&index| starts[index].cost) {
                starts[BEAM..=special].rotate_right(1);
            }
            starts.truncate(16);
        }
        best
    }

    /// About how many bits it takes to list the target on these rows.
    fn uncertainty(&self, rows: Rows) -> f64 {
        match self.truth {
            Some(truth) => entropy((rows & truth).count(), (rows & !truth).count()),
            None => f64::from(rows.count()),
        }
    }

    fn values<'a>(&'a self, start: &'a Start) -> Values<'a> {
        Values { bank: self.bank, target: self.target, used: &start.used }
    }

    fn literal(&self, literal: Literal, used: &[usize]) -> Value {
        let cost = self.conditions.cost(literal.index, used, self.bank);
        Value {
            expr: self.conditions.expr(literal, self.bank),
            cost,
            features: self.conditions.features(literal).into(),
        }
    }

    /// One formula for all the open rows. The less promising the start, the higher its `rank`.
    fn finish(&self, start: &Start, rank: usize, work: &mut Work) -> Option<Value> {
        if start.open.count() < FEWEST_ROWS || work.is_out() {
            return None;
        }
        let Some(truth) = self.truth else {
            let (breadth, thirds) =
                if rank == 0 { (usize::MAX, 24) } else { (if rank < 4 { 12_000 } else { 2500 }, 0) };
            return self.values(start).exact(start.open, breadth, thirds, work);
        };
        let (open, yes) = (start.open, start.open & truth);
        if yes.is_empty() || yes == open {
            return Some(Value { expr: Expr::Bool(yes == open), cost: 0, features: Vec::new() });
        }
        let cost = |index: usize| self.conditions.cost(index, &start.used, self.bank);
        let all = &self.conditions.rows;
        work.spend(5 * all.len());
        let matches = all.iter().enumerate().filter_map(|(index, &rows)| {
            let (same, opposite) = (rows ^ truth).misses_or_covers(&open);
            (same || opposite).then_some(Literal { index, holds: same })
        });
        if let Some(only) = matches.min_by_key(|literal| cost(literal.index)) {
            return Some(self.literal(only, &start.used));
        }

        // Whether two conditions agree.
        let breadth = if rank < 6 { all.len() } else { all.len().min(8000) };
        let cheap: FxHashMap<u64, usize> = (0..all.len().min(4000)).rev().map(|i| (all[i].side_key(open), i)).collect();
        work.spend(20 * (breadth + cheap.len()));
        let pairs =
            (0..breadth).filter_map(|second| Some((*cheap.get(&(all[second] ^ truth).side_key(open))?, second)));
        let (first, second) = pairs.min_by_key(|&(first, second)| cost(first) + cost(second))?;
        let holds = ((all[first] ^ all[second] ^ truth) & open) == open;
        let first = self.literal(Literal { index: first, holds: true }, &start.used);
        let second = self.literal(Literal { index: second, holds }, &start.used);
        let (cost, features) = (first.cost + second.cost + 1, [first.features, second.features].concat());
        Some(Value { expr: agree(second.expr, first.expr), cost, features })
    }

    /// Conditions that are cheap, or that tell much about the target on the open rows.
    fn guards(&self, start: &Start, leaves: &[(Value, Rows)], work: &mut Work) -> Vec<Literal> {
        let (open, all) = (start.open, &self.conditions.rows);
        let breadth = all.len().min(20_000);
        let right = leaves.first().map_or(open, |(_, right)| *right & open);
        let (yes, size) = (right.count(), open.count());
        let cost = |index: usize| f64::from(self.conditions.cost(index, &start.used, self.bank));
        let mut scored: Vec<(f64, f64, usize)> = Vec::new();
        for (index, &rows) in all[..breadth].iter().enumerate() {
            let (inside, yes_inside) = ((rows & open).count(), (rows & right).count());
            if inside >= FEWEST_ROWS && size - inside >= FEWEST_ROWS {
                let left = entropy(yes_inside, inside - yes_inside)
                    + entropy(yes - yes_inside, size - inside - (yes - yes_inside));
                scored.push((cost(index), left + BITS_FOR_COST * cost(index), index));
            }
        }
        work.spend(100 * breadth);
        let count = if self.truth.is_some() { 16 } else { 8 } * if work.left() >= AMPLE_WORK { 2 } else { 1 };
        let mut seen = FxHashSet::default();
        let mut guards = Vec::new();
        for by_cost in [true, false] {
            let key = |entry: &(f64, f64, usize)| if by_cost { entry.0 * 1e4 + entry.1 } else { entry.1 };
            let order = |x: &(f64, f64, usize), y: &(f64, f64, usize)| key(x).total_cmp(&key(y)).then(x.2.cmp(&y.2));
            let few = scored.len().min(200);
            if few < scored.len() {
                scored.select_nth_unstable_by(few, order);
            }
            scored[..few].sort_by(order);
            let new = scored[..few].iter().map(|entry| entry.2).filter(|&index| seen.insert(all[index].side_key(open)));
            guards.extend(new.take(count).flat_map(|index| [true, false].map(|holds| Literal { index, holds })));
        }
        guards
    }

    /// The start with one more case, in many ways.
    fn extensions(&self, start: &Start, work: &mut Work) -> Vec<Start> {
        let constant = |truth: bool, rows| (Value { expr: Expr::Bool(truth), cost: 0, features: Vec::new() }, rows);
        let leaves = match self.truth {
            Some(truth) => vec![constant(true, truth), constant(false, !truth)],
            None => self.values(start).partial(start.open, 3000, work),
        };
        let mut longer = Vec::new();
        for guard in [None].into_iter().chain(self.guards(start, &leaves, work).into_iter().map(Some)) {
            let side = guard.map_or(start.open, |guard| start.open & self.conditions.rows_of(guard));
            let mut used = start.used.clone();
            used.extend(guard.iter().flat_map(|&guard| self.conditions.features(guard)));
            if let Some(guard) = guard.filter(|_| self.truth.is_none())
                && let Some(value) = self.values(start).exact(side, 1500, 0, work)
            {
                longer.push(self.with_case(start, vec![guard], value));
                continue;
            }
            for (leaf, right) in &leaves {
                if (side & !*right).is_empty() {
                    longer.extend(guard.map(|guard| self.with_case(start, vec![guard], leaf.clone())));
                    continue;
                }
                for second in self.purest(side, *right, &used, if guard.is_none() { 6 } else { 1 }, work) {
                    let decides = self.truth.is_some() && side & self.conditions.rows_of(second) == side & *right;
                    longer.push(match guard {
                        Some(guard) if decides => {
                            let value = if leaf.expr == Expr::Bool(true) { second } else { !second };
                            self.with_case(start, vec![guard], self.literal(value, &used))
                        }
                        _ => self.with_case(start, guard.into_iter().chain([second]).collect(), leaf.clone()),
                    });
                }
            }
            if work.is_out() {
                break;
            }
        }
        longer
    }

    /// The conditions that, for their cost, pick out most of `side` and nothing of it that is not `right`.
    fn purest(&self, side: Rows, right: Rows, used: &[usize], count: usize, work: &mut Work) -> Vec<Literal> {
        let (good, bad) = (side & right, side & !right);
        if good.count() < FEWEST_ROWS {
            return Vec::new();
        }
        let all = &self.conditions.rows;
        let all = if count > 1 { all } else { &all[..all.len().min(40_000)] };
        let rows_for_cost = 0.5 + f64::from(good.count()) / 40.0;
        let mut best: Vec<(f64, Literal, Rows)> = Vec::new();
        let mut hits = 0;
        for (index, rows) in all.iter().enumerate() {
            let (misses, covers) = rows.misses_or_covers(&bad);
            if !misses && !covers {
                continue;
            }
            hits += 1;
            let taken = if misses { *rows & good } else { !*rows & good };
            let size = taken.count();
            let to_beat = best.get(count - 1).map_or(f64::MIN, |worst| worst.0);
            if size < FEWEST_ROWS || f64::from(size) <= to_beat {
                continue;
            }
            let bonus = if taken == good { 2.0 * rows_for_cost } else { 0.0 };
            let worth =
                f64::from(size) + bonus - rows_for_cost * f64::from(self.conditions.cost(index, used, self.bank) + 2);
            if worth > to_beat && !best.iter().any(|other| other.2 == taken && other.0 >= worth) {
                best.retain(|other| other.2 != taken);
                best.insert(
                    best.partition_point(|other| other.0 >= worth),
                    (worth, Literal { index, holds: misses }, taken),
                );
                best.truncate(count);
            }
        }
        work.spend(3 * all.len() + 15 * hits);
        best.into_iter().map(|(_, literal, _)| literal).collect()
    }

    fn with_case(&self, start: &Start, guard: Vec<Literal>, value: Value) -> Start {
        let mut longer = start.clone();
        let mut taken = start.open;
        for &literal in &guard {
            taken = taken & self.conditions.rows_of(literal);
            longer.cost += self.conditions.cost(literal.index, &longer.used, self.bank);
            longer.used.extend(self.conditions.features(literal));
        }
        longer.open = start.open & !taken;
        longer.cost += value.cost + 1;
        longer.used.extend(value.features);
        longer.cases.push(Case { guard, value: value.expr });
        longer
    }

    fn written(&self, cases: &[Case], last: Expr) -> Expr {
        let and = |left: Expr, right| left.binary(Binary::And, right);
        cases.iter().rev().fold(last, |otherwise, Case { guard, value }| {
            let guard = guard.iter().map(|&literal| self.conditions.expr(literal, self.bank)).reduce(and);
            match (guard.unwrap_or(Expr::Bool(true)), value.clone(), otherwise) {
                (guard, Expr::Bool(true), Expr::Bool(false)) => guard,
                (guard, Expr::Bool(false), Expr::Bool(true)) => negate(guard),
                (guard, Expr::Bool(true), otherwise) if is_chain(&otherwise, Binary::Or) => {
                    guard.binary(Binary::Or, otherwise)
                }
                (guard, Expr::Bool(false), otherwise) if is_chain(&otherwise, Binary::And) => {
                    and(negate(guard), otherwise)
                }
                (guard, value, otherwise) => guard.choose(value, otherwise),
            }
        })
    }
}

/// Whether another operand of `op` can go before this condition and leave it easy to read.
fn is_chain(condition: &Expr, op: Binary) -> bool {
    match condition {
        Expr::Binary(found @ (Binary::And | Binary::Or), ..) => *found == op,
        other => !matches!(other, Expr::If(..)),
    }
}

/// Both or neither. Two parities become the parity of a sum.
fn agree(first: Expr, second: Expr) -> Expr {
    let parity = |condition: &Expr| match condition {
        Expr::Binary(op @ (Binary::Eq | Binary::Ne), residue, bit) => match &**residue {
            Expr::Binary(Binary::Mod, n, m) if m.as_i64() == Some(2) => {
                Some(((**n).clone(), bit.as_i64()? ^ i64::from(*op == Binary::Ne)))
            }
            _ => None,
        },
        _ => None,
    };
    match (parity(&first), parity(&second)) {
        (Some((x, i)), Some((y, j))) => ((x + y) % 2).binary(Binary::Eq, i ^ j),
        _ => second.clone().choose(first.clone(), negate(first)),
    }
}
