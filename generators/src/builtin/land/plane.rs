//! The ground of `flat_v1`.

use orogen_runtime::Error;

use super::{Column, Land, Plot};
use crate::builtin::biome::{Climate, Relief};
use crate::builtin::fields::{Field, Reader};

/// Grass and ocean, whose surfaces are one plane.
pub struct Plane(pub Reader);

impl Plane {
    /// The height of the grass and of the water.
    pub const HEIGHT: f32 = 0.0;
}

impl Land for Plane {
    fn plot(&mut self, chunk: [i32; 2]) -> Result<Plot, Error> {
        let mut ground = [0.0];
        self.0.grid(Field::FlatGround, chunk.map(|chunk| chunk * 16 + 8), 1, &mut ground)?;
        let relief = if ground[0] < Self::HEIGHT { Relief::Sea } else { Relief::Inland };
        Ok(Plot::level(Column::new(ground[0] as i32, Self::HEIGHT, Climate::MILD, relief), Self::HEIGHT))
    }
}
