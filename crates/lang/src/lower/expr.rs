//! Expressions.

use mexlab_model::{Int, Result};
use num_bigint::BigInt;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, CmpOp, Operator};
use ruff_text_size::{Ranged, TextRange};

use super::Lowering;
use super::scope::{Binding, Bound};
use super::stmt::Body;
use crate::advice::closest;
use crate::{
    Arguments, BinaryOp, Builtin, Clause, Collection, CompareOp, Comprehension, Expr, ExprKind, Method, Signature,
    UnaryOp,
};

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let kind = self.nested(expr.range(), |this| this.expr_kind(expr))?;
        Ok(self.node(kind, expr.range()))
    }

    pub(super) fn node(&self, kind: ExprKind, range: TextRange) -> Expr {
        Expr { kind, span: self.span(range) }
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn optional(&mut self, expr: Option<&ast::Expr>) -> Result<Option<Box<Expr>>> {
        expr.map(|expr| self.boxed(expr)).transpose()
    }

    fn exprs(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Like `exprs`, where `*` may stand.
    fn items(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        let item = |expr: &ast::Expr| match expr {
            ast::Expr::Starred(star) => self.boxed(&star.value).map(|e| self.node(ExprKind::Starred(e), star.range)),
            _ => self.expr(expr),
        };
        exprs.iter().map(item).collect()
    }

    fn expr_kind(&mut self, expr: &ast::Expr) -> Result<ExprKind> {
        use ast::Expr as E;
        let range = expr.range();
        let refuse = |message: &str, help: &str| Err(self.refuse(range, message, help));
        Ok(match expr {
            E::NoneLiteral(_) => ExprKind::None,
            E::BooleanLiteral(literal) => ExprKind::Bool(literal.value),
            E::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Float(x), .. }) if self.is_brute_force => {
                self.float(&format!("{x:?}"), range)
            }
            E::NumberLiteral(literal) => ExprKind::Int(self.number(literal)?),
            E::StringLiteral(literal) => ExprKind::Str(literal.value.to_str().to_owned()),
            E::FString(literal) => self.f_string(literal)?,
            E::Name(name) => match self.find(&name.id) {
                Some(Binding::Variable(id)) => {
                    self.column_variables.entry(id).and_modify(|read| *read = true);
                    ExprKind::Variable(id)
                }
                Some(Binding::Imported(path)) => self.member(&path, range)?,
                None => return Err(self.unknown_name(&name.id, range)),
            },
            E::Attribute(member) => match self.path(expr) {
                Some(path) if !self.is_text(&member.value) => self.member(&path, range)?,
                _ => match (self.boxed(&member.value)?, self.method(&member.attr, member.attr.range())?) {
                    // These two are attributes in Python, and need no call.
                    (receiver, method @ (Method::Numerator | Method::Denominator)) => {
                        ExprKind::Method { receiver, method, arguments: Arguments::default() }
                    }
                    (receiver, method) => ExprKind::BoundMethod { receiver: Some(receiver), method },
                },
            },
            E::Tuple(tuple) => ExprKind::Tuple(self.items(&tuple.elts)?),
            E::List(list) => ExprKind::List(self.items(&list.elts)?),
            E::Set(set) => ExprKind::Set(self.items(&set.elts)?),
            E::Dict(dict) => {
                let entry = |item: &ast::DictItem| {
                    Ok((self.optional(item.key.as_ref())?.map(|key| *key), self.expr(&item.value)?))
                };
                ExprKind::Dict(dict.items.iter().map(entry).collect::<Result<_>>()?)
            }
            E::UnaryOp(unary) => match (unary.op, self.boxed(&unary.operand)?) {
                (ast::UnaryOp::USub, operand) => match &operand.kind {
                    ExprKind::Int(n) => ExprKind::Int(-n),
                    _ => ExprKind::Unary(UnaryOp::Negate, operand),
                },
                (ast::UnaryOp::UAdd, operand) => ExprKind::Unary(UnaryOp::Plus, operand),
                (ast::UnaryOp::Invert, operand) => ExprKind::Unary(UnaryOp::Invert, operand),
                (ast::UnaryOp::Not, operand) => ExprKind::Unary(UnaryOp::Not, operand),
            },
            E::BinOp(binary) if binary.op.is_div() && self.has_fractions => {
                let operands = [self.expr(&binary.left)?, self.expr(&binary.right)?];
                self.quotient(operands, range).kind
            }
            E::BinOp(binary) => {
                let op = self.operator(binary.op, binary.left.range(), binary.right.range())?;
                ExprKind::Binary(op, self.boxed(&binary.left)?, self.boxed(&binary.right)?)
            }
            E::BoolOp(chain) if chain.op.is_and() => ExprKind::And(self.exprs(&chain.values)?),
            E::BoolOp(chain) => ExprKind::Or(self.exprs(&chain.values)?),
            E::Compare(chain) => ExprKind::Compare {
                first: self.boxed(&chain.left)?,
                rest: chain.ops.iter().map(comparison).zip(self.exprs(&chain.comparators)?).collect(),
            },
            E::If(choice) => ExprKind::If {
                then: self.boxed(&choice.body)?,
                test: self.boxed(&choice.test)?,
                otherwise: self.boxed(&choice.orelse)?,
            },
            E::Named(named) => match self.expr(&named.target)?.kind {
                ExprKind::Variable(id) => ExprKind::Named(id, self.boxed(&named.value)?),
                _ => return Err(self.error(range, "`:=` needs a variable on its left")),
            },
            E::Subscript(item) => match &*item.slice {
                E::Slice(slice) => ExprKind::Slice {
                    value: self.boxed(&item.value)?,
                    start: self.optional(slice.lower.as_deref())?,
                    stop: self.optional(slice.upper.as_deref())?,
                    step: self.optional(slice.step.as_deref())?,
                },
                index => ExprKind::Index { value: self.boxed(&item.value)?, index: self.boxed(index)? },
            },
            E::Call(call) => self.call(call)?,
            E::Lambda(lambda) => {
                let parameters = lambda.parameters.as_deref();
                ExprKind::Function(self.function("lambda", range, parameters, Body::Expr(&lambda.body))?)
            }
            E::ListComp(c) => self.comprehension(Collection::List, None, &c.elt, &c.generators)?,
            E::SetComp(c) => self.comprehension(Collection::Set, None, &c.elt, &c.generators)?,
            E::Generator(c) => self.comprehension(Collection::Generator, None, &c.elt, &c.generators)?,
            E::DictComp(c) if c.key.is_some() => {
                self.comprehension(Collection::Dict, c.key.as_deref(), &c.value, &c.generators)?
            }
            E::Yield(_) | E::YieldFrom(_) => {
                return refuse("`yield` cannot stand inside an expression", "give it a line of its own");
            }
            E::Starred(_) | E::DictComp(_) => {
                return refuse("`*` cannot stand here", "it unpacks into a tuple, a list or a call, as in (*a, b)");
            }
            E::Slice(_) => return refuse("a slice cannot stand here", "index one level at a time, as in a[i][j:]"),
            E::BytesLiteral(_) | E::TString(_) => {
                return refuse("this literal is not available", "write a plain string");
            }
            E::EllipsisLiteral(_) => return refuse("`...` is not a value here", "write None"),
            E::Await(_) | E::IpyEscapeCommand(_) => return refuse("this is not available in rules", "remove it"),
        })
    }

    /// Whether `expr` names a string constant of a module, whose attributes are methods.
    fn is_text(&mut self, expr: &ast::Expr) -> bool {
        self.path(expr).is_some_and(|path| path.starts_with("string."))
    }

    fn number(&self, literal: &ast::ExprNumberLiteral) -> Result<Int> {
        let text = self.program.text(self.span(literal.range)).replace('_', "").to_lowercase();
        let help = match literal.value {
            ast::Number::Int(_) if text.len() > 20_000 => "write it as a power or a product",
            ast::Number::Int(_) => {
                let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)];
                let parsed = prefixed.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)));
                let number = parsed.and_then(|(digits, radix)| BigInt::parse_bytes(digits.as_bytes(), radix));
                return number.map(Int::from).ok_or_else(|| self.error(literal.range, "this number cannot be read"));
            }
            ast::Number::Float(0.5) if self.has_fractions => "write Fraction(1, 2), or isqrt(n) for n ** 0.5",
            ast::Number::Float(0.5) => "write isqrt(n) for n ** 0.5, and n // 2 for n * 0.5",
            ast::Number::Float(_) if text.contains('e') => "write a power of ten as 10**9",
            _ if self.has_fractions => "write a fraction, as in Fraction(3, 4)",
            _ => "write a ratio of integers, as in 3 * n // 4; quote an octal code, as in \"0.07\"",
        };
        let message = if literal.value.is_int() { "this number is too long" } else { "floats are not available" };
        Err(self.refuse(literal.range, message, help))
    }

    /// `a / b`, which in a claim is exact.
    pub(super) fn quotient(&mut self, operands: [Expr; 2], range: TextRange) -> Expr {
        self.applied(if self.is_brute_force { Builtin::OpTruediv } else { Builtin::Quotient }, operands.into(), range)
    }

    /// A float is spelt as `float("2.5")`.
    pub(super) fn float(&self, text: &str, range: TextRange) -> ExprKind {
        self.applied(Builtin::Float, vec![self.node(ExprKind::Str(text.to_owned()), range)], range).kind
    }

    /// `float("inf")` and its negative, the only floats in a claim.
    fn infinity(&mut self, call: &ast::ExprCall) -> Option<ExprKind> {
        let [ast::Expr::StringLiteral(text)] = &*call.arguments.args else { return None };
        let text = text.value.to_str().to_lowercase();
        let is_infinity = matches!(text.strip_prefix(['+', '-']).unwrap_or(&text), "inf" | "infinity");
        let meant = self.has_fractions && is_infinity && self.path(&call.func).is_some_and(|path| path == "float");
        meant.then(|| self.float(&text, call.range()))
    }

    /// The operator stands between `left` and `right`.
    pub(super) fn operator(&self, op: Operator, left: TextRange, right: TextRange) -> Result<BinaryOp> {
        let refuse = |symbol: char, message, help| {
            let offset = self.current().text[left.end().into()..right.start().into()].find(symbol).unwrap_or(0);
            let start = left.end() + ruff_text_size::TextSize::new(offset as u32);
            Err(self.refuse(TextRange::at(start, 1.into()), message, help))
        };
        Ok(match op {
            Operator::Add => BinaryOp::Add,
            Operator::Sub => BinaryOp::Sub,
            Operator::Mult => BinaryOp::Mul,
            Operator::FloorDiv => BinaryOp::FloorDiv,
            Operator::Mod => BinaryOp::Mod,
            Operator::Pow => BinaryOp::Pow,
            Operator::LShift => BinaryOp::ShiftLeft,
            Operator::RShift => BinaryOp::ShiftRight,
            Operator::BitAnd => BinaryOp::BitAnd,
            Operator::BitOr => BinaryOp::BitOr,
            Operator::BitXor => BinaryOp::BitXor,
            Operator::Div => {
                return refuse('/', "`/` gives a float", "write `//`, which rounds down; -(-a // b) rounds up");
            }
            Operator::MatMult => return refuse('@', "`@` is not available", "write the product with loops"),
        })
    }

    pub(super) fn method(&self, name: &str, range: TextRange) -> Result<Method> {
        Method::find(name).ok_or_else(|| {
            let help = match (name, closest(name, Method::ALL.iter().map(|method| method.name()))) {
                ("size" | "length", _) => "write len(x)".to_owned(),
                ("push" | "push_back", _) => "did you mean `append`?".to_owned(),
                (_, Some(near)) => format!("did you mean `{near}`?"),
                _ => "rules may use the usual methods of int, str, tuple, list, set and dict".to_owned(),
            };
            self.refuse(range, format!("the attribute `{name}` is not available"), help)
        })
    }

    fn call(&mut self, call: &ast::ExprCall) -> Result<ExprKind> {
        if let Some(infinity) = self.infinity(call) {
            return Ok(infinity);
        }
        let mut callee = None;
        if let ast::Expr::Name(name) = &*call.func {
            let binding = self.find(&name.id);
            let column = matches!(binding, Some(Binding::Variable(id)) if self.column_variables.contains_key(&id));
            if (column || binding.is_none()) && self.callable.contains(&name.id.as_str()) {
                if let Some(keyword) = call.arguments.keywords.first() {
                    return Err(self.refuse(keyword.range, "a column takes no keywords", "give the position in order"));
                }
                let arguments = self.items(&call.arguments.args)?;
                return Ok(ExprKind::Column { name: name.id.to_string(), arguments });
            }
            // A column may share its name with a function: `product`, or the helper that computed it.
            if column {
                let kind = match self.find_below(self.top_scopes, &name.id) {
                    Some(Binding::Variable(id)) => ExprKind::Variable(id),
                    Some(Binding::Imported(path)) => self.member(&path, name.range)?,
                    None => {
                        let message = format!("the column `{}` cannot be called here", name.id);
                        return Err(self.refuse(name.range, message, "only a result column takes another position"));
                    }
                };
                callee = Some(self.node(kind, name.range));
            }
        }
        let callee = callee.map_or_else(|| self.expr(&call.func), Ok)?;
        let mut arguments = Arguments { positional: self.items(&call.arguments.args)?, keywords: Vec::new() };
        for keyword in &call.arguments.keywords {
            let Some(name) = &keyword.arg else {
                return Err(self.refuse(keyword.range, "`**` is not available in a call", "name each argument"));
            };
            arguments.keywords.push((name.to_string(), self.expr(&keyword.value)?));
        }
        Ok(match callee.kind {
            ExprKind::BoundMethod { receiver: Some(receiver), method } => {
                self.check_arguments(method.name(), method.signature(), &arguments, call.range())?;
                ExprKind::Method { receiver, method, arguments }
            }
            _ => {
                if let ExprKind::Builtin(builtin) = callee.kind {
                    self.check_arguments(builtin.name(), builtin.signature(), &arguments, call.range())?;
                }
                ExprKind::Call { callee: Box::new(callee), arguments }
            }
        })
    }

    fn check_arguments(&self, name: &str, signature: Signature, arguments: &Arguments, range: TextRange) -> Result<()> {
        let starred = arguments.positional.iter().any(|argument| matches!(argument.kind, ExprKind::Starred(_)));
        let keywords: Vec<&str> = arguments.keywords.iter().map(|(keyword, _)| keyword.as_str()).collect();
        let count = if starred { signature.least } else { arguments.positional.len() };
        signature.check(name, count, &keywords).map_err(|message| self.error(range, message))
    }

    fn comprehension(
        &mut self,
        kind: Collection,
        key: Option<&ast::Expr>,
        value: &ast::Expr,
        clauses: &[ast::Comprehension],
    ) -> Result<ExprKind> {
        // The first iterable belongs to the scope around.
        let mut first = Some(self.expr(&clauses[0].iter)?);
        let depth = self.depth;
        let result = self.scoped(|this| {
            let mut bound = Bound::default();
            clauses.iter().for_each(|clause| bound.visit_expr(&clause.target));
            this.declare_all(&bound)?;
            let mut lowered = Vec::new();
            for clause in clauses {
                this.depth += 1;
                lowered.push(Clause {
                    iterable: first.take().map_or_else(|| this.expr(&clause.iter), Ok)?,
                    target: this.target(&clause.target)?,
                    conditions: this.exprs(&clause.ifs)?,
                });
            }
            let mut element = this.expr(value)?;
            if let Some(key) = key {
                let pair = ExprKind::Tuple(vec![this.expr(key)?, element]);
                element = this.node(pair, key.range().cover(value.range()));
            }
            Ok(ExprKind::Comprehension(Box::new(Comprehension { kind, element, clauses: lowered })))
        });
        self.depth = depth;
        result
    }

    fn f_string(&mut self, literal: &ast::ExprFString) -> Result<ExprKind> {
        let mut pieces = Vec::new();
        for part in &literal.value {
            match part {
                ast::FStringPart::Literal(text) => {
                    pieces.push(self.node(ExprKind::Str(text.value.to_string()), text.range))
                }
                ast::FStringPart::FString(text) => pieces.extend(self.fields(&text.elements)?),
            }
        }
        Ok(self.joined(pieces, literal.range).kind)
    }

    fn fields(&mut self, elements: &ast::InterpolatedStringElements) -> Result<Vec<Expr>> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(text) => {
                    pieces.push(self.node(ExprKind::Str(text.value.to_string()), text.range));
                    continue;
                }
            };
            let mut conversion = field.conversion;
            if let Some(label) = &field.debug_text {
                let source = self.program.text(self.span(field.expression.range()));
                let label = format!("{}{source}{}", label.leading(), label.trailing());
                pieces.push(self.node(ExprKind::Str(label), field.range));
                if conversion.is_none() && field.format_spec.is_none() {
                    conversion = ast::ConversionFlag::Repr;
                }
            }
            let value = self.expr(&field.expression)?;
            let mut arguments = vec![match conversion {
                ast::ConversionFlag::None => value,
                ast::ConversionFlag::Str => self.applied(Builtin::Str, vec![value], field.range),
                _ => self.applied(Builtin::Repr, vec![value], field.range),
            }];
            if let Some(spec) = &field.format_spec {
                let parts = self.nested(spec.range, |this| this.fields(&spec.elements))?;
                arguments.push(self.joined(parts, spec.range));
            }
            pieces.push(self.applied(Builtin::Format, arguments, field.range));
        }
        Ok(pieces)
    }

    pub(super) fn applied(&self, builtin: Builtin, positional: Vec<Expr>, range: TextRange) -> Expr {
        let callee = Box::new(self.node(ExprKind::Builtin(builtin), range));
        self.node(ExprKind::Call { callee, arguments: Arguments { positional, keywords: Vec::new() } }, range)
    }

    fn joined(&self, mut pieces: Vec<Expr>, range: TextRange) -> Expr {
        if pieces.len() == 1 {
            return pieces.remove(0);
        }
        let receiver = Box::new(self.node(ExprKind::Str(String::new()), range));
        let arguments = Arguments { positional: vec![self.node(ExprKind::Tuple(pieces), range)], keywords: Vec::new() };
        self.node(ExprKind::Method { receiver, method: Method::Join, arguments }, range)
    }
}

fn comparison(op: &CmpOp) -> CompareOp {
    match op {
        CmpOp::Eq => CompareOp::Equal,
        CmpOp::NotEq => CompareOp::NotEqual,
        CmpOp::Lt => CompareOp::Less,
        CmpOp::LtE => CompareOp::LessOrEqual,
        CmpOp::Gt => CompareOp::Greater,
        CmpOp::GtE => CompareOp::GreaterOrEqual,
        CmpOp::Is => CompareOp::Is,
        CmpOp::IsNot => CompareOp::IsNot,
        CmpOp::In => CompareOp::In,
        CmpOp::NotIn => CompareOp::NotIn,
    }
}
