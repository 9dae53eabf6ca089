//! Replays and move reviews. `python/tests/test_browser.py` steps through the pages.

use serde_json::Value;

use crate::sandbox::{SMALL, Sandbox};

/// The part of a page that replays games, and the games in it.
pub fn replay(page: &str) -> (&str, Vec<Value>) {
    let between = |start: &str, end: &str| {
        let rest = page.split_once(start).unwrap().1;
        rest.split_once(end).unwrap().0
    };
    let json = between(r#"type="application/json">"#, "</script>");
    let recording: Value = serde_json::from_str(json).unwrap();
    let section = between(r#"<section id="replay""#, "</section>");
    (section, recording["games"].as_array().unwrap().clone())
}

#[test]
fn a_report_replays_the_first_leader_a_later_one_and_the_champion() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", SMALL);
    let run = sandbox.json("run small.toml --out run --set champion.finalists=1");
    let (_, games) = replay(&sandbox.read("run/report.html"));
    let last = run["champion_generation"].as_u64().unwrap();
    assert_eq!(games.len() as u64, last.min(3));
    assert_eq!(games[games.len() - 1]["name"], format!("Champion, generation {last}"));
}

#[test]
fn a_replay_of_long_games_stays_small_and_shows_their_ends() {
    let sandbox = Sandbox::new();
    sandbox.ok("watch dt-20 nes neural-8 --max-pieces 3000 --html games.html");
    let page = sandbox.read("games.html");
    let (section, games) = replay(&page);
    assert!(section.len() < 290_000, "{}", section.len());
    assert_eq!(games[0]["outcome"], "alive when the cap ended the game at piece 3,000");
    assert_eq!(games[1]["labels"], serde_json::json!(["Points", "Lines", "Level", "Tetris share"]));
    assert!(games[1]["outcome"].as_str().unwrap().starts_with("topped out"));
}

#[test]
fn a_replayed_match_is_the_first_that_versus_counts() {
    let sandbox = Sandbox::new();
    for seed in 1..4 {
        let line = format!("versus lee tetro --seed {seed}");
        let standings = sandbox.json(&format!("{line} --matches 1"));
        sandbox.ok(&format!("{line} --html match.html"));
        let (_, games) = replay(&sandbox.read("match.html"));
        let outcome = games[0]["outcome"].as_str().unwrap();
        assert_eq!(outcome.starts_with("won"), standings["wins"] == 1, "{outcome}");
        let rounds = standings["mean_rounds"].as_f64().unwrap();
        assert!(
            outcome.split(':').next().unwrap().ends_with(&format!("in round {rounds}")),
            "{outcome}: {standings}"
        );
    }
}

#[test]
fn a_review_ranks_your_move_and_names_what_it_costs_within_100_columns() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", "#########.\n".repeat(4));
    let review = |model: &str, own: &str| {
        sandbox.run(&format!("explain {model} --board board.txt --piece I --move {own}"))
    };
    let says = |own| review("dellacherie", own).expect(0, &[]).stdout;
    assert!(says("10,1").contains("Your move is the one that this player makes."));
    // Lying flat against the right wall, it covers the well.
    let covered = says("7,0");
    let costs = covered.lines().find(|line| line.starts_with("It loses most by")).unwrap();
    assert!(costs.contains("holes"), "{covered}");
    review("dellacherie", "0,0").expect(2, &["--move"]);
    review("dellacherie", "8,0").expect(2, &["no such move"]);

    for model in ["evomino-20", "neural-8", "neuro", "nes"] {
        let text = review(model, "7,0").expect(0, &[]).stdout;
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    }
}
