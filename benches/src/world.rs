//! The packs that are measured.

use std::path::PathBuf;

use anyhow::{Context, Result};
use orogen::generators::GeneratorId;
use orogen::{Function, Options, Packs};

/// A function, with the packs and settings that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum World {
    /// Orogen's own overworld.
    Embedded,
    /// Arithmetic and splines, without noise.
    Arithmetic,
    /// The overworld of 26.3.
    Overworld,
    /// The End of 26.3.
    End,
    /// The overworld of 26.2.
    OldOverworld,
    /// The Tectonic pack on 1.21.11, which is 2,000 blocks tall.
    Tectonic,
    /// A built-in world generator. Its blocks come with their decoration.
    BuiltIn(GeneratorId),
}

impl World {
    /// A short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Embedded => "embedded",
            Self::Arithmetic => "arithmetic",
            Self::Overworld => "26.3",
            Self::End => "26.3-end",
            Self::OldOverworld => "26.2",
            Self::Tectonic => "tectonic",
            Self::BuiltIn(id) => id.as_str(),
        }
    }

    fn folders(self) -> &'static [&'static str] {
        match self {
            Self::Embedded | Self::Arithmetic | Self::BuiltIn(_) => &[],
            Self::Overworld | Self::End => &["vanilla-26.3"],
            Self::OldOverworld => &["vanilla-26.2"],
            Self::Tectonic => &["vanilla-1.21.11", "tectonic-3-fork"],
        }
    }

    /// Whether its packs are under `OROGEN_TEST_DATA`, or it needs none.
    pub fn is_at_hand(self) -> bool {
        self.folders().iter().all(|folder| path(folder).is_some_and(|path| path.is_dir()))
    }

    /// Opens its packs.
    pub fn packs(self) -> Result<Packs> {
        let mut builder = Packs::builder();
        for folder in self.folders() {
            builder = builder.path(path(folder).context("OROGEN_TEST_DATA is not set")?);
        }
        if self == Self::Tectonic {
            builder = builder.game("1.21.5").overlay("overlay.datapack");
        }
        Ok(builder.open()?)
    }

    /// The default options with its noise settings.
    pub fn options(self) -> Options {
        if self == Self::End { Options::for_settings("minecraft:end") } else { Options::default() }
    }

    /// Opens its packs and loads its function.
    pub fn function(self, options: &Options) -> Result<Function> {
        let name = match self {
            Self::Arithmetic => include_str!("../graphs/arithmetic.json"),
            _ => "noise_router.final_density",
        };
        Ok(self.packs()?.function(name, options)?)
    }
}

fn path(pack: &str) -> Option<PathBuf> {
    std::env::var_os("OROGEN_TEST_DATA").map(|root| PathBuf::from(root).join("packs").join(pack))
}
