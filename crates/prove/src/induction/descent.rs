//! Why play ends: measures that moves lower.

use mexlab_form::{Binary, Cond, Term, Unary, Var};

use super::Arena;
use crate::automata::Dfa;
use crate::work::Attempt;

/// Moves not yet known to be finitely many in any play, with the variables of one component.
type Edges = Vec<(Dfa, Vec<Var>)>;

impl Arena<'_> {
    /// The measures that are tried, likeliest first.
    pub(super) fn measures(&self) -> Vec<Term> {
        let parts: Vec<Term> = self.parts().iter().map(|&var| var.into()).collect();
        let total = |of: &dyn Fn(&Term) -> Term| parts.iter().fold(Term::from(0), |sum, part| &sum + of(part));
        let sum = total(&Term::clone);
        let mut measures = vec![sum.clone()];
        measures.extend(parts.iter().cloned());
        measures.extend(parts.iter().cloned().reduce(|a, b| a.binary(Binary::Max, b)));
        measures.extend(parts.iter().flat_map(|part| [&sum - part, &sum + part, -part]));
        measures.extend(parts.iter().flat_map(|a| parts.iter().map(move |b| a - b)));
        measures.extend([-&sum, total(&|part| part.unary(Unary::Abs))]);
        measures.extend(parts.iter().cloned().reduce(|a, b| a.binary(Binary::Min, b)));
        // A step up that must be followed by a longer one down.
        measures
            .extend(parts.iter().flat_map(|part| [0, 1].map(|odd| part + &(part + odd).binary(Binary::Mod, 2) * 2)));
        let mut different = Vec::new();
        for measure in measures {
            if measure.as_const().is_none() && !different.contains(&measure) {
                different.push(measure);
            }
        }
        different
    }

    /// That a component's measure is below the position's by at least `drop`.
    pub(super) fn falls(&self, measure: &Term, component: &[Var], drop: i64) -> Cond {
        let after = self.parts().iter().zip(component).map(|(&part, &var)| (part, var.into()));
        (measure - drop).at_least(measure.substitute(&after.collect::<Vec<_>>()))
    }

    /// Measures such that every component of every move lowers one, which is bounded below where it
    /// does, and raises none before it. If there are none, gives a position with a move that is left over.
    pub(super) fn descent(&mut self) -> Attempt<Result<Vec<Term>, String>> {
        let edges =
            self.moves.iter().flat_map(|moves| moves.components.iter().map(|c| ((*moves.may).clone(), c.clone())));
        let mut edges: Edges = edges.filter(|(set, _)| !set.is_empty()).collect();
        let (measures, mut chosen) = (self.measures(), Vec::new());
        'edges: while let Some((left_over, _)) = edges.first() {
            for measure in &measures {
                if let Some(level) = self.level_edges(&edges, measure)? {
                    chosen.push(measure.clone());
                    edges = level;
                    continue 'edges;
                }
            }
            let fresh = self.moves.iter().flat_map(|moves| moves.fresh.iter().copied());
            let sources = self.machine().exists_all(fresh, left_over.clone())?;
            return Ok(Err(self.example(&sources)?.unwrap_or_default()));
        }
        Ok(Ok(chosen))
    }

    /// The edges that keep the measure, if none raises it, some lower it, and it has a floor on those.
    fn level_edges(&mut self, edges: &Edges, measure: &Term) -> Attempt<Option<Edges>> {
        let (mut level, mut lowering) = (Vec::new(), Vec::new());
        for (set, component) in edges {
            let not_lower = self.logic.such_that(set, &!&self.falls(measure, component, 1))?;
            if !not_lower.is_empty() {
                if !self.logic.such_that(&not_lower, &!&self.falls(measure, component, 0))?.is_empty() {
                    return Ok(None);
                }
                level.push((not_lower.clone(), component.clone()));
            }
            lowering.push(self.machine().without(set, &not_lower)?);
        }
        lowering.retain(|set| !set.is_empty());
        for set in &lowering {
            if self.logic.bounds(measure).low.is_none() && self.logic.least(set, measure)?.is_none() {
                return Ok(None);
            }
        }
        Ok((!lowering.is_empty()).then_some(level))
    }
}
