//! A law made ready for a program: quick on long sequences, safe in recursion, and guarded by its domain.
//!
//! A plan is still a [`Law`], with two additions that only the back ends know: features that are requirements,
//! and calls of intrinsics.

use std::collections::{BTreeMap, BTreeSet};

use mexlab_model::grouped;
use mexlab_model::law::{Binary, Driver, Expr, Feature, Function, LAW, Law, Name, Source, Type, Unary};

use super::{Domain, residues, speed};

/// The name of a feature that must be true. Its meaning is the complaint.
pub const REQUIRED: &str = "required!";

/// `(sorted, x)`: how many items are below `x`.
pub const COUNT_BELOW: &str = "_count_below";
/// `(sorted, x)`: how many items are at most `x`.
pub const COUNT_UP_TO: &str = "_count_up_to";
/// `(items)`: in how many pairs the earlier item is the larger.
pub const INVERSIONS: &str = "_inversions";
/// `(items)`: the largest of the first 0, 1, 2, ... items, where that of none is 0.
pub const RUNNING_MAXIMA: &str = "_running_maxima";
/// `(graph, values, cost)`: for each vertex the least, over all that it reaches, of the value plus `cost` for each edge.
pub const RELAXED: &str = "_relaxed";
/// `(list, from, to, items)`: `list[:from] + items + list[to:]`. It is a loop's step for `list`, which it changes.
pub const SPLICE: &str = "_splice";
/// `(start, width)`: the number in these bits of [`Plan::packed`], lowest first.
pub const UNPACK: &str = "_unpack";

/// The deepest recursion that is left to the stack. Even unoptimised, its frames fit in the usual 8 MB.
pub const DEEPEST_ON_STACK: usize = 5000;
/// The deepest recursion whose results are remembered. The support functions hold this number too.
pub const DEEPEST_REMEMBERED: usize = 2_000_000;

pub struct Plan {
    /// Nothing calls its main function.
    pub law: Law,
    /// How each function that can reach itself is run.
    pub recursions: BTreeMap<Name, Recursion>,
    /// Lines of text that hold six bits in each character.
    pub packed: Vec<String>,
}

#[derive(Clone)]
pub enum Recursion {
    /// It runs on the stack, and stops if it gets too deep.
    Plain,
    /// Its results are remembered, which also lets it go deeper than the stack.
    Remembered {
        /// The parameters that can differ between two calls while results are kept.
        keys: Vec<usize>,
        /// Whether results are kept from one position to the next.
        is_lasting: bool,
    },
    /// It takes a natural number, and its results are computed in order and kept.
    Tabulated,
}

impl Plan {
    pub fn new(law: &Law, domain: &Domain) -> Plan {
        let (is_modular, mut law) = (law.modulus.is_some(), law.lowered().into_owned());
        if law.functions().any(|function| function.calls(LAW)) {
            let names: Vec<Name> = law.main.parameters.iter().map(|(name, _)| name.clone()).collect();
            let inner = law.clone();
            (law.main.features, law.main.repeat, law.helpers) = Default::default();
            law.main.body = adopt(&mut law, &inner, "formula", &names);
        }
        let tabulated = if is_modular { residues::improve(&mut law) } else { Vec::new() };
        speed::improve(&mut law);
        let origins = speed::origins(&law);
        domain.guard(&mut law);
        (0..=law.helpers.len()).for_each(|index| speed::edit_in_place(&mut law, index));
        let recursion = |function: &Function| match origins.get(&function.name) {
            _ if tabulated.contains(&function.name) => Recursion::Tabulated,
            Some(origins) => Recursion::of(function, origins),
            None => Recursion::Plain,
        };
        let recursive = law.helpers.iter().filter(|function| reaches(&law, function, &function.name));
        let recursions = recursive.map(|function| (function.name.clone(), recursion(function))).collect();
        Plan { law, recursions, packed: Vec::new() }
    }

    /// What the opening comment says about the depth of calls.
    pub fn depth_note(&self, plain: usize) -> Option<String> {
        let depths = self.recursions.values().filter_map(|recursion| match recursion {
            Recursion::Plain => Some(plain),
            Recursion::Remembered { .. } => Some(DEEPEST_REMEMBERED),
            Recursion::Tabulated => None,
        });
        depths.min().map(|depth| {
            format!("It stops with an error if its recursion gets more than {} calls deep.", grouped(depth))
        })
    }
}

impl Recursion {
    fn of(function: &Function, origins: &[Option<Name>]) -> Recursion {
        let all = 0..function.parameters.len();
        let is_seq = |index: &usize| matches!(function.parameters[*index].1, Type::Seq(_));
        let is_lasting = !all.clone().any(|index| is_seq(&index) && origins[index].is_some());
        let keys: Vec<usize> = all.filter(|&index| is_lasting || origins[index].is_none()).collect();
        // Arguments that are divided end the recursion soon, and sequences are too dear to keep for a single use.
        let divides = |e: &Expr| {
            matches!(e, Expr::Binary(Binary::FloorDiv | Binary::Shr | Binary::Mod, ..) | Expr::Unary(Unary::Isqrt, _))
        };
        let mut steps =
            |e: &Expr| matches!(e, Expr::Call(name, _) if *name == function.name) && !e.any(&mut { divides });
        let is_long = function.expressions().into_iter().any(|expr| expr.any(&mut steps));
        match function.branches() || (is_long || !is_lasting) && !keys.iter().any(is_seq) {
            true => Recursion::Remembered { keys, is_lasting },
            false => Recursion::Plain,
        }
    }
}

