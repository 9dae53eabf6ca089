//! A person at play beside a model: on the same pieces, or in a match against it.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    Error, Result,
    game::{Fixture, Key, Match, Move},
    player::Model,
    replay::{Duel, Fate, Hand, Inspector, Scene, Snapshot},
};

/// A page that has slept does not get all that time at once.
const LONGEST_TICK: Duration = Duration::from_millis(250);

/// The model places one piece for each of the person's, whose side is the first.
pub(super) struct Bout {
    table: Table,
    hand: Hand,
    inspector: Inspector,
    /// What the model would do with the piece in hand, once that has been asked.
    hint: Option<Move>,
}

enum Table {
    SideBySide(Box<[Scene; 2]>),
    Match(Box<Duel>),
}

impl Table {
    fn scenes(&self) -> &[Scene; 2] {
        match self {
            Self::SideBySide(scenes) => scenes,
            Self::Match(duel) => &duel.scenes,
        }
    }

    fn fates(&self) -> [Option<Fate>; 2] {
        match self {
            Self::SideBySide(scenes) => scenes.each_ref().map(Scene::fate),
            Self::Match(duel) => duel.fates().map_or([None; 2], |fates| fates.map(Some)),
        }
    }
}

impl Bout {
    pub fn new(model: &Model, seed: u64, is_match: bool) -> Result<Self> {
        let table = if is_match {
            Match::suits(model.rules()).map_err(|problem| Error::Input(problem.into()))?;
            let sides = [(); 2].map(|()| (String::new(), model.clone()));
            let fixture = Fixture { seed, opener: 0, max_rounds: u64::MAX };
            Table::Match(Box::new(Duel::new(&sides, fixture)))
        } else {
            Table::SideBySide(Box::new([(); 2].map(|()| Scene::new(model.rules(), seed))))
        };
        let hand = Hand::new(&table.scenes()[0], 1);
        Ok(Self { table, hand, inspector: Inspector::new(model), hint: None })
    }

    /// Takes the `presses`, lets the piece fall for so long, and gives both boards.
    pub fn play(&mut self, presses: &[Key], milliseconds: u32, shows_hint: bool) -> Value {
        for &press in presses {
            self.act(|hand, scene| hand.steer(press, scene));
        }
        let elapsed = Duration::from_millis(milliseconds.into()).min(LONGEST_TICK);
        self.act(|hand, scene| hand.fall(elapsed, scene));

        let ([own, other], fates) = (self.table.scenes(), self.table.fates());
        let picture = if fates[0].is_some() {
            own.picture()
        } else {
            let choose = || self.inspector.choose(own.game());
            self.hand.picture(own, shows_hint.then(|| *self.hint.get_or_insert_with(choose)))
        };
        json!([
            Snapshot::new(own, &picture, fates[0]),
            Snapshot::new(other, &other.picture(), fates[1])
        ])
    }

    /// Plays a round, if `action` locks the piece.
    fn act(&mut self, action: impl FnOnce(&mut Hand, &Scene) -> Option<Move>) {
        if self.table.fates()[0].is_some() {
            return;
        }
        let Some(made) = action(&mut self.hand, &self.table.scenes()[0]) else { return };
        match &mut self.table {
            Table::Match(duel) => duel.play_with(Some(made)),
            Table::SideBySide(scenes) => {
                let [own, other] = &mut **scenes;
                own.play(made);
                if other.fate().is_none() {
                    other.play(self.inspector.choose(other.game()));
                }
            }
        }
        self.hand.take_piece(&self.table.scenes()[0]);
        self.hint = None;
    }
}
