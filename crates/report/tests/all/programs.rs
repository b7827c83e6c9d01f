//! Builds the exports of many laws with one run of each compiler, and runs them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::process::{Command, Output};

use mexlab_model::Value;
use mexlab_report::Language;
use tempfile::TempDir;

pub const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Rust, Language::Python];

/// A position as `--main` reads it.
pub fn spelled(position: &[Value]) -> String {
    let word = |part: &Value| match part {
        Value::Str(text) if text.is_empty() => "\"\" ".into(),
        Value::Str(text) => format!("{text} "),
        Value::Tuple(items) => format!("{} {}", items.len(), spelled(items)),
        _ => format!("{part} "),
    };
    position.iter().map(word).collect()
}

/// Sets the formulas in one document, or gives pdflatex's complaint.
pub fn typeset(formulas: &[String]) -> Result<(), String> {
    let folder = TempDir::new().unwrap();
    let body = formulas.join("\n");
    let document =
        format!("\\documentclass{{article}}\\usepackage{{amsmath}}\\begin{{document}}\n{body}\\end{{document}}\n");
    fs::write(folder.path().join("laws.tex"), document).unwrap();
    let mut latex = Command::new("pdflatex");
    latex.args(["-interaction=nonstopmode", "-halt-on-error", "-draftmode", "laws.tex"]).current_dir(folder.path());
    let output = latex.output().expect("cannot run pdflatex");
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stdout).into()) }
}

pub struct Programs {
    language: Language,
    folder: TempDir,
}

impl Programs {
    /// Each source has a `main`. Any warning is an error, and so is undefined behaviour when it runs.
    pub fn build(language: Language, sources: &[String]) -> Programs {
        let folder = TempDir::new().unwrap();
        let (mut whole, mut choices) = (String::new(), String::new());
        let mut includes = BTreeSet::from(["#include <cstdlib>"]);
        for (index, source) in sources.iter().enumerate() {
            match language {
                Language::Cpp => {
                    let (own, rest): (Vec<_>, Vec<_>) = source.lines().partition(|line| line.starts_with("#include"));
                    includes.extend(own);
                    writeln!(whole, "namespace p{index} {{\n{}\n}}", rest.join("\n")).unwrap();
                    write!(choices, "p{index}::main, ").unwrap();
                }
                Language::Rust => {
                    writeln!(whole, "mod p{index} {{\n{source}\npub fn run() {{ main() }}\n}}").unwrap();
                    write!(choices, "p{index}::run as fn(), ").unwrap();
                }
                _ => fs::write(folder.path().join(format!("{index}.py")), source).unwrap(),
            }
        }
        let (file, command) = match language {
            Language::Cpp => {
                whole.insert_str(0, &(Vec::from_iter(includes).join("\n") + "\n"));
                whole += &format!("int (*all[])() = {{{choices}}};\n");
                whole += "int main(int, char** words) { return all[std::atoi(words[1])](); }\n";
                (
                    "all.cpp",
                    "g++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsanitize=address,undefined -fno-sanitize-recover=all",
                )
            }
            Language::Rust => {
                whole += &format!(
                    "fn main() {{ [{choices}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}\n"
                );
                ("all.rs", "rustc --edition 2021 -D warnings")
            }
            _ => return Programs { language, folder },
        };
        fs::write(folder.path().join(file), whole).unwrap();
        let mut words = command.split(' ');
        let mut compiler = Command::new(words.next().unwrap());
        compiler.args(words).arg(folder.path().join(file)).arg("-o").arg(folder.path().join("all"));
        let output = compiler.output().unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
        assert!(output.status.success(), "{command}:\n{}", String::from_utf8_lossy(&output.stderr));
        Programs { language, folder }
    }

    /// For each input, the line that the program prints, or the complaint with which it stops. A crash is neither.
    pub fn answers(&self, index: usize, inputs: &[String]) -> Vec<Result<String, String>> {
        let mut answers = Vec::new();
        while answers.len() < inputs.len() {
            let output = self.run(index, &inputs[answers.len()..].join("\n"));
            answers.extend(String::from_utf8_lossy(&output.stdout).lines().map(|line| Ok(line.to_owned())));
            if answers.len() < inputs.len() {
                let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
                let is_orderly = match self.language {
                    Language::Cpp => complaint.starts_with("error: "),
                    Language::Rust => output.status.code() == Some(101) && !complaint.contains("with overflow"),
                    _ => output.status.code() == Some(1),
                };
                assert!(is_orderly, "program {index} crashes at {:.200}: {complaint}", inputs[answers.len()]);
                answers.push(Err(complaint));
            }
        }
        answers
    }

    pub fn run(&self, index: usize, input: &str) -> Output {
        let path = |name: &str| self.folder.path().join(name);
        fs::write(path("input"), input).unwrap();
        let mut command = Command::new(if self.language == Language::Python { "python3".into() } else { path("all") });
        match self.language {
            Language::Python => command.args(["-X", "utf8"]).arg(path(&format!("{index}.py"))),
            _ => command.arg(index.to_string()),
        };
        // The leak checker cannot run in every container, and the programs call no `new`.
        command.env("ASAN_OPTIONS", "detect_leaks=0");
        command.stdin(File::open(path("input")).unwrap()).output().unwrap()
    }
}
