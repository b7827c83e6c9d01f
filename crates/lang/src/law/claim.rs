//! A user's claim, with the helpers and constants that it needs. Types are inferred from the table's columns.

use std::cell::RefCell;

use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, LAW, Law, Name, Scope, Source as Over, Type, Unary};
use mexlab_model::{Error, Limits, Result};
use ruff_python_ast as ast;

use super::methods::{is_unresolved, resolved};
use super::{Bindings, Reader, mark_sequences};
use crate::{Claim, Source, syntax};

/// The claim as a law of the columns that it reads. `columns` are all those that it was compiled for, and a call of
/// one of them stays a call of that name.
///
/// The reading is not exact for all of Python, so hold the result against the table before you trust it.
pub fn read_claim(claim: &Claim, columns: &[(Name, Type)], limits: &Limits) -> Result<Law> {
    let written = claim.program.function(claim.function);
    let own = &claim.program.sources[written.span.source as usize];
    let is_file = claim.program.variables.iter().any(|variable| variable.function == Some(claim.function));
    let preamble = Source::new("the helpers of the claim", &claim.preamble());
    let module = syntax::module(&preamble, limits)?;
    let defined = || module.body.iter().filter_map(ast::Stmt::as_function_def_stmt);
    let callable = columns.iter().map(|(name, _)| name.clone());
    let functions: Vec<Name> = defined().map(|function| function.name.as_str().into()).chain(callable).collect();
    let mut reader = Reader { source: &preamble, functions, loops: Some(RefCell::default()) };

    let (mut constants, mut helpers) = (Bindings::new(), Vec::new());
    for statement in &module.body {
        match statement {
            ast::Stmt::FunctionDef(function) => helpers.push(reader.untyped(function)?),
            ast::Stmt::Import(_) | ast::Stmt::ImportFrom(_) => {}
            _ => reader.assign_all(std::slice::from_ref(statement), &mut constants)?,
        }
    }
    reader.source = own;
    let mut main = if is_file {
        let file = syntax::module(own, limits)?;
        let mut functions = file.body.iter().filter_map(ast::Stmt::as_function_def_stmt);
        let function = functions.rfind(|function| function.name.as_str() == "claim");
        reader.untyped(function.ok_or_else(|| Error::input("`claim` must be defined at the top level"))?)?
    } else {
        Function::new(
            LAW,
            Vec::new(),
            Type::Bool,
            reader.expression(&syntax::expression(own, limits)?, &Bindings::new())?,
        )
    };
    main.name = LAW.into();
    main.parameters = claim.columns.iter().map(|&column| columns[column].clone()).collect();
    helpers.extend(reader.loops.into_iter().flat_map(RefCell::into_inner));

    let mut law = Law::new("claim", main);
    put_constants(&mut law.main, &constants);
    helpers.iter_mut().for_each(|helper| put_constants(helper, &constants));
    while let Some(next) = helpers.iter().position(|helper| law.functions().any(|caller| caller.calls(&helper.name))) {
        law.helpers.insert(0, helpers.remove(next));
    }
    // Each round carries a type across at least one call.
    for _ in 0..2 * law.helpers.len() + 2 {
        infer_types(&mut law);
    }
    let typed = law.clone();
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        let scope = Scope::of(&typed, function);
        for expr in function.expressions_mut() {
            expr.rewrite(&mut |e| *e = resolved(e, &scope, true).unwrap_or_else(|| e.clone()));
            if expr.any(&mut is_unresolved) {
                return Err(Error::input("a law can only look keys up in a dictionary that is written out"));
            }
        }
    }
    Ok(law)
}

impl Reader<'_> {
    /// A function whose types are all the narrowest, to be widened by its calls. A cache makes no difference to a law.
    fn untyped(&self, function: &ast::StmtFunctionDef) -> Result<Function> {
        let plain = ast::StmtFunctionDef { decorator_list: Default::default(), ..function.clone() };
        Ok(self.definition(&plain, &|_| Type::Bool)?.function)
    }
}

fn put_constants(function: &mut Function, constants: &Bindings) {
    let mut own: Vec<Name> = function.parameters.iter().map(|(name, _)| name.clone()).collect();
    own.extend(function.features.iter().map(|feature| feature.name.clone()));
    if let Some(repeat) = &function.repeat {
        own.extend(repeat.state.iter().map(|(name, _)| name.clone()));
        if let Driver::For(source) = &repeat.driver {
            own.extend(source.names().into_iter().cloned());
        }
    }
    for expr in function.expressions_mut() {
        let free = expr.free_names();
        let is_meant = |(name, _): &&(Name, Expr)| free.contains(name) && !own.contains(name);
        *expr = expr.clone().substitute(&Vec::from_iter(constants.iter().rev().filter(is_meant).cloned()));
    }
}

