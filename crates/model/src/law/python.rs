//! A law as self-contained Python.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::printed::{Binds, Printed, atom, infix, joined, printed};
use super::{Binary, Driver, Expr, Fold, Function, Law, Reduced, Scope, Source, Type, Unary};
use crate::Value;

/// Definitions that a law may need, each after those that it uses.
const SUPPORT: &str = include_str!("support.py");

const IMPORTS: [(&str, &[&str]); 6] = [
    ("fractions", &["Fraction"]),
    ("functools", &["lru_cache", "reduce"]),
    ("itertools", &["accumulate", "combinations", "groupby"]),
    ("math", &["comb", "factorial", "gcd", "isqrt", "prod"]),
    ("operator", &["or_", "xor"]),
    ("sys", &["getrecursionlimit", "setrecursionlimit"]),
];

/// Keywords, and the built-ins that printed code calls.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    abs all any bin enumerate len list max min ord pow range set sorted sum zip";

/// How deep the calls of a recurrence may go, which the usual stack of 8 MB allows.
const DEEPEST: usize = 10_000;

/// A literal longer than this gets a name and lines of its own.
const LONGEST_INLINE: usize = 60;

impl Law {
    /// Source that defines `law`, and needs only the standard library.
    pub fn python(&self) -> String {
        let law = self.lowered();
        let mut printer = Printer { law: &law, needs: BTreeSet::new(), constants: Vec::new() };
        let functions: Vec<String> = law.functions().map(|function| printer.function(function)).collect();
        let mut support = Vec::new();
        // A recurrence in several variables goes as deep as their sum.
        let is_deep = law.functions().any(|function| function.parameters.len() > 1 && function.branches());
        let limit = is_deep.then(|| {
            let [set, get] = ["setrecursionlimit", "getrecursionlimit"].map(|name| printer.need(name));
            format!("{set}(max({get}(), {DEEPEST}))\n")
        });
        for (name, source) in support_functions().rev() {
            if printer.needs.contains(name) {
                printer.needs.extend(library_names().filter(|other| source.contains(&format!("{other}("))));
                support.insert(0, format!("{}\n", source.trim_end()));
            }
        }
        let imports = IMPORTS.iter().filter_map(|(module, names)| {
            let used = joined(names.iter().filter(|name| printer.needs.contains(*name)));
            (!used.is_empty()).then(|| format!("from {module} import {used}\n"))
        });
        let constants = printer.constants.iter().map(|(name, literal)| format!("{name} = {}\n", wrapped(literal)));
        let blocks = [imports.collect(), constants.collect()].into_iter().chain(limit).chain(support).chain(functions);
        blocks.filter(|block: &String| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

fn support_functions() -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    let blocks: Vec<&str> = SUPPORT.split("\n\n\n").collect();
    blocks.into_iter().filter_map(|source| Some((source.split_once("def ")?.1.split_once('(')?.0, source)))
}

fn library_names() -> impl Iterator<Item = &'static str> {
    IMPORTS.iter().flat_map(|(_, names)| names.iter().copied()).chain(support_functions().map(|(name, _)| name))
}

/// Breaks a bracketed literal into lines.
fn wrapped(literal: &str) -> String {
    let (open, close) = (&literal[..1], &literal[literal.len() - 1..]);
    let mut lines = vec![String::new()];
    for item in literal[1..literal.len() - 1].trim_end_matches(',').split(", ") {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < 92 => write!(line, " {item},").unwrap_or(()),
            _ => lines.push(format!(" {item},")),
        }
    }
    format!("{open}\n   {}\n{close}", lines.join("\n   ").trim_start_matches("\n   "))
}

struct Printer<'a> {
    law: &'a Law,
    needs: BTreeSet<&'static str>,
    /// Names and literals.
    constants: Vec<(String, String)>,
}

