//! From a program to its form: runs `moves`, `ending` and `positions`, and reads what they yield.

use mexlab_lang::{Constant, Program, VariableId};
use mexlab_model::{Genre, Play, Work};

use crate::run::{Extent, Kind, Machine, Order, Piece, Run, Seq, Sym, Tabulate};
use crate::{Binary, Binder, Body, Cond, Family, Fault, Form, Layout, Node, Rows, Term, Untranslatable, Var};

/// A move may have this many components that are there only under a condition.
pub(crate) const MOST_OPTIONAL: usize = 6;
const MOST_IN_TUPLE: usize = Extent::LONGEST_TUPLE;

impl Form {
    /// A loop with no `high` has a condition and holds moves, so whoever lists the moves runs it to its end.
    pub fn of(program: &Program) -> Result<Form, Untranslatable> {
        Form::read(program, &[])
    }

    /// Like [`Form::of`], for a program whose top level has run. If it cannot be read otherwise, the long
    /// collections among the `constants` that it left are taken as tables.
    pub fn with_constants(
        program: &Program,
        constants: impl FnOnce() -> Vec<(VariableId, Constant)>,
    ) -> Result<Form, Untranslatable> {
        Form::of(program).or_else(|why| match constants() {
            constants if constants.iter().any(|(_, constant)| constant.is_long()) => Form::read(program, &constants),
            _ => Err(why),
        })
    }

    fn read(program: &Program, constants: &[(VariableId, Constant)]) -> Result<Form, Untranslatable> {
        Reader::start(program, constants, false)?.form()?.whose_loops_end()
    }

    /// For the solver: the form of the rules on positions with tuples of these lengths, each item a parameter.
    /// Loops that have no closed form are run as far as the extent needs, and the rest is a fault.
    pub fn within(
        program: &Program,
        constants: &[(VariableId, Constant)],
        extent: Extent,
        tabulate: Tabulate,
        work: &Work,
    ) -> Result<Form, Untranslatable> {
        let mut reader = Reader::start(program, constants, false)?;
        if extent.lengths.len() != reader.layout.0.len() || extent.lengths.iter().any(|&len| len > Some(MOST_IN_TUPLE))
        {
            return reader.machine.refuse("these are not the parameters of `moves`");
        }
        reader.lay_out(extent.lengths.iter().copied());
        reader.machine.confine(extent.largest, reader.parameters.len(), tabulate, work);
        reader.form()?.whose_loops_end()
    }

    fn whose_loops_end(self) -> Result<Form, Untranslatable> {
        let form = self;
        let is_doubtful = |binder: &Binder| {
            let holds_moves = || form.moves.iter().any(|family| family.binders.contains(binder));
            binder.is_endless() || (binder.high.is_none() && !holds_moves())
        };
        let faults = form.faults.iter().chain(&form.ending_faults).map(|fault| (&fault.binders, fault.line));
        let mut loops = faults.chain(form.moves.iter().map(|family| (&family.binders, family.line)));
        match loops.find(|(binders, _)| binders.iter().any(is_doubtful)) {
            Some((_, line)) => Err(Untranslatable { reason: "this loop is not known to end".into(), line }),
            None => Ok(form),
        }
    }

    /// Like [`Form::of`], with two liberties that keep the values but not the very positions and moves.
    ///
    /// A parameter that is always a tuple of so many integers becomes that many: see [`Layout`]. And
    /// under normal play `[heap] * k` becomes up to three copies of the heap: as many as `k` modulo 2,
    /// and several whenever there were several.
    ///
    /// It also keeps every loop that has no `high`. The caller must show that they end.
    pub fn for_proofs(program: &Program) -> Result<Form, Untranslatable> {
        let mut reader = Reader::start(program, &[], true)?;
        reader.find_tuples();
        reader.form()
    }
}

/// The symbol for each Python parameter of a position.
pub(crate) fn symbols(layout: &Layout) -> Vec<Sym> {
    let parts = (0..).map(|part| Sym::int(Var(part)));
    layout.group(parts, |items| Sym::Seq(Seq::of(Kind::Tuple, items, Default::default())))
}

struct Reader<'p> {
    machine: Machine<'p>,
    layout: Layout,
    parameters: Vec<String>,
    play: Play,
    cancels_pairs: bool,
    /// For each parameter, whether it has been a boolean in every position read.
    booleans: Vec<bool>,
}

