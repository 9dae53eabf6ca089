//! Two players with the same pieces, who send each other garbage: in turns under rules with attack,
//! and otherwise at once, as in AI Block Battle.

use std::{cmp::Ordering, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{Game, Move, Rules, Scoring};
use crate::random::{self, Purpose, Stream};

/// In Block Battle, every this many points send a row.
const POINTS_PER_ROW: u64 = 3;

/// Which match is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fixture {
    pub seed: u64,
    /// The side that moves first, where players take turns.
    pub opener: usize,
    /// The match is left undecided after so many.
    pub max_rounds: u64,
}

/// A match in progress. Its sides are 0 and 1, whichever moves first.
#[derive(Debug, Clone)]
pub(crate) struct Match {
    games: [Game; 2],
    order: Order,
    max_rounds: u64,
}

#[derive(Debug, Clone)]
enum Order {
    /// Both move, and then garbage rises. Each side has a stream for its holes.
    AtOnce { holes: [Stream; 2] },
    /// What a move sends is waiting when the other side chooses its own.
    InTurns { opener: usize },
}

/// Something that happens to one side's game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Incident {
    Moved(Move),
    /// So many rows begin to wait.
    Attacked(u8),
    /// A row rises at once, with a hole at each bit.
    Raised(u16),
}

/// How a match went for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchResult {
    Won,
    Drawn,
    Lost,
}

impl Fixture {
    /// The match with this number in a series, where `seed_of` gives a seed for each number. In
    /// turns, every second match is the one before it with the seats swapped.
    pub fn nth(rules: &Rules, number: u64, seed_of: impl Fn(u64) -> u64, max_rounds: u64) -> Self {
        let is_return = Match::is_in_turns(rules) && number % 2 == 1;
        let seed = seed_of(number - u64::from(is_return));
        // The seed has a say, so that a match that is left without its return favours no one.
        Self { seed, opener: usize::from((seed % 2 == 1) != is_return), max_rounds }
    }
}

/// A match that only a death ends, and that side 0 opens.
#[cfg(test)]
impl From<u64> for Fixture {
    fn from(seed: u64) -> Self {
        Self { seed, opener: 0, max_rounds: u64::MAX }
    }
}

impl Match {
    pub fn new(rules: &Rules, Fixture { seed, opener, max_rounds }: Fixture) -> Self {
        let holes = |side| random::stream(random::derive(seed, Purpose::Garbage, side, 0));
        let order = match Self::is_in_turns(rules) {
            true => Order::InTurns { opener },
            false => Order::AtOnce { holes: [0, 1].map(holes) },
        };
        let game = Game::start(&Self::rules(rules), seed);
        Self { games: [game.clone(), game], order, max_rounds }
    }

    /// These rules as a match has them: no number of lines ends it, and only players send garbage.
    pub fn rules(rules: &Rules) -> Rules {
        Rules { max_lines: None, garbage_rate: 0.0, ..*rules }
    }

    pub fn is_in_turns(rules: &Rules) -> bool {
        Self::rules(rules).has_attack()
    }

    /// Checks that players can send each other garbage under these rules.
    pub fn suits(rules: &Rules) -> Result<(), &'static str> {
        let problem = "matches need rules with attack, such as `game.placements` = \"srs\", or else \
                       `game.scoring` = \"block_battle\"";
        let sends_garbage = Self::is_in_turns(rules) || rules.scoring == Scoring::BlockBattle;
        sends_garbage.then_some(()).ok_or(problem)
    }

    pub fn games(&self) -> &[Game; 2] {
        &self.games
    }

    /// The rows of attack of each side so far, before any cancelling.
    pub fn attack(&self) -> [u64; 2] {
        self.games.each_ref().map(|game| match self.order {
            Order::AtOnce { .. } => game.score() / POINTS_PER_ROW,
            Order::InTurns { .. } => game.feats().attack,
        })
    }

    /// Plays a round, in which `choose` gives each side a legal move. Returns what has happened to
    /// each. An error of `choose` leaves the round unfinished.
    pub fn play<E>(
        &mut self,
        mut choose: impl FnMut(usize, &Game) -> Result<Move, E>,
    ) -> Result<[Vec<Incident>; 2], E> {
        let (games, mut incidents) = (&mut self.games, [Vec::new(), Vec::new()]);
        let mut note = |side: usize, incident| incidents[side].push(incident);
        match &mut self.order {
            Order::InTurns { opener } => {
                for (side, other) in [(*opener, 1 - *opener), (1 - *opener, *opener)] {
                    let made = choose(side, &games[side])?;
                    let sent = games[side].play_unchecked(made).rows.sent;
                    note(side, Incident::Moved(made));
                    if sent > 0 {
                        games[other].receive_attack(sent);
                        note(other, Incident::Attacked(sent));
                    }
                }
            }
            Order::AtOnce { holes } => {
                let before = games.each_ref().map(Game::score);
                for (side, game) in games.iter_mut().enumerate() {
                    let made = choose(side, game)?;
                    game.play_unchecked(made);
                    note(side, Incident::Moved(made));
                }
                for (side, other) in [(0, 1), (1, 0)] {
                    for number in Self::rows_sent(before[other], games[other].score()) {
                        let row =
                            garbage_holes(&mut holes[side], games[side].rules().width, number);
                        games[side].receive(row);
                        note(side, Incident::Raised(row));
                    }
                }
            }
        }
        Ok(incidents)
    }

    /// The numbers of the rows that a rise in Block Battle's score sends, counted over the whole game.
    pub fn rows_sent(before: u64, after: u64) -> RangeInclusive<u64> {
        before / POINTS_PER_ROW + 1..=after / POINTS_PER_ROW
    }

    /// Whether it has a result, or has reached its cap.
    pub fn is_over(&self) -> bool {
        self.result().is_some() || self.games[0].pieces() >= self.max_rounds
    }

    /// The result, once either game is over. In Block Battle an overflow comes before the next
    /// piece's spawn.
    pub fn result(&self) -> Option<MatchResult> {
        let [first, second] = self.games.each_ref().map(Game::end);
        first.or(second)?;
        let sooner = match self.order {
            Order::AtOnce { .. } => first.cmp(&second),
            Order::InTurns { .. } => first.is_some().cmp(&second.is_some()),
        };
        Some(match sooner {
            Ordering::Less => MatchResult::Won,
            Ordering::Equal => MatchResult::Drawn,
            Ordering::Greater => MatchResult::Lost,
        })
    }
}

