//! The rules in words, to stand beside a figure.

use std::fmt;

use super::{
    AttackTable, Controller, Garbage, GarbageHabits, Movement, QueueRule, Randomizer, Rules,
    Ruleset, Shifting, TopOut,
};

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Every part is named, so that a new one cannot be forgotten here.
        let parts @ Ruleset {
            width,
            height,
            movement,
            queue,
            points,
            levels,
            end,
            garbage,
            exchange,
        } = self.parts();
        let QueueRule { randomizer, previews, has_hold } = queue;
        let pieces = match randomizer {
            Randomizer::Uniform => "uniform pieces",
            Randomizer::Bag => "7-bag",
            Randomizer::Sz => "S and Z only",
            Randomizer::Nes => "NES pieces",
        };
        write!(f, "{width}x{height}, {pieces}, {movement}")?;
        if let Some(levels) = levels {
            write!(f, " from level {}", levels.first)?;
        }
        if has_hold {
            write!(f, ", hold")?;
        }
        if previews > 1 {
            write!(f, ", {previews} previews")?;
        }
        if let Some(exchange) = exchange {
            if exchange.rows_per_piece() > 0.0 {
                write!(f, ", {} rows of garbage a piece", exchange.rows_per_piece())?;
            }
            if exchange.attack != AttackTable::default() {
                write!(f, ", an attack table of its own")?;
            }
            if exchange.habits != GarbageHabits::default() {
                write!(f, ", garbage habits of its own")?;
            }
        }
        if let Some(lines) = end.max_lines {
            write!(f, ", ending at {lines} lines")?;
        }
        if let Some(limit) = points.limit {
            write!(f, ", a score of at most {limit}")?;
        }
        match garbage {
            Garbage::None => {}
            Garbage::SolidRows { every } => write!(f, ", a solid row every {every} pieces")?,
        }
        let top_out = match (end.top_out.clears_first(), parts.needs_spawn()) {
            _ if end.top_out == TopOut::LockOut => "block-out or lock-out",
            (false, false) => "overflow",
            (true, false) => "overflow after clears",
            (false, true) => "blocked spawn",
            (true, true) => "blocked spawn or overflow after clears",
        };
        write!(f, ", top-out by {top_out}")
    }
}

impl fmt::Display for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Controller { shifting, reaction_frames } = match *self {
            Self::Drop => return write!(f, "straight drops"),
            Self::Keys => return write!(f, "tucks and spins"),
            Self::Srs => return write!(f, "SRS"),
            Self::Nes(controller) => controller,
        };
        match shifting {
            Shifting::AutoRepeat => write!(f, "auto-repeat")?,
            Shifting::Tapping(frames) => {
                let rate = 60.0 / f64::from(frames);
                write!(f, "tapping at {} Hz", (rate * 10.0).round() / 10.0)?;
            }
        }
        match reaction_frames {
            0 => Ok(()),
            frames => write!(f, " and a reaction time of {frames} frames"),
        }
    }
}
