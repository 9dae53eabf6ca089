//! The NES, frame by frame: where a piece can land before gravity locks it.
//!
//! Each frame shifts, then turns, then falls. A player turns at once, shifts one way for a while,
//! and may finish with one more press just before the lock.

mod reaction;

use super::{
    Board, Controller, Key, Movement, Piece, Placement, Position, Ruleset, Shifting,
    placement_set::PlacementSet,
};

/// Frames from one auto-repeated shift to the next.
const REPEAT: u16 = 6;
/// A button must be up for a frame before it can be pressed again.
const TURN_GAP: u16 = 2;

/// The buttons that are down in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Buttons {
    pub shift: Option<Key>,
    pub turn: Option<Key>,
}

/// When to press what, for one piece. Frames count from the first in which the player has control.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plan {
    shifting: Shifting,
    spawn: Placement,
    frames_per_row: u16,
    /// The frame of the first turn.
    first: u16,
    turn: Key,
    turn_count: u16,
    shift: Key,
    /// Shifts are tried in the frames before this one.
    shifts_end: u16,
    finish: Option<(u16, Key)>,
}

/// A piece that follows a plan.
#[derive(Clone, Copy)]
struct Descent<'a> {
    plan: Plan,
    free: &'a PlacementSet,
    at: Placement,
    /// The frame that comes next.
    frame: u16,
    next_shift: u16,
    next_fall: u16,
    locked: bool,
}

fn frames_per_row(level: u8) -> u16 {
    match level {
        0..=8 => 48 - 5 * u16::from(level),
        9 => 6,
        10..=12 => 5,
        13..=15 => 4,
        16..=18 => 3,
        19..=28 => 2,
        _ => 1,
    }
}

/// The turns that the NES has from a rotation. I, S and Z have only two rotations there.
fn turn_keys(piece: Piece, turns: u8) -> &'static [Key] {
    match (piece.distinct_rotations(), turns) {
        (1, _) => &[],
        (2, 2) => &[Key::TurnLeft],
        (2, _) => &[Key::TurnRight],
        _ => &[Key::TurnLeft, Key::TurnRight],
    }
}

impl Plan {
    fn idle(controller: Controller, spawn: Placement, level: u8) -> Self {
        Self {
            shifting: controller.shifting,
            spawn,
            frames_per_row: frames_per_row(level),
            first: 0,
            turn: Key::TurnLeft,
            turn_count: 0,
            shift: Key::Left,
            shifts_end: 0,
            finish: None,
        }
    }

    /// Wherever some plan lands. The piece must be able to enter.
    pub(super) fn landings(
        controller: Controller,
        spawn: Placement,
        level: u8,
        free: &PlacementSet,
    ) -> PlacementSet {
        let mut landings = free.none();
        Descent::new(Plan::idle(controller, spawn, level), free)
            .explore(|_, landing| landings.insert(landing));
        landings
    }

    /// A plan that fills the cells of `placement`, without a finishing press if there is one.
    pub fn to(placement: Placement, rules: &Ruleset, position: &Position) -> Option<Self> {
        let Movement::Nes(controller) = rules.movement else { return None };
        if position.is_blocked(rules) {
            return None;
        }
        let (free, mut plans) = (PlacementSet::free(&position.board, position.piece), Vec::new());
        let spawn = rules.movement.spawn(&position.board, position.piece);
        Descent::new(Plan::idle(controller, spawn, position.level), &free).explore(
            |plan, landing| {
                if landing.cells() == placement.cells() {
                    plans.push(plan);
                }
            },
        );
        plans.into_iter().min_by_key(|plan| plan.finish.is_some())
    }

    /// The buttons in a frame. With auto-repeat, the shift must be held from before the first.
    pub fn buttons(&self, frame: u16) -> Buttons {
        let shifting = match self.shifting {
            Shifting::AutoRepeat => frame < self.released(),
            Shifting::Tapping(_) => {
                frame < self.shifts_end && frame.is_multiple_of(self.shift_gap())
            }
        };
        let mut buttons =
            Buttons { shift: shifting.then_some(self.shift), turn: self.turn_at(frame) };
        match self.finish {
            Some((at, key)) if at == frame && key.turns() == 0 => buttons.shift = Some(key),
            Some((at, key)) if at == frame => buttons.turn = Some(key),
            _ => {}
        }
        buttons
    }

    /// The presses that take effect, with a `Down` for each row of fall.
    pub(super) fn keys(self, board: &Board) -> Vec<Key> {
        let free = PlacementSet::free(board, self.spawn.piece);
        let (mut descent, mut keys) = (Descent::new(self, &free), Vec::new());
        while !descent.locked {
            descent.step(|key| keys.push(key));
        }
        while keys.pop_if(|key| *key == Key::Down).is_some() {}
        keys.push(Key::Drop);
        keys
    }

    fn shift_gap(&self) -> u16 {
        match self.shifting {
            Shifting::AutoRepeat => REPEAT,
            Shifting::Tapping(frames) => frames.into(),
        }
    }

    fn turn_at(&self, frame: u16) -> Option<Key> {
        (frame < self.turns_end() && (frame - self.first).is_multiple_of(TURN_GAP))
            .then_some(self.turn)
    }

