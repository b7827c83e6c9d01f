//! Simple conditions, each as the set of sampled rows on which it holds.

use std::array::from_fn;

use mexlab_model::law::{Binary, Expr, Unary};
use rustc_hash::FxHashSet;

use crate::columns::UNDEFINED;
use crate::cost::own_penalty;
use crate::cost::{OPERATOR_BITS, PARITY_SAVING, SECOND_TERM_BITS, int_bits};
use crate::enumerate::bank::{Bank, COLUMN_LEVEL, Origin};
use crate::enumerate::lanes::{self, LANES, LIMIT, Lanes, Op, Range};
use crate::simplify::{negate, tidy};
use mexlab_model::Work;

pub const WORDS: usize = 8;
/// The rows in a sample.
pub const WIDE: usize = WORDS * LANES;

pub type Set = [u64; WORDS];
type Wide = [Lanes; WORDS];

#[derive(Clone, Copy)]
enum Test {
    /// A term against a constant.
    Constant(usize, Binary, i32),
    Remainder(usize, i8, i32),
    Terms(usize, Binary, usize),
    Written(usize),
}

/// A condition of the pool, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    pub index: usize,
    pub holds: bool,
}

/// Conditions that differ on the sample, shortest first.
pub struct Pool<'a> {
    bank: &'a Bank<'a>,
    pub sets: Vec<Set>,
    pub bits: Vec<f64>,
    tests: Vec<Test>,
    written: Vec<Expr>,
    /// For an integer target: terms, and the rows on which each is right.
    pub matches: Vec<(usize, Set)>,
}

impl<'a> Pool<'a> {
    /// Tests of the bank's first terms, until the work is out, and the conditions in `written`.
    pub fn new(bank: &'a Bank<'a>, sample: &[usize], mut written: Vec<Expr>, work: &mut Work) -> Pool<'a> {
        let widen = |cells: &[i64]| from_fn(|word| lanes::gather(cells, sample, word * LANES));
        let target: Wide = widen(&bank.data.target);
        let mut entries: Vec<(f64, Test, Set)> = Vec::new();
        let mut matches = Vec::new();
        let columns = bank.up_to(COLUMN_LEVEL);
        for column in (0..columns).filter(|&column| bank.terms[column].range.1 > 16) {
            written.push(bank.expr(column).unary(Unary::IsPrime));
        }
        for (index, condition) in written.iter().enumerate() {
            let values = bank.data.eval(condition, sample, work);
            if !values.contains(&UNDEFINED) {
                entries.push((bank.data.bits(condition), Test::Written(index), set_of(sample, |i| values[i] != 0)));
            }
        }
        // A term that is undefined on some row of the wider sample has no entry.
        let mut known: Vec<Option<(Box<Wide>, Range, f64)>> = Vec::new();
        for (term, own) in bank.terms.iter().enumerate() {
            if !work.spend(900) && term >= columns {
                break;
            }
            let values = match own.origin {
                Origin::Column(column) => Some(Box::new(widen(&bank.data.columns[column]))),
                Origin::Applied(op, a, b) => match (&known[a as usize], &known[b as usize]) {
                    (Some(a), Some(b)) if op.suits(a.1, b.1) && work.spend(op.work() * WORDS) => {
                        Some(apply(op, &a.0, &b.0))
                    }
                    _ => None,
                },
            };
            let ranged = values.map(|values| {
                let range = values.iter().map(lanes::range).fold((LIMIT, -LIMIT), |a, b| (a.0.min(b.0), a.1.max(b.1)));
                (values, range, bank.data.bits(&bank.expr(term)))
            });
            known.push(ranged.filter(|(_, range, _)| -LIMIT < range.0 && range.1 < LIMIT));
            let Some((values, range, bits)) = &known[term] else { continue };
            if !bank.data.is_boolean {
                matches.push((term, compare(values, &target).1));
            }
            let before = entries.len();
            if !bank.is_rescaled(term) {
                test_alone(bank, term, values, *range, *bits, &mut entries);
            }
            let partners = if own.is_nimber {
                0
            } else if own.level <= 4 {
                term
            } else {
                bank.up_to(if own.level <= 5 { 3 } else { COLUMN_LEVEL })
            };
            for (other, known) in known.iter().enumerate().take(partners.min(term).min(24)) {
                let Some((other_values, _, other_bits)) = known.as_ref().filter(|_| !bank.terms[other].is_nimber)
                else {
                    continue;
                };
                let (below, equal) = compare(values, other_values);
                let penalty = own_penalty(&bank.expr(term).binary(Binary::Lt, bank.expr(other)));
                let at_most = from_fn(|word| below[word] | equal[word]);
                for (op, set) in [(Binary::Eq, equal), (Binary::Lt, below), (Binary::Le, at_most)] {
                    entries.push((
                        bits + other_bits + OPERATOR_BITS + SECOND_TERM_BITS + penalty,
                        Test::Terms(term, op, other),
                        set,
                    ));
                }
            }
            work.spend((entries.len() - before) * 220);
        }
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = FxHashSet::from_iter([[0; WORDS]]);
        entries.retain(|(.., set)| seen.insert(if set[0] & 1 == 1 { complement(set) } else { *set }));
        Pool {
            bank,
            sets: entries.iter().map(|entry| entry.2).collect(),
            bits: entries.iter().map(|entry| entry.0).collect(),
            tests: entries.iter().map(|entry| entry.1).collect(),
            written,
            matches,
        }
    }

    pub fn set(&self, literal: Literal) -> Set {
        if literal.holds { self.sets[literal.index] } else { complement(&self.sets[literal.index]) }
    }

    pub fn expr(&self, literal: Literal) -> Expr {
        let bank = self.bank;
        let condition = match self.tests[literal.index] {
            Test::Constant(term, ..) if matches!(bank.terms[term].origin, Origin::Column(c) if bank.data.booleans[c]) => {
                !bank.expr(term)
            }
            Test::Constant(term, op, constant) => bank.expr(term).binary(op, i64::from(constant)),
            Test::Remainder(term, modulus, rest) => {
                (bank.expr(term) % i64::from(modulus)).binary(Binary::Eq, i64::from(rest))
            }
            Test::Terms(a, op, b) => bank.expr(a).binary(op, bank.expr(b)),
            Test::Written(index) => self.written[index].clone(),
        };
        let mut condition = match condition {
            Expr::Unary(Unary::Not, flag) if !literal.holds => *flag,
            _ if !literal.holds => negate(condition),
            _ => condition,
        };
        tidy(&mut condition);
        condition
    }
}

