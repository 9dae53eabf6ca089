//! What a study's settings show to be wrong with it, before any run.

use super::Study;
use crate::{
    experiment::{Experiment, idle_differences},
    measure::compare::fewest_seeds,
};

impl Study {
    /// What is wrong with the comparison, as far as the settings show it. This includes the
    /// [warnings of its arms](crate::Experiment::warnings).
    pub fn warnings(&self) -> Vec<String> {
        let pairs = || self.pairs.iter().map(|pair| pair.map(|index| &self.arms[index]));
        let mut warnings = Vec::new();
        let (twins, others): (Vec<_>, Vec<_>) = pairs()
            .map(|[a, b]| (a, b, idle_differences(&a.experiment, &b.experiment)))
            .partition(|(_, _, keys)| keys.is_some());
        if others.iter().any(|(a, b, _)| a.experiment.game != b.experiment.game) {
            warnings.push(format!(
                "The arms' rules differ, so a result may be due to the rules and not the method. {}",
                self.rules().join(" ")
            ));
        }
        if !self.pairs.iter().all(|&pair| self.has_one_cap(pair)) {
            let warning = "The arms were tested under different caps, so no verdict rests on a mean \
                           that a cap limits.";
            warnings.push(warning.into());
        }
        if let Some((a, b, Some(keys))) = twins.first() {
            let (a, b) = (&a.name, &b.name);
            let likeness = match &keys[..] {
                [] => "have the same settings, and so".into(),
                keys => format!("differ only in `{}`, and so have", keys.join("`, `")),
            };
            let more = match twins.len() - 1 {
                0 => String::new(),
                1 => " So does one more pair.".into(),
                more => format!(" So do {more} more pairs."),
            };
            warnings.push(format!("{a} and {b} {likeness} the same results.{more}"));
        }
        warnings.extend(self.arm_warnings());
        warnings.extend(
            [self.unequal_cost(), self.unlabelled(), self.too_few_seeds()].into_iter().flatten(),
        );
        warnings
    }

    fn too_few_seeds(&self) -> Option<String> {
        let (seeds, pairs) = (self.seeds, self.pairs.len());
        let needed = fewest_seeds(pairs);
        let have = if seeds == 1 { "one seed".into() } else { format!("{seeds} seeds") };
        (seeds < needed).then(|| match needed > fewest_seeds(1) {
            false => format!("With {have}, no arm can be named a winner, however far ahead it is. That takes {needed}."),
            true => format!(
                "With {have} and {pairs} pairs, no arm can be named a winner, however far ahead it is. \
                 Use at least {needed} seeds, or judge fewer pairs with `baseline` or `pairs`."
            ),
        })
    }

    fn unlabelled(&self) -> Option<String> {
        let mut levels = self.arms.iter().flat_map(|arm| &arm.swept);
        let (key, _) =
            levels.find(|(_, level)| level.as_str().is_some_and(|it| it.starts_with('#')))?;
        Some(format!(
            "Long values of `{key}` are only numbered in the arms' names. To name them, sweep a table \
             from label to value."
        ))
    }

    /// A piece costs far more with lookahead or search, and so does a backup.
    fn unequal_cost(&self) -> Option<String> {
        self.budget().filter(|_| self.placement_budget().is_none())?;
        let cost = |arm: usize| match &self.arms[arm].experiment {
            it if it.method.learning().is_some() => {
                it.player.placements_in_backups(&it.game, 1000) as f64
            }
            it => it.player.placements_in(&it.game, 1000) as f64,
        };
        let mut ordered = self.pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let (more, less) = ordered.find(|&(a, b)| cost(a) > 2.0 * cost(b))?;
        Some(format!(
            "The budget counts pieces, and {} scores {:.0} times as many placements for each as {}. \
             For equal work, set `placement_budget` instead.",
            self.arms[more].name,
            cost(more) / cost(less),
            self.arms[less].name
        ))
    }

    /// Each warning once, with the arms that draw it.
    fn arm_warnings(&self) -> Vec<String> {
        let mut found: Vec<(String, Vec<&str>)> = Vec::new();
        // An arm without a formula is how a study tests it.
        let features = self.arms.iter().flat_map(|arm| &arm.experiment.player.features);
        let moot: Vec<_> = features.map(|it| Experiment::unused_formula(it.name())).collect();
        for arm in &self.arms {
            for warning in arm.experiment.warnings().into_iter().filter(|it| !moot.contains(it)) {
                match found.iter_mut().find(|(earlier, _)| *earlier == warning) {
                    Some((_, arms)) => arms.push(&arm.name),
                    None => found.push((warning, vec![&arm.name])),
                }
            }
        }
        let sentence = |(warning, arms): (String, Vec<&str>)| match arms.len() == self.arms.len() {
            true => format!("In every arm, {warning}."),
            false => format!("In {}: {warning}.", arms.join(", ")),
        };
        found.into_iter().map(sentence).collect()
    }
}
