//! A complete player.

use std::sync::Arc;

use super::{PlayerSettings, strategy::Strategy};
use crate::{
    Error, Result,
    error::Invalid,
    features::Feature,
    game::Rules,
    scorer::{DenseLayers, Scorer, Transposed},
};

/// A player, its weights, and the rules that it plays by.
///
/// A model is always valid, however it was made or read. Clones share their weights.
///
/// ```
/// use evomino::{Feature, Model, PlayerSettings, Rules};
///
/// let mut player = PlayerSettings::default();
/// player.features = vec![Feature::Holes, Feature::LandingHeight];
/// player.hidden = vec![];
/// let model = Model::new(Rules::default(), player, vec![-4.0, -1.0])?.named("tidy", "");
///
/// assert_eq!(model.input_names(), ["holes", "landing_height"]);
/// assert_eq!(Model::from_json(&model.to_json())?, model);
/// assert!(model.with_weights(vec![1.0]).is_err());
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    name: Arc<str>,
    description: Arc<str>,
    pub(crate) game: Rules,
    pub(crate) player: Arc<PlayerSettings>,
    /// What the settings come to.
    pub(crate) strategy: Arc<Strategy>,
    pub(crate) scorer: Arc<Scorer>,
    /// Kept for a player with tables, whose weights are too many to lay out anew for each job.
    pub(super) transposed: Option<Arc<Transposed>>,
}

impl Model {
    /// Checks the parts and puts them together. [`PlayerSettings::weight_count`] tells how many
    /// weights are needed, and [`Self::weights`] in which order.
    pub fn new(rules: Rules, player: PlayerSettings, weights: Vec<f32>) -> Result<Self> {
        Ok(Self::from_parts(rules, player, weights)?)
    }

    pub(super) fn from_parts(
        game: Rules,
        player: PlayerSettings,
        weights: Vec<f32>,
    ) -> Result<Self, Invalid> {
        game.check().map_err(|invalid| invalid.within("game"))?;
        let strategy = player.resolve(&game).map_err(|invalid| invalid.within("player"))?;
        Self::from_checked(game, Arc::new(player), Arc::new(strategy), weights)
    }

    /// Checks only the weights.
    fn from_checked(
        game: Rules,
        player: Arc<PlayerSettings>,
        strategy: Arc<Strategy>,
        weights: Vec<f32>,
    ) -> Result<Self, Invalid> {
        if let Some(own) = player.scorer.as_ref().filter(|own| own.weight_count != weights.len()) {
            let (given, name, needed) = (weights.len(), &own.name, own.weight_count);
            let problem = format!("{given} given, but the scorer `{name}` needs {needed}");
            return Err(Invalid::new("weights", problem));
        }
        let mut scorer = Scorer::new(strategy.storage(&game), weights)
            .map_err(|problem| Invalid::new("weights", problem))?;
        let (name, description) = Default::default();
        let quantised = strategy.quantised.then(|| scorer.round(strategy.feed(&game).slots));
        let transposed = player
            .has_tables()
            .then(|| Arc::new(Transposed { quantised, ..Transposed::of(&scorer) }));
        let game = game.as_played();
        Ok(Self { name, description, game, player, strategy, scorer: Arc::new(scorer), transposed })
    }

    pub(crate) fn transposed(&self) -> Arc<Transposed> {
        self.transposed.clone().unwrap_or_else(|| Arc::new(Transposed::of(&self.scorer)))
    }

