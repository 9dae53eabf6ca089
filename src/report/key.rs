//! How a weight is shown, as a line or as a shade, and the key that says so.

use super::{
    draw::{Area, Pen, Picture, Point, Type, palette},
    wording::rounded,
};

/// The strengths that a key shows.
pub(super) const SIGNED: &[f64] = &[-1.0, -0.5, 0.0, 0.5, 1.0];
pub(super) const UNSIGNED: &[f64] = &[0.0, 0.25, 0.5, 0.75, 1.0];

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
    draw(picture, largest, SIGNED, |picture, (x, y), strength| {
        picture.line(&[(x, y), (x + 32.0, y)], edge_pen(strength));
    });
}

pub(super) fn shade_key(picture: &mut Picture, largest: f64, strengths: &[f64]) {
    draw(picture, largest, strengths, |picture, (x, y), strength| {
        let area = Area { left: x, right: x + 32.0, top: y - 6.0, bottom: y + 6.0 };
        picture.block(area, shade(strength));
    });
}

fn draw(
    picture: &mut Picture,
    largest: f64,
    strengths: &[f64],
    sample: fn(&mut Picture, Point, f64),
) {
    let strip = picture.extend(32.0);
    let y = strip.top + 14.0;
    picture.text("Weight", (strip.left, y), Type::SMALL);
    for (index, &strength) in strengths.iter().enumerate() {
        let x = strip.left + 62.0 + 104.0 * index as f64;
        sample(picture, (x, y), strength);
        picture.text(&rounded(strength * largest), (x + 38.0, y), Type::SMALL);
    }
}
