//! What is to be proved or tried, whether it came from a claim or from a law.

use mexlab_form::{Body, Call, Cond, Definition, Fault, Formula, Node, Term};
use mexlab_model::RESULT_COLUMNS;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// Result columns are applied functions in it.
    pub holds: Cond,
    pub faults: Vec<Fault>,
    pub calls: Vec<Call>,
    pub definitions: Vec<Definition>,
    /// What the argument calls it, such as "the claim".
    pub name: String,
}

/// Gives what is known of a result column at a position.
pub(crate) type Columns<'a> = &'a dyn Fn(&str, &[Term]) -> Option<Term>;

impl Statement {
    pub fn of_claim(formula: Formula) -> Statement {
        let Formula { value, faults, calls, definitions } = formula;
        Statement { holds: value.differs(0), faults, calls, definitions, name: "the claim".into() }
    }

    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        self.holds.any(test) || self.definitions.iter().any(|definition| definition.any(test))
    }

    pub fn reads(&self, column: &str) -> bool {
        self.any(&mut |term| matches!(term.node(), Node::Apply(name, _) if **name == *column))
    }

    /// The statement with what is known put for the result columns. Its definitions get new names, by `version`.
    pub fn with(&self, columns: Columns, version: usize) -> Statement {
        let is_changed =
            |name: &str| self.definitions.iter().any(|d| *d.name == *name && matches!(d.body, Body::Exists { .. }));
        let renamed = |name: &str| if is_changed(name) { format!("{name}.{version}").into() } else { name.into() };
        fn change(term: &Term, columns: Columns, renamed: &dyn Fn(&str) -> std::sync::Arc<str>) -> Option<Term> {
            let Node::Apply(name, arguments) = term.node() else { return None };
            let arguments: Vec<Term> =
                arguments.iter().map(|a| a.replace(&mut |inner| change(inner, columns, renamed))).collect();
            let known = RESULT_COLUMNS.contains(&&**name).then(|| columns(name, &arguments)).flatten();
            Some(known.unwrap_or_else(|| Term::apply(renamed(name), arguments)))
        }
        let change = |term: &Term| change(term, columns, &renamed);
        let cond = |cond: &Cond| cond.replace(&mut |term| change(term));
        let binders = |binders: &[mexlab_form::Binder]| {
            binders.iter().map(|binder| binder.replace(&mut |term| change(term))).collect()
        };
        let definition = |old: &Definition| match &old.body {
            Body::Exists { binders: own, guard } => Definition {
                name: renamed(&old.name),
                body: Body::Exists { binders: binders(own), guard: cond(guard) },
                ..old.clone()
            },
            Body::Value(_) => old.clone(),
        };
        let fault = |old: &Fault| Fault { binders: binders(&old.binders), guard: cond(&old.guard), ..*old };
        Statement {
            holds: cond(&self.holds),
            faults: self.faults.iter().map(fault).collect(),
            definitions: self.definitions.iter().map(definition).collect(),
            ..self.clone()
        }
    }
}
