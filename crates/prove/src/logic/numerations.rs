//! Which numeration suits some terms. The choice affects what can be proved, and never what is true.

use mexlab_form::{Binary, Node, Term, Unary};

use super::roots::{as_root, ratio};
use crate::automata::Numeration;

const MOST_BASE: i64 = 20;

/// `search` offers every term of the rules and the claim to the test that it is given.
pub(crate) fn numeration_for(search: impl FnOnce(&mut dyn FnMut(&Term) -> bool) -> bool) -> Numeration {
    let mut found = None;
    search(&mut |term| {
        found = found.or(asked_by(term).filter(|&asked| asked != Numeration::Base(2)));
        false
    });
    found.unwrap_or(Numeration::Base(2))
}

fn asked_by(term: &Term) -> Option<Numeration> {
    let base = |base: &Term| {
        let base = base.as_i64().filter(|base| (2..=MOST_BASE).contains(base))?;
        let root = (2..=base).find(|root| (1..5).any(|power| root.pow(power) == base))?;
        Some(Numeration::Base(root as u8))
    };
    match term.node() {
        Node::Unary(Unary::LeastFibonacci, _) => Some(Numeration::Ostrowski(1)),
        Node::Unary(Unary::Isqrt, _) => {
            let (d, _) = as_root(term)?;
            (1..=5).find(|&a| ratio(d, a).is_some()).map(Numeration::Ostrowski)
        }
        Node::Binary(Binary::Valuation | Binary::DigitCount | Binary::DigitSum, _, of)
        | Node::Binary(Binary::Pow, of, _) => base(of),
        // A recursion that strips digits.
        Node::Apply(name, arguments) if name.contains('#') => arguments.iter().find_map(|argument| {
            argument.linear().terms().iter().find_map(|(atom, _)| match atom.node() {
                Node::Binary(Binary::FloorDiv, _, by) => base(by),
                _ => None,
            })
        }),
        _ => None,
    }
}
