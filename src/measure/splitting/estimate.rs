//! Lines per game by splitting: independent repeats, until their interval is narrow enough.

use serde::{Deserialize, Serialize};

use super::{
    Danger,
    pilot::{Pilot, PilotJob},
    repeat::{Repeat, RepeatJob},
};
use crate::{
    Error, Result,
    error::Invalid,
    measure::{
        Evaluator, Job, Summary,
        stats::{mean, standard_deviation, t_quantile},
    },
    player::Model,
    random::Series,
};

/// With fewer, the spread between repeats is too uncertain to stop on.
const FIRST_REPEATS: usize = 16;
const FIRST_GAMES: usize = 200;
/// How fast the lower side of an interval outgrows the upper. Chosen by resampling the repeats
/// of strong players on 10x20, whose skewness is three to five times their relative spread.
const SKEW_ALLOWANCE: f64 = 3.0;

/// How to make an [`Estimate`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Splitting {
    /// What the levels are levels of.
    pub danger: Danger,
    /// The wanted half-width of the 95% interval, as a share of the estimate. It is the mean of the
    /// two sides, on a logarithmic scale.
    pub precision: f64,
    /// No further repeats are begun once this many pieces have been played. The pilot run and the
    /// first 16 repeats are always played, so an estimate can take many more.
    pub max_pieces: u64,
}

/// A player's mean lines per game, without a cap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate.
    pub mean_lines: f64,
    /// The 95% interval. Without an upper end, `mean_lines` is only a lower bound.
    pub mean_lines_ci: (f64, Option<f64>),
    /// The pieces that were simulated.
    pub pieces: u64,
    /// The independent repeats behind the interval. Zero if plain games were played instead.
    pub repeats: usize,
    /// What a reader should know about how it was made.
    pub note: Option<String>,
    /// Under [`Danger::Value`], the estimate by the value and then the one that checks it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Estimate>,
}

impl Default for Splitting {
    fn default() -> Self {
        Self { danger: Danger::default(), precision: 0.1, max_pieces: 10_000_000_000 }
    }
}

impl Splitting {
    /// The work that no limit on pieces cuts short, in words.
    pub(crate) fn least_work() -> String {
        format!("a pilot run and {FIRST_REPEATS} repeats ({FIRST_GAMES} games for a weak player)")
    }

    /// Splitting takes the chance of dying to be the same at any time in a game.
    pub(crate) fn suits(rules: &crate::game::Rules) -> Result<(), String> {
        let Some(key) = rules.unsteady_key() else { return Ok(()) };
        Err(format!(
            "splitting needs a game that is the same however long it has gone on, and with this \
             `{key}` it is not; such games are short enough to play"
        ))
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("precision", self.precision, 0.005..=1.0)?;
        Invalid::unless_in("max_pieces", self.max_pieces, 1..=u64::MAX)
    }

    /// How many samples to have next, if `have` of them at a cost of `pieces` gave this half-width.
    fn next_size(&self, have: usize, half_width: f64, pieces: u64) -> Option<usize> {
        let shortfall = half_width / self.precision;
        let affordable = self.max_pieces as f64 / pieces as f64;
        let growth = (shortfall * shortfall).clamp(1.2, 3.0).min(affordable);
        // An even number keeps at least two cores busy to the end.
        (shortfall > 1.0 && growth > 1.0)
            .then(|| ((have as f64 * growth).ceil() as usize).next_multiple_of(2))
    }

    fn shortfall_note(&self, half_width: f64) -> Option<String> {
        let limit = self.max_pieces;
        (half_width > self.precision)
            .then(|| format!("stopped at the limit of {limit} pieces, short of the precision"))
    }
}

impl Evaluator {
    /// Estimates a model's lines per game, on levels of a plain measure of danger.
    pub(super) fn estimate_by_levels(
        &self,
        model: &Model,
        settings: &Splitting,
        seed: u64,
    ) -> Result<Estimate> {
        Splitting::suits(&model.game).map_err(Error::Input)?;
        let Pilot { levels, weak, pieces } =
            self.run_one(PilotJob::new(model, settings.danger, seed))?;
        if weak {
            return self.estimate_by_games(model, settings, seed, pieces);
        }
        // A repeat's variance grows with the levels, and a skewed repeat would spoil the interval.
        let states_per_level = (0.5 / (settings.precision * settings.precision)).clamp(12.0, 200.0);
        let states = states_per_level as u32 * (levels.rising.len() as u32 + 1).max(4);
        // With few levels, that would leave too few climbs to be worth their warm-up.
        let states = states.max((40.0 / settings.precision).min(800.0) as u32);

        let job = |seed| RepeatJob { model: model.clone(), levels: levels.clone(), states, seed };
        self.repeat_until_precise(settings, seed, pieces, job)
    }

