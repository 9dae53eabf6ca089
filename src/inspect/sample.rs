//! The placements that a player weighs in its own games.

use crate::{
    Result,
    game::Game,
    measure::JobControl,
    player::{Model, Player},
    random::{self, Purpose},
    scorer::Scorer,
};

/// A long game would give the whole sample from one stream of pieces.
const PIECES_PER_GAME: u64 = 500;

/// The inputs that are not zero, by index.
pub(super) type Inputs = Vec<(usize, f32)>;

/// Every placement that is not fatal, in some positions.
pub(super) struct Sample {
    pub inputs: Vec<Inputs>,
    pub scores: Vec<f64>,
    /// The mean of each input.
    pub means: Vec<f32>,
}

impl Sample {
    pub fn of(model: &Model, positions: u64, seed: u64, control: &JobControl) -> Result<Self> {
        let (mut player, mut inputs, mut scores) =
            (Player::new(model), Vec::<Inputs>::new(), Vec::new());
        let new_game =
            |index| Game::new(&model.game, random::derive(seed, Purpose::Evaluation, 3, index));
        let mut game = new_game(0)?;
        for position in 0..positions {
            control.check()?;
            if game.is_over() || game.pieces >= PIECES_PER_GAME {
                game = new_game(position)?;
            }
            let explanation = player.explain_unchecked(&game);
            for placement in
                explanation.placements.iter().filter(|it| !it.fatal && it.score.is_finite())
            {
                inputs.push(
                    placement.inputs.iter().copied().enumerate().filter(|it| it.1 != 0.0).collect(),
                );
                scores.push(placement.score.into());
            }
            game.play_unchecked(explanation.placements[explanation.chosen].made);
        }
        let mut sums = vec![0.0; model.scorer.architecture().inputs];
        inputs.iter().flatten().for_each(|&(input, value)| sums[input] += f64::from(value));
        let means = sums.into_iter().map(|sum| (sum / scores.len().max(1) as f64) as f32).collect();
        Ok(Self { inputs, scores, means })
    }
}

/// The outputs of each hidden layer and then the score, at a cost that follows the inputs given.
pub(super) fn activations(scorer: &Scorer, inputs: &Inputs) -> Vec<Vec<f32>> {
    let Some(graph) = scorer.graph() else {
        return scorer.with_inputs(std::slice::from_ref(inputs)).activations(&[1.0]);
    };
    let mut all = vec![0.0; graph.inputs];
    inputs.iter().for_each(|&(input, value)| all[input] = value);
    scorer.activations(&all)
}
