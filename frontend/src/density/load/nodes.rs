//! Reading a node by its row in the schema.

use std::sync::Arc;

use super::walk::{Finish, Part, Step, Task};
use crate::density::graph::{Node, NodeId, NoiseId, SplineId};
use crate::density::schema::contents::Word;
use crate::density::schema::{Field, Holds, Presence, Type, TypeName};
use crate::load::fields::ANY_INTEGER;
use crate::load::loader::Loader;
use crate::load::report::Report;
use crate::source::json::Value;
use crate::version::GameVersion;

impl Loader<'_> {
    /// Checks that the game has the type, and asks for the node's children.
    pub(super) fn start_node(&mut self, object: Value<'_>, known: Type) -> Option<Step> {
        if self.report.check_version(object, known.name).is_none() {
            return Some(Step::Needs(self.likely_children(object), Finish::Fail));
        }
        let era = self.graph.era;
        let mut children = Vec::new();
        for field in known.row.fields {
            let key = field.key(era);
            match (field.holds, field.presence(known, era)) {
                (Holds::Function, Presence::Required) => children.push(self.slot(object, key)),
                (Holds::Function, Presence::Optional) => {
                    let child = self.report.optional(object, key);
                    children.push(child.map_or(Task::Ready(Part::Absent), Task::function));
                }
                (Holds::Function, Presence::Unused) => children.push(Task::Ready(Part::Absent)),
                (Holds::Functions, _) => {
                    match self.report.field(object, key).and_then(|list| self.report.list(list)) {
                        Some(list) => children.extend(list.into_iter().map(Task::function)),
                        None => children.push(Task::Ready(Part::Failed)),
                    }
                }
                (Holds::Spline, _) => children.push(self.spline_slot(object, key, None)),
                // The other fields are read when the node is finished.
                _ => {}
            }
        }
        Some(Step::Needs(children, Finish::Node(known)))
    }

    /// Reads the rest of a node whose children came to `parts`.
    pub(super) fn finish_node(&mut self, object: Value<'_>, known: Type, parts: &[Part]) -> Option<Built> {
        let built = (known.row.read)(&mut Reader { loader: self, object, known, parts })?;
        if self.is_check && !parts.contains(&Part::Failed) {
            let fields = known.row.fields.iter().filter(|field| !field.is_derived());
            let keys: Vec<_> = fields.map(|field| field.key(self.graph.era)).collect();
            // Every load reports the other era's names.
            if keys.iter().all(|key| self.report.under_other_name(object, key).is_none()) {
                self.report.warn_of_unknown_fields(object, &keys);
            }
        }
        Some(built)
    }
}

impl Report {
    /// Refuses a type of the other era, and warns of one from another version of this era.
    fn check_version(&mut self, object: Value<'_>, name: &TypeName) -> Option<()> {
        let TypeName { id, formats, instead, .. } = name;
        if !name.is_in(self.game.era()) {
            return self.wrong_era(object, &format!("the type `{id}`"), instead);
        }
        if !formats.contains(&self.game.major) {
            let (change, format) = match self.game.major < formats.start {
                true => ("arrived", formats.start),
                false => ("was removed", formats.end),
            };
            let release = GameVersion::releases().find(|release| release.major >= format)?;
            let help = "choose a version that has it with `--game`";
            self.refused(object, &format!("the type `{id}` {change} in {release}"), help);
        }
        Some(())
    }

    /// A field that holds a constant or an `f64`.
    pub(super) fn number_field(&mut self, object: Value<'_>, field: Field) -> Option<f64> {
        let key = field.key(self.game.era());
        if let Holds::Number { min, max } = field.holds {
            return self.double_at(object, key, min..=max);
        }
        debug_assert!(field.holds == Holds::Value, "`{key}` holds no number");
        self.value_at(object, key)
    }
}

/// What reading a node comes to.
pub(crate) enum Built {
    Node(Node),
    /// There is more to load first.
    Later(Step),
}

