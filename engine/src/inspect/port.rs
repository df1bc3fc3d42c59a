//! Rewriting a pack for 26.3.

use std::collections::BTreeMap;

pub use orogen_frontend::port::{Fate, PortedFile};

use crate::{Diagnostic, Error, Packs};

/// A pack for 26.3, and what its author should know about it.
#[derive(Clone, Debug)]
pub struct Ported {
    /// Its files, by their paths.
    pub files: BTreeMap<String, PortedFile>,
    /// What does not carry over as it was, with its place in the old pack.
    pub notes: Vec<Diagnostic>,
    /// A pack that goes on top of the old ones, and turns each `flat_cache` that 26.3 cannot imitate into a plain cache.
    pub without_steps: BTreeMap<String, Vec<u8>>,
}

/// Rewrites the last pack of `old` to go on top of `new`. A pack with mistakes is ported as far as it can be.
pub fn port(old: &Packs, new: &Packs) -> Result<Ported, Error> {
    let ported = orogen_frontend::port::port(&old.0, &new.0);
    let ported = ported.map_err(orogen_frontend::diagnostic::LoadError::from)?;
    Ok(Ported {
        files: ported.files,
        notes: Diagnostic::all(ported.notes),
        without_steps: ported.without_steps,
    })
}
