//! Idle keys: those that a person may well set, but that other settings leave without effect.

#[cfg(test)]
mod tests;

use super::{Experiment, ObjectiveKind, OptimizerKind, StageSettings, UseSplitting};
use crate::{
    evolve::ga::{Crossover, Mutation, Selection},
    game::{Input, Reach, Scoring},
    player::shares_vectors,
    settings::is_within,
};

/// Some keys or tables, and the words that follow "has no effect, since".
type Rule = (&'static [&'static str], &'static str);

impl Experiment {
    /// A sentence for each reason why keys that `is_set` picks, if not at their defaults, are idle.
    pub(super) fn idle_warnings(&self, is_set: impl Fn(&str) -> bool) -> Vec<String> {
        let mut defaults = Self::default();
        defaults.evolution.optimizer = self.evolution.optimizer;
        defaults.learning = self.learning.as_ref().map(|_| Default::default());
        let mut keys = self.differing_keys(&defaults);
        keys.retain(|key| is_set(key));
        let sentence = |rule: Rule| {
            let idle: Vec<_> = keys.extract_if(.., |key| covers(&rule, key)).collect();
            let verb = if idle.len() == 1 { "has" } else { "have" };
            (!idle.is_empty())
                .then(|| format!("`{}` {verb} no effect, since {}", idle.join("`, `"), rule.1))
        };
        self.idle_rules().into_iter().filter_map(sentence).collect()
    }

    /// Whether the two give the same results because they differ only in labels and idle keys. If
    /// so, these are the idle keys in which they differ.
    pub(crate) fn idle_differences(&self, other: &Self) -> Option<Vec<String>> {
        let (keys, rules) = (self.differing_keys(other), [self, other].map(Self::idle_rules));
        let is_idle = |key: &String| rules.iter().all(|own| own.iter().any(|it| covers(it, key)));
        // The settings do not say which optimizer a program supplies.
        let is_known = self.evolution.optimizer != OptimizerKind::Custom;
        (is_known && keys.iter().all(is_idle)).then_some(keys)
    }

    fn differing_keys(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.keys(), other.keys());
        let only_theirs = theirs.iter().filter(|(key, _)| ours.iter().all(|(own, _)| own != key));
        let keys = ours.iter().filter(|entry| !theirs.contains(entry)).chain(only_theirs);
        keys.map(|(key, _)| key.clone())
            .filter(|key| key != "name" && key != "description")
            .collect()
    }

    /// The rules that hold. Each must be true whenever it does, so a doubtful case has none.
    fn idle_rules(&self) -> Vec<Rule> {
        use ObjectiveKind::{Regret, Splitting};
        let Self { game, player, evolution, champion, .. } = self;
        let (traits, optimizer) = (evolution.traits(), evolution.optimizer);
        let stages: Vec<_> = (1..=self.stages.len() + 1).map(|stage| self.stage(stage)).collect();
        let always = |test: fn(&StageSettings) -> bool| stages.iter().all(test);
        let mut rules: Vec<Rule> = Vec::new();

        if game.placements != Reach::Nes {
            let keys = &["game.input", "game.tap_frames", "game.reaction_frames"];
            rules.push((keys, "`game.placements` is not \"nes\""));
        }
        if game.placements != Reach::Nes && game.scoring != Scoring::Nes {
            rules
                .push((&["game.level"], "neither `game.placements` nor `game.scoring` is \"nes\""));
        }
        if game.input != Input::Tapping {
            rules.push((&["game.tap_frames"], "`game.input` is not \"tapping\""));
        }
        if !player.architecture(game).has_hidden_units() && !traits.grows_graphs {
            let keys = &["player.activation", "player.skip", "training.hidden_spread"];
            rules.push((keys, "the player has no hidden layer"));
        }
        if always(|stage| !stage.player.looks_further()) {
            rules.push((&["player.lookahead_value"], "there is no lookahead and no search"));
        }
        if !shares_vectors(game, &self.player) {
            rules.push((&["player.shortlist"], "it serves only plain games of straight drops"));
        }
        if player.search == 0 {
            rules.push((&["player.beam"], "`player.search` is 0"));
        }

        if !self.has_members() {
            let keys =
                &["fitness", "evolution.population", "evolution.leader", "evolution.keep_members"];
            rules.push((keys, "learning trains one player, and measures no members"));
        }
        if !self.contests().any(|stage| stage.fitness.objective == Regret) {
            rules.push((&["teacher"], "no member is judged by the objective \"regret\""));
        }
        if always(|stage| stage.fitness.objective != Splitting) {
            rules.push((
                &["fitness.danger", "fitness.states"],
                "the objective is not \"splitting\"",
            ));
        }
        if always(|stage| matches!(stage.fitness.objective, Splitting | Regret)) {
            let keys = &["fitness.start_pieces", "fitness.max_pieces", "fitness.growth_share"];
            rules.push((keys, "the objective has no cap"));
        }
        if traits.has_fixed_task {
            let keys = &["fitness.start_pieces", "fitness.growth_share"];
            rules.push((keys, "this method plays every generation under `fitness.max_pieces`"));
        }
        if always(|stage| stage.fitness.contenders == 0.0) {
            rules.push((&["fitness.contender_games"], "`fitness.contenders` is 0"));
        }

        if optimizer == OptimizerKind::Custom {
            rules.push((&["evolution.population"], "a custom optimizer decides that itself"));
        }
        if traits.chooses_leader || optimizer == OptimizerKind::Pbt {
            rules.push((&["evolution.leader"], "this method has a leader of its own"));
        }
        let ga = evolution.ga.clone().unwrap_or_default();
        if matches!(ga.selection, Selection::Roulette | Selection::Truncation) {
            let reason = "roulette and truncation selection hold no tournaments";
            rules.push((&["evolution.ga.tournament_size"], reason));
        }
        if !matches!(ga.crossover, Crossover::OnePoint | Crossover::Midpoint) {
            rules.push((&["evolution.ga.crossover_within"], "this crossover makes no cuts"));
        }
        if ga.mutation == Mutation::Redraw {
            rules.push((&["evolution.ga.mutation_scale"], "\"redraw\" uses `init_scale`"));
        }
        if self.training.start_weights.is_none() {
            rules.push((&["evolution.ga.start_spread"], "there is no `training.start`"));
        }
        let learning = self.learning.clone().unwrap_or_default();
        if !learning.is_for_reward() {
            rules.push((&["learning.reward"], "`learning.objective` is not \"reward\""));
        }
        if learning.is_for_points() {
            rules.push((
                &["learning.trace", "learning.max_value"],
                "`learning.objective` is \"points\"",
            ));
        } else {
            rules.push((&["learning.death_cost"], "`learning.objective` is not \"points\""));
        }
        if learning.steps == 1 {
            rules.push((&["learning.trace"], "`learning.steps` is 1"));
        }

        if champion.finalists == 1 && champion.playoff_games > 0 {
            rules.push((&["champion.playoff_games"], "`champion.finalists` is 1"));
        }
        if champion.splitting == UseSplitting::Never {
            let keys = &["champion.danger", "champion.precision", "champion.splitting_pieces"];
            rules.push((keys, "`champion.splitting` is \"never\""));
        }
        if champion.splitting != UseSplitting::Always {
            rules.push((
                &["champion.validation_precision"],
                "`champion.splitting` is not \"always\"",
            ));
        }
        rules
    }
}

fn covers((tables, _): &Rule, key: &str) -> bool {
    tables.iter().any(|table| is_within(key, table))
}
