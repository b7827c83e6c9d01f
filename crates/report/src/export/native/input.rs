//! The `main` function, which reads positions and prints answers.

use mexlab_model::law::Type;

use super::bounds::Shape;
use super::code::{Code, braced};
use super::writer::Writer;
use crate::export::{comment, input_format};

impl Writer<'_> {
    pub fn main(&mut self) -> String {
        let law = self.law;
        let mut arguments = Vec::new();
        for (wanted, kind) in &law.main.parameters {
            let read = Code::atom(self.reader(kind, true), Shape::of(kind, 0, 0));
            arguments.push(self.declare(wanted, read));
        }
        let mut turn = std::mem::take(&mut self.lines);
        let answer = self.call("law", &arguments, Shape::of(&law.main.returns, 0, 0));
        let opening = comment("//", &input_format(law)).join("\n");
        if self.is_rust() {
            let text = match answer.shape {
                Shape::Bool => format!("u8::from({})", answer.text),
                Shape::Fraction => format!("fraction_text({})", answer.text),
                Shape::Seq { .. } => format!("{}.iter().collect::<String>()", answer.text),
                Shape::Int(_) | Shape::Char => answer.text,
            };
            turn.push(format!("writeln!(output, \"{{}}\", {text}).expect(\"cannot write the output\");"));
            let body = [
                "use std::io::Write;".into(),
                "let mut output = std::io::BufWriter::new(std::io::stdout());".into(),
                "let input = std::io::read_to_string(std::io::stdin()).expect(\"cannot read the input\");".into(),
                "let words = &mut input.split_whitespace().peekable();".into(),
                format!("while words.peek().is_some() {}", braced(&turn)),
            ];
            return format!("{opening}\nfn main() {}", braced(&body));
        }
        let answer = match answer.shape {
            Shape::Int(_) => format!("decimal({})", answer.text),
            Shape::Fraction => format!("fraction_text({})", answer.text),
            Shape::Bool | Shape::Char | Shape::Seq { .. } => answer.text,
        };
        turn.push(format!("std::cout << {answer} << '\\n';"));
        let body = [
            "using namespace mexlab;".into(),
            "std::ios::sync_with_stdio(false);".into(),
            "std::cin.tie(nullptr);".into(),
            format!("while (std::cin >> std::ws && !std::cin.eof()) {}", braced(&turn)),
            "return 0;".into(),
        ];
        let rescue = ["std::cerr << \"error: \" << error.what() << '\\n';".into(), "return 1;".into()];
        format!(
            "{opening}\nint main() try {} catch (const std::domain_error& error) {}",
            braced(&body),
            braced(&rescue)
        )
    }

    /// An expression that reads one value. Inside a tuple, booleans are integers.
    fn reader(&self, kind: &Type, outermost: bool) -> String {
        let words = self.dialect.pick("", "words");
        let string = if self.unicode && !self.is_rust() { "read_unicode" } else { "read_string" };
        match kind {
            Type::Bool if outermost => format!("read_int({words}) != 0"),
            Type::Int | Type::Fraction | Type::Bool => format!("read_int({words})"),
            Type::Char => format!("{string}({words})[0]"),
            Type::Seq(item) if **item == Type::Char => format!("{string}({words})"),
            Type::Seq(item) => {
                let item = self.reader(item, false);
                self.dialect
                    .pick(format!("read_tuple([] {{ return {item}; }})"), format!("read_tuple(words, |words| {item})"))
            }
        }
    }
}
