//! Why the model moves as it does: its best moves, and what goes on inside it.

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::Line,
};

use super::{card, network::network, panel, weights};
use crate::{
    game::Key,
    player::Setback,
    replay::{Choice, Decision},
    viewer::{figures::brief, theme},
};

/// The side panels, and which of their pages shows.
#[derive(Default)]
pub struct SidePanels {
    pub shows_weights: bool,
    scroll: weights::Scroll,
}

impl SidePanels {
    pub fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char('w') => self.shows_weights ^= true,
            KeyCode::Up => self.scroll.by(-1),
            KeyCode::Down => self.scroll.by(1),
            _ => {}
        }
    }

    pub fn draw(&self, decision: &Decision, area: Rect, buffer: &mut Buffer) {
        let listed = (area.height / 6).clamp(2, 6);
        let rows = [Constraint::Fill(1), Constraint::Length(listed + 3)];
        let [inside, below] = area.layout(&Layout::vertical(rows));
        self.draw_scorer(decision, inside, buffer);
        card(panel("Best moves"), moves(decision, below.width.saturating_sub(4)), below, buffer);
    }

    pub fn draw_scorer(&self, decision: &Decision, area: Rect, buffer: &mut Buffer) {
        let wiring = &decision.wiring;
        if self.shows_weights {
            weights::table(wiring, &self.scroll, area, buffer);
        } else if wiring.is_linear() {
            weights::contributions(wiring, decision, &self.scroll, area, buffer);
        } else {
            network(wiring, decision, area, buffer);
        }
    }
}

fn moves(decision: &Decision, width: u16) -> Vec<Line<'static>> {
    let roomy = width >= 48;
    let keys_width = usize::from(width).saturating_sub(if roomy { 33 } else { 16 });
    let details = |columns: &str, score: &str| {
        if roomy { format!("{columns:>7}{score:>8}  ") } else { String::new() }
    };
    let more = details("columns", "score");
    let heading = format!("  {:keys_width$}{more}{:>6}{:>8}", "keys", "value", "behind");
    let row = |(rank, candidate): (usize, &Choice)| {
        let keys = symbols(&candidate.keys);
        let behind = match candidate.setback {
            Some(setback @ (Setback::Fatal | Setback::Risky)) => setback.word().fg(theme::ALERT),
            // Its value is of another depth, or had no say, and cannot be set against the best one.
            Some(Setback::Excluded | Setback::NotSearched | Setback::Pruned) => {
                "pruned".fg(theme::MUTED)
            }
            None if rank == 0 => "".into(),
            None => brief(decision.choice().value - candidate.value).fg(theme::MUTED),
        };
        let mark = if rank == 0 { '▸' } else { ' ' };
        let columns = match candidate.made.placement().map(|at| (at.x, at.shape().width)) {
            None => String::new(),
            Some((left, 1)) => format!("{}", left + 1),
            Some((left, span)) => format!("{}-{}", left + 1, left + span),
        };
        let more = details(&columns, &brief(candidate.score));
        let text =
            format!("{mark} {keys:keys_width$.keys_width$}{more}{:>6}", brief(candidate.value));
        let text = if rank == 0 { text.bold().fg(theme::ACCENT) } else { text.into() };
        Line::from(vec![text, behind.clone().content(format!("{:>8}", behind.content))])
    };
    let rows = decision.moves.iter().enumerate().map(row);
    std::iter::once(heading.fg(theme::MUTED).into()).chain(rows).collect()
}

/// A run of soft drops shows as one, since a tuck may take twenty.
fn symbols(keys: &[Key]) -> String {
    let runs = keys.chunk_by(|&a, &b| a == Key::Down && b == Key::Down);
    if keys.is_empty() { "skip".into() } else { runs.map(|run| symbol(run[0])).collect() }
}

fn symbol(key: Key) -> &'static str {
    match key {
        Key::Left => "←",
        Key::Right => "→",
        Key::TurnLeft => "↺ ",
        Key::TurnRight => "↻ ",
        Key::Down => "↓",
        Key::Drop => "⇓",
        Key::Hold => "H",
    }
}
