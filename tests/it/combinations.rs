//! Seeded combinations of settings. Each is refused by the key at fault, or keeps every promise.

use evomino::{Experiment, Game, MemoryRun, Model, Options, Player, Result};
use serde_json::json;

use crate::{
    sandbox::{Sandbox, value_in},
    true_settings::blamed,
};

const CASES: u64 = 300;

const BASE: &str = "
game = { width = 6, height = 7 }
player = { features = ['aggregate_height', 'lines_cleared', 'holes', 'bumpiness'], hidden = [], lookahead = 0 }
fitness = { start_pieces = 12, max_pieces = 48 }
training.generations = 3
evolution.population = 12
champion = { validation_games = 2, playoff_games = 2, test_games = 3, max_pieces = 60 }
";

/// A case takes at most one line of each group, and then one of the [`KEYS`].
#[rustfmt::skip]
const GROUPS: &[&[&str]] = &[
    &[
        "evolution.optimizer=cma_es", "evolution.optimizer=openai_es", "evolution.optimizer=cross_entropy",
        "evolution.optimizer=cr_fm_nes", "evolution.optimizer=neat", "evolution.optimizer=map_elites",
        "evolution.optimizer=nsga2 fitness.objective=[pieces,score]", "evolution.ga.selection=tournament",
        "evolution.optimizer=learning learning={backups=128,games=16}",
        "evolution.optimizer=learning learning={backups=128,games=16,steps=4,objective=reward}",
        "evolution.optimizer=learning learning={backups=128,games=16,objective=points}",
        "evolution={optimizer=pbt,population=2} learning={backups=64,games=16}",
    ],
    &[
        "game.scoring=nes", "game.scoring=block_battle", "game.placements=keys", "game.pieces=bag",
        "game={placements=nes,level=18}", "game={placements=nes,input=tapping,level=18}",
        "game.solid_rows_every=9", "game.max_lines=12",
    ],
    &["player.hidden=[3]", "player.hidden=[3] player.preview=true", "player.lookahead=1", "player.column_units=2"],
    &["training.start=lee", "training.start=START player.hidden=[3]"],
    &[
        "fitness.objective=pieces", "fitness.objective=wins", "fitness.objective=transition_score",
        "fitness.contenders=0.5", "stages=[{generations=2,height=5}]",
        "stages=[{generations=9,height=5}] training={budget=400,generations=unlimited}",
    ],
];

/// Each has a value that shows in the results of even a small run, wherever it acts at all.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "game.height=6", "game.level=29", "game.tap_frames=40", "game.scoring=lines",
    "player.activation=tanh", "player.skip=true", "player.shortlist=1", "player.search=1", "player.beam=1",
    "player.lookahead_value=last", "player.hidden=[2]", "player.measured=before_clear",
    "fitness.games=3", "fitness.start_pieces=5", "fitness.max_pieces=1e13", "fitness.contender_games=1",
    "fitness.states=20", "fitness.objective=lines", "teacher=neural-8",
    "training.hidden_spread=2", "training.stage_budget=1",
    "evolution.population=14", "evolution.leader=average", "evolution.optimizer=cma_es",
    "evolution.ga.tournament_size=12", "evolution.ga.start_spread=3", "evolution.ga.keep_signs=false",
    "learning.rate=0.01", "learning.trace=0.1", "learning.reward=few_holes", "learning.death_cost=20",
    "champion.test_games=5", "champion.precision=0.4", "champion.opponent=lee",
];

/// SplitMix64, as a number below `count`.
fn draw(state: &mut u64, count: usize) -> usize {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ mixed >> 31) % count as u64) as usize
}

fn key_of(assignment: &str) -> &str {
    assignment.split_once('=').unwrap().0
}

struct Case<'a> {
    sandbox: &'a Sandbox,
    /// The overrides of [`BASE`], and one more that is looked at closely.
    setting: Vec<String>,
    last: &'static str,
}

impl<'a> Case<'a> {
    fn new(sandbox: &'a Sandbox, seed: u64) -> Self {
        let (state, start) = (&mut seed.wrapping_mul(1 << 32), sandbox.path("start.json"));
        let mut setting = vec![format!("seed={seed}")];
        for (index, group) in GROUPS.iter().enumerate() {
            // Most cases have another method, and about half have each other change.
            let line =
                group.get(draw(state, group.len() + if index == 0 { 3 } else { group.len() }));
            let words = line.iter().flat_map(|line| line.split(' '));
            setting.extend(words.map(|word| word.replace("START", start.to_str().unwrap())));
        }
        Self { sandbox, setting, last: KEYS[draw(state, KEYS.len())] }
    }

