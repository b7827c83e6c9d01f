//! What can run as a function of its own: each `def` and `lambda`, and then each generator expression.

use std::collections::BTreeSet;
use std::ptr;

use mexlab_lang::{
    Builtin, Collection, CompareOp, Comprehension, Expr, ExprKind, Function, Method, Node, Program, Span, Stmt,
    StmtKind, Target, VariableId,
};
use rustc_hash::FxHashMap;

pub struct Routines {
    functions: usize,
    /// The number of each generator expression, by its span.
    lazy: FxHashMap<Span, usize>,
    /// For each variable, whether it is a parameter that is never assigned. Closures copy those, and share the
    /// others through cells.
    fixed: Vec<bool>,
    /// For each variable, whether one assignment outside any loop is all that binds it, so that it never changes.
    steady: Vec<bool>,
    /// For each variable, whether it is global and some function assigns it.
    assigned_later: Vec<bool>,
    /// For each variable, whether some use of it may keep its value, or a slice of it.
    kept: Vec<bool>,
    /// For each variable, whether it stands on the left of some `in`.
    looked_up: Vec<bool>,
}

#[derive(Clone, Copy)]
pub enum Routine<'a> {
    Function(&'a Function),
    /// Takes the iterator of its first clause as its argument.
    Lazy(&'a Comprehension, Span),
}

/// Every statement and default of the program.
fn roots(program: &Program) -> impl Iterator<Item = Node<'_>> {
    let bodies = program.functions.iter().flat_map(|function| &function.body).chain(&program.body).map(Node::Stmt);
    bodies.chain(program.functions.iter().flat_map(defaults))
}

/// Marks the variables whose values `node` may keep. `is_read` says that whoever evaluates `node` takes its items,
/// and is then done with it.
fn find_kept(node: Node, is_read: bool, kept: &mut [bool]) {
    use Builtin::*;
    let reads = |child: Node| match (node, child) {
        (Node::Stmt(Stmt { kind: StmtKind::For { iterable, .. }, .. }), Node::Expr(child)) => ptr::eq(iterable, child),
        (Node::Expr(expr), Node::Expr(child)) => match &expr.kind {
            ExprKind::Index { value, .. } => ptr::eq(&**value, child),
            ExprKind::Slice { .. } => is_read,
            ExprKind::Compare { .. } | ExprKind::Starred(_) => !matches!(child.kind, ExprKind::Comprehension(_)),
            ExprKind::Method { receiver, method: Method::Count | Method::Index, .. } => ptr::eq(&**receiver, child),
            ExprKind::Method { method: Method::Join, .. } => true,
            ExprKind::Call { callee, arguments } => match (&callee.kind, &arguments.positional[..]) {
                (ExprKind::Builtin(Enumerate | Reversed | Zip | Pairwise), _) => is_read,
                (
                    ExprKind::Builtin(All | Any | Counter | Len | List | Max | Min | Prod | Set | Sorted | Sum),
                    [only],
                ) => ptr::eq(only, child),
                _ => false,
            },
            ExprKind::Comprehension(it) => {
                (is_read || it.kind != Collection::Generator) && it.clauses.iter().any(|c| ptr::eq(&c.iterable, child))
            }
            _ => false,
        },
        _ => false,
    };
    if let Node::Expr(Expr { kind: ExprKind::Variable(id), .. }) = node {
        kept[id.0] |= !is_read;
    }
    node.children().into_iter().for_each(|child| mexlab_lang::with_stack(|| find_kept(child, reads(child), kept)));
}

fn each_lazy<'a>(program: &'a Program, mut visit: impl FnMut(&'a Comprehension, Span)) {
    for node in roots(program) {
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
    let bound = comprehension.clauses.iter().flat_map(|clause| assigned(Node::Target(&clause.target)));
    bound.collect()
}

/// The variables that are assigned or deleted anywhere in `node`.
pub fn assigned(node: Node) -> Vec<VariableId> {
    let mut found = Vec::new();
    node.walk(&mut |node| {
        if let Node::Target(Target::Variable(id)) | Node::Expr(Expr { kind: ExprKind::Named(id, _), .. }) = node {
            found.push(*id);
        }
    });
    found
}

/// Visits the targets of the assignments that run at most once.
fn assigned_once(block: &[Stmt], visit: &mut dyn FnMut(VariableId)) {
    fn variables(target: &Target, visit: &mut dyn FnMut(VariableId)) {
        match target {
            Target::Variable(id) => visit(*id),
            Target::Unpack { targets, .. } => targets.iter().for_each(|target| variables(target, visit)),
            Target::Item(_) => {}
        }
    }
    for stmt in block {
        if let StmtKind::Assign { targets, .. } = &stmt.kind {
            targets.iter().for_each(|target| variables(target, visit));
        }
    }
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
        let (mut steady, mut assigned_later) = (vec![false; fixed.len()], vec![false; fixed.len()]);
        for function in &program.functions {
            assigned_once(&function.body, &mut |id| {
                steady[id.0] = program.variable(id).bindings == 1 && function.variables.contains(&id.0);
            });
            for id in function.body.iter().flat_map(|stmt| assigned(Node::Stmt(stmt))) {
                assigned_later[id.0] = program.variable(id).global;
            }
        }
        let mut kept: Vec<bool> = program.variables.iter().map(|variable| variable.global).collect();
        roots(program).for_each(|node| find_kept(node, false, &mut kept));
        let mut looked_up = vec![false; kept.len()];
        for root in roots(program) {
            root.walk(&mut |node| {
                if let Node::Expr(Expr { kind: ExprKind::Compare { first, rest }, .. }) = node
                    && let (ExprKind::Variable(id), [(CompareOp::In | CompareOp::NotIn, _)]) = (&first.kind, &rest[..])
                {
                    looked_up[id.0] = true;
                }
            });
        }
        Routines { functions, lazy, fixed, steady, assigned_later, kept, looked_up }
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

    pub fn is_steady(&self, variable: VariableId) -> bool {
        self.steady[variable.0]
    }

    pub fn is_assigned_later(&self, variable: VariableId) -> bool {
        self.assigned_later[variable.0]
    }

    /// Whether every use of it only reads the items of its value.
    pub fn is_only_read(&self, variable: VariableId) -> bool {
        !self.kept[variable.0]
    }

    pub fn is_looked_up(&self, variable: VariableId) -> bool {
        self.looked_up[variable.0]
    }

    pub fn is_fixed(&self, variable: VariableId) -> bool {
        self.fixed[variable.0]
    }
}
