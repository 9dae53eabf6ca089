//! Another program's bot as one side of a match. We are its host, and check each of its moves.

use std::time::Duration;

use serde::Serialize;

use super::{
    matrix::Matrix,
    messages::{BotMessage, HostMessage, Situation},
    moves::StatedMove,
    process::{Process, Stoppage},
};
use crate::{
    Error, Result,
    game::{Game, Move, Position, Randomizer},
};

/// A bot that has not got round to thinking has no move either, as happens on a busy machine. So
/// it is asked again after each of these, before it is taken to resign.
const SECOND_CHANCES: [Duration; 10] = [Duration::from_millis(50); _];

/// How to run a bot.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    /// From the time that it has a position, until it is asked for a move.
    pub thinking: Duration,
    /// The longest wait for any answer.
    pub timeout: Duration,
}

/// How a bot has behaved.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Conduct {
    /// With its version, as it gave them.
    pub name: String,
    pub moves_played: u64,
    /// The suggestions that were passed over, on the way to a legal one or to a forfeit.
    pub illegal_suggestions: u64,
    /// Those of them whose place was legal, with another spin.
    pub wrong_spins: u64,
    /// The matches in which it suggested nothing.
    pub resignations: u64,
    /// The matches that it lost by a crash, a stall, a bad message, or only illegal moves.
    pub forfeits: u64,
}

/// A bot that plays one game after another. It is started anew after a forfeit.
pub(crate) struct Opponent<'a> {
    program: &'a Program,
    randomizer: Randomizer,
    /// Tells whether to go on.
    check: &'a dyn Fn() -> Result<()>,
    process: Option<Process>,
    /// In the present game.
    last_move: Option<LastMove>,
    pub conduct: Conduct,
}

/// A move that the bot has not heard of yet. It hears at its next turn, so that it cannot think in
/// the other side's time.
struct LastMove {
    /// In the bot's own words.
    stated: StatedMove,
    /// What it leads to, unless garbage rises.
    expected: Position,
    /// Two if it filled the hold.
    pieces_used: usize,
}

impl<'a> Opponent<'a> {
    /// Fails unless the program answers as a bot, and accepts the rules.
    pub fn launch(
        program: &'a Program,
        randomizer: Randomizer,
        check: &'a dyn Fn() -> Result<()>,
    ) -> Result<Self> {
        let (process, last_move, conduct) = Default::default();
        let mut opponent = Self { program, randomizer, check, process, last_move, conduct };
        opponent.process = Some(opponent.greet().map_err(|stoppage| match stoppage {
            Stoppage::Failed(error) => error,
            Stoppage::Forfeited(deed) => Error::Failed(format!("the bot {deed}")),
            Stoppage::Resigned => unreachable!("it was not asked for a move"),
        })?);
        Ok(opponent)
    }

    /// The bot's first legal suggestion. Each call after the first must be for its next move, until
    /// the game is [ended](Self::end_game).
    pub fn choose(&mut self, game: &Game) -> Result<Move, Stoppage> {
        let chosen =
            self.process.take().map_or_else(|| self.greet(), Ok).and_then(|mut process| {
                let chosen = self.ask(&mut process, game);
                self.process = Some(process);
                chosen
            });
        match chosen {
            Ok(_) => self.conduct.moves_played += 1,
            Err(Stoppage::Resigned) => self.conduct.resignations += 1,
            Err(Stoppage::Forfeited(_)) => {
                self.conduct.forfeits += 1;
                self.process = None;
            }
            Err(Stoppage::Failed(_)) => {}
        }
        chosen
    }

    pub fn end_game(&mut self) {
        self.last_move = None;
        self.process.take_if(|process| process.send(&HostMessage::Stop).is_err());
    }

    fn greet(&mut self) -> Result<Process, Stoppage> {
        let Program { path, arguments, .. } = self.program;
        let mut process = Process::spawn(path, arguments).map_err(|cause| {
            Stoppage::Failed(Error::Input(format!("cannot run the bot `{path}`: {cause}")))
        })?;
        if let BotMessage::Info { name, version } = self.expect(&mut process, "info")? {
            self.conduct.name = format!("{name} {version}").trim().into();
        }
        process.send(&HostMessage::Rules(Some(self.randomizer)))?;
        self.expect(&mut process, "ready")?;
        Ok(process)
    }

