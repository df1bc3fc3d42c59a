//! `orogen check`.

mod heights;

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use orogen::{Diagnostic, Packs};

use self::heights::World;
use crate::graph::GraphArgs;
use crate::output::{self, counted};

/// The warnings which say that the game would not load the packs, though Orogen does.
const REFUSALS: [&str; 7] = [
    "game-refuses",
    "nonstandard-json",
    "bad-mcmeta",
    "no-mcmeta",
    "nested-pack",
    "archive-refused",
    "symbolic-link",
];

/// List every error and warning in the packs, and how high and low their terrain gets
///
/// Packs that pass with --deny-warnings are ones that the game loads, as far as Orogen can know.
///
/// The exit status is 1 if there is an error. What --function, --dimension, --preset and --settings name is
/// checked as well, so a loose file can be.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen check --pack 26.3.jar --pack my-pack
  orogen check --pack 26.3.jar --pack my-pack --json --deny-warnings")]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Let a warning fail the check too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (diagnostics, worlds) = match args.graph.builder().open() {
        Ok(packs) => examine(&args.graph, &packs)?,
        Err(error) => (diagnostics_of(error)?, Vec::new()),
    };
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = diagnostics.len() - errors;
    let passed = errors == 0 && (warnings == 0 || !args.deny_warnings);

    let printed = if args.json {
        let list: Vec<_> = diagnostics.iter().map(Diagnostic::to_json).collect();
        let report = serde_json::json!({
            "ok": passed,
            "errors": errors,
            "warnings": warnings,
            "diagnostics": list,
            "dimensions": worlds.iter().map(World::to_json).collect::<Vec<_>>(),
        });
        output::print(format_args!("{report:#}"))
    } else {
        output::diagnostics(&diagnostics);
        worlds.iter().for_each(output::remark);
        if passed && diagnostics.iter().any(|diagnostic| REFUSALS.contains(&diagnostic.code())) {
            output::remark(
                "Orogen loads these packs, but the game would not: `--deny-warnings` fails on that",
            );
        }
        output::print(format_args!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
    };
    output::verdict(passed, printed)
}

/// Reads every file, and then measures the worlds unless a file has an error.
fn examine(graph: &GraphArgs, packs: &Packs) -> Result<(Vec<Diagnostic>, Vec<World>)> {
    let mut diagnostics = packs.check();
    let mut more = Vec::new();
    if !graph.is_terrain() || graph.settings.is_some() || graph.names_a_dimension() {
        let loaded = packs.function(&graph.function, &graph.options());
        more = loaded.map(|function| function.check()).or_else(diagnostics_of)?;
    }
    let is_sound = !diagnostics.iter().chain(&more).any(Diagnostic::is_error);
    let worlds =
        if is_sound && graph.is_terrain() { heights::measure(graph, packs, &mut more) } else { Vec::new() };

    let place = |d: &Diagnostic| (d.file().map(str::to_owned), d.line_and_column(), d.code().to_owned());
    let known: HashSet<_> = diagnostics.iter().map(place).collect();
    let mut said = HashSet::new();
    more.retain(|diagnostic| !known.contains(&place(diagnostic)) && said.insert(diagnostic.to_string()));
    diagnostics.append(&mut more);
    Ok((diagnostics, worlds))
}

fn diagnostics_of(error: orogen::Error) -> Result<Vec<Diagnostic>> {
    match error {
        orogen::Error::Pack(diagnostics) => Ok(diagnostics),
        error => Err(error.into()),
    }
}
