//! The laws of the theory on seeded random games, against a reference that only plays the games out.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;
use mexlab_model::{Error, ErrorKind, Side};
use mexlab_partisan::{Calculator, Dyadic, Game, NumberUpStar, Outcome, Store};

/// Games as plain trees, with nothing simplified. Each is the index of its options.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    known: HashMap<(usize, usize), bool>,
}

impl Trees {
    fn push(&mut self, options: [Vec<usize>; 2]) -> usize {
        self.options.push(options);
        self.options.len() - 1
    }

    /// The definition of the order.
    fn is_at_most(&mut self, a: usize, b: usize) -> bool {
        if let Some(&known) = self.known.get(&(a, b)) {
            return known;
        }
        let (left, right) = (self.options[a][0].clone(), self.options[b][1].clone());
        let answer = !left.into_iter().any(|option| self.is_at_most(b, option))
            && !right.into_iter().any(|option| self.is_at_most(option, a));
        self.known.insert((a, b), answer);
        answer
    }

    fn are_equal(&mut self, a: usize, b: usize) -> bool {
        self.is_at_most(a, b) && self.is_at_most(b, a)
    }

    /// The definition of a sum.
    fn add(&mut self, a: usize, b: usize, made: &mut HashMap<(usize, usize), usize>) -> usize {
        if let Some(&sum) = made.get(&(a, b)) {
            return sum;
        }
        let options = [0, 1].map(|side| {
            let in_a = self.options[a][side].clone().into_iter().map(|option| (option, b));
            let in_b = self.options[b][side].clone().into_iter().map(|option| (a, option));
            in_a.chain(in_b).map(|(a, b)| self.add(a, b, made)).collect()
        });
        let sum = self.push(options);
        made.insert((a, b), sum);
        sum
    }

    fn of_form(&mut self, store: &Store, game: Game, made: &mut HashMap<Game, usize>) -> usize {
        if let Some(&tree) = made.get(&game) {
            return tree;
        }
        let options = Side::BOTH
            .map(|side| store.options(game, side).iter().map(|&option| self.of_form(store, option, made)).collect());
        let tree = self.push(options);
        made.insert(game, tree);
        tree
    }
}

/// Random games, each as its tree and its canonical form. Options come from earlier games of at most `height`.
fn random_games(seed: u64, height: usize, trees: &mut Trees, calculator: &mut Calculator) -> Vec<(usize, Game)> {
    let mut rng = Rng::with_seed(seed);
    let mut games = vec![(trees.push([vec![], vec![]]), Game::ZERO)];
    for day in 1..=height {
        let earlier = games.clone();
        for _ in 0..6 * day {
            // Where both sides always have a move the values are infinitesimal, so every third seed does that.
            let fewest = usize::from(seed.is_multiple_of(3));
            let picks = [(); 2].map(|()| {
                (0..rng.usize(fewest..4)).map(|_| earlier[rng.usize(..earlier.len())]).unzip::<_, _, Vec<_>, Vec<_>>()
            });
            let game = calculator.game(&picks[0].1, &picks[1].1).unwrap();
            games.push((trees.push(picks.map(|(trees, _)| trees)), game));
        }
    }
    games
}

fn for_random_triples(mut test: impl FnMut(&mut Calculator, [Game; 3])) {
    for seed in 0..30 {
        let store = Store::default();
        let mut calculator = Calculator::new(&store);
        let games = random_games(seed, 5, &mut Trees::default(), &mut calculator);
        let mut rng = Rng::with_seed(seed);
        for _ in 0..40 {
            test(&mut calculator, [(); 3].map(|()| games[rng.usize(..games.len())].1));
        }
    }
}

#[test]
fn a_canonical_form_equals_its_game_and_only_equal_games_share_one() {
    for seed in 0..60 {
        let (store, mut trees, mut made) = (Store::default(), Trees::default(), HashMap::new());
        let mut calculator = Calculator::new(&store);
        let games = random_games(seed, 6, &mut trees, &mut calculator);
        for &(tree, game) in &games {
            let form = trees.of_form(&store, game, &mut made);
            assert!(trees.are_equal(tree, form), "seed {seed}: {}", store.text(game));
            for &(other_tree, other) in &games {
                assert_eq!(calculator.is_at_most(game, other).unwrap(), trees.is_at_most(tree, other_tree));
                assert_eq!(game == other, trees.are_equal(tree, other_tree), "seed {seed}: {}", store.text(game));
            }
        }
    }
}

#[test]
fn a_sum_equals_the_game_of_playing_both() {
    for_random_triples(|calculator, [a, b, _]| {
        let (mut trees, mut made) = (Trees::default(), HashMap::new());
        let sum = calculator.add(a, b).unwrap();
        let [a, b, sum] = [a, b, sum].map(|game| trees.of_form(calculator.store(), game, &mut made));
        let played = trees.add(a, b, &mut HashMap::new());
        assert!(trees.are_equal(played, sum));
    });
}

#[test]
fn games_form_a_group_under_sums() {
    for_random_triples(|calculator, [a, b, c]| {
        assert_eq!(calculator.subtract(a, a).unwrap(), Game::ZERO);
        assert_eq!(calculator.sum([a, b, c]).unwrap(), calculator.sum([c, b, a]).unwrap());
        assert_eq!(calculator.sum([a, b, c]).unwrap(), calculator.sum([c, a, b]).unwrap());
        let (thrice, undone) = (calculator.sum([a, a, a]).unwrap(), calculator.multiple(a, -3).unwrap());
        assert_eq!(calculator.add(thrice, undone).unwrap(), Game::ZERO);
        let difference = calculator.subtract(a, b).unwrap();
        assert_eq!(calculator.compare(difference, Game::ZERO).unwrap(), calculator.compare(a, b).unwrap());
    });
}

