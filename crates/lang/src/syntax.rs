//! Runs the Python parser, after making sure that the text is within the limits.

use mexlab_model::{Error, ErrorKind, Limits, Result, grouped};
use ruff_python_ast::token::TokenKind as Token;
use ruff_python_ast::{self as ast};
use ruff_python_parser::{Mode, ParseError, lexer};

use crate::{Source, Span};

/// No flag raises the nesting past this: cloning and dropping a tree recurse on the machine stack.
const DEEPEST: u32 = 2_000;

pub(crate) fn nesting_limit(limits: &Limits) -> u32 {
    limits.nesting.min(DEEPEST)
}

pub(crate) fn too_deep(source: &Source, span: Span, limits: &Limits) -> Error {
    let limit = nesting_limit(limits);
    let flag = if limit < DEEPEST { ", or raise --max-nesting" } else { "" };
    source
        .error(ErrorKind::Limit, span, format!("this is nested or chained more than {} deep", grouped(limit)))
        .with_note(format!("help: break it into smaller steps{flag}"))
}

pub(crate) fn module(source: &Source, limits: &Limits) -> Result<ast::ModModule> {
    check_size(source, limits)?;
    let parsed = ruff_python_parser::parse_module(&source.text);
    Ok(parsed.map_err(|error| explain(source, &error))?.into_syntax())
}

pub(crate) fn expression(source: &Source, limits: &Limits) -> Result<ast::Expr> {
    check_size(source, limits)?;
    let parsed = ruff_python_parser::parse_expression(&source.text);
    Ok(parsed.map_err(|error| explain(source, &error))?.into_expr())
}

fn at(offset: usize, length: usize) -> Span {
    Span { source: 0, start: offset as u32, end: (offset + length) as u32 }
}

fn check_size(source: &Source, limits: &Limits) -> Result<()> {
    let (text, most) = (&source.text, limits.source_bytes.min(u64::from(u32::MAX / 2)));
    if text.len() as u64 > most {
        let (size, most) = (grouped(text.len()), grouped(most));
        return Err(Error::limit(format!("{} has {size} bytes, and the limit is {most} (--max-source)", source.name)));
    }
    // The estimate may overshoot, so it only keeps the parser safe. Lowering applies the exact limit.
    let ceiling = 2 * nesting_limit(limits) + 200;
    if !deeper_than(text, ceiling) {
        return Ok(());
    }
    // The lexer gives no offsets, so search for the shortest prefix that is too deep.
    let (mut fine, mut deep) = (0, text.len());
    while deep - fine > 1 {
        let middle = fine.midpoint(deep);
        if deeper_than(&text[..text.floor_char_boundary(middle)], ceiling) { deep = middle } else { fine = middle }
    }
    Err(too_deep(source, at(fine, 1), limits))
}

/// Whether the syntax tree might be deeper than `ceiling`, judged from the tokens alone.
fn deeper_than(text: &str, ceiling: u32) -> bool {
    /// One open bracket, or the statement itself.
    #[derive(Default)]
    struct Level {
        /// The depth at which it starts.
        base: u32,
        /// Operators since the last comma: each may add a node above all that came before.
        chain: u32,
        /// The deepest bracket closed since the last comma.
        inner: u32,
        /// The deepest of the earlier items.
        earlier: u32,
        /// These reach across commas.
        lambdas: u32,
    }
    let mut tokens = lexer::lex(text, Mode::Module);
    let (mut outer, mut level, mut indent) = (Vec::<Level>::new(), Level::default(), 0u32);
    loop {
        match tokens.next_token() {
            Token::EndOfFile => return false,
            Token::Indent => indent += 1,
            Token::Dedent => indent = indent.saturating_sub(1),
            Token::Newline | Token::Semi if outer.is_empty() => level = Level::default(),
            Token::Lpar | Token::Lsqb | Token::Lbrace | Token::FStringStart | Token::TStringStart => {
                level.chain += 1;
                let base = level.base + level.chain + level.lambdas;
                outer.push(std::mem::replace(&mut level, Level { base, ..Level::default() }));
            }
            Token::Rpar | Token::Rsqb | Token::Rbrace | Token::FStringEnd | Token::TStringEnd => {
                let depth = level.earlier.max(level.chain + level.inner) + level.lambdas;
                if let Some(around) = outer.pop() {
                    level = around;
                    level.inner = level.inner.max(depth);
                }
            }
            Token::Comma => {
                level.earlier = level.earlier.max(level.chain + level.inner);
                (level.chain, level.inner) = (0, 0);
            }
            Token::Lambda | Token::Yield => level.lambdas += 1,
            Token::Name | Token::Int | Token::Float | Token::String | Token::True | Token::False | Token::None => {}
            Token::Comment | Token::NonLogicalNewline | Token::FStringMiddle | Token::Unknown => {}
            Token::And | Token::Or | Token::EqEqual | Token::NotEqual | Token::Less | Token::Greater => {}
            Token::LessEqual | Token::GreaterEqual | Token::Else | Token::In => {}
            _ => level.chain += 1,
        }
        if indent + level.base + level.chain + level.inner + level.lambdas > ceiling {
            return true;
        }
    }
}

