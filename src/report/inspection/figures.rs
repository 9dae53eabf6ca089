//! What each feature is worth, and the best and worst patterns, as figures.

use super::words::{measured, trials};
use crate::{
    inspect::{Inspection, Pattern},
    report::{
        draw::{
            Align, Area, Axis, Marker, Paper, Pen, Picture, Point, Rows, Spacing, Type, palette,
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
/// The room for "best" and "worst".
const LABELS: f64 = 40.0;
/// The most tables and units whose patterns are drawn.
const MOST_TABLES: usize = 16;

pub(super) fn importance(inspection: &Inspection, name: &str, paper: Paper) -> Plot {
    let rows = &inspection.importance;
    let mut picture =
        Picture::new(paper, &format!("What each feature is worth to {name}"), &trials(inspection));
    let ends = rows.iter().flat_map(|row| row.1.interval).flatten();
    let axis = Axis::fit(ends.chain([0.0, 1.0]).map(|lost| -100.0 * lost), Spacing::Linear);
    let names: Vec<String> = rows.iter().map(|row| row.0.clone()).collect();
    let label = format!("Change in {} without the feature (%)", measured(inspection));
    let height = paper.height((300.0 / rows.len() as f64).min(34.0)).max(18.0);
    let frame =
        Rows { labels: &names, height, spare: 8.0, axis, axis_label: &label }.draw(&mut picture);
    picture.line(&[frame.area.top, frame.area.bottom].map(|y| (frame.x(0.0), y)), Pen::AXIS);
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
pub(in crate::report) fn patterns(
    inspection: &Inspection,
    name: &str,
    paper: Paper,
) -> Option<Plot> {
    inspection.patterns.first()?;
    let subtitle = "Of the patterns that are common in its games";
    let mut picture =
        Picture::new(paper, &format!("The best and worst patterns of {name}"), subtitle);
    let tables = &inspection.patterns;
    let strength = |table: usize| {
        let patterns = tables[table].ends().flat_map(|(_, patterns)| patterns);
        patterns.map(|pattern| pattern.effect.abs()).fold(0.0, f64::max)
    };
    for table in strongest(tables.len(), MOST_TABLES, strength).into_iter().map(|it| &tables[it]) {
        picture.extend(4.0);
        picture.paragraph(&table.table, Type::LABEL);
        picture.extend(5.0);
        let widest = table.ends().flat_map(|(_, patterns)| patterns).map(width).fold(0.0, f64::max);
        // Narrow paper has only the most extreme ones.
        let room = paper.room() - LABELS;
        let count = ((room / (widest + 8.0)) as usize).max(1);
        let pitch = (room / count.min(5) as f64).min(136.0);
        for (label, patterns) in table.ends() {
            let height =
                CELL * patterns.iter().map(|it| it.sketch.rows.len()).max().unwrap_or(0) as f64;
            let strip = picture.extend(height + 40.0);
            picture.text(label, (strip.left, strip.top + height / 2.0), Type::SMALL);
            for (index, pattern) in patterns.iter().take(count).enumerate() {
                draw_pattern(
                    &mut picture,
                    pattern,
                    (strip.left + LABELS + pitch * (index as f64 + 0.5), strip.top + height),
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
    let samples = [
        ("filled, adds", palette::of_sign(1.0)),
        ("filled, costs", palette::of_sign(-1.0)),
        ("empty", palette::GRID),
        ("wall", palette::INK),
    ];
    let places = picture.flow(samples.map(|(label, _)| CELL + 6.0 + Type::SMALL.width(label)));
    for ((label, colour), (left, y)) in samples.into_iter().zip(places) {
        let top = y - CELL / 2.0;
        picture.block(Area { left, right: left + CELL, top, bottom: top + CELL }, colour);
        picture.text(label, (left + CELL + 6.0, y), Type::SMALL);
    }
    picture.extend(4.0);
}

/// That of a pattern's board, or of the words below it.
fn width(Pattern { sketch, .. }: &Pattern) -> f64 {
    let cells = sketch.rows.iter().map(String::len).max().unwrap_or(0);
    (CELL * cells as f64).max(Type::NOTE.width(&sketch.place)).max(48.0)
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
