//! An explanation as text, within 100 columns.

use super::output::table;
use crate::{
    Board, ExplainedMove, Explanation, Model, Piece, Rules, Situation,
    player::{Reasoner, Reasons, Setback},
    replay::Deed,
};

/// How many of the best placements are drawn.
const DRAWN: usize = 3;
const LINE_WIDTH: usize = 100;
/// A longer name of a feature is cut.
const NAME_WIDTH: usize = 20;

/// The place of a move among all, from 1 for the one that is played.
pub(super) fn rank(explanation: &Explanation, index: usize) -> usize {
    let ranked = explanation.ranked();
    1 + ranked.iter().take_while(|it| it.made != explanation.placements[index].made).count()
}

/// The best placements with their reasons, and then all of them. `own` is the index of a person's move.
pub fn review(model: &Model, explanation: &Explanation, own: Option<usize>) -> String {
    let (position, rules) = (&explanation.position, model.rules());
    let board = &position.board;
    let (ranked, own) = (explanation.ranked(), own.map(|index| rank(explanation, index)));
    let mut ranks: Vec<usize> = (1..=DRAWN.min(ranked.len())).collect();
    ranks.extend(own.filter(|&rank| rank > DRAWN));
    let shown: Vec<&ExplainedMove> = ranks.iter().map(|rank| ranked[rank - 1]).collect();
    let title = |rank: usize| match (rank == 1, Some(rank) == own) {
        (true, true) => "1: played, yours".into(),
        (true, false) => "1: played".into(),
        (false, true) => format!("{rank}: yours"),
        (false, false) => rank.to_string(),
    };

    let line = |cell: &dyn Fn(&ExplainedMove) -> String| {
        [String::new()].into_iter().chain(shown.iter().map(|it| cell(it))).collect::<Vec<_>>()
    };
    let mut rows =
        vec![[String::new()].into_iter().chain(ranks.iter().map(|&it| title(it))).collect()];
    if rules.hold {
        rows.push(line(&|shown| match position.needs_hold(shown.made) {
            true => format!("hold for {}", explanation.piece(shown)),
            false => explanation.piece(shown).to_string(),
        }));
    }
    rows.extend(
        [0, 1].map(|part| {
            line(&|it| it.made.in_words().splitn(2, ", ").nth(part).unwrap_or("").into())
        }),
    );
    let top = shown
        .iter()
        .flat_map(|it| &it.cells)
        .map(|&(_, y)| y + 1)
        .fold(board.max_height(), u8::max);
    rows.extend((0..top).rev().map(|y| {
        let mut row = line(&|shown| row_of(board, shown, y));
        if y >= board.height() && rules.highest_stack() > rules.height {
            row[0] = "above the board".into();
        }
        row
    }));
    rows.extend([
        line(&|_| (1..=board.width()).map(|x| (x % 10).to_string()).collect()),
        Vec::new(),
    ]);
    let reasons = Reasoner::new(model).compare(explanation, &shown);
    rows.extend(reasons.table());
    rows.iter_mut()
        .filter_map(|row| row.first_mut())
        .for_each(|name| *name = format!("{name:.NAME_WIDTH$}"));

    let yours = own.zip(ranks.iter().position(|&rank| Some(rank) == own));
    let verdict = yours.map(|(rank, column)| verdict(rank, ranked.len(), &reasons, column));
    let list = (1..).zip(&ranked).map(|(rank, it)| {
        let row = it.made.placement().map(|at| (at.y + 1).to_string()).unwrap_or_default();
        let note = match it.setback(ranked[0]) {
            Some(Setback::NotSearched) => "",
            Some(setback) => setback.word(),
            None if it.searched => "searched",
            None => "",
        };
        vec![title(rank), position.in_words(it.made), row, it.value.to_string(), note.into()]
    });
    let heading = ["rank", "move", "lowest row", "value"].map(String::from).into();
    let stories = ranks.iter().zip(&shown).map(|(rank, shown)| {
        let mut after = *position;
        let deed = Deed::of(position, after.play(&rules.parts(), shown.made));
        let deed =
            deed.filter(|_| rules.has_attack()).map(|deed| format!("Move {rank}: {deed}.\n"));
        deed.unwrap_or_default() + &keys_in_words(*rank, &explanation.keys(shown))
    });
    format!(
        "{}{}\n{}\n{}\n{}\n{}",
        setting(explanation, rules),
        table(rows),
        stories.collect::<String>(),
        Reasons::legend(model, explanation.sees_next()).join("\n"),
        verdict.unwrap_or_default(),
        table([heading].into_iter().chain(list))
    )
}

