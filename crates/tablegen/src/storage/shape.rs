//! A box of all-integer positions, numbered with the last axis fastest.

use mexlab_model::{Axis, packed};
use smallvec::SmallVec;

pub(crate) type Point = SmallVec<[i64; 8]>;

/// The default has no cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    axes: Vec<Axis>,
    volume: usize,
}

impl Shape {
    /// A cell's number must leave the top bit of a node free.
    pub const MOST_CELLS: usize = (1 << 31) - 1;

    /// From each axis's least and greatest value. `None` if that makes too many cells.
    pub fn spanning(bounds: impl IntoIterator<Item = (i64, i64)>) -> Option<Shape> {
        let axis = |(low, high): (i64, i64)| Some(Axis { low, length: high.abs_diff(low).checked_add(1)? });
        let axes: Vec<Axis> = bounds.into_iter().map(axis).collect::<Option<_>>()?;
        let volume = axes.iter().try_fold(1u64, |volume, axis| volume.checked_mul(axis.length))?;
        (volume <= Shape::MOST_CELLS as u64).then_some(Shape { axes, volume: volume as usize })
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn bounds(&self) -> impl Iterator<Item = (i64, i64)> {
        self.axes.iter().map(|axis| (axis.low, axis.low + (axis.length - 1) as i64))
    }

    pub fn volume(&self) -> usize {
        self.volume
    }

    /// How far apart two cells are that differ by 1 on this axis.
    pub fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.length as usize).product()
    }

    #[inline]
    pub fn cell(&self, point: &[i64]) -> Option<usize> {
        let mut parts = point.iter().copied();
        self.locate(|| parts.next())
    }

    /// `None` also for a key that is not one all-integer position.
    #[inline]
    pub fn cell_of_key(&self, mut key: &[u8]) -> Option<usize> {
        self.locate(|| packed::take_int(&mut key)).filter(|_| key.is_empty())
    }

    #[inline]
    fn locate(&self, mut next_part: impl FnMut() -> Option<i64>) -> Option<usize> {
        let along = |cell: u64, axis: &Axis| {
            let offset = next_part()?.wrapping_sub(axis.low) as u64;
            (offset < axis.length).then(|| cell * axis.length + offset)
        };
        self.axes.iter().try_fold(0, along).filter(|_| self.volume > 0).map(|cell| cell as usize)
    }

    #[inline]
    pub fn write_point(&self, cell: usize, point: &mut [i64]) {
        let mut rest = cell as u32;
        for (part, axis) in point.iter_mut().zip(&self.axes).skip(1).rev() {
            *part = axis.low + i64::from(rest % axis.length as u32);
            rest /= axis.length as u32;
        }
        point[0] = self.axes[0].low + i64::from(rest);
    }

    pub fn point(&self, cell: usize) -> Point {
        let mut point = Point::from_elem(0, self.axes.len());
        self.write_point(cell, &mut point);
        point
    }
}
