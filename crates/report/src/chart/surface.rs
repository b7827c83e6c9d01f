//! What a picture format must draw, and the plotters back end over it.
//!
//! Plotters' own back ends draw jagged marks and misplace glyphs, and write an SVG element for each pixel of an image.

use std::cell::RefCell;
use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle, FontTransform,
};

use super::font::Face;
use super::palette::Rgb;

pub type Pixel = (i32, i32);

pub struct Lettering {
    pub face: Face,
    pub colour: Rgb,
    /// How much of the text's width stands before its anchor, in halves.
    pub halves_before: u8,
    /// Whether it reads upwards.
    pub upright: bool,
}

pub trait Surface {
    /// From the first corner up to, but without, the second.
    fn rectangle(&mut self, from: Pixel, to: Pixel, colour: Rgb);
    fn disc(&mut self, centre: Pixel, radius: u32, colour: Rgb);
    fn polygon(&mut self, corners: &[Pixel], colour: Rgb);
    /// `anchor` is on the baseline.
    fn text(&mut self, text: &str, anchor: Pixel, lettering: &Lettering);
    /// Stretches rows of pixels, listed from the top, between two corners.
    fn image(&mut self, from: Pixel, to: Pixel, columns: usize, pixels: &[Option<Rgb>]);
}

pub struct Backend<'a> {
    pub surface: &'a RefCell<dyn Surface>,
    pub size: (u32, u32),
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Backend<'_> {
    fn paint(&self, colour: BackendColor, draw: impl FnOnce(&mut dyn Surface, Rgb)) -> Drawn {
        if colour.alpha > 0.0 {
            draw(&mut *self.surface.borrow_mut(), colour.rgb.into());
        }
        Ok(())
    }
}

/// The charts fill every shape, and all their lines are level or upright.
impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Pixel, colour: BackendColor) -> Drawn {
        self.paint(colour, |surface, colour| surface.rectangle((x, y), (x + 1, y + 1), colour))
    }

    fn draw_line<S: BackendStyle>(&mut self, a: Pixel, b: Pixel, style: &S) -> Drawn {
        self.draw_rect((a.0.min(b.0) - 1, a.1.min(b.1) - 1), (a.0.max(b.0) + 1, a.1.max(b.1) + 1), style, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: Pixel, to: Pixel, style: &S, _: bool) -> Drawn {
        self.paint(style.color(), |surface, colour| surface.rectangle(from, to, colour))
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: Pixel, radius: u32, style: &S, _: bool) -> Drawn {
        self.paint(style.color(), |surface, colour| surface.disc(centre, radius, colour))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Pixel>>(&mut self, corners: I, style: &S) -> Drawn {
        self.paint(style.color(), |surface, colour| surface.polygon(&Vec::from_iter(corners), colour))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): Pixel) -> Drawn {
        let face = face_of(style);
        let halves_before = match style.anchor().h_pos {
            HPos::Left => 0,
            HPos::Center => 1,
            HPos::Right => 2,
        };
        let ems_to_baseline = match style.anchor().v_pos {
            VPos::Top => 0.78,
            VPos::Center => 0.36,
            VPos::Bottom => -0.24,
        };
        let drop = (face.size * ems_to_baseline).round() as i32;
        let upright = matches!(style.transform(), FontTransform::Rotate270);
        let anchor = if upright { (x + drop, y) } else { (x, y + drop) };
        self.paint(style.color(), |surface, colour| {
            surface.text(text, anchor, &Lettering { face, colour, halves_before, upright });
        })
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((face_of(style).width(text) as u32, style.size() as u32))
    }
}

fn face_of(style: &impl BackendTextStyle) -> Face {
    Face { size: style.size(), bold: matches!(style.style(), FontStyle::Bold) }
}
