//! A law as a formula for a paper. It needs amsmath alone.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Driver, Expr, Fold, Function, Law, Scope, Source, Type, Unary};

use crate::text::{joined, one_line};

/// A longer list is set below the formula, in lines of this many items.
const MOST_INLINE: usize = 16;
/// A formula of more lines must be allowed to run over a page.
const MOST_ON_A_PAGE: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Or,
    And,
    Relation,
    /// `mod`, the bit operators and large operators, whose order among each other nobody remembers.
    Loose,
    Sum,
    Product,
    Power,
    Atom,
}

struct Math(Rank, String);

impl Math {
    fn at_least(self, rank: Rank) -> String {
        if self.0 >= rank { self.1 } else { format!(r"\left({}\right)", self.1) }
    }
}

fn atom(text: String) -> Math {
    Math(Rank::Atom, text)
}

fn apply(name: &str, arguments: impl IntoIterator<Item = String>) -> Math {
    atom(format!(r"\operatorname{{{name}}}({})", joined(arguments)))
}

/// Text for use inside `\text`.
fn escaped(text: &str) -> String {
    let mut is_quoted = false;
    let escape = |c: char| match c {
        '"' => {
            is_quoted = !is_quoted;
            if is_quoted { "``" } else { "''" }.into()
        }
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        c if c.is_ascii() => c.to_string(),
        c => symbol(c).map_or_else(|| format!("[U+{:04X}]", u32::from(c)), |symbol| format!("${symbol}$")),
    };
    one_line(text).chars().map(escape).collect()
}

/// The math-mode command for a Greek letter or a common sign. Plain pdflatex reads little else beyond ASCII.
fn symbol(c: char) -> Option<String> {
    const LETTERS: &str = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≠×−";
    const COMMANDS: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau \
        upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega le ge ne times mathord-";
    LETTERS.chars().zip(COMMANDS.split(' ')).find(|pair| pair.0 == c).map(|pair| format!("\\{}", pair.1))
}

fn variable(name: &str) -> String {
    if let Some(letter) = name.parse().ok().filter(|c: &char| c.is_alphabetic()).and_then(symbol) {
        return format!("{{{letter}}}");
    }
    let digits = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    match name.len() - digits.len() {
        1 if digits.is_empty() => name.to_owned(),
        1 if digits.bytes().all(|b| b.is_ascii_digit()) => format!("{}_{{{digits}}}", &name[..1]),
        _ => format!(r"\textit{{{}}}", escaped(name)),
    }
}

pub fn formula(law: &Law) -> String {
    let mut setter = Setter { law, lists: Vec::new(), recurrences: Vec::new() };
    let mut lines = Vec::new();
    for function in [&law.main].into_iter().chain(&law.helpers) {
        setter.define(function, &mut lines);
    }
    lines.extend(setter.recurrences.concat());
    for (index, items) in setter.lists.iter().enumerate() {
        let rows: Vec<String> =
            items.chunks(MOST_INLINE / if items[0].contains("mapsto") { 3 } else { 1 }).map(joined).collect();
        lines.push(format!("T_{{{}}} &= ({})", index + 1, rows.join(", \\\\\n    &\\qquad ")));
    }
    let mut indexes = |e: &Expr| matches!(e, Expr::Binary(Binary::Index, ..) | Expr::Slice { .. });
    if law.functions().flat_map(Function::expressions).any(|e| e.any(&mut indexes)) {
        lines.push(r"&\text{Indices start at $0$, and negative ones count from the end.}".into());
    }
    lines.extend(law.modulus.iter().map(|modulus| format!(r"&\text{{The result is taken modulo ${modulus}$.}}")));
    let formula = format!("\\begin{{align*}}\n  {}\n\\end{{align*}}\n", lines.join(" \\\\\n  "));
    if formula.lines().count() > MOST_ON_A_PAGE { format!("{{\\allowdisplaybreaks\n{formula}}}\n") } else { formula }
}

struct Setter<'a> {
    law: &'a Law,
    /// The items of each long list, which the formula calls `T_1`, `T_2`, ...
    lists: Vec<Vec<String>>,
    /// The rule and the first terms of each linear recurrence.
    recurrences: Vec<[String; 2]>,
}

