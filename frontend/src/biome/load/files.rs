//! The files of biomes.

use crate::biome::Biome;
use crate::load::fields::ANY_NUMBER;
use crate::load::loader::Loader;
use crate::source::json::Value;
use crate::source::pack::Registry;
use crate::version::GameVersion;

const MODIFIERS: [(&str, bool); 2] = [("none", false), ("frozen", true)];

impl Loader<'_> {
    /// Reads every biome and parameter list of the packs, for their errors.
    pub(crate) fn check_biomes(&mut self) {
        let ids = self.packs.ids(Registry::Biome);
        let files: Vec<_> = ids.iter().filter_map(|id| Some(self.biome_file(id, None)?.file)).collect();
        self.check_carvers(&files);
        if self.report.game >= GameVersion::V1_19_4 {
            for id in self.packs.ids(Registry::ParameterList) {
                self.parameter_list_file(&id, None);
            }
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
