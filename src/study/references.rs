//! Built-in models, tested as the champions are, to show what the arms' figures are worth.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Study;
use crate::{
    Error, Result,
    measure::{Danger, Evaluator, compare::InterquartileMean},
    player::Model,
    settings::nearest,
    store, train,
};

pub(crate) const REFERENCES: &str = "references.csv";

/// A row of `references.csv`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub model: String,
    pub figure: f64,
    pub is_bound: bool,
}

impl Study {
    /// The model of this name, under the rules and the lookahead of the arms.
    pub(super) fn reference_model(&self, name: &str) -> Result<Model> {
        let model = Model::builtin(name).ok_or_else(|| {
            let near = nearest(name, Model::builtin_names());
            let hint =
                near.map_or("see `evomino models`".into(), |it| format!("did you mean `{it}`?"));
            Error::Input(format!("no built-in model is named `{name}`; {hint}"))
        })?;
        let (rules, lookahead) =
            self.shared(|it| (it.game, it.player.lookahead)).ok_or_else(|| {
                Error::Input(
                    "one line cannot serve arms that differ in their rules or lookahead".into(),
                )
            })?;
        let mut model = model.with_rules(rules)?;
        model.set(&[format!("player.lookahead={lookahead}")])?;
        Ok(model)
    }

    /// Sums up each reference as an arm whose every champion is that model.
    pub(super) fn test_references(&self, evaluator: &Evaluator) -> Result<Vec<Reference>> {
        let mut experiment = self.arms[0].experiment.clone();
        // Few built-in models have a value to split by.
        if experiment.champion.danger == Danger::Value {
            experiment.champion.danger = Danger::Clutter;
        }
        let (mut judging, mut references) = (experiment.plan()?.judging, Vec::new());
        for name in &self.references {
            let (model, mut figures) = (self.reference_model(name)?, Vec::new());
            for seed in (self.first_seed..).take(self.seeds) {
                judging.seed = seed;
                figures.push(train::test_player(&model, &judging, evaluator)?.figure(&self.metric));
            }
            references.extend(InterquartileMean::of(&figures).map(|mean| Reference {
                model: name.clone(),
                figure: mean.value,
                is_bound: mean.is_bound,
            }));
        }
        Ok(references)
    }
}

/// None are there until they have been tested.
pub(super) fn read_references(dir: &Path) -> Result<Vec<Reference>> {
    let path = &dir.join(REFERENCES);
    if path.exists() { store::from_csv(&store::read_clean(path)?, path) } else { Ok(Vec::new()) }
}
