//! Names, comprehensions, choices, loops and calls. Rows that take different paths are evaluated apart.

use std::cell::RefCell;
use std::sync::Arc;

use mexlab_model::Work;
use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Name, Source};

use super::operators::{self, Operand};
use super::{Column, NO_ROW, Span, UNDEFINED};

/// An evaluation gives up at this depth of calls, or after so many cells for each row.
const MOST_DEPTH: usize = 150;
const MOST_CELLS_FOR_ROW: usize = 20_000;
/// The work of one operator, apart from its cells.
const WORK_FOR_NODE: usize = 70;

/// The expression on so many rows, with these columns for its names. `None` if it takes too long.
pub fn evaluate(expr: &Expr, names: Vec<(Name, Column)>, rows: usize, work: &mut Work) -> Option<Column> {
    Machine::run(&[], rows, work, |machine| machine.eval(expr, &Frame::new(rows, names, None)))
}

/// The function on so many rows of arguments.
pub fn call(
    function: &Function,
    helpers: &[Function],
    arguments: Vec<Column>,
    rows: usize,
    work: &mut Work,
) -> Option<Column> {
    Machine::run(helpers, rows, work, |machine| machine.call(function, arguments, rows))
}

/// The names in reach. Those of an outer frame are fetched when they are first read.
struct Frame<'a> {
    rows: usize,
    names: RefCell<Vec<(Name, Column)>>,
    /// With the row there of each row here.
    outer: Option<(&'a Frame<'a>, &'a [u32])>,
}

impl<'a> Frame<'a> {
    fn new(rows: usize, names: Vec<(Name, Column)>, outer: Option<(&'a Frame<'a>, &'a [u32])>) -> Frame<'a> {
        Frame { rows, names: RefCell::new(names), outer }
    }

    fn inner(&'a self, rows: &'a [u32], names: Vec<(Name, Column)>) -> Frame<'a> {
        Frame::new(rows.len(), names, Some((self, rows)))
    }

    fn get(&self, name: &Name) -> Option<Column> {
        if let Some((_, column)) = self.names.borrow().iter().rfind(|(own, _)| own == name) {
            return Some(column.clone());
        }
        let (outer, rows) = self.outer?;
        let column = outer.get(name)?.select(rows);
        self.names.borrow_mut().push((name.clone(), column.clone()));
        Some(column)
    }
}

/// The turns that a source gives on all rows: each row's span of them, the row of each, and the names that they bind.
struct Turns {
    spans: Vec<Span>,
    owners: Vec<u32>,
    names: Vec<(Name, Column)>,
}

struct Machine<'a> {
    helpers: &'a [Function],
    depth: usize,
    spent: usize,
    allowed: usize,
}

impl<'a> Machine<'a> {
    fn run(
        helpers: &'a [Function],
        rows: usize,
        work: &mut Work,
        task: impl FnOnce(&mut Machine) -> Option<Column>,
    ) -> Option<Column> {
        let mut machine = Machine { helpers, depth: 0, spent: 0, allowed: MOST_CELLS_FOR_ROW * (rows + 64) };
        let column = task(&mut machine);
        work.spend(machine.spent);
        column
    }

