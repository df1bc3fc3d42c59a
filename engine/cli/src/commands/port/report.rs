//! What `orogen port` reports.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indicatif::HumanCount;
use orogen::Diagnostic;
use orogen::inspect::{Fate, Origin, Ported};
use serde_json::{Value, json};

use super::Args;
use super::measure::{Difference, Measured};
use crate::args::Stage;
use crate::output::counted;

const FATES: [(Fate, &str); 4] = [
    (Fate::Rewritten, "rewritten"),
    (Fate::Unchanged, "unchanged"),
    (Fate::Added, "added"),
    (Fate::Copied, "copied"),
];

/// The text gives a count for a folder with more files than this, and for the places of a note beyond so many.
const LISTED: usize = 12;
/// The steps of `data/<namespace>/worldgen/<kind>`, by which files are grouped.
const GROUP_DEPTH: usize = 4;

pub struct Report<'a> {
    args: &'a Args,
    ported: &'a Ported,
    /// What `check` says of the new pack.
    diagnostics: &'a [Diagnostic],
    worlds: &'a [Measured],
    /// In the form of diagnostics.
    notes: Vec<Value>,
}

impl<'a> Report<'a> {
    pub fn new(
        args: &'a Args,
        ported: &'a Ported,
        diagnostics: &'a [Diagnostic],
        worlds: &'a [Measured],
    ) -> Self {
        let mut notes: Vec<Value> = ported.notes.iter().map(Diagnostic::to_json).collect();
        notes.extend(worlds.iter().flat_map(notes_on));
        Self { args, ported, diagnostics, worlds, notes }
    }

