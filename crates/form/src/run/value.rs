//! What an expression is worth when the position is a symbol.

use std::rc::Rc;

use mexlab_lang::{Builtin, FunctionId, Span};
use mexlab_model::column::{DRAW, WIN};

use crate::{Binder, Cond, Term, Untranslatable, Var};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sym {
    None,
    Int(Term),
    Bool(Cond),
    Str(Rc<str>),
    Numeral(Numeral),
    /// One character of a decimal or binary numeral.
    Digit(Term),
    /// A string of one character, by its code point.
    Char(Term),
    /// A sequence that can no longer change.
    Seq(Seq),
    /// A list or a set on the machine's heap.
    Mutable(usize),
    /// What an iterator will give, and its number among the machine's iterators.
    Iterator(Seq, usize),
    /// Its keys are constants.
    Dict(Rc<[(Sym, Sym)]>),
    Function(Rc<Closure>),
    Builtin(Builtin),
    /// The first value if the condition holds, and otherwise the second.
    Choice(Rc<(Cond, Sym, Sym)>),
    /// A variable that must not be read, and why.
    Lost(Rc<Untranslatable>),
}

/// The digits of a number as a string, after `0b` if `prefixed`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Numeral {
    pub value: Term,
    pub base: i64,
    pub prefixed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Closure {
    pub function: FunctionId,
    pub frame: usize,
    pub defaults: Vec<Option<Sym>>,
    /// It was passed through `functools.cache`.
    pub cached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Tuple,
    List,
    Set,
    Range,
    /// A string that is no constant. Each item is one character, and the order is exact.
    Str,
    /// The keys, values or items of a dict. It can be measured, searched and gone through, but not indexed or compared.
    View,
}

impl Kind {
    pub fn is_indexed(self) -> bool {
        !matches!(self, Kind::Set | Kind::View)
    }
}

/// How much the pieces of a sequence say beyond which items it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    Exact,
    /// How often each item occurs, but not where.
    Shuffled,
    /// An item may occur less often than the pieces give it.
    Repeating,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seq {
    pub kind: Kind,
    pub order: Order,
    pub pieces: Rc<Vec<Piece>>,
}

/// An item for each choice of the bound variables that passes the guard.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub binders: Vec<Binder>,
    pub guard: Cond,
    pub item: Sym,
    pub span: Span,
}

impl Piece {
    pub fn single(item: Sym, span: Span) -> Piece {
        Piece { binders: Vec::new(), guard: true.into(), item, span }
    }

    pub fn is_single(&self) -> bool {
        self.binders.is_empty() && self.guard.is_true()
    }

    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Piece {
        Piece {
            binders: self.binders.iter().map(|binder| binder.substitute(bindings)).collect(),
            guard: self.guard.substitute(bindings),
            item: self.item.substitute(bindings),
            span: self.span,
        }
    }
}

impl Seq {
    pub fn new(kind: Kind, order: Order, pieces: Vec<Piece>) -> Seq {
        Seq { kind, order, pieces: Rc::new(pieces) }
    }

    pub fn of(kind: Kind, items: impl IntoIterator<Item = Sym>, span: Span) -> Seq {
        Seq::new(kind, Order::Exact, items.into_iter().map(|item| Piece::single(item, span)).collect())
    }

    /// Whether each piece is exactly one item, in its place.
    pub fn is_fixed(&self) -> bool {
        self.order == Order::Exact && self.pieces.iter().all(Piece::is_single)
    }

    /// Whether a loop with no test and no end is in it, so that going through all of it never ends.
    pub fn is_endless(&self) -> bool {
        self.pieces.iter().flat_map(|piece| &piece.binders).any(Binder::is_endless)
    }

    /// The length, or less if that is 0, where the items are those of one plain loop in their order.
    pub fn counted_length(&self) -> Option<Term> {
        let [Piece { binders, guard, .. }] = &self.pieces[..] else { return None };
        let [binder] = &binders[..] else { return None };
        let (low, high) = binder.range().filter(|_| guard.is_true() && self.order == Order::Exact)?;
        Some(&(high - low) + 1)
    }

