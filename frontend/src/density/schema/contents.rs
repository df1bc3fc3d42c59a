//! Any node as a type and a list of fields, for passes that treat all types alike.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Field, Holds, Row};
use crate::axes::Axis;
use crate::density::graph::{
    BlendedNoise, Gradient, NodeId, NoiseId, ShaperInputs, Slides, SplineId, ValueLimits,
};
use crate::density::host::NodeFunction;

/// What a field holds in one node, or one item of it if it is a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Content<'a> {
    /// An optional field that was left out.
    Absent,
    /// The bits of an `f64`.
    Number(u64),
    Integer(i64),
    Word(&'a str),
    Child(NodeId),
    /// A function that is written in the node, but that only its expansion reads.
    Expanded(NodeId),
    Noise(NoiseId),
    Spline(SplineId),
    /// The address of a host's function.
    Identity(usize),
}

impl Content<'_> {
    pub fn number(value: f64) -> Self {
        Self::Number(value.to_bits())
    }
}

pub(crate) struct Entry<'a> {
    pub field: &'static Field,
    pub content: Content<'a>,
}

/// A node's type and fields. Two nodes with equal contents are the same function.
pub(crate) struct Contents<'a> {
    /// What listings call the type.
    pub type_id: &'a str,
    /// In the order of the row. A list has an entry for each item.
    pub entries: SmallVec<[Entry<'a>; 8]>,
    /// The fields of the row that are still to be filled.
    unfilled: std::slice::Iter<'static, Field>,
}

impl<'a> Contents<'a> {
    pub(super) fn new(row: &'static Row) -> Self {
        Self { type_id: row.names[0].latest_id, entries: SmallVec::new(), unfilled: row.fields.iter() }
    }

    /// The entries of each field in turn.
    pub fn by_field(&self) -> impl Iterator<Item = (&'static Field, &[Entry<'a>])> {
        self.entries.chunk_by(|a, b| a.field.name == b.field.name).map(|run| (run[0].field, run))
    }

    fn fill(&mut self, content: Content<'a>) {
        self.fill_list([content]);
    }

    fn fill_list(&mut self, items: impl IntoIterator<Item = Content<'a>>) {
        let field = self.unfilled.next().expect("a row names a field for everything that its node holds");
        for content in items {
            match (field.holds, content) {
                (Holds::TypeId, Content::Word(id)) => self.type_id = id,
                _ => self.entries.push(Entry { field, content }),
            }
        }
    }

    fn contents(&self) -> impl Iterator<Item = Content<'a>> {
        self.entries.iter().map(|entry| entry.content)
    }
}

impl PartialEq for Contents<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.type_id == other.type_id && self.contents().eq(other.contents())
    }
}

impl Hash for Contents<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.type_id.hash(state);
        self.contents().for_each(|content| content.hash(state));
    }
}

/// An enum whose variants packs name by words.
pub(crate) trait Word: Copy + 'static {
    const WORDS: &[(&str, Self)];

    fn word(self) -> &'static str;
}

impl Word for Axis {
    const WORDS: &[(&str, Self)] = &[("x", Self::X), ("y", Self::Y), ("z", Self::Z)];

    fn word(self) -> &'static str {
        self.name()
    }
}

/// A Rust type that a node can keep fields in.
pub(super) trait Stored {
    /// Fills the next field of `contents`, or the next several.
    fn list<'a>(&'a self, contents: &mut Contents<'a>);
    fn children(&self, visit: &mut impl FnMut(NodeId));
    fn replace_children(&mut self, replace: &mut impl FnMut(NodeId) -> NodeId);
}

/// The same for a type that holds no child.
trait Childless {
    fn list<'a>(&'a self, contents: &mut Contents<'a>);
}

impl<T: Childless> Stored for T {
    fn list<'a>(&'a self, contents: &mut Contents<'a>) {
        Childless::list(self, contents);
    }

    fn children(&self, _: &mut impl FnMut(NodeId)) {}

    fn replace_children(&mut self, _: &mut impl FnMut(NodeId) -> NodeId) {}
}

impl Stored for NodeId {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Child(*self));
    }

    fn children(&self, visit: &mut impl FnMut(NodeId)) {
        visit(*self);
    }

    fn replace_children(&mut self, replace: &mut impl FnMut(NodeId) -> NodeId) {
        *self = replace(*self);
    }
}

