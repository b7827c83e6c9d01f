//! The search for an expression, or a list of cases, over given columns of integers.

use std::sync::Arc;

use mexlab_model::law::Expr;

use crate::problem::Variable;
use crate::work::Work;

/// An expression with its value on every row.
#[derive(Clone, Debug)]
pub struct Term {
    pub expr: Expr,
    /// Booleans are 0 and 1.
    pub values: Arc<[i64]>,
    pub boolean: bool,
    /// Its description length: for a named feature, that of its definition. Cheap terms are combined first.
    pub bits: f64,
}

/// Formulas over `terms` that equal `target` on every row, shortest first.
///
/// It tries arithmetic on the terms with solved constants, and lists of cases whose conditions compare
/// such arithmetic. It samples the rows itself. A dozen terms are searched deeply, a few hundred shallowly.
pub fn search(_terms: &[Term], _target: &Variable, _work: &mut Work) -> Vec<Expr> {
    Vec::new()
}
