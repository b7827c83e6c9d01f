//! Drawing into pixels, with smooth edges, and encoding them as PNG.

use ab_glyph::Font;
use mexlab_model::{Error, Result};

use super::palette::{Rgb, WHITE, mixed};
use super::surface::{Lettering, Pixel, Surface};

/// Edges blend in this many steps. More would not be seen, and would make the file larger.
const SHADES: f64 = 8.0;

pub struct Raster {
    size: Pixel,
    pixels: Vec<Rgb>,
}

impl Raster {
    pub fn new((width, height): (u32, u32)) -> Raster {
        Raster { size: (width as i32, height as i32), pixels: vec![WHITE; (width * height) as usize] }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        encode(self.size.0 as usize, &self.pixels)
    }

    fn blend(&mut self, (x, y): Pixel, colour: Rgb, cover: f64) {
        if (0..self.size.0).contains(&x) && (0..self.size.1).contains(&y) && cover > 0.0 {
            let pixel = &mut self.pixels[(y * self.size.0 + x) as usize];
            *pixel = if cover >= 1.0 { colour } else { mixed(*pixel, colour, (cover * SHADES).round() / SHADES) };
        }
    }

    /// Fills a shape, given how far inside it a point lies.
    fn fill(&mut self, from: Pixel, to: Pixel, colour: Rgb, depth: impl Fn(f64, f64) -> f64) {
        for y in from.1..to.1 {
            for x in from.0..to.0 {
                self.blend((x, y), colour, depth(f64::from(x) + 0.5, f64::from(y) + 0.5) + 0.5);
            }
        }
    }
}

impl Surface for Raster {
    fn rectangle(&mut self, from: Pixel, to: Pixel, colour: Rgb) {
        self.fill(from, to, colour, |_, _| 1.0);
    }

    fn disc(&mut self, (x, y): Pixel, radius: u32, colour: Rgb) {
        let reach = radius as i32 + 1;
        let depth =
            |px: f64, py: f64| f64::from(radius) - ((px - f64::from(x)).powi(2) + (py - f64::from(y)).powi(2)).sqrt();
        self.fill((x - reach, y - reach), (x + reach, y + reach), colour, depth);
    }

    fn polygon(&mut self, corners: &[Pixel], colour: Rgb) {
        let corner =
            |pick: fn(i32, i32) -> i32| corners.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
        let (Some(from), Some(to)) = (corner(i32::min), corner(i32::max)) else { return };
        self.fill(from, to, colour, |x, y| {
            let inside_edge = |(a, b): (&Pixel, &Pixel)| {
                let (dx, dy) = (f64::from(b.0 - a.0), f64::from(b.1 - a.1));
                (dx * (y - f64::from(a.1)) - dy * (x - f64::from(a.0))) / (dx * dx + dy * dy).sqrt()
            };
            corners.iter().zip(corners.iter().cycle().skip(1)).map(inside_edge).fold(f64::INFINITY, f64::min)
        });
    }

    fn text(&mut self, text: &str, (x, y): Pixel, lettering: &Lettering) {
        let (glyphs, width) = lettering.face.set(text);
        let start = (width * f64::from(lettering.halves_before) / 2.0).round() as i32;
        for outline in glyphs.into_iter().filter_map(|glyph| lettering.face.font().outline_glyph(glyph)) {
            let corner = outline.px_bounds().min;
            outline.draw(|dx, dy, cover| {
                let (along, down) = (corner.x as i32 + dx as i32 - start, corner.y as i32 + dy as i32);
                let place = if lettering.upright { (x + down, y - along) } else { (x + along, y + down) };
                self.blend(place, lettering.colour, cover.into());
            });
        }
    }

    fn image(&mut self, from: Pixel, to: Pixel, columns: usize, pixels: &[Option<Rgb>]) {
        let rows = pixels.len() / columns;
        let edge =
            |from: i32, to: i32, index: usize, count: usize| from + ((to - from) as usize * index / count) as i32;
        for (index, colour) in pixels.iter().enumerate() {
            let corner = |past: usize| {
                (edge(from.0, to.0, index % columns + past, columns), edge(from.1, to.1, index / columns + past, rows))
            };
            if let Some(colour) = colour {
                self.rectangle(corner(0), corner(1), *colour);
            }
        }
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
