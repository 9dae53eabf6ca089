use super::*;
use crate::{
    game::{Board, Move, Piece, Position},
    random::{self, below},
};

fn assert_shows_the_board(scene: &Scene) {
    let (picture, board) = (scene.picture(), scene.game().board());
    for (x, y) in (0..10).flat_map(|x| (0..32).map(move |y| (x, y))) {
        assert_eq!(picture.cell(x, y) != Cell::Empty, board.is_filled(x, y));
    }
    assert_eq!(picture.sky(), board.max_height().saturating_sub(board.height()));
}

#[test]
fn a_turn_goes_through_the_hold_and_garbage_rises_in_grey() {
    let model = linear(&MODERN);
    let (mut inspector, mut scene) = (Inspector::new(&model), Scene::new(&model.game, 1));
    let (mut holds, mut garbage) = (0, 0);
    while !scene.game().is_over() && scene.game().pieces() < 150 {
        let mut turn = Turn::new(inspector.decide(scene.game()), &scene);
        let made = std::iter::repeat_with(|| turn.beat(&scene)).flatten().next().unwrap();
        assert_eq!(turn.falling().dropped(scene.game().board()), made);
        holds += usize::from(scene.game().position().needs_hold(made));
        let shown = turn.picture(&scene).tray;
        scene.play(made);
        assert_eq!((shown.hold, shown.queue[0]), (scene.game().hold(), scene.game().piece()));
        assert_shows_the_board(&scene);
        garbage += (0..10).filter(|&x| scene.picture().cell(x, 0) == Cell::Garbage).count();
    }
    assert!(holds > 10 && garbage > 100);
}

#[test]
fn a_fate_tells_block_out_lock_out_and_burial_apart() {
    let (stream, mut seen) = (&mut random::stream(1), Vec::new());
    for (seed, garbage_rate) in (0..300).zip([0.0, 0.5, 4.0].into_iter().cycle()) {
        let rules = Rules { garbage_rate, ..Rules::modern() };
        let mut scene = Scene::new(&rules, seed);
        let (mut made, mut before) = (Move::Skip, *scene.game().position());
        while scene.fate().is_none() {
            let moves = scene.game().moves();
            (made, before) = (moves[below(stream, moves.len())], *scene.game().position());
            scene.play(made);
            assert_shows_the_board(&scene);
        }
        let had_garbage = before.waiting > 0;
        before.waiting = 0;
        let dies_anyway =
            before.play(&rules.parts(), made).overflowed || before.is_blocked(&rules.parts());
        let is_above = made.placement().unwrap().cells().iter().all(|&(_, y)| y >= 20);
        let expected = match (is_above, dies_anyway) {
            (true, _) => Death::LockOut,
            (false, true) => Death::BlockOut,
            (false, false) => Death::Garbage,
        };
        assert!(had_garbage || dies_anyway);
        assert_eq!(scene.fate(), Some(Fate::Died(expected)));
        seen.push(expected);
    }
    assert!([Death::LockOut, Death::BlockOut, Death::Garbage].iter().all(|end| seen.contains(end)));
}

#[test]
fn a_deed_names_the_spin_and_its_chains() {
    let (written, rules) = (Rules::modern(), Rules::modern().parts());
    let board = Board::parse("##........\n#...######\n##.#######", &written).unwrap();
    let (mut start, mut moves) = (Position::new(&rules, board, Piece::T), Vec::new());
    start.list_moves(&rules, &mut moves);
    let words = |start: Position| -> Vec<String> {
        let deed = |&made| Deed::of(&start, { start }.play(&rules, made));
        moves.iter().filter_map(deed).map(|deed| deed.to_string()).collect()
    };
    assert!(words(start).contains(&"T-spin double, attack 4".into()));
    (start.streak.chain.clears, start.streak.chain.back_to_back) = (2, true);
    assert!(words(start).contains(&"back-to-back T-spin double, combo 2, attack 6".into()));
}
