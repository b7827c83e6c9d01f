//! Totals of a list in which one item was replaced, from those of the list as it was.
//!
//! A law that tries every first move asks for them once for each item.

use mexlab_model::law::{Binary, Expr, Fold, Function, Law, Scope, Type, Unary};

use super::calls::write_out_calls;
use crate::export::plan::reaches;

pub fn update_totals(law: &mut Law) {
    let is_plain = |helper: &&Function| helper.repeat.is_none() && !reaches(law, helper, &helper.name);
    let helpers: Vec<Function> = law.helpers.iter().filter(is_plain).cloned().collect();
    write_out_calls(law, &helpers, |helper, arguments| {
        arguments.iter().chain([&helper.body]).any(|list| unsorted(list).as_replacement().is_some())
    });
    let old = law.clone();
    let scope = Scope::of(&old, &old.main);
    for expr in law.main.expressions_mut() {
        expr.rewrite(&mut |e| {
            if let Some(quicker) = updated(e, &scope) {
                *e = quicker;
            }
        });
    }
}

fn unsorted(list: &Expr) -> &Expr {
    if let Expr::Unary(Unary::Sorted, list) = list { list } else { list }
}

fn updated(total: &Expr, scope: &Scope) -> Option<Expr> {
    let edited = match total {
        Expr::Unary(Unary::Len, list) if let Expr::Unary(Unary::Distinct, list) = &**list => list,
        Expr::Unary(Unary::Len, list) | Expr::Fold(Fold::Sum | Fold::Xor, list) => list,
        _ => return None,
    };
    let [list, index, new] = unsorted(edited).as_replacement()?.map(Expr::clone);
    (scope.type_of(&list) == Type::integers()).then_some(())?;
    let old = list.clone().binary(Binary::Index, index % list.clone().unary(Unary::Len));
    let occurs = |item: &Expr, times: i64| list.clone().binary(Binary::Count, item.clone()).binary(Binary::Eq, times);
    Some(match total {
        Expr::Fold(Fold::Sum, _) => list.fold(Fold::Sum) - old + new,
        Expr::Fold(..) => list.fold(Fold::Xor) ^ old ^ new,
        Expr::Unary(_, inner) if matches!(**inner, Expr::Unary(Unary::Distinct, _)) => {
            let change = occurs(&new, 0).choose(1, 0) - occurs(&old, 1).choose(1, 0);
            list.unary(Unary::Distinct).unary(Unary::Len) + old.binary(Binary::Eq, new).choose(0, change)
        }
        _ => list.unary(Unary::Len),
    })
}