    fn load(&self, more: &[&str]) -> Result<Experiment> {
        let more = more.iter().map(|&word| word.into());
        let overrides: Vec<String> = self.setting.iter().cloned().chain(more).collect();
        Experiment::load_with(self.sandbox.path("base.toml"), &overrides)
    }

    /// The blamed key was set, or else another value of it gets past the refusal.
    fn check_refusal(&self, error: &evomino::Error) -> Result<(), String> {
        let key = blamed(error);
        let (table, name) = key.rsplit_once('.').unwrap_or(("", &key));
        let sets = |word: &str| {
            key_of(word).starts_with(&key)
                || table.starts_with(key_of(word)) && word.contains(&format!("{name}="))
        };
        let mends = |word: &str| {
            self.load(&[self.last, word])
                .err()
                .is_none_or(|next| next.to_string() != error.to_string())
        };
        let mut lines = GROUPS.iter().copied().flatten().flat_map(|line| line.split(' '));
        let is_at_fault = self.setting.iter().map(String::as_str).chain([self.last]).any(sets)
            || lines.any(|word| sets(word) && mends(word));
        if is_at_fault { Ok(()) } else { Err(format!("blames another key: {error}")) }
    }

    /// It resumes from its stored settings, whose player and rules are the champion's.
    fn check_run(&self, experiment: &Experiment) -> Result<String, String> {
        let text = experiment.to_toml().unwrap();
        let mut run = MemoryRun::new(experiment, Options::default()).unwrap();
        run.step().unwrap();
        let stored = Experiment::from_toml(&text).map_err(|error| error.to_string())?;
        let resumed = MemoryRun::restore(&stored, &run.save().unwrap(), Options::default());
        let (rest, last_stage, champion) = play(resumed.map_err(|error| error.to_string())?);
        if rest != play(run).0 {
            return Err("resumes to other results".into());
        }

        let mut played = json!({ "game": champion.rules(), "player": champion.player() });
        played["player"].as_object_mut().unwrap().remove("graph");
        if played != json!({ "game": value_in(&text, "game"), "player": value_in(&text, "player") })
        {
            return Err(format!("its champion has other settings: {played}"));
        }
        let stages = value_in(&text, "stages").map_or(0, |stages| stages.as_array().unwrap().len());
        if last_stage != stages + 1 {
            return Err(format!("ends in stage {last_stage}"));
        }
        Ok(rest)
    }

    /// The first player of an evolution makes the moves of its start.
    fn check_start(&self, experiment: &Experiment) -> Result<(), String> {
        let text = experiment.to_toml().unwrap();
        let source = self.setting.iter().find_map(|word| word.strip_prefix("training.start="));
        let Some(source) = source.filter(|_| value_in(&text, "learning").is_none()) else {
            return Ok(());
        };
        let weights = value_in(&text, "training.start_weights").unwrap().try_into().unwrap();
        let first = experiment.model(weights).unwrap();
        let mut start = Model::load(source).unwrap().with_rules(*first.rules()).unwrap();
        start.set(&[format!("player.lookahead={}", first.player().lookahead)]).unwrap();
        if self.last.starts_with("player.")
            && !self.last.starts_with("player.hidden")
            && !self.last.starts_with("player.skip")
        {
            start.set(&[self.last]).unwrap();
        }
        let (mut game, mut players) =
            (Game::new(first.rules(), 1).unwrap(), [&first, &start].map(Player::new));
        while !game.is_over() && game.pieces() < 25 {
            let [ours, theirs] = players.each_mut().map(|player| player.choose(&game).unwrap());
            if ours != theirs {
                return Err(format!("leaves its start's moves at piece {}", game.pieces()));
            }
            game.play(ours).unwrap();
        }
        Ok(())
    }

