//! Python's strings, lists, sets and dictionaries of constants, in the operators that a law has.

use mexlab_model::Result;
use mexlab_model::law::{Binary, Expr, Fold, Name, Scope, Source, Type, Unary};
use ruff_python_ast as ast;

use super::{Bindings, Reader};

/// Calls that stand in a claim until its types are known. No function of a module can have these names.
const TO_INT: &str = "int(text, base)";
const DICTIONARY: &str = "{keys: values}";
const GET: &str = "dictionary.get(key, default)";

fn length(seq: &Expr) -> Expr {
    seq.clone().unary(Unary::Len)
}

/// A name that captures nothing in these expressions.
fn apart(stem: &str, others: &[Expr]) -> Name {
    let mut names = (1..).map(|count| format!("{stem}{}", "_".repeat(count)));
    names.find(|name| others.iter().all(|other| !other.mentions(name))).unwrap_or_default().into()
}

/// The number as Python writes it, with `prefix` between its sign and its digits.
fn written(n: &Expr, base: i64, prefix: &str) -> Expr {
    let text = |text: &str| Expr::List(text.chars().map(Expr::Char).collect());
    let (digit, digits) = (Name::from("digit_"), n.clone().binary(Binary::Digits, base).slice(None, None, -1));
    let letters =
        text("0123456789").binary(Binary::Index, Expr::Var(digit.clone())).each(Source::Items(digit, digits), None);
    let opening = n
        .clone()
        .binary(Binary::Lt, 0)
        .choose(text(&format!("-{prefix}")), text(&format!("-{prefix}")).slice(Some(1.into()), None, 1));
    opening.binary(Binary::Concat, n.clone().choose(letters, text("0")))
}

impl Reader<'_> {
    /// What only a claim may call. A method's receiver is the first argument.
    pub(super) fn claim_call(&self, name: &str, arguments: &[Expr]) -> Option<Expr> {
        self.loops.as_ref()?;
        let [i, x, y] = ["place", "item", "next"].map(|stem| apart(stem, arguments));
        let var = |name: &Name| Expr::Var(name.clone());
        let found = |text: &Expr, letter: &Expr| text.clone().binary(Binary::Find, letter.clone());
        let if_present =
            |text: &Expr, letter: &Expr, place| letter.clone().binary(Binary::In, text.clone()).choose(place, -1);
        Some(match (name, arguments) {
            ("set" | "list", []) => Expr::List(Vec::new()),
            ("str", [n]) => written(n, 10, ""),
            ("bin", [n]) => written(n, 2, "0b"),
            ("int", [text]) => Expr::call(TO_INT, [text.clone(), 10.into()]),
            ("int", [text, base]) => Expr::call(TO_INT, [text.clone(), base.clone()]),
            ("get", [_, _, _]) => Expr::call(GET, arguments),
            ("range", [from, to, step]) => {
                let count = -((from.clone() - to.clone()) / step.clone());
                (from.clone() + var(&i) * step.clone())
                    .each(Source::Items(i, Expr::int(0).binary(Binary::Range, count)), None)
            }
            ("find", [text, letter @ Expr::Char(_) | letter @ Expr::Var(_)]) => {
                if_present(text, letter, found(text, letter))
            }
            ("rfind", [text, letter @ Expr::Char(_) | letter @ Expr::Var(_)]) => {
                if_present(text, letter, length(text) - 1 - found(&text.clone().slice(None, None, -1), letter))
            }
            ("replace", [text, old @ Expr::Char(_), new]) => {
                let (is_kept, letters) =
                    (var(&x).binary(Binary::Ne, old.clone()), Source::Items(x.clone(), text.clone()));
                match new {
                    Expr::Char(_) => is_kept.choose(var(&x), new.clone()).each(letters, None),
                    Expr::List(nothing) if nothing.is_empty() => var(&x).each(letters, Some(is_kept)),
                    _ => return None,
                }
            }
            ("split", [text, mark @ Expr::Char(_)]) => {
                let is_mark = var(&x).binary(Binary::Eq, mark.clone());
                let marks = var(&i).each(Source::Enumerate(i, x.clone(), text.clone()), Some(is_mark));
                let befores = Expr::List(vec![(-1).into()]).binary(Binary::Concat, marks.clone());
                let afters = marks.binary(Binary::Concat, Expr::List(vec![length(text)]));
                text.clone().slice(Some(var(&x) + 1), Some(var(&y)), 1).each(Source::Zip(x, y, befores, afters), None)
            }
            ("join", [Expr::List(nothing), letters]) if nothing.is_empty() => letters.clone(),
            _ => return None,
        })
    }

    pub(super) fn dictionary(&self, written: &ast::ExprDict, names: &Bindings) -> Result<Option<Expr>> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        // The last entry for a key is the one that counts.
        for item in written.items.iter().rev() {
            let Some(key) = item.key.as_ref().filter(|_| self.loops.is_some()) else { return Ok(None) };
            keys.push(self.expression(key, names)?);
            values.push(self.expression(&item.value, names)?);
        }
        Ok((!keys.is_empty()).then(|| Expr::call(DICTIONARY, [Expr::List(keys), Expr::List(values)])))
    }

    /// For a statement that changes a list or a set by a method: that variable, and what it holds afterwards.
    pub(super) fn changed<'s>(&self, effect: &'s ast::Expr, names: &Bindings) -> Result<Option<(&'s ast::Expr, Expr)>> {
        let Some(call) = effect.as_call_expr().filter(|call| call.arguments.keywords.is_empty()) else {
            return Ok(None);
        };
        let Some(method) = call.func.as_attribute_expr() else { return Ok(None) };
        let (list, one) = (self.expression(&method.value, names)?, |item: &Expr| Expr::List(vec![item.clone()]));
        let after = match (method.attr.as_str(), &self.all(&call.arguments.args, names)?[..]) {
            ("append", [item]) => list.binary(Binary::Concat, one(item)),
            ("extend", [items]) => list.binary(Binary::Concat, items.clone()),
            ("add", [item]) => list.binary(Binary::Concat, one(item)).unary(Unary::Distinct),
            ("pop", []) => list.slice(None, Some((-1).into()), 1),
            ("sort", []) => list.unary(Unary::Sorted),
            ("reverse", []) => list.slice(None, None, -1),
            ("insert", [place, item]) => spliced(&list, Some(place.clone()), Some(place.clone()), one(item)),
            _ => return Ok(None),
        };
        Ok(Some((&method.value, after)))
    }
}

