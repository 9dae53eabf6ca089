//! Keeps exports from replacing the files of a run or a study.

use std::path::{Path, PathBuf};

use crate::{
    Error, Result,
    player::Model,
    store::{
        self, FIGURE_FORMATS, RUN_FIGURES,
        names::{
            self, CHECKPOINT, EXPERIMENT, FINALS, LOCK, LOGS, MANIFEST, PREVIOUS_CHECKPOINT, REPORT,
        },
        write_atomic,
    },
    study::{self, Study, home_of_figures},
};

/// The run or the study that a file belongs to.
pub(crate) struct Owner {
    noun: &'static str,
    pub dir: PathBuf,
}

impl Owner {
    /// Finds one if `file` is, or will be, one of its own files.
    pub fn of(file: &Path) -> Option<Self> {
        let file = file.canonicalize().or_else(|_| std::path::absolute(file)).ok()?;
        let (folder, name) = (file.parent()?, file.file_name()?);
        let dir = home_of_figures(folder);
        let has_any = |names: &[&str]| names.iter().any(|own| dir.join(own).exists());
        // A file of settings alone may be anybody's.
        let (noun, files, figures) =
            if has_any(&[EXPERIMENT]) && (has_any(&[LOCK, MANIFEST]) || has_any(&LOGS)) {
                let experiment = store::stored_experiment(&dir).unwrap_or_default();
                let others = [EXPERIMENT, MANIFEST, CHECKPOINT, PREVIOUS_CHECKPOINT, REPORT, LOCK];
                let mut files = [&LOGS[..], &FINALS, &others].concat();
                files.retain(|name| names::is_written(name, &experiment));
                ("run", files, RUN_FIGURES.map(String::from).into())
            } else if Study::is_in(&dir) && has_any(&[LOCK, study::COMPARISON]) {
                let others = [study::STUDY, study::REFERENCES, study::LATEX, REPORT, LOCK];
                let figures = Study::stored(&dir).map(|study| study.figures()).unwrap_or_default();
                let of_tests = [study::TRANSFER, study::TRANSFER_RUNS];
                ("study", [&study::TABLES[..], &others, &of_tests].concat(), figures)
            } else {
                return None;
            };
        let is_named = |own: &str| name.eq_ignore_ascii_case(own);
        let is_figure =
            |figure| FIGURE_FORMATS.iter().any(|it| is_named(&format!("{figure}.{it}")));
        let is_own =
            figures.iter().any(is_figure) || dir == folder && files.into_iter().any(is_named);
        is_own.then_some(Self { noun, dir })
    }

    /// Why the file may not be written.
    pub fn objection(&self) -> String {
        format!("it belongs to the {} in that folder; name another file", self.noun)
    }
}

/// Refuses a path that belongs to a run or a study.
pub fn check_export(path: &Path) -> Result<()> {
    Owner::of(path).map_or(Ok(()), |owner| {
        Err(Error::Input(format!("cannot write {}: {}", path.display(), owner.objection())))
    })
}

impl Model {
    /// Writes the model file, which every command takes as a MODEL. It is JSON, unless its name ends
    /// in `.toml`. A path that belongs to a run or a study is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        check_export(path)?;
        write_atomic(path, self.text_for(path)?)
    }
}
