//! The placements that a player weighs in its own games.

use crate::{
    Result,
    game::Game,
    measure::JobControl,
    player::{Model, Player},
    random::Series,
    scorer::not_zero,
};

/// Successive positions are much alike, so only one in so many is taken.
const SPACING: u64 = 10;
/// The last part of the positions is not used for fitting: one in so many.
const HELD_OUT: u64 = 4;

/// The inputs that are not zero, by index.
pub(super) type Inputs = Vec<(usize, f32)>;

/// Every placement that is not fatal and that the player may choose, in some positions.
pub(super) struct Sample {
    pub inputs: Vec<Inputs>,
    pub scores: Vec<f64>,
    /// The position that each placement is from.
    pub positions: Vec<u64>,
    /// The placements from here on are held out.
    pub fitted: usize,
    /// The mean of each input.
    pub means: Vec<f32>,
}

impl Sample {
    pub fn of(model: &Model, positions: u64, seed: u64, control: &JobControl) -> Result<Self> {
        let (mut player, mut inputs, mut scores) =
            (Player::new(model), Vec::<Inputs>::new(), Vec::new());
        let new_game = |index| Game::new(&model.game, Series::SAMPLED_GAMES.seed(seed, index));
        let (mut game, mut fitted, mut origins) = (new_game(0)?, 0, Vec::new());
        for piece in 0..positions * SPACING {
            control.check()?;
            if game.is_over() {
                game = new_game(piece)?;
            }
            if piece % SPACING > 0 {
                game.play_unchecked(player.choose_unchecked(&game));
                continue;
            }
            if piece / SPACING == positions - positions / HELD_OUT {
                fitted = scores.len();
            }
            let explanation = player.explain_position(game.position());
            for placement in explanation
                .placements
                .iter()
                .filter(|it| !it.fatal && !it.excluded && it.score.is_finite())
            {
                inputs.push(not_zero(&placement.inputs).collect());
                scores.push(placement.score.into());
                origins.push(piece / SPACING);
            }
            game.play_unchecked(explanation.placements[explanation.chosen].made);
        }
        let mut sums = vec![0.0; model.scorer.architecture().all_inputs()];
        inputs.iter().flatten().for_each(|&(input, value)| sums[input] += f64::from(value));
        let means = sums.into_iter().map(|sum| (sum / scores.len().max(1) as f64) as f32).collect();
        Ok(Self { inputs, scores, positions: origins, fitted, means })
    }

    /// Every input of one placement.
    pub fn dense(&self, index: usize) -> Vec<f32> {
        let mut all = vec![0.0; self.means.len()];
        self.inputs[index].iter().for_each(|&(input, value)| all[input] = value);
        all
    }
}
