//! Expressions and comprehensions.

use mexlab_model::law::{Binary, Expr, Fold, Name, Source, Unary};
use mexlab_model::{Int, Result};
use num_bigint::BigInt;
use ruff_python_ast as ast;

use super::{Bindings, Reader};

pub(super) fn operator(op: ast::Operator) -> Option<Binary> {
    use ast::Operator as O;
    Some(match op {
        O::Add => Binary::Add,
        O::Sub => Binary::Sub,
        O::Mult => Binary::Mul,
        O::FloorDiv => Binary::FloorDiv,
        O::Mod => Binary::Mod,
        O::Pow => Binary::Pow,
        O::LShift => Binary::Shl,
        O::RShift => Binary::Shr,
        O::BitAnd => Binary::BitAnd,
        O::BitOr => Binary::BitOr,
        O::BitXor => Binary::BitXor,
        O::Div => Binary::Div,
        O::MatMult => return None,
    })
}

impl Reader<'_> {
    pub(super) fn all(&self, nodes: &[ast::Expr], names: &Bindings) -> Result<Vec<Expr>> {
        nodes.iter().map(|node| self.expression(node, names)).collect()
    }

    pub(super) fn expression(&self, node: &ast::Expr, names: &Bindings) -> Result<Expr> {
        crate::with_stack(|| self.read(node, names)?.ok_or_else(|| self.refuse(node, "this expression")))
    }

    fn read(&self, node: &ast::Expr, names: &Bindings) -> Result<Option<Expr>> {
        let read = |node: &ast::Expr| self.expression(node, names);
        Ok(Some(match node {
            ast::Expr::Name(name) => {
                let bound = names.iter().rfind(|(own, _)| **own == *name.id.as_str());
                bound.map_or_else(|| Expr::var(name.id.as_str()), |(_, value)| value.clone())
            }
            ast::Expr::BooleanLiteral(literal) => literal.value.into(),
            ast::Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(n), .. }) => {
                let big = || BigInt::parse_bytes(self.text(node).as_bytes(), 10).map(Int::from);
                return Ok(n.as_i64().map(Int::from).or_else(big).map(Expr::Int));
            }
            ast::Expr::StringLiteral(literal) => match Vec::from_iter(literal.value.chars().map(Expr::Char)) {
                letters if letters.len() == 1 => letters[0].clone(),
                letters => Expr::List(letters),
            },
            ast::Expr::List(ast::ExprList { elts, .. }) | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                Expr::List(self.all(elts, names)?)
            }
            ast::Expr::Dict(dictionary) => return self.dictionary(dictionary, names),
            ast::Expr::Set(set) => Expr::List(self.all(&set.elts, names)?).unary(Unary::Distinct),
            ast::Expr::UnaryOp(unary) => match (unary.op, read(&unary.operand)?) {
                (ast::UnaryOp::Not, operand) => !operand,
                (ast::UnaryOp::USub, Expr::Int(n)) => Expr::Int(-&n),
                (ast::UnaryOp::USub, operand) => -operand,
                (ast::UnaryOp::UAdd, operand) => operand,
                (ast::UnaryOp::Invert, operand) => -operand - 1,
            },
            ast::Expr::BinOp(binary) => match operator(binary.op) {
                Some(op) => read(&binary.left)?.binary(op, read(&binary.right)?),
                None => return Ok(None),
            },
            ast::Expr::BoolOp(chain) => {
                let op = if chain.op == ast::BoolOp::And { Binary::And } else { Binary::Or };
                return Ok(self.all(&chain.values, names)?.into_iter().reduce(|a, b| a.binary(op, b)));
            }
            ast::Expr::Compare(chain) => return self.comparison(chain, names),
            ast::Expr::If(choice) => read(&choice.test)?.choose(read(&choice.body)?, read(&choice.orelse)?),
            ast::Expr::Subscript(subscript) => match &*subscript.slice {
                ast::Expr::Slice(slice) => {
                    let end = |end: &Option<Box<ast::Expr>>| end.as_deref().map(read).transpose();
                    match end(&slice.step)?.map_or(Some(1), |step| step.as_i64()).filter(|step| *step != 0) {
                        Some(step) => read(&subscript.value)?.slice(end(&slice.lower)?, end(&slice.upper)?, step),
                        None => return Ok(None),
                    }
                }
                index => read(&subscript.value)?.binary(Binary::Index, read(index)?),
            },
            ast::Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | ast::Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                return if generators.len() == 1 {
                    self.nested(elt, generators, None, names).map(Some)
                } else {
                    Ok(None)
                };
            }
            ast::Expr::SetComp(set) if set.generators.len() == 1 => {
                self.nested(&set.elt, &set.generators, None, names)?.unary(Unary::Distinct)
            }
            ast::Expr::Call(call) => return self.call(call, names),
            _ => return Ok(None),
        }))
    }

    /// A comprehension. With several clauses, the list of each inner one is folded.
    pub(super) fn nested(
        &self,
        item: &ast::Expr,
        clauses: &[ast::Comprehension],
        fold: Option<Fold>,
        names: &Bindings,
    ) -> Result<Expr> {
        let Some((clause, inner)) = clauses.split_first() else { return self.expression(item, names) };
        let mut inside = names.clone();
        let source = self.source_of(&clause.target, &clause.iter, &mut inside)?;
        let filter = self.all(&clause.ifs, &inside)?.into_iter().reduce(|a, b| a.binary(Binary::And, b));
        let each = self.nested(item, inner, fold, &inside)?.each(source, filter);
        Ok(fold.into_iter().fold(each, Expr::fold))
    }

    fn comparison(&self, chain: &ast::ExprCompare, names: &Bindings) -> Result<Option<Expr>> {
        let mut left = self.expression(&chain.left, names)?;
        let mut links = Vec::new();
        for (op, right) in chain.ops.iter().zip(self.all(&chain.comparators, names)?) {
            let link = |op: Binary| left.clone().binary(op, right.clone());
            links.push(match op {
                ast::CmpOp::Eq => link(Binary::Eq),
                ast::CmpOp::NotEq => link(Binary::Ne),
                ast::CmpOp::Lt => link(Binary::Lt),
                ast::CmpOp::LtE => link(Binary::Le),
                ast::CmpOp::Gt => link(Binary::Gt),
                ast::CmpOp::GtE => link(Binary::Ge),
                ast::CmpOp::In => link(Binary::In),
                ast::CmpOp::NotIn => !link(Binary::In),
                ast::CmpOp::Is | ast::CmpOp::IsNot => return Ok(None),
            });
            left = right;
        }
        Ok(links.into_iter().reduce(|a, b| a.binary(Binary::And, b)))
    }

    /// What `for target in sequence` runs over. The names that it binds join `names`.
    pub(super) fn source_of(&self, target: &ast::Expr, sequence: &ast::Expr, names: &mut Bindings) -> Result<Source> {
        let parts = target.as_tuple_expr().map_or(std::slice::from_ref(target), |tuple| &tuple.elts);
        let name_of = |part: &ast::Expr| match part.as_name_expr() {
            Some(name) => Ok(Name::from(name.id.as_str())),
            None => Err(self.refuse(part, "this pattern")),
        };
        let written: Vec<Name> = parts.iter().map(name_of).collect::<Result<_>>()?;
        // A bound name must not capture a name inside what another local stands for.
        let apart = |name: &str| {
            let mut own = name.to_owned();
            while names.iter().any(|(_, value)| value.mentions(&own)) {
                own.push('_');
            }
            Name::from(own)
        };
        let bound: Vec<Name> = written.iter().map(|name| apart(name)).collect();
        let mut values: Vec<Expr> = bound.iter().cloned().map(Expr::Var).collect();
        let call = sequence.as_call_expr().filter(|call| call.arguments.keywords.is_empty());
        let called = call.map(|call| (self.text(&*call.func), &call.arguments.args[..]));
        let read = |node: &ast::Expr| self.expression(node, names);
        let source = match (&bound[..], called) {
            ([x], _) if !target.is_tuple_expr() => Source::Items(x.clone(), read(sequence)?),
            ([i, x], Some(("enumerate", [items]))) => Source::Enumerate(i.clone(), x.clone(), read(items)?),
            ([x, y], Some(("zip", [left, right]))) => Source::Zip(x.clone(), y.clone(), read(left)?, read(right)?),
            ([x, y], Some(("combinations", [items, two]))) if read(two)?.as_i64() == Some(2) => {
                Source::Pairs(x.clone(), y.clone(), read(items)?)
            }
            _ => {
                let whole = apart(&written.concat());
                values = (0..bound.len() as i64).map(|i| Expr::Var(whole.clone()).binary(Binary::Index, i)).collect();
                Source::Items(whole, read(sequence)?)
            }
        };
        names.extend(written.into_iter().zip(values));
        Ok(source)
    }
}
