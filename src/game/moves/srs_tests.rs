//! Holds the Super Rotation System to a plain search with tables of its own, and to known counts.

use std::collections::{BTreeSet, HashSet};

use super::{tests::cave, *};
use crate::{
    game::{Board, MoveKind, Placement, Rules, perft},
    lanes::Level,
    random::{self, below},
};

type Cell = (i32, i32);
/// A piece by its turns and its centre.
type Pose = (usize, Cell);

fn cells(piece: Piece, (turns, (x, y)): Pose) -> [Cell; 4] {
    let north = match piece {
        Piece::I => [(-1, 0), (1, 0), (2, 0)],
        Piece::O => [(1, 0), (0, 1), (1, 1)],
        Piece::T => [(-1, 0), (1, 0), (0, 1)],
        Piece::L => [(-1, 0), (1, 0), (1, 1)],
        Piece::J => [(-1, 0), (1, 0), (-1, 1)],
        Piece::S => [(-1, 0), (0, 1), (1, 1)],
        Piece::Z => [(1, 0), (0, 1), (-1, 1)],
    };
    let [a, b, c] = north.map(|cell| (0..turns).fold(cell, |(dx, dy), _| (dy, -dx)));
    let mut cells = [(0, 0), a, b, c].map(|(dx, dy)| (x + dx, y + dy));
    cells.sort_unstable();
    cells
}