    /// Whether the two differ in nothing but their weights and names.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.game == other.game && self.player == other.player
    }

    /// The same rules and settings with other weights, and no name or description.
    pub fn with_weights(&self, weights: Vec<f32>) -> Result<Self> {
        Ok(Self::from_checked(self.game, self.player.clone(), self.strategy.clone(), weights)?)
    }

    /// The same with a graph of its own. An empty topology leaves the scorer's shape as it is.
    pub(crate) fn with_graph(&self, topology: &[Vec<usize>], weights: Vec<f32>) -> Result<Self> {
        if topology.is_empty() {
            return self.with_weights(weights);
        }
        Self::new(
            self.game,
            PlayerSettings { graph: topology.into(), ..self.player().clone() },
            weights,
        )
    }

    /// The same player in another game. A feature with a value for each column ties it to its width,
    /// and `cells` to its height too.
    pub fn with_rules(&self, rules: Rules) -> Result<Self> {
        rules.check().map_err(|invalid| invalid.within("game"))?;
        self.player.check_sight(&rules).map_err(|invalid| invalid.within("player"))?;
        let resized =
            |feature: &&Feature| feature.input_count(&rules) != feature.input_count(&self.game);
        if let Some(feature) = self.player.features.iter().find(resized) {
            let (own, other) = (&self.game, &rules);
            return Err(Error::Input(match own.width == other.width {
                true => format!(
                    "the model's `{}` are for a board {} high, not {}",
                    feature.name(),
                    own.height,
                    other.height
                ),
                false => format!(
                    "the model's features are for a board {} wide, not {}",
                    own.width, other.width
                ),
            }));
        }
        if !self.player.has_shared_units() {
            return Ok(Self { game: rules.as_played(), ..self.clone() });
        }
        // Its units have other sites there.
        let model = Self::from_checked(
            rules,
            self.player.clone(),
            self.strategy.clone(),
            self.weights().into(),
        )?;
        Ok(model.named(&self.name, &self.description))
    }

    /// The same model with this name and description.
    #[must_use]
    pub fn named(self, name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into(), ..self }
    }

    /// The name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the model is or where it came from, which may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The rules that the model plays by.
    pub fn rules(&self) -> &Rules {
        &self.game
    }

    /// What the model sees, how it scores that, and how far it looks.
    pub fn player(&self) -> &PlayerSettings {
        &self.player
    }

    /// The flat weights. A linear scorer has one per input. A network lists its units layer by
    /// layer, each unit's input weights and then its bias, and ends with its skip path, if any.
    /// A graph does likewise, with a weight for each of a unit's sources. A column network goes on
    /// with the output weight of each column and row unit, and then each one's weights and bias.
    pub fn weights(&self) -> &[f32] {
        self.scorer.weights()
    }

    /// The weights as matrices.
    #[doc(hidden)]
    pub fn layers(&self) -> DenseLayers {
        DenseLayers::of(&self.scorer)
    }

    /// The same rules and features with a layered scorer, or a linear one.
    #[doc(hidden)]
    pub fn with_layers(&self, layers: &DenseLayers) -> Result<Self> {
        let ((hidden, weights), skip) = (layers.flatten(), layers.skip.is_some());
        let (graph, column_units, row_units) = Default::default();
        let player = PlayerSettings {
            preview: layers.layers.last().is_some_and(|(_, biases)| biases.len() > 1),
            hidden,
            skip,
            graph,
            column_units,
            row_units,
            scorer: None,
            ..self.player().clone()
        };
        Self::new(self.game, player, weights)
    }

    /// The scorer's output for each row of `inputs`, whose rows are given end to end. A row is as
    /// [`Player::move_inputs`](crate::Player::move_inputs) gives it.
    pub fn scores(&self, inputs: &[f32]) -> Result<Vec<f32>> {
        self.check_inputs(inputs)?;
        let scores = self.unchecked_scores(inputs);
        self.check_scorer().map(|()| scores)
    }

    /// Refuses inputs that are not whole rows of finite numbers.
    fn check_inputs(&self, inputs: &[f32]) -> Result<()> {
        let (given, count) = (inputs.len(), self.input_count());
        if !given.is_multiple_of(count) {
            return Err(Error::Input(format!("{given} numbers are not rows of {count} inputs")));
        }
        // The first pass has no branch, and so runs in vectors.
        if !inputs.iter().fold(true, |all, input| all & input.is_finite())
            && let Some(index) = inputs.iter().position(|input| !input.is_finite())
        {
            let (row, input) = (index / count, index % count);
            return Err(Error::Input(format!("input {input} of row {row} is not finite")));
        }
        Ok(())
    }

    /// For each row of `inputs`, the seven outputs of a network that has
    /// [`preview`](crate::PlayerSettings::preview), in the order of
    /// [`Piece::ALL`](crate::Piece::ALL). [`Self::scores`] gives their mean.
    pub fn scores_by_preview(&self, inputs: &[f32]) -> Result<Vec<f32>> {
        if !self.player().preview {
            return Err(Error::Input("without `player.preview`, a scorer has one output".into()));
        }
        self.check_inputs(inputs)?;
        Ok(self.scorer.all_outputs(inputs))
    }

    /// How many inputs the scorer has.
    pub fn input_count(&self) -> usize {
        self.strategy.architecture(&self.game).all_inputs()
    }

    /// A name for each input of the scorer: `holes`, or `step_counts[0]` for an item of a list.
    pub fn input_names(&self) -> Vec<String> {
        self.strategy.input_names(&self.game)
    }
}
