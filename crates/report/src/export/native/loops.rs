//! Comprehensions and folds, as the loops that a person would write.

use mexlab_model::law::{Binary, Expr, Fold, Name, Source};

use super::arithmetic::int;
use super::bounds::{Bounds, Shape, TURN_BITS};
use super::code::{Code, Form, Rank};
use super::writer::Writer;
use crate::export::plan::uses;

impl Writer<'_> {
    /// Writes a loop around `body`, which also gets the most turns that there can be.
    /// Only the names that `inside` uses are bound. With `copy`, the body may change what the source reads.
    pub fn walk<T>(
        &mut self,
        source: &Source,
        inside: &[&Expr],
        copy: bool,
        body: impl FnOnce(&mut Self, i128) -> T,
    ) -> T {
        let used = |name: &Name| inside.iter().any(|e| uses(e, name));
        let keep = |w: &mut Self, wanted: &str, code: Code| {
            if copy { w.declare(wanted, code) } else { w.settled(wanted, code) }
        };
        let sequence = |w: &mut Self, wanted: &str, seq: &Expr| {
            let code = w.expression(seq);
            keep(w, wanted, code)
        };
        let length = |w: &Self, seq: &Code| w.call("len", std::slice::from_ref(seq), int(0, seq.shape.longest()));
        let bind_item = |w: &mut Self, name: &Name, seq: &Code, index: &Code| {
            if used(name) {
                let cast = w.dialect.pick("", " as usize");
                let item = Code::variable(format!("{}[{}{cast}]", seq.text, index.text), seq.shape.item());
                let item = w.declare(name, item);
                w.scope.push((name.clone(), item));
            }
        };
        match source {
            Source::Items(x, Expr::Binary(Binary::Range, from, to)) => {
                let (from, to) = (self.number(from), self.number(to));
                let to = if copy || (to.text.replace("len(", "").contains('(') && !self.is_rust()) {
                    self.declare("stop", to)
                } else {
                    to
                };
                self.count(used(x).then_some(x), from, &to, |w, index, turns| {
                    w.scope.push((x.clone(), index));
                    body(w, turns)
                })
            }
            Source::Items(x, seq) => {
                let seq = if copy { sequence(self, "items", seq) } else { self.expression(seq) };
                self.for_each(x, used(x), &seq, body)
            }
            Source::Enumerate(i, x, seq) => {
                let seq = sequence(self, "items", seq);
                self.count(
                    (used(i) || used(x)).then_some(i),
                    self.literal(0),
                    &length(self, &seq),
                    |w, index, turns| {
                        w.scope.push((i.clone(), index.clone()));
                        bind_item(w, x, &seq, &index);
                        body(w, turns)
                    },
                )
            }
            Source::Zip(x, y, left, right) => {
                let (left, right) = (sequence(self, "left", left), sequence(self, "right", right));
                let shorter = self.extreme(Binary::Min, length(self, &left), length(self, &right));
                self.count((used(x) || used(y)).then_some("i"), self.literal(0), &shorter, |w, index, turns| {
                    bind_item(w, x, &left, &index);
                    bind_item(w, y, &right, &index);
                    body(w, turns)
                })
            }
            Source::Pairs(x, y, seq) => {
                let seq = sequence(self, "items", seq);
                let end = length(self, &seq);
                self.count(Some("i"), self.literal(0), &end, |w, first, turns| {
                    let next = w.ring(Binary::Add, first.clone(), w.literal(1));
                    w.count(used(y).then_some("j"), next, &end, |w, second, _| {
                        bind_item(w, x, &seq, &first);
                        bind_item(w, y, &seq, &second);
                        body(w, (turns * turns).min(1 << TURN_BITS))
                    })
                })
            }
        }
    }

    /// A loop over `from..to`, whose counter has a name if the body reads it.
    fn count<T>(
        &mut self,
        name: Option<impl AsRef<str>>,
        from: Code,
        to: &Code,
        body: impl FnOnce(&mut Self, Code, i128) -> T,
    ) -> T {
        let (low, high, taken) = (from.bounds().low, to.bounds().high, self.taken.len());
        let index = match name {
            None if self.is_rust() => "_".to_owned(),
            name => self.fresh(name.as_ref().map_or("i", AsRef::as_ref)),
        };
        let header = if self.is_rust() {
            let from = if to.form == Form::Literal { self.typed(from) } else { from };
            format!("for {index} in {}..{}", from.at_least(Rank::Sum), to.at_least(Rank::Sum))
        } else {
            format!("for (Int {index} = {}; {index} < {}; ++{index})", from.text, to.at_least(Rank::Sum))
        };
        let turns = high.saturating_sub(low).clamp(0, 1 << TURN_BITS);
        let result = self.block(&header, |w| body(w, Code::atom(index, int(low, high - 1)), turns));
        self.taken.truncate(taken);
        result
    }

    fn for_each<T>(&mut self, x: &Name, used: bool, seq: &Code, body: impl FnOnce(&mut Self, i128) -> T) -> T {
        let taken = self.taken.len();
        let (name, item) = (self.fresh(x), seq.shape.item());
        let header = if self.is_rust() {
            let pattern = if used { format!("{}{name}", if item.is_seq() { "" } else { "&" }) } else { "_".into() };
            format!("for {pattern} in {}", self.borrowed(seq))
        } else {
            let kind = if item.is_seq() { "const auto&".into() } else { self.type_name(&item) };
            format!("for ({kind} {name} : {})", seq.text)
        };
        let result = self.block(&header, |w| {
            w.lines.extend((!used && !w.is_rust()).then(|| format!("static_cast<void>({name});")));
            let form = if item.is_seq() { Form::Slice } else { Form::Value };
            w.scope.push((x.clone(), Code::atom(name, item).with_form(form)));
            body(w, seq.shape.longest())
        });
        self.taken.truncate(taken);
        result
    }

    /// Runs `take` on the item of each turn that passes the filter.
    fn each<T>(&mut self, seq: &Expr, take: impl FnOnce(&mut Self, &Expr, i128) -> T) -> T {
        let Expr::Each { item, source, filter } = seq else {
            let x = Name::from("item");
            return self.each(&Expr::Var(x.clone()).each(Source::Items(x, seq.clone()), None), take);
        };
        let inside: Vec<&Expr> = [&**item].into_iter().chain(filter.as_deref()).collect();
        self.walk(source, &inside, false, |w, turns| match filter {
            None => take(w, item, turns),
            Some(filter) => {
                let condition = w.truth(filter);
                w.block(&w.header("if", &condition), |w| take(w, item, turns))
            }
        })
    }

    /// A comprehension or a fold. If it becomes a loop, that fills a variable with the wanted name.
    pub fn gathered(&mut self, expr: &Expr, wanted: Option<&str>) -> Code {
        let Expr::Fold(fold, seq) = expr else { return self.collected(expr, wanted.unwrap_or("items")) };
        if matches!(fold, Fold::Min | Fold::Max) {
            let seq = self.expression(seq);
            if seq.shape.item() == Shape::Fraction {
                return self.call(
                    if *fold == Fold::Min { "fraction_min_of" } else { "fraction_max_of" },
                    &[seq],
                    Shape::Fraction,
                );
            }
            let shape = Shape::Int(seq.bounds().join(Bounds::new(0, 0)));
            return self.call(if *fold == Fold::Min { "min_of" } else { "max_of" }, &[seq], shape);
        }
        if matches!(**seq, Expr::Each { .. }) {
            return self.folded(*fold, seq, wanted);
        }
        let seq = self.expression(seq);
        let (total, bits) = (seq.bounds().summed(seq.shape.longest()), seq.bounds().filled());
        match fold {
            Fold::Sum if !total.needs_check() => self.call("sum_of", &[seq], Shape::Int(total)),
            Fold::Xor if !bits.needs_check() => self.call("xor_of", &[seq], Shape::Int(bits)),
            _ => {
                // No name of a law is empty, so this one hides nothing.
                self.scope.push((Name::from(""), seq));
                self.folded(*fold, &Expr::var(""), wanted)
            }
        }
    }

    fn collected(&mut self, each: &Expr, wanted: &str) -> Code {
        let (name, start) = (self.fresh(wanted), self.lines.len());
        let shape = self.each(each, |w, item, turns| {
            let item = w.number(item);
            let item = w.owned(item);
            w.lines.push(format!("{name}.{}({});", w.dialect.pick("push_back", "push"), item.text));
            Shape::seq(item.shape, turns)
        });
        let kind = self.type_name(&shape);
        self.lines.insert(
            start,
            self.dialect.pick(format!("{kind} {name};"), format!("let mut {name}: {kind} = Vec::new();")),
        );
        Code::variable(name, shape)
    }

    fn folded(&mut self, fold: Fold, seq: &Expr, wanted: Option<&str>) -> Code {
        let (default, first) = match fold {
            Fold::Any => ("any", Code::atom("false", Shape::Bool)),
            Fold::All => ("all", Code::atom("true", Shape::Bool)),
            Fold::Product => ("product", self.literal(1)),
            _ => ("total", self.literal(0)),
        };
        let name = self.fresh(wanted.unwrap_or(default));
        let start = self.lines.len();
        let shape = self.each(seq, |w, item, turns| w.accumulate(fold, &name, item, turns));
        self.lines.insert(start, self.declaration(&name, self.converted(first, &shape), true));
        self.peak = self.peak.max(shape.bounds().magnitude());
        Code::atom(name, shape)
    }

    /// Writes one turn of a fold, and gives the shape of its result.
    fn accumulate(&mut self, fold: Fold, name: &str, item: &Expr, turns: i128) -> Shape {
        if let Fold::Any | Fold::All = fold {
            // Later items are not looked at once the answer is known, as they may be undefined.
            let (rank, symbol) = if fold == Fold::Any { (Rank::Or, "||") } else { (Rank::And, "&&") };
            let item = self.nested(|w| w.truth(item));
            let next = Code::infix(rank, &Code::atom(name, Shape::Bool), symbol, &self.delayed(item), Shape::Bool);
            self.assign(name, next);
            return Shape::Bool;
        }
        let item = self.number(item);
        if item.shape == Shape::Fraction && matches!(fold, Fold::Sum | Fold::Product) {
            let op = if fold == Fold::Sum { Binary::Add } else { Binary::Mul };
            let next = self.rational(op, Code::atom(name, Shape::Fraction), item);
            self.assign(name, next);
            return Shape::Fraction;
        }
        let item = self.converted(item, &int(0, 0));
        let each = item.bounds();
        let power = each.magnitude().saturating_pow(turns.min(128) as u32).max(1);
        let bounds = match fold {
            Fold::Sum => each.summed(turns),
            Fold::Product => Bounds::new(if each.low < 0 { -power } else { 0 }, power),
            Fold::Gcd => Bounds::new(0, each.magnitude()),
            _ => each.filled(),
        };
        let so_far = Code::atom(name, Shape::Int(bounds));
        let next = match fold {
            Fold::Sum => self.ring(Binary::Add, so_far, item),
            Fold::Product => self.ring(Binary::Mul, so_far, item),
            Fold::Gcd => self.gcd(so_far, item),
            Fold::BitOr => self.bitwise(Binary::BitOr, so_far, item),
            _ => self.bitwise(Binary::BitXor, so_far, item),
        };
        self.assign(name, next);
        Shape::Int(bounds)
    }
}
