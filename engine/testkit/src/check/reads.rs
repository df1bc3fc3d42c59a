//! What each kind of read must give, in terms of `sample` and `fill` on the reference evaluator.

use orogen_frontend::density::graph::Era;
use orogen_runtime::{BlockBits, Context, Error, Real, Sampler, Volume};

use super::Seen;
use super::guard::guarded;
use crate::case::{Ask, blocks, mask};
use crate::same_bits;

/// What buffers hold before a read.
const MARKER: f64 = 777.0;

/// The reference evaluator's value at each block that a read covers.
pub(super) struct Expected {
    blocks: Vec<[i32; 3]>,
    values: Vec<f64>,
}

impl Expected {
    pub fn note(&self, seen: &mut Seen) {
        seen.variety |= self.varies();
        seen.non_finite |= self.values.iter().any(|value| !value.is_finite());
    }

    fn varies(&self) -> bool {
        let mut finite = self.values.iter().filter(|value| value.is_finite());
        finite.next().is_some_and(|first| finite.any(|value| value != first))
    }

    fn crosses_zero(&self) -> bool {
        [false, true].iter().all(|&solid| self.values.iter().any(|&value| (value > 0.0) == solid))
    }

    /// Fails at the first sample for which `fault`, given its index and right value, names what was got.
    fn each(&self, fault: impl Fn(usize, f64) -> Option<String>) -> Result<(), String> {
        let mut faults = self.values.iter().enumerate().filter_map(|(i, &value)| Some((i, fault(i, value)?)));
        let Some((index, got)) = faults.next() else { return Ok(()) };
        Err(format!(
            "sample {index} at {:?} is {:?}, but got {got} ({} of {} samples are wrong)",
            self.blocks[index],
            self.values[index],
            1 + faults.count(),
            self.values.len(),
        ))
    }

    fn equal<T: Real>(&self, got: &[T], wanted: impl Fn(usize) -> bool) -> Result<(), String> {
        self.each(|i, value| (wanted(i) && !same_bits(got[i], value)).then(|| format!("{:?}", got[i].into())))
    }
}

/// A function in a context.
pub(super) struct Reader<'a> {
    pub sampler: Sampler,
    pub context: &'a mut Context,
    pub era: Era,
}

impl Reader<'_> {
    pub fn expect(&mut self, ask: &Ask) -> Result<Expected, Error> {
        match ask {
            Ask::Sample(blocks) | Ask::SampleMany(blocks) => {
                let values = blocks.iter().map(|&block| self.sampler.sample(self.context, block));
                Ok(Expected { blocks: blocks.clone(), values: values.collect::<Result<_, _>>()? })
            }
            Ask::Heights(volume) => {
                let height = volume.size()[1];
                let mut values = vec![0.0; volume.samples()];
                let bottoms = blocks(volume).step_by(height as usize);
                for (bottom, column) in bottoms.zip(values.chunks_mut(height as usize)) {
                    self.sampler.fill(self.context, &Volume::new(bottom, [1, height, 1], [1; 3])?, column)?;
                }
                Ok(Expected { blocks: blocks(volume).collect(), values })
            }
            Ask::Fill(volume)
            | Ask::FillWide(volume)
            | Ask::FillWhere(volume, _)
            | Ask::Solid(volume)
            | Ask::Bounds(volume) => {
                let mut values = vec![0.0; volume.samples()];
                self.sampler.fill(self.context, volume, &mut values)?;
                Ok(Expected { blocks: blocks(volume).collect(), values })
            }
        }
    }

    pub fn compare(&mut self, ask: &Ask, expected: &Expected, seen: &mut Seen) -> Result<(), String> {
        let narrow = self.era == Era::Modern;
        match ask {
            Ask::Sample(blocks) => {
                let got = blocks.iter().map(|&block| self.sampler.sample(self.context, block));
                let got = got.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
                expected.equal(&got, |_| true)
            }
            Ask::SampleMany(blocks) => {
                let got =
                    guarded(blocks.len(), MARKER, |out| self.sampler.sample_many(self.context, blocks, out))?;
                expected.equal(&got, |_| true)
            }
            Ask::Fill(volume) if narrow => self.fill::<f32>(volume, expected),
            Ask::Fill(volume) | Ask::FillWide(volume) => self.fill::<f64>(volume, expected),
            Ask::FillWhere(volume, number) if narrow && number % 4 != 0 => {
                self.fill_where::<f32>(volume, &mask(volume, *number), expected)
            }
            Ask::FillWhere(volume, number) => {
                self.fill_where::<f64>(volume, &mask(volume, *number), expected)
            }
            Ask::Solid(volume) => {
                seen.surface |= expected.crosses_zero();
                self.solid(volume, expected)
            }
            Ask::Heights(volume) => {
                seen.surface |= expected.crosses_zero();
                self.heights(volume, expected)
            }
            Ask::Bounds(volume) => {
                let bounds = self.sampler.bounds(self.context, volume).map_err(|error| error.to_string())?;
                let Some([low, high]) = bounds.map(|bounds| bounds.ends()) else { return Ok(()) };
                seen.bound |= low.is_finite() && high.is_finite() && expected.varies();
                let outside = |value| !(low..=high).contains(&value);
                expected.each(|_, value| outside(value).then(|| format!("the bound [{low:?}, {high:?}]")))
            }
        }
    }

    fn fill<T: Real>(&mut self, volume: &Volume, expected: &Expected) -> Result<(), String> {
        let fill = |out: &mut [T]| self.sampler.fill(self.context, volume, out);
        expected.equal(&guarded(volume.samples(), T::from_f64(MARKER), fill)?, |_| true)
    }

    fn fill_where<T: Real>(
        &mut self,
        volume: &Volume,
        wanted: &BlockBits,
        expected: &Expected,
    ) -> Result<(), String> {
        let height = volume.size()[1] as usize;
        let fill = |out: &mut [T]| self.sampler.fill_where(self.context, volume, wanted, out);
        let got = guarded(volume.samples(), T::from_f64(MARKER), fill)?;
        expected.equal(&got, |index| wanted.get(index / height, index % height))
    }

    fn solid(&mut self, volume: &Volume, expected: &Expected) -> Result<(), String> {
        let height = volume.size()[1] as usize;
        let mut bits = mask(volume, 0);
        self.sampler.solid(self.context, volume, &mut bits).map_err(|error| error.to_string())?;
        expected.each(|index, value| {
            let solid = bits.get(index / height, index % height);
            (solid != (value > 0.0)).then(|| if solid { "solid" } else { "open" }.to_owned())
        })?;
        if bits.count() != expected.values.iter().filter(|&&value| value > 0.0).count() {
            return Err("bits above the volume are set".to_owned());
        }
        Ok(())
    }

    fn heights(&mut self, volume: &Volume, expected: &Expected) -> Result<(), String> {
        let height = volume.size()[1] as usize;
        let columns = volume.samples() / height;
        let got = guarded(columns, MARKER as i32, |out| self.sampler.heights(self.context, volume, out))?;
        for (column, (values, got)) in expected.values.chunks(height).zip(got).enumerate() {
            let [x, bottom, z] = expected.blocks[column * height];
            let filled = values.iter().rposition(|&value| value > 0.0).map_or(0, |top| top + 1);
            let right = bottom.wrapping_add(filled as i32);
            if got != right {
                return Err(format!("the height at {x},{z} is {right}, but got {got}"));
            }
        }
        Ok(())
    }
}
