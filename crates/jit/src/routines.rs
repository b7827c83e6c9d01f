//! What can run as a function of its own: each `def` and `lambda`, and then each generator expression.

use std::collections::BTreeSet;

use mexlab_lang::{Collection, Comprehension, Expr, ExprKind, Function, Node, Program, Span, Target, VariableId};
use rustc_hash::FxHashMap;

pub struct Routines {
    functions: usize,
    /// The number of each generator expression, by its span.
    lazy: FxHashMap<Span, usize>,
    /// For each variable, whether it is a parameter that is never assigned. Closures copy those, and share the
    /// others through cells.
    fixed: Vec<bool>,
}

#[derive(Clone, Copy)]
pub enum Routine<'a> {
    Function(&'a Function),
    /// Takes the iterator of its first clause as its argument.
    Lazy(&'a Comprehension, Span),
}

fn each_lazy<'a>(program: &'a Program, mut visit: impl FnMut(&'a Comprehension, Span)) {
    let bodies = program.functions.iter().flat_map(|function| &function.body).chain(&program.body).map(Node::Stmt);
    for node in bodies.chain(program.functions.iter().flat_map(defaults)) {
        node.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Comprehension(it), span }) if it.kind == Collection::Generator => {
                visit(it, *span)
            }
            _ => {}
        });
    }
}

fn defaults(function: &Function) -> impl Iterator<Item = Node<'_>> {
    function.parameters.iter().filter_map(|parameter| parameter.default.as_ref()).map(Node::Expr)
}

/// The parameters, and then `*rest`.
pub fn parameters(function: &Function) -> impl Iterator<Item = VariableId> {
    function.parameters.iter().map(|parameter| parameter.variable).chain(function.rest)
}

/// The variables that the clauses bind.
pub fn targets(comprehension: &Comprehension) -> BTreeSet<VariableId> {
    let mut bound = BTreeSet::new();
    for clause in &comprehension.clauses {
        Node::Target(&clause.target).walk(&mut |node| {
            if let Node::Target(Target::Variable(id)) = node {
                bound.insert(*id);
            }
        });
    }
    bound
}

/// The variables that `nodes` mention, apart from globals and those of the scopes inside them.
fn mentioned<'a>(program: &'a Program, nodes: impl Iterator<Item = Node<'a>>) -> BTreeSet<VariableId> {
    let (mut found, mut inner) = (BTreeSet::new(), BTreeSet::new());
    for node in nodes {
        node.walk(&mut |node| match node {
            Node::Target(Target::Variable(id)) => _ = found.insert(*id),
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Variable(id) | ExprKind::Named(id, _) => _ = found.insert(*id),
                ExprKind::Comprehension(comprehension) => inner.extend(targets(comprehension)),
                ExprKind::Function(id) => {
                    found.extend(mentioned(program, defaults(program.function(*id))));
                    found.extend(Routine::Function(program.function(*id)).captures(program));
                }
                _ => {}
            },
            _ => {}
        });
    }
    found.retain(|id| !inner.contains(id) && !program.variable(*id).global);
    found
}

/// The variables of `function` itself, other than its parameters.
pub fn locals(program: &Program, function: &Function) -> Vec<VariableId> {
    let all = mentioned(program, function.body.iter().map(Node::Stmt)).into_iter();
    let parameters: BTreeSet<VariableId> = parameters(function).collect();
    all.filter(|id| function.variables.contains(&id.0) && !parameters.contains(id)).collect()
}

impl Routine<'_> {
    /// The variables of the functions around it that it uses, in the order in which its closure holds them.
    pub fn captures(self, program: &Program) -> Vec<VariableId> {
        match self {
            Routine::Function(function) => {
                let all = mentioned(program, function.body.iter().map(Node::Stmt)).into_iter();
                all.filter(|id| !function.variables.contains(&id.0)).collect()
            }
            Routine::Lazy(comprehension, _) => {
                let clauses = &comprehension.clauses;
                let tests = clauses.iter().flat_map(|clause| &clause.conditions);
                let exprs =
                    clauses[1..].iter().map(|clause| &clause.iterable).chain(tests).chain([&comprehension.element]);
                let nodes = exprs.map(Node::Expr).chain(clauses.iter().map(|clause| Node::Target(&clause.target)));
                mentioned(program, nodes).difference(&targets(comprehension)).copied().collect()
            }
        }
    }
}

impl Routines {
    pub fn of(program: &Program) -> Routines {
        let (functions, mut lazy) = (program.functions.len(), FxHashMap::default());
        each_lazy(program, |_, span| {
            let number = functions + lazy.len();
            lazy.entry(span).or_insert(number);
        });
        let mut fixed = vec![false; program.variables.len()];
        program.functions.iter().flat_map(parameters).for_each(|id| fixed[id.0] = program.variable(id).bindings == 1);
        Routines { functions, lazy, fixed }
    }

    pub fn count(&self) -> usize {
        self.functions + self.lazy.len()
    }

    pub fn number_of_lazy(&self, span: Span) -> usize {
        self.lazy[&span]
    }

    pub fn get<'a>(&self, program: &'a Program, number: usize) -> Routine<'a> {
        let mut found = program.functions.get(number).map(Routine::Function);
        if found.is_none() {
            each_lazy(program, |it, span| {
                found = found.or((self.lazy[&span] == number).then_some(Routine::Lazy(it, span)))
            });
        }
        found.expect("every number was given to a routine")
    }

    pub fn is_fixed(&self, variable: VariableId) -> bool {
        self.fixed[variable.0]
    }
}
