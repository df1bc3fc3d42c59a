//! The `world` commands that change nothing, and so work while a server has the world open.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use orogen::Chunk;
use orogen::world::{self, WorldReader};
use serde_json::{Value, json};

use crate::args::Coords;
use crate::commands::blocks;
use crate::eval::EvalArgs;
use crate::{array, output, progress};

/// Show a world's generator, id, format, number of chunks and digest
///
/// The digest is a hash of the contents of all stored chunks, whatever order they were made in.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world info valley --json")]
pub struct InfoArgs {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn info(args: &InfoArgs) -> Result<()> {
    let reader = WorldReader::open(&args.folder)?;
    let info = reader.info();
    let facts = [
        ("id", json!(info.id)),
        ("generator", json!(info.generator_id())),
        ("seed", json!(info.seed)),
        ("min_y", json!(info.min_y)),
        ("height", json!(info.height)),
        ("settings", json!(info.settings)),
        ("dimension", json!(info.dimension)),
        ("format", json!(info.format)),
        ("chunks", json!(reader.count()?)),
        ("digest", json!(progress::spin("reading the chunks", || reader.digest())?)),
    ];
    if args.json {
        return output::print(format_args!("{:#}", Value::from_iter(facts)));
    }
    facts.iter().try_for_each(|(name, value)| match value {
        Value::Null => Ok(()),
        Value::String(text) => output::print(format_args!("{name:<10} {text}")),
        _ => output::print(format_args!("{name:<10} {value}")),
    })
}

/// Write a chunk's blocks with their edits, as `orogen blocks` does
///
/// A chunk that is not stored yet is shown as it will be generated.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world blocks valley --chunk -3,4 --out chunk.npy")]
pub struct BlocksArgs {
    #[command(flatten)]
    chunk: ChunkArgs,
}

/// Write the biomes of a minecraft_v2 world's chunk, as `orogen biomes --chunk` does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world biomes nether --chunk -3,4 --out biomes.npy")]
pub struct BiomesArgs {
    #[command(flatten)]
    chunk: ChunkArgs,
}

#[derive(clap::Args)]
struct ChunkArgs {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The chunk
    #[arg(long, value_name = "X,Z")]
    chunk: Coords<2>,
    /// NumPy's format for a name ending in .npy, else bare little-endian values; - is standard output
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    eval: EvalArgs,
}

impl ChunkArgs {
    fn read(&self) -> Result<Chunk> {
        let reader = WorldReader::open(&self.folder)?;
        let [x, z] = self.chunk.0;
        if let Some(stored) = reader.chunk([x, z])? {
            return Ok(stored.into_blocks());
        }
        let generated = reader.generator(&self.eval.world_options())?.worker().generate([x, z])?;
        output::note(format_args!("chunk {x},{z} is not stored yet; this is how it will be generated"));
        Ok(generated.into_blocks())
    }
}

pub fn blocks(BlocksArgs { chunk: args }: &BlocksArgs) -> Result<()> {
    blocks::write(&args.read()?, &args.out)
}

pub fn biomes(BiomesArgs { chunk: args }: &BiomesArgs) -> Result<()> {
    let chunk = args.read()?;
    let quarts =
        chunk.biomes().context("only the worlds of the generator minecraft_v2 have biomes by quart")?;
    array::write_file(&args.out, quarts, &[4, 4, chunk.height() as usize / 4])?;
    let legend = json!({"min_y": chunk.min_y(), "height": chunk.height(), "palette": chunk.biome_ids()});
    output::print_legend(legend, &args.out)
}

/// Check a world's file and every chunk in it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world verify valley")]
pub struct VerifyArgs {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn verify(args: &VerifyArgs) -> Result<()> {
    let reader = WorldReader::open(&args.folder)?;
    let faults = progress::spin("reading the chunks", || reader.verify());
    faults.iter().for_each(output::error);
    ensure!(faults.is_empty(), "{} has {}", args.folder.display(), output::counted(faults.len(), "fault"));
    output::print(format_args!("{}, no faults", output::counted(reader.count()? as usize, "chunk")))
}

/// Draw a world's stored chunks as a PNG picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world render valley
  orogen world render valley --view iso --size 2400 --out close.png")]
pub struct RenderArgs {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to draw
    #[arg(long, value_enum, default_value = "map")]
    view: View,
    /// About how many pixels across
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(16..=8192))]
    size: u32,
    /// The picture; - is standard output
    #[arg(long, short, value_name = "FILE", default_value = "world.png")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// Every chunk from above with north up, in the colours of its biomes
    Map,
    /// The blocks of up to 32 x 32 chunks in the middle, from the south-east
    Iso,
}

pub fn render(args: &RenderArgs) -> Result<()> {
    output::check_writable(&args.out)?;
    let reader = WorldReader::open(&args.folder)?;
    let view = match args.view {
        View::Map => world::View::Map,
        View::Iso => world::View::Isometric,
    };
    let picture = progress::spin("drawing", || reader.render(view, args.size))?;
    output::write_png(&args.out, &picture.to_png())?;
    output::note(format_args!("wrote {} ({} x {})", args.out.display(), picture.width(), picture.height()));
    Ok(())
}
