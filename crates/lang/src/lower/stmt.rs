//! Statements and functions.

use mexlab_model::Result;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast};
use ruff_text_size::{Ranged, TextRange};

use super::scope::{Binding, Bound, Mentioned};
use super::{Lowering, Place};
use crate::{Expr, ExprKind, Function, FunctionId, Parameter, Stmt, StmtKind, Target};

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Block(&'a [ast::Stmt]),
    Expr(&'a ast::Expr),
}

impl Lowering<'_> {
    fn block(&mut self, block: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        block.iter().filter_map(|stmt| self.stmt(stmt).transpose()).collect()
    }

    pub(super) fn stmt(&mut self, stmt: &ast::Stmt) -> Result<Option<Stmt>> {
        let range = match stmt {
            ast::Stmt::If(head) => TextRange::new(stmt.start(), head.test.end()),
            ast::Stmt::While(head) => TextRange::new(stmt.start(), head.test.end()),
            ast::Stmt::For(head) => TextRange::new(stmt.start(), head.iter.end()),
            ast::Stmt::FunctionDef(def) => def.name.range(),
            _ => stmt.range(),
        };
        let kind = self.nested(range, |this| this.stmt_kind(stmt, range))?;
        Ok(kind.map(|kind| Stmt { kind, span: self.span(range) }))
    }

    fn stmt_kind(&mut self, stmt: &ast::Stmt, range: TextRange) -> Result<Option<StmtKind>> {
        use ast::Stmt as S;
        let refuse = |message: &str, help: &str| Err(self.refuse(range, message, help));
        Ok(Some(match stmt {
            S::Pass(_) | S::Import(_) | S::ImportFrom(_) | S::TypeAlias(_) => return Ok(None),
            S::Expr(line) => match &*line.value {
                ast::Expr::StringLiteral(_) | ast::Expr::EllipsisLiteral(_) => return Ok(None),
                ast::Expr::Yield(_) | ast::Expr::YieldFrom(_) if !self.place.in_function => {
                    return refuse("`yield` stands outside a function", "indent it under `def moves(...):`");
                }
                ast::Expr::Yield(item) => {
                    self.place.has_yielded = true;
                    StmtKind::Yield(self.or_none(item.value.as_deref(), range)?)
                }
                ast::Expr::YieldFrom(items) => {
                    self.place.has_yielded = true;
                    StmtKind::YieldFrom(self.expr(&items.value)?)
                }
                value => StmtKind::Expr(self.expr(value)?),
            },
            S::Assign(assign) => return self.assignment(&assign.targets, &assign.value),
            S::AnnAssign(assign) => {
                Mentioned(&mut self.uses).visit_expr(&assign.annotation);
                let Some(value) = &assign.value else { return Ok(None) };
                return self.assignment(std::slice::from_ref(&assign.target), value);
            }
            S::AugAssign(update) if update.op.is_div() && self.has_fractions => {
                let operands = [self.expr(&update.target)?, self.expr(&update.value)?];
                // The target is evaluated twice, before and after the divisor.
                if operands[0].has_effects() {
                    let message = "`/=` is not available where its target has a call";
                    return Err(self.refuse(range, message, "keep the index in a variable"));
                }
                StmtKind::Assign { targets: vec![self.target(&update.target)?], value: self.quotient(operands, range) }
            }
            S::AugAssign(update) => StmtKind::Update {
                op: self.operator(update.op, update.target.range(), update.value.range())?,
                target: self.target(&update.target)?,
                value: self.expr(&update.value)?,
            },
            S::Delete(delete) => StmtKind::Delete(match &delete.targets[..] {
                [only] => self.target(only)?,
                several => self.unpacking(several, range)?,
            }),
            S::If(branch) => self.branches(&branch.test, &branch.body, &branch.elif_else_clauses)?,
            S::While(repeat) => StmtKind::While {
                test: self.expr(&repeat.test)?,
                body: self.loop_body(&repeat.body)?,
                otherwise: self.block(&repeat.orelse)?,
            },
            S::For(repeat) if !repeat.is_async => StmtKind::For {
                target: self.target(&repeat.target)?,
                iterable: self.expr(&repeat.iter)?,
                body: self.loop_body(&repeat.body)?,
                otherwise: self.block(&repeat.orelse)?,
            },
            S::Break(_) if self.place.in_loop => StmtKind::Break,
            S::Continue(_) if self.place.in_loop => StmtKind::Continue,
            S::Break(_) | S::Continue(_) => return refuse("this stands outside a loop", "to stop, write `return`"),
            S::Return(result) if self.place.in_function => {
                StmtKind::Return(self.or_none(result.value.as_deref(), range)?)
            }
            S::Return(_) => return refuse("`return` stands outside a function", "check its indentation"),
            S::Assert(check) => StmtKind::Assert {
                test: self.expr(&check.test)?,
                message: check.msg.as_deref().map(|message| self.expr(message)).transpose()?,
            },
            S::Raise(raise) => {
                let call = raise.exc.as_deref().and_then(ast::Expr::as_call_expr);
                let message = call.and_then(|call| call.arguments.args.first()).map(|message| self.expr(message));
                StmtKind::Assert { test: self.node(ExprKind::Bool(false), range), message: message.transpose()? }
            }
            S::FunctionDef(def) if !def.is_async => self.definition(def)?,
            S::Nonlocal(list) => {
                for name in &list.names {
                    let outer = self.find_below(self.scopes.len() - 1, name);
                    if !matches!(outer, Some(Binding::Variable(id)) if !self.program.variable(id).global) {
                        return Err(self.error(name.range(), format!("no function around this one has `{name}`")));
                    }
                }
                return Ok(None);
            }
            S::Global(list) => {
                // Naming a constant that the function only reads is harmless.
                let assigned =
                    |name: &&ast::Identifier| self.scopes.last().is_some_and(|s| s.contains_key(name.as_str()));
                let Some(name) =
                    list.names.iter().find(assigned).filter(|_| self.place.in_function && !self.is_brute_force)
                else {
                    return Ok(None);
                };
                return refuse(
                    &format!("a function cannot change the global `{name}`"),
                    "rows are solved in any order: pass it as an argument, or move both into a function and write `nonlocal`",
                );
            }
            S::ClassDef(_) => return refuse("classes are not available", "use tuples and plain functions"),
            S::Try(_) => return refuse("`try` is not available", "test for the failing case with `if`"),
            S::With(_) => return refuse("`with` is not available", "a game file cannot touch files; use a constant"),
            S::Match(_) => return refuse("`match` is not available", "write `if` and `elif`"),
            S::For(_) | S::FunctionDef(_) | S::IpyEscapeCommand(_) => {
                return refuse("`async` is not available", "remove it");
            }
        }))
    }

    fn or_none(&mut self, value: Option<&ast::Expr>, range: TextRange) -> Result<Expr> {
        match value {
            Some(value) => self.expr(value),
            None => Ok(self.node(ExprKind::None, range)),
        }
    }

    fn assignment(&mut self, targets: &[ast::Expr], value: &ast::Expr) -> Result<Option<StmtKind>> {
        // `Position = tuple[int, ...]` serves annotations alone.
        if let ast::Expr::Subscript(alias) = value
            && self.path(&alias.value).is_some_and(|path| !path.starts_with("string."))
        {
            Mentioned(&mut self.uses).visit_expr(value);
            return Ok(None);
        }
        let targets = targets.iter().map(|target| self.target(target)).collect::<Result<_>>()?;
        Ok(Some(StmtKind::Assign { targets, value: self.expr(value)? }))
    }

    fn branches(&mut self, test: &ast::Expr, then: &[ast::Stmt], rest: &[ast::ElifElseClause]) -> Result<StmtKind> {
        let (test, then) = (self.expr(test)?, self.block(then)?);
        let otherwise = match rest {
            [] => Vec::new(),
            [ast::ElifElseClause { test: None, body, .. }, ..] => self.block(body)?,
            [ast::ElifElseClause { test: Some(test), body, range, .. }, rest @ ..] => {
                let range = TextRange::new(range.start(), test.end());
                let kind = self.nested(range, |this| this.branches(test, body, rest))?;
                vec![Stmt { kind, span: self.span(range) }]
            }
        };
        Ok(StmtKind::If { test, then, otherwise })
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        let outer = std::mem::replace(&mut self.place.in_loop, true);
        let body = self.block(body);
        self.place.in_loop = outer;
        body
    }

    pub(super) fn target(&mut self, target: &ast::Expr) -> Result<Target> {
        match target {
            ast::Expr::Tuple(tuple) => self.unpacking(&tuple.elts, tuple.range),
            ast::Expr::List(list) => self.unpacking(&list.elts, list.range),
            ast::Expr::Attribute(_) => Err(self.refuse(target.range(), "attributes cannot be set", "use a variable")),
            _ => {
                let place = self.expr(target)?;
                match place.kind {
                    ExprKind::Variable(id) => Ok(Target::Variable(id)),
                    ExprKind::Index { .. } | ExprKind::Slice { .. } => Ok(Target::Item(Box::new(place))),
                    _ => Err(self.error(target.range(), "this cannot be assigned to")),
                }
            }
        }
    }

    fn unpacking(&mut self, items: &[ast::Expr], range: TextRange) -> Result<Target> {
        let star = items.iter().position(ast::Expr::is_starred_expr);
        if star != items.iter().rposition(ast::Expr::is_starred_expr) {
            return Err(self.error(range, "only one target can have a `*`"));
        }
        let bare = items.iter().map(|item| item.as_starred_expr().map_or(item, |starred| &starred.value));
        let targets = self.nested(range, |this| bare.map(|item| this.target(item)).collect())?;
        Ok(Target::Unpack { targets, star, span: self.span(range) })
    }

    fn definition(&mut self, def: &ast::StmtFunctionDef) -> Result<StmtKind> {
        for decorator in &def.decorator_list {
            let callee = decorator.expression.as_call_expr().map_or(&decorator.expression, |call| &call.func);
            if !matches!(self.path(callee).as_deref(), Some("functools.cache" | "functools.lru_cache")) {
                self.expr(callee)?;
                let help = "the decorators are functools.cache and functools.lru_cache";
                return Err(self.refuse(decorator.range, "this decorator is not available", help));
            }
        }
        let annotations = def.parameters.iter().filter_map(|parameter| parameter.annotation());
        annotations.chain(def.returns.as_deref()).for_each(|kind| Mentioned(&mut self.uses).visit_expr(kind));
        let id = self.function(&def.name, def.name.range(), Some(&def.parameters), Body::Block(&def.body))?;
        self.program.functions[id.0].cached = !def.decorator_list.is_empty();
        self.bind_function(def, id)
    }

    pub(super) fn bind_function(&mut self, def: &ast::StmtFunctionDef, id: FunctionId) -> Result<StmtKind> {
        let mut scopes = self.scopes.iter().rev();
        let Some(&Binding::Variable(variable)) = scopes.find_map(|scope| scope.get(def.name.as_str())) else {
            return Err(self.error(def.name.range(), "a function cannot take this name"));
        };
        if self.program.variable(variable).bindings == 1 {
            self.program.variables[variable.0].function = Some(id);
        }
        let value = self.node(ExprKind::Function(id), def.name.range());
        Ok(StmtKind::Assign { targets: vec![Target::Variable(variable)], value })
    }

    pub(super) fn function(
        &mut self,
        name: &str,
        range: TextRange,
        parameters: Option<&ast::Parameters>,
        body: Body<'_>,
    ) -> Result<FunctionId> {
        if let Some(keywords) = parameters.and_then(|list| list.kwarg.as_ref()) {
            return Err(self.refuse(keywords.range, "`**` parameters are not available", "name each parameter"));
        }
        let listed: Vec<_> = parameters.iter().flat_map(|list| list.iter_non_variadic_params()).collect();
        let by_position = listed.len() - parameters.map_or(0, |list| list.kwonlyargs.len());
        let defaults = listed.iter().map(|parameter| parameter.default().map(|value| self.expr(value)).transpose());
        let defaults: Vec<_> = defaults.collect::<Result<_>>()?;
        let outer = std::mem::replace(&mut self.place, Place { in_function: true, ..Place::default() });
        let is_claim = name == "claim" && !outer.in_function && self.top_scopes > 1;
        let function = self.scoped(|this| {
            let mut function = Function::new(name, this.span(range));
            function.variables.start = this.program.variables.len();
            for (i, (parameter, default)) in listed.iter().zip(defaults).enumerate() {
                let variable = this.declare(parameter.name(), parameter.name().range());
                if this.program.variable(variable).bindings > 1 {
                    return Err(this.error(parameter.range, format!("two parameters are named `{}`", parameter.name())));
                }
                if is_claim {
                    this.column_variables.insert(variable, false);
                }
                function.parameters.push(Parameter { variable, default, keyword_only: i >= by_position });
            }
            function.rest = parameters.and_then(|list| list.vararg.as_ref()).map(|r| this.declare(&r.name, r.range));
            function.body = this.body(body)?;
            function.generator = this.place.has_yielded;
            Ok(function)
        });
        self.place = outer;
        Ok(self.add_function(function?))
    }

    /// Declares the names that `body` binds in the innermost scope, and reads it.
    pub(super) fn body(&mut self, body: Body<'_>) -> Result<Vec<Stmt>> {
        let mut bound = Bound::default();
        match body {
            Body::Block(block) => bound.visit_body(block),
            Body::Expr(value) => bound.visit_expr(value),
        }
        self.declare_all(&bound)?;
        match body {
            Body::Block(block) => self.block(block),
            Body::Expr(value) => {
                Ok(vec![Stmt { kind: StmtKind::Return(self.expr(value)?), span: self.span(value.range()) }])
            }
        }
    }

    pub(super) fn add_function(&mut self, mut function: Function) -> FunctionId {
        function.variables.end = self.program.variables.len();
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() - 1)
    }
}