/// For a character that word processors and input methods put in, its name and what was meant.
fn look_alike(c: char) -> Option<(&'static str, String)> {
    let (name, meant) = match c {
        '：' => ("full-width colon", ":"),
        '，' => ("full-width comma", ","),
        '（' => ("full-width parenthesis", "("),
        '）' => ("full-width parenthesis", ")"),
        '【' => ("full-width bracket", "["),
        '】' => ("full-width bracket", "]"),
        '、' => ("ideographic comma", ","),
        '。' => ("ideographic full stop", "."),
        '“' | '”' => ("curly quote", "\""),
        '‘' | '’' => ("curly quote", "'"),
        '−' | '–' | '—' => ("dash", "-"),
        '×' | '·' => ("multiplication sign", "*"),
        '≤' => ("sign", "<="),
        '≥' => ("sign", ">="),
        '≠' => ("sign", "!="),
        '\u{3000}' | '\u{a0}' => ("special space", "a plain space"),
        '\u{200b}' | '\u{feff}' => ("invisible character", "nothing"),
        '！'..='～' => return Some(("full-width character", char::from_u32(u32::from(c) - 0xfee0)?.to_string())),
        _ => return None,
    };
    Some((name, meant.to_owned()))
}

fn explain(source: &Source, error: &ParseError) -> Error {
    let text = &source.text;
    let mut start = text.floor_char_boundary(error.location.start().to_usize());
    if start == text.len() {
        start = text.trim_end().len();
    }
    let (before, rest) = text.split_at(start);
    if let Some(c) = rest.chars().next()
        && let Some((name, meant)) = look_alike(c)
    {
        let message = format!("syntax error: {name} {c} (U+{:04X}) where {meant} is needed", u32::from(c));
        return source.error(ErrorKind::Input, at(start, c.len_utf8()), message);
    }
    let line = &text[before.rfind('\n').map_or(0, |i| i + 1)..start + rest.find('\n').unwrap_or(rest.len())];
    let help = if line.contains("&&") || line.contains("||") {
        Some("Python writes `and` and `or`")
    } else if rest.starts_with('!') {
        Some("Python writes `not`")
    } else if rest.starts_with('=') {
        Some("to compare, write `==`")
    } else if line.contains("++") || line.trim_end().ends_with("--") {
        Some("Python writes `x += 1` and `x -= 1`")
    } else if line.trim_start().starts_with("else if") {
        Some("Python writes `elif`")
    } else if line.trim_start().starts_with("#include") || text.starts_with("#include") {
        Some("a game file is Python, not C++")
    } else {
        None
    };
    let span = at(start, error.location.len().to_usize());
    let reason = error.error.to_string().replace(char::is_control, "?");
    let error = source.error(ErrorKind::Input, span, format!("syntax error: {reason}"));
    help.into_iter().fold(error, |error, help| error.with_note(format!("help: {help}")))
}
