//! Linear equations, inequalities and congruences.

use mexlab_form::{Binary, Var};
use mexlab_model::Int;
use rustc_hash::FxHashMap;

use super::combine::permitted;
use super::determinise::Nfa;
use super::{Dfa, Machine, Numbering, Numeration, Track, negatives};
use crate::work::{Attempt, Stop};

/// `constant + coefficients[0] * tracks[0] + ...`
#[derive(Clone, Debug)]
pub(crate) struct Sum {
    pub tracks: Vec<Track>,
    pub coefficients: Vec<Int>,
    pub constant: Int,
}

/// A variable that no formula has.
const SLACK: Var = Var(u32::MAX);

impl Sum {
    /// The constant, once each negative variable is written as `-1 - digits`.
    fn constant_under(&self, negatives: u32) -> Int {
        let negative = self.coefficients.iter().enumerate().filter(|(i, _)| negatives >> i & 1 == 1);
        negative.fold(self.constant.clone(), |constant, (_, c)| &constant - c)
    }

    /// Adds what the digits of one place contribute.
    fn add_place(&self, to: &Int, negatives: u32, digits: &[u8]) -> Int {
        self.coefficients.iter().zip(digits).enumerate().fold(to.clone(), |sum, (i, (c, &digit))| match digit {
            0 => sum,
            _ => &sum + &(c * &Int::Small(i64::from(digit) * if negatives >> i & 1 == 1 { -1 } else { 1 })),
        })
    }
}

