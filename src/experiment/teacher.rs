//! `teacher`: the network that judges moves under the objective "regret".

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    game::Rules,
    player::{Model, Output},
    settings::canonical,
};

/// The name of a built-in model, or the whole text of a model file. Loading an experiment turns a
/// path into the text, so that a run needs no other file.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Teacher {
    source: String,
    /// Read once, since a run needs it in every generation.
    #[serde(skip)]
    model: Arc<OnceLock<Model>>,
}

impl PartialEq for Teacher {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Teacher {
    pub(super) fn of(model: &Model) -> Self {
        Self { source: model.to_json(), model: Arc::default() }
    }

    /// The file or run folder that is named, if it has not been read in yet.
    pub(super) fn path(&self) -> Option<&str> {
        let is_builtin =
            || Model::builtin_names().any(|name| canonical(name) == canonical(&self.source));
        (!self.source.starts_with('{') && !is_builtin()).then_some(self.source.trim())
    }

    /// The teacher, ready to judge moves under `rules`.
    pub fn under(&self, rules: Rules) -> Result<Model> {
        let unknown = || Error::Input(format!("`{}` is not a built-in model", self.source));
        let model = match self.model.get() {
            Some(model) => model,
            None if self.source.starts_with('{') => self.keep(Model::from_json(&self.source)?),
            None => {
                // Its shortlist is only for speed. With it, a teacher could not judge the other moves.
                let mut builtin = Model::builtin(&self.source).ok_or_else(unknown)?;
                builtin.set(&["player.shortlist=0"])?;
                self.keep(builtin)
            }
        };
        if model.player.output != Output::LogRisk || !model.player.avoid_fatal {
            let problem =
                "a teacher must be a network that has learned to survive, such as `neural-8`";
            return Err(Error::Input(problem.into()));
        }
        model.with_rules(rules)
    }

    fn keep(&self, model: Model) -> &Model {
        self.model.get_or_init(|| model)
    }

    /// The rules that the teacher learned under, once [`Self::under`] has read it.
    pub(super) fn own_rules(&self) -> Option<Rules> {
        self.model.get().map(|model| model.game)
    }
}
