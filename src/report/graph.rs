//! A graph's wiring: the inputs on the left, the score on the right, and the units by depth between.

use super::{
    draw::{Align, Marker, Paper, Picture, Point, Type, palette},
    key::{edge_key, edge_pen, largest},
    weights::{Ends, rounded_to_fit},
};
use crate::scorer::Graph;

/// Of more inputs than this, only some are marked and named, at even steps.
const MOST_NAMES: usize = 80;

pub(super) fn draw(
    graph: &Graph,
    inputs: &[String],
    title: &str,
    subtitle: &str,
    paper: Paper,
) -> Picture {
    let (mut picture, columns) = (Picture::new(paper, title, subtitle), graph.columns());
    let widest = columns.iter().map(Vec::len).max().unwrap_or(1);
    let rows = inputs.len().min(MOST_NAMES);
    let least = paper.height((26.0 * rows as f64).max(280.0)).max(17.0 * rows as f64);
    let area = picture.extend(least.max(46.0 * widest.min(30) as f64));
    let ends = Ends::of(inputs, paper);
    let (left, gap) = (ends.left, ends.span() / columns.len() as f64);
    let radius = (gap / 3.0).min((area.bottom - area.top) / (2.3 * widest as f64)).min(18.0);

    let mut places: Vec<Point> = vec![(0.0, 0.0); inputs.len() + graph.nodes().len()];
    for (depth, column) in
        [&Vec::from_iter(0..inputs.len())].into_iter().chain(&columns).enumerate()
    {
        // Hidden columns lie off the middle in turn, or a link that skips one would run through a unit.
        let offset =
            if depth == 0 || depth == columns.len() { 0.5 } else { [0.75, 0.25][depth % 2] };
        for (row, &number) in column.iter().enumerate() {
            let share = (row as f64 + offset) / column.len() as f64;
            places[number] =
                (left + gap * depth as f64, area.top + share * (area.bottom - area.top));
        }
    }

    let units = || graph.nodes().zip(&places[inputs.len()..]);
    for input in (0..inputs.len()).step_by(inputs.len().div_ceil(rows)) {
        ends.draw_input(&mut picture, input, places[input]);
    }
    units().for_each(|(_, &at)| picture.marker(Marker::Ring, at, radius.max(2.0), palette::INK));

    // Links end at the rims and lie over the units, so that one which only passes a unit is seen to.
    let rim = |(x, y): Point, towards: Point, radius: f64| {
        let share = radius / libm::hypot(towards.0 - x, towards.1 - y);
        (x + share * (towards.0 - x), y + share * (towards.1 - y))
    };
    let mut links: Vec<(f32, [Point; 2])> = Vec::new();
    for (node, &to) in units() {
        for (&source, &weight) in node.sources.iter().zip(node.weights) {
            let (from, size) = (places[source], if source < inputs.len() { 7.0 } else { radius });
            links.push((weight, [rim(from, to, size), rim(to, from, radius)]));
        }
    }
    links.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    let largest = largest(links.iter().map(|link| &link.0));
    for (weight, line) in links {
        picture.line(&line, edge_pen(f64::from(weight) / largest));
    }
    let style = Type::TINY.aligned(Align::Middle);
    for (node, &at) in units().filter(|_| radius > 15.0) {
        picture.text(&rounded_to_fit(node.bias.into()), at, style);
    }
    ends.draw_output(&mut picture, places[places.len() - 1]);
    edge_key(&mut picture, largest);
    let biases = if radius > 15.0 { "Each unit shows its bias. " } else { "" };
    picture.note(&format!("{biases}The higher its score, the better a placement."));
    if rows < inputs.len() {
        picture.note(&format!("Only some of the {} inputs are marked.", inputs.len()));
    }
    picture
}
