//! Taking a run further than its settings first asked.

use super::Experiment;
use crate::{Error, Result, settings::Override};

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
        let overrides = [
            self.generations.map(|count| Override::new("training.generations", count)),
            self.budget.map(|budget| Override::new("training.budget", budget)),
            self.placement_budget.map(|budget| Override::new("training.placement_budget", budget)),
            self.target.map(|target| Override::new("training.target", target)),
        ];
        let extended = stored.with(&overrides.into_iter().flatten().collect::<Vec<_>>())?;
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
