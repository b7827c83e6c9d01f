//! Checks that a program is a game, and reads what it says about itself.

use mexlab_lang::{Function, closest};
use mexlab_model::{Error, ErrorKind, GameInfo, Play, RESULT_COLUMNS, Result, counted};

use crate::engine::Engine;
use crate::runtime::{Kind, V, call};

/// The functions of a game, as closures.
pub struct Rules {
    pub moves: V,
    pub positions: Option<V>,
    pub ending: Option<V>,
    pub features: Vec<String>,
}

/// A title is at most this many characters.
const SHORT: usize = 40;

struct Reader<'a>(&'a Engine);

pub fn read(engine: &Engine, name: &str) -> Result<(Rules, GameInfo)> {
    let reader = Reader(engine);
    let Some((moves, function)) = reader.function("moves")? else { return Err(reader.no_moves(name)) };
    let parameters = reader.parameters(function)?;
    let (positions, ending) = (reader.function("positions")?, reader.function("ending")?);
    if let Some((positions, _)) = positions {
        reader.takes(positions, "`positions` must take one argument, the size", 1)?;
    }
    let whole_position =
        |what: &str| format!("{what} must take the position, as moves does ({})", parameters.join(", "));
    if let Some((ending, function)) = ending {
        reader.takes(ending, &whole_position("`ending`"), parameters.len())?;
        if function.generator {
            return Err(reader.error("ending", "`ending` must `return` its result, not `yield` it"));
        }
    }
    let mut features = Vec::new();
    for helper in reader.features() {
        features.push(reader.name_of(helper)?);
        reader.takes(helper, &whole_position("a helper in FEATURES"), parameters.len())?;
    }
    let description = engine.program().docstring.split_whitespace().collect::<Vec<_>>().join(" ");
    let info = GameInfo {
        title: title(engine.program().docstring.trim(), name),
        description,
        parameters,
        play: reader.play()?,
        has_ending: ending.is_some(),
        has_positions: positions.is_some(),
    };
    let closure = |found: Option<(V, &Function)>| found.map(|(closure, _)| closure);
    Ok((Rules { moves, positions: closure(positions), ending: closure(ending), features }, info))
}

/// What precedes the docstring's first colon, comma or full stop if that is short, and else the file's stem.
fn title(docstring: &str, file: &str) -> String {
    let mut ends = docstring.match_indices([':', ',', '.', '\n', '：', '，', '。']);
    // The point in `0.77` ends nothing.
    let end = ends.find(|(at, mark)| *mark != "." || !docstring[at + 1..].starts_with(char::is_alphanumeric));
    let head = docstring[..end.map_or(docstring.len(), |(at, _)| at)].trim();
    let cut_in_a_list = end.is_some_and(|(_, mark)| mark == ",") && head.ends_with(|c: char| c.is_ascii_digit());
    if (1..=SHORT).contains(&head.chars().count()) && !cut_in_a_list {
        return head.to_owned();
    }
    let path = std::path::Path::new(file);
    // Many folders that each hold a `game.py` tell their games apart by the folder.
    let folder = path.parent().and_then(|folder| folder.file_name()).filter(|_| path.ends_with("game.py"));
    folder.or(path.file_stem()).map_or_else(|| file.to_owned(), |stem| stem.to_string_lossy().into_owned())
}

impl<'a> Reader<'a> {
    fn value(&self, name: &str) -> Option<V> {
        self.0.global(self.0.program().global(name)?)
    }

    /// An error at the place where the top-level `name` is bound.
    fn error(&self, name: &str, message: impl std::fmt::Display) -> Error {
        let program = self.0.program();
        let span = program.global(name).map(|id| program.variable(id).span).unwrap_or_default();
        program.error(ErrorKind::Input, span, message)
    }

    fn function(&self, name: &str) -> Result<Option<(V, &'a Function)>> {
        let Some(value) = self.value(name).filter(|value| !value.is(Kind::None)) else { return Ok(None) };
        match self.0.function_of(value) {
            Some((_, function)) => Ok(Some((value, function))),
            None => {
                Err(self.error(name, format!("`{name}` must be a function of this file, but is {}", value.described())))
            }
        }
    }

    fn no_moves(&self, file: &str) -> Error {
        let variables = self.0.program().variables.iter();
        let functions: Vec<&str> = variables.filter(|v| v.global && v.function.is_some()).map(|v| &*v.name).collect();
        let help = "help: a game is `def moves(...)`, which takes a position and yields each one that a move reaches";
        match closest("moves", functions.iter().copied())
            .or(functions.iter().copied().find(|name| name.contains("move")))
        {
            Some(near) => self.error(near, format!("there is no function named `moves` (the file has `{near}`)")),
            None if functions.is_empty() => Error::input(format!("{file} has no function named `moves`")),
            None => Error::input(format!("{file} has no function named `moves` (it has {})", functions.join(", "))),
        }
        .with_note(help)
    }

