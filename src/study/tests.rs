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
    let evolution = &study.arms[2].experiment.evolution;
    assert_eq!((evolution.population, evolution.ga.as_ref().unwrap().mutation_rate), (7, 0.01));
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
    assert_eq!(study.arms[0].experiment.evolution.generations, None);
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
        ("format = 2\nnovelty = 1", "", "`format`: this version reads format 1, not 2"),
        ("seedz = 3", "", "`seeds`"),
        ("seeds = 0", "", "`seeds`: 0 is not in 1 to 1000"),
        ("metric = 'scor'", "", "`score`"),
        ("pairs = [['linear', 'nuero']]", "", "did you mean `neuro`?"),
        ("pairs = [['linear', 'linear']]", "", "different arms"),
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
