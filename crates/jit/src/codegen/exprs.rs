//! Expressions, and the collections that they build.

use mexlab_lang::{BinaryOp, Builtin, Collection, CompareOp, Expr, ExprKind, UnaryOp};
use mexlab_model::Int;

use super::loops::builtin_call;
use super::{Generator, Val};
use crate::routines::Routine;
use crate::runtime::fault::OVERFLOW;
use crate::runtime::{Heap, Kind, V, abi, evaluate, float, number};

/// A call of the runtime takes at most this many values from one list in the source.
const MOST_AT_ONCE: usize = 64;

/// Few enough to hand over at once, and none of them starred.
pub fn are_plain(items: &[Expr]) -> bool {
    items.len() <= MOST_AT_ONCE && !items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_)))
}

fn is_long_display(expr: &Expr) -> bool {
    let length = match &expr.kind {
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => items.len(),
        ExprKind::Dict(entries) => entries.len(),
        _ => return false,
    };
    let mut nodes = 0;
    mexlab_lang::Node::Expr(expr).walk(&mut |_| nodes += 1);
    length > MOST_AT_ONCE || nodes > MOST_AT_ONCE * MOST_AT_ONCE / 4
}

/// The value of an expression that needs no code. It points into `heap`.
pub fn literal(heap: &mut Heap, expr: &Expr, unbounded: bool) -> Option<V> {
    match &expr.kind {
        ExprKind::None => Some(V::NONE),
        ExprKind::Bool(truth) => Some(V::bool(*truth)),
        ExprKind::Int(Int::Small(n)) => Some(V::int(*n)),
        ExprKind::Int(Int::Big(n)) if unbounded => heap.big(n).ok(),
        ExprKind::Str(text) => heap.text(text).ok(),
        ExprKind::Builtin(builtin) => Some(V::builtin(*builtin)),
        ExprKind::Tuple(items) => literals(heap, items, unbounded),
        _ if let Some((Builtin::Float, [Expr { kind: ExprKind::Str(text), .. }])) = builtin_call(expr) => {
            float::parse(text).map(V::float)
        }
        ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Invert), operand) => {
            let first = V::int(if *op == UnaryOp::Negate { 0 } else { -1 });
            number::quick(BinaryOp::Sub, first, mexlab_lang::with_stack(|| literal(heap, operand, unbounded))?)
        }
        ExprKind::Binary(op, a, b) => {
            let mut operand = |expr: &Expr| mexlab_lang::with_stack(|| literal(heap, expr, unbounded));
            let b = operand(b)?;
            number::quick(*op, operand(a)?, b)
        }
        _ => None,
    }
}

pub fn literals(heap: &mut Heap, items: &[Expr], unbounded: bool) -> Option<V> {
    let items = items.iter().map(|item| mexlab_lang::with_stack(|| literal(heap, item, unbounded)));
    let items: Vec<V> = items.collect::<Option<_>>()?;
    heap.tuple(&items).ok()
}

/// The terms of a sum such as `a[:i] + x + a[i:]`, which is surely not a sum of numbers.
pub fn concatenation(expr: &Expr) -> Option<Vec<&Expr>> {
    let (mut terms, mut rest) = (Vec::new(), expr);
    while let ExprKind::Binary(BinaryOp::Add, left, right) = &rest.kind
        && terms.len() < MOST_AT_ONCE
    {
        terms.insert(0, &**right);
        rest = left;
    }
    terms.insert(0, rest);
    let is_sequence = |term: &&Expr| {
        matches!(term.kind, ExprKind::Slice { .. } | ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Str(_))
    };
    // The sum is made after its last term. By then a later term must not have changed a list among the earlier.
    let shared = terms.iter().position(|term| !is_sequence(term)).unwrap_or(terms.len());
    let in_order = || terms.iter().skip((shared + 1).max(2)).all(|term| !term.has_effects());
    (terms.len() > 1 && terms.iter().any(is_sequence) && in_order()).then_some(terms)
}

/// The `x` of `x[::-1]`.
fn reversal(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Slice { value, start: None, stop: None, step: Some(step) } = &expr.kind else { return None };
    matches!(step.kind, ExprKind::Int(Int::Small(-1))).then_some(value)
}

