//! Relations whose coefficients are polynomials, in any number of variables.
//!
//! With no earlier terms in it, a relation is a polynomial or a rational function. With them it is a recurrence,
//! as for the Motzkin numbers in one variable, or for Pascal's and Stirling's triangles in two.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr, LAW, Unary};

use super::boundary::{Boundary, Region};
use super::evidence::big_bits;
use super::linear::{Combination, Span, combinations};
use super::monomial::{CONSTANT, Monomial, Polynomial, degree, image, monomials, power_of};
use super::phrase::{equals, fraction, product, raised, sum, variables};
use super::search::{CHECKED_TERMS, Search};
use super::sketch::law;
use super::stepper::Stepper;
use super::terms::{Point, Terms, spread};

/// Up to this length, a sequence is also tried on shapes that save a few unknowns.
const SHORT: usize = 20;

/// What a polynomial multiplies. All but the first three are for sequences alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Itself,
    One,
    /// The term so far back, and perhaps further on one axis by the value of another variable.
    Back(Point, Option<(usize, usize)>),
    Power(i64),
    Factorial,
    /// The product of the terms so many places back.
    Product(i64, i64),
}

fn back(places: i64) -> Source {
    Source::Back([places, 0, 0, 0], None)
}

/// Sources, each with the degree of its polynomial. [`Source::Itself`] comes last.
type Shape = Vec<(Source, usize)>;

struct Solver<'a> {
    terms: &'a Terms,
    /// A term in one of these regions counts as 0.
    outside: Vec<Region>,
    /// But it counts as 1 where this variable is 0, as there is one way to make nothing.
    empty: Option<usize>,
}

/// `leading * term` is the sum of the parts.
struct Relation {
    leading: Polynomial,
    parts: Vec<(Source, Polynomial)>,
}

/// Polynomials and their quotients. A sequence of integers has a fitter of its own for the first.
pub fn fit_rational(search: &mut Search) {
    let terms = search.terms;
    let is_plain = terms.arity == 1 && terms.is_whole() && !terms.field.is_modular();
    if !is_plain && !terms.boolean {
        let polynomials = [0, 1, 2, 3, 4, 6, 8, 12].map(|degree| (degree, 0));
        let quotients = [(0, 1), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (4, 4), (6, 6)];
        let degrees = polynomials.into_iter().chain(quotients).filter(|&(above, _)| search.is_counting || above <= 3);
        let shapes = degrees.map(|(above, below)| vec![(Source::One, above), (Source::Itself, below)]).collect();
        try_shapes(search, shapes, None);
    }
}

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    // With small values, the polynomials could vanish on just the rows that break a pattern.
    let length = terms.values.iter().chain(&terms.denominators).map(Int::bit_length).max().unwrap_or(0);
    if terms.arity > 1 && search.tier > super::Tier::Plain {
        try_shapes(search, shapes_of_several(terms.arity), None);
        // A leap can land on 0 from far inside the table, where no case for an edge would help.
        for axis in (0..terms.arity).filter(|&axis| terms.corner()[axis] == 1) {
            let sources = steps(terms.arity, 1, terms.arity).chain(leaps(terms.arity, axis));
            try_shapes(search, vec![shape(sources, 0, 0)], Some(axis));
        }
    } else if terms.is_dense()
        && length >= (terms.len() as u64 / 2).clamp(7, if terms.modulus.is_some() { 12 } else { 40 })
    {
        try_shapes(search, shapes_of_one(terms.len()), None);
        try_sparse(search);
    }
}

fn shapes_of_one(len: usize) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (order, degree) in (1..=8).flat_map(|order| (1..=8).map(move |degree| (order, degree))) {
        let lower = [degree, 0].into_iter().take(if len <= SHORT { 2 } else { 1 });
        let free = lower.clone().flat_map(|degree| [Source::One, Source::Power(-1)].map(|free| Some((free, degree))));
        for (free, leading) in free.chain([None]).flat_map(|free| lower.clone().map(move |leading| (free, leading))) {
            let earlier = (1..=order).map(|places| (back(places), degree));
            shapes.extend(
                (order as usize * degree < len)
                    .then(|| earlier.chain(free).chain([(Source::Itself, leading)]).collect()),
            );
        }
    }
    shapes
}

