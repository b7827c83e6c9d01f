//! Proving that rules ignore the order of the items in one tuple of the position.
//!
//! The rules are run on kinds of values. If the moves from any rearrangement of a position are the same moves, each
//! up to a rearrangement of that tuple, then by induction so are all results. Whatever is not understood ends the proof.

mod expressions;

use std::collections::HashMap;

use mexlab_lang::{Builtin, Collection, Expr, ExprKind, Function, Method, Program, Stmt, StmtKind, Target, VariableId};
use mexlab_model::{Genre, Play};

use expressions::ITERATORS;

/// Helpers are followed this deep, which also ends the proof for a recursive one.
const DEEPEST_CALL: usize = 6;

/// How a value changes when the tuple is rearranged.
#[derive(Clone, Debug, PartialEq)]
enum Kind {
    /// It does not.
    Fixed,
    /// A collection of the same fixed items, in an order that the number names.
    Bag(usize),
    /// An index that follows one item around in the bag of that number.
    Place(usize),
    /// A tuple or a list of these.
    Parts(Vec<Kind>),
    /// A collection of items of this kind, in any order.
    Many(Box<Kind>),
}

#[derive(Clone)]
struct Slot {
    kind: Kind,
    /// How many loops were open where it was bound.
    depth: usize,
    /// Whether it holds a list or a set that nothing else does, which may therefore be changed in place.
    is_own: bool,
}

#[derive(Default)]
struct Frame {
    slots: HashMap<VariableId, Slot>,
    /// For each open loop, whether the order of its turns is fixed.
    loops: Vec<bool>,
    returned: Vec<Kind>,
    yielded: Vec<Kind>,
}

struct Run<'a> {
    program: &'a Program,
    frame: Frame,
    calls: usize,
    bags: usize,
}

/// Whether results are the same for every order of the items of the parameter at `index`.
pub fn ignores_order(program: &Program, index: usize, play: Play) -> bool {
    let function = if program.genre == Genre::Function { &*program.main } else { "" };
    let result = |name: &str| {
        let function = program.function_named(name)?;
        let arguments = (0..function.parameters.len()).map(|i| if i == index { Kind::Bag(0) } else { Kind::Fixed });
        Some((
            Run { program, frame: Frame::default(), calls: 0, bags: 0 }.call(function, arguments.collect()),
            function,
        ))
    };
    let is_position = |kind: &Kind, arity: usize| match kind {
        Kind::Bag(_) => arity == 1,
        Kind::Parts(parts) if arity == 1 => parts.iter().all(|part| *part == Kind::Fixed),
        Kind::Parts(parts) => {
            let fits = |(i, part): (usize, &Kind)| *part == Kind::Fixed || i == index && matches!(part, Kind::Bag(_));
            parts.len() == arity && parts.iter().enumerate().all(fits)
        }
        other => *other == Kind::Fixed,
    };
    let is_move = |kind: &Kind, arity: usize| match kind {
        Kind::Parts(parts) if play == Play::Scoring => {
            matches!(&parts[..], [Kind::Fixed, to] if is_position(to, arity))
        }
        Kind::Bag(_) if play == Play::Scoring => false,
        _ => is_position(kind, arity),
    };
    let moves = ["moves", "left_moves", "right_moves"]
        .into_iter()
        .filter_map(result)
        .map(|(kind, function)| kind.and_then(item).is_some_and(|kind| is_move(&kind, function.parameters.len())));
    let values = ["ending", function].into_iter().filter_map(result).map(|(kind, _)| kind == Some(Kind::Fixed));
    let verdicts: Vec<bool> = moves.chain(values).collect();
    !verdicts.is_empty() && verdicts.iter().all(|&ignores| ignores) && program.function_named("start").is_none()
}

/// The kind of the items of a collection.
fn item(collection: Kind) -> Option<Kind> {
    match collection {
        Kind::Fixed | Kind::Bag(_) => Some(Kind::Fixed),
        Kind::Many(item) => Some(*item),
        Kind::Parts(parts) => parts.into_iter().try_fold(Kind::Fixed, |a, b| join(a, b, usize::MAX)),
        Kind::Place(_) => None,
    }
}

