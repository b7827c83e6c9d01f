//! Python's `//` and `%` on machine integers.

use num_integer::Integer;

/// `None` for a zero divisor, and for the one quotient that passes 64 bits.
#[inline]
pub fn floor_div(number: i64, by: i64) -> Option<i64> {
    number.checked_div(by).map(|_| Integer::div_floor(&number, &by))
}

/// The remainder has the sign of the divisor. `None` for a zero divisor.
#[inline]
pub fn floor_mod(number: i64, by: i64) -> Option<i64> {
    match by {
        0 => None,
        -1 => Some(0),
        _ => Some(number.mod_floor(&by)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_round_down() {
        let both = |number, by| (floor_div(number, by), floor_mod(number, by));
        assert_eq!([both(-7, 2), both(7, -2)], [(Some(-4), Some(1)), (Some(-4), Some(-1))]);
        assert_eq!([both(1, 0), both(i64::MIN, -1)], [(None, None), (None, Some(0))]);
    }
}
