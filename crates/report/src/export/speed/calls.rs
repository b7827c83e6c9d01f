//! Work that each call of a helper would repeat, done once in the main function and passed down.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_model::law::{Driver, Expr, Feature, Function, Law, Name, Scope, Source, Type};

use super::{hoist, is_costly, is_total};
use crate::export::plan::{binds, declared, fresh_name, reaches, renamed, uses};

/// For each helper and each of its parameters: the name in the main function that every call passes for it.
pub type Origins = BTreeMap<Name, Vec<Option<Name>>>;

pub fn origins(law: &Law) -> Origins {
    let mut found = Origins::new();
    loop {
        let before = found.clone();
        for caller in law.functions() {
            let own = before.get(&caller.name);
            if own.is_none() && caller.name != law.main.name {
                continue;
            }
            let origin = |argument: &Expr| {
                let Expr::Var(name) = argument else { return None };
                let place = fixed_place(caller, name)?;
                own.map_or(Some(name.clone()), |own| own.get(place)?.clone())
            };
            for (name, arguments) in calls(caller) {
                let passed: Vec<_> = arguments.iter().map(origin).collect();
                let known = found.entry(name.clone()).or_insert_with(|| passed.clone());
                known
                    .iter_mut()
                    .zip(passed)
                    .filter(|(known, new)| **known != *new)
                    .for_each(|(known, _)| *known = None);
            }
        }
        if found == before {
            break;
        }
    }
    for helper in &law.helpers {
        found.entry(helper.name.clone()).or_default().resize(helper.parameters.len(), None);
    }
    found
}

/// The place of a name among the parameters and features, if it means that one value everywhere in the function.
fn fixed_place(function: &Function, name: &Name) -> Option<usize> {
    let names = declared(function);
    let is_rebound = names.iter().filter(|&&other| other == name).count() > 1
        || function.expressions().into_iter().any(|expr| binds(expr, name));
    let place = names.iter().position(|&other| other == name)?;
    (!is_rebound && place < function.parameters.len() + function.features.len()).then_some(place)
}

fn calls(function: &Function) -> Vec<(&Name, &[Expr])> {
    let (mut open, mut found) = (function.expressions(), Vec::new());
    while let Some(expr) = open.pop() {
        found.extend(if let Expr::Call(name, arguments) = expr { Some((name, &arguments[..])) } else { None });
        open.extend(expr.children());
    }
    found
}

/// Whether one position can lead to many calls of the helper.
fn is_repeated(law: &Law, helper: &Function) -> bool {
    let mut leads_there = |e: &Expr| {
        let Expr::Call(name, _) = e else { return false };
        *name == helper.name || law.function(name).is_some_and(|callee| reaches(law, callee, &helper.name))
    };
    law.functions().any(|function| {
        let (mut open, mut turns) = (function.expressions(), Vec::new());
        while let Some(expr) = open.pop() {
            if let Expr::Each { item, filter, .. } = expr {
                turns.extend(filter.iter().chain([item]).map(|part| &**part));
            }
            open.extend(expr.children());
        }
        if let Some(repeat) = &function.repeat {
            turns.extend(&repeat.step);
            turns.extend(if let Driver::While(condition) = &repeat.driver { Some(condition) } else { None });
        }
        if reaches(law, function, &function.name) {
            turns = function.expressions();
        }
        turns.into_iter().any(|turn| turn.any(&mut leads_there))
    })
}

/// Writes out the main function's calls of helpers that hand a sequence on to a recursion. Each such sequence then
/// has a name in the main function, and the recursion can remember its results without it.
pub fn inline_callers_of_recursions(law: &mut Law) {
    let is_recursive = |function: &Function| reaches(law, function, &function.name);
    let takes_sequence =
        |function: &&Function| function.parameters.iter().any(|(_, kind)| matches!(kind, Type::Seq(_)));
    let recursions: Vec<&Function> =
        law.helpers.iter().filter(takes_sequence).filter(|helper| is_recursive(helper)).collect();
    let leads_there = |helper: &&Function| recursions.iter().any(|recursion| reaches(law, helper, &recursion.name));
    let callers = law.helpers.iter().filter(|helper| helper.repeat.is_none() && !is_recursive(helper));
    let callers: Vec<Function> = callers.filter(leads_there).cloned().collect();
    write_out_calls(law, &callers, |_, _| true);
}

/// Writes out those calls of these helpers, in the main function, whose helper and arguments pass the test.
pub fn write_out_calls(law: &mut Law, helpers: &[Function], test: impl Fn(&Function, &[Expr]) -> bool) {
    // Each round goes one call deeper.
    for _ in 0..helpers.len() {
        let mut names = law.clone();
        for expr in law.main.expressions_mut() {
            expr.rewrite(&mut |e| {
                if let Expr::Call(name, arguments) = e
                    && let Some(helper) = helpers.iter().find(|helper| helper.name == *name && test(helper, arguments))
                {
                    *e = written_out(helper, arguments, &mut names);
                }
            });
        }
    }
}

