//! A run as its folder tells it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{
    Table, folder,
    integrity::CheckedFolder,
    migration::{migrate_champion, migrate_row},
    names::{ARCHIVE, CHAMPION, FRONT, GAMES, GENERATIONS, MEMBERS, SUMMARY, is_written},
    summary::RunSummary,
    tables,
};
use crate::{
    Error, Result,
    experiment::Experiment,
    measure::{Estimate, GameRecord, Measurement},
    player::Model,
    scorer::Scorers,
    settings::{Document, Syntax},
    train::{ChampionSource, GenerationRow, MemberRow, RunResult, Stop, Test, Validation},
};

/// The results in a run folder. An unfinished run has no test games and no champion.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunFiles {
    /// The settings.
    pub experiment: Experiment,
    /// A row per finished generation.
    pub generations: Vec<GenerationRow>,
    /// The champion's test games.
    pub(crate) games: Vec<GameRecord>,
    /// The leader that did best on validation seeds.
    pub champion: Option<Model>,
    /// The generation that the champion led, or the last if it is not a leader.
    pub champion_generation: Option<u64>,
    /// The champion's lines per game by splitting, if the settings called for it.
    pub estimate: Option<Estimate>,
    /// A sentence for each file that is no longer what the run wrote.
    pub warnings: Vec<String>,
    /// The share of its test matches that the champion won, under the metric "wins".
    pub wins: Option<f64>,
    pub(crate) champion_source: ChampionSource,
    /// Why the run ended.
    pub(crate) stopped_by: Option<Stop>,
    /// The results of the best leaders, the champion first, with their playoff games.
    pub(crate) finalists: Vec<Validation>,
    /// How many members a generation had, if that is known.
    pub(crate) population: Option<usize>,
    pub(crate) dir: PathBuf,
}

