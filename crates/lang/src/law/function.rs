//! A function's statements, as features, one loop and a body.

use mexlab_model::Result;
use mexlab_model::law::{Binary, Driver, Expr, Feature, Function, Loop, Name, Type};
use ruff_python_ast as ast;

use super::expression::operator;
use super::loops::{RESULT, RETURNED, STOPPED, jumps};
use super::methods::spliced;
use super::{Bindings, Definition, Reader};

pub(super) fn value_of(name: &Name, names: &Bindings) -> Expr {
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
        if let Some(at) = body.iter().position(|statement| statement.is_for_stmt() || statement.is_while_stmt())
            && (self.loops.is_none() || self.is_own_loop(&body[..=at], &function))
        {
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

    /// Whether the last of these statements is a loop that the function can hold itself, without a helper.
    fn is_own_loop(&self, statements: &[ast::Stmt], function: &Function) -> bool {
        let Some((last, before)) = statements.split_last() else { return false };
        let (mut names, mut trial) = (Bindings::new(), function.clone());
        let has_jump =
            self.driver(last, &mut Bindings::new()).is_ok_and(|(_, body)| before.iter().chain(body).any(jumps));
        !has_jump
            && self.assign_all(before, &mut names).and_then(|()| self.repeat(last, &mut trial, &mut names)).is_ok()
    }

    /// What the loop assigns becomes its state, and the other locals become features.
    fn repeat(&self, statement: &ast::Stmt, function: &mut Function, names: &mut Bindings) -> Result<()> {
        let mut inside = Bindings::new();
        let (driver, body) = self.driver(statement, &mut inside)?;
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
                ast::Stmt::If(choice) if jumps(statement) => {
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
                _ if jumps(statement) => {
                    self.assign(statement, &mut names)?;
                    let [returned, early] = [RETURNED, RESULT].map(|flag| value_of(&flag.into(), &names));
                    // Only a `while True` has nothing after it.
                    let late = self.result(&statements[index + 1..], names)?;
                    return Ok(Some(late.map_or(early.clone(), |late| returned.choose(early, late))));
                }
                _ => self.assign(statement, &mut names)?,
            }
        }
        Ok(None)
    }

    /// Follows the statements to their end or to a jump, which sets the flags of its loop.
    pub(super) fn assign_all(&self, statements: &[ast::Stmt], names: &mut Bindings) -> Result<()> {
        for (index, statement) in statements.iter().enumerate() {
            let (rest, stopped) = (&statements[index + 1..], (Name::from(STOPPED), Expr::from(true)));
            if !jumps(statement) || self.loops.is_none() {
                self.assign(statement, names)?;
                continue;
            }
            match statement {
                ast::Stmt::Continue(_) => {}
                ast::Stmt::Break(_) => names.push(stopped),
                ast::Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                    names.extend([
                        (RESULT.into(), self.expression(value, names)?),
                        (RETURNED.into(), true.into()),
                        stopped,
                    ]);
                }
                ast::Stmt::If(choice) => self.assign_either(choice, rest, names)?,
                _ => {
                    self.assign(statement, names)?;
                    let (mut going, left) = (names.clone(), [&names[..], &[stopped]].concat());
                    self.assign_all(rest, &mut going)?;
                    *names = either(&value_of(&RETURNED.into(), names), &left, &going, names);
                }
            }
            break;
        }
        Ok(())
    }

    pub(super) fn assign(&self, statement: &ast::Stmt, names: &mut Bindings) -> Result<()> {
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
            ast::Stmt::If(choice) => return self.assign_either(choice, &[], names),
            ast::Stmt::For(_) | ast::Stmt::While(_) => return self.inner_loop(statement, names),
            ast::Stmt::Pass(_) => return Ok(()),
            ast::Stmt::Expr(effect) if let Some((list, after)) = self.changed(&effect.value, names)? => {
                (std::slice::from_ref(list), after)
            }
            _ => return Err(self.refuse(statement, "this statement")),
        };
        if value.nodes() > MOST_NODES {
            return Err(self.refuse(statement, "so long an expression"));
        }
        for target in targets {
            let pairs = match (target, &value) {
                (ast::Expr::Tuple(tuple), Expr::List(items)) if tuple.len() == items.len() => {
                    tuple.iter().zip(items.clone()).collect()
                }
                (ast::Expr::Tuple(tuple), _) => tuple
                    .iter()
                    .zip(0..)
                    .map(|(part, place)| (part, value.clone().binary(Binary::Index, place)))
                    .collect(),
                (ast::Expr::Subscript(item), _) => {
                    let read = |node: &ast::Expr| self.expression(node, names);
                    let (list, end) = (read(&item.value)?, |end: &Option<Box<_>>| end.as_deref().map(read).transpose());
                    let after = match item.slice.as_slice_expr().filter(|ends| ends.step.is_none()) {
                        Some(ends) => spliced(&list, end(&ends.lower)?, end(&ends.upper)?, value.clone()),
                        None => list.replaced(read(&item.slice)?, value.clone()),
                    };
                    vec![(&*item.value, after)]
                }
                _ => vec![(target, value.clone())],
            };
            for (target, value) in pairs {
                let name = target.as_name_expr().ok_or_else(|| self.refuse(target, "an assignment to this"))?;
                names.push((name.id.as_str().into(), value));
            }
        }
        Ok(())
    }

    /// After an `if` that only assigns, each name is a choice among what its branches, and then `rest`, gave it.
    fn assign_either(&self, choice: &ast::StmtIf, rest: &[ast::Stmt], names: &mut Bindings) -> Result<()> {
        let mut after = names.clone();
        self.assign_all(rest, &mut after)?;
        for (test, body) in clauses(choice).rev() {
            let mut own = names.clone();
            self.assign_all(&[body, rest].concat(), &mut own)?;
            after = match test {
                Some(test) => either(&self.expression(test, names)?, &own, &after, names),
                None => own,
            };
        }
        *names = after;
        Ok(())
    }
}

/// Two extensions of `before` as one, which chooses between them by the test.
fn either(test: &Expr, yes: &Bindings, no: &Bindings, before: &Bindings) -> Bindings {
    let choice =
        |(name, _): &(Name, Expr)| (name.clone(), test.clone().choose(value_of(name, yes), value_of(name, no)));
    before.iter().cloned().chain(yes[before.len()..].iter().chain(&no[before.len()..]).map(choice)).collect()
}

pub(super) fn clauses(choice: &ast::StmtIf) -> impl DoubleEndedIterator<Item = (Option<&ast::Expr>, &[ast::Stmt])> {
    let later = choice.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
    [(Some(&*choice.test), &choice.body[..])].into_iter().chain(later)
}
