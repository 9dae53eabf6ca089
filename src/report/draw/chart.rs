//! Panels of curves, stacked over one horizontal axis.

use super::{Align, Area, Axis, Marker, Paper, Pen, Picture, Point, Spacing, Type};

const KEY_WIDTH: f64 = 28.0;
/// The height of a line of a label or a legend.
const LINE: f64 = 15.0;

#[derive(Debug, Clone)]
pub enum Shape {
    Line(Vec<Point>),
    /// Each value holds until the next point.
    Steps(Vec<Point>),
    Markers(Vec<Point>, Marker),
    /// `(x, low, high)`, and the opacity.
    Band(Vec<(f64, f64, f64)>, f64),
    /// An error bar at each `(x, low, high)`. The axes need not hold it, and it ends at their edge.
    Bars(Vec<(f64, f64, f64)>),
    /// A line across the panel, with a label.
    Level(f64, String),
    /// Nothing is drawn, but the axes reach these points.
    Extent(Vec<Point>),
}

impl Shape {
    /// The points that the axes must hold; for a band, its outline.
    fn points(&self) -> Vec<Point> {
        let mut points = match self {
            Self::Line(points) | Self::Markers(points, _) | Self::Extent(points) => points.clone(),
            Self::Steps(points) => {
                let steps = points.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
                points.first().copied().into_iter().chain(steps).collect()
            }
            Self::Band(spans, _) => {
                let lows = spans.iter().map(|&(x, low, _)| (x, low));
                lows.chain(spans.iter().rev().map(|&(x, _, high)| (x, high))).collect()
            }
            Self::Bars(spans) => {
                spans.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect()
            }
            Self::Level(..) => Vec::new(),
        };
        points.retain(|(x, y)| x.is_finite() && y.is_finite());
        points
    }

    /// Draws this kind of shape through positions on the picture.
    fn draw(&self, picture: &mut Picture, positions: Vec<Point>, pen: Pen) {
        match (self, positions.as_slice()) {
            (Self::Extent(_), _) => {}
            (Self::Bars(_), ends) => ends.chunks(2).for_each(|bar| picture.line(bar, pen)),
            (Self::Markers(_, marker), _) => {
                let radius = if positions.len() > 60 { 2.0 } else { pen.width.max(2.0) * 1.5 };
                let radius = if *marker == Marker::Ring { 7.5 } else { radius };
                positions.iter().for_each(|&at| picture.marker(*marker, at, radius, pen.colour));
            }
            (Self::Band(_, opacity), &[(x, low), (_, high)]) => {
                let bar = vec![(x - 8.0, low), (x + 8.0, low), (x + 8.0, high), (x - 8.0, high)];
                picture.fill(bar, pen.colour, *opacity);
            }
            (Self::Band(_, opacity), _) => picture.fill(positions, pen.colour, *opacity),
            (_, &[alone]) => picture.disc(alone, 3.0, pen.colour),
            _ => picture.line(&positions, pen),
        }
    }

    /// Draws the sample of a legend, starting at a point.
    fn draw_key(&self, picture: &mut Picture, (x, y): Point, pen: Pen) {
        let end = x + KEY_WIDTH;
        let positions = match self {
            Self::Markers(..) => vec![(end - 8.0, y)],
            Self::Band(..) => vec![(x, y - 5.0), (end, y - 5.0), (end, y + 5.0), (x, y + 5.0)],
            _ => vec![(x, y), (end, y)],
        };
        self.draw(picture, positions, pen);
    }
}

#[derive(Debug, Clone)]
pub struct Series {
    /// Its entry in the legend; none if empty.
    pub name: String,
    pub shape: Shape,
    pub pen: Pen,
    /// Whether it is listed in the legend even without points.
    is_key: bool,
}

impl Series {
    pub fn new(name: impl Into<String>, shape: Shape, pen: Pen) -> Self {
        Self { name: name.into(), shape, pen, is_key: false }
    }

