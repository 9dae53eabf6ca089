//! The kernel for straight drops, where the drops of many positions share vectors.

use super::{
    LookaheadValue,
    batched::BatchScorer,
    kernel::{BestMove, Kernel, KernelSource, MeasuredMove, Pick, Receive, ScoredMove},
    paired::PairScorer,
};
use crate::{
    features::{Batch, Drops, Measured},
    game::{Game, Lock, Move, Piece, Placement, Position, TopOut},
    lanes::{Bits, Bits32, compiled_for},
    scorer::VectorScorer,
};

/// Low stacks go through lanes of the kind `Low`, and the rest through 32-bit lanes.
pub(super) struct DropKernel<Low: Bits, const WIDTH: usize> {
    top_out: TopOut,
    drops: Drops,
    /// One for each member.
    scorers: Vec<VectorScorer<Low::Isa>>,
    member: usize,
    /// Working memory: the tall and the low positions, by their number of drops.
    sorted: [[Vec<usize>; 3]; 2],
    /// And the moves that are being made.
    played: (Vec<Placement>, Vec<Lock>),
    low: BatchScorer<Low, WIDTH>,
    tall: BatchScorer<Bits32<Low::Isa>, WIDTH>,
    /// For a player that looks ahead, and measures the boards that the next piece will meet.
    low_pairs: Option<PairScorer<Low>>,
    tall_pairs: Option<PairScorer<Bits32<Low::Isa>>>,
}

impl<Low: Bits, const WIDTH: usize> DropKernel<Low, WIDTH> {
    pub fn new(isa: Low::Isa, source: KernelSource) -> Self {
        let (rules, player) = (source.rules, source.player);
        let drops = Drops::new(rules.width);
        let paired = player.lookahead > 0
            && player.measured == Measured::AfterClear
            && player.shortlist == 0;
        Self {
            top_out: rules.top_out,
            low_pairs: paired.then(|| PairScorer::new(&drops)),
            tall_pairs: paired.then(|| PairScorer::new(&drops)),
            drops,
            scorers: vec![source.scorer(isa)],
            member: 0,
            sorted: Default::default(),
            played: Default::default(),
            low: BatchScorer::new(isa, source),
            tall: BatchScorer::new(isa, source),
        }
    }

    fn is_low(position: &Position) -> bool {
        Batch::<Low, WIDTH>::holds(&position.board)
    }

    /// Makes each position wait for its size of lane.
    #[inline(always)]
    fn sort(&mut self, positions: &[impl AsRef<Position>]) {
        // Pieces with as many drops go together, so that the loop over a piece's vectors is guessed well.
        for (index, position) in positions.iter().map(AsRef::as_ref).enumerate() {
            let size = usize::from(position.piece.distinct_rotations() / 2);
            self.sorted[usize::from(Self::is_low(position))][size].push(index);
        }
        for (waiting, sorted) in
            [&mut self.tall.waiting, &mut self.low.waiting].into_iter().zip(&mut self.sorted)
        {
            waiting.clear();
            sorted.iter_mut().for_each(|positions| waiting.append(positions));
        }
    }

    /// Returns a bit for each drop that may be chosen.
    fn score_all(&mut self, position: &Position) -> u64 {
        let scorer = &mut self.scorers[self.member];
        match Self::is_low(position) {
            true => self.low.score_all(&self.drops, scorer, position),
            false => self.tall.score_all(&self.drops, scorer, position),
        }
    }

    fn best_of(
        &mut self,
        positions: &[impl AsRef<Position>],
        members: &[usize],
        best: &mut [BestMove],
    ) {
        self.sort(positions);
        let scorers = &mut self.scorers[if members.is_empty() { self.member } else { 0 }..];
        self.low.best(&self.drops, scorers, positions, members, best);
        self.tall.best(&self.drops, scorers, positions, members, best);
    }
}

impl<Low: Bits, const WIDTH: usize> Kernel for DropKernel<Low, WIDTH> {
    fn add_member(&mut self, source: KernelSource) {
        self.scorers.push(source.scorer(self.low.isa));
    }

    fn select(&mut self, member: usize) {
        self.member = member;
    }

    fn best(&mut self, positions: &[Position], best: &mut [BestMove]) {
        self.best_of(positions, &[], best);
    }

    fn best_with_next(
        &mut self,
        position: &Position,
        next: Piece,
        value: LookaheadValue,
    ) -> Option<Move> {
        let (drops, scorer) = (&self.drops, &mut self.scorers[self.member]);
        let (low, tall) = self.low_pairs.as_mut().zip(self.tall_pairs.as_mut())?;
        let index = low
            .best(&mut self.low.batch, drops, scorer, position, next, value)
            .or_else(|| tall.best(&mut self.tall.batch, drops, scorer, position, next, value))?;
        Some(Move::Lock(drops.of(position.piece)[index].dropped_on(&position.board)))
    }

    fn advance(&mut self, games: &mut [Game], members: &[usize], best: &mut [BestMove]) {
        self.best_of(games, members, best);
        let (placements, locks) = &mut self.played;
        let placement = |(game, best): (&Game, &BestMove)| Placement {
            y: best.y,
            ..self.drops.of(game.piece())[best.index]
        };
        placements.clear();
        placements.extend(games.iter().zip(&*best).map(placement));
        compiled_for(
            self.low.isa,
            #[inline(always)]
            || Game::play_each(games, placements, locks),
        );
    }

    fn all(&mut self, position: &Position, all: &mut Vec<ScoredMove>, seconds: &mut Vec<Position>) {
        let mut kept = self.score_all(position);
        let scores = if Self::is_low(position) { &self.low.scores } else { &self.tall.scores };
        let drops = self.drops.of(position.piece);
        all.clear();
        // Copied ahead and locked in place: reading a board that was just written stalls the processor.
        let mut second = *position;
        second.take_next();
        seconds.clear();
        seconds.resize(drops.len(), second);
        compiled_for(
            self.low.isa,
            #[inline(always)]
            || {
                for ((drop, &score), second) in drops.iter().zip(&scores.0).zip(&mut *seconds) {
                    let placement = drop.dropped_on(&position.board);
                    let lock = second.board.lock(placement, self.top_out);
                    second.earlier_lines = lock.lines;
                    all.push(ScoredMove {
                        made: Move::Lock(placement),
                        fatal: lock.overflowed,
                        score,
                        shortlisted: kept & 1 == 1,
                    });
                    kept >>= 1;
                }
            },
        );
        let mut fatal = all.iter().map(|scored| scored.fatal);
        seconds.retain(|_| fatal.next() == Some(false));
    }

    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>> {
        self.score_all(position);
        let of_lane = |lane| match Self::is_low(position) {
            true => self.low.batch.inputs_of_lane(lane),
            false => self.tall.batch.inputs_of_lane(lane),
        };
        (0..self.drops.of(position.piece).len()).map(of_lane).collect()
    }

    fn measure(&mut self, positions: &[&Position], receive: Receive) {
        self.sort(positions);
        self.low.measure(&self.drops, positions, receive);
        self.tall.measure(&self.drops, positions, receive);
    }

    fn pick(&mut self, positions: &[Position], pick: Pick) -> Vec<MeasuredMove> {
        let scorer = &mut self.scorers[self.member];
        match positions.first().map(Self::is_low) {
            Some(true) => self.low.pick(&self.drops, scorer, positions, pick),
            Some(false) => self.tall.pick(&self.drops, scorer, positions, pick),
            None => Vec::new(),
        }
    }
}
