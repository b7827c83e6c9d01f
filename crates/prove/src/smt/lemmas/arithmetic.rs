//! Lemmas about xors, products and other operations on numbers.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_form::{Binary, Cond, Node, Term};

use super::super::encode::{constant, small, xor_of};
use super::{Round, alike};

/// A difference of factors up to this is compared at no cost.
const NEAR: i128 = 2;
/// The cost of a lemma that holds only for the very numbers of one solution.
const SINGLE_CASE: u32 = 7;

fn toggle<T: Ord + Clone>(set: &mut BTreeSet<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !set.remove(&item) {
            set.insert(item);
        }
    }
}

/// What the xors of a solution say of its values, if each value is taken for an unknown vector of bits.
#[derive(Default)]
pub(super) struct Span {
    /// By their greatest member: values whose xor is 0, and the atoms whose equations add up to that.
    basis: BTreeMap<i128, (BTreeSet<i128>, BTreeSet<usize>)>,
    /// The value that each reduced set stands for.
    values: BTreeMap<BTreeSet<i128>, i128>,
}

impl Span {
    fn reduced(&self, values: impl IntoIterator<Item = i128>) -> (BTreeSet<i128>, BTreeSet<usize>) {
        let (mut set, mut atoms) = (BTreeSet::new(), BTreeSet::new());
        toggle(&mut set, values.into_iter().filter(|&value| value != 0));
        for (greatest, (members, sources)) in self.basis.iter().rev() {
            if set.contains(greatest) {
                toggle(&mut set, members.iter().copied());
                toggle(&mut atoms, sources.iter().copied());
            }
        }
        (set, atoms)
    }

    /// The xor of the values, as the solution has it.
    pub fn xor(&self, values: &[i128]) -> i128 {
        let (set, _) = self.reduced(values.iter().copied());
        self.values.get(&set).copied().unwrap_or_else(|| set.iter().fold(0, |a, b| a ^ b))
    }
}

impl Round<'_, '_> {
    /// An atom and its operands: terms whose xor is 0.
    fn relation(&self, at: usize) -> Vec<Term> {
        let atom = &self.solver.atoms[at];
        atom.operands.iter().chain([&atom.term]).cloned().collect()
    }

    pub(super) fn xors(&mut self) {
        let is_xor = |term: &Term| matches!(term.node(), Node::Binary(Binary::BitXor, ..));
        let xors: Vec<usize> = self.atoms().filter(|(_, atom)| is_xor(&atom.term)).map(|(at, _)| at).collect();
        let mut all = BTreeSet::from([0]);
        for &at in &xors {
            self.bits(at);
            let values = self.values_of(&self.relation(at));
            all.extend(&values);
            let (set, mut atoms) = self.span.reduced(values);
            atoms.insert(at);
            if let Some(&greatest) = set.last() {
                self.span.basis.insert(greatest, (set, atoms));
            }
        }
        for value in all {
            let first = *self.span.values.entry(self.span.reduced([value]).0).or_insert(value);
            if first != value {
                self.cancellation(&self.span.reduced([first, value]).1);
            }
        }
    }

    /// The relations add up to terms whose xor is 0. If all but two are 0 or equal in pairs, those two are equal.
    fn cancellation(&self, atoms: &BTreeSet<usize>) {
        let (mut terms, mut premises) = (BTreeSet::new(), Vec::new());
        atoms.iter().for_each(|&at| toggle(&mut terms, self.relation(at)));
        let mut single: BTreeMap<i128, Term> = BTreeMap::new();
        for term in terms {
            match self.value(&term) {
                0 => premises.push([term, 0.into()]),
                value => match single.remove(&value) {
                    Some(other) => premises.push([term, other]),
                    None => drop(single.insert(value, term)),
                },
            }
        }
        let mut left: Vec<Term> = single.into_values().collect();
        if left.len() <= 2 {
            left.resize(2, 0.into());
            self.offer(0, None, ("cancellation", [premises.concat(), left.clone()].concat()), || {
                Cond::all(premises.iter().map(|[a, b]| a.equals(b))).implies(&left[0].equals(&left[1]))
            });
        }
    }