impl From<Node> for Built {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

/// Reads the fields of one node.
pub(crate) struct Reader<'a, 'packs> {
    pub(super) loader: &'a mut Loader<'packs>,
    pub(super) object: Value<'a>,
    pub(super) known: Type,
    /// The children that have not been taken yet, in the order of the row.
    pub(super) parts: &'a [Part],
}

impl<'a> Reader<'a, '_> {
    /// The value of `field`, or `None` once the report says why not. Children must be read in the row's order.
    pub fn read<T: Readable>(&mut self, field: Field) -> Option<T> {
        T::read(self, field)
    }

    pub(super) fn report(&mut self) -> &mut Report {
        &mut self.loader.report
    }

    pub(super) fn key(&self, field: Field) -> &'static str {
        field.key(self.loader.graph.era)
    }

    /// The JSON of `field`, if it is there.
    pub(super) fn written(&self, field: Field) -> Option<Value<'a>> {
        self.object.get(self.key(field))
    }

    /// The JSON of `field`, which must be there.
    pub(super) fn required(&mut self, field: Field) -> Option<Value<'a>> {
        let key = self.key(field);
        self.loader.report.field(self.object, key)
    }

    fn next_part(&mut self) -> Option<Part> {
        self.parts.split_off_first().copied()
    }
}

/// A Rust type that one field can be read as.
pub(crate) trait Readable: Sized {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self>;
}

impl Readable for NodeId {
    fn read(reader: &mut Reader<'_, '_>, _: Field) -> Option<Self> {
        reader.next_part()?.node()
    }
}

/// A child that failed counts as absent here. The walk then fails the node.
impl Readable for Option<NodeId> {
    fn read(reader: &mut Reader<'_, '_>, _: Field) -> Option<Self> {
        reader.next_part().map(Part::node)
    }
}

/// A list takes all the children that are left, so it must be the last of them in its row.
impl Readable for Box<[NodeId]> {
    fn read(reader: &mut Reader<'_, '_>, _: Field) -> Option<Self> {
        std::mem::take(&mut reader.parts).iter().map(|part| part.node()).collect()
    }
}

impl Readable for SplineId {
    fn read(reader: &mut Reader<'_, '_>, _: Field) -> Option<Self> {
        reader.next_part()?.spline()
    }
}

impl Readable for NoiseId {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let Holds::Noise(used_as) = field.holds else { unreachable!("`{}` holds no noise", field.name) };
        reader.loader.noise_at(reader.object, reader.key(field), used_as)
    }
}

impl Readable for f64 {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        reader.loader.report.number_field(reader.object, field)
    }
}

impl Readable for Box<[f64]> {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let list = reader.required(field)?;
        reader.report().list_of(list, Report::value).map(Into::into)
    }
}

impl Readable for i32 {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let Holds::Integer { min, max } = field.holds else {
            unreachable!("`{}` holds no integer", field.name)
        };
        let value = reader.required(field)?;
        reader.report().integer(value, min..=max)
    }
}

impl Readable for [i32; 3] {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let list = reader.required(field)?;
        let report = reader.report();
        let Ok(items) = <[_; 3]>::try_from(report.list(list)?) else {
            return report.invalid(list, "must have three numbers", "write `[x, y, z]`");
        };
        let [x, y, z] = items.map(|item| report.integer(item, ANY_INTEGER));
        Some([x?, y?, z?])
    }
}

impl Readable for Arc<str> {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let value = reader.required(field)?;
        reader.report().string(value).map(Into::into)
    }
}

impl<T: Word> Readable for T {
    fn read(reader: &mut Reader<'_, '_>, field: Field) -> Option<Self> {
        let named = |word| T::WORDS.iter().find(|(other, _)| *other == word).map(|&(_, variant)| variant);
        if field.holds == Holds::TypeId {
            return named(reader.known.name.latest_id);
        }
        let key = reader.key(field);
        let report = &mut reader.loader.report;
        if let Holds::Word { default: Some(default) } = field.holds {
            return match report.optional(reader.object, key) {
                Some(value) => report.word(value, T::WORDS),
                None => named(default),
            };
        }
        report.word_at(reader.object, key, T::WORDS)
    }
}
