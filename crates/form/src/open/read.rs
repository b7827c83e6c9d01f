//! Runs `moves`, `positions` and claims on parts of any length.

use std::sync::Arc;

use mexlab_lang::{Claim, FunctionId, Program, Span};
use mexlab_model::column::{DRAW, WIN};
use mexlab_model::{Int, Play, Value};

use super::Context;
use crate::read::{alternatives, play, yielded};
use crate::run::{Kind, Machine, Order, Piece, Run, Seq, Sym};
use crate::{Binder, Call, Cond, CondNode, Derived, Fault, Node, Term, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An integer or a boolean.
    Number,
    /// A tuple of those.
    Numbers,
    Text,
}

/// One parameter of a position.
#[derive(Clone, Debug)]
pub enum Part {
    Number(Term),
    Items(Items),
}

#[derive(Clone, Debug)]
pub struct Items {
    pub(super) seq: Seq,
    /// The symbol for its items and the variable for its length, if nothing is known of it.
    pub unknown: Option<(Arc<str>, Var)>,
}

/// What a generator gives for each choice of the bound variables that passes the guard.
#[derive(Clone, Debug)]
pub struct Yield {
    /// Each is a plain range.
    pub binders: Vec<Binder>,
    pub guard: Cond,
    pub gain: Term,
    pub components: Vec<Vec<Part>>,
    /// The sequences in it that are known only to come from a generator that calls itself.
    pub promises: Vec<Promise>,
    pub line: u32,
    pub source: String,
}

#[derive(Clone, Debug)]
pub struct Promise {
    pub generator: FunctionId,
    /// The function in the guard that says so.
    pub predicate: Arc<str>,
    pub arguments: Vec<Term>,
    pub items: Part,
}

pub struct Moves {
    pub play: Play,
    pub families: Vec<Yield>,
    /// When Python may raise in `moves`.
    pub fails: Cond,
    /// What `ending` gives, and when it may raise.
    pub ending: Option<(Term, Cond)>,
}

/// A function that yields tuples of integers, with its own calls as promises.
pub struct Generator {
    pub function: FunctionId,
    pub parameters: Vec<Var>,
    pub families: Vec<Yield>,
}

pub struct RowFamilies {
    pub size: Var,
    pub families: Vec<Yield>,
    /// When Python may raise in `positions` itself. `None` if that cannot be put.
    pub fails: Option<Cond>,
    pub generators: Vec<Generator>,
}

pub struct Expression {
    pub value: Term,
    pub fails: Cond,
    /// Where it reads result columns at other positions.
    pub calls: Vec<Call>,
    /// The source and the value of each outermost fold in it, in the order of evaluation.
    pub folds: Vec<(String, Term)>,
}

impl Shape {
    pub fn of(value: &Value) -> Option<Shape> {
        match value {
            Value::Str(_) => Some(Shape::Text),
            Value::Tuple(_) => Part::numbers(value).map(|_| Shape::Numbers),
            _ => value.to_int().map(|_| Shape::Number),
        }
    }
}

impl Part {
    /// The items of a tuple of integers, or the code points of a string.
    pub fn numbers(value: &Value) -> Option<Vec<Int>> {
        match value {
            Value::Str(text) => Some(text.chars().map(|c| Int::Small(c as i64)).collect()),
            _ => value.as_tuple()?.iter().map(Value::to_int).collect(),
        }
    }

    /// The reverse of [`Part::numbers`].
    pub fn value(numbers: Vec<Int>, is_text: bool) -> Option<Value> {
        if !is_text {
            return Some(numbers.into_iter().map(Value::Int).collect());
        }
        let character = |code: Int| char::from_u32(code.to_i64()?.try_into().ok()?);
        numbers.into_iter().map(character).collect::<Option<String>>().map(|text| text.as_str().into())
    }

    /// Whether `test` holds for any term in it.
    pub fn any(&self, test: &mut dyn FnMut(&Term) -> bool) -> bool {
        match self {
            Part::Number(term) => term.any(test),
            Part::Items(items) => items.seq.pieces.iter().any(|piece| {
                piece.binders.iter().any(|binder| binder.any(test))
                    || piece.guard.any(test)
                    || piece.item.as_code().is_some_and(|item| item.any(test))
            }),
        }
    }

    fn symbol(&self) -> Sym {
        match self {
            Part::Number(term) => Sym::int(term),
            Part::Items(items) => Sym::Seq(items.seq.clone()),
        }
    }
}

