//! Why a move was chosen: every placement with its features, score and value.

use serde::{Serialize, Serializer};

use super::{Model, Player, node::Node};
use crate::{
    Error, Result,
    features::{Feature, Place},
    game::{Board, Game, Move, Piece, Position, Reach},
    scorer::float_of,
};

/// Why a player moves as it does. [`Player::explain`] and [`Model::explain`] give one.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Every placement of the piece, in the order that breaks ties.
    pub placements: Vec<ExplainedMove>,
    /// The index of the one that is played.
    pub chosen: usize,
    #[serde(skip)]
    pub(super) position: Position,
}

impl Explanation {
    /// Whether the next piece was in sight.
    pub(crate) fn sees_next(&self) -> bool {
        self.position.queue.first().is_some()
    }

    /// The one that is played, and then the others from best to worst.
    pub fn ranked(&self) -> Vec<&ExplainedMove> {
        let mut ranked: Vec<_> = self.placements.iter().enumerate().collect();
        ranked.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        ranked.sort_by_key(|&(index, it)| {
            (index != self.chosen, !it.searched, it.fatal, it.excluded)
        });
        ranked.into_iter().map(|(_, placement)| placement).collect()
    }
}

/// One placement, as the player sees it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExplainedMove {
    /// The move, for [`Game::play`].
    #[serde(skip)]
    pub made: Move,
    /// The piece's cells as (x, y), with y = 0 the floor. A skip has none.
    pub cells: Vec<(u8, u8)>,
    /// Whether the piece overflows the board.
    pub fatal: bool,
    /// The player's features in order, each with its values. A list has several, and a table has
    /// the numbers of its active entries.
    #[serde(serialize_with = "by_name")]
    pub features: Vec<(Feature, Vec<f64>)>,
    /// The scorer's inputs: the same values end to end and scaled, and every entry of a table. A
    /// column network also has those of each column and row.
    #[serde(skip)]
    pub inputs: Vec<f32>,
    /// The scorer's output, or minus the move's cost under [`Output::LostPoints`](super::Output).
    pub score: f32,
    /// The score, with lookahead and search taken in.
    pub value: f32,
    /// Whether the move was in the beam, so that its value takes in unseen pieces.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub searched: bool,
    /// Whether the player may not choose it: it is off the shortlist, or out of reach by the time
    /// that the player reacts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub excluded: bool,
}

/// What counts against a move, apart from its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setback {
    Fatal,
    /// See [`ExplainedMove::excluded`].
    Excluded,
    /// Search followed only better moves, so its value is of another depth than theirs.
    NotSearched,
    /// Its value is the higher one, but a later piece is likelier to die after it.
    Risky,
}

impl Setback {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fatal => "fatal",
            Self::Excluded => "excluded",
            Self::NotSearched => "not searched",
            Self::Risky => "risky",
        }
    }
}

impl ExplainedMove {
    /// Beside the move that is `played`.
    pub(crate) fn setback(&self, played: &Self) -> Option<Setback> {
        if self.fatal {
            Some(Setback::Fatal)
        } else if self.excluded {
            Some(Setback::Excluded)
        } else if played.searched && !self.searched {
            Some(Setback::NotSearched)
        } else {
            (self.value > played.value).then_some(Setback::Risky)
        }
    }
}

