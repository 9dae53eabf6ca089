//! An optimizer of your own: each generation scatters copies of the last one's best member.
//!
//! Run it with `cargo run --release --example hill_climber`.

use evomino::{Error, Experiment, Optimizer, Options, Result};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const POPULATION: usize = 30;
const STEP: f32 = 0.3;

struct HillClimber {
    best: Vec<f32>,
}

impl Optimizer for HillClimber {
    fn ask(&mut self, seed: u64) -> Vec<Vec<f32>> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The best member plays again, since its result may have been luck.
        let mut members = vec![self.best.clone(); POPULATION];
        for weight in members[1..].iter_mut().flatten() {
            *weight += random.random_range(-STEP..STEP);
        }
        members
    }

    fn tell(&mut self, members: &[Vec<f32>], fitness: &[f64]) -> Result<()> {
        if let Some((best, _)) = members.iter().zip(fitness).max_by(|a, b| a.1.total_cmp(b.1)) {
            self.best.clone_from(best);
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(self.best.iter().flat_map(|weight| weight.to_le_bytes()).collect())
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        if state.len() != 4 * self.best.len() {
            return Err(Error::Input("the saved state is for another player".into()));
        }
        self.best = state.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        Ok(())
    }
}

fn options() -> Options<'static> {
    // The `linear` preset has five weights.
    Options::default().optimizer(Box::new(HillClimber { best: vec![0.0; 5] }))
}

#[expect(clippy::print_stdout, reason = "this is a program, not the library")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut experiment = Experiment::preset("linear")?;
    let population = format!("evolution.population={POPULATION}");
    experiment.set(&["game.height=8", "player.lookahead=0", "fitness.games=10", &population])?;

    let folder = tempfile::tempdir()?;
    let run = evomino::run(&experiment, &folder, options())?;
    for row in &run.generations {
        println!("generation {:2}: mean fitness {:.0}", row.generation, row.mean_fitness);
    }
    let (first, last) = (&run.generations[0], &run.generations[run.generations.len() - 1]);
    assert!(last.mean_fitness > 2.0 * first.mean_fitness, "it should have learned");

    // A fresh optimizer picks up the saved state and goes on.
    let longer = evomino::resume(&folder, Some(last.generation + 5), options())?;
    let test = longer.test().ok_or("a finished run has test games")?;
    println!("champion: {:.0} lines, 95% interval {:.0?}", test.mean_lines(), test.mean_lines_ci());
    Ok(())
}
