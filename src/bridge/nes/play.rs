//! A game of NES Tetris in the emulator: the menus, and then a plan for each piece.

use serde::Serialize;

use super::{
    fceux::{Cartridge, Emulator, Fceux},
    memory::{Memory, Phase},
};
use crate::{
    Error, Result,
    game::{Board, Buttons, Input, Key, Move, Plan, Position, Rules},
    player::{Model, Player},
};

const A: u8 = 1;
const B: u8 = 2;
const START: u8 = 8;
const LEFT: u8 = 64;
const RIGHT: u8 = 128;

/// Longer than the legal screen, or than a piece takes to fall at level 0.
const MAX_WAIT: u32 = 2000;
/// Screens take a few frames to be drawn, and miss presses meanwhile.
const SETTLE: u32 = 8;
/// The pieces depend on when the game starts. A seed picks one of this many moments.
const MOMENTS: u64 = 512;
/// A press and this many frames of holding leave the auto-repeat counter full.
const CHARGE: u32 = 15;

/// How a game went, by the cartridge's own count.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct NesGame {
    pub score: u64,
    pub lines: u64,
    pub level: u8,
    pub pieces: u64,
    /// Pieces after which the board was not the one that was planned.
    pub misplaced: u64,
    pub game_over: bool,
}

impl Emulator {
    /// The highest level that the menu offers.
    pub const TOP_START_LEVEL: u8 = 19;

    /// Plays a game under the NES's rules, from the model's level and with its kind of input.
    /// `check` can stop it in any frame, and `on_piece` sees it after each piece.
    pub fn play(
        &self,
        rom: &Cartridge,
        model: &Model,
        seed: u64,
        max_pieces: u64,
        check: &dyn Fn() -> Result<()>,
        mut on_piece: impl FnMut(&NesGame),
    ) -> Result<NesGame> {
        let rules = model.game.on_the_nes();
        if rules.level > Self::TOP_START_LEVEL {
            return Err(Error::Input(format!(
                "the menu has no level {}; it ends at 19",
                rules.level
            )));
        }
        let mut player = Player::new(&model.with_rules(rules)?);
        let mut fceux = self.start(rom, check)?;
        let mut console = Console { memory: fceux.frame(0)?, fceux, rules, rom };
        console.pass_menus(seed)?;

        let mut game = NesGame::default();
        while game.pieces < max_pieces
            && !game.game_over
            && !rules.parts().end.is_finished(game.lines)
        {
            let position = console.position()?;
            let made = player.choose_in(&position);
            let planned = console.place(made, &position, game.pieces == 0)?;
            game.game_over = console.memory.phase() == Phase::GameOver;
            if let Some(planned) = planned {
                game.misplaced += u64::from(game.game_over || console.position()?.board != planned);
            }
            let memory = &console.memory;
            (game.score, game.lines, game.level) = (memory.score(), memory.lines(), memory.level());
            game.pieces += 1;
            on_piece(&game);
        }
        Ok(game)
    }
}

struct Console<'a> {
    fceux: Fceux<'a>,
    memory: Memory,
    rules: Rules,
    rom: &'a Cartridge,
}

impl Console<'_> {
    fn hold(&mut self, buttons: u8, frames: u32) -> Result<()> {
        (0..frames).try_for_each(|_| self.fceux.frame(buttons).map(|memory| self.memory = memory))
    }

    /// Presses what `buttons` gives for each frame until `done`, or fails for want of `goal`.
    fn until(
        &mut self,
        goal: &str,
        done: impl Fn(&Memory) -> bool,
        buttons: impl Fn(u32) -> u8,
    ) -> Result<()> {
        for frame in 0..MAX_WAIT {
            if done(&self.memory) {
                return Ok(());
            }
            self.hold(buttons(frame), 1)?;
        }
        Err(self.not_tetris(goal))
    }

    fn not_tetris(&self, missing: &str) -> Error {
        let rom = self.rom.path().display();
        Error::Input(format!(
            "the ROM {rom} does not behave like NES Tetris: there was no {missing}"
        ))
    }

    fn position(&self) -> Result<Position> {
        self.memory
            .position(&self.rules)
            .ok_or_else(|| self.not_tetris("board and piece in its memory"))
    }

    fn pass_menus(&mut self, seed: u64) -> Result<()> {
        let tapping =
            |button: u8| move |frame: u32| if frame % SETTLE == SETTLE - 1 { button } else { 0 };
        let level = self.rules.level;
        self.until("level menu", |memory| memory.phase() == Phase::LevelMenu, tapping(START))?;
        self.until("level cursor", |memory| memory.start_level() == level % 10, tapping(RIGHT))?;
        self.hold(0, SETTLE + (seed % MOMENTS) as u32)?;
        let plus_ten = if level >= 10 { A } else { 0 };
        self.hold(plus_ten, 1)?;
        self.hold(plus_ten | START, 1)?;
        self.until("first piece", |memory| memory.phase() == Phase::Control, |_| 0)?;
        self.hold(0, SETTLE)
    }

    /// Steers a piece to its lock, and waits for the next. Returns the board that should result,
    /// unless our rules end the game here: the cartridge's are a little kinder.
    fn place(&mut self, made: Move, position: &Position, first: bool) -> Result<Option<Board>> {
        let rules = self.rules.parts();
        let mut plan = made.placement().and_then(|placement| Plan::to(placement, &rules, position));
        let mut after = *position;
        let survives = plan.is_some() && !after.play(&rules, made).overflowed;
        if first {
            self.open(made.keys(&rules, position))?;
            plan = None;
        }
        let planned = |frame: u32| plan.map_or(0, |plan| pad(plan.buttons(frame as u16)));
        self.until("lock", |memory| memory.phase() != Phase::Control, planned)?;
        // With both directions down, neither is a new press when the next piece wants it.
        let waiting = if self.rules.input == Input::AutoRepeat { LEFT | RIGHT } else { 0 };
        let ready = |memory: &Memory| matches!(memory.phase(), Phase::Control | Phase::GameOver);
        self.until("next piece", ready, |_| waiting)?;
        Ok(survives.then_some(after.board))
    }

    /// The first piece hangs for 96 frames: time to tap it into place, and to charge auto-repeat.
    fn open(&mut self, keys: Vec<Key>) -> Result<()> {
        let (turns, shifts): (Vec<_>, Vec<_>) =
            keys.into_iter().map(button).filter(|&b| b != 0).partition(|&b| b <= B);
        let shifts = if shifts.is_empty() { vec![LEFT, RIGHT] } else { shifts };
        for &button in turns.iter().chain(&shifts) {
            self.hold(0, 1)?;
            self.hold(button, 1)?;
        }
        self.hold(shifts[shifts.len() - 1], CHARGE)
    }
}

fn button(key: Key) -> u8 {
    match key {
        Key::TurnRight => A,
        Key::TurnLeft => B,
        Key::Left => LEFT,
        Key::Right => RIGHT,
        Key::Down | Key::Drop | Key::Hold => 0,
    }
}

fn pad(Buttons { shift, turn }: Buttons) -> u8 {
    shift.map_or(0, button) | turn.map_or(0, button)
}
