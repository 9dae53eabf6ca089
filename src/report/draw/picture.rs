//! A drawing as a list of marks, so that one routine serves every file format.

use std::mem::take;

use super::{
    font,
    palette::{self, Colour, Pen},
};

/// The width of a figure in points, which are the pixels of its SVG.
pub const WIDTH: f64 = 760.0;
/// The blank edge of a figure.
pub const MARGIN: f64 = 16.0;

/// No figure is higher, whatever it shows. The bitmap of this one takes about 220 MB.
const MAX_HEIGHT: f64 = 6000.0;

/// A position in points from the top left corner.
pub type Point = (f64, f64);

/// A rectangle of a picture.
#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Dot,
    /// A hollow triangle that points up, for a value known only to be at least this high.
    Above,
    /// The same on a horizontal axis.
    Beyond,
    Ring,
    Square,
    Diamond,
    /// Points down, so that it is not taken for a bound.
    Wedge,
    Cross,
    Plus,
    OpenSquare,
    OpenDiamond,
    OpenWedge,
}

impl Marker {
    /// The marker of one of several series.
    pub fn of_series(index: usize) -> Self {
        use Marker::*;
        let all = [Dot, Square, Diamond, Wedge, Cross, OpenSquare, OpenDiamond, OpenWedge, Plus];
        all[index % all.len()]
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// How text is set. Its position is at half the height of a digit.
#[derive(Debug, Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: Colour,
    pub align: Align,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Type {
    pub const LABEL: Self =
        Self { size: 13.0, colour: palette::INK, align: Align::Start, turned: false };
    pub const TITLE: Self = Self { size: 17.0, ..Self::LABEL };
    pub const SMALL: Self = Self { size: 12.0, ..Self::LABEL };
    pub const NOTE: Self = Self { size: 11.5, colour: palette::FAINT_INK, ..Self::LABEL };

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        font::width(text, self.size)
    }

    /// Where the baseline starts: how far along the line from the text's position, and how far below.
    pub(super) fn origin(self, text: &str) -> Point {
        let before = match self.align {
            Align::Start => 0.0,
            Align::Middle => self.width(text) / 2.0,
            Align::End => self.width(text),
        };
        (-before, 0.36 * self.size)
    }

    /// The text, with its middle left out if it is wider than `room`. The names of runs and inputs
    /// tend to differ at their ends.
    pub fn shorten(self, text: &str, room: f64) -> String {
        const MOST_CHARACTERS: usize = 200;
        let characters: Vec<char> = text.chars().collect();
        if characters.len() <= MOST_CHARACTERS && self.width(text) <= room {
            return text.to_owned();
        }
        let ends = |keep: usize| -> String {
            let tail = &characters[characters.len() - keep..];
            characters[..keep].iter().chain(&['…']).chain(tail).collect()
        };
        let longest = characters.len().min(MOST_CHARACTERS) / 2;
        (0..longest).rev().map(ends).find(|short| self.width(short) <= room).unwrap_or_default()
    }

    /// The text broken into lines no wider than `room`.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    *line = format!("{line} {word}");
                }
                _ => lines.push(self.shorten(word, room)),
            }
        }
        lines
    }
}

#[derive(Debug, Clone)]
pub(super) enum Mark {
    Stroke { points: Vec<Point>, colour: Colour, width: f64 },
    Fill { points: Vec<Point>, colour: Colour, opacity: f64 },
    Block { area: Area, colour: Colour },
    Disc { centre: Point, radius: f64, colour: Colour },
    Text { text: String, at: Point, style: Type },
}

impl Mark {
    fn heights(&mut self) -> Vec<&mut f64> {
        match self {
            Self::Stroke { points, .. } | Self::Fill { points, .. } => {
                points.iter_mut().map(|point| &mut point.1).collect()
            }
            Self::Block { area, .. } => vec![&mut area.top, &mut area.bottom],
            Self::Disc { centre: at, .. } | Self::Text { at, .. } => vec![&mut at.1],
        }
    }
}

/// A figure, which grows downwards as its parts are added.
#[derive(Debug, Clone)]
pub struct Picture {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) marks: Vec<Mark>,
    /// The strips that hold the title and the notes, each with the index of its text.
    captions: Vec<(Area, usize)>,
}

impl Picture {
    pub fn new(width: f64, title: &str, subtitle: &str) -> Self {
        let (marks, captions) = Default::default();
        let mut picture = Self { width, height: MARGIN - 4.0, marks, captions };
        picture.caption(&Type::TITLE.shorten(title, width - 2.0 * MARGIN), 26.0, Type::TITLE);
        picture.note(subtitle);
        picture.extend(8.0);
        picture
    }

    /// Adds a blank strip at the bottom, and returns it without the margins.
    pub fn extend(&mut self, height: f64) -> Area {
        let top = self.height;
        self.height += height;
        Area { left: MARGIN, right: self.width - MARGIN, top, bottom: self.height }
    }

    /// Adds a paragraph of small print at the bottom.
    pub fn note(&mut self, text: &str) {
        for line in Type::NOTE.wrap(text, self.width - 2.0 * MARGIN) {
            self.caption(&line, 16.0, Type::NOTE);
        }
    }

    fn caption(&mut self, line: &str, height: f64, style: Type) {
        let area = self.extend(height);
        self.captions.push((area, self.marks.len()));
        self.text(line, (area.left, area.top + height / 2.0), style);
    }

