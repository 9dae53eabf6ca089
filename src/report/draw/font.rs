//! The embedded font, so that no figure needs one from the system. Its notice is in `NOTICE`.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

/// What an SVG asks its viewer for. Verdana has nearly the same widths as DejaVu Sans.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
});

/// The glyphs of a line that starts at the origin, and its width. `size` is the em.
fn lay_out(text: &str, size: f64) -> (Vec<Glyph>, f64) {
    let em = FONT.units_per_em().expect("the embedded font has an em");
    let font = FONT.as_scaled(PxScale::from(size as f32 * FONT.height_unscaled() / em));
    let mut glyphs: Vec<Glyph> = Vec::new();
    let mut x = 0.0;
    for character in text.chars() {
        let id = font.glyph_id(character);
        x += glyphs.last().map_or(0.0, |last| font.kern(last.id, id));
        glyphs.push(id.with_scale_and_position(font.scale(), point(x, 0.0)));
        x += font.h_advance(id);
    }
    (glyphs, f64::from(x))
}

pub(super) fn width(text: &str, size: f64) -> f64 {
    lay_out(text, size).1
}

/// Calls `plot` with the position and coverage of each pixel that the text touches; y = 0 is the
/// baseline. Plotters can do this itself, but drops the side bearings, which spaces letters unevenly.
pub(super) fn rasterize(text: &str, size: f64, mut plot: impl FnMut(i32, i32, f32)) {
    for outline in lay_out(text, size).0.into_iter().filter_map(|glyph| FONT.outline_glyph(glyph)) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            if coverage > 0.01 {
                plot(corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage.min(1.0));
            }
        });
    }
}
