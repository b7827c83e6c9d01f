//! A sequence given by its first terms and a step, and the loops that run it.

use mexlab_model::Value;
use mexlab_model::law::{Binary, Driver, Expr, Function, Law, Loop, Name};

use super::evidence::value_bits;
use super::phrase::{N, function, n, plus};
use super::sketch::law;
use super::terms::Terms;
use crate::draft::Draft;

#[derive(Clone, Debug)]
pub struct Stepper {
    /// The key of the first term.
    pub first: i64,
    /// As many terms as the step looks back.
    pub initial: Vec<Value>,
    /// The term at [`Stepper::key`], from those that are [`Stepper::back`].
    pub step: Expr,
}

impl Stepper {
    /// The one that starts with these rows of the table.
    pub fn at(terms: &Terms, rows: std::ops::Range<usize>, step: Expr) -> Stepper {
        Stepper { first: terms.keys[rows.start], initial: rows.map(|row| terms.plainest(row)).collect(), step }
    }

    pub fn initial_bits(&self) -> f64 {
        self.initial.iter().map(value_bits).sum()
    }

    pub fn key() -> Expr {
        Expr::var("k")
    }

    /// The term this many places before the one being computed.
    pub fn back(places: usize) -> Expr {
        Expr::Var(Stepper::name(places))
    }

    fn name(places: usize) -> Name {
        format!("x{places}").into()
    }

    /// The oldest term that a loop holds: the first, before any turn.
    pub fn current(&self) -> Expr {
        Stepper::back(self.initial.len())
    }

    /// A loop that moves on by one term while the condition holds. `key` is that of the next term to compute.
    pub fn run_while(&self, condition: Expr) -> Loop {
        let order = self.initial.len();
        let mut state = vec![("k".into(), Expr::int(self.first + order as i64))];
        state.extend(
            self.initial
                .iter()
                .enumerate()
                .map(|(i, x)| (Stepper::name(order - i), Expr::number(x).unwrap_or(0.into()))),
        );
        let shifted = (1..order).rev().map(Stepper::back);
        let step = [Stepper::key() + 1].into_iter().chain(shifted).chain([self.step.clone()]).collect();
        Loop { state, driver: Driver::While(condition), step }
    }

    /// The rule in words, for a sequence with this name and this letter for its index.
    pub fn describe(&self, name: &str, index: &str) -> String {
        let term =
            |places: usize| (Stepper::name(places), Expr::call(name, [plus(Expr::var(index), -(places as i64))]));
        let bindings: Vec<_> = (1..=self.initial.len()).map(term).chain([("k".into(), Expr::var(index))]).collect();
        let initial: Vec<String> = self.initial.iter().map(Value::to_string).collect();
        let step = self.step.clone().substitute(&bindings);
        format!("{step}, starting {} at {index} = {}", initial.join(", "), self.first)
    }

    /// The law that steps to term `n`. Before the first key it gives the first term.
    pub fn law(&self) -> Law {
        law(false, |draft| self.expr(draft))
    }

    /// The law that starts with the table's first term, and makes each later one of the term before.
    pub fn iterating(terms: &Terms, step: impl FnOnce(&mut Draft, Expr) -> Expr) -> Law {
        law(false, |draft| Stepper::at(terms, 0..1, step(draft, Stepper::back(1))).expr(draft))
    }

    fn expr(&self, draft: &mut Draft) -> Expr {
        let condition = Stepper::key().binary(Binary::Lt, plus(n(), self.initial.len() as i64));
        let term = function("term", &[N], self.describe("term", N), self.current());
        Expr::call(draft.helper(Function { repeat: Some(self.run_while(condition)), ..term }), [n()])
    }
}
