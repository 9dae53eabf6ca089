//! How one game went.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Piece};

/// How one game went: a row of `games.csv`. [`Statistics`](crate::Statistics) describes its figures.
/// The optional ones are there if the game was followed move by move, as test games are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game's own seed, which [`Game::new`] takes.
    pub seed: u64,
    /// The rows cleared.
    pub lines: u64,
    /// The points, by the rules' scoring.
    pub score: u64,
    /// The pieces placed, a fatal one included.
    pub pieces: u64,
    /// Why it ended.
    pub ended: Ending,
    /// 1 if it died, and otherwise 0.
    pub deaths: Option<u8>,
    /// The moves that cleared one row.
    pub singles: Option<u64>,
    /// Those that cleared two.
    pub doubles: Option<u64>,
    /// Those that cleared three.
    pub triples: Option<u64>,
    /// Those that cleared four.
    pub tetrises: Option<u64>,
    /// The level at the end, or 0 under rules without levels.
    pub level: Option<u8>,
    /// The most pieces in a row without an I.
    pub longest_drought: Option<u64>,
    /// The mean height of a column after a move.
    pub stack_height: Option<f64>,
    /// The mean rise in holes with a move.
    pub holes_made: Option<f64>,
    /// The score after the move that first changed the level, if one did.
    pub transition_score: Option<u64>,
    /// The rows of attack, before cancelling. This and the rest are there in a game of attack.
    pub attack: Option<u64>,
    /// The T-spins that cleared lines.
    pub t_spins: Option<u64>,
    /// The clears that emptied the board.
    pub perfect_clears: Option<u64>,
    /// The most clears in a row, not counting the first.
    pub longest_combo: Option<u8>,
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The player topped out.
    Died,
    /// The game reached its cap on pieces.
    #[default]
    Capped,
    /// It reached the rules' `max_lines`.
    Finished,
}

impl Ending {
    /// `None` while the game can go on.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        game.is_over().then(|| if game.has_died() { Self::Died } else { Self::Finished })
    }
}

impl GameRecord {
    pub(crate) fn new(seed: u64, lines: u64, score: u64, pieces: u64, ended: Ending) -> Self {
        Self { seed, lines, score, pieces, ended, ..Self::default() }
    }

    /// Of a game that has ended, or reached its cap.
    pub(crate) fn of(game: &Game, seed: u64) -> Self {
        let ended = Ending::of(game).unwrap_or(Ending::Capped);
        let feats = game.ruleset().exchange.map(|_| game.feats());
        Self {
            attack: feats.map(|feats| feats.attack),
            t_spins: feats.map(|feats| feats.t_spins),
            perfect_clears: feats.map(|feats| feats.perfect_clears),
            longest_combo: feats.map(|feats| feats.longest_combo),
            ..Self::new(seed, game.lines(), game.score(), game.pieces(), ended)
        }
    }
}

/// Sums over the moves of one game.
pub(crate) struct Tally {
    /// The moves, by the rows that they cleared.
    clears: [u64; 5],
    drought: u64,
    longest_drought: u64,
    heights: u64,
    holes_made: u64,
    transition_score: Option<u64>,
    /// These three are as the last move left them.
    in_hand: Piece,
    lines: u64,
    holes: u16,
}

impl Tally {
    pub fn new(game: &Game) -> Self {
        Self {
            clears: [0; 5],
            drought: 0,
            longest_drought: 0,
            heights: 0,
            holes_made: 0,
            transition_score: None,
            in_hand: game.piece(),
            lines: 0,
            holes: 0,
        }
    }

    /// Takes in the move that `game` has just made. It must have seen every move before.
    pub fn follow(&mut self, game: &Game) {
        let board = game.board();
        let holes = board.aggregate_height() - board.filled_cells();
        self.clears[(game.lines() - self.lines) as usize] += 1;
        self.drought = if self.in_hand == Piece::I { 0 } else { self.drought + 1 };
        self.longest_drought = self.longest_drought.max(self.drought);
        self.heights += u64::from(board.aggregate_height());
        self.holes_made += u64::from(holes.saturating_sub(self.holes));
        if game.ruleset().levels.is_some_and(|levels| game.position().level != levels.first) {
            self.transition_score.get_or_insert(game.score());
        }
        (self.in_hand, self.lines, self.holes) = (game.piece(), game.lines(), holes);
    }

    pub fn record(&self, game: &Game, seed: u64) -> GameRecord {
        let [_, singles, doubles, triples, tetrises] = self.clears.map(Some);
        let (moves, columns) = (game.pieces() as f64, f64::from(game.board().width()));
        GameRecord {
            deaths: Some(game.has_died().into()),
            singles,
            doubles,
            triples,
            tetrises,
            level: Some(game.position().level),
            longest_drought: Some(self.longest_drought),
            stack_height: Some(self.heights as f64 / (moves * columns)),
            holes_made: Some(self.holes_made as f64 / moves),
            transition_score: self.transition_score,
            ..GameRecord::of(game, seed)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Move, Placement, Rules, Scoring},
        measure::Statistics,
    };

    #[test]
    fn each_statistic_follows_its_definition() {
        let rules = Rules { width: 4, scoring: Scoring::Nes, ..Rules::default() };
        let mut game = Game::start(&rules, 0);
        let mut tally = Tally::new(&game);
        // Four upright bars make a tetris, a flat one a single, and two squares a double. After
        // eleven lines the level is 1, and the S leaves one hole.
        let tetris = [0, 1, 2, 3].map(|x| (Piece::I, 1, x));
        let rest = [(Piece::I, 0, 0), (Piece::O, 0, 0), (Piece::O, 0, 2), (Piece::S, 0, 0)];
        for (piece, turns, x) in [tetris, tetris, rest].concat() {
            game.deal(piece);
            tally.in_hand = piece;
            let placement = Placement { piece, turns, x, y: 0 }.dropped_on(game.board());
            game.play_unchecked(Move::Lock(placement));
            tally.follow(&game);
        }
        let found = Statistics::of(&[tally.record(&game, 0); 2], &rules);
        let expected = serde_json::json!({
            "pieces": 12.0, "lines": 11.0, "score": 2640.0, "deaths": 0.0,
            "singles": 1.0, "doubles": 1.0, "triples": 0.0, "tetrises": 2.0,
            "level": 1.0, "longest_drought": 3.0, "stack_height": (24.0 + 24.0 + 4.0 + 5.0) / 48.0,
            "holes_made": 1.0 / 12.0, "tetris_share": 8.0 / 11.0, "lines_per_death": null,
            "maxouts": 0.0, "transition_score": 2640.0, "median_score": 2640.0,
            "attack": null, "attack_per_piece": null, "t_spins": null, "perfect_clears": null,
            "longest_combo": null,
        });
        assert_eq!(serde_json::json!(found), expected);
    }
}
