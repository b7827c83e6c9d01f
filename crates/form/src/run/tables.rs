//! Long top-level collections of numbers, such as a list of primes. Each is one look-up on a bound variable.

use std::rc::Rc;
use std::sync::Arc;

use mexlab_lang::{Constant, VariableId};
use mexlab_model::{Int, Value};

use super::{Kind, Machine, Order, Piece, Seq, Sym};
use crate::{Cond, Node, Term};

/// The largest member for which being in a table is itself put as a table.
const MOST_FLAGS: usize = 1 << 22;

impl Machine<'_> {
    /// Takes what the top level really left, in place of what running it on symbols made of it.
    pub(super) fn adopt(&mut self, constants: &[(VariableId, Constant)]) {
        for (id, constant) in constants {
            let value = match constant {
                Constant::Number(number) => symbol(number),
                Constant::List(items) => self.table(Kind::List, Order::Exact, items),
                Constant::Tuple(items) => self.table(Kind::Tuple, Order::Exact, items),
                Constant::Set(items) => self.table(Kind::Set, Order::Shuffled, items),
            };
            Rc::make_mut(&mut self.state.frames[0].variables).extend(value.map(|value| (*id, value)));
        }
    }

    fn table(&mut self, kind: Kind, order: Order, items: &[Value]) -> Option<Sym> {
        let are_booleans = matches!(items.first(), Some(Value::Bool(_)));
        let number = |item: &Value| match (item, are_booleans) {
            (Value::Int(number), false) => Some(number.clone()),
            (Value::Bool(truth), true) => Some(i64::from(*truth).into()),
            _ => None,
        };
        let pieces = if items.len() > Constant::SHORT {
            let table: Arc<[Int]> = items.iter().map(number).collect::<Option<_>>()?;
            vec![self.counted(0.into(), (items.len() as i64 - 1).into(), |place| match Term::lookup(table, &place) {
                entry if are_booleans => Sym::Bool(entry.differs(0)),
                entry => Sym::Int(entry),
            })]
        } else {
            items.iter().map(|item| Some(Piece::single(symbol(item)?, self.span))).collect::<Option<_>>()?
        };
        Some(Sym::Seq(Seq::new(kind, order, pieces)))
    }
}

fn symbol(number: &Value) -> Option<Sym> {
    match number {
        Value::Int(number) => Some(Sym::int(number.clone())),
        Value::Bool(truth) => Some(Sym::Bool((*truth).into())),
        _ => None,
    }
}

/// Whether `n` is in the sequence, if that is a whole table of natural numbers.
pub(super) fn in_table(seq: &Seq, n: &Term) -> Option<Cond> {
    let [Piece { binders, guard, item: Sym::Int(item), .. }] = &seq.pieces[..] else { return None };
    let ([binder], Node::Lookup(table, place)) = (&binders[..], item.node()) else { return None };
    let (low, high) = binder.range().filter(|_| guard.is_true() && place.as_var() == Some(binder.var))?;
    (low.as_i64()? == 0 && high.as_i64()? == table.len() as i64 - 1).then_some(())?;
    let small = |member: &Int| usize::try_from(member.to_i64()?).ok().filter(|&member| member <= MOST_FLAGS);
    let members: Vec<usize> = table.iter().map(small).collect::<Option<_>>()?;
    let mut flags = vec![Int::ZERO; members.iter().max()? + 1];
    members.into_iter().for_each(|member| flags[member] = Int::ONE);
    Some(Term::lookup(flags.into(), n).differs(0))
}
