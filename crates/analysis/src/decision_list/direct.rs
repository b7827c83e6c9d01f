//! Single formulas: a term of the bank with solved constants, or two terms joined at the top.

use mexlab_model::law::{Binary, Expr};
use rustc_hash::FxHashMap;

use super::fitted;
use super::shortlist::Shortlist;
use crate::enumerate::Data;
use crate::enumerate::bank::{Bank, COLUMN_LEVEL};
use crate::enumerate::lanes::{self, LANES, Lanes, Op, Shape};
use crate::simplify::{negate, plus, tidy};
use mexlab_model::Work;

/// Enough exact formulas to choose a short one from.
const ENOUGH: usize = 6;
/// A term takes at least about so many bits for each level.
const BITS_FOR_LEVEL: f64 = 2.6;
const SHORTLIST: usize = 40;
/// Parities are combined with those of so many columns.
const PARITY_COLUMNS: usize = 6;

/// What a look at one set of rows has turned up.
pub struct Harvest {
    /// Right on every row, shortest first.
    pub exact: Vec<Expr>,
    /// Right on many rows of the sample.
    pub near: Vec<Expr>,
    /// Conditions that settle a boolean target on many rows of the sample.
    pub decisive: Vec<Expr>,
}

struct Reaper<'a> {
    bank: &'a Bank<'a>,
    data: &'a Data,
    rows: &'a [usize],
    /// The lanes in which a boolean target holds.
    truth: u64,
    exact: Vec<Expr>,
    /// Rows that refuted a formula which the sample let through. They are tried first.
    hard: Vec<usize>,
    near: Shortlist,
    decisive: Shortlist,
}

pub fn harvest(bank: &Bank, rows: &[usize], sample: &[usize], work: &mut Work) -> Harvest {
    let mut reaper = Reaper {
        bank,
        data: bank.data,
        rows,
        truth: !lanes::compare(&bank.target, &[0; LANES]).1,
        exact: Vec::new(),
        hard: Vec::new(),
        near: Shortlist::new(SHORTLIST),
        decisive: Shortlist::new(SHORTLIST),
    };
    let mut near = Vec::new();
    if bank.data.is_boolean {
        work.share(0.5, |work| reaper.tests_of_one_term(work));
        let planes = work.share(0.1, |work| fitted::half_spaces(bank.data, rows, sample, work));
        planes.iter().for_each(|plane| reaper.written(plane, sample, work));
        reaper.comparisons(work);
    } else {
        work.share(0.5, |work| reaper.sums(work));
        near = work.share(0.5, |work| fitted::linear_pieces(bank.data, rows, sample, work));
        for formula in near.iter().cloned().chain(fitted::polynomial(bank.data, sample, work)) {
            reaper.verify(formula, work);
        }
        if reaper.exact.is_empty() {
            work.share(0.3, |work| reaper.extremes(&near, sample, work));
            reaper.quotients(work);
        }
    }
    reaper.exact.sort_by(|a, b| bank.data.bits(a).total_cmp(&bank.data.bits(b)));
    near.extend(reaper.near.finish());
    Harvest { exact: reaper.exact, near, decisive: reaper.decisive.finish() }
}

