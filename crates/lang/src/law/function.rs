//! A function's statements, as features, one loop and a body.

use mexlab_model::Result;
use mexlab_model::law::{Driver, Expr, Feature, Function, Loop, Name, Type};
use ruff_python_ast as ast;

use super::expression::operator;
use super::{Bindings, Definition, Reader};

fn value_of(name: &Name, names: &Bindings) -> Expr {
    names.iter().rfind(|(own, _)| own == name).map_or_else(|| Expr::Var(name.clone()), |(_, value)| value.clone())
}

impl Reader<'_> {
    pub(super) fn definition(
        &self,
        written: &ast::StmtFunctionDef,
        type_named: &dyn Fn(&str) -> Type,
    ) -> Result<Definition> {
        let plain = &written.parameters.args;
        if plain.len() != written.parameters.len() || plain.iter().any(|parameter| parameter.default.is_some()) {
            return Err(self.refuse(&*written.parameters, "parameters other than plain ones"));
        }
        let annotations = plain.iter().map(|parameter| &parameter.parameter.annotation).chain([&written.returns]);
        let annotations: Vec<String> =
            annotations.map(|annotation| annotation.as_deref().map_or("", |node| self.text(node)).into()).collect();
        let names = plain.iter().map(|parameter| Name::from(parameter.parameter.name.as_str()));
        let parameters = names.zip(annotations.iter().map(|annotation| type_named(annotation))).collect();
        let returns = type_named(&annotations[plain.len()]);
        let mut function = Function::new(written.name.as_str(), parameters, returns, Expr::int(0));

        let mut body = &written.body[..];
        if let Some(docstring) = body[0].as_expr_stmt().and_then(|first| first.value.as_string_literal_expr()) {
            function.meaning = Vec::from_iter(docstring.value.to_str().split_whitespace()).join(" ");
            body = &body[1..];
        }
        let mut names = Bindings::new();
        if let Some(at) = body.iter().position(|statement| statement.is_for_stmt() || statement.is_while_stmt()) {
            self.assign_all(&body[..at], &mut names)?;
            self.repeat(&body[at], &mut function, &mut names)?;
            body = &body[at + 1..];
        }
        function.body = self.result(body, names)?.ok_or_else(|| self.refuse(written, "a path with no `return`"))?;

        let decorators = written.decorator_list.iter().filter_map(|decorator| decorator.expression.as_call_expr());
        let decorator =
            |call: &ast::ExprCall| Ok((self.text(&*call.func).into(), self.all(&call.arguments.args, &Vec::new())?));
        Ok(Definition { function, annotations, decorators: decorators.map(decorator).collect::<Result<_>>()? })
    }

    /// What the loop assigns becomes its state, and the other locals become features.
    fn repeat(&self, statement: &ast::Stmt, function: &mut Function, names: &mut Bindings) -> Result<()> {
        let mut inside = Bindings::new();
        let (driver, body) = match statement {
            ast::Stmt::For(turns) if turns.orelse.is_empty() => {
                (Driver::For(self.source_of(&turns.target, &turns.iter, &mut inside)?), &turns.body)
            }
            ast::Stmt::While(turns) if turns.orelse.is_empty() => {
                (Driver::While(self.expression(&turns.test, &inside)?), &turns.body)
            }
            _ => return Err(self.refuse(statement, "a loop with `else`")),
        };
        let bound = inside.len();
        self.assign_all(body, &mut inside)?;
        let is_parameter = |name: &Name| function.parameters.iter().any(|(own, _)| own == name);
        let mut repeat = Loop { state: Vec::new(), driver, step: Vec::new() };
        for (name, _) in &inside[bound..] {
            let is_kept = is_parameter(name) || names.iter().any(|(own, _)| own == name);
            if is_kept && repeat.state.iter().all(|(own, _)| own != name) {
                repeat.state.push((name.clone(), value_of(name, names)));
                repeat.step.push(value_of(name, &inside));
            }
        }
        for (name, _) in names.iter().filter(|(name, _)| repeat.state.iter().all(|(own, _)| own != name)) {
            if is_parameter(name) {
                return Err(self.refuse(statement, "a loop after an assignment to a parameter"));
            }
            if function.features.iter().all(|feature| feature.name != *name) {
                let value = value_of(name, names);
                function.features.push(Feature { name: name.clone(), meaning: String::new(), value });
            }
        }
        if let Driver::For(source) = &mut repeat.driver {
            // The sequence is computed once, from the values before the loop.
            source.sequences_mut().into_iter().for_each(|e| *e = e.clone().substitute(&repeat.state));
        }
        function.repeat = Some(repeat);
        names.clear();
        Ok(())
    }

    /// What the statements return. `None` if a path reaches their end.
    fn result(&self, statements: &[ast::Stmt], mut names: Bindings) -> Result<Option<Expr>> {
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                ast::Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                    return self.expression(value, &names).map(Some);
                }
                ast::Stmt::If(choice) if choice.body.iter().any(|s| s.is_return_stmt() || s.is_if_stmt()) => {
                    let rest = &statements[index + 1..];
                    let mut value = self.result(rest, names.clone())?;
                    for (test, body) in clauses(choice).rev() {
                        let Some(own) = self.result(&[body, rest].concat(), names.clone())? else { return Ok(None) };
                        value = match (test, value) {
                            (None, _) => Some(own),
                            (Some(test), Some(other)) => Some(self.expression(test, &names)?.choose(own, other)),
                            (Some(_), None) => return Ok(None),
                        };
                    }
                    return Ok(value);
                }
                _ => self.assign(statement, &mut names)?,
            }
        }
        Ok(None)
    }

    fn assign_all(&self, statements: &[ast::Stmt], names: &mut Bindings) -> Result<()> {
        statements.iter().try_for_each(|statement| self.assign(statement, names))
    }

    fn assign(&self, statement: &ast::Stmt, names: &mut Bindings) -> Result<()> {
        /// Writing locals in place can double an expression at each line, so its size has a limit.
        const MOST_NODES: usize = 20_000;
        let (targets, value) = match statement {
            ast::Stmt::Assign(assign) => (&assign.targets[..], self.expression(&assign.value, names)?),
            ast::Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                (std::slice::from_ref(&**target), self.expression(value, names)?)
            }
            ast::Stmt::AugAssign(assign) if let Some(op) = operator(assign.op) => {
                let value = self.expression(&assign.target, names)?.binary(op, self.expression(&assign.value, names)?);
                (std::slice::from_ref(&*assign.target), value)
            }
            ast::Stmt::If(choice) => return self.assign_either(choice, names),
            _ => return Err(self.refuse(statement, "this statement")),
        };
        if value.nodes() > MOST_NODES {
            return Err(self.refuse(statement, "so long an expression"));
        }
        for target in targets {
            let pairs = match (target, &value) {
                (ast::Expr::Tuple(tuple), Expr::List(items)) if tuple.len() == items.len() => {
                    tuple.iter().zip(items).collect()
                }
                _ => vec![(target, &value)],
            };
            for (target, value) in pairs {
                let name = target.as_name_expr().ok_or_else(|| self.refuse(target, "an assignment to this"))?;
                names.push((name.id.as_str().into(), value.clone()));
            }
        }
        Ok(())
    }

    /// After an `if` that only assigns, each name is a choice among what its branches gave it.
    fn assign_either(&self, choice: &ast::StmtIf, names: &mut Bindings) -> Result<()> {
        let mut after = names.clone();
        for (test, body) in clauses(choice).rev() {
            let mut own = names.clone();
            self.assign_all(body, &mut own)?;
            if let Some(test) = test {
                let test = self.expression(test, names)?;
                let either = |(name, _): &(Name, Expr)| {
                    (name.clone(), test.clone().choose(value_of(name, &own), value_of(name, &after)))
                };
                let changed = own[names.len()..].iter().chain(&after[names.len()..]);
                own = names.iter().cloned().chain(changed.map(either)).collect();
            }
            after = own;
        }
        *names = after;
        Ok(())
    }
}

fn clauses(choice: &ast::StmtIf) -> impl DoubleEndedIterator<Item = (Option<&ast::Expr>, &[ast::Stmt])> {
    let later = choice.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
    [(Some(&*choice.test), &choice.body[..])].into_iter().chain(later)
}
