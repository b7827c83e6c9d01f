//! Laws under construction: nesting them, listing their exceptions, and naming their parameters.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Driver, Expr, Function, LAW, Law, Name, Scope, Source, Type};

use super::evidence::{big_bits, number_bits, table_bits};
use super::phrase::{VARIABLES, among, equals, lookup, n, plus, truth};
use super::terms::Terms;
use crate::draft::{Draft, rename_calls};
use crate::problem::{Problem, Variable};

/// An empty law that keeps the names of all variables free.
pub fn draft(boolean: bool) -> Draft {
    let target = Variable { kind: if boolean { Type::Bool } else { Type::Int }, ..Variable::integers("", []) };
    Draft::new(&Problem::new(VARIABLES.map(|name| Variable::integers(name, [])).into(), target))
}

/// The law with this body, which gives 0 or 1 where the law gives a boolean.
fn finish(draft: &Draft, body: Expr) -> Law {
    let mut law = draft.finish(body);
    law.main.parameters.truncate(1);
    if law.main.returns == Type::Bool {
        law.main.body = truth(law.main.body);
        let is_condition = |name: &Name| law.helpers.iter().any(|f| f.name == *name && f.returns == Type::Bool);
        law.main.body.rewrite(&mut |e| match e {
            Expr::Binary(op @ (Binary::Eq | Binary::Ne), call, one)
                if one.as_i64() == Some(1) && matches!(&**call, Expr::Call(name, _) if is_condition(name)) =>
            {
                *e = if *op == Binary::Eq { (**call).clone() } else { !(**call).clone() };
            }
            _ => {}
        });
    }
    law
}

/// The law of `n` whose body `build` writes. For a boolean, the body may give 0 and 1.
pub fn law(boolean: bool, build: impl FnOnce(&mut Draft) -> Expr) -> Law {
    let mut draft = draft(boolean);
    let body = build(&mut draft);
    finish(&draft, body)
}

/// Makes it a law of the table's variables and modulus, whose functions say whether they give fractions.
pub fn complete(mut law: Law, terms: &Terms) -> Law {
    law.main.parameters = VARIABLES[..terms.arity].iter().map(|&name| (name.into(), Type::Int)).collect();
    law.modulus = terms.modulus.clone();
    for index in 0..=law.helpers.len() {
        let function = law.helpers.get(index).unwrap_or(&law.main);
        if Scope::of(&law, function).type_of(&function.body) == Type::Fraction {
            law.helpers.get_mut(index).unwrap_or(&mut law.main).returns = Type::Fraction;
        }
    }
    law
}

/// The value of another law of `n` at `argument`. Its features and helpers join those of the draft.
pub fn nest(draft: &mut Draft, law: &Law, argument: Expr) -> Expr {
    nest_at(draft, law, &[argument])
}

/// The same for a law of several variables.
pub fn nest_at(draft: &mut Draft, law: &Law, arguments: &[Expr]) -> Expr {
    let main = &law.main;
    if main.repeat.is_some() || main.calls(LAW) {
        return Expr::call(draft.adopt("f", law), arguments);
    }
    let mut bindings: Vec<(Name, Expr)> = Vec::new();
    for (name, argument) in VARIABLES.into_iter().zip(arguments.iter().cloned()) {
        let mut uses = 0;
        for expression in main.expressions() {
            expression.any(&mut |e| {
                uses += usize::from(matches!(e, Expr::Var(used) if **used == *name));
                false
            });
        }
        let is_named = uses > 1 && argument.nodes() > 3;
        bindings.push((name.into(), if is_named { draft.feature("x", "", argument) } else { argument }));
    }
    let is_itself = bindings.iter().all(|(name, argument)| *argument == Expr::Var(name.clone()));
    // Helpers come after those that they call, so each callee has its new name in time.
    let (mut main, mut helpers) = (main.clone(), law.helpers.clone());
    while !helpers.is_empty() {
        let helper = helpers.remove(0);
        let (old, new) = (helper.name.clone(), draft.helper(helper));
        helpers.iter_mut().chain([&mut main]).for_each(|caller| rename_calls(caller, &old, &new));
    }
    for feature in &main.features {
        let meaning = if is_itself { feature.meaning.as_str() } else { "" };
        let value = draft.feature(&feature.name, meaning, feature.value.clone().substitute(&bindings));
        bindings.push((feature.name.clone(), value));
    }
    main.body.substitute(&bindings)
}

fn listed_bits(terms: &Terms, rows: &[usize]) -> f64 {
    let gaps = rows.iter().scan(0, |next, &row| Some(row - std::mem::replace(next, row + 1)));
    let value_bits = |row: usize| if terms.boolean { 0.5 } else { big_bits(&terms.values[row]) };
    gaps.map(|gap| 1.0 + number_bits(gap as i64)).sum::<f64>() + rows.iter().map(|&row| value_bits(row)).sum::<f64>()
}

