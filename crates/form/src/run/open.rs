//! Sequences whose length depends on a symbol. Only a machine that was opened takes these steps.

use mexlab_lang::{Builtin, Expr, ExprKind, Method, Span};

use super::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::open::{Context, Operation, Stretch};
use crate::{Binary, Binder, Cond, Counter, Node, Term, Var};

/// How many conditions on whole pieces are taken case by case.
const MOST_CASES: usize = 4;

/// A sequence as its length, which is not negative, and its item at `index`.
#[derive(Clone)]
pub(super) struct Dense {
    pub index: Var,
    pub length: Term,
    pub item: Sym,
}

impl Dense {
    pub fn at(&self, place: &Term) -> Sym {
        self.item.substitute(&[(self.index, place.clone())])
    }

    pub fn binder(&self) -> Binder {
        Binder { var: self.index, low: 0.into(), high: Some(&self.length - 1), proceeds: true.into() }
    }

    pub fn piece(&self) -> Piece {
        Piece { binders: vec![self.binder()], guard: true.into(), item: self.item.clone(), span: Span::default() }
    }

    pub fn seq(&self, kind: Kind) -> Seq {
        Seq::new(kind, Order::Exact, vec![self.piece()])
    }

    /// `count` items, from `first` on.
    pub fn window(&self, first: &Term, count: &Term, step: i64) -> Dense {
        Dense { index: self.index, length: count.clone(), item: self.at(&(first + &Term::from(self.index) * step)) }
    }
}

impl Seq {
    /// The items of the symbol `name`, which takes the `leading` arguments and then an index.
    pub fn unknown(kind: Kind, name: &str, leading: &[Term], index: Var, length: &Term) -> Seq {
        let item = Term::apply(name, [leading, &[index.into()]].concat());
        let item = if kind == Kind::Str { Sym::Char(item) } else { Sym::Int(item) };
        Dense { index, length: length.clone(), item }.seq(kind)
    }
}

fn simplified(context: &Context, value: &Sym) -> Sym {
    match value {
        Sym::Int(term) => Sym::Int(context.term(term)),
        Sym::Char(code) => Sym::Char(context.term(code)),
        Sym::Choice(choice) => Sym::choose(&context.cond(&choice.0), choice.1.clone(), choice.2.clone()),
        _ => value.clone(),
    }
}

impl<'p> Machine<'p> {
    /// The machine must have been started past all the variables that the symbols have given out.
    pub fn open(&mut self, context: Context<'p>) {
        context.symbols.next_var.set(self.next_var);
        self.context = Some(context);
    }

    pub(super) fn is_open(&self) -> bool {
        self.context.is_some()
    }

    /// Whether the sequence needs the steps of this file.
    pub(super) fn varies(&self, seq: &Seq) -> bool {
        self.is_open() && !seq.is_fixed()
    }

