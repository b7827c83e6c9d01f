//! From terms to linear sums, and from conditions to literals.
//!
//! Whatever is not linear becomes an *atom*: an unknown of its own, about which lemmas are added as they are needed.

use mexlab_form::open::Symbol;
use mexlab_form::{Binary, Bounds, Cond, CondNode, Node, Term};
use mexlab_model::Int;

use super::rational::fits;
use super::sat::{Literal, Marks};
use super::simplex::Sum;
use super::{Atom, Solver};
use crate::work::Attempt;

/// A table with at most this many entries is spelt out.
const SHORT_TABLE: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Affine {
    pub sum: Sum,
    pub constant: i128,
}

pub(super) fn small(n: &Int) -> Option<i128> {
    n.to_i64().map(i128::from).or_else(|| n.to_big().try_into().ok())
}

pub(super) fn constant(n: i128) -> Term {
    Int::from(n).into()
}

impl Affine {
    fn add(&mut self, factor: i128, other: &Affine) -> Option<()> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &(column, own) in &other.sum {
            let added = own.checked_mul(factor)?;
            match self.sum.binary_search_by_key(&column, |entry| entry.0) {
                Ok(at) => self.sum[at].1 = self.sum[at].1.checked_add(added)?,
                Err(at) => self.sum.insert(at, (column, added)),
            }
        }
        self.sum.retain(|entry| entry.1 != 0);
        Some(())
    }
}

/// The terms that are xored, in order, without those that cancel. Constants are merged.
pub(crate) fn xor_parts(term: &Term) -> Vec<Term> {
    let (mut open, mut parts, mut known) = (vec![term], Vec::<Term>::new(), Int::ZERO);
    while let Some(term) = open.pop() {
        match (term.node(), parts.binary_search(term)) {
            (Node::Binary(Binary::BitXor, a, b), _) => open.extend([a, b]),
            (Node::Const(n), _) => known = &known ^ n,
            (_, Ok(at)) => drop(parts.remove(at)),
            (_, Err(at)) => parts.insert(at, term.clone()),
        }
    }
    parts.extend((!known.is_zero()).then(|| known.into()));
    parts
}

pub(crate) fn xor_of(parts: impl IntoIterator<Item = Term>) -> Term {
    parts.into_iter().fold(0.into(), |whole: Term, part| whole.binary(Binary::BitXor, part))
}

/// An equal term of a kind that is encoded directly, unless this one is.
fn lowered(term: &Term) -> Option<Term> {
    let both = |a: &Term, b: &Term| (&(a + b) - a.binary(Binary::BitXor, b)).binary(Binary::FloorDiv, 2);
    match term.node() {
        Node::If(..) => None,
        Node::Binary(Binary::Mod, n, by) => Some(by.equals(0).choose(0, n - by * n.binary(Binary::FloorDiv, by))),
        Node::Binary(Binary::BitAnd, a, b) => Some(both(a, b)),
        Node::Binary(Binary::BitOr, a, b) => Some(&(a + b) - both(a, b)),
        Node::Binary(Binary::BitXor, ..) => Some(xor_of(xor_parts(term))).filter(|plain| plain != term),
        Node::Lookup(table, index) if table.len() <= SHORT_TABLE => {
            Some(table.iter().zip(0..).fold(0.into(), |other: Term, (n, at)| index.equals(at).choose(n.clone(), other)))
        }
        _ => term.as_choice().map(|(test, a, b)| test.choose(a, b)),
    }
}

fn operands(term: &Term) -> Vec<Term> {
    match term.node() {
        Node::Binary(Binary::BitXor, ..) => xor_parts(term),
        Node::Binary(_, a, b) => vec![a.clone(), b.clone()],
        Node::Unary(_, a) | Node::Lookup(_, a) => vec![a.clone()],
        Node::Apply(_, arguments) => arguments.clone(),
        _ => Vec::new(),
    }
}

/// How a term was encoded.
pub(super) struct Encoded {
    pub affine: Affine,
    /// The term that stands in for it.
    pub lowered: Option<Term>,
    pub atom: Option<usize>,
}

