//! What a chart needs to know of a sequence's law: a period to fold at, or a base for a logarithmic axis.

use mexlab_model::law::{Binary, Expr, Function, Law, Unary};
use mexlab_model::periods;

/// A longer period has more columns than a chart has room for.
const LONGEST: usize = 1200;

/// From `start` on, the value `length` places later is larger by `saltus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub length: usize,
    pub saltus: i64,
    pub start: usize,
}

fn constants(law: &Law, wanted: impl Fn(&Expr) -> Option<i64>) -> Vec<i64> {
    let mut found = Vec::new();
    for expr in law.functions().flat_map(Function::expressions) {
        expr.any(&mut |e| {
            found.extend(wanted(e));
            false
        });
    }
    found
}

/// The base whose digits or powers the law is about.
pub fn base(law: &Law) -> Option<u32> {
    let repeats = law.functions().any(|function| function.repeat.is_some() || function.calls(&function.name));
    let bases = constants(law, |e| match e {
        Expr::Unary(Unary::BitLength | Unary::BitCount, _) => Some(2),
        Expr::Binary(Binary::BitAnd | Binary::BitXor | Binary::Shr, ..) => Some(2),
        Expr::Binary(Binary::Digits | Binary::Valuation, _, base) | Expr::Binary(Binary::Pow, base, _) => base.as_i64(),
        Expr::Binary(Binary::FloorDiv, _, by) if repeats => by.as_i64(),
        _ => None,
    });
    bases.into_iter().find_map(|base| u32::try_from(base).ok().filter(|base| (2..=1000).contains(base)))
}

/// The shortest period that holds on all but the first eighth of the values, or one of the law's that shows twice.
/// A constant or evenly rising end has no period worth a chart.
pub fn find(count: usize, value: impl Fn(usize) -> i64, law: Option<&Law>) -> Option<Period> {
    if law.is_some_and(|law| base(law).is_some()) {
        return None;
    }
    let modulus = |e: &Expr| if let Expr::Binary(Binary::Mod, _, by) = e { by.as_i64() } else { None };
    let moduli = law.map(|law| constants(law, modulus)).unwrap_or_default();
    let steps: Vec<i64> = (1..count).map(|i| value(i) - value(i - 1)).collect();
    let found = periods(&steps).take(LONGEST).find_map(|mexlab_model::Period { start, length }| {
        let saltus = value(start + length) - value(start);
        let is_evident = start <= count / 8 && start + 4 * length <= count;
        let is_stated = moduli.contains(&(length as i64)) && start + 2 * length <= count && start <= count * 3 / 4;
        (is_evident || is_stated).then_some(Period { length, saltus, start })
    });
    found.filter(|period| period.length > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_come_with_their_start_and_saltus() {
        let late = |n: usize| if n < 8 { [0, 0, 1, 1, 2, 2, 0, 3][n] } else { [0, 2, 1][n % 3] };
        assert_eq!(find(100, late, None), Some(Period { length: 3, saltus: 0, start: 8 }));
        let lasker = |n: usize| if n == 0 { 0 } else { n as i64 + [-1, 0, 0, 1][n % 4] };
        assert_eq!(find(100, lasker, None), Some(Period { length: 4, saltus: 4, start: 1 }));
    }

    #[test]
    fn a_quiet_end_is_no_period() {
        assert_eq!(find(127, |n| i64::from(n % 2 == 0 && n != 32), None), None);
        assert_eq!(find(100, |n| n as i64, None), None);
        assert_eq!(find(1, |_| 0, None), None);
    }
}