/// The value of a call. What it binds gets names that `names` does not have, and that it then has.
fn written_out(helper: &Function, arguments: &[Expr], names: &mut Law) -> Expr {
    let mut apart = |expr: &Expr| {
        let mut expr = expr.clone();
        expr.rewrite(&mut |e| {
            let Expr::Each { item, source, filter } = e else { return };
            let bound = match &mut **source {
                Source::Items(x, _) => vec![x],
                Source::Enumerate(x, y, _) | Source::Zip(x, y, ..) | Source::Pairs(x, y, _) => vec![y, x],
            };
            for name in bound {
                let new = fresh_name(names, name);
                names.main.parameters.push((new.clone(), Type::Int));
                let change = [(std::mem::replace(name, new.clone()), Expr::Var(new))];
                filter.iter_mut().chain([&mut *item]).for_each(|part| **part = (**part).clone().substitute(&change));
            }
        });
        expr
    };
    let parameters = helper.parameters.iter().map(|(name, _)| name.clone());
    let mut values: Vec<(Name, Expr)> = parameters.zip(arguments.iter().cloned()).collect();
    for feature in &helper.features {
        values.insert(0, (feature.name.clone(), apart(&feature.value).substitute(&values)));
    }
    apart(&helper.body).substitute(&values)
}

pub fn share_between_calls(law: &mut Law) {
    let mut done = BTreeSet::new();
    // What one helper gains can fix a parameter of another.
    loop {
        let all = origins(law);
        let is_ready = |helper: &Function| {
            let mut parameters = helper.parameters.iter().zip(&all[&helper.name]);
            !done.contains(&helper.name)
                && parameters.any(|((_, kind), origin)| matches!(kind, Type::Seq(_)) && origin.is_some())
                && is_repeated(law, helper)
        };
        let Some(index) = law.helpers.iter().position(is_ready) else { return };
        done.insert(law.helpers[index].name.clone());
        let fixed: Vec<Name> = fixed_parameters(law, index).into_iter().map(|(name, _)| name).collect();
        hoist::within(law, index, Some(&fixed));
        while lift_feature(law, index).is_some() {}
    }
}

/// The parameters of a helper that never change, each with its name in the main function.
fn fixed_parameters(law: &Law, index: usize) -> Vec<(Name, Name)> {
    let helper = &law.helpers[index];
    let pairs = helper.parameters.iter().zip(origins(law).remove(&helper.name).unwrap_or_default());
    let pairs = pairs.filter_map(|((name, _), origin)| Some((name.clone(), origin?)));
    pairs.filter(|(name, _)| fixed_place(helper, name).is_some()).collect()
}

/// Moves one feature that is the same in every call to the main function, and passes it to all who lead here.
fn lift_feature(law: &mut Law, index: usize) -> Option<()> {
    let (helper, fixed) = (law.helpers[index].clone(), fixed_parameters(law, index));
    let is_fixed = |name: &Name| fixed.iter().any(|(own, _)| own == name);
    let (place, value) = helper.features.iter().enumerate().find_map(|(place, Feature { name, value, .. })| {
        let is_shared = declared(&helper).into_iter().all(|name| is_fixed(name) || !uses(value, name));
        let is_movable = is_shared && fixed_place(&helper, name).is_some() && is_total(value, law);
        // A call in it might be one of those that now need it.
        let mut needs_it = |e: &Expr| {
            let callee = if let Expr::Call(name, _) = e { law.function(name) } else { None };
            callee.is_some_and(|callee| callee.name == helper.name || reaches(law, callee, &helper.name))
        };
        let is_worthwhile = value.any(&mut { is_costly }) && !value.any(&mut needs_it);
        Some((place, renamed(value, &fixed).filter(|_| is_movable && is_worthwhile)?))
    })?;
    let leads_here = |function: &&Function| function.name == helper.name || reaches(law, function, &helper.name);
    let needing: Vec<Name> = law.helpers.iter().filter(leads_here).map(|function| function.name.clone()).collect();
    let is_call = |e: &Expr| matches!(e, Expr::Call(name, _) if needing.contains(name));
    let features = &law.main.features;
    let after = features.iter().rposition(|feature| uses(&value, &feature.name)).map_or(0, |last| last + 1);
    if features[..after].iter().any(|feature| feature.value.any(&mut { is_call })) {
        return None;
    }

    let old = law.helpers[index].features.remove(place).name;
    let (name, kind) = (fresh_name(law, &old), Scope::of(law, &law.main).type_of(&value));
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        let is_owner = function.name == helper.name;
        for expr in function.expressions_mut() {
            expr.rewrite(&mut |e| match e {
                Expr::Var(used) if is_owner && *used == old => *used = name.clone(),
                Expr::Call(callee, arguments) if needing.contains(callee) => arguments.push(Expr::Var(name.clone())),
                _ => {}
            });
        }
        function.parameters.extend(needing.contains(&function.name).then(|| (name.clone(), kind.clone())));
    }
    law.main.features.insert(after, Feature { name, meaning: String::new(), value });
    Some(())
}
