//! Splitting by a network's own value, with a weighted ensemble of games.
//!
//! Each game has a weight, and a dead one starts again. After every piece the games are drawn anew,
//! the dangerous ones more often and with less weight. That keeps every expectation as it is, but
//! puts many games close to death. Lines per game are the weighted lines over the weight that dies.

use serde::{Deserialize, Serialize};

use super::{Job, JobControl, splitting::Repeat};
use crate::{
    Result,
    game::Game,
    player::{Model, Player},
    random::{self, Purpose, Stream},
};

/// Games are drawn in proportion to their weight times their risk to this power. At 1, so few calm
/// games would be left that the first steps towards danger would be missed.
const TILT: f64 = 0.7;

/// One repeat.
#[derive(Serialize, Deserialize)]
pub(crate) struct EnsembleJob {
    model: Model,
    /// Whose scores are the risks, if not the model's.
    guide: Option<Model>,
    games: usize,
    /// Pieces before the count begins, in which the ensemble spreads from empty boards to death.
    warm_up: usize,
    /// Pieces that count.
    steps: usize,
    seed: u64,
}

impl EnsembleJob {
    pub fn new(model: &Model, guide: &Model, precision: f64, seed: u64) -> Self {
        let height = usize::from(model.game.height.max(8));
        // The way up to the ceiling is a random walk, so it grows with the square of the height.
        let warm_up = (crate::learn::knob("WARM", 1.5) * (height * height) as f32) as usize;
        let steps = warm_up * (0.02 / (precision * precision)).clamp(2.0, 50.0) as usize;
        // A player that looks no further scores its own moves in passing.
        let is_own = guide == model && !model.player.looks_further();
        let (model, guide) = (model.clone(), (!is_own).then(|| guide.clone()));
        Self {
            model,
            guide,
            games: crate::learn::knob("N", 16.0) as usize * height,
            warm_up,
            steps,
            seed,
        }
    }
}

impl Job for EnsembleJob {
    const KIND: &str = "ensemble";
    type Outcome = Repeat;

    fn run(&self, control: &JobControl) -> Result<Repeat> {
        let (mut player, mut guide) =
            (Player::new(&self.model), self.guide.as_ref().map(Player::new));
        let mut stream = random::stream(random::derive(self.seed, Purpose::Trial, 0, 0));
        let new_game =
            |stream: &mut Stream| Game::start(&self.model.game, rand::Rng::next_u64(stream));
        let mut games: Vec<Game> = (0..self.games).map(|_| new_game(&mut stream)).collect();
        let mut weights = vec![1.0 / self.games as f64; self.games];
        let (mut lines, mut deaths) = (0.0, 0.0);
        let at_once = if player.looks_further() { 1 } else { self.games };

        for step in 0..self.warm_up + self.steps {
            let guided: Option<Vec<f32>> =
                guide.as_mut().map(|it| it.best_scores(&games).collect());
            for games in games.chunks_mut(at_once) {
                control.check()?;
                player.advance(games);
            }
            control.add_pieces(self.games as u64);
            let mut values = guided.unwrap_or_else(|| player.last_scores().collect());
            let calmest = values.iter().copied().fold(0.0, f32::max);
            let counts = f64::from(step >= self.warm_up);
            for ((game, weight), value) in games.iter_mut().zip(&weights).zip(&mut values) {
                lines += counts * weight * std::mem::take(&mut game.lines) as f64;
                if game.is_over() {
                    deaths += counts * weight;
                    (*game, *value) = (new_game(&mut stream), calmest);
                }
            }
            let parents = resample(&mut weights, &values, &mut stream);
            let fork = |parent: usize| {
                games[parent].fork(rand::Rng::next_u64(&mut stream), player.looks_ahead())
            };
            games = parents.into_iter().map(fork).collect();
        }
        let pieces = (self.games * (self.warm_up + self.steps)) as u64;
        Ok(Repeat { lines_per_climb: lines, death_chance: deaths, complete: true, pieces })
    }
}

/// Systematic resampling. It returns each new game's parent, and leaves their weights, which add up
/// to 1.
fn resample(weights: &mut [f64], values: &[f32], stream: &mut Stream) -> Vec<usize> {
    static T: std::sync::LazyLock<f64> =
        std::sync::LazyLock::new(|| crate::learn::knob("TILT", TILT as f32) as f64);
    let favour = |&value: &f32| libm::exp(-*T * f64::from(value).clamp(0.0, 500.0));
    let favours: Vec<f64> = values.iter().map(favour).collect();
    let shares: Vec<f64> =
        weights.iter().zip(&favours).map(|(weight, favour)| weight * favour).collect();
    let spacing = shares.iter().sum::<f64>() / shares.len() as f64;
    let (offset, mut parent, mut reached) = (random::unit(stream), 0, shares[0]);
    let draw = |index: usize| {
        while reached <= (index as f64 + offset) * spacing && parent + 1 < shares.len() {
            parent += 1;
            reached += shares[parent];
        }
        parent
    };
    let parents: Vec<usize> = (0..shares.len()).map(draw).collect();
    let total: f64 = parents.iter().map(|&parent| 1.0 / favours[parent]).sum();
    for (weight, &parent) in weights.iter_mut().zip(&parents) {
        *weight = 1.0 / favours[parent] / total;
    }
    parents
}
