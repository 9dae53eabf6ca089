//! The game itself: the well, the next piece and the tally.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    text::{Line, Span},
};

use super::{
    card, panel,
    well::{Zoom, well},
};
use crate::{
    game::{Piece, Rules},
    replay::{BoardView, Fate, Playback, PlaybackSpeed, Scene},
    viewer::theme,
};

const TALLY_WIDTH: u16 = 16;
const TALLY_HEIGHT: u16 = 16;
/// The room beside the tally, for what each screen adds.
const LEAST_SIDE_WIDTH: u16 = 30;
const BEST_SIDE_WIDTH: u16 = 76;
const BEST_SIDE_HEIGHT: u16 = 22;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub picture: BoardView,
    pub status: Line<'static>,
    /// The last entry of the tally: a speed or a level.
    pub dial: (&'static str, String),
}

impl<'a> Stage<'a> {
    pub fn of_playback(playback: &'a Playback, speed: &PlaybackSpeed) -> Self {
        let status = match playback.fate() {
            _ if playback.is_seeking() => " seeking ".fg(theme::ACCENT),
            Some(fate) => fate_label(fate),
            None if speed.paused => " paused ".fg(theme::HIGHLIGHT),
            None => "".into(),
        };
        let dial = ("Speed", speed.name().into());
        Self { scene: playback.scene(), picture: playback.picture(), status: status.into(), dial }
    }

    pub fn least_size(rules: &Rules) -> Size {
        let well = Zoom::Half.size(rules);
        Size::new(well.width + TALLY_WIDTH + LEAST_SIDE_WIDTH, well.height.max(TALLY_HEIGHT))
    }

    /// Draws the stage, and returns the room beside it. Together they are centred in `area`.
    pub fn draw(self, area: Rect, buffer: &mut Buffer) -> Rect {
        self.draw_beside([LEAST_SIDE_WIDTH, BEST_SIDE_WIDTH], area, buffer)
    }

    /// The least room for a stage with nothing beside it.
    pub fn least_size_alone(rules: &Rules) -> Size {
        let size = Self::least_size(rules);
        Size { width: size.width - LEAST_SIDE_WIDTH, ..size }
    }

    /// The same with the least and the best width of that room.
    pub fn draw_beside(self, [least, best]: [u16; 2], area: Rect, buffer: &mut Buffer) -> Rect {
        let rules = self.scene.game().rules();
        let width = area.width.saturating_sub(TALLY_WIDTH + least);
        let zoom = Zoom::to_fit(rules, Size::new(width, area.height));
        let size = zoom.size(rules);
        let area = area.centered(
            Constraint::Max(size.width + TALLY_WIDTH + best),
            Constraint::Max(size.height.max(BEST_SIDE_HEIGHT)),
        );
        let columns =
            [Constraint::Length(size.width), Constraint::Length(TALLY_WIDTH), Constraint::Fill(1)];
        let [left, middle, side] = area.layout(&Layout::horizontal(columns));
        let rows = [Constraint::Length(4), Constraint::Fill(1)];
        let [next, tally] = middle.layout(&Layout::vertical(rows));

        card(panel("Next"), drawing(self.scene.game().preview()), next, buffer);
        card(panel(""), self.tally(tally.height), tally, buffer);
        well(&self.picture, zoom, self.status, Rect { height: size.height, ..left }, buffer);
        side
    }

    fn tally(&self, height: u16) -> Vec<Line<'static>> {
        let mut entries = self.scene.tally();
        entries.push(self.dial.clone());
        let gap = (usize::from(height) > 3 * entries.len() + 1).then(Line::default);
        let lines = entries.into_iter().flat_map(|(label, figure)| {
            let fits = figure.len() <= usize::from(TALLY_WIDTH - 4);
            let figure = if fits { figure } else { figure.replace(',', "") };
            [gap.clone(), Some(label.fg(theme::MUTED).into()), Some(figure.bold().into())]
        });
        lines.flatten().collect()
    }
}

/// The status of a game that has ended.
pub fn fate_label(fate: Fate) -> Span<'static> {
    format!(" {} ", fate.label()).fg(if fate.is_defeat() { theme::ALERT } else { theme::ACCENT })
}

fn drawing(piece: Piece) -> Vec<Line<'static>> {
    let shape = piece.shape(0);
    let row = |y| {
        let square = |x| if shape.cells().contains(&(x, y)) { "██" } else { "  " };
        Line::from((0..shape.width).map(square).collect::<String>().fg(theme::piece(piece)))
    };
    (0..2).rev().map(|y| row(y).centered()).collect()
}