impl Machine<'_> {
    pub fn zero(&self, sum: &Sum) -> Attempt<Dfa> {
        match self.numeration {
            Numeration::Base(base) => self.carries(sum, base, true),
            Numeration::Ostrowski(a) => self.ostrowski_zero(sum, a),
        }
    }

    pub fn not_negative(&self, sum: &Sum) -> Attempt<Dfa> {
        match self.numeration {
            Numeration::Base(base) => self.carries(sum, base, false),
            Numeration::Ostrowski(_) => {
                let mut balanced = sum.clone();
                balanced.tracks.push(Track { var: SLACK, natural: true });
                balanced.coefficients.push(Int::Small(-1));
                self.exists(SLACK, self.zero(&balanced)?)
            }
        }
    }

    /// The state is the carry: the sum of the places read, rounded down to the next place.
    fn carries(&self, sum: &Sum, base: u8, exact: bool) -> Attempt<Dfa> {
        let base = Int::Small(base.into());
        let step = |(negatives, carry): &(u32, Int), digits: &[u8]| {
            let total = sum.add_place(carry, *negatives, digits);
            (!exact || total.floor_mod(&base)?.is_zero()).then_some((*negatives, total.floor_div(&base)?))
        };
        let accepts = |(_, carry): &(u32, Int)| if exact { carry.is_zero() } else { !carry.is_negative() };
        self.reader(&sum.tracks, |negatives| Some((negatives, sum.constant_under(negatives))), step, accepts)
    }

    /// The sum is a multiple of `modulus`, which is positive.
    pub fn divisible(&self, sum: &Sum, modulus: &Int) -> Attempt<Dfa> {
        let base = match self.numeration {
            Numeration::Base(base) => base,
            Numeration::Ostrowski(a) => return self.ostrowski_divisible(sum, modulus, a),
        };
        let base = Int::Small(base.into());
        // The state (c, m) says that m divides c plus the sum of the unread digits. After a place,
        // m divides total + base * rest; dividing by gcd(base, m) leaves a factor that has an inverse.
        let mut inverses: FxHashMap<Int, Int> = FxHashMap::default();
        let step = |(negatives, c, m): &(u32, Int, Int), digits: &[u8]| {
            let (total, shared) = (sum.add_place(c, *negatives, digits), base.gcd(m));
            if !total.floor_mod(&shared)?.is_zero() {
                return None;
            }
            let (factor, smaller) = (base.floor_div(&shared)?, m.floor_div(&shared)?);
            let inverse = inverses.entry(m.clone()).or_insert_with(|| inverse(&factor, &smaller));
            Some((*negatives, (&total.floor_div(&shared)? * &*inverse).floor_mod(&smaller)?, smaller))
        };
        let start = |negatives| Some((negatives, sum.constant_under(negatives).floor_mod(modulus)?, modulus.clone()));
        self.reader(&sum.tracks, start, step, |(_, c, _)| c.is_zero())
    }

    /// The state holds the remainders of the sum so far, and of the worth of the last place and the next.
    fn ostrowski_divisible(&self, sum: &Sum, modulus: &Int, a: u8) -> Attempt<Dfa> {
        let reduced = |n: &Int| Binary::Mod.total(n, modulus);
        let step = |(negatives, total, before, place): &(u32, Int, Int, Int), digits: &[u8]| {
            let total = total + &(&sum.add_place(&Int::ZERO, *negatives, digits) * place);
            Some((*negatives, reduced(&total), place.clone(), reduced(&(&(place * &Int::Small(a.into())) + before))))
        };
        let start = |negatives| Some((negatives, reduced(&sum.constant_under(negatives)), Int::ZERO, Int::ONE));
        self.well_formed(self.reader(&sum.tracks, start, step, |state| state.1.is_zero())?)
    }

    /// The state (p, q) holds what the unread digits must add up to when moved down to the lowest
    /// place, and when moved one place further. The first q is a guess, and p - αq stays small
    /// along a right one.
    fn ostrowski_zero(&self, sum: &Sum, a: u8) -> Attempt<Dfa> {
        let weight = sum.coefficients.iter().fold(Int::ZERO, |weight, c| &weight + &c.abs());
        let reach = (i64::from(a) + 1) * weight.to_i64().filter(|&w| w < 1 << 12).ok_or(Stop::Memory)? + 1;
        let alphabet = self.alphabet(sum.tracks.iter().copied())?;
        let digits = alphabet.digits(&sum.tracks);
        let mut seen: Numbering<Option<(u32, u32, Int, Int)>> = Numbering::new();
        seen.number(None);
        let (mut ends, mut targets, mut accepts) = (Vec::new(), Vec::new(), vec![false]);
        for signs in &digits {
            let negatives = negatives(&sum.tracks, signs);
            let p = -&sum.constant_under(negatives);
            let middle = &times_alpha(a, &p) - &(&p * &Int::Small(a.into()));
            let guess = |off: i64| Some((negatives, u32::MAX, p.clone(), &middle + &Int::Small(off)));
            targets.extend((-reach..=reach).map(|off| seen.number(guess(off))));
            ends.push(targets.len() as u32);
        }
        while let Some(Some((negatives, below, p, q))) = seen.states.get(accepts.len()).cloned() {
            self.grow(seen.states.len(), alphabet.letters, 200 + 60 * alphabet.letters)?;
            accepts.push(p.is_zero() && q.is_zero());
            let hopeful = (&p - &times_alpha(a, &q)).abs() <= Int::Small(reach);
            let rest = &(&q * &Int::Small(a.into())) - &p;
            for place in &digits {
                if let Some(here) = permitted(a, below, place).filter(|_| hopeful) {
                    targets.push(seen.number(Some((
                        negatives,
                        here,
                        q.clone(),
                        -&sum.add_place(&rest, negatives, place),
                    ))));
                }
                ends.push(targets.len() as u32);
            }
        }
        self.determinise(&Nfa { alphabet, ends, targets, accepts })
    }
}

/// `floor(n * α)`, where α = (a + sqrt(a² + 4)) / 2 is the ratio of the places.
fn times_alpha(a: u8, n: &Int) -> Int {
    let a = i64::from(a);
    let root = (&(n * n) * &Int::Small(a * a + 4)).isqrt().unwrap_or(Int::ZERO);
    let root = if n.is_negative() { &-&root - &Int::ONE } else { root };
    Binary::FloorDiv.total(&(&root + &(n * &Int::Small(a))), &Int::Small(2))
}

/// The inverse of a small `factor` modulo a number that is prime to it.
fn inverse(factor: &Int, modulus: &Int) -> Int {
    let mut candidate = Int::ONE;
    while !Binary::Mod.total(&candidate, factor).is_zero() {
        candidate = &candidate + modulus;
    }
    Binary::FloorDiv.total(&candidate, factor)
}
