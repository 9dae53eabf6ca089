//! The board between its walls, in the largest of three sizes that fits.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect, Size},
    style::{Color, Style, Stylize},
    text::Line,
    widgets::Widget,
};

use super::panel;
use crate::{
    game::Rules,
    replay::{BoardView, Cell},
    viewer::theme,
};

/// How many characters wide a square is. Characters are twice as high as wide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zoom {
    /// Two squares to a character, one above the other.
    Half = 1,
    Normal = 2,
    Double = 4,
}

impl Zoom {
    /// The largest zoom at which the well fits in `room` with its sky, or else the smallest.
    pub fn to_fit(rules: &Rules, picture: &BoardView, room: Size) -> Self {
        let fits = |zoom: &Self| {
            let size = zoom.size(rules);
            size.width <= room.width && size.height + zoom.sky_lines(picture) <= room.height
        };
        [Self::Double, Self::Normal].into_iter().find(fits).unwrap_or(Self::Half)
    }

    /// The lines that a picture needs above the top wall, which itself shows one row of the sky.
    pub fn sky_lines(self, picture: &BoardView) -> u16 {
        let lines = |rows: u8| u16::from(rows) * self as u16;
        let highest = lines(picture.height + picture.sky().saturating_sub(1)) / 2;
        highest.saturating_sub(lines(picture.height).div_ceil(2))
    }

    /// The size of the well, walls included.
    pub fn size(self, rules: &Rules) -> Size {
        let scaled = |squares: u8| u16::from(squares) * self as u16;
        Size::new(scaled(rules.width) + 2, scaled(rules.height).div_ceil(2) + 2)
    }
}

/// Draws `picture` in `area`, with a word such as "paused" on its floor. Its
/// [sky](Zoom::sky_lines) lies above that area, and waiting garbage lights up the left wall.
pub fn well(picture: &BoardView, zoom: Zoom, status: Line<'_>, area: Rect, buffer: &mut Buffer) {
    panel("").title_bottom(status.bold().centered()).render(area, buffer);
    let floor = area.bottom() - 2;
    let waiting = (u16::from(picture.waiting) * zoom as u16).div_ceil(2);
    for row in 0..waiting.min(area.height - 2) {
        buffer[Position::new(area.x, floor - row)].set_char('┃').set_fg(theme::ALERT);
    }
    let lines = area.height - 1 + zoom.sky_lines(picture);
    // The top wall doubles as sky, so that a piece which pokes out still shows.
    for (column, row) in (0..area.width - 2).flat_map(|x| (0..lines).map(move |y| (x, y))) {
        let cell = |half_rows: u16| {
            picture.cell((column / zoom as u16) as u8, (half_rows / zoom as u16) as u8)
        };
        let (lower, upper) = (cell(2 * row), cell(2 * row + 1));
        let in_sky = row >= area.height - 2;
        if in_sky && (lower, upper) == (Cell::Empty, Cell::Empty) {
            continue;
        }
        let (symbol, style) = match zoom {
            Zoom::Half => halves(lower, upper),
            Zoom::Normal => slice(lower, normal_glyphs(lower), column % 2),
            Zoom::Double => {
                slice(lower, double_glyphs(lower)[usize::from(1 - row % 2)], column % 4)
            }
        };
        buffer[Position::new(area.x + 1 + column, floor - row)].set_char(symbol).set_style(style);
    }
}

fn colour(cell: Cell) -> Color {
    match cell {
        Cell::Empty | Cell::Bedrock => theme::FAINT,
        Cell::Solid(piece) | Cell::Ghost(piece) => theme::piece(piece),
        Cell::Garbage => theme::MUTED,
        Cell::Hint | Cell::Flash => Color::Reset,
    }
}

fn slice(cell: Cell, glyphs: &str, column: u16) -> (char, Style) {
    (glyphs.chars().nth(column.into()).unwrap_or(' '), Style::new().fg(colour(cell)))
}

fn normal_glyphs(cell: Cell) -> &'static str {
    match cell {
        Cell::Empty => " ·",
        Cell::Solid(_) | Cell::Garbage => "██",
        Cell::Ghost(_) => "[]",
        Cell::Hint => "░░",
        Cell::Flash => "▓▓",
        Cell::Bedrock => "▒▒",
    }
}

fn double_glyphs(cell: Cell) -> [&'static str; 2] {
    match cell {
        Cell::Empty => ["    ", "  · "],
        Cell::Solid(_) | Cell::Garbage => ["████", "████"],
        Cell::Ghost(_) => ["╭──╮", "╰──╯"],
        Cell::Hint => ["░░░░", "░░░░"],
        Cell::Flash => ["▓▓▓▓", "▓▓▓▓"],
        Cell::Bedrock => ["▒▒▒▒", "▒▒▒▒"],
    }
}

/// Two squares in one character. A solid one hides a mark in the other half.
fn halves(lower: Cell, upper: Cell) -> (char, Style) {
    let ink = |cell| Style::new().fg(colour(cell));
    match (lower, upper) {
        (Cell::Flash, _) | (_, Cell::Flash) => ('▓', ink(Cell::Flash)),
        (Cell::Solid(_) | Cell::Garbage, Cell::Solid(_) | Cell::Garbage) => {
            ('▀', ink(upper).bg(colour(lower)))
        }
        (Cell::Solid(_) | Cell::Garbage, _) => ('▄', ink(lower)),
        (_, Cell::Solid(_) | Cell::Garbage) => ('▀', ink(upper)),
        (Cell::Bedrock, _) | (_, Cell::Bedrock) => ('▒', ink(Cell::Bedrock)),
        (Cell::Hint, _) | (_, Cell::Hint) => ('░', ink(Cell::Hint)),
        (Cell::Empty, Cell::Empty) => (' ', Style::new()),
        (_, Cell::Empty) => ('.', ink(lower)),
        (Cell::Empty, _) => ('˙', ink(upper)),
        _ => (':', ink(upper)),
    }
}