impl Stored for Option<NodeId> {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(self.map_or(Content::Absent, Content::Child));
    }

    fn children(&self, visit: &mut impl FnMut(NodeId)) {
        self.iter().copied().for_each(visit);
    }

    fn replace_children(&mut self, replace: &mut impl FnMut(NodeId) -> NodeId) {
        *self = self.map(replace);
    }
}

/// One field for each.
impl<const N: usize> Stored for [Option<NodeId>; N] {
    fn list<'a>(&'a self, contents: &mut Contents<'a>) {
        self.iter().for_each(|child| child.list(contents));
    }

    fn children(&self, visit: &mut impl FnMut(NodeId)) {
        self.iter().flatten().copied().for_each(visit);
    }

    fn replace_children(&mut self, replace: &mut impl FnMut(NodeId) -> NodeId) {
        self.iter_mut().for_each(|child| child.replace_children(replace));
    }
}

/// One field that holds a list.
impl Stored for Box<[NodeId]> {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill_list(self.iter().copied().map(Content::Child));
    }

    fn children(&self, visit: &mut impl FnMut(NodeId)) {
        self.iter().copied().for_each(visit);
    }

    fn replace_children(&mut self, replace: &mut impl FnMut(NodeId) -> NodeId) {
        self.iter_mut().for_each(|child| child.replace_children(replace));
    }
}

impl<T: Word> Childless for T {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Word(self.word()));
    }
}

impl Childless for f64 {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::number(*self));
    }
}

impl Childless for i32 {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(integer(*self));
    }
}

impl Childless for u32 {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(integer(*self));
    }
}

impl Childless for [i32; 3] {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill_list(self.map(integer));
    }
}

impl Childless for Box<[f64]> {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill_list(self.iter().copied().map(Content::number));
    }
}

impl Childless for Arc<str> {
    fn list<'a>(&'a self, contents: &mut Contents<'a>) {
        contents.fill(Content::Word(self));
    }
}

impl Childless for Arc<dyn NodeFunction> {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Identity(Arc::as_ptr(self).addr()));
    }
}

impl Childless for NoiseId {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Noise(*self));
    }
}

impl Childless for SplineId {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Spline(*self));
    }
}

impl Childless for ValueLimits {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::number(self.min));
        contents.fill(Content::number(self.max));
    }
}

impl Childless for Option<ValueLimits> {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(self.map_or(Content::Absent, |limits| Content::number(limits.min)));
        contents.fill(self.map_or(Content::Absent, |limits| Content::number(limits.max)));
    }
}

impl Childless for ShaperInputs {
    fn list(&self, contents: &mut Contents<'_>) {
        for input in [self.continentalness, self.erosion, self.weirdness] {
            contents.fill(Content::Expanded(input));
        }
    }
}

impl Childless for Gradient {
    fn list(&self, contents: &mut Contents<'_>) {
        contents.fill(Content::Word(self.axis.word()));
        contents.fill(Content::Word(self.tiling.word()));
        contents.fill(integer(self.from_coordinate));
        contents.fill(integer(self.to_coordinate));
        contents.fill(Content::number(self.from_value.into()));
        contents.fill(Content::number(self.to_value.into()));
    }
}

impl Childless for BlendedNoise {
    fn list(&self, contents: &mut Contents<'_>) {
        for number in
            [self.xz_scale, self.y_scale, self.xz_factor, self.y_factor, self.smear_scale_multiplier]
        {
            contents.fill(Content::number(number));
        }
        contents.fill(self.cell.map_or(Content::Absent, |[width, _]| integer(width)));
        contents.fill(self.cell.map_or(Content::Absent, |[_, height]| integer(height)));
    }
}

impl Childless for Box<Slides> {
    fn list(&self, contents: &mut Contents<'_>) {
        for slide in [self.top, self.bottom] {
            contents.fill(Content::number(slide.target));
            contents.fill(integer(slide.size));
            contents.fill(integer(slide.offset));
        }
        for blocks in [self.cell_height, self.min_y, self.height] {
            contents.fill(integer(blocks));
        }
    }
}

fn integer<'a>(value: impl Into<i64>) -> Content<'a> {
    Content::Integer(value.into())
}
