//! What pages and figures say is so, however a game or a run has ended.

use std::fs;

use serde_json::Value;

use crate::{replays::replay, sandbox::Sandbox};

/// The whole numbers in a text.
fn numbers(text: &str) -> Vec<u64> {
    let text = text.replace(',', "");
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

fn outcome(game: &Value) -> &str {
    game["outcome"].as_str().unwrap()
}

#[test]
fn a_game_with_all_its_lines_has_finished_and_a_match_says_why_it_was_lost() {
    let sandbox = Sandbox::new();
    sandbox.ok("watch neural-nes --set game.max_lines=12 --html game.html");
    let page = sandbox.read("game.html");
    let (section, games) = replay(&page);
    assert!(outcome(&games[0]).starts_with("finished"), "{}", outcome(&games[0]));
    assert!(games[0]["skipped"] == 0 && !section.contains("leaves out"));

    sandbox.ok("versus block-battle tetro --html match.html");
    let page = sandbox.read("match.html");
    let (section, games) = replay(&page);
    assert!(section.contains("The match of seed"));
    assert!(outcome(&games[1]).starts_with("lost") && outcome(&games[1]).contains(": its "));
}

#[test]
fn a_replay_that_is_cut_short_gives_the_champions_real_end() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --set game.height=10 --set champion.max_pieces=100000 --out run");
    let pieces: u64 = sandbox.column("run/games.csv", "pieces")[0].parse().unwrap();
    assert_eq!(sandbox.column("run/games.csv", "ended")[0], "died");
    let (_, games) = replay(&sandbox.read("run/report.html"));
    let champion = outcome(games.last().unwrap());
    let [shown, real] = numbers(champion)[..] else { panic!("{champion}") };
    assert!(shown < real && real == pieces && champion.contains("topped out"), "{champion}");
}

#[test]
fn the_pieces_that_a_replay_shows_and_skips_are_the_whole_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("watch dt-20 --max-pieces 2000 --html game.html");
    let (_, games) = replay(&sandbox.read("game.html"));
    let moves = games[0]["frames"].as_array().unwrap().len() as u64 - 1;
    assert!(moves < 2000);
    assert_eq!(moves + games[0]["skipped"].as_u64().unwrap(), 2000);
}

#[test]
fn the_effects_of_a_move_under_review_add_up_to_its_gap() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", "###..##...\n#########.\n");
    for model in ["neuro", "nes", "neural-8", "neural-nes --set player.search=0"] {
        let found = sandbox
            .json(&format!("explain {model} --board board.txt --piece T --next S --move 1,0"));
        let value = |index: &Value| {
            found["placements"][index.as_u64().unwrap() as usize]["value"].as_f64().unwrap()
        };
        let gap = value(&found["move"]["index"]) - value(&found["chosen"]);
        let effects = found["move"]["effects"].as_object().unwrap().values();
        let total: f64 = effects.map(|effect| effect.as_f64().unwrap()).sum();
        assert!(gap < 0.0 && (total / gap - 1.0).abs() < 1e-3, "{model}: {total} of {gap}");
    }
}

#[test]
fn a_feature_that_does_harm_is_said_to() {
    let sandbox = Sandbox::new();
    let model = r#"{"game": {"height": 6}, "weights": [-4, -1, 0.5, 0], "player": {"hidden": [],
        "features": ["holes", "landing_height", "bumpiness", "max_height"], "lookahead": 0, "inputs": "raw"}}"#;
    sandbox.write("bumpy.json", model);
    let text = sandbox.ok("inspect bumpy.json --positions 20 --games 200").stdout;
    let row = |name: &str| text.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(text.contains("plays better without bumpiness."), "{text}");
    assert!(row("bumpiness").contains(" better ") && row("bumpiness").contains('+'), "{text}");
    assert!(row("holes").contains(" worse ") && row("holes").contains('−'), "{text}");
    assert!(row("max_height").contains(" the same "), "{text}");
}

#[test]
fn the_figures_of_the_largest_column_network_stay_small() {
    let sandbox = Sandbox::new();
    let units = "--set player.column_units=256 --set player.row_units=256 --set player.lookahead=0";
    sandbox.ok(&format!("run small.toml {units} --set training.generations=1 --out run"));
    for figure in ["patterns", "weights"] {
        let file = fs::read(sandbox.path(&format!("run/{figure}.png"))).unwrap();
        let height = u32::from_be_bytes(file[20..24].try_into().unwrap());
        assert!(height < 8000, "{figure} is {height} pixels high");
        let svg = sandbox.read(&format!("run/{figure}.svg"));
        assert!(svg.contains("are shown") && !svg.contains("does not fit"), "{figure}");
    }
}

#[test]
fn a_study_that_names_no_winner_advises_a_new_one_on_other_seeds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "other.toml",
        sandbox.read("small.toml").replace("population = 16", "population = 6"),
    );
    let text =
        sandbox.ok("compare small.toml other.toml --seeds 3 --set metric=lines --out study").stdout;
    let advice = text.lines().find_map(|line| line.trim().strip_prefix("evomino "));
    let advice = advice.unwrap_or_else(|| panic!("{text}"));
    let (command, seeds) = advice.split_once(" --seeds ").unwrap();
    let fresh = sandbox.json(&format!("{command} --seeds 2 {}", seeds.split_once(' ').unwrap().1));
    let runs = format!("{}/runs.csv", fresh["folder"].as_str().unwrap());
    assert_eq!(sandbox.column(&runs, "training_seed"), ["4", "5", "4", "5"]);
    assert_eq!(sandbox.column("study/runs.csv", "training_seed").len(), 6);
}

#[test]
fn no_words_name_a_shade_that_dark_mode_swaps() {
    let sandbox = Sandbox::new();
    let network = "--set player.column_units=2 --set player.hidden=[16] --set player.lookahead=0";
    sandbox.ok(&format!(
        "run small.toml {network} --set evolution.optimizer=map_elites \
         --set training.generations=1 --out run"
    ));
    let shades = ["black", "white", "dark", "light", "pale", "bright"];
    for file in ["patterns.svg", "weights.svg", "map.svg", "fitness.svg", "search.svg"] {
        let svg = sandbox.read(&format!("run/{file}")).to_lowercase();
        let texts = svg.split('<').filter_map(|element| element.split_once('>'));
        let words: Vec<&str> = texts.flat_map(|(_, text)| text.split_whitespace()).collect();
        let shade = words.iter().find(|word| shades.iter().any(|shade| word.starts_with(shade)));
        assert_eq!(shade, None, "{file}");
        assert!(file != "patterns.svg" || words.contains(&"wall"), "the key names the wall");
    }
}
