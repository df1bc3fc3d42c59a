//! `pack.mcmeta`.

use super::Porter;
use super::json::Id;

/// The fields that give a pack's formats, in any version.
const FORMAT_KEYS: [&str; 4] = ["pack_format", "supported_formats", "min_format", "max_format"];
/// Folders that have moved, as a filter's pattern may name them.
const MOVED: [(&str, &str); 2] = [("configured_carver", "carver"), ("tags/blocks", "tags/block")];

impl Porter<'_> {
    pub(super) fn mcmeta(&mut self, root: Id) {
        let written = self.json.get(root, "pack").filter(|&pack| self.json.is_object(pack));
        let pack = written.unwrap_or_else(|| self.json.object());
        self.json.set(root, "pack", pack);
        let description = self.json.string(&self.names.namespace);
        self.json.add_before(pack, FORMAT_KEYS[0], "description", description);

        // The new range stands where the first of the old fields did.
        let mut keys = self.json.members(pack).into_iter().map(|(key, _)| key);
        let first = keys.find(|key| FORMAT_KEYS.contains(&key.as_str())).unwrap_or_default();
        for key in FORMAT_KEYS.into_iter().filter(|&key| key != first) {
            self.json.take(pack, key);
        }
        let format = self.json.number(self.new.game().major);
        let range = self.json.template(r#"{"min_format": "$0", "max_format": "$0"}"#, &[format]);
        self.json.splice(pack, if first.is_empty() { FORMAT_KEYS[0] } else { &first }, range);

        for (key, _) in self.json.members(root) {
            // Those in force have been merged in, and the rest are left out.
            if key == "overlays" || key.ends_with(":overlays") {
                self.json.take(root, &key);
            }
        }
        if let Some(features) = self.json.get(root, "features") {
            let help = "remove those that are no longer experiments, or the game refuses the pack";
            self.note_at(
                features,
                "feature-flags",
                "the port cannot tell which of these flags 26.3 has",
                help,
            );
        }
        self.filter(root);
    }

    fn filter(&mut self, root: Id) -> Option<()> {
        let patterns = self.json.get(self.json.get(root, "filter")?, "block")?;
        for pattern in self.json.items(patterns) {
            let Some(path) = self.json.get(pattern, "path") else { continue };
            let Some(text) = self.json.as_str(path) else { continue };
            let moved = MOVED.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
            self.json.overwrite_text(path, moved);
        }
        Some(())
    }
}