#[test]
fn means_add_and_a_sum_is_no_hotter_than_its_parts() {
    for_random_triples(|calculator, [a, b, _]| {
        let sum = calculator.add(a, b).unwrap();
        for side in Side::BOTH {
            let (stop, thermograph) = (calculator.store().stop(sum, side), calculator.thermograph(sum).unwrap());
            let foot = thermograph.wall(side).corners().next().unwrap().1;
            assert_eq!(*stop, if side == Side::Left { foot.clone() } else { -foot });
        }
        let [a, b, sum] = [a, b, sum].map(|game| calculator.thermograph(game).unwrap());
        assert_eq!(&(a.mean() + b.mean()), sum.mean());
        assert!(sum.temperature() <= a.temperature().max(b.temperature()));
    });
}

#[test]
fn a_text_is_the_same_in_any_store_and_reads_back() {
    let other = Store::default();
    let mut reader = Calculator::new(&other);
    for_random_triples(|calculator, games| {
        let sum = calculator.sum(games).unwrap();
        let text = calculator.store().text(sum);
        assert_eq!(other.text(reader.parse(&text).unwrap()), text);
    });
}

#[test]
fn numbers_ups_and_nimbers_are_made_again_from_their_options() {
    let store = Store::default();
    let mut calculator = Calculator::new(&store);
    for (numerator, exponent) in [(0, 0), (3, 0), (-2, 0), (5, 3), (-1, 70)] {
        for (ups, nimber) in (-4..=4).flat_map(|ups| (0..5).map(move |nimber| (ups, nimber))) {
            let game = store.simple(NumberUpStar { number: Dyadic::new(i64::into(numerator), exponent), ups, nimber });
            let [left, right] = Side::BOTH.map(|side| store.options(game, side));
            assert_eq!(calculator.game(left, right).unwrap(), game, "{}", store.text(game));
        }
    }
}

#[test]
fn known_games_have_their_known_values() {
    let store = Store::default();
    let mut calculator = Calculator::new(&store);
    for (written, value, outcome, temperature, mean) in [
        ("{|}", "0", "P", "-1", "0"),
        ("{-5|7}", "0", "P", "-1", "0"),
        ("{*|*}", "0", "P", "-1", "0"),
        ("{1/4|1}", "1/2", "L", "-1/2", "1/2"),
        ("{|-5/2}", "-3", "R", "-1", "-3"),
        ("{0,*,*3|0,*,*3}", "*2", "N", "0", "0"),
        ("{0|↑}", "^2*", "L", "0", "0"),
        ("{↑|↓}", "*", "N", "0", "0"),
        ("{ 1 | 1, 1* }", "1v*", "L", "0", "1"),
        ("±1", "{1|-1}", "N", "1", "0"),
        ("{{2|0},1|-1}", "{1,{2|0}|-1}", "N", "1", "0"),
        ("{{2|1}|-1}", "{{2|1}|-1}", "N", "5/4", "1/4"),
        ("{0|{0|-2}}", "{0|{0|-2}}", "L", "0", "0"),
        ("{3|{2|-10}}", "{3|{2|-10}}", "L", "1", "2"),
    ] {
        let game = calculator.parse(written).unwrap();
        let thermograph = calculator.thermograph(game).unwrap();
        let class = calculator.outcome(game).unwrap().letter().to_owned();
        let found = [store.text(game), class, thermograph.temperature().to_string(), thermograph.mean().to_string()];
        assert_eq!(found, [value, outcome, temperature, mean], "{written}");
    }
}

#[test]
fn what_is_no_value_is_refused() {
    let store = Store::default();
    for text in ["", "1/3", "1/0", "{1|", "{1 2|0}", "{,|}", "*x", "--1", "^99999999999", "*99999999", "{0|0}}", "±"] {
        assert!(Calculator::new(&store).parse(text).is_err(), "{text}");
    }
}

#[test]
fn deep_games_need_no_deep_stack_and_can_be_stopped() {
    let store = Store::default();
    let mut calculator = Calculator::new(&store);
    let mut game = calculator.parse("{0|-1}").unwrap();
    for _ in 0..30_000 {
        game = calculator.game(&[Game::ZERO], &[game]).unwrap();
    }
    assert_eq!(store.depth(game), 30_001);
    let negative = calculator.negative(game).unwrap();
    assert_eq!(calculator.compare(negative, game).unwrap(), Some(Ordering::Less));
    assert_eq!(calculator.outcome(negative).unwrap(), Outcome::Right);
    assert_eq!(calculator.parse(&store.text(game)).unwrap(), game);
    let stopped = Calculator::watched(&store, |_| Err(Error::budget("enough"))).add(game, game);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Budget);
}

#[test]
fn threads_that_share_a_store_agree() {
    let store = Store::default();
    let forms = || random_games(1, 9, &mut Trees::default(), &mut Calculator::new(&store));
    let found = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(forms)).map(|thread| thread.join().unwrap()));
    assert!(found.iter().all(|games| *games == found[0]));
}
