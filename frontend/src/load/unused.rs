//! Files that nothing names.

use super::loader::Loader;
use super::report::MOST_SEARCHES;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{nearest, quoted};
use crate::source::pack::Registry;

impl Loader<'_> {
    /// Warns of each function and noise whose id is in none of the files. Any string counts, since surface
    /// rules and the nodes of mods name them too.
    pub fn warn_of_unused_files(&mut self) {
        let packs = self.packs;
        let Some(mentions) = self.mentions.take() else { return };
        // Without settings, the functions are a library for some other pack.
        let has_settings = !packs.ids(Registry::NoiseSettings).is_empty();
        let registries =
            [Registry::Noise].into_iter().chain(has_settings.then_some(Registry::DensityFunction));
        for registry in registries {
            let ids = packs.ids(registry);
            let mut searches = 0..MOST_SEARCHES;
            for id in ids.iter().filter(|id| !mentions.contains(*id)) {
                // The game's code names some of its own files.
                if packs.may_be_vanilla(registry, id) {
                    continue;
                }
                let Some(Ok(file)) = packs.read(registry, id) else { continue };
                let theirs =
                    ids.iter().filter(|other| packs.may_be_vanilla(registry, other)).map(String::as_str);
                let help = match searches.next().and_then(|_| nearest(id, theirs)) {
                    Some(likely) => format!("to replace the game's {}, give it that name", quoted(likely)),
                    None => "refer to it by that id, or delete the file".to_owned(),
                };
                let warning = Diagnostic::warning("unused-file", format!("nothing refers to {}", quoted(id)));
                self.report.add(warning.in_file(Some(&file.pack), file.path).with_help(help));
            }
        }
    }
}
