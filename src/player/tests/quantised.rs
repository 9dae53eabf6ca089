//! Holds networks in whole numbers to the same networks in floats.

use super::*;

fn player(hidden: &[usize], quantised: bool) -> PlayerSettings {
    use Feature::*;
    let features = vec![HeightPatterns, Holes, RowPatterns, NotchPatterns, ModernContext];
    PlayerSettings {
        features,
        hidden: hidden.into(),
        quantised,
        lookahead: 0,
        ..Default::default()
    }
}

fn scores(model: &Model, level: Level, position: &Position) -> Vec<f32> {
    let moves = Player::at_level(model, level).explain_position(position).placements;
    moves.iter().map(|each| each.score).collect()
}

#[test]
fn whole_sums_are_those_of_the_rounded_floats_at_every_level() {
    let mut stream = random::stream(3);
    for case in 0..24 {
        let rules = random_rules(&mut stream);
        let hidden = [&[3][..], &[64, 5], &[70]][case % 3];
        // With all weights near the largest, a careless step would overflow the sums.
        let (least, size) = [(-0.5, 1.0), (30.0, 1.0), (-1e-6, 1e-7), (0.0, 0.0)][case % 4];
        let count = player(hidden, true).weight_count(&rules);
        let given: Vec<_> =
            (0..count).map(|_| least + size * random::unit(&mut stream) as f32).collect();
        let whole = Model::new(rules, player(hidden, true), given.clone()).unwrap();
        let floats = Model::new(rules, player(hidden, false), whole.weights().into()).unwrap();

        let largest = given.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs()));
        assert!(given.iter().zip(whole.weights()).all(|(a, b)| (a - b).abs() <= largest / 200.0));
        let position = Position::new(&rules.parts(), random_board(&mut stream, &rules), Piece::T);
        for level in Level::available() {
            assert_eq!(scores(&whole, level, &position), scores(&floats, level, &position));
        }
    }
}

#[test]
fn a_quantised_model_is_stored_exactly_in_half_the_space() {
    let (rules, mut stream) = (Rules::modern(), random::stream(4));
    let count = player(&[16, 4], true).weight_count(&rules);
    let weights: Vec<_> = (0..count).map(|_| random::unit(&mut stream) as f32 - 0.5).collect();
    let [whole, floats] =
        [true, false].map(|is| Model::new(rules, player(&[16, 4], is), weights.clone()).unwrap());
    let text = whole.to_json();
    assert_eq!(Model::from_json(&text).unwrap().weights(), whole.weights());
    assert!(text.len() < floats.to_json().len() * 52 / 100);

    let error = Model::from_json(&text.replacen("\"steps\": \"", "\"steps\": \"!", 1)).unwrap_err();
    assert!(error.to_string().contains("whole_units"), "{error}");
}
