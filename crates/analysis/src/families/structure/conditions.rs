//! Yes-or-no questions about features, with one kept for each way to split the sample.

use mexlab_model::law::Binary::{Eq, Ge, Gt, Lt};
use mexlab_model::law::{Expr, Type};
use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::column::{a, b};
use super::sample::Rows;
use crate::simplify::negate;
use crate::work::Work;

struct Question {
    cost: u32,
    /// Of the features `a` and perhaps `b`.
    formula: Expr,
    kind: Type,
    of_two: bool,
}

fn questions(alphabet: &[char]) -> Vec<Question> {
    let numbers = [
        (0, a().binary(Eq, 0)),
        (0, a().binary(Gt, 0)),
        (0, (a() % 2).binary(Eq, 1)),
        (1, a().binary(Lt, 0)),
        (1, a().binary(Gt, 1)),
        (1, a().binary(Eq, 1)),
        (2, a().binary(Gt, 2)),
        (2, (a() % 3).binary(Eq, 0)),
        (2, (a() % 4).binary(Lt, 2)),
        (3, a().binary(Eq, 2)),
        (3, a().binary(Lt, -1)),
        (3, (a() % 3).binary(Eq, 1)),
        (3, (a() % 3).binary(Eq, 2)),
        (3, ((a() + 1) % 4).binary(Lt, 2)),
        (3, (a() % 4).binary(Eq, 0)),
        (3, (a() % 4).binary(Eq, 1)),
        (3, (a() % 4).binary(Eq, 2)),
        (3, (a() % 4).binary(Eq, 3)),
        (4, a().binary(Gt, 3)),
        (0, a().binary(Eq, b())),
        (0, a().binary(Gt, b())),
        (0, a().binary(Ge, b())),
        (2, (Expr::int(2) * a()).binary(Gt, b())),
        (2, (Expr::int(2) * b()).binary(Gt, a())),
        (2, (Expr::int(2) * a()).binary(Ge, b())),
        (2, (Expr::int(2) * b()).binary(Ge, a())),
        (2, a().binary(Gt, b() + 1)),
        (2, b().binary(Gt, a() + 1)),
        (3, (a() % b()).binary(Eq, 0)),
        (3, (b() % a()).binary(Eq, 0)),
    ];
    let symbols = alphabet.iter().map(|&symbol| (0, a().binary(Eq, Expr::Char(symbol))));
    let typed = (numbers.into_iter().map(|question| (question, Type::Int)))
        .chain(symbols.chain([(0, a().binary(Eq, b()))]).map(|question| (question, Type::Char)))
        .chain([((0, a()), Type::Bool)]);
    typed
        .map(|((cost, formula), kind)| Question { cost, of_two: formula.any(&mut |e| *e == b()), formula, kind })
        .collect()
}

#[derive(Clone, Copy)]
struct Asked {
    question: u16,
    cost: u16,
    features: [u32; 2],
}

/// A condition, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    pub index: usize,
    pub holds: bool,
}

impl std::ops::Not for Literal {
    type Output = Literal;
    fn not(self) -> Literal {
        Literal { holds: !self.holds, ..self }
    }
}

pub struct Conditions {
    questions: Vec<Question>,
    everything: Rows,
    /// Where each condition holds, cheapest first.
    pub rows: Vec<Rows>,
    asked: Vec<Asked>,
    seen: FxHashSet<u64>,
    level: u32,
}

impl Conditions {
    pub fn new(everything: Rows, alphabet: &[char]) -> Conditions {
        let seen = FxHashSet::from_iter([everything.side_key(everything)]);
        Conditions { questions: questions(alphabet), everything, rows: Vec::new(), asked: Vec::new(), seen, level: 0 }
    }

    /// Catches up with the bank's level.
    pub fn grow(&mut self, bank: &Bank, work: &mut Work) {
        while self.level < bank.level {
            self.level += 1;
            for (index, question) in self.questions.iter().enumerate() {
                let Some(cost) = self.level.checked_sub(question.cost) else { continue };
                let operands = match question.of_two {
                    true => bank.pairs_costing(cost),
                    false => bank.costing(cost).map(|only| (only, only)).collect(),
                };
                for (first, second) in operands {
                    if bank.features[first].kind != question.kind || bank.features[second].kind != question.kind {
                        continue;
                    }
                    if !work.spend(600) {
                        return;
                    }
                    let Some(values) = bank.apply(&question.formula, first, second) else { continue };
                    let rows = Rows::nonzero(&values);
                    if self.seen.insert(rows.side_key(self.everything)) {
                        self.rows.push(rows);
                        let (question, cost) = (index as u16, self.level as u16);
                        self.asked.push(Asked { question, cost, features: [first as u32, second as u32] });
                    }
                }
            }
        }
    }

    pub fn rows_of(&self, literal: Literal) -> Rows {
        if literal.holds { self.rows[literal.index] } else { !self.rows[literal.index] & self.everything }
    }

    pub fn features(&self, literal: Literal) -> [usize; 2] {
        self.asked[literal.index].features.map(|feature| feature as usize)
    }

    /// What the condition adds to a law that already has the features in `used`.
    #[inline]
    pub fn cost(&self, index: usize, used: &[usize], bank: &Bank) -> u32 {
        let Asked { cost, features: [first, second], question } = self.asked[index];
        let saved =
            |feature: u32| if used.contains(&(feature as usize)) { bank.features[feature as usize].cost } else { 0 };
        let saved = saved(first) + if first == second { 0 } else { saved(second) };
        if saved == 0 {
            return u32::from(cost) + 1;
        }
        u32::from(cost).saturating_sub(saved).max(self.questions[question as usize].cost) + 1
    }

    pub fn expr(&self, literal: Literal, bank: &Bank) -> Expr {
        let [first, second] = self.features(literal);
        let expr = bank.instance(&self.questions[self.asked[literal.index].question as usize].formula, first, second);
        let is_zero = self.questions[self.asked[literal.index].question as usize].formula == a().binary(Eq, 0);
        match literal.holds {
            true => expr,
            false if is_zero && bank.features[first].is_count => bank.features[first].expr().binary(Gt, 0),
            false => negate(expr),
        }
    }
}
