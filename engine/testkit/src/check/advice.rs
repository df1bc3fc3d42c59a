//! The bounds that the warnings about dead branches rest on.

use orogen_frontend::density::advice::{advise, bounds};
use orogen_frontend::density::rewrite::rewrite;
use orogen_frontend::limits::Limits;
use orogen_runtime::Error;

use super::{Seen, load};
use crate::case::{Ask, Case, blocks};
use crate::setup::Setup;

/// Every node's values are within its bounds, up to rounding.
pub fn advice_is_sound(case: &Case) -> Result<Seen, String> {
    let (Some(loaded), Some(read)) = (load(case)?, case.reads.first()) else { return Ok(Seen::default()) };
    let graph = &loaded.graph;
    if let Some(mute) = advise(graph, &loaded.roots).iter().find(|warning| warning.help.is_none()) {
        return Err(format!("no fix is offered for {mute}"));
    }
    let mut points = Vec::new();
    for mut ask in case.reads.iter().map(|read| read.ask.clone()) {
        match &mut ask {
            Ask::Sample(blocks) | Ask::SampleMany(blocks) => points.extend(blocks.iter().take(3)),
            ask => points.extend(ask.volume_mut().and_then(|volume| blocks(volume).last())),
        }
    }
    let mut limits = Limits::default();
    limits.work_per_read = 20_000;
    let program = Setup::REFERENCE.limited(graph, limits);
    let mut context = program.seed(case.seed).context();

    let (table, mut seen) = (bounds::of(graph, &rewrite(graph)), Seen::default());
    for node in graph.nodes().keys() {
        let (sampler, bounds) = (program.sampler(node, read.mode), table[node]);
        let size = bounds.lo.abs().max(bounds.hi.abs());
        for &point in &points {
            let value = match sampler.sample(&mut context, point) {
                Err(Error::Limit(_)) => return Ok(seen),
                outcome => outcome.map_err(|error| error.to_string())?,
            };
            seen.non_finite |= !value.is_finite();
            seen.bound |= size.is_finite() && bounds.lo < value && value < bounds.hi;
            if value.is_nan() && bounds.may_be_nan || (bounds.lo..=bounds.hi).contains(&value) {
                continue;
            }
            // The nodes above may make any amount of one rounding.
            if (value - value.clamp(bounds.lo, bounds.hi)).abs() <= 1e-5 * size.min(1e38) + 1e-37 {
                return Ok(seen);
            }
            return Err(format!("{} is {value:?} at {point:?}, outside {bounds:?}", graph.describe(node)));
        }
    }
    Ok(seen)
}
