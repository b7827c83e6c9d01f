//! The law's own Python, and a loop that feeds it.

use mexlab_model::law::{Law, Type};

use super::{comment, holds_string, input_format};
use crate::text::joined;

pub fn program(law: &Law, main: bool) -> String {
    if !main {
        return law.python();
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
        print(int(law(*position)))
",
        source = law.python(),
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
