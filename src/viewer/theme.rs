//! The terminal's colours. They come from the 256 that nearly every terminal has, and leave text
//! and background to the user's own theme. The board reads without colour too.

use ratatui::{buffer::Buffer, style::Color};

use crate::game::Piece;

pub(super) const ACCENT: Color = Color::Indexed(43);
pub(super) const MUTED: Color = Color::Indexed(245);
pub(super) const FAINT: Color = Color::Indexed(240);
pub(super) const ALERT: Color = Color::Indexed(203);
pub(super) const HIGHLIGHT: Color = Color::Indexed(220);

pub(super) fn piece(piece: Piece) -> Color {
    Color::Indexed(match piece {
        Piece::I => 44,
        Piece::J => 69,
        Piece::L => 208,
        Piece::O => 220,
        Piece::S => 77,
        Piece::T => 135,
        Piece::Z => 203,
    })
}

/// Blue for positive and orange for negative, which colour-blind eyes tell apart too. `strength`
/// runs from 0 to 1.
pub(super) fn signed(value: f32, strength: f32) -> Color {
    if value == 0.0 {
        return MUTED;
    }
    let ramp = if value < 0.0 { [94, 130, 166, 208] } else { [24, 25, 32, 39] };
    Color::Indexed(ramp[((strength * 4.0) as usize).min(3)])
}

/// For `NO_COLOR`.
pub(super) fn remove_colour(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        // The lower half of this cell was painted by its background.
        if cell.symbol() == "▀" && cell.bg != Color::Reset {
            cell.set_symbol("█");
        }
        cell.set_fg(Color::Reset).set_bg(Color::Reset);
    }
}
