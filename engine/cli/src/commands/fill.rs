//! `orogen fill`.

use anyhow::Result;
use orogen::{Function, Precision, Real, Volume};

use crate::args::{Coords, Extent};
use crate::array::{ArrayArgs, Element};
use crate::graph::{GraphArgs, report_fallback, settings_of};
use crate::progress;

/// Compute a function over a chunk or any grid of blocks
///
/// These are the game's volume reads, which is how it makes terrain. Values run y fastest, then x, then z, so a
/// NumPy file has the shape (z, x, y). They are f32 under 26.3 and f64 before it.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("volume").args(["chunk", "min"]).required(true), after_help = "\
Examples:
  orogen fill --chunk -3,4 --out chunk.npy
  orogen fill --min 0,-64,0 --size 5,49,5 --step 4,8,4 --bits")]
pub struct Args {
    /// A chunk, over the settings' whole height
    #[arg(long, value_name = "X,Z")]
    chunk: Option<Coords<2>>,
    /// The grid's first block
    #[arg(long, value_name = "X,Y,Z", requires = "size")]
    min: Option<Coords<3>>,
    /// Its number of samples on each axis
    #[arg(long, value_name = "NX,NY,NZ", conflicts_with = "chunk")]
    size: Option<Extent<3>>,
    /// The blocks from one sample to the next
    #[arg(long, value_name = "SX,SY,SZ", default_value = "1,1,1", conflicts_with = "chunk")]
    step: Extent<3>,
    #[command(flatten)]
    array: ArrayArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.array.check()?;
    let function = args.graph.function()?;
    let volume = match (args.chunk, args.min.zip(args.size)) {
        (Some(chunk), _) => settings_of(&function)?.chunk(chunk.0)?,
        (None, Some((min, size))) => Volume::new(min.0, size.get(), args.step.get())?,
        (None, None) => unreachable!("the parser requires a chunk or a grid"),
    };
    match function.precision() {
        Precision::Single => fill::<f32>(args, &function, &volume),
        Precision::Double => fill::<f64>(args, &function, &volume),
    }
}

/// The volume is one read on one thread, because the game's values can depend on where a volume ends.
fn fill<T: Real + Element>(args: &Args, function: &Function, volume: &Volume) -> Result<()> {
    let mut values = args.graph.buffer::<T>(volume.samples())?;
    let mut sampler = function.sampler(args.graph.seed());
    progress::spin("filling", || sampler.fill(volume, &mut values))?;
    report_fallback(function.fallback());
    let [x, y, z] = volume.size().map(|size| size as usize);
    args.array.write(&values, &[z, x, y])
}