impl Yield {
    /// That the bound variables are a choice that passes the guard.
    pub fn holds(&self) -> Cond {
        Cond::all(self.binders.iter().map(Binder::holds).chain([self.guard.clone()]))
    }
}

impl<'a> Context<'a> {
    /// A part of which nothing is known. Its length is taken not to be negative, which the caller must assume.
    pub fn unknown(&self, name: &str, shape: Shape) -> Part {
        let var = self.symbols.fresh();
        if shape == Shape::Number {
            self.symbols.name(var, name);
            return Part::Number(var.into());
        }
        self.symbols.name(var, &format!("len({name})"));
        let (name, index) = (self.symbols.declare(name, Some(var.into())), self.symbols.fresh());
        let kind = if shape == Shape::Text { Kind::Str } else { Kind::Tuple };
        Part::Items(Items { seq: Seq::unknown(kind, &name, &[], index, &var.into()), unknown: Some((name, var)) })
    }

    /// Runs `task` on a machine of its own.
    fn with_machine<T>(
        &self,
        program: &Program,
        shapes: &[Shape],
        task: impl FnOnce(&mut Machine) -> Run<T>,
    ) -> Run<T> {
        let mut machine = Machine::start(program, self.symbols.next_var.get() as usize, &[]);
        machine.open(self.clone());
        machine.blurs_booleans |= shapes.iter().any(|shape| *shape != Shape::Text);
        let result = task(&mut machine)?;
        machine.check_printing()?;
        match machine.definitions().first() {
            Some(definition) => Err(crate::Untranslatable {
                reason: "the result of this loop or recursion has no closed form".into(),
                line: definition.line,
            }),
            None => Ok(result),
        }
    }

    fn fails(&self, machine: &Machine, faults: &[Fault]) -> Run<Cond> {
        let each = faults.iter().map(|fault| self.exists(&fault.binders, &fault.guard)).collect::<Option<Vec<_>>>();
        each.map_or_else(|| machine.refuse("the length of a loop has no closed form"), |each| Ok(Cond::any_of(each)))
    }

    pub fn moves(&self, program: &Program, shapes: &[Shape], position: &[Part]) -> Run<Moves> {
        self.with_machine(program, shapes, |machine| {
            let (play, arguments) = (play(machine)?, position.iter().map(Part::symbol).collect::<Vec<_>>());
            let Some(moves) = machine.global("moves").transpose()? else {
                return machine.refuse("there is no `moves`");
            };
            let (seq, faults) = machine.enter(|m| m.apply(&moves, arguments.clone()).and_then(|v| yielded(m, &v)))?;
            let families = families(machine, &seq, &mut |machine, item| moved(machine, play, shapes, item))?;
            let mut ending = None;
            if let Some(function) = machine.global("ending").transpose()? {
                let (term, faults) = machine.enter(|m| m.apply(&function, arguments).and_then(|v| m.term(&v)))?;
                ending = Some((term, self.fails(machine, &faults)?));
            }
            Ok(Moves { play, families, fails: self.fails(machine, &faults)?, ending })
        })
    }

    pub fn rows(&self, program: &Program, shapes: &[Shape]) -> Run<RowFamilies> {
        let read = |kind| self.with_machine(program, shapes, |machine| self.rows_from(machine, shapes, kind));
        read(Kind::Tuple).or_else(|why| read(Kind::List).map_err(|_| why))
    }

