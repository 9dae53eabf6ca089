//! How a weight is shown, as a line or as a shade, and the key that says so.

use super::{
    draw::{Area, Pen, Picture, Point, Type, palette},
    wording::rounded,
};

/// The strengths that a key shows.
pub(super) const SIGNED: &[f64] = &[-1.0, -0.5, 0.0, 0.5, 1.0];
pub(super) const UNSIGNED: &[f64] = &[0.0, 0.25, 0.5, 0.75, 1.0];

/// The width of a sample in a key.
const SAMPLE: f64 = 28.0;

/// The largest magnitude, or 1 if all are zero.
pub(super) fn largest<'a>(weights: impl Iterator<Item = &'a f32>) -> f64 {
    let largest = weights.fold(0.0, |most: f32, weight| most.max(weight.abs()));
    if largest > 0.0 { f64::from(largest) } else { 1.0 }
}

/// The indices of the `most` strongest among `count` things, in their own order.
pub(super) fn strongest(count: usize, most: usize, strength: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
    indices.truncate(most);
    indices.sort_unstable();
    indices
}

/// `strength` runs from -1 to 1, here and below.
pub(super) fn edge_pen(strength: f64) -> Pen {
    let colour = palette::tint(palette::of_sign(strength), 0.25 + 0.75 * strength.abs());
    Pen::new(if strength == 0.0 { palette::GRID } else { colour }, 0.5 + 4.5 * strength.abs())
}

pub(super) fn shade(strength: f64) -> palette::Colour {
    if strength == 0.0 {
        return palette::tint(palette::GRID, 0.5);
    }
    palette::tint(palette::of_sign(strength), 0.05 + 0.95 * strength.abs())
}

pub(super) fn edge_key(picture: &mut Picture, largest: f64) {
    let value = |strength| strength * largest;
    for ((x, y), strength) in draw(picture, "Weight", SIGNED, value) {
        picture.line(&[(x, y), (x + SAMPLE, y)], edge_pen(strength));
    }
}

pub(super) fn shade_key(picture: &mut Picture, largest: f64, strengths: &[f64]) {
    colour_key(picture, "Weight", strengths, |strength| strength * largest, shade);
}

/// A key to the colours that stand for some values.
pub(super) fn colour_key(
    picture: &mut Picture,
    label: &str,
    strengths: &[f64],
    value: impl Fn(f64) -> f64,
    colour: impl Fn(f64) -> palette::Colour,
) {
    for ((x, y), strength) in draw(picture, label, strengths, value) {
        let area = Area { left: x, right: x + SAMPLE, top: y - 6.0, bottom: y + 6.0 };
        picture.block(area, colour(strength));
    }
}

/// Writes the words of a key, and returns where the sample of each strength goes.
fn draw(
    picture: &mut Picture,
    label: &str,
    strengths: &[f64],
    value: impl Fn(f64) -> f64,
) -> Vec<(Point, f64)> {
    let strengths = strengths.iter().step_by(if picture.paper.is_narrow() { 2 } else { 1 });
    let texts: Vec<String> = strengths.clone().map(|&strength| rounded(value(strength))).collect();
    let label = Type::SMALL.shorten(label, picture.paper.room());
    let widths = texts.iter().map(|text| SAMPLE + 6.0 + Type::SMALL.width(text));
    picture.extend(6.0);
    let places = picture.flow([Type::SMALL.width(&label)].into_iter().chain(widths));
    picture.extend(4.0);
    picture.text(&label, places[0], Type::SMALL);
    for (text, (x, y)) in texts.iter().zip(&places[1..]) {
        picture.text(text, (x + SAMPLE + 6.0, *y), Type::SMALL);
    }
    places[1..].iter().copied().zip(strengths.copied()).collect()
}
