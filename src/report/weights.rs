//! A scorer's weights: bars if it is linear, a diagram of a small network, grids for a large one.

use super::{
    draw::{
        Align, Area, Axis, MARGIN, Marker, Pen, Picture, Point, RowFrame, Spacing, Type, WIDTH,
        palette,
    },
    key::{SIGNED, edge_key, edge_pen, largest, shade, shade_key, strongest},
    wording::rounded,
};
use crate::scorer::{Layer, Scorer};

/// A network with more inputs, units in a layer, or layers than this is a tangle as a diagram.
const DIAGRAM_UNITS: usize = 12;
const DIAGRAM_LAYERS: usize = 4;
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
    pub fn draw(&self, title: &str, subtitle: &str) -> Picture {
        let mut picture = Picture::new(WIDTH, title, subtitle);
        if self.scorer.layers().is_empty() {
            self.bars(&mut picture, self.scorer.weights(), "Weight");
            picture.note("The higher its weighted sum, the better a placement.");
            return picture;
        }
        let (layers, skip) = (self.scorer.layers(), self.scorer.linear_path());
        let widest = layers.iter().map(|layer| layer.inputs).max().unwrap_or(1);
        if widest <= DIAGRAM_UNITS && layers.len() <= DIAGRAM_LAYERS {
            self.diagram(&mut picture, &layers);
        } else {
            self.grids(&mut picture, &layers);
        }
        if !skip.is_empty() {
            picture.extend(16.0);
            self.bars(&mut picture, skip, "Skip weight");
        }
        picture
    }

    fn bars(&self, picture: &mut Picture, all_weights: &[f32], label: &str) {
        let (names, weights) = largest_weights(self.inputs, all_weights);
        let columns = if weights.len() > 32 { 2 } else { 1 };
        let rows = weights.len().div_ceil(columns);
        let row_height = (300.0 / rows as f64).clamp(15.0, 34.0);
        let strip = picture.extend(row_height * rows as f64);
        picture.extend(RowFrame::FOOT);
        let axis = Axis::fit(weights.iter().map(|&w| f64::from(w)).chain([0.0]), Spacing::Linear);
        let width = (strip.right - strip.left + MARGIN) / columns as f64;
        let indent = RowFrame::indent(&names, width / 2.0);
        let parts = weights.chunks(rows).zip(names.chunks(rows));
        for (column, (weights, names)) in parts.enumerate() {
            let left = strip.left + column as f64 * width;
            let edge = left + width - MARGIN;
            let bottom = strip.top + row_height * weights.len() as f64;
            let area = Area { left, right: edge - 60.0, bottom, ..strip };
            let frame = RowFrame::draw(picture, area, indent, names, axis, label);
            let zero = frame.x(0.0);
            for (row, weight) in weights.iter().map(|&weight| f64::from(weight)).enumerate() {
                let (x, y, half) = (frame.x(weight), frame.y(row), 0.32 * row_height);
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

    fn diagram(&self, picture: &mut Picture, layers: &[Layer]) {
        let widest = layers.iter().map(|layer| layer.inputs).max().unwrap_or(1);
        let area = picture.extend((46.0 * widest as f64).max(280.0));
        let left = area.left + self.widest_name(Type::LABEL) + 20.0;
        let gap = (area.right - 76.0 - left) / layers.len() as f64;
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
        for (weight, ends) in edges {
            picture.line(&ends, edge_pen(f64::from(weight) / largest));
        }

        for (index, name) in self.inputs.iter().enumerate() {
            let (x, y) = node(0, index, self.inputs.len());
            picture.marker(Marker::Ring, (x, y), 7.0, palette::INK);
            picture.text(name, (x - 14.0, y), Type::LABEL.aligned(Align::End));
        }
        for (column, layer) in layers.iter().enumerate() {
            for (index, unit) in layer.units().enumerate() {
                let at = node(column + 1, index, layer.units().len());
                let bias = rounded_to_fit(f64::from(unit.bias));
                picture.marker(Marker::Ring, at, 20.0, palette::INK);
                picture.text(&bias, at, Type { size: 10.5, ..Type::SMALL.aligned(Align::Middle) });
            }
        }
        let (x, y) = node(layers.len(), 0, 1);
        picture.text("score", (x + 28.0, y), Type::LABEL);

        edge_key(picture, largest);
        picture.note("Each unit shows its bias. The higher its score, the better a placement.");
    }

    /// A grid per layer, with a row for each input and a column for each unit.
    fn grids(&self, picture: &mut Picture, layers: &[Layer]) {
        const ROW: f64 = 13.0;
        const GAP: f64 = 50.0;
        let style = Type { size: 10.5, ..Type::SMALL.aligned(Align::End) };
        let shown = &layers[..layers.len().min(GRID_LAYERS)];
        let read =
            |depth, layer: &Layer| layer.inputs - if depth == 0 { self.shared_units } else { 0 };
        let shape = |(depth, layer): (usize, &Layer)| {
            read(depth, layer).min(if depth == 0 { GRID_INPUTS } else { GRID_UNITS })
        };
        let rows = shown.iter().enumerate().map(shape).max().unwrap_or(0) + 1;
        let columns: usize = shown.iter().map(|layer| layer.units().len().min(GRID_UNITS)).sum();
        let area = picture.extend(ROW * rows as f64 + 30.0);
        let mut left = area.left + self.widest_name(style).max(24.0) + 6.0;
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
                    0 => self.inputs[input].clone(),
                    _ => (input + 1).to_string(),
                };
                picture.text(&name, (left - 5.0, top + ROW / 2.0), style);
                for (index, unit) in layer.units().take(GRID_UNITS).enumerate() {
                    let weight = unit.weights.get(input).copied().unwrap_or(unit.bias);
                    let left = left + cell * index as f64;
                    let area =
                        Area { left, right: left + cell - 1.0, top, bottom: top + ROW - 1.0 };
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
                "Only the first {GRID_INPUTS} inputs, {GRID_LAYERS} layers and {GRID_UNITS} units \
                 of a layer are shown."
            ));
        }
    }

    fn widest_name(&self, style: Type) -> f64 {
        self.inputs.iter().map(|name| style.width(name)).fold(0.0, f64::max)
    }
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
                .draw("", "")
                .to_svg()
                .unwrap();
            assert!(inputs.iter().all(|name| svg.contains(name)), "{hidden:?}");
            assert_eq!(svg.contains("Skip weight"), hidden == [4]);
            assert_eq!(svg.contains("Only the first"), hidden == [40] || hidden.len() == 7);
        }
    }
}
