use std::{sync::Arc, time::Duration};

use insta::assert_snapshot;
use ratatui::{buffer::Buffer, crossterm::event::KeyCode, layout::Rect, style::Color};

use super::{
    live::Live,
    play::Play,
    watch::Watch,
    window::{Screen, Window},
    *,
};
use crate::{
    experiment::{Experiment, Metric},
    measure::Evaluator,
    replay::{
        Moment, TOP_LEVEL,
        tests::{linear, network, with, wound_to},
    },
    settings::Document,
    train::GenerationRow,
};

mod modern;

fn buffer(window: &mut Window<'_, impl Screen>, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    window.draw(&mut buffer);
    buffer
}

fn text(window: &mut Window<'_, impl Screen>, width: u16, height: u16) -> String {
    let buffer = buffer(window, width, height);
    let row = |y| (0..width).map(|x| buffer[(x, y)].symbol()).collect::<String>();
    (0..height).map(|y| row(y).trim_end().to_owned() + "\n").collect()
}

fn type_keys(window: &mut Window<'_, impl Screen>, keys: &str) {
    for key in keys.chars() {
        window.press(match key {
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '\n' => KeyCode::Enter,
            letter => KeyCode::Char(letter),
        });
    }
}

fn wait(window: &mut Window<'_, impl Screen>, tenths: u32) {
    (0..tenths).for_each(|_| window.tick(Duration::from_millis(100)));
}

#[test]
fn watch_screens() {
    let mut playback = wound_to(Moment::After(27), &network(&[]), 1, None);
    let mut screen = Watch::new("network", &mut playback);
    let window = &mut Window::new(&mut screen, true);
    assert_snapshot!("watch_network", text(window, 80, 24));
    type_keys(window, "w");
    assert_snapshot!("watch_weights_small", text(window, 76, 18));
    type_keys(window, "?");
    assert_snapshot!("watch_help", text(window, 80, 24));
    assert_snapshot!("too_small", text(window, 40, 8));

    let mut playback = wound_to(Moment::BeforeEnd(0), &linear(&["game.height=8"]), 1, None);
    let mut screen = Watch::new("linear", &mut playback);
    assert_snapshot!("watch_linear_ended", text(&mut Window::new(&mut screen, true), 110, 24));
}

#[test]
fn watch_keys_steer_the_replay() {
    let after = |keys: &str, tenths| {
        let mut playback = Playback::new(&linear(&[]), 1, Some(200));
        let mut screen = Watch::new("", &mut playback);
        let window = &mut Window::new(&mut screen, true);
        type_keys(window, keys);
        wait(window, tenths);
        (playback.seed(), playback.game().pieces())
    };
    assert_eq!(after(" ", 50), (1, 0));
    assert_eq!(after("?", 50), (1, 0));
    assert_eq!(after("→→→←", 50), (1, 2));
    assert_eq!(after("g12x3\n", 50), (1, 123));
    assert_eq!(after("→→n", 50), (2, 0));
    assert_eq!(after("++++++++", 50), (1, 200));
    assert!(after("-", 50).1 < after("", 50).1);
}

