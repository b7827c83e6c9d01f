//! Loops whose state is a list: a turn changes the list in place, and does not build it anew.

use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Law, Loop, Name, Scope, Source, Type, Unary};

use super::lookups::counted;
use crate::export::plan::{COUNT_BELOW, COUNT_UP_TO, RELAXED, SPLICE, fresh_name, function_mut, source_of, uses};

/// The arguments of [`SPLICE`] after the list.
type Edit = [Expr; 3];

/// Nothing may be moved or typed afterwards, as a splice has an effect and no known type.
pub fn edit_in_place(law: &mut Law, index: usize) {
    let function = function_mut(law, index).clone();
    let Some(Loop { state, driver, step }) = function.repeat.clone() else { return };
    let (scope, item) = (Scope::of(law, &function), fresh_name(law, "item"));
    let kind = |name: &Name| scope.type_of(&Expr::Var(name.clone()));
    let (mut plain, mut edited): (Vec<(_, Expr)>, Vec<_>) = Default::default();
    for ((name, first), own) in state.iter().zip(&step) {
        // In Python, a list that is kept under a second name would change with this one.
        let keeps_it = |((other, _), step): (&(Name, Expr), &Expr)| {
            let is_flat = edit(other, step).is_some() && kind(other).item() != kind(name);
            other != name && matches!(kind(other), Type::Seq(_)) && !is_flat && uses(step, name)
        };
        let is_alone = !state.iter().zip(&step).any(keeps_it)
            && !source_of(&driver).is_some_and(|source| source.sequences().iter().any(|seq| uses(seq, name)))
            // The steps run in order, so this one must not read a list that has changed by then.
            && !edited.iter().any(|((earlier, _), _)| uses(own, earlier));
        let searching = search_if_sorted(name, first, own).unwrap_or_else(|| own.clone());
        match edit(name, &searching).filter(|_| is_alone && matches!(kind(name), Type::Seq(_))) {
            Some([from, to, items]) => {
                let copy = Expr::Var(item.clone()).each(Source::Items(item.clone(), first.clone()), None);
                let first = if matches!(first, Expr::List(_) | Expr::Each { .. }) { first.clone() } else { copy };
                edited.push(((name.clone(), first), Expr::call(SPLICE, [Expr::Var(name.clone()), from, to, items])));
            }
            None => plain.push(((name.clone(), first.clone()), own.clone())),
        }
    }
    let (state, step) = plain.into_iter().chain(edited).unzip();
    function_mut(law, index).repeat = Some(Loop { state, driver, step });
}

/// The step as `list[:from] + items + list[to:]`, if it keeps the start of the list.
fn edit(name: &Name, step: &Expr) -> Option<Edit> {
    let list = Expr::Var(name.clone());
    let (length, nothing) = (|| list.clone().unary(Unary::Len), || list.clone().slice(None, Some(0.into()), 1));
    match step {
        Expr::If(test, yes, no) => {
            let stays = |step: &Expr| (*step == list).then(|| [length(), length(), nothing()]);
            let [a, b] = [yes, no].map(|step| stays(step).or_else(|| edit(name, step)));
            let (a, b) = (a?, b?);
            let either = |i: usize| {
                if a[i] == b[i] { a[i].clone() } else { (**test).clone().choose(a[i].clone(), b[i].clone()) }
            };
            Some([0, 1, 2].map(either))
        }
        Expr::Slice { of, start: None, stop: Some(stop), step: 1 } if **of == list => {
            Some([(**stop).clone(), length(), nothing()])
        }
        Expr::Binary(Binary::Concat, head, tail) => {
            let [from, to, items] = if **head == list { [length(), length(), nothing()] } else { edit(name, head)? };
            (to == length()).then_some(())?;
            Some(match &**tail {
                Expr::Slice { of, start: Some(start), stop: None, step: 1 } if **of == list => {
                    [from, (**start).clone(), items]
                }
                _ if items == nothing() => [from, to, (**tail).clone()],
                _ => [from, to, items.binary(Binary::Concat, (**tail).clone())],
            })
        }
        _ => None,
    }
}

/// A list that starts empty stays sorted if each turn puts an item at its rank. The rank is then a binary search.
fn search_if_sorted(name: &Name, first: &Expr, step: &Expr) -> Option<Expr> {
    let is_empty = match first {
        Expr::Slice { start: None, stop: Some(stop), step: 1, .. } => stop.as_i64() == Some(0),
        _ => *first == Expr::List(Vec::new()),
    };
    let (list, [rank, to, items]) = (Expr::Var(name.clone()), edit(name, step)?);
    let (Source::Items(x, seq), Expr::Binary(relation, left, new)) = counted(&rank)? else { return None };
    let search = [(Binary::Lt, COUNT_BELOW), (Binary::Le, COUNT_UP_TO)].into_iter().find(|pair| pair.0 == *relation)?.1;
    let is_rank = *seq == list && **left == Expr::Var(x.clone()) && !uses(new, x);
    let is_put = items == Expr::List(vec![(**new).clone()]) && (to == rank || to == rank.clone() + 1);
    let (found, mut step) = (Expr::call(search, [list, (**new).clone()]), step.clone());
    step.rewrite(&mut |e| {
        if *e == rank {
            *e = found.clone();
        }
    });
    (is_empty && is_rank && is_put).then_some(step)
}

/// Replaces Bellman and Ford's loop, which lowers each vertex by its neighbours until nothing changes, by Dijkstra's.
pub fn relax_in_order(function: &mut Function) -> Option<()> {
    use Binary::{Add, Concat, Index, Ne};
    let Loop { state, driver: Driver::While(condition), step } = function.repeat.as_ref()? else { return None };
    let own = step.iter().position(|step| matches!(step, Expr::Each { .. })).filter(|_| state.len() == 2)?;
    let ((best, first), (before, empty)) = (&state[own], &state[1 - own]);
    let var = |name: &Name| Expr::Var(name.clone());
    let Expr::Each { item, source, filter: None } = &step[own] else { return None };
    let (Source::Zip(x, near, values, graph), Expr::Fold(Fold::Min, choices)) = (&**source, &**item) else {
        return None;
    };
    let Expr::Binary(Concat, _, offers) = &**choices else { return None };
    let Expr::Each { item: offer, source: neighbours, .. } = &**offers else { return None };
    let (Source::Items(v, _), Expr::Binary(Add, _, cost)) = (&**neighbours, &**offer) else { return None };

    let offers = (var(best).binary(Index, var(v)) + (**cost).clone()).each(Source::Items(v.clone(), var(near)), None);
    let is_fixed = |e: &Expr| [best, before, x, near, v].iter().all(|name| !uses(e, name));
    let is_relaxation = **choices == Expr::List(vec![var(x)]).binary(Concat, offers)
        && [values, &step[1 - own], &function.body].iter().all(|e| **e == var(best))
        && [var(before).binary(Ne, var(best)), var(best).binary(Ne, var(before))].contains(condition)
        && *empty == first.clone().slice(None, Some(0.into()), 1)
        && is_fixed(graph)
        && is_fixed(cost);
    let relaxed = is_relaxation.then(|| Expr::call(RELAXED, [graph.clone(), first.clone(), (**cost).clone()]))?;
    (function.repeat, function.body) = (None, relaxed);
    Some(())
}
