//! The meaning of terms, conditions and families: the one definition that all else is tested against.

use mexlab_model::Int;

use crate::term::entry;
use crate::{Binary, Binder, Cond, CondNode, Node, Term, Unary, Var};

impl Unary {
    /// `None` if the result is too large to hold.
    pub fn apply(self, n: &Int) -> Option<Int> {
        Some(match self {
            Unary::Abs => n.abs(),
            Unary::Isqrt => n.isqrt().unwrap_or(Int::ZERO),
            Unary::BitLength => Int::Small(n.bit_length() as i64),
            Unary::BitCount => Int::Small(n.bit_count() as i64),
            Unary::PowerOfTwo if n.is_negative() => Int::ZERO,
            Unary::PowerOfTwo => Int::ONE.shift_left(n)?,
            Unary::LeastFibonacci => {
                let (mut low, mut high, mut rest) = (Int::ONE, Int::ONE, n.clone().max(Int::ZERO));
                while high <= rest {
                    (low, high) = (high.clone(), &low + &high);
                }
                while !rest.is_zero() && low != rest {
                    if low < rest {
                        rest = &rest - &low;
                    }
                    (low, high) = (&high - &low, low);
                }
                rest
            }
        })
    }
}

impl Binary {
    /// `None` if the result is too large to hold.
    pub fn apply(self, a: &Int, b: &Int) -> Option<Int> {
        Some(match self {
            Binary::Mul => a * b,
            Binary::FloorDiv => a.floor_div(b).unwrap_or(Int::ZERO),
            Binary::Mod => a.floor_mod(b).unwrap_or(Int::ZERO),
            Binary::Pow if b.is_negative() => Int::ZERO,
            Binary::Pow => a.pow(b)?,
            Binary::BitAnd => a & b,
            Binary::BitOr => a | b,
            Binary::BitXor => a ^ b,
            Binary::Min => a.min(b).clone(),
            Binary::Max => a.max(b).clone(),
            Binary::Gcd => a.gcd(b),
            Binary::Valuation => Int::Small(digits(a, b).take_while(Int::is_zero).count() as i64),
            Binary::DigitCount => Int::Small(digits(a, b).count() as i64),
            Binary::DigitSum => digits(a, b).fold(Int::ZERO, |sum, digit| &sum + &digit),
        })
    }

    /// For the operators other than `Pow`, which cannot fail.
    pub fn total(self, a: &Int, b: &Int) -> Int {
        self.apply(a, b).unwrap_or(Int::ZERO)
    }
}

/// The digits of the absolute value, lowest first; none for a base below 2.
fn digits(n: &Int, base: &Int) -> impl Iterator<Item = Int> {
    let rests = std::iter::successors((*base > Int::ONE).then(|| n.abs()), move |rest| rest.floor_div(base));
    rests.take_while(|rest| !rest.is_zero()).filter_map(move |rest| rest.floor_mod(base))
}

/// Gives the value of an applied function.
pub type Functions<'a> = &'a mut dyn FnMut(&str, Vec<Int>) -> Option<Int>;

/// Values of a few variables.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(Var, Int)>);

impl Values {
    /// Gives the first variables the parts of a position.
    pub fn of(position: impl IntoIterator<Item = impl Into<Int>>) -> Values {
        Values((0..).map(Var).zip(position.into_iter().map(Into::into)).collect())
    }

    pub fn set(&mut self, var: Var, value: impl Into<Int>) {
        match self.0.iter_mut().find(|(known, _)| *known == var) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((var, value.into())),
        }
    }

    /// `None` for a variable with no value, an applied function, or a result too large to hold.
    pub fn term(&self, term: &Term) -> Option<Int> {
        self.term_with(term, &mut |_, _| None)
    }

    pub fn cond(&self, cond: &Cond) -> Option<bool> {
        self.cond_with(cond, &mut |_, _| None)
    }

    pub fn term_with(&self, term: &Term, functions: Functions) -> Option<Int> {
        let mut value = |term: &Term| self.term_with(term, functions);
        match term.node() {
            Node::Const(n) => Some(n.clone()),
            Node::Var(var) => self.0.iter().find(|(known, _)| known == var).map(|(_, value)| value.clone()),
            Node::Sum(sum) => {
                let add = |total: Int, (atom, c): &(Term, Int)| Some(&total + &(&value(atom)? * c));
                sum.terms().iter().try_fold(sum.constant().clone(), add)
            }
            Node::Unary(op, a) => op.apply(&value(a)?),
            Node::Binary(op, a, b) => op.apply(&value(a)?, &value(b)?),
            Node::If(c, a, b) => self.term_with(if self.cond_with(c, functions)? { a } else { b }, functions),
            Node::Lookup(table, index) => Some(entry(table, &value(index)?)),
            Node::Apply(name, arguments) => {
                let arguments = arguments.iter().map(value).collect::<Option<_>>()?;
                functions(name, arguments)
            }
        }
    }

    pub fn cond_with(&self, cond: &Cond, functions: Functions) -> Option<bool> {
        match cond.node() {
            CondNode::Const(truth) => Some(*truth),
            CondNode::NotNegative(t) => Some(!self.term_with(t, functions)?.is_negative()),
            CondNode::Zero(t) => Some(self.term_with(t, functions)?.is_zero()),
            CondNode::NonZero(t) => Some(!self.term_with(t, functions)?.is_zero()),
            CondNode::All(parts) | CondNode::Any(parts) => {
                let neutral = Some(matches!(cond.node(), CondNode::All(_)));
                parts
                    .iter()
                    .map(|part| self.cond_with(part, functions))
                    .find(|truth| *truth != neutral)
                    .unwrap_or(neutral)
            }
        }
    }

    /// Calls `visit` with each choice of the bound variables that passes the guard, spending one of
    /// `turns` on each that is tried. `None` if they run out, or if a term or `visit` fails.
    pub fn each(
        &mut self,
        binders: &[Binder],
        guard: &Cond,
        turns: &mut u64,
        visit: &mut dyn FnMut(&Values) -> Option<()>,
    ) -> Option<()> {
        *turns = turns.checked_sub(1)?;
        let Some((binder, inner)) = binders.split_first() else {
            return if self.cond(guard)? { visit(self) } else { Some(()) };
        };
        let mut value = self.term(&binder.low)?;
        let high = match &binder.high {
            Some(high) => Some(self.term(high)?),
            None => None,
        };
        while high.as_ref().is_none_or(|high| value <= *high) {
            self.set(binder.var, value.clone());
            if !self.cond(&binder.proceeds)? {
                break;
            }
            self.each(inner, guard, turns, visit)?;
            value = &value + &Int::ONE;
        }
        Some(())
    }
}
