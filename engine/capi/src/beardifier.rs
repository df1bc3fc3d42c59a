//! The structures that terrain adapts to.

use std::sync::Arc;

use orogen::{Adaptation, Beardifier, Error, Hooks, Piece, Precision};

use crate::argument::array;
use crate::status::invalid;

/// A structure's `terrain_adaptation`.
pub type OrogenAdaptation = u32;

/// `none`.
pub const OROGEN_ADAPTATION_NONE: OrogenAdaptation = 0;
/// `bury`, as for a stronghold.
pub const OROGEN_ADAPTATION_BURY: OrogenAdaptation = 1;
/// `beard_thin`, as for a village.
pub const OROGEN_ADAPTATION_BEARD_THIN: OrogenAdaptation = 2;
/// `beard_box`, as for an ancient city.
pub const OROGEN_ADAPTATION_BEARD_BOX: OrogenAdaptation = 3;
/// `encapsulate`, as for trial chambers.
pub const OROGEN_ADAPTATION_ENCAPSULATE: OrogenAdaptation = 4;

/// A rigid piece of a structure.
#[repr(C)]
pub struct OrogenPiece {
    /// The x, y and z of its box's lowest block.
    pub min: [i32; 3],
    /// Those of its highest block.
    pub max: [i32; 3],
    /// How far its ground level lies above the bottom of the box.
    pub ground_delta: i32,
    /// How terrain adapts to it.
    pub adaptation: OrogenAdaptation,
}

impl OrogenPiece {
    fn read(&self) -> Result<Piece, Error> {
        let adaptation = match self.adaptation {
            OROGEN_ADAPTATION_NONE => Adaptation::None,
            OROGEN_ADAPTATION_BURY => Adaptation::Bury,
            OROGEN_ADAPTATION_BEARD_THIN => Adaptation::BeardThin,
            OROGEN_ADAPTATION_BEARD_BOX => Adaptation::BeardBox,
            OROGEN_ADAPTATION_ENCAPSULATE => Adaptation::Encapsulate,
            other => return Err(invalid(format!("a piece's `adaptation` has the unknown value {other}"))),
        };
        Ok(Piece::new(self.min, self.max, self.ground_delta, adaptation))
    }
}

/// The input of the game's beardifier: the structures near a chunk. Their order decides the last bits.
#[repr(C)]
pub struct OrogenStructures {
    /// The pieces.
    pub pieces: *const OrogenPiece,
    /// How many there are.
    pub piece_count: usize,
    /// The x, ground y and z of each jigsaw junction in turn.
    pub junctions: *const i32,
    /// How many junctions there are.
    pub junction_count: usize,
}

impl OrogenStructures {
    /// # Safety
    /// Both pointers are as [`array`] needs them.
    pub(crate) unsafe fn hooks(structures: Option<&Self>, precision: Precision) -> Result<Hooks, Error> {
        let mut hooks = Hooks::default();
        if let Some(&Self { pieces, piece_count, junctions, junction_count }) = structures {
            // SAFETY: the contract is the same.
            let pieces = unsafe { array(pieces, piece_count, "pieces") }?;
            // SAFETY: likewise, and `[i32; 3]` is three `i32`s in a row.
            let junctions = unsafe { array(junctions.cast(), junction_count, "junctions") }?;
            let pieces = pieces.iter().map(OrogenPiece::read).collect::<Result<_, _>>()?;
            hooks.beardifier = Some(Arc::new(Beardifier::new(precision, pieces, junctions.to_vec())));
        }
        Ok(hooks)
    }
}
