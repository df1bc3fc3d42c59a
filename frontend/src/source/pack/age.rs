//! Files from before 1.18.2, when terrain had no density functions.

use super::id::{Registry, full_id};
use crate::diagnostic::Diagnostic;
use crate::source::json::Value;

/// The code of the error for such a file.
pub(crate) const TOO_OLD: &str = "too-old";

/// The error for `object`, a file of `registry` or the same written out, if it has a form that 1.18.2 did away with.
pub(crate) fn too_old(registry: Registry, object: Value<'_>) -> Option<Diagnostic> {
    let any_of = |keys: &[&str]| keys.iter().find_map(|key| object.get(key));
    let sign = match registry {
        Registry::NoiseSettings if object.get("noise_router").is_none() => {
            any_of(&["bedrock_roof_position", "noise_caves_enabled", "structures"])
                .or_else(|| object.get("noise")?.get("density_factor"))
                .or_else(|| object.get("noise")?.get("sampling"))
        }
        // Heights became fields in 1.17.
        Registry::DimensionType if any_of(&["min_y", "height"]).is_none() => any_of(&["ultrawarm", "shrunk"]),
        Registry::Dimension => {
            let source = object.get("generator")?.get("biome_source")?;
            let is_layered =
                |kind: &Value<'_>| kind.as_str().map(full_id).as_deref() == Some("minecraft:vanilla_layered");
            source.get("type").filter(is_layered).or_else(|| source.get("altitude_noise"))
        }
        _ => None,
    }?;
    let message = "this file is too old: it is for a Minecraft before 1.18.2, which had no density functions";
    let help = "use an edition of the pack for 1.18.2 or later, or write its terrain anew: `orogen new` gives a start";
    Some(sign.error(TOO_OLD, message).with_help(help))
}