    fn turns_end(&self) -> u16 {
        self.first + self.turn_count * TURN_GAP
    }

    /// The frame in which the next shift would come. Holding until just then leaves the auto-repeat
    /// counter full, so that every piece can shift in its first frame.
    fn released(&self) -> u16 {
        if self.shifts_end == 0 { 0 } else { self.shifts_end - 1 + self.shift_gap() }
    }
}

impl<'a> Descent<'a> {
    fn new(plan: Plan, free: &'a PlacementSet) -> Self {
        let next_fall = plan.frames_per_row - 1;
        Self { plan, free, at: plan.spawn, frame: 0, next_shift: 0, next_fall, locked: false }
    }

    /// The same piece with each way to turn it from now on.
    fn turnings(self) -> impl Iterator<Item = Self> {
        let back =
            turn_keys(self.at.piece, self.at.turns).first().copied().unwrap_or(Key::TurnLeft);
        let turnings = [(back, 0), (back, 1), (Key::TurnRight, 1), (Key::TurnRight, 2)];
        let with = move |(turn, turn_count)| Self {
            plan: Plan { first: self.frame, turn, turn_count, ..self.plan },
            ..self
        };
        turnings.into_iter().take(self.at.piece.distinct_rotations().into()).map(with)
    }

    /// Visits every plan that goes on from here, with its landing.
    fn explore(self, visit: impl FnMut(Plan, Placement)) {
        self.explore_shifting(&[Key::Left, Key::Right], visit);
    }

    fn explore_shifting(self, shifts: &[Key], mut visit: impl FnMut(Plan, Placement)) {
        for still in self.turnings() {
            still.land(&mut visit);
            for &shift in shifts {
                let plan = Plan { shift, shifts_end: u16::MAX, ..still.plan };
                let mut descent = Self { plan, ..still };
                while !descent.locked && !descent.is_at_wall() {
                    if !descent.is_turning() {
                        // Nothing happens in the frames between.
                        descent.frame = descent.next_shift.min(descent.next_fall);
                    }
                    let mut shifted = false;
                    descent.step(|key| shifted |= key == shift);
                    if shifted {
                        let plan = Plan { shifts_end: descent.frame, ..descent.plan };
                        Self { plan, ..descent }.land(&mut visit);
                    }
                }
            }
        }
    }

    fn moved(&self, from: Placement, key: Key) -> Option<Placement> {
        from.nudged(key).filter(|&moved| self.free.contains(moved))
    }

    fn press(&mut self, key: Key, on_move: &mut impl FnMut(Key)) -> bool {
        let Some(moved) = self.moved(self.at, key) else { return false };
        self.at = moved;
        on_move(key);
        true
    }

    fn is_turning(&self) -> bool {
        self.frame + 1 < self.plan.turns_end()
    }

    fn is_at_wall(&self) -> bool {
        let last = self.free.width - self.at.shape().width;
        !self.is_turning() && self.at.x == if self.plan.shift == Key::Left { 0 } else { last }
    }

    /// Plays one frame, and tells `on_move` of each press or fall that moves the piece.
    #[inline(always)]
    fn step(&mut self, mut on_move: impl FnMut(Key)) {
        let (plan, frame) = (self.plan, self.frame);
        if frame == self.next_shift && frame < plan.shifts_end {
            let retry =
                !self.press(plan.shift, &mut on_move) && plan.shifting == Shifting::AutoRepeat;
            self.next_shift += if retry { 1 } else { plan.shift_gap() };
        }
        let finish = plan.finish.and_then(|(at, key)| (at == frame).then_some(key));
        if let Some(key) = plan.turn_at(frame).or(finish) {
            self.press(key, &mut on_move);
        }
        if frame == self.next_fall {
            self.locked = !self.press(Key::Down, &mut on_move);
            self.next_fall += plan.frames_per_row;
        }
        self.frame += 1;
    }

    /// Lets the piece fall with no more shifts, and visits its landing and each finishing press.
    fn land(mut self, visit: &mut impl FnMut(Plan, Placement)) {
        while self.is_turning() && !self.locked {
            self.step(|_| ());
        }
        let (plan, rest) = (self.plan, self.free.fallen(self.at));
        let tapping = plan.shifting != Shifting::AutoRepeat;
        let lock_frame = match self.locked {
            true => self.frame - 1,
            false => self.next_fall + u16::from(self.at.y - rest.y) * plan.frames_per_row,
        };
        if !tapping && lock_frame + 1 < plan.released() {
            return;
        }
        visit(plan, rest);
        if self.locked || lock_frame < plan.turns_end() {
            return;
        }
        // A new press would empty the auto-repeat counter, so only a tapper can finish with a shift.
        let shifts: &[_] =
            if tapping && lock_frame >= plan.released() { &[Key::Left, Key::Right] } else { &[] };
        for &key in turn_keys(rest.piece, rest.turns).iter().chain(shifts) {
            if let Some(moved) = self.moved(rest, key) {
                visit(Plan { finish: Some((lock_frame, key)), ..plan }, self.free.fallen(moved));
            }
        }
    }
}
