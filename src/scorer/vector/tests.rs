use super::*;
use crate::{
    lanes::{Bits, Level, WithIsa},
    random,
    scorer::{Architecture, Scorer},
};

struct Case<'a>(&'a Scorer, &'a [i16]);

impl WithIsa for Case<'_> {
    type Output = f32;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> f32 {
        let Self(scorer, inputs) = self;
        let dense: Vec<_> = (1..=inputs.len())
            .map(|place| DenseInput { place, divisor: 1.0, offset: 0.0 })
            .collect();
        let feed = Feed { whole: dense.len(), dense, ..Feed::default() };
        let mut scorer = VectorScorer::new(isa, &Arc::new(Transposed::of(scorer)), &feed);
        let mut planes = vec![Plane::default(); inputs.len()];
        planes.iter_mut().zip(inputs).for_each(|(plane, &input)| plane[40] = input);
        let mut scores = [0.0; 2 * FLOAT_LANES];
        scorer.score(&planes, 21..41, &mut scores);
        scores[19]
    }
}

/// The score, having checked that every level gives the same bits.
fn score(architecture: Architecture, weights: &[f32], inputs: &[i16]) -> f32 {
    let scorer = Scorer::new(architecture, weights.to_vec()).unwrap();
    let at = |level: Level| level.dispatch(Case(&scorer, inputs));
    let scores: Vec<_> = Level::available().into_iter().map(at).collect();
    assert!(scores.iter().all(|score| score.to_bits() == scores[0].to_bits()), "{scores:?}");
    scores[0]
}

#[test]
fn matches_the_outputs_of_the_original_network() {
    #[derive(serde::Deserialize)]
    struct Recorded {
        hidden: Vec<usize>,
        weights: Vec<f32>,
        cases: Vec<Output>,
    }
    #[derive(serde::Deserialize)]
    struct Output {
        inputs: Vec<i16>,
        output: f32,
    }
    let Recorded { hidden, weights, cases } =
        serde_json::from_str(include_str!("../../../tests/data/network.json")).unwrap();
    let shape = Architecture { hidden: &hidden, ..Architecture::linear(5) };
    assert_eq!((shape.weight_count(), cases.len()), (29, 20));
    for Output { inputs, output } in cases {
        assert!((score(shape, &weights, &inputs) - output).abs() < 1e-5, "{inputs:?}");
    }
}

#[test]
fn matches_the_plain_statement_for_any_shape() {
    let mut stream = random::stream(1);
    for case in 0..300 {
        let hidden: Vec<_> = (0..case % 4).map(|_| 1 + random::below(&mut stream, 9)).collect();
        let activation = [Activation::Relu, Activation::Tanh, Activation::Sigmoid][case % 3];
        let inputs = 1 + case % 7;
        // Half of those without layers are graphs, in which each link is there or not.
        let units = if case % 8 == 0 { 1 + random::below(&mut stream, 9) } else { 0 };
        let sources = |unit| (0..unit).filter(|_| random::unit(&mut stream) < 0.6).collect();
        let graph = &(inputs..inputs + units).map(sources).collect::<Vec<_>>();
        let shape = Architecture {
            hidden: &hidden,
            activation,
            skip: case % 5 == 0,
            graph,
            ..Architecture::linear(inputs)
        };
        let weight = |_| random::unit(&mut stream) as f32 * 2.0 - 1.0;
        let weights: Vec<_> = (0..shape.weight_count()).map(weight).collect();
        let inputs: Vec<_> =
            (0..shape.inputs).map(|_| random::below(&mut stream, 9) as i16 - 2).collect();

        let floats: Vec<f32> = inputs.iter().map(|&input| input.into()).collect();
        let expected =
            Scorer::new(shape, weights.clone()).unwrap().activations(&floats).pop().unwrap()[0];
        let tolerance = if activation == Activation::Relu { 0.0 } else { 1e-5 };
        assert!((score(shape, &weights, &inputs) - expected).abs() <= tolerance, "{shape:?}");
    }
}

#[test]
fn an_overflow_still_gives_a_finite_score() {
    for activation in [Activation::Relu, Activation::Tanh, Activation::Sigmoid] {
        let shape =
            Architecture { hidden: &[2], activation, skip: true, ..Architecture::linear(2) };
        let weights =
            [1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, -1.0, 0.0, 1.0, -1.0].map(|w| w * f32::MAX);
        assert!(score(shape, &weights, &[9, 9]).is_finite());
    }
}
