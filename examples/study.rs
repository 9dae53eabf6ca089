//! A study: does a third feature help a linear player?
//!
//! Run it with `cargo run --release --example study`.

use evomino::{Experiment, Options, StudyBuilder, StudyEvent};

#[expect(clippy::print_stdout, reason = "this is a program, not the library")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut two = Experiment::preset("linear")?;
    two.set(&["game.height=7", "player.lookahead=0", "player.features=[max_height, bumpiness]"])?;
    let mut three = two.clone();
    three.set(&["player.features=[max_height, bumpiness, holes]"])?;

    // Both arms get the same seeds and the same number of training pieces.
    let study = StudyBuilder::default()
        .arm("without holes", two)
        .arm("with holes", three)
        .set("evolution.population=30")
        .budget(20_000)
        .seeds(6)
        .build()?;

    let folder = tempfile::tempdir()?;
    let options = Options::default().on_study_event(|event| {
        if let StudyEvent::RunFinished { trial, files, .. } = event
            && let Some(test) = files.test()
        {
            println!("{}: {:.1} lines a game", trial.label(), test.mean_lines());
        }
    });
    let files = evomino::compare(&study, &folder, options)?;
    println!("{}", files.conclusions().join("\n"));
    assert_eq!(files.compare().verdicts[0].winner.as_deref(), Some("with holes"));
    Ok(())
}
