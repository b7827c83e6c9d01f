//! A sorting of the rows into a few kinds: who wins, or whether a claim holds.

use mexlab_model::Table;

use crate::chart::palette::{BLUE, INK, PALE, Rgb, SKY, VERMILION};
use crate::chart::{Key, Mark};
use crate::outcome::{Outcome, Outcomes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A win, or a row where the claim holds.
    Plain,
    Draw,
    /// A loss, or a row where the claim fails.
    Marked,
}

impl Class {
    /// In the order of drawing.
    pub const ALL: [Class; 3] = [Class::Plain, Class::Draw, Class::Marked];

    pub fn dot(self) -> (Mark, Rgb) {
        [(Mark::Circle, BLUE), (Mark::Triangle, INK), (Mark::Diamond, VERMILION)][self as usize]
    }

    pub fn fill(self) -> Rgb {
        [PALE, SKY, VERMILION][self as usize]
    }
}

pub struct Classes {
    /// The stem of the names of charts about them.
    pub stem: &'static str,
    /// What a marked row is called.
    pub noun: &'static str,
    pub labels: [&'static str; 3],
    pub of: Vec<Class>,
    pub counts: [usize; 3],
    /// Whether marked rows would vanish if they were mixed with their neighbours.
    pub is_rare: bool,
    /// The row that a chart of a part of the table must show.
    pub focus: Option<usize>,
}

impl Classes {
    pub fn outcomes(table: &Table) -> Option<Classes> {
        let outcomes = Outcomes::of(table)?;
        let class = |row| match outcomes.at(row) {
            Outcome::Win => Class::Plain,
            Outcome::Draw => Class::Draw,
            Outcome::Loss => Class::Marked,
        };
        let labels = ["the mover wins", "a draw", "the mover loses"];
        Some(Classes::new("losing", "losing position", labels, (0..table.len()).map(class).collect(), None))
    }

    pub fn claim(rows: usize, failing: &[usize]) -> Classes {
        let mut of = vec![Class::Plain; rows];
        failing.iter().for_each(|&row| of[row] = Class::Marked);
        Classes::new("claim", "counterexample", ["not refuted", "", "the claim fails"], of, failing.first().copied())
    }

    fn new(
        stem: &'static str,
        noun: &'static str,
        labels: [&'static str; 3],
        of: Vec<Class>,
        focus: Option<usize>,
    ) -> Self {
        let mut counts = [0; 3];
        of.iter().for_each(|&class| counts[class as usize] += 1);
        let is_rare = 20 * counts[Class::Marked as usize] < of.len();
        Classes { stem, noun, labels, of, counts, is_rare, focus }
    }

    pub fn marked(&self) -> usize {
        self.counts[Class::Marked as usize]
    }

    pub fn title(&self) -> String {
        let and_draws = if self.counts[Class::Draw as usize] > 0 { " and draws" } else { "" };
        format!("the {}s{and_draws}", self.noun)
    }

    pub fn key(&self, class: Class, (mark, colour): (Mark, Rgb)) -> Key {
        Key { label: self.labels[class as usize].into(), mark, colour }
    }

    fn present(&self) -> impl Iterator<Item = Class> {
        Class::ALL.into_iter().filter(|&class| self.counts[class as usize] > 0)
    }

    pub fn dot_legend(&self) -> Vec<Key> {
        self.present().map(|class| self.key(class, class.dot())).collect()
    }

    pub fn fill_legend(&self) -> Vec<Key> {
        self.present().map(|class| self.key(class, (Mark::Square, class.fill()))).collect()
    }
}
