//! Why a move was chosen: every placement with its features, score and value.

use serde::{Serialize, Serializer};

use super::{Model, Player, Situation, node::Node, strategy::Preview};
use crate::{
    Result,
    features::{Feature, Place},
    game::{Board, Game, Key, Move, Piece, Position, Ruleset},
    scorer::float_of,
};

/// Why a player moves as it does. [`Player::explain`] and [`Model::explain`] give one.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Explanation {
    /// Every placement of the piece, and then those through the hold, in the order that breaks ties.
    pub placements: Vec<ExplainedMove>,
    /// The index of the one that is played.
    pub chosen: usize,
    pub(crate) position: Position,
    rules: Ruleset,
}

/// Keys take a search for each move, so they are found only when they are written.
impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'a> {
            placements: Vec<WrittenMove<'a>>,
            chosen: usize,
        }
        #[derive(Serialize)]
        struct WrittenMove<'a> {
            piece: String,
            spin: &'static str,
            keys: Vec<&'static str>,
            #[serde(flatten)]
            explained: &'a ExplainedMove,
        }
        let placements = self.placements.iter().map(|explained| WrittenMove {
            piece: self.piece(explained).to_string(),
            spin: match explained.made {
                Move::Spin(_) => "full",
                Move::MiniSpin(_) => "mini",
                Move::Lock(_) | Move::Skip => "none",
            },
            keys: self.keys(explained),
            explained,
        });
        Written { placements: placements.collect(), chosen: self.chosen }.serialize(serializer)
    }
}

impl Explanation {
    /// The piece that one of the placements locks or skips.
    pub fn piece(&self, placement: &ExplainedMove) -> Piece {
        placement.made.placement().map_or(self.position.piece, |at| at.piece)
    }

    /// The presses that make one of the placements, from where its piece enters. Each is `hold`,
    /// `left`, `right`, `clockwise`, `anticlockwise`, `down` by one row, or `drop`. A skip has none.
    pub fn keys(&self, placement: &ExplainedMove) -> Vec<&'static str> {
        let name = |key| match key {
            Key::Hold => "hold",
            Key::Left => "left",
            Key::Right => "right",
            Key::TurnRight => "clockwise",
            Key::TurnLeft => "anticlockwise",
            Key::Down => "down",
            Key::Drop => "drop",
        };
        placement.made.keys(&self.rules, &self.position).into_iter().map(name).collect()
    }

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
    /// The scorer's output. Under [`Output::LostPoints`](super::Output) it is minus the move's cost,
    /// and under [`Output::Attack`](super::Output) it takes in the move's own attack.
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
    /// No line of play that begins with it stayed in the beam, so the same holds.
    Pruned,
    /// Its value is the higher one, but a later piece is likelier to die after it.
    Risky,
}

impl Setback {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fatal => "fatal",
            Self::Excluded => "excluded",
            Self::NotSearched => "not searched",
            Self::Pruned => "pruned",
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
    /// Weighs every placement of `piece` on `board`. `next` is an `Option` of the next piece, or a
    /// whole queue. Without one, there is no lookahead.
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
    pub fn explain(
        &self,
        board: &Board,
        piece: Piece,
        next: impl IntoIterator<Item = Piece>,
    ) -> Result<Explanation> {
        let queue = next.into_iter().take(self.game.previews.into()).collect();
        self.explain_in(board, piece, &Situation { queue, ..Situation::default() })
    }

    /// The same with a hold, and all else that a [`Situation`] has.
    ///
    /// ```
    /// use evomino::{Board, Model, Piece, Situation};
    ///
    /// let mut model = Model::load("dellacherie")?;
    /// model.set(&["game.hold=true"])?;
    /// let board = Board::parse(&"#########.\n".repeat(4), model.rules())?;
    /// let mut situation = Situation::default();
    /// situation.hold = Some(Piece::I);
    /// let explanation = model.explain_in(&board, Piece::S, &situation)?;
    /// assert_eq!(explanation.keys(explanation.ranked()[0])[0], "hold");
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn explain_in(
        &self,
        board: &Board,
        piece: Piece,
        situation: &Situation,
    ) -> Result<Explanation> {
        let position = situation.checked_position(&self.game, board, piece)?;
        let explanation = Player::new(self).explain_position(&position);
        self.check_scorer().map(|()| explanation)
    }
}

impl Player {
    /// The reasons for the move that [`Self::choose`] gives, with every placement and its features.
    pub fn explain(&mut self, game: &Game) -> Result<Explanation> {
        self.check(game)?;
        let explanation = self.explain_position(game.position());
        self.check_scorer().map(|()| explanation)
    }

    /// The same, for any position that is known to suit.
    pub(crate) fn explain_position(&mut self, position: &Position) -> Explanation {
        self.explain_node(&self.root(position))
    }

    /// Its moves as an explanation [ranks](Explanation::ranked) them, in a fraction of the time.
    pub(crate) fn ranked_moves(&mut self, position: &Position) -> Vec<Move> {
        self.weigh(&self.root(position)).ranked().iter().map(|weighed| weighed.made).collect()
    }

    /// An explanation that still lacks the features and the inputs.
    fn weigh(&mut self, node: &Node) -> Explanation {
        let chosen = self.search.weigh(&mut self.scorer, node);
        let placements = self.search.candidates().iter().map(|candidate| ExplainedMove {
            made: candidate.made,
            cells: candidate.made.placement().map_or(Vec::new(), |at| at.cells().into()),
            fatal: candidate.fatal,
            inputs: Vec::new(),
            features: Vec::new(),
            score: candidate.score,
            value: candidate.value,
            searched: candidate.searched,
            excluded: candidate.is_excluded(),
        });
        let placements = placements.collect();
        Explanation { placements, chosen, position: node.position, rules: self.model.game.parts() }
    }

    fn explain_node(&mut self, node: &Node) -> Explanation {
        let mut explanation = self.weigh(node);
        let moves: Vec<_> = explanation.placements.iter().map(|each| each.made).collect();
        let measured = self.scorer.inputs(node.request(), &moves);
        let (strategy, rules) = (&self.model.strategy, self.model.rules());
        let (layout, feed) = (strategy.layout(rules), strategy.feed(rules));
        for (explained, measured) in explanation.placements.iter_mut().zip(measured) {
            let values = |place: &Place| match (place.feature, &measured[place.values.clone()]) {
                (Feature::Formula(_), &[high, low]) => vec![float_of(high, low).into()],
                (feature, _) if feature.is_table() => {
                    place.entries(&measured).map(|entry| entry as f64).collect()
                }
                (feature, wholes) => {
                    let over = f64::from(feature.denominator(rules.width));
                    wholes.iter().map(|&whole| f64::from(whole) / over).collect()
                }
            };
            explained.features = layout.places.iter().map(|it| (it.feature, values(it))).collect();
            explained.inputs = vec![0.0; self.model.input_count()];
            feed.fill(|at| measured[at], &mut explained.inputs);
        }
        explanation
    }

    /// The placement of the next piece that lookahead counts on, after a move that is not fatal.
    pub(super) fn best_reply(&mut self, position: &Position, made: Move) -> ExplainedMove {
        let mut after = self.search.as_seen(&self.root(position));
        self.search.foresight.play(&mut after, made);
        // The reply may still read the queue, but must place none of it.
        let preview = std::mem::replace(&mut self.search.preview, Preview::Ignored);
        let mut replies = self.explain_node(&after);
        self.search.preview = preview;
        replies.placements.swap_remove(replies.chosen)
    }
}