    /// With all that holds where the current statement is reached.
    pub(super) fn context(&self) -> Run<Context<'p>> {
        let here = Cond::all(self.binders().map(Binder::holds).chain([self.state.path.clone()]));
        self.context.as_ref().map_or_else(|| self.beyond(), |context| Ok(context.and(&here)))
    }

    pub(super) fn simplified(&self, value: Sym) -> Sym {
        self.context().map_or(value.clone(), |context| simplified(&context, &value))
    }

    pub fn folds(&self) -> &[(Span, Term)] {
        &self.state.folds
    }

    /// Keeps the value of an outermost fold, for the wording of a proof.
    pub(super) fn note_fold(&mut self, expr: &Expr, value: &Sym) {
        use Builtin::*;
        let is_fold = match &expr.kind {
            ExprKind::Call { callee, arguments } => match callee.kind {
                ExprKind::Builtin(Len | Sum | Any | All | Reduce) => true,
                ExprKind::Builtin(Min | Max) => arguments.positional.len() == 1,
                _ => false,
            },
            ExprKind::Method { method, .. } => matches!(method, Method::Count | Method::Index | Method::Find),
            _ => false,
        };
        if is_fold && self.state.scopes.is_empty() {
            self.state.folds.extend(value.as_term().map(|term| (expr.span, term)));
        }
    }

    pub(super) fn dense(&mut self, seq: &Seq) -> Run<Dense> {
        if seq.order != Order::Exact {
            return self.beyond();
        }
        let (context, index) = (self.context()?, self.fresh());
        let pieces: Vec<Piece> = seq.pieces.iter().map(|piece| self.renamed(piece)).collect();
        self.dense_by_cases(&context, index, &pieces, MOST_CASES)
    }

    fn dense_by_cases(&mut self, context: &Context, index: Var, pieces: &[Piece], cases: usize) -> Run<Dense> {
        let within = |piece: &Piece| context.and(&Cond::all(piece.binders.iter().map(Binder::holds)));
        let decided = pieces.iter().map(|piece| Piece { guard: within(piece).cond(&piece.guard), ..piece.clone() });
        let pieces: Vec<Piece> = decided.filter(|piece| !piece.guard.is_false()).collect();
        let Some(guarded) = pieces.iter().find(|piece| !piece.guard.is_true()) else {
            return self.end_to_end(context, index, &pieces);
        };
        let filters = |piece: &Piece| piece.binders.iter().any(|binder| piece.guard.mentions(binder.var));
        if cases == 0 || pieces.iter().any(filters) {
            return self.ranked(context, index, &pieces, &|_| Some(0.into()));
        }
        let test = guarded.guard.clone();
        let mut case = |truth: bool| {
            let settled = |piece: &Piece| Piece {
                guard: if piece.guard == test { truth.into() } else { piece.guard.clone() },
                ..piece.clone()
            };
            let context = context.and(&if truth { test.clone() } else { !&test });
            self.dense_by_cases(&context, index, &pieces.iter().map(settled).collect::<Vec<_>>(), cases - 1)
        };
        let (then, otherwise) = (case(true)?, case(false)?);
        let item = self.sized(Sym::choose(&test, then.item, otherwise.item))?;
        Ok(Dense { index, length: test.choose(then.length, otherwise.length), item })
    }

    /// Ignores the guards. Single items become exceptions, so that the stretches around them can merge.
    fn end_to_end(&mut self, context: &Context, index: Var, pieces: &[Piece]) -> Run<Dense> {
        let (own, mut length) = (Term::from(index), Term::from(0));
        let (mut singles, mut stretches) = (Vec::new(), Vec::new());
        for piece in pieces {
            match &piece.binders[..] {
                [] => {
                    singles.push((own.equals(&length), piece.item.clone()));
                    length = &length + 1;
                }
                [binder] if let Some((low, high)) = binder.range() => {
                    let item = piece.item.substitute(&[(binder.var, &(low + &own) - &length)]);
                    length = &length + context.greatest(&(&(high - low) + 1), &0.into());
                    stretches.push((own.below(&length), item));
                }
                _ => return self.beyond(),
            }
        }
        let mut cases = singles.into_iter().chain(stretches).rev();
        let last = cases.next().map_or(Sym::int(0), |(_, item)| item);
        let item = cases.try_fold(last, |rest, (test, item)| self.sized(Sym::choose(&test, item, rest)))?;
        Ok(Dense { index, length, item })
    }

    /// All the turns of the pieces in one row, and when each holds an item.
    pub(super) fn slots(&mut self, context: &Context, pieces: &[Piece]) -> Run<(Dense, Cond)> {
        let index = self.fresh();
        let guards: Vec<Piece> =
            pieces.iter().map(|piece| Piece { item: Sym::Bool(piece.guard.clone()), ..piece.clone() }).collect();
        let holds = self.end_to_end(context, index, &guards)?.item;
        Ok((self.end_to_end(context, index, pieces)?, self.truth(&holds)?))
    }

    /// The items in the order of their keys, and equal keys in their own order.
    fn ranked(
        &mut self,
        context: &Context,
        index: Var,
        pieces: &[Piece],
        key: &dyn Fn(&Sym) -> Option<Term>,
    ) -> Run<Dense> {
        let (slots, guard) = self.slots(context, pieces)?;
        let Some(key) = key(&slots.item) else { return self.beyond() };
        let length = self.folded_in(context, Operation::Sum, pieces, &mut |_, _| Ok(1.into()))?;
        let run = Stretch { var: slots.index, start: 0.into(), stop: slots.length.clone(), guard, item: key };
        Ok(Dense {
            index,
            item: slots.at(&context.symbols.place(&run, &length, &index.into(), &context.given)),
            length,
        })
    }

    /// `None` unless the items are all integers or all characters, in plain loops.
    pub(super) fn sorted_items(&mut self, seq: &Seq, reverse: bool) -> Run<Option<Seq>> {
        let all = |test: fn(&Sym) -> bool| seq.pieces.iter().all(|piece| piece.binders.len() <= 1 && test(&piece.item));
        let is_plain = all(|item| matches!(item, Sym::Int(_))) || all(|item| item.as_char().is_some());
        if !self.is_open() || !is_plain || seq.order == Order::Repeating {
            return Ok(None);
        }
        let (context, index) = (self.context()?, self.fresh());
        let pieces: Vec<Piece> = seq.pieces.iter().map(|piece| self.renamed(piece)).collect();
        let key = |item: &Sym| item.as_code().map(|key| if reverse { -&key } else { key });
        Ok(Some(self.ranked(&context, index, &pieces, &key)?.seq(Kind::List)))
    }

    /// The items of a set, each once.
    pub(super) fn distinct(&mut self, seq: &Seq) -> Run<Seq> {
        let (context, earlier) = (self.context()?, self.fresh());
        let (slots, guard) = self.slots(&context, &seq.pieces)?;
        let same = &guard.substitute(&[(slots.index, earlier.into())])
            & &self.equal(&slots.at(&earlier.into()), &slots.item)?;
        let before = Dense { index: earlier, length: slots.index.into(), item: Sym::None }.binder();
        let guard = &guard & &!&self.exists(vec![before], same)?;
        Ok(Seq::new(Kind::Set, Order::Shuffled, vec![Piece { guard, ..slots.piece() }]))
    }

    pub(super) fn folded(&mut self, operation: Operation, seq: &Seq, worth: Worth<'_, 'p>) -> Run<Term> {
        let seq = match (seq.order, seq.kind) {
            (Order::Repeating, Kind::Set) => self.distinct(seq)?,
            (Order::Repeating, _) => return self.beyond(),
            _ => seq.clone(),
        };
        let context = self.context()?;
        self.folded_in(&context, operation, &seq.pieces, worth)
    }

    fn folded_in(
        &mut self,
        context: &Context,
        operation: Operation,
        pieces: &[Piece],
        worth: Worth<'_, 'p>,
    ) -> Run<Term> {
        let (mut total, mut runs) = (Term::from(0), Vec::new());
        for piece in pieces {
            let piece = self.renamed(piece);
            let (mut guard, mut item) = (piece.guard.clone(), worth(self, &piece.item)?);
            for (depth, binder) in piece.binders.iter().enumerate().rev() {
                let Some(run) = Stretch::of(binder, guard, item) else { return self.beyond() };
                (guard, item) = (
                    true.into(),
                    if depth > 0 { context.fold(operation, std::slice::from_ref(&run)) } else { 0.into() },
                );
                runs.extend((depth == 0).then_some(run));
            }
            total = operation.join(&total, &context.cond(&guard).choose(item, 0));
        }
        Ok(operation.join(&context.fold(operation, &runs), &total))
    }

    /// For each piece, when it has an item, and its greatest or least.
    pub(super) fn extremes(&mut self, seq: &Seq, greatest: bool) -> Run<Vec<Piece>> {
        let (context, sign) = (self.context()?, if greatest { 1 } else { -1 });
        let mut extremes = Vec::new();
        for piece in seq.pieces.iter() {
            let mut piece = self.renamed(piece);
            while let Some(binder) = piece.binders.pop() {
                let item = &self.blurred(&piece.item)? * sign;
                let Some(run) = Stretch::of(&binder, piece.guard, item) else { return self.beyond() };
                let (value, has_item) = context.greatest_of(run);
                (piece.item, piece.guard) = (Sym::Int(&value * sign), has_item);
            }
            extremes.push(piece);
        }
        Ok(extremes)
    }

    /// `reduce`, for a function that adds, xors or keeps the greater or the less.
    pub(super) fn reduced(&mut self, function: &Sym, seq: &Seq, first: Option<&Sym>) -> Run<Sym> {
        let (so_far, item) = (self.fresh(), self.fresh());
        let faults = self.state.faults.len();
        let next = self.apply(function, vec![Sym::int(so_far), Sym::int(item)]).and_then(|next| self.term(&next))?;
        let step = accumulation(&self.context()?, &next, so_far).filter(|_| self.state.faults.len() == faults);
        let Some((how, step)) = step.filter(|(_, step)| first.is_some() || step.as_var() == Some(item)) else {
            return self.beyond();
        };
        // With booleans for items, the result may be one.
        self.blurs_booleans = true;
        let mut steps = Vec::new();
        for piece in seq.pieces.iter() {
            steps.push(Piece { item: Sym::Int(step.substitute(&[(item, self.term(&piece.item)?)])), ..piece.clone() });
        }
        match first {
            Some(first) => steps.insert(0, Piece::single(Sym::Int(self.term(first)?), self.span)),
            None => {
                let is_empty = !&self.truth(&Sym::Seq(seq.clone()))?;
                self.fault(is_empty, "a reduction of nothing");
            }
        }
        self.accumulated(how, &Seq::new(Kind::List, seq.order, steps)).map(Sym::Int)
    }

    /// 0 if there is no item.
    pub(super) fn accumulated(&mut self, how: Accumulation, seq: &Seq) -> Run<Term> {
        let greatest = match how {
            Accumulation::Fold(operation) => {
                return self.folded(operation, seq, &mut |machine, item| machine.term(item));
            }
            Accumulation::Extreme { greatest } => greatest,
        };
        let (mut found, mut best) = (Cond::from(false), Term::from(0));
        for Piece { guard, item, .. } in self.extremes(seq, greatest)? {
            let item = self.term(&item)?;
            let better = found.choose(best.binary(if greatest { Binary::Max } else { Binary::Min }, &item), item);
            (best, found) = (guard.choose(better, best), &found | &guard);
        }
        Ok(best)
    }

    /// Gives a closed form to each counter of a loop that gathers what the counters with closed forms give.
    pub(super) fn gather(&mut self, counters: &[Counter], forms: &mut [Option<Term>], binder: &Binder) -> Run<()> {
        let Ok(context) = self.context() else { return Ok(()) };
        for (at, counter) in counters.iter().enumerate() {
            let known = counters.iter().zip(&*forms).filter_map(|(other, form)| Some((other.symbol, form.clone()?)));
            let next = counter.next.substitute(&known.collect::<Vec<_>>());
            let step = accumulation(&context, &next, counter.symbol).filter(|_| forms[at].is_none());
            let Some((how, step)) = step.filter(|(_, step)| counters.iter().all(|c| !step.mentions(c.symbol))) else {
                continue;
            };
            let earlier = self.counted(binder.low.clone(), &Term::from(binder.var) - 1, |turn| {
                Sym::Int(step.substitute(&[(binder.var, turn)]))
            });
            let pieces = vec![Piece::single(Sym::int(&counter.first), self.span), earlier];
            forms[at] = Some(self.accumulated(how, &Seq::new(Kind::List, Order::Exact, pieces))?);
        }
        Ok(())
    }
}