    /// Runs the `job` of one seed after another. `pieces` have been played already.
    pub(super) fn repeat_until_precise<J: Job<Outcome = Repeat>>(
        &self,
        settings: &Splitting,
        seed: u64,
        mut pieces: u64,
        job: impl Fn(u64) -> J,
    ) -> Result<Estimate> {
        let (mut repeats, mut wanted) = (Vec::new(), FIRST_REPEATS);
        loop {
            let job = |index| job(Series::REPEATS.seed(seed, index as u64));
            let fresh = self.run(&(repeats.len()..wanted).map(job).collect::<Vec<_>>())?;
            pieces += fresh.iter().map(|repeat| repeat.pieces).sum::<u64>();
            repeats.extend(fresh);

            if repeats.iter().all(|repeat| repeat.death_chance == 0.0) {
                let (note, parts) = (Some("no game died".into()), Vec::new());
                return Ok(Estimate {
                    mean_lines: 0.0,
                    mean_lines_ci: (0.0, None),
                    pieces,
                    repeats: wanted,
                    note,
                    parts,
                });
            }
            let (mean_lines, [below, above]) = pool(&repeats);
            let half_width = (below + above) / 2.0;
            let complete = repeats.iter().all(|repeat| repeat.complete);
            if let Some(more) = settings.next_size(wanted, half_width, pieces).filter(|_| complete)
            {
                wanted = more;
                continue;
            }
            let [low, high] = [-below, above].map(|side| mean_lines * libm::exp(side));
            let bound = "a lower bound only: the player all but never got past one of the levels";
            return Ok(Estimate {
                mean_lines,
                mean_lines_ci: (low, complete.then_some(high)),
                pieces,
                repeats: wanted,
                parts: Vec::new(),
                note: if complete {
                    settings.shortfall_note(half_width)
                } else {
                    Some(bound.into())
                },
            });
        }
    }

    fn estimate_by_games(
        &self,
        model: &Model,
        settings: &Splitting,
        seed: u64,
        pilot_pieces: u64,
    ) -> Result<Estimate> {
        let (mut games, mut wanted) = (Vec::new(), FIRST_GAMES);
        loop {
            let seed = |index| Series::PLAIN_GAMES.seed(seed, index as u64);
            let seeds: Vec<_> = (games.len()..wanted).map(seed).collect();
            games.extend(self.play(model, &seeds, u64::MAX)?);

            let Summary { mean_lines, mean_lines_ci: [low, high], pieces, .. } =
                Summary::of(&games, &model.game);
            // A player that hardly clears a line is measured to within a share of one line.
            let (half_width, pieces) =
                ((high - low) / 2.0 / mean_lines.max(1.0), pilot_pieces + pieces);
            if let Some(more) = settings.next_size(wanted, half_width, pieces) {
                wanted = more;
                continue;
            }
            let plain = format!(
                "measured by {wanted} plain games, since the player seldom gets back to calm"
            );
            let notes: Vec<_> =
                [plain].into_iter().chain(settings.shortfall_note(half_width)).collect();
            let note = Some(notes.join("; "));
            return Ok(Estimate {
                mean_lines,
                mean_lines_ci: (low, Some(high)),
                pieces,
                repeats: 0,
                parts: Vec::new(),
                note,
            });
        }
    }
}

/// Lines per game from all the repeats, and how far the 95% interval of its logarithm reaches below
/// and above.
///
/// Chances are averaged before dividing, since it is they that are unbiased. They are skewed: now
/// and then a repeat finds a trap that holds many of the deaths. Repeats that miss it give a high
/// estimate and a small spread at once, so Student's interval is too short on its lower side.
fn pool(repeats: &[Repeat]) -> (f64, [f64; 2]) {
    let average = |part: fn(&Repeat) -> f64| mean(&repeats.iter().map(part).collect::<Vec<_>>());
    let (lines, chance) =
        (average(|repeat| repeat.lines_per_climb), average(|repeat| repeat.death_chance));
    let error = |repeat: &Repeat| {
        repeat.lines_per_climb / lines.max(f64::MIN_POSITIVE) - repeat.death_chance / chance
    };
    let (errors, count): (Vec<_>, _) = (repeats.iter().map(error).collect(), repeats.len() as f64);
    let student = t_quantile(0.975, count - 1.0) * standard_deviation(&errors) / count.sqrt();
    (lines / chance, [student * (1.0 + SKEW_ALLOWANCE * student), student])
}
