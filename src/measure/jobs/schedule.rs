//! The one loop that plays games, many side by side so that their placements share vectors.

use super::JobControl;
use crate::{Result, game::Game, player::Player};

/// Which games to play, and how far.
pub(crate) trait GameSchedule {
    /// What is kept beside each game while it is played.
    type Note;
    /// The most games that are played side by side.
    const AT_ONCE: usize;

    /// The same, for a schedule that knows it only as it runs.
    fn at_once(&self) -> usize {
        Self::AT_ONCE
    }

    /// Another game, if one is wanted.
    fn start(&mut self) -> Option<(Game, Self::Note)>;

    /// The member that plays a game, if it is not the player's selected one. Either all games have
    /// one or none has.
    fn member(&self, _: &Self::Note) -> Option<usize> {
        None
    }

    /// Sees a game after each move, and says whether it goes on. One that is over must be ended or
    /// replaced.
    fn goes_on(&mut self, game: &mut Game, note: &mut Self::Note) -> bool;
}

/// Plays until the schedule wants no more, and returns the number of pieces played.
pub(crate) fn play<C: GameSchedule>(
    player: &mut Player,
    schedule: &mut C,
    control: &JobControl,
) -> Result<u64> {
    let (at_once, in_step) = (schedule.at_once(), player.looks_ahead_in_step());
    let (mut games, mut notes) = (Vec::with_capacity(C::AT_ONCE), Vec::with_capacity(C::AT_ONCE));
    // A move with lookahead by a large network takes long enough to ask after each one.
    let (step, report_every) =
        if player.looks_further() && !in_step { (1, 1 << 6) } else { (at_once, 1 << 10) };
    let (mut pieces, mut reported, mut members) = (0, 0, Vec::new());
    loop {
        player.check_scorer()?;
        while games.len() < at_once
            && let Some((game, note)) = schedule.start()
        {
            games.push(game);
            notes.push(note);
        }
        if games.is_empty() || pieces - reported >= report_every {
            control.add_pieces(pieces - reported);
            reported = pieces;
        }
        if games.is_empty() {
            return Ok(pieces);
        }

        members.clear();
        members.extend(notes.iter().map_while(|note| schedule.member(note)));
        for games in games.chunks_mut(step) {
            control.check()?;
            if in_step {
                player.look_ahead_in_step(games, &members);
            } else if members.is_empty() {
                player.advance(games);
            } else {
                player.advance_each(games, &members);
            }
        }
        pieces += games.len() as u64;
        for index in (0..games.len()).rev() {
            if !schedule.goes_on(&mut games[index], &mut notes[index]) {
                games.swap_remove(index);
                notes.swap_remove(index);
            }
        }
    }
}
