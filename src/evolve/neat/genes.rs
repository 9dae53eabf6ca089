//! One member's links, and how they are crossed, mutated and turned into a graph.
//!
//! Nodes are numbered: the inputs from 0, then the bias, the output, and the hidden units.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::NeatSettings;
use crate::{
    evolve::{genome::to_weight, population::symmetric_unit},
    random::{Stream, below, unit},
    scorer::Topology,
};

/// A member with this many links grows no further, which keeps it within a player's limits.
const MAX_LINKS: usize = 2000;
/// The chance that a mutating weight is drawn anew instead of being moved.
const REDRAW_CHANCE: f64 = 0.1;
/// The chance that a link which is off in either parent is off in their child.
const STAYS_OFF_CHANCE: f64 = 0.75;
const LINK_ATTEMPTS: usize = 20;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Link {
    /// The same in all descendants of the mutation that made it.
    innovation: usize,
    from: usize,
    to: usize,
    weight: f32,
    is_on: bool,
}

/// Hands out the numbers of new links and units. Equal mutations in one generation get equal ones.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Innovations {
    next: usize,
    #[serde(skip)]
    links: BTreeMap<(usize, usize), usize>,
    /// By the link that they split.
    #[serde(skip)]
    units: BTreeMap<usize, usize>,
}

impl Innovations {
    pub fn new(inputs: usize) -> Self {
        Self { next: inputs + 2, links: BTreeMap::new(), units: BTreeMap::new() }
    }

    pub fn begin_generation(&mut self) {
        self.links.clear();
        self.units.clear();
    }

    fn number<K: Ord>(next: &mut usize, known: &mut BTreeMap<K, usize>, key: K) -> usize {
        *known.entry(key).or_insert_with(|| std::mem::replace(next, *next + 1))
    }
}

/// Links in order of innovation. They never form a cycle, whether they are on or off.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Genes {
    pub inputs: usize,
    links: Vec<Link>,
}

impl Genes {
    /// Every input, and then the bias, linked straight to the output with these weights.
    pub fn minimal(weights: &[f32]) -> Self {
        let to = weights.len();
        let link = |(from, &weight)| Link { innovation: from, from, to, weight, is_on: true };
        Self { inputs: to - 1, links: weights.iter().enumerate().map(link).collect() }
    }

    fn find(&self, innovation: usize) -> Option<&Link> {
        let place = self.links.binary_search_by_key(&innovation, |link| link.innovation);
        place.ok().map(|place| &self.links[place])
    }

    /// The links that only one has, plus the weighted mean difference of those that both have.
    pub fn distance(&self, other: &Self, weight_distance: f64) -> f64 {
        let (mut shared, mut difference) = (0, 0.0);
        for link in &self.links {
            if let Some(twin) = other.find(link.innovation) {
                shared += 1;
                difference += f64::from((link.weight - twin.weight).abs());
            }
        }
        let unshared = self.links.len() + other.links.len() - 2 * shared;
        unshared as f64 + weight_distance * difference / shared.max(1) as f64
    }

    /// A child with this parent's links. Those that the `weaker` has too come from either.
    pub fn crossed(&self, weaker: &Self, stream: &mut Stream) -> Self {
        let mut child = self.clone();
        for link in &mut child.links {
            let Some(twin) = weaker.find(link.innovation) else { continue };
            link.weight = [link.weight, twin.weight][below(stream, 2)];
            link.is_on = link.is_on && twin.is_on || unit(stream) >= STAYS_OFF_CHANCE;
        }
        child
    }

    pub fn mutate(
        &mut self,
        settings: &NeatSettings,
        innovations: &mut Innovations,
        stream: &mut Stream,
    ) {
        let has_room = self.links.len() < MAX_LINKS;
        if has_room && unit(stream) < settings.add_unit {
            self.add_unit(innovations, stream);
        } else if has_room && unit(stream) < settings.add_link {
            let weight = to_weight(settings.mutation_scale * symmetric_unit(stream));
            self.add_link(weight, innovations, stream);
        } else if unit(stream) < settings.mutation_rate {
            for link in &mut self.links {
                let kept = if unit(stream) < REDRAW_CHANCE { 0.0 } else { link.weight.into() };
                link.weight = to_weight(kept + settings.mutation_scale * symmetric_unit(stream));
            }
        }
    }

    /// The new unit passes on what the link carried, so the member changes as little as it can.
    fn add_unit(&mut self, innovations: &mut Innovations, stream: &mut Stream) {
        let bias = self.inputs;
        let mut open: Vec<_> =
            self.links.iter_mut().filter(|it| it.is_on && it.from != bias).collect();
        let drawn = below(stream, open.len());
        let Some(split) = open.get_mut(drawn) else { return };
        split.is_on = false;
        let Link { innovation, from, to, weight, .. } = **split;
        let unit = Innovations::number(&mut innovations.next, &mut innovations.units, innovation);
        self.insert(from, unit, 1.0, innovations);
        self.insert(unit, to, weight, innovations);
    }

    fn add_link(&mut self, weight: f32, innovations: &mut Innovations, stream: &mut Stream) {
        let units: BTreeSet<usize> = self.links.iter().map(|link| link.to).collect();
        let nodes: Vec<usize> = (0..=self.inputs).chain(units).collect();
        let units = &nodes[self.inputs + 1..];
        for _ in 0..LINK_ATTEMPTS {
            let (from, to) = (nodes[below(stream, nodes.len())], units[below(stream, units.len())]);
            let exists = self.links.iter().any(|link| (link.from, link.to) == (from, to));
            if !exists && !self.feeding(from, |_| true).contains(&to) {
                return self.insert(from, to, weight, innovations);
            }
        }
    }

    fn insert(&mut self, from: usize, to: usize, weight: f32, innovations: &mut Innovations) {
        let innovation =
            Innovations::number(&mut innovations.next, &mut innovations.links, (from, to));
        let place = self.links.partition_point(|link| link.innovation < innovation);
        self.links.insert(place, Link { innovation, from, to, weight, is_on: true });
    }

    /// The units that reach `node` by links that `count`, each after those that feed it, and last
    /// `node` itself.
    fn feeding(&self, node: usize, count: fn(&Link) -> bool) -> Vec<usize> {
        let (mut order, mut path) = (Vec::new(), vec![node]);
        while let Some(&node) = path.last() {
            let is_new = |it: &&Link| {
                it.to == node && it.from > self.inputs && count(it) && !order.contains(&it.from)
            };
            match self.links.iter().find(is_new) {
                Some(link) => path.push(link.from),
                None => order.extend(path.pop()),
            }
        }
        order
    }

    /// The graph of the links that are on and reach the output, and its weights.
    pub fn to_graph(&self) -> (Topology, Vec<f32>) {
        let units = self.feeding(self.inputs + 1, |link| link.is_on);
        let number =
            |node| units.iter().position(|&it| it == node).map_or(node, |it| self.inputs + it);
        let (mut topology, mut weights) = (Vec::new(), Vec::new());
        for &unit in &units {
            let links = self.links.iter().filter(|link| link.is_on && link.to == unit);
            let (bias, links): (Vec<&Link>, Vec<_>) =
                links.partition(|link| link.from == self.inputs);
            topology.push(links.iter().map(|link| number(link.from)).collect());
            weights.extend(links.iter().map(|link| link.weight));
            weights.push(bias.first().map_or(0.0, |link| link.weight));
        }
        (topology, weights)
    }
}
