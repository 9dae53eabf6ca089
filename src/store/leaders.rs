//! `leaders.csv`: which leaders a run keeps, and how.
//!
//! An ordinary run keeps every one, a weight to a column. A large model's row is its packed weights,
//! and only the generations 1, 2, 4, 8 and so on have one, so that the folder stays small. Under NEAT, a
//! row is the leader's graph and weights, as JSON.

use std::{collections::HashMap, path::Path};

use super::{integrity::CheckedFolder, names::LEADERS, tables};
use crate::{
    Error, Result,
    experiment::Experiment,
    player::{Model, pack_weights, unpack_weights},
};

/// The most weights in all the rows of large models: 16 MB of text.
const MAX_PACKED_WEIGHTS: usize = 3_000_000;
/// A learner or a scorer of the caller's with more weights than this is large, with tables or without.
const MANY_WEIGHTS: usize = 1000;

fn is_large(experiment: &Experiment) -> bool {
    let may_be = experiment.method.learning().is_some() || experiment.player.scorer.is_some();
    experiment.player.has_tables() || may_be && experiment.weight_count() > MANY_WEIGHTS
}

fn grows_graphs(experiment: &Experiment) -> bool {
    experiment.method.traits().grows_graphs
}

/// The headings of the columns that hold a player.
pub(super) fn headings(experiment: &Experiment) -> Vec<String> {
    if is_large(experiment) {
        vec!["packed_weights".into()]
    } else if grows_graphs(experiment) {
        vec!["graph".into(), "weights".into()]
    } else {
        (0..experiment.weight_count()).map(|index| format!("w{index}")).collect()
    }
}

/// The cells under those headings.
pub(super) fn cells(experiment: &Experiment, model: &Model) -> Vec<String> {
    // Rust prints the shortest digits that read back as the same bits.
    let numbers = || model.weights().iter().map(f32::to_string).collect::<Vec<_>>();
    if is_large(experiment) {
        vec![pack_weights(model.weights())]
    } else if grows_graphs(experiment) {
        vec![format!("{:?}", model.player.graph), format!("[{}]", numbers().join(", "))]
    } else {
        numbers()
    }
}

/// The player in such cells.
pub(super) fn parse(experiment: &Experiment, cells: &[&str]) -> Result<Model> {
    let read = || match cells {
        [packed] if is_large(experiment) => Some((Vec::new(), unpack_weights(packed)?)),
        [graph, weights] if grows_graphs(experiment) => {
            let weights =
                weights.trim_matches(['[', ']']).split(',').map(|it| it.trim().parse().ok());
            Some((serde_json::from_str(graph).ok()?, weights.collect::<Option<_>>()?))
        }
        _ => Some((Vec::new(), cells.iter().map(|cell| cell.parse().ok()).collect::<Option<_>>()?)),
    };
    let (topology, weights) = read().ok_or_else(|| Error::Input("these are not weights".into()))?;
    experiment.first_model()?.with_graph(&topology, weights)
}

/// A generation's line, after the header if it is the first. It is empty if the leader is not kept.
pub(super) fn row(experiment: &Experiment, generation: u64, leader: &Model) -> Result<Vec<u8>> {
    let weights_so_far = (generation.ilog2() as usize + 1) * leader.weights().len();
    if is_large(experiment)
        && (!generation.is_power_of_two() || weights_so_far > MAX_PACKED_WEIGHTS)
    {
        return Ok(Vec::new());
    }
    let header =
        (generation == 1).then(|| [vec!["generation".into()], headings(experiment)].concat());
    let row = [vec![generation.to_string()], cells(experiment, leader)].concat();
    tables::to_csv(header.into_iter().chain([row]), false)
}

/// The generations that have a row in `text`.
pub(super) fn generations(text: &str) -> impl Iterator<Item = u64> {
    text.lines().filter_map(|line| line.split_once(',')?.0.parse().ok())
}

/// The leader of one generation, in the `text` of the file at `path`.
pub(super) fn find(
    experiment: &Experiment,
    text: &str,
    generation: u64,
    path: &Path,
) -> Result<Option<Model>> {
    let start = format!("{generation},");
    let found = (1..)
        .zip(text.lines())
        .find_map(|(number, line)| Some((number, line.strip_prefix(&start)?)));
    let Some((line, cells)) = found else { return Ok(None) };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(cells.as_bytes());
    let cells = reader.records().flatten().next().unwrap_or_default();
    let fault = |cause| Error::Input(format!("{}, line {line}: {cause}", path.display()));
    parse(experiment, &cells.iter().collect::<Vec<_>>()).map(Some).map_err(fault)
}

/// Every leader that the run in `dir` keeps, by generation. A row that is half written is left out.
pub(crate) fn read_leaders(dir: &Path, experiment: &Experiment) -> Result<HashMap<u64, Model>> {
    let text = CheckedFolder::open(dir).read(LEADERS)?.text;
    let leader = |row: csv::StringRecord| {
        let cells: Vec<&str> = row.iter().collect();
        Some((cells.first()?.parse().ok()?, parse(experiment, &cells[1..]).ok()?))
    };
    Ok(csv::Reader::from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .filter_map(leader)
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaders_read_back_bit_for_bit_and_large_ones_stay_within_their_room() {
        let odd = [0.1, -0.0, f32::MIN_POSITIVE, f32::MAX, 1.0 / 3.0, 1e-45];
        let [small, mut large, neat] =
            ["neuro", "learn", "neat"].map(|name| Experiment::preset(name).unwrap());
        for (experiment, topology) in
            [(&small, vec![]), (&large, vec![]), (&neat, vec![vec![0, 1], vec![2, 3]])]
        {
            let count = if topology.is_empty() { experiment.weight_count() } else { 6 };
            let weights = odd.into_iter().cycle().take(count).collect();
            let model = experiment.first_model().unwrap().with_graph(&topology, weights).unwrap();
            let rows = [1, 2].map(|generation| row(experiment, generation, &model).unwrap());
            let text = String::from_utf8(rows.concat()).unwrap();
            assert_eq!(tables::clean(&text, "leaders.csv"), text);
            let read = find(experiment, &text, 2, Path::new("")).unwrap().unwrap();
            assert_eq!(read.to_json(), model.to_json());
            assert_eq!(find(experiment, &text, 3, Path::new("")).unwrap(), None);
        }
        large.set(&["player.hidden=[218]"]).unwrap();
        let million = &large.first_model().unwrap();
        let bytes: usize =
            (0..40).map(|power| row(&large, 1 << power, million).unwrap().len()).sum();
        assert!((15_000_000..17_000_000).contains(&bytes));
    }
}
