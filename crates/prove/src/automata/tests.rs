use mexlab_form::Var;
use mexlab_model::Int;

use super::{Machine, Numeration, Sum, Track};
use crate::work::Work;

const NUMERATIONS: [Numeration; 5] = [
    Numeration::Base(2),
    Numeration::Base(3),
    Numeration::Base(10),
    Numeration::Ostrowski(1),
    Numeration::Ostrowski(2),
];

#[test]
fn words_give_back_their_numbers() {
    for numeration in NUMERATIONS {
        for n in (-200..200_i64).chain([i64::MAX, i64::MIN]).map(Int::from) {
            let word = numeration.word(&n);
            assert_eq!(numeration.value(word[0] == 1, word[1..].iter().copied()), n);
        }
    }
}

#[test]
fn members_come_shortest_first_and_say_when_they_are_all() {
    for numeration in NUMERATIONS {
        let machine = Machine { numeration, work: &Work::unlimited() };
        let tracks = [Track { var: Var(0), natural: true }];
        let at_least = |n: i64| {
            machine
                .not_negative(&Sum { tracks: tracks.into(), coefficients: vec![Int::ONE], constant: (-n).into() })
                .unwrap()
        };
        let far = 10_i64.pow(15);
        let listed =
            machine.members(&machine.without(&at_least(far), &at_least(far + 30)).unwrap(), &tracks, 30).unwrap();
        assert_eq!(listed.points, (far..far + 30).map(|n| vec![n.into()]).collect::<Vec<_>>(), "{numeration}");
        assert!(listed.complete && !machine.members(&at_least(3), &tracks, 30).unwrap().complete);
    }
}

#[test]
fn a_finite_set_holds_just_its_points() {
    let mut rng = fastrand::Rng::with_seed(1);
    for numeration in NUMERATIONS {
        let machine = Machine { numeration, work: &Work::unlimited() };
        let tracks = [Track { var: Var(1), natural: false }, Track { var: Var(0), natural: true }];
        let mut points: Vec<Vec<Int>> = (0..60).map(|_| vec![rng.i64(-20..20).into(), rng.i64(0..9).into()]).collect();
        let mut listed =
            machine.members(&machine.points(&tracks, points.clone()).unwrap(), &tracks, 100).unwrap().points;
        points.sort();
        points.dedup();
        listed.sort();
        assert_eq!(listed, points, "{numeration}");
    }
}
