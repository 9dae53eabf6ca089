use super::{fate::Death, *};
use crate::{
    game::{Game, Rules},
    measure::{Ending, Evaluator, JobControl},
    player::Model,
    settings::Document,
};

mod modern;

/// The common rules of modern Tetris, with some garbage.
pub(crate) const MODERN: [&str; 6] = [
    "game.placements=srs",
    "game.pieces=bag",
    "game.hold=true",
    "game.previews=5",
    "game.scoring=guideline",
    "game.garbage_rate=0.3",
];

const NETWORK: &str = r#"{"weights": [
    0.3, -0.4, 0.2, -0.1, 0.9, 0.1,   0.5, 0.2, 0.1, -0.3, 0.8, -0.2,
    -0.6, 0.7, -0.2, 0.3, -0.5, 0.4,   0.1, -0.9, 0.4, 0.1, 0.6, 0.3,
    -0.9, -0.5, 0.4, -0.7, 0.2]}"#;

pub(crate) fn with(mut document: Document, overrides: &[&str]) -> Model {
    overrides.iter().for_each(|assignment| document.set(assignment).unwrap());
    Model::from_document(&document).unwrap()
}

pub(crate) fn network(overrides: &[&str]) -> Model {
    with(Document::from_json(NETWORK, "network").unwrap(), overrides)
}

pub(crate) fn linear(overrides: &[&str]) -> Model {
    with(Document::of(&Model::builtin("dellacherie").unwrap(), "linear").unwrap(), overrides)
}

pub(crate) fn wound_to(moment: Moment, model: &Model, seed: u64, cap: Option<u64>) -> Playback {
    let mut playback = Playback::new(model, seed, cap);
    playback.seek(moment);
    playback.arrive(&JobControl::default()).unwrap();
    playback
}

#[test]
fn a_playback_is_the_game_that_is_measured() {
    let control = JobControl::default();
    let evaluator = Evaluator::on_threads(Some(1), control.clone()).unwrap();
    let mut endings = Vec::new();
    for top_out in ["overflow", "overflow_after_clears", "blocked_spawn"] {
        let rules = ["game.height=6", "game.width=7", &format!("game.top_out={top_out}")];
        for model in [linear(&rules), network(&rules)] {
            for row in evaluator
                .play_each(std::slice::from_ref(&model), &[1, 2, 3, 4], 40)
                .unwrap()
                .concat()
            {
                let mut acted = Playback::new(&model, row.seed, Some(40));
                while acted.fate().is_none() {
                    acted.beat();
                }
                for playback in [acted, wound_to(Moment::BeforeEnd(0), &model, row.seed, Some(40))]
                {
                    let crate::game::Position { lines, score, pieces, .. } =
                        *playback.game().position();
                    assert_eq!((lines, score, pieces), (row.lines, row.score, row.pieces));
                    assert_eq!(playback.fate().and_then(Fate::ending), Some(row.ended));
                }
                endings.push(row.ended);
            }
        }
    }
    assert!(endings.contains(&Ending::Died) && endings.contains(&Ending::Capped));
}

#[test]
fn keys_lead_to_the_placement_and_colours_follow_the_board() {
    for seed in 0..20 {
        let model = linear(&["game.height=7", "game.top_out=overflow_after_clears"]);
        let (mut inspector, mut scene) = (Inspector::new(&model), Scene::new(&model.game, seed));
        while !scene.game().is_over() && scene.game().pieces() < 60 {
            let mut turn = Turn::new(inspector.decide(scene.game()), &scene);
            let made = std::iter::repeat_with(|| turn.beat(&scene)).flatten().next().unwrap();
            assert_eq!(Some(turn.falling().placement()), made.placement());
            scene.play(made);
            let picture = scene.picture();
            for (x, y) in (0..10).flat_map(|x| (0..11).map(move |y| (x, y))) {
                assert_eq!(picture.cell(x, y) != Cell::Empty, scene.game().board().is_filled(x, y));
            }
        }
    }
}

#[test]
fn seeking_lands_on_the_exact_piece_from_either_side() {
    let model = linear(&["game.height=8"]);
    let end = wound_to(Moment::After(u64::MAX), &model, 1, None).game().pieces();
    assert!(end > 100);
    for left in [1, 16, 30, 77, end, end + 5] {
        let goal = end.saturating_sub(left);
        let mut playback = wound_to(Moment::BeforeEnd(left), &model, 1, None);
        assert_eq!(playback.game().pieces(), goal);
        playback.seek(Moment::After(goal / 2));
        playback.arrive(&JobControl::default()).unwrap();
        let direct = wound_to(Moment::After(goal / 2), &model, 1, None);
        assert_eq!(playback.game().board(), direct.game().board());
    }
}

#[test]
fn a_graph_shows_each_of_its_links_once() {
    let file = r#"{"player": {"hidden": [], "graph": [[0, 4], [5, 2], [1], [6, 7, 4, 5]]},
        "weights": [0.5, 1, 1,  2, 3, 0,  4, 1,  -1, 5, -2, -3, 0]}"#;
    let model = Model::from_json(file).unwrap();
    let decision = Inspector::new(&model).decide(&Game::new(&model.game, 0).unwrap());
    assert_eq!(decision.wiring.shape(), "5-2-1-1");
    let links = (0..3).flat_map(|depth| decision.links(depth));
    let links: Vec<_> = links.map(|link| (link.depth, link.from, link.weight as i8)).collect();
    let last = [(0, 4, -2), (1, 0, -3), (1, 1, 5), (2, 0, -1)];
    assert_eq!(
        links,
        [&[(0, 0, 0), (0, 4, 1), (0, 1, 4), (0, 2, 3), (1, 0, 2)][..], &last].concat()
    );
    assert_eq!(decision.score(), decision.choice().score);
}

#[test]
fn each_way_for_a_game_to_end_has_its_fate() {
    let fate = |rule: &str, cap| {
        let model = linear(&["game.height=5", rule]);
        wound_to(Moment::BeforeEnd(0), &model, 1, cap).fate().unwrap()
    };
    assert_eq!(fate("game.top_out=overflow", None), Fate::Died(Death::Overflow));
    assert_eq!(fate("game.top_out=overflow_after_clears", None), Fate::Died(Death::Overflow));
    assert_eq!(fate("game.top_out=blocked_spawn", None), Fate::Died(Death::BlockedSpawn));
    assert_eq!(fate("game.max_lines=1", None), Fate::Finished);
    assert_eq!(fate("game.max_lines=1", Some(2)), Fate::Capped);
}

#[test]
fn a_match_ends_by_a_death_alone_and_says_which() {
    let rules = Rules { max_lines: Some(1), ..Rules::block_battle() };
    let entrant = |name| (String::new(), Model::builtin(name).unwrap().with_rules(rules).unwrap());
    let mut seen = Vec::new();
    for names in [["block-battle", "lee"], ["tetro", "dt-20"], ["tetro", "tetro"]] {
        for seed in 0..30 {
            let mut duel = Duel::new(&names.map(entrant), seed);
            while duel.fates().is_none() {
                duel.play();
            }
            for (fate, scene) in duel.fates().unwrap().into_iter().zip(&duel.scenes) {
                assert!(fate == Fate::Won || scene.game().has_died());
                seen.push(fate);
            }
        }
    }
    for fate in [Fate::Won, Fate::Drew, Fate::Lost(Death::Garbage), Fate::Lost(Death::BlockedSpawn)]
    {
        assert!(seen.contains(&fate), "{fate:?}");
    }
}