impl Reaper<'_> {
    fn verify(&mut self, mut formula: Expr, work: &mut Work) {
        tidy(&mut formula);
        work.spend(1_500);
        let is_beaten =
            self.exact.iter().any(|other| *other == formula || self.data.bits(other) + 6.0 < self.data.bits(&formula));
        if is_beaten || !self.data.mistakes(&formula, &self.hard, 1, work).is_empty() {
            return;
        }
        match self.data.mistakes(&formula, self.rows, 1, work).first() {
            Some(&row) => {
                self.hard.push(row);
                self.near.offer(row as u64, LANES as f64, || formula);
            }
            None => self.exact.push(formula),
        }
    }

    /// Whether terms of this level could still give a formula worth having.
    fn wants(&self, level: usize, work: &Work) -> bool {
        !work.is_out()
            && self.exact.len() < ENOUGH
            && self.exact.iter().all(|e| self.data.bits(e) + 6.0 > BITS_FOR_LEVEL * level as f64)
    }

    /// Takes a condition that holds in these lanes, or its opposite.
    #[inline]
    fn condition(&mut self, holds: u64, level: usize, expr: impl Fn() -> Expr, work: &mut Work) {
        let agree = (!(holds ^ self.truth)).count_ones() as usize;
        let oriented = || if agree * 2 > LANES { expr() } else { negate(expr()) };
        match agree.max(LANES - agree) {
            LANES => return self.verify(oriented(), work),
            most if most >= 48 => self.near.offer(holds, most as f64 - level as f64 * 0.8, oriented),
            _ => {}
        }
        for side in [holds, !holds] {
            if (side & self.truth == 0 || side & !self.truth == 0) && side.count_ones() as usize > level + 2 {
                self.decisive.offer(holds, f64::from(side.count_ones()) - level as f64 * 1.5, &expr);
            }
        }
    }

    /// Takes a condition that is no term of the bank.
    fn written(&mut self, condition: &Expr, sample: &[usize], work: &mut Work) {
        let rows = Vec::from_iter((0..LANES).map(|lane| sample[lane % sample.len()]));
        let holds =
            self.data.eval(condition, &rows, work).iter().rev().fold(0, |set, &holds| set << 1 | u64::from(holds == 1));
        self.condition(holds, condition.nodes() / 2, || condition.clone(), work);
    }

    fn tests_of_one_term(&mut self, work: &mut Work) {
        let bank = self.bank;
        let columns = bank.up_to(COLUMN_LEVEL).min(PARITY_COLUMNS);
        let parity_of =
            |set: usize| (0..columns).filter(|c| set >> c & 1 == 1).fold(0, |m, c| m ^ lanes::odd(&bank.values[c]));
        let parities: Vec<u64> = (0..1 << columns).map(parity_of).collect();
        let mut odd_terms: FxHashMap<u64, usize> = FxHashMap::default();
        let mut zero_terms: FxHashMap<u64, usize> = FxHashMap::default();
        // A mask and its complement share a key.
        let key = |mask: u64| if mask & 1 == 1 { !mask } else { mask };
        let is_odd = |sum: Expr| (sum % 2).binary(Binary::Eq, 1);
        for (term, values) in bank.values.iter().enumerate() {
            let (level, (least, most)) = (bank.terms[term].level, bank.terms[term].range);
            if !self.wants(level, work) {
                break;
            }
            if bank.is_rescaled(term) {
                continue;
            }
            work.spend(170 + 2 * parities.len());
            let compared = |op: Binary, constant: i32| move || bank.expr(term).binary(op, i64::from(constant));
            let zero = lanes::compare(values, &[0; LANES]).1;
            self.condition(zero, level, compared(Binary::Eq, 0), work);
            if bank.terms[term].is_nimber {
                continue;
            }
            let [off, on] = lanes::ranges_by_flag(values, &bank.target);
            // The bounds beyond which only one outcome occurs, and the one value that an outcome may have.
            let mut bounds = [off.1.min(on.1) + 1, off.0.max(on.0), 0];
            bounds[2] = if off.0 == off.1 { off.0 } else { on.0 };
            for (index, bound) in bounds.into_iter().enumerate() {
                let is_exact = off.1 < on.0 || on.1 < off.0;
                if (least..=most).contains(&bound) && (bound.abs() <= 4 || is_exact || index == 2 && level < 8) {
                    let (below, equal) = lanes::compare(values, &[bound; LANES]);
                    let (holds, op) = if index == 2 { (equal, Binary::Eq) } else { (below, Binary::Lt) };
                    self.condition(holds, level + 1, compared(op, bound), work);
                }
            }
            let odd = lanes::odd(values);
            for (set, parity) in parities.iter().enumerate() {
                let agree = (odd ^ parity ^ self.truth).count_ones();
                if set == 0 || agree <= 12 || agree >= 52 {
                    let others = (0..columns).filter(|c| set >> c & 1 == 1).map(|c| bank.expr(c));
                    let sum =
                        || is_odd(others.clone().chain([bank.expr(term)]).reduce(|a, b| a + b).unwrap_or(0.into()));
                    self.condition(odd ^ parity, level + 1 + 2 * set.count_ones() as usize, sum, work);
                }
            }
            for modulus in [3, 4].into_iter().filter(|&m| most - least > i32::from(m) && level + 2 <= bank.top_level())
            {
                let mut rests = [0; LANES];
                lanes::apply(Op::ModBy(modulus), values, values, &mut rests);
                for rest in 0..i32::from(modulus) {
                    let test = || (bank.expr(term) % i64::from(modulus)).binary(Binary::Eq, i64::from(rest));
                    self.condition(lanes::compare(&rests, &[rest; LANES]).1, level + 3, test, work);
                }
                work.spend(120);
            }
            if let Some(&other) = odd_terms.get(&key(odd ^ self.truth)) {
                let both = odd ^ lanes::odd(&bank.values[other]);
                self.condition(both, level, || is_odd(bank.expr(other) + bank.expr(term)), work);
            }
            if let Some(&other) = zero_terms.get(&key(zero ^ self.truth)) {
                let both = zero ^ lanes::compare(&bank.values[other], &[0; LANES]).1;
                let is_zero = |term| bank.expr(term).binary(Binary::Eq, 0);
                self.condition(both, level, || is_zero(other).binary(Binary::Ne, is_zero(term)), work);
            }
            if term < 20_000 {
                odd_terms.entry(key(odd)).or_insert(term);
                zero_terms.entry(key(zero)).or_insert(term);
            }
        }
    }

    /// Pairs of terms, by the ascending sum of their levels, until `visit` has had enough.
    fn pairs(&mut self, work: &mut Work, mut visit: impl FnMut(&mut Self, usize, usize, &mut Work)) {
        let bank = self.bank;
        for sum in 2 * COLUMN_LEVEL..=2 * bank.top_level() {
            for level in COLUMN_LEVEL..=sum / 2 {
                let small = bank.level(level);
                for large in bank.level(sum - level).filter(|_| !small.is_empty()) {
                    if !self.wants(sum, work) {
                        return;
                    }
                    (small.start..small.end.min(large)).for_each(|small| visit(self, large, small, work));
                }
            }
        }
    }

    fn comparisons(&mut self, work: &mut Work) {
        let bank = self.bank;
        self.pairs(work, |reaper, a, b, work| {
            let (left, right) = (&bank.terms[a], &bank.terms[b]);
            work.spend(3);
            if left.is_nimber != right.is_nimber || left.range.0 > right.range.1 || right.range.0 > left.range.1 {
                return;
            }
            work.spend(28);
            let (below, equal) = lanes::compare(&bank.values[a], &bank.values[b]);
            for (holds, op) in [(equal, Binary::Eq), (below, Binary::Lt), (below | equal, Binary::Le)] {
                reaper.condition(holds, left.level + right.level, || bank.expr(a).binary(op, bank.expr(b)), work);
            }
        });
    }

    /// The target as a term, or as the sum, difference or xor of two, with a solved constant.
    fn sums(&mut self, work: &mut Work) {
        let bank = self.bank;
        let goal = lanes::shape(&bank.target);
        let is_natural = lanes::range(&bank.target).0 >= 0;
        let mut by_shape: FxHashMap<Shape, usize> = FxHashMap::default();
        for (term, values) in bank.values.iter().enumerate() {
            let own = &bank.terms[term];
            if !self.wants(own.level, work) {
                break;
            }
            work.spend(150);
            let equal = lanes::compare(values, &bank.target).1;
            if equal.count_ones() >= 8 {
                self.near.offer(equal, f64::from(equal.count_ones()) - own.level as f64, || bank.expr(term));
            }
            let is_new_shape = *by_shape.entry(own.shape).or_insert(term) == term;
            let scaled = |times: i32, term: usize| Expr::int(times.into()) * bank.expr(term);
            if let Some(lane) = (1..LANES).find(|&lane| values[lane] != values[0]).filter(|_| is_new_shape) {
                let times = (bank.target[lane] - bank.target[0]) / (values[lane] - values[0]);
                if goal.plus(-times, own.shape) == goal.plus(-1, goal) {
                    let rest = i64::from(bank.target[0]) - i64::from(times) * i64::from(values[0]);
                    self.verify(plus(scaled(times, term), rest), work);
                }
            }
            for (times, sign) in
                [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 1), (2, -1)].into_iter().filter(|_| is_new_shape)
            {
                let rest = goal.plus(-times, own.shape);
                if let Some(&other) = by_shape.get(&if sign == 1 { rest } else { rest.plus(-2, rest) }) {
                    let constant = bank.target[0] - times * values[0] - sign * bank.values[other][0];
                    self.verify(plus(scaled(times, term) + scaled(sign, other), constant.into()), work);
                }
            }
            if is_natural && own.range.0 >= 0 {
                let mut rest = [0; LANES];
                lanes::apply(Op::Xor, values, &bank.target, &mut rest);
                if let Some(&other) = by_shape.get(&lanes::shape(&rest)) {
                    self.verify(
                        plus(bank.expr(other), (rest[0] - bank.values[other][0]).into()) ^ bank.expr(term),
                        work,
                    );
                }
            }
        }
    }

    /// The target as the least, or the greatest, of a few terms that bound it.
    fn extremes(&mut self, pieces: &[Expr], sample: &[usize], work: &mut Work) {
        let bank = self.bank;
        let rows: Vec<usize> = (0..LANES).map(|lane| sample[lane % sample.len()]).collect();
        let (least, most) = lanes::range(&bank.target);
        let extras: Vec<Expr> = pieces.iter().cloned().chain([least, most].map(|c| Expr::int(c.into()))).collect();
        let mut narrow = |e| lanes::gather(&self.data.eval(e, &rows, work), &Vec::from_iter(0..LANES), 0);
        let extra_values: Vec<Lanes> = extras.iter().map(&mut narrow).collect();
        let expr = |index: usize| extras.get(index).cloned().unwrap_or_else(|| bank.expr(index - extras.len()));
        let mut bounds = [Vec::new(), Vec::new()];
        for (index, values) in extra_values.iter().chain(&bank.values).enumerate().take(work.left() as usize / 40) {
            let (below, equal) = lanes::compare(values, &bank.target);
            for (side, is_bound) in [below == 0, below | equal == u64::MAX].into_iter().enumerate() {
                let is_new = |known: &[(u64, usize)]| known.iter().all(|(other, _)| equal & !other != 0);
                if is_bound && equal != 0 && bounds[side].len() < 60 && is_new(&bounds[side]) {
                    bounds[side].push((equal, index));
                }
            }
            work.spend(20);
        }
        for (bounds, op) in bounds.iter().zip([Binary::Min, Binary::Max]) {
            for (k, &(third, c)) in bounds.iter().enumerate() {
                for (j, &(second, b)) in bounds[..k].iter().enumerate() {
                    if second | third == u64::MAX {
                        self.verify(expr(b).binary(op, expr(c)), work);
                    } else if let Some(&(_, a)) =
                        bounds[..j].iter().find(|(first, _)| first | second | third == u64::MAX)
                        && !work.is_out()
                    {
                        self.verify(expr(a).binary(op, expr(b)).binary(op, expr(c)), work);
                    }
                }
            }
        }
    }

    /// The target as a quotient, remainder or product of two terms.
    fn quotients(&mut self, work: &mut Work) {
        let bank = self.bank;
        // The largest values of the target refute a pair soonest.
        let mut order: Vec<usize> = (0..LANES).collect();
        order.sort_by_key(|&lane| -bank.target[lane].abs());
        let holds = |a: usize, b: usize, test: fn(i64, i64, i64) -> bool| {
            order
                .iter()
                .all(|&lane| test(bank.values[a][lane].into(), bank.values[b][lane].into(), bank.target[lane].into()))
        };
        self.pairs(work, |reaper, large, small, work| {
            work.spend(12);
            for (a, b) in [(large, small), (small, large)].into_iter().filter(|&(_, b)| bank.terms[b].range.0 > 0) {
                if holds(a, b, |x, y, target| (0..y).contains(&(x - target * y))) {
                    reaper.verify(bank.expr(a) / bank.expr(b), work);
                }
                if holds(a, b, |x, y, target| (0..y).contains(&target) && (x - target) % y == 0) {
                    reaper.verify(bank.expr(a) % bank.expr(b), work);
                }
            }
            if holds(large, small, |x, y, target| x * y == target) {
                reaper.verify(bank.expr(small) * bank.expr(large), work);
            }
        });
    }
}
