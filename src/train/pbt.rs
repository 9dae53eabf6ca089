//! Population-based training (Jaderberg et al., 2017) as a trainer. Each generation, the weakest
//! learners take over the state of the strongest and vary their settings. Then all learn, and play
//! for their fitness.

use std::mem;

use super::{
    Context, Event, GenerationReport, GenerationRow, MemberRow, PbtMember, PbtState, SavedTrainer,
    Trainer, cautions::Cautions, scoring::Heat,
};
use crate::{
    Error, Result, evolve,
    experiment::{Experiment, PbtPlan},
    learn::LearningJob,
    measure::stats,
    player::Model,
    random::{self, Purpose, Series, Stream},
};

pub(super) struct Pbt {
    seed: u64,
    plan: PbtPlan,
    start: Model,
    state: PbtState,
    cautions: Cautions,
}

impl Pbt {
    pub fn new(experiment: &Experiment, plan: &PbtPlan) -> Result<Self> {
        let start = experiment.first_model()?;
        Ok(Self {
            seed: experiment.seed,
            plan: plan.clone(),
            state: PbtState { leader: start.weights().into(), ..PbtState::default() },
            start,
            cautions: Cautions::default(),
        })
    }

    /// Makes this generation's members, and returns the one that each continues.
    fn select(&mut self, stream: &mut Stream) -> Vec<Option<usize>> {
        let PbtState { members, ranking, .. } = &mut self.state;
        let PbtPlan { settings: pbt, population, learning, .. } = &self.plan;
        if members.is_empty() {
            let first = |_| PbtMember { settings: pbt.first(learning, stream), learner: None };
            members.extend((0..*population).map(first));
            return vec![None; members.len()];
        }
        let sound = members.iter().filter(|member| member.learner.is_some()).count();
        let count = pbt.replaced(members.len());
        let kept = if count == 0 { members.len() } else { sound.min(members.len() - count) };
        let goes_on =
            |(index, member): (usize, &PbtMember)| member.learner.is_some().then_some(index);
        let mut parents: Vec<_> = members.iter().enumerate().map(goes_on).collect();
        for &weak in &ranking[kept..] {
            let strong = ranking[random::below(stream, count.min(sound))];
            let settings = pbt.perturbed(members[strong].settings, stream);
            (members[weak], parents[weak]) =
                (PbtMember { settings, ..members[strong].clone() }, Some(strong));
        }
        parents
    }
}

impl Trainer for Pbt {
    fn step(&mut self, generation: u64, context: Context) -> Result<GenerationReport> {
        let seed = self.seed;
        let parents = self.select(&mut random::stream(random::derive(
            seed,
            Purpose::Optimizer,
            generation,
            0,
        )));
        let Self { plan: PbtPlan { contest, learning, .. }, start, state, cautions, .. } = self;
        let guide = &start.with_weights(mem::take(&mut state.leader))?;
        let cap = contest.cap.at(state.cap);
        let heat = Heat { contest, seed, generation, cap, guide, follows: true };
        let (members, seeds) = (std::slice::from_ref(guide), &heat.first_seeds());
        (context.notify)(Event::Playing { generation, members, seeds, max_pieces: cap });

        let jobs = (1..).zip(&mut state.members).map(|(number, member)| LearningJob {
            start: start.clone(),
            plan: member.settings.applied_to(learning),
            seed: Series::LEARNERS.seed(seed, number),
            generation,
            learner: member.learner.take(),
        });
        let reports = context.evaluator.run(&jobs.collect::<Vec<_>>())?;
        if reports.iter().all(|report| report.divergence.is_some()) {
            return Err(Error::Failed(format!(
                "every member's learning diverged in generation {generation}; lower \
                 `learning.rate`. The generations before are kept"
            )));
        }
        let mut weights = Vec::new();
        for ((number, member), report) in (1..).zip(&mut state.members).zip(&reports) {
            if let Some(symptom) = &report.divergence {
                weights.push(vec![0.0; start.weights().len()]);
                cautions.warnings.push(format!(
                    "the learning of member {number} diverged in generation {generation}: {symptom}; it loses its weights"
                ));
            } else {
                weights.push(report.weights());
                member.learner = Some(report.learner.clone());
            }
        }

        let members = weights.iter().map(|weights| start.with_weights(weights.clone()));
        let members = members.collect::<Result<Vec<_>>>()?;
        let scores = heat.score(&members, context.evaluator)?;
        state.ranking = evolve::ranking(&scores.fitness.standing);
        state.ranking.sort_by_key(|&index| reports[index].divergence.is_some());
        let leader = members[state.ranking[0]].clone();
        (state.leader, state.cap) =
            (leader.weights().into(), contest.cap.after(cap, scores.capped_share));

        let sound = reports.iter().filter(|report| report.divergence.is_none());
        let loss = Some(stats::mean(&sound.map(|report| report.loss).collect::<Vec<_>>()));
        let row = GenerationRow {
            max_pieces: cap,
            diversity: evolve::diversity(&weights),
            loss,
            ..scores.row()
        };
        cautions.check_bounds(1, scores.bounds);
        cautions.check_cap(1, &contest.cap, &row);
        let member_row = |(index, member): (usize, &PbtMember)| MemberRow {
            rank: state.ranking.iter().position(|&ranked| ranked == index).map(|rank| rank + 1),
            loss: Some(reports[index].loss),
            rate: Some(member.settings.rate),
            temperature: Some(member.settings.temperature),
            discount: Some(member.settings.discount),
            ..MemberRow::new(generation, index, parents[index].as_slice(), &scores.fitness, index)
        };
        let backups = reports.iter().map(|report| report.backups).sum();
        Ok(GenerationReport {
            leader,
            members: members.len(),
            pieces: scores.fitness.pieces + backups,
            placements: start.player.placements_in(&start.game, scores.fitness.pieces)
                + start.player.placements_in_backups(&start.game, backups),
            row,
            member_rows: state.members.iter().enumerate().map(member_row).collect(),
            warnings: mem::take(&mut cautions.warnings),
        })
    }

    fn save(&self) -> Result<SavedTrainer> {
        SavedTrainer::of(&self.state)
    }

    fn restore(&mut self, saved: &SavedTrainer) -> Result<()> {
        self.state = saved.read()?;
        Ok(())
    }
}
