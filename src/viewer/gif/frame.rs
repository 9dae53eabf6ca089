//! What a frame of the GIF shows: the board on the left, the tally and the scorer on the right.

use super::canvas::{Anchor, Canvas, Ink, Point};
use crate::{
    game::Piece,
    replay::{Cell, Decision, Playback, Wiring},
    report::wording::grouped,
    viewer::figures::{brief, scale_of},
};

const MARGIN: f32 = 24.0;
const HEIGHT: f32 = 488.0;
const SIDE_WIDTH: f32 = 440.0;
const SCORER_TOP: f32 = 186.0;
const SCORER_HEIGHT: f32 = HEIGHT - MARGIN - SCORER_TOP;
/// The most inputs, or units of a layer, that there is room to show.
const MOST_ROWS: usize = 21;

/// A canvas with everything on it that stays put while one piece falls.
pub struct Backdrop {
    canvas: Canvas,
    /// The side of a square, in pixels.
    square: f32,
}

impl Backdrop {
    pub fn new(name: &str, playback: &Playback) -> Self {
        let rules = playback.game().rules();
        let square = ((HEIGHT - 2.0 * MARGIN) / f32::from(rules.height)).floor().min(36.0);
        let left = square * f32::from(rules.width) + 2.0 * MARGIN + 4.0;
        let mut canvas = Canvas::new((left + SIDE_WIDTH + MARGIN) as usize, HEIGHT as usize);
        heading(&mut canvas, name, playback, left);
        let (wiring, decision) = (&playback.decision().wiring, playback.decision());
        if wiring.is_linear() {
            contributions(&mut canvas, wiring, decision, left);
        } else {
            network(&mut canvas, wiring, decision, left);
        }
        Self { canvas, square }
    }

