//! A claim or a law at any position, and the value that it gives there.

use std::borrow::Cow;

use mexlab_form::open::{Context, Part};
use mexlab_form::{Call, Cond, CondNode, Derived, Term, Var};
use mexlab_lang::{Claim, Program};
use mexlab_model::column::{DRAW, SCORE, SG, WIN};
use mexlab_model::law::{LAW, Law};
use mexlab_model::{Limits, Play, RESULT_COLUMNS};

use super::board::{Board, unread};
use crate::work::{Attempt, Stop};

#[derive(Clone)]
pub(crate) struct Asserted<'a> {
    claim: Cow<'a, Claim>,
    filter: Option<&'a Claim>,
    derived: Derived<'a>,
    /// What the argument calls it, such as "the claim".
    pub name: String,
}

/// What the induction is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Outcome,
    Grundy,
    Score,
}

/// An assertion at one position. Each result column there is a variable.
pub(super) struct Reading {
    pub holds: Cond,
    pub fails: Cond,
    pub calls: Vec<Call>,
    pub folds: Vec<(String, Term)>,
    results: [Var; RESULT_COLUMNS.len()],
}

impl<'a> Asserted<'a> {
    pub fn claim(claim: &'a Claim, filter: Option<&'a Claim>, derived: Derived<'a>) -> Asserted<'a> {
        Asserted { claim: Cow::Borrowed(claim), filter, derived, name: "the claim".into() }
    }

    /// That the law's own Python gives its column.
    pub fn law(law: &Law, derived: Derived<'a>, name: String) -> Attempt<Asserted<'a>> {
        let mut columns: Vec<&str> = law.main.parameters.iter().map(|(name, _)| &**name).collect();
        let (parameters, target) = (columns.join(", "), &law.target);
        let text = format!(
            "{}\n\ndef claim({parameters}, {target}):\n    return {target} == {LAW}({parameters})\n",
            law.python()
        );
        columns.push(target);
        match Program::default().claim_file("law", &text, &columns, &[], &Limits::default()) {
            Ok(claim) if law.modulus.is_none() => {
                Ok(Asserted { claim: Cow::Owned(claim), filter: None, derived, name })
            }
            _ => Stop::because(format!("{name} cannot be read as arithmetic")),
        }
    }

    /// It may be true without its filter, and it then says more for the induction to lean on.
    pub fn unfiltered(&self) -> Asserted<'a> {
        Asserted { filter: None, ..self.clone() }
    }

    pub(super) fn read(&self, context: &Context, names: &[String], position: &[Part]) -> Attempt<Reading> {
        let results = RESULT_COLUMNS.map(|_| context.symbols.fresh());
        let cell = |name: &str| {
            let result = || Some(Part::Number(results[RESULT_COLUMNS.iter().position(|own| *own == name)?].into()));
            names.iter().position(|own| own == name).map(|at| position[at].clone()).or_else(result)
        };
        let read = |claim| context.expression(claim, self.derived, &cell).map_err(unread(&self.name));
        let own = read(&self.claim)?;
        let mut reading =
            Reading { holds: own.value.differs(0), fails: own.fails, calls: own.calls, folds: own.folds, results };
        if let Some(filter) = self.filter.map(read).transpose()? {
            let passes = filter.value.differs(0);
            (reading.holds, reading.fails) =
                (passes.implies(&reading.holds), &filter.fails | &(&passes & &reading.fails));
            reading.calls.extend(filter.calls);
        }
        Ok(reading)
    }
}

/// The result columns that follow from a value of this kind.
pub(super) fn columns(kind: Kind, value: &Term) -> Vec<(&'static str, Term)> {
    let own = match kind {
        Kind::Outcome => None,
        Kind::Grundy => Some((SG, value.clone())),
        Kind::Score => Some((SCORE, value.clone())),
    };
    let is_draw = if kind == Kind::Grundy { false.into() } else { value.equals(0) };
    own.into_iter().chain([(WIN, value.above(0).indicator()), (DRAW, is_draw.indicator())]).collect()
}

impl Reading {
    pub fn result(&self, column: &str) -> Var {
        self.results[RESULT_COLUMNS.iter().position(|own| *own == column).expect("it is a result column")]
    }

    pub fn reads(&self, column: &str) -> bool {
        self.holds.mentions(self.result(column)) || self.fails.mentions(self.result(column))
    }

    /// That it is true and does not raise, if the position has this value. An outcome leaves `sg` at `winning_sg` for a win.
    pub fn allows(&self, kind: Kind, value: &Term, winning_sg: &Term) -> Cond {
        let mut known = columns(kind, value);
        known.extend((kind == Kind::Outcome).then(|| (SG, value.above(0).choose(winning_sg, 0))));
        let known: Vec<(Var, Term)> = known.into_iter().map(|(column, term)| (self.result(column), term)).collect();
        (&self.holds & &!&self.fails).substitute(&known)
    }

    /// What the column is compared with for equality.
    fn equated(&self, column: &str) -> Vec<Term> {
        let mut found = Vec::new();
        self.holds.each_comparison(&mut |test| {
            if let CondNode::Zero(sum) | CondNode::NonZero(sum) = test.node()
                && let Some((sign @ (1 | -1), rest)) = sum.line_in(self.result(column))
            {
                found.extend(Some(&rest * -sign).filter(|value| !found.contains(value)));
            }
        });
        found.retain(|value| self.results.iter().all(|&var| !value.mentions(var)));
        found
    }

    pub fn kind(&self, board: &Board) -> Attempt<Kind> {
        let moves = &board.moves;
        let has_grundy = moves.play == Play::Normal && moves.ending.is_none();
        let most = if moves.play == Play::Scoring || moves.ending.is_some() { 1..=1 } else { 0..=1 };
        let splits = moves.families.iter().any(|family| !most.contains(&family.components.len()));
        match moves.play {
            _ if has_grundy && self.equated(SG).iter().any(|value| value.as_i64() != Some(0)) => Ok(Kind::Grundy),
            _ if splits && has_grundy => Stop::because("moves split the game, so the induction needs a law for sg"),
            _ if splits => Stop::because("moves split the game, and sums have a theory only under normal play"),
            Play::Scoring => Ok(Kind::Score),
            _ => Ok(Kind::Outcome),
        }
    }

    /// A value, and when the assertion allows it. An outcome is the best that it allows.
    pub fn value(&self, kind: Kind, may_draw: bool) -> (Term, Cond) {
        let allows = |value: &Term| self.allows(kind, value, &1.into());
        let (mut values, last) = match kind {
            Kind::Outcome => {
                ([1, 0].into_iter().filter(|&n| n == 1 || may_draw).map(Term::from).collect(), Term::from(-1))
            }
            _ => {
                let mut values = self.equated(if kind == Kind::Grundy { SG } else { SCORE });
                let last = values.pop().unwrap_or(0.into());
                (values, last)
            }
        };
        let value = values.iter().rev().fold(last.clone(), |other, value| {
            // Where it may raise, the value does not matter.
            Reading {
                fails: false.into(),
                calls: Vec::new(),
                folds: Vec::new(),
                holds: self.holds.clone(),
                results: self.results,
            }
            .allows(kind, value, &1.into())
            .choose(value, other)
        });
        values.push(last);
        let is_allowed = match kind {
            // Any outcome is a function of the position, allowed or not.
            Kind::Outcome if self.results.iter().all(|&var| !self.fails.mentions(var)) => !&self.fails,
            Kind::Outcome => Cond::any_of(values.iter().map(allows)),
            _ => allows(&value),
        };
        (value, is_allowed)
    }
}
