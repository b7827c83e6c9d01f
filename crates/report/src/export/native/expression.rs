//! One expression. Loops that it needs go into the open block, before it.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, Name, Unary};

use super::arithmetic::int;
use super::bounds::{Bounds, LONGEST, Shape, Slot};
use super::code::{Code, Form, Rank, braced};
use super::fraction;
use super::writer::Writer;
use crate::export::plan::{COUNT_BELOW, COUNT_UP_TO, INVERSIONS, RELAXED, RUNNING_MAXIMA, UNPACK};
use crate::text::joined;

/// The most digits or factors that a 128-bit number has.
const MOST_PARTS: i128 = 127;

impl Writer<'_> {
    pub fn number(&mut self, expr: &Expr) -> Code {
        let code = self.expression(expr);
        if code.shape == Shape::Bool { self.converted(code, &int(0, 0)) } else { code }
    }

    /// A number that must be whole, even if it was computed as a fraction.
    pub fn integer(&mut self, expr: &Expr) -> Code {
        let code = self.expression(expr);
        self.converted(code, &int(0, 0))
    }

    pub fn truth(&mut self, expr: &Expr) -> Code {
        let code = self.zero_or_not(expr);
        self.converted(code, &Shape::Bool)
    }

    /// Code that is zero just when the expression is.
    fn zero_or_not(&mut self, expr: &Expr) -> Code {
        match expr {
            Expr::Binary(Binary::Mod, left, right) => self.floor_mod(left, right, true),
            _ => self.expression(expr),
        }
    }

    pub fn expression(&mut self, expr: &Expr) -> Code {
        let code = match expr {
            Expr::Int(n) => {
                let n = self.fitting(n);
                self.literal(n)
            }
            Expr::Bool(b) => Code::atom(b.to_string(), Shape::Bool),
            Expr::Char(c) => Code::atom(self.character(*c), Shape::Char),
            Expr::Var(name) => match self.scope.iter().rfind(|(known, _)| known == name) {
                Some((_, code)) => code.clone(),
                None => self.refuse(format!("it uses the unknown name {name}")),
            },
            Expr::Table(values) => self.table("VALUES", values),
            Expr::List(items) => self.list(items),
            Expr::Unary(op, a) => self.unary(*op, a),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::If(condition, then, otherwise) => {
                let condition = self.truth(condition);
                let (then, otherwise) = (self.nested(|w| w.expression(then)), self.nested(|w| w.expression(otherwise)));
                self.conditional(&condition, then, otherwise)
            }
            Expr::Except { key, entries, otherwise } => {
                let (mut listed, value) = self.listed(key, entries);
                if !self.is_rust() {
                    self.lines.push(format!("{};", listed.text));
                    listed.text = value.text.replace("->second", "");
                }
                let otherwise = self.nested(|w| w.number(otherwise));
                self.conditional(&listed, (Vec::new(), value), otherwise)
            }
            Expr::Slice { of, start, stop, step } => self.slice(of, start.as_deref(), stop.as_deref(), *step),
            Expr::Each { .. } | Expr::Fold(..) => self.gathered(expr, None),
            Expr::Recurrence { coefficients, initial, index } => self.recurrence([coefficients, initial, index], None),
            Expr::Call(name, arguments) => self.call_function(name, arguments),
        };
        self.peak = self.peak.max(code.bounds().magnitude());
        code
    }

    fn character(&self, c: char) -> String {
        let prefix = if self.unicode { "U" } else { "" };
        match c {
            _ if self.is_rust() => format!("{c:?}"),
            '\'' | '\\' => format!("{prefix}'\\{c}'"),
            ' '..='~' => format!("{prefix}'{c}'"),
            _ => format!("{prefix}'\\x{:x}'", u32::from(c)),
        }
    }

    fn table(&mut self, stem: &str, values: &[Int]) -> Code {
        let values: Vec<i128> = values.iter().map(|n| self.fitting(n)).collect();
        let shape = Shape::seq(Shape::Int(Bounds::around(values.iter().copied())), values.len() as i128);
        Code::atom(self.constant(stem, values, false), shape).with_form(Form::Slice)
    }

    /// A condition that looks the key up and names what it finds, and the value found.
    pub fn listed(&mut self, key: &Expr, entries: &[(Int, Int)]) -> (Code, Code) {
        let rows: Vec<i128> = entries.iter().flat_map(|(key, value)| [key, value]).map(|n| self.fitting(n)).collect();
        let shape = Shape::Int(Bounds::around(rows.iter().skip(1).step_by(2).copied()));
        let search = format!("lookup({}, {})", self.constant("EXCEPTIONS", rows, true), self.number(key).text);
        let found = self.fresh("listed");
        let condition = self.dialect.pick(format!("auto {found} = {search}"), format!("let Some({found}) = {search}"));
        (Code::atom(condition, Shape::Bool), Code::atom(self.dialect.pick(format!("{found}->second"), found), shape))
    }

    fn list(&mut self, items: &[Expr]) -> Code {
        let letter = |item: &Expr| if let Expr::Char(c @ ' '..='~') = item { Some(*c) } else { None };
        if let Some(text) = items.iter().map(letter).collect::<Option<String>>().filter(|text| text.len() > 1) {
            let shape = Shape::seq(Shape::Char, text.len() as i128);
            // Two question marks can begin a trigraph in C++11.
            let cpp = format!("{}({}{text:?})", self.type_name(&shape), if self.unicode { "U" } else { "" })
                .replace('?', "\\?");
            return Code::atom(self.dialect.pick(cpp, format!("{text:?}.chars().collect::<Vec<_>>()")), shape);
        }
        let items: Vec<Code> = items.iter().map(|item| self.number(item)).collect();
        let Some(item) = items.iter().map(|item| item.shape.clone()).reduce(|a, b| a.join(&b)) else {
            return self.empty(Shape::seq(int(0, 0), 0));
        };
        let shape = Shape::seq(item.clone(), items.len() as i128);
        let needs_type = self.is_rust() && items.iter().all(|item| item.form == Form::Literal);
        let texts = joined(items.into_iter().enumerate().map(|(index, code)| {
            let code = self.owned(self.converted(code, &item));
            if needs_type && index == 0 { self.typed(code).text } else { code.text }
        }));
        Code::atom(self.dialect.pick(format!("{}{{{texts}}}", self.type_name(&shape)), format!("vec![{texts}]")), shape)
    }

    /// An expression whose statements must run only if it is reached.
    pub fn delayed(&self, (mut lines, code): (Vec<String>, Code)) -> Code {
        if lines.is_empty() {
            return code;
        }
        lines.push(self.dialect.pick(format!("return {};", code.text), code.text.clone()));
        let text =
            self.dialect.pick(format!("[&]() -> {} {}()", self.type_name(&code.shape), braced(&lines)), braced(&lines));
        Code::atom(text, code.shape).with_form(code.form)
    }

    fn conditional(&mut self, condition: &Code, then: (Vec<String>, Code), otherwise: (Vec<String>, Code)) -> Code {
        let shape = then.1.shape.join(&otherwise.1.shape);
        let [then, otherwise] =
            [then, otherwise].map(|(lines, code)| (lines, self.owned(self.converted(code, &shape))));
        let form =
            if then.1.form == Form::Literal && otherwise.1.form == Form::Literal { Form::Literal } else { Form::Value };
        let text = if self.is_rust() {
            let is_short = |(lines, code): &(Vec<String>, Code)| lines.is_empty() && !code.text.contains('\n');
            let inline = is_short(&then) && is_short(&otherwise);
            let is_chain = otherwise.0.is_empty() && otherwise.1.text.starts_with("if ");
            let arm = |(mut lines, code): (Vec<String>, Code)| {
                lines.push(code.text);
                if inline { format!("{{ {} }}", lines[0]) } else { braced(&lines) }
            };
            format!(
                "if {} {} else {}",
                condition.text,
                arm(then),
                if is_chain { otherwise.1.text } else { arm(otherwise) }
            )
        } else {
            let (then, otherwise) = (self.delayed(then), self.delayed(otherwise));
            format!("{} ? {} : {}", condition.at_least(Rank::Or), then.at_least(Rank::Or), otherwise.text)
        };
        Code::new(Rank::Loose, text, shape).with_form(form)
    }

    fn slice(&mut self, of: &Expr, start: Option<&Expr>, stop: Option<&Expr>, step: i64) -> Code {
        let seq = self.expression(of);
        let shape = seq.shape.clone();
        if (start, stop, step) == (None, None, -1) {
            return self.call("reversed", &[seq], shape);
        }
        // A missing end becomes a place at or beyond the end that it means.
        let seq = if stop.is_none() { self.settled("items", seq) } else { seq };
        let start = match start {
            Some(start) => self.integer(start),
            None => self.literal(if step > 0 { 0 } else { -1 }),
        };
        let stop = match stop {
            Some(stop) => self.integer(stop),
            None => {
                let length = self.call("len", std::slice::from_ref(&seq), int(0, LONGEST));
                if step > 0 { length } else { self.ring(Binary::Sub, self.literal(-1), length) }
            }
        };
        let step = self.literal(i128::from(step).clamp(-LONGEST, LONGEST));
        self.call("slice", &[seq, start, stop, step], shape)
    }

    fn call_function(&mut self, name: &Name, arguments: &[Expr]) -> Code {
        let law = self.law;
        let found = law.functions().enumerate().find(|(_, f)| f.name == *name && f.parameters.len() == arguments.len());
        let Some((index, function)) = found else {
            return self.intrinsic(name, arguments);
        };
        let mut codes = Vec::new();
        for (place, (argument, (_, kind))) in arguments.iter().zip(&function.parameters).enumerate() {
            let code = self.expression(argument);
            let code = self.converted(code, &Shape::of(kind, 0, 0));
            self.facts.observe(name, Slot::Parameter(place), &code.shape);
            codes.push(code);
        }
        let shape = self.facts.observe(name, Slot::Result, &Shape::of(&function.returns, 0, 0));
        self.call(&self.taken[index], &codes, shape)
    }

    fn intrinsic(&mut self, name: &str, arguments: &[Expr]) -> Code {
        let support = name.trim_start_matches('_');
        match (name, arguments) {
            (COUNT_BELOW | COUNT_UP_TO, [sorted, item]) => {
                let sorted = self.expression(sorted);
                let shape = int(0, sorted.shape.longest());
                self.search(support, sorted, item, shape)
            }
            (INVERSIONS, [items]) => {
                let items = self.expression(items);
                self.call(support, &[items], int(0, 1 << 60))
            }
            (RUNNING_MAXIMA, [items]) => {
                let items = self.expression(items);
                let shape = Shape::seq(Shape::Int(items.bounds()).join(&int(0, 0)), items.shape.longest() + 1);
                self.call(support, &[items], shape)
            }
            (RELAXED, [graph, values, cost]) => {
                let (graph, values, cost) = (self.expression(graph), self.expression(values), self.integer(cost));
                let offers = values.bounds().corners(cost.bounds(), i128::saturating_add);
                if offers.needs_check() {
                    return self.refuse("its distances may outgrow 128 bits; export it as Python".into());
                }
                self.peak = self.peak.max(offers.magnitude());
                let shape = values.shape.clone();
                self.call(support, &[graph, values, cost], shape)
            }
            (UNPACK, [start, width]) => {
                let (start, width) = (self.integer(start), self.integer(width));
                let shape = int(0, (1 << width.bounds().high) - 1);
                self.call(support, &[start, width], shape)
            }
            _ => self.refuse(format!("it calls the unknown function {name}")),
        }
    }

    pub fn negated(&self, condition: &Code) -> Code {
        Code::new(Rank::Prefix, format!("!{}", condition.at_least(Rank::Atom)), Shape::Bool)
    }

    fn unary(&mut self, op: Unary, operand: &Expr) -> Code {
        match op {
            Unary::Isqrt => return self.isqrt(operand),
            Unary::Not => {
                let a = self.zero_or_not(operand);
                let a = if a.shape == Shape::Fraction { self.converted(a, &Shape::Bool) } else { a };
                let is_zero = || Code::infix(Rank::Compare, &a, "==", &self.literal(0), Shape::Bool);
                return if a.shape == Shape::Bool { self.negated(&a) } else { is_zero() };
            }
            _ => {}
        }
        let a = self.number(operand);
        if a.shape == Shape::Fraction && matches!(op, Unary::Neg | Unary::Abs) {
            return self.call(if op == Unary::Neg { "fraction_neg" } else { "fraction_abs" }, &[a], Shape::Fraction);
        }
        let a = self.converted(a, &int(0, 0));
        let (Bounds { low, high }, size, longest) = (a.bounds(), a.bounds().magnitude(), a.shape.longest());
        let bits = i128::from(128 - size.leading_zeros());
        let (name, shape) = match op {
            Unary::Neg => {
                return Code::new(Rank::Prefix, format!("-{}", a.at_least(Rank::Atom)), int(-high, -low))
                    .with_form(a.form);
            }
            Unary::Abs if self.is_rust() => return self.method(a, "abs", "", int(0, size)),
            Unary::Ord if self.is_rust() => {
                return Code::new(Rank::Loose, format!("{} as Int", a.at_least(Rank::Atom)), int(low, high));
            }
            Unary::Factorial => return self.factorial(a),
            Unary::Ord => ("Int", int(low, high)),
            Unary::Abs => ("absolute", int(0, size)),
            Unary::BitLength => ("bit_length", int(0, bits)),
            Unary::BitCount => ("bit_count", int(0, bits)),
            Unary::IsPrime => ("is_prime", Shape::Bool),
            Unary::PrimeFactors => ("prime_factors", Shape::seq(int(2, high), MOST_PARTS)),
            Unary::Zeckendorf => ("zeckendorf", Shape::seq(int(1, high), MOST_PARTS)),
            Unary::Len => ("len", int(0, longest)),
            Unary::Sorted => ("sorted", a.shape.clone()),
            Unary::Distinct => ("distinct", a.shape.clone()),
            Unary::Runs => ("runs", Shape::seq(a.shape.clone(), longest)),
            Unary::PrefixSums => {
                let totals = a.bounds().summed(longest);
                self.may_outgrow |= totals.needs_check();
                ("prefix_sums", Shape::seq(Shape::Int(totals), longest))
            }
            Unary::Isqrt | Unary::Not => unreachable!("written above"),
        };
        self.call(name, &[a], shape)
    }

    fn comparison(&mut self, left: &Expr, symbol: &str, right: &Expr) -> Code {
        let only_zero = right.as_i64() == Some(0) && matches!(symbol, "==" | "!=");
        let a = if only_zero { self.zero_or_not(left) } else { self.expression(left) };
        let b = self.expression(right);
        let shape =
            if symbol.contains(['<', '>']) && a.shape == Shape::Bool { int(0, 1) } else { a.shape.join(&b.shape) };
        let [a, b] = [a, b].map(|side| match self.converted(side, &shape) {
            side if self.is_rust() && shape.is_seq() => {
                Code::atom(format!("{}[..]", side.at_least(Rank::Atom)), side.shape)
            }
            // g++ takes `!a == b` for a slip.
            side if side.text.starts_with('!') => Code { rank: Rank::Loose, ..side },
            side => side,
        });
        // It takes `a == a` for another.
        let a = if a.text == b.text && !self.is_rust() && !shape.is_seq() { self.declare("same", a) } else { a };
        let a = if self.looks_like_a_slip(&a, &b.text) { self.declare("bits", a) } else { a };
        let b = if self.looks_like_a_slip(&b, &a.text) { self.declare("bits", b) } else { b };
        Code::infix(Rank::Compare, &a, symbol, &b, Shape::Bool)
    }

    fn membership(&mut self, item: &Expr, seq: &Expr) -> Code {
        match seq {
            Expr::Binary(Binary::Range, from, to) => {
                let item = self.number(item);
                let (item, from, to) = (self.settled("item", item), self.number(from), self.number(to));
                let above = Code::infix(Rank::Compare, &from, "<=", &item, Shape::Bool);
                Code::infix(
                    Rank::And,
                    &above,
                    "&&",
                    &Code::infix(Rank::Compare, &item, "<", &to, Shape::Bool),
                    Shape::Bool,
                )
            }
            Expr::Table(values) => {
                let seq = self.table("MEMBERS", values);
                self.search("contains", seq, item, Shape::Bool)
            }
            _ => {
                let seq = self.expression(seq);
                self.search("contains", seq, item, Shape::Bool)
            }
        }
    }

    /// A support function that looks for an item in a sequence.
    fn search(&mut self, name: &str, seq: Code, item: &Expr, shape: Shape) -> Code {
        let item = self.number(item);
        let item = self.owned(self.converted(item.clone(), &seq.shape.item().join(&item.shape)));
        let seq = self.converted(seq, &Shape::seq(item.shape.clone(), 0));
        Code::atom(format!("{name}({}, {})", self.borrowed(&seq), item.text), shape)
    }

    fn index(&mut self, seq: &Expr, index: &Expr) -> Code {
        let (code, length) = match (seq, index) {
            (Expr::Table(values), Expr::Binary(Binary::Mod, ..)) => (self.table("PERIOD", values), values.len()),
            (Expr::Table(values), _) => (self.table("VALUES", values), values.len()),
            _ => (self.expression(seq), 0),
        };
        let (index, item) = (self.integer(index), code.shape.item());
        if item.is_seq() && code.form != Form::Value {
            // A row of a grid is lent, since a copy would cost its whole length.
            return self.call("row_at", &[code, index], item).with_form(Form::Slice);
        }
        if !index.bounds().within(0, length as i128 - 1) {
            return self.call("at", &[code, index], item);
        }
        let place =
            if self.is_rust() { format!("{} as usize", self.typed(index).at_least(Rank::Prefix)) } else { index.text };
        Code::atom(format!("{}[{place}]", code.text), item)
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Code {
        let mut both = |write: fn(&mut Self, Binary, Code, Code) -> Code| {
            let (a, b) = (self.number(left), self.number(right));
            if op == Binary::Div || a.shape == Shape::Fraction || b.shape == Shape::Fraction {
                if fraction::takes_fractions(op) {
                    return self.rational(op, a, b);
                }
                let [a, b] = [a, b].map(|side| self.converted(side, &int(0, 0)));
                return write(self, op, a, b);
            }
            write(self, op, a, b)
        };
        match op {
            Binary::Add | Binary::Sub | Binary::Mul => both(Self::ring),
            Binary::BitAnd | Binary::BitOr | Binary::BitXor => both(Self::bitwise),
            Binary::Min | Binary::Max => both(Self::extreme),
            Binary::Div => both(Self::rational),
            Binary::Inverse => both(|w, _, a, b| w.inverse(a, b)),
            Binary::Binomial => both(|w, _, a, b| w.binomial(a, b)),
            Binary::ExactDiv => both(|w, _, a, b| w.exact_div(a, b)),
            Binary::FloorDiv => both(|w, _, a, b| w.floor_div(a, b)),
            Binary::Pow => both(|w, _, a, b| w.power(a, b)),
            Binary::Shl => both(|w, _, a, b| w.shift_left(a, b)),
            Binary::Shr => both(|w, _, a, b| w.shift_right(a, b)),
            Binary::Gcd => both(|w, _, a, b| w.gcd(a, b)),
            Binary::Valuation => both(|w, _, a, b| {
                let bits = 128 - a.bounds().magnitude().leading_zeros();
                w.call("valuation", &[a, b], int(0, bits.into()))
            }),
            Binary::Digits => both(|w, _, a, b| {
                let shape = Shape::seq(int(0, b.bounds().high - 1), MOST_PARTS);
                w.call("digits", &[a, b], shape)
            }),
            Binary::Range => both(|w, _, a, b| {
                let (from, to) = (a.bounds().low, b.bounds().high);
                w.call("range", &[a, b], Shape::seq(int(from, to - 1), to.saturating_sub(from)))
            }),
            Binary::Concat => both(|w, _, a, b| {
                let shape = Shape::seq(a.shape.join(&b.shape).item(), a.shape.longest() + b.shape.longest());
                w.call("concat", &[w.converted(a, &shape), w.converted(b, &shape)], shape)
            }),
            Binary::Mod => self.floor_mod(left, right, false),
            Binary::Eq => self.comparison(left, "==", right),
            Binary::Ne => self.comparison(left, "!=", right),
            Binary::Lt => self.comparison(left, "<", right),
            Binary::Le => self.comparison(left, "<=", right),
            Binary::Gt => self.comparison(left, ">", right),
            Binary::Ge => self.comparison(left, ">=", right),
            Binary::And | Binary::Or => {
                let (rank, symbol) = if op == Binary::And { (Rank::And, "&&") } else { (Rank::Or, "||") };
                let (a, b) = (self.truth(left), self.nested(|w| w.truth(right)));
                Code::infix(rank, &a, symbol, &self.delayed(b), Shape::Bool)
            }
            Binary::In => self.membership(left, right),
            Binary::Index => self.index(left, right),
            Binary::Count | Binary::Find => {
                let seq = self.expression(left);
                let shape = int(0, seq.shape.longest());
                self.search(if op == Binary::Count { "count_of" } else { "first_index" }, seq, right, shape)
            }
        }
    }
}
