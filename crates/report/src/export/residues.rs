//! Loops of a law that works modulo a number: no product grows, and no turn is repeated for a later position.

use mexlab_model::law::{Binary, Driver, Expr, Feature, Fold, Function, Law, Loop, Name, Reduced, Scope, Source, Type};

use super::plan::{fresh_name, function_mut, reaches, uses};

/// A loop's state is kept after every so many turns. More would make each position slower, and fewer take more memory.
const TURNS_BETWEEN_CHECKPOINTS: i64 = 16;

/// The first terms of a linear recurrence are kept in a table, as far as this many multiplications reach.
const TABULATED_PRODUCTS: usize = 1 << 21;

/// Gives the names of the new helpers whose results are to be kept in a table, from argument 0 upwards.
pub fn improve(law: &mut Law) -> Vec<Name> {
    let original = law.clone();
    let mut main = law.main.clone();
    for (index, function) in original.functions().enumerate() {
        let (mut changed, scope) = (function.clone(), Scope::of(&original, function));
        changed.expressions_mut().into_iter().for_each(|expr| folds_to_loops(expr, &scope, law));
        *if index < original.helpers.len() { &mut law.helpers[index] } else { &mut main } = changed;
    }
    law.main = main;
    let mut tabulated = Vec::new();
    for index in (0..law.helpers.len()).chain([usize::MAX]) {
        let mut function = function_mut(law, index).clone();
        for expr in function.expressions_mut() {
            expr.rewrite(&mut |e| tabulated.extend(look_up_early_terms(e, law)));
        }
        count_turns(&mut function, fresh_name(law, "turn"));
        *function_mut(law, index) = function;
        tabulated.extend(resume(law, index));
    }
    tabulated
}

/// Many small indices are quicker to look up than to reach by doubling each time.
fn look_up_early_terms(expr: &mut Expr, law: &mut Law) -> Option<Name> {
    let (Reduced::Recurrence { coefficients, initial, index }, modulus) = expr.as_reduced()? else { return None };
    let items = |seq: &Expr| match seq {
        Expr::Table(values) => Some(values.iter().cloned().map(Expr::Int).collect::<Vec<_>>()),
        Expr::List(items) if seq.free_names().is_empty() => Some(items.clone()),
        _ => None,
    };
    let (factors, known) = (items(coefficients)?, items(initial)?.len());
    (known >= factors.len() && Scope::of(law, &law.main).type_of(expr) == Type::Int).then_some(())?;
    let (name, n, index) = (fresh_name(law, "term"), || Expr::var("n"), index.clone());
    let last = (TABULATED_PRODUCTS / factors.len().max(2)) as i64;
    let products = factors.into_iter().zip(1..).filter(|(factor, _)| factor.as_i64() != Some(0));
    let products = products.map(|(factor, back): (Expr, i64)| factor * Expr::call(name.clone(), [n() - back]));
    let next = products.reduce(|a, b| a + b).unwrap_or(0.into());
    let body = n().binary(Binary::Lt, known as i64).choose(initial.clone().binary(Binary::Index, n()), next) % modulus;
    law.helpers.push(Function::new(name.clone(), vec![("n".into(), Type::Int)], Type::Int, body));
    let is_early = index.clone().binary(Binary::In, Expr::int(0).binary(Binary::Range, last));
    *expr = is_early.choose(Expr::call(name.clone(), [index]), expr.clone());
    Some(name)
}

/// Makes a `while` that counts up to a fixed end a loop over a range.
fn count_turns(function: &mut Function, turn: Name) -> Option<()> {
    let repeat = function.repeat.as_mut()?;
    let Driver::While(Expr::Binary(op @ (Binary::Lt | Binary::Le), counter, end)) = &repeat.driver else { return None };
    let place = repeat.state.iter().position(|(name, _)| Expr::Var(name.clone()) == **counter)?;
    let from = repeat.state[place].1.as_i64().filter(|_| repeat.step[place] == (**counter).clone() + 1)?;
    repeat.state.iter().all(|(name, _)| !uses(end, name)).then_some(())?;
    let to = if *op == Binary::Le { (**end).clone() + 1 } else { (**end).clone() };
    repeat.driver = Driver::For(Source::Items(turn, Expr::int(from).binary(Binary::Range, to)));
    Some(())
}