impl Setter<'_> {
    fn define(&mut self, function: &Function, lines: &mut Vec<String>) {
        let scope = Scope::of(self.law, function);
        let head = self.call(&function.name, function.parameters.iter().map(|(name, _)| variable(name)).collect()).1;
        let words = |meaning: &str| format!(r"&\phantom{{{{}}={{}}}} \text{{({})}}", escaped(meaning));
        let mut equation = |setter: &mut Self, name: String, value: &Expr, meaning: &str, truth: bool| {
            lines.push(match value {
                Expr::If(..) | Expr::Except { .. } => format!("{name} &= {}", setter.number(value, &scope).1),
                _ if truth => format!(r"{name} &\iff {}", setter.truth(value, &scope).1),
                _ => format!("{name} &= {}", setter.number(value, &scope).1),
            });
            lines.extend((!meaning.is_empty()).then(|| words(meaning)));
        };
        equation(self, head, &function.body, &function.meaning, function.returns == Type::Bool);
        for feature in &function.features {
            let truth = scope.type_of(&feature.value) == Type::Bool;
            equation(self, variable(&feature.name), &feature.value, &feature.meaning, truth);
        }
        let Some(repeat) = &function.repeat else { return };
        let group = |items: Vec<String>| if items.len() == 1 { joined(items) } else { format!("({})", joined(items)) };
        let names = group(repeat.state.iter().map(|(name, _)| variable(name)).collect());
        if repeat.state.iter().any(|(name, first)| *first != Expr::Var(name.clone())) {
            let first = group(repeat.state.iter().map(|(_, first)| self.number(first, &scope).1).collect());
            lines.push(format!(r"\text{{from }} {names} &= {first}"));
        }
        let step = group(repeat.step.iter().map(|next| self.number(next, &scope).1).collect());
        let driver = match &repeat.driver {
            Driver::While(condition) => format!(r"\text{{while }} {}", self.truth(condition, &scope).1),
            Driver::For(source) => format!(r"\text{{for each }} {}", self.source(source, &scope)),
        };
        lines.push(format!(r"\text{{after }} {names} &\gets {step} \quad {driver}"));
    }

    fn call(&self, name: &str, arguments: Vec<String>) -> Math {
        let name = if *name == *self.law.main.name { &self.law.target } else { name };
        if name.bytes().all(|b| b.is_ascii_alphanumeric()) {
            return apply(name, arguments);
        }
        atom(format!(r"\text{{{}}}({})", escaped(name), joined(arguments)))
    }

    fn listed(&mut self, items: Vec<String>) -> String {
        let known = self.lists.iter().position(|list| *list == items);
        let index = known.unwrap_or_else(|| {
            self.lists.push(items);
            self.lists.len() - 1
        });
        format!("T_{{{}}}", index + 1)
    }

    /// A term of a sequence that is defined below the formula, if its coefficients and first terms are written out.
    fn recurrence(&mut self, coefficients: &Expr, initial: &Expr, index: &Expr, scope: &Scope) -> Option<Math> {
        let items = |seq: &Expr| match seq {
            Expr::Table(values) => Some(values.iter().cloned().map(Expr::Int).collect()),
            Expr::List(items) => Some(items.clone()),
            _ => None,
        };
        let (coefficients, initial): (Vec<Expr>, Vec<Expr>) = (items(coefficients)?, items(initial)?);
        let index = self.number(index, scope).1;
        let first = joined(initial.iter().map(|term| self.number(term, scope).1));
        let factors: Vec<(bool, String)> = coefficients
            .iter()
            .map(|coefficient| match coefficient {
                Expr::Int(n) if n.abs() == Int::ONE => (n.is_negative(), String::new()),
                Expr::Int(n) => (n.is_negative(), n.abs().to_string()),
                other => (false, self.number(other, scope).at_least(Rank::Product)),
            })
            .collect();
        let name = format!(r"\mathrm{{U}}{}", r"'".repeat(self.recurrences.len()));
        let mut sum = String::new();
        for ((is_negative, factor), back) in factors.iter().zip(1..).filter(|(factor, _)| factor.1 != "0") {
            let sign = if *is_negative {
                " - "
            } else if sum.is_empty() {
                " "
            } else {
                " + "
            };
            sum += &format!(r"{sign}{factor}\,{name}_{{j - {back}}}");
        }
        let (sum, count) = (if sum.is_empty() { " 0" } else { &sum }, initial.len());
        let rule = format!(r"{name}_{{j}} &={sum} \quad \text{{for }} j \ge {count}");
        self.recurrences.push([rule, format!(r"({name}_{{j}})_{{0 \le j < {count}}} &= ({first})")]);
        Some(Math(Rank::Power, format!("{name}_{{{index}}}")))
    }

    fn source(&mut self, source: &Source, scope: &Scope) -> String {
        let mut seq = |e: &Expr| self.number(e, scope);
        match source {
            Source::Items(x, Expr::Binary(Binary::Range, from, to)) => {
                format!(r"{} \le {} < {}", seq(from).1, variable(x), seq(to).1)
            }
            Source::Items(x, items) => format!(r"{} \in {}", variable(x), seq(items).1),
            Source::Enumerate(i, x, items) => {
                format!("{} = {}[{}]", variable(x), seq(items).at_least(Rank::Atom), variable(i))
            }
            Source::Zip(x, y, left, right) => {
                format!(r"({}, {}) \in {}", variable(x), variable(y), apply("zip", [seq(left).1, seq(right).1]).1)
            }
            Source::Pairs(x, y, items) => {
                format!(r"{} \text{{ before }} {} \text{{ in }} {}", variable(x), variable(y), seq(items).1)
            }
        }
    }

    /// A condition: a number stands for its being other than 0.
    fn truth(&mut self, expr: &Expr, scope: &Scope) -> Math {
        let math = self.set(expr, scope);
        if scope.type_of(expr) == Type::Bool { math } else { Math(Rank::Relation, format!(r"{} \ne 0", math.1)) }
    }

    /// A value: a condition stands in Iverson's brackets.
    fn number(&mut self, expr: &Expr, scope: &Scope) -> Math {
        let math = self.set(expr, scope);
        if math.0 <= Rank::Relation { atom(format!(r"\left[{}\right]", math.1)) } else { math }
    }

    /// The rows of a `cases`, of which the first that applies holds.
    fn cases(&mut self, expr: &Expr, guard: Option<&Expr>, scope: &Scope) -> Vec<String> {
        let (mut rows, otherwise) = match (expr, guard) {
            (Expr::If(condition, then, otherwise), _) => {
                let both = guard.map(|outer| outer.clone().binary(Binary::And, (**condition).clone()));
                (self.cases(then, Some(both.as_ref().unwrap_or(condition)), scope), otherwise)
            }
            (Expr::Except { key, entries, otherwise }, None) => {
                let key = self.number(key, scope).1;
                (self.exceptions(&key, entries), otherwise)
            }
            _ => {
                let when = guard.map(|guard| format!(r"\text{{if }} {}", self.truth(guard, scope).1));
                return vec![format!(
                    "{} & {}",
                    self.number(expr, scope).1,
                    when.as_deref().unwrap_or(r"\text{otherwise}")
                )];
            }
        };
        let later = self.cases(otherwise, guard, scope).into_iter();
        rows.extend(later.map(|row| row.replacen(r"& \text{if }", r"& \text{else if }", 1)));
        rows
    }

    fn exceptions(&mut self, key: &str, entries: &[(Int, Int)]) -> Vec<String> {
        let mut by_value = std::collections::BTreeMap::<_, Vec<_>>::new();
        entries.iter().for_each(|(at, value)| by_value.entry(value).or_default().push(at));
        if by_value.len() > 8 || by_value.values().any(|keys| keys.len() > MOST_INLINE) {
            let list = self.listed(entries.iter().map(|(at, value)| format!(r"{at} \mapsto {value}")).collect());
            return vec![format!(r"{list}({key}) & \text{{where that is listed}}")];
        }
        let row = |(value, keys): (&Int, Vec<&Int>)| match keys[..] {
            [only] => format!(r"{value} & \text{{if }} {key} = {only}"),
            _ => format!(r"{value} & \text{{if }} {key} \in \{{{}\}}", joined(keys)),
        };
        by_value.into_iter().map(row).collect()
    }

    fn fold(&mut self, fold: Fold, seq: &Expr, scope: &Scope) -> Math {
        let symbol = match fold {
            Fold::Sum => r"\sum",
            Fold::Product => r"\prod",
            Fold::Xor => r"\bigoplus",
            Fold::BitOr => r"\operatorname*{OR}",
            Fold::Gcd => r"\gcd",
            Fold::Min => r"\min",
            Fold::Max => r"\max",
            Fold::Any => r"\bigvee",
            Fold::All => r"\bigwedge",
        };
        let Expr::Each { item, source, filter } = seq else {
            return atom(format!(r"{symbol}\left({}\right)", self.number(seq, scope).1));
        };
        let inner = scope.inside(source);
        let mut range = self.source(source, scope);
        if let Some(filter) = filter {
            range = format!(r"\substack{{{range} \\ {}}}", self.truth(filter, &inner).1);
        }
        Math(Rank::Loose, format!("{symbol}_{{{range}}} {}", self.number(item, &inner).at_least(Rank::Product)))
    }

    fn unary(&mut self, op: Unary, operand: &Expr, scope: &Scope) -> Math {
        let mut value = || self.number(operand, scope);
        let name = match op {
            Unary::Not => {
                return Math(Rank::Relation, format!(r"\lnot {}", self.truth(operand, scope).at_least(Rank::Atom)));
            }
            Unary::Neg => return Math(Rank::Sum, format!("-{}", value().at_least(Rank::Product))),
            Unary::Abs | Unary::Len => return atom(format!(r"\left\lvert {} \right\rvert", value().1)),
            Unary::Isqrt => return atom(format!(r"\left\lfloor \sqrt{{{}}} \right\rfloor", value().1)),
            Unary::IsPrime => return Math(Rank::Relation, format!(r"{} \text{{ is prime}}", value().1)),
            Unary::Factorial => return Math(Rank::Power, format!("{}!", value().at_least(Rank::Atom))),
            Unary::BitLength => "bitlength",
            Unary::BitCount => "popcount",
            Unary::PrimeFactors => "primefactors",
            Unary::Zeckendorf => "zeckendorf",
            Unary::Ord => "ord",
            Unary::Sorted => "sorted",
            Unary::Distinct => "distinct",
            Unary::Runs => "runs",
            Unary::PrefixSums => "prefixsums",
        };
        apply(name, [value().1])
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr, scope: &Scope) -> Math {
        let logical = matches!(op, Binary::And | Binary::Or);
        let [a, b] = [left, right].map(|e| if logical { self.truth(e, scope) } else { self.number(e, scope) });
        let chained = matches!(left, Expr::Binary(inner, ..) if *inner == op && op != Binary::Mod);
        let floor =
            |over: String, under: String| atom(format!(r"\left\lfloor \frac{{{over}}}{{{under}}} \right\rfloor"));
        // The rank of the whole, the symbol, and the least rank of each side.
        let (rank, symbol, sides) = match op {
            Binary::Add if right.as_i64().is_some_and(|n| n < 0) => {
                return Math(Rank::Sum, format!("{} - {}", a.at_least(Rank::Sum), &b.1[1..]));
            }
            Binary::Mul if left == right => return Math(Rank::Power, format!("{}^{{2}}", a.at_least(Rank::Atom))),
            Binary::Mul
                if let Expr::Binary(Binary::Mul, factor, other) = left
                    && **other == *right =>
            {
                return self.set(&((**factor).clone() * (right.clone() * right.clone())), scope);
            }
            Binary::Mul
                if left.as_i64().is_some_and(|n| n > 0) && b.0 >= Rank::Power && !b.1.starts_with(char::is_numeric) =>
            {
                return Math(Rank::Product, format!("{} {}", a.1, b.1));
            }
            Binary::Add => (Rank::Sum, "+", [Rank::Sum, Rank::Product]),
            Binary::Sub => (Rank::Sum, "-", [Rank::Sum, Rank::Product]),
            Binary::Concat => (Rank::Sum, r"\mathbin{\Vert}", [Rank::Sum, Rank::Product]),
            Binary::Mul => (Rank::Product, r"\cdot", [Rank::Product, Rank::Product]),
            Binary::Mod => (Rank::Loose, r"\bmod", [Rank::Power, Rank::Power]),
            Binary::BitAnd => (Rank::Loose, r"\mathbin{\&}", [Rank::Product, Rank::Product]),
            Binary::BitOr => (Rank::Loose, r"\mathbin{|}", [Rank::Product, Rank::Product]),
            Binary::BitXor => (Rank::Loose, r"\oplus", [Rank::Product, Rank::Product]),
            Binary::Eq => (Rank::Relation, "=", [Rank::Loose; 2]),
            Binary::Ne => (Rank::Relation, r"\ne", [Rank::Loose; 2]),
            Binary::Lt => (Rank::Relation, "<", [Rank::Loose; 2]),
            Binary::Le => (Rank::Relation, r"\le", [Rank::Loose; 2]),
            Binary::Gt => (Rank::Relation, ">", [Rank::Loose; 2]),
            Binary::Ge => (Rank::Relation, r"\ge", [Rank::Loose; 2]),
            Binary::In => (Rank::Relation, r"\in", [Rank::Loose; 2]),
            Binary::And => (Rank::And, r"\land", [Rank::And; 2]),
            Binary::Or => (Rank::Or, r"\lor", [Rank::Relation; 2]),
            Binary::Div | Binary::ExactDiv => return Math(Rank::Power, format!(r"\frac{{{}}}{{{}}}", a.1, b.1)),
            Binary::Binomial => return atom(format!(r"\binom{{{}}}{{{}}}", a.1, b.1)),
            Binary::Inverse => return apply("inverse", [a.1, b.1]),
            Binary::FloorDiv => return floor(a.1, b.1),
            Binary::Shr => return floor(a.1, format!("2^{{{}}}", b.1)),
            Binary::Shl if left.as_i64() == Some(1) => return Math(Rank::Power, format!("2^{{{}}}", b.1)),
            Binary::Shl => return Math(Rank::Product, format!(r"{} \cdot 2^{{{}}}", a.at_least(Rank::Product), b.1)),
            Binary::Pow => return Math(Rank::Power, format!("{}^{{{}}}", a.at_least(Rank::Atom), b.1)),
            Binary::Index => return atom(format!(r"{}{{\left[{}\right]}}", a.at_least(Rank::Atom), b.1)),
            Binary::Valuation => return atom(format!(r"\nu_{{{}}}({})", b.1, a.1)),
            Binary::Range => return atom(format!("[{}, {})", a.1, b.1)),
            Binary::Min => return apply("min", [a.1, b.1]),
            Binary::Max => return apply("max", [a.1, b.1]),
            Binary::Gcd => return apply("gcd", [a.1, b.1]),
            Binary::Digits => return apply("digits", [a.1, b.1]),
            Binary::Count => return apply("count", [a.1, b.1]),
            Binary::Find => return apply("firstindex", [a.1, b.1]),
        };
        let a = if chained { a.1 } else { a.at_least(sides[0]) };
        Math(rank, format!("{a} {symbol} {}", b.at_least(sides[1])))
    }

    fn set(&mut self, expr: &Expr, scope: &Scope) -> Math {
        match expr {
            Expr::Int(n) => Math(if n.is_negative() { Rank::Sum } else { Rank::Atom }, n.to_string()),
            Expr::Bool(b) => atom(format!(r"\text{{{b}}}")),
            Expr::Char(c) => atom(format!(r"\texttt{{{}}}", escaped(&c.to_string()))),
            Expr::Var(name) => atom(variable(name)),
            Expr::Table(values) if values.len() <= MOST_INLINE => atom(format!("({})", joined(values.iter()))),
            Expr::Table(values) => atom(self.listed(values.iter().map(Int::to_string).collect())),
            Expr::List(items) => atom(format!("({})", joined(items.iter().map(|item| self.number(item, scope).1)))),
            Expr::Unary(op, a) => self.unary(*op, a, scope),
            Expr::Binary(op, a, b) => self.binary(*op, a, b, scope),
            Expr::If(..) | Expr::Except { .. } => {
                let rows = self.cases(expr, None, scope).join(" \\\\\n    ");
                atom(format!("\\begin{{cases}}\n    {rows}\n  \\end{{cases}}"))
            }
            Expr::Slice { of, start, stop, step } => {
                let [start, stop] =
                    [start, stop].map(|end| end.as_ref().map_or(String::new(), |e| self.number(e, scope).1));
                let step = if *step == 1 { String::new() } else { format!("{{:}}{step}") };
                atom(format!("{}[{start}{{:}}{stop}{step}]", self.number(of, scope).at_least(Rank::Atom)))
            }
            Expr::Each { item, source, filter } => {
                let inner = scope.inside(source);
                let filter = filter.as_ref().map(|e| format!(r",\ {}", self.truth(e, &inner).1)).unwrap_or_default();
                atom(format!(r"\left({} : {}{filter}\right)", self.number(item, &inner).1, self.source(source, scope)))
            }
            Expr::Fold(fold, seq) => self.fold(*fold, seq, scope),
            Expr::Recurrence { coefficients, initial, index } => {
                self.recurrence(coefficients, initial, index, scope).unwrap_or_else(|| {
                    apply("linearrecurrence", [coefficients, initial, index].map(|e| self.number(e, scope).1))
                })
            }
            Expr::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.number(argument, scope).1).collect();
                self.call(name, arguments)
            }
        }
    }
}