#[test]
fn every_size_and_shape_can_be_drawn() {
    let wide = ["player.features=[column_heights,row_fill_counts]", "player.hidden=[40,1,3]"];
    let mut document = Document::from_json(r#"{"player": {"skip": true}}"#, "wide").unwrap();
    document.set_value("weights", vec![0.5; 22 * 40 + 41 + 6 + 4 + 21].into()).unwrap();
    let tall = linear(&["game.width=16", "game.height=28"]);
    for model in [with(document, &wide), tall, network(&["game.width=4", "game.height=4"])] {
        let mut games =
            [&model, &linear(&[])].map(|it| (String::new(), Playback::new(it, 1, None)));
        film(&mut games[..1], 1, &JobControl::default()).unwrap();
        film(&mut games, 1, &JobControl::default()).unwrap();
        let [(_, mut playback), _] = games;
        let mut screen = Watch::new("", &mut playback);
        for keys in ["", "w↓↓", "g", "?"] {
            let window = &mut Window::new(&mut screen, false);
            type_keys(window, keys);
            for (width, height) in (0..200).step_by(3).zip([0, 1, 18, 19, 24, 31, 70].repeat(10)) {
                let cells = buffer(window, width, height).content;
                assert!(
                    cells.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
                );
            }
        }
    }
}

#[test]
fn play_screens() {
    let mut screen = Play::new("linear", &linear(&[]), 1, 1);
    let window = &mut Window::new(&mut screen, true);
    type_keys(window, "←←←← →→→→ ↓↓↑ ↓↓↓z←");
    assert_snapshot!("play", text(window, 80, 24));
    type_keys(window, "hp");
    assert_snapshot!("play_hint", text(window, 80, 24));
}

#[test]
fn gravity_grows_with_the_level_and_stops_for_a_pause() {
    let pieces = |level, keys: &str| {
        let mut screen = Play::new("", &linear(&[]), 1, level);
        let window = &mut Window::new(&mut screen, true);
        type_keys(window, keys);
        wait(window, 100);
        screen.game().pieces()
    };
    assert_eq!(pieces(1, ""), 0);
    assert_eq!(pieces(1, &"↓".repeat(20)), 1);
    assert!(pieces(TOP_LEVEL, "") > 5);
    assert_eq!(pieces(TOP_LEVEL, "p   "), 0);
}

#[test]
fn the_model_takes_over_and_hands_back() {
    let model = linear(&[]);
    let mut screen = Play::new("", &model, 1, 1);
    let window = &mut Window::new(&mut screen, true);
    type_keys(window, "←←↓m  ");
    wait(window, 200);
    let game = screen.game().clone();
    assert!(game.lines() > 5);
    assert_eq!(
        game.board(),
        wound_to(Moment::After(game.pieces()), &model, 1, None).game().board()
    );
    type_keys(&mut Window::new(&mut screen, true), "m ");
    assert_eq!(screen.game().pieces(), game.pieces() + 1);
}

/// The leader of generation 6 is the first that never dies.
fn validated(generation: u64) -> GenerationRow {
    GenerationRow {
        generation,
        validation_lines: Some(40.0 * generation as f64),
        validation_score: Some(0.0),
        validation_deaths: Some(if generation < 6 { 10 } else { 0 }),
        ..Default::default()
    }
}

#[test]
fn each_new_leader_takes_over_the_board_at_once() {
    let (feed, control) = (Feed::default(), JobControl::default());
    let (strong, blind) = (linear(&[]), linear(&["weights=[0,0,0,0,0,0]"]));
    let members = std::slice::from_ref(&blind);
    feed.hear(Event::Playing { generation: 1, members, seeds: &[5], max_pieces: 1000 });
    feed.hear(Event::Finished { row: &validated(1), leader: &blind });
    let mut screen = Live::new(&feed, &control).unwrap();
    screen.tick(Duration::from_millis(100));
    feed.hear(Event::Finished { row: &validated(2), leader: &strong });
    screen.tick(Duration::from_millis(100));
    assert!(screen.title().0.ends_with("leader of generation 2"));
    // The first leader stacks every piece on the left, and never clears a line.
    let window = &mut Window::new(&mut screen, true);
    wait(window, 100);
    let shown = text(window, 80, 24);
    let lines = shown.lines().skip_while(|line| !line.contains("Lines")).nth(1).unwrap();
    assert!(lines.split('│').nth(3).unwrap().trim().parse::<u64>().unwrap() > 0, "{shown}");
}

#[test]
fn a_person_who_clears_all_the_lines_has_finished() {
    let mut screen = Play::new("", &linear(&["game.max_lines=2"]), 1, 1);
    let window = &mut Window::new(&mut screen, true);
    type_keys(window, "m");
    wait(window, 200);
    assert!(text(window, 80, 24).contains(" finished "));
}

#[test]
fn live_screens() {
    let (feed, control) = (Feed::default(), JobControl::default());
    let mut experiment = Experiment::default();
    (experiment.name, experiment.training.generations) = ("trial".into(), Some(10));
    experiment.champion.metric = Metric::LinesPerDeath;
    feed.edit(|bulletin| bulletin.experiment = Some(Arc::new(experiment)));
    assert!(Live::new(&feed, &control).is_none());
    let members = &[network(&[]), linear(&[])];
    for generation in 1..=6 {
        let best_fitness = 900.0 * (generation * generation * generation) as f64;
        let median_fitness = 100.0 * (generation * generation) as f64;
        let row = &GenerationRow { best_fitness, median_fitness, ..validated(generation) };
        feed.hear(Event::Finished { row, leader: &members[0] });
    }
    feed.hear(Event::Playing { generation: 7, members, seeds: &[5], max_pieces: 20 });
    Evaluator::on_threads(Some(1), control.clone())
        .unwrap()
        .play_each(members, &[5, 6], 20)
        .unwrap();

    let mut screen = Live::new(&feed, &control).unwrap();
    let window = &mut Window::new(&mut screen, true);
    wait(window, 30);
    assert_snapshot!("live", text(window, 80, 24));
    type_keys(window, "→→w");
    assert_snapshot!("live_member_weights", text(window, 80, 24));
}

#[test]
fn a_gif_of_100_pieces_is_small_and_decodes_to_what_was_drawn() {
    for model in [network(&[]), linear(&[])] {
        let control = JobControl::default();
        let bytes =
            film(&mut [("a".into(), Playback::new(&model, 1, None))], 100, &control).unwrap();
        assert!(bytes.len() < 3_000_000, "{} bytes", bytes.len());
        let (frames, last) = decode(&bytes);
        assert!(frames > 300);
        // A film of no pieces is one whole frame, with no patches to go wrong.
        let playback = wound_to(Moment::After(100), &model, 1, None);
        assert!(decode(&film(&mut [("a".into(), playback)], 0, &control).unwrap()) == (1, last));
    }
}

/// The number of frames, and the picture after the last.
fn decode(bytes: &[u8]) -> (usize, Vec<u8>) {
    let mut decoder = ::gif::Decoder::new(bytes).unwrap();
    let width = usize::from(decoder.width());
    let (mut frames, mut picture) = (0, vec![0; width * usize::from(decoder.height())]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames += 1;
        for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            let pixels = picture[y * width + usize::from(frame.left)..].iter_mut().zip(row);
            pixels
                .filter(|(_, new)| Some(**new) != frame.transparent)
                .for_each(|(old, new)| *old = *new);
        }
    }
    (frames, picture)
}

