//! Built-in functions on numbers and strings. Those on sequences are beside this file.

use mexlab_lang::{BinaryOp, Builtin, CompareOp};
use mexlab_model::Int;

use super::calls::Arguments;
use super::value::{Closure, Numeral};
use super::{Kind, Machine, Order, Run, Seq, Sym};
use crate::{Binary, Term, Unary};

impl Machine<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, mut arguments: Arguments) -> Run<Sym> {
        use Builtin::*;
        let signature = builtin.signature();
        if signature.most != mexlab_lang::Signature::MANY {
            // Keywords that continue the positional arguments join them.
            while let Some(next) =
                signature.names.get(arguments.positional.len()).and_then(|name| arguments.keyword(name))
            {
                arguments.positional.push(next);
            }
        }
        match builtin {
            Min | Max => return self.extreme(builtin == Max, arguments),
            Sorted => return self.sorted(arguments),
            Product => return self.product(arguments),
            _ if !arguments.keywords.is_empty() => return self.beyond(),
            _ => {}
        }
        let given = &arguments.positional[..];
        Ok(match (builtin, given) {
            (Abs, [n]) => Sym::Int(self.term(n)?.unary(Unary::Abs)),
            (Bool, [value]) => Sym::Bool(self.truth(value)?),
            (OpNot, [value]) => Sym::Bool(!&self.truth(value)?),
            (OpNeg, [n]) => Sym::Int(-&self.term(n)?),
            (Int, [value]) => self.cases(value, &mut |machine, value| machine.integer(value, 10))?,
            (Int, [text @ Sym::Str(_), base]) => self.integer(text, self.constant(base)?)?,
            (Floor | Ceil | Trunc | Round, [n]) => Sym::Int(self.term(n)?),
            (Isqrt, [n]) => {
                let n = self.term(n)?;
                self.fault(n.below(0), "the root of a negative number");
                Sym::Int(n.unary(Unary::Isqrt))
            }
            (Gcd, _) => {
                let numbers = given.iter().map(|n| self.term(n)).collect::<Run<Vec<_>>>()?;
                let first = numbers.first().map_or(0.into(), |n| n.unary(Unary::Abs));
                Sym::Int(numbers.iter().skip(1).fold(first, |divisor, n| divisor.binary(Binary::Gcd, n)))
            }
            (Divmod, [a, b]) => {
                let parts = vec![self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                self.tuple(parts)?
            }
            (Pow, [a, b, modulus]) => {
                self.binary(BinaryOp::Pow, a, b).and_then(|power| self.binary(BinaryOp::Mod, &power, modulus))?
            }
            (Str, [text @ (Sym::Str(_) | Sym::Digit(_) | Sym::Numeral(_))]) => text.clone(),
            (Str, [text]) if text.is_text() => text.clone(),
            (Ord, [text]) if let Some(code) = text.as_char() => Sym::Int(code),
            (Str | Repr | Format, [Sym::Int(n)]) => self.printed(n),
            (Format, [Sym::Int(n), Sym::Str(style)]) if style.is_empty() => self.printed(n),
            (Bin, [n]) => numeral(&self.term(n)?, 2, true),
            (Format, [text @ Sym::Str(_)]) => text.clone(),
            (Format, [Sym::Int(n), Sym::Str(style)]) if matches!(&**style, "d" | "b") => {
                numeral(n, if &**style == "b" { 2 } else { 10 }, false)
            }
            (Range, [stop]) => self.range(0.into(), self.term(stop)?, 1.into())?,
            (Range, [start, stop]) => self.range(self.term(start)?, self.term(stop)?, 1.into())?,
            (Range, [start, stop, step]) => self.range(self.term(start)?, self.term(stop)?, self.term(step)?)?,
            (Tuple | List | Set | Frozenset, [] | [_]) => {
                let kind = if builtin == Tuple {
                    Kind::Tuple
                } else if builtin == List {
                    Kind::List
                } else {
                    Kind::Set
                };
                let seq = given.first().map(|value| self.items(value)).transpose()?;
                let made = self.collected(kind, seq.unwrap_or(Seq::new(kind, Order::Exact, Vec::new())))?;
                if builtin == Frozenset { self.frozen(&made)? } else { made }
            }
            (Cache, [Sym::Function(closure)]) if self.state.stack.is_empty() => {
                Sym::Function(Closure { cached: true, ..Closure::clone(closure) }.into())
            }
            (SetRecursionLimit, [_]) => Sym::None,
            (_, [a, b]) if let Some(op) = arithmetic(builtin) => self.binary(op, a, b)?,
            (_, [a, b]) if let Some(op) = comparison(builtin) => Sym::Bool(self.compare(op, a, b)?),
            (Len | Sum | Prod | Any | All | Reduce, _) => self.fold(builtin, given)?,
            _ => self.iterator(builtin, given)?,
        })
    }

