//! A reaction time: a piece is moved blind to the preview at first, and then from where that left it.

use super::{Descent, Plan};
use crate::game::{
    Controller, Key, Move, Position, Ruleset, Shifting, placement_set::PlacementSet,
};

impl Position {
    /// For each way to begin a move, which of its `moves` can still be made after the reaction time.
    pub fn openings(
        &self,
        rules: &Ruleset,
        controller: Controller,
        moves: &[Move],
    ) -> Vec<Vec<bool>> {
        let free = PlacementSet::free(&self.board, self.piece);
        let spawn = rules.movement.spawn(&self.board, self.piece);
        let start = Descent::new(Plan::idle(controller, spawn, self.level), &free);
        let (frames, gap) = (u16::from(controller.reaction_frames), start.plan.shift_gap());
        let mut openings = Vec::new();
        for still in start.turnings().filter(|still| still.plan.turns_end() <= frames) {
            let most = frames.div_ceil(gap).min(rules.width.into());
            let shifting = (1..=most).flat_map(|count| [(Key::Left, count), (Key::Right, count)]);
            for (shift, count) in [(Key::Left, 0)].into_iter().chain(shifting) {
                let plan =
                    Plan { shift, shifts_end: (count * gap).saturating_sub(gap - 1), ..still.plan };
                let landings = Descent { plan, ..still }.landings_after(frames);
                let mut open = vec![false; moves.len()];
                landings.for_each_resting(&free, |place| {
                    moves
                        .iter()
                        .zip(&mut open)
                        .for_each(|(&made, open)| *open |= made == Move::Lock(place));
                });
                openings.push(open);
            }
        }
        openings.retain(|open| open.contains(&true));
        openings.sort();
        openings.dedup();
        openings
    }
}

impl Descent<'_> {
    /// Wherever the piece can land if it follows its plan for so many frames, and then any other.
    fn landings_after(mut self, frames: u16) -> PlacementSet {
        let mut landings = self.free.none();
        while self.frame < frames && !self.locked {
            self.step(|_| ());
        }
        if self.locked {
            landings.insert(self.at);
            return landings;
        }
        // Auto-repeat can only go on, and only while its button has stayed down.
        let shifts = match self.plan.shifting {
            Shifting::Tapping(_) => &[Key::Left, Key::Right],
            Shifting::AutoRepeat if self.plan.released() >= frames => &[self.plan.shift][..],
            Shifting::AutoRepeat => &[],
        };
        self.next_shift = self.next_shift.max(frames);
        self.explore_shifting(shifts, |_, landing| landings.insert(landing));
        landings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Input, Movement, Piece, Rules};

    /// The leftmost columns at which an O can land, after each opening.
    fn columns(input: Input, level: u8, reaction_frames: u8) -> Vec<Vec<u8>> {
        let rules = Rules { input, level, reaction_frames, ..Rules::default().on_the_nes() };
        let (position, mut moves) = (
            Position::new(&rules.parts(), Board::empty(rules.width, rules.height), Piece::O),
            vec![],
        );
        position.list_moves(&rules.parts(), &mut moves);
        let open = |open: Vec<bool>| {
            moves
                .iter()
                .zip(open)
                .filter(|it| it.1)
                .filter_map(|it| Some(it.0.placement()?.x))
                .collect()
        };
        let Movement::Nes(controller) = rules.parts().movement else { unreachable!() };
        position.openings(&rules.parts(), controller, &moves).into_iter().map(open).collect()
    }

    #[test]
    fn a_late_change_reaches_only_as_far_as_the_frames_left_allow() {
        // At level 19 an O locks in frame 37. Taps come in frames 18, 24, 30 and 36.
        let openings = columns(Input::Tapping, 19, 18);
        assert!(openings.contains(&(0..=8).collect()) && openings.contains(&(0..=5).collect()));
        // From frame 30 there are two, so no opening keeps both walls within reach.
        let openings = columns(Input::Tapping, 19, 30);
        assert!(openings.contains(&(2..=6).collect()));
        assert!(openings.iter().all(|open| open.len() <= 5), "{openings:?}");
        assert!(columns(Input::Tapping, 19, 38).iter().all(|open| open.len() == 1));
    }

    #[test]
    fn auto_repeat_cannot_turn_back_or_start_late() {
        let mut openings = columns(Input::AutoRepeat, 18, 18);
        openings.retain(|open| open.len() > 1);
        assert_eq!(openings, [vec![7, 8], vec![0, 1]]);
    }
}