/// The bits that it takes to give the values at these ascending rows apart from the law.
pub fn exception_bits(terms: &Terms, rows: &[usize]) -> f64 {
    let prefix = |&last: &usize| number_bits(last as i64) + 1.0 + table_bits(&terms.values[..=last]);
    rows.last().map_or(0.0, |last| listed_bits(terms, rows).min(prefix(last)))
}

/// The law with the table's values at these ascending rows: listed, or as a table of all up to the last.
pub fn with_exceptions(mut law: Law, terms: &Terms, rows: &[usize]) -> Law {
    let Some(&last) = rows.last() else { return law };
    let (prefix, rule) = (&terms.values[..=last], law.main.body);
    let is_flat = prefix.iter().all(|value| *value == prefix[0]);
    let body = if !terms.is_whole() {
        let value = |row: usize| Expr::number(&terms.value(row)).unwrap_or(Expr::int(0));
        rows.iter().rfold(rule, |rule, &row| equals(n(), terms.keys[row]).choose(value(row), rule))
    } else if (is_flat && rows.len() > last / 2) || (terms.is_dense() && last > 1 && 2 * rows.len() > last) {
        let early = lookup(prefix, plus(n(), -terms.first()), terms.boolean);
        let is_zero_alone = last == 0 && terms.first() == 0;
        n().binary(if is_zero_alone { Binary::Eq } else { Binary::Le }, terms.keys[last]).choose(early, rule)
    } else if terms.boolean {
        [false, true].into_iter().fold(rule, |rule, value| {
            let with_value = rows.iter().filter(|&&row| terms.values[row].is_zero() != value);
            let keys: Vec<i64> = with_value.map(|&row| terms.keys[row]).collect();
            if keys.is_empty() { rule } else { among(n(), &keys).choose(value, rule) }
        })
    } else {
        let entries = rows.iter().map(|&row| (Int::Small(terms.keys[row]), terms.values[row].clone())).collect();
        Expr::Except { key: Box::new(n()), entries, otherwise: Box::new(rule) }
    };
    law.main.body = if terms.boolean { truth(body) } else { body };
    law
}

/// A law under construction as a law of the problem's inputs.
pub fn restate(law: &Law, problem: &Problem) -> Law {
    let mut law = law.clone();
    let outer = Draft::new(problem);
    let parameters: Vec<_> =
        problem.variables().map(|variable| (variable.name.clone(), variable.kind.clone())).collect();
    // Only `n` becomes the input; any other name that the problem has taken moves out of its way.
    let aside = |name: &Name| if outer.fresh(name) == *name { name.clone() } else { format!("{name}_").into() };
    for index in 0..law.helpers.len() {
        let new = aside(&law.helpers[index].name);
        let old = std::mem::replace(&mut law.helpers[index].name, new.clone());
        law.helpers.iter_mut().chain([&mut law.main]).for_each(|caller| rename_calls(caller, &old, &new));
    }
    let input = |name: &str| Some(&problem.inputs.get(VARIABLES.iter().position(|own| *own == name)?)?.name);
    rename_variables(&mut law.main, &|name| input(name).cloned().unwrap_or_else(|| aside(name)));
    for expression in law.main.expressions_mut() {
        expression.rewrite(&mut |e| match e {
            Expr::Call(name, arguments) if **name == *LAW => arguments.extend(problem.hints.iter().map(Variable::expr)),
            _ => {}
        });
    }
    for feature in &mut law.main.features {
        let words = feature.meaning.split(' ').map(|word| input(word).map_or(word, |name| name));
        feature.meaning = words.collect::<Vec<_>>().join(" ");
    }
    law.main.parameters = parameters;
    law.target = problem.target.name.to_string();
    law
}

fn rename_variables(function: &mut Function, new: &impl Fn(&Name) -> Name) {
    let rename_bound = |source: &mut Source| match source {
        Source::Items(x, _) => *x = new(x),
        Source::Enumerate(x, y, _) | Source::Zip(x, y, ..) | Source::Pairs(x, y, _) => (*x, *y) = (new(x), new(y)),
    };
    function.features.iter_mut().for_each(|feature| feature.name = new(&feature.name));
    if let Some(repeat) = &mut function.repeat {
        repeat.state.iter_mut().for_each(|(name, _)| *name = new(name));
        if let Driver::For(source) = &mut repeat.driver {
            rename_bound(source);
        }
    }
    for expression in function.expressions_mut() {
        expression.rewrite(&mut |e| match e {
            Expr::Var(name) => *name = new(name),
            Expr::Each { source, .. } => rename_bound(source),
            _ => {}
        });
    }
}
