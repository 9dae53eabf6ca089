//! NSGA-II (Deb et al., 2002): members survive by their Pareto rank, and then by the room around
//! them. Children come from simulated binary crossover and polynomial mutation.

use std::iter;

use serde::{Deserialize, Serialize};

use super::{
    Elite, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    population::{check_generation, ensure_state_fits, members_in, ranking, symmetric_unit},
};
use crate::{
    Result, codec,
    error::Invalid,
    random::{self, Stream},
};

/// Sorting by dominance takes time with the square of this.
const MAX_POPULATION: usize = 5000;

/// The table `[evolution.nsga2]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Nsga2Settings {
    /// The largest size of a weight. A start with a larger one widens it.
    pub clamp: f64,
    /// The distribution indices. The higher they are, the nearer a child stays to its parents.
    pub crossover_index: f64,
    pub mutation_index: f64,
    /// The share of each generation that tests survivors again.
    pub retest_share: f64,
}

impl Default for Nsga2Settings {
    fn default() -> Self {
        Self { clamp: 1.0, crossover_index: 15.0, mutation_index: 20.0, retest_share: 0.3 }
    }
}

impl EvolverSettings for Nsga2Settings {
    fn check(&self, population: usize, _: &Genome) -> Result<(), Invalid> {
        Invalid::unless_in("population", population, 2..=MAX_POPULATION)?;
        Invalid::unless_in("clamp", self.clamp, 1e-6..=1e6)?;
        Invalid::unless_in("crossover_index", self.crossover_index, 0.0..=1000.0)?;
        Invalid::unless_in("mutation_index", self.mutation_index, 0.0..=1000.0)?;
        Invalid::unless_in("retest_share", self.retest_share, 0.0..=0.9)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let clamp = genome.centre().iter().fold(self.clamp, |most, it| most.max(it.abs()));
        let (settings, genome) = (Self { clamp, ..*self }, genome.clone());
        Box::new(Nsga2 { settings, population, genome, survivors: Vec::new() })
    }

    fn traits(&self) -> Traits {
        Traits { chooses_leader: true, has_front: true, ..Traits::default() }
    }
}

struct Nsga2 {
    settings: Nsga2Settings,
    population: usize,
    genome: Genome,
    /// The best first.
    survivors: Vec<Member>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    weights: Vec<f32>,
    /// The means over its tests.
    objectives: Vec<f64>,
    tests: u64,
}

impl Nsga2 {
    /// The survivors to test again: the least tested of the better half, where luck does most harm.
    fn doubtful(&self) -> Vec<usize> {
        let count =
            members_in(self.settings.retest_share, self.population).min(self.population - 1);
        let mut better: Vec<usize> =
            (0..self.survivors.len().min(count.max(self.population / 2))).collect();
        better.sort_by_key(|&index| self.survivors[index].tests);
        better.truncate(count);
        better
    }

    fn child(&self, stream: &mut Stream) -> Vec<f32> {
        let Nsga2Settings { clamp, crossover_index, mutation_index, .. } = self.settings;
        let mut draw = || random::below(stream, self.survivors.len());
        // Each parent wins a tournament of two.
        let [own, other] = [(); 2].map(|()| &self.survivors[draw().min(draw())].weights);
        let root = |value: f64, index: f64| libm::pow(value, 1.0 / (index + 1.0));
        let weight = |(&own, &other): (&f32, &f32)| {
            let (mut weight, other) = (f64::from(own), f64::from(other));
            if random::unit(stream) < 0.5 {
                let draw = random::unit(stream);
                let spread = if draw < 0.5 { 2.0 * draw } else { 0.5 / (1.0 - draw) };
                let offset = root(spread, crossover_index) * (weight - other) / 2.0;
                weight = weight.midpoint(other) + offset.copysign(symmetric_unit(stream));
            }
            if random::below(stream, self.genome.len()) == 0 {
                let draw = symmetric_unit(stream);
                weight += 2.0 * clamp * (1.0 - root(draw.abs(), mutation_index)).copysign(draw);
            }
            weight.clamp(-clamp, clamp) as f32
        };
        own.iter().zip(other).map(weight).collect()
    }
}

/// Whether `a` is as good as `b` in every objective, and better in one.
pub(crate) fn dominates(a: &[f64], b: &[f64]) -> bool {
    a != b && a.iter().zip(b).all(|(a, b)| a >= b)
}

/// The best so many, front after front, and the least crowded first within each.
fn select(mut pool: Vec<Member>, count: usize) -> Vec<Member> {
    let beats = |a: &Member, b: &Member| usize::from(dominates(&a.objectives, &b.objectives));
    let mut beaten: Vec<usize> =
        pool.iter().map(|own| pool.iter().map(|other| beats(other, own)).sum()).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count && !pool.is_empty() {
        let (front, rest): (Vec<_>, Vec<_>) =
            pool.into_iter().zip(beaten).partition(|it| it.1 == 0);
        let front: Vec<Member> = front.into_iter().map(|(member, _)| member).collect();
        let freed = |(own, times): (Member, usize)| {
            let gone: usize = front.iter().map(|other| beats(other, &own)).sum();
            (own, times - gone)
        };
        (pool, beaten) = rest.into_iter().map(freed).unzip();
        chosen.extend(ranking(&room(&front)).into_iter().map(|index| front[index].clone()));
    }
    chosen.truncate(count);
    chosen
}

