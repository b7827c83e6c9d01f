//! Moving what every turn of a loop would compute into a feature before it.

use mexlab_model::law::{Binary, Driver, Expr, Feature, Fold, Function, Law, Name, Scope, Source, Type, Unary};

use super::{is_costly, is_sequence, is_total, lookups, pairs};
use crate::export::plan::{fresh_name, function_mut, uses};

/// Where an expression stands.
#[derive(Clone)]
pub struct Place<'a> {
    pub scope: Scope<'a>,
    /// The names whose values differ from turn to turn.
    varying: Vec<Name>,
    /// Whether it is evaluated many times.
    repeats: bool,
    /// Conditions under which it is evaluated at least once. `None` if that depends on what varies.
    reached: Option<Vec<Expr>>,
}

impl<'a> Place<'a> {
    pub fn is_invariant(&self, expr: &Expr) -> bool {
        !self.varying.iter().any(|name| uses(expr, name))
    }

    /// Whether the expression, if it stood here, could be computed once before the loop.
    pub fn can_hoist(&self, expr: &Expr, law: &Law) -> bool {
        self.is_invariant(expr) && (self.reached.is_some() || is_total(expr, law))
    }

    fn given(&self, condition: Expr) -> Place<'a> {
        let reached = self.reached.clone().filter(|_| self.is_invariant(&condition));
        Place { reached: reached.map(|earlier| [earlier, vec![condition]].concat()), ..self.clone() }
    }

    fn inside(&self, source: &Source) -> Place<'a> {
        let longer = |seq: &Expr, than: i64| match seq {
            Expr::Binary(Binary::Range, from, to) => ((**to).clone() - (**from).clone()).binary(Binary::Gt, than),
            _ => seq.clone().unary(Unary::Len).binary(Binary::Gt, than),
        };
        let too_few = i64::from(matches!(source, Source::Pairs(..)));
        let mut place =
            source.sequences().into_iter().fold(self.clone(), |place, seq| place.given(longer(seq, too_few)));
        place.varying.extend(source.names().into_iter().cloned());
        Place { scope: self.scope.inside(source), repeats: true, ..place }
    }
}

struct Hoister<'a> {
    /// The law as it was, for its types and names.
    law: &'a Law,
    /// The function's features so far.
    features: Vec<Feature>,
    /// Those of them that were hoisted, and still mean what they did.
    hoisted: Vec<(Expr, Name)>,
}

/// Hoists within one function. With `fixed`, the whole function counts as a loop in which only those parameters stay.
pub fn within(law: &mut Law, index: usize, fixed: Option<&[Name]>) {
    let mut function = function_mut(law, index).clone();
    let old = law.clone();
    let mut hoister = Hoister { law: &old, features: Vec::new(), hoisted: Vec::new() };
    let parameters = function.parameters.iter().map(|(name, _)| name.clone());
    let mut varying: Vec<Name> = parameters.filter(|name| fixed.is_some_and(|fixed| !fixed.contains(name))).collect();
    let outermost = |function: &Function, varying: &[Name]| Place {
        scope: Scope::of(&old, function),
        varying: varying.to_vec(),
        repeats: fixed.is_some(),
        reached: fixed.is_none().then(Vec::new),
    };
    let mut so_far = Function { features: Vec::new(), repeat: None, ..function.clone() };
    for mut feature in std::mem::take(&mut function.features) {
        let place = outermost(&so_far, &varying);
        so_far.features.push(feature.clone());
        if fixed.is_some() && !(place.is_invariant(&feature.value) && is_total(&feature.value, &old)) {
            varying.push(feature.name.clone());
            hoister.visit(&mut feature.value, &place);
        } else {
            hoister.visit(&mut feature.value, &Place { repeats: false, ..place });
        }
        hoister.hoisted.retain(|(value, _)| !uses(value, &feature.name));
        hoister.features.push(feature);
    }
    let mut place = outermost(&so_far, &varying);
    so_far.repeat = function.repeat.clone();
    if let Some(repeat) = &mut function.repeat {
        repeat.state.iter_mut().for_each(|(_, first)| hoister.visit(first, &place));
        varying.extend(repeat.state.iter().map(|(name, _)| name.clone()));
        place = outermost(&so_far, &varying);
        let turn = match &mut repeat.driver {
            Driver::While(condition) => {
                hoister.visit(condition, &Place { repeats: true, ..place.clone() });
                Place { repeats: true, reached: None, ..place.clone() }
            }
            Driver::For(source) => {
                let turn = place.inside(source);
                source.sequences_mut().into_iter().for_each(|seq| hoister.visit(seq, &place));
                turn
            }
        };
        repeat.step.iter_mut().for_each(|step| hoister.visit(step, &turn));
    }
    hoister.visit(&mut function.body, &place);
    *function_mut(law, index) = Function { features: hoister.features, ..function };
}

