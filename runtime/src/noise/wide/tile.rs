//! Finds the grid in a list of columns, so that work on a coordinate is done once for all that share it.

use crate::Lanes;
use crate::noise::set_bits;

/// The most coordinates that a tile has along x, and along z.
pub(super) const SIDE: usize = 8;

/// The places of a tile that have its first x. Place `x + SIDE · z` is that bit of a `u64`.
pub(super) const FIRST_FILE: u64 = 0x0101_0101_0101_0101;

/// Some columns, each at a place in a small grid.
pub(super) struct Tile {
    /// The grid's x coordinates, and from lane [`SIDE`] its z coordinates.
    pub coordinates: Lanes<f64>,
    /// How many there are of each.
    pub size: [usize; 2],
    /// The column at each place.
    pub columns: [u8; SIDE * SIDE],
    /// The places that have a column.
    pub places: u64,
}

impl Tile {
    /// Takes the first of the columns `rest` out of that set, and as many more as fit.
    ///
    /// Any columns will do, but they share the most when they come in rows of one z.
    #[inline(always)]
    pub(super) fn take(x: &[f64], z: &[f64], rest: &mut u32) -> Self {
        let mut tile = Self { coordinates: [0.0; 16], size: [0, 1], columns: [0; SIDE * SIDE], places: 0 };
        let [mut width, mut row, mut next] = [0; 3];
        tile.coordinates[SIDE] = z[rest.trailing_zeros() as usize];
        for column in set_bits(*rest) {
            if z[column].to_bits() != tile.coordinates[SIDE + row].to_bits() {
                if row + 1 == SIDE {
                    break;
                }
                (row, next) = (row + 1, 0);
                tile.coordinates[SIDE + row] = z[column];
            }
            let mut file = next;
            while file < width && x[column].to_bits() != tile.coordinates[file].to_bits() {
                file += 1;
            }
            if file == SIDE {
                continue;
            }
            if file == width {
                tile.coordinates[file] = x[column];
                width += 1;
            }
            tile.columns[file + SIDE * row] = column as u8;
            tile.places |= 1 << (file + SIDE * row);
            *rest &= !(1 << column);
            next = file + 1;
        }
        tile.size = [width, row + 1];
        tile
    }

    /// The lanes of `coordinates` that `places` use.
    #[inline(always)]
    pub(super) fn lanes_of(places: u64) -> u16 {
        let mut lanes = 0;
        for (row, files) in places.to_le_bytes().into_iter().enumerate() {
            lanes |= u16::from(files) | u16::from(files != 0) << (SIDE + row);
        }
        lanes
    }
}
