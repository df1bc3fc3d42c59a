//! Stands in for two methods until `Sampler` has them.
#![allow(dead_code)]

use orogen_runtime::{Context, Error, Sampler, Volume};

pub(super) trait Pending {
    fn bounds(&self, _: &mut Context, _: &Volume) -> Result<Option<[f64; 2]>, Error> {
        unimplemented!("Sampler::bounds")
    }
}

impl Pending for Sampler {}
