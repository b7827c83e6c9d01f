//! The law's own Python, with what a plan adds to it, and a loop that feeds it.

use std::fmt::Write;

use mexlab_model::law::{LAW, Type};

use super::plan::{DEEPEST_REMEMBERED, Plan, REQUIRED, Recursion};
use super::{comment, holds_string, input_format, quoted};
use crate::text::joined;

/// Definitions that a plan may call, two blank lines apart.
const SUPPORT: &str = include_str!("support.py");

/// The source of `law` and of all that it needs.
fn definitions(plan: &Plan) -> String {
    let mut body = String::new();
    let printed = plan.law.python();
    let mut lines = printed.lines().peekable();
    let check = format!("    {REQUIRED} = ");
    let mut complaints = plan.law.main.features.iter().filter(|feature| *feature.name == *REQUIRED);
    while let Some(line) = lines.next() {
        let defined = line.strip_prefix("def ").and_then(|rest| rest.split_once('(')).map(|(name, _)| name);
        let is_replaced = |next: &&str| match recursion(plan, next.strip_prefix("def ").unwrap_or_default()) {
            Some(_) => line.starts_with('@'),
            None => next.starts_with(&check) && line.starts_with("    #"),
        };
        if lines.peek().is_some_and(is_replaced) {
            continue;
        }
        if let Some(test) = line.strip_prefix(&check) {
            let complaint = complaints.next().map_or("", |feature| &feature.meaning);
            writeln!(body, "    if not ({test}):\n        raise ValueError({})", quoted(complaint)).ok();
            continue;
        }
        body += &match defined.and_then(|name| recursion(plan, name)) {
            Some((Recursion::Tabulated, _)) => "@_tabulated()\n".into(),
            Some((Recursion::Remembered { keys, is_lasting }, _)) => {
                format!("@_remembered([{}], {})\n", joined(keys), if *is_lasting { "None" } else { "_forgetful" })
            }
            Some((Recursion::Plain, arity)) => format!("@_remembered([{}], _forgetful)\n", joined(0..arity)),
            None => String::new(),
        };
        writeln!(body, "{line}").ok();
        if defined == Some(LAW) && body.contains("_forgetful)") {
            body += "    for _known in _forgetful:\n        _known.clear()\n";
        }
    }

    let mut head = String::new();
    if body.contains("_count_below(") || body.contains("_count_up_to(") {
        head += "from bisect import bisect_left as _count_below, bisect_right as _count_up_to\n";
    }
    let (imports, body) = body.split_at(if body.starts_with("from ") { body.find("\n\n").unwrap_or(0) } else { 0 });
    head += imports;
    let mut data = if body.contains("_forgetful)") { "_forgetful = []\n".to_owned() } else { String::new() };
    if !plan.packed.is_empty() {
        let lines: String = plan.packed.iter().map(|line| format!("    {line:?},\n")).collect();
        write!(data, "_PACKED = [\n{lines}]").ok();
    }
    let is_needed = |source: &&str| {
        let name = source.strip_prefix("def ").and_then(|rest| rest.split_once('('));
        name.is_some_and(|(name, _)| body.contains(&format!("{name}(")))
    };
    let note = plan.depth_note(DEEPEST_REMEMBERED).map(|note| format!("# {note}\n")).unwrap_or_default();
    let blocks = [&*head, &data].into_iter().chain(SUPPORT.split("\n\n\n").filter(is_needed)).chain([body]);
    note + &blocks.map(str::trim).filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n\n") + "\n"
}

/// How the function is run whose printed name begins this text, and how many parameters it has.
fn recursion<'a>(plan: &'a Plan, printed: &str) -> Option<(&'a Recursion, usize)> {
    let printed = printed.split('(').next()?;
    // A name that Python reserves is printed with an underscore after it.
    let function = plan.law.function(printed).or_else(|| plan.law.function(printed.strip_suffix('_')?))?;
    Some((plan.recursions.get(&function.name)?, function.parameters.len()))
}

pub fn program(plan: &Plan, main: bool) -> String {
    let law = &plan.law;
    if !main {
        return definitions(plan);
    }
    let kinds = || law.main.parameters.iter().map(|(_, kind)| kind);
    let mut readers = String::new();
    if kinds().any(|kind| !holds_string(kind)) || kinds().any(|kind| holds_string(kind) && *kind != Type::string()) {
        readers += "
    def read_int():
        word = words.pop().lower()
        return int({'false': 0, 'true': 1}.get(word, word))
";
    }
    if kinds().any(holds_string) {
        readers += "
    def read_string():
        word = words.pop()
        return '' if word == '\"\"' else word
";
    }
    format!(
        "{source}

{format}
if __name__ == '__main__':
    import sys

    if hasattr(sys, 'set_int_max_str_digits'):
        sys.set_int_max_str_digits(0)
    words = sys.stdin.read().split()[::-1]
{readers}
    while words:
        try:
            position = [{position}]
        except (IndexError, ValueError):
            sys.exit('bad input: a number is malformed, or the input ends inside a position')
        print({answer})
",
        source = definitions(plan),
        answer = match law.main.returns {
            Type::Char | Type::Seq(_) => "''.join(law(*position))",
            Type::Fraction => "law(*position) + 0",
            Type::Int | Type::Bool => "int(law(*position))",
        },
        format = comment("#", &input_format(law)).join("\n"),
        position = joined(kinds().map(reader)),
    )
}

fn reader(kind: &Type) -> String {
    match kind {
        Type::Int | Type::Fraction => "read_int()".into(),
        Type::Bool => "read_int() != 0".into(),
        Type::Char => "words.pop()".into(),
        Type::Seq(item) if **item == Type::Char => "read_string()".into(),
        Type::Seq(item) => format!("tuple([{} for _ in range(read_int())])", reader(item)),
    }
}
