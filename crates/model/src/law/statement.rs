//! A whole law as an editorial would state it: the named features, then the cases.

use std::collections::BTreeSet;

use super::notation::{Notation, abbreviated, negated};
use super::printed::{Binds, joined};
use super::recurrence::Spelt;
use super::signs::Signed;
use super::{Binary, Driver, Expr, Function, LAW, Law, Type, Unary};

/// Values are set in a column when none is longer than this.
const WIDEST_ALIGNED: usize = 44;

/// What a function gives, and when. An empty condition means "otherwise".
struct Case {
    value: String,
    condition: String,
}

impl Law {
    /// Several lines, with no final line break.
    pub fn text(&self) -> String {
        let (head, cases) = self.cases(&self.main);
        let mut lines = self.definitions();
        let series = |helper: &Function| Some((Spelt::of(helper)?.generating_function()?, self.signature(helper)));
        for (quotient, term) in self.helpers.iter().filter(|helper| helper.meaning.is_empty()).filter_map(series) {
            lines.push(format!("{term} is the coefficient of {quotient}"));
        }
        if !lines.is_empty() {
            lines.push(String::new());
        }
        if let [only] = &cases[..] {
            lines.push(format!("{head}{}", only.value));
        } else {
            let widths = cases.iter().map(|case| case.value.chars().count());
            let width = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
            let margin = " ".repeat(head.chars().count());
            for (i, case) in cases.iter().enumerate() {
                let start = if i == 0 { &head } else { &margin };
                lines.push(format!("{start}{:width$}   {}", case.value, case.condition));
            }
        }
        lines.extend(self.modulus.iter().map(|modulus| format!("modulo {modulus}")));
        lines.join("\n")
    }

    /// The same on one line.
    pub fn summary(&self) -> String {
        let definitions = self.definitions();
        let modulo = self.modulus.as_ref().map_or(String::new(), |modulus| format!(", modulo {modulus}"));
        let statement = self.one_line(&self.main) + &modulo;
        if definitions.is_empty() { statement } else { format!("{statement}, where {}", definitions.join("; ")) }
    }

