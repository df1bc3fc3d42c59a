//! Reads of a volume's values, and of bounds on them.

use orogen_ir::Type;

use super::{groups, pieces, root, spans, volume_patches};
use crate::kernel::Frame;
use crate::kernel::arena::{Masks, View};
use crate::kernel::isa::{Job, lanewise};
use crate::kernel::routines::Number;
use crate::kernel::spaces::{Part, columns};
use crate::{BlockBits, LANES, LayerBits, Real, Simd, Volume};

/// Copies a tile into a buffer that starts at its patch.
struct CopyTile<'a, T, U> {
    values: View<'a, T>,
    tile: &'a Part,
    volume: &'a Volume,
    out: &'a mut [U],
}

impl<T: Number, U: Real> Job for CopyTile<'_, T, U> {
    #[inline(always)]
    fn run(self, _: Simd) {
        let ([xs, ys, zs], height, mut vector) = (self.tile, self.volume.size()[1] as usize, 0);
        for z in zs.clone() {
            let mut index = self.volume.index([xs.start, ys.start, z]);
            for _ in xs.clone() {
                if ys.len() == LANES {
                    let lanes = self.values.get(vector);
                    let lanes: [U; LANES] = lanewise(|lane| U::from_f64(lanes[lane].into()));
                    self.out[index..index + LANES].copy_from_slice(&lanes);
                } else {
                    for (lane, out) in self.out[index..][..ys.len()].iter_mut().enumerate() {
                        *out = U::from_f64(self.values.lane(vector, lane).into());
                    }
                }
                (index, vector) = (index + height, vector + 1);
            }
        }
    }
}

impl Frame<'_> {
    /// Fills `out` at the samples of `wanted`, or at all.
    pub(crate) fn fill<U: Real>(
        &mut self,
        volume: &Volume,
        wanted: Option<&BlockBits>,
        out: &mut [U],
    ) -> Option<()> {
        let (spans, entry, width) = (spans(volume), self.plan.kernel().entry, volume.size()[0] as usize);
        for patch in volume_patches(&spans) {
            let origin = [0, 1, 2].map(|axis| patch[axis].start);
            let layer = |height: usize| (origin[1] + height) / LANES;
            let is_wanted = |heights: &std::ops::Range<usize>| {
                wanted.is_none_or(|wanted| wanted.layer(layer(heights.start)) != LayerBits::Uniform(false))
            };
            let layers = pieces(0..patch[1].len(), LANES, 0).filter(is_wanted);
            let Some(highest) = layers.clone().next_back() else { continue };
            self.place(root(), spans, patch.clone(), false)?;
            if wanted.is_some() {
                // From the bottom, so that tables have the windows that other reads have left in column cells.
                self.scratch.spaces.want(root(), 0..highest.end, false);
            }
            let (out, result) = (&mut out[volume.index(origin)..], self.plan.stage(entry).results[0]);
            for [xs, zs] in groups(&spans, &patch) {
                for ys in layers.clone() {
                    let mask = wanted.map(|wanted| {
                        let mut mask = Masks::default();
                        for (word, [x, z]) in mask.iter_mut().zip(columns(&xs, &zs)) {
                            *word = wanted.word(layer(ys.start), origin[0] + x + width * (origin[2] + z));
                        }
                        mask
                    });
                    if mask == Some(Masks::default()) {
                        continue;
                    }
                    let tile = [xs.clone(), ys, zs.clone()];
                    self.run_blocks(root(), entry, &tile, mask.as_ref())?;
                    let (arena, simd, tile, out) = (self.arena(), self.plan.simd(), &tile, &mut *out);
                    match result {
                        (slot, Type::F32) => {
                            CopyTile { values: arena.vectors::<f32>(slot), tile, volume, out }.run_wide(simd)
                        }
                        (slot, _) => {
                            CopyTile { values: arena.vectors::<f64>(slot), tile, volume, out }.run_wide(simd)
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// Encloses every value of a volume, if that can be done without 3D noise.
    pub(crate) fn bounds(&mut self, volume: &Volume) -> Option<Option<[f64; 2]>> {
        let (Some(stage), spans) = (self.plan.kernel().estimate, spans(volume)) else { return Some(None) };
        let mut hull = [f64::INFINITY, f64::NEG_INFINITY];
        for patch in volume_patches(&spans) {
            self.place(root(), spans, patch.clone(), false)?;
            self.estimate(0..patch[1].len())?;
            let [lo, hi] = [0, 1].map(|end| match self.plan.stage(stage).results[end] {
                (slot, Type::F32) => self.arena().get::<f32>(slot).into(),
                (slot, _) => self.arena().get::<f64>(slot),
            });
            if lo.is_nan() || hi.is_nan() {
                return Some(None);
            }
            hull = [hull[0].min(lo), hull[1].max(hi)];
        }
        Some(Some(hull))
    }
}