impl Printer<'_> {
    fn function_name(name: &str) -> String {
        let taken = RESERVED.split(' ').chain(library_names()).any(|word| word == name);
        if taken { format!("{name}_") } else { name.to_owned() }
    }

    fn variable(&self, name: &str) -> String {
        let hides = self.law.function(name).is_some() || name.starts_with("TABLE") || name.starts_with("EXCEPTIONS");
        if hides { format!("{name}_value") } else { Self::function_name(name) }
    }

    fn function(&mut self, function: &Function) -> String {
        let scope = Scope::of(self.law, function);
        let mut lines = Vec::new();
        if !function.meaning.is_empty() {
            lines.push(format!("# {}", function.meaning.replace(['\n', '\r'], " ")));
        }
        for feature in &function.features {
            if !feature.meaning.is_empty() {
                lines.push(format!("# {}", feature.meaning.replace(['\n', '\r'], " ")));
            }
            lines.push(format!("{} = {}", self.variable(&feature.name), self.print(&feature.value, &scope).text));
        }
        if let Some(repeat) = &function.repeat {
            let fresh = repeat.state.iter().filter(|(name, first)| *first != Expr::Var(name.clone()));
            if fresh.clone().next().is_some() {
                let names = joined(fresh.clone().map(|(name, _)| self.variable(name)));
                lines.push(format!("{names} = {}", self.list(fresh.map(|(_, first)| first), &scope)));
            }
            lines.push(match &repeat.driver {
                Driver::While(condition) => format!("while {}:", self.print(condition, &scope).text),
                Driver::For(source) => format!("{}:", self.source(source, &scope)),
            });
            let names = joined(repeat.state.iter().map(|(name, _)| self.variable(name)));
            lines.push(format!("    {names} = {}", self.list(&repeat.step, &scope)));
        }
        self.returns(&function.body, &scope, &mut lines);
        // Within a law a text is a list of characters, but its caller expects a string.
        if std::ptr::eq(function, &self.law.main) && function.returns == Type::Seq(Type::Char.into()) {
            for line in &mut lines {
                if let Some((indent, value)) = line.split_once("return ").filter(|(indent, _)| indent.trim().is_empty())
                {
                    *line = format!("{indent}return \"\".join({value})");
                }
            }
        }
        let hashable = function.parameters.iter().all(|(_, kind)| !matches!(kind, Type::Seq(_)));
        let decorator = if function.branches() && hashable {
            format!("@{}(None)\n", self.need("lru_cache"))
        } else {
            String::new()
        };
        let parameters = joined(function.parameters.iter().map(|(name, _)| self.variable(name)));
        format!("{decorator}def {}({parameters}):\n    {}\n", Self::function_name(&function.name), lines.join("\n    "))
    }

    /// Statements that return the expression, one for each case.
    fn returns(&mut self, expr: &Expr, scope: &Scope, lines: &mut Vec<String>) {
        match expr {
            Expr::If(condition, then, otherwise) => {
                lines.push(format!("if {}:", self.print(condition, scope).text));
                let mut inner = Vec::new();
                self.returns(then, scope, &mut inner);
                lines.extend(inner.iter().map(|line| format!("    {line}")));
                self.returns(otherwise, scope, lines);
            }
            Expr::Except { key, otherwise, .. } => {
                let (listed, key) = (self.exceptions(expr, scope), self.print(key, scope).above(Binds::Compare));
                lines.extend([format!("if {key} in {listed}:"), format!("    return {listed}[{key}]")]);
                self.returns(otherwise, scope, lines);
            }
            _ => lines.push(format!("return {}", self.print(expr, scope).text)),
        }
    }

    fn need(&mut self, name: &'static str) -> &'static str {
        self.needs.insert(name);
        name
    }

    fn constant(&mut self, stem: &str, literal: String) -> String {
        if let Some((name, _)) = self.constants.iter().find(|(_, known)| *known == literal) {
            return name.clone();
        }
        let earlier = self.constants.iter().filter(|(name, _)| name.starts_with(stem)).count();
        let name = if earlier == 0 { stem.to_owned() } else { format!("{stem}_{}", earlier + 1) };
        self.constants.push((name.clone(), literal));
        name
    }

    /// The name of the dictionary that holds the entries of an `Except`.
    fn exceptions(&mut self, expr: &Expr, scope: &Scope) -> String {
        let Expr::Except { entries, .. } = expr else { return "{}".into() };
        let boolean = scope.type_of(expr) == Type::Bool;
        let pairs = entries.iter().map(|(key, value)| {
            format!("{key}: {}", if boolean { Value::Bool(!value.is_zero()) } else { value.clone().into() })
        });
        if entries.is_empty() { "{}".into() } else { self.constant("EXCEPTIONS", format!("{{{}}}", joined(pairs))) }
    }

    fn list<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>, scope: &Scope) -> String {
        joined(items.into_iter().map(|item| self.print(item, scope).text))
    }

    fn source(&mut self, source: &Source, scope: &Scope) -> String {
        let sequences = joined(source.sequences().into_iter().map(|seq| self.print(seq, scope).above(Binds::If)));
        let over = match source {
            Source::Items(..) => sequences,
            Source::Enumerate(..) => format!("enumerate({sequences})"),
            Source::Zip(..) => format!("zip({sequences})"),
            Source::Pairs(..) => format!("{}({sequences}, 2)", self.need("combinations")),
        };
        format!("for {} in {over}", joined(source.names().into_iter().map(|name| self.variable(name))))
    }

    /// A sequence as the only argument of a call, where a comprehension needs no brackets.
    fn stream(&mut self, seq: &Expr, scope: &Scope) -> String {
        let Expr::Each { item, source, filter } = seq else { return self.print(seq, scope).text };
        let inner = scope.inside(source);
        let filter = filter.as_ref().map(|e| format!(" if {}", self.print(e, &inner).above(Binds::If)));
        format!("{} {}{}", self.print(item, &inner).text, self.source(source, scope), filter.unwrap_or_default())
    }

    fn fold(&mut self, fold: Fold, seq: &Expr, scope: &Scope) -> Printed {
        let stream = self.stream(seq, scope);
        let argument = if matches!(seq, Expr::Each { .. }) { format!("({stream})") } else { stream.clone() };
        let mut reduced = |op| format!("{}({}, {argument}, 0)", self.need("reduce"), self.need(op));
        atom(match fold {
            Fold::Xor => reduced("xor"),
            Fold::BitOr => reduced("or_"),
            Fold::Gcd => reduced("gcd"),
            Fold::Sum => format!("sum({stream})"),
            Fold::Product => format!("{}({stream})", self.need("prod")),
            Fold::Min => format!("min({argument}, default=0)"),
            Fold::Max => format!("max({argument}, default=0)"),
            Fold::Any => format!("any({stream})"),
            Fold::All => format!("all({stream})"),
        })
    }

    fn unary(&mut self, op: Unary, operand: &Expr, scope: &Scope) -> Printed {
        let compares_rows = op != Unary::Len && matches!(scope.type_of(operand).item(), Type::Seq(_));
        let a = if compares_rows { self.comparable(operand, scope) } else { self.print(operand, scope) };
        let name = match op {
            Unary::Distinct if compares_rows => {
                return atom(format!("[row for row, _ in {}(sorted({}))]", self.need("groupby"), a.text));
            }
            Unary::Neg => return printed(Binds::Sign, format!("-{}", a.above(Binds::Sign))),
            Unary::Not => return printed(Binds::Not, format!("not {}", a.above(Binds::Compare))),
            Unary::BitLength if operand.as_i64().is_some() => return atom(format!("({}).bit_length()", a.text)),
            Unary::BitLength => return atom(format!("{}.bit_length()", a.at_least(Binds::Atom))),
            Unary::BitCount => return atom(format!("bin({}).count('1')", a.text)),
            Unary::Distinct => return atom(format!("sorted(set({}))", a.text)),
            Unary::PrefixSums => return atom(format!("list({}({}))", self.need("accumulate"), a.text)),
            Unary::Abs => "abs",
            Unary::Ord => "ord",
            Unary::Len => "len",
            Unary::Sorted => "sorted",
            Unary::Factorial => self.need("factorial"),
            Unary::Isqrt => self.need("isqrt"),
            Unary::IsPrime => self.need("is_prime"),
            Unary::PrimeFactors => self.need("prime_factors"),
            Unary::Zeckendorf => self.need("zeckendorf"),
            Unary::Runs => self.need("runs"),
        };
        atom(format!("{name}({})", a.text))
    }

    /// Python tells a list from a tuple, a string or a range with the same items, and a law does not.
    fn comparable(&mut self, expr: &Expr, scope: &Scope) -> Printed {
        let (plain, kind) = (self.print(expr, scope), scope.type_of(expr));
        match kind {
            Type::Seq(item) if matches!(*item, Type::Seq(_)) => {
                let is_seq = |kind: &Type| matches!(kind, Type::Seq(_));
                let depth = 1 + std::iter::successors(Some(*item), |kind| Some(kind.item())).take_while(is_seq).count();
                atom(format!("{}({}, {depth})", self.need("as_lists"), plain.text))
            }
            Type::Seq(_) if !is_list(expr) => atom(format!("list({})", plain.text)),
            _ => plain,
        }
    }

    fn operands(&mut self, op: Binary, left: &Expr, right: &Expr, scope: &Scope) -> [Printed; 2] {
        let is_seq = |e: &Expr| matches!(scope.type_of(e), Type::Seq(_));
        let alike = matches!((sliced(left), sliced(right)), (Expr::Var(a), Expr::Var(b)) if a == b);
        let mixed = match op {
            Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge => !alike,
            Binary::In | Binary::Count | Binary::Find => is_seq(left) && is_seq(right),
            _ => op == Binary::Concat,
        };
        [left, right].map(|e| match op {
            Binary::And | Binary::Or if scope.type_of(e) != Type::Bool => {
                self.print(&e.clone().binary(Binary::Ne, 0), scope)
            }
            _ if mixed => self.comparable(e, scope),
            _ => self.print(e, scope),
        })
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr, scope: &Scope) -> Printed {
        let [mut a, b] = self.operands(op, left, right, scope);
        if matches!((op, left), (Binary::BitXor, Expr::Binary(Binary::BitXor, ..))) {
            a.binds = Binds::Atom;
        }
        let call = |name: &str, a: Printed, b: Printed| atom(format!("{name}({}, {})", a.text, b.text));
        let (binds, symbol) = match op {
            Binary::Add | Binary::Concat => (Binds::Sum, "+"),
            Binary::Sub => (Binds::Sum, "-"),
            Binary::Mul => (Binds::Product, "*"),
            Binary::Div => return call(self.need("Fraction"), a, b),
            Binary::Inverse => return call(self.need("inverse"), a, b),
            Binary::Binomial => return call(self.need("binomial"), a, b),
            Binary::FloorDiv | Binary::ExactDiv => (Binds::Product, "//"),
            Binary::Mod => (Binds::Product, "%"),
            Binary::Shl => (Binds::Bits, "<<"),
            Binary::Shr => (Binds::Bits, ">>"),
            Binary::BitAnd => (Binds::Bits, "&"),
            Binary::BitOr => (Binds::Bits, "|"),
            Binary::BitXor => (Binds::Bits, "^"),
            Binary::Eq => (Binds::Compare, "=="),
            Binary::Ne => (Binds::Compare, "!="),
            Binary::Lt => (Binds::Compare, "<"),
            Binary::Le => (Binds::Compare, "<="),
            Binary::Gt => (Binds::Compare, ">"),
            Binary::Ge => (Binds::Compare, ">="),
            Binary::In => (Binds::Compare, "in"),
            Binary::And => (Binds::And, "and"),
            Binary::Or => (Binds::Or, "or"),
            Binary::Pow => {
                return printed(Binds::Power, format!("{} ** {}", a.above(Binds::Power), b.above(Binds::Power)));
            }
            Binary::Index => return atom(format!("{}[{}]", a.at_least(Binds::Atom), b.text)),
            Binary::Count => return atom(format!("{}.count({})", a.at_least(Binds::Atom), b.text)),
            Binary::Min => return call("min", a, b),
            Binary::Max => return call("max", a, b),
            Binary::Range => return call("range", a, b),
            Binary::Gcd => return call(self.need("gcd"), a, b),
            Binary::Valuation => return call(self.need("valuation"), a, b),
            Binary::Digits => return call(self.need("digits"), a, b),
            Binary::Find => return call(self.need("first_index"), a, b),
        };
        infix(binds, a, symbol, b)
    }

    fn reduced(&mut self, operation: &Reduced, modulus: i64, scope: &Scope) -> Printed {
        let (name, arguments) = match *operation {
            Reduced::Power { base, exponent } => ("pow", vec![base, exponent]),
            Reduced::Factorial(n) => ("factorial_mod", vec![n]),
            Reduced::Binomial(n, k) => ("binomial_mod", vec![n, k]),
            Reduced::Recurrence { coefficients, initial, index } => {
                ("linear_recurrence", vec![coefficients, initial, index])
            }
        };
        atom(format!("{}({}, {modulus})", self.need(name), self.list(arguments, scope)))
    }

    fn print(&mut self, expr: &Expr, scope: &Scope) -> Printed {
        if let Some((operation, modulus)) = expr.as_reduced()
            && scope.type_of(expr) == Type::Int
        {
            return self.reduced(&operation, modulus, scope);
        }
        match expr {
            Expr::Int(n) => printed(if n.is_negative() { Binds::Sign } else { Binds::Atom }, n.to_string()),
            Expr::Bool(b) => atom(Value::Bool(*b).to_string()),
            Expr::Char(c) => atom(Value::from(c.to_string().as_str()).to_string()),
            Expr::Var(name) => atom(self.variable(name)),
            Expr::Table(values) => {
                let literal = values.iter().cloned().map(Value::Int).collect::<Value>().to_string();
                atom(if literal.len() > LONGEST_INLINE { self.constant("TABLE", literal) } else { literal })
            }
            Expr::List(items) => atom(format!("[{}]", self.list(items, scope))),
            Expr::Unary(op, a) => self.unary(*op, a, scope),
            Expr::Binary(op, a, b) => self.binary(*op, a, b, scope),
            Expr::If(condition, then, otherwise) => {
                let [then, condition] = [then, condition].map(|e| self.print(e, scope).above(Binds::If));
                printed(Binds::If, format!("{then} if {condition} else {}", self.print(otherwise, scope).text))
            }
            Expr::Except { key, otherwise, .. } => {
                let (listed, key) = (self.exceptions(expr, scope), self.print(key, scope).above(Binds::Compare));
                printed(
                    Binds::If,
                    format!("{listed}[{key}] if {key} in {listed} else {}", self.print(otherwise, scope).text),
                )
            }
            Expr::Slice { of, start, stop, step } => {
                let [start, stop] = [start, stop]
                    .map(|end| end.as_ref().map_or(String::new(), |e| self.print(e, scope).above(Binds::If)));
                let step = if *step == 1 { String::new() } else { format!(":{step}") };
                atom(format!("{}[{start}:{stop}{step}]", self.print(of, scope).at_least(Binds::Atom)))
            }
            Expr::Each { .. } => atom(format!("[{}]", self.stream(expr, scope))),
            Expr::Fold(fold, seq) => self.fold(*fold, seq, scope),
            Expr::Recurrence { .. } => {
                atom(format!("{}({})", self.need("linear_recurrence"), self.list(expr.children(), scope)))
            }
            Expr::Call(name, arguments) => {
                atom(format!("{}({})", Self::function_name(name), self.list(arguments, scope)))
            }
        }
    }
}

/// What is left when the slices around an expression are taken off.
fn sliced(expr: &Expr) -> &Expr {
    if let Expr::Slice { of, .. } = expr { sliced(of) } else { expr }
}

/// Whether the printed sequence is surely a Python list.
fn is_list(expr: &Expr) -> bool {
    matches!(
        sliced(expr),
        Expr::List(_) | Expr::Each { .. } | Expr::Unary(..) | Expr::Binary(Binary::Digits | Binary::Concat, ..)
    )
}
