//! Gradients as four-bit codes.
//!
//! The low three bits of a code give x and z, and the high two give y, so that a register of eight entries
//! can serve as a table for either.

const X: [f32; 8] = [1.0, -1.0, 0.0, 0.0, 1.0, -1.0, 1.0, -1.0];
const Y: [f32; 4] = [1.0, 0.0, -1.0, 0.0];
const Z: [f32; 8] = [0.0, 0.0, 1.0, -1.0, 1.0, 1.0, -1.0, -1.0];

/// For each axis, the component of each code.
pub(super) const SINGLES: [[f32; 16]; 3] = {
    let mut table = [[0.0; 16]; 3];
    let mut code = 0;
    while code < 16 {
        (table[0][code], table[1][code], table[2][code]) = (X[code & 7], Y[code >> 2], Z[code & 7]);
        code += 1;
    }
    table
};

/// [`SINGLES`], widened.
pub(super) const DOUBLES: [[f64; 16]; 3] = {
    let mut table = [[0.0; 16]; 3];
    let mut entry = 0;
    while entry < 48 {
        table[entry / 16][entry % 16] = SINGLES[entry / 16][entry % 16] as f64;
        entry += 1;
    }
    table
};

/// The code of a gradient that has two components of ±1.
pub(in crate::noise) const fn gradient_code([x, y, z]: [i8; 3]) -> u8 {
    let mut code = 0;
    while X[code & 7] as i8 != x || Y[code >> 2] as i8 != y || Z[code & 7] as i8 != z {
        code += 1;
    }
    code as u8
}
