use std::{fs, path::Path};

use super::*;
use crate::Result;

const ARMS: &str = "[[arms]]\nexperiment = 'linear'\n[[arms]]\nexperiment = 'neuro'\n";

fn read(text: &str, overrides: &[&str]) -> Result<Study> {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("mine.toml"), "[evolution]\npopulation = 7").unwrap();
    fs::write(dir.path().join("trial.toml"), text).unwrap();
    let builder = StudyBuilder::default().source(dir.path().join("trial.toml"));
    overrides.iter().copied().fold(builder, StudyBuilder::set).build()
}

fn names(study: &Study) -> Vec<&str> {
    study.arms.iter().map(|arm| arm.name.as_str()).collect()
}

#[test]
fn a_sweep_tries_every_combination() {
    let text = "[sweep]\nplayer.hidden = [[], [8, 4]]\n'evolution.ga.mutation_rate' = [0.01, 0.5]\n\
                [[arms]]\nexperiment = 'mine.toml'";
    let study = read(text, &[]).unwrap();
    assert_eq!(names(&study)[1], "mine hidden=[] mutation_rate=0.5");
    assert_eq!((study.arms.len(), study.pairs.len()), (4, 6));
    let method = &study.arms[2].experiment.method;
    let Some(crate::experiment::BuiltIn::Ga(ga)) = method.built_in() else { panic!("{method:?}") };
    assert_eq!((method.population(), ga.mutation_rate), (Some(7), 0.01));
    assert_eq!(study.arms[2].experiment.player.hidden, [8, 4]);
}

#[test]
fn the_nearer_setting_wins() {
    let text =
        format!("budget = 1e6\n[set.game]\nheight = 9\nwidth = 9\n{ARMS}set.game.height = 8");
    let study = read(&text, &["game.width=7", "seeds=3", "seed=0"]).unwrap();
    let boards =
        study.arms.iter().map(|arm| (arm.experiment.game.width, arm.experiment.game.height));
    assert!(boards.eq([(7, 9), (7, 8)]));
    assert_eq!(study.budget(), Some(1_000_000));
    assert_eq!(study.arms[0].experiment.training.generations, None);
    assert!(study.trials(Path::new("")).map(|trial| trial.experiment.seed).eq([0, 0, 1, 1, 2, 2]));
    assert!(study.warnings()[0].contains("rules differ"));
}

#[test]
fn a_study_reads_back_from_its_own_text() {
    let text = format!(
        "budget = 500\nmetric = 'score'\npairs = [['neuro', 'mine']]\n{ARMS}\
         [[arms]]\nexperiment = 'mine.toml'\nset.stages = [{{generations = 1, height = 6}}]"
    );
    let study = read(&text, &[]).unwrap();
    assert_eq!(study.pairs, [[1, 2]]);
    assert_eq!(read(&study.to_toml().unwrap(), &[]).unwrap(), study);
}

#[test]
fn an_experiment_can_face_itself() {
    let study = StudyBuilder::default().source("neuro").source("neuro").build().unwrap();
    assert_eq!(names(&study), ["neuro", "neuro #2"]);
    assert!(study.warnings()[0].contains("same settings"));
}

#[test]
fn faults_name_the_file_and_the_key() {
    for (head, tail, expected) in [
        ("format = 4\nnovelty = 1", "", "`format`: this version reads up to format 3, not 4"),
        ("seedz = 3", "", "`seeds`"),
        ("seeds = 0", "", "`seeds`: 0 is not in 1 to 1000"),
        ("metric = 'scor'", "", "`score`"),
        ("pairs = [['linear', 'nuero']]", "", "did you mean `neuro`?"),
        ("pairs = [['linear', 'linear']]", "", "different arms"),
        ("baseline = 'nuero'", "", "`baseline`: no arm is named `nuero`; did you mean `neuro`?"),
        ("references = ['dt-1O']", "", "did you mean `dt-"),
        ("references = ['lee']\nsweep.game.height = [6, 7]", "", "differ in their rules"),
        ("placement_budget = 0", "", "`placement_budget`: 0 is not in"),
        ("sweep.player.hidden = {}", "", "or a table from label to value"),
        ("", "folder = '../outside'", "`arms.folder`"),
        ("set.seed = 4", "", "`set.seed`"),
        ("sweep.game.height = 10", "", "`sweep.game.height`: must be a list"),
        ("sweep.game.height = [10, 99]", "", "`game.height`: 99 is not in"),
        ("sweep = {a = [1, 2, 3, 4, 5, 6, 7, 8, 9], b = [1, 2, 3, 4, 5, 6, 7, 8]}", "", "64 arms"),
        ("", "set.player.hiden = [2]", "`arms[1]`"),
        ("", "name = 'linear'", "two are named `linear`"),
        ("", "[[arms]]\nname = 'third'", "`arms[2]`: `experiment` must be"),
        ("", "[[arms]]\nexperiment = 'nuero'", "did you mean `neuro`?"),
    ] {
        let Err(crate::Error::Input(message)) = read(&format!("{head}\n{ARMS}{tail}"), &[]) else {
            panic!("accepted: {head} {tail}");
        };
        assert!(message.contains("trial.toml") && message.contains(expected), "{message}");
    }
}

