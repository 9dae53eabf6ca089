//! The faults that results of earlier versions may rest on, and the version that reproduces each.
//!
//! A fix that changes results gets an entry in [`FAULTS`], and nothing else.

use crate::{
    evolve::UNDAMPED_GENERATIONS,
    experiment::{Experiment, Metric, ObjectiveKind, OptimizerKind, Past, UseSplitting},
    measure::{Quantity, Statistic, least_cap},
    player::{LookaheadValue, Output},
    settings::canonical,
};

/// The last version that stored each format of experiments, from format 1 on.
const LAST_VERSIONS: [&str; 2] = ["0.2.0", "0.3.0"];

struct Fault {
    /// The last format of experiments that was played with it.
    last_format: u32,
    /// Manifests store these, so they never change.
    words: &'static str,
    /// Whether the results of these settings may rest on it.
    applies: fn(&Experiment) -> bool,
}

const FAULTS: &[Fault] = &[
    Fault {
        last_format: 1,
        words: GROWING_WEIGHTS,
        applies: |run| run.method.kind() == OptimizerKind::CmaEs && run.genome().scalable.len() > 1,
    },
    Fault {
        last_format: 1,
        words: "splitting could rank a safe member below worse ones",
        applies: trains_by_splitting,
    },
    Fault {
        last_format: 1,
        words: "splitting's estimates ran high",
        applies: |run| trains_by_splitting(run) || run.champion.splitting != UseSplitting::Never,
    },
    Fault { last_format: 1, words: SHORT_CAP, applies: has_short_cap },
    Fault {
        last_format: 1,
        words: "stack height and holes made were averaged over moves, not games",
        applies: averages_moves,
    },
    Fault {
        last_format: 1,
        words: "the first level lasted too long",
        applies: |run| run.game.has_levels() && run.game.level > 25,
    },
    Fault {
        last_format: 1,
        words: "lookahead counted a learned value twice",
        applies: |run| {
            let player = &run.player;
            player.output == Output::Value
                && player.strategy().looks_further()
                && player.lookahead_value == LookaheadValue::Summed
        },
    },
    Fault {
        last_format: 1,
        words: "a custom optimizer was told shifted fitness",
        applies: |run| {
            run.method.kind() == OptimizerKind::Custom
                && run.contests().any(|stage| stage.fitness.contenders > 0.0)
        },
    },
    Fault {
        last_format: 2,
        words: "a formula that divided by 0 gave 0",
        applies: may_divide_by_zero,
    },
    // Only a study's tables rest on this one.
    Fault { last_format: 2, words: CAP_AS_RESULT, applies: |_| false },
    Fault {
        last_format: 2,
        words: "a member of the front or the archive could be better than the champion",
        applies: |run| run.has_front() || run.method.grid().is_some(),
    },
    Fault {
        last_format: 2,
        words: "an evolution strategy could stall if it ran for over 400 generations",
        applies: |run| {
            run.method.traits().has_mean
                && run.generations().is_none_or(|limit| limit > UNDAMPED_GENERATIONS)
        },
    },
    Fault {
        last_format: 2,
        words: OLDER_MODEL,
        applies: |run| {
            run.champion.metric == Metric::Wins && is_among(&run.champion.opponent, &CHANGED)
        },
    },
];

pub(super) const GROWING_WEIGHTS: &str = "CMA-ES let the weights grow without end";
const SHORT_CAP: &str = "a short cap made lines per death too high";
const CAP_AS_RESULT: &str = "a figure that was only the cap counted as measured";
/// The built-in models whose weights have been replaced since format 1.
const EVOLVED_AGAIN: [&str; 4] = ["evomino-10", "evomino-20", "nes", "block-battle"];
/// Those that play otherwise since format 2.
const CHANGED: [&str; 2] = ["evolved-10", "neural-10"];
const OLDER_MODEL: &str = "it used an earlier form of a built-in model";

fn is_among(name: &str, models: &[&str]) -> bool {
    models.iter().any(|model| canonical(model) == canonical(name))
}

fn trains_by_splitting(run: &Experiment) -> bool {
    run.contests().any(|stage| stage.fitness.objective == ObjectiveKind::Splitting)
}

