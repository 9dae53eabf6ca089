//! The one loop that plays games, many abreast so that their placements share vectors.

use super::Monitor;
use crate::{Result, game::Game, player::Player};

/// Splitting counts the pieces of trials still under way, so stored runs depend on this number.
pub(super) const ABREAST: usize = 24;

/// Which games to play, and how far.
pub(super) trait Course {
    /// What is kept beside each game while it is played.
    type Note;

    /// Another game, if one is wanted.
    fn start(&mut self) -> Option<(Game, Self::Note)>;

    /// Sees a game after each move, and says whether it goes on. One that is over must be ended or
    /// replaced.
    fn goes_on(&mut self, game: &mut Game, note: &mut Self::Note) -> bool;
}

/// Plays until the course wants no more, and returns the number of pieces played.
pub(super) fn play<C: Course>(
    player: &mut Player,
    course: &mut C,
    monitor: &Monitor,
) -> Result<u64> {
    let (mut games, mut notes) = (Vec::with_capacity(ABREAST), Vec::with_capacity(ABREAST));
    // A move with lookahead by a large network takes long enough to ask after each one.
    let (step, report_every) = if player.looks_ahead() { (1, 1 << 6) } else { (ABREAST, 1 << 10) };
    let (mut pieces, mut reported) = (0, 0);
    loop {
        while games.len() < ABREAST
            && let Some((game, note)) = course.start()
        {
            games.push(game);
            notes.push(note);
        }
        if games.is_empty() || pieces - reported >= report_every {
            monitor.add_pieces(pieces - reported);
            reported = pieces;
        }
        if games.is_empty() {
            return Ok(pieces);
        }

        for games in games.chunks_mut(step) {
            monitor.check()?;
            player.advance(games);
        }
        pieces += games.len() as u64;
        for index in (0..games.len()).rev() {
            if !course.goes_on(&mut games[index], &mut notes[index]) {
                games.swap_remove(index);
                notes.swap_remove(index);
            }
        }
    }
}