/// The list after `list[from:to] = items`.
pub(super) fn spliced(list: &Expr, from: Option<Expr>, to: Option<Expr>, items: Expr) -> Expr {
    let head = list.clone().slice(None, Some(from.unwrap_or(0.into())), 1).binary(Binary::Concat, items);
    to.into_iter().fold(head, |head, to| head.binary(Binary::Concat, list.clone().slice(Some(to), None, 1)))
}

/// The meaning of a call that waited for types. Until they are `final`, a number may yet turn out to be text.
pub(super) fn resolved(expr: &Expr, scope: &Scope, is_final: bool) -> Option<Expr> {
    let entries = |e: &Expr| match e {
        Expr::Call(name, parts) if **name == *DICTIONARY => Some((parts[0].clone(), parts[1].clone())),
        _ => None,
    };
    let listed =
        |(keys, values): (Expr, Expr), key: &Expr| values.binary(Binary::Index, keys.binary(Binary::Find, key.clone()));
    match expr {
        Expr::Binary(Binary::Index, dictionary, key) => Some(listed(entries(dictionary)?, key)),
        Expr::Binary(Binary::In, key, dictionary) => Some((**key).clone().binary(Binary::In, entries(dictionary)?.0)),
        Expr::Call(name, parts) if **name == *GET => {
            let is_listed = parts[1].clone().binary(Binary::In, entries(&parts[0])?.0);
            Some(is_listed.choose(listed(entries(&parts[0])?, &parts[1]), parts[2].clone()))
        }
        Expr::Call(name, parts) if **name == *TO_INT => {
            // The digits and the letters of either case, by their code points.
            let digit = |c: Expr| {
                let code = c.unary(Unary::Ord);
                code.clone().binary(Binary::Le, 57).choose(code.clone() - 48, code % 32 + 9)
            };
            let (value, [i, x]) = (parts[0].clone(), ["place", "item"].map(|stem| apart(stem, parts)));
            match scope.type_of(&value) {
                Type::Char => Some(digit(value)),
                Type::Seq(_) => {
                    let term = digit(Expr::Var(x.clone())) * parts[1].clone().binary(Binary::Pow, Expr::Var(i.clone()));
                    Some(term.each(Source::Enumerate(i, x, value.slice(None, None, -1)), None).fold(Fold::Sum))
                }
                Type::Fraction => Some(value.clone().binary(Binary::Lt, 0).choose(-(-value.clone() / 1), value / 1)),
                Type::Int | Type::Bool => is_final.then_some(value),
            }
        }
        _ => None,
    }
}

/// Whether a dictionary is used in a way that has no counterpart in a law.
pub(super) fn is_unresolved(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(name, _) if [DICTIONARY, GET].contains(&&**name))
}
