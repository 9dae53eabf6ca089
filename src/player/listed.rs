//! The kernel for any rules and any player: each position's moves are listed, and then scored in vectors.

use super::{
    Output,
    kernel::{AVOIDED, BestMove, Kernel, KernelSource, MeasuredMove, Pick, Receive, ScoredMove},
    move_table::{ListScorer, MoveTable},
};
use crate::{
    game::{Game, Move, Position, Rules},
    lanes::BATCH_LANES,
};

pub(super) struct ListKernel {
    rules: Rules,
    avoid_fatal: bool,
    /// A learned cost depends on the time, so such a player foresees a solid row and a new level.
    minds_time: bool,
    scorer: Box<dyn ListScorer>,
    member: usize,
    table: MoveTable,
    /// Those of the latest position, for its preview.
    scores: Vec<f32>,
}

impl ListKernel {
    pub fn new(scorer: Box<dyn ListScorer>, source: KernelSource) -> Self {
        Self {
            rules: *source.rules,
            avoid_fatal: source.player.avoid_fatal,
            minds_time: source.player.output == Output::LostPoints,
            scorer,
            member: 0,
            table: MoveTable::new(source.player.output_count()),
            scores: Vec::new(),
        }
    }

    fn measured(&mut self, position: &Position, moves: &[Move]) -> Vec<Vec<i16>> {
        let mut inputs = Vec::new();
        for moves in moves.chunks(BATCH_LANES) {
            let planes = self.scorer.measure(position, moves);
            let values = &planes[..planes.len() - 1];
            inputs.extend((0..moves.len()).map(|lane| values.iter().map(|it| it[lane]).collect()));
        }
        inputs
    }

    /// The lists of the table that count in a position, each with its chance.
    fn lists(&self, position: &Position) -> Vec<(usize, f32)> {
        match position.next {
            _ if self.table.scores.len() == 1 => vec![(0, 1.0)],
            Some((next, _)) => vec![(next as usize, 1.0)],
            None => {
                let chances = position.chances(&self.rules).into_iter();
                chances.map(|it| (it.piece as usize, it.chance as f32)).collect()
            }
        }
    }

    fn score(&mut self, position: &Position) {
        position.list_moves(&self.rules, &mut self.table.moves);
        self.scorer.fill(&mut self.table, position, self.member);
        if let [only] = &self.table.scores[..] {
            return self.scores.clone_from(only);
        }
        let (lists, table) = (self.lists(position), &self.table);
        let mean = |index| {
            lists.iter().map(|&(list, chance)| chance * table.scores[list][index]).sum::<f32>()
        };
        self.scores.clear();
        self.scores.extend((0..table.moves.len()).map(mean));
    }

    /// The first of the best moves by these scores.
    fn best_by(&self, scores: &[f32]) -> BestMove {
        let scored = |index: usize| BestMove {
            index,
            score: scores[index],
            avoided: self.avoid_fatal && self.table.fatal[index],
            y: 0,
        };
        let rank = |scored: BestMove| (!scored.avoided, scored.score);
        let better = |best, other| if rank(other) > rank(best) { other } else { best };
        (1..self.table.moves.len()).map(scored).fold(scored(0), better)
    }

    fn best_of(&mut self, position: &Position) -> BestMove {
        self.score(position);
        let mut best = self.best_by(&self.scores);
        if self.table.scores.len() > 1 {
            let of_list = |(list, chance): (usize, f32)| {
                chance * self.best_by(&self.table.scores[list]).score
            };
            best.score = self.lists(position).into_iter().map(of_list).sum();
        }
        best
    }
}

impl Kernel for ListKernel {
    fn add_member(&mut self, source: KernelSource) {
        self.scorer.add_member(source);
    }

    fn select(&mut self, member: usize) {
        self.member = member;
    }

    fn best(&mut self, positions: &[Position], best: &mut [BestMove]) {
        for (position, best) in positions.iter().zip(best) {
            *best = self.best_of(position);
        }
    }

    fn advance(&mut self, games: &mut [Game], members: &[usize], best: &mut [BestMove]) {
        for (index, game) in games.iter_mut().enumerate() {
            if let Some(&member) = members.get(index) {
                self.select(member);
            }
            best[index] = self.best_of(game.position());
            game.play_unchecked(self.table.moves[best[index].index]);
        }
    }

    fn all(&mut self, position: &Position, all: &mut Vec<ScoredMove>, seconds: &mut Vec<Position>) {
        self.score(position);
        all.clear();
        seconds.clear();
        for (&made, &score) in self.table.moves.iter().zip(&self.scores) {
            let (second, lock) = if self.minds_time {
                let mut second = *position;
                let lock = second.play(&self.rules, made);
                (second, lock)
            } else {
                position.foresee(&self.rules, made)
            };
            all.push(ScoredMove { made, fatal: lock.overflowed, score, shortlisted: true });
            seconds.extend((!lock.overflowed).then_some(second));
        }
    }

    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>> {
        let mut moves = Vec::new();
        position.list_moves(&self.rules, &mut moves);
        self.measured(position, &moves)
    }

    fn measure(&mut self, positions: &[&Position], receive: Receive) {
        for (index, position) in positions.iter().enumerate() {
            position.list_moves(&self.rules, &mut self.table.moves);
            for moves in self.table.moves.chunks(BATCH_LANES) {
                receive(index, self.scorer.measure(position, moves), 0..moves.len());
            }
        }
    }

    fn pick(&mut self, positions: &[Position], pick: Pick) -> Vec<MeasuredMove> {
        let Some(first) = positions.first() else { return Vec::new() };
        // The pieces share their board, and so their vectors.
        let (mut moves, mut ranges) = (Vec::new(), Vec::new());
        self.table.moves.clear();
        for position in positions {
            position.list_moves(&self.rules, &mut moves);
            let start = self.table.moves.len();
            self.table.moves.append(&mut moves);
            ranges.push(start..self.table.moves.len());
        }
        self.scorer.fill(&mut self.table, first, self.member);
        let MoveTable { scores, fatal, .. } = &mut self.table;
        for (index, _) in fatal.iter().enumerate().filter(|&(_, &fatal)| fatal && self.avoid_fatal)
        {
            scores.iter_mut().for_each(|list| list[index] = AVOIDED);
        }
        let lists = ranges.iter().flat_map(|moves| scores.iter().map(|list| &list[moves.clone()]));
        let picked = pick(&lists.collect::<Vec<_>>()).into_iter();
        moves.extend(
            picked.map(|(position, index)| self.table.moves[ranges[position].start + index]),
        );
        let inputs = self.measured(first, &moves);
        moves.into_iter().zip(inputs).map(|(made, inputs)| MeasuredMove { made, inputs }).collect()
    }
}
