//! The options that say how graphs are evaluated. None of them changes a result.

use orogen::{Limits, Options};

#[derive(clap::Args, Clone)]
pub struct EvalArgs {
    /// The evaluator; all give the same bits
    #[arg(long, value_enum, default_value = "jit")]
    pub backend: Backend,
    /// The vector instructions; all give the same bits
    #[arg(long, value_enum, default_value = "auto")]
    simd: Simd,
    /// Skip no work on the strength of bounds
    #[arg(long)]
    no_prune: bool,
    /// Change a limit that an error named. Repeatable
    #[arg(long = "limit", value_name = "NAME=VALUE", value_parser = parse_limit)]
    limits: Vec<(String, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Backend {
    Jit,
    Interpreter,
    Reference,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Simd {
    Auto,
    Scalar,
    Avx2,
    Avx512,
}

fn parse_limit(text: &str) -> Result<(String, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.parse().map_err(|error| format!("`{value}`: {error}"))?;
    Limits::default().set(name, value)?;
    Ok((name.into(), value))
}

impl EvalArgs {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (name, value) in &self.limits {
            limits.set(name, *value).expect("parsing checks the name");
        }
        limits
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.prune = !self.no_prune;
        options.backend = match self.backend {
            Backend::Jit => orogen::Backend::Jit,
            Backend::Interpreter => orogen::Backend::Interpreter,
            Backend::Reference => orogen::Backend::Reference,
        };
        options.simd = match self.simd {
            Simd::Auto => orogen::Simd::Auto,
            Simd::Scalar => orogen::Simd::Scalar,
            Simd::Avx2 => orogen::Simd::Avx2,
            Simd::Avx512 => orogen::Simd::Avx512,
        };
        options
    }

    /// How a stored world is to run.
    #[cfg(feature = "world")]
    pub fn world_options(&self) -> orogen::world::WorldOptions {
        let mut options = orogen::world::WorldOptions::default();
        options.engine = self.options();
        options.packs = options.packs.limits(self.limits());
        options
    }
}