fn pair_names(study: &Study) -> Vec<String> {
    let names = names(study);
    study.pairs.iter().map(|&[a, b]| format!("{} / {}", names[a], names[b])).collect()
}

#[test]
fn labels_name_the_arms_however_the_table_is_nested() {
    for sweep in [
        "sweep.player.hidden = { none = [], 'two layers' = [8, 4] }",
        "[sweep.'player.hidden']\nnone = []\n'two layers' = [8, 4]",
        "[sweep.Player]\nhidden.none = []\nhidden.'two layers' = [8, 4]",
    ] {
        let study = read(&format!("{sweep}\n[[arms]]\nexperiment = 'neuro'"), &[]).unwrap();
        assert_eq!(names(&study), ["neuro hidden=none", "neuro hidden=two layers"]);
        assert_eq!(study.arms[1].experiment.player.hidden, [8, 4]);
        assert_eq!(study.arms[1].swept["player.hidden"], "two layers");
        assert_eq!(read(&study.to_toml().unwrap(), &[]).unwrap(), study);
    }
    let nested = "[sweep]\nevolution.cma_es.sigma = [1, 2]\nstages.0.games = [3]\n[[arms]]\nexperiment = 'cma-es'";
    assert_eq!(names(&read(nested, &[]).unwrap())[1], "cma-es sigma=2 games=3");
}

#[test]
fn a_baseline_is_one_arm_or_one_at_each_point_of_the_sweep() {
    let text = format!("sweep.game.height = [6, 8]\n{ARMS}");
    let each = ["neuro height=6 / linear height=6", "neuro height=8 / linear height=8"];
    assert_eq!(pair_names(&read(&text, &["baseline=linear"]).unwrap()), each);
    assert_eq!(
        pair_names(&read(&format!("pairs = [['neuro', 'linear']]\n{text}"), &[]).unwrap()),
        each
    );
    let one = read(&text, &["baseline=linear height=8"]).unwrap();
    assert_eq!(one.pairs, [[0, 1], [2, 1], [3, 1]]);
}

#[test]
fn an_ablation_judges_each_feature_against_the_whole() {
    let study = StudyBuilder::default().source("lee").set("leave_one_out=true").build().unwrap();
    let whole = &study.arms[0].experiment.player.features;
    assert_eq!(study.pairs, [[1, 0], [2, 0], [3, 0], [4, 0]]);
    for (arm, feature) in study.arms[1..].iter().zip(whole) {
        let rest = &arm.experiment.player.features;
        assert_eq!(arm.name, format!("lee without {}", feature.name()));
        assert!(rest.len() == 3 && !rest.contains(feature));
    }
    assert_eq!(read(&study.to_toml().unwrap(), &[]).unwrap(), study);
}

#[test]
fn a_study_that_cannot_name_a_winner_says_so_beforehand() {
    let text = "seeds = 6\n[sweep]\nevolution.population = [10, 20, 30]\nfitness.games = [1, 2, 3]\n\
                [[arms]]\nexperiment = 'neuro'";
    let warnings = read(text, &[]).unwrap().warnings();
    assert!(warnings[0].contains("36 pairs") && warnings[0].contains("at least 7 seeds"));
    for remedy in ["seeds=7", "baseline=neuro population=10 games=1"] {
        assert_eq!(read(text, &[remedy]).unwrap().warnings(), [""; 0]);
    }
}

#[test]
fn a_budget_of_pieces_is_not_fair_to_a_player_without_lookahead() {
    let text = "sweep.player.lookahead = [0, 1]\n[[arms]]\nexperiment = 'neuro'";
    let warnings = |budget| read(text, &[budget]).unwrap().warnings().concat();
    assert!(warnings("budget=1e6").contains("24 times as many placements"));
    assert!(!warnings("placement_budget=1e6").contains("placements"));
}

#[test]
fn an_override_replaces_a_stored_baseline_and_unmarks_a_swept_key() {
    let text = "baseline = 'neuro height=6'\nsweep.game.height = [6, 7, 8]\n[[arms]]\nexperiment = 'neuro'";
    let stored = read(text, &[]).unwrap().to_toml().unwrap();
    assert_eq!(read(&stored, &["baseline=neuro height=8"]).unwrap().pairs, [[0, 2], [1, 2]]);
    let overridden =
        read(&format!("sweep.game.height = [6, 7]\n{ARMS}"), &["game.height=9"]).unwrap();
    assert!(overridden.arms.len() == 2 && overridden.arms.iter().all(|arm| arm.swept.is_empty()));
}