    /// The last key draws a warning just if it changes no result.
    fn check_idleness(&self, experiment: &Experiment, before: &Experiment) -> Result<bool, String> {
        let key = key_of(self.last);
        let is_warned = experiment.warnings().iter().any(|warning| {
            warning
                .split_once(" no effect")
                .is_some_and(|(keys, _)| keys.contains(&format!("`{key}`")))
        });
        let results = |experiment: &Experiment, seed: u64| {
            let mut experiment = experiment.clone();
            experiment.set(&[format!("seed={seed}")]).unwrap();
            play(MemoryRun::new(&experiment, Options::default()).unwrap()).0
        };
        // A key that acts may still miss a run or two.
        let seeds = if is_warned { 1 } else { 8 };
        let acts = (0..seeds).any(|seed| results(experiment, seed) != results(before, seed));
        match (is_warned, acts) {
            (true, true) => Err("is called idle, but acts".into()),
            (false, false) => Err("is idle in silence".into()),
            _ => Ok(is_warned),
        }
    }

    /// The last key does to a stored run what it does to that run's source.
    fn check_change(&self, experiment: &Experiment, before: &Experiment) -> Result<(), String> {
        let text = before.to_toml().unwrap();
        // A start keeps the inputs that it was stored for, and a lone learner stores no population.
        let has_start = value_in(&text, "training.start_weights").is_some();
        if has_start
            || value_in(&text, "evolution").is_none() && key_of(self.last) == "evolution.optimizer"
        {
            return Ok(());
        }
        let dir = self.sandbox.path(&format!("run-{}", before.seed()));
        evomino::run(before, &dir, Options::default().plots(false).threads(1)).unwrap();
        match Experiment::load_with(&dir, &[self.last.into()]) {
            Ok(changed) if changed == *experiment => Ok(()),
            other => {
                Err(format!("changes the stored run to {:?}", other.and_then(|run| run.to_toml())))
            }
        }
    }

    fn check(&self) -> Result<Outcome, String> {
        let experiment = match self.load(&[self.last]) {
            Ok(experiment) => experiment,
            Err(error) => return self.check_refusal(&error).map(|()| Outcome::Refused),
        };
        self.check_run(&experiment)?;
        self.check_start(&experiment)?;
        let Some(before) = self.load(&[]).ok().filter(|before| *before != experiment) else {
            return Ok(Outcome::Played);
        };
        self.check_change(&experiment, &before)?;
        // The first key of `[learning]` also chooses that method.
        let learns = |run: &Experiment| value_in(&run.to_toml().unwrap(), "learning").is_some();
        let is_comparable = learns(&before) == learns(&experiment);
        Ok(if is_comparable && self.check_idleness(&experiment, &before)? {
            Outcome::Idle
        } else {
            Outcome::Played
        })
    }
}

#[derive(PartialEq)]
enum Outcome {
    Refused,
    Idle,
    Played,
}

/// All that the rest of a run finds, the stage that it ends in, and its champion.
fn play(mut run: MemoryRun) -> (String, usize, Model) {
    let (mut found, mut stage) = (String::new(), 0);
    while let Some(mut row) = run.step().unwrap() {
        // The cap is logged whether or not it applies.
        (stage, row.max_pieces) = (row.stage, 0);
        found += &format!("{row:?} {:?}\n", run.leader().unwrap().weights());
    }
    let result = run.finish().unwrap();
    (format!("{found}{:?}", result.test.games()), stage, result.champion)
}

/// A small network that differs from the default in all that a start must keep.
fn start() -> Model {
    let mut experiment = Experiment::from_toml(BASE).unwrap();
    let manner = "player={measured=before_clear,lookahead_value=last,shortlist=5,output=log_risk,\
                  avoid_fatal=false,search=1,beam=2,inputs=scaled,hidden=[3]}";
    experiment.set(&[manner]).unwrap();
    let state = &mut 0;
    let weight = |_| draw(state, 2001) as f32 / 1000.0 - 1.0;
    experiment.model((0..experiment.weight_count()).map(weight).collect()).unwrap()
}

#[test]
fn each_combination_is_refused_by_its_key_or_keeps_every_promise() {
    let sandbox = Sandbox::new();
    sandbox.write("base.toml", BASE);
    sandbox.write("start.json", start().to_json());
    let (mut outcomes, mut faults) = (Vec::new(), Vec::new());
    for case in (0..CASES).map(|seed| Case::new(&sandbox, seed)) {
        match case.check() {
            Ok(outcome) => outcomes.push(outcome),
            Err(fault) => {
                faults.push(format!("{} and {}: {fault}", case.setting.join(" "), case.last))
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for kind in [Outcome::Refused, Outcome::Idle, Outcome::Played] {
        assert!(outcomes.iter().filter(|&outcome| *outcome == kind).count() >= 20);
    }
}
