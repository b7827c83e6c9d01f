//! The writer's state, and the syntax of types, variables, constants and conversions.

use std::fmt::Write;

use mexlab_model::Int;
use mexlab_model::law::{Expr, Law, Name};

use super::bounds::{Bounds, Facts, Shape};
use super::code::{Code, Form, Rank, braced};
use super::names::identifier;
use super::{Dialect, any_expression};
use crate::export::plan::Plan;
use crate::text::joined;

const LINE_WIDTH: usize = 100;

/// A named list. Each row is one value, or a key and a value.
struct Constant {
    name: String,
    rows: Vec<i128>,
    pairs: bool,
}

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub law: &'a Law,
    pub dialect: Dialect,
    pub facts: &'a mut Facts,
    /// The statements so far of the innermost open block.
    pub lines: Vec<String>,
    /// What each of the law's names in reach stands for.
    pub scope: Vec<(Name, Code)>,
    /// The identifiers in reach. Those of the functions come first, in the law's order.
    pub taken: Vec<String>,
    /// The largest size that any value can have.
    pub peak: i128,
    pub may_outgrow: bool,
    /// Whether C++ strings need more than ASCII.
    pub unicode: bool,
    /// Why the law cannot be written.
    pub fault: Option<String>,
    constants: Vec<Constant>,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan, dialect: Dialect, facts: &'a mut Facts) -> Self {
        let law = &plan.law;
        let mut taken: Vec<String> = Vec::new();
        for helper in &law.helpers {
            taken.push(identifier(&helper.name, "helper", |name| name == "law" || taken.iter().any(|t| t == name)));
        }
        taken.push("law".into());
        let unicode = law.functions().any(|f| any_expression(f, |e| matches!(e, Expr::Char(c) if !c.is_ascii())));
        let (lines, scope, constants) = Default::default();
        Writer {
            plan,
            law,
            dialect,
            facts,
            lines,
            scope,
            taken,
            peak: 0,
            may_outgrow: false,
            unicode,
            fault: None,
            constants,
        }
    }

    pub fn is_rust(&self) -> bool {
        self.dialect == Dialect::Rust
    }

    /// Notes the fault, and gives something with which to go on.
    pub fn refuse(&mut self, fault: String) -> Code {
        self.fault.get_or_insert(fault);
        self.literal(0)
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let name = identifier(wanted, "x", |name| self.taken.iter().any(|taken| taken == name));
        self.taken.push(name.clone());
        name
    }

    /// Runs `write` in a block of its own, and gives the block's statements with its result.
    pub fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<String>, T) {
        let (outer, scope, taken) = (std::mem::take(&mut self.lines), self.scope.len(), self.taken.len());
        let result = write(self);
        self.scope.truncate(scope);
        self.taken.truncate(taken);
        (std::mem::replace(&mut self.lines, outer), result)
    }

    /// Adds `header { ... }`, on one line where C++ allows and it is short.
    pub fn block<T>(&mut self, header: &str, write: impl FnOnce(&mut Self) -> T) -> T {
        let (lines, result) = self.nested(write);
        let is_plain = |line: &String| !line.contains('\n') && !line.starts_with("if ") && !line.starts_with("for ");
        self.lines.push(match &lines[..] {
            [only] if !self.is_rust() && is_plain(only) && header.len() + only.len() < LINE_WIDTH - 8 => {
                format!("{header} {only}")
            }
            _ => format!("{header} {}", braced(&lines)),
        });
        result
    }

    /// `if` or `while`, and its condition.
    pub fn header(&self, keyword: &str, condition: &Code) -> String {
        self.dialect.pick(format!("{keyword} ({})", condition.text), format!("{keyword} {}", condition.text))
    }

    pub fn type_name(&self, shape: &Shape) -> String {
        let unicode = self.unicode && !self.is_rust();
        match shape {
            Shape::Int(_) => "Int".into(),
            Shape::Fraction => "Fraction".into(),
            Shape::Bool => "bool".into(),
            Shape::Char => if unicode { "char32_t" } else { "char" }.into(),
            Shape::Seq { item, .. } if self.is_rust() => format!("Vec<{}>", self.type_name(item)),
            Shape::Seq { item, .. } if **item == Shape::Char => {
                if unicode { "std::u32string" } else { "std::string" }.into()
            }
            Shape::Seq { item, .. } => format!("std::vector<{}>", self.type_name(item)),
        }
    }

    /// The statement that makes a variable of this value.
    pub fn declaration(&self, name: &str, value: Code, mutable: bool) -> String {
        let kind = self.type_name(&value.shape);
        let annotation = if value.form == Form::Literal { format!(": {kind}") } else { String::new() };
        let value = self.owned(value).text;
        let qualifier = if mutable { "mut " } else { "" };
        self.dialect.pick(format!("{kind} {name} = {value};"), format!("let {qualifier}{name}{annotation} = {value};"))
    }

    pub fn declare(&mut self, wanted: &str, value: Code) -> Code {
        let (name, shape) = (self.fresh(wanted), value.shape.clone());
        self.lines.push(self.declaration(&name, value, false));
        Code::variable(name, shape)
    }

    /// g++ takes it for a slip if a mask decides a comparison, as in `(a | 5) != 0` or `(a & 2) == 1`.
    pub fn looks_like_a_slip(&self, side: &Code, other: &str) -> bool {
        let is_masked = side.text.contains(" | ") || other != "0" && side.text.contains(" & ");
        !self.is_rust() && side.rank == Rank::Bits && is_masked
    }

    /// The same value in a form that may be repeated.
    pub fn settled(&mut self, wanted: &str, value: Code) -> Code {
        if value.is_simple() { value } else { self.declare(wanted, value) }
    }

    pub fn assign(&mut self, name: &str, value: Code) {
        let value = self.owned(value);
        // `x = x + y` reads better as `x += y`, if `y` is all of the right side.
        let compound = value.text.strip_prefix(name).and_then(|rest| rest.strip_prefix(' ')?.split_once(' '));
        self.lines.push(match compound {
            Some((symbol, rest)) if value.rank >= Rank::Bits && is_one_operand(rest, value.rank, symbol) => {
                format!("{name} {symbol}= {};", unbracketed(rest))
            }
            _ => format!("{name} = {};", value.text),
        });
    }

    /// A call of a support function or of one of the law's.
    pub fn call(&self, name: &str, arguments: &[Code], shape: Shape) -> Code {
        Code::atom(format!("{name}({})", joined(arguments.iter().map(|argument| self.borrowed(argument)))), shape)
    }

    pub fn borrowed(&self, code: &Code) -> String {
        let needs_sign = self.is_rust() && code.shape.is_seq() && code.form != Form::Slice;
        if needs_sign { format!("&{}", code.at_least(Rank::Prefix)) } else { code.text.clone() }
    }

    pub fn owned(&self, code: Code) -> Code {
        if self.is_rust() && matches!(code.form, Form::Place | Form::Slice) {
            return Code::atom(format!("{}.to_vec()", code.text), code.shape);
        }
        code
    }

    /// A number that the compiler takes for an `Int`.
    pub fn typed(&self, code: Code) -> Code {
        match (code.form, self.dialect) {
            (Form::Literal, Dialect::Cpp) => Code::atom(format!("Int({})", code.text), code.shape),
            (Form::Literal, Dialect::Rust) => {
                Code::new(Rank::Loose, format!("{} as Int", code.at_least(Rank::Prefix)), code.shape)
            }
            _ => code,
        }
    }

    pub fn converted(&self, code: Code, shape: &Shape) -> Code {
        match (&code.shape, shape) {
            (Shape::Bool, Shape::Int(_)) => {
                let shape = Shape::Int(code.bounds());
                match &*code.text {
                    "false" | "true" => self.literal((code.text == "true").into()),
                    text => Code::atom(format!("{}({text})", self.dialect.pick("Int", "Int::from")), shape),
                }
            }
            (Shape::Int(_), Shape::Bool) => match &*code.text {
                "0" | "1" => Code::atom((code.text == "1").to_string(), Shape::Bool),
                text if self.looks_like_a_slip(&code, "0") => Code::atom(format!("bool({text})"), Shape::Bool),
                _ => Code::infix(Rank::Compare, &code, "!=", &self.literal(0), Shape::Bool),
            },
            (Shape::Int(_) | Shape::Bool, Shape::Fraction) => {
                let whole = self.converted(code, &Shape::Int(Bounds::ANY));
                self.call("fraction", &[whole, self.literal(1)], Shape::Fraction)
            }
            (Shape::Fraction, Shape::Int(_)) => self.call("fraction_whole", &[code], Shape::Int(Bounds::ANY)),
            (Shape::Fraction, Shape::Bool) => {
                let above = Code::atom(format!("{}.numerator", code.at_least(Rank::Atom)), Shape::Int(Bounds::ANY));
                self.converted(above, shape)
            }
            (Shape::Seq { item, longest }, Shape::Seq { .. })
                if self.type_name(&code.shape) != self.type_name(shape) =>
            {
                match (&**item, shape.item()) {
                    // An empty list takes the type of what it meets.
                    (_, item) if *longest == 0 => self.empty(Shape::seq(item, 0)),
                    (Shape::Int(_), Shape::Fraction) => {
                        let shape = Shape::seq(Shape::Fraction, *longest);
                        self.call("fractions", &[code], shape)
                    }
                    _ => code,
                }
            }
            _ => code,
        }
    }

    pub fn empty(&self, shape: Shape) -> Code {
        let cpp = format!("{}()", self.type_name(&shape));
        Code::atom(self.dialect.pick(cpp, format!("Vec::<{}>::new()", self.type_name(&shape.item()))), shape)
    }

    pub fn fitting(&mut self, n: &Int) -> i128 {
        let fitting =
            n.to_i64().map(i128::from).or_else(|| i128::try_from(n.to_big()).ok().filter(|&n| n != i128::MIN));
        fitting.unwrap_or_else(|| {
            self.refuse("it holds a number of more than 127 bits; export it as Python".into());
            0
        })
    }

    /// The digits of a number, as the language takes them where an `Int` is expected.
    fn spelled(&self, n: i128) -> String {
        const BASE: i128 = super::bounds::LARGEST_INPUT;
        match n {
            _ if self.is_rust() || n.abs() <= i64::MAX.into() => n.to_string(),
            _ => {
                format!("Int({}) * {BASE} {} {}", self.spelled(n / BASE), if n < 0 { '-' } else { '+' }, n.abs() % BASE)
            }
        }
    }

    pub fn literal(&self, n: i128) -> Code {
        let (rank, shape) = (if n < 0 { Rank::Prefix } else { Rank::Atom }, Shape::Int(Bounds::new(n, n)));
        match self.dialect {
            _ if n.abs() <= i32::MAX.into() => Code::new(rank, n.to_string(), shape).with_form(Form::Literal),
            Dialect::Cpp => Code::atom(format!("Int({})", self.spelled(n)), shape),
            Dialect::Rust => Code::new(Rank::Loose, format!("{n} as Int"), shape),
        }
    }

    /// Names a list of values, or of keys and values in turn.
    pub fn constant(&mut self, stem: &str, rows: Vec<i128>, pairs: bool) -> String {
        self.peak = self.peak.max(Bounds::around(rows.iter().copied()).magnitude());
        if let Some(known) = self.constants.iter().find(|known| known.pairs == pairs && known.rows == rows) {
            return known.name.clone();
        }
        let earlier = self.constants.iter().filter(|known| known.name.starts_with(stem)).count();
        let name = if earlier == 0 { stem.to_owned() } else { format!("{stem}_{}", earlier + 1) };
        self.constants.push(Constant { name: name.clone(), rows, pairs });
        name
    }

    pub fn constants(&self) -> Vec<String> {
        let define = |Constant { name, rows, pairs }: &Constant| {
            let [open, close] = if *pairs { self.dialect.pick(["{", "}"], ["(", ")"]) } else { [""; 2] };
            let item = |row: &[i128]| format!("{open}{}{close}", joined(row.iter().map(|&n| self.spelled(n))));
            let items: Vec<String> = rows.chunks(1 + usize::from(*pairs)).map(item).collect();
            let (head, tail) = match (self.dialect, pairs) {
                (Dialect::Cpp, false) => (format!("const std::vector<Int> {name} = {{"), "};"),
                (Dialect::Cpp, true) => (format!("const std::vector<std::pair<Int, Int>> {name} = {{"), "};"),
                (Dialect::Rust, false) => (format!("const {name}: &[Int] = &["), "];"),
                (Dialect::Rust, true) => (format!("const {name}: &[(Int, Int)] = &["), "];"),
            };
            let inline = format!("{head}{}{tail}", items.join(", "));
            if inline.len() <= LINE_WIDTH {
                return inline;
            }
            let (mut text, mut width) = (head, LINE_WIDTH);
            for item in items {
                if width + item.len() + 2 > LINE_WIDTH {
                    text += "\n   ";
                    width = 3;
                }
                width += item.len() + 2;
                write!(text, " {item},").unwrap_or(());
            }
            format!("{text}\n{tail}")
        };
        self.constants.iter().map(define).chain(self.packed()).collect()
    }

    fn packed(&self) -> Option<String> {
        // Two question marks can begin a trigraph in C++11.
        let line = |line: &String| format!("    {line:?},\n").replace('?', self.dialect.pick("\\?", "?"));
        let lines: String = self.plan.packed.iter().map(line).collect();
        let (head, tail) =
            self.dialect.pick(("const char* const PACKED[] = {", "};"), ("const PACKED: &[&str] = &[", "];"));
        (!lines.is_empty()).then(|| format!("{head}\n{lines}{tail}"))
    }
}

/// The parts of the text that stand outside all brackets.
fn outermost(text: &str) -> String {
    let mut depth = 0;
    let outside = |c: &char| {
        depth -= i32::from(matches!(c, ')' | ']' | '}'));
        let outside = depth == 0;
        depth += i32::from(matches!(c, '(' | '[' | '{'));
        outside
    };
    text.chars().filter(outside).collect()
}

/// Whether `x symbol rest`, of this rank, applies `symbol` last.
fn is_one_operand(rest: &str, rank: Rank, symbol: &str) -> bool {
    let outside = outermost(rest);
    let product_in_sum = rank == Rank::Sum && matches!(symbol, "+" | "-") && !outside.contains(['+', '-']);
    let quotes_bracket = "()[]{}".chars().any(|bracket| rest.contains(&format!("'{bracket}'")));
    !quotes_bracket && (product_in_sum || !outside.contains(' '))
}

fn unbracketed(text: &str) -> &str {
    if outermost(text) == "()" && text.starts_with('(') { &text[1..text.len() - 1] } else { text }
}
