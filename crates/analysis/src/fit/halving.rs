//! Recurrences on the digits: each class `k^e * m + r` follows from terms near `m`, `k * m`, ...
//!
//! A class that has no rule is cut into `k` finer ones, which finds k-automatic and k-regular sequences.

use std::collections::BTreeMap;

use mexlab_model::Int;
use mexlab_model::law::{Expr, LAW};

use super::evidence::{exceptions, number_bits, table_bits};
use super::linear::{Combination, combinations};
use super::phrase::{among, by_remainder, cases, lookup, n, over, plus, raised, sum, times};
use super::search::Search;
use super::sketch::law;
use super::terms::{Terms, spread};

const BASES: [i64; 10] = [2, 3, 4, 5, 10, 6, 7, 8, 9, 16];
const FINEST_MODULUS: i64 = 64;
const MOST_SAMPLES: usize = 5;

/// Something known when the term at `modulus * m + remainder` is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Known {
    Power(usize),
    /// The term at `scale * m + offset`.
    Term {
        scale: i64,
        offset: i64,
    },
}

enum Form {
    Sum(Vec<Known>, Combination),
    /// The term at `m`, through a table of values.
    Map(BTreeMap<i64, i64>),
}

struct Rule {
    modulus: i64,
    remainder: i64,
    form: Form,
    bits: f64,
}

fn suits(search: &Search) -> bool {
    search.terms.is_dense() && (0..=search.terms.len() as i64 / 8).contains(&search.terms.first()) && search.wants(10.0)
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    for base in BASES {
        let mut rules = Vec::new();
        if !suits(search) || !(0..base).all(|remainder| cover(search, base, base, remainder, &mut rules)) {
            continue;
        }
        let finest = rules.iter().map(|rule| rule.modulus).max().unwrap_or(base);
        let rule_of = |key: i64| rules.iter().find(|rule| key % rule.modulus == rule.remainder);
        let right = |row: usize| rule_of(terms.keys[row]).is_some_and(|rule| rule.gives(terms, row));
        search.work.spend(30 * terms.len());
        let Some(mut wrong) = exceptions(terms, right).filter(|_| rules.iter().any(Rule::recurses)) else { continue };
        if 2 * wrong.len() >= wrong.last().map_or(usize::MAX, |last| *last) {
            // The base cases become a bound, which also ends the recursion below the table.
            wrong = (0..=wrong[wrong.len() - 1]).collect();
        }
        let (body, bits) = with_digit_table(&rules).unwrap_or_else(|| {
            let each = (0..finest).filter_map(rule_of).map(Rule::expr).collect();
            (by_remainder(each), rules.iter().map(|rule| rule.bits).sum())
        });
        search.offer(number_bits(base - 2) + 3.0 + bits, &wrong, || law(terms.boolean, |_| body));
    }
}

/// Finds rules for all of one class, and says whether it could.
fn cover(search: &mut Search, base: i64, modulus: i64, remainder: i64, rules: &mut Vec<Rule>) -> bool {
    if !search.wants(rules.iter().map(|rule| rule.bits).sum::<f64>() / 3.0) || search.work.is_out() {
        return false;
    }
    if let Some(rule) = Rule::find(search, base, modulus, remainder) {
        rules.push(rule);
        return true;
    }
    let finer = modulus * base;
    finer <= FINEST_MODULUS
        && search.terms.len() as i64 >= 4 * finer
        && (0..base).all(|digit| cover(search, base, finer, remainder + digit * modulus, rules))
}

/// One rule for every last digit, if they differ only in a constant.
fn with_digit_table(rules: &[Rule]) -> Option<(Expr, f64)> {
    let mut constants = Vec::new();
    let mut shared = None;
    for rule in rules {
        let Form::Sum(known, Combination { weights, divisor: 1, .. }) = &rule.form else { return None };
        let constant = weights.iter().find(|(number, _)| *number == 0).map_or(0, |(_, weight)| *weight);
        let rest: Vec<_> =
            weights.iter().filter(|(number, _)| *number > 0).map(|&(at, weight)| (known[at], weight)).collect();
        (rule.modulus == rules[0].modulus && *shared.get_or_insert(rest.clone()) == rest).then_some(())?;
        constants.push((rule.remainder, Int::Small(constant)));
    }
    constants.sort();
    let constants: Vec<Int> = constants.into_iter().map(|(_, constant)| constant).collect();
    let modulus = rules[0].modulus;
    let parts = shared?.into_iter().rev().map(|(known, weight)| (weight.into(), known.expr(modulus)));
    let body = sum(parts.chain([(Int::ONE, lookup(&constants, n() % modulus, false))]));
    Some((body, rules[0].bits + table_bits(&constants)))
}

