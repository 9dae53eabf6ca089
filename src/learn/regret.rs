//! A learned network as a teacher: how much worse than its own are other players' moves?
//!
//! A game's length is mostly luck. A teacher judges every move, and on the boards that matter, since
//! its game draws the pieces as a training game does.

use serde::{Deserialize, Serialize};

use super::{
    LearningPlan,
    afterstate::{Afterstate, Round},
    game::softmax,
};
use crate::{
    Result,
    game::Position,
    measure::{Job, JobControl},
    player::{AVOIDED, Model, Player},
    random,
};

/// A blunder counts no more than this, or a few of them would drown out all other moves.
const MAX_REGRET: f32 = 2.0;
/// A teacher's game is cut short at this many positions.
const MAX_POSITIONS: usize = 250;

/// One game of the teacher's, on whose positions every member is judged.
#[derive(Serialize, Deserialize)]
pub(crate) struct RegretJob {
    /// Under the members' rules.
    pub teacher: Model,
    pub members: Vec<Model>,
    pub seed: u64,
}

/// How many positions there were, and each member's summed regret.
type Regrets = (u64, Vec<f64>);

impl RegretJob {
    /// The positions of a game, and the regret of each move in each.
    fn lessons(&self) -> (Vec<Position>, Vec<Vec<f32>>) {
        let plan = &LearningPlan::usual(&self.teacher.game);
        let round = &Round::new(&self.teacher.game, plan, 1.0);
        let (mut teacher, mut stream) = (Player::new(&self.teacher), random::stream(self.seed));
        let mut last = Afterstate::start(&round.rules);
        let (mut positions, mut regrets) = (Vec::new(), Vec::new());
        while positions.len() < MAX_POSITIONS {
            let deals = last.deals(round, &mut stream);
            let table = deals.score(&mut teacher.scorer);
            let backup = deals.back_up(table, round);
            let deal = backup.draw_piece(&mut stream);
            let (scores, best) = (table.scores(deal, 0), backup.bests[deal]);
            if best == AVOIDED {
                break;
            }
            positions.push(deals.positions[deal]);
            regrets.push(scores.iter().map(|score| (best - score).min(MAX_REGRET)).collect());
            let chosen = softmax(scores, best, plan.temperature, &mut stream);
            last = deals.follow(&mut teacher.scorer, deal, &[chosen], round, &mut stream).remove(0);
        }
        (positions, regrets)
    }
}

impl Job for RegretJob {
    const KIND: &str = "regret";
    type Outcome = Regrets;

    fn players(&mut self) -> Vec<&mut Model> {
        self.members.iter_mut().collect()
    }

    fn run(&self, control: &JobControl) -> Result<Regrets> {
        let ((positions, regrets), mut sums) = (self.lessons(), Vec::new());
        for alike in self.members.chunk_by(Model::is_like) {
            let mut player = Player::new(&alike[0]);
            alike[1..].iter().for_each(|model| player.add_member(model));
            for member in 0..alike.len() {
                control.check()?;
                player.select(member);
                let chosen = player.best_moves(&positions).zip(&regrets);
                sums.push(chosen.map(|(index, regrets)| f64::from(regrets[index])).sum());
                control.add_pieces(positions.len() as u64);
            }
            self.teacher.check_scorer().and(player.check_scorer())?;
        }
        Ok((positions.len() as u64, sums))
    }
}
