//! Colours. The categories are Okabe and Ito's, and the ramps change steadily in lightness,
//! so both survive colour blindness.

pub type Rgb = [u8; 3];

pub const WHITE: Rgb = [0xff, 0xff, 0xff];
pub const INK: Rgb = [0x1f, 0x24, 0x2b];
pub const GREY: Rgb = [0x59, 0x62, 0x6c];
pub const RULE: Rgb = [0xe8, 0xeb, 0xee];
pub const PALE: Rgb = [0xdb, 0xe6, 0xf0];
pub const BLUE: Rgb = [0x00, 0x72, 0xb2];
pub const SKY: Rgb = [0x56, 0xb4, 0xe9];
pub const ORANGE: Rgb = [0xe6, 0x9f, 0x00];
pub const VERMILION: Rgb = [0xd5, 0x5e, 0x00];

#[derive(Clone, Copy, Debug)]
pub enum Ramp {
    Viridis,
    /// From almost white, for cells that touch.
    Blues,
    /// From a blue that still shows on white, for marks that stand alone.
    DeepBlues,
}

impl Ramp {
    /// A ramp has this many shades, which keeps pictures small.
    pub const STEPS: usize = 64;

    pub fn at(self, share: f64) -> Rgb {
        let last = (Ramp::STEPS - 1) as f64;
        let share = if share.is_finite() { (share.clamp(0.0, 1.0) * last).round() / last } else { 0.5 };
        match self {
            Ramp::Viridis => colorous::VIRIDIS.eval_continuous(share),
            Ramp::Blues => colorous::BLUES.eval_continuous(0.06 + 0.84 * share),
            Ramp::DeepBlues => colorous::BLUES.eval_continuous(0.5 + 0.5 * share),
        }
        .into_array()
    }
}

/// `share` of the way from one colour to another.
pub fn mixed(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|i| (f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * share).round() as u8)
}

/// The text colour that reads best on this ground.
pub fn ink_on([red, green, blue]: Rgb) -> Rgb {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) < 1350 { WHITE } else { INK }
}
