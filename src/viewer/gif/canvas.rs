//! Smooth shapes and text, drawn straight in the 256 colours of a GIF.
//!
//! The palette is a ramp from the background to each ink. A partly covered pixel takes a lower step
//! of its ink's ramp, so nothing is ever quantised or dithered, and flat areas compress well.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::game::Piece;

const STEPS: u8 = 16;
const BACKGROUND: [u8; 3] = [0x11, 0x14, 0x1c];
const INKS: [[u8; 3]; 11] = [
    [0xf0, 0xf3, 0xfa],
    [0x4c, 0xb4, 0xff],
    [0xff, 0x96, 0x3c],
    [0x2e, 0xe0, 0xb8],
    // The pieces, in the order of `Piece::ALL`.
    [0x3f, 0xdc, 0xf0],
    [0x5e, 0x8c, 0xff],
    [0xff, 0xa1, 0x45],
    [0xff, 0xdc, 0x4f],
    [0x62, 0xe0, 0x78],
    [0xc0, 0x7c, 0xff],
    [0xff, 0x66, 0x76],
];

/// One of the inks, at a strength from 0 (the background) to 1.
#[derive(Clone, Copy)]
pub struct Ink(u8, f32);

impl Ink {
    pub const TEXT: Self = Self(0, 1.0);
    pub const MUTED: Self = Self(0, 0.6);
    pub const ACCENT: Self = Self(3, 1.0);
    pub const ALERT: Self = Self(4 + Piece::Z as u8, 1.0);

    pub fn piece(piece: Piece) -> Self {
        Self(4 + piece as u8, 1.0)
    }

    /// Blue for positive, orange for negative.
    pub fn signed(value: f32) -> Self {
        Self(1 + u8::from(value < 0.0), 1.0)
    }

    pub fn faded(self, share: f32) -> Self {
        Self(self.0, self.1 * share)
    }

    fn index(self) -> u8 {
        let step = (self.1.clamp(0.0, 1.0) * f32::from(STEPS - 1)).round() as u8;
        if step == 0 { 0 } else { self.0 * STEPS + step }
    }
}

/// Red, green and blue of every index that a canvas uses, and of one more that it does not.
pub fn palette() -> Vec<u8> {
    let blend = |ink: [u8; 3], step: u8| {
        let share = f32::from(step) / f32::from(STEPS - 1);
        [0, 1, 2]
            .map(|c| (f32::from(BACKGROUND[c]) + share * f32::from(ink[c] - BACKGROUND[c])) as u8)
    };
    let ramps = INKS.into_iter().flat_map(|ink| (0..STEPS).flat_map(move |step| blend(ink, step)));
    ramps.chain(BACKGROUND).collect()
}

/// The index that no ink has.
pub const TRANSPARENT: u8 = INKS.len() as u8 * STEPS;

/// Pixels from the top left.
pub type Point = (f32, f32);

/// Which part of a text lies at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Left,
    Middle,
    Right,
}

#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    pub pixels: Vec<u8>,
    font: FontRef<'static>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is embedded");
        Self { width, pixels: vec![0; width * height], font }
    }

    /// Paints over whatever is there, with hard edges.
    pub fn fill(&mut self, (x, y): Point, (width, height): Point, ink: Ink) {
        let columns = (x as usize).min(self.width)..((x + width) as usize).min(self.width);
        let rows = self.pixels.chunks_mut(self.width).take((y + height) as usize).skip(y as usize);
        rows.for_each(|row| row[columns.clone()].fill(ink.index()));
    }

    /// Copies another canvas onto this one, which must have room for it.
    pub fn paste(&mut self, other: &Self, (x, y): Point) {
        let rows = self.pixels.chunks_mut(self.width).skip(y as usize);
        for (row, pixels) in rows.zip(other.pixels.chunks(other.width)) {
            row[x as usize..][..other.width].copy_from_slice(pixels);
        }
    }

    pub fn line(&mut self, from: Point, to: Point, thickness: f32, ink: Ink) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let squared_length = (dx * dx + dy * dy).max(f32::EPSILON);
        let span = |a: f32, b: f32| (a.min(b) - thickness) as i32..=(a.max(b) + thickness) as i32;
        // Of the box around a slanting line, only a band is near it.
        let (columns, slant) = (span(from.0, to.0), dx / dy);
        let band = |y: i32| {
            let (middle, half) =
                (from.0 + (y as f32 - from.1) * slant, (thickness + 1.0) * (1.0 + slant.abs()));
            if !half.is_finite() {
                return columns.clone();
            }
            let (left, right) = ((middle - half) as i32, (middle + half) as i32);
            left.max(*columns.start())..=right.min(*columns.end())
        };
        for (x, y) in span(from.1, to.1).flat_map(|y| band(y).map(move |x| (x, y))) {
            let (px, py) = (x as f32 - from.0, y as f32 - from.1);
            let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
            let distance = libm::hypotf(px - along * dx, py - along * dy);
            self.cover(x, y, thickness / 2.0 + 0.5 - distance, ink);
        }
    }

    /// A disc of `inside` with a rim.
    pub fn disc(&mut self, centre: Point, radius: f32, inside: Ink, rim: Ink) {
        let span = |middle: f32| (middle - radius - 2.0) as i32..=(middle + radius + 2.0) as i32;
        for (x, y) in span(centre.1).flat_map(|y| span(centre.0).map(move |x| (x, y))) {
            let distance = libm::hypotf(x as f32 - centre.0, y as f32 - centre.1);
            if distance < radius {
                self.fill((x as f32, y as f32), (1.0, 1.0), inside);
            }
            self.cover(x, y, 1.4 - (distance - radius).abs(), rim);
        }
    }

    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        let font = self.font.as_scaled(size);
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }

    /// Writes `text`, `size` pixels high, centred on the height of `at`.
    pub fn text(&mut self, text: &str, at: Point, size: f32, anchor: Anchor, ink: Ink) {
        let font = self.font.clone().into_scaled(size);
        let advance = |c| font.h_advance(font.glyph_id(c));
        let width = self.text_width(text, size);
        let mut x = (at.0 - width * f32::from(anchor as u8) / 2.0).round();
        for c in text.chars() {
            let origin = point(x, (at.1 + size * 0.3).round());
            let glyph = font.glyph_id(c).with_scale_and_position(size, origin);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|dx, dy, share| {
                    self.cover(
                        corner.x as i32 + dx as i32,
                        corner.y as i32 + dy as i32,
                        share,
                        ink,
                    );
                });
            }
            x += advance(c);
        }
    }

    /// Inks a share of a pixel. Inks cannot mix, so the stronger one wins.
    fn cover(&mut self, x: i32, y: i32, share: f32, ink: Ink) {
        if share <= 0.0 {
            return;
        }
        let index = ink.faded(share.min(1.0)).index();
        if let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y))
            && x < self.width
            && let Some(pixel) = self.pixels.get_mut(y * self.width + x)
            && index % STEPS > *pixel % STEPS
        {
            *pixel = index;
        }
    }
}
