//! What a study's settings show to be wrong with it, before any run.

use super::{Criterion, Study, settings::Arm};

impl Study {
    /// What is wrong with the comparison, as far as the settings show it. This includes the
    /// [warnings of its arms](crate::Experiment::warnings).
    pub fn warnings(&self) -> Vec<String> {
        let pairs = || self.pairs.iter().map(|pair| pair.map(|index| &self.arms[index]));
        let mut warnings = Vec::new();
        let (twins, others): (Vec<_>, Vec<_>) = pairs()
            .map(|[a, b]| (a, b, a.experiment.idle_differences(&b.experiment)))
            .partition(|(_, _, keys)| keys.is_some());
        if others.iter().any(|(a, b, _)| a.experiment.game != b.experiment.game) {
            warnings.push(format!(
                "The arms' rules differ, so a result may be due to the rules and not the method. {}",
                self.rules().join(" ")
            ));
        }
        let cap = |arm: &Arm| arm.experiment.champion.max_pieces;
        let capped = self.criterion != Criterion::LinesPerDeath;
        if let Some([a, b]) = pairs().find(|[a, b]| capped && cap(a) != cap(b)) {
            warnings.push(format!(
                "{} and {} are tested under different caps, which limit the {}.",
                a.name,
                b.name,
                self.criterion.label()
            ));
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
        warnings
    }

    /// Each warning once, with the arms that draw it.
    fn arm_warnings(&self) -> Vec<String> {
        let mut found: Vec<(String, Vec<&str>)> = Vec::new();
        for arm in &self.arms {
            for warning in arm.experiment.warnings() {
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
