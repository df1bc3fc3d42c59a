//! The few strong octaves of a sum, and how far the whole sum can lie from them.

use super::{Layer, magnitude};
use crate::Type;

/// The faint octaves should make up at most this share of a sum's magnitude. With a smaller share more octaves are
/// summed for every corner, and with a greater one more corners are left in doubt.
const FAINT_SHARE: f64 = 1.0 / 24.0;

/// Unless half of the octaves are faint, little is saved. To get there, their share may be as great as this.
const GREATEST_FAINT_SHARE: f64 = 1.0 / 8.0;

/// A part of a stack that stands in for all of it.
pub(crate) struct StrongOctaves {
    pub layers: Vec<Layer>,
    /// The greatest distance between their sum and the whole stack's, as both are computed in the float type. It
    /// is a value of that type, and holds wherever [`magnitude`] does.
    pub error: f64,
}

impl StrongOctaves {
    /// Gives `None` where more than half of the layers are strong.
    ///
    /// A layer's term has the same bits in both sums. So they differ by the faint terms, and by the rounding of at
    /// most `2n` additions, each of which errs by half an epsilon of the stack's magnitude at most.
    pub fn of(layers: &[Layer], ty: Type) -> Option<Self> {
        let strength = |layer: &Layer| magnitude(std::slice::from_ref(layer));
        let whole = magnitude(layers);
        let mut strong = layers.to_vec();
        strong.sort_by(|a, b| strength(b).total_cmp(&strength(a)));

        let count_for = |faint_share: f64| {
            let mut count = strong.len();
            let mut dropped = 0.0;
            while count > 1 && dropped + strength(&strong[count - 1]) <= whole * faint_share {
                count -= 1;
                dropped += strength(&strong[count]);
            }
            count
        };
        let half = layers.len() / 2;
        if count_for(GREATEST_FAINT_SHARE) > half {
            return None;
        }
        let count = count_for(FAINT_SHARE).min(half);
        let faint = strong.split_off(count);
        let rounding = layers.len() as f64 * ty.epsilon() * whole;
        // The factor and the last term make sure that rounding the error to its type does not lessen it.
        let error = (magnitude(&faint) + rounding) * (1.0 + 2.0 * ty.epsilon()) + ty.least_normal();
        Some(Self { layers: strong, error: ty.round(error) })
    }
}
