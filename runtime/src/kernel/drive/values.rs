//! Reads of a volume's values, and of bounds on them.

use orogen_frontend::ir::Type;

use super::{groups, pieces, root, spans, volume_patches};
use crate::kernel::arena::Masks;
use crate::kernel::routines::Number;
use crate::kernel::spaces::{Part, columns};
use crate::kernel::{Frame, Slot};
use crate::{BlockBits, LANES, LayerBits, Real, Volume};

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
            let (Some(lowest), Some(highest)) = (layers.clone().next(), layers.clone().next_back()) else {
                continue;
            };
            self.place(root(), spans, patch.clone(), false)?;
            if wanted.is_some() {
                self.scratch.spaces.want(root(), lowest.start..highest.end, false);
            }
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
                    let out = &mut out[volume.index(origin)..];
                    match self.plan.stage(entry).results[0] {
                        (slot, Type::F32) => self.copy_tile::<f32, U>(slot, &tile, volume, out),
                        (slot, _) => self.copy_tile::<f64, U>(slot, &tile, volume, out),
                    }
                }
            }
        }
        Some(())
    }

    #[inline]
    fn copy_tile<T: Number, U: Real>(&self, slot: Slot, [xs, ys, zs]: &Part, volume: &Volume, out: &mut [U]) {
        let (values, mut vector) = (self.arena().vectors::<T>(slot), 0);
        for z in zs.clone() {
            for x in xs.clone() {
                let (out, lanes) = (&mut out[volume.index([x, 0, z])..][ys.clone()], values.get(vector));
                match <&mut [U; LANES]>::try_from(&mut *out) {
                    Ok(out) => *out = lanes.map(|value| U::from_f64(value.into())),
                    Err(_) => {
                        out.iter_mut().zip(lanes).for_each(|(out, value)| *out = U::from_f64(value.into()))
                    }
                }
                vector += 1;
            }
        }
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
