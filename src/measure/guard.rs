//! Estimates by any measure of danger, with a guard on those by a network's value.
//!
//! A network is blind to some of the traps that kill it, so its own value can steer an estimate
//! away from them, and the interval shows nothing of that. A plain measure has other blind spots.

use super::{Danger, Estimate, Evaluator, Splitting, ensemble::EnsembleJob};
use crate::{
    Error, Result,
    player::{Model, Output},
    random::{self, Purpose},
};

/// The check is there to find errors of a factor, and a sharper one would cost more than all else.
const CHECK_PRECISION: f64 = 0.3;

impl Evaluator {
    /// Estimates a model's lines per game. `guide` gives the risks, if the danger is the value.
    pub fn estimate(
        &self,
        model: &Model,
        guide: &Model,
        settings: &Splitting,
        seed: u64,
    ) -> Result<Estimate> {
        let first = self.estimate_unchecked(model, guide, settings, seed)?;
        if settings.danger != Danger::Value {
            return Ok(first);
        }
        let precision = settings.precision.max(CHECK_PRECISION);
        let plain = Splitting { danger: Danger::Clutter, precision, ..*settings };
        let check =
            self.estimate_by_levels(model, &plain, random::derive(seed, Purpose::Trial, 2, 0))?;
        Ok(reconcile(first, check))
    }

    /// The same without the guard, for ranking leaders.
    pub fn estimate_unchecked(
        &self,
        model: &Model,
        guide: &Model,
        settings: &Splitting,
        seed: u64,
    ) -> Result<Estimate> {
        if settings.danger != Danger::Value {
            return self.estimate_by_levels(model, settings, seed);
        }
        Splitting::suits(&model.game).map_err(Error::Input)?;
        if guide.player.output != Output::LogRisk {
            return Err(Error::Input(
                "the danger \"value\" needs a network that has learned to survive, whose \
                 `player.output` is \"log_risk\"; give one as the guide, or choose another danger"
                    .into(),
            ));
        }
        let guide = &guide.with_rules(model.game)?;
        self.repeat_until_precise(settings, seed, 0, |seed| {
            EnsembleJob::new(model, guide, settings.precision, seed)
        })
    }
}

/// Deaths that an estimate misses make it too high, so of two that disagree the lower is reported.
fn reconcile(by_value: Estimate, check: Estimate) -> Estimate {
    let is_below = |low: &Estimate, high: &Estimate| {
        low.mean_lines_ci.1.is_some_and(|top| top < high.mean_lines_ci.0)
    };
    let check_stands = is_below(&check, &by_value) || by_value.mean_lines_ci.1.is_none();
    let mut reported = if check_stands { check.clone() } else { by_value.clone() };
    if check_stands || is_below(&by_value, &check) {
        let [blind, lower] =
            if check_stands { ["the value", "clutter"] } else { ["clutter", "the value"] };
        let disagreement = format!(
            "the two estimates disagree, so that by {blind} misses deaths; this is the lower, by {lower}"
        );
        reported.note =
            Some([disagreement].into_iter().chain(reported.note).collect::<Vec<_>>().join("; "));
    }
    Estimate { pieces: by_value.pieces + check.pieces, parts: vec![by_value, check], ..reported }
}