    fn substitute(&self, bindings: &[(Var, Term)]) -> Seq {
        Seq::new(self.kind, self.order, self.pieces.iter().map(|piece| piece.substitute(bindings)).collect())
    }
}

impl Sym {
    pub fn int(term: impl Into<Term>) -> Sym {
        Sym::Int(term.into())
    }

    pub fn text(text: impl AsRef<str>) -> Sym {
        Sym::Str(text.as_ref().into())
    }

    /// A result column at a position.
    pub fn result(name: &str, position: Vec<Term>) -> Sym {
        let value = Term::apply(name, position);
        if matches!(name, WIN | DRAW) { Sym::Bool(value.differs(0)) } else { Sym::Int(value) }
    }

    /// The number, a boolean being 0 or 1.
    pub fn as_term(&self) -> Option<Term> {
        match self {
            Sym::Int(term) => Some(term.clone()),
            Sym::Bool(cond) => Some(cond.indicator()),
            Sym::Choice(choice) => Some(choice.0.choose(choice.1.as_term()?, choice.2.as_term()?)),
            _ => None,
        }
    }

    /// The code point, if it is certainly one character.
    pub fn as_char(&self) -> Option<Term> {
        match self {
            Sym::Char(code) => Some(code.clone()),
            Sym::Str(text) => text.parse::<char>().ok().map(|c| (c as i64).into()),
            Sym::Choice(choice) => Some(choice.0.choose(choice.1.as_char()?, choice.2.as_char()?)),
            Sym::Seq(seq) if seq.kind == Kind::Str && seq.is_fixed() && seq.pieces.len() == 1 => {
                seq.pieces[0].item.as_char()
            }
            _ => None,
        }
    }

    /// The number or the code point.
    pub fn as_code(&self) -> Option<Term> {
        self.as_term().or_else(|| self.as_char())
    }

    /// Whether it is certainly a string that can be taken character by character.
    pub fn is_text(&self) -> bool {
        matches!(self, Sym::Str(_) | Sym::Char(_) | Sym::Seq(Seq { kind: Kind::Str, .. }))
    }

    /// Whether it is a number, a string or a tuple of those, with no symbol in it.
    pub fn is_constant(&self) -> bool {
        match self {
            Sym::None | Sym::Str(_) => true,
            Sym::Int(term) => term.as_const().is_some(),
            Sym::Bool(cond) => cond.as_const().is_some(),
            Sym::Seq(seq) => {
                seq.kind == Kind::Tuple && seq.pieces.iter().all(|p| p.is_single() && p.item.is_constant())
            }
            _ => false,
        }
    }

    /// Whether it can certainly be a member of a set or a key.
    pub fn is_hashable(&self) -> bool {
        match self {
            _ if self.is_text() => true,
            Sym::Seq(seq) => seq.kind == Kind::Tuple && seq.pieces.iter().all(|piece| piece.item.is_hashable()),
            Sym::Choice(choice) => choice.1.is_hashable() && choice.2.is_hashable(),
            Sym::Mutable(_) | Sym::Dict(_) | Sym::Lost(_) => false,
            _ => true,
        }
    }

    /// Whether `<` between the two is certain not to raise.
    pub fn is_comparable(&self, other: &Sym) -> bool {
        match (self, other) {
            (Sym::Choice(choice), other) | (other, Sym::Choice(choice)) => {
                choice.1.is_comparable(other) && choice.2.is_comparable(other)
            }
            (Sym::Int(_) | Sym::Bool(_), Sym::Int(_) | Sym::Bool(_)) => true,
            _ if self.is_text() && other.is_text() => true,
            (Sym::Str(_) | Sym::Digit(_) | Sym::Numeral(_), Sym::Str(_) | Sym::Digit(_) | Sym::Numeral(_)) => true,
            (Sym::Seq(a), Sym::Seq(b)) if a.kind == b.kind && matches!(a.kind, Kind::Tuple | Kind::List) => {
                let agree = |(x, y): (&Piece, &Piece)| x.item.is_comparable(&y.item);
                match a.is_fixed() && b.is_fixed() {
                    true => a.pieces.iter().zip(b.pieces.iter()).all(agree),
                    false => a.pieces.iter().all(|x| b.pieces.iter().all(|y| agree((x, y)))),
                }
            }
            _ => false,
        }
    }