#[test]
fn figures_are_brief() {
    let numbers = [0.0, -0.0, 3.0, -0.254, 9.999, 17.46, 1234.5, 12_345.0, -999_999.0, 2e30];
    let briefs = ["0", "0", "3", "-0.25", "10.0", "17.5", "1234", "12.3k", "-1.00M", "2e30"];
    assert_eq!(numbers.map(figures::brief), briefs);
}

#[test]
fn a_match_steps_both_ways_and_names_its_winner() {
    let entrant = |name: &str| {
        let model = Model::builtin(name).unwrap().with_rules(crate::game::Rules::block_battle());
        (name.to_owned(), model.unwrap())
    };
    let entrants = ["dt-20", "lee"].map(entrant);
    let mut screen = versus::Versus::new(&entrants, &u64::into);
    let mut shown = |keys: &[KeyCode]| {
        let (mut window, mut buffer) =
            (Window::new(&mut screen, false), Buffer::empty(Rect::new(0, 0, 80, 25)));
        keys.iter().for_each(|&key| window.press(key));
        window.draw(&mut buffer);
        let line = |cells: &[ratatui::buffer::Cell]| {
            cells.iter().map(|it| it.symbol()).collect::<String>()
        };
        buffer.content.chunks(80).map(line).collect::<Vec<_>>().join("\n")
    };
    let early = shown(&[KeyCode::Right; 40]);
    assert_eq!(shown(&[KeyCode::Right, KeyCode::Left]), early);
    assert_snapshot!("versus", shown(&[KeyCode::Right; 400]));
}
