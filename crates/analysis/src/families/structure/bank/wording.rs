//! From an expression over the bank's lists and features to a law that a person can read.

use std::collections::BTreeMap;

use mexlab_model::law::{Binary, Driver, Expr, Law, Name, Source, Unary};

use super::super::column::{A, B};
use super::super::grammar::{I, helpers};
use super::{Bank, Definition};
use crate::draft::Draft;

/// A feature of at most this many nodes is written in place, as `len(s)` or `piles[0]` is.
const MOST_NODES_IN_PLACE: usize = 3;

fn referent(expr: &Expr) -> Option<usize> {
    match expr {
        Expr::Var(name) => name.strip_prefix('#')?.strip_suffix('#')?.parse().ok(),
        _ => None,
    }
}

fn has_comprehension(expr: &Expr) -> bool {
    expr.any(&mut |e| matches!(e, Expr::Each { .. }))
}

/// How a definition is used within one law.
#[derive(Default)]
struct Usage {
    times: usize,
    /// Whether a comprehension or another list reads it.
    is_nested: bool,
}

impl Bank {
    /// Finishes a draft whose body refers to the bank. What is long or used twice gets a name and a meaning.
    pub fn law(&self, draft: &Draft, body: Expr) -> Law {
        let mut draft = draft.clone();
        let mut usages = BTreeMap::new();
        note_usages(&body, false, &mut usages);
        let mut before = usize::MAX;
        while let Some((&index, _)) = usages.range(..before).next_back() {
            let Definition { expr, is_list, .. } = &self.definitions[index];
            note_usages(expr, *is_list || has_comprehension(expr), &mut usages);
            before = index;
        }

        let helper_names: Vec<(Name, Name)> =
            helpers().into_iter().map(|f| (f.name.clone(), draft.helper(f))).collect();
        let mut written: BTreeMap<usize, (Expr, String)> = BTreeMap::new();
        let mut letters = ["x", "z", "y", "w", "u", "v"].into_iter().cycle();
        for (&index, usage) in &usages {
            let definition = &self.definitions[index];
            let mut expr = resolve(definition.expr.clone(), &written);
            expr.rewrite(&mut |e| {
                if let Expr::Call(name, _) = e
                    && let Some((_, given)) = helper_names.iter().find(|(wished, _)| wished == name)
                {
                    *name = given.clone();
                }
            });
            let pieces = definition.words.split('#').enumerate();
            let words: String = pieces
                .map(|(i, piece)| {
                    piece.parse().ok().filter(|_| i % 2 == 1).map_or(piece, |index: usize| &written[&index].1)
                })
                .collect();
            let words = words.replace("items of the items of", "of the items of");
            let words = words.replace("characters of the characters of", "of the characters of");
            let is_long = expr.nodes() > MOST_NODES_IN_PLACE;
            let deserves_name = match definition.is_list {
                true => is_long && usage.times > 1 || has_comprehension(&expr) && usage.is_nested,
                false if words.is_empty() => is_long && usage.times > 1,
                // A feature must be defined everywhere, and an item is not.
                false => is_long && !matches!(&expr, Expr::Binary(Binary::Index, ..) if !has_comprehension(&expr)),
            };
            let entry = if deserves_name {
                let wish = if definition.wish.is_empty() { letters.next().unwrap_or("x") } else { definition.wish };
                let name = draft.feature(wish, words, expr);
                (name.clone(), name.to_string())
            } else if definition.is_list {
                (expr, words)
            } else {
                let text =
                    if matches!(expr, Expr::Binary(Binary::Add, ..)) { format!("({expr})") } else { expr.to_string() };
                (expr, text)
            };
            written.insert(index, entry);
        }
        let mut law = draft.finish(resolve(body, &written));
        name_bound_variables(&mut law, &draft);
        law
    }
}

fn note_usages(expr: &Expr, is_nested: bool, usages: &mut BTreeMap<usize, Usage>) {
    expr.any(&mut |e| {
        if let Some(index) = referent(e) {
            let usage = usages.entry(index).or_default();
            usage.times += 1;
            usage.is_nested |= is_nested;
        }
        false
    });
}

fn resolve(mut expr: Expr, written: &BTreeMap<usize, (Expr, String)>) -> Expr {
    expr.rewrite(&mut |e| {
        if let Some(index) = referent(e) {
            *e = written[&index].0.clone();
        }
        if let Some(plainer) = plainer(e) {
            *e = plainer;
        }
    });
    expr
}

/// Drops an order that a length ignores, and merges a comprehension with one that only selects.
fn plainer(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Unary(Unary::Len, list) => match &**list {
            Expr::Unary(Unary::Sorted, inner) | Expr::Slice { of: inner, start: None, stop: None, step: -1 } => {
                let length = (**inner).clone().unary(Unary::Len);
                Some(plainer(&length).unwrap_or(length))
            }
            _ => None,
        },
        Expr::Each { item, source, filter: None } if !has_comprehension(item) => match &**source {
            Source::Items(name, Expr::Each { item: chosen, source, filter }) if matches!(**chosen, Expr::Var(_)) => {
                let item = (**item).clone().substitute(&[(name.clone(), (**chosen).clone())]);
                Some(Expr::Each { item: Box::new(item), source: source.clone(), filter: filter.clone() })
            }
            _ => None,
        },
        _ => None,
    }
}

/// Gives the variables of comprehensions names that hide nothing.
fn name_bound_variables(law: &mut Law, draft: &Draft) {
    let names = [(A, "a"), (B, "b"), (I, "i")].map(|(marked, wish)| (marked, draft.fresh(wish)));
    let rename = |name: &mut Name| {
        if let Some((_, given)) = names.iter().find(|(marked, _)| **marked == **name) {
            *name = given.clone();
        }
    };
    let rename_source = |source: &mut Source| match source {
        Source::Items(x, _) => rename(x),
        Source::Enumerate(x, y, _) | Source::Zip(x, y, _, _) | Source::Pairs(x, y, _) => {
            rename(x);
            rename(y);
        }
    };
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        for expression in function.expressions_mut() {
            expression.rewrite(&mut |e| match e {
                Expr::Var(name) => rename(name),
                Expr::Each { source, .. } => rename_source(source),
                _ => {}
            });
        }
        if let Some(Driver::For(source)) = function.repeat.as_mut().map(|repeat| &mut repeat.driver) {
            rename_source(source);
        }
    }
}
