//! Expressions.

use std::rc::Rc;

use mexlab_lang::{Builtin, Clause, Collection, Comprehension, Expr, ExprKind, Target, UnaryOp};

use super::calls::Arguments;
use super::{Frame, Kind, Machine, Order, Run, Seq, Sym};
use crate::Cond;

impl Machine<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Run<Sym> {
        self.at(expr, |machine| {
            let value = machine.evaluate(expr)?;
            if machine.is_open() {
                machine.note_fold(expr, &value);
            }
            machine.sized(value)
        })
    }

    fn at<T>(&mut self, expr: &Expr, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let outer = std::mem::replace(&mut self.span, expr.span);
        let result = mexlab_lang::with_stack(|| run(self));
        self.span = outer;
        result
    }

    /// The truth of an expression, which is often simpler than its value.
    pub(super) fn test(&mut self, expr: &Expr) -> Run<Cond> {
        self.at(expr, |machine| match &expr.kind {
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let all = matches!(expr.kind, ExprKind::And(_));
                machine.in_turn(operands.len(), all, &mut |machine, at| machine.test(&operands[at]))
            }
            _ => machine.eval(expr).and_then(|value| machine.truth(&value)),
        })
    }

    /// Whether `all`, or else any, of the tests hold. Each is run only where the earlier ones leave that open.
    fn in_turn(&mut self, count: usize, all: bool, test: &mut dyn FnMut(&mut Self, usize) -> Run<Cond>) -> Run<Cond> {
        let mut open = Cond::from(true);
        for at in 0..count {
            let mut goes_on = Cond::from(true);
            self.when(&open, &mut |machine| {
                goes_on = test(machine, at).map(|holds| if all { holds } else { !&holds })?;
                Ok(())
            })?;
            open = &open & &goes_on;
        }
        Ok(if all { open } else { !&open })
    }

    fn evaluate(&mut self, expr: &Expr) -> Run<Sym> {
        Ok(match &expr.kind {
            ExprKind::None => Sym::None,
            ExprKind::Bool(truth) => Sym::Bool((*truth).into()),
            ExprKind::Int(n) => Sym::int(n.clone()),
            ExprKind::Str(text) => Sym::text(text),
            ExprKind::Variable(id) => self.read(*id)?,
            ExprKind::Builtin(builtin) => Sym::Builtin(*builtin),
            ExprKind::Function(function) => self.closure(*function)?,
            ExprKind::Tuple(items) => self.display(Kind::Tuple, items)?,
            ExprKind::List(items) => self.display(Kind::List, items)?,
            ExprKind::Set(items) => self.display(Kind::Set, items)?,
            ExprKind::Dict(entries) => {
                let mut pairs = Vec::new();
                for (key, value) in entries {
                    let Some(key) = key else { return self.beyond() };
                    pairs.push((self.eval(key)?, self.eval(value)?));
                }
                self.dict(pairs)?
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Sym::Bool(!&self.test(operand)?),
            ExprKind::Unary(op, operand) => {
                let term = self.eval(operand).and_then(|value| self.term(&value))?;
                Sym::Int(match op {
                    UnaryOp::Negate => -&term,
                    UnaryOp::Invert => &-&term - 1,
                    UnaryOp::Plus | UnaryOp::Not => term,
                })
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                self.binary(*op, &left, &right)?
            }
            ExprKind::And(operands) => self.first_that_is(false, operands)?,
            ExprKind::Or(operands) => self.first_that_is(true, operands)?,
            ExprKind::Compare { first, rest } => {
                let mut left = self.eval(first)?;
                Sym::Bool(self.in_turn(rest.len(), true, &mut |machine, at| {
                    let right = machine.eval(&rest[at].1)?;
                    machine.compare(rest[at].0, &std::mem::replace(&mut left, right.clone()), &right)
                })?)
            }
            ExprKind::If { test, then, otherwise } => {
                let test = self.test(test)?;
                self.branch(&test, &mut |machine, truth| machine.eval(if truth { then } else { otherwise }))?
            }
            ExprKind::Named(id, value) => {
                let value = self.eval(value)?;
                self.write(*id, value.clone())?;
                value
            }
            ExprKind::Index { value, index } => {
                let (value, index) = (self.eval(value)?, self.eval(index)?);
                self.cases(&value, &mut |machine, value| machine.index(value, &index))?
            }
            ExprKind::Slice { value, start, stop, step } => {
                let value = self.eval(value)?;
                let ends = self.slice_ends([start, stop, step])?;
                self.cases(&value, &mut |machine, value| machine.slice(value, &ends))?
            }
            ExprKind::Call { callee, arguments } => {
                let (callee, arguments) = (self.eval(callee)?, self.arguments(arguments)?);
                self.call(&callee, arguments)?
            }
            ExprKind::Method { receiver, method, arguments } => {
                let (receiver, arguments) = (self.eval(receiver)?, self.arguments(arguments)?);
                self.cases(&receiver, &mut |machine, receiver| machine.method(receiver, *method, arguments.clone()))?
            }
            ExprKind::Column { name, arguments } => {
                let mut position = Vec::new();
                for argument in self.spread(arguments)? {
                    let parts = if let (Sym::Seq(items), false) = (&argument, self.is_open()) {
                        self.fixed(items)?
                    } else {
                        vec![argument]
                    };
                    position.extend(parts.iter().map(|part| self.term(part)).collect::<Run<Vec<_>>>()?);
                }
                self.column(name, position)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension)?,
            ExprKind::BoundMethod { .. } | ExprKind::Starred(_) => return self.beyond(),
        })
    }

    /// The first operand with this truth, or else the last.
    fn first_that_is(&mut self, wanted: bool, operands: &[Expr]) -> Run<Sym> {
        let value = self.eval(&operands[0])?;
        if operands.len() == 1 {
            return Ok(value);
        }
        let truth = self.truth(&value)?;
        let found = if matches!(value, Sym::Bool(_)) { Sym::Bool(wanted.into()) } else { value };
        self.branch(&truth, &mut |machine, truth| match truth == wanted {
            true => Ok(found.clone()),
            false => mexlab_lang::with_stack(|| machine.first_that_is(wanted, &operands[1..])),
        })
    }

    fn spread(&mut self, items: &[Expr]) -> Run<Vec<Sym>> {
        let mut values = Vec::new();
        for item in items {
            match &item.kind {
                ExprKind::Starred(inner) => values.extend(self.eval(inner).and_then(|value| self.fixed_items(&value))?),
                _ => values.push(self.eval(item)?),
            }
        }
        Ok(values)
    }

    fn arguments(&mut self, arguments: &mexlab_lang::Arguments) -> Run<Arguments> {
        let positional = self.spread(&arguments.positional)?;
        let keywords = arguments.keywords.iter().map(|(name, value)| Ok((name.clone(), self.eval(value)?)));
        Ok(Arguments { positional, keywords: keywords.collect::<Run<_>>()? })
    }

    fn display(&mut self, kind: Kind, items: &[Expr]) -> Run<Sym> {
        let list = self.empty_list();
        for item in items {
            match &item.kind {
                ExprKind::Starred(inner) => self.eval(inner).and_then(|values| self.extend(list, &values))?,
                _ => self.eval(item).and_then(|value| self.append(list, &value))?,
            }
        }
        let seq = self.release(list)?;
        self.collected(kind, seq)
    }

    /// The items as a new collection of this kind.
    pub(super) fn collected(&mut self, kind: Kind, seq: Seq) -> Run<Sym> {
        if seq.is_endless() || (kind == Kind::Set && !seq.pieces.iter().all(|piece| piece.item.is_hashable())) {
            return self.beyond();
        }
        if kind != Kind::Set {
            return Ok(self.made(Seq { kind, ..seq }));
        }
        let integer = |piece: &super::Piece| piece.item.as_term().filter(|_| piece.is_single())?.as_const().cloned();
        let keyed = seq.pieces.iter().map(|piece| Some((integer(piece)?, piece.clone())));
        let Some(mut keyed) = keyed.collect::<Option<Vec<_>>>() else {
            return Ok(self.made(Seq { kind, order: Order::Repeating, ..seq }));
        };
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        keyed.dedup_by(|a, b| a.0 == b.0);
        Ok(self.made(Seq::new(kind, Order::Shuffled, keyed.into_iter().map(|(_, piece)| piece).collect())))
    }

    fn dict(&mut self, pairs: Vec<(Sym, Sym)>) -> Run<Sym> {
        let mut entries: Vec<(Sym, Sym)> = Vec::new();
        for (key, value) in pairs {
            let value = self.frozen(&value)?;
            if !key.is_constant() || !value.is_constant() {
                return self.beyond();
            }
            let same = entries.iter().map(|(known, _)| self.equal(known, &key)).collect::<Run<Vec<_>>>()?;
            match same.iter().position(Cond::is_true) {
                Some(at) => entries[at].1 = value,
                None => entries.push((key, value)),
            }
        }
        Ok(Sym::Dict(entries.into()))
    }

    fn comprehension(&mut self, comprehension: &Comprehension) -> Run<Sym> {
        if let Some(items) = grouped(comprehension).filter(|_| self.is_open()) {
            return self.eval(items).and_then(|items| self.items(&items)).and_then(|seq| self.runs(&seq));
        }
        let fill = |machine: &mut Self, list: usize| {
            let frame = Frame { variables: Rc::default(), parent: Some(machine.state.frame), captured: false };
            machine.in_frame(frame, |machine| machine.clauses(&comprehension.clauses, &comprehension.element, list))
        };
        if comprehension.kind == Collection::Generator {
            return self.generated(fill);
        }
        let list = self.empty_list();
        fill(self, list)?;
        let seq = self.release(list)?;
        match comprehension.kind {
            Collection::Set => self.collected(Kind::Set, seq),
            Collection::Dict => {
                let pair = |machine: &mut Self, entry: &Sym| {
                    machine.fixed_items(entry).map(|pair| (pair[0].clone(), pair[1].clone()))
                };
                let pairs = self.fixed(&seq)?.iter().map(|entry| pair(self, entry)).collect::<Run<_>>()?;
                self.dict(pairs)
            }
            Collection::List | Collection::Generator => self.collected(Kind::List, seq),
        }
    }

    fn clauses(&mut self, clauses: &[Clause], element: &Expr, list: usize) -> Run<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return self.eval(element).and_then(|item| self.append(list, &item));
        };
        let iterable = self.eval(&clause.iterable)?;
        self.each(&iterable, &mut |machine, item| {
            machine.assign(&clause.target, item)?;
            let passes = machine
                .in_turn(clause.conditions.len(), true, &mut |machine, at| machine.test(&clause.conditions[at]))?;
            machine.when(&passes, &mut |machine| machine.clauses(inner, element, list))
        })
    }
}

/// The `items` of `[list(run) for _, run in groupby(items)]`.
fn grouped(comprehension: &Comprehension) -> Option<&Expr> {
    fn argument(call: &Expr, of: Builtin) -> Option<&Expr> {
        let ExprKind::Call { callee, arguments } = &call.kind else { return None };
        let is_plain = matches!(callee.kind, ExprKind::Builtin(own) if own == of) && arguments.keywords.is_empty();
        if let ([only], true) = (&arguments.positional[..], is_plain) { Some(only) } else { None }
    }
    let [Clause { target: Target::Unpack { targets, star: None, .. }, iterable, conditions }] =
        &comprehension.clauses[..]
    else {
        return None;
    };
    let ([Target::Variable(_), Target::Variable(run)], []) = (&targets[..], &conditions[..]) else { return None };
    let is_run = matches!(argument(&comprehension.element, Builtin::List)?.kind, ExprKind::Variable(id) if id == *run);
    argument(iterable, Builtin::Groupby).filter(|_| is_run && comprehension.kind == Collection::List)
}
