use super::*;
use crate::replay::tests::MODERN;

#[test]
fn screens() {
    let mut playback = wound_to(Moment::After(44), &linear(&MODERN), 1, None);
    let mut screen = Watch::new("linear", &mut playback);
    assert_snapshot!("watch", text(&mut Window::new(&mut screen, true), 80, 24));

    let blind = linear(&[&MODERN[..], &["weights=[0,0,0,0,0,0]", "game.garbage_rate=4"]].concat());
    let mut playback = wound_to(Moment::BeforeEnd(0), &blind, 1, None);
    let mut screen = Watch::new("blind", &mut playback);
    assert_snapshot!("sky", text(&mut Window::new(&mut screen, true), 110, 32));

    let mut screen = Play::new("linear", &linear(&MODERN), 1, 1);
    let window = &mut Window::new(&mut screen, true);
    type_keys(window, "←← cx");
    assert_snapshot!("play", text(window, 80, 24));
}

#[test]
fn every_size_has_room_for_the_tray_and_the_sky() {
    for size in ["game={width=4,height=4}", "game={width=16,height=28}", "game.previews=7"] {
        let rules = [size, "weights=[1,0,0,0,0,0]", "game.garbage_rate=4"];
        let model = linear(&[&MODERN[..], &rules].concat());
        let mut games = [(String::new(), Playback::new(&model, 1, None))];
        film(&mut games, 1, &JobControl::default()).unwrap();
        let playback = &mut games[0].1;
        while playback.fate().is_none() {
            playback.skip(1, || true);
            let mut screen = Watch::new("", playback);
            let least = screen.least_size();
            for (wider, higher) in [(0, 0), (12, 5), (40, 11), (80, 25), (90, 41)] {
                let window = &mut Window::new(&mut screen, true);
                let shown = text(window, least.width + wider, least.height + 2 + higher);
                assert!(shown.contains("Hold") && shown.contains("Incoming"), "{shown}");
            }
        }
        film(&mut games, 0, &JobControl::default()).unwrap();
    }
}

#[test]
fn a_person_holds_once_a_piece() {
    let mut screen = Play::new("", &linear(&MODERN), 1, 1);
    let (first, queue) = (screen.game().piece(), screen.game().queue());
    type_keys(&mut Window::new(&mut screen, true), "cc ");
    assert_eq!((screen.game().hold(), screen.game().piece()), (Some(first), queue[1]));
    type_keys(&mut Window::new(&mut screen, true), "c ");
    assert_eq!((screen.game().hold(), screen.game().piece()), (Some(queue[1]), queue[2]));
}

#[test]
fn a_person_who_presses_a_spins_keys_gets_the_spin() {
    use crate::game::{Key, Move};
    let model = linear(&MODERN[..5]);
    let (mut screen, mut spins) = (Play::new("", &model, 1, 1), 0);
    let stream = &mut crate::random::stream(1);
    while spins < 3 {
        if screen.game().is_over() {
            screen.press(KeyCode::Char('n'));
        }
        let mut expected = screen.game().clone();
        let moves = expected.moves();
        let spin = moves.iter().find(|made| !matches!(made, Move::Lock(_)));
        let made = *spin.unwrap_or(&moves[crate::random::below(stream, moves.len())]);
        spins += usize::from(spin.is_some());
        for key in made.keys(expected.ruleset(), expected.position()) {
            screen.press(match key {
                Key::Left => KeyCode::Left,
                Key::Right => KeyCode::Right,
                Key::Down => KeyCode::Down,
                Key::TurnLeft => KeyCode::Char('z'),
                Key::TurnRight => KeyCode::Char('x'),
                Key::Drop => KeyCode::Char(' '),
                Key::Hold => KeyCode::Char('c'),
            });
        }
        expected.play(made).unwrap();
        assert_eq!(screen.game().position(), expected.position());
    }
}

#[test]
fn moves_at_rest_put_off_the_lock_but_not_for_ever() {
    let pieces_after = |shifts: usize| {
        let mut screen = Play::new("", &linear(&MODERN), 1, 1);
        let window = &mut Window::new(&mut screen, true);
        type_keys(window, &"↓".repeat(20));
        for key in ["←", "→"].into_iter().cycle().take(shifts) {
            wait(window, 3);
            type_keys(window, key);
        }
        screen.game().pieces()
    };
    assert_eq!([15, 18].map(pieces_after), [0, 1]);
}
