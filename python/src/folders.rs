//! What the folder of a run or a study holds, finished or not.

use std::path::PathBuf;

use evomino::{Listed, RunFiles, Study, StudyFiles};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::{columns, measurement, plain, raise, rows, stored_settings},
    model::Model,
};

#[derive(IntoPyObject)]
pub struct RunParts<'py> {
    settings: Bound<'py, PyAny>,
    generations: Bound<'py, PyDict>,
    members: Bound<'py, PyDict>,
    archive: Bound<'py, PyDict>,
    front: Bound<'py, PyDict>,
    champion: Option<Model>,
    champion_generation: Option<u64>,
    test: Option<Bound<'py, PyAny>>,
    estimate: Bound<'py, PyAny>,
    validation: Option<f64>,
}

#[derive(IntoPyObject)]
pub struct StudyParts<'py> {
    settings: Bound<'py, PyAny>,
    finished: bool,
    conclusions: Vec<String>,
    latex: String,
    warnings: Vec<String>,
    runs: Bound<'py, PyDict>,
    curves: Bound<'py, PyDict>,
    test_games: Bound<'py, PyDict>,
    arms: Bound<'py, PyDict>,
    verdicts: Bound<'py, PyDict>,
    transfer: Bound<'py, PyDict>,
    transfer_runs: Bound<'py, PyDict>,
}

#[pyfunction]
pub fn is_study(dir: PathBuf) -> bool {
    Study::is_in(dir)
}

#[pyfunction]
pub fn list_runs(py: Python<'_>, folders: Vec<PathBuf>) -> PyResult<Bound<'_, PyDict>> {
    columns(py, &py.detach(|| Listed::table(&evomino::runs(&folders)?)).map_err(raise)?)
}

#[pyfunction]
pub fn read_run(py: Python<'_>, dir: PathBuf) -> PyResult<RunParts<'_>> {
    let read = || {
        let files = RunFiles::load(&dir)?;
        Ok((files.members()?, files.archive()?, files.front()?, files))
    };
    let (members, archive, front, files) = py.detach(read).map_err(raise)?;
    Ok(RunParts {
        settings: stored_settings(py, files.experiment.to_toml())?,
        generations: rows(py, &files.generations)?,
        members: columns(py, &members)?,
        archive: columns(py, &archive)?,
        front: columns(py, &front)?,
        test: files.test().map(|test| measurement(py, &test)).transpose()?,
        estimate: plain(py, &files.estimate)?,
        validation: files.validation(),
        champion: files.champion.map(Model),
        champion_generation: files.champion_generation,
    })
}

#[pyfunction]
pub fn read_study(py: Python<'_>, dir: PathBuf) -> PyResult<StudyParts<'_>> {
    let read = || {
        let files = StudyFiles::load(dir)?;
        Ok((files.tables()?, files.compare(), files.conclusions(), files.to_latex(), files.study))
    };
    let (tables, comparison, conclusions, latex, study) = py.detach(read).map_err(raise)?;
    Ok(StudyParts {
        settings: stored_settings(py, study.to_toml())?,
        finished: comparison.finished,
        conclusions,
        latex,
        warnings: comparison.warnings,
        runs: columns(py, &tables.runs)?,
        curves: columns(py, &tables.curves)?,
        test_games: columns(py, &tables.test_games)?,
        arms: columns(py, &tables.arms)?,
        verdicts: columns(py, &tables.verdicts)?,
        transfer: columns(py, &tables.transfer)?,
        transfer_runs: columns(py, &tables.transfer_runs)?,
    })
}