    fn paths(&self, fate: Fate) -> Vec<&'a str> {
        self.ported
            .files
            .iter()
            .filter(|(_, file)| file.fate == fate)
            .map(|(path, _)| path.as_str())
            .collect()
    }

    fn differences(&self) -> impl Iterator<Item = (&'a str, &'a Difference)> {
        self.worlds.iter().filter_map(|world| Some((world.name.as_str(), world.outcome.as_ref().ok()?)))
    }

    fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    pub fn to_json(&self) -> Value {
        let world = |(name, difference): (&str, &Difference)| {
            json!({
                "name": name,
                "blocks_compared": difference.blocks_compared,
                "blocks_changed": difference.blocks_changed,
                "blocks_changed_by_flat_cache": difference.blocks_changed - difference.blocks_left,
                "position": difference.example,
            })
        };
        let files: BTreeMap<_, _> = FATES.iter().map(|&(fate, word)| (word, self.paths(fate))).collect();
        let copied = self.paths(Fate::Copied).into_iter().map(|path| {
            let help = "see whether 26.3 has changed the form of such files";
            let mut note =
                note("copied", "Orogen does not read this file, and copied it as it is".to_owned(), help);
            note["file"] = path.into();
            note
        });
        json!({
            "ok": self.errors() == 0,
            "blocks_compared": self.differences().map(|(_, world)| world.blocks_compared).sum::<u64>(),
            "blocks_changed": self.differences().map(|(_, world)| world.blocks_changed).sum::<u64>(),
            "worlds": self.differences().map(world).collect::<Value>(),
            "notes": self.notes.iter().cloned().chain(copied).collect::<Value>(),
            "files": files,
            "diagnostics": self.diagnostics.iter().map(Diagnostic::to_json).collect::<Value>(),
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = FATES.map(|(fate, word)| format!("{} {word}", self.paths(fate).len())).join(", ");
        let files = counted(self.ported.files.len(), "file");
        writeln!(out, "Wrote {files} to {}: {counts}", self.args.out.display())?;
        let errors = counted(self.errors(), "error");
        let warnings = counted(self.diagnostics.len() - self.errors(), "warning");
        writeln!(out, "`check` finds {errors} and {warnings} in the new pack")?;
        write_paths(out, "Added", &self.paths(Fate::Added))?;
        write_paths(out, "Copied as they are, since Orogen does not read them", &self.paths(Fate::Copied))?;
        self.write_differences(out)?;
        self.write_notes(out)
    }

    fn write_differences(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.differences().next().is_some() {
            let veins = if self.args.stage == Stage::Noise { ", veins aside" } else { "" };
            let chunks = counted(self.args.chunks as usize, "chunk");
            writeln!(
                out,
                "\nBlocks that differ in {chunks} after the stage `{}`{veins}:",
                self.args.stage.step()
            )?;
        }
        for (name, difference) in self.differences() {
            let &Difference { blocks_compared, blocks_changed, blocks_left, example, .. } = difference;
            write!(out, "  {name}: {} of {}", HumanCount(blocks_changed), HumanCount(blocks_compared))?;
            if let (Some(rate), Some([x, y, z])) = (blocks_compared.checked_div(blocks_changed), example) {
                write!(out, ", or 1 in {}, such as {x},{y},{z}", HumanCount(rate))?;
            }
            writeln!(out)?;
            if blocks_left < blocks_changed {
                writeln!(out, "    {} because of `flat_cache`", HumanCount(blocks_changed - blocks_left))?;
            }
            if blocks_left > 0 {
                let cause = if difference.is_explained() {
                    "as few as rounding changes"
                } else {
                    "for other reasons"
                };
                writeln!(out, "    {} {cause}", HumanCount(blocks_left))?;
            }
        }
        Ok(())
    }

    /// Notes that say the same are written once, with all their places.
    fn write_notes(&self, out: &mut dyn Write) -> io::Result<()> {
        let text = |note: &Value, key: &str| note[key].as_str().unwrap_or_default().to_owned();
        let mut groups: BTreeMap<[String; 3], Vec<String>> = BTreeMap::new();
        for note in &self.notes {
            let place = match (note["file"].as_str(), note["line"].as_u64()) {
                (Some(file), Some(line)) => Some(format!("{file}:{line}:{}", note["column"])),
                (file, _) => file.map(str::to_owned),
            };
            groups.entry(["code", "message", "help"].map(|key| text(note, key))).or_default().extend(place);
        }
        for ([code, message, help], places) in groups {
            writeln!(out, "\nnote[{code}]: {message}")?;
            places.iter().take(LISTED).try_for_each(|place| writeln!(out, "  --> {place}"))?;
            if places.len() > LISTED {
                writeln!(out, "  and {} more, which --json lists", places.len() - LISTED)?;
            }
            writeln!(out, "  help: {help}")?;
        }
        Ok(())
    }
}

fn note(code: &str, message: String, help: &str) -> Value {
    json!({"severity": "warning", "code": code, "message": message, "help": help})
}

/// What the comparison of one world has to add to the port's own notes.
fn notes_on(world: &Measured) -> Vec<Value> {
    let name = &world.name;
    let difference = match &world.outcome {
        Ok(difference) => difference,
        Err(error) => {
            let error = error.to_string();
            let why = error.lines().next().unwrap_or_default();
            let help = "both packs must load for that: `orogen check` lists what is wrong with either";
            return vec![note("not-compared", format!("{name} could not be compared: {why}"), help)];
        }
    };
    let function = |Origin { name, block: [x, y, z], values: [before, after], cause }: &Origin| {
        let message = format!("`{name}` was {before} at {x},{y},{z}, and is now {}", *after as f32);
        let help = "unless another note explains it, the function needs more than the 7 digits that 26.3 keeps, or the \
                    game has changed it: compare both sides there with `orogen explain`";
        note("changed-values", message, cause.as_deref().unwrap_or(help))
    };
    let mut notes: Vec<Value> = difference.origins.iter().map(function).collect();
    if !difference.is_explained() && notes.is_empty() {
        let message = format!("{name} differs by more than usual, though no function does by a thousandth");
        let help = "rounding decides where a density is all but 0 or sits on a limit, and later stages have the game's \
                    own changes: `orogen diff` says which blocks differ, and `orogen explain` why";
        notes.push(note("unexplained", message, help));
    }
    notes
}

fn write_paths(out: &mut dyn Write, title: &str, paths: &[&str]) -> io::Result<()> {
    let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in paths {
        let end = path.match_indices('/').take(GROUP_DEPTH).last().map_or(0, |(index, _)| index + 1);
        folders.entry(&path[..end]).or_default().push(path);
    }
    if !folders.is_empty() {
        writeln!(out, "\n{title}:")?;
    }
    for (folder, paths) in folders {
        match paths.len() {
            count if count > LISTED => writeln!(out, "  {count} files in ./{folder}, which --json lists")?,
            _ => paths.iter().try_for_each(|path| writeln!(out, "  {path}"))?,
        }
    }
    Ok(())
}
