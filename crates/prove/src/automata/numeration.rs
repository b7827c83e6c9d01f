//! How integers are written as digits.

use std::fmt;

use mexlab_model::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numeration {
    Base(u8),
    /// The places are worth 1, a, a² + 1, ..., each `a` times the last plus the one before. Digits run
    /// up to `a`, which may stand only just above a 0. This is the Fibonacci base for `a = 1`.
    Ostrowski(u8),
}

impl Numeration {
    /// The number of different digits.
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base.into(),
            Numeration::Ostrowski(a) => usize::from(a) + 1,
        }
    }

    fn places(self) -> impl Iterator<Item = Int> {
        let (times, carried) = match self {
            Numeration::Base(base) => (Int::Small(base.into()), Int::ZERO),
            Numeration::Ostrowski(a) => (Int::Small(a.into()), Int::ONE),
        };
        let next = move |(before, last): &(Int, Int)| Some((last.clone(), &(last * &times) + &(before * &carried)));
        std::iter::successors(Some((Int::ZERO, Int::ONE)), next).map(|(_, place)| place)
    }

    /// The sign and then the digits, the last of which is not 0.
    pub fn word(self, n: &Int) -> Vec<u8> {
        let mut rest = if n.is_negative() { &-n - &Int::ONE } else { n.clone() };
        let places: Vec<Int> = self.places().take_while(|place| *place <= rest).collect();
        let mut word = vec![0; places.len() + 1];
        word[0] = n.is_negative().into();
        for (digit, place) in word[1..].iter_mut().zip(&places).rev() {
            while *place <= rest {
                rest = &rest - place;
                *digit += 1;
            }
        }
        word
    }

    pub fn value(self, negative: bool, digits: impl Iterator<Item = u8>) -> Int {
        let add = |sum: Int, (digit, place): (u8, Int)| &sum + &(&place * &Int::Small(digit.into()));
        let sum = digits.zip(self.places()).fold(Int::ZERO, add);
        if negative { &-&sum - &Int::ONE } else { sum }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::Ostrowski(1) => f.write_str("the Fibonacci base"),
            Numeration::Ostrowski(2) => f.write_str("the Pell base"),
            Numeration::Ostrowski(a) => {
                write!(f, "the Ostrowski base of ({a} + sqrt({})) / 2", u32::from(*a).pow(2) + 4)
            }
        }
    }
}
