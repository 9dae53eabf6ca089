//! What a board does not show: the speed, and how soon the game will change or end.

use super::{Afterstates, List, battle::ready_rows, counters::FASTER_LEVELS};
use crate::lanes::{Bits, Int};

const SPEEDS: usize = FASTER_LEVELS.len() + 1;
/// From no free row above a column to those of the highest board.
const HEADROOMS: usize = 29;
pub(super) const HEADROOM_PATTERNS: usize = SPEEDS * HEADROOMS;
/// A change that is further off than this, in lines or in pieces, looks like none. The end of the
/// game is seen from twice as far.
const SOON: i16 = 15;
/// The number of entries in each part of the table `context`.
const PARTS: [i16; 5] = [32, 16 * SPEEDS as i16, 16, HEADROOMS as i16, 2];
pub(super) const CONTEXT_ENTRIES: usize =
    (PARTS[0] + PARTS[1] + PARTS[2] + PARTS[3] + PARTS[4]) as usize;

/// The speed after the move, and the lines until the next, up to [`SOON`].
#[inline(always)]
fn speed<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> (Int<B>, Int<B>) {
    let left = after.int(after.counters.lines_to_speed) - after.lines;
    let is_faster = left.below(1);
    (is_faster.ones() + after.counters.speed, is_faster.select(SOON, left.min(SOON)))
}

#[inline(always)]
pub(super) fn headroom_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let of_speed = speed(after).0 * HEADROOMS as i16;
    for x in 0..after.width() {
        let free = (after.int(after.board_height.into()) - after.heights()[x]).max(0);
        slots.push(free + of_speed + (first + (x * HEADROOM_PATTERNS) as i16));
    }
}

/// Of columns that are equally low, the leftmost counts.
#[inline(always)]
pub(super) fn well_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let mut lowest = after.int(i16::MAX);
    for (x, &height) in (0..).zip(after.heights()) {
        lowest = lowest.min(height * 16 + x);
    }
    slots.push(lowest.div_rem(16).1 * 5 + ready_rows(after) + first);
}

#[inline(always)]
pub(super) fn context<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    mut first: i16,
    slots: &mut List,
) {
    let (counters, (speed, lines_to_speed)) = (after.counters, speed(after));
    let entries = [
        (after.int(counters.lines_left) - after.lines).max(0).min(2 * SOON + 1),
        speed * (SOON + 1) + lines_to_speed,
        after.int(counters.pieces_to_solid.min(SOON)),
        after.int(counters.solid_rows),
        after.lines.above(0).select(after.lines.equals(4).ones(), i16::from(counters.had_tetris)),
    ];
    for (entry, count) in entries.into_iter().zip(PARTS) {
        slots.push(entry + first);
        first += count;
    }
}
