//! A model's game, which can be played slowly, quickly, or wound to any piece.

use super::{BoardView, Decision, Fate, Inspector, Scene, Turn};
use crate::{Result, game::Game, measure::JobControl, player::Model};

/// The pieces that are played before a front end is asked again whether it has time.
const STRIDE: u64 = 16;

/// A moment of a game to go to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// When this many pieces have been placed.
    After(u64),
    /// When this many are left to place.
    BeforeEnd(u64),
}

/// A search for a moment. The end is only known once it is passed, so two earlier scenes are kept,
/// far enough apart that the older one is always early enough to go back to.
struct Seek {
    goal: Moment,
    older: Scene,
    newer: Scene,
}

/// The game that a model plays from a seed: the same one that is measured.
pub(crate) struct Playback {
    inspector: Inspector,
    seed: u64,
    max_pieces: Option<u64>,
    scene: Scene,
    /// The move in progress or, once the game has ended, its last one.
    turn: Turn,
    search: Option<Box<Seek>>,
}

impl Playback {
    pub fn new(model: &Model, seed: u64, max_pieces: Option<u64>) -> Self {
        let (mut inspector, scene) = (Inspector::new(model), Scene::new(&model.game, seed));
        let turn = Turn::new(inspector.decide(scene.game()), &scene);
        Self { inspector, seed, max_pieces, scene, turn, search: None }
    }

    /// How the game ended, if it has.
    pub fn fate(&self) -> Option<Fate> {
        let capped = self.max_pieces.is_some_and(|cap| self.game().pieces() >= cap);
        self.scene.fate().or(capped.then_some(Fate::Capped))
    }

    pub fn game(&self) -> &Game {
        self.scene.game()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Sets out for `goal`. Playing there may take hours, so [`Self::pursue`] does it in parts.
    pub fn seek(&mut self, goal: Moment) {
        let older = Scene::new(self.scene.game().rules(), self.seed);
        self.search = Some(Box::new(Seek { goal, older, newer: self.scene.clone() }));
    }

    pub fn is_seeking(&self) -> bool {
        self.search.is_some()
    }

    pub fn stop_seeking(&mut self) {
        self.search = None;
    }

    /// Goes all the way to the moment sought, unless stopped.
    pub fn arrive(&mut self, control: &JobControl) -> Result<()> {
        self.pursue(|| control.check().is_ok());
        control.check()
    }

    /// Goes on with the search, for a stride and then for as long as `has_time` allows.
    pub fn pursue(&mut self, has_time: impl Fn() -> bool) {
        while let Some(search) = self.search.take() {
            self.search = self.advance(search);
            if !has_time() {
                break;
            }
        }
        self.begin_turn();
    }

    fn advance(&mut self, mut search: Box<Seek>) -> Option<Box<Seek>> {
        let (now, ended) = (self.scene.game().pieces(), self.fate().is_some());
        match search.goal {
            Moment::After(goal) if goal < now => self.scene = search.older.clone(),
            Moment::After(goal) if goal == now || ended => return None,
            Moment::After(goal) => self.play(STRIDE.min(goal - now)),
            Moment::BeforeEnd(left) if ended => {
                search.goal = Moment::After(now.saturating_sub(left));
            }
            Moment::BeforeEnd(left) => {
                if now - search.newer.game().pieces() >= left {
                    search.older = std::mem::replace(&mut search.newer, self.scene.clone());
                }
                self.play(STRIDE);
            }
        }
        Some(search)
    }

    /// Places up to `pieces` pieces without acting them out, as far as `has_time` allows.
    pub fn skip(&mut self, pieces: u64, has_time: impl Fn() -> bool) {
        self.seek(Moment::After(self.scene.game().pieces().saturating_add(pieces)));
        self.pursue(has_time);
        self.stop_seeking();
    }

    /// Moves the piece in the air on by one beat.
    pub fn beat(&mut self) {
        if self.fate().is_none()
            && let Some(made) = self.turn.beat(&self.scene)
        {
            self.scene.play(made);
            self.begin_turn();
        }
    }

    /// Places up to so many pieces, and begins no turn after them.
    pub(super) fn play(&mut self, pieces: u64) {
        for _ in 0..pieces {
            if self.fate().is_some() {
                break;
            }
            let before = self.scene.game().clone();
            self.scene.play(self.inspector.choose(&before));
            if self.fate().is_some() {
                self.turn.decision = self.inspector.decide(&before);
            }
        }
    }

    fn begin_turn(&mut self) {
        if self.fate().is_none() {
            self.turn = Turn::new(self.inspector.decide(self.scene.game()), &self.scene);
        }
    }

    /// Lets another model of the same rules play on, from the next piece.
    pub fn hand_over(&mut self, model: &Model) {
        debug_assert!(model.rules() == self.game().rules());
        self.inspector = Inspector::new(model);
    }

    /// Starts the game of `seed`.
    pub fn restart(&mut self, seed: u64) {
        self.seed = seed;
        self.scene = Scene::new(self.scene.game().rules(), seed);
        self.stop_seeking();
        self.begin_turn();
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn decision(&self) -> &Decision {
        &self.turn.decision
    }

    pub fn picture(&self) -> BoardView {
        if self.fate().is_some() { self.scene.picture() } else { self.turn.picture(&self.scene) }
    }
}