    /// Generators that call themselves are taken to yield this kind of sequence, and are then held to that.
    fn rows_from(&self, machine: &mut Machine, shapes: &[Shape], kind: Kind) -> Run<RowFamilies> {
        let size = self.symbols.fresh();
        let Some(positions) = machine.global("positions").transpose()? else {
            let up_to_size =
                |_| Binder { var: self.symbols.fresh(), low: 0.into(), high: Some(size.into()), proceeds: true.into() };
            let binders: Vec<Binder> = shapes.iter().map(up_to_size).collect();
            let components = vec![binders.iter().map(|binder| Part::Number(binder.var.into())).collect()];
            let (guard, gain, promises, source) = (true.into(), 0.into(), Vec::new(), String::new());
            let families = vec![Yield { binders, guard, gain, components, promises, line: 0, source }];
            return Ok(RowFamilies { size, families, fails: Some(false.into()), generators: Vec::new() });
        };
        machine.promise(kind);
        let (seq, faults) =
            machine.enter(|m| m.apply(&positions, vec![Sym::int(size)]).and_then(|v| yielded(m, &v)))?;
        let row = |parts| vec![(true.into(), 0.into(), vec![parts])];
        let rows = families(machine, &seq, &mut |machine, item| position(machine, shapes, item).map(row))?;
        let mut generators: Vec<Generator> = Vec::new();
        while let Some((function, count)) = machine.promised().get(generators.len()).copied() {
            let parameters: Vec<Var> = (0..count).map(|_| self.symbols.fresh()).collect();
            let (seq, _) = machine.enter(|machine| machine.unfolded(function, &parameters))?;
            let mut read = |machine: &mut Machine, item: &Sym| items(machine, kind, item).map(|part| row(vec![part]));
            generators.push(Generator { function, parameters, families: families(machine, &seq, &mut read)? });
        }
        Ok(RowFamilies { size, families: rows, fails: self.fails(machine, &faults).ok(), generators })
    }

    /// The number or truth that a claim gives, with `cell` for each column that is not derived.
    pub fn expression(&self, claim: &Claim, derived: Derived, cell: &dyn Fn(&str) -> Option<Part>) -> Run<Expression> {
        let program = &claim.program;
        let mut whole = Expression { value: 0.into(), fails: false.into(), calls: Vec::new(), folds: Vec::new() };
        let (mut cells, mut shapes) = (Vec::new(), Vec::new());
        for parameter in &program.function(claim.function).parameters[..claim.columns.len()] {
            let name = program.variable(parameter.variable).name.as_str();
            let part = match derived.iter().position(|(column, _)| *column == name) {
                Some(at) => {
                    let inner = self.expression(derived[at].1, &derived[..at], cell)?;
                    whole.fails = &whole.fails | &inner.fails;
                    whole.calls.extend(inner.calls);
                    whole.folds.extend(inner.folds);
                    Some(Part::Number(inner.value))
                }
                None => cell(name),
            };
            let unknown = || crate::Untranslatable { reason: format!("nothing says what {name} holds"), line: 0 };
            let part = part.ok_or_else(unknown)?;
            let is_text = matches!(&part, Part::Items(items) if items.seq.kind == Kind::Str);
            shapes.push(if is_text { Shape::Text } else { Shape::Number });
            cells.push(match &part {
                Part::Number(term) if matches!(name, WIN | DRAW) => Sym::Bool(term.differs(0)),
                _ => part.symbol(),
            });
        }
        self.with_machine(program, &shapes, |machine| {
            let (value, faults) = machine.enter(|m| m.function(claim.function).and_then(|f| m.apply(&f, cells)))?;
            let Some(value) = value.as_term() else {
                return machine.refuse("this may give something other than a number, True or False");
            };
            whole.calls.extend_from_slice(machine.calls());
            whole.folds.extend(machine.folds().iter().map(|(span, term)| (source(program, *span), term.clone())));
            Ok(Expression { value, fails: &whole.fails | &self.fails(machine, &faults)?, ..whole })
        })
    }
}

