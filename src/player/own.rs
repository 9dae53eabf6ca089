//! Players whose scorer the caller supplies.

use std::sync::Arc;

use super::{Model, Player, PlayerSettings, node::Node, search::Search};
use crate::{
    Error, Result,
    error::Invalid,
    game::Game,
    scorer::{OwnScorer, Scorer, ScorerBatch, ScorerSettings, Scorers},
};

impl PlayerSettings {
    /// Refuses the keys of a built-in network beside a scorer of the caller's.
    pub(super) fn check_own_scorer(&self) -> Result<(), Invalid> {
        let Some(ScorerSettings { name, weight_count, layer_sizes, .. }) = &self.scorer else {
            return Ok(());
        };
        if name.trim().is_empty() || name.contains(char::is_control) || name.chars().count() > 300 {
            let problem = "must be one line of 1 to 300 characters; only a player with a scorer of \
                           your own has this table";
            return Err(Invalid::new("scorer.name", problem));
        }
        Invalid::unless_in("scorer.weight_count", *weight_count, 1..=Self::MAX_WEIGHTS)?;
        let total = layer_sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size));
        if !layer_sizes.is_empty() && (total != *weight_count || layer_sizes.contains(&0)) {
            let problem = format!("must each be at least 1, and add up to {weight_count}");
            return Err(Invalid::new("scorer.layer_sizes", problem));
        }
        let built_in = [
            ("hidden", !self.hidden.is_empty(), "[]"),
            ("graph", !self.graph.is_empty(), "[]"),
            ("column_units", self.column_units > 0, "0"),
            ("row_units", self.row_units > 0, "0"),
            ("preview", self.preview, "false"),
            ("output", self.strategy().meaning.is_priced(), "\"preference\""),
        ];
        built_in.iter().find(|(_, is_set, _)| *is_set).map_or(Ok(()), |(key, _, blank)| {
            let problem = format!(
                "the scorer `{name}` takes the place of a network, so this must be {blank}"
            );
            Err(Invalid::new(*key, problem))
        })
    }
}

impl Model {
    /// The same model with the code of its [`OwnScorer`], which no file holds. If that code fails,
    /// so does all later play by the model and its clones.
    pub fn with_scorer(&self, scorer: Arc<dyn OwnScorer>) -> Result<Self> {
        match &self.player.scorer {
            Some(wanted) => self.with_code_of(Some(&wanted.supplied(scorer)?)),
            None => Err(Error::Input("the model's scorer is a built-in one".into())),
        }
    }

    /// The same model with the code that `supplied` has, if those are its scorer's settings.
    pub(crate) fn with_code_of(&self, supplied: Option<&ScorerSettings>) -> Result<Self> {
        if supplied.is_none() || supplied != self.player.scorer.as_ref() {
            return Ok(self.clone());
        }
        let player = PlayerSettings { scorer: supplied.cloned(), ..self.player().clone() };
        let model = Self::new(self.game, player, self.weights().into())?;
        Ok(model.named(self.name(), self.description()))
    }

    /// The same model with any code that it needs and that the `scorers` have.
    pub(crate) fn supplied_by(&self, scorers: &Scorers) -> Result<Self> {
        let wanted = self.player.scorer.as_ref().filter(|own| !own.has_code());
        self.with_code_of(wanted.map(|wanted| scorers.supply(wanted)).transpose()?.as_ref())
    }

    /// Fails if the model has a scorer of the caller's whose code is missing or has failed. Its moves
    /// then mean nothing, so whatever plays by them must ask before it gives a result.
    #[inline]
    pub(crate) fn check_scorer(&self) -> Result<()> {
        self.player.scorer.as_ref().map_or(Ok(()), ScorerSettings::check)
    }

    /// Refuses a scorer of the caller's for some `work` that reads a network's own layers.
    #[doc(hidden)]
    pub fn check_built_in(&self, work: &str) -> Result<()> {
        self.player.scorer.as_ref().map_or(Ok(()), |ScorerSettings { name, .. }| {
            Err(Error::Input(format!(
                "{work} needs a built-in scorer, since the layers of `{name}` are not known"
            )))
        })
    }

    /// The scorer for a diagram. The links of one of the caller's are not known, so it shows none.
    pub(crate) fn drawn_scorer(&self) -> Arc<Scorer> {
        match self.player.scorer {
            Some(_) => Arc::new(self.strategy.blank_linear_scorer(&self.game)),
            None => self.scorer.clone(),
        }
    }

    /// [`Self::scores`] without its checks.
    pub(super) fn unchecked_scores(&self, inputs: &[f32]) -> Vec<f32> {
        let Some(own) = &self.player.scorer else { return self.scorer.scores(inputs) };
        let rows = inputs.len() / self.input_count();
        let mut scores = vec![0.0; rows];
        if rows > 0 {
            let batch = ScorerBatch { members: 1, rows, weights: self.weights(), inputs };
            own.score(batch, &[rows], &mut scores);
        }
        scores
    }

    /// This model's weights for another `player`, where either has a scorer of the caller's.
    pub(super) fn own_weights_for(&self, player: &PlayerSettings) -> Result<Vec<f32>, String> {
        let sight = |it: &PlayerSettings| {
            let shape = it.scorer.as_ref().map(|own| (own.name.clone(), own.weight_count));
            (shape, it.features.clone(), it.formulas.clone(), it.inputs)
        };
        if sight(self.player()) == sight(player) {
            return Ok(self.weights().into());
        }
        Err("weights carry over to or from a scorer of your own only with the same scorer, \
             `player.features` and `player.inputs`"
            .into())
    }
}

impl Player {
    /// See [`Model::check_scorer`].
    #[inline]
    pub(crate) fn check_scorer(&self) -> Result<()> {
        self.model.check_scorer()
    }

    /// Whether its games should go to [`Self::look_ahead_in_step`].
    pub(crate) fn looks_ahead_in_step(&self) -> bool {
        self.model.strategy.is_scored_in_step() && self.looks_further()
    }

    /// [`Self::advance_each`] with lookahead, in two calls to the scorer.
    pub(crate) fn look_ahead_in_step(&mut self, games: &mut [Game], members: &[usize]) {
        let mut roots: Vec<Node> = games.iter().map(|game| self.root(game.position())).collect();
        roots.iter_mut().zip(members).for_each(|(root, &member)| root.member = member as u32);
        let count = self.searches.len().max(games.len());
        self.searches.resize_with(count, || Search::new(&self.model));
        let moves = Search::choose_each(&mut self.searches, &mut self.scorer, &roots);
        for (game, made) in games.iter_mut().zip(moves) {
            game.play_unchecked(made);
        }
    }
}
