//! The kind of an expression.

use mexlab_lang::{Arguments, BinaryOp, Builtin, Clause, Collection, CompareOp, Expr, ExprKind, Method, UnaryOp};

use super::{Kind, Run, item, require};

/// Built-ins with no effect but their result, which is an iterator.
pub const ITERATORS: [Builtin; 8] = {
    use Builtin::*;
    [Accumulate, Combinations, CombinationsWithReplacement, Enumerate, Permutations, Product, Reversed, Zip]
};

/// The other built-ins with no effect but their result.
const PURE: [Builtin; 24] = {
    use Builtin::*;
    [
        Abs, All, Any, Bin, Bool, Comb, Divmod, Factorial, Frozenset, Gcd, Int, Isqrt, Lcm, Len, List, Max, Min, Pow,
        Prod, Range, Set, Sorted, Sum, Tuple,
    ]
};

impl Run<'_> {
    pub(super) fn fixed(&mut self, expr: &Expr) -> Option<()> {
        require(self.kind(expr)? == Kind::Fixed)
    }

    /// Succeeds if whether the expression counts as true is fixed.
    pub(super) fn truth(&mut self, expr: &Expr) -> Option<()> {
        match &expr.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().try_for_each(|part| self.truth(part)),
            _ => require(!matches!(self.kind(expr)?, Kind::Place(_))),
        }
    }

    pub(super) fn indexed(&mut self, list: &Expr, index: &Expr) -> Option<Kind> {
        match (self.kind(list)?, self.kind(index)?) {
            (Kind::Fixed, Kind::Fixed) => Some(Kind::Fixed),
            (Kind::Bag(bag), Kind::Place(of)) if bag == of => Some(Kind::Fixed),
            _ => None,
        }
    }

    /// The kind of what a loop over this binds, and whether the order of its turns is fixed.
    pub(super) fn turn(&mut self, iterable: &Expr) -> Option<(Kind, bool)> {
        let kind = self.kind(iterable)?;
        let is_ordered = kind == Kind::Fixed;
        Some((self.renumbered(item(kind)?), is_ordered))
    }

    /// Each bag that a loop meets has an order of its own.
    fn renumbered(&mut self, kind: Kind) -> Kind {
        match kind {
            Kind::Bag(_) => self.new_bag(),
            Kind::Parts(parts) => Kind::Parts(parts.into_iter().map(|part| self.renumbered(part)).collect()),
            other => other,
        }
    }

    pub(super) fn kind(&mut self, expr: &Expr) -> Option<Kind> {
        match &expr.kind {
            ExprKind::None | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_) => Some(Kind::Fixed),
            // A helper that reads a variable of the function around it fails where it does so.
            ExprKind::Function(_) => Some(Kind::Fixed),
            ExprKind::Variable(id) => match self.frame.slots.get(id) {
                Some(slot) if slot.is_own && !self.is_ordered_since(slot.depth) => {
                    // Only a list that the open loops leave alone is the same on every turn.
                    (!matches!(slot.kind, Kind::Many(_))).then(|| slot.kind.clone())
                }
                Some(slot) if slot.kind == Kind::Many(Kind::Fixed.into()) => Some(self.new_bag()),
                Some(slot) => Some(slot.kind.clone()),
                None => self.program.variable(*id).global.then_some(Kind::Fixed),
            },
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => self.display(items),
            ExprKind::Unary(UnaryOp::Not, a) => self.truth(a).map(|()| Kind::Fixed),
            ExprKind::Unary(_, a) => self.fixed(a).map(|()| Kind::Fixed),
            ExprKind::Binary(BinaryOp::Add, ..) => self.concatenation(&summands(expr)),
            ExprKind::Binary(_, a, b) => self.fixed(a).and_then(|()| self.fixed(b)).map(|()| Kind::Fixed),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                parts.iter().try_for_each(|part| self.fixed(part)).map(|()| Kind::Fixed)
            }
            ExprKind::Compare { first, rest } => {
                let mut left = self.kind(first)?;
                for (op, right) in rest {
                    let right = self.kind(right)?;
                    require(match (&left, op, &right) {
                        (Kind::Fixed, _, Kind::Fixed) => true,
                        (Kind::Fixed, CompareOp::In | CompareOp::NotIn, Kind::Bag(_)) => true,
                        (Kind::Place(a), CompareOp::Equal | CompareOp::NotEqual, Kind::Place(b)) => a == b,
                        _ => false,
                    })?;
                    left = right;
                }
                Some(Kind::Fixed)
            }
            ExprKind::If { test, then, otherwise } => {
                self.truth(test)?;
                let (then, otherwise) = (self.kind(then)?, self.kind(otherwise)?);
                self.join(then, otherwise)
            }
            ExprKind::Index { value, index } => self.indexed(value, index),
            ExprKind::Slice { value, start: None, stop: None, step: None } => self.kind(value),
            ExprKind::Slice { value, start, stop, step } => {
                let mut parts = [start, stop, step].into_iter().flatten().chain([value]);
                parts.try_for_each(|part| self.fixed(part)).map(|()| Kind::Fixed)
            }
            ExprKind::Call { callee, arguments } => match callee.kind {
                ExprKind::Builtin(builtin) => self.builtin(builtin, arguments),
                _ => {
                    require(arguments.keywords.is_empty())?;
                    let kinds = arguments.positional.iter().map(|e| self.kind(e)).collect::<Option<_>>()?;
                    self.call(self.program.function(self.program.callee(callee)?), kinds)
                }
            },
            ExprKind::Method { receiver, method: Method::Count | Method::BitCount | Method::BitLength, arguments } => {
                require(matches!(self.kind(receiver)?, Kind::Fixed | Kind::Bag(_)) && arguments.positional.len() < 2)?;
                arguments.positional.iter().try_for_each(|e| self.fixed(e)).map(|()| Kind::Fixed)
            }
            ExprKind::Comprehension(comprehension) if comprehension.kind != Collection::Dict => {
                let (slots, loops) = (self.frame.slots.clone(), self.frame.loops.len());
                let is_ordered = comprehension.clauses.iter().try_fold(true, |all, c| Some(self.clause(c)? && all))?;
                let element = self.kind(&comprehension.element)?;
                self.frame.slots = slots;
                self.frame.loops.truncate(loops);
                Some(if is_ordered && element == Kind::Fixed { element } else { self.many(element) })
            }
            _ => None,
        }
    }

    /// Opens the clause's loop, and gives whether the order of its turns is fixed.
    fn clause(&mut self, clause: &Clause) -> Option<bool> {
        let (kind, is_ordered) = self.turn(&clause.iterable)?;
        // A comprehension changes no variable, so every list is the same on each of its turns.
        self.frame.loops.push(true);
        self.assign(&clause.target, kind, false)?;
        clause.conditions.iter().try_for_each(|condition| self.truth(condition))?;
        Some(is_ordered)
    }

    /// A tuple, list or set that is written out.
    fn display(&mut self, items: &[Expr]) -> Option<Kind> {
        let starred = |e: &'_ Expr| matches!(e.kind, ExprKind::Starred(_));
        if items.iter().any(starred) {
            let mut runs = Vec::new();
            for item in items {
                if let ExprKind::Starred(run) = &item.kind { runs.push(&**run) } else { self.fixed(item)? }
            }
            return self.concatenation(&runs);
        }
        let parts: Vec<Kind> = items.iter().map(|item| self.kind(item)).collect::<Option<_>>()?;
        Some(if parts.iter().all(|part| *part == Kind::Fixed) { Kind::Fixed } else { Kind::Parts(parts) })
    }

    /// A sum, in which `a[:i]` and `a[i + 1:]` together are the bag without one item.
    fn concatenation(&mut self, terms: &[&Expr]) -> Option<Kind> {
        let (mut heads, mut tails, mut is_fixed) = (Vec::new(), Vec::new(), true);
        for term in terms {
            match (half(term), self.kind(term)) {
                (_, Some(Kind::Fixed)) => continue,
                (_, Some(Kind::Bag(_))) => {}
                (Some((list, index, is_head)), None) => {
                    self.indexed(list, index)?;
                    let (ExprKind::Variable(list), ExprKind::Variable(index)) = (&list.kind, &index.kind) else {
                        return None;
                    };
                    if is_head { &mut heads } else { &mut tails }.push((*list, *index));
                }
                _ => return None,
            }
            is_fixed = false;
        }
        (heads == tails).then(|| if is_fixed { Kind::Fixed } else { self.new_bag() })
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &Arguments) -> Option<Kind> {
        use Builtin as B;
        // A key could break ties by order.
        let is_harmless = |name: &str| matches!(name, "reverse" | "default" | "repeat");
        arguments.keywords.iter().try_for_each(|(name, e)| require(is_harmless(name)).and_then(|()| self.fixed(e)))?;
        match (builtin, &arguments.positional[..]) {
            (B::Reduce, [Expr { kind: ExprKind::Builtin(op), .. }, items, first @ ..]) => {
                require(matches!(op, B::OpXor | B::OpOr | B::OpAnd | B::OpMul | B::Gcd | B::Lcm | B::Min | B::Max))?;
                first.iter().try_for_each(|first| self.fixed(first))?;
                return item(self.kind(items)?).filter(|item| *item == Kind::Fixed);
            }
            (B::Range, [Expr { kind: ExprKind::Call { callee, arguments }, .. }])
                if matches!(callee.kind, ExprKind::Builtin(B::Len))
                    && let [list] = &arguments.positional[..]
                    && let Some(Kind::Bag(bag)) = self.kind(list) =>
            {
                return Some(Kind::Many(Kind::Place(bag).into()));
            }
            _ => {}
        }
        let kinds: Vec<Kind> = arguments.positional.iter().map(|e| self.kind(e)).collect::<Option<_>>()?;
        match (builtin, &kinds[..]) {
            _ if kinds.iter().all(|kind| *kind == Kind::Fixed) => {
                (PURE.contains(&builtin) || ITERATORS.contains(&builtin)).then_some(Kind::Fixed)
            }
            (B::Len | B::Sum | B::Prod | B::Min | B::Max | B::Sorted | B::Any | B::All | B::Bool, [Kind::Bag(_)]) => {
                Some(Kind::Fixed)
            }
            (B::Tuple | B::List, [kind @ (Kind::Bag(_) | Kind::Many(_))]) => Some(kind.clone()),
            (B::Set | B::Frozenset | B::Reversed, [Kind::Bag(_)]) => Some(self.new_bag()),
            (B::Enumerate, [Kind::Bag(bag)]) => Some(self.many(Kind::Parts(vec![Kind::Place(*bag), Kind::Fixed]))),
            (B::Combinations, [Kind::Bag(_), Kind::Fixed]) => {
                let choice = self.new_bag();
                Some(self.many(choice))
            }
            _ => None,
        }
    }
}

fn summands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, a, b) => [summands(a), summands(b)].concat(),
        _ => vec![expr],
    }
}

/// For `a[:i]` or `a[i + 1:]`: `a`, `i`, and whether it is the first of these.
fn half(expr: &Expr) -> Option<(&Expr, &Expr, bool)> {
    let ExprKind::Slice { value, start, stop, step: None } = &expr.kind else { return None };
    match (start.as_deref(), stop) {
        (None, Some(index)) => Some((value, index, true)),
        (Some(Expr { kind: ExprKind::Binary(BinaryOp::Add, index, one), .. }), None) => {
            matches!(&one.kind, ExprKind::Int(n) if n.to_i64() == Some(1)).then_some((value, index, false))
        }
        _ => None,
    }
}
