//! Plain conditions that every row meets: bounds, parities, order, lengths and alphabets.

use std::collections::BTreeSet;

use mexlab_model::Value;
use mexlab_model::law::{Binary, Expr, Fold, Function, LAW, Law, Name, Source, Type, Unary};
use mexlab_report::{Condition, Remedy};
use num_integer::gcd;

/// More measures than this are not compared with each other: the pairs would cost more than they say.
const MOST_COMPARED: usize = 10;
/// Rows that use more letters than this are taken for free text.
const LARGEST_ALPHABET: usize = 12;
/// A pasted column needs this many different values before its gaps or its start count as meant.
const FEWEST_TELLING: usize = 8;
/// One measure may stay below another only because a small size keeps it low. So the comparison counts only if it takes
/// this many values above the other's least.
const LEAST_OVERLAP: usize = 2;

/// A number that each row has.
struct Measure {
    expr: Expr,
    words: String,
    kind: MeasureKind,
    /// The values that it takes.
    values: BTreeSet<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum MeasureKind {
    Integer,
    Length,
    Largest,
}

pub struct Observer<'a> {
    parameters: Vec<(Name, Type)>,
    rows: &'a [Vec<Value>],
    /// Whether rules listed the rows, so that what is missing from them was left out on purpose.
    is_listed: bool,
    found: Vec<Condition>,
}

impl<'a> Observer<'a> {
    pub fn conditions(names: &[&str], rows: &'a [Vec<Value>], is_listed: bool) -> Vec<Condition> {
        let typed = |(index, name): (usize, &&str)| (Name::from(*name), Type::of(rows.iter().map(|row| &row[index])));
        let parameters: Vec<_> = names.iter().enumerate().map(typed).collect();
        let mut observer = Observer { parameters: parameters.clone(), rows, is_listed, found: Vec::new() };
        let mut measures = Vec::new();
        for (index, (name, kind)) in parameters.iter().enumerate() {
            measures.extend(observer.parameter(index, name, kind));
        }
        if measures.len() <= MOST_COMPARED {
            observer.relations(measures);
        }
        observer.found
    }

    fn law(&self, returns: Type, body: Expr) -> Law {
        Law::new("domain", Function::new(LAW, self.parameters.clone(), returns, body))
    }

    /// Keeps the condition if every row meets it, and says whether it did.
    fn offer(&mut self, text: String, test: Expr) -> bool {
        let test = self.law(Type::Bool, test);
        let mut evaluator = test.evaluator();
        let holds = self.rows.iter().all(|row| evaluator.eval(row).is_some_and(|truth| truth.is_true()));
        if holds {
            self.found.push(Condition { text, remedy: Remedy::Stop(test) });
        }
        holds
    }

    /// Offers the conditions on one parameter, and gives those of its measures that vary.
    fn parameter(&mut self, index: usize, name: &Name, kind: &Type) -> Vec<Measure> {
        let (rows, var) = (self.rows, Expr::Var(name.clone()));
        let cells = || rows.iter().map(|row| &row[index]);
        if *kind == Type::Bool {
            self.offer(format!("{name} is true"), var.clone());
            self.offer(format!("{name} is false"), !var);
            return Vec::new();
        }
        let Type::Seq(item) = kind else {
            let values: Option<BTreeSet<i64>> = cells().map(Value::to_i64).collect();
            let measure = |values| Measure { expr: var, words: name.to_string(), kind: MeasureKind::Integer, values };
            return Vec::from_iter(values.and_then(|values| self.measured(measure(values))));
        };
        let lengths: BTreeSet<i64> = cells().map(length_of).collect();
        let (expr, words) = (var.clone().unary(Unary::Len), format!("len({name})"));
        let mut measures =
            Vec::from_iter(self.measured(Measure { expr, words, kind: MeasureKind::Length, values: lengths.clone() }));
        let items_vary = self.items(name, kind, cells());
        let is_tree = items_vary && lengths.last().is_some_and(|&longest| longest > 1) && self.order(index, name, item);
        if **item == Type::Int && lengths.first() != Some(&0) && !is_tree {
            let values = cells().filter_map(|cell| cell.as_tuple()?.iter().max()?.to_i64()).collect();
            measures.push(Measure {
                expr: var.fold(Fold::Max),
                words: format!("max({name})"),
                kind: MeasureKind::Largest,
                values,
            });
        }
        measures
    }