impl<'a> Generator<'a, '_> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Val {
        if self.is_too_large() {
            return Val::int(0);
        }
        if let Some(constant) = literal(self.literals, expr, self.engine.unbounded) {
            return Val::Known(constant);
        }
        self.at(expr.span, |this| {
            let value = this.computed(expr);
            this.observed(value, expr.span)
        })
    }

    pub(super) fn text(&mut self, text: &'a str) -> Val {
        // SAFETY: the text is part of the program, which outlives its code.
        Val::Known(unsafe { V::borrowed(text) })
    }

    pub(super) fn exprs(&mut self, exprs: &'a [Expr]) -> Vec<Val> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The value of `expr`, if it is a positive constant for which a remainder needs more than a mask.
    pub(super) fn modulus(&mut self, expr: &Expr) -> Option<i64> {
        let value = match expr.kind {
            ExprKind::Variable(id) if self.program.variable(id).global => self.engine.constant(id),
            _ => literal(self.literals, expr, false),
        };
        value?.small().filter(|m| (1..1 << 62).contains(m) && m.count_ones() > 1)
    }

    fn computed(&mut self, expr: &'a Expr) -> Val {
        match &expr.kind {
            _ if is_long_display(expr) && evaluate::is_data(self.program, expr) => {
                self.call(abi::data, std::ptr::from_ref(expr).expose_provenance() as i64, &[])
            }
            ExprKind::Int(_) => self.failed(OVERFLOW.to_owned()),
            ExprKind::None | ExprKind::Bool(_) | ExprKind::Str(_) | ExprKind::Builtin(_) => unreachable!("a literal"),
            ExprKind::Starred(_) => unreachable!("a star stands only in a collection or a call"),
            ExprKind::Variable(variable) => self.read(*variable),
            ExprKind::Named(variable, value) => {
                let value = self.expr(value);
                self.write(*variable, &value);
                value
            }
            ExprKind::BoundMethod { receiver, method } => {
                let receiver = receiver.as_ref().map_or(Val::Known(V::UNBOUND), |receiver| self.expr(receiver));
                self.new_record(Kind::Method, &[Val::int(*method as i64), receiver])
            }
            ExprKind::Function(id) => {
                let function = self.program.function(*id);
                let defaults = function.parameters.iter().map(|parameter| parameter.default.as_ref());
                let defaults =
                    defaults.map(|default| default.map_or(Val::Known(V::UNBOUND), |default| self.expr(default)));
                let defaults = Val::Tuple(defaults.collect());
                let closure = self.closure(id.0, Routine::Function(function), defaults);
                if function.cached { self.call_builtin(Builtin::Cache, &[closure], 0) } else { closure }
            }
            ExprKind::Tuple(items) => self.tuple(items),
            ExprKind::List(items) => self.list(items),
            ExprKind::Set(items) => self.set_display(items),
            ExprKind::Dict(entries) => self.dict(entries),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand);
                self.unary(*op, operand)
            }
            ExprKind::Binary(BinaryOp::Mod, sum, modulus)
                if let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) = &sum.kind
                    && concatenation(sum).is_none()
                    && let Some(modulus) = self.modulus(modulus) =>
            {
                let operands = [self.expr(a), self.expr(b)];
                self.reduced(*op, operands, modulus, sum.span)
            }
            ExprKind::Binary(op, a, b) => match concatenation(expr) {
                Some(terms) => {
                    let (mut reversals, is_pure) = (0, !expr.has_effects());
                    let term = |(i, term): (usize, &'a Expr)| match reversal(term) {
                        Some(forwards) if is_pure && i < 64 => {
                            reversals |= 1 << i;
                            self.expr(forwards)
                        }
                        _ => self.expr(term),
                    };
                    let terms: Vec<Val> = terms.into_iter().enumerate().map(term).collect();
                    self.call(abi::sum, reversals, &terms)
                }
                None => {
                    let (left, right) = (self.expr(a), self.expr(b));
                    self.binary(*op, left, right, abi::binary)
                }
            },
            ExprKind::And(parts) => self.short_circuit(parts.len(), true, |this, i| this.expr(&parts[i])),
            ExprKind::Or(parts) => self.short_circuit(parts.len(), false, |this, i| this.expr(&parts[i])),
            ExprKind::Compare { first, rest } => {
                let is_look_up = matches!(rest[..], [(CompareOp::In | CompareOp::NotIn, _)]);
                let mut left = if is_look_up { self.looked_up(first) } else { self.expr(first) };
                self.short_circuit(rest.len(), true, |this, i| {
                    let right = match (&rest[i], i + 1 == rest.len()) {
                        // To look among constants needs no set.
                        ((CompareOp::In | CompareOp::NotIn, Expr { kind: ExprKind::Set(items), .. }), true)
                            if items.len() <= MOST_AT_ONCE
                                && let Some(constants) = literals(this.literals, items, this.engine.unbounded) =>
                        {
                            Val::Known(constants)
                        }
                        ((_, right), _) => this.expr(right),
                    };
                    this.comparison(rest[i].0, std::mem::replace(&mut left, right.clone()), right)
                })
            }
            ExprKind::If { test, then, otherwise } => {
                let (mut merge, other) = (self.merge(), self.next_block());
                self.require_true(test, other);
                let value = self.expr(then);
                self.bring(&mut merge, &value);
                self.enter(other);
                let value = self.expr(otherwise);
                self.bring(&mut merge, &value);
                self.merged(merge)
            }
            ExprKind::Index { .. } | ExprKind::Slice { .. } => {
                let place = self.item_place(expr);
                self.load_item(&place)
            }
            ExprKind::Call { callee, arguments } => self.call_expr(callee, arguments),
            ExprKind::Method { receiver, method, arguments } => self.method(receiver, *method, arguments),
            ExprKind::Column { name, arguments } => {
                let position = self.tuple(arguments);
                let name = self.text(name);
                self.call(abi::column, 0, &[name, position])
            }
            ExprKind::Comprehension(it) => match it.kind {
                Collection::List => self.list_of(it),
                Collection::Set => self.set_of(Kind::Set, it),
                Collection::Dict => self.dict_of(it),
                Collection::Generator => {
                    let first = self.iterable(&it.clauses[0].iterable);
                    let first = self.call(abi::iter, 0, &[first]);
                    let number = self.engine.routines.number_of_lazy(expr.span);
                    let closure = self.closure(number, Routine::Lazy(it, expr.span), Val::Known(V::EMPTY));
                    self.call(abi::call_value, 0, &[closure, first])
                }
            },
        }
    }

    fn closure(&mut self, number: usize, routine: Routine, defaults: Val) -> Val {
        let mut fields = vec![Val::int(number as i64), Val::NONE, defaults];
        fields.extend(routine.captures(self.program).into_iter().map(|variable| self.capture(variable)));
        self.new_record(Kind::Closure, &fields)
    }
}