impl Known {
    /// What a class may use: coarser classes, and earlier ones of its own modulus.
    fn list(base: i64, modulus: i64, remainder: i64) -> Vec<Known> {
        let mut known = vec![Known::Power(0), Known::Power(1)];
        let mut add = |scale: i64, offsets: &mut dyn Iterator<Item = i64>| {
            known.extend(offsets.map(|offset| Known::Term { scale, offset }));
        };
        add(1, &mut [0, 1, -1].into_iter());
        for scale in
            (2..modulus).filter(|&scale| (modulus == base && base <= 10) || base.pow(scale.ilog(base)) == scale)
        {
            // Within the first digit, any smaller multiple: taking a share of a pile leaves such a one.
            // Above base 10 the calls would go too deep.
            let is_near = |offset: &i64| (offset * modulus - remainder * scale).abs() <= 3 * modulus / 2;
            add(
                scale,
                &mut (-1..=scale + 1)
                    .filter(|offset| if modulus > base { (0..=scale).contains(offset) } else { is_near(offset) }),
            );
        }
        add(modulus, &mut (0..remainder).rev().take(2));
        known.push(Known::Power(2));
        known
    }

    /// `None` if it lies outside the table, or not before `key`.
    fn residue(self, terms: &Terms, m: i64, key: i64) -> Option<u64> {
        match self {
            Known::Power(exponent) => Some(terms.field.power(terms.field.of(m), exponent as u64)),
            Known::Term { scale, offset } => {
                Some(terms.residues()[terms.row_of(Some(scale * m + offset).filter(|&earlier| earlier < key)?)?])
            }
        }
    }

    fn expr(self, modulus: i64) -> Expr {
        match self {
            Known::Power(exponent) => raised(over(n(), modulus), exponent),
            Known::Term { scale, offset } => Expr::call(LAW, [plus(times(scale, over(n(), modulus)), offset)]),
        }
    }

    fn bits(self) -> f64 {
        match self {
            Known::Power(exponent) => 2.0 + (exponent * exponent) as f64,
            Known::Term { scale: 1, offset } => 1.0 + number_bits(offset),
            Known::Term { scale, .. } => 5.0 + 2.0 * (scale as f64).log2(),
        }
    }
}

impl Rule {
    fn find(search: &mut Search, base: i64, modulus: i64, remainder: i64) -> Option<Rule> {
        let terms = search.terms;
        let least = terms.first() + 1;
        let count =
            usize::try_from((terms.last() - remainder).div_euclid(modulus) + 1 - least).ok().filter(|&c| c >= 3)?;
        let row_at = |i: usize| (modulus * (least + i as i64) + remainder - terms.first()) as usize;
        let known = Known::list(base, modulus, remainder);
        let cell = |known: Known, row: usize| known.residue(terms, terms.keys[row] / modulus, terms.keys[row]);
        let late = (count / 8..count).map(row_at);
        let mut sample: Vec<usize> = spread(count, known.len() + 20).into_iter().map(row_at).collect();
        let mut forms = Vec::from_iter(value_map(terms, modulus, late.clone()));
        // A sample can miss the rare rows that tell rules apart, so the rows that refute a rule join it.
        for _ in 0..MOST_SAMPLES {
            search.work.spend(known.len() * (sample.len() * (4 * known.len() + 20) + 2000));
            let column = |&known: &Known| sample.iter().map(|&row| cell(known, row).unwrap_or(0)).collect();
            let target: Vec<u64> = sample.iter().map(|&row| terms.residues()[row]).collect();
            forms.extend(
                combinations(terms.field, &known.iter().map(column).collect::<Vec<_>>(), 2, &target).into_iter().map(
                    |sum| {
                        // A neighbour in the same block only passes the work on, so a rule without one is plainer.
                        let is_neighbour =
                            |number: usize| matches!(known[number], Known::Term { scale, .. } if scale == modulus);
                        let bits = 1.0
                            + sum.bits(|number| known[number].bits() + if is_neighbour(number) { 4.0 } else { 0.0 });
                        (Form::Sum(known.clone(), sum), bits)
                    },
                ),
            );
            forms.sort_by(|a, b| a.1.total_cmp(&b.1));
            let size = sample.len();
            for (form, bits) in forms.drain(..) {
                let rule = Rule { modulus, remainder, form, bits };
                let refuting: Vec<usize> = late.clone().filter(|&row| !rule.gives(terms, row)).take(3).collect();
                search.work.spend(20 * refuting.get(2).map_or(count, |row| row / modulus as usize));
                if refuting.is_empty() {
                    return Some(rule);
                }
                sample.extend(refuting);
            }
            sample.sort_unstable();
            sample.dedup();
            (sample.len() > size).then_some(())?;
        }
        None
    }

