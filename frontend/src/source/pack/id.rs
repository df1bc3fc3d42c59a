//! Ids, and the files that they name.

/// A kind of file that ids name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is named after its folder")]
pub enum Registry {
    DensityFunction,
    Noise,
    NoiseSettings,
    MaterialRule,
    MaterialCondition,
    Dimension,
    DimensionType,
    WorldPreset,
}

impl Registry {
    /// Every registry that Orogen reads.
    pub const ALL: [Self; 8] = [
        Self::DensityFunction,
        Self::Noise,
        Self::NoiseSettings,
        Self::MaterialRule,
        Self::MaterialCondition,
        Self::Dimension,
        Self::DimensionType,
        Self::WorldPreset,
    ];

    /// Its folder under `data/<namespace>`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::DensityFunction => "worldgen/density_function",
            Self::Noise => "worldgen/noise",
            Self::NoiseSettings => "worldgen/noise_settings",
            Self::MaterialRule => "worldgen/material_rule",
            Self::MaterialCondition => "worldgen/material_condition",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension_type",
            Self::WorldPreset => "worldgen/world_preset",
        }
    }

    /// The path in a pack of the file that defines `id`.
    pub fn path(self, id: &str) -> String {
        let (namespace, path) = split(id);
        format!("data/{namespace}/{}/{path}.json", self.folder())
    }
}

/// The namespace and path of `id`.
pub(super) fn split(id: &str) -> (&str, &str) {
    match id.split_once(':') {
        Some(("", path)) => ("minecraft", path),
        Some(parts) => parts,
        None => ("minecraft", id),
    }
}

/// `id` with its namespace, which is `minecraft` if it names none.
pub fn full_id(id: &str) -> String {
    let (namespace, path) = split(id);
    format!("{namespace}:{path}")
}

/// Whether `id` has a path, and only the characters that the game allows.
pub fn is_valid_id(id: &str) -> bool {
    let (namespace, path) = split(id);
    is_valid_name(namespace) && !path.is_empty() && path.split('/').all(is_valid_name)
}

/// Whether `name` may be a namespace, or one step of a path.
pub(super) fn is_valid_name(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
}