/// The tests of one term against constants.
fn test_alone(
    bank: &Bank,
    term: usize,
    values: &Wide,
    (least, most): Range,
    bits: f64,
    entries: &mut Vec<(f64, Test, Set)>,
) {
    let level = bank.terms[term].level;
    let expr = bank.expr(term);
    let trick = own_penalty(&expr.clone().binary(Binary::Le, 1));
    let cost = |constant: i32| bits + trick + OPERATOR_BITS + int_bits(&i64::from(constant).into());
    if bank.terms[term].is_nimber {
        let zero = compare(values, &[[0; LANES]; WORDS]).1;
        return entries.push((cost(0), Test::Constant(term, Binary::Eq, 0), zero));
    }
    let reach = if level == COLUMN_LEVEL {
        8
    } else if level <= 5 {
        3
    } else {
        1
    };
    let first = if level == COLUMN_LEVEL { least } else { least.max(1 - reach) };
    for constant in first..most.min(first.max(0) + reach + 1) {
        let (below, equal) = compare(values, &[[constant; LANES]; WORDS]);
        entries.push((cost(constant), Test::Constant(term, Binary::Eq, constant), equal));
        entries.push((
            cost(constant) + 0.1,
            Test::Constant(term, Binary::Le, constant),
            from_fn(|w| below[w] | equal[w]),
        ));
    }
    let moduli: &[i8] = if level == COLUMN_LEVEL {
        &[2, 3, 4, 5, 6]
    } else if level <= 5 {
        &[2, 3, 4]
    } else {
        &[2, 3]
    };
    for &modulus in moduli.iter().filter(|&&modulus| most - least >= i32::from(modulus)) {
        let rests = apply(Op::ModBy(modulus), values, values);
        let trick = own_penalty(&(expr.clone() % i64::from(modulus))) - if modulus == 2 { PARITY_SAVING } else { 0.0 };
        for rest in 0..if modulus == 2 { 1 } else { i32::from(modulus) } {
            let bits = cost(rest) + trick + OPERATOR_BITS + int_bits(&i64::from(modulus).into());
            entries.push((bits, Test::Remainder(term, modulus, rest), compare(&rests, &[[rest; LANES]; WORDS]).1));
        }
    }
}

fn apply(op: Op, a: &Wide, b: &Wide) -> Box<Wide> {
    let mut out = Box::new([[0; LANES]; WORDS]);
    for word in 0..WORDS {
        lanes::apply(op, &a[word], &b[word], &mut out[word]);
    }
    out
}

fn compare(a: &Wide, b: &Wide) -> (Set, Set) {
    let both: [(u64, u64); WORDS] = from_fn(|word| lanes::compare(&a[word], &b[word]));
    (both.map(|(below, _)| below), both.map(|(_, equal)| equal))
}

/// The places in the sample that pass the test. A short sample repeats.
pub fn set_of(sample: &[usize], test: impl Fn(usize) -> bool) -> Set {
    let mut set = [0; WORDS];
    for (place, index) in (0..sample.len()).cycle().take(WIDE).enumerate() {
        set[place / LANES] |= u64::from(test(index)) << (place % LANES);
    }
    set
}

pub fn complement(set: &Set) -> Set {
    set.map(|word| !word)
}

#[inline(always)]
pub fn both(a: &Set, b: &Set) -> Set {
    from_fn(|word| a[word] & b[word])
}

#[inline(always)]
pub fn size(set: &Set) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}
