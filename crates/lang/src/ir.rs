//! The structured program. Names are resolved, and `for`, `if` and `yield` keep their shape.

use std::ops::Range;

use mexlab_model::{Error, Int, Value};

use crate::{Builtin, Method, Span};

/// An index into [`crate::Program::variables`]. Each scope's variables have their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub usize);

/// An index into [`crate::Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Where it is first bound.
    pub span: Span,
    /// Bound at the top level of a file. It never changes once the top level has run.
    pub global: bool,
    /// The function, if one `def` is all that ever binds this variable.
    pub function: Option<FunctionId>,
    /// How many places bind or delete it. Being a parameter counts as one.
    pub bindings: u32,
}

/// What a top-level variable holds once the top level has run, where that is a number or a collection of numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(Value),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
}

impl Constant {
    /// A collection with at most this many items is best read one by one.
    pub const SHORT: usize = 16;

    pub fn is_long(&self) -> bool {
        match self {
            Constant::Number(_) => false,
            Constant::List(items) | Constant::Tuple(items) | Constant::Set(items) => items.len() > Constant::SHORT,
        }
    }
}

/// A `def`, a `lambda`, or a claim.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The name in the `def`, or the whole of a `lambda`.
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// `*rest`.
    pub rest: Option<VariableId>,
    /// The indices of the variables that belong to it or to the scopes inside it.
    pub variables: Range<usize>,
    /// Without the docstring.
    pub body: Vec<Stmt>,
    /// It has a `yield`.
    pub generator: bool,
    /// It is under `functools.cache` or `lru_cache`.
    pub cached: bool,
    /// Why the body, left empty, was refused. Only a function that the rules never name has one.
    pub refusal: Option<Error>,
}

impl Function {
    /// With no parameters and an empty body.
    pub(crate) fn new(name: &str, span: Span) -> Function {
        let (name, parameters, body) = (name.to_owned(), Vec::new(), Vec::new());
        Function {
            name,
            span,
            parameters,
            rest: None,
            variables: 0..0,
            body,
            generator: false,
            cached: false,
            refusal: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub variable: VariableId,
    /// Evaluated where the function is defined.
    pub default: Option<Expr>,
    pub keyword_only: bool,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Of a compound statement, the first line alone.
    pub span: Span,
}

/// `pass`, imports, annotations and `nonlocal` leave no statement. A `def` is an assignment.
#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// `a = b = value` has two targets.
    Assign {
        targets: Vec<Target>,
        value: Expr,
    },
    /// `target += value` and the like.
    Update {
        target: Target,
        op: BinaryOp,
        value: Expr,
    },
    Delete(Target),
    /// An `elif` is an `If` alone in `otherwise`.
    If {
        test: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    /// `otherwise` runs unless the loop ends by `break`.
    For {
        target: Target,
        iterable: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Break,
    Continue,
    /// A bare `return` gives the literal `None`.
    Return(Expr),
    Yield(Expr),
    YieldFrom(Expr),
    /// A `raise` is an assertion of `False`.
    Assert {
        test: Expr,
        message: Option<Expr>,
    },
}

#[derive(Clone, Debug)]
pub enum Target {
    Variable(VariableId),
    /// `a, *b, c`: `star` is the index of the target that takes the rest as a list.
    Unpack {
        targets: Vec<Target>,
        star: Option<usize>,
        span: Span,
    },
    /// An element or a slice: the expression is an `Index` or a `Slice`.
    Item(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    None,
    Bool(bool),
    /// A minus sign before a literal is folded into it.
    Int(Int),
    Str(String),
    Variable(VariableId),
    /// A built-in or an imported function, under whatever name.
    Builtin(Builtin),
    /// A method as a value: `str.upper` has no receiver, and `table.get` has one.
    BoundMethod {
        receiver: Option<Box<Expr>>,
        method: Method,
    },
    /// The value of a `def` or a `lambda`.
    Function(FunctionId),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// An entry without a key is `**value`.
    Dict(Vec<(Option<Expr>, Expr)>),
    /// `*items`, only among the items of a tuple, list or set, or the arguments of a call.
    Starred(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Gives its first false operand or else its last, as Python does.
    And(Vec<Expr>),
    /// Gives its first true operand or else its last.
    Or(Vec<Expr>),
    /// `first < a <= b`.
    Compare {
        first: Box<Expr>,
        rest: Vec<(CompareOp, Expr)>,
    },
    If {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `name := value`.
    Named(VariableId, Box<Expr>),
    Index {
        value: Box<Expr>,
        index: Box<Expr>,
    },
    Slice {
        value: Box<Expr>,
        start: Option<Box<Expr>>,
        stop: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    /// An f-string is spelt out as calls of `format` and `"".join`.
    Call {
        callee: Box<Expr>,
        arguments: Arguments,
    },
    Method {
        receiver: Box<Expr>,
        method: Method,
        arguments: Arguments,
    },
    /// In a claim, a result column at another position: `sg(2 * n)`.
    Column {
        name: String,
        arguments: Vec<Expr>,
    },
    Comprehension(Box<Comprehension>),
}

#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub positional: Vec<Expr>,
    pub keywords: Vec<(String, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub kind: Collection,
    /// Of a dict, the tuple of key and value.
    pub element: Expr,
    /// Outermost first; never empty.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Dict,
    Generator,
}

/// `for target in iterable if condition if ...`
#[derive(Clone, Debug)]
pub struct Clause {
    pub target: Target,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Invert,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    FloorDiv,
    Mod,
    Pow,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Is,
    IsNot,
    In,
    NotIn,
}

impl CompareOp {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"][self as usize]
    }
}
