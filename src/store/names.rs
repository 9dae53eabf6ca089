//! The names of a run folder's files.

use crate::experiment::Experiment;

pub(crate) const EXPERIMENT: &str = "experiment.toml";
pub(crate) const GENERATIONS: &str = "generations.csv";
pub(crate) const LEADERS: &str = "leaders.csv";
pub(crate) const MEMBERS: &str = "members.csv";
pub(crate) const ARCHIVE: &str = "archive.csv";
pub(crate) const FRONT: &str = "front.csv";
pub(crate) const GAMES: &str = "games.csv";
pub(crate) const CHAMPION: &str = "champion.json";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const CHECKPOINT: &str = "checkpoint.bin";
pub(crate) const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";
pub(crate) const LOCK: &str = ".lock";
pub(super) const OWNER: &str = ".owner";

/// The files that gain rows each generation.
pub(crate) const LOGS: [&str; 3] = [GENERATIONS, LEADERS, MEMBERS];
/// The files written when a run ends, in that order.
pub(crate) const FINALS: [&str; 5] = [ARCHIVE, FRONT, CHAMPION, GAMES, SUMMARY];
/// The files that equal settings make byte-identical, and that the manifest has checksums of.
pub(crate) const RESULTS: [&str; 9] =
    [EXPERIMENT, GENERATIONS, LEADERS, MEMBERS, ARCHIVE, FRONT, CHAMPION, GAMES, SUMMARY];

/// Whether a run of `experiment` has a file of this name. In any other run, it is the user's own.
pub(crate) fn is_written(name: &str, experiment: &Experiment) -> bool {
    match name {
        MEMBERS => experiment.method.keeps_members(),
        ARCHIVE => experiment.method.grid().is_some(),
        FRONT => experiment.has_front(),
        _ => true,
    }
}
