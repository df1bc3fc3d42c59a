//! What a host can add to a chunk's densities: blending with old chunks, and structures.

use std::sync::Arc;

#[cfg(feature = "graphs")]
use orogen_frontend::density::host::{Hook, HookSet};
use orogen_ir::HookId;

/// A pure function of the block, which stands in for `blend_alpha`, `blend_offset` or `beardifier`.
pub trait Field: Send + Sync {
    /// The value at a block. Under 26.3 it is then rounded to `f32`.
    fn sample(&self, block: [i32; 3]) -> f64;

    /// The least and greatest value in the box from `min` to `max` inclusive, if they are known and no
    /// value there is NaN. Work is skipped on the strength of this, so it may be too wide but never too
    /// narrow.
    fn bounds(&self, _min: [i32; 3], _max: [i32; 3]) -> Option<[f64; 2]> {
        None
    }
}

impl<F: Fn([i32; 3]) -> f64 + Send + Sync> Field for F {
    fn sample(&self, block: [i32; 3]) -> f64 {
        self(block)
    }
}

/// A pure function of the block and its density, which stands in for `blend_density`.
pub type BlendDensity = dyn Fn([i32; 3], f64) -> f64 + Send + Sync;

/// The hooks of a sampler context. The two blend fields are always asked at y = 0.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Hooks {
    /// Without it, `blend_alpha` is 1.
    pub blend_alpha: Option<Arc<dyn Field>>,
    /// Without it, `blend_offset` is 0.
    pub blend_offset: Option<Arc<dyn Field>>,
    /// Without it, `blend_density` is its input.
    pub blend_density: Option<Arc<BlendDensity>>,
    /// Without it, `beardifier` is 0.
    pub beardifier: Option<Arc<dyn Field>>,
}

/// One hook that is present.
#[derive(Clone, Copy)]
pub(crate) enum HookRef<'a> {
    Field(&'a dyn Field),
    BlendDensity(&'a BlendDensity),
}

/// It is the density language that gives hooks their numbers.
#[cfg(not(feature = "graphs"))]
impl Hooks {
    pub(crate) fn find(&self, _: HookId) -> Option<HookRef<'_>> {
        None
    }
}

#[cfg(feature = "graphs")]
impl Hooks {
    /// The hook that a kernel calls by `id`, if it is present.
    #[inline]
    pub(crate) fn find(&self, id: HookId) -> Option<HookRef<'_>> {
        match Hook::of(id) {
            Hook::BlendAlpha => self.blend_alpha.as_deref().map(HookRef::Field),
            Hook::BlendOffset => self.blend_offset.as_deref().map(HookRef::Field),
            Hook::BlendDensity => self.blend_density.as_deref().map(HookRef::BlendDensity),
            Hook::Beardifier => self.beardifier.as_deref().map(HookRef::Field),
        }
    }

    pub(crate) fn present(&self) -> HookSet {
        HookSet {
            blend_alpha: self.blend_alpha.is_some(),
            blend_offset: self.blend_offset.is_some(),
            blend_density: self.blend_density.is_some(),
            beardifier: self.beardifier.is_some(),
        }
    }
}

#[cfg(feature = "graphs")]
impl std::fmt::Debug for Hooks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.present().fmt(f)
    }
}
