//! The subcommands, one module each.

mod bench;
mod biomes;
mod blocks;
mod check;
mod completions;
mod diff;
mod explain;
mod export;
mod fill;
mod generators;
mod heights;
mod ir;
mod list;
mod new;
mod port;
mod profile;
mod render;
mod sample;
#[cfg(feature = "serve")]
mod serve;
mod spawn;
mod view;
#[cfg(feature = "world")]
mod world;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Render(render::Args),
    View(view::Args),
    Sample(sample::Args),
    Fill(fill::Args),
    Blocks(blocks::Args),
    Heights(heights::Args),
    Biomes(biomes::Args),
    Spawn(spawn::Args),
    List(list::Args),
    New(new::Args),
    Check(check::Args),
    Explain(explain::Args),
    Profile(profile::Args),
    Diff(diff::Args),
    Port(port::Args),
    Ir(ir::Args),
    Bench(bench::Args),
    Generators(generators::Args),
    Export(export::Args),
    #[cfg(feature = "world")]
    World(world::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Render(args) => render::run(&args)?,
            Self::View(args) => view::run(&args)?,
            Self::Sample(args) => sample::run(&args)?,
            Self::Fill(args) => fill::run(&args)?,
            Self::Blocks(args) => blocks::run(&args)?,
            Self::Heights(args) => heights::run(&args)?,
            Self::Biomes(args) => biomes::run(&args)?,
            Self::Spawn(args) => spawn::run(&args)?,
            Self::List(args) => list::run(&args)?,
            Self::New(args) => new::run(&args)?,
            Self::Check(args) => return check::run(&args),
            Self::Explain(args) => explain::run(&args)?,
            Self::Profile(args) => profile::run(&args)?,
            Self::Diff(args) => return diff::run(&args),
            Self::Port(args) => return port::run(&args),
            Self::Ir(args) => ir::run(&args)?,
            Self::Bench(args) => bench::run(&args)?,
            Self::Generators(args) => generators::run(&args)?,
            Self::Export(args) => return export::run(&args),
            #[cfg(feature = "world")]
            Self::World(args) => return world::run(&args),
            #[cfg(feature = "serve")]
            Self::Serve(args) => serve::run(args)?,
            Self::Completions(args) => completions::run(&args)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
