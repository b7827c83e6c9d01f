//! Drawing as compact SVG: shapes of one colour in a row share a path.

use base64::prelude::{BASE64_STANDARD, Engine};
use mexlab_model::Result;

use super::palette::Rgb;
use super::raster::encode;
use super::surface::{Lettering, Pixel, Surface};
use crate::text::xml;

enum Element {
    /// Its attributes, and its data so far.
    Path(String, String),
    /// The attributes that its members share, and they.
    Texts(String, String),
    /// Its place, its width in pixels, and they.
    Image(String, usize, Vec<[u8; 4]>),
}

pub struct Vector {
    size: (u32, u32),
    elements: Vec<Element>,
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Vector {
    pub fn new(size: (u32, u32)) -> Vector {
        Vector { size, elements: Vec::new() }
    }

    /// It is shown at half its size, as the PNG is meant to be.
    pub fn svg(&self, title: &str) -> Result<String> {
        let (width, height) = self.size;
        let mut text = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{}\" height=\"{}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            width / 2,
            height / 2,
            xml(title),
        );
        for element in &self.elements {
            text += &match element {
                Element::Path(attributes, data) => format!("<path {attributes} d=\"{data}\"/>\n"),
                Element::Texts(attributes, members) => format!("<g {attributes}>{members}</g>\n"),
                Element::Image(place, columns, pixels) => format!(
                    "<image {place} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
                     style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>\n",
                    BASE64_STANDARD.encode(encode(*columns, pixels)?),
                ),
            };
        }
        Ok(text + "</svg>\n")
    }

    fn path(&mut self, attributes: String, data: String) {
        match self.elements.last_mut() {
            Some(Element::Path(last, so_far)) if *last == attributes => *so_far += &data,
            _ => self.elements.push(Element::Path(attributes, data)),
        }
    }
}

impl Surface for Vector {
    fn rectangle(&mut self, (x, y): Pixel, to: Pixel, colour: Rgb) {
        self.path(format!("fill=\"{}\"", hex(colour)), format!("M{x} {y}H{}V{}H{x}z", to.0, to.1));
    }

    fn disc(&mut self, (x, y): Pixel, radius: u32, colour: Rgb) {
        let attributes = format!("stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\"", hex(colour), 2 * radius);
        self.path(attributes, format!("M{x} {y}h.1"));
    }

    fn polygon(&mut self, corners: &[Pixel], colour: Rgb) {
        let corners: Vec<String> = corners.iter().map(|(x, y)| format!("{x} {y}")).collect();
        self.path(format!("fill=\"{}\"", hex(colour)), format!("M{}z", corners.join(" ")));
    }

    fn text(&mut self, text: &str, (x, y): Pixel, lettering: &Lettering) {
        let attributes = format!(
            "font-size=\"{}\" fill=\"{}\" text-anchor=\"{}\"{}",
            lettering.face.size,
            hex(lettering.colour),
            ["start", "middle", "end"][usize::from(lettering.halves_before)],
            if lettering.face.bold { " font-weight=\"bold\"" } else { "" },
        );
        let turn = if lettering.upright { format!(" transform=\"rotate(-90 {x} {y})\"") } else { String::new() };
        let member = format!("<text x=\"{x}\" y=\"{y}\"{turn}>{}</text>", xml(text));
        match self.elements.last_mut() {
            Some(Element::Texts(last, members)) if *last == attributes => *members += &member,
            _ => self.elements.push(Element::Texts(attributes, member)),
        }
    }

    fn image(&mut self, (x, y): Pixel, to: Pixel, columns: usize, pixels: &[Option<Rgb>]) {
        let place = format!("x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\"", to.0 - x, to.1 - y);
        let pixels =
            pixels.iter().map(|pixel| pixel.map_or([255, 255, 255, 0], |[red, green, blue]| [red, green, blue, 255]));
        self.elements.push(Element::Image(place, columns, pixels.collect()));
    }
}
