//! Okabe and Ito's colours, which stay distinct under colour blindness, and pens of them.

pub use plotters::style::{RGBColor as Colour, WHITE};

pub const BLUE: Colour = Colour(0, 114, 178);
pub const VERMILION: Colour = Colour(213, 94, 0);
pub const GREEN: Colour = Colour(0, 158, 115);
pub const PURPLE: Colour = Colour(204, 121, 167);
pub const ORANGE: Colour = Colour(230, 159, 0);
pub const SKY: Colour = Colour(86, 180, 233);
pub const INK: Colour = Colour(26, 26, 26);
pub const GREY: Colour = Colour(140, 140, 140);
pub const FAINT_INK: Colour = Colour(90, 90, 90);
pub const GRID: Colour = Colour(230, 230, 230);
pub const SERIES: [Colour; 8] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK, GREY];

/// How a line is drawn.
#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub const AXIS: Self = Self::new(FAINT_INK, 1.0);
    pub const GRID: Self = Self::new(GRID, 1.0);

    pub const fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

/// The pen of one of several series. Neighbours differ in dash too, for print in grey, and grey
/// stands in for the palette's yellow, which is too faint on white.
pub fn series_pen(index: usize) -> Pen {
    let pen = Pen::new(SERIES[index % SERIES.len()], 2.0);
    if (index + index / SERIES.len()) % 2 == 1 { pen.dashed() } else { pen }
}

/// Blue for a positive number and vermilion for a negative one.
pub fn of_sign(value: f64) -> Colour {
    if value < 0.0 { VERMILION } else { BLUE }
}

/// The colour at `strength` from white (0) to itself (1).
pub fn tint(Colour(red, green, blue): Colour, strength: f64) -> Colour {
    let mix = |channel: u8| (255.0 - strength * f64::from(255 - channel)).round() as u8;
    Colour(mix(red), mix(green), mix(blue))
}
