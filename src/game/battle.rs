//! Two players with the same pieces, who send each other garbage as in AI Block Battle.

use std::{cmp::Ordering, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{Game, Move, Rules};
use crate::random::{self, Purpose, Stream};

/// Every this many points send a row.
const POINTS_PER_ROW: u64 = 3;

/// A match in progress.
#[derive(Debug, Clone)]
pub(crate) struct Match {
    games: [Game; 2],
    /// Where the holes are in the rows that each player receives.
    holes: [Stream; 2],
}

/// How a match went for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchResult {
    Won,
    Drawn,
    Lost,
}

impl Match {
    /// Only a death ends it.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let rules = &Rules { max_lines: None, ..*rules };
        let holes =
            [0, 1].map(|side| random::stream(random::derive(seed, Purpose::Garbage, side, 0)));
        Self { games: [Game::start(rules, seed), Game::start(rules, seed)], holes }
    }

    pub fn games(&self) -> &[Game; 2] {
        &self.games
    }

    /// Plays a round: both moves, and then the garbage that they send. Returns the holes of each row
    /// that each side has received.
    pub fn play(&mut self, moves: [Move; 2]) -> [Vec<u16>; 2] {
        let sent = [0, 1].map(|side| {
            let game = &mut self.games[side];
            let before = game.score();
            Self::rows_sent(before, before + game.play_unchecked(moves[side]).points)
        });
        [0, 1].map(|side| {
            let (game, stream) = (&mut self.games[side], &mut self.holes[side]);
            let rows =
                sent[1 - side].clone().map(|it| garbage_holes(stream, game.rules().width, it));
            let rows: Vec<u16> = rows.collect();
            rows.iter().for_each(|&row| game.receive(row));
            rows
        })
    }

    /// The numbers of the rows that a rise in the score sends, counted over the whole game.
    pub fn rows_sent(before: u64, after: u64) -> RangeInclusive<u64> {
        before / POINTS_PER_ROW + 1..=after / POINTS_PER_ROW
    }

    /// The result, once either game is over. An overflow comes before the next piece's spawn.
    pub fn result(&self) -> Option<MatchResult> {
        let [first, second] = self.games.each_ref().map(Game::end);
        first.or(second)?;
        Some(match first.cmp(&second) {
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
