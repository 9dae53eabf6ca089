//! Holds the choice of move to the reference, by every path.

use super::*;
use crate::game::Reach;

#[test]
fn the_choice_matches_the_reference_with_and_without_lookahead() {
    let (mut stream, mut standings_seen) = (random::stream(2), [0; 3]);
    for _ in 0..200 {
        let rules = random_rules(&mut stream);
        let (model, board) = (random_model(&mut stream, rules), random_board(&mut stream, &rules));
        let (piece, next) = (pick(&mut stream, &Piece::ALL), pick(&mut stream, &Piece::ALL));
        let steps = Grid::of(&board).drops(piece, rules.top_out);
        let ranks: Vec<_> = steps.iter().map(|step| reference_rank(&model, step, next)).collect();
        let chosen = ranks.iter().position(|rank| ranks.iter().all(|other| rank >= other)).unwrap();
        ranks.iter().for_each(|&(standing, _)| standings_seen[usize::from(standing)] += 1);

        for level in Level::available() {
            let found = Player::at_level(&model, level).explain_position(
                &Position::new(&rules.parts(), board, piece).with_next(&rules.parts(), Some(next)),
            );
            let values: Vec<_> = found.placements.iter().map(|placement| placement.value).collect();
            assert_eq!(
                values,
                ranks.iter().map(|rank| rank.1).collect::<Vec<_>>(),
                "{model:?}\n{board}"
            );
            assert_eq!(found.chosen, chosen, "{model:?}\n{board}");
        }
    }
    assert!(standings_seen.iter().all(|&seen| seen > 20), "{standings_seen:?}");
}

#[test]
fn the_short_cut_through_pairs_chooses_as_the_full_search_does() {
    let (mut stream, mut short_cuts) = (random::stream(7), 0);
    for case in 0..1500 {
        let rules = random_rules(&mut stream);
        let mut model = random_model(&mut stream, rules);
        if case % 4 == 0 {
            let features = Feature::ALL.iter().copied().filter(|it| !it.reads_cells()).collect();
            model = with_random_weights(
                &mut stream,
                rules,
                PlayerSettings { features, ..model.player().clone() },
            );
        }
        let mut player = Player::at_level(&model, pick(&mut stream, &Level::available()));
        for _ in 0..4 {
            let low = Rules { height: rules.height.min(4 + below(&mut stream, 9) as u8), ..rules };
            let board = Board::parse(&random_board(&mut stream, &low).to_string(), &rules).unwrap();
            let (piece, next) = (pick(&mut stream, &Piece::ALL), pick(&mut stream, &Piece::ALL));
            let parts = &rules.parts();
            let position = Position::new(parts, board, piece).with_next(parts, Some(next));
            let Some(quick) = player.scorer.best_of_pairs(Request::of(&position)) else { continue };
            let full = player.explain_position(&position);
            assert_eq!(quick, full.placements[full.chosen].made, "{model:?}\n{board}");
            short_cuts += 1;
        }
    }
    assert!(short_cuts > 1000, "{short_cuts}");
}

#[test]
fn games_played_side_by_side_go_as_they_would_alone() {
    let mut stream = random::stream(3);
    for case in 0..60 {
        let rules = random_rules(&mut stream);
        let model = if case % 2 == 0 {
            random_model(&mut stream, rules)
        } else {
            Model::builtin("dt-10").unwrap()
        };
        let shortlist = pick(&mut stream, &[0, 0, 3, 12]);
        let player = PlayerSettings { lookahead: 0, shortlist, ..model.player().clone() };
        let model = Model::new(rules, player, model.weights().to_vec()).unwrap();
        let (mut together, mut alone) =
            (Player::at_level(&model, pick(&mut stream, &Level::available())), Player::new(&model));
        let mut games: Vec<_> = (0..30).map(|seed| Game::start(&rules, seed)).collect();
        for _ in 0..80 {
            let mut expected = games.clone();
            for game in &mut expected {
                game.play_unchecked(alone.choose_unchecked(game));
            }
            together.advance(&mut games);
            assert!(games.iter().map(Game::board).eq(expected.iter().map(Game::board)));
            games.retain(|game| !game.is_over());
        }
    }
}

