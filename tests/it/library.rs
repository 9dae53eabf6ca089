//! The public API, as another crate sees it.

use std::cell::RefCell;

use evomino::{Error, Event, Experiment, JobControl, Model, Optimizer, Options, Result, RunFiles};

use crate::sandbox::{SMALL, Sandbox};

/// Tries one step along each of the first weights, and keeps the best.
pub struct Climber(pub Vec<f32>);

impl Optimizer for Climber {
    fn ask(&mut self, seed: u64) -> Vec<Vec<f32>> {
        let step = |index: usize| {
            let mut weights = self.0.clone();
            weights[index] += if seed >> (8 + index) & 1 == 0 { 1.0 } else { -1.0 };
            weights
        };
        (0..self.0.len()).map(step).collect()
    }

    fn tell(&mut self, members: &[Vec<f32>], fitness: &[f64]) -> Result<()> {
        let best = members.iter().zip(fitness).max_by(|a, b| a.1.total_cmp(b.1));
        self.0.clone_from(best.unwrap().0);
        Ok(())
    }

    fn start_from(&mut self, weights: &[f32]) -> bool {
        let fits = weights.iter().all(|weight| weight.abs() < 100.0);
        if fits {
            self.0 = weights.into();
        }
        fits
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(&self.0).unwrap())
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.0 = serde_json::from_slice(state).unwrap();
        Ok(())
    }
}

fn linear() -> Experiment {
    Experiment::from_toml(&format!("player.hidden = []{SMALL}")).unwrap()
}

#[test]
fn your_own_optimizer_runs_stops_resumes_and_reproduces() {
    let sandbox = Sandbox::new();
    let dir = sandbox.path("run");
    let climbing = || Options::default().threads(2).optimizer(Box::new(Climber(vec![0.0; 5])));

    let (options, heard) = (climbing(), RefCell::new(Vec::new()));
    let control = JobControl::default();
    let options = options.control(control.clone()).on_event(|event| {
        if let Event::Playing { generation, members, .. } = event {
            heard.borrow_mut().push(members.len());
            if generation == 3 {
                control.stop();
            }
        }
    });
    assert!(matches!(evomino::run(&linear(), &dir, options), Err(Error::Interrupted)));
    assert_eq!(heard.into_inner(), [5; 3]);
    let stopped = RunFiles::load(&dir).unwrap();
    assert!(stopped.generations.len() == 2 && stopped.champion.is_none());

    assert!(matches!(evomino::resume(&dir, None, Options::default()), Err(Error::Input(_))));
    assert!(evomino::resume(&dir, None, climbing()).unwrap().champion.is_some());
    assert_eq!(evomino::reproduce(&dir, climbing()).unwrap().difference, None);
}

#[test]
fn an_optimizer_that_misbehaves_is_an_error() {
    for (weights, says) in
        [(vec![], "no members"), (vec![0.0; 4], "unusable"), (vec![f32::NAN; 5], "unusable")]
    {
        let options = Options::default().optimizer(Box::new(Climber(weights)));
        let error = evomino::run(&linear(), Sandbox::new().path("run"), options).unwrap_err();
        assert!(error.to_string().contains(says), "{error}");
    }
}

#[test]
fn your_own_optimizer_is_given_the_start_and_reported_with_its_own_population() {
    for (start, first_member, warned) in [("7", 7.0, false), ("700", 0.0, true)] {
        let (sandbox, mut experiment) = (Sandbox::new(), linear());
        experiment.set(&[format!("training.start_weights=[0, 0, 0, 0, {start}]")]).unwrap();
        let (weights, warnings) = (RefCell::new(Vec::new()), RefCell::new(String::new()));
        let options = Options::default().optimizer(Box::new(Climber(vec![0.0; 5])));
        let options = options.on_event(|event| match event {
            Event::Playing { members, .. } => weights.borrow_mut().push(members[0].weights()[4]),
            Event::Warning(warning) => warnings.borrow_mut().push_str(warning),
            _ => {}
        });
        evomino::run(&experiment, sandbox.path("run"), options).unwrap();
        assert_eq!(weights.borrow()[0], first_member);
        assert_eq!(warnings.borrow().contains("`training.start` does not reach"), warned);
        assert!(sandbox.read("run/fitness.svg").contains("best fitness of 5 members"));
    }
}

#[test]
fn a_saved_model_loads_whatever_its_file_is_called() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["neuro", "dt-10", "neural-8"] {
        let model = Model::load(name).unwrap();
        for file in ["model.json", "model.TOML", "model"].map(|it| folder.path().join(it)) {
            model.save(&file).unwrap();
            assert_eq!(Model::load(&file).unwrap().to_json(), model.to_json(), "{file:?}");
        }
    }
}
