//! The files of biomes.

use rustc_hash::FxHashSet;

use crate::biome::Biome;
use crate::diagnostic::wording::quoted;
use crate::load::demands;
use crate::load::fields::ANY_NUMBER;
use crate::load::loader::Loader;
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id};
use crate::version::GameVersion;

const MODIFIERS: [(&str, bool); 2] = [("none", false), ("frozen", true)];

impl Loader<'_> {
    /// Reads every biome and parameter list of the packs, for their errors.
    pub(crate) fn check_biomes(&mut self) {
        let ids = self.packs.ids(Registry::Biome);
        let files: Vec<_> = ids.iter().filter_map(|id| Some(self.biome_file(id, None)?.file)).collect();
        let features = self.packs.placed_features();
        let has_the_games = self.packs.has_the_games_features();
        for file in &files {
            self.check_demands(file.value(), demands::BIOME);
            self.check_features(file.value(), &features, has_the_games);
        }
        self.check_carvers(&files);
        if self.report.game >= GameVersion::V1_19_4 {
            for id in self.packs.ids(Registry::ParameterList) {
                self.parameter_list_file(&id, None);
            }
        }
    }

    /// Warns of the first feature of `biome` that is not among the packs' `features`. One in `minecraft` counts only if
    /// the packs have the game's own.
    fn check_features(&mut self, biome: Value<'_>, features: &FxHashSet<String>, has_the_games: bool) {
        let is_absent = |id: &str| !features.contains(id) && (has_the_games || !id.starts_with("minecraft:"));
        let steps = biome.get("features").into_iter().flat_map(Value::items);
        let mut named = steps.flat_map(Value::items).filter_map(|item| Some((item, full_id(item.as_str()?))));
        if let Some((item, id)) = named.find(|(_, id)| is_absent(id)) {
            let help = "add it under `worldgen/placed_feature`, or pass the pack or the mod that has it";
            self.report.refused(item, &format!("no pack has the placed feature {}", quoted(&id)), help);
        }
    }

    pub(super) fn biome_file(&mut self, id: &str, named_at: Option<Value<'_>>) -> Option<Biome> {
        let file = self.open(Registry::Biome, id, named_at)?;
        let object = self.report.object(file.root())?;
        let temperature = self.report.single_at(object, "temperature", ANY_NUMBER);
        let frozen = match self.report.optional(object, "temperature_modifier") {
            Some(modifier) => self.report.word(modifier, &MODIFIERS)?,
            None => false,
        };
        Some(Biome { id: id.to_owned(), temperature: temperature?, frozen, file: object.place() })
    }
}
