//! The fixed games that measure speed.

use super::{GamesJob, Job, JobControl};
use crate::{
    Result,
    features::Feature,
    game::{Piece, Placement, Rules},
    player::{Model, PlayerSettings},
};

/// The games of a player without lookahead.
const GAMES: usize = 192;
const CLIFFS: &str = "sum_columns((column < board_width) * max(0, abs(height - right_height) - 2))";

/// A player to time on one thread.
pub(crate) struct Workload {
    pub name: &'static str,
    model: Model,
}

impl Workload {
    pub fn new(name: &'static str, model: Model) -> Self {
        Self { name, model }
    }

    pub fn all() -> Result<Vec<Self>> {
        let dt = builtin("dt-10");
        let workloads = [
            ("dt-10 on 10x10", dt.with_rules(Rules { height: 10, ..dt.game })?),
            ("dt-10 on 10x20", dt.clone()),
            ("bcts on 10x20", builtin("bcts")),
            ("dellacherie on 10x20", builtin("dellacherie")),
            ("9-16-1 network on 10x20", as_network(&dt, 16)?),
            ("graph with as many links", as_graph(&dt, 16)?),
            ("columns on 10x8", builtin("columns")),
            ("dt-10 and a column formula", with_formula(&dt, CLIFFS)?),
            ("dt-10 and a cell formula", with_formula(&dt, "sum_cells(hole * row)")?),
            ("neuro with lookahead", builtin("neuro")),
        ];
        Ok(workloads.map(|(name, model)| Self { name, model }).into())
    }

    /// Plays for a tenth of a second or so, and returns the decisions made.
    pub fn play(&self, control: &JobControl) -> Result<u64> {
        let (games, max_pieces) =
            match (self.model.player.lookahead, self.model.player.has_tables()) {
                (0, false) => (GAMES, 2500),
                (0, true) => (GAMES, 400),
                _ => (8, 5000),
            };
        let (before, seeds) = (control.pieces(), (0..games as u64).collect());
        GamesJob { models: vec![self.model.clone()], seeds, max_pieces, follows: false }
            .run(control)?;
        Ok(control.pieces() - before)
    }

    /// The boards scored for one decision, on average over the seven pieces.
    pub fn placements_per_decision(&self) -> f64 {
        let drops = Piece::ALL.map(|piece| Placement::drops(piece, self.model.game.width).count());
        let first = drops.iter().sum::<usize>() as f64 / 7.0;
        first + f64::from(self.model.player.lookahead) * first * first
    }
}

fn builtin(name: &str) -> Model {
    Model::builtin(name).expect("workloads name only built-in models")
}

/// The formula has no weight, so that the two are timed on the same boards.
fn with_formula(linear: &Model, formula: &str) -> Result<Model> {
    let mut player = linear.player().clone();
    player.features.push(Feature::Formula("mine"));
    player.formulas.insert("mine".into(), formula.into());
    Model::new(linear.game, player, [linear.weights(), &[0.0]].concat())
}

/// A network that plays as a linear model does, so that the two are timed on like boards. Every
/// unit computes the linear score, raised clear of the ReLU's floor.
fn as_network(linear: &Model, units: usize) -> Result<Model> {
    let unit = [linear.weights(), &[4096.0]].concat();
    let weights = [unit.repeat(units), vec![1.0; units + 1]].concat();
    Model::new(
        linear.game,
        PlayerSettings { hidden: vec![units], ..linear.player().clone() },
        weights,
    )
}

/// The same with a graph's uneven wiring: every other unit takes the one before it in place of its
/// first input, and passes it on.
fn as_graph(linear: &Model, units: usize) -> Result<Model> {
    let (inputs, mut topology, mut weights) = (linear.weights().len(), Vec::new(), Vec::new());
    for unit in inputs..inputs + units {
        if (unit - inputs) % 2 == 0 {
            topology.push((0..inputs).collect());
            weights.extend(linear.weights().iter().chain([&4096.0]));
        } else {
            topology.push((1..inputs).chain([unit - 1]).collect());
            weights.extend(vec![0.0; inputs - 1].into_iter().chain([1.0, 0.0]));
        }
    }
    topology.push((inputs..inputs + units).collect());
    linear.with_graph(&topology, [weights, vec![1.0; units + 1]].concat())
}
