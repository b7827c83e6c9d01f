//! What a term that was never encoded would be worth in a solution. It only guides the choice of lemmas.

use mexlab_form::open::{INDEX, Operation, Symbol, arguments_of};
use mexlab_form::{Binary, Binder, Cond, CondNode, Node, Term, Var};
use mexlab_model::Int;

use super::super::encode::small;
use super::Round;

/// A range with at most this many values is gone through. Of a longer one, only the indices that are read count.
const SHORT: i128 = 12;

/// The values of bound variables and parameters. The last of a variable counts.
pub(super) type Scope = Vec<(Var, i128)>;

impl Round<'_, '_> {
    /// `None` where the solution does not say.
    pub(super) fn estimate(&self, scope: &Scope, term: &Term) -> Option<i128> {
        let of = |term: &Term| self.estimate(scope, term);
        match term.node() {
            Node::Const(n) => small(n),
            Node::Var(var) => {
                scope.iter().rfind(|(own, _)| own == var).map(|b| b.1).or_else(|| self.solver.value(term))
            }
            Node::Sum(sum) => sum.terms().iter().try_fold(small(sum.constant())?, |total, (atom, factor)| {
                total.checked_add(of(atom)?.checked_mul(small(factor)?)?)
            }),
            Node::If(test, then, otherwise) => of(if self.truth(scope, test)? { then } else { otherwise }),
            Node::Binary(Binary::BitXor, ..) => {
                let (mut open, mut values) = (vec![term], Vec::new());
                while let Some(term) = open.pop() {
                    match term.node() {
                        Node::Binary(Binary::BitXor, a, b) => open.extend([a, b]),
                        Node::If(test, a, b) => open.push(if self.truth(scope, test)? { a } else { b }),
                        _ => values.push(of(term)?),
                    }
                }
                Some(self.span.xor(&values))
            }
            Node::Binary(op @ (Binary::FloorDiv | Binary::Mod), n, by) if by.as_const().is_none() => {
                let (quotient, rest) = self.divided(of(n)?, of(by)?)?;
                Some(if *op == Binary::Mod { rest } else { quotient })
            }
            Node::Binary(op, a, b) if *op != Binary::Pow => small(&op.apply(&of(a)?.into(), &of(b)?.into())?),
            Node::Binary(..) | Node::Unary(..) | Node::Lookup(..) => {
                small(term.replace_inside(&mut |part| of(part).map(|n| Int::from(n).into())).as_const()?)
            }
            Node::Apply(name, arguments) => {
                let key = (name.clone(), arguments.iter().map(of).collect::<Option<Vec<_>>>()?);
                match self.applications.get(&key) {
                    Some(&at) => self.solver.value(&self.solver.atoms[at].term),
                    None => self.unmet(name, arguments, &key.1),
                }
            }
        }
    }

    pub(super) fn truth(&self, scope: &Scope, cond: &Cond) -> Option<bool> {
        match cond.node() {
            CondNode::Const(truth) => Some(*truth),
            CondNode::NotNegative(sum) => Some(self.estimate(scope, sum)? >= 0),
            CondNode::Zero(sum) => Some(self.estimate(scope, sum)? == 0),
            CondNode::NonZero(sum) => Some(self.estimate(scope, sum)? != 0),
            CondNode::All(parts) | CondNode::Any(parts) => {
                let (decisive, mut is_known) = (matches!(cond.node(), CondNode::Any(_)), true);
                for part in parts {
                    match self.truth(scope, part) {
                        Some(truth) if truth == decisive => return Some(decisive),
                        truth => is_known &= truth.is_some(),
                    }
                }
                is_known.then_some(!decisive)
            }
        }
    }

    /// Like [`Round::truth`], and counts the work. Once that is spent, nothing is true.
    pub(super) fn passes(&self, scope: &Scope, cond: &Cond) -> Option<bool> {
        if self.solver.work.spend(100 + 20 * cond.size() as usize).is_ok() {
            self.truth(scope, cond)
        } else {
            Some(false)
        }
    }

