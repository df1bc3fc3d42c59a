//! Single look-ups over a level grid, as for a map.

use orogen_runtime::{Error, Volume};

use super::Reads;
use super::finder::{BiomeFinder, require_length};

/// The rows that are read together, z fastest. Look-ups that follow one another then cover a compact patch, which
/// suits both the noise and the search.
const STRIP: usize = 16;

/// The columns of a strip that are asked for at once.
const BATCH: usize = 64;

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
    /// Compiles now the kernel that the first [`grid`](Self::grid) would compile.
    pub fn prepare_grid(&mut self) -> Result<(), Error> {
        self.without_caches(|finder| finder.prepare(Reads::LookUps))
    }

    /// A grid meets each column once, so the functions' caches would only cost time.
    fn without_caches<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.context().set_caches(false);
        let result = work(self);
        self.context().set_caches(true);
        result
    }

    /// A single look-up at the quart of each block of `grid`, x fastest. The grid is one block high.
    pub fn grid(&mut self, grid: &Volume, out: &mut [u16]) -> Result<(), Error> {
        require_length(out, grid.samples())?;
        let y = grid.min()[1] >> 2;
        let across = Line::new(grid, 0);
        let along = Line::new(grid, 2);

        let mut quarts = Vec::new();
        let mut biomes = Vec::new();
        let mut rows = out.chunks_mut(across.indices.len()).zip(&along.indices).peekable();
        for (strip, zs) in along.quarts.chunks(STRIP).enumerate() {
            biomes.resize(across.quarts.len() * zs.len(), 0);
            for (xs, biomes) in across.quarts.chunks(BATCH).zip(biomes.chunks_mut(BATCH * zs.len())) {
                quarts.clear();
                for &x in xs {
                    quarts.extend(zs.iter().map(|&z| [x, y, z]));
                }
                self.without_caches(|finder| finder.look_up_many(&quarts, biomes))?;
            }
            while let Some((out, row)) = rows.next_if(|&(_, row)| row / STRIP == strip) {
                for (out, column) in out.iter_mut().zip(&across.indices) {
                    *out = biomes[column * zs.len() + row % STRIP];
                }
            }
        }
        Ok(())
    }
}
