//! Finding the pack in a download: at the root, in a sub-folder, or in a zip inside the zip.

use super::container::Container;
use super::layer::Layer;
use super::meta::{MCMETA, VERSION_JSON, listed_overlays};
use super::reports::Reports;
use super::tree::{Kind, join};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::listed;

/// How many folders deep a pack is looked for.
const DEPTH: usize = 5;

/// Moves `container` to where its pack is.
pub(super) fn locate(
    mut container: Container,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Container, Diagnostic> {
    warnings.extend(container.odd_names());
    warnings.extend(container.refused_entry());
    if !container.has_file(MCMETA) && !container.is_in_memory() && !has_terrain(&container, "")? {
        container.reports = Reports::find(&container)?;
    }
    if container.reports.is_some() || descend(&mut container, warnings)? || container.is_in_memory() {
        return Ok(container);
    }
    let names = container.list("")?;
    let is_archive = |name: &str| [".zip", ".jar"].iter().any(|end| name.to_lowercase().ends_with(end));
    let archives = names.iter().filter(|(name, kind)| *kind == Kind::File && is_archive(name));
    let archives: Vec<&str> = archives.map(|(name, _)| name.as_str()).collect();
    if let [only] = archives[..]
        && container.is_archive()
    {
        let mut inner = container.nested(only)?;
        inner.name = container.name_of(only);
        let message = "the pack is in an archive inside the archive, where the game would not see it";
        warnings.push(container.warning("nested-pack", only, message));
        if descend(&mut inner, warnings)? {
            return Ok(inner);
        }
    }
    let help = if !archives.is_empty() {
        format!("it holds {}; give the archive itself", listed(&archives, "and"))
    } else if container.name.trim_end_matches(['/', '\\']).ends_with("data") {
        "give the folder that holds `data`".to_owned()
    } else {
        "give a data pack's folder or zip, or the game's client or server jar".to_owned()
    };
    let message =
        format!("`{}` is not a pack: it has neither `{MCMETA}` nor a `data` folder", container.name);
    Err(Diagnostic::error("not-a-pack", message).with_help(help))
}

/// Moves to the one sub-folder with terrain in it if the root has none, and says whether there is a pack.
fn descend(container: &mut Container, warnings: &mut Vec<Diagnostic>) -> Result<bool, Diagnostic> {
    let is_pack = is_pack(container, "")?;
    let is_game = container.has_file(VERSION_JSON) && !container.has_file(MCMETA);
    if is_pack && (is_game || has_terrain(container, "")?) {
        return Ok(true);
    }
    let mut found = search(container)?;
    let mut with_terrain = Vec::new();
    for folder in &found {
        if has_terrain(container, folder)? {
            with_terrain.push(folder.clone());
        }
    }
    if is_pack || !with_terrain.is_empty() {
        found = with_terrain;
    }
    match &found[..] {
        [] => Ok(is_pack),
        [folder] => {
            let (message, help) = match container.is_mod() {
                true => (
                    format!(
                        "the pack is in the folder `{folder}` of a mod, whose code decides whether it is used"
                    ),
                    format!("to read it without this warning, pass `--pack {}`", container.name_of(folder)),
                ),
                false => (
                    format!("the pack is in the folder `{folder}`, where the game would not see it"),
                    format!("for the game, `{MCMETA}` and `data` must be at the top"),
                ),
            };
            let top_file = join(folder, MCMETA);
            let place = if container.has_file(&top_file) { &top_file } else { folder };
            warnings.push(container.warning("nested-pack", place, message).with_help(help));
            container.enter(folder);
            Ok(true)
        }
        [first, ..] => {
            let message = format!("`{}` holds several packs: {}", container.name, listed(&found, "and"));
            let help = format!("give one of them, as in `--pack {}`", container.name_of(first));
            Err(Diagnostic::error("several-packs", message).with_help(help))
        }
    }
}

fn is_pack(container: &Container, folder: &str) -> Result<bool, Diagnostic> {
    Ok(container.has_file(&join(folder, MCMETA))
        || container.list(&join(folder, "data"))?.iter().any(|&(_, kind)| kind == Kind::Folder))
}

/// Whether the pack in `folder` has a file that Orogen reads, in its base or in an overlay.
fn has_terrain(container: &Container, folder: &str) -> Result<bool, Diagnostic> {
    if Layer::has_files(container, folder)? {
        return Ok(true);
    }
    if container.has_file(&join(folder, MCMETA)) {
        for overlay in sub_folders(container, folder)? {
            if Layer::has_files(container, &overlay)? && !container.has_file(&join(&overlay, MCMETA)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The packs in sub-folders. Nothing inside one of them counts as another.
fn search(container: &Container) -> Result<Vec<String>, Diagnostic> {
    let mut found = Vec::new();
    let mut level = sub_folders(container, "")?;
    // A listed overlay may hold a `pack.mcmeta`, which means nothing.
    if let Ok(mcmeta) = container.json(MCMETA) {
        let overlays = listed_overlays(mcmeta.root());
        level.retain(|folder| !overlays.contains(folder.as_str()));
    }
    for _ in 0..DEPTH {
        for folder in std::mem::take(&mut level) {
            match is_pack(container, &folder) {
                Ok(true) => found.push(folder),
                Ok(false) => level.extend(sub_folders(container, &folder)?),
                Err(error) if error.limit.is_some() => return Err(error),
                // A folder that may not be read is not the one that the user means.
                Err(_) => {}
            }
        }
    }
    Ok(found)
}

/// The folders in `folder` that could be packs or overlays.
pub(super) fn sub_folders(container: &Container, folder: &str) -> Result<Vec<String>, Diagnostic> {
    let is_other = |name: &str| name.starts_with('.') || matches!(name, "data" | "assets" | "__MACOSX");
    let names = container.list(folder)?.into_iter();
    let folders = names.filter(|(name, kind)| *kind == Kind::Folder && !is_other(name));
    Ok(folders.map(|(name, _)| join(folder, &name)).collect())
}
