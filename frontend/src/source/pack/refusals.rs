//! The forms of `pack.mcmeta` that the game refuses. Orogen reads them all the same, and warns.

use std::ops::RangeInclusive;

use super::WARNINGS_OF_A_KIND;
use super::meta::{bound, is_overlay_name, number, old_range};
use crate::diagnostic::Diagnostic;
use crate::source::json::Value;
use crate::version::GameVersion;

/// The last format whose game knows nothing of `min_format` and `max_format`.
const LAST_OLD_FORMAT: u32 = GameVersion::MINOR_FORMATS - 1;
/// The lowest `pack_format` that may go with a range, from 1.21.9.
const FIRST_RANGED_FORMAT: u32 = 15;

/// One broken rule.
struct Refusal<'a> {
    at: Value<'a>,
    why: String,
    help: String,
}

type Verdict<'a> = Result<(), Refusal<'a>>;

fn refuse<'a>(at: Value<'a>, why: impl Into<String>, help: impl Into<String>) -> Verdict<'a> {
    Err(Refusal { at, why: why.into(), help: help.into() })
}

/// A warning for each part of `mcmeta` that `game` would refuse. Parts that Orogen cannot read either are left to
/// those that read them.
pub(super) fn refusals(mcmeta: Value<'_>, game: GameVersion) -> Vec<Diagnostic> {
    let mut verdicts = Vec::new();
    if let Some(pack) = mcmeta.get("pack").filter(|pack| pack.is_object()) {
        verdicts.push(description(pack));
        verdicts.push(formats_of_pack(&Declared::of(pack, "supported_formats"), game));
    }
    if game.major >= GameVersion::OVERLAYS {
        let entries = mcmeta.get("overlays").and_then(|overlays| overlays.get("entries"));
        let entries = entries.into_iter().flat_map(Value::items);
        let overlays: Vec<_> = entries.map(|entry| Declared::of(entry, "formats")).collect();
        let serves_old_games = overlays.iter().any(Declared::serves_old_games);
        let readable = overlays.iter().filter(|overlay| overlay.is_readable_overlay());
        verdicts.extend(readable.map(|overlay| formats_of_overlay(overlay, serves_old_games, game)));
    }
    let warning = |Refusal { at, why, help }| {
        let message = format!("Minecraft {game} would refuse this file: {why}");
        Value::warning(at, "bad-mcmeta", message).with_help(help)
    };
    verdicts.into_iter().filter_map(Result::err).take(WARNINGS_OF_A_KIND).map(warning).collect()
}

fn description(pack: Value<'_>) -> Verdict<'_> {
    let is_text = |text: Value<'_>| {
        text.as_str().is_some() || text.members().next().is_some() || text.items().next().is_some()
    };
    match pack.get("description") {
        None => refuse(pack, "`pack` lacks `description`", "add `\"description\": \"...\"`"),
        Some(text) if !is_text(text) => refuse(text, "`description` is no text", "write a string"),
        Some(_) => Ok(()),
    }
}

/// The formats that the pack, or one of its overlays, says that it is for.
struct Declared<'a> {
    object: Value<'a>,
    /// The key of the range as it was written before 1.21.9.
    old_key: &'static str,
    /// The major parts of that range.
    old: Option<RangeInclusive<u32>>,
    min: Option<GameVersion>,
    max: Option<GameVersion>,
}

impl<'a> Declared<'a> {
    fn of(object: Value<'a>, old_key: &'static str) -> Self {
        Self {
            object,
            old_key,
            old: object.get(old_key).and_then(old_range).map(|range| range.start().major..=range.end().major),
            min: object.get("min_format").and_then(|min| bound(min, 0)),
            max: object.get("max_format").and_then(|max| bound(max, u32::MAX)),
        }
    }

    fn is_readable_overlay(&self) -> bool {
        let has_range = self.old.is_some() || self.min.is_some() && self.max.is_some();
        has_range && self.object.get("directory").and_then(Value::as_str).is_some_and(is_overlay_name)
    }

    fn serves_old_games(&self) -> bool {
        let lowest = [self.min.map(|min| min.major), self.old.as_ref().map(|old| *old.start())];
        lowest.into_iter().flatten().any(|format| format <= LAST_OLD_FORMAT)
    }

