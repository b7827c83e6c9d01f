//! Powers whose exponent has a law of its own: `n^(n - 2)`, `2^(n * (n - 1) / 2)`.

use mexlab_model::Int;
use mexlab_model::law::{Binary, Expr};

use super::Tier;
use super::evidence::{exceptions, number_bits};
use super::phrase::{n, plus, times};
use super::search::Search;
use super::sketch::{law, nest};
use super::terms::Terms;

pub fn fit(search: &mut Search) {
    let terms = search.terms;
    if terms.len() < 8 || terms.values[terms.len() - 1].bit_length() < 20 {
        return;
    }
    let constants = [2, 3, 5, 6, 7, 10].map(|base| (0, base));
    for (slope, offset) in
        constants.into_iter().chain([1, 2].into_iter().flat_map(|slope| (-2..=2).map(move |c| (slope, c))))
    {
        let exponent = |row: usize| logarithm(&terms.values[row], slope * terms.keys[row] + offset);
        let Some(wrong) = exceptions(terms, |row| exponent(row).is_some()) else { continue };
        search.work.spend(2000 * terms.len());
        let known = (0..terms.len()).filter_map(|row| Some((terms.keys[row], Int::Small(exponent(row)?))));
        let (keys, exponents) = known.unzip();
        let bits = 4.0 + number_bits(slope) + number_bits(offset);
        if let Some(fit) = search.part(&Terms::new(keys, exponents, false, terms.reach), bits, Tier::Digits) {
            let base = if slope == 0 { Expr::int(offset) } else { plus(times(slope, n()), offset) };
            search.offer(bits + fit.bits, &wrong, || {
                law(false, |draft| base.binary(Binary::Pow, nest(draft, &fit.law, n())))
            });
        }
    }
}

/// The exponent, if the value is a power of a base above 1.
fn logarithm(value: &Int, base: i64) -> Option<i64> {
    let highest = (base > 1).then(|| (value.bit_length() as f64 / (base as f64).log2()) as i64)?;
    ((highest - 1).max(0)..=highest).find(|&exponent| Int::Small(base).pow(&exponent.into()).as_ref() == Some(value))
}