/// A kind that covers both. Bags in different orders become the bag `other`.
fn join(a: Kind, b: Kind, other: usize) -> Option<Kind> {
    Some(match (a, b) {
        (a, b) if a == b => a,
        (Kind::Fixed | Kind::Bag(_), Kind::Fixed | Kind::Bag(_)) => Kind::Bag(other),
        (Kind::Parts(a), Kind::Parts(b)) if a.len() == b.len() => {
            Kind::Parts(a.into_iter().zip(b).map(|(a, b)| join(a, b, other)).collect::<Option<_>>()?)
        }
        (Kind::Fixed, Kind::Parts(parts)) | (Kind::Parts(parts), Kind::Fixed) => {
            Kind::Parts(parts.into_iter().map(|part| join(Kind::Fixed, part, other)).collect::<Option<_>>()?)
        }
        (Kind::Many(a), b) | (b, Kind::Many(a)) => Kind::Many(join(*a, item(b)?, other)?.into()),
        _ => return None,
    })
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Run<'_> {
    fn new_bag(&mut self) -> Kind {
        self.bags += 1;
        Kind::Bag(self.bags)
    }

    fn join(&mut self, a: Kind, b: Kind) -> Option<Kind> {
        self.bags += 1;
        join(a, b, self.bags)
    }

    /// A collection, in no fixed order, of items of this kind.
    fn many(&mut self, item: Kind) -> Kind {
        if item == Kind::Fixed { self.new_bag() } else { Kind::Many(item.into()) }
    }

    fn call(&mut self, function: &Function, arguments: Vec<Kind>) -> Option<Kind> {
        require(self.calls < DEEPEST_CALL && function.refusal.is_none() && function.rest.is_none())?;
        require(arguments.len() == function.parameters.len())?;
        let outer = std::mem::take(&mut self.frame);
        let are_fixed = arguments.iter().all(|kind| *kind == Kind::Fixed);
        for (parameter, kind) in function.parameters.iter().zip(arguments) {
            self.frame.slots.insert(parameter.variable, Slot { kind, depth: 0, is_own: false });
        }
        self.calls += 1;
        let ran = self.block(&function.body);
        self.calls -= 1;
        let Frame { returned, yielded, .. } = std::mem::replace(&mut self.frame, outer);
        ran?;
        if are_fixed {
            return Some(Kind::Fixed);
        }
        let mut results = if function.generator { yielded } else { returned }.into_iter();
        let first = results.next().unwrap_or(Kind::Fixed);
        let result = results.try_fold(first, |a, b| self.join(a, b))?;
        Some(if function.generator { self.many(result) } else { result })
    }

    fn block(&mut self, body: &[Stmt]) -> Option<()> {
        body.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &Stmt) -> Option<()> {
        match &stmt.kind {
            StmtKind::Assign { targets, value } => {
                let [target] = &targets[..] else { return None };
                let is_own = is_fresh(value);
                // A list under a second name could change behind the first, and an iterator keeps state.
                require(is_own || self.is_immutable(value))?;
                let kind = self.kind(value)?;
                self.assign(target, kind, is_own)
            }
            StmtKind::Update { target, value, .. } => {
                self.fixed(value)?;
                if let Target::Variable(id) = target {
                    require(self.frame.slots.get(id)?.kind == Kind::Fixed)?;
                }
                self.assign(target, Kind::Fixed, false)
            }
            StmtKind::Delete(Target::Item(item)) => {
                let ExprKind::Index { value, index } = &item.kind else { return None };
                self.indexed(value, index)?;
                self.change(value, Kind::Fixed)
            }
            StmtKind::Expr(Expr { kind: ExprKind::Method { receiver, method, arguments }, .. }) => {
                match (method, &arguments.positional[..]) {
                    (Method::Pop, [index]) => {
                        self.indexed(receiver, index).and_then(|_| self.change(receiver, Kind::Fixed))
                    }
                    (Method::Remove | Method::Discard, [item]) => {
                        self.fixed(item).and_then(|()| self.change(receiver, Kind::Fixed))
                    }
                    (Method::Append | Method::Add, [item]) => {
                        let item = self.kind(item)?;
                        self.collect(receiver, item)
                    }
                    (Method::Sort | Method::Reverse, []) => self.change(receiver, Kind::Fixed),
                    _ => None,
                }
            }
            StmtKind::If { test, then, otherwise } => {
                self.truth(test)?;
                let before = self.frame.slots.clone();
                self.block(then)?;
                let after = std::mem::replace(&mut self.frame.slots, before);
                self.block(otherwise)?;
                self.merge(after)
            }
            StmtKind::For { target, iterable, body, otherwise } if otherwise.is_empty() => {
                let (kind, is_ordered) = self.turn(iterable)?;
                self.repeat(is_ordered, |run| run.assign(target, kind.clone(), false).and_then(|()| run.block(body)))
            }
            StmtKind::While { test, body, otherwise } if otherwise.is_empty() => {
                self.repeat(true, |run| run.truth(test).and_then(|()| run.block(body)))
            }
            StmtKind::Continue => Some(()),
            StmtKind::Break => require(*self.frame.loops.last()?),
            StmtKind::Return(value) => {
                require(self.frame.loops.iter().all(|&is_ordered| is_ordered))?;
                let kind = self.kind(value)?;
                self.frame.returned.extend((!matches!(value.kind, ExprKind::None)).then_some(kind));
                Some(())
            }
            StmtKind::Yield(value) => self.kind(value).map(|kind| self.frame.yielded.push(kind)),
            StmtKind::YieldFrom(values) => self.kind(values).and_then(item).map(|kind| self.frame.yielded.push(kind)),
            StmtKind::Assert { .. } => Some(()),
            _ => None,
        }
    }

    /// Keeps the variables that both this path and the other have, with kinds that cover both.
    fn merge(&mut self, mut other: HashMap<VariableId, Slot>) -> Option<()> {
        for (id, slot) in std::mem::take(&mut self.frame.slots) {
            if let Some(twin) = other.remove(&id) {
                let kind = self.join(slot.kind, twin.kind)?;
                self.frame.slots.insert(id, Slot { kind, is_own: slot.is_own && twin.is_own, ..slot });
            }
        }
        Some(())
    }

    /// Runs a loop's body twice, so that it meets what an earlier turn left. Its own variables end with each turn.
    fn repeat(&mut self, is_ordered: bool, mut body: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.frame.loops.push(is_ordered);
        for _ in 0..2 {
            let before = self.frame.slots.clone();
            body(self)?;
            self.merge(before)?;
        }
        self.frame.loops.pop().map(drop)
    }

    /// Whether every loop that was opened since this depth turns in a fixed order.
    fn is_ordered_since(&self, depth: usize) -> bool {
        self.frame.loops.iter().skip(depth).all(|&is_ordered| is_ordered)
    }

    fn assign(&mut self, target: &Target, kind: Kind, is_own: bool) -> Option<()> {
        match (target, kind) {
            (Target::Variable(id), kind) => {
                let depth = self.frame.slots.get(id).map_or(self.frame.loops.len(), |slot| slot.depth);
                let is_carried = depth < self.frame.loops.len();
                require(!is_carried || self.is_ordered_since(depth) && kind == Kind::Fixed)?;
                self.frame.slots.insert(*id, Slot { kind, depth, is_own });
                Some(())
            }
            (Target::Unpack { targets, .. }, Kind::Fixed) => {
                targets.iter().try_for_each(|target| self.assign(target, Kind::Fixed, false))
            }
            (Target::Unpack { targets, star: None, .. }, Kind::Parts(parts)) if parts.len() == targets.len() => {
                targets.iter().zip(parts).try_for_each(|(target, kind)| self.assign(target, kind, false))
            }
            (Target::Item(item), Kind::Fixed) => {
                let ExprKind::Index { value, index } = &item.kind else { return None };
                self.indexed(value, index)?;
                self.own(value).map(drop)
            }
            _ => None,
        }
    }

    /// The variable that holds a list which may be changed here.
    fn own(&mut self, list: &Expr) -> Option<VariableId> {
        let ExprKind::Variable(id) = list.kind else { return None };
        let slot = self.frame.slots.get(&id)?;
        (slot.is_own && self.is_ordered_since(slot.depth)).then_some(id)
    }

    /// Notes that a list gains or loses an item of this kind, after which old indices mean nothing.
    fn change(&mut self, list: &Expr, new: Kind) -> Option<()> {
        let id = self.own(list)?;
        let old = self.frame.slots.get(&id)?.kind.clone();
        if old != Kind::Fixed || new != Kind::Fixed {
            let item = self.join(item(old)?, new)?;
            self.frame.slots.get_mut(&id)?.kind = self.many(item);
        }
        Some(())
    }

    /// Adds an item. Turns in any order may add to one list, which is then out of reach until they end.
    fn collect(&mut self, list: &Expr, new: Kind) -> Option<()> {
        if self.own(list).is_some() {
            return self.change(list, new);
        }
        let ExprKind::Variable(id) = list.kind else { return None };
        let Slot { kind, is_own: true, .. } = self.frame.slots.get(&id)?.clone() else { return None };
        let item = match kind {
            Kind::Fixed => new,
            old => self.join(item(old)?, new)?,
        };
        self.frame.slots.get_mut(&id)?.kind = Kind::Many(item.into());
        Some(())
    }

    fn is_immutable(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Variable(id) => self.frame.slots.get(id).is_none_or(|slot| !slot.is_own),
            ExprKind::Comprehension(_) => false,
            ExprKind::Call { callee, .. } => match callee.kind {
                ExprKind::Builtin(builtin) => !ITERATORS.contains(&builtin),
                _ => self.program.callee(callee).is_some_and(|id| !self.program.function(id).generator),
            },
            _ => true,
        }
    }
}

/// Whether the expression makes a new list or set.
fn is_fresh(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::List(_) | ExprKind::Set(_) => true,
        ExprKind::Comprehension(comprehension) => comprehension.kind != Collection::Generator,
        ExprKind::Call { callee, .. } => {
            matches!(callee.kind, ExprKind::Builtin(Builtin::List | Builtin::Set | Builtin::Sorted))
        }
        _ => false,
    }
}