    /// Offers the bound and the stride of a measure, and gives it back if it varies.
    fn measured(&mut self, measure: Measure) -> Option<Measure> {
        let Measure { expr, words, kind, values } = &measure;
        for (suffix, test) in self.progression(expr, values) {
            match (kind, &*suffix) {
                (MeasureKind::Length, ">= 0") => false,
                _ => self.offer(format!("{words} {suffix}"), test),
            };
        }
        (values.len() > 1).then_some(measure)
    }

    /// What can be said of a number that takes these values, in words that follow its name and as a test.
    fn progression(&self, number: &Expr, values: &BTreeSet<i64>) -> Vec<(String, Expr)> {
        let (Some(&least), Some(&most)) = (values.first(), values.last()) else { return Vec::new() };
        if least == most {
            return vec![(format!("= {least}"), number.clone().binary(Binary::Eq, least))];
        }
        let stride = values.iter().fold(0, |stride, value| gcd(stride, value.abs_diff(least)));
        let is_dense = most.abs_diff(least) / stride < 2 * values.len() as u64;
        let is_meant = self.is_listed || (is_dense && values.len() >= FEWEST_TELLING);
        let mut found = Vec::new();
        // Rows that reach about as far below zero as above it go on in both directions.
        if least >= 0 || least.unsigned_abs() <= most.max(0).unsigned_abs() / 2 {
            let least = if is_meant { least } else { least.min(1) };
            found.push((format!(">= {least}"), number.clone().binary(Binary::Ge, least)));
        }
        if let Ok(stride @ 2..) = i64::try_from(stride)
            && is_meant
            && is_dense
        {
            let rest = least.rem_euclid(stride);
            let words = match (stride, rest) {
                (2, 0) => "is even".into(),
                (2, _) => "is odd".into(),
                _ => format!("mod {stride} = {rest}"),
            };
            found.push((words, (number.clone() % stride).binary(Binary::Eq, rest)));
        }
        found
    }

