//! Game versions, which Orogen tells apart by their data pack format.

use std::fmt;
use std::str::FromStr;

use crate::density::graph::Era;

/// A data pack format, which stands for the releases that share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameVersion {
    /// The format number.
    pub major: u32,
    /// Its minor part, 0 before 1.21.9 but for [`Self::V1_19_3`].
    pub minor: u32,
}

/// Each format with the releases that use it, oldest first.
const RELEASES: &[(GameVersion, &[&str])] = &[
    (GameVersion::V1_18_2, &["1.18.2"]),
    (GameVersion::V1_19, &["1.19", "1.19.1", "1.19.2"]),
    (GameVersion::V1_19_3, &["1.19.3"]),
    (GameVersion::V1_19_4, &["1.19.4"]),
    (GameVersion::V1_20, &["1.20", "1.20.1"]),
    (GameVersion::new(18, 0), &["1.20.2"]),
    (GameVersion::new(26, 0), &["1.20.3", "1.20.4"]),
    (GameVersion::V1_20_5, &["1.20.5", "1.20.6"]),
    (GameVersion::new(48, 0), &["1.21", "1.21.1"]),
    (GameVersion::V1_21_2, &["1.21.2", "1.21.3"]),
    (GameVersion::V1_21_4, &["1.21.4"]),
    (GameVersion::V1_21_5, &["1.21.5"]),
    (GameVersion::new(80, 0), &["1.21.6"]),
    (GameVersion::new(81, 0), &["1.21.7", "1.21.8"]),
    (GameVersion::new(88, 0), &["1.21.9", "1.21.10"]),
    (GameVersion::V1_21_11, &["1.21.11"]),
    (GameVersion::V26_1, &["26.1", "26.1.1", "26.1.2"]),
    (GameVersion::V26_2, &["26.2"]),
    (GameVersion::V26_3, &["26.3"]),
];

impl GameVersion {
    /// 1.18.2, the first release with density functions.
    pub const V1_18_2: Self = Self::new(9, 0);
    /// 1.19.
    pub const V1_19: Self = Self::new(10, 0);
    /// 1.19.3. It has the format of 1.19, but settles ties between biomes differently, so it is given a minor part.
    pub const V1_19_3: Self = Self::new(10, 1);
    /// 1.19.4.
    pub const V1_19_4: Self = Self::new(12, 0);
    /// 1.20.
    pub const V1_20: Self = Self::new(15, 0);
    /// 1.20.5.
    pub const V1_20_5: Self = Self::new(41, 0);
    /// 1.21.2.
    pub const V1_21_2: Self = Self::new(57, 0);
    /// 1.21.4.
    pub const V1_21_4: Self = Self::new(61, 0);
    /// 1.21.5.
    pub const V1_21_5: Self = Self::new(71, 0);
    /// 1.21.11.
    pub const V1_21_11: Self = Self::new(94, 1);
    /// 26.1.
    pub const V26_1: Self = Self::new(101, 1);
    /// 26.2, the last release of the old era.
    pub const V26_2: Self = Self::new(107, 1);
    /// 26.3.
    pub const V26_3: Self = Self::new(121, 0);

    /// The first format with overlays.
    pub(crate) const OVERLAYS: u32 = 16;
    /// The first format with a minor part, and with `min_format` and `max_format`.
    pub(crate) const MINOR_FORMATS: u32 = 82;
    /// The first format whose JSON reader is strict.
    pub(crate) const STRICT_JSON: u32 = 75;
    /// The first format with `invert`, `find_top_surface` and `preliminary_surface_level`.
    pub(crate) const TOP_SURFACE: u32 = 82;
    /// The first format in which the Nether's climate noises have ids of their own.
    pub(crate) const NETHER_NOISES: u32 = 95;
    /// The first format with `interval_select`, and without `weird_scaled_sampler`.
    pub(crate) const INTERVAL_SELECT: u32 = 104;
    /// The first format whose files have the shape of 26.3's.
    pub(crate) const MODERN: u32 = 118;

    /// The format `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// The numerical system of this version.
    pub fn era(self) -> Era {
        if self.major >= Self::MODERN { Era::Modern } else { Era::Old }
    }

    /// Refuses formats that have no density functions, and the snapshots that mix the two eras.
    pub(crate) fn supported(self) -> Result<Self, UnknownVersion> {
        let why = match self.major {
            major if major < Self::V1_18_2.major => "density functions began with 1.18.2, which is format 9",
            major if major > Self::V26_2.major && major < Self::MODERN => {
                "formats 108 to 117 are snapshots between 26.2 and 26.3"
            }
            _ => return Ok(self),
        };
        Err(UnknownVersion(format!("pack format {} is not supported: {why}", self.major)))
    }

    /// The formats of the releases, oldest first.
    pub(crate) fn releases() -> impl DoubleEndedIterator<Item = Self> {
        RELEASES.iter().map(|&(version, _)| version)
    }

    /// Whether a release has this format.
    pub(crate) fn is_release(self) -> bool {
        Self::releases().any(|release| release == self)
    }

    /// The format `major`, with the minor part that its release has.
    pub(crate) fn of_major(major: u32) -> Self {
        Self::releases().find(|release| release.major == major).unwrap_or(Self::new(major, 0))
    }
}

/// The first release with this format, or else the format's number. `from_str` reads either back.
impl fmt::Display for GameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match RELEASES.iter().find(|(version, _)| version == self) {
            Some((_, names)) => f.write_str(names[0]),
            None if *self == Self::of_major(self.major) => write!(f, "{}", self.major),
            None => write!(f, "{}.{}", self.major, self.minor),
        }
    }
}

/// Text that names no supported version.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownVersion(String);

/// Reads a release (`1.21.5`, `26.3`) or a pack format (`71`, `94.1`).
impl FromStr for GameVersion {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        let text = text.trim();
        let is_release = |name: &&str| *name == text || Some(*name) == text.strip_suffix(".0");
        if let Some(&(version, _)) = RELEASES.iter().find(|(_, names)| names.iter().any(is_release)) {
            return Ok(version);
        }
        let numbers: Result<Vec<u32>, _> = text.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major]) => Self::of_major(major).supported(),
            // No earlier format has a minor part, so `26.4` is a release and not a format.
            Ok(&[major, minor]) if major >= Self::MINOR_FORMATS => Self::new(major, minor).supported(),
            _ => Err(UnknownVersion(format!(
                "unknown game version `{text}`: give a release from 1.18.2 to 26.3, or a pack format number"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_and_formats_are_read() {
        for (text, major, minor) in [
            ("1.18.2", 9, 0),
            ("1.19.3", 10, 1),
            ("10", 10, 0),
            ("1.21.0", 48, 0),
            ("1.21.10", 88, 0),
            (" 26.1.2", 101, 1),
            ("26", 26, 0),
            ("94", 94, 1),
            ("94.0", 94, 0),
            ("130", 130, 0),
        ] {
            let version = GameVersion::new(major, minor);
            assert_eq!((text.parse(), version.to_string().parse()), (Ok(version), Ok(version)), "{text}");
        }
        for text in ["", "1.18", "1.21.12", "26.4", "8", "112", "latest", "-1"] {
            assert!(text.parse::<GameVersion>().is_err(), "{text}");
        }
    }
}
