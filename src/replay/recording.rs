//! Games as a page replays them: how each began, and how it ended.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Duel, Scene, frame::Frame};
use crate::{
    Result, json,
    measure::JobControl,
    player::{Model, Player},
};

/// About what a frame takes as JSON.
const FRAME_BYTES: usize = 330;
/// The share of the frames that show the end: one in so many.
const ENDING_PARTS: usize = 6;

/// A model, and what the page calls it.
pub(crate) type Entrant = (String, Model);

/// Some games from one seed.
#[derive(Serialize)]
pub(crate) struct Recording {
    #[serde(skip)]
    pub seed: u64,
    /// A game's first frames are its first moves, up to this many. Any others are its last.
    pub opening: usize,
    pub games: Vec<RecordedGame>,
}

#[derive(Serialize)]
pub(crate) struct RecordedGame {
    pub name: String,
    pub rules: String,
    size: [u8; 2],
    /// Those of a frame's figures.
    labels: Vec<&'static str>,
    /// How it ended, in words.
    pub outcome: String,
    frames: Vec<Frame>,
}

/// The first and the last scenes of a game that is being played.
struct Take {
    length: usize,
    first: Vec<Scene>,
    last: VecDeque<Scene>,
}

impl Take {
    fn new(bytes: usize) -> Self {
        let length = (bytes / FRAME_BYTES).max(ENDING_PARTS);
        Self { length, first: Vec::new(), last: VecDeque::new() }
    }

    fn add(&mut self, scene: &Scene) {
        if self.first.len() < self.length {
            self.first.push(scene.clone());
        }
        if self.last.len() > self.length / ENDING_PARTS {
            self.last.pop_front();
        }
        self.last.push_back(scene.clone());
    }

    /// With at most `opening` of the first scenes and `ending` of the last, and the final one.
    fn edit(
        &self,
        (name, model): &Entrant,
        outcome: &str,
        opening: usize,
        ending: usize,
    ) -> RecordedGame {
        let end = &self.last[self.last.len() - 1];
        let (total, rules, mut player) = (end.game().pieces(), model.rules(), Player::new(model));
        let from = total.saturating_sub(ending as u64).max(opening as u64);
        let scenes = self
            .first
            .iter()
            .take(opening)
            .chain(self.last.iter().filter(|it| it.game().pieces() >= from));
        let frame = |scene: &Scene| {
            Frame::of(scene, model, (scene.game().pieces() < total).then_some(&mut player))
        };
        RecordedGame {
            name: name.clone(),
            rules: rules.to_string(),
            size: [rules.width, rules.height],
            labels: end.tally().into_iter().map(|(label, _)| label).collect(),
            outcome: outcome.into(),
            frames: scenes.map(frame).collect(),
        }
    }
}

impl Recording {
    /// Each entrant's game, in at most `max_pieces` and, as JSON, in about so many `bytes` in all.
    pub fn of_games(
        entrants: &[Entrant],
        (seed, max_pieces): (u64, u64),
        bytes: usize,
        control: &JobControl,
    ) -> Result<Self> {
        let play = |(_, model): &Entrant| {
            let (mut scene, mut player) = (Scene::new(model.rules(), seed), Player::new(model));
            let mut take = Take::new(bytes / entrants.len());
            take.add(&scene);
            while !scene.game().is_over() && scene.game().pieces() < max_pieces {
                control.check()?;
                scene.play(player.choose_unchecked(scene.game()));
                take.add(&scene);
            }
            let pieces = indicatif::HumanCount(scene.game().pieces());
            let outcome = match scene.game().has_died() {
                true => format!("topped out at piece {pieces}"),
                false => format!("still alive at piece {pieces}"),
            };
            Ok((take, outcome))
        };
        Ok(Self::of(entrants, &entrants.iter().map(play).collect::<Result<Vec<_>>>()?, seed, bytes))
    }

    /// A match, whose solid rows soon end it.
    pub fn of_match(entrants: &[Entrant; 2], seed: u64, bytes: usize) -> Self {
        let mut duel = Duel::new(entrants.each_ref().map(|it| &it.1), seed);
        let mut takes = [(); 2].map(|()| (Take::new(bytes / 2), String::new()));
        loop {
            takes.iter_mut().zip(&duel.scenes).for_each(|((take, _), scene)| take.add(scene));
            let Some(words) = duel.result() else {
                duel.play();
                continue;
            };
            let round = duel.scenes[0].game().pieces();
            takes
                .iter_mut()
                .zip(words)
                .for_each(|(it, word)| it.1 = format!("{word} in round {round}"));
            return Self::of(entrants, &takes, seed, bytes);
        }
    }

    fn of(entrants: &[Entrant], takes: &[(Take, String)], seed: u64, bytes: usize) -> Self {
        let mut length = takes.first().map_or(0, |it| it.0.length);
        loop {
            let (opening, ending) = (length - length / ENDING_PARTS, length / ENDING_PARTS);
            let edit = |((take, outcome), entrant): (&(Take, String), _)| {
                take.edit(entrant, outcome, opening, ending)
            };
            let recording =
                Self { seed, opening, games: takes.iter().zip(entrants).map(edit).collect() };
            let size = recording.to_json().len();
            if size <= bytes || length <= 1 {
                return recording;
            }
            length = (length * bytes / size * 19 / 20).max(1);
        }
    }

    /// It has no `<`, so it can stand inside a page's `script` element.
    pub fn to_json(&self) -> String {
        json::compact(self).expect("it has only strings for keys").replace('<', "\\u003c")
    }
}
