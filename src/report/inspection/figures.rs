//! What each feature is worth, and the best and worst patterns, as figures.

use super::words::{measured, trials};
use crate::{
    inspect::{Inspection, Pattern},
    report::{
        draw::{
            Align, Area, Axis, Marker, Pen, Picture, Point, RowFrame, Spacing, Type, WIDTH, palette,
        },
        key::strongest,
        page::Plot,
        wording::rounded,
    },
};

pub(super) const IMPORTANCE: &str = "importance";
pub(super) const PATTERNS: &str = "patterns";
/// The side of a cell in a little board.
const CELL: f64 = 8.0;
/// The most tables and units whose patterns are drawn.
const MOST_TABLES: usize = 16;

pub(super) fn importance(inspection: &Inspection, name: &str) -> Plot {
    let rows = &inspection.importance;
    let mut picture =
        Picture::new(WIDTH, &format!("What each feature is worth to {name}"), &trials(inspection));
    let area = picture.extend((300.0 / rows.len() as f64).clamp(18.0, 34.0) * rows.len() as f64);
    picture.extend(RowFrame::FOOT);
    let ends = rows.iter().flat_map(|row| row.1.interval).flatten();
    let axis = Axis::fit(ends.chain([0.0, 1.0]).map(|lost| -100.0 * lost), Spacing::Linear);
    let names: Vec<String> = rows.iter().map(|row| row.0.clone()).collect();
    let (indent, label) = (
        RowFrame::indent(&names, WIDTH / 2.0),
        format!("Change in {} without the feature (%)", measured(inspection)),
    );
    let frame = RowFrame::draw(
        &mut picture,
        Area { right: area.right - 8.0, ..area },
        indent,
        &names,
        axis,
        &label,
    );
    picture.line(&[area.top, area.bottom].map(|y| (frame.x(0.0), y)), Pen::AXIS);
    for (row, (_, loss)) in rows.iter().enumerate() {
        let at = |lost: f64| (frame.x(-100.0 * lost), frame.y(row));
        let Some(ends) = loss.interval else { continue };
        picture.line(&ends.map(at), Pen::new(palette::BLUE, 2.0));
        picture.marker(Marker::Dot, at(loss.share), 3.5, palette::BLUE);
    }
    picture.note(
        "A bar is a 95% interval. Right of zero, the player does better without the feature.",
    );
    Plot::new(IMPORTANCE, "How the player does without each feature", picture)
}

/// `None` for a player without tables, column units or row units.
pub(in crate::report) fn patterns(inspection: &Inspection, name: &str) -> Option<Plot> {
    inspection.patterns.first()?;
    let subtitle = "Of the patterns that are common in its games";
    let mut picture =
        Picture::new(WIDTH, &format!("The best and worst patterns of {name}"), subtitle);
    let tables = &inspection.patterns;
    let strength = |table: usize| {
        let patterns = tables[table].ends().flat_map(|(_, patterns)| patterns);
        patterns.map(|pattern| pattern.effect.abs()).fold(0.0, f64::max)
    };
    for table in strongest(tables.len(), MOST_TABLES, strength).into_iter().map(|it| &tables[it]) {
        let heading = picture.extend(26.0);
        picture.text(&table.table, (heading.left, heading.top + 12.0), Type::LABEL);
        for (label, patterns) in table.ends() {
            let height =
                CELL * patterns.iter().map(|it| it.sketch.rows.len()).max().unwrap_or(0) as f64;
            let strip = picture.extend(height + 40.0);
            picture.text(label, (strip.left, strip.top + height / 2.0), Type::SMALL);
            for (index, pattern) in patterns.iter().enumerate() {
                draw_pattern(
                    &mut picture,
                    pattern,
                    (strip.left + 112.0 + 136.0 * index as f64, strip.top + height),
                );
            }
        }
    }
    draw_key(&mut picture);
    picture.note("The number is what the pattern adds to the score of a placement, on average.");
    if tables.len() > MOST_TABLES {
        picture.note(&format!(
            "Of {} units and tables that have such patterns, the {MOST_TABLES} strongest are shown.",
            tables.len()
        ));
    }
    Some(Plot::new(PATTERNS, "The patterns that raise and lower the score most", picture))
}

/// No note names a colour, since a page in dark mode swaps light and dark.
fn draw_key(picture: &mut Picture) {
    let strip = picture.extend(28.0);
    let samples = [
        ("filled, adds", palette::of_sign(1.0)),
        ("filled, costs", palette::of_sign(-1.0)),
        ("empty", palette::GRID),
        ("wall", palette::INK),
    ];
    let (mut left, top) = (strip.left, strip.top + 8.0);
    for (label, colour) in samples {
        picture.block(Area { left, right: left + CELL, top, bottom: top + CELL }, colour);
        picture.text(label, (left + CELL + 6.0, top + CELL / 2.0), Type::SMALL);
        left += Type::SMALL.width(label) + CELL + 28.0;
    }
}

/// Stands a little board on a point, with its effect and its place below.
fn draw_pattern(picture: &mut Picture, Pattern { effect, sketch, .. }: &Pattern, (x, y): Point) {
    for (up, row) in sketch.rows.iter().rev().enumerate() {
        for (along, cell) in row.chars().enumerate() {
            let (left, bottom) =
                (x + CELL * (along as f64 - row.len() as f64 / 2.0), y - CELL * up as f64);
            let colour = match cell {
                '#' => palette::of_sign(*effect),
                '|' => palette::INK,
                _ => palette::GRID,
            };
            picture.block(
                Area { left, right: left + CELL - 1.0, top: bottom - CELL + 1.0, bottom },
                colour,
            );
        }
    }
    picture.text(&rounded(*effect), (x, y + 11.0), Type::SMALL.aligned(Align::Middle));
    picture.text(&sketch.place, (x, y + 25.0), Type::NOTE.aligned(Align::Middle));
}