fn offsets(piece: Piece, turns: usize) -> Vec<Cell> {
    match (piece, turns) {
        (Piece::O, _) => vec![[(0, 0), (0, -1), (-1, -1), (-1, 0)][turns]],
        (Piece::I, 0) => vec![(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        (Piece::I, 1) => vec![(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
        (Piece::I, 2) => vec![(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
        (Piece::I, _) => vec![(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
        (_, 1) => vec![(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        (_, 3) => vec![(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
        _ => vec![(0, 0); 5],
    }
}

/// Every set of cells that the piece can lock in, with 0 for no spin, 1 for a mini and 2 for a full one.
fn plain_search(board: &Board, piece: Piece) -> BTreeSet<([Cell; 4], u8)> {
    let width = i32::from(board.width());
    let is_filled =
        |(x, y): Cell| x < 0 || x >= width || y < 0 || board.is_filled(x as u8, y as u8);
    let fits = |pose: Pose| !cells(piece, pose).into_iter().any(is_filled);
    let spin = |(turns, (x, y)): Pose, kick: usize| {
        let turned = |cell| (0..turns).fold(cell, |(dx, dy): Cell, _| (dy, -dx));
        let filled = |cell| usize::from(is_filled((x + turned(cell).0, y + turned(cell).1)));
        let (front, back) = (filled((-1, 1)) + filled((1, 1)), filled((-1, -1)) + filled((1, -1)));
        match piece == Piece::T && front + back >= 3 {
            true => 1 + u8::from(front == 2 || kick == 4),
            false => 0,
        }
    };
    let (middle, top) = ((width - i32::from(piece.length())) / 2, i32::from(board.height()));
    let centre = middle + i32::from(piece != Piece::O);
    let spawn = [top - 1, top].map(|y| (0, (centre, y))).into_iter().find(|&pose| fits(pose));
    let (mut open, mut seen) = (Vec::from_iter(spawn.map(|pose| (pose, 0))), HashSet::new());
    let mut locks = BTreeSet::new();
    while let Some((pose @ (turns, (x, y)), kind)) = open.pop() {
        if !seen.insert((pose, kind)) {
            continue;
        }
        if !fits((turns, (x, y - 1))) {
            locks.insert((cells(piece, pose), kind));
        }
        let steps = [(x - 1, y), (x + 1, y), (x, y - 1)].map(|centre| (turns, centre));
        open.extend(steps.into_iter().filter(|&pose| fits(pose)).map(|pose| (pose, 0)));
        for to in [(turns + 1) % 4, (turns + 3) % 4] {
            let kicks = offsets(piece, turns).into_iter().zip(offsets(piece, to));
            let tried = kicks.map(|(old, new)| (to, (x + old.0 - new.0, y + old.1 - new.1)));
            let found = tried.enumerate().find(|&(_, pose)| fits(pose));
            open.extend(found.map(|(kick, pose)| (pose, spin(pose, kick))));
        }
    }
    locks
}

fn moves_of(rules: &Ruleset, position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    position.list_moves(rules, &mut moves);
    moves
}

fn positions(count: usize) -> impl Iterator<Item = (Ruleset, Position)> {
    let mut stream = random::stream(4);
    let cases = (0..count).map(move |case| {
        let width = if case % 3 == 0 { 4 + below(&mut stream, 13) as u8 } else { 10 };
        let written = Rules { width, hold: false, ..Rules::modern() };
        // Every other stack reaches above the board.
        let rows = Rules { height: if case % 2 == 0 { 24 } else { 12 }, ..written };
        let board = Board::parse(&cave(&mut stream, &rows).to_string(), &written).unwrap();
        let piece = if case % 2 == case / 2 % 2 { Piece::T } else { Piece::ALL[case % 7] };
        (written.parts(), Position::new(&written.parts(), board, piece))
    });
    cases.filter(|(rules, position)| !position.is_blocked(rules))
}

#[test]
fn the_flood_finds_what_a_plain_search_does() {
    let mut kinds_seen = [0; 3];
    for (rules, position) in positions(1500) {
        let described = |made: Move| {
            let place = made.placement().unwrap();
            let (x, y) = place.centre();
            let pose = (place.turns.into(), (x.into(), y.into()));
            assert_eq!(Placement::at_centre(place.piece, place.turns, pose.1), Some(place));
            assert_eq!(cells(place.piece, pose), place.cells().map(|(x, y)| (x.into(), y.into())));
            let kind = [MoveKind::Lock, MoveKind::MiniSpin, MoveKind::Spin];
            (
                cells(place.piece, pose),
                kind.iter().position(|&kind| kind == made.into()).unwrap() as u8,
            )
        };
        let mut found: Vec<_> = moves_of(&rules, &position).into_iter().map(described).collect();
        found.sort_unstable();
        found.iter().for_each(|&(_, kind)| kinds_seen[usize::from(kind)] += 1);
        let expected = Vec::from_iter(plain_search(&position.board, position.piece));
        assert_eq!(found, expected, "{} on\n{}", position.piece, position.board);
    }
    assert!(kinds_seen.iter().all(|&seen| seen > 100), "{kinds_seen:?}");
}

#[test]
fn the_keys_of_a_move_reach_its_place_with_its_spin() {
    for (mut rules, mut position) in positions(120) {
        (rules.queue.has_hold, position.hold) = (true, Some(Piece::T));
        for made in moves_of(&rules, &position) {
            let (keys, board) = (made.keys(&rules, &position), &position.board);
            let (piece, keys) = match keys.strip_prefix(&[Key::Hold]) {
                Some(rest) => (Piece::T, rest),
                None => (position.piece, &keys[..]),
            };
            let press = |falling: Falling, &key| falling.pressed(key, board);
            let end = keys.iter().try_fold(Falling::enter(&rules, board, piece), press);
            assert_eq!(end.map(|end| end.dropped(board)), Some(made), "{keys:?} on\n{board}");
        }
    }
}

/// The leaves of the tree of moves, with a branch for each kind of spin.
fn leaves_with_spins(rules: &Ruleset, board: Board, queue: &[Piece]) -> u64 {
    let Some((&piece, rest)) = queue.split_first() else { return 1 };
    let position = Position::new(rules, board, piece);
    let below = |made| {
        let mut after = position;
        after.play(rules, made);
        leaves_with_spins(rules, after.board, rest)
    };
    moves_of(rules, &position).into_iter().map(below).sum()
}

fn counts(queue: &str, level: Level) -> Vec<u64> {
    let queue = Piece::queue(queue).unwrap();
    (1..=queue.len()).map(|depth| perft(&queue[..depth], level)).collect()
}

/// The counts are those of Kixenon's Cobra move generator.
#[test]
fn the_trees_of_moves_have_their_known_sizes() {
    for level in Level::available() {
        assert_eq!(counts("IOLJSZ", level), [17, 153, 5_266, 188_374, 3_497_187, 67_002_200]);
        assert_eq!(counts("TSZT", level), [34, 591, 10_609, 392_121]);
    }
    assert_eq!(counts("IIIIII", Level::in_use())[5], 33_325_345);
    let rules = Rules { hold: false, ..Rules::modern() }.parts();
    let queue = Piece::queue("TSZT").unwrap();
    let with_spins = |depth| leaves_with_spins(&rules, Board::empty(10, 20), &queue[..depth]);
    assert_eq!([1, 2, 3, 4].map(with_spins), [34, 591, 10_609, 398_525]);
}

#[test]
#[ignore = "floods seventy million positions"]
fn the_tree_of_seven_moves_has_its_known_size() {
    assert_eq!(counts("IOLJSZT", Level::in_use())[6], 2_647_076_135);
}
