//! `orogen port`.

mod folder;
mod measure;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use orogen::{Diagnostic, Packs, PacksBuilder, inspect};

use self::measure::Measurer;
use self::report::Report;
use crate::args::{Stage, WrongUsage};
use crate::graph::GraphArgs;
use crate::notices::show_warnings;
use crate::output;

/// Rewrite a pack of 1.18.2 to 26.2 for 26.3, and measure what that changes
///
/// The last --pack is ported, with the overlays that are in force merged in. --game and --overlay describe the old
/// side. Each world that the pack changes is then compared, or the one that --dimension, --preset or --settings names.
/// The exit status is 0 if the new pack loads.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen port --pack 1.21.11.jar --pack my-pack --to 26.3.jar --out my-pack-26.3
  orogen port --pack 1.20.1.jar --pack old.zip --to 26.3.jar --out new --stage terrain --json")]
pub struct Args {
    /// The new game's jar or data. Repeat it for ported packs that this one builds on
    #[arg(long, value_name = "PATH", required = true)]
    to: Vec<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// How many chunks of each world to compare
    #[arg(long, value_name = "N", default_value = "256", value_parser = clap::value_parser!(u32).range(..=65_536))]
    chunks: u32,
    /// The step after which chunks are compared
    #[arg(long, value_enum, default_value = "noise")]
    stage: Stage,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

impl Args {
    fn new_game(&self) -> PacksBuilder {
        self.to.iter().fold(Packs::builder().limits(self.graph.limits()), PacksBuilder::path)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    ensure!(
        !args.graph.packs.is_empty(),
        WrongUsage("give the old game and then the pack to port, each with --pack")
    );
    args.graph.refuse_function()?;
    folder::check_free(&args.out, args.graph.packs.iter().chain(&args.to))?;
    args.graph.threads.start()?;
    let old = args.graph.open()?;
    let ported = inspect::port(&old, &args.new_game().open()?)?;
    folder::write(&args.out, &ported.files)?;

    let new = args.new_game().path(&args.out).open()?;
    let diagnostics = new.check();
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().cloned().partition(Diagnostic::is_error);
    let measured = Measurer::new(args, &old, &new, &ported)?.all_worlds();

    let report = Report::new(args, &ported, &diagnostics, &measured);
    let printed = if args.json {
        output::print(format_args!("{:#}", report.to_json()))
    } else {
        show_warnings(&warnings);
        output::diagnostics(&errors);
        output::write_stdout(|out| report.write_text(out))
    };
    output::verdict(errors.is_empty(), printed)
}
