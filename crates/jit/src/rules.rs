//! Checks that a program is a game or a brute force, and reads what it says about itself.

use mexlab_lang::{Function, VariableId, closest};
use mexlab_model::{Error, ErrorKind, GameInfo, Genre, Int, Play, RESULT_COLUMNS, Result, column, counted};

use crate::engine::Engine;
use crate::runtime::{Kind, V, call, number};

/// The functions of a file, as closures.
pub struct Rules {
    /// `moves`, `left_moves`, or the brute force.
    pub main: V,
    pub main_variable: VariableId,
    pub right_moves: Option<V>,
    pub start: Option<V>,
    pub positions: Option<VariableId>,
    pub ending: Option<V>,
    pub features: Vec<String>,
}

/// A title is at most this many characters.
const SHORT: usize = 40;

struct Reader<'a>(&'a Engine);

pub fn read(engine: &Engine, name: &str) -> Result<(Rules, GameInfo)> {
    let (reader, program) = (Reader(engine), engine.program());
    let (Some((main, function)), Some(main_variable)) =
        (reader.function(&program.main)?, program.global(&program.main))
    else {
        return Err(reader.missing(name, &program.main));
    };
    let (genre, parameters) = (program.genre, reader.parameters(&program.main, function)?);
    let whole_position =
        |what: &str| format!("{what} must take the position, as {} does ({})", program.main, parameters.join(", "));
    let mut rules = Rules {
        main,
        main_variable,
        right_moves: None,
        start: None,
        positions: None,
        ending: None,
        features: Vec::new(),
    };
    let mut info = GameInfo {
        title: title(program.docstring.trim(), name),
        description: program.docstring.split_whitespace().collect::<Vec<_>>().join(" "),
        genre,
        ..GameInfo::default()
    };
    if let Some((positions, _)) = reader.function("positions")? {
        reader.takes(positions, "`positions` must take one argument, the size", 1)?;
        (rules.positions, info.has_positions) = (program.global("positions"), true);
    }
    if genre == Genre::Function {
        reader.returns(&program.main, function)?;
        info.modulus = reader.modulus()?;
    } else {
        (info.play, info.declared_impartial) = (reader.play()?, reader.declared_impartial()?);
        // A constant may have this everyday name too.
        if let Some(start) = reader.value("start")
            && let Some((_, function)) = engine.function_of(start)
        {
            reader.returns("start", function)?;
            (rules.start, info.start) = (Some(start), Some(reader.parameters("start", function)?));
        }
        if let Some((ending, function)) = reader.function("ending")? {
            reader.takes(ending, &whole_position("`ending`"), parameters.len())?;
            reader.returns("ending", function)?;
            (rules.ending, info.has_ending) = (Some(ending), true);
        }
    }
    if genre == Genre::Partisan {
        let Some((right, function)) = reader.function("right_moves")? else {
            return Err(reader.missing(name, "right_moves"));
        };
        reader.parameters("right_moves", function)?;
        reader.takes(right, &whole_position("`right_moves`"), parameters.len())?;
        if info.has_ending || info.play != Play::Normal {
            let setting = if info.has_ending { "ending" } else { "PLAY" };
            let message = format!("a partisan game is played under normal play, so it cannot have this `{setting}`");
            let help = "help: write `moves`, and keep whose turn it is in the position";
            return Err(reader.error(setting, message).with_note(help));
        }
        rules.right_moves = Some(right);
    }
    for helper in reader.features() {
        rules.features.push(reader.name_of(helper)?);
        let rule = match &info.start {
            Some(row) => format!("a helper in FEATURES must take the row, as start does ({})", row.join(", ")),
            None => whole_position("a helper in FEATURES"),
        };
        reader.takes(helper, &rule, info.start.as_ref().unwrap_or(&parameters).len())?;
    }
    info.parameters = parameters;
    Ok((rules, info))
}

/// What precedes the docstring's first colon, comma or full stop if that is short, and else the file's stem.
fn title(docstring: &str, file: &str) -> String {
    let mut ends = docstring.match_indices([':', ',', '.', '\n', '：', '，', '。']);
    let in_brackets =
        |at: usize| docstring[..at].matches(['(', '[', '{']).count() > docstring[..at].matches([')', ']', '}']).count();
    // The points in `0.77` and `1..n` end nothing, and nor does the comma in `(s,t)-Wythoff`.
    let in_a_word = |at: usize, mark: &str| {
        mark == "." && docstring[at..].trim_start_matches('.').starts_with(char::is_alphanumeric)
    };
    let end = ends.find(|&(at, mark)| at > 4 * SHORT || !in_brackets(at) && !in_a_word(at, mark));
    let head = docstring[..end.map_or(docstring.len(), |(at, _)| at)].trim();
    let cut_in_a_list = end.is_some_and(|(_, mark)| mark == ",") && head.ends_with(|c: char| c.is_ascii_digit());
    if (1..=SHORT).contains(&head.chars().count()) && !cut_in_a_list {
        return head.to_owned();
    }
    let path = std::path::Path::new(file);
    // Many folders that each hold a `game.py` or a `brute.py` tell their games apart by the folder.
    let folder = path
        .parent()
        .and_then(|folder| folder.file_name())
        .filter(|_| path.ends_with("game.py") || path.ends_with("brute.py"));
    folder.or(path.file_stem()).map_or_else(|| file.to_owned(), |stem| stem.to_string_lossy().into_owned())
}

