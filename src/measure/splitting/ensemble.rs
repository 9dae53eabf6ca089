//! Splitting by a network's own value, with a weighted ensemble of games.
//!
//! Each game has a weight, and a dead one starts again. Every game plays every piece that may come,
//! so the pieces bring no luck. Then a few of the results are drawn to go on: the dangerous ones
//! more often, and with less weight. That keeps every expectation as it is, but puts many games close
//! to death. Lines per game are the weighted lines over the weight that dies.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::repeat::Repeat;
use crate::{
    Result,
    game::Game,
    measure::{Job, JobControl},
    player::{Model, Player},
    random::{self, Series, Stream},
};

/// Games are drawn in proportion to their weight times their risk to this power. Above 1, a board
/// that the network wrongly finds calm would now and then get a huge weight.
const TILT: f64 = 0.9;
/// This share of the draws goes by weight alone, since the calm games carry nearly all of it.
const CALM_SHARE: f64 = 0.1;
const GAMES_PER_ROW: usize = 8;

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
        let warm_up = height * height;
        let steps = (warm_up as f64 * (0.002 / (precision * precision)).clamp(2.0, 100.0)) as usize;
        // A player that looks no further scores its own moves in passing.
        let is_own = guide == model && !model.strategy.looks_further();
        let (model, guide) = (model.clone(), (!is_own).then(|| guide.clone()));
        Self { model, guide, games: GAMES_PER_ROW * height, warm_up, steps, seed }
    }
}

impl Job for EnsembleJob {
    const KIND: &str = "ensemble";
    type Outcome = Repeat;

    fn players(&mut self) -> Vec<&mut Model> {
        [&mut self.model].into_iter().chain(&mut self.guide).collect()
    }

    fn run(&self, control: &JobControl) -> Result<Repeat> {
        let (mut player, mut guide) =
            (Player::new(&self.model), self.guide.as_ref().map(Player::new));
        let mut stream = random::stream(Series::FIRST_STAGE.seed(self.seed, 0));
        let new_game = |stream: &mut Stream| Game::start(&self.model.game, stream.next_u64());
        let mut kept: Vec<(Game, f64)> =
            (0..self.games).map(|_| (new_game(&mut stream), 1.0)).collect();
        let (mut lines, mut deaths, mut pieces) = (0.0, 0.0, 0);
        let (sees_next, at_once) =
            (player.sees_preview(), if player.looks_further() { 1 } else { usize::MAX });

        for step in 0..self.warm_up + self.steps {
            let (mut games, mut weights) = (Vec::new(), Vec::new());
            let total: f64 = kept.iter().map(|(_, weight)| weight).sum();
            for (game, weight) in &kept {
                for (fork, chance) in game.forks(stream.next_u64(), sees_next) {
                    games.push(fork);
                    weights.push(chance * weight / total);
                }
            }
            let cells: Vec<f64> =
                games.iter().map(|game| game.board().filled_cells().into()).collect();
            // The guide judges each copy when the piece that sets it apart is in hand.
            let mut judge =
                |games: &[Game]| guide.as_mut().map(|it| it.best_scores(games).collect());
            let before = if sees_next { None } else { judge(&games) };
            for games in games.chunks_mut(at_once) {
                control.check()?;
                player.advance(games);
            }
            pieces += games.len() as u64;
            control.add_pieces(games.len() as u64);
            let mut values: Vec<f32> =
                before.or_else(|| judge(&games)).unwrap_or_else(|| player.last_scores().collect());

            let calmest = values.iter().copied().fold(0.0, f32::max);
            let counts = f64::from(step >= self.warm_up);
            let width = f64::from(self.model.game.width);
            for (((game, weight), value), before) in
                games.iter_mut().zip(&weights).zip(&mut values).zip(cells)
            {
                // Cells count as parts of lines, which takes the luck out of when a line is cleared.
                let cleared = game.take_lines() as f64;
                let left =
                    if game.is_over() { 0.0 } else { f64::from(game.board().filled_cells()) };
                lines += counts * weight * (cleared + (left - before) / width);
                if game.is_over() {
                    deaths += counts * weight;
                    (*game, *value) = (new_game(&mut stream), calmest);
                }
            }
            let drawn = resample(&weights, &values, self.games, &mut stream);
            kept =
                drawn.into_iter().map(|(index, weight)| (games[index].clone(), weight)).collect();
        }
        [&player].into_iter().chain(&guide).try_for_each(Player::check_scorer)?;
        Ok(Repeat { lines_per_climb: lines, death_chance: deaths, complete: true, pieces })
    }
}

/// Draws `count` games, and gives each one's index and new weight. The draws are evenly spaced along
/// the games in order of their values, so each level of danger keeps its share.
fn resample(
    weights: &[f64],
    values: &[f32],
    count: usize,
    stream: &mut Stream,
) -> Vec<(usize, f64)> {
    let favour = |(index, &value): (usize, &f32)| {
        (index, libm::exp(-TILT * f64::from(value).clamp(0.0, 500.0)))
    };
    let mut favours: Vec<(usize, f64)> = values.iter().enumerate().map(favour).collect();
    favours.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mean: f64 = favours.iter().map(|&(index, favour)| weights[index] * favour).sum();
    favours.iter_mut().for_each(|(_, favour)| *favour += CALM_SHARE * mean);
    let total: f64 = favours.iter().map(|&(index, favour)| weights[index] * favour).sum();
    let spacing = total / count as f64;
    let (mut drawn, mut next, mut reached) = (Vec::new(), random::unit(stream) * spacing, 0.0);
    for (index, favour) in favours {
        reached += weights[index] * favour;
        while next < reached {
            drawn.push((index, spacing / favour));
            next += spacing;
        }
    }
    drawn
}
