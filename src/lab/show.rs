//! Games that are played again for a spectator. They cannot touch a result.

use serde_json::{Value, json};

use crate::{
    player::{Model, Reasons},
    replay::{Decision, Fate, Frame, Inspector, Playback, Scene, Snapshot},
};

/// More lines than this are a smear.
const MOST_LINKS: usize = 160;

/// Several members in the same game, which go on piece by piece.
pub(super) struct Crowd {
    games: Vec<(Inspector, Scene)>,
    cap: u64,
}

/// One player, whose moves are acted out and explained.
pub(super) struct Star {
    playback: Playback,
    inspector: Inspector,
    legend: Vec<&'static str>,
    /// The number of the piece whose move the page has had explained.
    explained: Option<u64>,
}

impl Crowd {
    pub fn new(models: &[Model], seed: u64, cap: u64) -> Self {
        let game = |model| (Inspector::new(model), Scene::new(model.rules(), seed));
        Self { games: models.iter().map(game).collect(), cap }
    }

    pub fn advance(&mut self, pieces: u32) -> Value {
        let cap = self.cap;
        let fate =
            |scene: &Scene| scene.fate().or((scene.game().pieces() >= cap).then_some(Fate::Capped));
        let advance = |(inspector, scene): &mut (Inspector, Scene)| {
            for _ in 0..pieces {
                if fate(scene).is_none() {
                    scene.play(inspector.choose(scene.game()));
                }
            }
            Snapshot::new(scene, &scene.picture(), fate(scene))
        };
        json!(self.games.iter_mut().map(advance).collect::<Vec<_>>())
    }
}

impl Star {
    pub fn new(model: &Model, seed: u64, cap: u64) -> Self {
        Self {
            playback: Playback::new(model, seed, Some(cap)),
            inspector: Inspector::new(model),
            legend: Reasons::legend(model, true),
            explained: None,
        }
    }

    /// Places so many `pieces` at once, and then acts out so many `beats`.
    pub fn advance(&mut self, beats: u32, pieces: u32) -> Value {
        if pieces > 0 {
            self.playback.skip(pieces.into(), || true);
        }
        (0..beats).for_each(|_| self.playback.beat());
        let (playback, piece) = (&self.playback, self.playback.game().pieces());
        let is_new = playback.fate().is_none() && self.explained.replace(piece) != Some(piece);
        let explanation = is_new.then(|| {
            json!({
                "frame": Frame::before_move(playback.scene(), &mut self.inspector),
                "network": network(playback.decision()),
                "legend": self.legend.join(" "),
            })
        });
        json!({
            "snapshot": Snapshot::new(playback.scene(), &playback.picture(), playback.fate()),
            "explanation": explanation,
        })
    }
}

/// The scorer at work on the move that is played. A link is its two ends, each as a layer and a
/// unit, and then what flows through it.
fn network(decision: &Decision) -> Value {
    let wiring = &decision.wiring;
    let mut links = Vec::new();
    for layer in 0..wiring.layers.len() {
        let ends = decision.links(layer).map(|it| (it.depth, it.from, layer + 1, it.to, it.flow));
        links.extend(ends);
    }
    let direct =
        wiring.skip.iter().flat_map(|skip| skip.weights.iter().zip(&decision.activations[0]));
    let last = wiring.layers.len();
    links.extend(
        direct.enumerate().map(|(from, (weight, input))| (0, from, last, 0, weight * input)),
    );
    links.sort_by(|a, b| b.4.abs().total_cmp(&a.4.abs()));
    links.truncate(MOST_LINKS);
    json!({
        "shape": wiring.shape(),
        "names": wiring.input_names,
        "features": decision.features,
        "activations": decision.activations,
        "links": links,
    })
}