/// Turns each `sum(...) % m` and `prod(...) % m` into a helper whose loop reduces on every turn.
fn folds_to_loops(expr: &mut Expr, scope: &Scope, law: &mut Law) {
    if let Expr::Each { item, source, filter } = expr {
        source.sequences_mut().into_iter().for_each(|seq| folds_to_loops(seq, scope, law));
        let inside = scope.inside(source);
        return filter.iter_mut().chain([item]).for_each(|part| folds_to_loops(part, &inside, law));
    }
    expr.children_mut().into_iter().for_each(|child| folds_to_loops(child, scope, law));
    let Expr::Binary(Binary::Mod, fold, modulus) = &*expr else { return };
    let (Expr::Fold(fold @ (Fold::Sum | Fold::Product), seq), Expr::Int(_)) = (&**fold, &**modulus) else { return };
    if scope.type_of(expr) != Type::Int {
        return;
    }
    let (stem, op, first) =
        if *fold == Fold::Sum { ("sum_mod", Binary::Add, 0) } else { ("product_mod", Binary::Mul, 1) };
    let [total, x] = ["total", "item"].map(|stem| fresh_name(law, stem));
    let add = |item: &Expr| Expr::Var(total.clone()).binary(op, item.clone()) % (**modulus).clone();
    let (source, step) = match &**seq {
        Expr::Each { item, source, filter: None } => ((**source).clone(), add(item)),
        Expr::Each { item, source, filter: Some(filter) } => {
            ((**source).clone(), (**filter).clone().choose(add(item), Expr::Var(total.clone())))
        }
        _ => (Source::Items(x.clone(), (**seq).clone()), add(&Expr::Var(x))),
    };
    let names = expr.free_names();
    let parameters = names.iter().map(|name| (name.clone(), scope.type_of(&Expr::Var(name.clone())))).collect();
    let mut helper = Function::new(fresh_name(law, stem), parameters, Type::Int, Expr::Var(total.clone()));
    helper.repeat = Some(Loop { state: vec![(total, first.into())], driver: Driver::For(source), step: vec![step] });
    *expr = Expr::call(helper.name.clone(), Vec::from_iter(names.into_iter().map(Expr::Var)));
    law.helpers.push(helper);
}

/// Lets a loop whose turns are the same at every position, apart from their number, start from a checkpoint.
fn resume(law: &mut Law, index: usize) -> Option<Name> {
    let function = function_mut(law, index).clone();
    let repeat = function.repeat.as_ref()?;
    let Driver::For(Source::Items(i, Expr::Binary(Binary::Range, from, to))) = &repeat.driver else { return None };
    let is_state = |name: &Name| repeat.state.iter().any(|(state, _)| state == name);
    let outer = || function.parameters.iter().map(|(name, _)| name).chain(function.features.iter().map(|f| &f.name));
    let scope = Scope::of(law, &function);
    let is_closed = repeat.state.iter().all(|(_, first)| !outer().any(|name| uses(first, name)))
        && repeat.step.iter().all(|step| !outer().any(|name| name != i && !is_state(name) && uses(step, name)))
        && repeat.state.iter().all(|(name, _)| !uses(to, name) && scope.type_of(&Expr::Var(name.clone())) == Type::Int);
    let from = from.as_i64().filter(|_| is_closed && !reaches(law, &function, &function.name))?;

    let [advance, checkpoint, state, count, start, stop] =
        ["advance", "checkpoint", "state", "count", "start", "stop"].map(|stem| fresh_name(law, stem));
    let var = |name: &Name| Expr::Var(name.clone());
    let parts = || {
        repeat.state.iter().zip(0..).map(|((name, _), place)| (name.clone(), var(&state).binary(Binary::Index, place)))
    };
    let parameters = vec![(state.clone(), Type::integers()), (start.clone(), Type::Int), (stop.clone(), Type::Int)];
    let last = Expr::List(repeat.state.iter().map(|(name, _)| var(name)).collect());
    let mut advancing = Function::new(advance.clone(), parameters, Type::integers(), last);
    let turns = Source::Items(i.clone(), var(&start).binary(Binary::Range, var(&stop)));
    advancing.repeat = Some(Loop { state: parts().collect(), driver: Driver::For(turns), step: repeat.step.clone() });

    let turn = |count: Expr| count * TURNS_BETWEEN_CHECKPOINTS + from;
    let onwards = |count: Expr, stop: Expr| {
        Expr::call(advance.clone(), [Expr::call(checkpoint.clone(), [count.clone()]), turn(count), stop])
    };
    let first = Expr::List(repeat.state.iter().map(|(_, first)| first.clone()).collect());
    let body = var(&count).binary(Binary::Le, 0).choose(first, onwards(var(&count) - 1, turn(var(&count))));
    let mut keeping = Function::new(checkpoint.clone(), vec![(count.clone(), Type::Int)], Type::integers(), body);
    keeping.meaning = format!("The loop's state after {TURNS_BETWEEN_CHECKPOINTS} times so many turns.");

    let passed = ((**to).clone() - from).binary(Binary::Max, 0) / TURNS_BETWEEN_CHECKPOINTS;
    let resumed = [(count.clone(), passed), (state.clone(), onwards(var(&count), (**to).clone()))];
    let features =
        resumed.into_iter().chain(parts()).map(|(name, value)| Feature { name, meaning: String::new(), value });
    let changed = function_mut(law, index);
    changed.features.extend(features);
    changed.repeat = None;
    law.helpers.extend([advancing, keeping]);
    Some(checkpoint)
}
