//! Holds the mask arithmetic of reach to a search that presses one key at a time.

use std::collections::{BTreeSet, HashSet};

use super::*;
use crate::{
    game::{Board, Input, Rules},
    random::{self, Stream, below},
};

/// A ragged stack, full of overhangs.
pub(super) fn cave(stream: &mut Stream, rules: &Rules) -> Board {
    let (width, rows) = (usize::from(rules.width), below(stream, rules.height.into()));
    let row = |_| {
        let mut row: Vec<_> =
            (0..width).map(|_| if below(stream, 3) == 0 { '#' } else { '.' }).collect();
        row[below(stream, width)] = '.';
        row.into_iter().chain(['\n'])
    };
    Board::parse(&(0..rows).flat_map(row).collect::<String>(), rules).unwrap()
}

/// Whether this is a T with blocks in exactly three corners of its box.
fn is_t_slot(place: Placement, board: &Board) -> bool {
    let (x, y) = place.centre();
    let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
    let is_block = |&(dx, dy): &(i8, i8)| {
        board.is_filled(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
    };
    place.piece == Piece::T && corners.filter(is_block).count() == 3
}

fn moves_of(rules: &Rules, position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    position.list_moves(&rules.parts(), &mut moves);
    moves
}

fn cells_of(moves: &[Move]) -> BTreeSet<[(u8, u8); 4]> {
    moves.iter().filter_map(|made| made.placement()).map(Placement::cells).collect()
}

/// Positions in which the piece can enter.
fn positions(rules: Rules) -> impl Iterator<Item = (Rules, Position)> {
    let mut stream = random::stream(5);
    let cases = (0..400).map(move |case| {
        let (width, height) = (4 + below(&mut stream, 13) as u8, 4 + below(&mut stream, 25) as u8);
        let rules = Rules { width, height, ..rules };
        (rules, Position::new(&rules.parts(), cave(&mut stream, &rules), Piece::ALL[case % 7]))
    });
    cases.filter(|(rules, position)| !rules.parts().blocks_spawn(&position.board, position.piece))
}

#[test]
fn keys_reach_what_a_plain_search_reaches() {
    let mut spins = 0;
    for (rules, position) in positions(Rules::block_battle()) {
        let (board, mut seen) = (&position.board, HashSet::new());
        let (mut resting, mut spun) = (BTreeSet::new(), BTreeSet::new());
        let mut open = vec![(Falling::enter(&rules.parts(), board, position.piece), Key::Down)];
        while let Some((falling, last)) = open.pop() {
            if falling.pressed(Key::Down, board).is_none() {
                resting.insert(falling.placement().cells());
                if last.turns() > 0 && is_t_slot(falling.placement(), board) {
                    spun.insert(falling.placement().cells());
                }
            }
            if seen.insert(falling) {
                let keys = [Key::Left, Key::Right, Key::TurnLeft, Key::TurnRight, Key::Down];
                open.extend(
                    keys.into_iter().filter_map(|key| Some((falling.pressed(key, board)?, key))),
                );
            }
        }
        let mut moves = moves_of(&rules, &position);
        assert_eq!((moves.len(), cells_of(&moves)), (resting.len(), resting), "\n{board}");
        moves.retain(|made| matches!(made, Move::Spin(_)));
        assert_eq!(cells_of(&moves), spun, "\n{board}");
        spins += spun.len();
    }
    assert!(spins > 0);
}

#[test]
fn the_keys_of_every_move_lead_to_it() {
    let nes = Rules { level: 18, ..Rules::default() }.on_the_nes();
    let tapping = Rules { input: Input::Tapping, tap_frames: 2, level: 29, ..nes };
    for rules in [Rules::default(), Rules::block_battle(), nes, tapping] {
        for (rules, position) in positions(rules).take(70) {
            let (board, piece) = (&position.board, position.piece);
            for made in moves_of(&rules, &position) {
                let press = |falling: Falling, key| falling.pressed(key, board);
                let keys = made.keys(&rules.parts(), &position);
                let end =
                    keys.into_iter().try_fold(Falling::enter(&rules.parts(), board, piece), press);
                assert_eq!(end.unwrap().placement().cells(), made.placement().unwrap().cells());
            }
        }
    }
}

#[test]
fn gravity_bounds_the_stack_that_an_upright_i_can_cross() {
    // The fifth shift comes in frame 24, before that frame's fall. The I reaches 2 rows down.
    for (level, input, tap_frames, highest) in [
        (18, Input::AutoRepeat, 6, 20 - 2 - 24 / 3),
        (19, Input::AutoRepeat, 6, 20 - 2 - 24 / 2),
        (29, Input::Tapping, 3, 20 - 2 - 4 * 3),
    ] {
        let rules = Rules { level, input, tap_frames, ..Rules::default() }.on_the_nes();
        let reaches_the_well = |height| {
            let board = Board::parse(&".#########\n".repeat(height), &rules).unwrap();
            let moves = moves_of(&rules, &Position::new(&rules.parts(), board, Piece::I));
            cells_of(&moves).contains(&[(0, 0), (0, 1), (0, 2), (0, 3)])
        };
        assert!(reaches_the_well(highest) && !reaches_the_well(highest + 1), "level {level}");
    }
}