    /// The quotient and the remainder, counted from the nearest that the solution has. Its products may be wrong.
    fn divided(&self, n: i128, by: i128) -> Option<(i128, i128)> {
        let known = self.atoms().filter_map(|(_, atom)| match atom.term.node() {
            Node::Binary(Binary::FloorDiv, own, divisor)
                if divisor.as_const().is_none() && self.value(divisor) == by =>
            {
                let rest = self.solver.value(&(own - divisor * &atom.term));
                let rest = rest.or_else(|| self.solver.value(&own.binary(Binary::Mod, divisor)))?;
                Some((self.value(own), self.value(&atom.term), rest))
            }
            _ => None,
        });
        let (near, quotient, rest) = known.min_by_key(|(own, ..)| own.abs_diff(n)).unwrap_or((0, 0, 0));
        let (rest, by) = (Int::from(rest.checked_add(n.checked_sub(near)?)?), Int::from(by));
        Some((quotient.checked_add(small(&rest.floor_div(&by)?)?)?, small(&rest.floor_mod(&by)?)?))
    }

    /// The values from `low` to `high` that are worth a look.
    fn points(&self, low: i128, high: i128) -> Vec<i128> {
        if high.saturating_sub(low) < SHORT {
            return (low..=high).collect();
        }
        let near = self.reads.iter().flat_map(|read| [read.at.saturating_sub(1), read.at, read.at.saturating_add(1)]);
        let mut points: Vec<i128> =
            near.chain([low, low + 1, high - 1, high]).filter(|at| (low..=high).contains(at)).collect();
        points.sort_unstable();
        points.dedup();
        points
    }

    fn finds(&self, scope: &mut Scope, binders: &[Binder], guard: &Cond) -> Option<bool> {
        let Some((binder, inner)) = binders.split_first() else { return self.passes(scope, guard) };
        let (low, high) = binder.range()?;
        Some(self.points(self.estimate(scope, low)?, self.estimate(scope, high)?).into_iter().any(|value| {
            scope.push((binder.var, value));
            let found = self.finds(scope, inner, guard);
            scope.pop();
            found == Some(true)
        }))
    }

    /// An application that the solution does not have. Items that it does not have either are left out.
    fn unmet(&self, name: &str, arguments: &[Term], values: &[i128]) -> Option<i128> {
        let symbol = self.solver.world.symbols.get(name).filter(|symbol| !matches!(**symbol, Symbol::Item { .. }))?;
        let mut scope: Scope =
            arguments_of(arguments).into_iter().map(|(var, _)| var).zip(values.iter().copied()).collect();
        let items = |start: i128, stop: i128, guard: &Cond, item: &Term| -> Vec<i128> {
            let at = |index: i128| {
                let scope = [&scope[..], &[(INDEX, index)]].concat();
                self.passes(&scope, guard)?.then(|| self.estimate(&scope, item))?
            };
            self.points(start, stop.saturating_sub(1)).into_iter().filter_map(at).collect()
        };
        match &*symbol {
            Symbol::Exists { binders, guard } => self.finds(&mut scope, binders, guard).map(i128::from),
            Symbol::Greatest { guard, item } => {
                Some(items(values[0], values[1], guard, item).into_iter().max().unwrap_or(0))
            }
            Symbol::Fold { .. } if values[0] >= values[1] => Some(0),
            Symbol::Fold { operation, item } => {
                let kin = self
                    .applications
                    .iter()
                    .filter(|((own, v), _)| **own == *name && v[2..] == values[2..] && v[0] <= v[1]);
                let distance = |own: &[i128]| own[0].abs_diff(values[0]).saturating_add(own[1].abs_diff(values[1]));
                let nearest = kin.min_by_key(|((_, own), at)| (distance(own), **at));
                let (start, stop, known) = nearest.map_or((values[0], values[0], 0), |((_, own), &at)| {
                    (own[0], own[1], self.value(&self.solver.atoms[at].term))
                });
                let between = |(start, stop)| items(start, stop, &true.into(), item);
                let added = [(values[0], start), (stop, values[1])].into_iter().flat_map(between).chain([known]);
                let dropped = [(start, values[0]), (values[1], stop)].into_iter().flat_map(between);
                match operation {
                    Operation::Sum => added.chain(dropped.map(i128::saturating_neg)).try_fold(0, i128::checked_add),
                    Operation::Xor => Some(self.span.xor(&added.chain(dropped).collect::<Vec<_>>())),
                }
            }
            Symbol::Item { .. } | Symbol::Place { .. } => None,
        }
    }
}
