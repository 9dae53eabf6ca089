//! Holds formulas to the built-in features, and to a plain interpreter.

use super::{
    FeatureFormula,
    dialect::{Sites, Term},
    stack::factors,
};
use crate::{
    features::{
        Feature,
        reference::{Grid, Move},
    },
    formula::{Binary, Tree},
    game::{Piece, Position, Rules},
    lanes::Level,
    player::{
        Explanation, Model, Player, PlayerSettings,
        tests::{pick, random_board, random_rules},
    },
    random::{self, Stream, below},
};

/// What a player of these formulas and features sees of a random position, and each of its moves.
/// Every SIMD level must see the same bits.
fn measure(
    formulas: &[&str],
    features: &[Feature],
    rules: Rules,
    stream: &mut Stream,
) -> (Explanation, Vec<Move>) {
    let mut player =
        PlayerSettings { features: features.into(), hidden: vec![], ..Default::default() };
    for (index, &text) in formulas.iter().enumerate() {
        player.features.push(Feature::named(&format!("f{index}")).unwrap());
        player.formulas.insert(format!("f{index}"), text.into());
    }
    let model = Model::new(rules, player.clone(), vec![1.0; player.features.len()]).unwrap();
    let (board, piece) = (random_board(stream, &rules), pick(stream, &Piece::ALL));
    let position = Position::new(&rules.parts(), board, piece);
    let explain = |level| Player::at_level(&model, level).explain_position(&position);
    let mut found: Vec<_> = Level::available().into_iter().map(explain).collect();
    assert!(found.iter().all(|it| format!("{it:?}") == format!("{:?}", found[0])), "{formulas:?}");
    (found.remove(0), Grid::of(&board).drops(piece, rules.top_out))
}

#[test]
fn formulas_equal_the_built_in_features_on_boards_of_every_size() {
    use Feature::*;
    let features = [Holes, Holes, Bumpiness, MaxHeight, RowsWithHoles, RowTransitions];
    let formulas = [
        "sum_cells(hole)",
        "sum_columns(column_holes)",
        "sum_columns((column > 1) * abs(height - left_height))",
        "max_columns(height)",
        "sum_rows(row_holes > 0)",
        "sum_cells((filled(0, 0) != filled(1, 0)) + (column == 1) * (1 - filled(0, 0)))",
    ];
    let (mut stream, mut compared) = (random::stream(1), 0);
    for case in 0..13 * 25 {
        let (width, height) = (4 + (case % 13) as u8, 4 + (case / 13) as u8);
        let rules = Rules { width, height, ..random_rules(&mut stream) };
        let (explanation, _) = measure(&formulas, &features[1..], rules, &mut stream);
        // A formula sees no row above the board.
        for placement in explanation.placements.iter().filter(|it| !it.fatal) {
            let value_of =
                |feature| &placement.features.iter().find(|it| it.0 == feature).unwrap().1;
            for (&feature, (_, found)) in features.iter().zip(&placement.features[5..]) {
                assert_eq!(found, value_of(feature), "{feature:?} under {rules}");
                compared += 1;
            }
        }
    }
    assert!(compared > 20_000, "{compared}");
}

fn random_formula(stream: &mut Stream, depth: u32, names: &[&str]) -> String {
    const COLUMN: &[&str] = &["column", "height", "left_height", "right_height", "column_holes"];
    const ROW: &[&str] = &["row", "row_cells", "row_holes"];
    const CELL: &[&str] =
        &["row", "column", "hole", "filled(0, 0)", "filled(-2, 1)", "filled(1, -2)"];
    const ANYWHERE: &[&str] =
        &["0", "1", "2", "3", "0.3", "1e20", "board_width", "board_height", "holes", "mean_height"];
    let part = |stream: &mut Stream| random_formula(stream, depth - 1, names);
    match below(stream, if depth == 0 { 2 } else { 10 }) {
        0 => pick(stream, ANYWHERE).into(),
        1 => pick(stream, if names.is_empty() { ANYWHERE } else { names }).into(),
        2 => format!("{}({})", pick(stream, &["-", "abs"]), part(stream)),
        3 => format!("{}({}, {})", pick(stream, &["min", "max"]), part(stream), part(stream)),
        4..8 if names.is_empty() => {
            let aggregates = [
                ("sum_columns", COLUMN),
                ("max_columns", COLUMN),
                ("sum_rows", ROW),
                ("max_rows", ROW),
                ("sum_cells", CELL),
            ];
            let (aggregate, names) = pick(stream, &aggregates);
            format!("{aggregate}({})", random_formula(stream, depth, names))
        }
        _ => {
            let operators = ["+", "-", "*", "*", "/", "^", "<", "<=", ">", ">=", "==", "!="];
            format!("({}) {} ({})", part(stream), pick(stream, &operators), part(stream))
        }
    }
}

