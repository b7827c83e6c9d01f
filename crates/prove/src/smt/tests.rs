//! The solver against a search through every point of a box.

use fastrand::Rng;
use mexlab_form::{Binary, Cond, Term, Values, Var};

use super::World;
use crate::work::Work;

const REACH: i64 = 4;

fn term(rng: &mut Rng, depth: usize) -> Term {
    if depth == 0 {
        return if rng.u8(..4) == 0 { rng.i64(-4..=6).into() } else { Var(rng.u32(..3)).into() };
    }
    let (a, b) = (term(rng, depth - 1), term(rng, depth - 1));
    match rng.u8(..12) {
        0..=3 => &(&a * rng.i64(-3..=3)) + &b * rng.i64(-3..=3),
        4 => a.binary(Binary::Mod, rng.i64(2..5)),
        5 => cond(rng, depth - 1).choose(a, b),
        _ => {
            use Binary::*;
            a.binary(rng.choice([Mul, FloorDiv, Mod, BitXor, BitXor, BitAnd, BitOr, Min, Max]).unwrap(), b)
        }
    }
}

fn cond(rng: &mut Rng, depth: usize) -> Cond {
    let (a, b) = (term(rng, depth), term(rng, depth));
    [a.equals(&b), a.equals(&b), a.differs(&b), a.below(&b)][rng.usize(..4)].clone()
}

#[test]
fn only_what_has_no_solution_is_refuted() {
    let (mut rng, mut refuted, mut unsolvable) = (Rng::with_seed(5), 0, 0);
    for _ in 0..400 {
        let clause =
            |rng: &mut Rng| Cond::any_of((0..rng.usize(1..3)).map(|depth| cond(rng, 2 - depth)).collect::<Vec<_>>());
        let whole = Cond::all((0..rng.usize(2..6)).map(|_| clause(&mut rng)).collect::<Vec<_>>());
        let side = || -REACH..=REACH;
        let mut points = side().flat_map(|a| side().flat_map(move |b| side().map(move |c| [a, b, c])));
        let solution = points.find(|point| Values::of(*point).cond(&whole) == Some(true));
        let work = Work::new(mexlab_model::Budget { rows: 0, work: 200_000_000, deadline: None });
        let mut world = World::new(&work);
        world
            .assumed
            .extend((0..3).map(|var| &Term::from(Var(var)).at_least(-REACH) & &Term::from(Var(var)).at_most(REACH)));
        let mut solver = world.solver().unwrap();
        let is_refuted = solver.assume(&whole).and_then(|()| solver.refute(20)) == Ok(true);
        assert!(!is_refuted || solution.is_none(), "{whole:?} holds at {solution:?}");
        (refuted, unsolvable) = (refuted + usize::from(is_refuted), unsolvable + usize::from(solution.is_none()));
    }
    assert!(unsolvable > 40 && 10 * refuted > 9 * unsolvable, "{refuted} of {unsolvable}");
}

#[test]
fn parity_is_seen_where_nothing_is_bounded() {
    let work = Work::unlimited();
    let world = World::new(&work);
    let [a, b, c] = [0, 1, 2].map(|var| Term::from(Var(var)));
    let mut solver = world.solver().unwrap();
    let is_odd = |n: &Term| n.binary(Binary::Mod, 2).equals(1);
    let ring = Cond::all([a.at_most(&b), b.at_most(&c), c.at_most(&a), is_odd(&(&a + &c))]);
    assert_eq!(solver.assume(&ring).and_then(|()| solver.refute(0)), Ok(true));
}