    fn notation(&self) -> Notation<'_> {
        Notation { target: &self.target, signed: Signed::of(self) }
    }

    fn one_line(&self, function: &Function) -> String {
        let (head, cases) = self.cases(function);
        let cases: Vec<_> =
            cases.iter().map(|case| format!("{} {}", case.value, case.condition).trim_end().to_owned()).collect();
        format!("{head}{}", cases.join("; "))
    }

    /// The features and the loop of one function.
    fn steps(&self, function: &Function) -> Vec<String> {
        let notation = self.notation();
        let mut lines = Vec::new();
        for feature in &function.features {
            let meaning =
                if feature.meaning.is_empty() { notation.text(&feature.value) } else { feature.meaning.clone() };
            lines.push(format!("{} = {meaning}", feature.name));
        }
        if let Some(repeat) = &function.repeat {
            let fresh = repeat.state.iter().filter(|(name, first)| *first != Expr::Var(name.clone()));
            let start = joined(fresh.map(|(name, first)| format!("{name} = {}", notation.text(first))));
            let start = if start.is_empty() { start } else { format!("start with {start} and, ") };
            let driver = match &repeat.driver {
                Driver::While(condition) => format!("while {}", notation.text(condition)),
                Driver::For(source) => format!("for each {}", notation.source(source)),
            };
            let names = joined(repeat.state.iter().map(|(name, _)| name));
            lines.push(format!(
                "{start}{driver}, replace {names} by {}",
                joined(repeat.step.iter().map(|e| notation.text(e)))
            ));
        }
        lines
    }

    /// A line for each name that the statement uses.
    fn definitions(&self) -> Vec<String> {
        let mut lines = self.steps(&self.main);
        let shown = |lines: &[String], words: &str| {
            let body = self.one_line(&self.main);
            lines.iter().chain([&body]).any(|line| line.contains(words))
        };
        let mut open: Vec<&Function> = self.helpers.iter().collect();
        while let Some(next) = open.iter().position(|helper| shown(&lines, &format!("{}(", helper.name))) {
            let helper = open.remove(next);
            let steps = self.steps(helper);
            lines.push(match (helper.meaning.is_empty(), steps.is_empty()) {
                (false, _) => format!("{} = {}", self.signature(helper), helper.meaning),
                (true, true) => self.one_line(helper),
                (true, false) => format!("{} ({})", self.one_line(helper), steps.join("; ")),
            });
        }
        let mut glossary = BTreeSet::new();
        for expr in self.functions().flat_map(Function::expressions) {
            expr.any(&mut |e| {
                if let Expr::Binary(Binary::Valuation, _, base) = e {
                    glossary.insert((format!("v{base}("), format!("v{base}(x) = how many times {base} divides x")));
                }
                false
            });
        }
        let binomial = "C(n, k) = n choose k, which is 0 unless 0 <= k <= n";
        let recurrence = "linear_recurrence(c, a, i) = term i, from 0, of the sequence that starts with a \
            and goes on by a(i) = c[0] * a(i - 1) + c[1] * a(i - 2) + ...";
        let uses = |test: fn(&Expr) -> bool| {
            let plain = self.functions().filter(|function| function.meaning.is_empty());
            plain.flat_map(Function::expressions).any(|e| e.any(&mut |e| test(e)))
        };
        if uses(|e| matches!(e, Expr::Binary(Binary::Binomial, ..))) {
            glossary.insert(("C(".into(), binomial.into()));
        }
        glossary.insert(("linear_recurrence(".into(), recurrence.into()));
        let zeckendorf = "zeckendorf(x) = the Fibonacci numbers that sum to x, no two adjacent, smallest first";
        glossary.insert(("zeckendorf(".into(), zeckendorf.into()));
        glossary.insert(("digits(".into(), "digits(x, b) = the digits of x in base b, lowest first".into()));
        glossary.insert(("* phi)".into(), "phi = (1 + sqrt(5)) / 2".into()));
        let used: Vec<_> =
            glossary.into_iter().filter(|(words, _)| shown(&lines, words)).map(|(_, line)| line).collect();
        lines.extend(used);
        lines
    }

    fn signature(&self, function: &Function) -> String {
        let name = if std::ptr::eq(function, &self.main) { &self.target } else { &*function.name };
        format!("{name}({})", joined(function.parameters.iter().map(|(name, _)| name)))
    }

    /// What stands before the cases, and the cases.
    fn cases(&self, function: &Function) -> (String, Vec<Case>) {
        let plain = std::ptr::eq(function, &self.main) && !self.calls_itself();
        let verdicts = match &*self.target {
            _ if !plain || function.returns != Type::Bool => None,
            "win" => Some(["lose".to_owned(), "win".to_owned()]),
            other => Some([format!("not {other}"), other.to_owned()]),
        };
        let head = match (&verdicts, plain) {
            (Some(_), _) => String::new(),
            (None, true) => format!("{} = ", self.target),
            (None, false) => format!("{} = ", self.signature(function)),
        };
        let mut cases = Vec::new();
        if let Some(recurrence) = Spelt::of(function).filter(|_| !std::ptr::eq(function, &self.main)) {
            let (initial, rule) = recurrence.rule(&function.name);
            let value = format!("{}, starting {initial}", self.notation().text(&rule));
            cases.push(Case { value, condition: String::new() });
            return (head, cases);
        }
        self.add_cases(&function.body, None, verdicts.as_ref(), &mut cases);
        // "lose iff a if b" is hard to read, so there the condition goes first.
        if cases.len() > 1 && cases.iter().any(|case| verdicts.is_some() && case.value.contains(" iff ")) {
            for case in &mut cases {
                (case.value, case.condition) = (format!("{}:", case.condition), std::mem::take(&mut case.value));
            }
        }
        (head, cases)
    }

    fn calls_itself(&self) -> bool {
        self.functions().any(|function| function.calls(LAW))
    }

    /// The first case that applies is the one that holds.
    fn add_cases(&self, expr: &Expr, guard: Option<&Expr>, verdicts: Option<&[String; 2]>, cases: &mut Vec<Case>) {
        let notation = self.notation();
        let within = |condition: Expr| {
            guard.cloned().into_iter().fold(condition, |inner, outer| outer.binary(Binary::And, inner))
        };
        let when = |condition: Option<&Expr>| {
            condition.map_or("otherwise".into(), |e| format!("if {}", notation.above(e, Binds::If)))
        };
        match expr {
            Expr::If(condition, then, otherwise) => {
                self.add_cases(then, Some(&within((**condition).clone())), verdicts, cases);
                self.add_cases(otherwise, guard, verdicts, cases);
            }
            Expr::Except { key, entries, otherwise } => {
                let values: BTreeSet<_> = entries.iter().map(|(_, value)| value).collect();
                if values.len() > 8 && guard.is_none() {
                    let value = abbreviated(entries.iter().map(|(_, value)| value));
                    let keys = abbreviated(entries.iter().map(|(key, _)| key));
                    cases.push(Case {
                        value,
                        condition: format!("at {} = {keys}", notation.above(key, Binds::Compare)),
                    });
                } else {
                    for value in values {
                        let keys: Vec<_> =
                            entries.iter().filter(|entry| entry.1 == *value).map(|entry| entry.0.clone()).collect();
                        let listed = match &keys[..] {
                            [only] => (**key).clone().binary(Binary::Eq, only.clone()),
                            _ => (**key).clone().binary(Binary::In, Expr::table(keys)),
                        };
                        self.add_cases(&value.clone().into(), Some(&within(listed)), verdicts, cases);
                    }
                }
                self.add_cases(otherwise, guard, verdicts, cases);
            }
            _ => {
                let value = verdicts.map_or_else(|| notation.text(expr), |verdicts| self.verdict(expr, verdicts));
                let condition = if guard.is_none() && cases.is_empty() { String::new() } else { when(guard) };
                cases.push(Case { value, condition });
            }
        }
    }

    /// "lose iff ..." or "win iff ...", whichever needs fewer denials.
    fn verdict(&self, expr: &Expr, [no, yes]: &[String; 2]) -> String {
        fn denials(expr: &Expr) -> usize {
            let here = matches!(expr, Expr::Unary(Unary::Not, _) | Expr::Binary(Binary::Ne, ..));
            usize::from(here) + expr.children().into_iter().map(denials).sum::<usize>()
        }
        let opposite = negated(expr);
        match expr {
            Expr::Bool(false) => no.clone(),
            Expr::Int(n) if n.is_zero() => no.clone(),
            Expr::Bool(true) | Expr::Int(_) => yes.clone(),
            _ if denials(&opposite) < denials(expr) => format!("{no} iff {}", self.notation().text(&opposite)),
            _ => format!("{yes} iff {}", self.notation().text(expr)),
        }
    }
}
