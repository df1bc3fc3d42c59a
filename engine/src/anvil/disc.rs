//! A disc of a dimension's terrain, which is generated as it is exported.

use std::sync::{Arc, Mutex, PoisonError};

use orogen_generators::chunk::Area;

use super::chunk::ChunkFormat;
use super::pipeline::{Chunks, Source};
use super::release::Release;
use super::save::Contents;
use super::setup::Setup;
use super::{Export, ExportError, ExportOptions, files, refusal, region};
use crate::stream::RadiusError;
use crate::{ChunkFiller, Dimension, Step};

const LARGEST_RADIUS: i32 = 30_000;
/// The game's world ends 30,000,000 blocks from the origin.
const EDGE_IN_CHUNKS: i32 = 30_000_000 / 16;

impl Export {
    /// The finished terrain of `dimension` within `radius` chunks of the chunk `center`. The save gets the packs, other
    /// than the game's own data, so that the game continues the same terrain.
    ///
    /// # Errors
    /// If the terrain does not load, the packs are not for a release from 1.21 to 26.3 or not for `options.game`, the
    /// radius is negative or over 30,000, or the disc leaves the game's world.
    pub fn of_dimension(
        dimension: &Dimension,
        seed: i64,
        center: [i32; 2],
        radius: i32,
        options: &ExportOptions,
    ) -> Result<Self, ExportError> {
        RadiusError::check(radius, LARGEST_RADIUS).map_err(|error| refusal(error.to_string()))?;
        if !center.iter().all(|at| (radius - EDGE_IN_CHUNKS..EDGE_IN_CHUNKS - radius).contains(at)) {
            let [x, z] = center;
            return Err(refusal(format!(
                "the chunks within {radius} of {x},{z} reach outside the game's world, which ends {EDGE_IN_CHUNKS} \
                 chunks from the origin"
            )));
        }
        let release = release_of(dimension, options.game.as_deref())?;
        let terrain = dimension.terrain(Step::Terrain)?;
        let files = terrain.files().iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let fillers = Fillers { original: Mutex::new(terrain.filler(seed)), idle: Mutex::default() };
        Ok(Self {
            source: Box::new(Disc { center, radius, fillers: Arc::new(fillers) }),
            contents: Contents { terrain: files::fingerprint(files), revision: 0 },
            setup: Setup::of_packs(dimension, &terrain, seed)?,
            format: ChunkFormat {
                release,
                finished: options.finished,
                min_y: terrain.min_y(),
                height: terrain.height(),
            },
            name: options.name.clone(),
        })
    }
}

/// The release that was asked for, or else that of the packs' jar, or else the first with their format.
fn release_of(dimension: &Dimension, asked: Option<&str>) -> Result<Release, ExportError> {
    let packs = &dimension.packs().0;
    let fits = |release: &Release| release.format() == packs.game();
    let Some(asked) = asked else {
        let of_jar = packs.release_of_jar().and_then(|name| Release::find(&name).ok()).filter(fits);
        return of_jar.map_or_else(|| Release::find(&packs.game().to_string()), Ok);
    };
    Some(Release::find(asked)?).filter(fits).ok_or_else(|| {
        refusal(format!(
            "the packs are read as {}, so their terrain cannot be saved for {asked}",
            packs.game()
        ))
    })
}

struct Disc {
    center: [i32; 2],
    radius: i32,
    fillers: Arc<Fillers>,
}

impl Source for Disc {
    fn count(&self) -> u64 {
        let in_row = |dx: i32| 2 * (self.radius.pow(2) - dx.pow(2)).isqrt() as u64 + 1;
        (-self.radius..=self.radius).map(in_row).sum()
    }

    fn middle(&self) -> [i32; 2] {
        self.center
    }

    fn regions(&self) -> Box<dyn Iterator<Item = [i32; 2]> + '_> {
        let square = Area::around(self.center, self.radius);
        Box::new(Area { min: region::containing(square.min), max: region::containing(square.max) }.chunks())
    }

    fn positions_in(&self, region: [i32; 2]) -> Result<Vec<[i32; 2]>, ExportError> {
        let is_inside = |&[x, z]: &[i32; 2]| {
            (x - self.center[0]).pow(2) + (z - self.center[1]).pow(2) <= self.radius.pow(2)
        };
        Ok(region::area(region).chunks().filter(is_inside).collect())
    }

    fn chunks(&self, positions: Vec<[i32; 2]>) -> Result<Chunks, ExportError> {
        let mut loan = Loan { filler: None, from: Arc::clone(&self.fillers) };
        let make = move |position| -> Result<_, ExportError> {
            Ok(loan.filler().chunk(position, Step::Terrain)?.into())
        };
        Ok(Box::new(positions.into_iter().map(make)))
    }
}

/// Warm fillers, of which there are never more than threads.
struct Fillers {
    original: Mutex<ChunkFiller>,
    idle: Mutex<Vec<ChunkFiller>>,
}

/// One batch's filler. It is taken when the batch starts, and not while that waits in the queue.
struct Loan {
    filler: Option<ChunkFiller>,
    from: Arc<Fillers>,
}

impl Loan {
    fn filler(&mut self) -> &mut ChunkFiller {
        self.filler.get_or_insert_with(|| {
            let idle = self.from.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
            idle.unwrap_or_else(|| self.from.original.lock().unwrap_or_else(PoisonError::into_inner).clone())
        })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.from.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.filler.take());
    }
}
