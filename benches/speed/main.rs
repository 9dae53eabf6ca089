//! The `neuro` player on the vector kernel, against the same player on scalar bitboards.
#![allow(clippy::print_stdout, reason = "a benchmark reports by printing")]

mod scalar;

use std::time::Instant;

use evomino::{Evaluation, Model, Options};

const ROUNDS: usize = 7;
const GAMES: u64 = 8;
const PIECES_PER_GAME: u64 = 2500;

/// Runs `play`, which returns its decisions, and gives them per second.
fn rate(play: impl FnOnce() -> u64) -> f64 {
    let start = Instant::now();
    play() as f64 / start.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let model = Model::builtin("neuro").expect("neuro is built in");
    let baseline = scalar::Player::new(model.weights().try_into().expect("neuro is 5-4-1"));
    let mut evaluation = Evaluation::games(GAMES);
    evaluation.max_pieces = PIECES_PER_GAME;

    let vector_games = || {
        let played = evomino::evaluate(&model, &evaluation, Options::default().threads(1));
        played.expect("the evaluation is valid").pieces()
    };
    let scalar_games = || {
        let pieces = (0..GAMES).map(|seed| baseline.play(seed, PIECES_PER_GAME)).sum();
        assert!(2 * pieces > GAMES * PIECES_PER_GAME, "the baseline does not play like neuro");
        pieces
    };
    // Taking turns spreads a slow spell of the machine over both.
    let (vector, scalar): (Vec<_>, Vec<_>) =
        (0..ROUNDS).map(|_| (rate(vector_games), rate(scalar_games))).unzip();
    let (vector, scalar) = (median(vector), median(scalar));
    println!("neuro with lookahead, decisions a second on one core (median of {ROUNDS} rounds)");
    println!("  vector kernel    {vector:>9.0}");
    println!("  scalar bitboards {scalar:>9.0}");
    println!("  ratio            {:>9.1}", vector / scalar);
}
