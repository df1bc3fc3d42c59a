//! Files with which mods change terrain. The plain game ignores them, and so does Orogen, but not in silence.

use super::container::Container;
use super::tree::{Kind, join};
use crate::diagnostic::Diagnostic;

/// The folders under `data/<namespace>` that mods read changes to world generation from, each with its mod.
const MODIFIER_FOLDERS: [(&str, &str); 12] = [
    ("lithostitched", "Lithostitched"),
    ("biolith", "Biolith"),
    ("blueprint/modded_biome_slices", "Blueprint"),
    ("blueprint/modifiers/chunk_generator", "Blueprint"),
    ("modded_biome_slices", "Blueprint"),
    ("modifiers/chunk_generator", "Blueprint"),
    ("forge/biome_modifier", "Forge"),
    ("neoforge/biome_modifier", "NeoForge"),
    ("biome_modifiers", "Biome Modifier"),
    ("dimension_modifiers", "Biome Modifier"),
    ("noise_generator_modifiers", "Biome Modifier"),
    ("wover/worldgen", "WorldWeaver"),
];

/// A modifier with one of these in its `type` changes only what the game adds after the terrain, or nothing.
const HARMLESS_WORDS: [&str; 8] =
    ["feature", "structure", "spawn", "pool", "processor", "effect", "no_op", "none"];

/// As for ids: one name in an archive can imply thousands of folders.
const DEEPEST: usize = 32;

/// A warning for each mod that would change terrain by files in `namespace_folder`.
pub(super) fn modifier_warnings(
    container: &Container,
    namespace_folder: &str,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = Vec::new();
    for (folder, name) in MODIFIER_FOLDERS {
        if let Some(path) = first_modifier(container, join(namespace_folder, folder))? {
            let message = format!("the mod {name} changes terrain by this file, which Orogen does not apply");
            let help = "the terrain is that of the game without the mod; write the change into the pack's own \
                        files to see it";
            warnings.push(container.warning("not-applied", &path, message).with_help(help));
        }
    }
    Ok(warnings)
}

/// The path of a file under `top` that may change terrain.
fn first_modifier(container: &Container, top: String) -> Result<Option<String>, Diagnostic> {
    let mut folders = vec![top];
    while let Some(folder) = folders.pop() {
        for (name, kind) in container.list(&folder)? {
            let path = join(&folder, &name);
            match kind {
                Kind::Folder if path.split('/').count() <= DEEPEST => folders.push(path),
                Kind::File if name.ends_with(".json") && !is_harmless(container, &path) => {
                    return Ok(Some(path));
                }
                _ => {}
            }
        }
    }
    Ok(None)
}

fn is_harmless(container: &Container, path: &str) -> bool {
    let Ok(file) = container.json(path) else { return false };
    let kind = file.root().get("type").and_then(|kind| kind.as_str()).unwrap_or_default();
    let name = kind.split_once(':').map_or(kind, |(_, name)| name);
    HARMLESS_WORDS.iter().any(|word| name.contains(word))
}
