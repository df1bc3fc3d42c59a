//! Random noise files and noise settings.

use orogen_frontend::density::graph::Era;
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;
use super::spline::spline;
use crate::pack::TestPack;

/// Gives `pack` random settings, and noises beside its `t:n`.
pub(super) fn vary(dice: &mut Dice, pack: &mut TestPack) {
    let era = pack.game.era();
    pack.legacy_random_source = dice.one_in(4);
    for id in ["t:a", "t:b"] {
        pack.noises.insert(id.to_owned(), noise(dice, era));
    }
    // These ids are seeded in ways of their own under the legacy random source.
    let special = match dice.pick(&["temperature", "vegetation", "offset"]) {
        name if name == "offset" || pack.game < GameVersion::V26_1 => format!("minecraft:{name}"),
        name => format!("minecraft:nether/{name}"),
    };
    let climate = match era {
        Era::Modern => json!({"base_octave": -7, "octave_count": 2}),
        Era::Old => json!({"firstOctave": -7, "amplitudes": [1, 1]}),
    };
    pack.noises.insert(special, climate);

    if era == Era::Old {
        pack.shape["size_horizontal"] = dice.pick(&[1, 2, 1, 4, 3]).into();
        pack.shape["size_vertical"] = dice.pick(&[2, 1, 2, 4, 3]).into();
    }
    if pack.game == GameVersion::V1_18_2 {
        vary_1_18_2(dice, &mut pack.shape);
    }
}

pub(super) fn noise(dice: &mut Dice, era: Era) -> Value {
    let count = if dice.oddly(8) { dice.between(6..=20) } else { dice.between(1..=5) };
    let first = if dice.oddly(6) { dice.between(-32..=32) } else { -dice.between(0..=9) };
    let mut factors: Vec<_> = (0..count).map(|_| dice.pick(&[1.0, 1.0, 0.0, 0.5, 2.0, 0.013, 1.0])).collect();
    if era == Era::Old {
        if dice.oddly(6) {
            factors[0] = dice.pick(&[-1.0, 1e6, 1e308, -0.3]);
        }
        let first = if dice.oddly(16) { dice.pick(&[70, 100, -100]) } else { first };
        return json!({"firstOctave": first, "amplitudes": factors});
    }
    json!({
        "base_octave": first,
        "octave_count": count,
        "base_amplitude": if dice.oddly(6) { dice.pick(&[1e6, 1e-4]) } else { dice.pick(&[1.0, 0.9553, 2.5]) },
        "normalize": ([json!(true), json!(false), json!("legacy")][dice.below(3)]),
        "amplitude_modifiers": factors,
    })
}

fn vary_1_18_2(dice: &mut Dice, shape: &mut Value) {
    shape["min_y"] = dice.pick(&[-64, 0, -16]).into();
    shape["height"] = dice.pick(&[128, 64, 384]).into();
    dice.sampling(&mut shape["sampling"]);
    for slide in ["top_slide", "bottom_slide"] {
        let (size, offset) = (dice.between(0..=6), dice.between(-3..=5));
        shape[slide] = json!({"target": dice.value(), "size": size, "offset": offset});
    }
    for name in ["offset", "factor", "jaggedness"] {
        shape["terrain_shaper"][name] = spline(dice, 1, 1);
    }
}

impl Dice<'_> {
    /// Sets the four scales and factors of an `old_blended_noise`.
    pub(super) fn sampling(&mut self, fields: &mut Value) {
        let usual = [("xz_scale", 0.25), ("y_scale", 0.125), ("xz_factor", 80.0), ("y_factor", 160.0)];
        for (name, usual) in usual {
            fields[name] = self.pick(&[usual, usual, usual, 1.0, 0.37, 0.001, 60.0, 1000.0]).into();
        }
    }
}
