//! `orogen list`.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use orogen::{Dimension, Error, Options, Packs};
use serde_json::{Map, Value, json};

use crate::graph::GraphArgs;
use crate::output;

/// List the dimensions, presets, settings, functions, noises and biomes that the packs hold
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen list --pack 26.3.jar --pack my-pack
  orogen list biomes --pack 26.3.jar
  orogen list dimensions --pack 26.3.jar --preset amplified --json")]
pub struct Args {
    /// Print the ids of this kind alone, one a line
    #[arg(value_enum)]
    kind: Option<Kind>,
    /// Print one JSON object, with a list for each kind
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// For --dimension. They depend on --preset
    Dimensions,
    /// For --preset
    Presets,
    /// For --settings
    Settings,
    /// For --function
    Functions,
    Noises,
    Biomes,
}

impl Kind {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

struct Contents {
    packs: Packs,
    options: Options,
    dimensions: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let packs = args.graph.open()?;
    let options = args.graph.options();
    let dimensions = match &options.preset {
        Some(preset) => packs.dimensions_of_preset(preset)?,
        None => packs.dimensions(),
    };
    let contents = Contents { packs, options, dimensions };
    if args.json {
        return output::print(format_args!("{:#}", contents.to_json(args.kind)));
    }
    output::write_stdout(|out| match args.kind {
        Some(kind) => contents.ids(kind).iter().try_for_each(|id| writeln!(out, "{id}")),
        None => contents.write_overview(out),
    })
}

impl Contents {
    fn ids(&self, kind: Kind) -> Vec<String> {
        match kind {
            Kind::Dimensions => self.dimensions.clone(),
            Kind::Presets => self.packs.preset_ids(),
            Kind::Settings => self.packs.settings_ids(),
            Kind::Functions => self.packs.function_ids(),
            Kind::Noises => self.packs.noise_ids(),
            Kind::Biomes => self.packs.biome_ids(),
        }
    }

    /// The dimension `id`, or in one line why it has no terrain.
    fn dimension(&self, id: &str) -> Result<Dimension, String> {
        let mut options = Options::for_dimension(id);
        options.preset.clone_from(&self.options.preset);
        self.packs.dimension(&options).map_err(|error| match &error {
            Error::Pack(diagnostics) => diagnostics[0].message().to_owned(),
            _ => error.to_string(),
        })
    }

    fn to_json(&self, only: Option<Kind>) -> Value {
        let describe = |id: &String| match self.dimension(id) {
            Ok(dimension) => json!({
                "id": id,
                "settings": dimension.settings().id,
                "min_y": dimension.min_y(),
                "height": dimension.height(),
            }),
            Err(why) => json!({"id": id, "error": why}),
        };
        let mut object = Map::from_iter([("game".to_owned(), self.packs.game().into())]);
        for &kind in Kind::value_variants().iter().filter(|&&kind| only.is_none_or(|only| only == kind)) {
            let list = match kind {
                Kind::Dimensions => self.dimensions.iter().map(describe).collect(),
                _ => self.ids(kind).into(),
            };
            object.insert(kind.name(), list);
        }
        object.into()
    }

    fn write_overview(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "Minecraft {}\n\ndimensions: {}", self.packs.game(), self.dimensions.len())?;
        let width = self.dimensions.iter().map(String::len).max().unwrap_or(0);
        for id in &self.dimensions {
            let about = self.dimension(id).map_or_else(|why| why, |dimension| summary(&dimension));
            writeln!(out, "  {id:width$}  {about}")?;
        }
        for kind in [Kind::Presets, Kind::Settings] {
            let ids = self.ids(kind);
            writeln!(out, "\n{}: {}", kind.name(), ids.len())?;
            ids.iter().try_for_each(|id| writeln!(out, "  {id}"))?;
        }
        writeln!(out)?;
        for kind in [Kind::Functions, Kind::Noises, Kind::Biomes] {
            writeln!(out, "{0}: {1}, which `orogen list {0}` shows", kind.name(), self.ids(kind).len())?;
        }
        Ok(())
    }
}

fn summary(dimension: &Dimension) -> String {
    let top = dimension.min_y() + dimension.height().cast_signed() - 1;
    format!("y = {} to {top}, settings {}", dimension.min_y(), dimension.settings().id)
}