    /// The place of `key`, or else of the object that lacks it.
    fn at(&self, key: &str) -> Value<'a> {
        self.object.get(key).unwrap_or(self.object)
    }

    fn old_range_is_well_formed(&self) -> Verdict<'a> {
        let key = self.old_key;
        let Some(written) = self.object.get(key) else { return Ok(()) };
        let ends = ["min_inclusive", "max_inclusive"];
        let is_well_formed = is_number(written)
            || written.items().count() == 2 && written.items().all(is_number)
            || ends.iter().all(|end| written.get(end).is_some_and(is_number));
        if !is_well_formed || self.old.as_ref().is_none_or(RangeInclusive::is_empty) {
            return refuse(
                written,
                format!("`{key}` is no range"),
                "write `[lowest, highest]`, without quotes",
            );
        }
        Ok(())
    }

    fn new_range_is_well_formed(&self) -> Verdict<'a> {
        for (key, other) in [("min_format", "max_format"), ("max_format", "min_format")] {
            let Some(written) = self.object.get(key) else { continue };
            let is_list = written.items().next().is_some() && written.items().all(is_number);
            if !is_number(written) && !is_list {
                return refuse(
                    written,
                    format!("`{key}` is no format"),
                    "write a number or `[major, minor]`",
                );
            }
            if self.object.get(other).is_none() {
                return refuse(written, format!("`{key}` needs `{other}`"), format!("add `{other}`"));
            }
        }
        if self.min > self.max {
            return refuse(self.at("min_format"), "`min_format` is above `max_format`", "swap the two");
        }
        Ok(())
    }

    /// The rules from 1.21.9, by which the old range must be there if old games are served, and only then.
    fn spellings_agree(&self, needs_old_range: bool) -> Verdict<'a> {
        self.old_range_is_well_formed()?;
        self.new_range_is_well_formed()?;
        let key = self.old_key;
        let new = self.min.zip(self.max).map(|(min, max)| min.major..=max.major);
        match (new, &self.old) {
            (None, Some(old)) if *old.end() > LAST_OLD_FORMAT => refuse(
                self.at(key),
                format!("a range that reaches above {LAST_OLD_FORMAT} needs `min_format` and `max_format`"),
                match needs_old_range {
                    true => format!("add `\"min_format\": {}, \"max_format\": {}`", old.start(), old.end()),
                    false => format!(
                        "write `\"min_format\": {}, \"max_format\": {}` in place of `{key}`",
                        old.start(),
                        old.end()
                    ),
                },
            ),
            (Some(new), None) if needs_old_range => refuse(
                self.object,
                format!("this needs `{key}`, because a range reaches below {}", GameVersion::MINOR_FORMATS),
                format!("add `\"{key}\": [{}, {}]`", new.start(), new.end()),
            ),
            (Some(_), Some(_)) if !needs_old_range => refuse(
                self.at(key),
                format!("`{key}` is only for ranges that reach below {}", GameVersion::MINOR_FORMATS),
                format!("remove `{key}`"),
            ),
            (Some(new), Some(old))
                if old.start() != new.start() || ![*new.end(), LAST_OLD_FORMAT].contains(old.end()) =>
            {
                refuse(
                    self.at(key),
                    format!("`{key}` disagrees with `min_format` and `max_format`"),
                    format!("write `[{}, {}]`", new.start(), new.end()),
                )
            }
            _ => Ok(()),
        }
    }

    /// `pack_format`, if it is there, must lie in `range`.
    fn main_format_is_within(&self, range: &RangeInclusive<u32>) -> Verdict<'a> {
        match self.object.get("pack_format").and_then(number) {
            Some(format) if !range.contains(&format) => refuse(
                self.at("pack_format"),
                format!("`pack_format` is outside the pack's range of {} to {}", range.start(), range.end()),
                "write a format of that range",
            ),
            _ => Ok(()),
        }
    }
}

fn is_number(value: Value<'_>) -> bool {
    value.as_f64().is_some_and(|number| number >= 0.0)
}

fn formats_of_pack<'a>(pack: &Declared<'a>, game: GameVersion) -> Verdict<'a> {
    if game.major < GameVersion::OVERLAYS {
        return Ok(());
    }
    if game.major <= LAST_OLD_FORMAT {
        pack.old_range_is_well_formed()?;
        return pack.old.as_ref().map_or(Ok(()), |old| pack.main_format_is_within(old));
    }
    pack.spellings_agree(pack.serves_old_games())?;
    let main_format = pack.object.get("pack_format").and_then(number);
    let range = pack.min.zip(pack.max).map(|(min, max)| min.major..=max.major).or(pack.old.clone());
    match (main_format, range) {
        (Some(format), None) if format > LAST_OLD_FORMAT => refuse(
            pack.at("pack_format"),
            format!("a format above {LAST_OLD_FORMAT} needs `min_format` and `max_format`"),
            format!("write `\"min_format\": {format}, \"max_format\": {format}`"),
        ),
        (None, Some(range)) if pack.serves_old_games() => refuse(
            pack.object,
            format!("a range that reaches below {} needs `pack_format`", GameVersion::MINOR_FORMATS),
            format!("add `\"pack_format\": {}`", range.start().max(&FIRST_RANGED_FORMAT)),
        ),
        (Some(format), Some(_)) if format < FIRST_RANGED_FORMAT => refuse(
            pack.at("pack_format"),
            format!("a pack with a range needs a `pack_format` of at least {FIRST_RANGED_FORMAT}"),
            format!("write {FIRST_RANGED_FORMAT} or more"),
        ),
        (_, Some(range)) => pack.main_format_is_within(&range),
        (_, None) => Ok(()),
    }
}

/// `serves_old_games` says whether any of the pack's overlays does.
fn formats_of_overlay<'a>(overlay: &Declared<'a>, serves_old_games: bool, game: GameVersion) -> Verdict<'a> {
    if game.major > LAST_OLD_FORMAT {
        return overlay.spellings_agree(serves_old_games);
    }
    if overlay.object.get("formats").is_none() {
        return refuse(
            overlay.object,
            "an overlay needs `formats` before 1.21.9",
            "add `\"formats\": [lowest, highest]`",
        );
    }
    overlay.old_range_is_well_formed()
}
