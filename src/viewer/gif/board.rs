//! The part of a frame that moves: the board, with its hold, queue and waiting garbage.

use super::canvas::{Anchor, Canvas, Ink, Point};
use crate::{
    game::{Piece, Rules},
    replay::{BoardView, Cell, Playback, Tray},
};

pub const MARGIN: f32 = 24.0;
pub const HEIGHT: f32 = 488.0;
const LARGEST_SQUARE: f32 = 36.0;
/// The rows that are always left above the visible ones, where pieces enter there.
const LEAST_SKY: u8 = 2;
const PREVIEW_SQUARE: f32 = 15.0;
const TRAY_WIDTH: f32 = 4.0 * PREVIEW_SQUARE + MARGIN;

/// The side of a square, in pixels, with so many rows in use above the visible ones.
fn square_side(rules: &Rules, sky: u8) -> f32 {
    let rows = rules.height + if BoardView::has_sky(rules) { sky.max(LEAST_SKY) } else { 0 };
    ((HEIGHT - 2.0 * MARGIN) / f32::from(rows)).floor().min(LARGEST_SQUARE)
}

fn well_width(rules: &Rules) -> f32 {
    square_side(rules, 0) * f32::from(rules.width) + 2.0 * MARGIN + 4.0
}

/// The pixels that it takes at the left of a frame.
pub fn width(rules: &Rules) -> f32 {
    well_width(rules) + if rules.is_modern() { TRAY_WIDTH } else { 0.0 }
}

pub fn draw(canvas: &mut Canvas, playback: &Playback) {
    let (rules, picture) = (playback.game().rules(), playback.picture());
    canvas.fill((0.0, 0.0), (width(rules) - 2.0, HEIGHT), Ink::TEXT.faded(0.0));
    let side = square_side(rules, picture.sky());
    let sky = if BoardView::has_sky(rules) { picture.sky().max(LEAST_SKY) } else { 0 };
    let size = (side * f32::from(picture.width), side * f32::from(picture.height));
    let top = ((HEIGHT - size.1 + side * f32::from(sky)) / 2.0).floor();
    canvas.fill((MARGIN - 3.0, top - 3.0), (size.0 + 5.0, size.1 + 5.0), Ink::TEXT.faded(0.25));
    canvas.fill((MARGIN - 2.0, top - 2.0), (size.0 + 3.0, size.1 + 3.0), Ink::TEXT.faded(0.0));
    for (x, y) in (0..picture.width).flat_map(|x| (0..picture.height + sky).map(move |y| (x, y))) {
        let corner = (MARGIN + side * f32::from(x), top + size.1 - side * f32::from(y + 1));
        if y < picture.height || picture.cell(x, y) != Cell::Empty {
            square(canvas, picture.cell(x, y), corner, side);
        }
    }
    for row in 1..=picture.waiting.min(picture.height) {
        let corner = (MARGIN - 12.0, top + size.1 - side * f32::from(row));
        canvas.fill(corner, (6.0, side - 1.0), Ink::ALERT);
    }
    if rules.is_modern() {
        tray(canvas, &picture.tray, rules);
    }
    if let Some(fate) = playback.fate() {
        let middle = (MARGIN + size.0 / 2.0, HEIGHT / 2.0);
        canvas.fill((MARGIN - 2.0, middle.1 - 20.0), (size.0 + 3.0, 40.0), Ink::TEXT.faded(0.0));
        canvas.text(fate.label(), middle, (size.0 / 6.0).min(24.0), Anchor::Middle, Ink::TEXT);
    }
}

fn tray(canvas: &mut Canvas, tray: &Tray, rules: &Rules) {
    const PIECE_HEIGHT: f32 = 3.0 * PREVIEW_SQUARE;
    let left = well_width(rules) - 6.0;
    let mut list = |label, pieces: &[Piece], top: f32| {
        canvas.text(label, (left, top), 12.5, Anchor::Left, Ink::MUTED);
        for (place, &piece) in pieces.iter().enumerate() {
            preview(canvas, piece, (left, top + 14.0 + PIECE_HEIGHT * place as f32));
        }
    };
    if rules.hold {
        list("HOLD", tray.hold.as_slice(), 34.0);
    }
    list("NEXT", &tray.queue, if rules.hold { 114.0 } else { 34.0 });
}

/// A piece as it enters, from its top left corner.
pub fn preview(canvas: &mut Canvas, piece: Piece, (left, top): Point) {
    for (x, y) in piece.cells() {
        let corner =
            (left + PREVIEW_SQUARE * f32::from(x), top + PREVIEW_SQUARE * f32::from(1 - y));
        square(canvas, Cell::Solid(piece), corner, PREVIEW_SQUARE);
    }
}

fn square(canvas: &mut Canvas, cell: Cell, (x, y): Point, side: f32) {
    let mut layer = |inset: f32, ink| {
        let size = side - 1.0 - 2.0 * inset;
        canvas.fill((x + inset, y + inset), (size, size), ink);
    };
    match cell {
        Cell::Empty | Cell::Hint => layer(0.0, Ink::TEXT.faded(0.05)),
        Cell::Bedrock => layer(0.0, Ink::TEXT.faded(0.3)),
        Cell::Garbage => layer(0.0, Ink::TEXT.faded(0.6)),
        Cell::Flash => layer(0.0, Ink::TEXT),
        Cell::Solid(piece) => {
            layer(0.0, Ink::piece(piece));
            layer(3.0, Ink::piece(piece).faded(0.82));
        }
        Cell::Ghost(piece) => {
            layer(0.0, Ink::piece(piece).faded(0.6));
            layer(1.0, Ink::piece(piece).faded(0.15));
        }
    }
}
