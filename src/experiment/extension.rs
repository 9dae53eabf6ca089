//! Taking a run further than its settings first asked.

use super::Experiment;
use crate::{Error, Result};

/// New values for the keys that end a run. `None` leaves one as it is.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Extension {
    /// The generations in all.
    pub generations: Option<u64>,
    /// The budget of training pieces. It can only be raised.
    pub budget: Option<u64>,
    /// The budget of placements scored. It can only be raised.
    pub placement_budget: Option<u64>,
    /// The validation result that ends a run. It can only be raised.
    pub target: Option<f64>,
}

impl From<Option<u64>> for Extension {
    fn from(generations: Option<u64>) -> Self {
        Self { generations, ..Self::default() }
    }
}

impl Extension {
    pub(crate) fn apply(self, stored: &Experiment) -> Result<Experiment> {
        // Nothing follows these keys now, since the earlier generations have been played.
        let mut extended = stored.clone();
        let Experiment { training, origin, .. } = &mut extended;
        let limits = [
            ("training.generations", &mut training.generations, self.generations),
            ("training.budget", &mut training.budget, self.budget),
            ("training.placement_budget", &mut training.placement_budget, self.placement_budget),
        ];
        for (key, limit, new) in limits.into_iter().filter(|(_, _, new)| new.is_some()) {
            *limit = new;
            origin.fix(key);
        }
        origin.stop_stretching();
        training.target = self.target.or(training.target);
        extended.plan()?;
        let (old, new) = (&stored.training, &extended.training);
        let refuse = |key: &str, old: Option<String>| {
            let old = old.map_or("has none".into(), |old| format!("has {old}"));
            Err(Error::Input(format!("`training.{key}` can only be raised, and the run {old}")))
        };
        if !is_raised(old.budget, new.budget) {
            return refuse("budget", old.budget.map(|budget| budget.to_string()));
        }
        if !is_raised(old.placement_budget, new.placement_budget) {
            return refuse(
                "placement_budget",
                old.placement_budget.map(|budget| budget.to_string()),
            );
        }
        if !is_raised(old.target, new.target) {
            return refuse("target", old.target.map(|target| target.to_string()));
        }
        Ok(extended)
    }
}

impl Experiment {
    /// These settings as they go on from a `stored` run. A schedule and the stages' budget start
    /// from the run's length, but cannot grow with it, since the earlier generations have been played.
    pub(crate) fn continuing(&self, stored: &Self) -> Self {
        let mut continued = self.clone();
        continued.keep_custom_settings_of(stored);
        if self.origin.implied.contains(&"learning.schedule")
            && let Some((ours, theirs)) = continued.learning.as_mut().zip(stored.learning.as_ref())
        {
            ours.schedule = theirs.schedule;
        }
        if self.origin.implied.contains(&"training.stage_budget") {
            continued.training.stage_budget = stored.training.stage_budget;
        }
        if self.training.budget != stored.training.budget {
            continued.keep_stages_of(stored);
        }
        // Another run's values need not suit these settings, and it will be refused as another.
        if continued.resolve().is_ok() { continued } else { self.clone() }
    }

    /// These settings with the budget and the target of `later`, where those are no lower. A run
    /// under the higher ones begins with every generation of a run under these.
    pub(crate) fn raised_to(&self, later: &Self) -> Self {
        let mut raised = self.clone();
        let (ours, theirs) = (&mut raised.training, &later.training);
        if is_raised(ours.budget, theirs.budget) {
            ours.budget = theirs.budget;
        }
        // Without this budget the log has a column fewer, so it cannot be lifted altogether.
        if let Some((ours, theirs)) = ours.placement_budget.as_mut().zip(theirs.placement_budget) {
            *ours = theirs.max(*ours);
        }
        if is_raised(ours.target, theirs.target) {
            ours.target = theirs.target;
        }
        raised
    }
}

/// No limit is the highest of all.
fn is_raised<T: PartialOrd>(old: Option<T>, new: Option<T>) -> bool {
    new.is_none_or(|new| old.is_some_and(|old| old <= new))
}