/// Widens each helper's types to cover its calls and its result, and settles the operators that depend on types.
fn infer_types(law: &mut Law) {
    let before = law.clone();
    let mut calls = Vec::new();
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        let scope = Scope::of(&before, function);
        if let Some(Driver::While(condition)) = function.repeat.as_mut().map(|repeat| &mut repeat.driver) {
            settle(condition, true, &scope, &mut calls);
        }
        for expr in function.expressions_mut() {
            mark_sequences(expr, &scope);
            settle(expr, false, &scope, &mut calls);
        }
        function.returns = function.returns.clone().join(scope.type_of(&function.body));
    }
    for (name, kinds) in calls {
        for helper in law.helpers.iter_mut().filter(|helper| helper.name == name) {
            helper.parameters.iter_mut().zip(&kinds).for_each(|((_, own), kind)| *own = own.clone().join(kind.clone()));
        }
    }
}

/// Gives operators the meaning that Python gives them for these types, and notes the types of each call's arguments.
fn settle(expr: &mut Expr, is_test: bool, scope: &Scope, calls: &mut Vec<(Name, Vec<Type>)>) {
    match expr {
        Expr::Each { item, source, filter } => {
            source.sequences_mut().into_iter().for_each(|seq| settle(seq, false, scope, calls));
            let inside = scope.inside(source);
            filter.iter_mut().for_each(|filter| settle(filter, true, &inside, calls));
            settle(item, false, &inside, calls);
        }
        _ => {
            let tests = match expr {
                Expr::Unary(Unary::Not, _) | Expr::If(..) => 1,
                Expr::Binary(Binary::And | Binary::Or, ..) if is_test => 2,
                _ => 0,
            };
            let children = expr.children_mut().into_iter().enumerate();
            children.for_each(|(place, child)| settle(child, place < tests, scope, calls));
        }
    }
    let kind = |e: &Expr| scope.type_of(e);
    let is_seq = |e: &Expr| matches!(kind(e), Type::Seq(_));
    let (i, length) = (Name::from("place_"), |e: &Expr| e.clone().unary(Unary::Len));
    *expr = match &*expr {
        _ if let Some(meaning) = resolved(expr, scope, false) => meaning,
        Expr::Call(name, arguments) => {
            calls.push((name.clone(), arguments.iter().map(kind).collect()));
            expr.clone()
        }
        Expr::List(items) if !items.is_empty() && items.iter().all(|item| matches!(item, Expr::Int(_))) => {
            Expr::table(items.iter().filter_map(|item| if let Expr::Int(n) = item { Some(n.clone()) } else { None }))
        }
        Expr::Binary(op @ (Binary::And | Binary::Or), a, b)
            if !is_test && [kind(a), kind(b)] != [Type::Bool, Type::Bool] =>
        {
            let (a, b) = ((**a).clone(), (**b).clone());
            if *op == Binary::And { a.clone().choose(b, a) } else { a.clone().choose(a, b) }
        }
        Expr::Binary(Binary::Add, a, b) if kind(a) == Type::Char => Expr::List(vec![(**a).clone(), (**b).clone()]),
        Expr::Binary(Binary::Mul, seq, count) | Expr::Binary(Binary::Mul, count, seq)
            if is_seq(seq) || kind(seq) == Type::Char =>
        {
            let seq = if is_seq(seq) { (**seq).clone() } else { Expr::List(vec![(**seq).clone()]) };
            let places = Expr::int(0).binary(Binary::Range, length(&seq) * (**count).clone());
            seq.clone().binary(Binary::Index, Expr::Var(i.clone()) % length(&seq)).each(Over::Items(i, places), None)
        }
        Expr::Binary(Binary::In, part, text) if kind(part) == Type::string() && kind(text) == Type::string() => {
            let here = (**text).clone().slice(Some(Expr::Var(i.clone())), Some(Expr::Var(i.clone()) + length(part)), 1);
            let places = Expr::int(0).binary(Binary::Range, length(text) + 1);
            here.binary(Binary::Eq, (**part).clone()).each(Over::Items(i, places), None).fold(Fold::Any)
        }
        _ => expr.clone(),
    };
    if is_test && is_seq(expr) {
        *expr = length(expr).binary(Binary::Gt, 0);
    }
}
