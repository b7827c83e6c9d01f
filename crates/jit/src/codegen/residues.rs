//! The commonest inner loop of a counting problem adds residues from lists, as in
//! `ways[s] = (ways[s] + ways[s - part]) % MOD`. Each value is then handled as one vector, tag and all, and whether
//! they were all residues is asked once, after the loop. If they were not, a guess has failed.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32X4, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use mexlab_lang::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, Target, VariableId};

use super::cursors::before;
use super::{Generator, Val};
use crate::runtime::Kind;

const _: () = assert!(Kind::Int as u8 == 0, "the tag of a sum is the sum of the tags");

/// The sum of two residues must fit one lane.
const LARGEST_MODULUS: i64 = 1 << 31;

impl<'a> Generator<'a, '_> {
    /// Generates a whole loop from `first` up to `beyond`, once its strides are found. Gives false, and generates
    /// nothing, unless the body is such a sum and the guess may be made.
    pub(super) fn add_residues(
        &mut self,
        counter: VariableId,
        body: &'a [Stmt],
        [first, beyond]: [Value; 2],
        step: i64,
    ) -> bool {
        let [Stmt { kind: StmtKind::Assign { targets, value }, .. }] = body else { return false };
        let ([Target::Item(target)], ExprKind::Binary(BinaryOp::Mod, sum, modulus)) = (&targets[..], &value.kind)
        else {
            return false;
        };
        let (mut start, mut terms): (&Expr, _) = (sum, Vec::new());
        while let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) = &start.kind {
            terms.insert(0, (*op, &**right));
            start = left;
        }
        let are_strided =
            [start, target].into_iter().chain(terms.iter().map(|term| term.1)).all(|it| self.has_stride(it));
        let Some(modulus) = self.modulus(modulus).filter(|&modulus| are_strided && modulus <= LARGEST_MODULUS) else {
            return false;
        };
        let turns = self.guess(|this, wrong| {
            let [modulus, largest, payload] = [modulus, modulus - 1, u32::MAX.into()].map(|n| this.integer_vector(n));
            let (head, after) = (this.b.create_block(), this.b.create_block());
            let at = this.b.append_block_param(head, I64);
            let mut most = this.b.append_block_param(head, I32X4);
            this.b.ins().jump(head, &[first.into(), largest.into()]);
            this.b.switch_to_block(head);
            this.assign_variable(counter, &Val::Int(at));
            let mut load = |this: &mut Self, item: &Expr| {
                let address = this.strided(item).expect("it has a stride");
                let value = this.b.ins().load(I32X4, MemFlagsData::new(), address, 0);
                most = this.b.ins().umax(most, value);
                value
            };
            let mut total = load(this, start);
            for &(op, item) in &terms {
                let (term, is_sum) = (load(this, item), op == BinaryOp::Add);
                let raw = if is_sum { this.b.ins().iadd(total, term) } else { this.b.ins().isub(total, term) };
                let other = if is_sum { this.b.ins().isub(raw, modulus) } else { this.b.ins().iadd(raw, modulus) };
                total = this.b.ins().umin(raw, other);
            }
            // Whatever was read, an integer is written.
            let (total, address) = (this.b.ins().band(total, payload), this.strided(target).expect("it has a stride"));
            this.b.ins().store(MemFlagsData::new(), total, address, 0);
            let next = this.b.ins().iadd_imm_s(at, step);
            let more = this.b.ins().icmp(before(step), next, beyond);
            this.b.ins().brif(more, head, &[next.into(), most.into()], after, &[]);
            this.b.seal_block(head);
            this.enter(after);
            let within = this.b.ins().icmp(IntCC::Equal, most, largest);
            let were_residues = this.b.ins().vall_true(within);
            this.require(were_residues, wrong);
        });
        turns.is_some()
    }

    /// The value of an integer below 2^32.
    fn integer_vector(&mut self, n: i64) -> Value {
        let bytes = ((n as u128) << 64).to_le_bytes();
        let constant = self.b.func.dfg.constants.insert(bytes.as_slice().into());
        self.b.ins().vconst(I32X4, constant)
    }
}
