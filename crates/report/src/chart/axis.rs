//! Axes: their ranges, and ticks that are round and do not touch.

use mexlab_model::{Int, grouped};

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Ticks stand at multiples of this.
    Linear(i64),
    /// For fractions: ticks may stand between the integers.
    Real,
    /// For positive fractions: coordinates are their common logarithms.
    Decades,
    /// Coordinates are those of [`Scale::logarithm`] in this base.
    Log(u32),
    /// The names of 0, 1, 2, ...
    Names(Vec<String>),
}

impl Scale {
    pub const PLAIN: Scale = Scale::Linear(1);

    /// Puts 0 at 0, 1 at 1, the base at 2, and negative numbers opposite, so that every integer has a place.
    pub fn logarithm(value: f64, base: u32) -> f64 {
        if value.abs() < 1.0 { value } else { value.signum() * (1.0 + value.abs().log2() / f64::from(base).log2()) }
    }

    pub fn place_of(&self, value: f64) -> f64 {
        match *self {
            Scale::Log(base) => Scale::logarithm(value, base),
            Scale::Decades => value.log10(),
            Scale::Linear(_) | Scale::Real | Scale::Names(_) => value,
        }
    }

    /// [`Scale::logarithm`] in base 10, also beyond the range of a float.
    pub fn logarithm_of(value: &Int) -> f64 {
        let dropped = value.bit_length().saturating_sub(64);
        let top = value.shift_right(&Int::Small(dropped as i64)).map_or(0.0, |top| top.to_f64());
        Scale::logarithm(top, 10) + top.signum() * dropped as f64 * 2_f64.log10()
    }
}

/// `low` is at the left or the bottom, and may be the larger.
#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub low: f64,
    pub high: f64,
    pub scale: Scale,
}

impl Axis {
    pub fn new(label: impl Into<String>, low: f64, high: f64, scale: Scale) -> Axis {
        let margin = if low == high { 0.5 } else { 0.0 };
        Axis { label: label.into(), low: low - margin, high: high + margin, scale }
    }

    /// With room for marks at both ends.
    pub fn padded(label: impl Into<String>, low: f64, high: f64, scale: Scale) -> Axis {
        let least = match scale {
            Scale::Real => 0.0,
            Scale::Log(_) | Scale::Decades => 0.2,
            Scale::Linear(_) | Scale::Names(_) => 0.5,
        };
        let margin = ((high - low) * 0.03).max(least);
        Axis::new(label, low - margin, high + margin, scale)
    }

    pub fn title(&self) -> String {
        if matches!(self.scale, Scale::Log(_) | Scale::Decades) {
            format!("{} (log scale)", self.label)
        } else {
            self.label.clone()
        }
    }

    /// Places and labels along `length` pixels, where a label takes up `room`.
    pub fn ticks(&self, length: f64, room: &dyn Fn(&str) -> f64) -> Vec<(f64, String)> {
        let (low, high) = (self.low.min(self.high), self.low.max(self.high));
        let unit = if let Scale::Linear(unit) = self.scale { unit as f64 } else { 1.0 };
        // Logarithmic ticks count their exponents outwards from the places of 1 and -1.
        let is_log = matches!(self.scale, Scale::Log(_));
        let finest = if self.scale == Scale::Real { -15 } else { 0 };
        let steps = (finest..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| unit * digit * 10_f64.powi(power)));
        let mut labelled = steps.filter(|step| (high - low) / step <= 40.0).map(|step| {
            let counts = (low / step).floor() as i64 - 1..=(high / step).ceil() as i64 + 1;
            let shift = |count: i64| match count {
                _ if !is_log || step == 1.0 => 0.0,
                0 => f64::from(u8::from(low > -1.0)),
                _ => count.signum() as f64,
            };
            let places =
                counts.map(|count| count as f64 * step + shift(count)).filter(|place| (low..=high).contains(place));
            (step, places.filter_map(|place| Some((place, self.label_at(place, step)?))).collect::<Vec<_>>())
        });
        let fitting = labelled.find(|(step, ticks)| {
            let is_sparse = ticks.len() <= if *step == unit { 21 } else { 12 };
            is_sparse && ticks.iter().all(|(_, label)| room(label) <= step / (high - low) * length)
        });
        fitting.map(|(_, ticks)| ticks).unwrap_or_default()
    }

    fn label_at(&self, place: f64, step: f64) -> Option<String> {
        if step < 1.0 {
            return Some(format!("{place:.*}", (-step.log10() - 1e-9).ceil() as usize).replace('-', "−"));
        }
        let raised = |exponent: i64| -> String {
            let raise = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
            exponent.to_string().chars().map(|c| raise(c).unwrap_or('⁻')).collect()
        };
        let (place, sign) = (place as i64, if place < 0.0 { "−" } else { "" });
        Some(match &self.scale {
            Scale::Names(names) => names.get(usize::try_from(place).ok()?)?.clone(),
            Scale::Log(base) if place.abs() > 1 && (*base != 10 || self.high.max(-self.low) > 6.5) => {
                format!("{sign}{base}{}", raised(place.abs() - 1))
            }
            Scale::Decades => format!("10{}", raised(place)),
            Scale::Log(_) if place != 0 => format!("{sign}{}", grouped(10_i64.pow(place.unsigned_abs() as u32 - 1))),
            _ => format!("{sign}{}", grouped(place.unsigned_abs())),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.ticks(600.0, &|label| 15.0 * label.chars().count() as f64 + 30.0).into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round_integers_that_fit() {
        assert_eq!(labels(&Axis::padded("", -1.0, 2.0, Scale::PLAIN)), ["−1", "0", "1", "2"]);
        assert_eq!(labels(&Axis::padded("", -0.2, 0.6, Scale::Real)), ["−0.2", "0.0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels(&Axis::padded("", -2.0, 0.0, Scale::Decades)), ["10⁻²", "10⁻¹", "10⁰"]);
        assert_eq!(labels(&Axis::padded("", 7.0, 7.0, Scale::PLAIN)), ["7"]);
        assert_eq!(labels(&Axis::padded("", 1.0, 1e7, Scale::PLAIN)), ["0", "5,000,000", "10,000,000"]);
        assert_eq!(labels(&Axis::new("", 54.0, -6.0, Scale::Linear(12))), ["0", "12", "24", "36", "48"]);
        assert_eq!(labels(&Axis::padded("", 0.0, 4.0, Scale::Log(2))), ["0", "1", "2¹", "2²", "2³"]);
        assert_eq!(
            labels(&Axis::padded("", -41.0, 61.0, Scale::Log(10))),
            ["−10⁴⁰", "−10²⁰", "0", "10²⁰", "10⁴⁰", "10⁶⁰"]
        );
    }

    #[test]
    fn numbers_beyond_floats_have_a_place() {
        let huge = Int::Small(-10).pow(&Int::Small(401)).unwrap();
        assert!((Scale::logarithm_of(&huge) + 402.0).abs() < 1e-9);
    }
}
