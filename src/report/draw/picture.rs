//! A drawing as a list of marks, so that one routine serves every file format.

use std::mem::take;

use super::{
    Paper, font,
    palette::{self, Colour, Pen},
    paper::SMALLEST_TYPE,
};

/// No figure is higher, whatever it shows. The bitmap of this one takes about 220 MB.
const MAX_HEIGHT: f64 = 6000.0;

/// A position in units from the top left corner.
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
    pub const TINY: Self = Self { size: SMALLEST_TYPE, ..Self::LABEL };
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

    /// The same for a name, which loses its middle if it would take more than a few lines.
    pub fn wrap_briefly(self, text: &str, room: f64) -> Vec<String> {
        self.wrap(&self.shorten(text, 3.0 * room), room)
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
    pub paper: Paper,
    pub(super) height: f64,
    pub(super) marks: Vec<Mark>,
    /// The strips that hold the title and the notes, each with the index of its text.
    captions: Vec<(Area, usize)>,
}

impl Picture {
    pub fn new(paper: Paper, title: &str, subtitle: &str) -> Self {
        let (marks, captions) = Default::default();
        let mut picture = Self { paper, height: 0.75 * paper.margin(), marks, captions };
        let style =
            if paper.is_narrow() { Type { size: 14.0, ..Type::TITLE } } else { Type::TITLE };
        for line in style.wrap_briefly(title, paper.room()) {
            picture.caption(&line, (1.5 * style.size).ceil(), style);
        }
        picture.note(subtitle);
        picture.extend(8.0);
        picture
    }

    /// Adds a blank strip at the bottom, and returns it without the margins.
    pub fn extend(&mut self, height: f64) -> Area {
        let top = self.height;
        self.height += height;
        let left = self.paper.margin();
        Area { left, right: left + self.paper.room(), top, bottom: self.height }
    }

    /// Adds lines of text at the bottom, which a plain figure keeps.
    pub fn paragraph(&mut self, text: &str, style: Type) {
        for line in style.wrap_briefly(text, self.paper.room()) {
            let strip = self.extend(17.0);
            self.text(&line, (strip.left, strip.top + 8.0), style);
        }
    }

    /// Adds the label of a horizontal axis at the bottom, centred on `middle` as far as it fits.
    pub fn axis_label(&mut self, text: &str, middle: f64) {
        for line in Type::LABEL.wrap_briefly(text, self.paper.room()) {
            let y = self.extend(17.0).top + 8.0;
            self.text(&line, (middle, y), Type::LABEL.aligned(Align::Middle));
        }
        self.extend(self.paper.margin() / 2.0);
    }

    /// Adds as many rows as things of these widths take, and returns where each begins.
    pub fn flow(&mut self, widths: impl IntoIterator<Item = f64>) -> Vec<Point> {
        const GAP: f64 = 18.0;
        let mut row = self.extend(20.0);
        let mut x = row.left;
        let place = |width: f64| {
            if x > row.left && x + width > row.right {
                (row, x) = (self.extend(20.0), row.left);
            }
            let start = (x, row.top + 10.0);
            x += width + GAP;
            start
        };
        widths.into_iter().map(place).collect()
    }

    /// Adds a paragraph of small print at the bottom.
    pub fn note(&mut self, text: &str) {
        for line in Type::NOTE.wrap(text, self.paper.room()) {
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
        const LINE: f64 = 16.0;
        const CUT: f64 = MAX_HEIGHT - 2.0 * LINE;
        if self.height <= CUT {
            return self;
        }
        let (marks, captions) = (take(&mut self.marks), take(&mut self.captions));
        for (index, mut mark) in marks.into_iter().enumerate() {
            if mark.heights().iter().all(|y| **y <= CUT - LINE) {
                let caption = captions.iter().find(|&&(_, text)| text == index);
                self.captions.extend(caption.map(|&(area, _)| (area, self.marks.len())));
                self.marks.push(mark);
            }
        }
        self.height = CUT;
        // It is no caption, since a plain figure must say so too.
        let strip = self.extend(LINE);
        self.text("The rest of this figure does not fit.", (strip.left, strip.top), Type::NOTE);
        self
    }

    /// Text that would cross the left or right edge is moved inside.
    pub fn text(&mut self, text: &str, mut at: Point, style: Type) {
        if !style.turned {
            let start = at.0 + style.origin(text).0;
            at.0 += start.min(self.paper.width() - 1.0 - style.width(text)).max(1.0) - start;
        }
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

    /// The texts that leave the picture, or that run into each other.
    #[cfg(test)]
    pub fn clashes(&self) -> Vec<String> {
        let outline = |mark: &Mark| {
            let Mark::Text { text, at: (x, y), style } = mark else { return None };
            let (start, half) = (style.origin(text).0, 0.42 * style.size);
            let end = start + style.width(text);
            let area = match style.turned {
                false => Area { left: x + start, right: x + end, top: y - half, bottom: y + half },
                true => Area { left: x - half, right: x + half, top: y - end, bottom: y - start },
            };
            (!text.is_empty()).then(|| (text.clone(), area))
        };
        let texts: Vec<_> = self.marks.iter().filter_map(outline).collect();
        let (width, height) = self.size();
        let mut clashes = Vec::new();
        for (index, (text, a)) in texts.iter().enumerate() {
            if a.left.min(a.top) < 0.0 || a.right > width.into() || a.bottom > height.into() {
                clashes.push(format!("`{text}` and the edge"));
            }
            let meets = |b: &Area| {
                a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
            };
            let others = texts[..index].iter().filter(|(_, b)| meets(b));
            clashes.extend(others.map(|(other, _)| format!("`{text}` and `{other}`")));
        }
        clashes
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