impl Solver<'_> {
    pub(super) fn require(&mut self, cond: &Cond, marks: Marks) -> Attempt<()> {
        self.sat.back_to(0);
        for part in cond.conjuncts() {
            let literals = part.disjuncts().iter().map(|each| self.literal(each)).collect::<Attempt<Vec<_>>>()?;
            self.sat.add(&literals, marks);
        }
        Ok(())
    }

    fn literal(&mut self, cond: &Cond) -> Attempt<Literal> {
        if let Some(&literal) = self.literals.get(cond) {
            return Ok(literal);
        }
        self.work.spend(2_000)?;
        let literal = match cond.node() {
            CondNode::Const(truth) => {
                if *truth {
                    Literal::TRUE
                } else {
                    !Literal::TRUE
                }
            }
            CondNode::NotNegative(sum) => !self.at_most(sum, -1)?,
            CondNode::Zero(sum) => {
                let sides = [self.at_most(sum, 0)?, !self.at_most(sum, -1)?];
                self.all(&sides)
            }
            CondNode::NonZero(_) => !self.literal(&!cond)?,
            CondNode::All(parts) | CondNode::Any(parts) => {
                let sign = |literal: Literal| if matches!(cond.node(), CondNode::All(_)) { literal } else { !literal };
                let parts = parts.iter().map(|part| self.literal(part).map(sign)).collect::<Attempt<Vec<_>>>()?;
                sign(self.all(&parts))
            }
        };
        self.literals.insert(cond.clone(), literal);
        Ok(literal)
    }

    fn all(&mut self, parts: &[Literal]) -> Literal {
        let whole = self.sat.variable();
        parts.iter().for_each(|&part| self.sat.add(&[!whole, part], 0));
        self.sat.add(&parts.iter().map(|&part| !part).chain([whole]).collect::<Vec<_>>(), 0);
        whole
    }

    fn at_most(&mut self, term: &Term, bound: i128) -> Attempt<Literal> {
        let Affine { sum, constant } = self.affine(term)?;
        self.sat.at_most(&sum, fits(bound.checked_sub(constant))?)
    }

    fn affine(&mut self, term: &Term) -> Attempt<Affine> {
        if let Some(known) = self.terms.get(term) {
            return Ok(known.affine.clone());
        }
        self.work.spend(2_000)?;
        let mut encoded = Encoded { affine: Affine::default(), lowered: lowered(term), atom: None };
        match (&encoded.lowered, term.node()) {
            (Some(lowered), _) => encoded.affine = mexlab_lang::with_stack(|| self.affine(lowered))?,
            (_, Node::Const(n)) => encoded.affine.constant = fits(small(n))?,
            (_, Node::Sum(sum)) => {
                encoded.affine.constant = fits(small(sum.constant()))?;
                for (atom, factor) in sum.terms() {
                    fits(encoded.affine.add(fits(small(factor))?, &self.affine(atom)?))?;
                }
            }
            _ => return mexlab_lang::with_stack(|| self.unknown(term)),
        }
        Ok(self.terms.entry(term.clone()).or_insert(encoded).affine.clone())
    }

    /// Gives the term a column, and states what defines it.
    fn unknown(&mut self, term: &Term) -> Attempt<Affine> {
        let affine = Affine { sum: vec![(self.sat.unknown(), 1)], constant: 0 };
        let atom = (!matches!(term.node(), Node::If(..) | Node::Var(_))).then_some(self.atoms.len());
        self.terms.insert(term.clone(), Encoded { affine: affine.clone(), lowered: None, atom });
        if let Node::If(test, then, otherwise) = term.node() {
            let test = self.literal(test)?;
            for (taken, value) in [(test, then), (!test, otherwise)] {
                let mut difference = self.affine(value)?;
                fits(difference.add(-1, &affine))?;
                let bound = fits(difference.constant.checked_neg().filter(|&bound| bound > i128::MIN))?;
                let sides = [self.sat.at_most(&difference.sum, bound)?, !self.sat.at_most(&difference.sum, bound - 1)?];
                sides.into_iter().for_each(|side| self.sat.add(&[!taken, side], 0));
            }
        }
        let Some(atom) = atom else { return Ok(affine) };
        let operands = operands(term);
        let (generation, lemmas) = (self.generation, Vec::new());
        self.atoms.push(Atom { term: term.clone(), operands: operands.clone(), generation, lemmas });
        operands.iter().try_for_each(|operand| self.affine(operand).map(drop))?;
        let definition = match term.node() {
            Node::Binary(Binary::FloorDiv, n, by) => {
                let rest = n - by * term;
                let (rising, falling) = (&rest.at_least(0) & &rest.below(by), &rest.at_most(0) & &rest.above(by));
                Cond::all([
                    by.above(0).implies(&rising),
                    by.below(0).implies(&falling),
                    by.equals(0).implies(&term.equals(0)),
                ])
            }
            Node::Apply(name, _) if let Some(values) = self.world.item_values.get(name) => {
                Cond::any_of(values.iter().map(|bounds| bounds.clone().hold(term)))
            }
            _ => self.bounds(term).hold(term),
        };
        self.require(&definition, 0)?;
        self.atoms[atom].lemmas.push(definition);
        Ok(affine)
    }

    pub(super) fn bounds(&self, term: &Term) -> Bounds {
        term.bounds(&|leaf| match (leaf.node(), self.world.symbols.applied(leaf)) {
            (Node::Apply(name, _), _) if let Some(values) = self.world.item_values.get(name) => {
                values.iter().cloned().reduce(Bounds::union).unwrap_or_default()
            }
            (_, Some((symbol, _))) => match &*symbol {
                Symbol::Exists { .. } => Bounds::between(Int::ZERO, Int::ONE),
                Symbol::Fold { item, .. } | Symbol::Greatest { item, .. } if self.bounds(item).at_least(0) => {
                    Bounds::upwards(0)
                }
                _ => Bounds::default(),
            },
            _ => Bounds::default(),
        })
    }
}
