//! The `ore_vein` rules of 26.3.

use rustc_hash::FxHashSet;

use crate::load::loader::Loader;
use crate::material::Vein;
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id};
use crate::terrain::VeinBlocks;

impl Loader<'_> {
    /// Reads the fields of an `ore_vein` rule.
    pub(super) fn vein(&mut self, rule: Value<'_>) -> Option<Vein> {
        let [ore, raw, filler] =
            ["ore_block", "raw_ore_block", "filler_block"].map(|key| self.block_id_at(rule, key));
        let raw_chance = self.report.single_at(rule, "raw_ore_chance", 0.0..=1.0);
        let [density, richness, filler_gap] = ["density", "richness", "filler_gap"]
            .map(|key| self.report.field(rule, key).and_then(|value| self.function(value)));
        Some(Vein {
            blocks: VeinBlocks { ore: ore?, raw: raw?, raw_chance: raw_chance?, filler: filler? },
            density: density?,
            richness: richness?,
            filler_gap: filler_gap?,
            barren: self.barren_without(density?),
        })
    }

    /// The veins that `rule` holds under no condition, in order, which the noise step places on request.
    ///
    /// This reads nothing else of the rule, so that a mistake there or a mod's type never stops that step.
    pub(crate) fn unconditional_veins(&mut self, rule: Value<'_>) -> Option<Vec<Vein>> {
        let mut veins = Vec::new();
        // A file that comes round again can place nothing new.
        let mut seen = FxHashSet::default();
        let mut work = vec![rule.place()];
        while let Some(place) = work.pop() {
            let rule = place.value();
            if rule.as_str().is_some() {
                let id = self.report.id(rule)?;
                if seen.insert(id.clone()) {
                    work.extend(
                        self.open(Registry::MaterialRule, &id, Some(rule)).map(|file| file.root().place()),
                    );
                }
                continue;
            }
            match rule.get("type").and_then(Value::as_str).map(full_id).as_deref() {
                Some("minecraft:sequence") => {
                    let items: Vec<_> = rule.get("sequence").into_iter().flat_map(Value::items).collect();
                    work.extend(items.iter().rev().map(|item| item.place()));
                }
                Some("minecraft:ore_vein") => veins.push(self.vein(rule)),
                _ => {}
            }
        }
        veins.into_iter().collect()
    }
}
