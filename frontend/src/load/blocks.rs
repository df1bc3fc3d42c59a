//! Block states and anchors, which noise settings, rules and carvers all have.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::fields::name;
use super::loader::Loader;
use super::report::Report;
use crate::block::{BlockId, BlockState, Palette, built_in};
use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::listed;
use crate::source::json::Value;
use crate::terrain::Frame;

/// The numbers that an anchor may hold: the heights that a world can have.
const ANCHOR_NUMBERS: RangeInclusive<i32> = -2032..=2031;

impl Report {
    /// A block state. Either era's spelling means the same, so the other's is only warned of.
    pub fn block_at(&mut self, object: Value<'_>, key: &str) -> Option<BlockState> {
        let value = self.field(object, key)?;
        let is_old = self.game.era() == Era::Old;
        let is_written_old =
            value.get("Name").is_some() || is_old && value.is_object() && value.get("id").is_none();
        let id = match value.is_object() {
            true => self.field(value, if is_written_old { "Name" } else { "id" })?,
            false => value,
        };
        let id = self.id(id)?;
        if is_written_old != is_old {
            let help = match is_old {
                true => "write `{\"Name\": id, \"Properties\": {...}}`",
                false => "write the block's id, or `{\"id\": id, \"properties\": {...}}`",
            };
            self.refused(value, "a block is spelt as in another version", help);
        }
        let mut properties = BTreeMap::new();
        if let Some(written) = value.get(if is_written_old { "Properties" } else { "properties" }) {
            for (name, value) in self.object(written)?.members().filter(|(_, value)| !value.is_null()) {
                let unquoted =
                    value.as_digits().map(str::to_owned).or(value.as_bool().map(|flag| flag.to_string()));
                properties.insert(name, unquoted.or_else(|| self.string(value).map(str::to_owned))?);
            }
        }
        match BlockState::new(&id, properties.iter().map(|(name, value)| (*name, value.as_str()))) {
            Ok(state) => Some(state),
            Err(why) => {
                let help = "properties and their values are in lower-case letters, digits and `_`";
                self.invalid(value, &format!("is not a block state: {why}"), help)
            }
        }
    }

    /// The y that an anchor such as `{"above_bottom": 8}` stands for.
    pub fn anchor(&mut self, value: Value<'_>, frame: &Frame) -> Option<i32> {
        const KEYS: [&str; 4] = ["absolute", "above_bottom", "below_top", "relative_to_sea_level"];
        let object = self.object(value)?;
        let mut written = KEYS.into_iter().filter_map(|key| Some((key, object.get(key)?)));
        let is_old = self.game.era() == Era::Old;
        let (Some((key, number)), None) = (written.next(), written.next()) else {
            let keys = listed(if is_old { &KEYS[..3] } else { &KEYS }, "and");
            let rule = format!("must have exactly one of the fields {keys}");
            return self.invalid(value, &rule, "write a height such as `{\"absolute\": 63}`");
        };
        let offset = self.integer(number, ANCHOR_NUMBERS)?;
        match key {
            "absolute" => Some(offset),
            "above_bottom" => Some(frame.low + offset),
            "below_top" => Some(frame.low + frame.span - 1 - offset),
            _ if is_old => self.wrong_era(number, &format!("the anchor {}", name(number)), "use `absolute`"),
            _ => Some(frame.sea_level.wrapping_add(offset)),
        }
    }

    pub fn anchor_at(&mut self, object: Value<'_>, key: &str, frame: &Frame) -> Option<i32> {
        self.field(object, key).and_then(|value| self.anchor(value, frame))
    }
}

impl Loader<'_> {
    /// The number of the block state in the field `key`.
    pub fn block_id_at(&mut self, object: Value<'_>, key: &str) -> Option<BlockId> {
        let state = self.report.block_at(object, key)?;
        self.palette.intern(&state).or_else(|| self.report.fail(object.get(key)?.locate(full_palette())))
    }

    /// The number of a state that the game's code places. `state` has its namespace.
    pub fn built_in_block(&mut self, state: &'static str) -> Option<BlockId> {
        self.block_id(&built_in(state))
    }

    pub fn block_id(&mut self, state: &BlockState) -> Option<BlockId> {
        self.palette.intern(state).or_else(|| self.report.fail(full_palette()))
    }
}

fn full_palette() -> Diagnostic {
    let message = format!("the terrain has more than {} different block states", Palette::CAPACITY);
    Diagnostic::error("too-many", message).with_help("place fewer kinds of block in the rules")
}
