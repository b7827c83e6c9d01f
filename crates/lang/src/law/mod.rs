//! Python text to the expressions and functions of a law.
//!
//! A law is pure, so only a part of Python can be read: a function is some assignments, at most one
//! loop whose body only assigns, and `if` statements that return. A claim may have more loops,
//! which become helpers. Anything else is refused with its place.

mod calls;
mod claim;
mod expression;
mod function;
mod loops;
mod methods;
mod moves;

use std::cell::RefCell;

use mexlab_model::law::{Binary, Expr, Function, LAW, Law, Name, Scope, Type};
use mexlab_model::{Error, ErrorKind, Limits, Result};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use crate::{Source, Span, syntax};
pub use claim::read_claim;

/// A function as it was written, with what its signature and decorators say.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Its meaning is the docstring.
    pub function: Function,
    /// The annotation of each parameter, and then that of the result. One that is missing is empty.
    pub annotations: Vec<String>,
    /// Each decorator that is a call, with its arguments.
    pub decorators: Vec<(String, Vec<Expr>)>,
}

/// The functions of a module, in order. `type_named` says what type an annotation stands for.
pub fn read_definitions(
    name: &str,
    text: &str,
    type_named: &dyn Fn(&str) -> Type,
    limits: &Limits,
) -> Result<Vec<Definition>> {
    let source = Source::new(name, text);
    let module = syntax::module(&source, limits)?;
    let functions = || module.body.iter().filter_map(ast::Stmt::as_function_def_stmt);
    let reader =
        Reader { source: &source, functions: functions().map(|f| f.name.as_str().into()).collect(), loops: None };
    let mut definitions: Vec<Definition> =
        functions().map(|function| reader.definition(function, type_named)).collect::<Result<_>>()?;
    let mut law = law_of(Function::new(LAW, Vec::new(), Type::Int, Expr::int(0)));
    law.helpers = definitions.iter().map(|definition| definition.function.clone()).collect();
    for Definition { function, .. } in &mut definitions {
        let scope = Scope::of(&law, function);
        function.expressions_mut().into_iter().for_each(|expression| mark_sequences(expression, &scope));
    }
    Ok(definitions)
}

/// One expression in these variables. Any other name is left as a variable, for the caller to bind or refuse.
pub fn read_expression(name: &str, text: &str, variables: &[(Name, Type)], limits: &Limits) -> Result<Expr> {
    let source = Source::new(name, text.trim());
    let reader = Reader { source: &source, functions: Vec::new(), loops: None };
    let mut expr = reader.expression(&syntax::expression(&source, limits)?, &Bindings::new())?;
    let law = law_of(Function::new(LAW, variables.to_vec(), Type::Int, Expr::int(0)));
    mark_sequences(&mut expr, &Scope::of(&law, &law.main));
    Ok(expr)
}

/// The condition that some move of this game leads to a position at which [`LAW`] is false. It is only a guess
/// at the meaning of `moves`, which the caller must test.
pub fn read_moves(text: &str, parameters: &[(Name, Type)], limits: &Limits) -> Result<Expr> {
    let source = Source::new("the rules", text);
    let (module, reader) =
        (syntax::module(&source, limits)?, Reader { source: &source, functions: Vec::new(), loops: None });
    let mut constants = Bindings::new();
    for statement in module.body.iter().filter(|statement| statement.is_assign_stmt()) {
        // One that cannot be read matters only if the moves use it.
        let _ = reader.assign(statement, &mut constants);
    }
    constants.retain(|(name, _)| parameters.iter().all(|(own, _)| own != name));
    let moves = module.body.iter().filter_map(ast::Stmt::as_function_def_stmt).find(|f| f.name.as_str() == "moves");
    let moves = moves.ok_or_else(|| Error::input("the rules have no moves"))?;
    let mut expr = reader.some_move(&moves.body, constants, parameters.len())?;
    let law = law_of(Function::new(LAW, parameters.to_vec(), Type::Bool, Expr::int(0)));
    mark_sequences(&mut expr, &Scope::of(&law, &law.main));
    Ok(expr)
}

