//! Games as a page replays them: how each began, and how it ended.

use std::collections::VecDeque;

use serde::Serialize;

use super::{
    Duel, Fate, Inspector, Playback, Scene, fate::Sequel, frame::Frame, snapshot::TrayRoom,
};
use crate::{
    Result,
    game::Fixture,
    json,
    measure::{GameRecord, JobControl},
    player::{Model, Reasons},
};

/// The most that a recording takes as JSON, so that a page or a notebook stays easy to pass around.
const MAX_BYTES: usize = 270_000;
/// About what a frame takes as JSON.
const FRAME_BYTES: usize = 330;
/// The share of the frames that show the end: one in so many.
const ENDING_PARTS: usize = 6;

/// A model, and what the page calls it.
pub(crate) type Entrant = (String, Model);

/// Which game to record, and how far.
pub(crate) struct Shoot {
    pub seed: u64,
    /// The cap, which ends the game.
    pub max_pieces: u64,
    /// The most pieces that there is time to play. A game that goes on is cut short.
    pub affordable_pieces: u64,
    /// For each entrant in turn, its whole game on this seed, if that has been played before.
    pub known_games: Vec<Option<GameRecord>>,
}

impl Shoot {
    /// The game up to its end or its cap, however long that takes.
    pub fn whole(seed: u64, max_pieces: u64) -> Self {
        Self { seed, max_pieces, affordable_pieces: max_pieces, known_games: Vec::new() }
    }

    fn cut_short(&self, entrant: usize) -> Fate {
        let known = self.known_games.get(entrant).copied().flatten();
        Fate::CutShort(known.map(|game| Sequel { ending: game.ended, pieces: game.pieces }))
    }
}

/// Some games from one seed, or the two sides of a match.
#[derive(Serialize)]
pub(crate) struct Recording {
    #[serde(skip)]
    pub seed: u64,
    #[serde(skip)]
    pub is_match: bool,
    /// A game's first frames are its first moves, up to this many. Any others are its last.
    pub opening: usize,
    pub games: Vec<RecordedGame>,
    /// How to read the reasons of the moves.
    #[serde(skip)]
    pub legend: Vec<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct RecordedGame {
    pub name: String,
    pub rules: String,
    #[serde(skip)]
    pub has_attack: bool,
    size: [u8; 2],
    /// The most rows above the visible ones that any frame has.
    sky: u8,
    /// The room for pieces beside the board. A classic game has none.
    tray: Option<TrayRoom>,
    /// Those of a frame's figures.
    labels: Vec<&'static str>,
    /// Its [`Fate`] in words.
    pub outcome: String,
    /// How many pieces are left out after the opening.
    pub skipped: u64,
    frames: Vec<Frame>,
}

/// The first and the last scenes of a game that is being played.
struct Take {
    length: usize,
    first: Vec<Scene>,
    last: VecDeque<Scene>,
}

impl Take {
    /// One of so many `takes`, which share the room.
    fn new(takes: usize) -> Self {
        Self { length: Self::most_frames(takes), first: Vec::new(), last: VecDeque::new() }
    }

    fn most_frames(takes: usize) -> usize {
        (MAX_BYTES / takes / FRAME_BYTES).max(ENDING_PARTS)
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
        fate: Fate,
        opening: usize,
        ending: usize,
    ) -> RecordedGame {
        let end = &self.last[self.last.len() - 1];
        let (total, rules) = (end.game().pieces(), end.game().rules());
        let resumes_at = total.saturating_sub(ending as u64).max(opening as u64);
        let late = self.last.iter().filter(|scene| scene.game().pieces() >= resumes_at);
        let mut inspector = Inspector::new(model);
        let frame = |scene: &Scene| match scene.game().pieces() < total {
            true => Frame::before_move(scene, &mut inspector),
            false => Frame::at_end(scene),
        };
        let frames: Vec<_> = self.first.iter().take(opening).chain(late).map(frame).collect();
        RecordedGame {
            sky: frames.iter().map(|frame| frame.sky).max().unwrap_or(0),
            tray: rules.is_modern().then(|| TrayRoom::of(rules)),
            name: name.clone(),
            rules: rules.to_string(),
            has_attack: rules.has_attack(),
            size: [rules.width, rules.height],
            labels: end.tally().into_iter().map(|(label, _)| label).collect(),
            outcome: fate.words(end.game()),
            skipped: resumes_at - opening as u64,
            frames,
        }
    }
}

impl Recording {
    /// Each entrant's game.
    pub fn of_games(entrants: &[Entrant], shoot: &Shoot, control: &JobControl) -> Result<Self> {
        let mut takes = Vec::new();
        for (index, (_, model)) in entrants.iter().enumerate() {
            let mut playback = Playback::new(model, shoot.seed, Some(shoot.max_pieces));
            let mut take = Take::new(entrants.len());
            take.add(playback.scene());
            while playback.fate().is_none() && playback.game().pieces() < shoot.affordable_pieces {
                control.check().and(model.check_scorer())?;
                playback.play(1);
                take.add(playback.scene());
            }
            takes.push((take, playback.fate().unwrap_or(shoot.cut_short(index))));
        }
        let recording = Self::of(entrants, &takes, shoot.seed);
        entrants.iter().try_for_each(|(_, model)| model.check_scorer()).map(|()| recording)
    }

    /// A match, up to its end or its cap.
    pub fn of_match(entrants: &[Entrant; 2], fixture: Fixture) -> Self {
        let mut duel = Duel::new(entrants, fixture);
        let mut takes = [(); 2].map(|()| Take::new(2));
        loop {
            takes.iter_mut().zip(&duel.scenes).for_each(|(take, scene)| take.add(scene));
            if let Some(fates) = duel.fates() {
                let takes: Vec<_> = takes.into_iter().zip(fates).collect();
                return Self { is_match: true, ..Self::of(entrants, &takes, fixture.seed) };
            }
            duel.play();
        }
    }

    fn of(entrants: &[Entrant], takes: &[(Take, Fate)], seed: u64) -> Self {
        let mut legend = Vec::new();
        for sentence in entrants.iter().flat_map(|(_, model)| Reasons::legend(model, true)) {
            if !legend.contains(&sentence) {
                legend.push(sentence);
            }
        }
        let mut length = Take::most_frames(takes.len());
        loop {
            let (opening, ending) = (length - length / ENDING_PARTS, length / ENDING_PARTS);
            let games = takes.iter().zip(entrants);
            let games = games.map(|((take, fate), who)| take.edit(who, *fate, opening, ending));
            let recording = Self {
                seed,
                is_match: false,
                opening,
                games: games.collect(),
                legend: legend.clone(),
            };
            let size = recording.to_json().len();
            if size <= MAX_BYTES || length <= 1 {
                return recording;
            }
            length = (length * MAX_BYTES / size * 19 / 20).max(1);
        }
    }

    /// Whether any frame has rows above the visible ones.
    pub fn has_sky(&self) -> bool {
        self.games.iter().any(|game| game.sky > 0)
    }

    /// It has no `<`, so it can stand inside a page's `script` element.
    pub fn to_json(&self) -> String {
        json::compact(self).expect("it has only strings for keys").replace('<', "\\u003c")
    }
}
