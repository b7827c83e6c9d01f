//! Probes, which observe the rules in the first tier and become guesses in the next. See [`crate::tiers`].
//!
//! A guess may only leave out a path that the first tier has, so that both count the same steps.

use std::mem::offset_of;
use std::panic::Location;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use mexlab_lang::Span;

use super::builder::MEMORY;
use super::variables::Type;
use super::{Generator, Val};
use crate::runtime::abi::Trouble;
use crate::runtime::{Context, Kind};
use crate::tiers::Mode;

impl Generator<'_, '_> {
    /// The probe that the caller makes at `span`, and what was seen there if this tier guesses.
    #[track_caller]
    fn probe(&self, span: Span) -> (usize, Option<u64>) {
        match &self.tier.mode {
            Mode::Plain => (0, None),
            mode => {
                let probe = self.engine.tiers.probe(span, Location::caller());
                (probe, if let Mode::Guess(profile) = mode { Some(profile.0[probe]) } else { None })
            }
        }
    }

    fn record(&mut self, probe: usize, bits: impl FnOnce(&mut Self) -> Value) {
        if self.tier.is_observing() {
            let offset = offset_of!(Context, profile) + 8 * probe;
            let (bits, before) = (bits(self), self.load(self.context, offset));
            let after = self.b.ins().bor(before, bits);
            self.b.ins().store(MEMORY, after, self.context, offset as i32);
        }
    }

    /// The same value, with its kind if it has only ever had one at `span`.
    #[track_caller]
    pub(super) fn observed(&mut self, value: Val, span: Span) -> Val {
        let Val::Any(tag, _) = value else { return value };
        let (probe, seen) = self.probe(span);
        self.record(probe, |this| {
            // A shift reads only the low six bits of its count, which are the kind.
            let one = this.number(1);
            this.b.ins().ishl(one, tag)
        });
        let Some(seen) = seen.filter(|seen| seen.is_power_of_two()) else { return value };
        let kind = Kind::ALL[seen.ilog2() as usize];
        let holds = self.has_kind(tag, kind);
        self.unless(holds, |this| this.raise(Trouble::Guess(probe)));
        value.assume(Type::of(kind))
    }

    /// Whether the code from here on may rely on `condition`, which has always held.
    #[track_caller]
    pub(super) fn relies_on(&mut self, condition: impl FnOnce(&mut Self) -> Value) -> bool {
        match self.probe(self.place.span) {
            (probe, Some(0)) => {
                let holds = condition(self);
                self.unless(holds, |this| this.raise(Trouble::Guess(probe)));
                true
            }
            (probe, _) => {
                self.record(probe, |this| {
                    let holds = condition(this);
                    let fails = this.compare_with(IntCC::Equal, holds, 0);
                    this.b.ins().uextend(I64, fails)
                });
                false
            }
        }
    }

    /// What `quick` gives, if it has never been seen to go to the block that it is given.
    #[track_caller]
    pub(super) fn guess<T>(&mut self, quick: impl FnOnce(&mut Self, Block) -> T) -> Option<T> {
        let (probe, seen) = self.probe(self.place.span);
        (seen == Some(0)).then(|| {
            let (escape, done) = (self.cold_block(), self.next_block());
            let result = quick(self, escape);
            self.b.ins().jump(done, &[]);
            self.enter(escape);
            self.raise(Trouble::Guess(probe));
            self.enter(done);
            result
        })
    }

    /// The value from `quick`, or from `slow` if it escapes to the block that it is given.
    #[track_caller]
    pub(super) fn either(
        &mut self,
        quick: impl FnOnce(&mut Self, Block) -> Val,
        slow: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (probe, seen) = self.probe(self.place.span);
        if seen == Some(0) {
            return self.guess(quick).expect("nothing was seen");
        }
        self.either_way(quick, |this| {
            this.record(probe, |this| this.number(1));
            slow(this)
        })
    }

    /// Like `either`, where `slow` is sure to be needed some time.
    pub(super) fn either_way(
        &mut self,
        quick: impl FnOnce(&mut Self, Block) -> Val,
        slow: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (mut merge, escape) = (self.merge(), self.cold_block());
        let value = quick(self, escape);
        self.bring(&mut merge, &value);
        self.enter(escape);
        let value = slow(self);
        self.bring(&mut merge, &value);
        self.merged(merge)
    }
}