    /// The figure without its title and notes, for a paper that gives it a caption of its own.
    pub fn plain(mut self) -> Self {
        while let Some((Area { top, bottom, .. }, index)) = self.captions.pop() {
            self.marks.remove(index);
            self.marks[index..].iter_mut().flat_map(Mark::heights).for_each(|y| *y -= bottom - top);
            self.height -= bottom - top;
        }
        self
    }

    /// The figure, cut off with a note if it is too high to be read or held in memory.
    pub fn bounded(mut self) -> Self {
        const CUT: f64 = MAX_HEIGHT - 2.0 * MARGIN;
        if self.height <= CUT {
            return self;
        }
        let (marks, captions) = (take(&mut self.marks), take(&mut self.captions));
        for (index, mut mark) in marks.into_iter().enumerate() {
            if mark.heights().iter().all(|y| **y <= CUT - MARGIN) {
                let caption = captions.iter().find(|&&(_, text)| text == index);
                self.captions.extend(caption.map(|&(area, _)| (area, self.marks.len())));
                self.marks.push(mark);
            }
        }
        self.height = CUT;
        // It is no caption, since a plain figure must say so too.
        let strip = self.extend(MARGIN);
        self.text("The rest of this figure does not fit.", (strip.left, strip.top), Type::NOTE);
        self
    }

    pub fn text(&mut self, text: &str, at: Point, style: Type) {
        // XML cannot hold these, even escaped.
        let unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        self.marks.push(Mark::Text { text: text.replace(unfit, " "), at, style });
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.marks.iter().filter_map(|mark| match mark {
            Mark::Text { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn line(&mut self, points: &[Point], Pen { colour, width, dashed }: Pen) {
        let strokes =
            if dashed { dashes(points, 3.0 + 2.5 * width) } else { vec![points.to_vec()] };
        let strokes = strokes.into_iter().filter(|points| points.len() > 1);
        self.marks.extend(strokes.map(|points| Mark::Stroke { points, colour, width }));
    }

    pub fn fill(&mut self, points: Vec<Point>, colour: Colour, opacity: f64) {
        if points.len() > 2 {
            self.marks.push(Mark::Fill { points, colour, opacity });
        }
    }

    pub fn block(&mut self, area: Area, colour: Colour) {
        self.marks.push(Mark::Block { area, colour });
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.marks.push(Mark::Disc { centre, radius, colour });
    }

    pub fn marker(&mut self, marker: Marker, (x, y): Point, radius: f64, colour: Colour) {
        let (long, short) = (1.5 * radius, 1.2 * radius);
        let at = |(right, down): Point| (x + right, y + down);
        let corners: &[Point] = match marker {
            Marker::Dot => return self.disc((x, y), radius, colour),
            Marker::Ring => {
                self.disc((x, y), radius + 0.75, colour);
                return self.disc((x, y), radius - 0.75, palette::WHITE);
            }
            Marker::Cross | Marker::Plus => {
                let (a, b) = if marker == Marker::Plus { (long, 0.0) } else { (short, short) };
                let pen = Pen::new(colour, 0.6 * radius);
                self.line(&[(-a, -b), (a, b)].map(at), pen);
                return self.line(&[(-b, a), (b, -a)].map(at), pen);
            }
            Marker::Square | Marker::OpenSquare => {
                &[(-radius, -radius), (radius, -radius), (radius, radius), (-radius, radius)]
            }
            Marker::Diamond | Marker::OpenDiamond => {
                &[(0.0, -long), (long, 0.0), (0.0, long), (-long, 0.0)]
            }
            Marker::Wedge | Marker::OpenWedge => &[(0.0, long), (long, -radius), (-long, -radius)],
            Marker::Above => &[(0.0, -long), (short, radius), (-short, radius)],
            Marker::Beyond => &[(long, 0.0), (-radius, short), (-radius, -short)],
        };
        let corners: Vec<Point> = corners.iter().copied().map(at).collect();
        if matches!(marker, Marker::Square | Marker::Diamond | Marker::Wedge) {
            return self.fill(corners, colour, 1.0);
        }
        let outline = [&corners[..], &corners[..1]].concat();
        self.fill(corners, palette::WHITE, 1.0);
        self.line(&outline, Pen::new(colour, 1.25));
    }
}

/// Cuts a path into dashes of the given length, with gaps a little over half as long.
fn dashes(path: &[Point], length: f64) -> Vec<Vec<Point>> {
    let Some(&start) = path.first() else { return Vec::new() };
    let mut dashes = Vec::new();
    let mut dash = Some(vec![start]);
    let mut to_go = length;
    for pair in path.windows(2) {
        let (mut from, to) = (pair[0], pair[1]);
        let mut rest = libm::hypot(to.0 - from.0, to.1 - from.1);
        while rest > to_go {
            let share = to_go / rest;
            from = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
            rest -= to_go;
            (dash, to_go) = match dash {
                Some(mut finished) => {
                    finished.push(from);
                    dashes.push(finished);
                    (None, 0.6 * length)
                }
                None => (Some(vec![from]), length),
            };
        }
        to_go -= rest;
        if let Some(dash) = &mut dash {
            dash.push(to);
        }
    }
    dashes.extend(dash);
    dashes
}
