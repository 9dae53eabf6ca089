//! An axis fitted to data: its range, its spacing and its ticks.

use super::{Align, Area, Pen, Picture, Type};

/// How values are to be spread along an axis. Whole numbers never get a tick between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Linear,
    /// Linear, with ticks at whole numbers only, though a value may lie between them.
    Whole,
    /// Logarithmic, unless the values are all of a size.
    Log,
}

/// The ratio of the largest magnitude to the smallest from which a log scale helps.
const LOG_RATIO: f64 = 8.0;
/// Magnitudes this far below the largest are as good as zero.
const MOST_DECADES: f64 = 15.0;
/// The room between zero and the first power of ten, in decades.
const ZERO_GAP: f64 = 0.6;
/// The share of the range left blank at each end.
const PADDING: f64 = 0.04;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Scale {
    Linear {
        whole: bool,
    },
    /// Logarithmic from `floor`, a power of ten, upwards. It is linear nearer to zero and mirrored
    /// below, so zero and negative values have a place.
    Log {
        floor: f64,
    },
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        match self {
            // Halved, so that the difference of any two is finite.
            Self::Linear { .. } => value / 2.0,
            Self::Log { floor } if value.abs() < floor => ZERO_GAP * value / floor,
            Self::Log { floor } => (ZERO_GAP + libm::log10(value.abs() / floor)).copysign(value),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Axis {
    scale: Scale,
    /// The ends, after the scale is applied.
    low: f64,
    high: f64,
}

impl Axis {
    /// The room that the numbers take below a horizontal axis.
    pub const FOOT: f64 = 25.0;

    /// An axis that holds all the finite values, however few or alike they are.
    pub fn fit(values: impl IntoIterator<Item = f64>, spacing: Spacing) -> Self {
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let (least, most) = extremes(values.iter().copied()).unwrap_or((0.0, 1.0));
        let magnitudes = values.iter().map(|value| value.abs()).filter(|&size| size > 0.0);
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let scale = match extremes(magnitudes) {
            Some((small, large)) if spacing == Spacing::Log && large >= LOG_RATIO * small => {
                let decade = libm::log10(small).max(libm::log10(large) - MOST_DECADES);
                Scale::Log { floor: libm::exp10(decade.floor()) }
            }
            _ => Scale::Linear { whole: are_whole || spacing == Spacing::Whole },
        };
        let (least, most) = if most - least > 1e-6 * most.abs() {
            (least, most)
        } else if least == 0.0 {
            (0.0, 1.0)
        } else {
            let least_reach = if are_whole && spacing != Spacing::Whole { 1.0 } else { 0.0 };
            let reach = (most.abs() / 4.0).max(least_reach);
            (least - reach, most + reach)
        };
        let (low, high) = (scale.apply(least), scale.apply(most));
        let padding = PADDING * (high - low);
        Self { scale, low: low - padding, high: high + padding }
    }

    /// The horizontal position of a value. One out of range lies on the edge.
    pub fn x(&self, value: f64, area: Area) -> f64 {
        area.left + self.share(value).clamp(0.0, 1.0) * (area.right - area.left)
    }

    /// The vertical position of a value. One out of range lies on the edge.
    pub fn y(&self, value: f64, area: Area) -> f64 {
        area.bottom - self.share(value).clamp(0.0, 1.0) * (area.bottom - area.top)
    }

    /// Draws the grid and the axis along the bottom of `area`, with numbers if `numbered`.
    pub fn draw_below(&self, picture: &mut Picture, area: Area, numbered: bool) {
        let Area { left, right, top, bottom } = area;
        for (value, label) in self.ticks_below(right - left) {
            let x = self.x(value, area);
            picture.line(&[(x, top), (x, bottom)], Pen::GRID);
            picture.line(&[(x, bottom), (x, bottom + 4.0)], Pen::AXIS);
            if numbered {
                picture.text(&label, (x, bottom + 14.0), Type::SMALL.aligned(Align::Middle));
            }
        }
        for x in self.minor_ticks(right - left).map(|value| self.x(value, area)) {
            picture.line(&[(x, bottom), (x, bottom + 2.5)], Pen { width: 0.5, ..Pen::AXIS });
        }
        picture.line(&[(left, bottom), (right, bottom)], Pen::AXIS);
    }

    /// Draws the axis along the bottom of `area`, with a name at each of some rising values. Names
    /// that do not fit side by side are turned, and left out if even then they would touch. Returns
    /// the room that they take below the axis.
    pub fn draw_named(&self, picture: &mut Picture, area: Area, ticks: &[(f64, String)]) -> f64 {
        const LONGEST_TURNED: f64 = 140.0;
        let width = |tick: &(f64, String)| Type::SMALL.width(&tick.1);
        let widest = ticks.iter().map(width).fold(0.0, f64::max);
        let beyond_edge = |tick| self.x(tick, area) + widest / 2.0 > picture.paper.width();
        let turned = ticks.last().is_some_and(|last| beyond_edge(last.0))
            || ticks.windows(2).any(|pair| {
                let gap = self.x(pair[1].0, area) - self.x(pair[0].0, area);
                (width(&pair[0]) + width(&pair[1])) / 2.0 + 6.0 > gap
            });
        let (bottom, mut free_from) = (area.bottom, 0.0);
        for (value, name) in ticks {
            let x = self.x(*value, area);
            picture.line(&[(x, bottom), (x, bottom + 4.0)], Pen::AXIS);
            if !turned {
                picture.text(name, (x, bottom + 14.0), Type::SMALL.aligned(Align::Middle));
            } else if x >= free_from {
                let style = Type { turned, ..Type::SMALL.aligned(Align::End) };
                picture.text(&style.shorten(name, LONGEST_TURNED), (x, bottom + 7.0), style);
                free_from = x + style.size;
            }
        }
        picture.line(&[(area.left, bottom), (area.right, bottom)], Pen::AXIS);
        if turned { widest.min(LONGEST_TURNED) + 12.0 } else { Self::FOOT }
    }

    /// The room that the numbers take beside a vertical axis of this height.
    pub fn room_beside(&self, height: f64) -> f64 {
        let widths = self.ticks_beside(height).into_iter().map(|tick| Type::SMALL.width(&tick.1));
        widths.fold(0.0, f64::max) + 7.0
    }

    fn ticks_below(&self, width: f64) -> Vec<(f64, String)> {
        let ticks = self.ticks((width / 48.0) as usize);
        let widest = ticks.iter().map(|tick| Type::SMALL.width(&tick.1)).fold(0.0, f64::max);
        self.ticks((width / (widest + 20.0).max(48.0)) as usize)
    }

    fn ticks_beside(&self, height: f64) -> Vec<(f64, String)> {
        self.ticks((height / 22.0) as usize)
    }

    /// Draws the grid and the axis along the left of `area`.
    pub fn draw_beside(&self, picture: &mut Picture, area: Area) {
        let Area { left, right, top, bottom } = area;
        for (value, label) in self.ticks_beside(bottom - top) {
            let y = self.y(value, area);
            picture.line(&[(left, y), (right, y)], Pen::GRID);
            picture.line(&[(left - 4.0, y), (left, y)], Pen::AXIS);
            picture.text(&label, (left - 7.0, y), Type::SMALL.aligned(Align::End));
        }
        for y in self.minor_ticks(bottom - top).map(|value| self.y(value, area)) {
            picture.line(&[(left - 2.5, y), (left, y)], Pen { width: 0.5, ..Pen::AXIS });
        }
        picture.line(&[(left, top), (left, bottom)], Pen::AXIS);
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (self.scale.apply(value) - self.low) / (self.high - self.low)
    }

    pub fn holds(&self, value: f64) -> bool {
        (0.0..=1.0).contains(&self.share(value))
    }

    /// Round values with their labels: as many as there are, up to `most`. One alone would give no
    /// scale, so then the next finer step is taken.
    fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(3);
        let mut choices = (most..most + 8).map(|most| self.round_values(most));
        choices.find(|ticks| ticks.len() > 1).unwrap_or_else(|| self.round_values(most))
    }

    fn round_values(&self, most: usize) -> Vec<(f64, String)> {
        match self.scale {
            Scale::Linear { whole } => {
                let (low, high) = (2.0 * self.low, 2.0 * self.high);
                let least_step = ((high - low) / most as f64).max(if whole { 1.0 } else { 0.0 });
                let decade = libm::exp10(libm::log10(least_step).floor());
                let steps = [1.0, 2.0, 5.0].map(|digit| digit * decade);
                let step = steps.into_iter().find(|&step| step >= least_step);
                let step = step.unwrap_or(10.0 * decade);
                let values = (0..=most).map(|index| ((low / step).ceil() + index as f64) * step);
                let size = low.abs().max(high.abs());
                values.filter(|&v| self.holds(v)).map(|v| (v, label(v, step, size))).collect()
            }
            Scale::Log { floor } => {
                let mut choices = std::iter::once(self.log_values(floor, &[1.0, 2.0, 5.0], 1))
                    .chain((1..=MOST_DECADES as usize).map(|n| self.log_values(floor, &[1.0], n)));
                // A step from 1 to 2 is under a third of a decade, and needs the room of a label.
                if (self.high - self.low) / 0.3 > most as f64 {
                    choices.next();
                }
                let values = choices.find(|values| values.len() <= most).unwrap_or_default();
                values.into_iter().map(|v| (v, label(v, v.abs(), v.abs()))).collect()
            }
        }
    }

    /// The unlabelled ticks by which a reader knows a log scale, if `length` has room for them.
    fn minor_ticks(&self, length: f64) -> impl Iterator<Item = f64> {
        match self.scale {
            Scale::Log { floor } if length / (self.high - self.low) > 28.0 => {
                self.log_values(floor, &[2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0], 1).into_iter()
            }
            _ => Vec::new().into_iter(),
        }
    }

    /// Zero and the `digits` times every `stride`th power of ten, as far as they are in range.
    fn log_values(&self, floor: f64, digits: &[f64], stride: usize) -> Vec<f64> {
        // With a stride, the power next to zero would crowd it.
        let first = if self.holds(0.0) { stride - 1 } else { 0 };
        let powers = (first..=MOST_DECADES as usize + 1).step_by(stride);
        let powers = powers.map(|power| floor * libm::exp10(power as f64));
        let sizes = powers.flat_map(|power| digits.iter().map(move |digit| digit * power));
        let values = sizes.flat_map(|size| [size, -size]).chain([0.0]);
        values.filter(|&value| self.holds(value)).collect()
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The label of a tick that is `step` from its neighbours, in the unit that suits `size`.
fn label(value: f64, step: f64, size: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let decade = |number: f64| (libm::log10(number) + 1e-9).floor();
    let (unit, suffix) = match decade(size) as i32 {
        -4..3 => (1.0, String::new()),
        3 if step < 1000.0 => (1.0, String::new()),
        3..6 => (1e3, "k".into()),
        6..9 => (1e6, "M".into()),
        9..12 => (1e9, "B".into()),
        power => (libm::exp10(f64::from(power)), format!("e{power}")),
    };
    let decimals = (-decade(step / unit)).max(0.0) as usize;
    let sign = if value < 0.0 { "−" } else { "" };
    format!("{sign}{:.decimals$}{suffix}", value.abs() / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], spacing: Spacing, most: usize) -> String {
        let mut ticks = Axis::fit(values.iter().copied(), spacing).ticks(most);
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_read_well() {
        assert_eq!(labels(&[8.0, 3e6], Spacing::Log, 8), "10 100 1k 10k 100k 1M");
        assert_eq!(labels(&[180.0, 6000.0], Spacing::Log, 8), "200 500 1k 2k 5k");
        assert_eq!(labels(&[0.0, 30.0, 2e3], Spacing::Log, 6), "0 10 100 1k");
        assert_eq!(labels(&[-150.0, 10.0, 150.0], Spacing::Log, 6), "−100 −10 0 10 100");
        assert_eq!(labels(&[4000.0, 5500.0], Spacing::Log, 4), "4000 4500 5000 5500");
        assert_eq!(labels(&[-0.4, 0.25], Spacing::Linear, 4), "−0.4 −0.2 0 0.2");
        assert_eq!(labels(&[1.0, 3.0], Spacing::Whole, 10), "1 2 3");
        assert_eq!(labels(&[1.0], Spacing::Whole, 10), "1");
        assert_eq!(labels(&[1.0, 2.0, 4.0], Spacing::Log, 12), "1 2 3 4");
        assert_eq!(labels(&[2.0, 2.0], Spacing::Linear, 12), "1 2 3");
        assert_eq!(labels(&[1.0, 1.5, 2.0], Spacing::Linear, 3), "1.0 1.5 2.0");
    }

    #[test]
    fn any_values_give_an_axis_that_holds_them_and_has_distinct_ticks() {
        let samples = [0.0, -3.0, 1e-12, 0.5, 7.0, 7.000_000_001, 1e9, -1e30, f64::NAN];
        for (a, b) in samples.into_iter().flat_map(|a| samples.map(|b| (a, b))) {
            for spacing in [Spacing::Linear, Spacing::Log] {
                let axis = Axis::fit([a, b], spacing);
                assert!([a, b].iter().all(|&value| value.is_nan() || axis.holds(value)));
                let labels = labels(&[a, b], spacing, 8);
                let mut labels: Vec<&str> = labels.split(' ').collect();
                let count = labels.len();
                labels.dedup();
                assert!(count >= 2 && labels.len() == count, "{a}, {b}: {labels:?}");
            }
        }
    }
}
