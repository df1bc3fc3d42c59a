//! The `ore_vein` rules of 26.3.

use rustc_hash::FxHashSet;

use super::rules::VEIN_SIZE;
use crate::density::graph::{Node, NodeId};
use crate::limits::LimitExceeded;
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
        for root in [density, richness, filler_gap] {
            self.count_again(root?, rule)?;
        }
        Some(Vein {
            blocks: VeinBlocks { ore: ore?, raw: raw?, raw_chance: raw_chance?, filler: filler? },
            density: density?,
            richness: richness?,
            filler_gap: filler_gap?,
            barren: self.barren_without(density?),
        })
    }

    /// Counts what `root` reads against the limit on nodes once more, because each vein is compiled by itself.
    fn count_again(&mut self, root: NodeId, rule: Value<'_>) -> Option<()> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut work = vec![root];
        while let Some(node) = work.pop() {
            let children = self.graph.children(node);
            let points = match self.graph.nodes()[node] {
                Node::Spline { spline, .. } => self.graph.nested_splines(spline).len(),
                _ => 0,
            };
            self.grow(children.len() + points, rule)?;
            work.extend(children.into_iter().filter(|&child| seen.insert(child)));
        }
        Some(())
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
            let most = self.packs.limits().rule_size;
            if veins.len() as u64 * VEIN_SIZE > most {
                let limit = LimitExceeded::new("rule_size", most, format!("the rule at {place}"));
                return self.report.fail(rule.locate(limit.into()));
            }
        }
        veins.into_iter().collect()
    }
}
