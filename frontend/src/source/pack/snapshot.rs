//! A copy of a stack that can be opened where its files are not.

use std::collections::BTreeMap;

use super::Packs;

impl Packs {
    /// Each pack's name, and by their paths the files of it that are in force, with overlays and filters applied.
    ///
    /// A file that cannot be read holds the reason instead. That is no JSON, so as here it stops only the loads that
    /// reach it.
    pub fn snapshot(&self) -> Vec<(String, BTreeMap<String, Vec<u8>>)> {
        let mut packs: Vec<_> =
            self.packs.iter().map(|pack| (pack.name().to_owned(), BTreeMap::new())).collect();
        for ((registry, id), holders) in &self.files {
            for holder in holders {
                let read = self.read_from(holder, *registry, id);
                let bytes =
                    read.map_or_else(|error| format!("<{}>", error.message).into(), |file| file.bytes);
                packs[holder.pack].1.insert(registry.path(id), bytes);
            }
        }
        packs
    }
}