/// The terms at most `most` back on each axis, and `total` in all.
fn steps(arity: usize, most: usize, total: usize) -> impl Iterator<Item = Source> {
    let near = monomials(arity, total).into_iter().skip(1).filter(move |by| by.iter().all(|&places| places <= most));
    near.map(|by| Source::Back(by.map(|places| places as i64), None))
}

/// The terms that lie back on this axis by the value of another variable, give or take a step.
fn leaps(arity: usize, axis: usize) -> impl Iterator<Item = Source> {
    let steps = monomials(arity, 1).into_iter().map(|by| by.map(|places| places as i64));
    let steps = Vec::from_iter(steps.chain([power_of(axis, 1).map(|places| -(places as i64))]));
    let others = (0..arity).filter(move |&other| other != axis);
    others.flat_map(move |other| steps.clone().into_iter().map(move |by| Source::Back(by, Some((axis, other)))))
}

fn shape(sources: impl Iterator<Item = Source>, degree: usize, leading: usize) -> Shape {
    sources.map(|source| (source, degree)).chain([(Source::One, degree.max(1)), (Source::Itself, leading)]).collect()
}

fn shapes_of_several(arity: usize) -> Vec<Shape> {
    let near = Vec::from_iter(steps(arity, 1, arity));
    let wide = steps(arity, 2, if arity == 2 { 4 } else { 2 }).chain([Source::Back([1, -1, 0, 0], None)]);
    let leaps = near.iter().copied().chain((0..arity).flat_map(|axis| leaps(arity, axis)));
    let (wide, leaps) = (Vec::from_iter(wide), Vec::from_iter(leaps));
    let (along, across) = ([near[0], near[near.len() - 1]], [near[1], near[near.len() - 1]]);
    let choices: [(&[Source], usize, usize); 10] = [
        (&near, 0, 0),
        (&along, 1, 0),
        (&across, 1, 0),
        (&near, 1, 0),
        (&wide, 0, 0),
        (&leaps, 0, 0),
        (&near, 1, 1),
        (&near, 2, 0),
        (&wide, 1, 0),
        (&near, 2, 2),
    ];
    choices.map(|(sources, degree, leading)| shape(sources.iter().copied(), degree, leading)).into()
}

/// Those with the fewest unknowns first, until one gives a law.
fn try_shapes(search: &mut Search, shapes: Vec<Shape>, empty: Option<usize>) {
    let (terms, solver) = (search.terms, Solver { empty, ..Solver::new(search.terms) });
    let columns = |shape: Shape| {
        let each =
            |(source, degree)| monomials(terms.arity, degree).into_iter().map(move |monomial| (source, monomial));
        let mut columns: Vec<(Source, Monomial)> = shape.into_iter().flat_map(each).collect();
        columns.sort_by_key(|(source, monomial)| (*source == Source::Itself, degree(monomial)));
        columns
    };
    let mut shapes: Vec<_> = shapes.into_iter().map(columns).filter(|all| all.len() <= terms.len().min(130)).collect();
    shapes.sort_by_key(Vec::len);
    let floor = search.work.left() / 2;
    for columns in shapes {
        let count = columns.len();
        search.work.spend(3 * count.pow(3) + 1500 * count);
        if count > 10 && (search.work.left() < floor || search.has_fit()) {
            return;
        }
        if solver.solve(&columns).is_some_and(|relation| solver.offer(search, &relation)) {
            return;
        }
    }
}

