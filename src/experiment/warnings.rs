//! What is valid in an experiment, but unlikely to be what its author meant.

use super::{
    Experiment, ObjectiveKind, StageSettings, idle, implied::learning_length, origin::Origin,
};
use crate::{
    game::Rules,
    player::Model,
    settings::{Override, is_within},
};

impl Experiment {
    /// What is unlikely to be meant: keys that are set but cannot affect the run, stages that it
    /// never reaches, an empty file, and a start whose weights overflow the score. A run gives these
    /// as [`Event::Warning`](crate::Event).
    ///
    /// ```
    /// let mut experiment = evomino::Experiment::preset("linear")?;
    /// assert!(experiment.warnings().is_empty());
    /// experiment.set(&["player.activation=tanh"])?;
    /// assert!(experiment.warnings()[0].contains("`player.activation` has no effect"));
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn warnings(&self) -> Vec<String> {
        let empty = self.origin.empty_file.as_ref();
        let empty = empty.map(|file| format!("{file} has no settings, so the defaults apply"));
        let unreached = self.unreached_stages();
        let start =
            self.training.start_weights.clone().and_then(|weights| self.model(weights).ok());
        let overflow = start.and_then(|model| model.overflow_warning());
        let overflow = overflow.map(|warning| format!("`training.start`: {warning}"));
        let others = overflow
            .into_iter()
            .chain(self.player.unused_formulas().map(|name| Self::unused_formula(&name)))
            .chain(self.foreign_teacher())
            .chain(self.past_schedule())
            .chain(self.raised_cap());
        empty
            .into_iter()
            .chain(unreached)
            .chain(idle::warning(self, |_| true))
            .chain(others)
            .collect()
    }

    pub(crate) fn unused_formula(name: &str) -> String {
        format!("the formula `{name}` has no effect, since `player.features` does not name it")
    }

    fn raised_cap(&self) -> Option<String> {
        let is_raised = |stage: &StageSettings| {
            stage.fitness.max_pieces < stage.fitness.least_cap(&stage.rules)
        };
        self.contests().find(is_raised).map(|stage| {
            format!(
                "games start on an empty board, so a cap of {} would hide deaths; lines per death \
                 are measured under one of {}",
                stage.fitness.max_pieces,
                stage.fitness.least_cap(&stage.rules)
            )
        })
    }

    fn past_schedule(&self) -> Option<String> {
        let schedule = self.learning.as_ref()?.schedule;
        (schedule < learning_length(self)).then(|| {
            format!(
                "`learning.schedule` ends at generation {schedule}, and later ones learn at a \
                 hundredth of the rate; to learn more, name this run as the `training.start` of a new one"
            )
        })
    }

    fn foreign_teacher(&self) -> Option<String> {
        let own = self.teacher.as_ref()?.own_rules()?;
        let dangers = |rules: &Rules| {
            (rules.width, rules.height, rules.pieces, rules.placements, rules.top_out)
        };
        let mut taught =
            self.contests().filter(|stage| stage.fitness.objective == ObjectiveKind::Regret);
        taught.any(|stage| dangers(&stage.rules) != dangers(&own)).then(|| {
            format!("the teacher learned under other rules ({own}), so it may misjudge what is dangerous here")
        })
    }

    fn unreached_stages(&self) -> Option<String> {
        let (limit, staged) = self.cut_short()?;
        let (last, count) = (self.stage_of(limit), self.stages.len());
        let missed = match count - last {
            0 => "the main settings".into(),
            1 => format!("stage {count} or the main settings"),
            _ => format!("stages {} to {count} or the main settings", last + 1),
        };
        Some(format!(
            "`training.generations` is {limit}, so training never reaches {missed}; it counts the \
             stages' generations too, which add up to {staged}"
        ))
    }
}

impl Model {
    /// Warns of those overrides, already applied, that cannot affect how the model plays.
    pub(crate) fn idle_overrides(&self, overrides: &[Override]) -> Option<String> {
        let (game, player) = (self.game, self.player().clone());
        let is_set = |key: &str| overrides.iter().any(|change| is_within(key, &change.key()));
        let origin = Origin::default();
        idle::warning(&Experiment { game, player, origin, ..Experiment::default() }, is_set)
    }
}