/// Each member's crowding distance: how far apart its neighbours on the front are.
fn room(front: &[Member]) -> Vec<f64> {
    let mut room = vec![0.0; front.len()];
    for axis in 0..front[0].objectives.len() {
        let values: Vec<f64> = front.iter().map(|member| member.objectives[axis]).collect();
        let order = ranking(&values);
        let (highest, lowest) = (order[0], order[order.len() - 1]);
        let span = (values[highest] - values[lowest]).max(f64::MIN_POSITIVE);
        for three in order.windows(3) {
            room[three[1]] += (values[three[0]] - values[three[2]]) / span;
        }
        (room[highest], room[lowest]) = (f64::INFINITY, f64::INFINITY);
    }
    room
}

impl Evolver for Nsga2 {
    fn ask(&mut self, seed: u64) -> Generation {
        let stream = &mut random::stream(seed);
        if self.survivors.is_empty() {
            let mut weight = || (self.settings.clamp * symmetric_unit(stream)) as f32;
            let draws = iter::repeat_with(|| (0..self.genome.len()).map(|_| weight()).collect());
            let founders = self.genome.start().into_iter().chain(draws);
            return Generation::new(founders.take(self.population).collect());
        }
        let again = self.doubtful().into_iter().map(|index| self.survivors[index].weights.clone());
        Generation::new(
            again.chain(iter::repeat_with(|| self.child(stream))).take(self.population).collect(),
        )
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        check_generation(&members.weights, &fitness.values, (self.population, self.genome.len()))?;
        let mut tested = members.weights.iter().zip(&fitness.objectives);
        for (index, (_, objectives)) in self.doubtful().into_iter().zip(&mut tested) {
            let member = &mut self.survivors[index];
            member.tests += 1;
            for (mean, value) in member.objectives.iter_mut().zip(objectives) {
                *mean += (value - *mean) / member.tests as f64;
            }
        }
        let mut pool = std::mem::take(&mut self.survivors);
        pool.extend(tested.map(|(weights, objectives)| Member {
            weights: weights.clone(),
            objectives: objectives.clone(),
            tests: 1,
        }));
        self.survivors = select(pool, self.population);
        Ok(Progress::default())
    }

    /// The best in the first objective, of those that have been tested again if any have.
    fn mean(&self) -> Option<Vec<f32>> {
        let rank = |member: &Member| (member.tests > 1, member.objectives[0]);
        let best = self.survivors.iter().reduce(|a, b| if rank(b) > rank(a) { b } else { a });
        best.map(|member| member.weights.clone())
    }

    fn archive(&self) -> Vec<Elite> {
        let elite = |it: &Member| Elite { weights: it.weights.clone(), ..Elite::default() };
        self.survivors.iter().map(elite).collect()
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.survivors)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.survivors = codec::decode(state)?;
        ensure_state_fits(self.survivors.iter().all(|it| it.weights.len() == self.genome.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evolve::tests::genome;

    /// Zitzler, Deb and Thiele's first or third problem, of which both values are minimised.
    fn zdt(weights: &[f32], has_gaps: bool) -> [f64; 2] {
        let x: Vec<f64> = weights.iter().map(|&it| f64::from(it).midpoint(1.0)).collect();
        let g = 1.0 + 9.0 * x[1..].iter().sum::<f64>() / 29.0;
        let wave = f64::from(has_gaps) * x[0] / g * libm::sin(10.0 * std::f64::consts::PI * x[0]);
        [x[0], g * (1.0 - (x[0] / g).sqrt() - wave)]
    }

    /// The area that the points dominate, up to (1.1, 1.1).
    fn hypervolume(mut points: Vec<[f64; 2]>) -> f64 {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let add = |(area, top): (f64, f64), [x, y]: [f64; 2]| {
            (area + (1.1 - x) * (top - y).max(0.0), top.min(y))
        };
        points.into_iter().fold((0.0, 1.1), add).0
    }

    /// Those of pymoo 0.6.2 are medians over five seeds too, with 100 members and 200 generations.
    #[test]
    fn the_hypervolume_is_within_two_percent_of_pymoos() {
        for (has_gaps, pymoo) in [(false, 0.8680), (true, 1.3261)] {
            let run = |seed: u64| {
                let settings = Nsga2Settings { retest_share: 0.0, ..Default::default() };
                let mut search = settings.build(100, &genome(&[30]));
                for generation in 0..200 {
                    let members = search.ask(1000 * seed + generation);
                    let gains = |it: &Vec<f32>| zdt(it, has_gaps).map(|cost| -cost).to_vec();
                    let objectives = members.weights.iter().map(gains).collect();
                    let fitness =
                        Fitness { values: vec![0.0; 100], objectives, ..Default::default() };
                    search.tell(&members, &fitness).unwrap();
                }
                hypervolume(search.archive().iter().map(|it| zdt(&it.weights, has_gaps)).collect())
            };
            let (median, _) = crate::measure::stats::median((0..5).map(run).collect());
            assert!((median / pymoo - 1.0).abs() < 0.02, "{median} against {pymoo}");
        }
    }
}