    fn eval(&mut self, expr: &Expr, frame: &Frame) -> Option<Column> {
        let rows = frame.rows;
        if rows == 0 {
            return Some(Column::empty());
        }
        self.spent += WORK_FOR_NODE + if matches!(expr, Expr::Var(_)) { 0 } else { 2 * rows };
        (self.spent < self.allowed).then_some(())?;
        match expr {
            Expr::Var(name) => frame.get(name),
            Expr::Int(_) | Expr::Bool(_) | Expr::Char(_) => {
                Some(Column::Numbers(std::iter::repeat_n(constant(expr)?, rows).collect()))
            }
            Expr::Table(items) => {
                let cells = Column::Numbers(items.iter().map(|item| item.to_i64().unwrap_or(UNDEFINED)).collect());
                Some(Column::lists(vec![Span::new(0, items.len()); rows], cells))
            }
            Expr::List(items) => {
                let (count, parts) = (items.len(), self.all(items, frame)?);
                let order = (0..rows).flat_map(|row| (0..count).map(move |part| (part * rows + row) as u32));
                let spans = (0..rows).map(|row| Span::new(row * count, (row + 1) * count)).collect();
                self.spent += 3 * rows * count;
                Some(Column::lists(spans, Column::stack(&parts)?.select(&Vec::from_iter(order))))
            }
            Expr::Unary(op, a) => operators::unary(*op, &self.eval(a, frame)?, &mut self.spent),
            Expr::Binary(op @ (Binary::And | Binary::Or), a, b) if b.any(&mut |e| matches!(e, Expr::Call(..))) => {
                let (decided, rest) = (Expr::Bool(*op == Binary::Or), (**b).clone().binary(Binary::Ne, 0));
                self.choose(a, if *op == Binary::Or { [&decided, &rest] } else { [&rest, &decided] }, frame)
            }
            Expr::Binary(op, a, b) => {
                let right = match constant(b) {
                    Some(value) => Operand::Constant(value),
                    None => Operand::Column(self.eval(b, frame)?),
                };
                operators::binary(*op, &self.eval(a, frame)?, &right, &mut self.spent)
            }
            Expr::If(condition, then, otherwise) => self.choose(condition, [then, otherwise], frame),
            Expr::Slice { of, start, stop, step } => {
                let mut end = |end: &Option<Box<Expr>>| match end {
                    Some(end) => Some(Some(Arc::clone(self.eval(end, frame)?.numbers()?))),
                    None => Some(None),
                };
                let ends = [end(start)?, end(stop)?];
                operators::slice(&self.eval(of, frame)?, &ends, *step, &mut self.spent)
            }
            Expr::Each { item, source, filter } => self.each(item, source, filter.as_deref(), frame),
            Expr::Fold(fold, items) => operators::fold(*fold, &self.eval(items, frame)?, &mut self.spent),
            Expr::Call(name, arguments) => {
                let (helpers, arguments) = (self.helpers, self.all(arguments, frame)?);
                self.call(helpers.iter().find(|helper| helper.name == *name)?, arguments, rows)
            }
            _ => None,
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, frame: &Frame) -> Option<Vec<Column>> {
        exprs.into_iter().map(|expr| self.eval(expr, frame)).collect()
    }

    /// The rows on which a condition holds, and those on which it fails.
    fn split(&mut self, condition: &Expr, frame: &Frame) -> Option<[Vec<u32>; 2]> {
        let mut sides = [Vec::with_capacity(frame.rows), Vec::with_capacity(frame.rows)];
        for (row, &holds) in self.eval(condition, frame)?.numbers()?.iter().enumerate() {
            if holds != UNDEFINED {
                sides[usize::from(holds == 0)].push(row as u32);
            }
        }
        self.spent += 4 * frame.rows;
        Some(sides)
    }

    fn choose(&mut self, condition: &Expr, branches: [&Expr; 2], frame: &Frame) -> Option<Column> {
        let sides = self.split(condition, frame)?;
        if let Some(only) = sides.iter().position(|side| side.len() == frame.rows) {
            return self.eval(branches[only], frame);
        }
        let values = [0, 1].map(|side| self.eval(branches[side], &frame.inner(&sides[side], Vec::new())));
        self.assemble(&sides.concat(), &values.into_iter().collect::<Option<Vec<_>>>()?, frame.rows)
    }

    /// Puts the rows of these columns, one after another, in the given places. Any other row is undefined.
    fn assemble(&mut self, places: &[u32], parts: &[Column], rows: usize) -> Option<Column> {
        let mut order = vec![NO_ROW; rows];
        places.iter().enumerate().for_each(|(from, &to)| order[to as usize] = from as u32);
        let whole = Column::stack(parts)?;
        self.spent += 4 * whole.size();
        Some(whole.select(&order))
    }

    fn turns(&mut self, source: &Source, frame: &Frame) -> Option<Turns> {
        let lists = self.all(source.sequences(), frame)?;
        let (Column::Lists(lefts, left), Column::Lists(rights, right)) = (lists.first()?, lists.last()?) else {
            return None;
        };
        let expected = lefts.iter().map(|span| span.len as usize).sum();
        let [mut owners, mut firsts, mut seconds] = [(); 3].map(|()| Vec::<u32>::with_capacity(expected));
        let mut spans = Vec::with_capacity(frame.rows);
        for (row, (a, b)) in lefts.iter().zip(rights.iter()).enumerate() {
            let start = firsts.len();
            match source {
                Source::Items(..) => firsts.extend(a.rows()),
                Source::Enumerate(..) => (firsts.extend(0..a.len), seconds.extend(a.rows())).0,
                Source::Zip(..) => {
                    let len = a.len.min(b.len);
                    firsts.extend(Span { len, ..*a }.rows());
                    seconds.extend(Span { len, ..*b }.rows());
                }
                Source::Pairs(..) => {
                    for first in a.rows() {
                        seconds.extend(first + 1..a.rows().end);
                        firsts.resize(seconds.len(), first);
                    }
                }
            }
            owners.resize(firsts.len(), row as u32);
            spans.push(if a.is_defined() && b.is_defined() { Span::new(start, owners.len()) } else { Span::UNDEFINED });
            (owners.len() < self.allowed).then_some(())?;
        }
        self.spent += 12 * frame.rows + 2 * (firsts.len() + seconds.len());
        let first = match source {
            Source::Enumerate(..) => Column::Numbers(firsts.iter().map(|&index| index.into()).collect()),
            _ => left.select(&firsts),
        };
        let names = source.names().into_iter().cloned().zip([first, right.select(&seconds)]).collect();
        Some(Turns { spans, owners, names })
    }

    fn each(&mut self, item: &Expr, source: &Source, filter: Option<&Expr>, frame: &Frame) -> Option<Column> {
        let Turns { mut spans, owners, names } = self.turns(source, frame)?;
        let inside = frame.inner(&owners, names);
        let Some(filter) = filter else { return Some(Column::lists(spans, self.eval(item, &inside)?)) };
        let passes = self.eval(filter, &inside)?;
        let (passes, mut kept) = (passes.numbers()?, Vec::with_capacity(owners.len()));
        for span in spans.iter_mut().filter(|span| span.is_defined()) {
            let (start, is_defined) = (kept.len(), !span.of(passes)?.contains(&UNDEFINED));
            kept.extend(span.rows().filter(|&turn| is_defined && passes[turn as usize] != 0));
            *span = if is_defined { Span::new(start, kept.len()) } else { Span::UNDEFINED };
        }
        self.spent += 5 * owners.len();
        Some(Column::lists(spans, self.eval(item, &inside.inner(&kept, Vec::new()))?))
    }

    fn call(&mut self, function: &Function, arguments: Vec<Column>, rows: usize) -> Option<Column> {
        (self.depth < MOST_DEPTH).then_some(())?;
        self.depth += 1;
        let names = function.parameters.iter().map(|(name, _)| name.clone()).zip(arguments).collect();
        let frame = Frame::new(rows, names, None);
        for feature in &function.features {
            let value = self.eval(&feature.value, &frame)?;
            frame.names.borrow_mut().push((feature.name.clone(), value));
        }
        if let Some(repeat) = &function.repeat {
            let state = self.repeat(repeat, &frame)?;
            frame.names.borrow_mut().extend(repeat.state.iter().map(|(name, _)| name.clone()).zip(state));
        }
        let value = self.eval(&function.body, &frame);
        self.depth -= 1;
        value
    }

    /// The state after the loop. Rows leave it as they finish.
    fn repeat(&mut self, repeat: &Loop, frame: &Frame) -> Option<Vec<Column>> {
        let mut state = self.all(repeat.state.iter().map(|(_, first)| first), frame)?;
        let turns = if let Driver::For(source) = &repeat.driver { Some(self.turns(source, frame)?) } else { None };
        let mut active: Vec<u32> = (0..frame.rows as u32).collect();
        let (mut places, mut finished) = (Vec::new(), vec![Vec::new(); state.len()]);
        let named =
            |state: &[Column]| Vec::from_iter(repeat.state.iter().map(|(name, _)| name.clone()).zip(state.to_vec()));
        for turn in 0.. {
            let [staying, leaving] = match (&repeat.driver, &turns) {
                (Driver::While(condition), _) => self.split(condition, &frame.inner(&active, named(&state)))?,
                (_, turns) => {
                    let spans = &turns.as_ref()?.spans;
                    let span = |index: &u32| spans[active[*index as usize] as usize];
                    let defined = (0..active.len() as u32).filter(|index| span(index).is_defined());
                    <[Vec<u32>; 2]>::from(defined.partition::<Vec<_>, _>(|index| span(index).len > turn))
                }
            };
            places.extend(leaving.iter().map(|&index| active[index as usize]));
            finished.iter_mut().zip(&state).for_each(|(parts, column)| parts.push(column.select(&leaving)));
            active = staying.iter().map(|&index| active[index as usize]).collect();
            if active.is_empty() {
                break;
            }
            let mut names = named(&Vec::from_iter(state.iter().map(|column| column.select(&staying))));
            if let Some(turns) = &turns {
                let now = Vec::from_iter(active.iter().map(|&row| turns.spans[row as usize].start + turn));
                names.extend(turns.names.iter().map(|(name, column)| (name.clone(), column.select(&now))));
            }
            self.spent += (WORK_FOR_NODE + 4 * active.len()) * (2 + names.len());
            state = self.all(&repeat.step, &frame.inner(&active, names))?;
        }
        finished.iter().map(|parts| self.assemble(&places, parts, frame.rows)).collect()
    }
}

fn constant(expr: &Expr) -> Option<i64> {
    match expr {
        Expr::Int(n) => Some(n.to_i64().unwrap_or(UNDEFINED)),
        Expr::Bool(truth) => Some(i64::from(*truth)),
        Expr::Char(letter) => Some(*letter as i64),
        _ => None,
    }
}
