//! The rows of a table as nodes, in order. Evenly spaced nodes take the room of one.

use std::ops::Range;

use crate::storage::Node;

struct Run {
    first_row: u32,
    first: Node,
    /// Wraps around, so it may stand for a step down.
    step: u32,
}

#[derive(Default)]
pub(crate) struct Rows {
    runs: Vec<Run>,
    len: usize,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, node: Node) {
        let row = self.len as u32;
        self.len += 1;
        match self.runs.last_mut() {
            Some(run) if row - run.first_row == 1 => run.step = node.wrapping_sub(run.first),
            Some(run) if run.first.wrapping_add(run.step.wrapping_mul(row - run.first_row)) == node => {}
            _ => self.runs.push(Run { first_row: row, first: node, step: 0 }),
        }
    }

    pub fn push_run(&mut self, first: Node, step: u32, count: usize) {
        self.runs.push(Run { first_row: self.len as u32, first, step });
        self.len += count;
    }

    pub fn range(&self, rows: Range<usize>) -> impl Iterator<Item = Node> {
        let Range { start, end } = rows;
        let first = self.runs.partition_point(|run| run.first_row as usize <= start).saturating_sub(1);
        let runs = self.runs.iter().enumerate().skip(first).take_while(move |(_, run)| (run.first_row as usize) < end);
        runs.flat_map(move |(i, run)| {
            let run_end = self.runs.get(i + 1).map_or(self.len, |next| next.first_row as usize);
            let rows = (start as u32).max(run.first_row)..run_end.min(end) as u32;
            rows.map(move |row| run.first.wrapping_add(run.step.wrapping_mul(row - run.first_row)))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Node> {
        self.range(0..self.len)
    }
}
