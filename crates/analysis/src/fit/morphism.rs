//! Words that stay the same when each letter is replaced by its image, as the Tribonacci word does.

use mexlab_model::law::{Binary, Expr, Fold, Source, Unary};

use super::evidence::{number_bits, slopes};
use super::phrase::{N, equals, function, lookup, n, plus};
use super::search::Search;
use super::sketch::law;
use crate::draft::Draft;

/// The choice of this fitter.
const BITS: f64 = 4.0;
const MOST_LETTERS: usize = 3;
const LONGEST_IMAGE: usize = 6;
/// The word must be so many times as long as its images together.
const FEWEST_REPEATS: usize = 5;

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    let Some(values) = terms.small().filter(|_| terms.is_dense() && !search.has_fit()) else { return };
    let Some(alphabet) = terms.select(|row| row > 0).alphabet(MOST_LETTERS).filter(|all| all.len() > 1) else { return };
    let letters = |from: usize| values[from..].iter().map(|value| alphabet.partition_point(|x| x < value));
    // The steps of a Beatty sequence keep to many morphisms for a while, and their own fitter weighs the slope.
    let sums = letters(1).take(300).scan(0, |sum, letter| Some(std::mem::replace(sum, *sum + letter) as f64));
    if slopes(&Vec::from_iter((0..).map(f64::from).zip(sums))).is_some() {
        return;
    }
    // A table of differences starts with a term that is no letter, and another table may lack the first letter.
    fit_from(search, 1, &Vec::from_iter(letters(1)), &alphabet);
    if alphabet.contains(&values[0]) {
        fit_from(search, 0, &Vec::from_iter(letters(0)), &alphabet);
        for first in 0..alphabet.len() {
            fit_from(search, -1, &Vec::from_iter([first].into_iter().chain(letters(0))), &alphabet);
        }
    }
}

/// The word starts at this row of the table.
fn fit_from(search: &mut Search, start: i64, word: &[usize], alphabet: &[i64]) {
    let terms = search.terms;
    search.work.spend(10_000 + 20 * word.len());
    for code in 0..LONGEST_IMAGE.pow(alphabet.len() as u32) {
        let length = |letter: usize| 1 + code / LONGEST_IMAGE.pow(letter as u32) % LONGEST_IMAGE;
        let Some(images) = images(word, alphabet.len(), length) else { continue };
        let letters = images.concat().len();
        let bits = BITS + letters as f64 * (1.0 + (alphabet.len() as f64).log2());
        let bits = bits + alphabet.iter().map(|&value| number_bits(value)).sum::<f64>();
        if word.len() >= FEWEST_REPEATS * letters {
            let index = plus(n(), -terms.first() - start);
            let body = |draft: &mut Draft| fixed_point(draft, &images, alphabet, word[0], index);
            search.offer(bits, if start > 0 { &[0] } else { &[] }, || law(terms.boolean, body));
        }
    }
}

/// The images of these lengths under which the word is fixed, if the first letter comes back often enough in
/// them for the word to grow exponentially.
fn images(word: &[usize], letters: usize, length: impl Fn(usize) -> usize) -> Option<Vec<&[usize]>> {
    let (mut images, mut rest) = (vec![None; letters], word);
    for &letter in word {
        let Some((image, after)) = rest.split_at_checked(length(letter)) else { break };
        (*images[letter].get_or_insert(image) == image).then_some(())?;
        rest = after;
    }
    let images: Vec<&[usize]> = images.into_iter().collect::<Option<_>>()?;
    let applied = |word: Vec<usize>, _| word.iter().flat_map(|&letter| images[letter]).copied().collect();
    let grown = (0..letters).fold(vec![word[0]], applied);
    (grown.iter().filter(|&&letter| letter == word[0]).count() >= 2).then_some(images)
}

/// The value at `index` of the word, found from the top down in time logarithmic in the index.
fn fixed_point(draft: &mut Draft, images: &[&[usize]], alphabet: &[i64], first: usize, index: Expr) -> Expr {
    // The images stand in one list, and `j` is a place in it.
    let (letters, [i, j, k]) = (images.concat(), ["i", "j", "k"].map(Expr::var));
    let start = |letter: usize| images[..letter].concat().len() as i64;
    let of_place = |of: &dyn Fn(usize) -> i64, place: Expr| {
        lookup(&Vec::from_iter(letters.iter().map(|&letter| of(letter).into())), place, false)
    };
    let (from, to) = (of_place(&start, j.clone()), of_place(&|letter| start(letter + 1), j.clone()));
    let below = Expr::call("size", [i, k.clone() - 1]);
    let total = below.each(Source::Items("i".into(), from.clone().binary(Binary::Range, to)), None).fold(Fold::Sum);
    let meaning = "the length of letter j of the images, after k substitutions";
    let size = draft.helper(function("size", &["j", "k"], meaning, equals(k.clone(), 0).choose(1, total)));

    let own = Expr::call(size.clone(), [j.clone(), k.clone()]);
    let inside = Expr::call("letter", [from, k.clone() - 1, n()]);
    let beyond = Expr::call("letter", [j.clone() + 1, k.clone(), n() - own.clone()]);
    let found = of_place(&|letter| alphabet[letter], j + n());
    let body = equals(k.clone(), 0).choose(found, n().binary(Binary::Lt, own).choose(inside, beyond));
    let meaning = "item n of the images from letter j on, after k substitutions";
    let letter = draft.helper(function("letter", &["j", "k", N], meaning, body));

    let shown = |word: &[usize]| Vec::from_iter(word.iter().map(|&letter| alphabet[letter].to_string())).join(" ");
    let rules = Vec::from_iter((0..).zip(images).map(|(own, image)| format!("{} -> {}", shown(&[own]), shown(image))));
    let meaning = format!("item n, from 0, of the word that {} makes of {}", rules.join(", "), alphabet[first]);
    // In as many substitutions as there are letters, the first letter at least doubles.
    let depth = Expr::int(images.len() as i64) * n().unary(Unary::BitLength);
    let word = function("word", &[N], meaning, Expr::call(letter, [start(first).into(), depth, n()]));
    Expr::call(draft.helper(word), [index])
}
