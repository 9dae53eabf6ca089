//! Matches against another program's bot, one at a time on the caller's thread.

use super::{JobControl, Matches, Standings, jobs::MatchRecord};
use crate::{
    Result,
    bridge::tbp::{Conduct, Opponent, Program, Stoppage},
    game::{Match, MatchResult, Position, Rules},
    player::{Model, Player},
};

impl Matches {
    /// What a model, which has the protocol's rules, meets a bot under. A bot may always hold.
    pub(crate) fn hosted_rules(model: &Model) -> Rules {
        Rules { hold: true, ..model.game }
    }

    /// Plays such a model against a bot. `warn` hears of each forfeit. With `hides_garbage` the model
    /// knows no more than the protocol tells the bot.
    pub(crate) fn host(
        &self,
        model: &Model,
        program: &Program,
        hides_garbage: bool,
        control: &JobControl,
        warn: impl Fn(&str),
    ) -> Result<(Standings, Conduct)> {
        self.check()?;
        let (rules, check) = (Self::hosted_rules(model), || control.check());
        let (mut player, mut bot) =
            (Player::new(model), Opponent::launch(program, rules.pieces, &check)?);
        let mut records = Vec::new();
        control.start_batch(self.count as usize);
        for number in 0..self.count {
            let mut contest = Match::new(&rules, self.fixture(&rules, number));
            let mut stoppage = None;
            while !contest.is_over() && stoppage.is_none() {
                let round = contest.play(|side, game| {
                    control.add_pieces(1);
                    if side == 1 {
                        return bot.choose(game);
                    }
                    let waiting = if hides_garbage { 0 } else { game.waiting_garbage() };
                    Ok(player.choose_in(&Position { waiting, ..*game.position() }))
                });
                stoppage = round.err();
            }
            let mut record = MatchRecord::of(&contest);
            if stoppage.is_some() {
                // The model may have topped out earlier in the same round.
                let has_died = contest.games()[0].has_died();
                record.verdict = Some(if has_died { MatchResult::Drawn } else { MatchResult::Won });
            }
            match stoppage {
                Some(Stoppage::Failed(error)) => return Err(error),
                Some(Stoppage::Forfeited(deed)) => {
                    warn(&format!("the bot forfeits match {}: it {deed}", number + 1));
                }
                Some(Stoppage::Resigned) | None => {}
            }
            bot.end_game();
            records.push(record);
            control.finish_job();
        }
        Ok((Standings::of(&records, &rules), bot.conduct.clone()))
    }
}
