//! A linear recurrence as people write it: a rule and its first terms, or a rational generating function.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::printed::joined;
use super::{Binary, Expr, Function, Name};
use crate::Value;

/// A generating function with more terms than this is of no help to a reader.
const MOST_SHOWN_TERMS: usize = 12;

/// A function of one integer that is nothing but a recurrence with constant numbers.
pub(super) struct Spelt<'a> {
    index: &'a Name,
    /// The index of the first term.
    first: i64,
    coefficients: Vec<BigRational>,
    initial: Vec<BigRational>,
}

fn constants(list: &Expr) -> Option<Vec<BigRational>> {
    let constant = |item: &Expr| match item {
        Expr::Int(n) => Some(n.to_big().into()),
        Expr::Binary(Binary::Div, a, b) if let (Expr::Int(a), Expr::Int(b)) = (&**a, &**b) => {
            Value::ratio(a, b)?.to_ratio()
        }
        _ => None,
    };
    match list {
        Expr::Table(items) => Some(items.iter().map(|n| n.to_big().into()).collect()),
        Expr::List(items) => items.iter().map(constant).collect(),
        _ => None,
    }
}

fn less(x: Expr, amount: i64) -> Expr {
    if amount == 0 { x } else { x + -amount }
}

/// The weighted sum, in which `None` stands for 1.
fn sum(parts: impl Iterator<Item = (BigRational, Option<Expr>)>) -> Expr {
    let term = |weight: BigRational, part: Option<Expr>| match (
        Expr::number(&weight.clone().into()).unwrap_or(0.into()),
        part,
    ) {
        (_, Some(part)) if weight.is_one() => part,
        (_, Some(part)) if (-weight).is_one() => -part,
        (number, part) => part.into_iter().fold(number, |number, part| number * part),
    };
    let mut parts = parts.filter(|(weight, _)| !weight.is_zero());
    let first = parts.next().map_or(Expr::int(0), |(weight, part)| term(weight, part));
    parts.fold(first, |so_far, (weight, part)| {
        so_far.binary(if weight.is_negative() { Binary::Sub } else { Binary::Add }, term(weight.abs(), part))
    })
}

impl Spelt<'_> {
    pub fn of(function: &Function) -> Option<Spelt<'_>> {
        let (Expr::Recurrence { coefficients, initial, index }, [(name, _)], [], None) =
            (&function.body, &function.parameters[..], &function.features[..], &function.repeat)
        else {
            return None;
        };
        let (variable, first) = match &**index {
            Expr::Binary(Binary::Sub, variable, amount) => (&**variable, amount.as_i64()?),
            Expr::Binary(Binary::Add, variable, amount) => (&**variable, amount.as_i64()?.checked_neg()?),
            variable => (variable, 0),
        };
        let (coefficients, initial) = (constants(coefficients)?, constants(initial)?);
        let is_plain =
            *variable == Expr::Var(name.clone()) && !initial.is_empty() && initial.len() == coefficients.len();
        (is_plain && first.unsigned_abs() < 1 << 60).then_some(Spelt { index: name, first, coefficients, initial })
    }

    /// The first terms in words, and the rule for the others. If 1 is a root, a constant may stand for one coefficient.
    pub fn rule(&self, name: &Name) -> (String, Expr) {
        let totals = self.coefficients.iter().scan(-BigRational::one(), |total, coefficient| {
            *total += coefficient;
            Some(total.clone())
        });
        let mut shorter: Vec<BigRational> = totals.collect();
        let used = |weights: &[BigRational]| weights.iter().filter(|weight| !weight.is_zero()).count();
        let has_root_one = shorter.pop().is_some_and(|total| total.is_zero());
        let is_shorter = has_root_one && (1..=used(&self.coefficients)).contains(&used(&shorter));
        let weights = if is_shorter { &shorter } else { &self.coefficients };
        let (initial, next) = self.initial.split_at(weights.len());
        let predicted: BigRational = weights.iter().zip(initial.iter().rev()).map(|(weight, term)| weight * term).sum();
        let constant = next.first().map(|next| (next - predicted, None));
        let earlier = (1..).map(|places| Some(Expr::call(name.clone(), [less(Expr::Var(self.index.clone()), places)])));
        let words = format!("{} at {} = {}", joined(initial), self.index, self.first);
        (words, sum(weights.iter().cloned().zip(earlier).chain(constant)))
    }

    /// `x^n in ...`
    pub fn generating_function(&self) -> Option<String> {
        let below: Vec<BigRational> = [One::one()].into_iter().chain(self.coefficients.iter().map(|c| -c)).collect();
        let product = |power: usize| self.initial[..=power].iter().rev().zip(&below).map(|(a, b)| a * b).sum();
        let above: Vec<BigRational> = (0..self.initial.len()).map(product).collect();
        (above.iter().chain(&below).filter(|c| !c.is_zero()).count() <= MOST_SHOWN_TERMS).then_some(())?;
        let x = || Expr::var(if **self.index == *"x" { "z" } else { "x" });
        let power =
            |exponent: i64| (exponent > 0).then(|| if exponent == 1 { x() } else { x().binary(Binary::Pow, exponent) });
        let polynomial = |coefficients: Vec<BigRational>| sum(coefficients.into_iter().zip((0..).map(power)));
        let place = x().binary(Binary::Pow, less(Expr::Var(self.index.clone()), self.first));
        Some(format!("{place} in {}", polynomial(above).binary(Binary::Div, polynomial(below))))
    }
}
