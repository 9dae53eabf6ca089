//! The hold and the queue, in a column beside the well.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    text::Line,
};

use super::{card, panel, well::Zoom};
use crate::{
    game::{Piece, Rules},
    replay::Tray,
    viewer::theme,
};

/// The lines that a piece takes, with its two rows.
fn piece_height(zoom: Zoom) -> u16 {
    zoom as u16
}

fn hold_height(rules: &Rules, zoom: Zoom) -> u16 {
    u16::from(rules.hold) * (piece_height(zoom) + 2)
}

/// The room that it needs. Classic rules have none.
pub fn size(rules: &Rules, zoom: Zoom) -> Size {
    if !rules.is_modern() {
        return Size::ZERO;
    }
    let queue_height = u16::from(rules.previews) * (piece_height(zoom) + 1) + 1;
    Size::new(4 * zoom as u16 + 4, hold_height(rules, zoom) + queue_height)
}

pub fn draw(tray: &Tray, rules: &Rules, zoom: Zoom, area: Rect, buffer: &mut Buffer) {
    let rows = [Constraint::Length(hold_height(rules, zoom)), Constraint::Fill(1)];
    let [hold, next] = area.layout(&Layout::vertical(rows));
    let held = tray.hold.map(|piece| drawing(piece, zoom));
    card(panel("Hold"), held.unwrap_or_default(), hold, buffer);
    let queue: Vec<_> = tray.queue.iter().map(|&piece| drawing(piece, zoom)).collect();
    card(panel("Next"), queue.join(&Line::default()), next, buffer);
}

/// A piece as it enters, at half or at normal size.
pub fn drawing(piece: Piece, zoom: Zoom) -> Vec<Line<'static>> {
    let shape = piece.shape(0);
    let has = |x, y| usize::from(shape.cells().contains(&(x, y)));
    let line = |square: &dyn Fn(u8) -> &'static str| {
        let squares: String = (0..shape.width).map(square).collect();
        Line::from(squares.fg(theme::piece(piece))).centered()
    };
    match zoom {
        Zoom::Half => vec![line(&|x| [" ", "▄", "▀", "█"][has(x, 0) + 2 * has(x, 1)])],
        _ => [1, 0].map(|y| line(&|x| ["  ", "██"][has(x, y)])).into(),
    }
}