/// Components, and when the move has just these.
type Sums = Vec<(Cond, Vec<Vec<Term>>)>;

/// Like [`Sums`], with a gain.
type Moves = Vec<(Cond, Term, Vec<Vec<Term>>)>;

impl<'p> Reader<'p> {
    fn start(program: &'p Program, constants: &[(VariableId, Constant)], cancels_pairs: bool) -> Run<Reader<'p>> {
        let missing = || Untranslatable { reason: "`moves` is not one plain function".into(), line: 0 };
        let moves = program.function_named("moves").ok_or_else(missing)?;
        if program.genre != Genre::Impartial {
            return Err(Untranslatable { reason: "only an impartial game has a form".into(), line: 0 });
        }
        let parameters: Vec<String> =
            moves.parameters.iter().map(|p| program.variable(p.variable).name.clone()).collect();
        let mut machine = Machine::start(program, MOST_IN_TUPLE * parameters.len(), constants);
        let play = play(&mut machine)?;
        let booleans = vec![true; parameters.len()];
        let layout = Layout(parameters.iter().map(|name| (name.clone(), None)).collect());
        Ok(Reader { machine, layout, parameters, play, cancels_pairs: cancels_pairs && play == Play::Normal, booleans })
    }

    /// Takes the layout from the first row. Every other position is held to it later.
    fn find_tuples(&mut self) {
        let (Some(Ok(positions)), size) = (self.machine.global("positions"), self.machine.fresh()) else { return };
        let count = self.parameters.len();
        let lengths = self.machine.enter(|machine| {
            let rows = machine.apply(&positions, vec![Sym::int(size)]).and_then(|value| yielded(machine, &value))?;
            let parts = match rows.pieces.first().map(|piece| &piece.item) {
                Some(Sym::Seq(row)) if count > 1 => machine.fixed(row)?,
                row => row.into_iter().cloned().collect(),
            };
            let length = |part: &Sym| {
                if let Sym::Seq(items) = part { machine.fixed(items).ok().map(|items| items.len()) } else { None }
            };
            Ok(parts.iter().map(length).collect::<Vec<_>>())
        });
        self.lay_out(lengths.unwrap_or_default().0);
    }

    fn lay_out(&mut self, lengths: impl IntoIterator<Item = Option<usize>>) {
        for ((_, slot), length) in self.layout.0.iter_mut().zip(lengths) {
            *slot = length.filter(|length| (1..=MOST_IN_TUPLE).contains(length));
        }
        self.parameters = self.layout.parts();
        self.booleans = vec![true; self.parameters.len()];
    }

    fn form(mut self) -> Run<Form> {
        let position = symbols(&self.layout);
        let (moves, faults) = self.families("moves", position.clone(), Reader::moves)?.unwrap_or_default();
        let (mut ending, mut ending_faults) = (None, Vec::new());
        if let Some(function) = self.machine.global("ending").transpose()? {
            let (term, faults) = self
                .machine
                .enter(|machine| machine.apply(&function, position).and_then(|value| machine.term(&value)))?;
            self.plain(|test| term.any(test) || faults.iter().any(|fault| fault.any(test)))?;
            (ending, ending_faults) = (Some(term), faults);
        }
        let rows = self.rows();
        self.machine.blurs_booleans |= rows.is_err();
        self.machine.check_printing()?;
        Ok(Form { parameters: self.parameters, play: self.play, moves, faults, ending, ending_faults, rows })
    }

    fn rows(&mut self) -> Run<Rows> {
        if self.machine.is_confined() {
            return self.machine.refuse("the rules were read for some of the rows");
        }
        if self.machine.global("start").is_some() {
            return self.machine.refuse("the rows are not positions, since `start` makes positions of them");
        }
        let size = self.machine.fresh();
        self.booleans.fill(true);
        let row = |reader: &mut Self, item: &Sym| Ok(vec![(true.into(), 0.into(), vec![reader.position(item)?])]);
        if let Some((families, faults)) = self.families("positions", vec![Sym::int(size)], row)? {
            return Ok(self.finished_rows(size, families, faults));
        }
        let up_to_size =
            |_| Binder { var: self.machine.fresh(), low: 0.into(), high: Some(size.into()), proceeds: true.into() };
        let binders: Vec<Binder> = self.parameters.iter().map(up_to_size).collect();
        let components = vec![binders.iter().map(|binder| binder.var.into()).collect()];
        let families = vec![Family { binders, guard: true.into(), gain: 0.into(), components, line: 0 }];
        self.booleans.fill(false);
        Ok(self.finished_rows(size, families, Vec::new()))
    }

    fn finished_rows(&self, size: Var, families: Vec<Family>, faults: Vec<Fault>) -> Rows {
        let (booleans, has_booleans) = (self.booleans.clone(), self.machine.blurs_booleans);
        Rows { size, families, faults, booleans, has_booleans, layout: self.layout.clone() }
    }

    /// Refuses what only a quantifier or a recursion can say. `any` searches the terms that were read.
    fn plain(&self, any: impl FnOnce(&mut dyn FnMut(&Term) -> bool) -> bool) -> Run<()> {
        let definitions = self.machine.definitions();
        let mut culprit = definitions.iter().find(|definition| matches!(definition.body, Body::Value(_)));
        any(&mut |term| {
            if let Node::Apply(name, _) = term.node() {
                culprit = definitions.iter().find(|definition| definition.name == *name);
            }
            culprit.is_some()
        });
        let reason = "the result of this loop or recursion has no closed form";
        culprit.map_or(Ok(()), |definition| Err(Untranslatable { reason: reason.into(), line: definition.line }))
    }

    /// What a top-level function yields, if there is one of this name.
    fn families(
        &mut self,
        name: &str,
        arguments: Vec<Sym>,
        read: impl Fn(&mut Self, &Sym) -> Run<Moves>,
    ) -> Run<Option<(Vec<Family>, Vec<Fault>)>> {
        let Some(function) = self.machine.global(name).transpose()? else { return Ok(None) };
        let (seq, faults) = self
            .machine
            .enter(|machine| machine.apply(&function, arguments).and_then(|value| yielded(machine, &value)))?;
        let mut families = Vec::new();
        for piece in seq.pieces.iter() {
            self.machine.blame(piece.span);
            let line = self.machine.line(piece.span);
            for (test, item) in alternatives(&piece.item) {
                for (when, gain, components) in read(self, &item)? {
                    let guard = Cond::all([piece.guard.clone(), test.clone(), when]);
                    families.push(Family { binders: piece.binders.clone(), guard, gain, components, line });
                }
            }
        }
        families.retain(|family| !family.guard.is_false());
        self.plain(|test| {
            families.iter().any(|family| family.any(test)) || faults.iter().any(|fault| fault.any(test))
        })?;
        Ok(Some((families, faults)))
    }

    fn moves(&mut self, item: &Sym) -> Run<Moves> {
        let (gain, after) = match (self.play, item) {
            (Play::Scoring, Sym::Seq(pair)) if matches!(pair.kind, Kind::Tuple | Kind::List) => {
                match &self.machine.fixed(pair)?[..] {
                    [gain, after] => (self.machine.term(gain)?, after.clone()),
                    _ => return self.machine.refuse("a scoring move is not a gain and a position"),
                }
            }
            (Play::Scoring, _) => return self.machine.refuse("a scoring move is not a gain and a position"),
            _ => (0.into(), item.clone()),
        };
        let mut moves = Vec::new();
        for (test, after) in alternatives(&after) {
            let sums = match &after {
                Sym::Seq(seq) if seq.kind == Kind::List => self.sums(seq)?,
                _ => vec![(true.into(), vec![self.position(&after)?])],
            };
            moves.extend(sums.into_iter().map(|(when, components)| (&test & &when, gain.clone(), components)));
        }
        Ok(moves)
    }

    fn sums(&mut self, list: &Seq) -> Run<Sums> {
        let mut sums: Sums = vec![(true.into(), Vec::new())];
        for piece in list.pieces.iter() {
            for (guard, position) in self.components(piece)? {
                let with = |(when, parts): &(Cond, Vec<Vec<Term>>)| {
                    (when & &guard, [&parts[..], std::slice::from_ref(&position)].concat())
                };
                let without = |(when, parts): &(Cond, Vec<Vec<Term>>)| (when & &!&guard, parts.clone());
                sums = sums
                    .iter()
                    .flat_map(|sum| [with(sum), without(sum)])
                    .filter(|(when, _)| !when.is_false())
                    .collect();
                if sums.len() > 1 << MOST_OPTIONAL || list.order == Order::Repeating {
                    return self.machine.refuse("the number of components depends on the position");
                }
            }
        }
        Ok(sums)
    }

    /// The components that one piece of a list stands for, each with when it is there.
    fn components(&mut self, piece: &Piece) -> Run<Vec<(Cond, Vec<Term>)>> {
        if let Some(turns) = self.machine.unrolled(piece, 1 << MOST_OPTIONAL)? {
            return Ok(turns.iter().map(|turn| self.components(turn)).collect::<Run<Vec<_>>>()?.concat());
        }
        let position = self.position(&piece.item)?;
        let guards = match &piece.binders[..] {
            [] => vec![true.into()],
            [binder]
                if self.cancels_pairs
                    && let Some((low, high)) = binder.range()
                    && !piece.guard.mentions(binder.var)
                    && position.iter().all(|part| !part.mentions(binder.var)) =>
            {
                let copies = &(high - low) + 1;
                vec![
                    copies.at_least(1),
                    copies.at_least(2),
                    &copies.at_least(2) & &copies.binary(Binary::Mod, 2).equals(1),
                ]
            }
            _ => return self.machine.refuse("the number of components depends on the position"),
        };
        Ok(guards.iter().map(|guard| (&piece.guard & guard, position.clone())).collect())
    }

    fn position(&mut self, value: &Sym) -> Run<Vec<Term>> {
        if let Sym::Choice(choice) = value {
            let (then, otherwise) = (self.position(&choice.1)?, self.position(&choice.2)?);
            return Ok(then.into_iter().zip(otherwise).map(|(a, b)| choice.0.choose(a, b)).collect());
        }
        let given = match value {
            Sym::Seq(seq) if self.layout.0.len() > 1 && matches!(seq.kind, Kind::Tuple | Kind::List) => {
                self.machine.fixed(seq)?
            }
            _ => vec![value.clone()],
        };
        let mut parts = Vec::new();
        for (at, parameter) in given.into_iter().enumerate() {
            match (self.layout.0.get(at).and_then(|(_, length)| *length), &parameter) {
                (None, _) => parts.push(parameter),
                (Some(length), Sym::Seq(items))
                    if items.kind == Kind::Tuple
                        && let items = self.machine.fixed(items)?
                        && items.len() == length =>
                {
                    parts.extend(items)
                }
                _ => return self.machine.refuse("the length of a tuple in the position varies"),
            }
        }
        self.booleans.iter_mut().zip(&parts).for_each(|(boolean, part)| *boolean &= matches!(part, Sym::Bool(_)));
        self.machine.blurs_booleans |= parts.iter().any(Sym::may_be_boolean);
        match parts.iter().map(Sym::as_term).collect::<Option<Vec<Term>>>() {
            Some(terms) if terms.len() == self.parameters.len() => Ok(terms),
            _ => self.machine.refuse("a position is not made of integers"),
        }
    }
}

pub(crate) fn play(machine: &mut Machine) -> Run<Play> {
    Ok(match machine.global("PLAY").transpose()? {
        None => Play::Normal,
        Some(Sym::Str(play)) if &*play == "normal" => Play::Normal,
        Some(Sym::Str(play)) if &*play == "misere" => Play::Misere,
        Some(Sym::Str(play)) if &*play == "scoring" => Play::Scoring,
        Some(_) => return machine.refuse("PLAY is not known"),
    })
}

/// The items of what a function gave, where `None` has none.
pub(crate) fn yielded(machine: &mut Machine, value: &Sym) -> Run<Seq> {
    match value {
        Sym::None => Ok(Seq::new(Kind::List, Order::Exact, Vec::new())),
        Sym::Choice(choice) => machine.either(&choice.0, [&choice.1, &choice.2], yielded),
        _ => machine.items(value),
    }
}

/// Each value that a choice may be, with when it is.
pub(crate) fn alternatives(value: &Sym) -> Vec<(Cond, Sym)> {
    let Sym::Choice(choice) = value else { return vec![(true.into(), value.clone())] };
    let under = |test: Cond, value| alternatives(value).into_iter().map(move |(when, value)| (&test & &when, value));
    under(choice.0.clone(), &choice.1).chain(under(!&choice.0, &choice.2)).collect()
}
