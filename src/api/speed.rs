//! How fast this machine plays and learns.

use std::{hint::black_box, time::Instant};

use serde::Serialize;

use crate::{
    Result,
    experiment::Experiment,
    game::{Piece, perft},
    lanes::Level,
    measure::{Evaluator, JobControl, Workload, stats},
    train::{self, Context},
};

/// The workloads take turns, so that a slow spell of the machine falls on all alike.
const ROUNDS: usize = 7;
/// The backups of one timed generation, and the generations that first make the network play. A much
/// shorter one would time the saving of its state, and the waking of the second thread.
const BACKUPS: u64 = 49_152;
const FIRST_GENERATIONS: u64 = 3;

/// How fast one workload runs.
#[derive(Serialize)]
pub(crate) struct Speed {
    pub name: &'static str,
    /// In learning, a decision is a backup with its update.
    pub decisions_per_second: u64,
    pub placements_per_second: u64,
}

/// Something to time, which returns its decisions.
struct Timed<'a> {
    name: &'static str,
    placements_per_decision: f64,
    run: Box<dyn FnMut() -> Result<u64> + 'a>,
}

/// The median speed of each workload.
pub(crate) fn measure_speed() -> Result<Vec<Speed>> {
    let control = &JobControl::default();
    let [one, two] = [1, 2].map(|threads| Evaluator::on_threads(Some(threads), control.clone()));
    let (one, two) = (&one?, &two?);

    let mut experiment = Experiment::preset("learn")?;
    experiment.set(&[format!("learning.backups={BACKUPS}"), "learning.schedule=5".into()])?;
    let (mut learner, notify) = (
        train::trainer_for(&experiment, &experiment.plan()?, Default::default())?,
        &|_: crate::Event| {},
    );
    let mut network = experiment.model(vec![0.0; experiment.weight_count()])?;
    for generation in 1..=FIRST_GENERATIONS {
        network = learner.step(generation, Context { evaluator: two, notify })?.leader;
    }
    let (state, experiment) = (&learner.save()?, &experiment);

    let network = Workload::new("learn's network on 10x8", network);
    let placements_per_backup = 7.0 * network.placements_per_decision();
    let playing = Workload::all()?.into_iter().chain([network]).map(|workload| Timed {
        name: workload.name,
        placements_per_decision: workload.placements_per_decision(),
        run: Box::new(move || workload.play(control)),
    });
    let learning =
        [("its backups", one), ("its backups, on two threads", two)].map(|(name, evaluator)| {
            let run = move || {
                let mut learner =
                    train::trainer_for(experiment, &experiment.plan()?, Default::default())?;
                learner.restore(state)?;
                Ok(learner.step(FIRST_GENERATIONS + 1, Context { evaluator, notify })?.pieces)
            };
            Timed { name, placements_per_decision: placements_per_backup, run: Box::new(run) }
        });
    median_speeds(playing.chain(learning).chain([counting_moves()?]).collect())
}

/// A decision is a list of moves, and a placement is a leaf of the tree.
fn counting_moves<'a>() -> Result<Timed<'a>> {
    let (queue, level) = (Piece::queue("IOLJST")?, Level::in_use());
    let lists = (0..queue.len()).map(|depth| perft(&queue[..depth], level)).sum();
    Ok(Timed {
        name: "modern perft of IOLJST",
        placements_per_decision: perft(&queue, level) as f64 / lists as f64,
        run: Box::new(move || {
            black_box(perft(&queue, level));
            Ok(lists)
        }),
    })
}

fn median_speeds(mut all: Vec<Timed>) -> Result<Vec<Speed>> {
    let mut rates = vec![Vec::new(); all.len()];
    for _ in 0..ROUNDS {
        for (timed, rates) in all.iter_mut().zip(&mut rates) {
            let start = Instant::now();
            rates.push((timed.run)()? as f64 / start.elapsed().as_secs_f64());
        }
    }
    let speed = |(timed, mut rates): (&Timed, Vec<f64>)| {
        rates.sort_by(f64::total_cmp);
        let decisions = stats::quantile(&rates, 0.5);
        Speed {
            name: timed.name,
            decisions_per_second: decisions as u64,
            placements_per_second: (decisions * timed.placements_per_decision) as u64,
        }
    };
    Ok(all.iter().zip(rates).map(speed).collect())
}
