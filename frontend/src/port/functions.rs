//! Density functions: the walk over them, and the types that 26.3 only spells differently.

use super::Porter;
use super::context::Context;
use super::json::Id;
use super::survey::Facts;
use crate::density::graph::Era;
use crate::density::schema::rows::SHIFTED_NOISE;
use crate::density::schema::{Holds, Presence, Type};
use crate::load::noises::{Definition, NETHER_CLIMATE, NoiseUse};
use crate::source::pack::{Registry, full_id};

/// A number that is written in no more characters than this was typed as a round one.
const ROUND_NUMBER_LENGTH: usize = 7;

/// The functions that are still in the old form.
pub(super) type Pending = Vec<(Id, Context)>;

impl Porter<'_> {
    /// Ports the whole of a file, which may not be a bare id.
    pub(super) fn function_file(&mut self, root: Id, context: Context) {
        let facts = self.facts(root);
        self.function(root, context);
        if let Some(id) = self.json.as_str(root).map(str::to_owned) {
            let id = self.json.string(id);
            let wrapper = match facts.is_some_and(|facts| facts.interpolates) {
                true => self.plus_zero(id),
                false => self.json.template(r#"{"type": "cache", "input": "$0"}"#, &[id]),
            };
            self.json.overwrite(root, wrapper);
        }
    }

    /// Ports the function `root` where it stands.
    pub(super) fn function(&mut self, root: Id, context: Context) {
        let mut pending = vec![(root, context)];
        while let Some((node, context)) = pending.pop() {
            let first_child = pending.len();
            self.node(node, context, &mut pending);
            pending[first_child..].reverse();
        }
    }

    pub(super) fn facts(&self, node: Id) -> Option<Facts> {
        self.survey.at(self.json.place(node)?)
    }

    /// Ports one node, and adds its children to `pending`.
    fn node(&mut self, node: Id, context: Context, pending: &mut Pending) {
        let known = self.json.id_at(node, "type").and_then(|name| Type::find(&name));
        if self.is_zero(node, context) && self.json.as_literal(node).is_none() {
            for field in known.into_iter().flat_map(|known| known.row.fields) {
                self.json.take(node, field.key(Era::Old));
            }
            let zero = self.json.number(0);
            return self.replace(node, zero);
        }
        let Some(known) = known else {
            pending.extend(self.likely_children(node).into_iter().map(|child| (child, context)));
            return self.reference(node, context);
        };
        self.noise_field(node, known, context);
        match known.name.id {
            "flat_cache" | "cache_2d" | "cache_once" | "cache_all_in_cell" => {
                self.cache(node, context, pending)
            }
            "interpolated" => self.interpolated(node, context, pending),
            "terrain_shaper_spline" => _ = self.terrain_shaper_spline(node, context, pending),
            _ => {
                self.queue_children(node, known, context, pending);
                self.respell(node, known, context);
                self.expand(node, known, context);
            }
        }
    }

    fn is_zero(&self, node: Id, context: Context) -> bool {
        self.json.as_f64(node) == Some(0.0)
            || context.has_legacy_source
                && self.facts(node).is_some_and(|facts| facts.is_zero_with_legacy_source)
    }

    /// What looks like a function inside a mod's node.
    fn likely_children(&self, node: Id) -> Vec<Id> {
        let is_function = |value: &Id| match self.json.as_str(*value) {
            Some(id) => id.contains(':') && self.old.contains(Registry::DensityFunction, id),
            None => self.json.get(*value, "type").is_some(),
        };
        let members = self.json.members(node).into_iter().filter(|(key, _)| key != "type" && key != "noise");
        members
            .flat_map(|(_, value)| [vec![value], self.json.items(value)].concat())
            .filter(is_function)
            .collect()
    }

    fn queue_children(&self, node: Id, known: Type, context: Context, pending: &mut Pending) {
        let fields =
            known.row.fields.iter().filter(|field| field.presence(known, Era::Old) != Presence::Unused);
        for field in fields {
            let Some(value) = self.json.get(node, field.key(Era::Old)) else { continue };
            let is_searched = known.name.id == "find_top_surface" && field.name == "density";
            let context = if is_searched { context.uninterpolated() } else { context };
            let children = match field.holds {
                Holds::Function => vec![value],
                Holds::Functions => self.json.items(value),
                Holds::Spline => self.coordinates(value),
                _ => Vec::new(),
            };
            pending.extend(children.into_iter().map(|child| (child, context)));
        }
    }

    /// The `coordinate` of a spline, and of each spline inside it.
    pub(super) fn coordinates(&self, spline: Id) -> Vec<Id> {
        let mut coordinates = Vec::new();
        let mut splines = vec![spline];
        while let Some(spline) = splines.pop() {
            coordinates.extend(self.json.get(spline, "coordinate"));
            let points = self.json.get(spline, "points").map_or(Vec::new(), |points| self.json.items(points));
            splines.extend(points.into_iter().filter_map(|point| self.json.get(point, "value")));
        }
        coordinates
    }

    /// Gives the type and its keys the names that the schema has for them in 26.3.
    fn respell(&mut self, node: Id, known: Type, context: Context) {
        for field in
            known.row.fields.iter().filter(|field| !matches!(field.holds, Holds::Derived | Holds::TypeId))
        {
            match (field.presence(known, Era::Old), field.presence(known, Era::Modern)) {
                (Presence::Unused, Presence::Unused) => {}
                (Presence::Unused, _) => self.json.retire(node, field.name),
                // A shift may now be left out.
                (Presence::Required, Presence::Optional)
                    if self.json.get(node, field.name).is_some_and(|shift| self.is_zero(shift, context)) =>
                {
                    self.json.take(node, field.name);
                }
                _ => self.json.rename(node, field.key(Era::Old), field.name),
            }
        }
        if known.name.latest_id != known.name.id {
            self.json.set_type(node, known.name.latest_id);
        }
    }

    /// Names the noise that does the old one's job.
    fn noise_field(&mut self, node: Id, known: Type, context: Context) {
        for field in known.row.fields {
            let Holds::Noise(used_as) = field.holds else { continue };
            let Some(slot) = self.json.get(node, field.key(Era::Old)) else { continue };
            let Some(id) = self.json.as_str(slot).map(full_id) else { continue };
            let used_as = if known.name.id == SHIFTED_NOISE { NoiseUse::Shifted } else { used_as };
            match Definition::with_legacy_source(self.old.game(), &id, used_as) {
                Definition::Climate { seed_offset } if context.has_legacy_source => {
                    self.json.overwrite_text(slot, NETHER_CLIMATE[seed_offset as usize]);
                }
                _ => self.need_noise(id),
            }
        }
    }

    /// Any of the four old caches.
    fn cache(&mut self, node: Id, context: Context, pending: &mut Pending) {
        let Some(mut input) = self.json.get(node, "argument") else { return };
        let mut is_flat = self.json.has_type(node, "flat_cache");
        // One cache does the work of several in a row.
        while let Some(inner) = self.bare_cache_input(input) {
            is_flat |= self.json.has_type(input, "flat_cache");
            input = inner;
        }
        let facts = self.facts(input);
        let context = if is_flat { context.uninterpolated() } else { context };
        if context.cell.is_some() && facts.is_some_and(|facts| facts.interpolates) {
            // Around an `interpolated`, 26.3's cache can change values.
            return self.unwrap(node, input, context, pending);
        }
        pending.push((input, context));
        if is_flat && facts.is_none_or(|facts| facts.reads_y) {
            input = self
                .json
                .template(r#"{"type": "slice", "axis": "y", "coordinate": 0, "input": "$0"}"#, &[input]);
        }
        self.json.set_type(node, "cache");
        self.json.set(node, "argument", input);
        self.json.rename(node, "argument", "input");
    }

    /// The input of `node`, if that is an old cache with no comments in it.
    fn bare_cache_input(&self, node: Id) -> Option<Id> {
        let known = Type::find(&self.json.id_at(node, "type")?)?;
        let is_cache = known.row.names.iter().any(|name| name.id == "cache");
        self.json.get(node, "argument").filter(|_| is_cache && self.json.members(node).len() == 2)
    }

    fn interpolated(&mut self, node: Id, context: Context, pending: &mut Pending) {
        let Some(input) = self.json.get(node, "argument") else { return };
        let Some(cell) = context.cell else { return self.unwrap(node, input, context, pending) };
        for (key, blocks) in [("cell_size_xz", cell.width), ("cell_size_y", cell.height)] {
            let blocks = self.json.number(blocks);
            self.json.retire(node, key);
            self.json.add_before(node, "argument", key, blocks);
        }
        self.json.rename(node, "argument", "input");
        pending.push((input, context.uninterpolated()));
    }

    /// Puts `input`, which is still in the old form, in place of the node that has it as its `argument`.
    fn unwrap(&mut self, node: Id, input: Id, context: Context, pending: &mut Pending) {
        self.json.take(node, "argument");
        let stays_inside = !self.json.is_object(input) && self.has_comments(node);
        self.replace(node, input);
        pending.push((if stays_inside { input } else { node }, context));
    }

    /// Whether a node whose fields have been taken has any key left but its type.
    fn has_comments(&self, node: Id) -> bool {
        self.json.members(node).len() > 1
    }

    /// Puts `new` in place of a node whose fields have been taken. The keys that are left are comments, and stay.
    pub(super) fn replace(&mut self, node: Id, new: Id) {
        if self.json.is_object(new) && self.json.is_object(node) {
            self.json.merge(node, new);
        } else if !self.has_comments(node) {
            self.json.overwrite(node, new);
        } else {
            let holder = match self.json.as_literal(new) {
                Some(_) => self.json.template(r#"{"type": "constant", "value": "$0"}"#, &[new]),
                None => self.plus_zero(new),
            };
            self.json.merge(node, holder);
        }
    }

    /// A node that changes nothing.
    pub(super) fn plus_zero(&mut self, function: Id) -> Id {
        self.json.template(r#"{"type": "add", "left": "$0", "right": 0}"#, &[function])
    }

    /// A limit such as 1.00000001 is meant to be above 1, which as an `f32` it would not be.
    pub(super) fn keep_above_round_number(&mut self, limit: Id) {
        let Some(exact) = self.json.as_f64(limit) else { return };
        let narrow = exact as f32;
        let digits = narrow.to_string();
        if digits.len() <= ROUND_NUMBER_LENGTH && digits.parse().is_ok_and(|round: f64| round < exact) {
            // The numbers between 0 and this one are subnormal.
            let above = if narrow == 0.0 { f32::MIN_POSITIVE } else { narrow.next_up() };
            let above = self.json.template(&format!("{above:?}"), &[]);
            self.json.overwrite(limit, above);
        }
    }
}
