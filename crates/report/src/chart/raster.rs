//! Drawing into pixels with tiny-skia, and encoding them as PNG.

use ab_glyph::{Font, OutlineCurve};
use mexlab_model::{Error, Result};
use tiny_skia::{Color, ColorU8, FillRule, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Rect, Transform};

use super::palette::Rgb;
use super::surface::{Lettering, Pixel, Surface};

pub struct Raster(Pixmap);

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

/// A glyph's contours, in the font's own units.
fn contours(curves: &[OutlineCurve]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for curve in curves {
        let (OutlineCurve::Line(from, ..) | OutlineCurve::Quad(from, ..) | OutlineCurve::Cubic(from, ..)) = curve;
        if path.last_point().is_none_or(|last| (last.x, last.y) != (from.x, from.y)) {
            path.move_to(from.x, from.y);
        }
        match curve {
            OutlineCurve::Line(_, to) => path.line_to(to.x, to.y),
            OutlineCurve::Quad(_, a, to) => path.quad_to(a.x, a.y, to.x, to.y),
            OutlineCurve::Cubic(_, a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
        }
    }
    path.finish()
}

impl Raster {
    pub fn new((width, height): (u32, u32)) -> Raster {
        let mut pixels = Pixmap::new(width, height).expect("a figure has margins, so it is never empty");
        pixels.fill(Color::WHITE);
        Raster(pixels)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let opaque: Vec<Rgb> = self.0.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
        encode(self.0.width() as usize, &opaque)
    }

    fn fill(&mut self, path: Option<Path>, colour: Rgb, transform: Transform) {
        if let Some(path) = path {
            self.0.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
        }
    }
}

impl Surface for Raster {
    fn rectangle(&mut self, from: Pixel, to: Pixel, colour: Rgb) {
        if let Some(area) = Rect::from_ltrb(from.0 as f32, from.1 as f32, to.0 as f32, to.1 as f32) {
            self.0.fill_rect(area, &paint(colour), Transform::identity(), None);
        }
    }

    fn disc(&mut self, (x, y): Pixel, radius: u32, colour: Rgb) {
        self.fill(PathBuilder::from_circle(x as f32, y as f32, radius as f32), colour, Transform::identity());
    }

    fn polygon(&mut self, corners: &[Pixel], colour: Rgb) {
        let mut path = PathBuilder::new();
        for &(x, y) in corners {
            if path.is_empty() { path.move_to(x as f32, y as f32) } else { path.line_to(x as f32, y as f32) }
        }
        self.fill(path.finish(), colour, Transform::identity());
    }

    fn text(&mut self, text: &str, (x, y): Pixel, lettering: &Lettering) {
        let (font, (glyphs, width)) = (lettering.face.font(), lettering.face.set(text));
        let start = (width * f64::from(lettering.halves_before) / 2.0).round() as f32;
        let baseline =
            Transform::from_translate(x as f32, y as f32).pre_rotate(if lettering.upright { -90.0 } else { 0.0 });
        for glyph in glyphs {
            let unit = glyph.scale.y / font.height_unscaled();
            let place = baseline.pre_translate(glyph.position.x - start, 0.0).pre_scale(unit, -unit);
            self.fill(font.outline(glyph.id).and_then(|outline| contours(&outline.curves)), lettering.colour, place);
        }
    }

    fn image(&mut self, from: Pixel, to: Pixel, columns: usize, pixels: &[Option<Rgb>]) {
        let rows = pixels.len() / columns;
        let Some(mut image) = Pixmap::new(columns as u32, rows as u32) else { return };
        for (pixel, colour) in image.pixels_mut().iter_mut().zip(pixels) {
            if let Some([red, green, blue]) = *colour {
                *pixel = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
            }
        }
        let stretch = Transform::from_translate(from.0 as f32, from.1 as f32)
            .pre_scale((to.0 - from.0) as f32 / columns as f32, (to.1 - from.1) as f32 / rows as f32);
        self.0.draw_pixmap(0, 0, image.as_ref(), &PixmapPaint::default(), stretch, None);
    }
}

/// Rows of RGB or RGBA pixels as a PNG file.
pub fn encode<const CHANNELS: usize>(width: usize, pixels: &[[u8; CHANNELS]]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(if CHANNELS == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
    // Flat colours and repeated glyphs pack best as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()
    });
    written.map_err(|cause| Error::limit(format!("cannot encode a chart: {cause}")))?;
    Ok(bytes)
}
