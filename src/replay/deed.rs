//! What a move achieves in a game of attack, in the words of players.

use std::fmt;

use crate::game::{Chain, Clear, MoveKind, Outcome, Position};

/// A clear or a spin, with the chains that it continues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Deed {
    clear: Clear,
    before: Chain,
    attack: u8,
}

impl Deed {
    /// That of a move from `before`, unless it neither clears nor spins.
    pub fn of(before: &Position, Outcome { clear, rows, .. }: Outcome) -> Option<Self> {
        let deed = Self { clear, before: before.streak.chain, attack: rows.attack };
        (clear.lines > 0 || clear.kind.is_spin()).then_some(deed)
    }
}

/// Such as "back-to-back T-spin double, combo 1, attack 5".
impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { clear, before, attack } = *self;
        let name = [
            before.is_continued_by(clear).then_some("back-to-back"),
            (clear.kind == MoveKind::MiniSpin).then_some("mini"),
            clear.kind.is_spin().then_some("T-spin"),
            [None, Some("single"), Some("double"), Some("triple"), Some("tetris")]
                [usize::from(clear.lines)],
        ];
        write!(f, "{}", name.into_iter().flatten().collect::<Vec<_>>().join(" "))?;
        if clear.lines > 0 && before.clears > 0 {
            write!(f, ", combo {}", before.clears)?;
        }
        if clear.is_perfect {
            write!(f, ", perfect clear")?;
        }
        if attack > 0 {
            write!(f, ", attack {attack}")?;
        }
        Ok(())
    }
}
