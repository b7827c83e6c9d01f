//! The built-in font: what it can draw, and how wide.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("DejaVu is a font"))
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Pixels to the em, as in CSS.
    pub size: f64,
    pub bold: bool,
}

/// Scripts that run from right to left or need shaping count as missing, since they would be drawn wrongly.
pub fn is_drawable(c: char) -> bool {
    !('\u{590}'..='\u{10ff}').contains(&c) && FACES.iter().all(|face| face.glyph_id(c).0 != 0)
}

impl Face {
    pub const fn plain(size: f64) -> Face {
        Face { size, bold: false }
    }

    pub fn font(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// The glyphs along a baseline from the origin, and their width. A missing one takes a whole em.
    pub fn set(self, text: &str) -> (Vec<Glyph>, f64) {
        let font = self.font();
        let scale = PxScale::from(self.size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0));
        let (scaled, mut x, mut before) = (font.as_scaled(scale), 0.0, None);
        let place = |c: char| {
            let id = font.glyph_id(c);
            x += before.replace(id).map_or(0.0, |before| scaled.kern(before, id));
            let glyph = id.with_scale_and_position(scale, point(x.round(), 0.0));
            x += if id.0 == 0 { self.size as f32 } else { scaled.h_advance(id) };
            glyph
        };
        (text.chars().map(place).collect(), x.into())
    }

    pub fn width(self, text: &str) -> f64 {
        self.set(text).1
    }

    /// The text, cut short if it is wider than this.
    pub fn fitted(self, text: &str, width: f64) -> String {
        let (glyphs, whole) = self.set(text);
        let fitting = glyphs.iter().take_while(|glyph| f64::from(glyph.position.x) + self.size <= width).count();
        if whole <= width { text.to_owned() } else { crate::text::shortened(text, fitting.min(glyphs.len() - 1)) }
    }

    /// At most `most` lines, broken between words.
    pub fn wrapped(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => *line += &format!(" {word}"),
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fitted(line, width)).collect()
    }
}