/// A cell at a time, with every step rounded to 32 bits.
fn interpret(tree: &Tree<Term>, step: &Move, rules: &Rules, x: i64, y: i64) -> f32 {
    let (grid, width, height) = (&step.after_clear, rules.width.into(), rules.height.into());
    let at = |tree| interpret(tree, step, rules, x, y);
    let apply = |operator: Binary, a: f32, b: f32| operator.of(a.into(), b.into()) as f32;
    let count =
        |range: i64, test: &dyn Fn(i64) -> bool| (0..range).filter(|&it| test(it)).count() as i64;
    let whole: i64 = match *tree {
        Tree::Number(number) => return number as f32,
        Tree::Unary(operator, ref inner) => return operator.of(at(inner).into()) as f32,
        Tree::Binary(operator, ref a, ref b) => {
            return match factors(operator, b) {
                Some(n) => (0..n).fold(1.0, |product, _| apply(Binary::Multiply, product, at(a))),
                None => apply(operator, at(a), at(b)),
            };
        }
        Tree::Variable(ref term) => match *term {
            Term::Feature(feature) => return step.values(feature, grid)[0] as f32,
            Term::Aggregate(combine, sites, ref inner) => {
                let columns = if sites == Sites::Rows { 1 } else { width };
                let rows = if sites == Sites::Columns { 1 } else { height };
                let value =
                    |site: i64| interpret(inner, step, rules, site % columns, site / columns);
                return (0..rows * columns).map(value).reduce(|a, b| apply(combine, a, b)).unwrap();
            }
            Term::BoardWidth => width,
            Term::BoardHeight => height,
            Term::Column => x + 1,
            Term::Row => y + 1,
            Term::Height(dx) if (0..width).contains(&(x + dx as i64)) => {
                grid.column_height(x + dx as i64)
            }
            Term::Height(_) => height,
            Term::ColumnHoles => count(grid.column_height(x), &|y| grid.is_hole(x, y)),
            Term::RowCells => count(width, &|x| grid.filled(x, y)),
            Term::RowHoles => count(width, &|x| grid.is_hole(x, y)),
            Term::Hole => grid.is_hole(x, y).into(),
            Term::Filled(dx, dy) => {
                (y + (dy as i64) < height && grid.filled(x + dx as i64, y + dy as i64)).into()
            }
        },
    };
    whole as f32
}

#[test]
fn random_formulas_agree_with_a_plain_interpreter() {
    let (mut stream, mut varied) = (random::stream(2), 0);
    for _ in 0..600 {
        let (text, rules) = (random_formula(&mut stream, 3, &[]), random_rules(&mut stream));
        let FeatureFormula(tree) = FeatureFormula::read(&text).unwrap();
        let (explanation, steps) = measure(&[&text], &[], rules, &mut stream);
        let found: Vec<f32> = explanation.placements.iter().map(|it| it.inputs[0]).collect();
        let expected: Vec<f32> =
            steps.iter().map(|it| interpret(&tree, it, &rules, 0, 0)).collect();
        assert_eq!(found, expected, "{text} under {rules}");
        assert!(explanation.placements.iter().zip(&found).all(|(it, &value)| it.score == value));
        varied += usize::from(found.iter().any(|&value| value != found[0]));
    }
    assert!(varied > 150, "{varied}");
}

#[test]
fn a_name_out_of_place_is_explained() {
    for (text, cause) in [
        ("height + 1", "only inside `sum_columns` or `max_columns`"),
        ("sum_rows(hole)", "only inside `sum_cells`"),
        ("sum_columns(heigth)", "did you mean `height`?"),
        ("sum_rows(max_columns(height))", "cannot hold another"),
        ("sum_cells(filled(3, 0))", "from -2 to 2"),
        ("sum_cells(filled(row, 0))", "from -2 to 2"),
        ("sum_cells(filled)", "takes 2 arguments"),
        ("step_counts", "is a list"),
        ("holes(2)", "not a function"),
    ] {
        let message = FeatureFormula::read(text).unwrap_err();
        assert!(message.contains(cause) && message.ends_with('^'), "{message}");
    }
}
