//! A law as C++ or Rust. The two differ in syntax alone, so one writer serves both.
//!
//! The writer follows the bounds of every value. Where they allow it, an operator is written plainly;
//! elsewhere it becomes a support function that floors, or that stops the program rather than wrap.

mod arithmetic;
mod bounds;
mod code;
mod counting;
mod expression;
mod fraction;
mod function;
mod input;
mod loops;
mod names;
mod recursion;
mod support;
mod writer;

use mexlab_model::law::{Expr, Function};
use mexlab_model::{Error, Result};

use super::plan::{DEEPEST_ON_STACK, Plan};
use bounds::{Facts, LARGEST_INPUT, LONGEST, Shape, Slot};
use writer::Writer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cpp,
    Rust,
}

impl Dialect {
    fn pick<T>(self, cpp: T, rust: T) -> T {
        if self == Dialect::Cpp { cpp } else { rust }
    }
}

/// A program whose values all stay below this is written with 64-bit integers.
const LARGEST_NARROW: i128 = 1 << 62;

pub fn program(plan: &Plan, dialect: Dialect, main: bool) -> Result<String> {
    let law = &plan.law;
    let mut facts = Facts::default();
    for (index, (_, kind)) in law.main.parameters.iter().enumerate() {
        facts.observe(&law.main.name, Slot::Parameter(index), &Shape::of(kind, LARGEST_INPUT, LONGEST));
    }
    loop {
        facts.changed = false;
        let mut writer = Writer::new(plan, dialect, &mut facts);
        let functions = writer.functions();
        if let Some(fault) = &writer.fault {
            let language = dialect.pick("C++", "Rust");
            return Err(Error::limit(format!("cannot write the law for {} in {language}: {fault}", law.target)));
        }
        if !writer.facts.changed {
            return Ok(assemble(&mut writer, &functions, main));
        }
    }
}

fn assemble(writer: &mut Writer, functions: &str, main: bool) -> String {
    let dialect = writer.dialect;
    let (main, constants) = (main.then(|| writer.main()), writer.constants());
    let support = support::needed_by(dialect, &format!("{functions}\n{}", main.as_deref().unwrap_or_default()));
    let checks = support.iter().any(|(_, text)| text.contains("128 bits"));
    let wide = checks || writer.peak > LARGEST_NARROW;

    let mut head = "// In the domain, it is exact for integers of up to 10^18 in size.".to_owned();
    if writer.may_outgrow {
        head += "\n// It stops with an error if a value on the way outgrows 128 bits.";
    }
    if support.iter().any(|(name, _)| *name == "factorial_mod") {
        head += "\n// It stops with an error if it needs a factorial beyond that of 50,000,000.";
    }
    head.extend(writer.plan.depth_note(DEEPEST_ON_STACK).map(|note| format!("\n// {note}")));
    head += match (dialect, wide) {
        (Dialect::Cpp, false) => "\nusing Int = long long;",
        (Dialect::Cpp, true) => "\nusing Int = __int128_t;",
        (Dialect::Rust, false) => "\npub type Int = i64;",
        (Dialect::Rust, true) => "\npub type Int = i128;",
    };
    if dialect == Dialect::Cpp && support.iter().any(|(_, text)| text.contains("LARGEST")) {
        head += "\nconst Int LARGEST = Int(~__uint128_t(0) >> 1);";
    }

    // The law comes as early as the language allows, and what only the input loop needs comes after it.
    let for_law = support::needed_by(dialect, functions);
    let texts =
        |of_law: bool| support.iter().filter(|section| for_law.contains(section) == of_law).map(|s| s.1).collect();
    let (for_law, for_main): (Vec<&str>, Vec<&str>) = (texts(true), texts(false));
    let mut parts = vec![&*head];
    parts.extend(constants.iter().map(String::as_str));
    parts.extend(dialect.pick([&for_law[..], &[functions]], [&[functions], &for_law[..]]).concat());
    parts.extend(for_main);
    if dialect == Dialect::Cpp {
        parts.insert(0, "namespace mexlab {");
        parts.extend(["}  // namespace mexlab", "using mexlab::law;"]);
    }
    parts.extend(main.as_deref());
    let source = parts.join("\n\n") + "\n";
    let includes = dialect.pick(support::includes(&source), String::new());
    if includes.is_empty() { source } else { format!("{includes}\n{source}") }
}

fn any_expression(function: &Function, mut test: impl FnMut(&Expr) -> bool) -> bool {
    function.expressions().into_iter().any(|expr| expr.any(&mut test))
}
