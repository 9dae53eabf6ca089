//! A scorer's weights: bars if it is linear, a diagram of a small network, grids for a large one.

use super::{
    draw::{Align, Area, Axis, Marker, Paper, Pen, Picture, Point, Rows, Spacing, Type, palette},
    key::{SIGNED, edge_key, edge_pen, largest, shade, shade_key, strongest},
    wording::rounded,
};
use crate::scorer::{Layer, Scorer};

/// A network with more inputs, units in a layer, or layers than this is a tangle as a diagram.
const DIAGRAM_UNITS: usize = 12;
const DIAGRAM_LAYERS: usize = 4;
/// The least distance between the layers of a diagram.
const DIAGRAM_GAP: f64 = 60.0;
const MOST_BARS: usize = 120;
/// A grid shows the first so many inputs and units of the first so many layers.
const GRID_INPUTS: usize = 200;
const GRID_UNITS: usize = 32;
const GRID_LAYERS: usize = 5;

/// A scorer and the names of its inputs, to be drawn.
pub(super) struct WeightPlot<'a> {
    pub inputs: &'a [String],
    pub scorer: &'a Scorer,
    /// How many of the inputs, at their end, are column and row units. No layer reads those.
    pub shared_units: usize,
}

impl WeightPlot<'_> {
    pub fn draw(&self, title: &str, subtitle: &str, paper: Paper) -> Picture {
        let mut picture = Picture::new(paper, title, subtitle);
        if self.scorer.layers().is_empty() {
            self.bars(&mut picture, self.scorer.weights(), "Weight");
            picture.note("The higher its weighted sum, the better a placement.");
            return picture;
        }
        let (layers, skip) = (self.scorer.layers(), self.scorer.linear_path());
        let widest = layers.iter().map(|layer| layer.inputs).max().unwrap_or(1);
        let ends = Ends::of(self.inputs, paper);
        let has_room = ends.span() >= DIAGRAM_GAP * layers.len() as f64;
        if widest <= DIAGRAM_UNITS && layers.len() <= DIAGRAM_LAYERS && has_room {
            self.diagram(&mut picture, &layers, &ends);
        } else {
            self.grids(&mut picture, &layers);
        }
        if !skip.is_empty() {
            picture.extend(16.0);
            self.bars(&mut picture, skip, "Skip weight");
        }
        picture
    }

    /// The weights of a scorer of the caller's, whose shape is not known.
    pub fn draw_flat(&self, mut picture: Picture) -> Picture {
        self.bars(&mut picture, self.scorer.weights(), "Weight");
        picture.note("The weights are in the order in which the scorer is given them.");
        picture
    }

    fn bars(&self, picture: &mut Picture, all_weights: &[f32], label: &str) {
        let (names, weights) = largest_weights(self.inputs, all_weights);
        const NUMBERS: f64 = 60.0;
        let paper = picture.paper;
        let columns = if weights.len() > 32 && !paper.is_narrow() { 2 } else { 1 };
        let rows = weights.len().div_ceil(columns);
        let height = paper.height((300.0 / rows as f64).min(34.0)).max(15.0);
        let axis = Axis::fit(weights.iter().map(|&w| f64::from(w)).chain([0.0]), Spacing::Linear);
        let frames = Rows { labels: &names, height, spare: NUMBERS, axis, axis_label: label }
            .draw_in_columns(picture, columns);
        for (frame, weights) in frames.iter().zip(weights.chunks(rows)) {
            let (area, edge) = (frame.area, frame.area.right + NUMBERS);
            let zero = frame.x(0.0);
            for (row, weight) in weights.iter().map(|&weight| f64::from(weight)).enumerate() {
                let (x, y, half) = (frame.x(weight), frame.y(row), 0.32 * height);
                let (left, right) = (x.min(zero), x.max(zero));
                let bar = Area { left, right, top: y - half, bottom: y + half };
                picture.block(bar, palette::of_sign(weight));
                picture.text(&rounded(weight), (edge, y), Type::NOTE.aligned(Align::End));
            }
            picture.line(&[(zero, area.top), (zero, area.bottom)], Pen::AXIS);
        }
        if all_weights.len() > MOST_BARS {
            let count = all_weights.len();
            picture.note(&format!("Only the {MOST_BARS} largest of {count} weights are shown."));
        }
    }

    fn diagram(&self, picture: &mut Picture, layers: &[Layer], ends: &Ends) {
        let widest = layers.iter().map(|layer| layer.inputs).max().unwrap_or(1);
        let units = layers.iter().map(|layer| layer.units().len()).max().unwrap_or(1);
        let least = picture.paper.height((46.0 * widest as f64).max(280.0));
        let area = picture.extend(least.max(46.0 * units as f64));
        let (left, gap) = (ends.left, ends.span() / layers.len() as f64);
        let node = |column: usize, index: usize, count: usize| -> Point {
            let share = (index as f64 + 0.5) / count as f64;
            (left + gap * column as f64, area.top + share * (area.bottom - area.top))
        };

        let mut edges = Vec::new();
        for (column, layer) in layers.iter().enumerate() {
            for (index, unit) in layer.units().enumerate() {
                let to = node(column + 1, index, layer.units().len());
                let weights = unit.weights.iter().enumerate();
                edges.extend(weights.map(|(i, &w)| (w, [node(column, i, layer.inputs), to])));
            }
        }
        edges.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let largest = largest(edges.iter().map(|edge| &edge.0));
        for (weight, line) in edges {
            picture.line(&line, edge_pen(f64::from(weight) / largest));
        }

        for index in 0..self.inputs.len() {
            ends.draw_input(picture, index, node(0, index, self.inputs.len()));
        }
        for (column, layer) in layers.iter().enumerate() {
            for (index, unit) in layer.units().enumerate() {
                let at = node(column + 1, index, layer.units().len());
                let bias = rounded_to_fit(f64::from(unit.bias));
                picture.marker(Marker::Ring, at, 20.0, palette::INK);
                picture.text(&bias, at, Type::TINY.aligned(Align::Middle));
            }
        }
        ends.draw_output(picture, node(layers.len(), 0, 1));

        edge_key(picture, largest);
        picture.note("Each unit shows its bias. The higher its score, the better a placement.");
    }

    /// A grid per layer, with a row for each input and a column for each unit.
    fn grids(&self, picture: &mut Picture, layers: &[Layer]) {
        const ROW: f64 = 13.0;
        const GAP: f64 = 42.0;
        let style = Type::TINY.aligned(Align::End);
        let (names, widest_name) = fitted(self.inputs, style, picture.paper);
        let most_layers = if picture.paper.is_narrow() { 3 } else { GRID_LAYERS };
        let shown = &layers[..layers.len().min(most_layers)];
        let read =
            |depth, layer: &Layer| layer.inputs - if depth == 0 { self.shared_units } else { 0 };
        let shape = |(depth, layer): (usize, &Layer)| {
            read(depth, layer).min(if depth == 0 { GRID_INPUTS } else { GRID_UNITS })
        };
        let rows = shown.iter().enumerate().map(shape).max().unwrap_or(0) + 1;
        let columns: usize = shown.iter().map(|layer| layer.units().len().min(GRID_UNITS)).sum();
        let area = picture.extend(ROW * rows as f64 + 30.0);
        let mut left = area.left + widest_name.max(24.0) + 6.0;
        let room = area.right - 16.0 - left - GAP * (shown.len() - 1) as f64;
        let cell = (room / columns as f64).min(40.0);
        let largest = largest(layers.iter().flat_map(|layer| layer.weights()));

        for (depth, layer) in shown.iter().enumerate() {
            let width = cell * layer.units().len().min(GRID_UNITS) as f64;
            let last = depth + 1 == layers.len();
            let heading = if last { "score".into() } else { format!("layer {}", depth + 1) };
            let middle = (left + width / 2.0, area.top + 8.0);
            picture.text(&heading, middle, Type::SMALL.aligned(Align::Middle));
            for (row, input) in (0..shape((depth, layer))).chain([layer.inputs]).enumerate() {
                let top = area.top + 20.0 + ROW * row as f64;
                let name = match depth {
                    _ if input == layer.inputs => "bias".into(),
                    0 => names[input].clone(),
                    _ => (input + 1).to_string(),
                };
                picture.text(&name, (left - 5.0, top + ROW / 2.0), style);
                for (index, unit) in layer.units().take(GRID_UNITS).enumerate() {
                    let weight = unit.weights.get(input).copied().unwrap_or(unit.bias);
                    let left = left + cell * index as f64;
                    let right = left + (cell - 1.0).max(0.8 * cell);
                    let area = Area { left, right, top, bottom: top + ROW - 1.0 };
                    picture.block(area, shade(f64::from(weight) / largest));
                }
            }
            left += width + GAP;
        }

        shade_key(picture, largest, SIGNED);
        picture.note("Each column is a unit, and each row one of its inputs.");
        let cut = |(depth, layer): (usize, &Layer)| {
            shape((depth, layer)) < read(depth, layer) || layer.units().len() > GRID_UNITS
        };
        if shown.len() < layers.len() || shown.iter().enumerate().any(cut) {
            picture.note(&format!(
                "Only the first {GRID_INPUTS} inputs, {most_layers} layers and {GRID_UNITS} units \
                 of a layer are shown."
            ));
        }
    }
}

