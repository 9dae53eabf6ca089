//! From what a player measures to what its scorer is given.

use super::{Inputs, strategy::Strategy};
use crate::{
    features::{Feature, FeatureFormula, Layout, Place, SITES, SiteInput},
    game::Rules,
    scorer::{DenseInput, Feed},
};

impl Strategy {
    pub(super) fn read_formulas(&self) -> Vec<FeatureFormula> {
        let read = |text: &String| FeatureFormula::read(text).expect("the settings were checked");
        self.formulas.iter().map(read).collect()
    }

    pub(crate) fn layout(&self, rules: &Rules) -> Layout {
        Layout::new(&self.features, self.architecture(rules).shared.0.map(|kind| kind.sites), rules)
    }

    pub(crate) fn feed(&self, rules: &Rules) -> Feed {
        let (mut feed, mut places) = (Feed::default(), self.layout(rules).places);
        places.sort_by_key(|place| place.values.start);
        for Place { feature, inputs, values } in places {
            if feature.is_table() {
                feed.slots += values.len();
                continue;
            }
            let divisor = f32::from(feature.denominator(rules.width)) * self.scale(feature);
            let offset = self.offset(feature, rules);
            feed.whole += if feature.is_formula() { 0 } else { inputs.len() };
            feed.dense.extend(inputs.map(|input| DenseInput { place: input + 1, divisor, offset }));
        }
        for (kind, sharing) in self.architecture(rules).shared.0.iter().enumerate() {
            let inputs = SITES[kind].1.iter().map(|&SiteInput { centre, size, .. }| (centre, size));
            let input = |(place, (centre, size))| DenseInput {
                place,
                divisor: size,
                offset: centre / size,
            };
            let site = (1..).zip(inputs.chain([(0.0, 1.0)])).map(input);
            feed.sites[kind] = (sharing.sites, site.collect());
        }
        feed
    }

    /// What a feature's values are divided by on their way to the scorer.
    pub(crate) fn scale(&self, feature: Feature) -> f32 {
        if self.inputs == Inputs::Raw { 1.0 } else { feature.typical_size().into() }
    }

    /// What is then taken off them.
    pub(crate) fn offset(&self, feature: Feature, rules: &Rules) -> f32 {
        let centre = if self.inputs == Inputs::Centred { feature.centre(rules) } else { 0 };
        centre as f32 / self.scale(feature)
    }

    pub(crate) fn input_names(&self, rules: &Rules) -> Vec<String> {
        let mut names: Vec<_> =
            self.features.iter().flat_map(|feature| feature.input_names(rules)).collect();
        for ((kind, inputs), sharing) in SITES.into_iter().zip(self.architecture(rules).shared.0) {
            for site in 0..sharing.sites {
                let inputs = inputs.iter().map(|input| input.name).chain(["counts"]);
                names.extend(inputs.map(|input| format!("{kind}[{site}].{input}")));
            }
        }
        names
    }

    /// "column unit 1" and so on.
    pub(crate) fn shared_unit_names(&self, rules: &Rules) -> Vec<String> {
        let units = self.architecture(rules).shared.units().into_iter();
        units.map(|unit| format!("{} unit {}", SITES[unit.kind].0, unit.index + 1)).collect()
    }
}

#[cfg(test)]
mod tests;
