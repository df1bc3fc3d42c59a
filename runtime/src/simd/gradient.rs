//! Gradients as four-bit codes.
//!
//! The low three bits of a code give x and z, so that a register of eight entries can serve as a table. Bit 1
//! says whether there is a y, and bit 3 is its sign: at the top of a float, those two bits are the component.
//!
//! That component is not ±1 but ±`Sample::UNIT`, a tiny power of two, and so are all components here.
//! Distances are divided by it, so every product is the same as in the plain form, and exact.

#[cfg(target_arch = "x86_64")]
use super::vector::Sample;

const X: [i8; 8] = [1, -1, 1, -1, 1, -1, 0, 0];
const Z: [i8; 8] = [1, 1, 0, 0, -1, -1, 1, -1];

/// The bits of a component's top byte that may be set. Its other bytes are zero.
pub(super) const SIGN_AND_UNIT: u8 = 0xA0;

const fn direction(code: usize) -> [i8; 3] {
    [X[code & 7], [0, 1, 0, -1][code >> 2 & 2 | code >> 1 & 1], Z[code & 7]]
}

/// The code of a gradient that has two components of ±1.
pub(crate) const fn gradient_code([x, y, z]: [i8; 3]) -> u8 {
    let mut code = 0;
    while direction(code)[0] != x || direction(code)[1] != y || direction(code)[2] != z {
        code += 1;
    }
    code as u8
}

/// Turns eight codes into nibbles that are the top four bits of their components along `axis`, once the bits
/// outside [`SIGN_AND_UNIT`] are cleared.
#[inline(always)]
pub(super) fn top_nibbles(codes: u32, axis: usize) -> u32 {
    let (sign, unit) = match axis {
        0 => (codes << 3, !(codes & codes >> 1)),
        1 => return codes,
        _ => (codes << 1 & (!codes << 2 | codes << 3), !codes | codes >> 1),
    };
    sign & 0x8888_8888 | unit & 0x2222_2222
}

macro_rules! components {
    ($(#[$doc:meta] $name:ident: $type:ty = $values:expr;)*) => {$(
        #[$doc]
        #[cfg(target_arch = "x86_64")]
        pub(super) const $name: [[$type; 16]; 3] = {
            let mut table = [[$values[1]; 16]; 3];
            let mut entry = 0;
            while entry < 48 {
                table[entry / 16][entry % 16] = $values[(direction(entry % 16)[entry / 16] + 1) as usize];
                entry += 1;
            }
            table
        };
    )*};
}

components! {
    /// For each axis, the component of each code.
    SINGLES: f32 = [-f32::UNIT, 0.0, f32::UNIT];
    /// The same in `f64`.
    DOUBLES: f64 = [-f64::UNIT, 0.0, f64::UNIT];
    /// The top bytes of either.
    TOP_BYTES: u8 = [SIGN_AND_UNIT, 0, SIGN_AND_UNIT & 0x7F];
}
