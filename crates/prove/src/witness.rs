//! Finding a good move by a law, where there are too many moves to list.

use mexlab_form::{Binary, Binder, Cond, Family, Form, Layout, Term, Values, Var};
use mexlab_model::column::{SCORE, SG, WIN};
use mexlab_model::law::{Evaluator, Law};
use mexlab_model::{Budget, Int, Play, Value};

use crate::automata::Machine;
use crate::law;
use crate::logic::{Logic, numeration_for};
use crate::work::{Attempt, Stop, Work};

/// A gain, and the components that the move leaves.
pub type Move = (i64, Vec<Vec<i64>>);

/// How many turns at each end of a loop are tried before automata, and after them.
const NEAR: i64 = 300;
const FAR: i64 = 100_000;
/// How many of the automaton's answers are tried. The first is right unless the law is beyond it.
const MOST_WITNESSES: usize = 200;

/// A move from `position` that is worth `wanted` by the law: the xor over its components for `sg`,
/// `gain - score(next)` for `score`, and otherwise the law's value at the one position that it leaves.
pub fn find_move(form: &Form, law: &Law, position: &[i64], wanted: i64, budget: Budget) -> Option<Move> {
    let numbers: Vec<(Var, Term)> = (0..).map(Var).zip(position.iter().map(|&part| part.into())).collect();
    let families = form.moves.iter().filter(|family| law.target == SG || family.components.len() <= 1);
    let families: Vec<Family> = families.map(|family| family.substitute(&numbers)).collect();
    let mut search = Search { form, law, evaluator: law.evaluator(), wanted, work: &Work::new(budget) };
    (families.iter().find_map(|family| search.near_ends(family, NEAR)))
        .or_else(|| families.iter().find_map(|family| search.work.within(3, || search.by_automaton(family).ok())))
        .or_else(|| families.iter().find_map(|family| search.near_ends(family, FAR)))
}

struct Search<'a> {
    form: &'a Form,
    law: &'a Law,
    evaluator: Evaluator,
    wanted: i64,
    work: &'a Work,
}

impl Search<'_> {
    fn worth(&self, gain: &Term, values: Vec<Term>) -> Term {
        match (self.law.target.as_str(), &values[..]) {
            (SCORE, [next]) => gain - next,
            (WIN, []) => i64::from(self.form.play == Play::Misere).into(),
            _ => values.iter().fold(0.into(), |total, value| total.binary(Binary::BitXor, value)),
        }
    }

    /// The family's move at these values, if the law's own evaluator gives it the wanted worth.
    fn confirmed(&mut self, family: &Family, values: &Values) -> Option<Move> {
        let number = |term: &Term| values.term(term)?.to_i64();
        let components = family.components.iter().map(|parts| parts.iter().map(number).collect::<Option<Vec<i64>>>());
        let (gain, components) = (number(&family.gain)?, components.collect::<Option<Vec<_>>>()?);
        let value = |parts: &Vec<i64>| {
            self.evaluator.eval(&parts.iter().map(|&n| Value::from(n)).collect::<Vec<_>>())?.to_int()
        };
        let worths = components.iter().map(value).map(|value| value.map(Term::from)).collect::<Option<_>>()?;
        (self.worth(&gain.into(), worths).as_i64() == Some(self.wanted)).then_some((gain, components))
    }

    fn near_ends(&mut self, family: &Family, reach: i64) -> Option<Move> {
        let reach = if family.binders.len() > 1 { reach.isqrt() } else { reach };
        let clipped = |binder: &Binder, at_top: bool| match binder.range() {
            Some((low, high)) if at_top => Binder { low: low.binary(Binary::Max, high - reach), ..binder.clone() },
            _ => {
                let last = &binder.low + reach;
                Binder {
                    high: Some(binder.high.as_ref().map_or(last.clone(), |high| high.binary(Binary::Min, last))),
                    ..binder.clone()
                }
            }
        };
        let mut found = None;
        for ends in 0..1_usize << family.binders.len().min(4) {
            let binders: Vec<Binder> =
                family.binders.iter().zip(0..).map(|(b, at)| clipped(b, at < 4 && ends >> at & 1 == 1)).collect();
            Values::default().each(&binders, &family.guard, &mut (2 * FAR as u64), &mut |values| {
                self.work.spend(1_000).ok()?;
                found = self.confirmed(family, values);
                found.is_none().then_some(())
            });
            if found.is_some() {
                break;
            }
        }
        found
    }

    fn by_automaton(&mut self, family: &Family) -> Attempt<Move> {
        let parts: Vec<Var> = (0..self.form.parameters.len() as u32).map(Var).collect();
        let layout = Layout(self.form.parameters.iter().map(|name| (name.clone(), None)).collect());
        let (value, definitions) = law::lowered(self.law, &layout, Vec::new(), 0)?;
        let search = |test: &mut dyn FnMut(&Term) -> bool| {
            value.any(test) || family.any(test) || definitions.iter().any(|d| d.any(test))
        };
        let mut logic = Logic::new(Machine { numeration: numeration_for(search), work: self.work }, &[]);
        logic.define(&definitions);
        let bound = logic.bind(&family.binders, &|test| family.any(test));
        let family = family.substitute(&bound.renaming);
        let at =
            |position: &Vec<Term>| value.substitute(&parts.iter().copied().zip(position.clone()).collect::<Vec<_>>());
        let is_good = self.worth(&family.gain, family.components.iter().map(at).collect()).equals(self.wanted);
        let legal = logic.must(&Cond::all([bound.reached, family.guard.clone()]))?;
        let good = logic.such_that(&legal, &is_good)?;
        let values = |point: Vec<Int>| {
            let mut values = Values::default();
            bound.vars.iter().zip(point).for_each(|(&var, value)| values.set(var, value));
            values
        };
        let witnesses = logic.machine.members(&good, &logic.tracks(&bound.vars), MOST_WITNESSES)?.points;
        let found = witnesses.into_iter().find_map(|point| self.confirmed(&family, &values(point)));
        found.ok_or_else(|| Stop::Because("no move has that worth".into()))
    }
}
