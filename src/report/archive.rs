//! The archive of MAP-Elites as a heat map.

use super::{
    draw::{Align, Area, MARGIN, Marker, Pen, Picture, Type, WIDTH, palette},
    wording::{capitalised, counted, rounded},
};
use crate::{
    evolve::map_elites::MapElitesSettings,
    store::{ArchiveRow, RunFiles},
};

/// An axis has about this many numbers.
const LABELS: usize = 10;
const KEY_STEPS: usize = 5;

pub(super) fn draw(run: &RunFiles, grid: &MapElitesSettings, elites: &[ArchiveRow]) -> Picture {
    let (experiment, [columns, rows]) = (&run.experiment, [grid.cells[0], grid.cells[1]]);
    let title = format!("The archive of {}, seed {}", experiment.name, experiment.seed);
    let subtitle = format!(
        "{} in {}",
        counted(elites.len() as u64, "elite"),
        counted((columns * rows) as u64, "cell")
    );
    let mut picture = Picture::new(WIDTH, &title, &subtitle);
    picture.extend(22.0);
    let area = picture.extend(400.0);
    let area = Area { left: 84.0, right: area.right - 36.0, ..area };
    let (width, height) =
        ((area.right - area.left) / columns as f64, (area.bottom - area.top) / rows as f64);
    let (x_of, y_of) = (|x: f64| area.left + width * x, |y: f64| area.bottom - height * y);

    let fitness = || elites.iter().map(|elite| elite.fitness);
    let (low, high) = (fitness().fold(0.0, f64::min), fitness().fold(f64::MIN_POSITIVE, f64::max));
    let shade = |share: f64| palette::tint(palette::BLUE, 0.1 + 0.9 * share);
    for ArchiveRow { x, y, fitness, model } in elites {
        let (right, top) = (x_of(*x as f64), y_of(*y as f64));
        let cell = Area { left: right - width, right, top, bottom: top + height };
        picture.block(cell, shade((fitness - low) / (high - low)));
        if run.champion.as_ref().is_some_and(|champion| champion.weights() == model.weights()) {
            picture.marker(
                Marker::Ring,
                (right - width / 2.0, top + height / 2.0),
                6.0,
                palette::INK,
            );
        }
    }
    let Area { left, right, top, bottom } = area;
    picture.line(
        &[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
        Pen::AXIS,
    );

    // Values stand at the edges of cells, and the cells' numbers on the far side at their middles.
    let value = |axis: usize, edge: usize| {
        let range = &grid.ranges[axis];
        let text =
            rounded(range[0] + (range[1] - range[0]) * edge as f64 / grid.cells[axis] as f64);
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.').into()
        } else {
            text
        }
    };
    for x in (0..=columns).step_by(columns.div_ceil(LABELS)) {
        picture.text(
            &value(0, x),
            (x_of(x as f64), bottom + 14.0),
            Type::SMALL.aligned(Align::Middle),
        );
    }
    for x in (1..=columns).step_by(columns.div_ceil(2 * LABELS)) {
        picture.text(
            &x.to_string(),
            (x_of(x as f64 - 0.5), top - 10.0),
            Type::NOTE.aligned(Align::Middle),
        );
    }
    for y in (0..=rows).step_by(rows.div_ceil(LABELS)) {
        picture.text(&value(1, y), (left - 8.0, y_of(y as f64)), Type::SMALL.aligned(Align::End));
    }
    for y in (1..=rows).step_by(rows.div_ceil(2 * LABELS)) {
        picture.text(&y.to_string(), (right + 8.0, y_of(y as f64 - 0.5)), Type::NOTE);
    }
    let style = Type::LABEL.aligned(Align::Middle);
    picture.text(
        &capitalised(&grid.behaviours[0].label()),
        ((left + right) / 2.0, bottom + 38.0),
        style,
    );
    picture.text(
        &capitalised(&grid.behaviours[1].label()),
        (MARGIN + 10.0, (top + bottom) / 2.0),
        Type { turned: true, ..style },
    );

    picture.extend(54.0);
    let (strip, label) = (picture.extend(30.0), capitalised(&experiment.objective(1).label()));
    picture.text(&label, (strip.left, strip.top + 12.0), Type::SMALL);
    for step in 0..KEY_STEPS {
        let (left, share) =
            (strip.left + 150.0 + 112.0 * step as f64, step as f64 / (KEY_STEPS - 1) as f64);
        picture.block(
            Area { left, right: left + 32.0, top: strip.top + 6.0, bottom: strip.top + 18.0 },
            shade(share),
        );
        picture.text(
            &rounded(low + share * (high - low)),
            (left + 38.0, strip.top + 12.0),
            Type::SMALL,
        );
    }
    picture.note(
        "A blank cell has no elite. A ring marks the champion, if it still holds a cell. The faint \
         numbers are X and Y in the model FOLDER/cell-X-Y.",
    );
    picture
}
