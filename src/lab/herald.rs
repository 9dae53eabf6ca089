//! From the events and the files of runs and studies to [`News`].

use super::news::{Member, News, Point, Relative};
use crate::{
    Result,
    evolve::{Fitness, Generation, ranking},
    experiment::{Experiment, Metric},
    player::Model,
    report::{
        self,
        wording::{capitalised, counted, figure, span},
    },
    store::{RunFiles, generation_line},
    study::{Study, StudyFiles, Trial},
    train::{Event, GenerationRow},
};

/// The most members of a generation that are shown, and the most weights that they have together.
pub(super) const MOST_SHOWN: usize = 24;
const MOST_SHOWN_WEIGHTS: usize = 20_000;
const MOST_DRAWN_WEIGHTS: usize = 200;
const LARGEST_FAMILY: usize = 2000;
/// After so many bytes of models and families, only generations 1, 2, 4, 8 and so on get theirs.
const DETAIL_BYTES: usize = 32 << 20;
const RELATIVE_BYTES: usize = 50;

/// Tells of one run.
pub(super) struct Herald<T> {
    experiment: Experiment,
    tell: T,
    /// The generation that was mentioned last.
    generation: u64,
    csv_header: Option<String>,
    detail_bytes: usize,
}

impl<T: Fn(News)> Herald<T> {
    /// Begins with the run's settings.
    pub fn new(experiment: &Experiment, tell: T) -> Result<Self> {
        tell(News::Run {
            title: experiment.title(),
            rules: experiment.game.to_string(),
            text: experiment.to_toml()?,
            metric: experiment.champion.metric.label(),
            generations: experiment.generations(),
            weight_names: weight_names(experiment)?,
        });
        let experiment = experiment.clone();
        Ok(Self { experiment, tell, generation: 0, csv_header: None, detail_bytes: 0 })
    }

    pub fn hear(&mut self, event: Event) {
        let doing = |words: &str| (self.tell)(News::Doing { words: words.into() });
        match event {
            Event::Playing { generation, members, seeds, max_pieces } => {
                self.playing(generation, members, seeds.first().copied().unwrap_or(0), max_pieces);
            }
            Event::Measured { members, fitness } => self.family(members, fitness),
            Event::Finished { row, leader } => self.finished(row, Some(leader)),
            Event::Playoff => doing("The best leaders play off"),
            Event::Testing => doing("Testing the champion"),
            Event::Warning(text) => (self.tell)(News::Warning { text: text.into() }),
            _ => {}
        }
    }

    fn has_room(&self) -> bool {
        self.detail_bytes < DETAIL_BYTES || self.generation.is_power_of_two()
    }

    fn file_of(&mut self, model: &Model) -> String {
        let text = serde_json::json!(model).to_string();
        self.detail_bytes += text.len();
        text
    }

    /// Those that are shown are spread evenly, since an optimizer may put its survivors first.
    pub fn playing(&mut self, generation: u64, members: &[Model], seed: u64, cap: u64) {
        self.generation = generation;
        let (population, weights) = (members.len(), self.experiment.weight_count());
        let room = (MOST_SHOWN_WEIGHTS / weights.max(1)).clamp(1, MOST_SHOWN);
        let shown = if self.has_room() { room.min(population) } else { 0 };
        let members = (0..shown)
            .map(|place| place * population / shown)
            .map(|index| Member { number: index + 1, model: self.file_of(&members[index]) })
            .collect();
        let seed = seed.to_string();
        (self.tell)(News::Playing { generation, seed, cap, population, members });
    }

    fn family(&mut self, members: &Generation, fitness: &Fitness) {
        if fitness.values.len() > LARGEST_FAMILY || !self.has_room() {
            return;
        }
        // The parents of MAP-Elites are cells of its archive, and not ranks.
        let has_ranks = self.experiment.method.grid().is_none();
        let relative = |index: usize| Relative {
            number: index + 1,
            fitness: fitness.values[index],
            parents: members.parents.get(index).filter(|_| has_ranks).cloned().unwrap_or_default(),
        };
        let members: Vec<_> = ranking(&fitness.standing).into_iter().map(relative).collect();
        self.detail_bytes += RELATIVE_BYTES * members.len();
        (self.tell)(News::Family { generation: self.generation, members });
    }

