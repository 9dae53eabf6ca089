//! What a board does not show: combos, the speed, and how soon the game will change or end.

use super::{
    counted::{CountedMove, Stretch},
    tables::{HEADROOMS, SPEEDS},
};
use crate::game::{Award, Movement, Scoring};

/// The NES levels at which pieces begin to fall at two frames a row, and at one.
const FASTER_LEVELS: [u8; SPEEDS - 1] = [19, 29];
/// A change that is further off than this, in lines or in pieces, looks like none. The end of the
/// game is seen from twice as far.
const SOON: u64 = 15;
/// The number of entries in each part of the table `context`.
const PARTS: [i16; 5] = [32, 16 * SPEEDS as i16, 16, HEADROOMS as i16, 2];
pub(super) const CONTEXT_ENTRIES: usize =
    (PARTS[0] + PARTS[1] + PARTS[2] + PARTS[3] + PARTS[4]) as usize;

/// The NES's gravity after a move.
struct Speed {
    /// How many of the [`FASTER_LEVELS`] have been reached.
    steps: i16,
    lines_to_next: Option<u64>,
}

impl CountedMove<'_> {
    /// What it would earn under any scoring.
    fn award(&self, scoring: Scoring) -> Award {
        scoring.award(self.before.streak, self.clear, self.before.level)
    }

    fn lines_after(&self) -> u64 {
        self.before.lines + u64::from(self.clear.lines)
    }

    fn speed(&self) -> Speed {
        let (Movement::Nes(_), Some(levels)) = (self.rules.movement, self.rules.levels) else {
            return Speed { steps: 0, lines_to_next: None };
        };
        let level = self.before.level.max(levels.first);
        let steps = FASTER_LEVELS.partition_point(|&faster| faster <= level);
        let lines_to = |&faster| levels.lines_at(faster).saturating_sub(self.lines_after());
        match FASTER_LEVELS.get(steps).map(lines_to) {
            Some(0) => Speed { steps: steps as i16 + 1, lines_to_next: None },
            lines_to_next => Speed { steps: steps as i16, lines_to_next },
        }
    }
}

pub(super) fn battle_points(made: &CountedMove) -> i16 {
    made.award(Scoring::BlockBattle).points as i16
}

pub(super) fn combo(made: &CountedMove) -> i16 {
    made.award(Scoring::BlockBattle).streak.combo.into()
}

pub(super) fn skips(made: &CountedMove) -> i16 {
    made.award(Scoring::BlockBattle).streak.skips.into()
}

pub(super) fn context(made: &CountedMove, first: i16, slots: &mut Stretch) {
    let (CountedMove { rules, before, .. }, speed) = (made, made.speed());
    let up_to = |limit: u64, count: Option<u64>| count.unwrap_or(limit).min(limit) as i16;
    let moves_before_solid_row = rules.garbage.moves_to_solid_row(before.pieces).map(|all| all - 1);
    let entries = [
        up_to(2 * SOON + 1, rules.end.lines_left(made.lines_after())),
        speed.steps * (SOON as i16 + 1) + up_to(SOON, speed.lines_to_next),
        up_to(SOON, moves_before_solid_row),
        rules.height.saturating_sub(before.board.height()).into(),
        (made.award(rules.points.scoring).streak.last_clear == 4).into(),
    ];
    slots.push_parts(first, entries, PARTS);
}

/// Moves the slots of `headroom_patterns`, which were measured for the lowest speed, to the move's.
pub(super) fn shift_to_speed(made: &CountedMove, slots: &mut Stretch) {
    let shift = made.speed().steps * HEADROOMS as i16;
    for plane in slots.planes.iter_mut().take_while(|_| shift > 0) {
        plane[slots.lanes.clone()].iter_mut().for_each(|slot| *slot += shift);
    }
}
