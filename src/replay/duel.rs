//! A match between two models, in colour.

use super::{Fate, Scene};
use crate::{
    game::{Match, MatchResult},
    player::{Model, Player},
};

/// The match that is measured for the same seed.
pub(crate) struct Duel {
    contest: Match,
    players: [Player; 2],
    pub scenes: [Scene; 2],
}

impl Duel {
    /// Under the rules of the first model.
    pub fn new(entrants: &[(String, Model); 2], seed: u64) -> Self {
        let models = entrants.each_ref().map(|(_, model)| model);
        let contest = Match::new(models[0].rules(), seed);
        // A match has rules of its own: no number of lines ends it.
        let scenes = contest.games().each_ref().map(|game| Scene::new(game.rules(), seed));
        Self { contest, players: models.map(Player::new), scenes }
    }

    /// That of each side, once the match is over.
    pub fn fates(&self) -> Option<[Fate; 2]> {
        let lost = |side: usize| self.scenes[side].death().map(Fate::Lost);
        Some(match self.contest.result()? {
            MatchResult::Won => [Fate::Won, lost(1)?],
            MatchResult::Drawn => [Fate::Drew; 2],
            MatchResult::Lost => [lost(0)?, Fate::Won],
        })
    }

    /// Plays a round, unless the match is over.
    pub fn play(&mut self) {
        if self.contest.result().is_some() {
            return;
        }
        let moves =
            [0, 1].map(|side| self.players[side].choose_unchecked(&self.contest.games()[side]));
        for ((scene, made), rows) in self.scenes.iter_mut().zip(moves).zip(self.contest.play(moves))
        {
            scene.play(made);
            rows.into_iter().for_each(|holes| scene.receive(holes));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Rules, replay::Cell};

    #[test]
    fn the_scenes_show_the_boards_of_the_match() {
        let models = ["block-battle", "dt-20"].map(|name| Model::builtin(name).unwrap());
        let models =
            models.map(|model| (String::new(), model.with_rules(Rules::block_battle()).unwrap()));
        let (mut duel, mut garbage) = (Duel::new(&models, 1), 0);
        while duel.fates().is_none() {
            for (scene, game) in duel.scenes.iter().zip(duel.contest.games()) {
                let (picture, board) = (scene.picture(), game.board());
                for (x, y) in (0..10).flat_map(|x| (0..board.height()).map(move |y| (x, y))) {
                    let cell = picture.cell(x, y + 20 - board.height());
                    assert_eq!(cell != Cell::Empty, board.is_filled(x, y));
                    garbage += usize::from(cell == Cell::Garbage);
                }
                assert_eq!(scene.game().score(), game.score());
            }
            duel.play();
        }
        assert!(garbage > 100);
    }
}