impl RunFiles {
    /// Reads a run folder, which may be stopped or still running.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self> {
        let (dir, checked) = (dir.as_ref(), CheckedFolder::open(dir.as_ref()));
        let experiment = folder::stored_experiment(dir)?;
        let population = experiment.method.population().or(checked.manifest.members);
        let mut files = Self {
            experiment,
            population,
            dir: dir.into(),
            stopped_by: None,
            finalists: Vec::new(),
            generations: tables::from_csv(
                &checked.read(GENERATIONS)?.text,
                &dir.join(GENERATIONS),
            )?,
            games: Vec::new(),
            champion: None,
            champion_generation: None,
            champion_source: ChampionSource::default(),
            estimate: None,
            wins: None,
            warnings: checked.changes(),
        };
        files.generations.iter_mut().for_each(|row| migrate_row(row, &files.experiment));
        if dir.join(SUMMARY).exists() {
            let summary = RunSummary::read(&dir.join(SUMMARY))?;
            files.games = tables::from_csv(&checked.read(GAMES)?.text, &dir.join(GAMES))?;
            for (name, rows) in [(GENERATIONS, files.generations.len()), (GAMES, files.games.len())]
            {
                if rows == 0 && (name != GAMES || files.experiment.champion.test_games > 0) {
                    let path = dir.join(name);
                    return Err(Error::Input(format!(
                        "{} has no rows, though the run has finished",
                        path.display()
                    )));
                }
            }
            files.champion = Some(Model::from_document(&read_champion(dir)?)?);
            files.champion_generation = Some(summary.champion_generation);
            files.champion_source = summary.champion_source;
            (files.estimate, files.wins) = (summary.estimate, summary.wins);
            files.finalists = summary.finalists.iter().map(|it| it.validation).collect();
            files.stopped_by = Some(summary.stopped_by);
        }
        Ok(files)
    }

    /// What the folder would say of a run that has none.
    pub(crate) fn in_memory(
        experiment: &Experiment,
        generations: Vec<GenerationRow>,
        result: RunResult,
    ) -> Self {
        Self {
            experiment: experiment.clone(),
            generations,
            games: result.test.games().into(),
            champion: Some(result.champion),
            champion_generation: Some(result.champion_generation),
            champion_source: result.source,
            estimate: result.estimate,
            wins: result.wins,
            finalists: result.finalists.iter().map(|it| it.validation).collect(),
            population: experiment.method.population(),
            stopped_by: None,
            warnings: Vec::new(),
            dir: PathBuf::new(),
        }
    }

    /// The same with a champion that has any code that it needs and that the `scorers` have.
    pub(crate) fn supplied_by(self, scorers: &Scorers) -> Result<Self> {
        let champion = self.champion.map(|model| model.supplied_by(scorers)).transpose()?;
        Ok(Self { champion, ..self })
    }

    /// The pieces credited to members in all the generations.
    pub(crate) fn training_pieces(&self) -> u64 {
        self.generations.last().map_or(0, |row| row.pieces)
    }

    /// The placements that were scored for them, if the run counts those.
    pub(crate) fn training_placements(&self) -> Option<u64> {
        self.generations.last()?.placements
    }

    /// The finalists and the games that each played, if there was a playoff.
    pub(crate) fn playoff(&self) -> Option<(usize, u64)> {
        let (finalists, games) = (self.finalists.len(), self.experiment.champion.playoff_games);
        (finalists > 1 && games > 0).then_some((finalists, games))
    }

    /// Reads `members.csv`. The table is empty unless the run keeps members.
    pub fn members(&self) -> Result<Table> {
        self.table(MEMBERS)
    }

    /// Reads `archive.csv`. The table is empty unless a run of MAP-Elites has finished.
    pub fn archive(&self) -> Result<Table> {
        self.table(ARCHIVE)
    }

    /// Reads `front.csv`. The table is empty unless a run with several objectives has finished.
    pub fn front(&self) -> Result<Table> {
        self.table(FRONT)
    }

    fn table(&self, name: &str) -> Result<Table> {
        let path = &self.dir.join(name);
        if !is_written(name, &self.experiment) || !path.exists() {
            return Ok(Table::default());
        }
        let text = CheckedFolder::open(&self.dir).read(name)?.text;
        let mut rows: Vec<serde_json::Map<String, Value>> = tables::from_csv(&text, path)?;
        for (heading, cell) in rows.iter_mut().flatten() {
            match cell {
                // One parent looks like a number.
                Value::Number(number) if heading == "parents" => *cell = number.to_string().into(),
                Value::String(text) if text.is_empty() && heading != "parents" => {
                    *cell = Value::Null
                }
                _ => {}
            }
        }
        Ok(Table::of(rows)?.with_own_headings())
    }

    /// All that the champion's test found.
    pub(crate) fn whole_test(&self) -> Option<Test> {
        Some(Test { games: self.test()?, estimate: self.estimate.clone(), wins: self.wins })
    }

    /// The champion's result in validation and playoff, in `champion.metric`. It was chosen by this, so
    /// the figure flatters it, but settings can be tuned by it without spending the test.
    pub fn validation(&self) -> Option<f64> {
        self.finalists.first().map(|totals| totals.result(&self.experiment).value)
    }

    /// How the champion did on test seeds, if it has been tested.
    pub fn test(&self) -> Option<Measurement> {
        (!self.games.is_empty()).then(|| Measurement::of(self.games.clone(), &self.experiment.game))
    }
}

impl GenerationRow {
    /// The height that this generation trained on, unless it is that of the main rules.
    pub(crate) fn other_height(&self, experiment: &Experiment) -> Option<u8> {
        let height = experiment.stage(self.stage).rules.height;
        (height != experiment.game.height).then_some(height)
    }
}

/// The model file of the finished run in `dir`.
pub(super) fn read_champion(dir: &Path) -> Result<Document> {
    let mut champion = Document::read(dir.join(CHAMPION), Syntax::Json)?;
    // A champion plays even if the settings beside it are damaged.
    if let Ok(experiment) = folder::stored_experiment(dir) {
        migrate_champion(&mut champion, &experiment)?;
    }
    Ok(champion)
}

/// The members of the run in `dir`, if it keeps them.
pub(crate) fn read_members(dir: &Path) -> Result<Vec<MemberRow>> {
    tables::from_csv(&CheckedFolder::open(dir).read(MEMBERS)?.text, &dir.join(MEMBERS))
}
