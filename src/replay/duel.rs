//! A match between two models, in colour.

use std::convert::Infallible;

use super::{Fate, Scene};
use crate::{
    game::{Fixture, Incident, Match, MatchResult, Move},
    player::{Model, Player},
};

/// The match that is measured for the same fixture.
pub(crate) struct Duel {
    contest: Match,
    players: [Player; 2],
    pub scenes: [Scene; 2],
}

impl Duel {
    /// Under the rules of the first model.
    pub fn new(entrants: &[(String, Model); 2], fixture: impl Into<Fixture>) -> Self {
        let fixture = fixture.into();
        let models = entrants.each_ref().map(|(_, model)| model);
        let contest = Match::new(models[0].rules(), fixture);
        // A match has rules of its own: no number of lines ends it.
        let scenes = contest.games().each_ref().map(|game| Scene::new(game.rules(), fixture.seed));
        Self { contest, players: models.map(Player::new), scenes }
    }

    /// That of each side, once the match is over.
    pub fn fates(&self) -> Option<[Fate; 2]> {
        let lost = |side: usize| self.scenes[side].death().map(Fate::Lost);
        Some(match self.contest.is_over().then(|| self.contest.result())? {
            Some(MatchResult::Won) => [Fate::Won, lost(1)?],
            Some(MatchResult::Drawn) => [Fate::Drew; 2],
            Some(MatchResult::Lost) => [lost(0)?, Fate::Won],
            None => [Fate::Capped; 2],
        })
    }

    /// Plays a round, unless the match is over.
    pub fn play(&mut self) {
        self.play_with(None);
    }

    /// The same, where a `person` may make the first side's move. That side must then be the opener.
    pub fn play_with(&mut self, person: Option<Move>) {
        if self.contest.is_over() {
            return;
        }
        let Ok(incidents) = self.contest.play(|side, game| {
            let choose = || self.players[side].choose_unchecked(game);
            Ok::<_, Infallible>(person.filter(|_| side == 0).unwrap_or_else(choose))
        });
        for (scene, incidents) in self.scenes.iter_mut().zip(incidents) {
            for incident in incidents {
                match incident {
                    Incident::Moved(made) => scene.play(made),
                    Incident::Attacked(rows) => scene.receive_attack(rows),
                    Incident::Raised(holes) => scene.receive(holes),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Rules, replay::Cell};

    #[test]
    fn the_scenes_show_the_boards_of_the_match() {
        let mut spiteful = Rules::modern();
        spiteful.attack.lines = [1, 3, 5, 8];
        for rules in [Rules::block_battle(), spiteful] {
            let models = ["block-battle", "dt-20"].map(|name| Model::builtin(name).unwrap());
            let models = models.map(|model| (String::new(), model.with_rules(rules).unwrap()));
            let fixture = Fixture { seed: 1, opener: 1, max_rounds: 300 };
            let (mut duel, mut garbage) = (Duel::new(&models, fixture), 0);
            while duel.fates().is_none() {
                for (scene, game) in duel.scenes.iter().zip(duel.contest.games()) {
                    let (picture, board) = (scene.picture(), game.board());
                    for (x, y) in (0..10).flat_map(|x| (0..board.height()).map(move |y| (x, y))) {
                        let cell = picture.cell(x, y + 20 - board.height());
                        assert_eq!(cell != Cell::Empty, board.is_filled(x, y));
                        garbage += usize::from(cell == Cell::Garbage);
                    }
                    assert_eq!(scene.game().position(), game.position());
                }
                duel.play();
            }
            assert!(garbage > 100);
        }
    }
}
