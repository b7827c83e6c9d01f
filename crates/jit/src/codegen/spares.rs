//! A search builds each neighbour, asks whether it has been seen, and mostly drops it. Such a value gives its room to
//! the next one at once, so that the collector runs rarely and the processor's cache is left to the table.
//!
//! A variable that is looked up in this way has a spare: its value, for as long as nothing else can point at that.

use mexlab_lang::{Expr, ExprKind, Node, VariableId};

use super::exprs::concatenation;
use super::variables::{Home, Key, Type};
use super::{Generator, Val};
use crate::runtime::abi;

impl<'a> Generator<'a, '_> {
    pub(super) fn declare_spare(&mut self, variable: VariableId) {
        self.spares.remove(&variable);
        if self.engine.routines.is_looked_up(variable) && matches!(self.homes.get(&variable), Some(Home::Slot(_))) {
            let spare = self.empty_slot(Key::Always(Type::Any));
            self.spares.insert(variable, spare);
        }
    }

    /// Whatever reads a variable may keep its value, and whatever writes one may share it.
    pub(super) fn drop_spare(&mut self, variable: VariableId) {
        if let Some(&spare) = self.spares.get(&variable) {
            self.set(spare, &Val::int(0));
        }
    }

    /// The left side of `in`, which keeps nothing.
    pub(super) fn looked_up(&mut self, item: &'a Expr) -> Val {
        let spare = if let ExprKind::Variable(id) = &item.kind { self.spares.get(id).copied() } else { None };
        let before = spare.map(|spare| (spare, self.get(spare)));
        let value = self.expr(item);
        before.into_iter().for_each(|(spare, before)| self.set(spare, &before));
        value
    }

    /// `variable = value`. A concatenation always makes a new value.
    pub(super) fn assign_afresh(&mut self, variable: VariableId, value: &'a Expr) {
        let mut reads_itself = false;
        Node::Expr(value).walk(&mut |node| {
            reads_itself |= matches!(node, Node::Expr(Expr { kind: ExprKind::Variable(id), .. }) if *id == variable);
        });
        let spare = self.spares.get(&variable).copied().filter(|_| !reads_itself && concatenation(value).is_some());
        if let Some(spare) = spare {
            let old = self.get(spare);
            self.call(abi::release, 0, &[old]);
        }
        let value = self.expr(value);
        self.assign_variable(variable, &value);
        spare.into_iter().for_each(|spare| self.set(spare, &value));
    }
}
