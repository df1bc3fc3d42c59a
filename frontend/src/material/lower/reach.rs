//! Where each rule can answer, as far as the dimension's biomes tell.

use cranelift_entity::SecondaryMap;

use crate::material::{BiomeSet, Rule, RuleId, Rules, Test};

/// A larger set of biomes is in nearly every chunk, so it is not worth building.
const MOST_BIOMES: usize = 256;

/// The blocks that a rule answers for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Reach {
    /// None.
    Nowhere,
    /// None outside these biomes.
    Within(BiomeSet),
    /// Nothing is known.
    #[default]
    Anywhere,
    /// All, so no later rule of a sequence is ever asked.
    Everywhere,
}

impl Reach {
    /// The reach of one rule and then another.
    fn then(&self, next: &Self) -> Self {
        match (self, next) {
            (Self::Everywhere, _) | (_, Self::Everywhere) => Self::Everywhere,
            (Self::Nowhere, only) | (only, Self::Nowhere) => only.clone(),
            (Self::Within(a), Self::Within(b)) if a.members().len() + b.members().len() <= MOST_BIOMES => {
                Self::Within(a.members().iter().chain(b.members()).copied().collect())
            }
            _ => Self::Anywhere,
        }
    }
}

/// What a test for `biomes` gives at every block of a dimension with `biome_count` biomes, if that never varies.
pub(super) fn biome_outcome(biomes: &BiomeSet, biome_count: usize) -> Option<bool> {
    match biomes.members().len() {
        0 => Some(false),
        count => (count == biome_count).then_some(true),
    }
}

pub(super) fn reaches(rules: &Rules, biome_count: usize) -> SecondaryMap<RuleId, Reach> {
    let mut reaches = SecondaryMap::<RuleId, Reach>::new();
    for (id, rule) in &rules.rules {
        reaches[id] = match &rule.meaning {
            Rule::Block(_) | Rule::Bands(_) => Reach::Everywhere,
            Rule::Vein(_) => Reach::Anywhere,
            Rule::Sequence(rules) => {
                rules.iter().fold(Reach::Nowhere, |reach, &rule| reach.then(&reaches[rule]))
            }
            Rule::Condition(condition, then) => {
                let inner = &reaches[*then];
                match &rules.tests[condition.test].meaning {
                    _ if *inner == Reach::Nowhere => Reach::Nowhere,
                    Test::Biome(biomes) => match biome_outcome(biomes, biome_count) {
                        Some(outcome) if outcome == condition.is_inverted => Reach::Nowhere,
                        Some(_) => inner.clone(),
                        None if condition.is_inverted => in_places(inner),
                        None => Reach::Within(biomes.clone()),
                    },
                    _ => in_places(inner),
                }
            }
        };
    }
    reaches
}

/// The reach of a rule under a condition of which nothing is known.
fn in_places(inner: &Reach) -> Reach {
    if *inner == Reach::Everywhere { Reach::Anywhere } else { inner.clone() }
}

/// How many of the first `rules` keep within a set of biomes between them, and that reach.
pub(super) fn gated_run(reaches: &SecondaryMap<RuleId, Reach>, rules: &[RuleId]) -> (usize, Reach) {
    let mut reach = Reach::Nowhere;
    for (count, &rule) in rules.iter().enumerate() {
        match reach.then(&reaches[rule]) {
            wider @ Reach::Within(_) => reach = wider,
            _ => return (count, reach),
        }
    }
    (rules.len(), reach)
}