    /// Whether a boolean may stand here, which [`Sym::as_term`] would turn into a number.
    pub fn may_be_boolean(&self) -> bool {
        match self {
            Sym::Choice(choice) => choice.1.may_be_boolean() || choice.2.may_be_boolean(),
            other => matches!(other, Sym::Bool(_)),
        }
    }

    /// `then if test else otherwise`
    pub fn choose(test: &Cond, then: Sym, otherwise: Sym) -> Sym {
        if let Some(truth) = test.as_const() {
            return if truth { then } else { otherwise };
        }
        let is_plain = |seq: &Seq| seq.kind == Kind::Tuple && seq.is_fixed();
        match (then, otherwise) {
            (a, b) if a == b => a,
            (lost @ Sym::Lost(_), _) | (_, lost @ Sym::Lost(_)) => lost,
            (Sym::Int(a), Sym::Int(b)) => Sym::Int(test.choose(a, b)),
            (Sym::Bool(a), Sym::Bool(b)) => Sym::Bool(test.choose_cond(&a, &b)),
            (a, b)
                if matches!((&a, &b), (Sym::Char(_), _) | (_, Sym::Char(_)))
                    && let (Some(a), Some(b)) = (a.as_char(), b.as_char()) =>
            {
                Sym::Char(test.choose(a, b))
            }
            (Sym::Seq(a), Sym::Seq(b)) if is_plain(&a) && is_plain(&b) && a.pieces.len() == b.pieces.len() => {
                let merged =
                    |(a, b): (&Piece, &Piece)| Piece::single(Sym::choose(test, a.item.clone(), b.item.clone()), a.span);
                Sym::Seq(Seq::new(
                    Kind::Tuple,
                    Order::Exact,
                    a.pieces.iter().zip(b.pieces.iter()).map(merged).collect(),
                ))
            }
            (a, b) => Sym::Choice(Rc::new((test.clone(), a, b))),
        }
    }

    /// Items of pieces with binders are frozen, so their variables are all in plain sight.
    pub fn substitute(&self, bindings: &[(Var, Term)]) -> Sym {
        match self {
            Sym::Int(term) => Sym::Int(term.substitute(bindings)),
            Sym::Digit(term) => Sym::Digit(term.substitute(bindings)),
            Sym::Char(term) => Sym::Char(term.substitute(bindings)),
            Sym::Bool(cond) => Sym::Bool(cond.substitute(bindings)),
            Sym::Numeral(numeral) => Sym::Numeral(Numeral { value: numeral.value.substitute(bindings), ..*numeral }),
            Sym::Seq(seq) => Sym::Seq(seq.substitute(bindings)),
            Sym::Choice(choice) => Sym::choose(
                &choice.0.substitute(bindings),
                choice.1.substitute(bindings),
                choice.2.substitute(bindings),
            ),
            _ => self.clone(),
        }
    }

    /// The number of nodes, as a tree, not counting what is on the heap.
    pub fn size(&self) -> usize {
        match self {
            Sym::Int(term) | Sym::Digit(term) | Sym::Char(term) | Sym::Numeral(Numeral { value: term, .. }) => {
                term.size() as usize
            }
            Sym::Bool(cond) => cond.size() as usize / 4,
            Sym::Choice(choice) => 2 + choice.1.size() + choice.2.size(),
            _ => 1,
        }
    }
}
