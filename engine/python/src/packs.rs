//! Stacks of packs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use orogen::{Backend, Error, Limits, Options, PacksBuilder};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::dimension::Dimension;
use crate::errors::{Report, reports};
use crate::function::Function;
use crate::work::run;

/// Where a pack is. One in memory has a name for messages.
#[derive(FromPyObject)]
enum Source {
    Archive(String, PyBackedBytes),
    Files(String, BTreeMap<String, PyBackedBytes>),
    Path(PathBuf),
}

impl Source {
    fn add_to(self, builder: PacksBuilder) -> PacksBuilder {
        match self {
            Self::Archive(name, bytes) => builder.archive(name, &bytes[..]),
            Self::Files(name, files) => {
                builder.memory(name, files.iter().map(|(path, bytes)| (path, &bytes[..])))
            }
            Self::Path(path) => builder.path(path),
        }
    }
}

/// Each pack's name, and its files by their paths.
type Snapshot = Vec<(String, BTreeMap<String, Vec<u8>>)>;

#[pyclass(frozen, module = "orogen._native")]
pub struct Packs {
    packs: orogen::Packs,
    volume_size: u64,
}

#[pymethods]
impl Packs {
    #[new]
    fn open(
        py: Python<'_>,
        sources: Vec<Source>,
        game: Option<String>,
        overlays: Vec<String>,
        changed_limits: BTreeMap<String, u64>,
    ) -> PyResult<Self> {
        let builder =
            sources.into_iter().fold(orogen::Packs::builder(), |builder, source| source.add_to(builder));
        let builder = overlays.into_iter().fold(builder, PacksBuilder::overlay);
        let builder = game.into_iter().fold(builder, PacksBuilder::game);
        run(py, move |_| {
            let mut limits = Limits::default();
            for (name, value) in changed_limits {
                limits.set(&name, value).map_err(Error::Request)?;
            }
            Ok(Self { volume_size: limits.volume_size, packs: builder.limits(limits).open()? })
        })
    }

    fn game(&self) -> String {
        self.packs.game()
    }

    fn warnings(&self) -> Vec<Report> {
        reports(&self.packs.warnings())
    }

    fn check(&self, py: Python<'_>) -> PyResult<Vec<Report>> {
        let packs = self.packs.clone();
        run(py, move |_| Ok(reports(&packs.check())))
    }

    fn ids(&self, py: Python<'_>, kind: String) -> PyResult<Vec<String>> {
        let packs = self.packs.clone();
        run(py, move |_| {
            Ok(match kind.as_str() {
                "dimensions" => packs.dimensions(),
                "presets" => packs.preset_ids(),
                "settings" => packs.settings_ids(),
                "functions" => packs.function_ids(),
                "noises" => packs.noise_ids(),
                "biomes" => packs.biome_ids(),
                _ => bail!("packs have no `{kind}`"),
            })
        })
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        let packs = self.packs.clone();
        run(py, move |_| Ok(orogen::inspect::snapshot(&packs)))
    }

    fn dimension(
        &self,
        py: Python<'_>,
        dimension: Option<String>,
        preset: Option<String>,
        settings: Option<String>,
        backend: String,
    ) -> PyResult<Dimension> {
        let packs = self.packs.clone();
        let volume_size = self.volume_size;
        run(py, move |_| {
            let mut options = options_for(&backend)?;
            options.dimension = dimension;
            options.preset = preset;
            options.settings = settings;
            Ok(Dimension::new(packs.dimension(&options)?, volume_size))
        })
    }

    /// Loads a function without resolving a dimension.
    fn function(&self, py: Python<'_>, name: String, backend: String) -> PyResult<Function> {
        let packs = self.packs.clone();
        let volume_size = self.volume_size;
        run(py, move |_| Ok(Function::new(packs.function(&name, &options_for(&backend)?)?, volume_size)))
    }
}

fn options_for(backend: &str) -> Result<Options> {
    let mut options = Options::default();
    options.backend = match backend {
        "jit" => Backend::Jit,
        "interpreter" => Backend::Interpreter,
        "reference" => Backend::Reference,
        _ => bail!("there is no back end `{backend}`"),
    };
    Ok(options)
}