    fn parameters(&self, moves: &Function) -> Result<Vec<String>> {
        let program = self.0.program();
        let refuse = |span, message: String, help: &str| {
            Err(program.error(ErrorKind::Input, span, message).with_note(format!("help: {help}")))
        };
        if let Some(rest) = moves.rest {
            let help = "for any number of piles, take one parameter that is a tuple";
            return refuse(program.variable(rest).span, "a parameter of `moves` cannot have a `*`".to_owned(), help);
        }
        for parameter in &moves.parameters {
            let (name, span) = (&program.variable(parameter.variable).name, program.variable(parameter.variable).span);
            if parameter.default.is_some() || parameter.keyword_only {
                let help = "every parameter is part of the position; make a setting a top-level constant";
                return refuse(
                    span,
                    format!("the parameter `{name}` of `moves` cannot have a default or follow a `*`"),
                    help,
                );
            }
            if RESULT_COLUMNS.contains(&name.as_str()) {
                let help = format!("rename it; the result columns are {}", RESULT_COLUMNS.join(", "));
                return refuse(
                    span,
                    format!("the parameter `{name}` of `moves` has the name of a result column"),
                    &help,
                );
            }
        }
        if moves.parameters.is_empty() {
            return refuse(moves.span, "`moves` has no parameters".to_owned(), "they are the position, as in moves(n)");
        }
        Ok(moves.parameters.iter().map(|parameter| program.variable(parameter.variable).name.clone()).collect())
    }

    /// Checks that `closure` can be called with `count` arguments.
    fn takes(&self, closure: V, rule: &str, count: usize) -> Result<()> {
        let Some((_, function)) = self.0.function_of(closure) else { return Ok(()) };
        let by_position = function.parameters.iter().filter(|parameter| !parameter.keyword_only).count();
        let mut defaults = closure.get(call::DEFAULTS).values().iter().skip(count.min(by_position));
        if (count <= by_position || function.rest.is_some()) && defaults.all(|default| !default.is(Kind::Unbound)) {
            return Ok(());
        }
        let message = format!("{rule}, but has {}", counted(function.parameters.len(), "parameter"));
        Err(self.0.program().error(ErrorKind::Input, function.span, message))
    }

    fn play(&self) -> Result<Play> {
        const CHOICES: [(&str, Play); 3] =
            [("normal", Play::Normal), ("misere", Play::Misere), ("scoring", Play::Scoring)];
        let Some(value) = self.value("PLAY") else { return Ok(Play::Normal) };
        if let Some((_, play)) = CHOICES.iter().find(|(name, _)| value.text() == Some(name)) {
            return Ok(*play);
        }
        let shown = value.text().map_or_else(|| format!("as {}", value.described()), |text| format!("{text:?}"));
        let message = format!("PLAY {shown} is unknown; the choices are \"normal\", \"misere\" and \"scoring\"");
        let program = self.0.program();
        let assigned = program.body.iter().rev().find_map(|stmt| match &stmt.kind {
            mexlab_lang::StmtKind::Assign { targets, value } => {
                matches!(targets[..], [mexlab_lang::Target::Variable(id)] if program.variable(id).name == "PLAY")
                    .then_some(value.span)
            }
            _ => None,
        });
        let error = assigned
            .map_or_else(|| self.error("PLAY", &message), |span| program.error(ErrorKind::Input, span, &message));
        let near = value.text().and_then(|text| closest(text, CHOICES.map(|(name, _)| name)));
        Err(near.into_iter().fold(error, |error, near| error.with_note(format!("help: did you mean \"{near}\"?"))))
    }

    fn features(&self) -> Vec<V> {
        // `(helper)` without its comma is the helper itself.
        self.value("FEATURES").map(|value| value.sequence().map_or(vec![value], <[V]>::to_vec)).unwrap_or_default()
    }

    /// The top-level name of a helper in `FEATURES`.
    fn name_of(&self, helper: V) -> Result<String> {
        let named = self.0.function_of(helper).map(|(_, function)| &function.name);
        match named
            .filter(|name| self.value(name).is_some_and(|value| value.is(Kind::Closure) && value.bits == helper.bits))
        {
            Some(name) => Ok(name.clone()),
            None => Err(self
                .error("FEATURES", "FEATURES must hold functions that this file defines with `def`")
                .with_note("help: name them without quotes, as in FEATURES = (gaps, total)")),
        }
    }
}
