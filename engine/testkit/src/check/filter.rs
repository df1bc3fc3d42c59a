//! The bounds behind the filter of heights.

use orogen_runtime::{Error, Volume};

use super::{Seen, agree, load};
use crate::case::{Ask, Case};

/// Each expression of the first function lies within its bounds, at the blocks whose heights are read. And every read
/// [agrees](agree) with the reference evaluator.
pub fn filter_is_sound(case: &Case) -> Result<Seen, String> {
    let Some(graph) = load(case)? else { return Ok(Seen::default()) };
    let volumes: Vec<(_, Volume)> = (case.reads.iter())
        .filter_map(|read| if let Ask::Heights(volume) = read.ask { Some((read.mode, volume)) } else { None })
        .collect();
    let mut is_bounded = false;
    for &setup in &case.setups {
        let program = setup.program(&graph.graph);
        let mut context = program.seed(case.seed).context();
        for (mode, volume) in &volumes {
            match program.sampler(graph.roots[0], *mode).audit(&mut context, volume) {
                Ok(audit) if audit.misses > 0 => {
                    return Err(format!("{setup}: bounds miss a value {} times in {volume:?}", audit.misses));
                }
                Ok(audit) => is_bounded |= audit.bounded > 0,
                Err(Error::Limit(_)) => {}
                Err(error) => return Err(format!("{setup}: {error}")),
            }
        }
    }
    Ok(Seen { bound: is_bounded, ..agree(case)? })
}
