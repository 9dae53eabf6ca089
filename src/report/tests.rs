use std::path::Path;

use super::*;
use crate::Experiment;

/// No text of any figure may leave its paper, or run into another.
#[track_caller]
fn assert_legible(page: &Page) {
    for plot in &page.plots {
        assert_eq!(plot.picture.clashes(), [""; 0], "{} of {}", plot.stem, page.title);
    }
}

#[test]
fn the_figures_of_published_studies_fit_a_column_and_a_screen() {
    for study in ["hidden-layer", "learned-layer", "optimizers", "points"] {
        let files =
            StudyFiles::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("results").join(study));
        let files = files.unwrap();
        for paper in ["3.33in".parse().unwrap(), Paper::SCREEN] {
            assert_legible(&study::page(&files, paper).unwrap());
        }
    }
}

#[test]
fn the_figures_of_every_kind_of_run_fit_a_column() {
    let (home, mut dirs) = (tempfile::tempdir().unwrap(), Vec::new());
    let small = [
        "generations=3",
        "stages=[]",
        "validation_games=2",
        "playoff_games=2",
        "test_games=2",
        "champion.max_pieces=200",
    ];
    let evolved = ["population=8", "fitness.games=1", "start_pieces=50", "fitness.max_pieces=100"];
    for preset in ["neuro", "tetro", "columns", "neat", "map-elites", "nsga2", "pbt"] {
        let own: &[&str] = if preset == "pbt" { &["population=2", "backups=600"] } else { &[] };
        let mut experiment = Experiment::preset(preset).unwrap();
        experiment.set(&[&small[..], &evolved, own].concat()).unwrap();
        let dir = home.path().join(preset);
        crate::run(&experiment, &dir, crate::Options::default().plots(false)).unwrap();
        assert_legible(
            &page_for(std::slice::from_ref(&dir), None, "3.33in".parse().unwrap()).unwrap(),
        );
        dirs.push(dir);
    }
    assert_legible(&page_for(&dirs, None, "3.33in".parse().unwrap()).unwrap());
}
