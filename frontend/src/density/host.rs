//! Node types that a host supplies, such as those of mods.

use std::sync::Arc;

pub use orogen_ir::{Batch, Domain, NodeFunction};
use orogen_ir::{HookId, HookMask};

/// A kind of node that a host registers under a type id.
pub trait NodeType: Send + Sync {
    /// The JSON fields that hold density functions, in the order that [`Batch::child`] numbers them.
    fn children(&self) -> Vec<String> {
        Vec::new()
    }

    /// Makes one node from its other JSON fields.
    ///
    /// # Errors
    /// A message for the pack's author, which is shown at the node's place in its file.
    fn build(
        &self,
        fields: &serde_json::Map<String, serde_json::Value>,
    ) -> Result<Arc<dyn NodeFunction>, String>;
}

/// One of the functions that a host may give a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each hook is named after its node type")]
pub enum Hook {
    BlendAlpha,
    BlendOffset,
    BlendDensity,
    Beardifier,
}

impl Hook {
    /// Every hook, in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::BlendAlpha, Self::BlendOffset, Self::BlendDensity, Self::Beardifier];

    /// Its number in the IR.
    pub fn id(self) -> HookId {
        HookId(self as u8)
    }

    /// The hook with a number that [`Self::id`] gave.
    pub fn of(id: HookId) -> Self {
        Self::ALL[usize::from(id.0)]
    }

    /// The name of its node type.
    pub fn name(self) -> &'static str {
        match self {
            Self::BlendAlpha => "blend_alpha",
            Self::BlendOffset => "blend_offset",
            Self::BlendDensity => "blend_density",
            Self::Beardifier => "beardifier",
        }
    }
}

/// Which of a context's four hooks are present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each field is named after its node type")]
pub struct HookSet {
    pub blend_alpha: bool,
    pub blend_offset: bool,
    pub blend_density: bool,
    pub beardifier: bool,
}

impl HookSet {
    /// Every hook, with which declared ranges are at their widest.
    pub const ALL: Self =
        Self { blend_alpha: true, blend_offset: true, blend_density: true, beardifier: true };

    /// Whether `hook` is present.
    pub fn has(self, hook: Hook) -> bool {
        match hook {
            Hook::BlendAlpha => self.blend_alpha,
            Hook::BlendOffset => self.blend_offset,
            Hook::BlendDensity => self.blend_density,
            Hook::Beardifier => self.beardifier,
        }
    }

    /// The hooks that are in either set.
    pub(crate) fn union(self, other: Self) -> Self {
        Self::of(|hook| self.has(hook) || other.has(hook))
    }

    /// The hooks that are in both sets.
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self::of(|hook| self.has(hook) && other.has(hook))
    }

    fn of(is_present: impl Fn(Hook) -> bool) -> Self {
        Self {
            blend_alpha: is_present(Hook::BlendAlpha),
            blend_offset: is_present(Hook::BlendOffset),
            blend_density: is_present(Hook::BlendDensity),
            beardifier: is_present(Hook::Beardifier),
        }
    }

    /// The same set in the IR's terms.
    pub fn mask(self) -> HookMask {
        Hook::ALL.into_iter().filter(|&hook| self.has(hook)).map(Hook::id).collect()
    }
}
