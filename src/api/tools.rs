//! Jobs that only the command line offers, and that are therefore no part of the public library.

use std::time::Instant;

use serde::Serialize;

use super::Options;
pub(crate) use super::{runs::extend, studies::extend_study};
use crate::{
    Result,
    measure::{JobControl, Workload, stats},
    player::Model,
};
pub(crate) use crate::{
    bridge::{Bot, Cartridge, Emulator, NesGame},
    experiment::{Extension, PRESETS, preset_text},
    import::{Choices, Product, import},
    store::write_atomic,
};

/// The workloads take turns, so that a slow spell of the machine falls on all alike.
const ROUNDS: usize = 7;

/// How fast one workload runs on one core.
#[derive(Serialize)]
pub(crate) struct Speed {
    pub name: &'static str,
    pub decisions_per_second: u64,
    pub placements_per_second: u64,
}

/// The median speed of each workload.
pub(crate) fn measure_speed() -> Result<Vec<Speed>> {
    let (workloads, control) = (Workload::all()?, &JobControl::default());
    let mut rates = vec![Vec::new(); workloads.len()];
    for _ in 0..ROUNDS {
        for (workload, rates) in workloads.iter().zip(&mut rates) {
            let start = Instant::now();
            rates.push(workload.play(control)? as f64 / start.elapsed().as_secs_f64());
        }
    }
    let speed = |(workload, mut rates): (&Workload, Vec<f64>)| {
        rates.sort_by(f64::total_cmp);
        let decisions = stats::quantile(&rates, 0.5);
        Speed {
            name: workload.name,
            decisions_per_second: decisions as u64,
            placements_per_second: (decisions * workload.placements_per_decision()) as u64,
        }
    };
    Ok(workloads.iter().zip(rates).map(speed).collect())
}

/// Plays a game in the emulator. `on_piece` sees it after each piece.
pub(crate) fn play_nes(
    (emulator, rom): (&Emulator, &Cartridge),
    model: &Model,
    seed: u64,
    max_pieces: u64,
    options: &Options,
    mut on_piece: impl FnMut(&NesGame),
) -> Result<NesGame> {
    emulator.play(rom, model, seed, max_pieces, &|| options.control.check(), |game| {
        options.control.add_pieces(1);
        on_piece(game);
    })
}
