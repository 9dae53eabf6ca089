//! What a job tells the page. The page keeps all of it, so that any generation can be shown again.

use serde::Serialize;

use crate::{measure::compare::Figure, train::GenerationRow};

/// One item. A model is the text of its file, which the page only hands back.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum News {
    Run {
        title: String,
        rules: String,
        /// The experiment's file.
        text: String,
        /// What a [`Point`] measures.
        metric: String,
        generations: Option<u64>,
        /// There are none if the weights are too many to draw, or change in number.
        weight_names: Vec<String>,
    },
    /// Some members of a generation that begins, and their first game.
    Playing {
        generation: u64,
        seed: String,
        cap: u64,
        population: usize,
        members: Vec<Member>,
    },
    /// All its members, the fittest first.
    Family {
        generation: u64,
        members: Vec<Relative>,
    },
    Generation {
        point: Point,
        /// What fitness measures.
        objective: String,
        /// The lowest fitness, the three quartiles and the highest.
        spread: [f64; 5],
        loss: Option<f64>,
        /// What it adds to `generations.csv`.
        csv: String,
        leader: Option<String>,
        weights: Vec<f32>,
    },
    Champion {
        model: String,
        words: String,
    },
    Race {
        title: String,
        arms: Vec<String>,
        runs: usize,
        metric: String,
    },
    /// Generations of one of a race's runs. They replace any that were told before.
    Laps {
        arm: usize,
        seed: String,
        points: Vec<Point>,
    },
    Verdict {
        sentences: Vec<String>,
        /// The headings come first.
        table: Vec<Vec<String>>,
    },
    /// What is being done between generations, or after the last.
    Doing {
        words: String,
    },
    Warning {
        text: String,
    },
    /// The last item.
    Ended {
        error: Option<String>,
    },
}

#[derive(Debug, Serialize)]
pub(super) struct Member {
    /// Its place in the generation, from 1.
    pub number: usize,
    pub model: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Relative {
    pub number: usize,
    pub fitness: f64,
    /// Their ranks in the generation before, from 0.
    pub parents: Vec<usize>,
}

/// A generation on the curve that compares between generations.
#[derive(Debug, Serialize)]
pub(super) struct Point {
    generation: u64,
    pieces: u64,
    /// The leader's, if it was validated.
    result: Option<Figure>,
}

impl Point {
    pub fn new(row: &GenerationRow, result: Option<Figure>) -> Self {
        Self { generation: row.generation, pieces: row.pieces, result }
    }
}
