//! `leaders.csv`: which leaders a run keeps, and how.
//!
//! An ordinary run keeps every one, a weight to a column. A large model's row is its packed weights,
//! and only the generations 1, 2, 4, 8 and so on have one, so that the folder stays small.

use std::path::Path;

use crate::{
    Error, Result,
    experiment::Experiment,
    player::{pack_weights, unpack_weights},
};

/// The most weights in all the rows of large models: 16 MB of text.
const MAX_PACKED_WEIGHTS: usize = 3_000_000;
/// A learner with more weights than this is large, with tables or without.
const MANY_WEIGHTS: usize = 1000;
const PACKED_HEADER: &str = "generation,packed_weights\n";

fn is_large(experiment: &Experiment) -> bool {
    experiment.player.has_tables()
        || experiment.learns() && experiment.weight_count() > MANY_WEIGHTS
}

/// A generation's line, after the header if it is the first. It is empty if the leader is not kept.
pub(super) fn row(experiment: &Experiment, generation: u64, weights: &[f32]) -> String {
    if is_large(experiment) {
        let rows = generation.ilog2() as usize + 1;
        if !generation.is_power_of_two() || rows * weights.len() > MAX_PACKED_WEIGHTS {
            return String::new();
        }
        let header = if generation == 1 { PACKED_HEADER } else { "" };
        return format!("{header}{generation},{}\n", pack_weights(weights));
    }
    let mut text = String::new();
    if generation == 1 {
        text += "generation";
        text.extend((0..weights.len()).map(|index| format!(",w{index}")));
        text += "\n";
    }
    text += &generation.to_string();
    // Rust prints the shortest digits that read back as the same bits.
    text.extend(weights.iter().map(|weight| format!(",{weight}")));
    text + "\n"
}

/// The generations that have a row in `text`.
pub(super) fn generations(text: &str) -> impl Iterator<Item = u64> {
    text.lines().filter_map(|line| line.split_once(',')?.0.parse().ok())
}

/// The weights of one generation, in the `text` of the file at `path`.
pub(super) fn find(text: &str, generation: u64, path: &Path) -> Result<Option<Vec<f32>>> {
    let start = format!("{generation},");
    let found = (1..)
        .zip(text.lines())
        .find_map(|(number, line)| Some((number, line.strip_prefix(&start)?)));
    let Some((line, cells)) = found else { return Ok(None) };
    let weights = match text.starts_with(PACKED_HEADER) {
        true => unpack_weights(cells),
        false => cells.split(',').map(|cell| cell.parse().ok()).collect(),
    };
    let fault = || Error::Input(format!("{}, line {line}: these are not weights", path.display()));
    weights.map(Some).ok_or_else(fault)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaders_read_back_bit_for_bit_and_large_ones_stay_within_their_room() {
        let weights = [0.1, -0.0, f32::MIN_POSITIVE, f32::MAX, 1.0 / 3.0, 1e-45];
        let [small, large] = ["neuro", "learn"].map(|name| Experiment::preset(name).unwrap());
        for experiment in [&small, &large] {
            let text = row(experiment, 1, &[0.0; 6]) + &row(experiment, 2, &weights);
            let read = find(&text, 2, Path::new("")).unwrap().unwrap();
            assert!(read.into_iter().map(f32::to_bits).eq(weights.map(f32::to_bits)));
            assert_eq!(find(&text, 3, Path::new("")).unwrap(), None);
        }
        let million = vec![0.0; 1_000_000];
        let bytes: usize = (0..40).map(|power| row(&large, 1 << power, &million).len()).sum();
        assert!((15_000_000..17_000_000).contains(&bytes));
    }
}
