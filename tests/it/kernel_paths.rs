//! A player is the same under any rules, and its settings are true of its weights.

use evomino::{Evaluation, Model, Options, Rules};

fn model(name: &str, overrides: &[&str]) -> evomino::Result<Model> {
    let mut model = Model::load(name)?;
    model.set(overrides).map(|()| model)
}

fn lines(model: &Model) -> Vec<u64> {
    let result = evomino::evaluate(model, &Evaluation::games(20), Options::default()).unwrap();
    result.games().iter().map(|game| game.lines).collect()
}

#[test]
fn the_scoring_does_not_change_a_player_with_a_shortlist() {
    let low = ["game.height=8", "player.lookahead=0"];
    let with = |more: &[&str]| lines(&model("lee", &[&low, more].concat()).unwrap());
    let listed = with(&["player.shortlist=1"]);
    assert_ne!(listed, with(&[]));
    for other in ["game.scoring=block_battle", "game.scoring=nes"] {
        assert_eq!(with(&["player.shortlist=1", other]), listed, "{other}");
    }
}

#[test]
fn a_model_of_format_3_keeps_its_moves_where_its_shortlist_was_idle() {
    let text = |format: u32, scoring: &str| {
        format!(
            r#"{{"format": {format}, "game": {{"scoring": "{scoring}"}}, "weights": [-1],
                "player": {{"features": ["holes"], "hidden": [], "shortlist": 2}}}}"#
        )
    };
    let shortlist = |text: String| Model::from_json(&text).unwrap().player().shortlist;
    assert_eq!(shortlist(text(3, "lines")), 2);
    assert_eq!(shortlist(text(3, "block_battle")), 0);
    assert_eq!(shortlist(text(4, "block_battle")), 2);

    // What is set now acts, whatever the format of the file.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.json");
    let loaded = |scoring, change: &str| {
        std::fs::write(&path, text(3, scoring)).unwrap();
        Model::load_with(&path, None, &[change.into()]).unwrap().player().shortlist
    };
    assert_eq!(loaded("block_battle", "player.shortlist=5"), 5);
    assert_eq!(loaded("block_battle", "game.scoring=lines"), 0);
    assert_eq!(loaded("lines", "game.scoring=block_battle"), 2);
}

#[test]
fn weights_cannot_be_given_a_meaning_that_they_were_not_trained_for() {
    for (name, output) in [
        ("dt-10", "lost_points"),
        ("dt-10", "log_risk"),
        ("neural-8", "lost_points"),
        ("neural-nes", "preference"),
    ] {
        let error = model(name, &[&format!("player.output={output}")]).unwrap_err();
        assert!(error.to_string().contains("player.output"), "{error}");
    }
    assert!(model("dt-10", &["player.output=value"]).is_ok());
    assert!(model("neural-8", &["player.output=log_risk"]).is_ok());
}

#[test]
fn every_rule_that_acts_is_in_the_rules_line() {
    let nes = ["game.placements=nes", "game.input=tapping"];
    let line = |changes: &[&str]| model("dt-10", changes).unwrap().rules().to_string();
    assert_eq!(line(&[]), Rules::default().to_string());
    for change in [
        "game.width=9",
        "game.height=9",
        "game.pieces=bag",
        "game.top_out=overflow_after_clears",
        "game.placements=keys",
        "game.solid_rows_every=9",
        "game.level=9",
        "game.input=auto_repeat",
        "game.tap_frames=9",
        "game.max_score=50",
        "game.max_lines=50",
        "game.reaction_frames=9",
    ] {
        assert_ne!(line(&[nes[0], nes[1], change]), line(&nes), "{change}");
    }
}
