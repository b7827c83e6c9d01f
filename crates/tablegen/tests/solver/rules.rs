//! Games written in Python.

use std::sync::Arc;

use mexlab_form::Form;
use mexlab_jit::CompiledGame;
use mexlab_model::Limits;
use mexlab_tablegen::{Method, Settings, Solver};

pub fn solver(rules: &str, method: Method) -> Solver {
    let limits = Limits { depth: 100_000, ..Limits::default() };
    let game = CompiledGame::compile("rules.py", rules, &[], &limits).unwrap_or_else(|error| panic!("{error}"));
    let form = Form::with_constants(game.program(), || game.constants()).ok().map(Arc::new);
    Solver::new(Arc::new(game), form, Settings { method, limits, ..Settings::default() })
}

/// `code` is written like `0.77` or `4.12`.
pub fn octal(code: &str) -> String {
    format!(
        "def moves(n):
    for take, digit in enumerate('{}'):
        allowed, rest = int(digit), n - take
        if allowed & 1 and rest == 0:
            yield []
        if allowed & 2 and rest > 0:
            yield rest
        if allowed & 4:
            for part in range(1, rest // 2 + 1):
                yield [part, rest - part]
",
        code.replace('.', "")
    )
}
