//! The size that a figure is laid out for.

use std::str::FromStr;

use crate::Error;

/// The width of a figure on a screen, in units, which are the pixels of its SVG. All lengths in a
/// picture are in units. On wider paper the units grow, and their number does not.
const SCREEN_UNITS: f64 = 760.0;
/// The size of the smallest text in units, and the least that it may have in print, in points.
pub(super) const SMALLEST_TYPE: f64 = 10.5;
const LEAST_POINTS: f64 = 7.0;
/// Each length that a width may be given in, in points.
const LENGTHS: [(&str, f64); 5] =
    [("in", 72.0), ("cm", 72.0 / 2.54), ("mm", 7.2 / 2.54), ("pt", 1.0), ("bp", 1.0)];
const CENTIMETRES: std::ops::RangeInclusive<f64> = 6.0..=100.0;

/// A screen, or a printed width such as `3.33in`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paper {
    /// The printed width, in points.
    points: Option<f64>,
}

impl Paper {
    pub const SCREEN: Self = Self { points: None };
    /// It is 320 units wide, so that a phone shows text at its full size.
    pub const PHONE: Self = Self { points: Some(213.5) };

    /// In units.
    pub fn width(self) -> f64 {
        let units = |points: f64| (points * SMALLEST_TYPE / LEAST_POINTS).floor();
        self.points.map_or(SCREEN_UNITS, units).min(SCREEN_UNITS)
    }

    /// The points that a unit takes in print.
    pub(super) fn scale(self) -> Option<f64> {
        self.points.map(|points| points / self.width())
    }

    /// The blank edge. A printed page has margins of its own.
    pub fn margin(self) -> f64 {
        if self.points.is_some() { 3.0 } else { 16.0 }
    }

    /// The width between the margins.
    pub fn room(self) -> f64 {
        self.width() - 2.0 * self.margin()
    }

    /// Whether it is more like a column than a page.
    pub fn is_narrow(self) -> bool {
        self.width() < 0.75 * SCREEN_UNITS
    }

    /// The height of a part that has this one on a screen. It shrinks less than the width does,
    /// since the text in it does not shrink at all.
    pub fn height(self, on_screen: f64) -> f64 {
        on_screen * (self.width() / SCREEN_UNITS).max(0.58)
    }
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_lowercase();
        let read = |(unit, points): &(&str, f64)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
        };
        let problem = match LENGTHS.iter().find_map(read) {
            Some(points) if CENTIMETRES.contains(&((points / 72.0 * 2540.0).round() / 1000.0)) => {
                return Ok(Self { points: Some(points) });
            }
            Some(_) => "a figure's width must be from 6cm (2.4in) to 100cm",
            None => "a width is a number and its unit, such as 3.33in, 8.5cm, 85mm or 240pt",
        };
        Err(Error::Input(problem.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_width_is_kept_and_has_text_of_seven_points() {
        for (text, points) in
            [("3.33in", 239.76), (" 8.5 CM", 240.94), ("60mm", 170.08), ("900pt", 900.0)]
        {
            let paper: Paper = text.parse().unwrap();
            let scale = paper.scale().unwrap();
            assert!((scale * paper.width() - points).abs() < 0.01, "{text}");
            assert!(scale * SMALLEST_TYPE >= 7.0, "{text}");
        }
        for text in ["3.33", "3,33in", "in", "1in", "-4in", "nanin", "infcm", "800px", ""] {
            assert!(text.parse::<Paper>().is_err(), "{text}");
        }
    }
}