#[test]
fn a_wider_player_started_from_a_model_scores_as_it_does() {
    let mut stream = random::stream(4);
    for _ in 0..50 {
        let rules = random_rules(&mut stream);
        let (model, board) = (random_model(&mut stream, rules), random_board(&mut stream, &rules));
        let mut wider =
            PlayerSettings { inputs: Inputs::Scaled, skip: true, ..model.player().clone() };
        wider.features.insert(0, Feature::ColumnHeights);
        wider.features.reverse();
        if wider.hidden.is_empty() {
            wider.hidden.push(2);
        }
        let wider =
            Model::new(rules, wider.clone(), model.weights_for(&rules, &wider).unwrap()).unwrap();
        let scores = |model: &Model| {
            model
                .explain(&board, Piece::T, None)
                .unwrap()
                .placements
                .iter()
                .map(|found| found.score)
                .collect::<Vec<_>>()
        };
        assert_eq!(scores(&wider), scores(&model));
    }
    let error =
        Model::builtin("lee").unwrap().weights_for(&Rules::default(), &PlayerSettings::default());
    assert!(error.unwrap_err().contains("player.skip"));
}

#[test]
fn built_in_models_survive_saving_and_loading() {
    for (name, model) in Model::builtins() {
        let document = crate::settings::Document::from_json(&model.to_json(), name).unwrap();
        assert_eq!((name, Model::from_document(&document).unwrap()), (model.name(), model.clone()));
    }
}

#[test]
fn a_player_remembers_the_scores_of_its_moves_under_any_placements() {
    for placements in ["drop", "keys", "nes"] {
        let mut model = Model::builtin("dt-10").unwrap();
        model.set(&[format!("game.placements={placements}")]).unwrap();
        let mut games: Vec<Game> = (0..5).map(|seed| Game::start(&model.game, seed)).collect();
        let expected: Vec<f32> = Player::new(&model).best_scores(&games).collect();
        let mut player = Player::new(&model);
        player.advance(&mut games);
        assert_eq!(player.last_scores().collect::<Vec<_>>(), expected, "{placements}");
    }
}

#[test]
fn a_shortlist_holds_the_best_moves_of_its_judge_and_the_player_takes_the_best_of_those() {
    let mut stream = random::stream(9);
    for _ in 0..300 {
        let placements = pick(&mut stream, &[Reach::Drop, Reach::Drop, Reach::Keys, Reach::Nes]);
        let rules = Rules { placements, ..random_rules(&mut stream) };
        let (model, shortlist) = (random_model(&mut stream, rules), pick(&mut stream, &[1, 4, 11]));
        let player =
            PlayerSettings { lookahead: 0, avoid_fatal: true, shortlist, ..model.player().clone() };
        let model = Model::new(rules, player, model.weights().to_vec()).unwrap();
        let piece = pick(&mut stream, &Piece::ALL);
        let position = Position::new(&rules.parts(), random_board(&mut stream, &rules), piece);

        let judge = Model::builtin("dt-10").unwrap().with_rules(rules).unwrap();
        let judged = Player::new(&judge).explain_position(&position).placements;
        let mut kept: Vec<usize> = (0..judged.len()).filter(|&it| !judged[it].fatal).collect();
        kept.sort_by(|&a, &b| judged[b].score.total_cmp(&judged[a].score));
        kept.truncate(shortlist.into());
        kept.sort_unstable();

        let mut player = Player::at_level(&model, pick(&mut stream, &Level::available()));
        let found = player.explain_position(&position);
        let score = |index: usize| found.placements[index].score;
        let better = |best, other| if score(other) > score(best) { other } else { best };
        let Some(best) = kept.iter().copied().reduce(better) else { continue };
        assert_eq!(found.chosen, best);
        let mut first: Vec<_> = found.ranked()[..kept.len()].iter().map(|it| it.made).collect();
        first.retain(|made| kept.iter().all(|&it| judged[it].made != *made));
        assert_eq!(first, [], "the list is ranked before the rest");
        let is_listed =
            |it: usize| judged[it].fatal || kept.contains(&it) != found.placements[it].excluded;
        assert!((0..judged.len()).all(is_listed));

        // A learner is shown the same list.
        let expected =
            (0..judged.len()).map(|it| if kept.contains(&it) { score(it) } else { AVOIDED });
        let shown = player.scorer.choices(&[Request::of(&position)]).scores(0, 0);
        assert_eq!(shown, expected.collect::<Vec<_>>());
        let chosen = player.scorer.chosen(0, &position, &[best]).remove(0);
        assert_eq!(chosen.made, judged[best].made);
        assert_eq!(
            [chosen.inputs],
            player.scorer.inputs(Request::of(&position), &[chosen.made])[..]
        );
    }
}
