//! Rewriting a law so that it is linear or n log n on a long sequence, with the same values.
//!
//! What a loop would compute on each turn is computed once before it, and what it would search for is looked up in
//! a sorted copy.

mod calls;
mod edits;
mod hoist;
mod lookups;
mod loops;
mod pairs;

use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Law, Scope, Type, Unary};

use super::plan::{
    COUNT_BELOW, COUNT_UP_TO, INVERSIONS, RUNNING_MAXIMA, declared, fresh_name, function_mut, reaches, source_of, uses,
};
pub use calls::origins;
pub use loops::edit_in_place;

/// Nothing may call the law's main function.
pub fn improve(law: &mut Law) {
    edits::update_totals(law);
    calls::inline_callers_of_recursions(law);
    for index in (0..law.helpers.len()).chain([usize::MAX]) {
        separate_ending(law, index);
    }
    for index in 0..=law.helpers.len() {
        hoist::within(law, index, None);
    }
    calls::share_between_calls(law);
    for helper in law.helpers.iter_mut().chain([&mut law.main]) {
        loops::relax_in_order(helper);
    }
}

/// The type of an expression that may hold intrinsics.
fn is_sequence(expr: &Expr, scope: &Scope) -> bool {
    matches!(scope.type_of(expr), Type::Seq(_)) || matches!(expr, Expr::Call(name, _) if **name == *RUNNING_MAXIMA)
}

/// Makes the body after a loop a function of its own, if it loops again over what the loop left. Only features come
/// before a loop, so that is the one place for what the body could compute once.
fn separate_ending(law: &mut Law, index: usize) {
    let function = function_mut(law, index).clone();
    let Some(repeat) = &function.repeat else { return };
    let reads_state = |e: &Expr| is_costly(e) && repeat.state.iter().any(|(name, _)| uses(e, name));
    let mut repeats_work = |e: &Expr| match e {
        Expr::Each { item, filter, .. } => filter.iter().chain([item]).any(|part| part.any(&mut { reads_state })),
        _ => false,
    };
    if !function.body.any(&mut repeats_work)
        || source_of(&repeat.driver).is_some_and(|source| {
            // The scope would give the type of the loop's own variable.
            source.names().into_iter().any(|name| uses(&function.body, name))
        })
    {
        return;
    }
    let mut names = declared(&function);
    names.retain(|name| uses(&function.body, name));
    names.sort();
    names.dedup();
    let scope = Scope::of(law, &function);
    let parameters = names.iter().map(|&name| (name.clone(), scope.type_of(&Expr::Var(name.clone())))).collect();
    let ending = Function::new(fresh_name(law, "result"), parameters, function.returns.clone(), function.body.clone());
    let arguments = Vec::from_iter(names.into_iter().map(|name| Expr::Var(name.clone())));
    function_mut(law, index).body = Expr::call(ending.name.clone(), arguments);
    law.helpers.push(ending);
}

/// Whether the outermost operator can take time that grows with the position.
fn is_costly(expr: &Expr) -> bool {
    use {Binary as B, Unary as U};
    let is_short = |e: &Expr| matches!(e, Expr::List(_) | Expr::Binary(B::Range, ..));
    match expr {
        Expr::Unary(op, _) => {
            matches!(op, U::Sorted | U::Distinct | U::Runs | U::PrefixSums | U::IsPrime | U::PrimeFactors)
        }
        Expr::Binary(B::In, _, seq) | Expr::Binary(B::Count | B::Find, seq, _) | Expr::Fold(_, seq) => !is_short(seq),
        Expr::Binary(op, ..) => *op == B::Concat,
        Expr::Slice { .. } | Expr::Each { .. } | Expr::Call(..) => true,
        _ => false,
    }
}

/// Whether it has a value at every position, in a time that the lengths of sequences bound.
/// Only then may it be computed where the law would have skipped it.
fn is_total(expr: &Expr, law: &Law) -> bool {
    use {Binary as B, Unary as U};
    let at_least = |e: &Expr, least: i64| e.as_i64().is_some_and(|n| n >= least);
    let here = match expr {
        Expr::If(test, item, _) if lookups::is_safe_index(test, item) => {
            return item.children().into_iter().all(|part| is_total(part, law));
        }
        Expr::Unary(op, _) => {
            matches!(op, U::Neg | U::Not | U::Abs | U::BitLength | U::BitCount | U::Zeckendorf | U::Ord | U::Len)
                || matches!(op, U::Sorted | U::Distinct | U::Runs | U::PrefixSums)
        }
        Expr::Binary(B::FloorDiv | B::Mod, _, by) => at_least(by, 1),
        Expr::Binary(B::Shr, _, by) => at_least(by, 0),
        Expr::Binary(B::Valuation | B::Digits, _, base) => at_least(base, 2),
        Expr::Binary(B::Range, from, to) => is_length(from) && is_length(to),
        Expr::Binary(op, ..) => {
            matches!(op, B::Add | B::Sub | B::Mul | B::BitAnd | B::BitOr | B::BitXor | B::Min | B::Max | B::Gcd)
                || matches!(op, B::Eq | B::Ne | B::Lt | B::Le | B::Gt | B::Ge | B::And | B::Or)
                || matches!(op, B::In | B::Concat | B::Count | B::Find)
        }
        Expr::Fold(fold, _) => *fold != Fold::Product,
        Expr::Call(name, _) => match law.function(name) {
            None => [COUNT_BELOW, COUNT_UP_TO, INVERSIONS, RUNNING_MAXIMA].contains(&&**name),
            Some(function) => {
                !function.repeat.as_ref().is_some_and(|repeat| matches!(repeat.driver, Driver::While(_)))
                    && !reaches(law, function, name)
                    && function.expressions().into_iter().all(|part| is_total(part, law))
            }
        },
        _ => true,
    };
    here && expr.children().into_iter().all(|child| is_total(child, law))
}

/// Whether it is made of constants and lengths.
fn is_length(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Binary::Add | Binary::Sub | Binary::FloorDiv, a, b) => is_length(a) && is_length(b),
        _ => matches!(expr, Expr::Int(_) | Expr::Unary(Unary::Len, _)),
    }
}
