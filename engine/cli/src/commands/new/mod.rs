//! `orogen new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::output;

/// What stands for the namespace in [`FILES`].
const PLACEHOLDER: &str = "NAME";

/// The namespace of a pack whose folder's name gives none.
const FALLBACK_NAMESPACE: &str = "my";

/// The path and the text of each file.
const FILES: [(&str, &str); 10] = [
    ("pack.mcmeta", include_str!("template/pack.mcmeta")),
    ("data/NAME/dimension/world.json", include_str!("template/dimension.json")),
    ("data/NAME/dimension_type/world.json", include_str!("template/dimension_type.json")),
    ("data/NAME/worldgen/biome/land.json", include_str!("template/biome.json")),
    ("data/NAME/worldgen/density_function/density.json", include_str!("template/density.json")),
    ("data/NAME/worldgen/density_function/height.json", include_str!("template/height.json")),
    ("data/NAME/worldgen/density_function/y.json", include_str!("template/y.json")),
    ("data/NAME/worldgen/material_rule/surface.json", include_str!("template/surface.json")),
    ("data/NAME/worldgen/noise/hills.json", include_str!("template/hills.json")),
    ("data/NAME/worldgen/noise_settings/world.json", include_str!("template/noise_settings.json")),
];

/// Start a pack for Minecraft 26.3, with a dimension of its own
///
/// The dimension is NAMESPACE:world, and has hills and lakes. Each file has a note on what it does. The pack needs none
/// of the game's files, so Orogen can show it without the game's jar.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen new canyons
  orogen new my-pack --namespace moon")]
pub struct Args {
    /// The pack's folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What the pack's ids start with [default: the folder's name, in the letters that an id may have]
    #[arg(long, value_name = "NAME", value_parser = parse_namespace)]
    namespace: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = &args.folder;
    let namespace = args.namespace.clone().unwrap_or_else(|| namespace_of(folder));
    let cannot = || format!("cannot start a pack in {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot)?;
    // A new repository or a file manager leaves hidden files in a folder that is otherwise empty.
    let mut names = fs::read_dir(folder).with_context(cannot)?.flatten().map(|entry| entry.file_name());
    ensure!(names.all(|name| name.as_encoded_bytes().starts_with(b".")), "{}: it is not empty", cannot());

    for (path, text) in FILES {
        let path = folder.join(path.replace(PLACEHOLDER, &namespace));
        create(&path, &text.replace(PLACEHOLDER, &namespace))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let height = folder.join(format!("data/{namespace}/worldgen/density_function/height.json"));
    output::note(format_args!(
        "wrote a pack with the dimension {namespace}:world; its shape is in {}",
        height.display()
    ));
    output::print(format_args!("orogen view --pack {} --dimension {namespace}:world", shell_word(folder)))
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}

fn is_id_letter(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-' | '.')
}

fn parse_namespace(text: &str) -> Result<String, &'static str> {
    if !text.chars().all(is_id_letter) || !text.starts_with(char::is_alphanumeric) {
        return Err(
            "a namespace starts with a lower-case letter or a digit, and may also have `_`, `-` and `.`",
        );
    }
    if text == "minecraft" {
        return Err("that is the game's namespace, whose files the pack would replace");
    }
    Ok(text.to_owned())
}

fn namespace_of(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replace(|letter| !is_id_letter(letter), "_");
    parse_namespace(name.trim_matches(['_', '-', '.'])).unwrap_or_else(|_| FALLBACK_NAMESPACE.to_owned())
}

/// `path` as a shell reads it back.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "_-./".contains(letter) || cfg!(windows) && ":\\".contains(letter)
    };
    match text.chars().all(is_plain) {
        true => text.into_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