    /// An entry of the legend alone. The shape needs no points.
    pub fn key(name: impl Into<String>, shape: Shape, pen: Pen) -> Self {
        Self { is_key: true, ..Self::new(name, shape, pen) }
    }
}

#[derive(Debug)]
pub struct Panel {
    /// One line, or two. They are broken further if the panel is too low.
    pub label: String,
    pub spacing: Spacing,
    /// On a screen.
    pub height: f64,
    /// Drawn in this order, but bands go under everything else.
    pub series: Vec<Series>,
}

#[derive(Debug)]
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub x_label: String,
    pub x_spacing: Spacing,
    pub panels: Vec<Panel>,
    /// Labelled lines across all panels.
    pub dividers: Vec<(f64, String)>,
    pub note: String,
}

impl Chart {
    pub fn draw(&self, paper: Paper) -> Picture {
        self.draw_over(paper, &[])
    }

    /// If there are `ticks`, in rising order, their names stand in for the axis's own numbers.
    pub fn draw_over(&self, paper: Paper, ticks: &[(f64, String)]) -> Picture {
        let mut picture = Picture::new(paper, &self.title, &self.subtitle);
        let points = self.panels.iter().flat_map(Panel::points);
        let x_axis = Axis::fit(
            points.map(|point| point.0).chain(ticks.iter().map(|tick| tick.0)),
            self.x_spacing,
        );
        let sides: Vec<Side> = self.panels.iter().map(|panel| panel.side(paper)).collect();
        let lines = sides.iter().map(|side| side.label.len()).max().unwrap_or(0);
        let numbers = sides.iter().map(|side| side.axis.room_beside(side.height));
        let label_end = paper.margin() + LINE * lines as f64;
        let left = label_end + 6.0 + numbers.fold(0.0, f64::max);
        let right = paper.margin() + paper.room() - 6.0;

        for (index, (panel, side)) in self.panels.iter().zip(&sides).enumerate() {
            panel.draw_legend(&mut picture, if paper.is_narrow() { paper.margin() } else { left });
            if index == 0 && !self.dividers.is_empty() {
                picture.extend(18.0);
            }
            let area = Area { left, right, ..picture.extend(side.height) };
            let is_last = index + 1 == self.panels.len();
            let foot = if ticks.is_empty() {
                x_axis.draw_below(&mut picture, area, is_last);
                if is_last { Axis::FOOT } else { 14.0 }
            } else {
                x_axis.draw_named(&mut picture, area, ticks)
            };
            side.draw(&mut picture, area, label_end);
            panel.draw(&mut picture, area, [x_axis, side.axis]);
            self.draw_dividers(&mut picture, area, x_axis, index == 0);
            picture.extend(foot);
        }
        picture.axis_label(&self.x_label, (left + right) / 2.0);
        picture.note(&self.note);
        picture
    }

    fn draw_dividers(&self, picture: &mut Picture, area: Area, axis: Axis, labelled: bool) {
        for (index, (value, label)) in self.dividers.iter().enumerate() {
            let x = axis.x(*value, area);
            picture.line(&[(x, area.top), (x, area.bottom)], Pen::AXIS.dashed());
            let next = self.dividers.get(index + 1);
            let next = next.map_or(picture.paper.width(), |next| axis.x(next.0, area));
            if labelled && Type::NOTE.width(label) + 8.0 < next - x {
                picture.text(label, (x, area.top - 9.0), Type::NOTE);
            }
        }
    }
}

/// What stands at the left of a panel.
struct Side {
    axis: Axis,
    /// Line by line.
    label: Vec<String>,
    height: f64,
}

impl Side {
    fn draw(&self, picture: &mut Picture, area: Area, label_end: f64) {
        self.axis.draw_beside(picture, area);
        let style = Type { turned: true, ..Type::LABEL.aligned(Align::Middle) };
        for (index, line) in self.label.iter().rev().enumerate() {
            let x = label_end - LINE * (index as f64 + 0.5);
            picture.text(line, (x, (area.top + area.bottom) / 2.0), style);
        }
    }
}

