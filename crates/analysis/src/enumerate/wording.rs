//! From an expression over enumerated features to a law that a person can read.

use std::collections::BTreeMap;

use mexlab_model::law::{Binary, Expr, Function, Law, Name, Source, Unary};

use super::features::{Features, Origin};
use crate::draft::{Draft, rename_calls};
use crate::problem::Problem;
use crate::simplify::{fuse, tidy};
use crate::vocabulary::{Sort, VOCABULARY, Word};

/// A feature of at most this many nodes is written in place, as `len(s)` is. If it is read once, a few more will do.
const NODES_IN_PLACE: (usize, usize) = (3, 7);

const LETTERS: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

/// How a term is written.
#[derive(Clone)]
struct Written {
    expr: Expr,
    phrase: String,
    /// For flags, the items that they describe, in words.
    subject: String,
    wish: Option<Name>,
}

impl Written {
    /// What its items are, in the plural and with no article.
    fn items(&self) -> String {
        match self.phrase.strip_prefix("the ") {
            Some(items) => items.into(),
            None if self.phrase.contains("pairs ") => self.phrase.clone(),
            None => format!("items of {}", self.phrase),
        }
    }
}

struct Writer<'a> {
    features: &'a Features,
    problem: &'a Problem,
    draft: Draft,
    /// How often each term is read.
    uses: BTreeMap<usize, usize>,
    written: BTreeMap<usize, Written>,
    helpers: Vec<(Name, Name)>,
}

fn referent(expr: &Expr) -> Option<usize> {
    if let Expr::Var(name) = expr { name.strip_prefix('$')?.parse().ok() } else { None }
}

fn count(expr: &Expr, test: impl Fn(&Expr) -> bool) -> usize {
    let mut count = 0;
    expr.any(&mut |e| (count += usize::from(test(e)), false).1);
    count
}

impl Features {
    /// Finishes a draft whose body refers to features. What is long or read twice gets a name and a meaning.
    pub fn law(&self, problem: &Problem, draft: Draft, mut body: Expr) -> Law {
        let (uses, written) = Default::default();
        let mut writer = Writer { features: self, problem, draft, uses, written, helpers: Vec::new() };
        body.any(&mut |e| (referent(e).inspect(|&term| writer.note_use(term)), false).1);
        body.rewrite(&mut |e| {
            if let Expr::Binary(op @ (Binary::Eq | Binary::Ne), truth, value) = e
                && let Some(value) =
                    value.as_i64().filter(|_| referent(truth).is_some_and(|term| self.terms[term].is(Sort::Truth)))
            {
                *e = if (value != 0) == (*op == Binary::Eq) { (**truth).clone() } else { !(**truth).clone() };
            }
        });
        body.rewrite(&mut |e| {
            if let Some(term) = referent(e) {
                *e = writer.write(term, false).expr;
            }
        });
        fuse(&mut body);
        let mut law = writer.draft.finish(body);
        for expression in law.main.expressions_mut() {
            name_bound_variables(expression, &writer.draft, &mut Vec::new());
        }
        law
    }
}