/// The inputs at the left of a diagram, and its output at the right.
pub(super) struct Ends {
    names: Vec<String>,
    /// Where the inputs lie.
    pub left: f64,
    right: f64,
}

impl Ends {
    pub fn of(inputs: &[String], paper: Paper) -> Self {
        let (names, widest) = fitted(inputs, Type::SMALL, paper);
        let (left, right) = (paper.margin() + widest + 14.0, paper.margin() + paper.room() - 24.0);
        Self { names, left, right }
    }

    /// From the inputs to the output.
    pub fn span(&self) -> f64 {
        self.right - self.left
    }

    pub fn draw_input(&self, picture: &mut Picture, input: usize, (x, y): Point) {
        picture.marker(Marker::Ring, (x, y), 7.0, palette::INK);
        picture.text(&self.names[input], (x - 14.0, y), Type::SMALL.aligned(Align::End));
    }

    pub fn draw_output(&self, picture: &mut Picture, (x, y): Point) {
        picture.text("score", (x + 6.0, y + 34.0), Type::SMALL.aligned(Align::Middle));
    }
}

/// The names, short enough to leave most of the paper free, and the width of the widest.
fn fitted(names: &[String], style: Type, paper: Paper) -> (Vec<String>, f64) {
    let names: Vec<_> = names.iter().map(|name| style.shorten(name, 0.45 * paper.room())).collect();
    let widest = names.iter().map(|name| style.width(name)).fold(0.0, f64::max);
    (names, widest)
}

