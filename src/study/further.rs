//! A study's further tests, which every champion takes under other rules.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Result,
    bridge::as_guest,
    error::Invalid,
    experiment::{ChampionSettings, Experiment, Judging},
    game::Rules,
    player::Model,
    settings::{Document, Override, is_within, leaves, with_plain_numbers},
};

/// The keys of `[champion]` that bear on a test.
const OF_CHAMPION: [&str; 7] = [
    "test_games",
    "max_pieces",
    "opponent",
    "splitting",
    "danger",
    "precision",
    "splitting_pieces",
];

/// One of the tables in `[tests]`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FurtherTest {
    pub name: String,
    /// Values under their whole keys.
    pub(super) changes: Map<String, Value>,
}

/// What a test may change, beside the player.
#[derive(Serialize, Deserialize)]
struct Conditions {
    game: Rules,
    champion: ChampionSettings,
}

impl FurtherTest {
    pub(super) fn read(name: &str, table: &Value) -> Result<Self, Invalid> {
        let refuse = |problem: String| Err(Invalid::new(format!("tests.{name}"), problem));
        let Some(table) = table.as_object() else {
            return refuse("must be a table of changes, such as `game.height = 12`".into());
        };
        let mut changes = Map::new();
        for (key, value) in leaves(table, "", |_, _| true) {
            let key = Override::new(&key, Value::Null).key();
            let is_own =
                key.strip_prefix("champion.").is_some_and(|key| OF_CHAMPION.contains(&key));
            if !(is_own || key.starts_with("game.") || key.starts_with("player.")) {
                return refuse(format!(
                    "a test trains nothing, so it cannot change `{key}`; it takes the keys of `game` \
                     and `player`, and these of `champion`: {}",
                    OF_CHAMPION.join(", ")
                ));
            }
            changes.insert(key, with_plain_numbers(value));
        }
        Ok(Self { name: name.trim().into(), changes })
    }

    /// "game.height=12, game.pieces=bag".
    pub fn in_words(&self) -> String {
        let words =
            self.changes.iter().map(|(key, value)| format!("{key}={value}").replace('"', ""));
        words.collect::<Vec<_>>().join(", ")
    }

    /// A champion of the `arm` as it takes this test, and how it is judged there.
    pub(super) fn conditions(
        &self,
        arm: &Experiment,
        champion: &Model,
    ) -> Result<(Model, Judging)> {
        let overrides = self.changes.iter().map(|(key, value)| Override::new(key, value.clone()));
        let (of_player, others): (Vec<_>, Vec<_>) =
            overrides.partition(|change| is_within(&change.key(), "player"));
        let mut run = arm.clone();
        let origin = "its settings";
        let mut document =
            Document::of(&Conditions { game: run.game, champion: run.champion }, origin)?;
        document.apply(&others)?;
        let Conditions { game, champion: settings } = document.parse()?;
        let guest = Document::of(&as_guest(champion, game)?, origin)?;
        let model = Model::with_overrides(guest, &of_player)?;
        Invalid::unless_in("champion.test_games", settings.test_games, 1..=u64::MAX)?;
        (run.game, run.player, run.champion) = (model.game, model.player().clone(), settings);
        Ok((model, Judging::of(&run)?))
    }
}
