//! The words from which features are composed. Each is defined once, in the Python files of this folder,
//! with its sorts, its cost and its phrase. `primitives.pyi` explains the notation.

use std::fmt::Write;
use std::sync::LazyLock;

use mexlab_lang::law::{Definition, read_definitions};
use mexlab_model::Limits;
use mexlab_model::law::{Expr, Function, Type};

use crate::columns::fingerprint;

/// In the order of search. A word of no cost must come before the words that read its result.
const FILES: [(&str, &str); 5] = [
    ("shapes.py", include_str!("shapes.py")),
    ("views.py", include_str!("views.py")),
    ("items.py", include_str!("items.py")),
    ("folds.py", include_str!("folds.py")),
    ("arithmetic.py", include_str!("arithmetic.py")),
];

/// Features that take two steps of one of these stages cost extra.
const STAGES: [&str; 4] = ["order", "select", "reshape", "each"];
/// The family of a word whose result is akin to its argument.
const SAME_AS_ARGUMENT: &str = "turned";

/// What a term can stand for. Most terms have several sorts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Items,
    Flags,
    Pairs,
    Rows,
    Input,
    Text,
    Permutation,
    Tree,
    Edges,
    Graph,
    Grid,
    Subject,
    Aligned,
    Number,
    Truth,
    Nimber,
    Parameter,
    Scalar,
    Quantity,
    Modulus,
    Step,
    Bound,
    Item,
    Kin,
}

pub const SORTS: usize = Sort::Kin as usize + 1;

/// A parameter or the result of a word.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub sort: Sort,
    /// Whether its items are characters, if that matters.
    pub text: Option<bool>,
}

impl Slot {
    fn named(annotation: &str) -> Slot {
        use Sort::*;
        let (sort, text) = match annotation {
            "Items" => (Items, None),
            "Letters" => (Items, Some(true)),
            "Numbers" => (Items, Some(false)),
            "Flags" => (Flags, Some(false)),
            "Pairs" => (Pairs, None),
            "NumberPairs" => (Pairs, Some(false)),
            "Rows" => (Rows, None),
            "NumberRows" => (Rows, Some(false)),
            "Grid" => (Grid, None),
            "NumberGrid" => (Grid, Some(false)),
            "Input" => (Input, None),
            "Text" => (Text, None),
            "Subject" => (Subject, None),
            "Aligned" => (Aligned, None),
            "Item" => (Item, None),
            "int" => (Number, Some(false)),
            "bool" => (Truth, Some(false)),
            other => {
                let sorts =
                    [Permutation, Tree, Edges, Graph, Nimber, Parameter, Scalar, Quantity, Modulus, Step, Bound, Kin];
                let sort = sorts.into_iter().find(|sort| format!("{sort:?}") == other);
                (sort.expect("the vocabulary uses only its own sorts"), Some(false))
            }
        };
        Slot { sort, text }
    }

    pub fn is_list(self) -> bool {
        (self.sort as usize) < Sort::Number as usize
    }

    /// The type of such a value, if its innermost items have this one.
    pub fn kind(self, innermost: Type) -> Type {
        let list = |item: Type| Type::Seq(Box::new(item));
        match self.sort {
            Sort::Flags => list(Type::Bool),
            Sort::Truth => Type::Bool,
            Sort::Pairs | Sort::Rows | Sort::Edges | Sort::Graph | Sort::Grid => list(list(innermost)),
            _ if self.is_list() => list(innermost),
            _ => innermost,
        }
    }
}

pub struct Word {
    /// Its meaning is the phrase.
    pub function: Function,
    pub parameters: Vec<Slot>,
    pub result: Slot,
    pub cost: u32,
    /// One bit for its stage, if it has one.
    pub stage: u8,
    /// The same for words that are alternatives to each other. `None` if its result is akin to its argument.
    pub family: Option<u64>,
    /// Whether its name suits a feature in a law. Others get a letter.
    pub is_notion: bool,
    heading: &'static str,
}

pub struct Vocabulary {
    pub words: Vec<Word>,
    /// The functions that words call.
    pub helpers: Vec<Function>,
}

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary { words: Vec::new(), helpers: Vec::new() };
    for (name, text) in FILES {
        let kind = |annotation: &str| Slot::named(annotation).kind(Type::Int);
        let definitions = read_definitions(name, text, &kind, &Limits::default());
        for Definition { function, annotations, decorators } in definitions.expect("the vocabulary is well formed") {
            let Some((stage, arguments)) = decorators.first() else {
                vocabulary.helpers.push(function);
                continue;
            };
            let letters = arguments.get(1).map(Expr::children).unwrap_or_default();
            let letter = |e: &Expr| if let Expr::Char(letter) = e { Some(*letter) } else { None };
            let family: String = letters.into_iter().filter_map(letter).collect();
            let family = if family.is_empty() { &*function.name } else { &family };
            let mut parameters: Vec<Slot> = annotations.iter().map(|annotation| Slot::named(annotation)).collect();
            vocabulary.words.push(Word {
                result: parameters.pop().expect("a function has a result"),
                parameters,
                cost: arguments[0].as_i64().expect("a word has a cost") as u32,
                stage: STAGES.iter().position(|own| own == stage).map_or(0, |index| 1 << index),
                family: (family != SAME_AS_ARGUMENT).then(|| fingerprint(family.bytes().map(i64::from))),
                is_notion: stage != "fold",
                heading: text.lines().next().unwrap_or_default().trim_matches('"'),
                function,
            });
        }
    }
    vocabulary
});

/// The words as Markdown tables, one for each file.
pub fn reference() -> String {
    let mut text = String::new();
    for words in VOCABULARY.words.chunk_by(|a, b| a.heading == b.heading) {
        let _ = write!(text, "\n## {}\n\n| word | cost | meaning |\n| --- | --- | --- |\n", words[0].heading);
        for Word { function, cost, result, .. } in words {
            let parameters = Vec::from_iter(function.parameters.iter().map(|(name, _)| &**name)).join(", ");
            let meaning = match function.meaning.replace("{flags.subject}", "items").replace("{flags}", "pass `flags`")
            {
                phrase if phrase.is_empty() => format!("`{}`", function.body),
                phrase if result.sort == Sort::Flags => format!("which {phrase}"),
                phrase => phrase,
            };
            let _ =
                writeln!(text, "| `{}({parameters})` | {cost} | {} |", function.name, meaning.replace(['{', '}'], "`"));
        }
    }
    text
}