    fn gives(&self, terms: &Terms, row: usize) -> bool {
        let (key, m) = (terms.keys[row], terms.keys[row] / self.modulus);
        match &self.form {
            Form::Sum(known, sum) => {
                sum.weights.iter().all(|&(number, _)| known[number].residue(terms, m, key).is_some())
                    && sum.holds(|number| known[number].residue(terms, m, key).unwrap_or(0), terms.residues()[row])
            }
            Form::Map(map) => {
                let earlier = terms.row_of(m).filter(|_| m < key).and_then(|earlier| terms.values[earlier].to_i64());
                earlier.and_then(|earlier| map.get(&earlier).copied()) == terms.values[row].to_i64()
            }
        }
    }

    fn recurses(&self) -> bool {
        self.expr().any(&mut |e| matches!(e, Expr::Call(..)))
    }

    fn expr(&self) -> Expr {
        match &self.form {
            Form::Sum(known, sum) => sum.expr(|number| match known[number] {
                Known::Term { scale, offset } if scale == self.modulus => {
                    Expr::call(LAW, [plus(n(), offset - self.remainder)])
                }
                other => other.expr(self.modulus),
            }),
            Form::Map(map) => {
                let mut sources: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
                map.iter().for_each(|(from, to)| sources.entry(*to).or_default().push(*from));
                let mut sources: Vec<_> = sources.into_iter().collect();
                sources.sort_by_key(|(_, from)| from.len());
                let earlier = Known::Term { scale: 1, offset: 0 }.expr(self.modulus);
                if sources.len() > 2 && map.keys().copied().eq(0..map.len() as i64) {
                    return lookup(&map.values().map(|&to| to.into()).collect::<Vec<_>>(), earlier, false);
                }
                cases(sources.into_iter().map(|(to, from)| (among(earlier.clone(), &from), Expr::int(to))))
            }
        }
    }
}

/// The table that takes the term at `m` to the term in the class, if the values are few and it covers all of them.
fn value_map(terms: &Terms, modulus: i64, rows: impl Iterator<Item = usize>) -> Option<(Form, f64)> {
    let values = terms.small()?;
    let mut map = BTreeMap::new();
    let mut count = 0;
    for row in rows {
        let from = values[terms.row_of(terms.keys[row] / modulus)?];
        (*map.entry(from).or_insert(values[row]) == values[row] && map.len() <= 8).then_some(())?;
        count += 1;
    }
    let is_closed = values[values.len() / 4..].iter().all(|value| map.contains_key(value));
    let bits = 4.0 + map.values().map(|&to| number_bits(to)).sum::<f64>();
    (is_closed && count >= 3 * map.len()).then_some((Form::Map(map), bits))
}

/// Maps that are linear over xor: `a(n) = factor * a(n // base) ^ table[n % base]`, perhaps also `^ n`.
pub fn fit_xor(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| suits(search) && !terms.boolean && terms.len() >= 32) else { return };
    for base in [2, 3, 4, 8, 16].into_iter().filter(|base| 2 * base < terms.len() as i64) {
        for (factor, with_n) in [1, 2, 4, 8, 16].into_iter().flat_map(|factor| [(factor, 0), (factor, 1)]) {
            let rest = |row: usize| {
                let key = terms.keys[row];
                Some(values[row] ^ (factor * values[terms.row_of(key / base).filter(|_| key > 0)?]) ^ (with_n * key))
            };
            let mut table = vec![None; base as usize];
            let right =
                |row| rest(row).is_some_and(|x| *table[(terms.keys[row] % base) as usize].get_or_insert(x) == x);
            let Some(wrong) = exceptions(terms, right) else { continue };
            let table: Vec<Int> = table.into_iter().map(|cell| cell.unwrap_or(0).into()).collect();
            // A table that is itself linear is told by its entries at the powers of two.
            let is_linear = (1..table.len()).all(|i| table[i] == &table[i & (i - 1)] ^ &table[i & i.wrapping_neg()]);
            let told = (0..table.len()).filter(|i| !is_linear || i.is_power_of_two()).map(|i| table[i].clone());
            let bits = 7.0 + number_bits(base - 2) + number_bits(factor - 1) + table_bits(&told.collect::<Vec<_>>());
            let parts = [(with_n == 1).then(n), Some(lookup(&table, n() % base, false))].into_iter().flatten();
            let earlier = times(factor, Expr::call(LAW, [n() / base]));
            let body = parts.filter(|part| part.as_i64() != Some(0)).fold(earlier, |so_far, part| so_far ^ part);
            search.offer(bits, &wrong, || law(false, |_| body));
        }
    }
}