    /// The number as `str` gives it, which is right only if it is no boolean in disguise.
    fn printed(&mut self, n: &Term) -> Sym {
        self.printed_at = Some(self.span);
        if n.as_const().is_none() && self.context().is_ok_and(|c| c.is_certain(&(&n.at_least(0) & &n.at_most(9)))) {
            return Sym::Char(n + '0' as i64);
        }
        numeral(n, 10, false)
    }

    fn integer(&mut self, value: &Sym, base: i64) -> Run<Sym> {
        match value {
            Sym::Digit(digit) => Ok(Sym::int(digit)),
            Sym::Char(code) => {
                let digit = code - '0' as i64;
                self.fault(&digit.below(0) | &digit.above(9), "a character that is no digit");
                Ok(Sym::Int(digit))
            }
            Sym::Str(text) if (2..=36).contains(&base) && (1..=1000).contains(&text.len()) => {
                let push = |n: Int, c: char| Some(&(&n * &base.into()) + &i64::from(c.to_digit(base as u32)?).into());
                text.chars().try_fold(Int::ZERO, push).map_or_else(|| self.beyond(), |n| Ok(Sym::int(n)))
            }
            _ => self.term(value).map(Sym::Int),
        }
    }
}

fn numeral(value: &Term, base: i64, prefixed: bool) -> Sym {
    match value.as_i64().filter(|&n| n >= 0) {
        Some(n) if base == 10 => Sym::text(n.to_string()),
        Some(n) if prefixed => Sym::text(format!("{n:#b}")),
        Some(n) => Sym::text(format!("{n:b}")),
        None => Sym::Numeral(Numeral { value: value.clone(), base, prefixed }),
    }
}

fn arithmetic(builtin: Builtin) -> Option<BinaryOp> {
    Some(match builtin {
        Builtin::OpAdd => BinaryOp::Add,
        Builtin::OpSub => BinaryOp::Sub,
        Builtin::OpMul => BinaryOp::Mul,
        Builtin::OpFloordiv => BinaryOp::FloorDiv,
        Builtin::OpMod => BinaryOp::Mod,
        Builtin::Pow => BinaryOp::Pow,
        Builtin::OpLshift => BinaryOp::ShiftLeft,
        Builtin::OpRshift => BinaryOp::ShiftRight,
        Builtin::OpAnd => BinaryOp::BitAnd,
        Builtin::OpOr => BinaryOp::BitOr,
        Builtin::OpXor => BinaryOp::BitXor,
        _ => return None,
    })
}

fn comparison(builtin: Builtin) -> Option<CompareOp> {
    Some(match builtin {
        Builtin::OpEq => CompareOp::Equal,
        Builtin::OpNe => CompareOp::NotEqual,
        Builtin::OpLt => CompareOp::Less,
        Builtin::OpLe => CompareOp::LessOrEqual,
        Builtin::OpGt => CompareOp::Greater,
        Builtin::OpGe => CompareOp::GreaterOrEqual,
        _ => return None,
    })
}