/// Three parts at most, out of more than a short sequence could solve for.
fn try_sparse(search: &mut Search) {
    let (terms, solver) = (search.terms, Solver::new(search.terms));
    let with_powers = [(Source::One, 1), (back(1), 2), (back(2), 2)];
    let with_powers =
        with_powers.into_iter().flat_map(|(source, most)| (0..=most).map(move |e| (source, power_of(0, e))));
    let products = [(1, 1), (1, 2), (2, 2)].map(|(a, b)| Source::Product(a, b));
    let plain = [back(3), Source::Power(-1), Source::Power(2), Source::Factorial].into_iter().chain(products);
    let columns: Vec<_> = with_powers.chain(plain.map(|source| (source, CONSTANT))).collect();
    if search.has_fit() || terms.len() < 7 || !(0..20).contains(&terms.first()) || !search.work.spend(150_000) {
        return;
    }
    let rows: Vec<usize> = (3..terms.len().min(24)).rev().take(18).collect();
    let target: Vec<u64> = rows.iter().map(|&row| terms.residues()[row]).collect();
    for sum in combinations(terms.field, &solver.cells(&columns, &rows), 0, &target) {
        solver.offer(search, &Relation::of(&columns, &sum, CONSTANT));
    }
}

impl Relation {
    /// The sum gives the term times this monomial.
    fn of(columns: &[(Source, Monomial)], sum: &Combination, monomial: Monomial) -> Relation {
        let mut relation = Relation { leading: [(monomial, sum.divisor)].into_iter().collect(), parts: Vec::new() };
        for &(number, weight) in &sum.weights {
            let (source, monomial) = columns[number];
            match relation.parts.iter_mut().find(|(own, _)| *own == source) {
                _ if source == Source::Itself => relation.leading.add(monomial, &(-weight).into()),
                Some((_, factor)) => factor.add(monomial, &weight.into()),
                None => relation.parts.push((source, [(monomial, weight)].into_iter().collect())),
            }
        }
        relation.parts.sort_by_key(|(source, _)| (source.depth() == 0, source.depth()));
        relation
    }

    fn bits(&self) -> f64 {
        let terms = self.parts.iter().flat_map(|(_, factor)| &factor.0).chain(&self.leading.0);
        terms.map(|(monomial, c)| big_bits(c) + 0.5 * degree(monomial) as f64).sum::<f64>()
            + 1.5 * self.parts.len() as f64
    }

    /// What the leading polynomial divides, given the expression for each earlier term.
    fn numerator(&self, at: &[Expr], earlier: impl Fn(Point, Option<(usize, usize)>) -> Expr) -> Expr {
        let before = |places: i64| earlier([places, 0, 0, 0], None);
        sum(self.parts.iter().map(|(source, factor)| {
            let (sign, factor) = if self.parts.len() > 1 { factor.signed() } else { (Int::ONE, factor.clone()) };
            let value = match *source {
                Source::Itself | Source::One => Expr::int(1),
                Source::Back(by, leap) => earlier(by, leap),
                Source::Power(base) => Expr::int(base).binary(Binary::Pow, at[0].clone()),
                Source::Factorial => at[0].clone().unary(Unary::Factorial),
                Source::Product(a, b) if a == b => raised(before(a), 2),
                Source::Product(a, b) => before(a) * before(b),
            };
            (sign, product(factor.expr(at), value))
        }))
    }
}

impl Source {
    /// How many steps back it reads, leaps aside.
    fn depth(self) -> i64 {
        match self {
            Source::Back(by, _) => by.into_iter().fold(1, i64::max),
            Source::Product(_, places) => places,
            _ => 0,
        }
    }
}

fn moved(point: Point, by: Point, leap: Option<(usize, usize)>) -> Point {
    std::array::from_fn(|axis| {
        point[axis] - by[axis] - leap.filter(|leap| leap.0 == axis).map_or(0, |leap| point[leap.1])
    })
}

