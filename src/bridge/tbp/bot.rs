//! A model as a bot in someone else's front end.

use std::io::BufRead;

use super::{
    messages::{BotMessage, Envelope, HostMessage, Situation, read_line},
    moves::StatedMove,
};
use crate::{
    Error, Result,
    game::{Clear, MAX_PREVIEWS, Memory, Piece, Position, Randomizer, Rules},
    player::{Model, Player},
};

/// A host whose rules differ a little from ours plays the first of them that it allows.
const MAX_SUGGESTIONS: usize = 16;

/// Plays a model, which has [the protocol's rules](super::fixed_rules), until the host quits or
/// leaves. `say` writes a line, and tells whether anyone still reads.
///
/// A bad message ends it: the host may be waiting for an answer, and only an exit wakes every host.
pub(crate) fn serve(
    model: &Model,
    input: &mut impl BufRead,
    mut say: impl FnMut(&str) -> Result<bool>,
) -> Result<()> {
    let mut bot = Bot::new(model)?;
    let mut say = |message: BotMessage| say(&message.to_json().to_string());
    let name = format!("evomino {}", model.name()).trim_end().into();
    let mut is_heard = say(BotMessage::Info { name, version: env!("CARGO_PKG_VERSION").into() })?;
    let mut number = 0u64;
    while is_heard {
        number += 1;
        let Some(line) = read_line(input).transpose() else { break };
        match line.and_then(|line| bot.hear(&line)) {
            Ok(Reaction::Silence) => {}
            Ok(Reaction::Answer(answer)) => is_heard = say(answer)?,
            Ok(Reaction::Exit) => break,
            Err(problem) => {
                let reason = format!("line {number} of the input: {problem}");
                say(BotMessage::Error { reason: reason.clone() })?;
                return Err(Error::Input(reason));
            }
        }
    }
    Ok(())
}

/// What a line leads to.
#[derive(Debug, PartialEq)]
pub(super) enum Reaction {
    Silence,
    Answer(BotMessage),
    Exit,
}

/// Follows what the host says, and thinks when it is asked.
pub(super) struct Bot {
    with_bag: Mind,
    /// For pieces that are drawn in any other way.
    without_bag: Mind,
    /// There is one from a `start` to a `stop`.
    situation: Option<Situation>,
}

/// A player that expects one randomizer.
struct Mind {
    rules: Rules,
    player: Player,
}

impl Bot {
    pub fn new(model: &Model) -> Result<Self> {
        let mind = |pieces| {
            let rules = Rules { pieces, previews: MAX_PREVIEWS, ..model.game };
            model.with_rules(rules).map(|model| Mind { rules, player: Player::new(&model) })
        };
        let (with_bag, without_bag) = (mind(Randomizer::Bag)?, mind(Randomizer::Uniform)?);
        Ok(Self { with_bag, without_bag, situation: None })
    }

    pub fn hear(&mut self, line: &[u8]) -> Result<Reaction, String> {
        if line.trim_ascii().is_empty() {
            return Ok(Reaction::Silence);
        }
        let Some(message) = HostMessage::of(&Envelope::open(line)?)? else {
            return Ok(Reaction::Silence);
        };
        match (message, &mut self.situation) {
            (HostMessage::Rules(_), _) => return Ok(Reaction::Answer(BotMessage::Ready)),
            (HostMessage::Quit, _) => return Ok(Reaction::Exit),
            (HostMessage::Start(new), situation) => *situation = Some(new),
            (HostMessage::Stop, situation) => *situation = None,
            (HostMessage::NewPiece(piece), Some(situation)) => situation.deal(piece),
            // The protocol allows it, and the next `start` has the whole queue.
            (HostMessage::NewPiece(_), None) => {}
            (HostMessage::Play(stated), Some(situation)) => {
                situation.play(stated).map_err(|problem| format!("`move` of `play`: {problem}"))?;
            }
            (HostMessage::Suggest, Some(situation)) => {
                let has_bag = situation.bag.is_some();
                let mind = if has_bag { &mut self.with_bag } else { &mut self.without_bag };
                return mind.suggest(situation).map(Reaction::Answer);
            }
            (HostMessage::Play(_), None) => return Err("`play` needs a `start` before it".into()),
            (HostMessage::Suggest, None) => {
                return Err("`suggest` needs a `start` before it".into());
            }
        }
        Ok(Reaction::Silence)
    }
}

impl Mind {
    /// It has no moves if no piece can enter.
    fn suggest(&mut self, situation: &Situation) -> Result<BotMessage, String> {
        let rules = self.rules.parts();
        let mut position =
            situation.position(&self.rules).ok_or("`suggest` needs a piece in the queue")?;
        // Some hosts let the hold save a game whose piece cannot enter.
        if position.is_blocked(&rules)
            && let Some(piece) = position.swapped_piece(&rules)
        {
            position = Position { piece, hold: Some(piece), ..position };
        }
        if position.is_blocked(&rules) {
            return Ok(BotMessage::Suggestion(Vec::new()));
        }
        let ranked = self.player.ranked_moves(&position).into_iter();
        // The player has not seen the highest rows.
        let fits = |placement| { situation.matrix }.lock(placement).is_ok();
        let moves = ranked.filter(|made| made.placement().is_some_and(fits));
        Ok(BotMessage::Suggestion(moves.take(MAX_SUGGESTIONS).map(StatedMove::of).collect()))
    }
}

impl Situation {
    fn deal(&mut self, piece: Piece) {
        self.queue.push(piece);
        if let Some(bag) = &mut self.bag {
            if bag.is_empty() {
                bag.extend(Piece::ALL);
            }
            bag.retain(|&left| left != piece);
        }
    }

    fn play(&mut self, stated: StatedMove) -> Result<(), String> {
        let (made, placement) =
            stated.made().zip(stated.placement()).ok_or("the piece is off the board")?;
        let &in_hand = self.queue.first().ok_or("the queue is empty")?;
        let used_hold = placement.piece != in_hand;
        if used_hold && self.hold.or(self.queue.get(1).copied()) != Some(placement.piece) {
            let piece = placement.piece;
            return Err(format!("the piece in hand is {in_hand}, and the hold gives no {piece}"));
        }
        let lines = self.matrix.lock(placement)?;
        let is_perfect = self.matrix.is_empty();
        self.chain = self.chain.after(Clear { kind: made.into(), lines, is_perfect, used_hold });
        let takes_next = used_hold && self.hold.replace(in_hand).is_none();
        self.queue.drain(..=usize::from(takes_next));
        Ok(())
    }

    /// There is none while the queue is empty.
    pub(super) fn position(&self, rules: &Rules) -> Option<Position> {
        let (parts, (&piece, next)) = (rules.parts(), self.queue.split_first()?);
        let mut position = Position::new(&parts, self.matrix.board(rules), piece);
        (position.hold, position.streak.chain) = (self.hold, self.chain);
        if let Some(bag) = &self.bag {
            position.memory = bag_before(next, bag);
        }
        Some(position.with_next(&parts, next.iter().copied()))
    }
}

/// The bag from which `drawn` came, given what they have `left` in it.
fn bag_before(drawn: &[Piece], left: &[Piece]) -> Memory {
    let mut is_inside = Piece::ALL.map(|piece| left.contains(&piece));
    for &piece in drawn.iter().rev() {
        if !is_inside.contains(&false) {
            is_inside.fill(false);
        }
        is_inside[piece as usize] = true;
    }
    let gone = Piece::ALL.into_iter().filter(|&piece| !is_inside[piece as usize]);
    gone.fold(Memory::default(), |memory, piece| Randomizer::Bag.after(memory, piece))
}
