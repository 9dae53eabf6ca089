//! The table `queue_patterns`: what is known of the pieces to come, once a move is made.

use super::counted::{CountedMove, Stretch};
use crate::game::Piece;

/// The most pieces that the table sees.
const SIGHT: u8 = 5;
/// An unseen piece that is expected later than this looks as if it came then.
const LATEST: u8 = 11;
/// Each place in sight, and then each at which an unseen piece may be expected.
const DISTANCES: i16 = (SIGHT + LATEST + 1) as i16;
/// The entries in each part: two pairs of pieces, of which any may be unknown; the distances of a T
/// and of an I; and what is left in the bag.
const PARTS: [i16; SLOTS] = [8 * 8, 8 * 8, DISTANCES, DISTANCES, 1 << 7];
pub(super) const SLOTS: usize = 5;
pub(super) const ENTRIES: usize = (PARTS[0] + PARTS[1] + PARTS[2] + PARTS[3] + PARTS[4]) as usize;

pub(super) fn queue_patterns(made: &CountedMove, first: i16, slots: &mut Stretch) {
    let mut position = *made.before;
    if made.clear.used_hold && position.hold.is_none() {
        position.take_next();
    }
    position.queue = position.queue.truncated(SIGHT);
    let queue = position.queue;
    let bag = made.rules.queue.randomizer.bag(position.last_memory());

    let code = |piece: Option<Piece>| piece.map_or(0, |piece| piece as u8 + 1);
    let at = |place| code(queue.iter().nth(place).map(|drawn| drawn.piece));
    let distance = |piece: Piece| {
        let left = bag.count_ones() as u8;
        // It is expected in the middle of this bag, or else of the next.
        let later = if bag >> piece as u8 & 1 == 1 { left / 2 } else { left + 3 };
        let seen = queue.iter().position(|drawn| drawn.piece == piece);
        seen.map_or(SIGHT + (queue.len() + later).min(LATEST), |place| place as u8)
    };
    let entries = [
        8 * code(made.hold()) + at(0),
        8 * at(1) + at(2),
        distance(Piece::T),
        distance(Piece::I),
        // With pieces in sight, the rest of the bag is too far off to matter.
        if queue.len() < 2 { bag } else { 0 },
    ];
    slots.push_parts(first, entries.map(i16::from), PARTS);
}
