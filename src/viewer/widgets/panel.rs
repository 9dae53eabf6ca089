//! Frames, cards and other small parts.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::{Color, Stylize},
    text::{Line, Span, Text},
    widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget},
};

use crate::viewer::theme;

/// The frame around everything.
pub fn panel(title: &str) -> Block<'static> {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(theme::FAINT);
    if title.is_empty() { block } else { block.title(format!(" {title} ").fg(Color::Reset).bold()) }
}

/// A panel with `lines` inside.
pub fn card(frame: Block<'_>, lines: Vec<Line<'_>>, area: Rect, buffer: &mut Buffer) {
    Paragraph::new(lines).block(frame.padding(Padding::horizontal(1))).render(area, buffer);
}

/// A card in the middle of `area`, over whatever is there.
pub fn dialog(title: &str, lines: Vec<Line<'_>>, area: Rect, buffer: &mut Buffer) {
    let text = Text::from(lines);
    let (width, height) = (text.width() as u16 + 4, text.height() as u16 + 2);
    let area = area.centered(Constraint::Length(width), Constraint::Length(height));
    Clear.render(area, buffer);
    card(panel(title).border_style(theme::ACCENT), text.lines, area, buffer);
}

/// A bar of `room` characters, filled as far as `part` goes in `whole`.
pub fn gauge(part: usize, whole: usize, room: usize) -> [Span<'static>; 2] {
    let full = (room * part).div_ceil(whole.max(1)).min(room);
    ["━".repeat(full).fg(theme::ACCENT), "─".repeat(room - full).fg(theme::FAINT)]
}
