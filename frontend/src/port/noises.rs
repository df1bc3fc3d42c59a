//! Noise files.

use super::Porter;
use super::json::Id;
use crate::density::noise::{Noise, NoiseShape, Seeding};

/// The limits of 26.3's fields.
const FARTHEST_OCTAVE: i32 = 32;
const MOST_OCTAVES: usize = 32;
const GREATEST_AMPLITUDE: f64 = 1e6;

impl Porter<'_> {
    pub(super) fn noise(&mut self, root: Id) {
        let (Some(first), Some(list)) =
            (self.json.number_at(root, "firstOctave"), self.json.get(root, "amplitudes"))
        else {
            return;
        };
        let amplitudes = self.json.items(list).into_iter().map(|item| self.json.as_f64(item));
        let Some(amplitudes) = amplitudes.collect::<Option<Vec<f64>>>() else { return };
        let form = ModernForm::of(first as i32, &amplitudes);
        for loss in &form.losses {
            self.note_at(list, "noise-form", loss.message(), loss.help());
        }

        for key in ["base_amplitude", "octave_count", "normalize"] {
            self.json.retire(root, key);
        }
        self.json.rename(root, "firstOctave", "base_octave");
        self.json.rename(root, "amplitudes", "amplitude_modifiers");
        let base_octave = self.json.number(form.base_octave);
        self.json.set(root, "base_octave", base_octave);
        let base_amplitude = self.json.number(form.base_amplitude);
        self.json.add_before(root, "amplitude_modifiers", "base_amplitude", base_amplitude);
        if form.modifiers.len() > 1 {
            let count = self.json.number(form.modifiers.len() as u32);
            self.json.add_before(root, "amplitude_modifiers", "octave_count", count);
        }
        if form.modifiers.iter().all(|&modifier| modifier == 1.0) {
            self.json.take(root, "amplitude_modifiers");
        } else if form.modifiers != amplitudes {
            let modifiers = form.modifiers.iter().map(|&modifier| self.json.number(modifier)).collect();
            let modifiers = self.json.list(modifiers);
            self.json.set(root, "amplitude_modifiers", modifiers);
        }
    }
}

/// The nearest that 26.3 comes to an old noise.
struct ModernForm {
    base_octave: i32,
    base_amplitude: f64,
    modifiers: Vec<f64>,
    losses: Vec<Loss>,
}

/// A way in which an old noise has no form in 26.3.
enum Loss {
    Negative,
    FarOctave,
    ManyOctaves,
}

impl Loss {
    fn message(&self) -> &'static str {
        match self {
            Self::Negative => "26.3 takes no negative amplitude, so those octaves are now the other way up",
            Self::FarOctave => "26.3 takes a first octave only from -32 to 32, so this is now another noise",
            Self::ManyOctaves => "26.3 takes no more than 32 octaves, so the finest are dropped",
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::Negative => {
                "if all were negative, put a `negate` around each use; otherwise only the details move"
            }
            Self::FarOctave => "make up the difference with `xz_scale` and `y_scale` where it is used",
            Self::ManyOctaves => "if they were strong enough to show, add them as a second noise",
        }
    }
}

impl ModernForm {
    fn of(first_octave: i32, amplitudes: &[f64]) -> Self {
        let mut losses = Vec::new();
        if amplitudes.iter().any(|&amplitude| amplitude < 0.0) {
            losses.push(Loss::Negative);
        }
        // Zeros at the start can go, if that helps. Each octave has half the share of the one before, so those that
        // move up the list are scaled down.
        let is_awkward = first_octave < -FARTHEST_OCTAVE || amplitudes.len() > MOST_OCTAVES;
        let first_live = amplitudes.iter().position(|&amplitude| amplitude != 0.0);
        let skipped = first_live.filter(|_| is_awkward).unwrap_or(0);
        let scale = libm::scalbn(1.0, -(skipped as i32));
        let first_octave = first_octave.saturating_add(skipped as i32);
        let rest: Vec<f64> = amplitudes[skipped..].iter().map(|amplitude| amplitude.abs() * scale).collect();

        let base_octave = first_octave.clamp(-FARTHEST_OCTAVE, FARTHEST_OCTAVE);
        if base_octave != first_octave && first_live.is_some() {
            losses.push(Loss::FarOctave);
        }
        if rest.iter().skip(MOST_OCTAVES).any(|&amplitude| amplitude != 0.0) {
            losses.push(Loss::ManyOctaves);
        }
        let mut modifiers: Vec<f64> = rest.into_iter().take(MOST_OCTAVES).collect();
        if modifiers.is_empty() {
            modifiers.push(0.0);
        }
        let mut base_amplitude = old_noise(amplitudes).base_amplitude_for(&old_noise(&modifiers));
        let excess = modifiers.iter().fold(GREATEST_AMPLITUDE, |most, &modifier| most.max(modifier))
            / GREATEST_AMPLITUDE;
        modifiers.iter_mut().for_each(|modifier| *modifier = (*modifier / excess).min(GREATEST_AMPLITUDE));
        base_amplitude *= excess;
        // Past 1,024 octaves the old game's own weights are NaN.
        let base_amplitude = if base_amplitude.is_finite() { base_amplitude } else { 1.0 };
        Self { base_octave, base_amplitude, modifiers, losses }
    }
}

/// A noise with these amplitudes. Its weights depend on nothing else.
fn old_noise(amplitudes: &[f64]) -> Noise {
    let shape = NoiseShape::Old { first_octave: 0, amplitudes: amplitudes.to_vec() };
    Noise { id: "".into(), shape, seeding: Seeding::Named }
}