impl Writer<'_> {
    fn note_use(&mut self, term: usize) {
        let uses = self.uses.entry(term).or_default();
        *uses += 1;
        if let (1, Origin::Applied(word, arguments)) = (*uses, &self.features.terms[term].origin) {
            let own = arguments.iter().zip(&word.parameters).filter(|(_, slot)| slot.sort != Sort::Subject);
            own.for_each(|(&argument, _)| self.note_use(argument));
        }
    }

    /// `is_reread` says that the reader would compute it several times.
    fn write(&mut self, index: usize, is_reread: bool) -> Written {
        let term = &self.features.terms[index];
        let mut written = match (self.written.get(&index), &term.origin) {
            (Some(written), _) => written.clone(),
            (None, Origin::Given(expr, phrase)) => {
                return Written { expr: expr.clone(), phrase: phrase.clone(), subject: String::new(), wish: None };
            }
            (None, Origin::Applied(word, arguments)) => self.instance(index, word, arguments),
        };
        let is_list = term.column.numbers().is_none();
        let (nodes, is_shared) = (written.expr.nodes(), self.uses.get(&index).is_some_and(|uses| *uses > 1));
        let is_walk =
            written.expr.any(&mut |e| matches!(e, Expr::Each { .. } | Expr::Fold(..) | Expr::Unary(Unary::Sorted, _)));
        let is_long = nodes > NODES_IN_PLACE.1 || written.expr.any(&mut |e| matches!(e, Expr::Each { .. }));
        let deserves_name = match () {
            // These dissolve in the comprehension that reads them.
            () if term.is(Sort::Flags) || term.is(Sort::Pairs) => false,
            // A feature must be defined everywhere, and an item is not.
            () if written.phrase.is_empty() && matches!(written.expr, Expr::Binary(Binary::Index, ..)) => false,
            () if is_reread && is_walk || is_shared && nodes > NODES_IN_PLACE.0 => true,
            () => !is_list && is_long && !written.phrase.is_empty(),
        };
        if deserves_name {
            let meaning = if is_long { std::mem::take(&mut written.phrase) } else { String::new() };
            let letter =
                || LETTERS.into_iter().find(|letter| *self.draft.fresh(letter) == **letter).unwrap_or("x").into();
            written.expr = self.draft.feature(&written.wish.clone().unwrap_or_else(letter), meaning, written.expr);
        }
        if !is_list || deserves_name {
            let is_sum = matches!(written.expr, Expr::Binary(Binary::Add | Binary::Sub, ..));
            written.phrase = if is_sum { format!("({})", written.expr) } else { written.expr.to_string() };
        }
        self.written.insert(index, written.clone());
        written
    }

    /// The word's definition at these arguments: in place, or as a call if it has a loop.
    fn instance(&mut self, index: usize, word: &Word, arguments: &[usize]) -> Written {
        let function = &word.function;
        let is_call = function.repeat.is_some();
        let (mut phrase, mut bindings, mut first) = (function.meaning.clone(), Vec::new(), None);
        for ((name, _), &argument) in function.parameters.iter().zip(arguments) {
            let is_inside = |e: &Expr| matches!(e, Expr::Each { item, filter, .. } if [item].into_iter().chain(filter).any(|e| e.mentions(name)));
            let reads = count(&function.body, |e| matches!(e, Expr::Var(own) if own == name))
                + count(&function.body, is_inside);
            let written = self.write(argument, reads > 1 && !is_call);
            phrase = phrase.replace(&format!("{{{name}}}"), &written.phrase);
            phrase = phrase.replace(&format!("{{{name}.subject}}"), &written.subject);
            phrase = phrase.replace(&format!("{{{name}.items}}"), &written.items());
            bindings.push((name.clone(), written.expr.clone()));
            first.get_or_insert(written);
        }
        let mut expr = if is_call {
            let mut typed = function.clone();
            typed.meaning.retain(|c| !"{}".contains(c));
            typed.returns = self.features.terms[index].kind.clone();
            typed
                .parameters
                .iter_mut()
                .zip(arguments)
                .for_each(|((_, kind), &term)| *kind = self.features.terms[term].kind.clone());
            Expr::call(self.helper(typed), Vec::from_iter(bindings.into_iter().map(|(_, value)| value)))
        } else {
            let mut own = function.clone();
            self.adopt_callees(&mut own);
            mark_bound_variables(&mut own.body, index);
            own.body.substitute(&bindings)
        };
        fuse(&mut expr);
        expr.rewrite(&mut |e| self.drop_idle_guard(e));
        tidy(&mut expr);
        let subject = first.map(|first| first.items()).unwrap_or_default();
        let wish = word.is_notion.then(|| function.name.clone());
        Written { expr, phrase: if is_call && !word.result.is_list() { String::new() } else { phrase }, subject, wish }
    }

    fn helper(&mut self, mut function: Function) -> Name {
        if let Some((_, given)) = self.helpers.iter().find(|(own, _)| *own == function.name) {
            return given.clone();
        }
        self.adopt_callees(&mut function);
        let own = function.name.clone();
        self.helpers.push((own, self.draft.helper(function)));
        self.helpers[self.helpers.len() - 1].1.clone()
    }

    fn adopt_callees(&mut self, function: &mut Function) {
        for callee in &VOCABULARY.helpers {
            if callee.name != function.name && function.calls(&callee.name) {
                let given = self.helper(callee.clone());
                rename_calls(function, &callee.name, &given);
            }
        }
    }

    /// An input that is never empty needs no test of its length.
    fn drop_idle_guard(&self, expr: &mut Expr) {
        if let Expr::Binary(Binary::Gt, length, zero) = expr
            && let (Expr::Unary(Unary::Len, list), Some(0)) = (&**length, zero.as_i64())
            && let Some(input) = self.problem.variables().find(|variable| variable.expr() == **list)
            && (0..input.rows()).all(|row| input.get(row).is_true())
        {
            *expr = true.into();
        }
    }
}

fn bound_names(source: &mut Source) -> Vec<&mut Name> {
    match source {
        Source::Items(x, _) => vec![x],
        Source::Enumerate(x, y, _) | Source::Zip(x, y, _, _) | Source::Pairs(x, y, _) => vec![x, y],
    }
}

/// Renames what one comprehension binds.
fn rename_bound(each: &mut Expr, mut rename: impl FnMut(&Name) -> Name) {
    let Expr::Each { item, source, filter } = each else { return };
    let mut renamed = |name: &mut Name| (name.clone(), (*name = rename(name), Expr::Var(name.clone())).1);
    let bindings = Vec::from_iter(bound_names(source).into_iter().map(&mut renamed));
    [item].into_iter().chain(filter).for_each(|part| **part = (**part).clone().substitute(&bindings));
}

/// Gives the variables of one term's comprehensions names that nothing else has.
fn mark_bound_variables(expr: &mut Expr, term: usize) {
    expr.rewrite(&mut |e| rename_bound(e, |name| format!("{name}#{term}").into()));
}

/// Takes the marks off again, so that no name hides another.
fn name_bound_variables(expr: &mut Expr, draft: &Draft, in_reach: &mut Vec<Name>) {
    let outer = in_reach.len();
    let mut children = 0;
    if let Expr::Each { source, .. } = expr {
        children = source.sequences().len();
        source.sequences_mut().into_iter().for_each(|list| name_bound_variables(list, draft, in_reach));
    }
    rename_bound(expr, |marked| {
        let wishes = [marked.split('#').next().unwrap_or_default(), "a", "b", "c", "d", "e"].map(str::to_owned);
        let mut wishes = wishes.into_iter().chain((2..).map(|number| format!("x{number}"))).map(Name::from);
        in_reach.extend(wishes.find(|wish| !in_reach.contains(wish) && draft.fresh(wish) == *wish));
        in_reach[in_reach.len() - 1].clone()
    });
    expr.children_mut().into_iter().skip(children).for_each(|child| name_bound_variables(child, draft, in_reach));
    in_reach.truncate(outer);
}
