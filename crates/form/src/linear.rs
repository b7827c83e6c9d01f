//! The normal form of sums: a constant plus multiples of terms that are not themselves sums.

use mexlab_model::Int;

use crate::{Node, Term, Var};

/// The atoms are sorted and different, and no coefficient is 0, so equal sums have one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    terms: Vec<(Term, Int)>,
    constant: Int,
}

impl Linear {
    pub(crate) fn of(term: &Term) -> Linear {
        match term.node() {
            Node::Const(constant) => Linear { terms: Vec::new(), constant: constant.clone() },
            Node::Sum(sum) => sum.clone(),
            _ => Linear { terms: vec![(term.clone(), Int::ONE)], constant: Int::ZERO },
        }
    }

    /// Each atom with its coefficient. An atom is a variable or an operation such as `n // 2`.
    pub fn terms(&self) -> &[(Term, Int)] {
        &self.terms
    }

    pub fn constant(&self) -> &Int {
        &self.constant
    }

    /// The coefficient of the variable where it stands alone. It may also occur inside other atoms.
    pub fn coefficient(&self, var: Var) -> Int {
        self.terms.iter().find(|(atom, _)| atom.as_var() == Some(var)).map_or(Int::ZERO, |(_, c)| c.clone())
    }

    /// The coefficients of `vars` and the constant, if there is no other atom and all fit in 64 bits.
    pub fn over(&self, vars: &[Var]) -> Option<(Vec<i64>, i64)> {
        let mut coefficients = vec![0; vars.len()];
        for (atom, coefficient) in &self.terms {
            let var = atom.as_var()?;
            coefficients[vars.iter().position(|&v| v == var)?] = coefficient.to_i64()?;
        }
        Some((coefficients, self.constant.to_i64()?))
    }

    /// `self + factor * other`
    pub(crate) fn plus(mut self, other: &Linear, factor: &Int) -> Linear {
        if factor.is_zero() {
            return self;
        }
        self.constant = &self.constant + &(&other.constant * factor);
        for (atom, coefficient) in &other.terms {
            let added = coefficient * factor;
            match self.terms.binary_search_by(|(known, _)| known.cmp(atom)) {
                Ok(at) => {
                    self.terms[at].1 = &self.terms[at].1 + &added;
                    if self.terms[at].1.is_zero() {
                        self.terms.remove(at);
                    }
                }
                Err(at) => self.terms.insert(at, (atom.clone(), added)),
            }
        }
        self
    }

    /// The greatest common divisor of the coefficients; 0 for a constant.
    pub fn content(&self) -> Int {
        self.terms.iter().fold(Int::ZERO, |divisor, (_, c)| divisor.gcd(c))
    }

    /// Applies `change` to the constant and to every coefficient.
    pub fn map(&self, change: impl Fn(&Int) -> Int) -> Linear {
        let terms = self.terms.iter().map(|(atom, c)| (atom.clone(), change(c))).filter(|(_, c)| !c.is_zero());
        Linear { terms: terms.collect(), constant: change(&self.constant) }
    }

    pub fn term(self) -> Term {
        match self.terms.as_slice() {
            [] => Term::from(self.constant),
            [(atom, Int::Small(1))] if self.constant.is_zero() => atom.clone(),
            _ => Term::new(Node::Sum(self)),
        }
    }
}