/// The helper of this index, or else the main function.
pub fn function_mut(law: &mut Law, index: usize) -> &mut Function {
    law.helpers.get_mut(index).unwrap_or(&mut law.main)
}

pub fn requirement(test: Expr, complaint: String) -> Feature {
    Feature { name: REQUIRED.into(), meaning: complaint, value: test }
}

/// The names of the functions that it calls.
fn callees(function: &Function) -> BTreeSet<Name> {
    let mut found = BTreeSet::new();
    for expr in function.expressions() {
        expr.any(&mut |e| {
            found.extend(if let Expr::Call(name, _) = e { Some(name.clone()) } else { None });
            false
        });
    }
    found
}

/// Whether a call of `from` can lead to a call of `to`.
pub fn reaches(law: &Law, from: &Function, to: &str) -> bool {
    let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
    while let Some(function) = open.pop() {
        open.extend(callees(function).iter().filter(|&name| seen.insert(name.clone())).filter_map(|f| law.function(f)));
    }
    seen.contains(to)
}

/// Whether the name occurs free in the expression.
pub fn uses(expr: &Expr, name: &Name) -> bool {
    match expr {
        Expr::Var(used) => used == name,
        Expr::Each { source, .. } if source.names().contains(&name) => source.sequences().iter().any(|e| uses(e, name)),
        _ => expr.children().into_iter().any(|child| uses(child, name)),
    }
}

pub fn binds(expr: &Expr, name: &Name) -> bool {
    expr.any(&mut |e| matches!(e, Expr::Each { source, .. } if source.names().contains(&name)))
}

/// The expression with its free variables renamed, unless it binds one of the names itself.
pub fn renamed(expr: &Expr, pairs: &[(Name, Name)]) -> Option<Expr> {
    let changes = || pairs.iter().filter(|(old, new)| old != new && expr.mentions(old));
    let bindings: Vec<_> = changes().map(|(old, new)| (old.clone(), Expr::Var(new.clone()))).collect();
    changes().all(|(old, new)| !binds(expr, old) && !binds(expr, new)).then(|| expr.clone().substitute(&bindings))
}

/// Every name that the function declares outside its comprehensions.
pub fn declared(function: &Function) -> Vec<&Name> {
    let mut names: Vec<&Name> = function.parameters.iter().map(|(name, _)| name).collect();
    names.extend(function.features.iter().map(|feature| &feature.name));
    if let Some(repeat) = &function.repeat {
        names.extend(repeat.state.iter().map(|(name, _)| name));
        names.extend(source_of(&repeat.driver).into_iter().flat_map(Source::names));
    }
    names
}

pub fn source_of(driver: &Driver) -> Option<&Source> {
    if let Driver::For(source) = driver { Some(source) } else { None }
}

/// A name like `stem` that means nothing anywhere in the law.
pub fn fresh_name(law: &Law, stem: &str) -> Name {
    let is_taken = |name: &Name| {
        law.functions().any(|function| {
            let is_bound = function.expressions().iter().any(|expr| binds(expr, name));
            function.name == *name || declared(function).contains(&name) || is_bound
        })
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    [stem.to_owned()].into_iter().chain(numbered).map(Name::from).find(|name| !is_taken(name)).unwrap_or_default()
}

/// An expression for another law's value at the leading `arguments`. Its functions become helpers where they must.
pub fn adopt(law: &mut Law, other: &Law, stem: &str, arguments: &[Name]) -> Expr {
    let other = other.lowered();
    let main = &other.main;
    let pairs: Vec<_> = main.parameters.iter().map(|(name, _)| name.clone()).zip(arguments.iter().cloned()).collect();
    if main.features.is_empty()
        && main.repeat.is_none()
        && callees(main).is_empty()
        && let Some(body) = renamed(&main.body, &pairs)
    {
        return body;
    }
    let (first, mut names) = (law.helpers.len(), Vec::new());
    for function in other.functions() {
        let is_free = function.name != main.name && law.function(&function.name).is_none();
        let name = if is_free { function.name.clone() } else { fresh_name(law, stem) };
        names.push((function.name.clone(), name.clone()));
        law.helpers.push(Function { name, ..function.clone() });
    }
    let mut redirect = |e: &mut Expr| {
        if let Expr::Call(name, _) = e
            && let Some((_, new)) = names.iter().find(|(old, _)| old == name)
        {
            *name = new.clone();
        }
    };
    let mut call = Expr::call(main.name.clone(), Vec::from_iter(pairs.into_iter().map(|(_, name)| Expr::Var(name))));
    law.helpers[first..].iter_mut().flat_map(Function::expressions_mut).for_each(|expr| expr.rewrite(&mut redirect));
    redirect(&mut call);
    call
}
