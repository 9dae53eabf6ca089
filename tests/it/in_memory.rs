//! A run that trains in memory, against the same run in a folder.

use std::fs;

use evomino::{
    Error, Event, Experiment, GenerationRow, JobControl, MemoryRun, Options, RunFiles, RunResult,
};

use crate::{library::Climber, sandbox::Sandbox};

const TINY: &str = "game = { width = 6, height = 6 }
training.generations = 3
champion = { validation_games = 2, playoff_games = 2, test_games = 3, max_pieces = 60 }
";
const GAMES: &str = "fitness = { objective = 'lines', games = 2, max_pieces = 40 }\n";
const LINEAR: &str = "player = { hidden = [], lookahead = 0 }\n";
/// It has every kind of weight, and more units than fit in one vector.
const LEARNER: &str = "player = { hidden = [17, 2], skip = true, column_units = 2, lookahead = 0 }
learning = { backups = 200, games = 12, steps = 2 }
";

/// One for each way of training.
fn experiments() -> Vec<Experiment> {
    let evolved =
        |name| format!("{GAMES}{LINEAR}evolution = {{ optimizer = '{name}', population = 8 }}");
    let optimizers =
        ["ga", "cross_entropy", "cma_es", "cr_fm_nes", "openai_es", "neat", "map_elites"];
    let others = [
        format!(
            "{LINEAR}evolution.population = 8\nfitness = {{ objective = ['lines', '-holes_made'], max_pieces = 40 }}"
        ),
        format!("{GAMES}{LEARNER}evolution = {{ optimizer = 'pbt', population = 3 }}"),
        LEARNER.into(),
    ];
    let all = optimizers.map(evolved).into_iter().chain(others);
    all.map(|settings| Experiment::from_toml(&format!("{TINY}{settings}")).unwrap()).collect()
}

fn rest_of(run: &mut MemoryRun) -> Vec<GenerationRow> {
    std::iter::from_fn(|| run.step().unwrap()).collect()
}

#[track_caller]
fn assert_same(rows: &[GenerationRow], result: &RunResult, folder: &RunFiles) {
    // As text, since a learner's fitness is NaN.
    assert_eq!(format!("{rows:?}"), format!("{:?}", folder.generations));
    assert_eq!(result.champion.to_json(), folder.champion.as_ref().unwrap().to_json());
    assert_eq!(Some(result.champion_generation), folder.champion_generation);
    assert_eq!(result.test.games(), folder.test().unwrap().games());
}

#[test]
fn it_gives_the_folders_results_wherever_it_is_saved_and_restored() {
    for experiment in experiments() {
        let sandbox = Sandbox::new();
        let options = Options::default().threads(2).plots(false);
        let folder = evomino::run(&experiment, sandbox.path("run"), options).unwrap();
        let lines = |name| {
            fs::read_to_string(sandbox.path(name)).map_or(0, |text| text.lines().count() - 1)
        };

        let mut straight = MemoryRun::new(&experiment, Options::default()).unwrap();
        let (mut rows, mut saves) = (Vec::new(), vec![straight.save().unwrap()]);
        while let Some(row) = straight.step().unwrap() {
            rows.push(row);
            // Asking for a champion on the way must change nothing.
            straight.finish().unwrap();
            saves.push(straight.save().unwrap());
        }
        let result = straight.finish().unwrap();
        assert_same(&rows, &result, &folder);
        assert_eq!(result.front.len(), lines("run/front.csv"));
        assert_eq!(result.archive.len(), lines("run/archive.csv"));

        saves.push(fs::read(sandbox.path("run/checkpoint.previous.bin")).unwrap());
        for saved in &saves {
            let mut run = MemoryRun::restore(&experiment, saved, Options::default()).unwrap();
            let mut all = rows[..run.generations() as usize].to_vec();
            all.extend(rest_of(&mut run));
            assert_same(&all, &run.finish().unwrap(), &folder);
            assert!(run.save().unwrap() == straight.save().unwrap());
        }
    }
}

#[test]
fn it_goes_further_under_a_longer_experiment_and_refuses_any_other() {
    let short = Experiment::from_toml(&format!("{TINY}{GAMES}{LINEAR}")).unwrap();
    let changed = |setting: &str| {
        let mut experiment = short.clone();
        experiment.set(&[setting]).unwrap();
        experiment
    };
    let climbing = || Options::default().optimizer(Box::new(Climber(vec![0.0; 5])));
    let mut run = MemoryRun::new(&short, climbing()).unwrap();
    assert!(matches!(run.finish(), Err(Error::Input(_))));
    let mut rows = rest_of(&mut run);
    let (saved, long) = (run.save().unwrap(), changed("training.generations=5"));
    rows.extend(rest_of(&mut MemoryRun::restore(&long, &saved, climbing()).unwrap()));
    assert_eq!(rows, rest_of(&mut MemoryRun::new(&long, climbing()).unwrap()));

    for (experiment, bytes, options, cause) in [
        (changed("seed=77"), &saved[..], climbing(), "`seed = 77`"),
        (changed("training.generations=2"), &saved, climbing(), "3 generations"),
        (short.clone(), &saved, Options::default(), "custom"),
        (short.clone(), &saved[..saved.len() - 1], climbing(), "damaged"),
    ] {
        let refusal = MemoryRun::restore(&experiment, bytes, options).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn half_a_generation_is_never_saved() {
    let control = JobControl::default();
    let options = Options::default().control(control.clone()).on_event(|event| {
        if matches!(event, Event::Playing { generation: 2, .. }) {
            control.stop();
        }
    });
    let mut run = MemoryRun::new(&experiments()[0], options).unwrap();
    run.step().unwrap();
    assert!(matches!(run.step(), Err(Error::Interrupted)));
    assert!(run.save().is_err() && run.finish().is_err());
}

/// Other tests start threads, so this one counts them in a process of its own.
#[cfg(target_os = "linux")]
#[test]
fn it_starts_no_thread() {
    const ALONE: &str = "EVOMINO_TEST_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "in_memory::it_starts_no_thread"]).env(ALONE, "1");
        let said = String::from_utf8(command.output().unwrap().stdout).unwrap();
        assert!(said.contains("1 passed"), "{said}");
        return;
    }
    let threads = || fs::read_dir("/proc/self/task").unwrap().count();
    let before = threads();
    for experiment in experiments() {
        let mut run = MemoryRun::new(&experiment, Options::default()).unwrap();
        rest_of(&mut run);
        run.finish().unwrap();
        assert_eq!(threads(), before);
    }
}
