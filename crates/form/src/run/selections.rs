//! Iterators over sequences of any length: of neighbours, of runs, of selections, and of what a generator that calls
//! itself yields.
//!
//! For the last two, an unknown function numbers all sequences. A loop takes each number, and its guard says which
//! sequences it keeps.

use mexlab_lang::{Builtin, Expr, ExprKind, FunctionId, Node};

use super::open::{Accumulation, Dense};
use super::value::Closure;
use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::open::Operation;
use crate::{Cond, Term, Var};

/// The last number that a sequence has. Nothing is known of it.
pub const LAST_SEQUENCE: &str = "#last";

impl Machine<'_> {
    pub(super) fn neighbours(&mut self, out: usize, seq: &Seq) -> Run<()> {
        let dense = self.dense(seq)?;
        let item = self.tuple(vec![dense.item.clone(), dense.at(&(&Term::from(dense.index) + 1))])?;
        self.extend(out, &Sym::Seq(Dense { length: &dense.length - 1, item, ..dense }.seq(Kind::List)))
    }

    pub(super) fn running_totals(&mut self, out: usize, seq: &Seq) -> Run<()> {
        let (dense, last) = (self.dense(seq)?, self.fresh());
        let so_far = Dense { length: &Term::from(last) + 1, ..dense.clone() }.seq(Kind::List);
        self.blurs_booleans = true;
        let item = Sym::Int(self.accumulated(Accumulation::Fold(Operation::Sum), &so_far)?);
        self.extend(out, &Sym::Seq(Dense { index: last, length: dense.length, item }.seq(Kind::List)))
    }

    /// `[list(run) for _, run in groupby(items)]`. A run is an iterator that the next one spoils, so only this use
    /// of `groupby` is read.
    pub(super) fn runs(&mut self, seq: &Seq) -> Run<Sym> {
        let (dense, first) = (self.dense(seq)?, self.fresh());
        let (own, start) = (dense.at(&first.into()), Term::from(first));
        let guard = &Term::from(dense.index).above(&start) & &!&self.equal(&dense.item, &own)?;
        let later = Piece { guard, item: Sym::int(dense.index), ..dense.piece() };
        let ends = Seq::new(Kind::List, Order::Exact, vec![Piece::single(Sym::int(&dense.length), self.span), later]);
        let end = self.accumulated(Accumulation::Extreme { greatest: false }, &ends)?;
        let run = Sym::Seq(Dense { index: self.fresh(), length: &end - &start, item: own.clone() }.seq(Kind::List));
        let guard = &start.equals(0) | &!&self.equal(&dense.at(&(&start - 1)), &own)?;
        let piece = Piece { guard, ..Dense { index: first, length: dense.length, item: run }.piece() };
        Ok(self.made(Seq::new(Kind::List, Order::Exact, vec![piece])))
    }

    /// One item for each sequence that passes the guard, in no known order.
    fn each_sequence(&mut self, read: impl FnOnce(&mut Self, &Term) -> Run<(Cond, Seq)>) -> Run<Seq> {
        let mut piece = self.counted(0.into(), Term::apply(LAST_SEQUENCE, Vec::new()), Sym::Int);
        let (guard, seq) = read(self, &piece.binders[0].var.into())?;
        (piece.guard, piece.item) = (guard, Sym::Seq(seq));
        Ok(Seq::new(Kind::List, Order::Repeating, vec![piece]))
    }

    /// The tuples of `product`, `combinations` and their kin, of a length that depends on a symbol.
    pub(super) fn selected(&mut self, how: Builtin, from: &Seq, length: &Term) -> Run<Seq> {
        let (context, source) = (self.context()?, self.dense(from)?);
        let Some(code) = source.item.as_code() else { return self.beyond() };
        let next = code.substitute(&[(source.index, &Term::from(source.index) + 1)]);
        let inside = context.and(&Dense { length: &source.length - 1, ..source.clone() }.binder().holds());
        let sign = [1, -1].into_iter().find(|&sign| inside.is_certain(&(&(&next - &code) * sign).above(0)));
        let Some(sign) = sign.or((how == Builtin::Product).then_some(1)) else { return self.beyond() };
        self.fault(length.below(0), "a selection of a negative length");
        self.blurs_booleans |= source.item.may_be_boolean();
        let name = context.symbols.declare(&format!("#chosen{}", self.fresh().0), None);
        let kind = if source.item.as_char().is_some() { Kind::Str } else { Kind::Tuple };
        self.each_sequence(|machine, number| {
            let seq = Seq::unknown(kind, &name, std::slice::from_ref(number), machine.fresh(), length);
            let (chosen, earlier) = (machine.dense(&seq)?, machine.fresh());
            let is_foreign = !&machine.contains(&Sym::Seq(Seq { kind: Kind::Tuple, ..from.clone() }), &chosen.item)?;
            let at = |index: Var| &Term::apply(name.clone(), vec![number.clone(), index.into()]) * sign;
            let clashes = match how {
                Builtin::Combinations => at(earlier).at_least(at(chosen.index)),
                Builtin::CombinationsWithReplacement => at(earlier).above(at(chosen.index)),
                Builtin::Permutations => at(earlier).equals(at(chosen.index)),
                _ => false.into(),
            };
            let before = Dense { index: earlier, length: chosen.index.into(), item: Sym::None }.binder();
            let has_foreign = machine.exists(vec![chosen.binder()], is_foreign)?;
            let has_clash = machine.exists(vec![chosen.binder(), before], clashes)?;
            Ok((&!&has_foreign & &!&has_clash, Seq { kind: Kind::Tuple, ..seq }))
        })
    }

    /// From now on, a generator that calls itself is taken to yield sequences of this kind, of integers.
    pub fn promise(&mut self, kind: Kind) {
        self.promised_kind = Some(kind);
    }

    /// The generators that were so taken, each with its number of arguments.
    pub fn promised(&self) -> &[(FunctionId, usize)] {
        &self.promised
    }

    /// The sequence with this number, if `name` says that a generator yields it.
    pub fn promised_by(&mut self, name: &str, number: &Term) -> Option<(FunctionId, Seq)> {
        let function = FunctionId(name.strip_prefix("#yields")?.parse().ok()?);
        let items = self.context.as_ref()?.symbols.declare(&format!("#items{}", function.0), None);
        let length = Term::apply(format!("#length{}", function.0), vec![number.clone()]);
        let index = self.fresh();
        Some((function, Seq::unknown(self.promised_kind?, &items, std::slice::from_ref(number), index, &length)))
    }

    /// What the call yields, unless it is to be run.
    pub(super) fn promised_call(&mut self, closure: &Closure, values: &[Sym]) -> Run<Option<Sym>> {
        let (program, mut calls_itself) = (self.program, false);
        let function = program.function(closure.function);
        if self.promised_kind.is_none() || !function.generator || closure.frame != 0 || closure.cached {
            return Ok(None);
        }
        for statement in &function.body {
            Node::Stmt(statement).walk(&mut |node| {
                if let Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) = node {
                    calls_itself |= program.callee(callee) == Some(closure.function);
                }
            });
        }
        if !calls_itself {
            return Ok(None);
        }
        let arguments = values.iter().map(|value| self.blurred(value)).collect::<Run<Vec<_>>>()?;
        if !self.promised.contains(&(closure.function, values.len())) {
            self.promised.push((closure.function, values.len()));
        }
        let name = format!("#yields{}", closure.function.0);
        let seq = self.each_sequence(|machine, number| {
            let Some((_, seq)) = machine.promised_by(&name, number) else { return machine.beyond() };
            let is_yielded = Term::apply(name.as_str(), [vec![number.clone()], arguments].concat()).differs(0);
            Ok((&is_yielded & &seq.counted_length().map_or(true.into(), |length| length.at_least(0)), seq))
        })?;
        self.lazily(|_| Ok(seq)).map(Some)
    }

    /// Runs such a generator itself.
    pub fn unfolded(&mut self, function: FunctionId, parameters: &[Var]) -> Run<Seq> {
        let closure = Closure { function, frame: 0, defaults: Vec::new(), cached: false };
        let values = parameters.iter().map(|&var| Sym::int(var)).collect();
        let iterator = self.generated(|machine, list| machine.run_function(&closure, values, Some(list)).map(drop))?;
        self.items(&iterator)
    }
}
