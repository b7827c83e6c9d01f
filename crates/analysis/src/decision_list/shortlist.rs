//! The best few of a long stream of expressions, which are only built if they make the list.

use mexlab_model::law::Expr;

pub struct Shortlist {
    /// Scores, keys and expressions, best first.
    entries: Vec<(f64, u64, Expr)>,
    most: usize,
}

impl Shortlist {
    pub fn new(most: usize) -> Shortlist {
        Shortlist { entries: Vec::new(), most }
    }

    /// Of the expressions with one key, the first is kept.
    #[inline]
    pub fn offer(&mut self, key: u64, score: f64, expr: impl FnOnce() -> Expr) {
        let is_good = self.entries.get(self.most - 1).is_none_or(|(worst, ..)| score > *worst);
        if is_good && self.entries.iter().all(|(_, other, _)| *other != key) {
            let place = self.entries.partition_point(|(other, ..)| *other >= score);
            self.entries.insert(place, (score, key, expr()));
            self.entries.truncate(self.most);
        }
    }

    pub fn finish(self) -> Vec<Expr> {
        self.entries.into_iter().map(|(.., expr)| expr).collect()
    }
}