/// The names and the weights of the inputs that get a bar, in their own order.
fn largest_weights(names: &[String], weights: &[f32]) -> (Vec<String>, Vec<f32>) {
    let inputs = strongest(weights.len(), MOST_BARS, |input| weights[input].abs().into());
    inputs.into_iter().map(|input| (names[input].clone(), weights[input])).unzip()
}

/// Few enough characters for a unit's circle, for any bias of a usual size.
pub(super) fn rounded_to_fit(value: f64) -> String {
    let decimals = [9.995, 99.95].iter().filter(|&&limit| value.abs() < limit).count();
    format!("{value:.decimals$}").replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scorer::Architecture;

    #[test]
    fn every_input_is_named_however_the_scorer_is_drawn() {
        let shapes: [(usize, &[usize], usize); 5] = [
            (1, &[], 1),
            (100, &[], 100),
            (5, &[4], 29 + 5),
            (100, &[40], 101 * 40 + 41),
            (2, &[1; 7], 3 + 2 * 7),
        ];
        for (inputs, hidden, count) in shapes {
            let inputs: Vec<String> = (0..inputs).map(|index| format!("input[{index}]")).collect();
            let shape =
                Architecture { hidden, skip: hidden == [4], ..Architecture::linear(inputs.len()) };
            let scorer = &Scorer::new(shape, vec![0.0; count]).unwrap();
            let svg = WeightPlot { inputs: &inputs, scorer, shared_units: 0 }
                .draw("", "", Paper::SCREEN)
                .to_svg()
                .unwrap();
            assert!(inputs.iter().all(|name| svg.contains(name)), "{hidden:?}");
            assert_eq!(svg.contains("Skip weight"), hidden == [4]);
            assert_eq!(svg.contains("Only the first"), hidden == [40] || hidden.len() == 7);
        }
    }
}
