//! A backtracking search tests several flags at once, as in `used[c] or diagonal[r + c]`. No processor can predict
//! such tests, so all the flags are read ahead and one branch decides.
//!
//! Python would not read the later ones, so this is a guess, which fails if any reading could be noticed.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::{BinaryOp, Expr, ExprKind, UnaryOp, VariableId};
use mexlab_model::Int;

use super::variables::Home;
use super::{Generator, Val};
use crate::runtime::Kind;

/// Reading more flags than this would cost more than a branch that is predicted wrongly.
const MOST_FLAGS: usize = 4;
/// An index may have so many levels of sums.
const DEEPEST_INDEX: usize = 3;

/// `list[index]`, which must have the truth `wanted`.
struct Flag<'a> {
    list: Val,
    index: &'a Expr,
    wanted: bool,
}

impl<'a> Generator<'a, '_> {
    /// Goes on if every part has the truth `wanted`, and otherwise to `escape`. Gives false, and generates
    /// nothing that matters, unless the parts are flags and the guess may be made.
    pub(super) fn require_flags(&mut self, parts: &'a [Expr], wanted: bool, escape: Block) -> bool {
        let flags: Option<Vec<Flag>> = parts.iter().take(MOST_FLAGS).map(|part| self.flag(part, wanted)).collect();
        let Some(flags) = flags.filter(|flags| flags.len() == parts.len()) else { return false };
        let unmet = self.guess(|this, wrong| {
            let (mut tags, mut unmet) = (this.number(0), this.number(0));
            for Flag { list, index, wanted } in &flags {
                let (storage, index) = (this.storage(list, wrong), this.plain_index(index, wrong));
                let length = this.length_of(&storage);
                let inside = this.b.ins().icmp(IntCC::UnsignedLessThan, index, length);
                this.require(inside, wrong);
                let array = this.words(&storage).1;
                let item = this.item_at(array, index);
                let (tag, mut bits) = this.words(&item);
                if *wanted {
                    let is_false = this.compare_with(IntCC::Equal, bits, 0);
                    bits = this.b.ins().uextend(I64, is_false);
                }
                (tags, unmet) = (this.b.ins().bor(tags, tag), this.b.ins().bor(unmet, bits));
            }
            let are_small = this.is_small_tag(tags);
            this.require(are_small, wrong);
            unmet
        });
        let Some(unmet) = unmet else { return false };
        let are_met = self.compare_with(IntCC::Equal, unmet, 0);
        self.require(are_met, escape);
        true
    }

    fn flag(&mut self, part: &'a Expr, wanted: bool) -> Option<Flag<'a>> {
        let (part, wanted) = match &part.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => (&**inner, !wanted),
            _ => (part, wanted),
        };
        let ExprKind::Index { value, index } = &part.kind else { return None };
        let ExprKind::Variable(list) = value.kind else { return None };
        (self.is_surely_set(list) && self.is_plain_index(index, DEEPEST_INDEX)).then_some(())?;
        let list = Some(self.read(list)).filter(|list| list.kind() == Some(Kind::List))?;
        Some(Flag { list, index, wanted })
    }

    fn is_surely_set(&self, variable: VariableId) -> bool {
        match self.homes.get(&variable) {
            Some(Home::Fixed(_) | Home::Steady(..)) => true,
            Some(Home::Slot(_)) => self.assigned.has(variable) && !self.facts.maybe_unset.contains(&variable),
            Some(Home::Cell(_)) => false,
            None => self.engine.constant(variable).is_some(),
        }
    }

    fn is_plain_index(&self, index: &Expr, depth: usize) -> bool {
        match &index.kind {
            ExprKind::Int(Int::Small(_)) => true,
            ExprKind::Variable(id) => self.is_surely_set(*id),
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, a, b) if depth > 0 => {
                self.is_plain_index(a, depth - 1) && self.is_plain_index(b, depth - 1)
            }
            _ => false,
        }
    }

    /// Anything but 64-bit integers goes to `escape`.
    fn plain_index(&mut self, index: &Expr, escape: Block) -> Value {
        match &index.kind {
            ExprKind::Int(Int::Small(n)) => self.number(*n),
            ExprKind::Variable(id) => {
                let value = self.read(*id);
                self.small_or(&value, escape)
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.plain_index(a, escape), self.plain_index(b, escape));
                self.arithmetic(*op, a, b, None, Some(escape))
            }
            _ => unreachable!("the index is plain"),
        }
    }
}
