//! `orogen world create`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orogen::generators::GeneratorId;
use orogen::world::{NewWorld, World};

use crate::args::WrongUsage;
use crate::graph::GraphArgs;
use crate::output;

/// Create a world, which keeps its generator and id for life
///
/// The graph options are for --generator minecraft. Such a world keeps the pack files that it needs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world create valley
  orogen world create meadow --generator hills_v1 --id 2024
  orogen world create nether --generator minecraft --pack 26.3.jar --settings minecraft:nether --seed 42")]
pub struct Args {
    /// The world's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One that `orogen generators` lists, or minecraft
    #[arg(long, value_name = "ID", default_value_t)]
    generator: GeneratorId,
    /// The world's id, which seeds a built-in generator [default: the folder's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    id: Option<String>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { folder, generator, graph, .. } = args;
    let id =
        args.id.clone().or_else(|| name_of(folder)).context("the folder has no name, so give an --id")?;
    let new = if *generator == GeneratorId::Minecraft {
        NewWorld::minecraft(&id, &graph.terrain()?, graph.seed())?
    } else {
        ensure!(
            graph.seed.is_none(),
            WrongUsage("--seed is for --generator minecraft; the others are seeded by --id")
        );
        let names_a_graph = !(graph.packs.is_empty() && graph.overlays.is_empty() && graph.is_terrain())
            || graph.game.is_some()
            || graph.settings.is_some()
            || graph.names_a_dimension();
        ensure!(
            !names_a_graph,
            WrongUsage("options that name packs or their parts need --generator minecraft")
        );
        match generator.test_world() {
            Some(original) => NewWorld::test_copy(&id, original)?,
            None => NewWorld::new(&id, *generator)?,
        }
    };
    World::create_with(folder, &new, &graph.eval.world_options())?.close()?;
    output::note(format_args!("created the {generator} world {id:?} in {}", folder.display()));
    Ok(())
}

fn name_of(folder: &Path) -> Option<String> {
    let named = if folder.file_name().is_some() { folder.into() } else { folder.canonicalize().ok()? };
    Some(named.file_name()?.to_string_lossy().into_owned())
}
