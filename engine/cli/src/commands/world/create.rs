//! `orogen world create`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orogen::Step;
use orogen::generators::GeneratorId;
use orogen::world::{NewWorld, World};

use crate::args::WrongUsage;
use crate::graph::GraphArgs;
use crate::notices::show_warnings;
use crate::output;

/// Create a world, which keeps its generator and id for life
///
/// The graph options are for --generator minecraft_v2, which has biomes, a surface and carvers, and for minecraft, which
/// is bare stone and water. Such a world keeps the pack files that it needs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world create valley
  orogen world create meadow --generator hills_v1 --id 2024
  orogen world create nether --generator minecraft_v2 --pack 26.3.jar --dimension the_nether --seed 42")]
pub struct Args {
    /// The world's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One that `orogen generators` lists, minecraft_v2 or minecraft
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
    let new = match generator {
        GeneratorId::Minecraft => bare_terrain(&id, graph)?,
        GeneratorId::MinecraftV2 => finished_terrain(&id, graph)?,
        _ => built_in(&id, *generator, graph)?,
    };
    World::create_with(folder, &new, &graph.eval.world_options())?.close()?;
    output::note(format_args!("created the {generator} world {id:?} in {}", folder.display()));
    Ok(())
}

/// This generator keeps noise settings by their id, and has their whole height.
fn bare_terrain(id: &str, graph: &GraphArgs) -> Result<NewWorld> {
    graph.refuse_function()?;
    let packs = graph.open()?;
    let dimension = graph.dimension_in(&packs)?;
    ensure!(
        !dimension.has_inline_settings(),
        "the generator minecraft needs noise settings with a file of their own; use --generator minecraft_v2"
    );
    let mut options = graph.eval.options();
    options.settings = Some(dimension.settings().id.clone());
    let terrain = packs.terrain(&options)?;
    show_warnings(terrain.warnings());
    Ok(NewWorld::minecraft(id, &terrain, dimension.seed().unwrap_or_else(|| graph.seed()))?)
}

fn finished_terrain(id: &str, graph: &GraphArgs) -> Result<NewWorld> {
    let dimension = graph.dimension()?;
    // Loading it here shows its errors and warnings as the other commands do.
    graph.terrain_of(&dimension, Step::Terrain)?;
    Ok(NewWorld::minecraft_v2(id, &dimension, graph.seed())?)
}

fn built_in(id: &str, generator: GeneratorId, graph: &GraphArgs) -> Result<NewWorld> {
    ensure!(
        graph.seed.is_none(),
        WrongUsage("--seed is for --generator minecraft_v2 and minecraft; the others are seeded by --id")
    );
    let names_packs = !graph.packs.is_empty() || !graph.overlays.is_empty() || graph.game.is_some();
    let names_a_part = !graph.is_terrain() || graph.settings.is_some() || graph.names_a_dimension();
    ensure!(
        !names_packs && !names_a_part,
        WrongUsage("options that name packs or their parts need --generator minecraft_v2 or minecraft")
    );
    Ok(match generator.test_world() {
        Some(original) => NewWorld::test_copy(id, original)?,
        None => NewWorld::new(id, generator)?,
    })
}

fn name_of(folder: &Path) -> Option<String> {
    let named = if folder.file_name().is_some() { folder.into() } else { folder.canonicalize().ok()? };
    Some(named.file_name()?.to_string_lossy().into_owned())
}