impl<'a> Reader<'a> {
    fn value(&self, name: &str) -> Option<V> {
        self.0.constant(self.0.program().global(name)?)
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

    fn missing(&self, file: &str, wanted: &str) -> Error {
        let program = self.0.program();
        let variables = program.variables.iter();
        let functions: Vec<&str> = variables.filter(|v| v.global && v.function.is_some()).map(|v| &*v.name).collect();
        let help = match program.genre {
            Genre::Impartial => {
                "help: a game is `def moves(...)`, which takes a position and yields each one that a move reaches; \
                 a brute force is `def answer(...)`, or the function that --function names"
            }
            Genre::Partisan => "help: a partisan game has both `left_moves` and `right_moves`",
            Genre::Function => "help: a brute force is `def answer(...)`, or the function that --function names",
        };
        let others = || functions.iter().copied().filter(|name| !matches!(*name, "left_moves" | "right_moves"));
        match closest(wanted, others()).or(others().find(|name| wanted == "moves" && name.contains("move"))) {
            Some(near) => self.error(near, format!("there is no function named `{wanted}` (the file has `{near}`)")),
            None if functions.is_empty() => Error::input(format!("{file} has no function named `{wanted}`")),
            None => Error::input(format!("{file} has no function named `{wanted}` (it has {})", functions.join(", "))),
        }
        .with_note(help)
    }

    /// The names of the parts of a position or a row. A brute force may have more parameters, with defaults.
    fn parameters(&self, of: &str, function: &Function) -> Result<Vec<String>> {
        let program = self.0.program();
        let refuse = |span, message: String, help: &str| {
            Err(program.error(ErrorKind::Input, span, message).with_note(format!("help: {help}")))
        };
        if let Some(rest) = function.rest {
            let help = "for any number of piles, take one parameter that is a tuple";
            return refuse(program.variable(rest).span, format!("a parameter of `{of}` cannot have a `*`"), help);
        }
        let reserved: &[&str] = match program.genre {
            Genre::Impartial => &RESULT_COLUMNS,
            Genre::Partisan => &[column::VALUE, column::OUTCOME, column::TEMPERATURE],
            Genre::Function => &[column::ANSWER],
        };
        let mut names = Vec::new();
        for parameter in &function.parameters {
            let (name, span) = (&program.variable(parameter.variable).name, program.variable(parameter.variable).span);
            if parameter.default.is_some() && program.genre == Genre::Function {
                continue;
            }
            if parameter.default.is_some() || parameter.keyword_only {
                let help = "every parameter is part of the position; make a setting a top-level constant";
                let message = format!("the parameter `{name}` of `{of}` cannot have a default or follow a `*`");
                return refuse(span, message, help);
            }
            if reserved.contains(&name.as_str()) {
                let help = format!("rename it; the result columns are {}", reserved.join(", "));
                let message = format!("the parameter `{name}` of `{of}` has the name of a result column");
                return refuse(span, message, &help);
            }
            names.push(name.clone());
        }
        if names.is_empty() {
            let what = if of.ends_with("moves") { "the position" } else { "the table's inputs" };
            return refuse(
                function.span,
                format!("`{of}` has no parameters"),
                &format!("they are {what}, as in {of}(n)"),
            );
        }
        Ok(names)
    }

    fn returns(&self, name: &str, function: &Function) -> Result<()> {
        if function.generator {
            return Err(self.error(name, format!("`{name}` must `return` its result, not `yield` it")));
        }
        Ok(())
    }

    fn modulus(&self) -> Result<Option<Int>> {
        let Some(value) = self.value("MOD").filter(|value| !value.is(Kind::None)) else { return Ok(None) };
        let modulus = number::int(value).ok().filter(|modulus| *modulus > Int::ONE);
        modulus.map(Some).ok_or_else(|| self.error("MOD", "MOD must be an integer above 1, such as 998244353"))
    }

    fn declared_impartial(&self) -> Result<bool> {
        let Some(value) = self.value("IMPARTIAL") else { return Ok(false) };
        value.small().map(|truth| truth != 0).ok_or_else(|| self.error("IMPARTIAL", "IMPARTIAL must be True or False"))
    }

    /// Checks that `closure` can be called with `count` arguments.
    fn takes(&self, closure: V, rule: &str, count: usize) -> Result<()> {
        let Some((_, function)) = self.0.function_of(closure) else { return Ok(()) };
        let by_position = function.parameters.iter().filter(|parameter| !parameter.keyword_only).count();
        let mut defaults = closure.values()[call::DEFAULTS].values().iter().skip(count.min(by_position));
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
        match named.filter(|name| {
            self.value(name).is_some_and(|value| value.is(Kind::Closure) && value.bits() == helper.bits())
        }) {
            Some(name) => Ok(name.clone()),
            None => Err(self
                .error("FEATURES", "FEATURES must hold functions that this file defines with `def`")
                .with_note("help: name them without quotes, as in FEATURES = (gaps, total)")),
        }
    }
}
