//! `orogen diff`.

mod summary;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use self::summary::Summary;
use crate::args::{Coords, Stage, WrongUsage};
use crate::changes::Pair;
use crate::graph::{GraphArgs, report_fallback};
use crate::notices::show_warnings;
use crate::sides::Side;
use crate::{draw, output};

/// Chunks further out than this have blocks outside the 32-bit coordinates.
const FURTHEST_CHUNK: u32 = (1 << 27) - 1;

/// Show how terrain changes when other packs go on top
///
/// It compares every block within a disc of chunks, and names the deepest functions whose values differ. The exit
/// status is 1 if any block or biome does.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen diff --pack 26.3.jar --against my-pack --out changes.png
  orogen diff --pack 26.3.jar --pack my-pack --against tweak.zip --center -30,12 --stage terrain --json
  orogen diff --pack 26.2.jar --against-base 26.3.jar")]
pub struct Args {
    /// The packs that go on top
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present_any = ["against_base", "against_game"])]
    against: Vec<PathBuf>,
    /// Packs that take the place of --pack in the second terrain, such as another version's jar
    #[arg(long, value_name = "PATH", num_args = 1..)]
    against_base: Vec<PathBuf>,
    /// Whose rules apply to the second terrain [default: --game, or what --against-base says]
    #[arg(long, value_name = "VERSION")]
    against_game: Option<String>,
    /// The step after which chunks are compared. All but noise compare their biomes too
    #[arg(long, value_enum, default_value = "noise")]
    stage: Stage,
    /// The chunk in the middle
    #[arg(long, value_name = "X,Z", default_value = "0,0")]
    center: Coords<2>,
    /// In chunks
    #[arg(long, value_name = "R", default_value = "8", value_parser = clap::value_parser!(u32).range(..=256))]
    radius: u32,
    /// Draw a PNG map: red where the ground rose, blue where it sank, yellow where only other blocks changed
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

impl Args {
    fn second_graph(&self) -> GraphArgs {
        let mut graph = self.graph.clone();
        if !self.against_base.is_empty() {
            graph.packs.clone_from(&self.against_base);
            graph.game = None;
        }
        graph.on_top.clone_from(&self.against);
        graph.game = self.against_game.clone().or(graph.game);
        graph
    }

    fn chunks(&self) -> Result<Vec<[i32; 2]>> {
        let [x, z] = self.center.0;
        let radius = self.radius as i32;
        let inside = |at: i32| at.unsigned_abs() + self.radius <= FURTHEST_CHUNK;
        ensure!(
            inside(x) && inside(z),
            "the region reaches past the 32-bit coordinates; --center is in chunks"
        );
        let square = (-radius..=radius).flat_map(|dz| (-radius..=radius).map(move |dx| [dx, dz]));
        let disc = square.filter(|[dx, dz]| dx * dx + dz * dz <= radius * radius);
        Ok(disc.map(|[dx, dz]| [x + dx, z + dz]).collect())
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.out {
        ensure!(
            !output::is_standard_stream(path),
            WrongUsage("standard output has the report, so --out needs a file")
        );
        output::check_writable(path)?;
    }
    args.graph.threads.start()?;
    let positions = args.chunks()?;
    let seed = args.graph.seed();
    let before = load_side(&args.graph, args.stage)?;
    let after = load_side(&args.second_graph(), args.stage)?;
    let sides = Pair { before: &before, after: &after };

    let changes = sides.compare(args.stage, seed, &positions)?;
    report_fallback(before.terrain.fallback());
    if let Some(path) = &args.out {
        let picture = draw::changes::draw(&changes, args.center.0, args.radius);
        output::write_png(path, &picture.to_png())?;
    }
    let summary = Summary::new(sides, seed, &changes);
    let printed = if args.json {
        output::print(format_args!("{:#}", summary.to_json()))
    } else {
        output::write_stdout(|out| summary.write_text(out))
    };
    output::verdict(summary.is_unchanged(), printed)
}

fn load_side(graph: &GraphArgs, stage: Stage) -> Result<Side> {
    graph.refuse_function()?;
    let side = Side::new(graph.dimension()?, stage)?;
    show_warnings(side.terrain.warnings());
    Ok(side)
}
