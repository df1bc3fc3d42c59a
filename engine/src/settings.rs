//! The parts of the noise settings that a host needs.

use orogen_frontend::settings;

use crate::{BlockState, Error, Volume};

/// What a noise settings file says besides its functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The file's full id.
    pub id: String,
    /// The y of the lowest block.
    pub min_y: i32,
    /// The number of blocks from there up.
    pub height: u32,
    /// The default fluid fills open blocks below this y.
    pub sea_level: i32,
    /// What solid ground is made of.
    pub default_block: BlockState,
    /// What seas are made of.
    pub default_fluid: BlockState,
}

impl Settings {
    pub(crate) fn new(settings: &settings::Settings) -> Self {
        Self {
            id: settings.id.clone(),
            min_y: settings.min_y,
            height: settings.height.unsigned_abs(),
            sea_level: settings.sea_level,
            default_block: settings.default_block.clone(),
            default_fluid: settings.default_fluid.clone(),
        }
    }

    /// Every block of the chunk at `[x, z]`, over the settings' whole height.
    ///
    /// # Errors
    /// If the height is 0, or the chunk lies outside the 32-bit block coordinates.
    pub fn chunk(&self, position: [i32; 2]) -> Result<Volume, Error> {
        Volume::chunk(position, self.min_y, self.height)
    }
}
