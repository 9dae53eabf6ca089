use std::fs;

use super::*;

fn refusal(text: &str) -> String {
    Experiment::from_toml(text).unwrap_err().to_string()
}

#[test]
fn every_preset_is_valid_and_survives_being_stored() {
    for &(name, _) in presets::presets() {
        let preset = Experiment::preset(name).unwrap();
        assert_eq!(preset.name, name);
        assert!(!preset.description.is_empty());
        assert_eq!(Experiment::from_toml(&preset.to_toml().unwrap()).unwrap(), preset);
    }
}

#[test]
fn only_the_optimizer_in_use_has_a_table() {
    let mut experiment = Experiment::preset("neuro").unwrap();
    experiment.set(&["evolution.cma_es.sigma=0.25", "evolution.optimizer=CMA-ES"]).unwrap();
    let text = experiment.to_toml().unwrap();
    assert!(text.contains("sigma = 0.25") && !text.contains("[evolution.ga]"), "{text}");

    let error = experiment.set(&["evolution.ga.elites=2"]).unwrap_err().to_string();
    assert!(error.contains("`evolution.ga`") && error.contains("no effect"), "{error}");
    assert!(refusal("[evolution.cma_es]\nsigma = 1").contains("no effect"));
    assert!(refusal("[evolution]\nleader = 'mean'").contains("has no mean"));
}

#[test]
fn generations_may_be_unlimited_and_do_not_name_the_folder() {
    let endless = Experiment::from_toml("[training]\ngenerations = ' Unlimited'").unwrap();
    assert_eq!(endless.training.generations, None);
    assert_eq!(Experiment::from_toml(&endless.to_toml().unwrap()).unwrap(), endless);

    let folder = |text| Experiment::from_toml(text).unwrap().default_folder().unwrap();
    assert_eq!(endless.default_folder().unwrap(), folder(""));
    assert_ne!(folder("[evolution]\npopulation = 10"), folder(""));
    assert_eq!(folder("name = '../a b/..'").parent(), folder("").parent());
}

#[test]
fn stages_come_first_and_inherit_the_main_settings() {
    let text = "fitness.games = 3\n\
        [[stages]]\ngenerations = 2\nheight = 7\n[[stages]]\ngenerations = 1\ngames = 5";
    let experiment = Experiment::from_toml(text).unwrap();
    let conditions = |generation| {
        let StageSettings { rules, fitness, .. } =
            experiment.stage(experiment.stage_of(generation));
        (rules.height, fitness.games)
    };
    assert_eq!([1, 2, 3, 4, 99].map(conditions), [(7, 3), (7, 3), (20, 5), (20, 3), (20, 3)]);
    assert!(refusal("[[stages]]\ngenerations = 1\nheight = 40").contains("stages[0].height"));
}

#[test]
fn the_cap_never_exceeds_its_limit_even_at_the_start() {
    let experiment = Experiment::from_toml("fitness = { start_pieces = 500, max_pieces = 300 }");
    let cap = super::Contest::of(&experiment.unwrap(), 1).unwrap().cap;
    assert_eq!([0, 200, 600].map(|grown| cap.at(grown)), [300; 3]);
}

#[test]
fn a_start_model_is_found_beside_the_file_and_becomes_weights() {
    let dir = tempfile::tempdir().unwrap();
    let model =
        r#"{"format": 1, "player": {"features": ["holes"], "hidden": []}, "weights": [-4]}"#;
    fs::write(dir.path().join("seed.json"), model).unwrap();
    let text =
        "training.start = 'seed.json'\n[player]\nfeatures = ['bumpiness', 'holes']\nhidden = []";
    fs::write(dir.path().join("wider.toml"), text).unwrap();

    let experiment = Experiment::from_file(dir.path().join("wider.toml")).unwrap();
    assert_eq!(experiment.name, "wider");
    assert_eq!(experiment.training.start_weights, Some(vec![0.0, -4.0]));
    assert!(!experiment.to_toml().unwrap().contains("seed.json"));
    assert!(refusal(text).contains("`training.start`"));
    assert!(
        refusal("training.start_weights = [1, 2]").contains("2 weights, but the player has 29")
    );
}

#[test]
fn products_past_the_limits_are_refused() {
    let crowd = "evolution.population = 100_000\n";
    assert!(refusal(&format!("{crowd}player.hidden = [100]")).contains("weights each"));
    assert!(refusal(&format!("{crowd}fitness.games = 1000")).contains("games each"));
    assert!(
        refusal(&format!("{crowd}stages = [{{generations = 1, games = 1000}}]"))
            .contains("games each")
    );
}