fn law_of(main: Function) -> Law {
    Law::new("", main)
}

/// Python writes `+` for both sums and concatenations, and `"a"` for both a character and a string.
fn mark_sequences(expr: &mut Expr, scope: &Scope) {
    if let Expr::Each { item, source, filter } = expr {
        source.sequences_mut().into_iter().for_each(|sequence| mark_sequences(sequence, scope));
        let inside = scope.inside(source);
        return [item].into_iter().chain(filter).for_each(|part| mark_sequences(part, &inside));
    }
    expr.children_mut().into_iter().for_each(|child| mark_sequences(child, scope));
    if let Expr::Binary(op @ (Binary::Add | Binary::Eq | Binary::Ne), left, right) = expr
        && [&left, &right].into_iter().any(|side| matches!(scope.type_of(side), Type::Seq(_)))
    {
        for side in [left, right].into_iter().filter(|side| matches!(***side, Expr::Char(_))) {
            **side = Expr::List(vec![(**side).clone()]);
        }
        if *op == Binary::Add {
            *op = Binary::Concat;
        }
    }
}

/// Local names that stand for expressions. A later entry hides an earlier one.
type Bindings = Vec<(Name, Expr)>;

struct Reader<'a> {
    source: &'a Source,
    /// The functions of the module, which hide the built-in ones.
    functions: Vec<Name>,
    /// The helpers that further loops have become, if such loops are allowed.
    loops: Option<RefCell<Vec<Function>>>,
}

impl Reader<'_> {
    fn span(node: &impl Ranged) -> Span {
        Span { source: 0, start: node.start().to_u32(), end: node.end().to_u32() }
    }

    fn text(&self, node: &impl Ranged) -> &str {
        self.source.slice(Self::span(node))
    }

    fn refuse(&self, node: &impl Ranged, what: &str) -> Error {
        self.source.error(ErrorKind::Input, Self::span(node), format!("a law cannot hold {what}"))
    }
}

#[cfg(test)]
mod tests {
    use mexlab_model::Value;

    use super::*;

    fn run(text: &str, items: &[i64]) -> Option<Value> {
        let kind = |name: &str| if name == "list" { Type::integers() } else { Type::Int };
        let definitions = read_definitions("test.py", text, &kind, &Limits::default()).unwrap();
        let mut helpers: Vec<Function> = definitions.into_iter().map(|definition| definition.function).collect();
        let law = Law { helpers: helpers.drain(..helpers.len() - 1).collect(), ..law_of(helpers.remove(0)) };
        law.evaluator().eval(&[items.iter().copied().map(Value::from).collect()])
    }

    #[test]
    fn a_loop_updates_its_state_in_order() {
        let text = "def f(xs: list):\n best = run = 0\n for x in xs:\n  run += x\n  if run < 0:\n   run = 0\n  best = max(best, run)\n return best";
        assert_eq!(run(text, &[2, -5, 3, 1, -1]), Some(4.into()));
    }

    #[test]
    fn a_comprehension_captures_no_name() {
        let text =
            "def f(xs: list):\n if not len(xs): return 0\n x = xs[0]\n t = x + 1\n return sum(t * x for x in xs + [1])";
        assert_eq!(run(text, &[2, 5]), Some(24.into()));
        assert_eq!(run(text, &[]), Some(0.into()));
    }

    #[test]
    fn pairs_and_chained_comparisons_mean_what_they_do_in_python() {
        let text = "def g(xs: list) -> list: return xs[::-1]\ndef f(xs: list): return sum(0 < a < b for a, b in zip(xs, g(xs)))";
        assert_eq!(run(text, &[1, 0, 7, 4]), Some(1.into()));
    }

    #[test]
    fn what_a_law_cannot_hold_is_refused_with_its_place() {
        let error = read_expression("the shape", "n + {1: 2}[n]", &[], &Limits::default()).unwrap_err();
        assert!(error.to_string().contains("a law cannot hold this expression\n --> the shape, line 1, column 5"));
    }
}