    /// What holds of each of some terms whose xor is 0, given the others.
    fn bits(&self, at: usize) {
        let (atom, terms) = (&self.solver.atoms[at], self.relation(at));
        let values = self.values_of(&terms);
        for (own, (term, &value)) in terms.iter().zip(&values).enumerate() {
            let others = || terms.iter().zip(&values).enumerate().filter(|(at, _)| *at != own).map(|(_, other)| other);
            let key = |sort, number: i128| (sort, vec![atom.term.clone(), term.clone(), constant(number)]);
            if others().any(|(_, &value)| value < 0) {
                let magnitude = |value: i128| value.max(!value);
                let length = 128 - others().fold(0, |all, (_, &value)| all | magnitude(value)).leading_zeros();
                if length < 100 && magnitude(value) >> length > 0 {
                    let fits =
                        |term: &Term| &term.at_least(constant(-1 << length)) & &term.below(constant(1 << length));
                    self.offer(2 + 2 * length, None, key("xor within power", length.into()), || {
                        Cond::all(others().map(|(other, _)| fits(other))).implies(&fits(term))
                    });
                }
                continue;
            }
            if value < 0 || value > others().fold(0_i128, |total, (_, &value)| total.saturating_add(value)) {
                self.offer(0, None, key("xor at most sum", 0), || {
                    let sum = others().fold(Term::from(0), |sum, (other, _)| &sum + other);
                    Cond::all(others().map(|(other, _)| other.at_least(0)))
                        .implies(&(&term.at_least(0) & &term.at_most(sum)))
                });
            }
            let length = 128 - others().fold(0, |all, (_, &value)| all | value).leading_zeros();
            if length < 100 && value >> length > 0 {
                let power = constant(1 << length);
                self.offer(length.min(2) * length, None, key("xor below power", length.into()), || {
                    let small = others().map(|(other, _)| &other.at_least(0) & &other.below(&power));
                    Cond::all(small).implies(&term.below(&power))
                });
            }
        }
        if values.iter().filter(|value| **value < 0).count() % 2 == 1 {
            self.offer(1, None, ("xor sign", vec![atom.term.clone()]), || {
                let negatives = terms.iter().fold(Term::from(0), |count, term| &count + term.below(0).indicator());
                negatives.binary(Binary::Mod, 2).equals(0)
            });
        }
        let wrong = values.iter().fold(0, |a, b| a ^ b).trailing_zeros();
        if wrong < 100 {
            let is_narrow = atom.operands.iter().any(|operand| self.solver.bounds(operand).values(16).is_some());
            let cost = if is_narrow { 1 + wrong } else { 4 + 2 * wrong };
            self.offer(cost, None, ("xor bit", vec![atom.term.clone(), constant(wrong.into())]), || {
                let shifted = terms.iter().map(|term| term.binary(Binary::FloorDiv, constant(1 << wrong)));
                shifted.fold(Term::from(0), |sum, part| &sum + part).binary(Binary::Mod, 2).equals(0)
            });
        }
        for mask in self.solver.masks.iter().filter(|_| atom.generation == 0) {
            self.offer(1, Some(at), ("xor top bit", vec![atom.term.clone(), mask.clone()]), || {
                let in_part = Cond::any_of(atom.operands.iter().map(|operand| has_top_bit(operand, mask)));
                (&mask.above(0) & &has_top_bit(&atom.term, mask)).implies(&in_part)
            });
        }
    }

    /// Two products with a factor in common differ by that factor times the difference of the others.
    pub(super) fn products(&self) {
        let mut products = Vec::new();
        for (_, atom) in self.atoms() {
            let Node::Binary(Binary::Mul, a, b) = atom.term.node() else { continue };
            products.extend([[a, b, &atom.term], [b, a, &atom.term]]);
            for &modulus in &self.moduli {
                let [x, y, product] = [a, b, &atom.term].map(|term| self.value(term).rem_euclid(modulus));
                if x * y % modulus != product {
                    let is = |term: &Term, n: i128| term.binary(Binary::Mod, constant(modulus)).equals(constant(n));
                    let key = [modulus, x, y].map(constant).into_iter().chain([atom.term.clone()]).collect();
                    self.offer(3, None, ("product residue", key), || {
                        (&is(a, x) & &is(b, y)).implies(&is(&atom.term, x * y % modulus))
                    });
                }
            }
        }
        let zero = Term::from(0);
        for (at, &[own, common, product]) in products.iter().enumerate() {
            let partners = products[..at].iter().filter(|other| other[1] == common).map(|other| (other[0], other[2]));
            for (other, partner) in partners.chain([(&zero, &zero)]) {
                let (apart, factor) = (self.value(own).saturating_sub(self.value(other)), self.value(common));
                let gap = self.value(product).saturating_sub(self.value(partner));
                let is_broken = |step: &i128| {
                    let excess = gap.saturating_sub(step.saturating_mul(factor)).signum();
                    excess != 0 && excess != (apart - step).signum() * factor.signum()
                };
                let Some(step) = [apart.clamp(-NEAR, NEAR), apart].into_iter().find(is_broken) else { continue };
                let cost = if step.abs() <= NEAR { 0 } else { 3 + step.unsigned_abs().ilog2() };
                self.offer(
                    cost,
                    None,
                    ("products", vec![product.clone(), partner.clone(), common.clone(), constant(step)]),
                    || {
                        // The second is the first times the common factor.
                        let (more, excess) =
                            (&(own - other) - constant(step), &(product - partner) - common * constant(step));
                        let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
                        Cond::all(signs.map(|(a, b)| {
                            (&(&more * a).at_least(0) & &(common * b).at_least(0))
                                .implies(&(&excess * (a * b)).at_least(0))
                        }))
                    },
                );
            }
        }
    }

    /// Any other operation has its value at the operands of the solution.
    pub(super) fn values(&self) {
        for (_, atom) in self.atoms() {
            if matches!(
                atom.term.node(),
                Node::Apply(..) | Node::Binary(Binary::BitXor | Binary::Mul | Binary::FloorDiv, ..)
            ) {
                continue;
            }
            let numbers: Vec<Term> = self.values_of(&atom.operands).into_iter().map(constant).collect();
            let exact = atom.term.replace_inside(&mut |operand| Some(constant(self.value(operand))));
            if exact.as_const().and_then(small).is_some_and(|exact| exact != self.value(&atom.term)) {
                let size = self.values_of(&atom.operands).iter().map(|n| n.unsigned_abs().max(1).ilog2()).max();
                let key = ("value", [vec![atom.term.clone()], numbers.clone()].concat());
                self.offer(SINGLE_CASE.min(2 + 2 * size.unwrap_or(0)) + size.unwrap_or(0) / 2, None, key, || {
                    alike(&atom.operands, &numbers).implies(&atom.term.equals(exact))
                });
            }
        }
    }
}

/// Whether the number has the highest bit of a positive mask.
pub(super) fn has_top_bit(number: &Term, mask: &Term) -> Cond {
    xor_of(super::super::xor_parts(&number.binary(Binary::BitXor, mask))).below(number)
}
