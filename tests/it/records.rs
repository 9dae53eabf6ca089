//! The runs and studies in `results/`, against the presets and models that stand for them.

use std::path::{Path, PathBuf};

use evomino::{Experiment, Model, StudyBuilder};

use crate::sandbox::value_in;

fn published(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("results").join(name)
}

/// Runs from before `training.stage_budget` stand for today's only if their stages never spent it.
fn assert_stages_spent_less(log: &Path, stage_budget: u64) {
    let rows = csv::Reader::from_path(log).unwrap().into_deserialize::<Spending>();
    let rows: Vec<_> = rows.map(Result::unwrap).collect();
    let main = rows.last().unwrap().stage;
    assert!(main > 1 && rows.iter().all(|row| row.stage == main || row.pieces < stage_budget));
}

#[derive(serde::Deserialize)]
struct Spending {
    stage: usize,
    pieces: u64,
}

const NO_STAGE_BUDGET: &str = "training.stage_budget=unlimited";

#[test]
fn evolved_models_are_the_champions_of_the_published_runs() {
    for (name, run) in [
        ("neuro", "neuro"),
        ("evomino-10", "record-10"),
        ("evomino-20", "record-20"),
        ("evolved-10", "evolved-10"),
        ("block-battle", "block-battle"),
        ("nes", "nes"),
    ] {
        let (model, champion) =
            (Model::builtin(name).unwrap(), Model::load(published(run)).unwrap());
        assert_eq!(
            (model.rules(), model.player(), model.weights()),
            (champion.rules(), champion.player(), champion.weights())
        );
        let stored = Experiment::from_file(published(run).join("experiment.toml")).unwrap();
        let mut preset = Experiment::preset(run).unwrap();
        if let Some(budget) = value_in(&preset.to_toml().unwrap(), "training.stage_budget") {
            let log = published(run).join("generations.csv");
            assert_stages_spent_less(&log, budget.try_into().unwrap());
            preset.set(&[NO_STAGE_BUDGET]).unwrap();
        }
        assert_eq!(stored, preset, "{run}");
        assert_eq!(stored.warnings(), [""; 0], "{run}");
    }
}

#[test]
fn the_column_model_is_its_published_champion() {
    let champion = Model::load(published("columns")).unwrap();
    assert_eq!(Model::builtin("columns").unwrap().named("", ""), champion.named("", ""));
}

#[test]
fn the_modern_model_is_its_published_champion_with_a_wider_search() {
    let mut champion = Model::load(published("evolved-modern")).unwrap();
    champion.set(&["game.garbage_rate=0", "player.lookahead=5", "player.beam=16"]).unwrap();
    assert_eq!(Model::builtin("evolved-modern").unwrap().named("", ""), champion.named("", ""));
    let mut preset = Experiment::preset("modern").unwrap();
    preset.set(&["game.garbage_rate=0.3"]).unwrap();
    let stored = Experiment::from_file(published("evolved-modern").join("experiment.toml"));
    assert_eq!(stored.unwrap(), preset);
}

/// The checksums are those of the runs' champions. Stored runs name these models as teachers, so they
/// must never change.
#[test]
fn learned_models_are_the_champions_of_their_presets() {
    for (name, preset, checksum) in [
        ("neural-8", "learn", 0x972bb6f1),
        ("neural-10", "learn-10", 0x92149692),
        ("neural-20", "learn-20", 0xfce38f3c),
        ("neural-sz", "learn-sz", 0x1e2b8ccb),
        ("neural-nes", "record-nes", 0xfe892e2b),
        ("neural-battle", "learn-battle", 0x6a05aa5a),
        ("neural-modern", "record-modern", 0x47c03bf5),
    ] {
        let (model, mut experiment) =
            (Model::builtin(name).unwrap(), Experiment::preset(preset).unwrap());
        match name {
            "neural-8" => experiment.set(&["player.shortlist=0"]).unwrap(),
            "neural-10" => experiment.set(&["player.shortlist=8"]).unwrap(),
            _ => {}
        }
        assert_eq!(experiment.model(model.weights().into()).unwrap().player(), model.player());
        let bytes: Vec<u8> = model.weights().iter().flat_map(|it| it.to_le_bytes()).collect();
        assert_eq!(crc32fast::hash(&bytes), checksum, "{name}");
        assert!(model.to_json().len() < 2_000_000);
    }
}

#[test]
fn the_built_in_models_stay_under_ten_megabytes() {
    let files = std::fs::read_dir(published("../models")).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 10_000_000, "{bytes}");
}

#[test]
fn the_published_studies_are_what_their_files_describe() {
    for name in ["hidden-layer", "points", "optimizers", "attack", "budget"] {
        let [file, stored] = [format!("{name}.toml"), name.into()]
            .map(|source| StudyBuilder::default().source(published(&source)));
        assert!(file.build().unwrap() == stored.build().unwrap(), "{name}");
    }
}