/// What lies around the board. A classic game has nothing but its preview.
fn setting(explanation: &Explanation, rules: &Rules) -> String {
    if !rules.is_modern() {
        return String::new();
    }
    let situation = Situation::at(&explanation.position);
    let letters = |pieces: &[Piece], none: &str| match pieces {
        [] => none.to_owned(),
        _ => pieces.iter().map(Piece::to_string).collect(),
    };
    let mut parts = vec![format!("Piece {}", explanation.position.piece)];
    if rules.hold {
        parts.push(format!("hold {}", letters(situation.hold.as_slice(), "empty")));
    }
    parts.push(format!("next {}", letters(&situation.queue, "unknown")));
    if rules.has_attack() {
        parts.extend([
            format!("clears in a row {}", situation.clears_in_a_row),
            format!("back-to-back {}", if situation.back_to_back { "ready" } else { "no" }),
            format!("waiting garbage {}", situation.waiting_garbage),
        ]);
    }
    parts.join(", ") + ".\n\n"
}

/// Such as "Keys of 1: clockwise, left x3, drop.", on as many lines as it takes.
fn keys_in_words(rank: usize, keys: &[&str]) -> String {
    let runs = keys.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].to_owned(),
        count => format!("{} x{count}", run[0]),
    });
    let mut lines = vec![format!("Keys of {rank}:")];
    for run in runs.chain(keys.is_empty().then(|| "none".into())) {
        match lines.last_mut().filter(|line| line.len() + run.len() + 2 <= LINE_WIDTH) {
            Some(line) => *line += &format!(" {run},"),
            None => lines.push(format!("    {run},")),
        }
    }
    format!("{}.\n", lines.join("\n").trim_end_matches(','))
}

fn verdict(rank: usize, moves: usize, reasons: &Reasons, column: usize) -> String {
    if rank == 1 {
        return "\nYour move is the one that this player makes.\n".into();
    }
    let rival = &reasons.rivals[column];
    let cause = match rival.setback.filter(|&setback| Some(setback) != reasons.rivals[0].setback) {
        Some(Setback::Fatal) => "It ends the game.".into(),
        Some(Setback::Excluded) => "The shortlist or the reaction time rules it out.".into(),
        Some(Setback::Risky) => "A later piece is likelier to die after it.".into(),
        Some(Setback::Pruned) if rival.gap >= 0.0 => {
            "It does as well over two pieces, but falls behind later in the queue.".into()
        }
        _ if rival.gap >= 0.0 => "It is worth as much as the move that is played.".into(),
        _ => {
            let mut costs: Vec<_> =
                reasons.rows.iter().filter(|row| row.effects[column] < 0.0).collect();
            costs.sort_by(|a, b| a.effects[column].total_cmp(&b.effects[column]));
            let names = costs.iter().take(3).map(|row| format!("{:.NAME_WIDTH$}", row.name));
            format!("It loses most by: {}.", names.collect::<Vec<_>>().join(", "))
        }
    };
    format!("\nYour move ranks {rank} of {moves}.\n{cause}\n")
}

/// One row of the stack, with the piece as `@`.
fn row_of(board: &Board, placement: &ExplainedMove, y: u8) -> String {
    let cell = |x| match board.is_filled(x, y) {
        _ if placement.cells.contains(&(x, y)) => '@',
        true => '#',
        false => '.',
    };
    (0..board.width()).map(cell).collect()
}
