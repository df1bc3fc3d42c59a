//! `orogen check`.

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use orogen::Diagnostic;

use crate::graph::GraphArgs;
use crate::output::{self, counted};

/// List every error and warning in the packs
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
    let diagnostics = gather(&args.graph)?;
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = diagnostics.len() - errors;
    let passed = errors == 0 && (warnings == 0 || !args.deny_warnings);

    let printed = if args.json {
        let list: Vec<_> = diagnostics.iter().map(Diagnostic::to_json).collect();
        let report =
            serde_json::json!({"ok": passed, "errors": errors, "warnings": warnings, "diagnostics": list});
        output::print(format_args!("{report:#}"))
    } else {
        output::diagnostics(&diagnostics);
        output::print(format_args!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
    };
    output::verdict(passed, printed)
}

fn gather(graph: &GraphArgs) -> Result<Vec<Diagnostic>> {
    let packs = match graph.builder().open() {
        Ok(packs) => packs,
        Err(error) => return diagnostics_of(error),
    };
    let mut diagnostics = packs.check();
    if !graph.is_terrain() || graph.settings.is_some() || graph.names_a_dimension() {
        let loaded = packs.function(&graph.function, &graph.options());
        let mut more = loaded.map(|function| function.check()).or_else(diagnostics_of)?;
        let place =
            |d: &Diagnostic| (d.file().map(str::to_owned), d.line_and_column(), d.message().to_owned());
        let known: HashSet<_> = diagnostics.iter().map(place).collect();
        more.retain(|diagnostic| !known.contains(&place(diagnostic)));
        diagnostics.append(&mut more);
    }
    Ok(diagnostics)
}

fn diagnostics_of(error: orogen::Error) -> Result<Vec<Diagnostic>> {
    match error {
        orogen::Error::Pack(diagnostics) => Ok(diagnostics),
        error => Err(error.into()),
    }
}