/// A bit for each hole in the garbage row with this number: two in odd rows, and one in even rows.
pub(crate) fn garbage_holes(stream: &mut Stream, width: u8, number: u64) -> u16 {
    let width = usize::from(width);
    let first = random::below(stream, width);
    let second = (first + 1 + random::below(stream, width - 1)) % width;
    1 << first | u16::from(number % 2 == 1) << second
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Piece, Position};

    /// Side 0 can make a tetris, and side 1 a double.
    fn armed(opener: usize) -> Match {
        let rules = Rules { garbage_rate: 1.0, ..Rules::modern() };
        let mut contest = Match::new(&rules, Fixture { seed: 1, opener, max_rounds: 1 });
        for (game, rows) in contest.games.iter_mut().zip([4, 2]) {
            let drawing = format!("#.........\n{}", "#########.\n".repeat(rows));
            let board = Board::parse(&drawing, &rules).unwrap();
            game.position = Position { board, piece: Piece::I, ..game.position };
        }
        contest
    }

    #[test]
    fn attack_waits_for_the_other_side_whose_own_cancels_it() {
        // Of 4 rows, 1 is cancelled. The other 3 rise at once, or wait for the next round.
        for (opener, seen, waiting, cells) in
            [(0, [0, 4], [0, 0], [1, 3 + 27]), (1, [1, 0], [0, 3], [1, 3])]
        {
            let (mut contest, mut shown) = (armed(opener), [0; 2]);
            let into_the_well = |side: usize, game: &Game| {
                shown[side] = game.waiting_garbage();
                let is_in_well = |made: &Move| made.placement().is_some_and(|place| place.x == 9);
                game.moves().into_iter().find(is_in_well).ok_or(())
            };
            contest.play(into_the_well).unwrap();
            assert_eq!((shown, contest.attack()), (seen, [4, 1]));
            assert_eq!(contest.games.each_ref().map(Game::waiting_garbage), waiting);
            assert_eq!(contest.games.each_ref().map(|game| game.board().filled_cells()), cells);
            assert!(contest.is_over() && contest.result().is_none());
        }
    }

    #[test]
    fn in_turns_each_seed_is_played_from_both_seats() {
        let series = |rules| [0, 1, 2, 3].map(|n| Fixture::nth(&rules, n, |n| 10 + n / 2 + n, 9));
        let seats = series(Rules::modern()).map(|fixture| (fixture.seed, fixture.opener));
        assert_eq!(seats, [(10, 0), (10, 1), (13, 1), (13, 0)]);
        assert_eq!(series(Rules::block_battle()).map(|fixture| fixture.seed), [10, 11, 13, 14]);
    }

    #[test]
    fn odd_rows_have_two_holes_and_even_rows_one() {
        let (mut stream, mut seen) = (random::stream(0), 0);
        for number in 1..200 {
            let row = garbage_holes(&mut stream, 10, number);
            assert_eq!(u64::from(row.count_ones()), 1 + number % 2);
            seen |= row;
        }
        assert_eq!(seen, 0x3ff);
    }
}