    /// The whole frame, with the board as it is now.
    pub fn shoot(&mut self, playback: &Playback) -> &Canvas {
        let (canvas, side, picture) = (&mut self.canvas, self.square, playback.picture());
        let size = (side * f32::from(picture.width), side * f32::from(picture.height));
        let top = ((HEIGHT - size.1) / 2.0).floor();
        canvas.fill((MARGIN - 3.0, top - 3.0), (size.0 + 5.0, size.1 + 5.0), Ink::TEXT.faded(0.25));
        canvas.fill((MARGIN - 2.0, top - 2.0), (size.0 + 3.0, size.1 + 3.0), Ink::TEXT.faded(0.0));
        for (x, y) in (0..picture.width).flat_map(|x| (0..picture.height).map(move |y| (x, y))) {
            let corner = (MARGIN + side * f32::from(x), top + size.1 - side * f32::from(y + 1));
            square(canvas, picture.cell(x, y), corner, side);
        }
        if let Some(fate) = playback.fate() {
            let middle = (MARGIN + size.0 / 2.0, HEIGHT / 2.0);
            canvas.fill(
                (MARGIN - 2.0, middle.1 - 20.0),
                (size.0 + 3.0, 40.0),
                Ink::TEXT.faded(0.0),
            );
            canvas.text(fate.label(), middle, (size.0 / 6.0).min(24.0), Anchor::Middle, Ink::TEXT);
        }
        canvas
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

fn heading(canvas: &mut Canvas, name: &str, playback: &Playback, left: f32) {
    let (scene, game) = (playback.scene(), playback.game());
    canvas.text("evomino", (left, 34.0), 26.0, Anchor::Left, Ink::ACCENT);
    let name: String = name.chars().take(28).collect();
    canvas.text(&name, (left + 110.0, 36.0), 19.0, Anchor::Left, Ink::TEXT);
    let rules = game.rules().to_string();
    // Longer rules are set smaller, to stay within the panel.
    let size = (1000.0 / rules.len() as f32).min(13.5);
    canvas.text(&rules, (left, 62.0), size, Anchor::Left, Ink::MUTED);
    let tally = [
        ("SCORE", game.score(), 88.0),
        ("LINES", game.lines(), 198.0),
        ("TETRISES", scene.tetrises(), 284.0),
        ("PIECES", game.pieces(), 364.0),
    ];
    for (label, figure, x) in tally {
        let figure = if figure < 100_000 { grouped(figure) } else { brief(figure as f64) };
        canvas.text(label, (left + x, 98.0), 12.5, Anchor::Left, Ink::MUTED);
        canvas.text(&figure, (left + x, 124.0), 24.0, Anchor::Left, Ink::TEXT);
    }
    canvas.text("NEXT", (left, 98.0), 12.5, Anchor::Left, Ink::MUTED);
    preview(canvas, game.preview(), (left, 112.0));
    canvas.fill((left, 156.0), (SIDE_WIDTH, 1.0), Ink::TEXT.faded(0.2));
}

fn preview(canvas: &mut Canvas, piece: Piece, (left, top): Point) {
    const SIDE: f32 = 15.0;
    for (x, y) in piece.shape(0).cells() {
        let corner = (left + SIDE * f32::from(x), top + SIDE * f32::from(1 - y));
        square(canvas, Cell::Solid(piece), corner, SIDE);
    }
}

/// The height of row `index` among `rows` that share the scorer's area.
fn row_height(index: usize, rows: usize) -> f32 {
    (SCORER_TOP + SCORER_HEIGHT * (index as f32 + 0.5) / rows.min(MOST_ROWS) as f32).round()
}

fn features(canvas: &mut Canvas, wiring: &Wiring, decision: &Decision, left: f32, caption: &str) {
    let rows = wiring.input_names.len();
    let title = if rows > MOST_ROWS { "FIRST FEATURES" } else { "FEATURES OF THE MOVE" };
    canvas.text(title, (left, 174.0), 12.5, Anchor::Left, Ink::MUTED);
    canvas.text(caption, (left + SIDE_WIDTH, 174.0), 12.5, Anchor::Right, Ink::MUTED);
    let size = if rows > 14 { 12.5 } else { 15.0 };
    let inputs = wiring.input_names.iter().zip(&decision.features);
    for (row, (name, &value)) in inputs.take(MOST_ROWS).enumerate() {
        let y = row_height(row, rows);
        canvas.text(&name.replace('_', " "), (left, y), size, Anchor::Left, Ink::TEXT.faded(0.8));
        canvas.text(&brief(value), (left + 164.0, y), size, Anchor::Right, Ink::TEXT);
    }
}

fn contributions(canvas: &mut Canvas, wiring: &Wiring, decision: &Decision, left: f32) {
    const LONGEST_BAR: f32 = 196.0;
    features(canvas, wiring, decision, left, "WHAT EACH ADDS TO THE SCORE");
    let scale = scale_of(decision.links(0).map(|link| link.flow));
    for link in decision.links(0).take(MOST_ROWS) {
        let (y, ink) = (row_height(link.from, decision.features.len()), Ink::signed(link.flow));
        let ink = if link.flow == 0.0 { Ink::MUTED } else { ink };
        canvas.text(&brief(link.flow), (left + 232.0, y), 13.5, Anchor::Right, ink);
        let size = ((LONGEST_BAR * scale(link.flow)).round(), 10.0);
        canvas.fill((left + SIDE_WIDTH - LONGEST_BAR, y - 5.0), size, ink.faded(0.85));
    }
}

fn network(canvas: &mut Canvas, wiring: &Wiring, decision: &Decision, left: f32) {
    features(canvas, wiring, decision, left, &format!("NETWORK {}", wiring.shape()));
    let place = |depth: usize, unit: usize| {
        let x = left + 182.0 + 236.0 * depth as f32 / wiring.layers.len() as f32;
        (unit < MOST_ROWS).then(|| (x.round(), row_height(unit, decision.activations[depth].len())))
    };
    for depth in 0..wiring.layers.len() {
        let scale = scale_of(decision.links(depth).map(|link| link.flow));
        for link in decision.links(depth) {
            if let Some((from, to)) = place(link.depth, link.from).zip(place(depth + 1, link.to)) {
                // In steps, so that a small change costs the file nothing.
                let strength = (scale(link.flow) * 3.0).round() / 3.0;
                let ink = Ink::signed(link.weight).faded(0.3 + 0.7 * strength);
                canvas.line(from, to, 1.0 + 1.5 * strength, ink);
            }
        }
    }
    for (depth, layer) in decision.activations.iter().enumerate() {
        let scale = scale_of(layer.iter().copied());
        let labelled = depth > 0 && layer.len() <= 6 && wiring.layers.len() <= 4;
        for (unit, &activation) in layer.iter().enumerate() {
            let Some(centre) = place(depth, unit) else { break };
            let (radius, glow) = if labelled { (21.0, 0.2) } else { (5.0, 1.0) };
            let inside = Ink::signed(activation).faded(glow * scale(activation).sqrt());
            let ink = if activation == 0.0 { Ink::TEXT.faded(0.4) } else { Ink::TEXT };
            let rim = Ink::signed(activation).faded(0.6 + 0.4 * scale(activation));
            canvas.disc(centre, radius, inside, if activation == 0.0 { ink } else { rim });
            if labelled {
                canvas.text(&brief(activation), centre, 13.5, Anchor::Middle, ink);
            }
        }
    }
}
