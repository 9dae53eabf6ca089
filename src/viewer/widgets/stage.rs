//! The game itself: the well, the pieces to come and the tally.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    text::{Line, Span, Text},
    widgets::{Padding, Paragraph, Widget, Wrap},
};

use super::{
    card, panel, tray,
    well::{Zoom, well},
};
use crate::{
    game::Rules,
    replay::{BoardView, Fate, Playback, PlaybackSpeed, Scene},
    viewer::theme,
};

const TALLY_WIDTH: u16 = 16;
const TALLY_HEIGHT: u16 = 16;
/// A game of attack has more figures, so each stands beside its label.
const ATTACK_TALLY_WIDTH: u16 = 18;
/// The tray has small pieces, unless large ones leave this much for the side.
const ROOMY_SIDE_WIDTH: u16 = 42;
/// The smallest well with all of its sky: 32 rows, two to a line, and the floor.
const MOST_WELL_LINES: u16 = 17;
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
        let (well, tray) = (Zoom::Half.size(rules), tray::size(rules, Zoom::Half));
        let well_height = if BoardView::has_sky(rules) { MOST_WELL_LINES } else { well.height };
        Size::new(
            well.width + tray.width + tally_width(rules) + LEAST_SIDE_WIDTH,
            well_height.max(tray.height).max(TALLY_HEIGHT),
        )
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
        let beside = |zoom| tray::size(rules, zoom).width + tally_width(rules);
        let width = area.width.saturating_sub(beside(Zoom::Half) + least);
        let zoom = Zoom::to_fit(rules, &self.picture, Size::new(width, area.height));
        let size = zoom.size(rules);
        let height = size.height.max(BEST_SIDE_HEIGHT);
        let is_roomy = size.width + beside(Zoom::Normal) + best.min(ROOMY_SIDE_WIDTH) <= area.width
            && tray::size(rules, Zoom::Normal).height <= height.min(area.height);
        let tray_zoom = if is_roomy { Zoom::Normal } else { Zoom::Half };
        let highest_wall = area.y + zoom.sky_lines(&self.picture);
        let area = area.centered(
            Constraint::Max(size.width + beside(tray_zoom) + best),
            Constraint::Max(height),
        );
        let columns = [
            Constraint::Length(size.width),
            Constraint::Length(tray::size(rules, tray_zoom).width),
            Constraint::Length(tally_width(rules)),
            Constraint::Fill(1),
        ];
        let [left, tray, middle, side] = area.layout(&Layout::horizontal(columns));

        let has_tray = rules.is_modern();
        let rows = [Constraint::Length(if has_tray { 0 } else { 4 }), Constraint::Fill(1)];
        let [next, tally] = middle.layout(&Layout::vertical(rows));
        if has_tray {
            tray::draw(&self.picture.tray, rules, tray_zoom, tray, buffer);
        } else {
            let preview = tray::drawing(self.scene.game().preview(), Zoom::Normal);
            card(panel("Next"), preview, next, buffer);
        }
        if rules.has_attack() {
            self.draw_tally_of_attack(tally, buffer);
        } else {
            card(panel(""), self.tally(tally.height), tally, buffer);
        }
        let walls = Rect { y: left.y.max(highest_wall), height: size.height, ..left };
        well(&self.picture, zoom, self.status, walls, buffer);
        side
    }

    fn draw_tally_of_attack(&self, area: Rect, buffer: &mut Buffer) {
        let room = usize::from(ATTACK_TALLY_WIDTH - 4);
        let mut lines: Vec<Line> = Vec::new();
        for (label, figure) in self.scene.tally().into_iter().chain([self.dial.clone()]) {
            let is_beside = label.len() + figure.len() < room;
            let width = if is_beside { room - label.len() } else { room };
            let (label, figure) = (label.fg(theme::MUTED), format!("{figure:>width$}").bold());
            match is_beside {
                true => lines.push(vec![label, figure].into()),
                false => lines.extend([label.into(), figure.into()]),
            }
        }
        let rows = [Constraint::Length(lines.len() as u16 + 2), Constraint::Fill(1)];
        let [figures, clear] = area.layout(&Layout::vertical(rows));
        card(panel(""), lines, figures, buffer);
        let words = self.scene.last_clear().map(|deed| deed.to_string()).unwrap_or_default();
        Paragraph::new(Text::from(words.replace(", ", "\n")).fg(theme::HIGHLIGHT))
            .wrap(Wrap { trim: true })
            .block(panel("Last clear").padding(Padding::horizontal(1)))
            .render(clear, buffer);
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

fn tally_width(rules: &Rules) -> u16 {
    if rules.has_attack() { ATTACK_TALLY_WIDTH } else { TALLY_WIDTH }
}
