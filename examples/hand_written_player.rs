//! A player written by hand, set beside a built-in one: `cargo run --example hand_written_player`.
#![allow(clippy::print_stdout)]

use evomino::{Board, Game, Model, Move, Player, Result, Rules};

const GAMES: u64 = 20;

/// Lower is better: a stack should be low and have no holes.
fn untidiness(board: &Board) -> usize {
    let column = |(x, &height): (u8, &u8)| {
        let holes = (0..height).filter(|&y| !board.is_filled(x, y)).count();
        usize::from(height).pow(2) + 30 * holes
    };
    (0..).zip(board.heights()).map(column).sum()
}

/// Tries each move on a copy of the game, and takes the one that leaves the tidiest board.
fn choose_by_hand(game: &Game) -> Result<Move> {
    let mut tried = Vec::new();
    for made in game.moves() {
        let mut copy = game.clone();
        copy.play(made)?;
        tried.push(((copy.is_over(), untidiness(copy.board())), made));
    }
    let best = tried.into_iter().min_by_key(|&(cost, _)| cost);
    Ok(best.expect("a game that is not over has a move").1)
}

/// The same seeds give both players the same pieces.
fn mean_lines(rules: &Rules, mut choose: impl FnMut(&Game) -> Result<Move>) -> Result<f64> {
    let mut lines = 0;
    for seed in 0..GAMES {
        let mut game = Game::new(rules, seed)?;
        while !game.is_over() {
            game.play(choose(&game)?)?;
        }
        lines += game.lines();
    }
    Ok(lines as f64 / GAMES as f64)
}

fn main() -> Result<()> {
    // A low board keeps the games short.
    let mut rules = Rules::default();
    rules.height = 8;
    let model = Model::builtin("dellacherie").expect("it is built in").with_rules(rules)?;
    let mut player = Player::new(&model);

    let mut game = Game::new(&rules, 0)?;
    for _ in 0..6 {
        game.play(choose_by_hand(&game)?)?;
    }
    println!("After six pieces placed by hand:\n{}", game.board());
    println!("The best places for the {}, as {} sees them:", game.piece(), model.name());
    for placement in player.explain(&game)?.ranked().iter().take(3) {
        println!("{:?} scores {}", placement.cells, placement.score);
        for (feature, values) in &placement.features {
            println!("    {} = {values:?}", feature.name());
        }
    }

    println!("\nMean lines in {GAMES} games ({rules}):");
    println!("{:>8.1} by hand", mean_lines(&rules, choose_by_hand)?);
    println!("{:>8.1} by {}", mean_lines(&rules, |game| player.choose(game))?, model.name());
    Ok(())
}
