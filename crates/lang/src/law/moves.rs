//! A game's `moves` as the condition "some move leads to a position that is not won".

use mexlab_model::Result;
use mexlab_model::law::{Binary, Expr, Fold, LAW};
use ruff_python_ast as ast;

use super::function::clauses;
use super::{Bindings, Reader};

impl Reader<'_> {
    /// Whether these statements yield a position of so many parts at which `law` is false.
    /// Each turn of a loop is read by itself, so the caller must test the result.
    pub(super) fn some_move(&self, statements: &[ast::Stmt], mut names: Bindings, parts: usize) -> Result<Expr> {
        let mut found = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                ast::Stmt::Expr(line) if line.value.is_string_literal_expr() => {}
                ast::Stmt::Expr(line)
                    if let ast::Expr::Yield(ast::ExprYield { value: Some(value), .. }) = &*line.value =>
                {
                    found.push(match self.expression(value, &names)? {
                        _ if value.is_list_expr() => return Err(self.refuse(statement, "a sum of games")),
                        Expr::List(items) if parts > 1 && items.len() == parts => !Expr::call(LAW, items),
                        position if parts == 1 => !Expr::call(LAW, [position]),
                        _ => return Err(self.refuse(statement, "this position")),
                    });
                }
                ast::Stmt::For(turns) if turns.orelse.is_empty() => {
                    let mut inside = names.clone();
                    let source = self.source_of(&turns.target, &turns.iter, &mut inside)?;
                    found.push(self.some_move(&turns.body, inside, parts)?.each(source, None).fold(Fold::Any));
                }
                ast::Stmt::If(choice) if self.assign(statement, &mut names.clone()).is_err() => {
                    let rest = self.some_move(&statements[index + 1..], names.clone(), parts)?;
                    let mut value = rest.clone();
                    for (test, body) in clauses(choice).rev() {
                        let own = self.some_move(body, names.clone(), parts)?;
                        let leaves = body.last().is_some_and(|last| last.is_continue_stmt() || last.is_return_stmt());
                        let own = if leaves { own } else { own.binary(Binary::Or, rest.clone()) };
                        value =
                            if let Some(test) = test { self.expression(test, &names)?.choose(own, value) } else { own };
                    }
                    found.push(value);
                    break;
                }
                ast::Stmt::Continue(_) | ast::Stmt::Return(ast::StmtReturn { value: None, .. }) => break,
                _ => self.assign(statement, &mut names)?,
            }
        }
        Ok(found.into_iter().reduce(|a, b| a.binary(Binary::Or, b)).unwrap_or(false.into()))
    }
}
