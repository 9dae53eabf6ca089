//! A frame of one game: the board on the left, the tally and the scorer on the right.

use super::{
    board::{self, HEIGHT, MARGIN},
    canvas::{Anchor, Canvas, Ink},
};
use crate::{
    replay::{Decision, Playback, Wiring},
    report::wording::grouped,
    viewer::figures::{brief, scale_of},
};

const SIDE_WIDTH: f32 = 440.0;
const SCORER_TOP: f32 = 186.0;
const SCORER_HEIGHT: f32 = HEIGHT - MARGIN - SCORER_TOP;
/// The most inputs, or units of a layer, that there is room to show.
const MOST_ROWS: usize = 21;

pub fn backdrop(name: &str, playback: &Playback) -> Canvas {
    let left = board::width(playback.game().rules());
    let mut canvas = Canvas::new((left + SIDE_WIDTH + MARGIN) as usize, HEIGHT as usize);
    heading(&mut canvas, name, playback, left);
    let (wiring, decision) = (&playback.decision().wiring, playback.decision());
    if wiring.is_linear() {
        contributions(&mut canvas, wiring, decision, left);
    } else {
        network(&mut canvas, wiring, decision, left);
    }
    canvas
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
    let tally = if game.rules().has_attack() {
        vec![
            ("POINTS", game.score(), 0.0),
            ("LINES", game.lines(), 96.0),
            ("ATTACK", game.feats().attack, 186.0),
            ("T-SPINS", game.feats().t_spins, 276.0),
            ("PIECES", game.pieces(), 364.0),
        ]
    } else {
        vec![
            ("POINTS", game.score(), 88.0),
            ("LINES", game.lines(), 198.0),
            ("TETRISES", scene.tetrises(), 284.0),
            ("PIECES", game.pieces(), 364.0),
        ]
    };
    for (label, figure, x) in tally {
        let figure = if figure < 100_000 { grouped(figure) } else { brief(figure as f64) };
        canvas.text(label, (left + x, 98.0), 12.5, Anchor::Left, Ink::MUTED);
        canvas.text(&figure, (left + x, 124.0), 24.0, Anchor::Left, Ink::TEXT);
    }
    if let Some(deed) = scene.last_clear() {
        canvas.text(&format!("last clear: {deed}"), (left, 145.0), 12.5, Anchor::Left, Ink::ACCENT);
    }
    if !game.rules().is_modern() {
        canvas.text("NEXT", (left, 98.0), 12.5, Anchor::Left, Ink::MUTED);
        board::preview(canvas, game.preview(), (left, 112.0));
    }
    canvas.fill((left, 156.0), (SIDE_WIDTH, 1.0), Ink::TEXT.faded(0.2));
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