    /// Offers conditions on the innermost items of a sequence, and on the lengths of its rows. Gives whether they vary.
    fn items<'v>(&mut self, name: &Name, kind: &Type, cells: impl Iterator<Item = &'v Value>) -> bool {
        let (mut numbers, mut letters) = (BTreeSet::new(), BTreeSet::new());
        cells.for_each(|cell| gather(cell, &mut numbers, &mut letters));
        let (var, item) = (Expr::Var(name.clone()), Expr::Var(fresh(name, "item")));
        for (suffix, test) in self.progression(&item, &numbers) {
            self.offer(format!("every number in {name} {suffix}"), for_all(name, var.clone(), kind, test));
        }
        if (1..=LARGEST_ALPHABET).contains(&letters.len()) {
            let is_letter = letters.iter().map(|&letter| item.clone().binary(Binary::Eq, Expr::Char(letter)));
            let test = is_letter.reduce(|a, b| a.binary(Binary::Or, b)).unwrap_or(Expr::Bool(false));
            let alphabet = Value::from(&*String::from_iter(&letters));
            self.offer(format!("{name} has only the letters {alphabet}"), for_all(name, var.clone(), kind, test));
        }
        if matches!(kind.item(), Type::Seq(_)) {
            let row = fresh(name, "row");
            let each_row = |test: Expr| test.each(Source::Items(row.clone(), var.clone()), None).fold(Fold::All);
            let (width, first) = (Expr::Var(row.clone()).unary(Unary::Len), var.clone().binary(Binary::Index, 0));
            let are_pairs = each_row(width.clone().binary(Binary::Eq, 2));
            if !self.offer(format!("the items of {name} are pairs"), are_pairs) {
                let are_even = each_row(width.binary(Binary::Eq, first.unary(Unary::Len)));
                self.offer(format!("the items of {name} have one length"), are_even);
            }
            let is_sorted = Expr::Var(row.clone()).binary(Binary::Eq, Expr::Var(row.clone()).unary(Unary::Sorted));
            self.offer(format!("each item of {name} is sorted"), each_row(is_sorted));
        }
        numbers.len() + letters.len() > 1
    }

    /// Offers conditions on the order of a sequence's items, and gives whether they are the parents in a tree.
    fn order(&mut self, index: usize, name: &Name, item: &Type) -> bool {
        let var = || Expr::Var(name.clone());
        let different = || var().unary(Unary::Distinct).unary(Unary::Len);
        let mut evaluator = self.law(Type::Int, different()).evaluator();
        if self.rows.iter().all(|row| evaluator.eval(row).is_none_or(|count| count <= 1.into())) {
            self.offer(format!("the items of {name} are all the same"), different().binary(Binary::Le, 1));
            return false;
        }
        let sorted = var().unary(Unary::Sorted);
        for (words, arranged) in [("sorted", sorted.clone()), ("sorted, largest first", sorted.slice(None, None, -1))] {
            if self.offer(format!("{name} is {words}"), var().binary(Binary::Eq, arranged.clone()))
                && let Some(Condition { remedy: Remedy::Stop(test), text }) = self.found.pop()
            {
                let remedy = Remedy::Order { parameter: index, arranged, test, is_ignored: false };
                self.found.push(Condition { text, remedy });
            }
        }
        self.offer(format!("{name} has no repeats"), different().binary(Binary::Eq, var().unary(Unary::Len)));
        let (i, parent) = (fresh(name, "i"), fresh(name, "item"));
        let is_earlier = Expr::Var(parent.clone()).binary(Binary::Lt, Expr::Var(i.clone()));
        let test = is_earlier.each(Source::Enumerate(i, parent, var()), None).fold(Fold::All);
        *item == Type::Int && self.offer(format!("{name}[i] < i for every i"), test)
    }

    /// Offers the strongest comparison that holds between each two measures.
    fn relations(&mut self, mut measures: Vec<Measure>) {
        use MeasureKind::{Integer, Largest, Length};
        let is_listed = self.is_listed;
        while let Some(first) = (!measures.is_empty()).then(|| measures.remove(0)) {
            // One that equals an earlier measure has nothing more to tell.
            measures.retain(|second| {
                let mut offer = |a: &Measure, op: Binary, symbol: &str, b: &Measure| {
                    self.offer(format!("{} {symbol} {}", a.words, b.words), a.expr.clone().binary(op, b.expr.clone()))
                };
                if first.kind == second.kind && offer(&first, Binary::Eq, "=", second) {
                    return false;
                }
                // That items are large, or that a sequence is short, follows from other conditions or from the size.
                let is_telling = |(a, b): &(&Measure, &Measure)| {
                    let overlap = a.values.iter().filter(|&value| b.values.first().is_some_and(|least| value > least));
                    b.kind != Largest && (a.kind, b.kind) != (Length, Integer) && overlap.count() >= LEAST_OVERLAP
                };
                let mut sides = [(&first, second), (second, &first)].into_iter().filter(is_telling);
                let is_ordered = sides.any(|(a, b)| offer(a, Binary::Lt, "<", b) || offer(a, Binary::Le, "<=", b));
                let overlap = first.values.intersection(&second.values).count();
                if is_listed && !is_ordered && [first.kind, second.kind] == [Integer; 2] && overlap > LEAST_OVERLAP {
                    offer(&first, Binary::Ne, "!=", second);
                }
                true
            });
        }
    }
}

/// A name for a bound variable that does not hide the parameter.
fn fresh(parameter: &Name, wanted: &str) -> Name {
    if **parameter == *wanted { format!("{wanted}_").into() } else { wanted.into() }
}

/// Whether `test` holds for every innermost `item` of the sequence.
fn for_all(parameter: &Name, seq: Expr, kind: &Type, test: Expr) -> Expr {
    let (name, test) = match kind.item() {
        inner @ Type::Seq(_) => {
            let row = fresh(parameter, "row");
            (row.clone(), for_all(parameter, Expr::Var(row), &inner, test))
        }
        _ => (fresh(parameter, "item"), test),
    };
    test.each(Source::Items(name, seq), None).fold(Fold::All)
}

fn length_of(cell: &Value) -> i64 {
    cell.as_tuple().map_or_else(|| cell.as_str().map_or(0, |text| text.chars().count()), <[Value]>::len) as i64
}

fn gather(cell: &Value, numbers: &mut BTreeSet<i64>, letters: &mut BTreeSet<char>) {
    numbers.extend(cell.to_i64());
    letters.extend(cell.as_str().unwrap_or_default().chars());
    cell.as_tuple().unwrap_or_default().iter().for_each(|item| gather(item, numbers, letters));
}