impl Solver<'_> {
    fn new(terms: &Terms) -> Solver<'_> {
        Solver { terms, outside: if terms.arity > 1 { Region::outside(terms) } else { Vec::new() }, empty: None }
    }

    /// `None` where it reads a term that the table lacks.
    fn cell(&self, source: Source, row: usize) -> Option<u64> {
        let (terms, field, point) = (self.terms, self.terms.field, self.terms.point(row));
        Some(match source {
            Source::Itself => terms.residues()[row],
            Source::One => 1,
            Source::Back(by, _) if terms.arity == 1 => terms.residues()[row.checked_sub(by[0] as usize)?],
            Source::Back(by, leap) => match moved(point, by, leap) {
                earlier if self.empty.is_some_and(|axis| earlier[axis] == 0) => 1,
                earlier if self.outside.iter().any(|region| region.is_near(&earlier, 0)) => 0,
                earlier => terms.residues()[terms.find(&earlier)?],
            },
            Source::Power(base) => field.power(field.of(base), point[0].unsigned_abs()),
            Source::Factorial => (1..=point[0]).fold(1, |so_far, k| field.mul(so_far, field.of(k))),
            Source::Product(a, b) => field.mul(self.cell(back(a), row)?, self.cell(back(b), row)?),
        })
    }

    fn cells(&self, columns: &[(Source, Monomial)], rows: &[usize]) -> Vec<Vec<u64>> {
        let (terms, field) = (self.terms, self.terms.field);
        let cell = |(source, monomial): &(Source, Monomial), row: usize| {
            field.mul(self.cell(*source, row).unwrap_or(0), image(field, monomial, &terms.point(row)))
        };
        columns.iter().map(|column| rows.iter().map(|&row| cell(column, row)).collect()).collect()
    }

    /// The rows on which to solve: away from the edges, where exceptions gather, as far as their number allows.
    fn rows(&self, columns: &[(Source, Monomial)]) -> Option<Vec<usize>> {
        let (terms, count) = (self.terms, columns.len());
        let depth = columns.iter().map(|(source, _)| source.depth()).max()?;
        if terms.arity == 1 {
            let end = terms.len().min(CHECKED_TERMS);
            return Some(Vec::from_iter(end.saturating_sub(count + 1).max(depth as usize)..end))
                .filter(|rows| rows.len() >= count);
        }
        let corner = terms.corner();
        let is_known = |&row: &usize| columns.iter().all(|(s, m)| *m != CONSTANT || self.cell(*s, row).is_some());
        let is_deep = |&row: &usize| (0..terms.arity).all(|axis| terms.point(row)[axis] >= corner[axis] + depth);
        let is_inner = |&row: &usize| self.outside.iter().all(|region| !region.is_near(&terms.point(row), 1));
        let pool = spread(terms.len(), 12 * count + 60).into_iter().filter(|&row| !terms.values[row].is_zero());
        let usable: Vec<usize> = pool.filter(is_deep).filter(is_known).collect();
        let inner: Vec<usize> = usable.iter().copied().filter(is_inner).collect();
        let mut rows = [inner, usable].into_iter().find(|rows| rows.len() > count + 1)?;
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        rows.truncate(2 * count + 12);
        Some(rows)
    }

    fn solve(&self, columns: &[(Source, Monomial)]) -> Option<Relation> {
        let rows = self.rows(columns)?;
        let mut span = Span::new(self.terms.field, rows.len());
        for (number, column) in self.cells(columns, &rows).iter().enumerate() {
            if !span.insert(number, column) && columns[number].0 == Source::Itself {
                return Some(Relation::of(columns, &span.express(column)?, columns[number].1));
            }
        }
        None
    }

    fn gives(&self, relation: &Relation, row: usize) -> bool {
        let field = self.terms.field;
        let at = |factor: &Polynomial| field.of_int(&factor.value(&self.terms.point(row)));
        let add = |total, (source, factor): &(Source, Polynomial)| {
            Some(field.add(total, field.mul(at(factor), self.cell(*source, row)?)))
        };
        let leading = at(&relation.leading);
        leading != 0 && relation.parts.iter().try_fold(0, add) == Some(field.mul(leading, self.terms.residues()[row]))
    }

    fn offer(&self, search: &mut Search, relation: &Relation) -> bool {
        let terms = self.terms;
        let order = relation.parts.iter().map(|(source, _)| source.depth() as usize).max().unwrap_or(0);
        let at = if terms.arity == 1 && order > 0 { vec![Stepper::key()] } else { variables(terms.arity) };
        let below = relation.leading.expr(&at);
        let divided = |above: Expr| match fraction(above, below.clone()) {
            Expr::Binary(Binary::Div, a, b) if order > 0 && terms.is_exact() => Expr::Binary(Binary::ExactDiv, a, b),
            other => other,
        };
        if order == 0 {
            let is_offered = search.propose(relation.bits(), |_| divided(relation.numerator(&at, |_, _| 0.into())));
            if is_offered && relation.leading.degree() == 0 && search.is_unpatched() {
                search.close();
            }
            return is_offered;
        }
        search.work.spend(terms.len().min(1500) * 150 * relation.parts.len());
        if terms.arity > 1 {
            return self.offer_recursion(search, relation, divided);
        }
        let last_wrong = (order..terms.len().min(1500)).rfind(|&row| !self.gives(relation, row));
        let start = last_wrong.map_or(0, |row| row + 1 - order);
        let stops_later = (1..1000).any(|ahead| relation.leading.value(&[terms.last() + ahead, 0, 0, 0]).is_zero());
        if 3 * start > terms.len() || stops_later {
            return false;
        }
        let step = divided(relation.numerator(&at, |by, _| Stepper::back(by[0] as usize)));
        let stepper = Stepper::at(terms, start..start + order, step);
        let bits = 4.0 + relation.bits() + stepper.initial_bits();
        let is_offered = search.offer(bits, &Vec::from_iter(0..start), || stepper.law());
        if is_offered {
            search.steps_by(stepper);
        }
        is_offered
    }

    /// A law that calls itself, with cases for the edges on which the relation fails.
    fn offer_recursion(&self, search: &mut Search, relation: &Relation, divided: impl Fn(Expr) -> Expr) -> bool {
        let (terms, at) = (self.terms, variables(self.terms.arity));
        let reads = |row: usize| {
            let earlier = |(source, _): &(Source, _)| match *source {
                Source::Back(by, leap) => Some(moved(terms.point(row), by, leap)),
                _ => None,
            };
            relation.parts.iter().filter_map(earlier).collect::<Vec<Point>>()
        };
        let known = (0..terms.len()).filter(|&row| relation.parts.iter().all(|(s, _)| self.cell(*s, row).is_some()));
        let (right, wrong): (Vec<usize>, Vec<usize>) =
            known.partition(|&row| self.gives(relation, row) && !reads(row).contains(&terms.point(row)));
        let bits = 4.0 + relation.bits();
        let Some(boundary) = Boundary::covering(search, &wrong, bits) else { return false };
        let rule = divided(relation.numerator(&at, |by, leap| {
            let argument = |axis: usize| {
                let further = leap.filter(|leap| leap.0 == axis).map(|leap| (Int::Small(-1), at[leap.1].clone()));
                sum([(Int::ONE, at[axis].clone()), ((-by[axis]).into(), Expr::int(1))].into_iter().chain(further))
            };
            Expr::call(LAW, Vec::from_iter((0..terms.arity).map(argument)))
        }));
        let is_read =
            |region: &&Region| right.iter().any(|&row| reads(row).iter().any(|point| region.is_near(point, 0)));
        let outside = self.outside.iter().filter(is_read).map(|region| region.condition(terms.arity));
        let outside = outside.reduce(|a, b| a.binary(Binary::Or, b));
        search.offer(bits + boundary.bits, &[], || {
            law(false, |draft| {
                let inside = boundary.before(rule, terms.arity, draft);
                let positive = outside.into_iter().fold(inside, |inside, outside| outside.choose(0, inside));
                self.empty.into_iter().fold(positive, |rest, axis| equals(at[axis].clone(), 0).choose(1, rest))
            })
        })
    }
}