    fn expect(&self, process: &mut Process, kind: &str) -> Result<BotMessage, Stoppage> {
        let timeout = self.program.timeout;
        let deed = match process.listen(timeout, self.check)? {
            Some(message) if message.kind() == kind => return Ok(message),
            Some(message) => out_of_turn(&message),
            None => format!("sent no `{kind}` within {} ms", timeout.as_millis()),
        };
        Err(process.forfeit(&deed))
    }

    fn ask(&mut self, process: &mut Process, game: &Game) -> Result<Move, Stoppage> {
        news(self.last_move.take(), game).iter().try_for_each(|message| process.send(message))?;
        let suggested = self.suggestions(process)?;
        let Some((stated, made)) = self.conduct.judge(&suggested, &game.moves()) else {
            let first = suggested[0].and_then(|stated| serde_json::to_string(&stated).ok());
            let first = first.unwrap_or("malformed".into());
            return Err(
                process.forfeit(&format!("suggested no legal move, and its first is {first}"))
            );
        };
        let mut expected = *game.position();
        expected.play(game.ruleset(), made);
        let fills_hold = game.hold().is_none() && expected.hold.is_some();
        self.last_move =
            Some(LastMove { stated, expected, pieces_used: 1 + usize::from(fills_hold) });
        Ok(made)
    }

    /// At least one.
    fn suggestions(&self, process: &mut Process) -> Result<Vec<Option<StatedMove>>, Stoppage> {
        for thinking in [self.program.thinking].into_iter().chain(SECOND_CHANCES) {
            if let Some(message) = process.listen(thinking, self.check)? {
                return Err(process.forfeit(&out_of_turn(&message)));
            }
            process.send(&HostMessage::Suggest)?;
            match self.expect(process, "suggestion")? {
                BotMessage::Suggestion(moves) if !moves.is_empty() => return Ok(moves),
                _ => {}
            }
        }
        Err(Stoppage::Resigned)
    }
}

impl Conduct {
    /// Finds the first suggestion that is among the `legal` moves, and counts those before it.
    pub(super) fn judge(
        &mut self,
        suggested: &[Option<StatedMove>],
        legal: &[Move],
    ) -> Option<(StatedMove, Move)> {
        suggested.iter().find_map(|&stated| {
            let made = stated.and_then(StatedMove::made).filter(|made| legal.contains(made));
            if made.is_none() {
                let is_legal = |place| legal.iter().any(|other| other.placement() == Some(place));
                self.illegal_suggestions += 1;
                self.wrong_spins +=
                    u64::from(stated.and_then(StatedMove::placement).is_some_and(is_legal));
            }
            stated.zip(made)
        })
    }
}

fn out_of_turn(message: &BotMessage) -> String {
    match message {
        BotMessage::Error { reason } => format!("reported an error: {reason}"),
        other => format!("sent `{}` out of turn", other.kind()),
    }
}

/// What brings a bot up to date. The protocol has no word for garbage, so that takes a new start.
fn news(last_move: Option<LastMove>, game: &Game) -> Vec<HostMessage> {
    let now = situation_of(game);
    match last_move {
        None => vec![HostMessage::Start(now)],
        Some(last) if last.expected.board != *game.board() => {
            vec![HostMessage::Stop, HostMessage::Start(now)]
        }
        Some(last) => {
            let dealt = now.queue[now.queue.len() - last.pieces_used..].iter();
            let dealt = dealt.map(|&piece| HostMessage::NewPiece(piece));
            // Some bots begin to think at `play`, and would not see a piece that came after it.
            dealt.chain([HostMessage::Play(last.stated)]).collect()
        }
    }
}

pub(super) fn situation_of(game: &Game) -> Situation {
    let (position, randomizer) = (game.position(), game.rules().pieces);
    let left = || randomizer.chances(position.last_memory()).map(|next| next.piece).collect();
    Situation {
        matrix: Matrix::of(game.board()),
        queue: [game.piece()].into_iter().chain(game.queue()).collect(),
        hold: game.hold(),
        chain: position.streak.chain,
        bag: (randomizer == Randomizer::Bag).then(left),
    }
}