    pub fn finished(&mut self, row: &GenerationRow, leader: Option<&Model>) {
        let file = leader.filter(|_| self.has_room()).map(|leader| self.file_of(leader));
        // A run without a checkpoint starts over, and so does its file.
        self.csv_header.take_if(|_| row.generation == 1);
        let csv = generation_line(&mut self.csv_header, row).unwrap_or_default();
        let weights = leader.map(Model::weights).filter(|all| all.len() <= MOST_DRAWN_WEIGHTS);
        let experiment = &self.experiment;
        (self.tell)(News::Generation {
            point: point(row, experiment, &experiment.champion.metric),
            objective: experiment.objective(row.stage).label(),
            spread: [
                row.min_fitness,
                row.q25_fitness,
                row.median_fitness,
                row.q75_fitness,
                row.best_fitness,
            ],
            loss: row.loss,
            csv: String::from_utf8_lossy(&csv).into(),
            leader: file,
            weights: weights.unwrap_or_default().into(),
        });
    }

    /// Tells of the champion, if the run has one.
    pub fn conclude(&self, run: &RunFiles) {
        let (Some(champion), Some(test)) = (&run.champion, run.whole_test()) else { return };
        let (metric, games) = (&run.experiment.champion.metric, &test.games.summary);
        let result = test.figure(metric);
        let (low, high) =
            test.estimate.as_ref().map_or(games.lines_per_death_ci, |it| it.mean_lines_ci);
        let interval = high.filter(|_| *metric == Metric::LinesPerDeath && !result.is_bound);
        let interval = interval.map(|high| format!(" (95% interval {})", span([low, high])));
        let words = format!(
            "The champion is {}. {} in {} that it has never seen: {}{}.",
            run.champion_source.in_words(run.champion_generation.unwrap_or(0)),
            capitalised(&metric.label()),
            counted(games.games, "game"),
            figure(result.value, result.is_bound),
            interval.unwrap_or_default()
        );
        (self.tell)(News::Champion { model: champion.to_json(), words });
    }
}

pub(super) fn point(row: &GenerationRow, experiment: &Experiment, metric: &Metric) -> Point {
    Point::new(row, row.validation(experiment).and_then(|it| it.figure(metric, experiment)))
}

/// In the order of [`Model::weights`].
fn weight_names(experiment: &Experiment) -> Result<Vec<String>> {
    let count = experiment.weight_count();
    if count > MOST_DRAWN_WEIGHTS || experiment.method.traits().grows_graphs {
        return Ok(Vec::new());
    }
    let (inputs, hidden) = (experiment.first_model()?.input_names(), &experiment.player.hidden);
    let (mut names, mut sources, mut numbers) = (Vec::new(), inputs.clone(), 1..);
    if !hidden.is_empty() {
        let unit = |number| format!("unit {number}");
        let layers = hidden.iter().map(|&size| numbers.by_ref().take(size).map(unit).collect());
        for layer in layers.chain([vec!["score".to_owned()]]) {
            for unit in &layer {
                let links = sources.iter().map(String::as_str).chain(["bias"]);
                names.extend(links.map(|source| format!("{source} → {unit}")));
            }
            sources = layer;
        }
    }
    if names.len() < count {
        names.extend(inputs);
    }
    // Graphs and column networks have other orders.
    let numbered = || (1..=count).map(|number| format!("weight {number}")).collect();
    Ok(if names.len() == count && experiment.player.graph.is_empty() { names } else { numbered() })
}

pub(super) fn race(study: &Study) -> News {
    News::Race {
        title: study.name.clone(),
        arms: study.arms.iter().map(|arm| arm.name.clone()).collect(),
        runs: study.runs(),
        metric: study.curve_metric().label(),
    }
}

pub(super) fn lap(trial: &Trial, row: &GenerationRow, metric: &Metric) -> News {
    let points = vec![point(row, &trial.experiment, metric)];
    News::Laps { arm: trial.arm, seed: trial.experiment.seed.to_string(), points }
}

pub(super) fn trial_begins(trial: &Trial) -> News {
    News::Doing { words: format!("Training {}", trial.label()) }
}

/// The curve of each finished run.
pub(super) fn laps(files: &StudyFiles) -> Vec<News> {
    let (metric, mut news) = (files.study.curve_metric(), Vec::new());
    for (index, (arm, runs)) in files.arms().enumerate() {
        news.extend(runs.iter().map(|run| News::Laps {
            arm: index,
            seed: run.seed.to_string(),
            points:
                run.generations.iter().map(|row| point(row, &arm.experiment, &metric)).collect(),
        }));
    }
    news
}

/// What `evomino compare` would say.
pub(super) fn verdict(files: &StudyFiles) -> Vec<News> {
    let comparison = files.compare();
    let table = report::arms_table(&comparison);
    let verdict = News::Verdict {
        sentences: report::verdicts(&files.study, &comparison),
        table: [vec![table.headings], table.rows].concat(),
    };
    comparison.warnings.into_iter().map(|text| News::Warning { text }).chain([verdict]).collect()
}
