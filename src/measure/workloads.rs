//! The fixed games that measure speed.

use super::{GamesJob, Job, JobControl};
use crate::{
    Error, Result,
    features::Feature,
    game::Rules,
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
            ("dt-10 and a column formula", with_formulas(&dt, &[CLIFFS])?),
            ("dt-10 and a cell formula", with_formulas(&dt, &["sum_cells(hole * row)"])?),
            ("dt-10 and 20 formulas", with_formulas(&dt, &[CLIFFS; 20])?),
            ("neuro with lookahead", builtin("neuro")),
            ("neural-10 on 10x10", builtin("neural-10")),
            ("evolved-modern's beam", builtin("evolved-modern")),
            ("neural-modern's beam", builtin("neural-modern")),
        ];
        Ok(workloads.map(|(name, model)| Self { name, model }).into())
    }

    /// Plays for a tenth of a second or so, and returns the decisions made.
    pub fn play(&self, control: &JobControl) -> Result<u64> {
        let (games, max_pieces) =
            match (self.model.player.lookahead, self.model.player.has_tables()) {
                (0, false) => (GAMES, 2500),
                (0, true) => (GAMES, 400),
                (1, _) => (8, 5000),
                (_, false) => (8, 100),
                (_, true) => (2, 50),
            };
        let (before, seeds) = (control.pieces(), (0..games as u64).collect());
        GamesJob { models: vec![self.model.clone()], seeds, max_pieces, follows: false }
            .run(control)?;
        Ok(control.pieces() - before)
    }

    /// The boards scored for one decision, as a budget counts them.
    pub fn placements_per_decision(&self) -> f64 {
        self.model.player.placements_in(&self.model.game, 1000) as f64 / 1000.0
    }
}

fn builtin(name: &str) -> Model {
    Model::builtin(name).expect("workloads name only built-in models")
}

/// The formulas have no weight, so that the two are timed on the same boards.
fn with_formulas(linear: &Model, formulas: &[&str]) -> Result<Model> {
    let (mut player, mut weights) = (linear.player().clone(), linear.weights().to_vec());
    for (number, &formula) in formulas.iter().enumerate() {
        let name = format!("mine_{number}");
        player.features.push(Feature::named(&name).map_err(Error::Input)?);
        player.formulas.insert(name, formula.into());
        weights.push(0.0);
    }
    Model::new(linear.game, player, weights)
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
