//! What every screen shares: a title, a line of keys, help, quitting, and a least size.

use std::time::{Duration, Instant};

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    text::Line,
    widgets::{Paragraph, Widget, Wrap},
};

use super::{theme, widgets};

/// Past this a screen only gains empty space, so it is centred instead.
const LARGEST: Size = Size::new(170, 60);

/// Says whether a screen may go on computing, before it must be drawn and the keys be read.
pub(super) fn time_slice() -> impl Fn() -> bool {
    let deadline = Instant::now() + Duration::from_millis(30);
    move || Instant::now() < deadline
}

/// A key, as the user is told about it.
pub(super) struct Binding {
    pub keys: &'static str,
    /// For the bottom line. A key without a label is only listed in the help.
    pub label: &'static str,
    pub help: &'static str,
}

impl Binding {
    pub fn explained(&self) -> Line<'static> {
        Line::from(vec![format!("{:>5}  ", self.keys).bold().fg(theme::ACCENT), self.help.into()])
    }

    /// The same, with the words that do not fit on a second line.
    fn explained_within(&self, width: usize) -> Vec<Line<'static>> {
        let room = self.help.len().saturating_sub(self.explained().width().saturating_sub(width));
        let split = self.help.get(..=room).and_then(|fitting| fitting.rfind(' '));
        let Some(space) = split else { return vec![self.explained()] };
        let first = Self { help: &self.help[..space], ..*self };
        vec![first.explained(), bind("", "", &self.help[space + 1..]).explained()]
    }
}

pub(super) const fn bind(keys: &'static str, label: &'static str, help: &'static str) -> Binding {
    Binding { keys, label, help }
}

const COMMON_KEYS: &[Binding] = &[bind("?", "help", "show this help"), bind("q", "quit", "quit")];

/// Something to look at and to steer. It knows nothing of real terminals or clocks.
pub(super) trait Screen {
    fn keys(&self) -> &'static [Binding];
    /// The left and right ends of the top line.
    fn title(&self) -> (String, String);
    /// The least room that `draw` needs.
    fn least_size(&self) -> Size;
    fn draw(&self, area: Rect, buffer: &mut Buffer);
    fn press(&mut self, key: KeyCode);
    fn tick(&mut self, elapsed: Duration);

    fn is_done(&self) -> bool {
        false
    }
}

/// A screen in its frame.
pub(super) struct Window<'a, S> {
    screen: &'a mut S,
    colour: bool,
    helping: bool,
    cramped: bool,
    quit: bool,
}

impl<'a, S: Screen> Window<'a, S> {
    pub fn new(screen: &'a mut S, colour: bool) -> Self {
        Self { screen, colour, helping: false, cramped: false, quit: false }
    }

    pub fn is_open(&self) -> bool {
        !self.quit && !self.screen.is_done()
    }

    /// Time stands still for a screen that cannot be seen.
    pub fn tick(&mut self, elapsed: Duration) {
        if !self.helping && !self.cramped {
            self.screen.tick(elapsed);
        }
    }

    pub fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char('q') => self.quit = true,
            _ if self.cramped => {}
            _ if self.helping => self.helping = false,
            KeyCode::Char('?') | KeyCode::F(1) => self.helping = true,
            _ => self.screen.press(key),
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
        let area = buffer.area;
        let Size { width, height } = self.screen.least_size();
        let least = Size::new(width, height + 2);
        self.cramped = area.width < least.width || area.height < least.height;
        if self.cramped {
            return draw_too_small(least, buffer);
        }

        let area = area.centered(Constraint::Max(LARGEST.width), Constraint::Max(LARGEST.height));
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [top, body, bottom] = area.layout(&Layout::vertical(rows));
        self.draw_title(top, buffer);
        self.screen.draw(body, buffer);
        key_line(self.screen.keys(), bottom.width).centered().render(bottom, buffer);
        if self.helping {
            let lines =
                self.screen.keys().iter().chain(COMMON_KEYS).map(Binding::explained).collect();
            widgets::dialog("Keys", lines, area, buffer);
        }
        if !self.colour {
            theme::remove_colour(buffer);
        }
    }

    fn draw_title(&self, area: Rect, buffer: &mut Buffer) {
        let (subject, detail) = self.screen.title();
        let left = Line::from(vec![" evomino ".bold().fg(theme::ACCENT), subject.bold()]);
        let right = format!("{detail} ").fg(theme::MUTED).into_right_aligned_line();
        if left.width() + right.width() < area.width.into() {
            right.render(area, buffer);
        }
        left.render(area, buffer);
    }
}

/// The keys with their help, spaced out if there is room.
pub(super) fn key_card(keys: &[Binding], area: Rect, buffer: &mut Buffer) {
    let width = usize::from(area.width.saturating_sub(4));
    let keys: Vec<_> = keys.iter().map(|key| key.explained_within(width)).collect();
    let spaced = usize::from(area.height) > keys.iter().map(|key| key.len() + 1).sum::<usize>() + 1;
    let lines = keys.into_iter().flat_map(|key| spaced.then(Line::default).into_iter().chain(key));
    widgets::card(widgets::panel("Keys"), lines.collect(), area, buffer);
}

/// As many labelled keys as fit. Help and quit always do.
fn key_line(keys: &[Binding], width: u16) -> Line<'static> {
    let length = |key: &Binding| key.keys.chars().count() + key.label.len() + 3;
    let mut room = usize::from(width).checked_sub(COMMON_KEYS.iter().map(length).sum());
    let fitting = keys.iter().filter(|key| !key.label.is_empty()).take_while(|key| {
        room = room.and_then(|room| room.checked_sub(length(key)));
        room.is_some()
    });
    let spans = |key: &Binding| {
        [format!(" {}", key.keys).bold(), format!(" {} ", key.label).fg(theme::MUTED)]
    };
    fitting.chain(COMMON_KEYS).flat_map(spans).collect()
}

fn draw_too_small(least: Size, buffer: &mut Buffer) {
    let area = buffer.area;
    let text = format!(
        "The terminal is too small.\nIt is {}x{}; this needs {}x{}.\nEnlarge it, or press q.",
        area.width, area.height, least.width, least.height
    );
    let middle = area.centered_vertically(Constraint::Max(6));
    Paragraph::new(text).centered().wrap(Wrap { trim: true }).render(middle, buffer);
}
