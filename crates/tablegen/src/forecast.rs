//! Predicts a quantity that grows with the size, as a power of it, exponentially, or in between.

/// Measurements at rising sizes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forecast(Vec<(u64, f64)>);

impl Forecast {
    /// A measurement that shows no growth is left out, so a staircase counts by its steps.
    pub fn record(&mut self, size: u64, amount: f64) {
        if amount > self.0.last().map_or(0.0, |last| last.1) {
            self.0.push((size, amount));
        }
    }

    /// Fits `log y = a + b log x + c x` to the three measurements nearest below, with `x = size + 1`.
    pub fn at(&self, size: u64) -> f64 {
        /// A smaller rise of the exponent is taken for lower-order terms.
        const EXPONENTIAL_FROM: f64 = 1.04;
        let reached = self.0.partition_point(|point| point.0 < size);
        let known = &self.0[..self.0.len().min(reached + 1)];
        let Some(&(last_size, last)) = known.last() else { return 0.0 };
        let x = |size: u64| size as f64 + 1.0;
        // The exponent between two measurements, and the x at which it holds.
        let slope = |pair: &[(u64, f64)]| {
            let span = (x(pair[1].0) / x(pair[0].0)).ln();
            ((pair[1].1 / pair[0].1).ln() / span, (x(pair[1].0) - x(pair[0].0)) / span)
        };
        let mut slopes = known.windows(2).rev().map(slope);
        let (exponent, middle) = slopes.next().unwrap_or((1.0, 0.0));
        let rising = slopes.next().filter(|earlier| exponent > earlier.0 * EXPONENTIAL_FROM && size > last_size);
        let rate = rising.map_or(0.0, |earlier| ((exponent - earlier.0) / (middle - earlier.1)).min(exponent / middle));
        last * ((exponent - rate * middle) * (x(size) / x(last_size)).ln() + rate * (x(size) - x(last_size))).exp()
    }
}

/// The largest size from `low` to `high` that passes a test which fails from some size on. Never below `low`.
pub(crate) fn largest_size(mut low: u64, mut high: u64, passes: impl Fn(u64) -> bool) -> u64 {
    while low < high {
        let middle = high - (high - low) / 2;
        if passes(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(sizes: [u64; 3], far: u64, amount: impl Fn(f64) -> f64) -> f64 {
        let mut forecast = Forecast::default();
        sizes.iter().for_each(|&size| forecast.record(size, amount(size as f64)));
        (forecast.at(far) / amount(far as f64) - 1.0).abs()
    }

    #[test]
    fn follows_powers_and_exponentials() {
        assert!(error([1000, 2000, 4000], 1 << 40, |size| size) < 0.02);
        assert!(error([100, 140, 200], 400, |size| size * size * (size + 1.0)) < 0.02);
        assert!(error([10, 11, 12], 20, |size| size * size.exp2()) < 0.05);
    }
}