fn source(program: &Program, span: Span) -> String {
    program.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// When an item is a move with this gain and these components.
type Readings = Vec<(Cond, Term, Vec<Vec<Part>>)>;

fn families(
    machine: &mut Machine,
    seq: &Seq,
    read: &mut dyn FnMut(&mut Machine, &Sym) -> Run<Readings>,
) -> Run<Vec<Yield>> {
    let mut families = Vec::new();
    for piece in seq.pieces.iter() {
        machine.blame(piece.span);
        if piece.binders.iter().any(|binder| binder.range().is_none()) {
            return machine.refuse("the length of this loop has no closed form");
        }
        let (line, source) = (machine.line(piece.span), source(machine.program(), piece.span));
        for (test, item) in alternatives(&piece.item) {
            for (when, gain, components) in read(machine, &item)? {
                let guard = Cond::all([piece.guard.clone(), test.clone(), when]);
                let promises = guard.conjuncts().iter().filter_map(|test| promise(machine, test)).collect();
                let (binders, source) = (piece.binders.clone(), source.clone());
                families.push(Yield { binders, guard, gain, components, promises, line, source });
            }
        }
    }
    families.retain(|family| !family.guard.is_false());
    Ok(families)
}

fn promise(machine: &mut Machine, test: &Cond) -> Option<Promise> {
    let CondNode::NonZero(term) = test.node() else { return None };
    let Node::Apply(name, arguments) = term.node() else { return None };
    let (generator, seq) = machine.promised_by(name, arguments.first()?)?;
    let items = Part::Items(Items { seq: Seq { kind: Kind::Tuple, ..seq }, unknown: None });
    Some(Promise { generator, predicate: name.clone(), arguments: arguments[1..].to_vec(), items })
}

fn moved(machine: &mut Machine, play: Play, shapes: &[Shape], item: &Sym) -> Run<Readings> {
    let (gain, after) = match (play, item) {
        (Play::Scoring, Sym::Seq(pair)) if matches!(pair.kind, Kind::Tuple | Kind::List) => {
            match &machine.fixed(pair)?[..] {
                [gain, after] => (machine.term(gain)?, after.clone()),
                _ => return machine.refuse("a scoring move is not a gain and a position"),
            }
        }
        (Play::Scoring, _) => return machine.refuse("a scoring move is not a gain and a position"),
        _ => (0.into(), item.clone()),
    };
    let mut moves = Vec::new();
    for (test, after) in alternatives(&after) {
        let mut sums = vec![(test, gain.clone(), Vec::new())];
        let components = match &after {
            Sym::Seq(list) if list.kind == Kind::List => list.clone(),
            _ => Seq::of(Kind::List, [after.clone()], Span::default()),
        };
        if components.order == Order::Repeating || components.pieces.len() > crate::read::MOST_OPTIONAL {
            return machine.refuse("the number of components depends on the position");
        }
        for Piece { binders, guard, item, .. } in components.pieces.iter() {
            if !binders.is_empty() {
                return machine.refuse("the number of components depends on the position");
            }
            let parts = position(machine, shapes, item)?;
            let both = |(when, gain, earlier): (Cond, Term, Vec<Vec<Part>>)| {
                let with = [&earlier[..], std::slice::from_ref(&parts)].concat();
                [(&when & guard, gain.clone(), with), (&when & &!guard, gain, earlier)]
            };
            sums = sums.into_iter().flat_map(both).filter(|(when, ..)| !when.is_false()).collect();
        }
        moves.extend(sums);
    }
    Ok(moves)
}

fn position(machine: &mut Machine, shapes: &[Shape], value: &Sym) -> Run<Vec<Part>> {
    let given = match value {
        Sym::Seq(seq) if shapes.len() > 1 && matches!(seq.kind, Kind::Tuple | Kind::List) => machine.fixed(seq)?,
        _ => vec![value.clone()],
    };
    if given.len() != shapes.len() {
        return machine.refuse("this does not have as many parts as a position");
    }
    let part = |(shape, value): (&Shape, &Sym)| match shape {
        Shape::Number => machine.blurred(value).map(Part::Number),
        Shape::Numbers => items(machine, Kind::Tuple, value),
        Shape::Text => items(machine, Kind::Str, value),
    };
    shapes.iter().zip(&given).map(part).collect()
}

/// A sequence of just this kind, whose items are numbers unless it is a string.
fn items(machine: &mut Machine, kind: Kind, value: &Sym) -> Run<Part> {
    let has_kind = |(_, value): &(Cond, Sym)| match value {
        Sym::Str(_) | Sym::Char(_) => kind == Kind::Str,
        Sym::Seq(seq) => seq.kind == kind,
        _ => false,
    };
    let is_plain = |piece: &Piece| {
        let item = if kind == Kind::Str { piece.item.as_char() } else { piece.item.as_term() };
        item.is_some() && piece.binders.iter().all(|binder| binder.range().is_some())
    };
    let seq = if alternatives(value).iter().all(has_kind) { Some(machine.items(value)?) } else { None };
    let Some(seq) = seq.filter(|seq| seq.order == Order::Exact && seq.pieces.iter().all(is_plain)) else {
        return machine
            .refuse("a part of this position is not a number, a string or a tuple of numbers, like the rows'");
    };
    let pieces = seq.pieces.iter().map(|piece| Piece { span: Span::default(), ..piece.clone() }).collect();
    let kind = if kind == Kind::Str { kind } else { Kind::Tuple };
    Ok(Part::Items(Items { seq: Seq::new(kind, Order::Exact, pieces), unknown: None }))
}
