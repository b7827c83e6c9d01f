//! Arithmetic, comparison and truth.

use mexlab_lang::{BinaryOp, CompareOp};

use super::tables::in_table;
use super::{Kind, Machine, Order, Run, Seq, Sym};
use crate::{Binary, Cond, Term, Unary};

impl Machine<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Sym, right: &Sym) -> Run<Sym> {
        match (op, left, right) {
            (BinaryOp::BitAnd, Sym::Bool(a), Sym::Bool(b)) => return Ok(Sym::Bool(a & b)),
            (BinaryOp::BitOr, Sym::Bool(a), Sym::Bool(b)) => return Ok(Sym::Bool(a | b)),
            (BinaryOp::BitXor, Sym::Bool(a), Sym::Bool(b)) => return Ok(Sym::Bool(a.iff(&!b))),
            (_, Sym::Choice(_), _) => return self.cases(left, &mut |machine, left| machine.binary(op, left, right)),
            (_, _, Sym::Choice(_)) => return self.cases(right, &mut |machine, right| machine.binary(op, left, right)),
            _ => {}
        }
        match (op, left.as_term(), right.as_term()) {
            (_, Some(a), Some(b)) => self.arithmetic(op, &a, &b).map(Sym::Int),
            (BinaryOp::Mul, Some(times), None) => self.repeated(right, times),
            (BinaryOp::Mul, None, Some(times)) => self.repeated(left, times),
            (BinaryOp::Add, None, None) => self.concatenated(left, right),
            _ => self.beyond(),
        }
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: &Term, b: &Term) -> Run<Term> {
        match op {
            BinaryOp::FloorDiv | BinaryOp::Mod => self.fault(b.equals(0), "a division by zero"),
            BinaryOp::Pow => self.fault(b.below(0), "a negative exponent"),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.fault(b.below(0), "a negative shift"),
            _ => {}
        }
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::FloorDiv => a.binary(Binary::FloorDiv, b),
            BinaryOp::Mod => a.binary(Binary::Mod, b),
            BinaryOp::Pow => a.binary(Binary::Pow, b),
            BinaryOp::ShiftLeft => a * b.unary(Unary::PowerOfTwo),
            BinaryOp::ShiftRight => a.binary(Binary::FloorDiv, b.unary(Unary::PowerOfTwo)),
            BinaryOp::BitAnd => a.binary(Binary::BitAnd, b),
            BinaryOp::BitOr => a.binary(Binary::BitOr, b),
            BinaryOp::BitXor => a.binary(Binary::BitXor, b),
        };
        let sum = result.linear();
        let words =
            sum.terms().iter().map(|(_, c)| c).chain([sum.constant()]).map(|n| n.bit_length() / 64).sum::<u64>();
        self.spend((words * words / 16) as usize)?;
        Ok(result)
    }

    fn concatenated(&mut self, left: &Sym, right: &Sym) -> Run<Sym> {
        match (self.kind_of(left), self.kind_of(right)) {
            (Some(kind @ (Kind::Tuple | Kind::List)), other) if other == Some(kind) => {
                let (a, b) = (self.items(left)?, self.items(right)?);
                self.spend(a.pieces.len() + b.pieces.len())?;
                Ok(self.made(Seq::new(kind, a.order.max(b.order), [&a.pieces[..], &b.pieces[..]].concat())))
            }
            _ if self.is_open() && !(left.is_constant() && right.is_constant()) => self.joined_texts(left, right),
            _ => self.joined("", &[left.clone(), right.clone()]),
        }
    }

    fn repeated(&mut self, value: &Sym, times: Term) -> Run<Sym> {
        let is_open_text = self.is_open() && value.is_text() && !(value.is_constant() && times.as_const().is_some());
        let (kind, items) =
            (if is_open_text { Some(Kind::Str) } else { self.kind_of(value) }, self.fixed_items(value)?);
        let seq = match (times.as_i64(), kind, &items[..]) {
            (_, Some(Kind::Set | Kind::Range | Kind::View), _) => return self.beyond(),
            (Some(times), ..) => {
                let count = items.len().saturating_mul(times.max(0) as usize);
                self.spend(count)?;
                let items: Vec<Sym> = items.into_iter().cycle().take(count).collect();
                match (kind, value) {
                    (Some(kind), _) => self.sequence(kind, items)?,
                    (None, Sym::Str(_)) => return self.joined("", &items),
                    _ => return self.beyond(),
                }
            }
            (None, Some(kind), [item]) => {
                Seq::new(kind, Order::Exact, vec![self.counted(1.into(), times, |_| item.clone())])
            }
            _ => return self.beyond(),
        };
        Ok(self.made(seq))
    }

    pub fn truth(&mut self, value: &Sym) -> Run<Cond> {
        Ok(match value {
            Sym::None => false.into(),
            Sym::Int(term) => term.differs(0),
            Sym::Bool(cond) => cond.clone(),
            Sym::Str(text) => (!text.is_empty()).into(),
            Sym::Dict(entries) => (!entries.is_empty()).into(),
            Sym::Seq(_) | Sym::Mutable(_) => self.some_item(value, &mut |_, _| Ok(true.into()))?,
            Sym::Choice(choice) => choice.0.choose_cond(&self.truth(&choice.1)?, &self.truth(&choice.2)?),
            Sym::Numeral(_) | Sym::Digit(_) | Sym::Char(_) | Sym::Iterator(..) | Sym::Function(_) | Sym::Builtin(_) => {
                true.into()
            }
            Sym::Lost(_) => return self.beyond(),
        })
    }

    /// Whether some item passes the test.
    pub(super) fn some_item(&mut self, value: &Sym, test: &mut dyn FnMut(&mut Self, &Sym) -> Run<Cond>) -> Run<Cond> {
        let mut found = Vec::new();
        let seq = self.items(value)?;
        if seq.is_endless() {
            return self.refuse("this search is not known to end");
        }
        for piece in seq.pieces.iter() {
            self.spend(1)?;
            let turns = if piece.binders.len() == 1 { self.unrolled(piece, 130)? } else { None };
            for piece in turns.unwrap_or_else(|| vec![piece.clone()]) {
                let piece = self.renamed(&piece);
                let passes = &piece.guard & &test(self, &piece.item)?;
                found.push(self.exists(piece.binders, passes)?);
            }
        }
        Ok(Cond::any_of(found))
    }

    pub(super) fn compare(&mut self, op: CompareOp, left: &Sym, right: &Sym) -> Run<Cond> {
        Ok(match op {
            CompareOp::Equal => self.equal(left, right)?,
            CompareOp::NotEqual => !&self.equal(left, right)?,
            CompareOp::Less => self.less(left, right)?,
            CompareOp::LessOrEqual => !&self.less(right, left)?,
            CompareOp::Greater => self.less(right, left)?,
            CompareOp::GreaterOrEqual => !&self.less(left, right)?,
            CompareOp::Is => self.identical(left, right)?,
            CompareOp::IsNot => !&self.identical(left, right)?,
            CompareOp::In => self.contains(right, left)?,
            CompareOp::NotIn => !&self.contains(right, left)?,
        })
    }

    fn identical(&mut self, left: &Sym, right: &Sym) -> Run<Cond> {
        match (left, right) {
            (Sym::None, _) | (_, Sym::None) | (Sym::Bool(_), Sym::Bool(_)) => self.equal(left, right),
            _ => self.beyond(),
        }
    }

    pub(super) fn equal(&mut self, left: &Sym, right: &Sym) -> Run<Cond> {
        self.spend(1)?;
        let is_plain =
            |value: &Sym| matches!(value, Sym::Int(_) | Sym::Bool(_) | Sym::Str(_) | Sym::Seq(_) | Sym::Mutable(_));
        Ok(match (left, right) {
            (Sym::Bool(a), Sym::Bool(b)) => a.iff(b),
            (Sym::Int(_) | Sym::Bool(_), Sym::Int(_) | Sym::Bool(_)) => self.term(left)?.equals(self.term(right)?),
            (Sym::Choice(choice), other) | (other, Sym::Choice(choice)) => {
                choice.0.choose_cond(&self.equal(&choice.1, other)?, &self.equal(&choice.2, other)?)
            }
            (Sym::None, other) | (other, Sym::None) => (*other == Sym::None).into(),
            (Sym::Str(a), Sym::Str(b)) => (a == b).into(),
            (Sym::Digit(a), Sym::Digit(b)) => a.equals(b),
            (Sym::Digit(digit), Sym::Str(text)) | (Sym::Str(text), Sym::Digit(digit)) => match text.as_bytes() {
                [c @ b'0'..=b'9'] => digit.equals(i64::from(c - b'0')),
                _ => false.into(),
            },
            _ if let (Some(a), Some(b)) = (left.as_char(), right.as_char()) => a.equals(b),
            _ if left.is_text() && right.is_text() => self.same_items(left, right)?,
            (Sym::Char(_), other) | (other, Sym::Char(_)) if is_plain(other) => false.into(),
            _ if !is_plain(left) || !is_plain(right) => return self.beyond(),
            _ if [left, right].iter().any(|side| self.kind_of(side) == Some(Kind::View)) => return self.beyond(),
            _ if self.kind_of(left).is_none() || self.kind_of(left) != self.kind_of(right) => false.into(),
            _ if self.any_varies(left, right)? => self.same_items(left, right)?,
            _ => {
                let (a, b) = (self.fixed_items(left)?, self.fixed_items(right)?);
                let pairs = a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).collect::<Run<Vec<_>>>()?;
                &Cond::all(pairs) & &(a.len() == b.len()).into()
            }
        })
    }

    fn any_varies(&mut self, left: &Sym, right: &Sym) -> Run<bool> {
        let (a, b) = (self.items(left)?, self.items(right)?);
        Ok(self.varies(&a) || self.varies(&b))
    }

    pub(super) fn less(&mut self, left: &Sym, right: &Sym) -> Run<Cond> {
        if let Some((a, b)) = left.as_term().zip(right.as_term()).or(left.as_char().zip(right.as_char())) {
            return Ok(a.below(b));
        }
        match (left, right, self.kind_of(left)) {
            (Sym::Str(a), Sym::Str(b), _) => Ok((a < b).into()),
            (_, _, kind @ Some(Kind::Tuple | Kind::List)) if kind == self.kind_of(right) => {
                let (a, b) = (self.fixed_items(left)?, self.fixed_items(right)?);
                a.iter().zip(&b).rev().try_fold(Cond::from(a.len() < b.len()), |later, (a, b)| {
                    Ok(&self.less(a, b)? | &(&self.equal(a, b)? & &later))
                })
            }
            _ => self.beyond(),
        }
    }

    pub(super) fn contains(&mut self, collection: &Sym, item: &Sym) -> Run<Cond> {
        match (collection, item) {
            (Sym::Str(text), Sym::Str(part)) => return Ok(text.contains(&**part).into()),
            (Sym::Str(_) | Sym::Numeral(_), Sym::Digit(_)) => {}
            _ if collection.is_text() && item.as_char().is_some() => {}
            _ if collection.is_text() => {
                return self.occurrences(collection, item).and_then(|at| self.truth(&Sym::Seq(at)));
            }
            (Sym::Numeral(_), Sym::Str(part)) if part.len() == 1 => {}
            (Sym::Str(_) | Sym::Numeral(_), _) => return self.beyond(),
            (Sym::Dict(_), _) if !item.is_hashable() => return self.beyond(),
            _ if !item.is_hashable() && self.kind_of(collection).is_some_and(|kind| !kind.is_indexed()) => {
                return self.beyond();
            }
            (Sym::Choice(choice), _) => {
                return Ok(choice.0.choose_cond(&self.contains(&choice.1, item)?, &self.contains(&choice.2, item)?));
            }
            (Sym::Seq(seq), _) => {
                if let Some(found) = item.as_term().and_then(|n| in_progression(seq, &n).or_else(|| in_table(seq, &n)))
                {
                    return Ok(found);
                }
            }
            _ => {}
        }
        self.some_item(collection, &mut |machine, known| machine.equal(known, item))
    }
}

/// Whether `n` is in a range with a constant step.
fn in_progression(seq: &Seq, n: &Term) -> Option<Cond> {
    let [piece] = &seq.pieces[..] else { return None };
    let ([binder], Sym::Int(item), true) = (&piece.binders[..], &piece.item, piece.guard.is_true()) else {
        return None;
    };
    let ((low, high), step) = (binder.range()?, item.linear().coefficient(binder.var));
    let start = item - Term::from(binder.var).scaled(&step);
    let turn = (n - &start).binary(Binary::FloorDiv, step.clone());
    let on_step = (n - &start).binary(Binary::Mod, step.clone()).equals(0);
    (!step.is_zero() && !start.mentions(binder.var))
        .then(|| Cond::all([on_step, turn.at_least(low), turn.at_most(high)]))
}