/// What an item counts for.
type Worth<'w, 'p> = &'w mut dyn FnMut(&mut Machine<'p>, &Sym) -> Run<Term>;

#[derive(Clone, Copy)]
pub(super) enum Accumulation {
    Fold(Operation),
    Extreme { greatest: bool },
}

/// How `next` joins `so_far` with a term that is free of it, and that term.
fn accumulation(context: &Context, next: &Term, so_far: Var) -> Option<(Accumulation, Term)> {
    fn step(operation: Operation, next: &Term, so_far: Var) -> Option<Term> {
        match (operation, next.node()) {
            (_, Node::Var(var)) => (*var == so_far).then(|| 0.into()),
            (_, Node::If(test, a, b)) if !test.mentions(so_far) => {
                Some(test.choose(step(operation, a, so_far)?, step(operation, b, so_far)?))
            }
            (Operation::Xor, Node::Binary(Binary::BitXor, a, b)) => {
                let (own, other) = [(a, b), (b, a)].into_iter().find(|(_, other)| !other.mentions(so_far))?;
                Some(operation.join(&step(operation, own, so_far)?, other))
            }
            (Operation::Sum, Node::Sum(sum)) => {
                let (own, _) = sum.terms().iter().find(|(atom, _)| atom.mentions(so_far))?;
                Some(&(next - own) + step(operation, own, so_far)?).filter(|step| !step.mentions(so_far))
            }
            _ => None,
        }
    }
    let folds = [Operation::Sum, Operation::Xor].into_iter();
    folds.into_iter().find_map(|how| Some((Accumulation::Fold(how), step(how, next, so_far)?))).or_else(|| {
        let (_, a, b) = next.as_choice()?;
        let other = [a, b].into_iter().find(|side| !side.mentions(so_far))?;
        let keeps = |op| context.is_certain(&next.equals(other.binary(op, so_far)));
        let (greatest, _) = [(true, Binary::Max), (false, Binary::Min)].into_iter().find(|(_, op)| keeps(*op))?;
        Some((Accumulation::Extreme { greatest }, other))
    })
}
