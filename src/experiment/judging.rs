//! How the champion is chosen and tested: `[champion]`, resolved to the settings that act.

use super::{Experiment, Metric, UseSplitting, setup::Rival};
use crate::{
    error::Invalid,
    game::Match,
    measure::{Danger, Quantity, Splitting},
    player::Output,
};

/// Two that are equal judge players alike.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Judging {
    pub seed: u64,
    pub merit: Merit,
    /// See [`Metric::is_survival`].
    pub is_for_survival: bool,
    /// On every game and match.
    pub cap: u64,
    validate_every: u64,
    pub validation: Trial,
    /// How many of the best players are kept.
    pub finalists: usize,
    pub playoff: Option<Trial>,
    /// Unless validation has an estimate too, the test has one only if too few of its games die.
    pub test: Trial,
}

/// A [`Metric`] with all that it needs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Merit {
    /// One that the totals of any games give.
    Total(Quantity),
    Formula(Quantity),
    Wins {
        opponent: Rival,
    },
}

/// Games on fixed seeds, and perhaps an estimate of the lines per game beside them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Trial {
    pub games: u64,
    pub splitting: Option<Splitting>,
}

impl Judging {
    pub fn of(run: &Experiment) -> Result<Self, Invalid> {
        Self::of_table(run).map_err(Invalid::inside("champion"))
    }

    fn of_table(run: &Experiment) -> Result<Self, Invalid> {
        let Experiment { champion: settings, game, .. } = run;
        let merit = match (&settings.metric, settings.metric.quantity()) {
            (Metric::Formula(_), Some(quantity)) => Merit::Formula(quantity),
            (_, Some(quantity)) => Merit::Total(quantity),
            (_, None) => {
                Match::suits(game).map_err(|problem| Invalid::new("metric", problem))?;
                Merit::Wins { opponent: Rival(settings.opponent(game)?) }
            }
        };
        let splits = settings.splitting != UseSplitting::Never;
        if splits {
            Splitting::suits(game).map_err(|problem| Invalid::new("splitting", problem))?;
        }
        settings.check(game)?;
        if settings.danger == Danger::Value && run.player.output != Output::LogRisk {
            let problem = "only a network that learns to survive has a value to climb";
            return Err(Invalid::new("danger", problem));
        }

        let always = settings.splitting == UseSplitting::Always;
        let trial = |games, splits: bool, precision| Trial {
            games,
            splitting: splits.then(|| settings.splitting_to(precision)),
        };
        let has_playoff = settings.finalists > 1 && settings.playoff_games > 0;
        Ok(Self {
            seed: run.seed,
            merit,
            is_for_survival: settings.metric.is_survival(),
            cap: settings.max_pieces,
            validate_every: settings.validate_every,
            validation: trial(settings.validation_games, always, settings.validation_precision),
            finalists: settings.finalists,
            playoff: has_playoff.then(|| trial(settings.playoff_games, always, settings.precision)),
            test: trial(settings.test_games, splits && settings.test_games > 0, settings.precision),
        })
    }

    /// Whether a generation's leader is validated as it ends. This must not depend on how long the
    /// run is, or an extended run would differ from a straight one.
    pub fn validates(&self, generation: u64) -> bool {
        generation == 1 || generation.is_multiple_of(self.validate_every)
    }
}

impl Merit {
    /// What it measures of a player's own games.
    pub fn quantity(&self) -> Option<&Quantity> {
        match self {
            Self::Total(quantity) | Self::Formula(quantity) => Some(quantity),
            Self::Wins { .. } => None,
        }
    }
}