fn has_short_cap(run: &Experiment) -> bool {
    let in_fitness = run
        .contests()
        .map(|stage| stage.fitness)
        .any(|fitness| fitness.start_pieces.min(fitness.max_pieces) < fitness.least_cap(&run.game));
    let in_target = run.training.target.is_some()
        && run.champion.metric == Metric::LinesPerDeath
        && run.champion.max_pieces < least_cap(&run.game);
    in_fitness || in_target
}

fn may_divide_by_zero(run: &Experiment) -> bool {
    let objectives = run.contests().flat_map(|stage| stage.fitness.objective.quantities().to_vec());
    let behaviours = run.method.grid().into_iter().flat_map(|grid| grid.behaviours.to_vec());
    let mut formulas = objectives.chain(behaviours).chain(run.champion.metric.quantity());
    formulas.any(|formula| formula.may_divide_by_zero())
}

fn averages_moves(run: &Experiment) -> bool {
    let is_of_moves = |behaviour: &Quantity| {
        behaviour.uses(Statistic::StackHeight) || behaviour.uses(Statistic::HolesMade)
    };
    (run.fitness.games > 1 || run.fitness.contenders > 0.0)
        && run.method.grid().is_some_and(|grid| grid.behaviours.iter().any(is_of_moves))
}

/// What a study's tables may rest on, beside the faults of its runs.
pub(crate) struct StudyFacts<'a> {
    /// Whether its metric is lines per death, and a cap now hides some of those.
    pub withholds_figures: bool,
    /// Whether some result may be only the cap.
    pub has_capped_figures: bool,
    pub has_one_cap: bool,
    pub references: &'a [String],
}

impl Past {
    /// That of settings which were stored in an earlier `format`.
    pub(super) fn of(experiment: &Experiment, format: u32) -> Self {
        let found = FAULTS
            .iter()
            .filter(|fault| format <= fault.last_format && (fault.applies)(experiment));
        Self { first_format: format, faults: found.map(|fault| fault.words.into()).collect() }
    }

    /// That of a result which rests on both.
    pub(crate) fn joined(mut self, other: Self) -> Self {
        self.first_format = self.first_format.min(other.first_format);
        other.faults.iter().for_each(|fault| self.add(fault));
        self
    }

    pub(super) fn add(&mut self, fault: &str) {
        if !self.faults.iter().any(|known| known == fault) {
            self.faults.push(fault.into());
        }
    }

    /// That of a study's tables, given this one of its runs.
    pub(crate) fn of_study(mut self, study: &StudyFacts) -> Self {
        let refers_to =
            |models: &[&str]| study.references.iter().any(|name| is_among(name, models));
        // Each with the last format that had it.
        let faults = [
            (1, study.withholds_figures, SHORT_CAP),
            (1, !study.has_one_cap, "arms were judged under different caps"),
            (1, refers_to(&EVOLVED_AGAIN), "a reference model came from a run that diverged"),
            (2, study.has_capped_figures, CAP_AS_RESULT),
            (2, refers_to(&CHANGED), OLDER_MODEL),
        ];
        for (last_format, applies, fault) in faults {
            if applies && self.first_format <= last_format {
                self.add(fault);
            }
        }
        self
    }

    /// What to say of a run or a study that was stored under these faults, if there are any.
    pub(super) fn in_words(&self) -> Option<String> {
        let last_format = |words: &String| {
            FAULTS.iter().find(|fault| fault.words == words).map_or(1, |fault| fault.last_format)
        };
        let version = LAST_VERSIONS[self.faults.iter().map(last_format).min()? as usize - 1];
        let count = if self.faults.len() == 1 { "a fault that has" } else { "faults that have" };
        Some(format!(
            "it was played with {count} been fixed since ({}), and version {version} reproduces \
             what was played then",
            self.faults.join("; ")
        ))
    }

    /// Whether a column or a key of a stored file should still be what it was.
    pub(super) fn is_comparable(&self, name: &str) -> bool {
        // A shortlist that did not act is now stored as none.
        let is_label = ["format", "description", "shortlist"].contains(&name);
        // Lines per death follow from lines and deaths, and may now be withheld. The two others
        // are now averaged over games.
        let is_redefined =
            name.contains("lines_per_death") || ["stack_height", "holes_made"].contains(&name);
        !(is_label || self.first_format == 1 && is_redefined)
    }
}