fn by_name<S: Serializer>(
    features: &[(Feature, Vec<f64>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    use serde_json::Value;
    let number = |&value: &f64| {
        if (value as i32) as f64 == value { Value::from(value as i32) } else { value.into() }
    };
    serializer.collect_map(features.iter().map(|(feature, values)| match values.as_slice() {
        [value] if !feature.is_table() => (feature, number(value)),
        values => (feature, values.iter().map(number).collect()),
    }))
}

impl Model {
    /// Weighs every placement of `piece` on `board`. Without `next`, there is no lookahead.
    ///
    /// The board must have the size of the model's rules. Combos, skips, the NES's level and the bag are as at
    /// the start of a game; [`Player::explain`] takes them from a game in progress.
    ///
    /// ```
    /// use evomino::{Board, Model, Piece};
    ///
    /// let model = Model::builtin("dellacherie").unwrap();
    /// let board = Board::parse("######....", model.rules())?;
    /// let explanation = model.explain(&board, Piece::I, None)?;
    /// assert_eq!(explanation.placements.len(), 17);
    /// assert_eq!(explanation.placements[explanation.chosen].cells, [(6, 0), (7, 0), (8, 0), (9, 0)]);
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn explain(&self, board: &Board, piece: Piece, next: Option<Piece>) -> Result<Explanation> {
        let (rules, width, height) = (&self.game, board.width(), board.height());
        let lowered = rules.solid_rows_every > 0 && height < rules.height;
        if width != rules.width || (height != rules.height && !lowered) {
            return Err(Error::Input(format!(
                "the board is {width}x{height}, but the model plays on {}x{}",
                rules.width, rules.height
            )));
        }
        if board.overflows(rules.parts().end.top_out) {
            return Err(Error::Input("the stack overflows the board, so the game is over".into()));
        }
        let parts = &rules.parts();
        let position = Position::new(parts, *board, piece).with_next(parts, next);
        if rules.placements != Reach::Drop && position.is_blocked(parts) {
            return Err(Error::Input("the piece cannot enter, so the game is over".into()));
        }
        Ok(Player::new(self).explain_position(&position))
    }
}

impl Player {
    /// The reasons for the move that [`Self::choose`] gives, with every placement and its features.
    pub fn explain(&mut self, game: &Game) -> Result<Explanation> {
        self.check(game)?;
        Ok(self.explain_position(game.position()))
    }

    /// The same, for any position that is known to suit.
    pub(crate) fn explain_position(&mut self, position: &Position) -> Explanation {
        self.explain_node(&self.root(position))
    }

    fn explain_node(&mut self, node: &Node) -> Explanation {
        let chosen = self.search.weigh(&mut self.scorer, node);
        let moves: Vec<_> = self.search.candidates().iter().map(|each| each.made).collect();
        let measured = self.scorer.inputs(node.request(), &moves);
        let (strategy, rules) = (&self.model.strategy, self.model.rules());
        let (layout, feed) = (strategy.layout(rules), strategy.feed(rules));
        let placements =
            self.search.candidates().iter().zip(measured).map(|(candidate, measured)| {
                let values = |place: &Place| match (place.feature, &measured[place.values.clone()])
                {
                    (Feature::Formula(_), &[high, low]) => vec![float_of(high, low).into()],
                    (feature, _) if feature.is_table() => {
                        place.entries(&measured).map(|entry| entry as f64).collect()
                    }
                    (feature, wholes) => {
                        let over = f64::from(feature.denominator(rules.width));
                        wholes.iter().map(|&whole| f64::from(whole) / over).collect()
                    }
                };
                let features = layout.places.iter().map(|it| (it.feature, values(it))).collect();
                let mut inputs = vec![0.0; self.model.input_count()];
                feed.fill(|at| measured[at], &mut inputs);
                ExplainedMove {
                    made: candidate.made,
                    cells: candidate.made.placement().map_or(Vec::new(), |at| at.cells().into()),
                    fatal: candidate.fatal,
                    inputs,
                    features,
                    score: candidate.score,
                    value: candidate.value,
                    searched: candidate.searched,
                    excluded: candidate.is_excluded(),
                }
            });
        Explanation { placements: placements.collect(), chosen, position: node.position }
    }

    /// The placement of the next piece that lookahead counts on, after a move that is not fatal.
    pub(super) fn best_reply(&mut self, position: &Position, made: Move) -> ExplainedMove {
        let mut after = self.root(position);
        self.search.foresight.play(&mut after, made);
        let mut replies = self.explain_node(&after);
        replies.placements.swap_remove(replies.chosen)
    }
}
