//! The ore veins among the material rules of 26.3.

use rustc_hash::FxHashSet;

use super::loader::Loader;
use crate::settings::OreVein;
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id};

impl Loader<'_> {
    /// The `ore_vein` rules that `rule` applies unconditionally, in order.
    pub fn ore_veins(&mut self, rule: Value<'_>) -> Vec<OreVein> {
        let mut veins = Vec::new();
        // A rule that comes round again can place nothing new.
        let mut seen = FxHashSet::default();
        let mut work = vec![(rule.place(), true)];
        while let Some((place, is_unconditional)) = work.pop() {
            let rule = place.value();
            if rule.as_str().is_some() {
                let id = self.report.id(rule).filter(|id| seen.insert((id.clone(), is_unconditional)));
                // Rules under a condition are not applied, so their files are not read.
                let file = id
                    .filter(|_| is_unconditional)
                    .and_then(|id| self.open(Registry::MaterialRule, &id, Some(rule)));
                work.extend(file.map(|file| (file.root().place(), true)));
                continue;
            }
            let name = self.report.object(rule).and_then(|rule| self.report.field(rule, "type"));
            match name.and_then(|name| self.report.string(name)).map(full_id).as_deref() {
                Some("minecraft:sequence") => {
                    let list = self.report.field(rule, "sequence").and_then(|list| self.report.list(list));
                    work.extend(list.iter().flatten().rev().map(|rule| (rule.place(), is_unconditional)));
                }
                Some("minecraft:condition") => {
                    work.extend(rule.get("then_run").map(|rule| (rule.place(), false)))
                }
                Some("minecraft:ore_vein") if is_unconditional => veins.extend(self.ore_vein(rule)),
                Some("minecraft:ore_vein") => {
                    let warning = rule
                        .warning("conditional-vein", "Orogen places no ore vein that is under a `condition`");
                    self.report.add(warning.with_help("limit the vein by its `density` instead"));
                }
                _ => {}
            }
        }
        veins
    }

    fn ore_vein(&mut self, rule: Value<'_>) -> Option<OreVein> {
        let [ore, raw, filler] =
            ["ore_block", "raw_ore_block", "filler_block"].map(|key| self.report.block_at(rule, key));
        let raw_ore_chance = self.report.single_at(rule, "raw_ore_chance", 0.0..=1.0);
        let [density, richness, filler_gap] = ["density", "richness", "filler_gap"]
            .map(|key| self.report.field(rule, key).and_then(|value| self.function(value)));
        Some(OreVein {
            ore_block: ore?,
            raw_ore_block: raw?,
            filler_block: filler?,
            raw_ore_chance: raw_ore_chance?,
            density: density?,
            richness: richness?,
            filler_gap: filler_gap?,
        })
    }
}
