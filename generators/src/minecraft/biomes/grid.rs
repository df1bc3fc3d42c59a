//! Single look-ups over a level grid, as for a map.

use orogen_runtime::{Error, Volume};

use super::finder::{BiomeFinder, require_length};

/// About how many look-ups are asked for at once.
const BATCH: usize = 1024;

/// The samples of a grid along one axis, which may be closer together than quarts are.
struct Line {
    /// The quarts that hold a sample, each once.
    quarts: Vec<i32>,
    /// For each sample, the index of its quart.
    indices: Vec<usize>,
}

impl Line {
    fn new(grid: &Volume, axis: usize) -> Self {
        let mut line = Self { quarts: Vec::new(), indices: Vec::new() };
        for sample in 0..grid.size()[axis] as usize {
            let quart = grid.position([sample; 3])[axis] >> 2;
            if line.quarts.last() != Some(&quart) {
                line.quarts.push(quart);
            }
            line.indices.push(line.quarts.len() - 1);
        }
        line
    }
}

impl BiomeFinder {
    /// A single look-up at the quart of each block of `grid`, x fastest. The grid is one block high.
    pub fn grid(&mut self, grid: &Volume, out: &mut [u16]) -> Result<(), Error> {
        require_length(out, grid.samples())?;
        let y = grid.min()[1] >> 2;
        let across = Line::new(grid, 0);
        let along = Line::new(grid, 2);
        let width = across.quarts.len();
        let rows_in_batch = BATCH.div_ceil(width);

        let mut quarts = Vec::new();
        let mut biomes = Vec::new();
        let mut rows = out.chunks_mut(across.indices.len()).zip(&along.indices).peekable();
        for (batch, zs) in along.quarts.chunks(rows_in_batch).enumerate() {
            quarts.clear();
            for &z in zs {
                quarts.extend(across.quarts.iter().map(|&x| [x, y, z]));
            }
            biomes.resize(quarts.len(), 0);
            self.look_up_many(&quarts, &mut biomes)?;
            while let Some((out, row)) = rows.next_if(|&(_, row)| row / rows_in_batch == batch) {
                let biomes = &biomes[row % rows_in_batch * width..];
                out.iter_mut().zip(&across.indices).for_each(|(out, &index)| *out = biomes[index]);
            }
        }
        Ok(())
    }
}