impl Hoister<'_> {
    fn visit(&mut self, expr: &mut Expr, place: &Place) {
        if place.repeats && is_costly(expr) && place.is_invariant(expr) && self.hoist(expr, place) {
            return;
        }
        if let Some(quicker) = pairs::over_pairs(expr, &place.scope, self.law) {
            *expr = quicker;
        } else if place.repeats
            && let Some(quicker) = lookups::indexed(expr, place, self.law)
        {
            *expr = quicker;
        }
        match expr {
            Expr::If(condition, then, otherwise) => {
                let (yes, no) = (place.given((**condition).clone()), place.given(!(**condition).clone()));
                self.visit(condition, place);
                self.visit(then, &yes);
                self.visit(otherwise, &no);
            }
            Expr::Binary(op @ (Binary::And | Binary::Or), left, right) => {
                let undecided = place.given(if *op == Binary::And { (**left).clone() } else { !(**left).clone() });
                self.visit(left, place);
                self.visit(right, &undecided);
            }
            Expr::Except { key, otherwise, .. } => {
                self.visit(key, place);
                self.visit(otherwise, &Place { reached: None, ..place.clone() });
            }
            // These stop early, so that their later items need not be defined.
            Expr::Fold(Fold::Any | Fold::All, seq) if matches!(**seq, Expr::Each { .. }) => self.parts(seq, place),
            Expr::Each { .. } => self.parts(expr, place),
            _ => expr.children_mut().into_iter().for_each(|child| self.visit(child, place)),
        }
    }

    /// Visits the parts of a comprehension.
    fn parts(&mut self, each: &mut Expr, place: &Place) {
        let Expr::Each { item, source, filter } = each else { return };
        let turn = place.inside(source);
        let kept = filter.as_ref().map_or_else(|| turn.clone(), |filter| turn.given((**filter).clone()));
        source.sequences_mut().into_iter().for_each(|seq| self.visit(seq, place));
        filter.iter_mut().for_each(|filter| self.visit(filter, &turn));
        self.visit(item, &kept);
    }

    /// Replaces the expression by a feature, if it can be computed early.
    fn hoist(&mut self, expr: &mut Expr, place: &Place) -> bool {
        let mut value = expr.clone();
        if !is_total(expr, self.law) {
            let Some(conditions) = place.reached.clone() else { return false };
            let unused = match place.scope.type_of(expr) {
                Type::Bool => false.into(),
                Type::Char => Expr::Char(' '),
                _ if is_sequence(expr, &place.scope) => Expr::List(Vec::new()),
                _ => 0.into(),
            };
            if let Some(reached) = conditions.into_iter().reduce(|a, b| a.binary(Binary::And, b)) {
                value = reached.choose(value, unused);
            }
        }
        if let Some((_, name)) = self.hoisted.iter().find(|(known, _)| *known == value) {
            *expr = Expr::Var(name.clone());
            return true;
        }
        let known = value.clone();
        let once = Place { scope: place.scope.clone(), varying: Vec::new(), repeats: false, reached: Some(Vec::new()) };
        self.visit(&mut value, &once);
        let mut names = self.law.clone();
        names.main.features.extend(self.features.iter().cloned());
        let name = fresh_name(&names, &stem(expr));
        self.features.push(Feature { name: name.clone(), meaning: String::new(), value });
        self.hoisted.push((known, name.clone()));
        *expr = Expr::Var(name);
        true
    }
}

/// A name that says what the expression is, such as `sorted_piles` or `max_piles`.
fn stem(expr: &Expr) -> String {
    let action = match expr {
        Expr::Unary(op, _) => format!("{op:?}"),
        Expr::Binary(op, ..) => format!("{op:?}"),
        Expr::Fold(fold, _) => format!("{fold:?}"),
        Expr::Call(name, _) => name.trim_start_matches('_').to_owned(),
        _ => "from".into(),
    };
    let mut subject = Name::from("items");
    expr.any(&mut |e| if let Expr::Var(name) = e { (subject = name.clone(), true).1 } else { false });
    format!("{}_{subject}", action.to_lowercase())
}