impl Panel {
    fn points(&self) -> impl Iterator<Item = Point> {
        let held = self.series.iter().filter(|series| !matches!(series.shape, Shape::Bars(_)));
        held.flat_map(|series| series.shape.points())
    }

    fn levels(&self) -> impl Iterator<Item = (f64, &str, Pen)> {
        self.series.iter().filter_map(|series| match &series.shape {
            Shape::Level(y, label) => Some((*y, label.as_str(), series.pen)),
            _ => None,
        })
    }

    fn side(&self, paper: Paper) -> Side {
        let values = self.points().map(|point| point.1).chain(self.levels().map(|level| level.0));
        // A panel gives up no more of its height than its label can spare.
        let longest = self.label.lines().map(|line| Type::LABEL.width(line)).fold(0.0, f64::max);
        let height = paper.height(self.height).max(longest.ceil().min(self.height));
        let label =
            self.label.lines().flat_map(|line| Type::LABEL.wrap_briefly(line, height + 8.0));
        Side { axis: Axis::fit(values, self.spacing), label: label.collect(), height }
    }

    fn draw(&self, picture: &mut Picture, area: Area, [x_axis, y_axis]: [Axis; 2]) {
        // Side by side, since two levels may be close.
        let mut x = area.left + 8.0;
        for (y, label, pen) in self.levels() {
            let (y, width) = (y_axis.y(y, area), Type::NOTE.width(label));
            if x + width > area.right {
                x = area.left + 8.0;
            }
            picture.line(&[(area.left, y), (area.right, y)], pen);
            picture.text(label, (x, y - 8.0), Type::NOTE);
            x += width + 12.0;
        }

        let (bands, others): (Vec<_>, Vec<_>) =
            self.series.iter().partition(|series| matches!(series.shape, Shape::Band(..)));
        for Series { shape, pen, .. } in bands.into_iter().chain(others) {
            let place = |(x, y)| (x_axis.x(x, area), y_axis.y(y, area));
            shape.draw(picture, shape.points().into_iter().map(place).collect(), *pen);
        }
    }

    /// Lists each name once, above the panel, where the legend can hide no data.
    fn draw_legend(&self, picture: &mut Picture, left: f64) {
        let mut entries: Vec<&Series> = Vec::new();
        for series in &self.series {
            let listed = entries.iter().any(|entry| entry.name == series.name);
            if !listed
                && !series.name.is_empty()
                && (series.is_key || !series.shape.points().is_empty())
            {
                entries.push(series);
            }
        }
        const GAP: f64 = 14.0;
        let room = picture.paper.margin() + picture.paper.room() - left;
        let indent = KEY_WIDTH + 6.0;
        let name = |entry: &Series| Type::SMALL.wrap_briefly(&entry.name, room - indent);
        let width = |entry: &Series| {
            let widths = name(entry).into_iter().map(|line| Type::SMALL.width(&line));
            indent + widths.fold(0.0, f64::max) + GAP
        };
        // Entries that need several rows line up in columns.
        let one_row = entries.iter().map(|entry| width(entry)).sum::<f64>() <= room + GAP;
        let column = entries.iter().map(|entry| width(entry)).fold(0.0, f64::max);
        let per_row = if one_row { entries.len() } else { ((room + GAP) / column) as usize };
        for row in entries.chunks(per_row.max(1)) {
            let lines = row.iter().map(|entry| name(entry).len()).max().unwrap_or(1);
            let (mut x, y) = (left, picture.extend(LINE * lines as f64 + 3.0).top + 8.0);
            for entry in row {
                entry.shape.draw_key(picture, (x, y), entry.pen);
                for (index, line) in name(entry).iter().enumerate() {
                    picture.text(line, (x + indent, y + LINE * index as f64), Type::SMALL);
                }
                x += if one_row { width(entry) } else { column };
            }
        }
        picture.extend(3.0);
    }
}
