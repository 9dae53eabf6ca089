//! The archive of MAP-Elites as a heat map.

use super::{
    draw::{Align, Area, Axis, Marker, Paper, Pen, Picture, Type, palette},
    key::{UNSIGNED, colour_key},
    wording::{capitalised, counted, rounded},
};
use crate::{
    evolve::map_elites::MapElitesSettings,
    store::{ArchiveRow, RunFiles},
};

pub(super) fn draw(
    run: &RunFiles,
    grid: &MapElitesSettings,
    elites: &[ArchiveRow],
    paper: Paper,
) -> Picture {
    let (experiment, [columns, rows]) = (&run.experiment, [grid.cells[0], grid.cells[1]]);
    let title = format!("The archive of {}", experiment.title());
    let subtitle = format!(
        "{} in {}",
        counted(elites.len() as u64, "elite"),
        counted((columns * rows) as u64, "cell")
    );
    let mut picture = Picture::new(paper, &title, &subtitle);
    picture.extend(22.0);
    let area = picture.extend(paper.height(400.0));
    let area = Area { left: area.left + 64.0, right: area.right - 30.0, ..area };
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
    // Numbers are left out until those that remain are `room` apart.
    let stride = |cell: f64, room: f64| (room / cell).ceil() as usize;
    for x in (0..=columns).step_by(stride(width, 48.0)) {
        picture.text(
            &value(0, x),
            (x_of(x as f64), bottom + 14.0),
            Type::SMALL.aligned(Align::Middle),
        );
    }
    for x in (1..=columns).step_by(stride(width, 26.0)) {
        picture.text(
            &x.to_string(),
            (x_of(x as f64 - 0.5), top - 10.0),
            Type::NOTE.aligned(Align::Middle),
        );
    }
    for y in (0..=rows).step_by(stride(height, 30.0)) {
        picture.text(&value(1, y), (left - 8.0, y_of(y as f64)), Type::SMALL.aligned(Align::End));
    }
    for y in (1..=rows).step_by(stride(height, 16.0)) {
        picture.text(&y.to_string(), (right + 8.0, y_of(y as f64 - 0.5)), Type::NOTE);
    }
    let style = Type { turned: true, ..Type::LABEL.aligned(Align::Middle) };
    let label = style.shorten(&capitalised(&grid.behaviours[1].label()), bottom - top + 40.0);
    picture.text(&label, (paper.margin() + 8.0, (top + bottom) / 2.0), style);
    picture.extend(Axis::FOOT);
    picture.axis_label(&capitalised(&grid.behaviours[0].label()), (left + right) / 2.0);

    let label = capitalised(&experiment.objective(1).label());
    colour_key(&mut picture, &label, UNSIGNED, |share| low + share * (high - low), shade);
    picture.note(
        "A blank cell has no elite. A ring marks the champion, if it still holds a cell. The faint \
         numbers are X and Y in the model FOLDER/cell-X-Y.",
    );
    picture
}
